//! Edits a function by what the solver has found.

use irpad_analysis::ConstantRange;
use irpad_ir::{Block, Editor, Flags, Inst, InstData, Op, Use, Value};

use super::lattice::Lattice;
use super::solver::{Solver, is_choice};
use crate::Context;
use crate::simplify::is_computation;
use crate::transform::cfg::{end_with_unreachable, jump_instead, remove_unreachable_blocks};
use crate::transform::edges::{is_dead_end, recount_edges};
use crate::transform::joins::fold_trivial_phis;
use crate::transform::ranges::{Ranges, give_dead_default, is_needless_mask, refine, retain_cases};

pub fn rewrite(f: &mut Editor, solver: &Solver, context: &mut Context) {
    let blocks: Vec<Block> = f.blocks().filter(|&block| solver.is_reached(block)).collect();
    let insts: Vec<Inst> = blocks.iter().flat_map(|&block| f.insts(block)).collect();
    // Guards refer to operands, so those change only when all questions have been asked.
    let (mut operands, mut masks) = (Vec::new(), Vec::new());
    for &user in insts.iter().filter(|&&it| solver.constant(it.into()).is_none()) {
        for index in
            (0..f.operands(user).len()).filter(|&index| solver.is_guarded(Use { user, index }))
        {
            let constant = solver.operand(f, user, index).constant();
            operands.extend(constant.map(|it| (user, index, it)));
        }
        let range = &mut |f: &mut Editor, index: usize| {
            let (fact, value): (Lattice, Value) =
                (solver.operand(f, user, index), f.operands(user)[index]);
            fact.range(f, f.type_of(value))
                .unwrap_or_else(|| ConstantRange::full(f.lane_width(value)))
        };
        if is_needless_mask(f, user, range) {
            masks.push(user);
        } else if let Some(what) = refine(f, user, range) {
            context.explain(f, user, what);
        } else if let Op::Gep { .. } = f.op(user) {
            mark_forward(f, user, range);
        }
    }
    operands.into_iter().for_each(|(user, index, value)| f.set_operand(user, index, value.into()));
    for mask in masks {
        context.explain(f, mask, "removed this: the mask clears no bit");
        f.replace(mask, f.operands(mask)[0]);
    }
    for value in f.params().chain(insts.into_iter().map(Value::Inst)) {
        let Some(constant) = solver.constant(value) else { continue };
        if f.is_used(value) {
            f.replace_all(value, constant.into());
        }
        // A call that is known only by its result must still run.
        if let Value::Inst(inst) = value
            && (f.module.effects(f, inst).is_removable()
                || is_computation(f.op(inst)) && f.op(inst).call_site().is_none())
        {
            context.explain(f, inst, "replaced this: it is constant");
            f.replace(inst, constant.into());
        }
    }
    let dead = f.blocks().filter(|&block| !solver.is_reached(block));
    let mut thinned: Vec<Block> = dead.flat_map(|block| f.successors(block)).collect();
    for block in blocks {
        let known = thinned.len();
        thinned.extend(f.successors(block).filter(|&target| !solver.is_taken(block, target)));
        if thinned.len() > known {
            drop_dead_edges(f, solver, block, context);
        }
    }
    remove_unreachable_blocks(f);
    tiny_sort::stable::sort(&mut thinned);
    thinned.dedup();
    thinned.into_iter().for_each(|block| fold_trivial_phis(f, block));
}

/// An address that does not wrap as a signed sum, and has no negative index, does not wrap at all.
fn mark_forward(f: &mut Editor, gep: Inst, range: Ranges) {
    let old = f.data(gep);
    let gained = Flags::allowed_on(old.op, f.module.dialect().version) & Flags::NUW;
    if old.flags.intersects(Flags::INBOUNDS | Flags::NUSW)
        && !old.flags.contains(gained)
        && (1..f.operands(gep).len()).all(|index| range(f, index).is_non_negative())
    {
        f.set_data(gep, InstData { flags: old.flags | gained, ..old });
    }
}

fn drop_dead_edges(f: &mut Editor, solver: &Solver, block: Block, context: &mut Context) {
    let Some(end) = f.terminator(block).filter(|&it| is_choice(f, it)) else { return };
    let is_taken = |target: &Block| solver.is_taken(block, *target);
    let Some(first) = f.successors(block).find(is_taken) else {
        return end_with_unreachable(f, end);
    };
    if f.successors(block).filter(is_taken).all(|target| target == first) {
        context.explain(f, end, "made this a jump: it always goes the same way");
        return jump_instead(f, block, first);
    }
    if f.op(end) == Op::Switch {
        let targets: Vec<Block> = f.successors(block).collect();
        retain_cases(f, end, |case| is_taken(&targets[case + 1]));
        if !is_taken(&targets[0]) && !is_dead_end(f, targets[0]) {
            give_dead_default(f, end);
        }
        recount_edges(f, block);
    }
}
