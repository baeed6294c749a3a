//! `indvars`: simplifies induction variables, and what is computed from them.
//!
//! ```llvm
//!   %i = phi i32 [ 0, %entry ], [ %next, %loop ]       %iv = phi i64 [ 0, %entry ], [ %iv.next, %loop ]
//!   %index = sext i32 %i to i64                   =>   %iv.next = add nuw nsw i64 %iv, 1
//!   %next = add nsw i32 %i, 1                          %exitcond = icmp ne i64 %iv.next, 100
//!   %more = icmp slt i32 %next, 100
//! ```

mod exit_test;
mod exits;
mod users;
mod widen;

use std::fmt;

use irpad_analysis::LoopId;
use irpad_analysis::scalar_evolution::{AddRec, Memo, ScalarEvolution};
use irpad_ir::{Editor, Inst, Module, Value};
use rustc_hash::FxHashMap;

use super::expander::{Expander, set_flags};
use super::{REMARKS, SimpleLoop, for_each_loop, remark};
use crate::transform::dead::remove_if_dead;
use crate::{Context, Pass, PassOption};

pub const PASS: Pass = Pass {
    summary: "Widen and simplify induction variables, compute their exit values, and make exit \
              tests equalities",
    origin: "LLVM. Ours leaves floating-point counters and overflow intrinsics, and sinks nothing \
             from the preheader. It keeps an exit value whose formula would bring in the poison \
             of a step that was never taken.",
    options: &[PassOption { name: "no-widen", summary: "Keep each variable's type" }, REMARKS],
    examples: &[example!("indvars")],
    ..Pass::new("indvars", run)
};

/// A cycle of more instructions is not seen to be dead.
const MAX_DEAD_CYCLE: usize = 16;

fn run(module: &mut Module, context: &mut Context) {
    let layout = module.data_layout().text().split('-');
    let native =
        layout.filter_map(|item| item.strip_prefix('n')).filter(|item| !item.starts_with('i'));
    let legal_widths: Vec<u32> =
        native.flat_map(|it| it.split(':')).filter_map(|it| it.parse().ok()).collect();
    for_each_loop(module, &mut |f, it| {
        let (id, memo, expander) = (it.natural.id(), Memo::default(), Expander::new(it));
        let legal_widths = &legal_widths;
        Indvars { f, it, id, memo, expander, legal_widths, context, unused: Vec::new() }.run();
    });
}

struct Indvars<'a, 'm, 'c> {
    f: &'a mut Editor<'m>,
    it: &'a SimpleLoop<'a>,
    id: LoopId,
    memo: Memo,
    expander: Expander<'a>,
    legal_widths: &'a [u32],
    context: &'a mut Context<'c>,
    /// Removed only at the end, since expressions may name them.
    unused: Vec<Value>,
}

impl Indvars<'_, '_, '_> {
    fn run(mut self) {
        // Counts in the narrow type make for a simpler limit.
        let id = self.id;
        self.evolution().exit_counts(id);
        for phi in self.phis() {
            if let Some(extension) =
                self.simplify_users(phi).filter(|_| !self.context.has_option("no-widen"))
                && let Some(wide) = self.widen(phi, extension)
            {
                self.simplify_users(wide);
            }
        }
        self.rewrite_exit_values();
        self.merge_congruent();
        self.fold_exits();
        self.predicate_exits();
        self.replace_exit_tests();
        for value in std::mem::take(&mut self.unused) {
            remove_if_dead(self.f, value);
        }
        self.phis().into_iter().for_each(|phi| remove_dead_cycle(self.f, phi));
    }

    fn evolution(&mut self) -> ScalarEvolution<'_> {
        self.it.evolution(self.f, &mut self.memo)
    }

    fn phis(&self) -> Vec<Inst> {
        self.f.phis(self.it.header).collect()
    }

    fn affine(&mut self, value: Value) -> Option<AddRec> {
        let (id, mut evolution) = (self.id, self.evolution());
        let scev = evolution.of(value)?;
        evolution.affine(scev, id)
    }

    fn next_value(&self, phi: Inst) -> Value {
        self.f.incoming_value(phi, self.it.latch).expect("an entry for each edge")
    }

    fn remark(&mut self, inst: Inst, message: fmt::Arguments) {
        remark(self.context, self.f, inst, message);
    }

    fn replace(&mut self, inst: Inst, value: Value) {
        self.f.replace_all(inst.into(), value);
        self.unused.push(inst.into());
    }

    /// Of two variables that start alike and take the same step, one is enough.
    fn merge_congruent(&mut self) {
        let mut kept = FxHashMap::default();
        for phi in self.phis() {
            let (start, next) = (self.it.at_first(self.f, phi.into()), self.next_value(phi));
            let Some((next, (op, &[base, step]))) = next.as_inst().zip(self.f.definition(next))
            else {
                continue;
            };
            if base != phi.into()
                || !self.it.is_invariant(self.f, step)
                || self.affine(base).is_none()
            {
                continue;
            }
            let (first, first_next) = *kept.entry((start, op, step)).or_insert((phi, next));
            if first != phi {
                self.remark(phi, format_args!("this variable equals another"));
                set_flags(self.f, first_next, self.f.flags(first_next) & self.f.flags(next));
                self.replace(phi, first.into());
                // What was known of the flags no longer holds.
                self.memo.forget_values();
                if self.f.following(first_next).take(MAX_DEAD_CYCLE).any(|inst| inst == next) {
                    self.replace(next, first_next.into());
                }
            }
        }
    }
}

/// Removes `phi` if all that uses it leads only back to it.
fn remove_dead_cycle(f: &mut Editor, phi: Inst) {
    let (mut cycle, mut next) = (vec![phi], 0);
    while let Some(&inst) = cycle.get(next) {
        if f.block_of(inst).is_none() || !f.module.effects(f, inst).is_removable() {
            return;
        }
        for used in f.uses(inst.into()) {
            if cycle.len() > MAX_DEAD_CYCLE {
                return;
            } else if !cycle.contains(&used.user) {
                cycle.push(used.user);
            }
        }
        next += 1;
    }
    let operands: Vec<Value> = cycle.iter().flat_map(|&inst| f.operands(inst)).copied().collect();
    cycle.into_iter().for_each(|inst| f.remove(inst));
    operands.into_iter().for_each(|operand| _ = remove_if_dead(f, operand));
}
