//! `deadargelim`: removes the parameters and results that nothing uses.
//!
//! ```llvm
//! define internal i32 @log(ptr %text, i32 %unused)     =>    define internal void @log(ptr %text)
//!   call i32 @log(ptr %s, i32 %n)                              call void @log(ptr %s)
//! ```

use irpad_ir::attributes::{AttrKind, Position};
use irpad_ir::{FunctionView, GlobalId, IdMap, Module, Op, Type, Use, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::transform::attributes::{edit_attributes, edited};
use crate::transform::globals::GlobalUses;
use crate::transform::merge::{change_call, retain_metadata};
use crate::transform::signatures::{Change, change_signatures};
use crate::transform::uses::{globals_within, metadata_constants};
use crate::{Context, Group, Pass, remarks};

pub const PASS: Pass = Pass {
    group: Group::Optimise,
    summary: "Remove the unused parameters and results of internal functions",
    origin: "LLVM. Ours keeps or drops a struct result whole, leaves alone a function that is \
             variadic or named in metadata, and passes no poison to an external function.",
    options: &[remarks::OPTION],
    examples: &[example!("deadargelim")],
    is_interprocedural: true,
    ..Pass::new("deadargelim", run)
};

/// A parameter or the result of a function.
type Slot = (GlobalId, Option<u32>);

fn run(module: &mut Module, context: &mut Context) {
    let mut functions = crate::optimisable(module);
    functions.retain(|&id| module.global(id).linkage.is_local());
    if functions.is_empty() {
        return;
    }
    let uses = GlobalUses::of(module);
    functions.retain(|&id| uses.has_only_plain_calls(module, id) && !has_fixed_layout(module, id));
    // Metadata holds the type of a function that it names, and IGC's also counts on its parameters.
    let is_described = globals_within(module, metadata_constants(module).collect());
    functions.retain(|&id| !is_described[id]);
    let live = live_slots(module, &uses, &functions);
    let mut changes = Vec::new();
    for id in functions {
        let signature = module.signature(id);
        let keeps_param: Vec<bool> =
            (0..signature.params.len() as u32).map(|it| live.contains(&(id, Some(it)))).collect();
        let drops_result = signature.result != Type::VOID && !live.contains(&(id, None));
        let result = if drops_result { Type::VOID } else { signature.result };
        for index in (0..keeps_param.len()).filter(|&index| !keeps_param[index]) {
            context.explain_global(module, id, &format!("loses parameter {index}: it is unused"));
            poison(module, id, Value::Param(index as u32));
        }
        if drops_result {
            context.explain_global(module, id, "loses its result: no caller uses it");
            forget_result(module, id, &uses.operands[id]);
        }
        if drops_result || keeps_param.contains(&false) {
            changes.push((id, Change { keeps_param, result }));
        }
    }
    if !changes.is_empty() {
        change_signatures(module, &changes);
    }
}

/// Whether something other than its instructions counts on the places of its parameters.
fn has_fixed_layout(module: &Module, function: GlobalId) -> bool {
    use AttrKind::{AllocKind, AllocSize, InAlloca, Naked, Preallocated, SwiftError};
    module.attributes_of(function).all().any(|(_, kind, _)| {
        matches!(kind, AllocKind | AllocSize | InAlloca | Naked | Preallocated | SwiftError)
    })
}

/// A slot is dead if it only ever flows into dead slots.
fn live_slots(module: &Module, uses: &GlobalUses, functions: &[GlobalId]) -> FxHashSet<Slot> {
    let mut may_change = IdMap::<GlobalId, bool>::default();
    functions.iter().for_each(|&id| may_change[id] = true);
    let (mut pending, mut feeders) = (Vec::new(), FxHashMap::<Slot, Vec<Slot>>::default());
    let mut survey = |slot: Slot, f: FunctionView, value: Value| {
        for used in f.uses(value) {
            match slot_fed_by(f, used).filter(|fed| may_change[fed.0]) {
                Some(fed) => feeders.entry(fed).or_default().push(slot),
                None => return pending.push(slot),
            }
        }
    };
    for &id in functions {
        let f = module.view(id);
        (0..).zip(f.params()).for_each(|(index, param)| survey((id, Some(index)), f, param));
        for &(caller, call) in &uses.operands[id] {
            survey((id, None), module.view(caller), call.user.into());
        }
    }
    let mut live = FxHashSet::default();
    while let Some(slot) = pending.pop() {
        live.insert(slot);
        pending.extend(feeders.remove(&slot).into_iter().flatten());
    }
    live
}

fn slot_fed_by(f: FunctionView, Use { user, index }: Use) -> Option<Slot> {
    if f.op(user) == Op::Ret {
        return Some((f.function(), None));
    }
    let count = f.module.call(&f, user)?.arguments.len();
    let place = index.checked_sub(1).filter(|&place| place < count)?;
    Some((f.module.direct_callee(&f, user)?, Some(place as u32)))
}

/// So that debug info does not go on to describe a value that is gone.
fn poison(module: &mut Module, function: GlobalId, value: Value) {
    let f = &mut module.edit(function);
    let poison = f.module.const_poison(f.type_of(value));
    f.replace_all(value, poison.into());
}

/// Drops what speaks of the result, in the function and at its calls.
fn forget_result(module: &mut Module, function: GlobalId, calls: &[(GlobalId, Use)]) {
    let params = (0..module.signature(function).params.len()).map(Position::Param);
    for param in params.clone() {
        edit_attributes(module, function, param, &[AttrKind::Returned], &[]);
    }
    for &(caller, Use { user, .. }) in calls {
        poison(module, caller, user.into());
        let f = &mut module.edit(caller);
        retain_metadata(f, user, |kind| kind == b"prof");
        change_call(f, user, |module, site| {
            for param in params.clone() {
                site.attributes =
                    edited(module, site.attributes, param, &[AttrKind::Returned], &[]);
            }
        });
    }
}
