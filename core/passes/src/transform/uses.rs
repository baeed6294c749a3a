//! Finds which globals are named, since constants keep no use lists.

use irpad_ir::metadata::Metadata;
use irpad_ir::{Const, ConstKind, GlobalId, IdMap, Module};

/// The globals that any global, instruction or metadata node names.
pub fn used_globals(module: &Module) -> IdMap<GlobalId, bool> {
    let own = module.globals().flat_map(|id| constants_of(module, id));
    globals_within(module, own.chain(metadata_constants(module)).collect())
}

/// The constants that metadata holds, in nodes or as an operand.
pub fn metadata_constants(module: &Module) -> impl Iterator<Item = Const> {
    let in_nodes = module.metadata.nodes().flat_map(|node| module.metadata[node].values());
    let in_operands = module.constants.ids().filter_map(|id| match module.constants[id].kind {
        ConstKind::Metadata(metadata) => Some(metadata),
        _ => None,
    });
    in_nodes.chain(in_operands).filter_map(|metadata| match metadata {
        Metadata::Const(constant) => Some(constant),
        _ => None,
    })
}

pub fn globals_within(module: &Module, constants: Vec<Const>) -> IdMap<GlobalId, bool> {
    let mut is_within = IdMap::default();
    visit_globals(module, constants, &mut IdMap::default(), &mut |id| is_within[id] = true);
    is_within
}

/// The constants in a global's header and body.
pub fn constants_of(module: &Module, id: GlobalId) -> impl Iterator<Item = Const> {
    let body = module.body(id).into_iter();
    let operands = body.flat_map(|body| body.inst_ids().flat_map(|inst| body.operands(inst)));
    module.global(id).constants().chain(operands.filter_map(|operand| operand.as_const()))
}

/// Visits the globals within the `pending` constants, passing over those that have been `seen`.
pub fn visit_globals(
    module: &Module,
    mut pending: Vec<Const>,
    seen: &mut IdMap<Const, bool>,
    visit: &mut dyn FnMut(GlobalId),
) {
    while let Some(constant) = pending.pop() {
        match &module.constants[constant].kind {
            _ if std::mem::replace(&mut seen[constant], true) => {}
            ConstKind::Global(id) | ConstKind::BlockAddress { function: id, .. } => visit(*id),
            kind => pending.extend(kind.operands()),
        }
    }
}
