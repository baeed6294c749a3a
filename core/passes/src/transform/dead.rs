//! Removes instructions whose results and effects nobody needs.

use irpad_ir::{ApInt, Body, CastOp, Editor, IdMap, Inst, Intrinsic, Op, Value};

/// Whether `inst` is still in its block, and could go without a trace.
#[inline]
pub fn is_dead(f: &Editor, inst: Inst) -> bool {
    !f.is_used(inst.into())
        && f.block_of(inst).is_some()
        && f.module.effects(f, inst).is_removable()
}

/// As [`is_dead`], or a hint that says nothing: a true assumption, or the lifetime of an object
/// that has no other use.
#[inline]
pub fn is_trivially_dead(f: &Editor, inst: Inst) -> bool {
    is_dead(f, inst) || matches!(f.op(inst), Op::Call(_)) && is_idle_hint(f, inst)
}

fn is_idle_hint(f: &Editor, call: Inst) -> bool {
    /// More markers than this are not looked through for another use.
    const MAX_MARKERS: usize = 64;
    match (f.block_of(call).and_then(|_| f.module.intrinsic_call(f, call)), f.operands(call)) {
        (Some(Intrinsic::Assume), &[_, condition]) => {
            f.as_int(condition).is_some_and(ApInt::is_one)
        }
        (Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd), &[.., pointer]) => {
            let is_marker = |user| f.module.lifetime_marker(f, user).is_some();
            let mut uses = f.uses(pointer).enumerate();
            matches!(f.definition(pointer), Some((Op::Alloca { .. }, _)))
                && uses.all(|(count, found)| count < MAX_MARKERS && is_marker(found.user))
        }
        _ => false,
    }
}

/// Removes `value` if it is dead, and then the operands that die with it.
pub fn remove_if_dead(f: &mut Editor, value: Value) -> bool {
    let Some(first) = value.as_inst().filter(|&inst| is_dead(f, inst)) else { return false };
    let mut candidates = vec![first];
    while let Some(inst) = candidates.pop() {
        if is_dead(f, inst) {
            candidates.extend(f.operands(inst).iter().filter_map(|operand| operand.as_inst()));
            remove_keeping_debug_info(f, inst);
        }
    }
    true
}

/// Removes all that no effect depends on, so also cycles through phis.
pub fn remove_dead(f: &mut Editor) -> bool {
    let body: &Body = f;
    let (mut needed, mut removable) = (Vec::new(), Vec::new());
    let mut is_live = IdMap::<Inst, bool>::default();
    for block in body.blocks() {
        for inst in body.insts(block) {
            match f.module.effects(body, inst).is_removable() {
                true => removable.push(inst),
                false => needed.push(inst),
            }
            while let Some(inst) = needed.pop() {
                if !std::mem::replace(&mut is_live[inst], true) {
                    needed.extend(body.operands(inst).iter().filter_map(|it| it.as_inst()));
                }
            }
        }
    }
    removable.retain(|&inst| !is_live[inst]);
    removable.iter().rev().for_each(|&inst| remove_keeping_debug_info(f, inst));
    !removable.is_empty()
}

/// A debugger can read the same bits from before a bitcast. Other values it loses.
pub fn remove_keeping_debug_info(f: &mut Editor, inst: Inst) {
    if let (Op::Cast(CastOp::Bitcast), &[source]) = (f.op(inst), f.operands(inst)) {
        for mention in f.mentions(inst.into()).collect::<Vec<_>>() {
            f.set_operand(mention.user, mention.index, source);
        }
    }
    f.remove(inst);
}
