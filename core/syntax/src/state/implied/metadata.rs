//! Drops from a fragment all that leads to a metadata node which it left behind.

use irpad_ir::metadata::{Attachment, Metadata, MetadataGraph, NodeId};
use irpad_ir::{Body, ConstKind, GlobalId, IdMap, Inst, Module, Type, Value};

use crate::state::State;

type Unknown = IdMap<NodeId, bool>;

impl State {
    pub(super) fn drop_unknown_metadata(&mut self) {
        let undefined =
            self.nodes.undefined().into_iter().map(|(_, symbol)| symbol.value).collect();
        let module = &mut self.module;
        let unknown = all_that_reach(&module.metadata, undefined);
        for named in module.metadata.named_mut() {
            named.nodes.retain(|&node| !unknown[node]);
        }
        let is_known = |_: &Module, attachment: Attachment| !unknown[attachment.node];
        for id in module.globals().collect::<Vec<_>>() {
            // Debug info holds together only as a whole.
            if has_unknown_debug_info(module, id, &unknown) {
                module.strip_debug_info(id);
            }
            module.retain_global_attachments(id, is_known);
            let Some(body) = module.body(id) else { continue };
            let is_lost =
                |&inst: &Inst| body.ty(inst) == Type::VOID && !body.op(inst).is_terminator();
            let lost: Vec<Inst> = body
                .all_insts()
                .filter(is_lost)
                .filter(|&inst| passes_unknown(module, body, inst, &unknown))
                .collect();
            let mut editor = module.edit(id);
            lost.into_iter().for_each(|inst| editor.remove(inst));
            editor.retain_attachments(is_known);
        }
    }
}

fn all_that_reach(graph: &MetadataGraph, mut pending: Vec<NodeId>) -> Unknown {
    let mut holders = IdMap::<NodeId, Vec<NodeId>>::default();
    for node in graph.nodes() {
        graph[node]
            .values()
            .filter_map(Metadata::as_node)
            .for_each(|held| holders[held].push(node));
    }
    let mut reaches = Unknown::default();
    while let Some(node) = pending.pop() {
        reaches[node] = true;
        pending.append(&mut holders[node]);
    }
    reaches
}

fn has_unknown_debug_info(module: &Module, id: GlobalId, unknown: &Unknown) -> bool {
    let own = module.metadata.attached(&module.names, module.global(id).attachments, "dbg");
    let in_body = |body: &Body| {
        body.all_insts_with_debug().any(|inst| {
            body.origin(inst).debug_location.is_some_and(|node| unknown[node])
                || body.op(inst).is_debug() && passes_unknown(module, body, inst, unknown)
        })
    };
    own.is_some_and(|node| unknown[node]) || module.body(id).is_some_and(in_body)
}

fn passes_unknown(module: &Module, body: &Body, inst: Inst, unknown: &Unknown) -> bool {
    let mut constants = body.operands(inst).iter().copied().filter_map(Value::as_const);
    constants.any(|c| matches!(module.constants[c].kind, ConstKind::Metadata(Metadata::Node(n)) if unknown[n]))
}
