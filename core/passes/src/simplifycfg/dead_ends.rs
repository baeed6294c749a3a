//! Code that no run may reach, and the edges that lead only there.

use irpad_ir::attributes::AttrKind;
use irpad_ir::{Block, ConstKind, Editor, Inst, Intrinsic, Op, Position, TailKind, Value};

use super::Simplifier;
use crate::transform::cfg::{end_with_unreachable, remove_incoming};
use crate::transform::edges::is_dead_end;
use crate::transform::merge::retain_metadata;

/// Ends each block where it cannot go on, and turns invokes that cannot unwind into calls.
pub(super) fn mark(f: &mut Editor) {
    for block in f.blocks().collect::<Vec<_>>() {
        if let Some(invoke) = f.terminator(block).filter(|&end| cannot_unwind(f, end)) {
            make_call(f, block, invoke);
        }
        let first_unreached = f.insts(block).find_map(|inst| {
            if is_undefined(f, inst) {
                return Some(inst);
            }
            f.following(inst).next().filter(|_| never_returns(f, inst))
        });
        if let Some(inst) = first_unreached.filter(|&inst| f.op(inst) != Op::Unreachable) {
            end_with_unreachable(f, inst);
        }
    }
}

/// A funclet may also catch the faults of hardware, which `nounwind` does not rule out.
fn cannot_unwind(f: &Editor, inst: Inst) -> bool {
    let has_landing_pad = |handler: Block| {
        let pad = f.insts(handler).map(|it| f.op(it)).find(|&op| op != Op::Phi);
        matches!(pad, Some(Op::LandingPad { .. }))
    };
    matches!(f.op(inst), Op::Invoke(_))
        && f.module.call_has(f, inst, AttrKind::NoUnwind)
        && f.operands(inst).last().and_then(|it| it.as_block()).is_some_and(has_landing_pad)
}

fn make_call(f: &mut Editor, block: Block, invoke: Inst) {
    let (Op::Invoke(site), &[ref kept @ .., Value::Block(normal), Value::Block(handler)]) =
        (f.op(invoke), f.operands(invoke))
    else {
        return;
    };
    let (length, origin) = (kept.len(), f.origin(invoke));
    remove_incoming(f, handler, block);
    f.truncate_operands(invoke, length);
    f.set_op(invoke, Op::Call(site));
    retain_metadata(f, invoke, |kind| kind != b"prof");
    f.at(Position::End(block), origin).jump(normal);
}

/// The return after a `musttail` call or a deoptimisation has to stay.
fn never_returns(f: &Editor, inst: Inst) -> bool {
    matches!(f.op(inst), Op::Call(_))
        && f.module.call_has(f, inst, AttrKind::NoReturn)
        && !is_tied_to_return(f, inst)
}

fn is_tied_to_return(f: &Editor, call: Inst) -> bool {
    f.module.call(f, call).is_some_and(|it| it.site.tail == Some(TailKind::MustTail))
        || f.module.intrinsic_call(f, call) == Some(Intrinsic::Deoptimize)
}

/// A call of null or undef, a store to either, or `assume(false)`.
fn is_undefined(f: &Editor, inst: Inst) -> bool {
    match (f.op(inst), f.operands(inst)) {
        (Op::Store(access), &[_, address]) => !access.volatile && points_nowhere(f, address),
        (Op::Call(_), &[callee, ref arguments @ ..]) => {
            let is_false = |&value: &Value| f.as_int(value).is_some_and(|int| int.is_zero());
            points_nowhere(f, callee)
                || arguments.first().is_some_and(is_false)
                    && f.module.intrinsic_call(f, inst) == Some(Intrinsic::Assume)
        }
        _ => false,
    }
}

fn points_nowhere(f: &Editor, pointer: Value) -> bool {
    let Some(constant) = pointer.as_const().map(|it| &f.module.constants[it]) else { return false };
    match constant.kind {
        ConstKind::Undef | ConstKind::Poison => true,
        ConstKind::Zero => {
            f.module.types.address_space(constant.ty) == Some(0)
                && !f.module.function_has(f.function(), AttrKind::NullPointerIsValid)
        }
        _ => false,
    }
}

/// Removes the instructions that can only go on to an `unreachable`.
pub(super) fn trim(s: &mut Simplifier, block: Block) -> bool {
    let (end, f) = (s.end(block), &mut s.f);
    if f.op(end) != Op::Unreachable {
        return false;
    }
    let goes_on = |&inst: &Inst| {
        let (op, effects) = (f.op(inst), f.module.effects(f, inst));
        !(effects.may_unwind()
            || effects.may_not_return()
            || op.is_exception_pad()
            || op.access().is_some_and(|access| access.volatile))
    };
    let doomed: Vec<Inst> = f.preceding(end).take_while(goes_on).collect();
    doomed.iter().for_each(|&inst| f.remove(inst));
    !doomed.is_empty()
}

/// A branch with a dead end on one side goes the other way. An `assume` keeps what it knew.
pub(super) fn avoid(s: &mut Simplifier, block: Block) -> bool {
    let end = s.end(block);
    if let Some(target) = s.jump(block).filter(|&target| is_dead_end(&s.f, target)) {
        s.revisit(target);
        end_with_unreachable(&mut s.f, end);
        return true;
    }
    let Some((condition, targets)) = s.branch(block) else { return false };
    let Some(dead) = targets.iter().position(|&it| is_dead_end(&s.f, it)) else { return false };
    let mut b = s.f.before(end);
    let holds = if dead == 0 { b.xor(condition, 1) } else { condition };
    let span = b.span();
    let assume = b.module.declare_intrinsic(Intrinsic::Assume, &[], span);
    b.call(assume, &[holds]);
    s.jump_to(block, targets[1 - dead]);
    true
}
