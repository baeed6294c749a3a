//! Numbers the nodes depth first, much as llvm-dis does. They then keep their numbers through passes.

use irpad_ir::metadata::{Attachments, Metadata, NodeId, NodeKind};
use irpad_ir::{ConstKind, Module, Value};

pub fn number_nodes(module: &mut Module) {
    let mut pending = roots(module);
    pending.reverse();
    let mut next = 0;
    while let Some(id) = pending.pop() {
        let node = module.metadata.node_mut(id);
        if node.number.is_none() && node.kind != NodeKind::Expression {
            node.number = Some(next);
            next += 1;
            pending.extend(node.values().rev().filter_map(Metadata::as_node));
        }
    }
}

fn roots(module: &Module) -> Vec<NodeId> {
    let attached = |list: Attachments| module.metadata[list].iter().map(|it| it.node);
    let argument = |operand: &Value| match module.constants[operand.as_const()?].kind {
        ConstKind::Metadata(metadata) => metadata.as_node(),
        _ => None,
    };
    let (functions, others): (Vec<_>, Vec<_>) =
        module.globals().partition(|&id| module.global(id).as_function().is_some());
    let mut roots: Vec<_> =
        others.into_iter().flat_map(|id| attached(module.global(id).attachments)).collect();
    roots.extend(module.metadata.named().iter().flat_map(|named| &named.nodes));
    for function in functions {
        roots.extend(attached(module.global(function).attachments));
        let Some(body) = module.body(function) else { continue };
        for inst in body.all_insts_with_debug() {
            if body.op(inst).is_debug() || body.op(inst).call_site().is_some() {
                roots.extend(body.operands(inst).iter().filter_map(argument));
            }
            roots.extend(body.origin(inst).debug_location);
            roots.extend(attached(body.attachments(inst)));
        }
    }
    roots
}
