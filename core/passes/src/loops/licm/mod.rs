//! `licm`: moves code out of loops. What is invariant is hoisted, what only the exits need is sunk,
//! and memory that only one pointer reaches is kept in a register.
//!
//! ```llvm
//! loop:                                    %sum.promoted = load i32, ptr %sum
//!   %old = load i32, ptr %sum            loop:
//!   %new = add i32 %old, %i       =>       %old = phi i32 [ %sum.promoted, %entry ], [ %new, %loop ]
//!   store i32 %new, ptr %sum               %new = add i32 %old, %i
//!                                        exit:
//!                                          store i32 %new.lcssa, ptr %sum
//! ```

mod memory;
mod promote;
mod reassociate;
mod safety;
mod sink;

use irpad_ir::attributes::AttrKind;
use irpad_ir::{Editor, Inst, Intrinsic, Module, Op, Position};

use super::cost::is_convergent;
use super::lcssa::fits_phi;
use super::{REMARKS, SimpleLoop, for_each_loop, has_side_effects, remark};
use crate::simplify::is_computation;
use crate::transform::merge::make_speculative;
use crate::{Context, Pass, PassOption, alias_options};
use memory::Accesses;
use safety::Safety;

pub const PASS: Pass = Pass {
    summary: "Hoist invariant code out of loops, sink what only the exits need, and keep memory in \
              registers",
    origin: "LLVM. Ours does not take an inner loop to end unless it must make progress, and does \
             not reassociate floating-point arithmetic.",
    options: &alias_options::after::<7>(&[
        PassOption {
            name: "no-allowspeculation",
            summary: "Hoist only what the first iteration is sure to run",
        },
        REMARKS,
    ]),
    examples: &[example!("licm")],
    ..Pass::new("licm", run)
};

fn run(module: &mut Module, context: &mut Context) {
    let aliases = context.alias_analysis(module);
    let may_speculate = !context.has_option("no-allowspeculation");
    for_each_loop(module, &mut |f, it| {
        let mut accesses = Accesses::of(f, it, &aliases);
        sink::run(f, it, &accesses, context);
        let safety = Safety::of(f, it, may_speculate);
        hoist(f, it, &mut accesses, &safety, context);
        promote::run(f, it, &mut accesses, &safety, context);
    });
}

/// Inner loops have had their turn, so only the loop's own blocks are looked at.
fn hoist(
    f: &mut Editor,
    it: &SimpleLoop,
    accesses: &mut Accesses,
    safety: &Safety,
    context: &mut Context,
) {
    let own = it.natural.own_blocks.iter().flat_map(|&block| f.insts(block));
    for inst in own.collect::<Vec<_>>() {
        if !it.holds(f, inst) {
            continue;
        }
        if !it.has_invariant_operands(f, inst) || !is_movable(f, inst) {
            if reassociate::run(f, it, inst) {
                remark(context, f, inst, format_args!("hoisted the invariant part of this"));
            }
        } else if let Some(conflict) = accesses.conflict(f, it, inst) {
            let (what, other) = (f.op(inst).keyword(), f.op(conflict).keyword());
            let why =
                format_args!("not hoisted: a {other} in the loop may touch this {what}'s memory");
            remark(context, f, inst, why);
        } else if safety.can_run_in_preheader(f, inst) {
            if !safety.is_sure_to_run(inst) {
                make_speculative(f, inst);
            }
            let entry = it.entry(f);
            f.place(inst, Position::Before(entry));
            remark(context, f, inst, format_args!("hoisted this {}", f.op(inst).keyword()));
        } else {
            remark(context, f, inst, format_args!("not hoisted: the loop may never run this"));
        }
    }
}

/// Whether `inst` may run more or less often, as far as memory allows.
fn is_movable(f: &Editor, inst: Inst) -> bool {
    match f.op(inst) {
        Op::Load(access) | Op::Store(access) => memory::is_unordered(access),
        Op::Call(_) => {
            let is_assume = f.module.intrinsic_call(f, inst) == Some(Intrinsic::Assume);
            (is_assume || !has_side_effects(f, inst))
                && !is_convergent(f, inst)
                && fits_phi(f, inst)
                && !f.module.function_has(f.function(), AttrKind::PresplitCoroutine)
        }
        Op::Phi => false,
        op => is_computation(op),
    }
}
