//! Finds the unchanged instructions that a correct change may depend on.
//!
//! ```llvm
//! store i8 %x, ptr %p      ; without it, using %x in place of the load would look wrong
//! %y = load i8, ptr %p     ; changed
//! ```

use irpad_analysis::alias::{AliasAnalysis, Iteration, MemoryLocation};
use irpad_ir::{FunctionView, Inst, Intrinsic, Op, Value};
use rustc_hash::FxHashSet;

/// With more changed accesses than this, any access is taken to touch one of them.
const MAX_ACCESSES: usize = 200;

/// The accesses to memory that a `changed` instruction touches too, the branches on what one uses,
/// and all assumptions.
pub fn dependencies(f: FunctionView, changed: &[Inst]) -> Vec<Inst> {
    let aliases = AliasAnalysis::basic();
    let has_access = |inst| !f.module.effects(f.body, inst).memory().is_empty();
    let accesses: Vec<Inst> = changed.iter().copied().filter(|&inst| has_access(inst)).collect();
    let touches =
        |inst, location| !aliases.mod_ref_at(f, inst, location, Iteration::Any).is_empty();
    let overlap = |a, b| match (MemoryLocation::of(f, a), MemoryLocation::of(f, b)) {
        (Some(location), _) => touches(b, location),
        (_, Some(location)) => touches(a, location),
        _ => true,
    };
    let operands = changed.iter().flat_map(|&inst| f.operands(inst).iter().copied());
    let used: FxHashSet<Value> =
        operands.filter(|it| matches!(it, Value::Inst(_) | Value::Param(_))).collect();

    let is_dependency = |&inst: &Inst| match (f.op(inst), f.operands(inst)) {
        (Op::Br | Op::Switch, [condition, _, ..]) => {
            let compared = condition.as_inst().map_or(&[][..], |test| f.operands(test));
            compared.iter().chain([condition]).any(|value| used.contains(value))
        }
        _ if f.module.intrinsic_call(f.body, inst) == Some(Intrinsic::Assume) => true,
        _ => {
            has_access(inst)
                && (accesses.len() > MAX_ACCESSES || accesses.iter().any(|&it| overlap(inst, it)))
        }
    };
    if changed.is_empty() { Vec::new() } else { f.all_insts().filter(is_dependency).collect() }
}
