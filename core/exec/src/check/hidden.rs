//! The variables that no pointer in the input can point to: they are internal to the module, and it
//! never lets their addresses out. LLVM's GlobalsAA relies on that.

use irpad_ir::{Body, CastOp, Const, GlobalId, Inst, Module, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

pub fn hidden_variables(module: &Module) -> FxHashSet<GlobalId> {
    let is_internal = |&id: &GlobalId| {
        module.global(id).linkage.is_local() && module.global(id).as_variable().is_some()
    };
    let mut hidden: FxHashSet<GlobalId> = module.globals().filter(is_internal).collect();
    if hidden.is_empty() {
        return hidden;
    }
    let mut leaked: Vec<Const> =
        module.globals().flat_map(|id| module.global(id).constants()).collect();
    for (_, body) in module.bodies() {
        leaked.extend(leaked_constants(module, body));
    }
    let mut seen = FxHashSet::default();
    while let Some(constant) = leaked.pop() {
        if seen.insert(constant) {
            if let Some(id) = module.as_global(constant) {
                hidden.remove(&id);
            }
            leaked.extend(module.constants[constant].kind.operands());
        }
    }
    hidden
}

/// The constants whose value, or an address computed from it, is used as more than an address.
fn leaked_constants(module: &Module, body: &Body) -> Vec<Const> {
    let mut bases: FxHashMap<Value, Value> = FxHashMap::default();
    let mut pending: Vec<Value> = Vec::new();
    for inst in body.all_insts() {
        let operands = body.operands(inst);
        let kept = match body.op(inst) {
            Op::Load(_) | Op::ICmp(_) => &[],
            Op::Store(_) => &operands[..1],
            Op::Gep { .. } | Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast) => {
                bases.insert(inst.into(), operands[0]);
                &operands[1..]
            }
            _ if calls_declaration(module, body, inst) => &[],
            _ => operands,
        };
        pending.extend(kept);
    }
    let mut leaked = Vec::new();
    while let Some(value) = pending.pop() {
        leaked.extend(value.as_const());
        pending.extend(bases.remove(&value));
    }
    leaked
}

/// An optimiser may know that the callee keeps no pointer, as it does of `memcpy` and `free`.
fn calls_declaration(module: &Module, body: &Body, inst: Inst) -> bool {
    module.direct_callee(body, inst).is_some_and(|callee| module.body(callee).is_none())
}
