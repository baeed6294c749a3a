//! Small diamonds and triangles: both arms run, and selects choose between their results.

use irpad_analysis::pointer::is_dereferenceable;
use irpad_ir::attributes::AttrKind;
use irpad_ir::{
    Access, BinaryOp, Block, CastOp, Const, ConstKind, Editor, Inst, InstData, Intrinsic, Module,
    Op, Position, Type, Use, Value,
};

use super::{LARGE, Simplifier, profile};
use crate::transform::merge::{make_speculative, share_spans};

/// In both arms together.
const MAX_SPECULATED: usize = 4;
const MAX_SELECTS: usize = 3;
/// For the one instruction of an arm, and for its selects, if other blocks go to the join too.
const MAX_BESIDE_OTHERS: usize = 2;
/// What a branch that cannot be predicted costs.
const MISPREDICTION: usize = 14;

/// Where the two ways out of a branch meet again.
#[derive(Clone, Copy, PartialEq)]
enum Join {
    Block(Block),
    Caller,
}

pub(super) fn flatten(s: &mut Simplifier, head: Block) -> bool {
    let Some((condition, targets)) = s.open_branch(head).filter(|_| s.options.speculates) else {
        return false;
    };
    let Some((join, sources)) = shape(s, head, targets) else { return false };
    let (branch, arms) = (s.end(head), sources.into_iter().filter(|&source| source != head));
    let total: Option<usize> = arms.clone().map(|arm| cost(&s.f, arm)).sum();
    let is_wasted = |side: usize| sources[side] != head && profile::is_rare(&s.f, branch, side);
    let is_gamble = s.options.favours_unpredictables && profile::is_unpredictable(&s.f, branch);
    let budget = MAX_SPECULATED + if is_gamble { MISPREDICTION } else { 0 };
    if total.is_none_or(|total| total > budget) || is_wasted(0) || is_wasted(1) {
        return false;
    }
    let Some(choices) = choices(s, join, sources) else { return false };
    if matches!(join, Join::Block(join) if s.f.predecessors(join).nth(2).is_some()) {
        let selects: usize = choices.iter().map(|&(phi, _)| select_cost(&s.f, s.f.ty(phi))).sum();
        let count: usize = arms.clone().map(|arm| s.f.preceding(s.end(arm)).count()).sum();
        let is_empty_diamond = count == 0 && !sources.contains(&head);
        let is_cheap =
            count <= 1 && total <= Some(MAX_BESIDE_OTHERS) && selects <= MAX_BESIDE_OTHERS;
        if !is_cheap && !is_empty_diamond {
            return false;
        }
    }

    arms.clone().for_each(|arm| hoist(&mut s.f, arm, branch));
    for (user, values) in choices {
        let (first_new, name) = (s.f.next_inst(), s.f.name(user.into()));
        let chosen = choose(&mut s.f, branch, condition, values);
        if let Some(select) = chosen.as_inst().filter(|&inst| inst >= first_new) {
            share_spans(&mut s.f, select, user);
            let data = InstData { flags: s.f.flags(user), ..s.f.data(select) };
            s.f.set_data(select, data);
            if matches!(join, Join::Block(join) if s.f.predecessors(join).nth(2).is_none()) {
                s.f.set_name(chosen, name);
            }
        }
        match join {
            Join::Caller => s.f.set_operand(user, 0, chosen),
            Join::Block(_) => {
                sources.iter().for_each(|&it| set_incoming(&mut s.f, user, it, chosen))
            }
        }
    }
    // The arms are now empty and alike, so either way will do.
    let kept = usize::from(sources[1] == head);
    s.jump_to(head, targets[kept]);
    s.delete(targets[1 - kept]);
    true
}

/// The join, and the block that each side reaches it from: its arm, or `head` if it has none.
fn shape(s: &Simplifier, head: Block, targets: [Block; 2]) -> Option<(Join, [Block; 2])> {
    let exit = |arm| {
        let end = s.end(arm);
        let returns = (s.f.op(end) == Op::Ret).then_some(Join::Caller);
        let is_arm = s.hangs_from(arm, head) && profile::loop_of(&s.f, end).is_none();
        s.jump(arm).map(Join::Block).or(returns).filter(|_| is_arm)
    };
    let [yes, no] = targets;
    match targets.map(exit) {
        [Some(join), Some(other)] if join == other => Some((join, targets)),
        [Some(join), _] if join == Join::Block(no) => Some((join, [yes, head])),
        [_, Some(join)] if join == Join::Block(yes) => Some((join, [head, no])),
        _ => None,
    }
}

/// Each phi, or the first return, that tells the sides apart, with its two values.
fn choices(s: &Simplifier, join: Join, sources: [Block; 2]) -> Option<Vec<(Inst, [Value; 2])>> {
    let f = &s.f;
    let differing =
        |user, [yes, no]: [Option<Value>; 2]| Some((user, [yes?, no?])).filter(|_| yes != no);
    let choices: Vec<_> = match join {
        Join::Block(join) => {
            let values = |phi| differing(phi, sources.map(|from| f.incoming_value(phi, from)));
            f.phis(join).filter_map(values).take(MAX_SELECTS + 1).collect()
        }
        Join::Caller => {
            let returned = sources.map(|arm| f.operands(s.end(arm)).first().copied());
            Vec::from_iter(differing(s.end(sources[0]), returned))
        }
    };
    let is_safe = |(_, values): &(Inst, [Value; 2])| {
        f.type_of(values[0]) != Type::TOKEN && !any_may_trap(f, values)
    };
    (choices.len() <= MAX_SELECTS && choices.iter().all(is_safe)).then_some(choices)
}

fn set_incoming(f: &mut Editor, phi: Inst, from: Block, value: Value) {
    let entry = f.mentions(from.into()).find(|mention| mention.user == phi);
    if let Some(Use { index, .. }) = entry {
        f.set_operand(phi, index - 1, value);
    }
}

/// How many real instructions would run for nothing if `block` ran always. `None` if it must not.
pub(super) fn cost(f: &Editor, block: Block) -> Option<usize> {
    let mut cost = 0;
    for (count, inst) in f.preceding(f.terminator(block)?).enumerate() {
        if count == LARGE || !can_speculate(f, inst) || any_may_trap(f, f.operands(inst)) {
            return None;
        }
        cost += match f.op(inst) {
            Op::Cast(CastOp::Bitcast) => 0,
            Op::Gep { .. } if f.operands(inst)[1..].iter().all(|it| it.as_const().is_some()) => 0,
            Op::Select => select_cost(f, f.ty(inst)),
            Op::Call(_) if f.module.intrinsic_call(f, inst) == Some(Intrinsic::Fabs) => 1,
            Op::Call(_) if f.module.types.float_kind(f.ty(inst)).is_some() => MAX_SPECULATED,
            op if is_division(op) => MAX_SPECULATED,
            _ => 1,
        };
    }
    Some(cost)
}

pub(super) fn is_division(op: Op) -> bool {
    use BinaryOp::{FDiv, FRem, SDiv, SRem, UDiv, URem};
    matches!(op, Op::Binary(UDiv | SDiv | URem | SRem | FDiv | FRem))
}

/// SSE2 chooses between floats with three bitwise operations.
fn select_cost(f: &Editor, ty: Type) -> usize {
    let is_float = f.module.types.float_kind(ty).is_some();
    if is_float && f.module.triple().starts_with(b"x86_64") { 3 } else { 1 }
}

fn can_speculate(f: &Editor, inst: Inst) -> bool {
    use AttrKind::{SanitizeAddress, SanitizeHwAddress, SanitizeThread};
    let (Op::Load(access), &[address]) = (f.op(inst), f.operands(inst)) else {
        return f.module.is_speculatable(f, inst);
    };
    // A sanitizer would report a load that the program does not make.
    let is_watched = |kind| f.module.function_has(f.function(), kind);
    let is_readable = |size| is_dereferenceable(f.view(), address, size, access.align);
    access == Access::plain(access.align)
        && f.module.store_size(f.ty(inst)).is_some_and(is_readable)
        && ![SanitizeAddress, SanitizeHwAddress, SanitizeThread].into_iter().any(is_watched)
}

/// Up to LLVM 14 a constant may divide by zero, whenever an instruction that uses it runs.
fn any_may_trap(f: &Editor, values: &[Value]) -> bool {
    fn divides(module: &Module, constant: Const) -> bool {
        use BinaryOp::{SDiv, SRem, UDiv, URem};
        let kind = &module.constants[constant].kind;
        matches!(kind, ConstKind::Expr(it) if matches!(it.op, Op::Binary(UDiv | SDiv | URem | SRem)))
            || kind.operands().iter().any(|&operand| divides(module, operand))
    }
    values.iter().filter_map(|value| value.as_const()).any(|it| divides(f.module, it))
}

/// Moves all but the terminator of `block` to before `branch`. Its debug records would not hold
/// there.
pub(super) fn hoist(f: &mut Editor, block: Block, branch: Inst) {
    for inst in f.insts_with_debug(block).collect::<Vec<_>>() {
        if f.op(inst).is_debug() {
            f.remove(inst);
        } else if !f.op(inst).is_terminator() {
            make_speculative(f, inst);
            f.place(inst, Position::Before(branch));
        }
    }
}

/// The one of `values` that `branch` would choose, with the profile of the branch.
fn choose(f: &mut Editor, branch: Inst, condition: Value, values: [Value; 2]) -> Value {
    let truth = |value| f.as_int(value).filter(|int| int.width() == 1).map(|int| int.is_one());
    let (first_new, truths) = (f.next_inst(), values.map(truth));
    let chosen = match truths {
        [Some(true), Some(false)] => condition,
        [Some(false), Some(true)] => f.before(branch).xor(condition, 1),
        _ => f.before(branch).select(condition, values[0], values[1]),
    };
    if let Some(new) = chosen.as_inst().filter(|&inst| inst >= first_new) {
        let name = f.name(condition).map(|_| f.module.names.intern("spec.select"));
        f.set_name(chosen, name);
        if f.op(new) == Op::Select {
            profile::copy_to_select(f, branch, new);
        }
    }
    chosen
}
