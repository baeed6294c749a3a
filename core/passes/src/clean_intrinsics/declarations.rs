//! Tidies away the declarations whose calls have all been lowered.

use irpad_ir::metadata::Metadata;
use irpad_ir::{GlobalId, IdMap, Module};
use rustc_hash::FxHashSet;

/// Removes those of the declarations that nothing refers to any more.
pub fn remove_unused(module: &mut Module, mut declarations: FxHashSet<GlobalId>) {
    if declarations.is_empty() {
        return;
    }
    let operands = module.bodies().flat_map(|(_, body)| {
        let operands = body.all_insts_with_debug().flat_map(|inst| body.operands(inst));
        operands.filter_map(|operand| operand.as_const())
    });
    let in_globals = module.globals().flat_map(|id| module.global(id).constants());
    let fields = module.metadata.nodes().flat_map(|node| module.metadata[node].values());
    let in_metadata = fields.filter_map(|field| match field {
        Metadata::Const(constant) => Some(constant),
        _ => None,
    });
    let mut pending: Vec<_> = operands.chain(in_globals).chain(in_metadata).collect();
    let mut is_seen = IdMap::<_, bool>::default();
    while let Some(constant) = pending.pop() {
        if !std::mem::replace(&mut is_seen[constant], true) {
            if let Some(id) = module.as_global(constant) {
                declarations.remove(&id);
            }
            pending.extend(module.constants[constant].kind.operands());
        }
    }
    declarations.into_iter().for_each(|id| module.remove_global(id));
}
