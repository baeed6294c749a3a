//! An instruction that every side of a branch has is kept once, above the sides or below them.

use irpad_ir::attributes::AttrKind;
use irpad_ir::{Block, Editor, Inst, Op, Position, TailKind, Type, Value};

use super::{LARGE, Simplifier};
use crate::transform::merge::merge_into;

pub(super) fn hoist(s: &mut Simplifier, head: Block) -> bool {
    let end = s.end(head);
    let is_choice =
        s.f.op(end) == Op::Switch || s.branch(head).is_some() && s.options.simplifies_branches;
    if !s.options.hoists || !is_choice || s.f.successors(head).nth(LARGE).is_some() {
        return false;
    }
    let sides: Vec<Block> = s.f.successors(head).collect();
    if sides.len() < 2 || !sides.iter().all(|&side| s.hangs_from(side, head)) {
        return false;
    }
    let (f, mut changed) = (&mut s.f, false);
    loop {
        let firsts: Vec<Inst> = sides.iter().filter_map(|&side| f.insts(side).next()).collect();
        if !are_alike(f, &firsts)
            || firsts.iter().any(|&it| f.operands(it) != f.operands(firsts[0]))
        {
            return changed;
        }
        f.place(firsts[0], Position::Before(end));
        keep_first(f, &firsts);
        changed = true;
    }
}

pub(super) fn sink(s: &mut Simplifier, join: Block) -> bool {
    if !s.options.sinks || s.f.predecessors(join).nth(1).is_none() || s.states[join].is_header {
        return false;
    }
    let sides: Vec<Block> = s.f.predecessors(join).take(LARGE + 1).collect();
    if sides.len() > LARGE || !sides.iter().all(|&side| side != join && s.jump(side).is_some()) {
        return false;
    }
    let mut changed = false;
    while sink_last(s, join, &sides).is_some() {
        changed = true;
    }
    changed
}

fn sink_last(s: &mut Simplifier, join: Block, sides: &[Block]) -> Option<()> {
    let lasts = sides.iter().map(|&side| s.f.preceding(s.end(side)).next());
    let (lasts, f) = (lasts.collect::<Option<Vec<Inst>>>()?, &mut s.f);
    let first = Some(lasts[0]).filter(|_| are_alike(f, &lasts))?;
    // Their results must be unused, or be all that one phi of the join chooses among.
    let result = f.uses(first.into()).next().map(|it| it.user);
    let is_merged = |(&inst, &side): (&Inst, &Block)| {
        f.uses(inst.into()).map(|it| it.user).eq(result)
            && result.is_none_or(|phi| {
                f.op(phi) == Op::Phi
                    && f.block_of(phi) == Some(join)
                    && f.incoming_value(phi, side) == Some(inst.into())
            })
    };
    let differs =
        |&index: &usize| lasts.iter().any(|&it| f.operands(it)[index] != f.operands(first)[index]);
    let differing: Vec<usize> = (0..f.operands(first).len()).filter(differs).collect();
    let is_below =
        |operand: &Value| operand.as_inst().is_some_and(|it| f.block_of(it) == Some(join));
    if !lasts.iter().zip(sides).all(is_merged)
        || differing.len() > 1
        || differing.iter().any(|&index| !lasts.iter().all(|&it| may_vary(f, it, index)))
        || f.operands(first).iter().any(is_below)
    {
        return None;
    }
    for index in differing {
        let (model, top, origin) = (f.operands(first)[index], f.start_of(join), f.origin(first));
        let ty = f.type_of(model);
        let phi = f.at(top, origin).phi(ty);
        let name = f.name(model).map(|name| f.module.names.with_suffix(name, ".sink"));
        f.set_name(phi.into(), name);
        for (&inst, &side) in lasts.iter().zip(sides) {
            let value = f.operands(inst)[index];
            f.add_incoming(phi, value, side);
        }
        f.set_operand(first, index, phi.into());
    }
    let place = f.after_phis(join);
    f.place(first, place);
    result.into_iter().for_each(|phi| f.replace(phi, first.into()));
    keep_first(f, &lasts);
    Some(())
}

/// The same operation on operands of the same types, of a kind that may be merged.
fn are_alike(f: &Editor, insts: &[Inst]) -> bool {
    let (first, op) = (insts[0], f.op(insts[0]));
    let types = |inst| f.operands(inst).iter().map(|&it| f.type_of(it));
    let is_bound = || {
        f.module.call(f, first).is_some_and(|call| {
            call.site.tail == Some(TailKind::MustTail) || !call.site.bundles.is_empty()
        }) || [AttrKind::Convergent, AttrKind::NoMerge]
            .iter()
            .any(|&it| f.module.call_has(f, first, it))
            || f.module.intrinsic_call(f, first) == Some(irpad_ir::Intrinsic::Deoptimize)
    };
    !(op.is_terminator() || op.is_exception_pad() || matches!(op, Op::Phi | Op::Alloca { .. }))
        && insts
            .iter()
            .all(|&it| f.op(it) == op && f.ty(it) == f.ty(first) && types(it).eq(types(first)))
        && f.ty(first) != Type::TOKEN
        && !is_bound()
}

/// Whether a phi may stand for an operand, and would not hide a constant or an alloca that matters.
fn may_vary(f: &Editor, inst: Inst, index: usize) -> bool {
    let operand = f.operands(inst)[index];
    let is_fixed = match f.op(inst) {
        Op::Call(_) => {
            let is_asm = f.module.direct_callee(f, inst).is_none();
            index == 0
                || is_asm
                || f.module.intrinsic_call(f, inst).is_some() && operand.as_const().is_some()
        }
        Op::Gep { .. } | Op::ShuffleVector => index > 0 && operand.as_const().is_some(),
        Op::Binary(_) => {
            index == 1 && operand.as_const().is_some() && super::selects::is_division(f.op(inst))
        }
        _ => false,
    };
    let object = irpad_analysis::pointer::underlying_object(f.view(), operand);
    let is_swift_error =
        irpad_analysis::pointer::value_attribute(f.view(), object, AttrKind::SwiftError).is_some();
    !is_fixed
        && !is_swift_error
        && !matches!(f.definition(object), Some((Op::Alloca { .. }, _)))
        && ![Type::TOKEN, Type::METADATA, Type::LABEL].contains(&f.type_of(operand))
}

fn keep_first(f: &mut Editor, insts: &[Inst]) {
    for &other in &insts[1..] {
        merge_into(f, insts[0], other);
        f.replace(other, insts[0].into());
    }
}
