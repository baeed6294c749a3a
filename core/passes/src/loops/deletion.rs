//! `loop-deletion`: removes a loop that ends, has no effect, and computes nothing that is used.
//!
//! ```llvm
//!   br label %loop                              br label %exit
//! loop:                                   =>
//!   %more = icmp ult i32 %next, %n
//!   br i1 %more, label %loop, label %exit
//! ```

use irpad_analysis::scalar_evolution::Memo;
use irpad_ir::attributes::AttrKind;
use irpad_ir::{Block, Editor, Inst, Module, Op, Position, Value};
use rustc_hash::FxHashSet;

use super::copy::ValueMap;
use super::hints::attach_loop_id;
use super::{REMARKS, SimpleLoop, end_of, for_each_level, remark};
use crate::simplify::{is_computation, simplify_operation};
use crate::transform::cfg::{
    end_with_unreachable, jump_instead, remove_unreachable_blocks, split_edge, target_for,
};
use crate::transform::merge::make_speculative;
use crate::transform::predecessors::pad_of;
use crate::{Context, Pass};

pub const PASS: Pass = Pass {
    summary: "Remove loops that end and have no effect, and backedges that are never taken",
    origin: "LLVM. Ours also removes the function's other unreachable blocks when it removes a loop.",
    options: &[REMARKS],
    examples: &[example!("loop-deletion")],
    ..Pass::new("loop-deletion", run)
};

/// How many instructions are hoisted to make one exit value invariant.
const MAX_HOISTED: usize = 32;

enum Plan {
    /// What the exit's phis get, and the invariant instructions that this takes.
    Delete {
        exit: Block,
        values: Vec<(Inst, Value)>,
        hoisted: Vec<Inst>,
    },
    BreakBackedge,
}

fn run(module: &mut Module, context: &mut Context) {
    for_each_level(module, &mut |f, level| {
        let mut has_dead_blocks = false;
        for (it, plan) in level.plan(f, &mut plan) {
            let branch = end_of(f, it.latch);
            match plan {
                Plan::Delete { exit, values, hoisted } => {
                    remark(
                        context,
                        f,
                        branch,
                        format_args!("deleted this loop: nothing depends on it"),
                    );
                    bypass(f, &it, exit, &values, &hoisted);
                    has_dead_blocks = true;
                }
                Plan::BreakBackedge => {
                    remark(context, f, branch, format_args!("this backedge is never taken"));
                    break_backedge(f, &it);
                }
            }
        }
        if has_dead_blocks {
            remove_unreachable_blocks(f);
        }
    });
}

fn plan(f: &mut Editor, it: &SimpleLoop) -> Option<Plan> {
    let mut memo = Memo::default();
    plan_deletion(f, it, &mut memo).or_else(|| {
        let max = it.evolution(f, &mut memo).max_backedge_taken_count(it.natural.id());
        let can_break = matches!(f.op(end_of(f, it.latch)), Op::Br | Op::Switch);
        (can_break && (max.is_some_and(|max| max.is_zero()) || exits_at_once(f, it)))
            .then_some(Plan::BreakBackedge)
    })
}

fn plan_deletion(f: &mut Editor, it: &SimpleLoop, memo: &mut Memo) -> Option<Plan> {
    let [exit] = it.exits(f)[..] else { return None };
    pad_of(f, exit).is_none().then_some(())?;
    let (mut values, mut hoisted, is_unentered) = (Vec::new(), Vec::new(), is_never_entered(f, it));
    (is_unentered || !it.has_side_effects(f)).then_some(())?;
    for phi in f.phis(exit).collect::<Vec<_>>() {
        let (mut value, ty) = (f.operands(phi)[0], f.ty(phi));
        if is_unentered {
            value = f.module.const_poison(ty).into();
        } else if f.incoming(phi).any(|other| other.0 != value) {
            return None;
        }
        collect_invariant(f, it, value, &mut hoisted)?;
        values.push((phi, value));
    }
    (is_unentered || is_finite(f, it, memo)).then_some(Plan::Delete { exit, values, hoisted })
}

fn is_never_entered(f: &Editor, it: &SimpleLoop) -> bool {
    let goes_elsewhere = |from| {
        let end = end_of(f, from);
        let target = f.operands(end).first().and_then(|&value| target_for(f.module, f, end, value));
        target.is_some_and(|target| target != it.preheader)
    };
    it.preheader != f.entry() && f.predecessors(it.preheader).all(goes_elsewhere)
}

/// Adds the instructions of the loop that `value` is computed by, if all can be hoisted.
fn collect_invariant(
    f: &Editor,
    it: &SimpleLoop,
    value: Value,
    hoisted: &mut Vec<Inst>,
) -> Option<()> {
    let (mut pending, limit) = (vec![value], hoisted.len() + MAX_HOISTED);
    while let Some(value) = pending.pop() {
        if let Some(inst) = value.as_inst().filter(|&inst| it.holds(f, inst)) {
            (f.module.is_speculatable(f, inst) && hoisted.len() < limit).then_some(())?;
            hoisted.push(inst);
            pending.extend(f.operands(inst));
        }
    }
    Some(())
}

fn is_finite(f: &Editor, it: &SimpleLoop, memo: &mut Memo) -> bool {
    let mut evolution = it.evolution(f, memo);
    f.module.function_has(f.function(), AttrKind::MustProgress)
        || f.module.loop_must_progress(f, &[it.latch])
        || !it.loops.has_irreducible_cycle()
            && it.loops.nest(it.natural).iter().all(|inner| {
                f.module.loop_must_progress(f, &inner.latches)
                    || evolution.max_backedge_taken_count(inner.id()).is_some()
            })
}

fn bypass(
    f: &mut Editor,
    it: &SimpleLoop,
    exit: Block,
    values: &[(Inst, Value)],
    hoisted: &[Inst],
) {
    let (entry, hoisted) = (it.entry(f), FxHashSet::from_iter(hoisted));
    for inst in it.insts(f).into_iter().filter(|inst| hoisted.contains(inst)) {
        make_speculative(f, inst);
        f.place(inst, Position::Before(entry));
    }
    values.iter().for_each(|&(phi, value)| f.add_incoming(phi, value, it.preheader));
    f.set_operand(entry, 0, exit.into());
}

fn break_backedge(f: &mut Editor, it: &SimpleLoop) {
    let end = end_of(f, it.latch);
    attach_loop_id(f, end, None);
    if let Some(test) = it.exit_test(f, it.latch) {
        jump_instead(f, it.latch, test.exit);
    } else if f.successors(it.latch).count() == 1 {
        end_with_unreachable(f, end);
    } else if let Some(edge) = split_edge(f, it.latch, it.header) {
        end_with_unreachable(f, end_of(f, edge));
    }
}

/// Follows the first iteration with what is known of its values, to see if it can reach the backedge.
fn exits_at_once(f: &mut Editor, it: &SimpleLoop) -> bool {
    let (mut first, mut live) =
        (ValueMap::default(), FxHashSet::from_iter([(it.preheader, it.header)]));
    if !it.natural.is_innermost() || it.loops.has_irreducible_cycle() {
        return false;
    }
    for &block in &it.blocks {
        let sources: Vec<Block> =
            f.predecessors(block).filter(|&from| live.contains(&(from, block))).collect();
        if sources.is_empty() {
            continue;
        }
        for inst in f.insts(block).collect::<Vec<_>>() {
            let known = match (f.op(inst), &sources[..]) {
                (Op::Phi, &[only]) => f.incoming_value(inst, only).map(|value| first.get(value)),
                (Op::Binary(_) | Op::ICmp(_) | Op::Select, _) => fold_with(f, &first, inst),
                _ => None,
            };
            if let Some(known) = known {
                first.set(inst, known);
            }
        }
        let end = end_of(f, block);
        let only = f
            .operands(end)
            .first()
            .and_then(|&value| target_for(f.module, f, end, first.get(value)));
        live.extend(
            f.successors(block)
                .filter(|&to| only.is_none_or(|only| only == to))
                .map(|to| (block, to)),
        );
    }
    !live.contains(&(it.latch, it.header))
}

/// What `inst` simplifies to, if some of its operands are as `known` has them.
pub(super) fn fold_with(f: &mut Editor, known: &ValueMap, inst: Inst) -> Option<Value> {
    let operands: Vec<Value> = f.operands(inst).iter().map(|&operand| known.get(operand)).collect();
    (is_computation(f.op(inst)) && operands != f.operands(inst))
        .then(|| simplify_operation(f, f.data(inst), &operands))?
}
