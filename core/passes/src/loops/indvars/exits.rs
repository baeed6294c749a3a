//! What the exit counts say of a loop's exits, and of the values that leave by them.

use irpad_analysis::is_never_poison;
use irpad_analysis::scalar_evolution::{Comparison, MinMax, Scev, ScevKind};
use irpad_ir::{Block, Inst, IntPredicate, Type, Value};
use rustc_hash::FxHashSet;

use super::Indvars;
use crate::loops::expander::unknowns;
use crate::loops::{ExitTest, has_side_effects};

/// A value with more users is taken to be needed in the loop.
const MAX_USERS: usize = 256;

struct ExitValue {
    phi: Inst,
    from: Block,
    value: Scev,
}

impl Indvars<'_, '_, '_> {
    /// The exits of the loop itself that have an exact count, in the order that it passes them.
    pub(super) fn counted_exits(&mut self) -> Vec<(Block, Scev)> {
        let (id, loops) = (self.id, self.it.loops);
        let counts = self.evolution().exit_counts(id).into_iter();
        let own = counts.filter(|it| loops.loop_for(it.0).is_some_and(|home| home.id() == id));
        own.filter_map(|(block, count)| Some((block, count.exact?))).collect()
    }

    pub(super) fn rewrite_exit_values(&mut self) {
        let mut found = Vec::new();
        for (from, count) in self.counted_exits() {
            let exit = self.f.successors(from).find(|&to| !self.it.contains(to));
            for phi in exit.into_iter().flat_map(|exit| self.f.phis(exit)).collect::<Vec<_>>() {
                found.extend(self.exit_value(phi, from, count).map(|value| ExitValue {
                    phi,
                    from,
                    value,
                }));
            }
        }
        let frees_loop = !found.is_empty() && self.is_only_for(&found);
        found.retain(|it| match frees_loop {
            true => self.expander.can_expand(self.f, &self.memo, it.value),
            false => self.expander.is_cheap(self.f, &self.memo, it.value),
        });
        for ExitValue { phi, from, value } in found {
            let value = self.expander.expand_as(self.f, &self.memo, value, self.f.ty(phi));
            let index = self.f.incoming_index(phi, from).expect("an entry for each edge") - 1;
            if let Some(old) = self.f.operands(phi)[index].as_inst() {
                self.remark(
                    old,
                    format_args!("computed this value's final result without the loop"),
                );
                self.unused.push(old.into());
            }
            self.f.set_operand(phi, index, value);
            if self.f.operands(phi).len() == 2 {
                self.replace(phi, value);
            }
        }
    }

    fn exit_value(&mut self, phi: Inst, from: Block, count: Scev) -> Option<Scev> {
        let inst =
            self.f.incoming_value(phi, from)?.as_inst().filter(|&it| self.it.holds(self.f, it))?;
        let (id, mut evolution) = (self.id, self.evolution());
        let scev = evolution.of(inst.into())?;
        let last = evolution.exit_value(scev, id, count)?;
        let is_trivial = matches!(evolution[last], ScevKind::Constant(_) | ScevKind::Unknown(_));
        // If no backedge is taken, the value does not depend on its step.
        let (zero, may_be_first) =
            (evolution.number_like(count, 0), evolution.bounds(count, false).0.is_zero());
        let first = evolution.exit_value(scev, id, zero)?;
        let [needed, by_first, by_count] =
            [last, first, count].map(|it| unknowns(&self.memo.expressions, it));
        let is_harmless = |it: &Value| {
            by_first.contains(it) || by_count.contains(it) || is_never_poison(self.f.view(), *it)
        };
        ((!may_be_first || needed.iter().all(is_harmless))
            && (is_trivial || !self.has_hard_user(inst)))
        .then_some(last)
    }

    /// Whether the loop would have to compute `inst` anyway.
    fn has_hard_user(&self, inst: Inst) -> bool {
        let (mut seen, mut pending) = (FxHashSet::from_iter([inst]), vec![inst]);
        while let Some(next) = pending.pop() {
            if has_side_effects(self.f, next) || seen.len() > MAX_USERS {
                return true;
            }
            let users = self.f.uses(next.into()).map(|used| used.user);
            pending.extend(users.filter(|&user| self.it.holds(self.f, user) && seen.insert(user)));
        }
        false
    }

    /// Whether the loop does nothing but compute these values.
    fn is_only_for(&self, values: &[ExitValue]) -> bool {
        let (f, it) = (&*self.f, self.it);
        let (&[from], &[exit]) = (&it.exiting(f)[..], &it.exits(f)[..]) else { return false };
        let is_invariant = |value: Value| {
            value
                .as_inst()
                .is_none_or(|inst| !it.holds(f, inst) || it.has_invariant_operands(f, inst))
        };
        let is_known = |phi| {
            values.iter().any(|it| it.phi == phi)
                || f.incoming_value(phi, from).is_some_and(is_invariant)
        };
        f.phis(exit).all(is_known) && !it.has_side_effects(f)
    }

    fn variable_test(&self, block: Block) -> Option<ExitTest> {
        self.it.exit_test(self.f, block).filter(|test| test.condition.as_const().is_none())
    }

    pub(super) fn set_condition(&mut self, test: ExitTest, condition: Value) {
        self.f.set_operand(test.branch, 0, condition);
        self.unused.push(test.condition);
    }

    fn decide(&mut self, test: ExitTest, exits: bool) {
        let how_often = if exits { "the first time" } else { "never" };
        self.remark(test.branch, format_args!("this exit is taken: {how_often}"));
        let truth = self.f.module.const_signed(Type::I1, (exits == test.exits_if).into());
        self.set_condition(test, truth.into());
    }

    /// An exit is never taken if another always comes first.
    pub(super) fn fold_exits(&mut self) {
        let (id, preheader, exits) = (self.id, self.it.preheader, self.counted_exits());
        for (place, &(block, count)) in exits.iter().enumerate() {
            let Some(test) = self.variable_test(block) else { continue };
            let mut evolution = self.evolution();
            if evolution.is_zero(count) {
                self.decide(test, true);
                for phi in self.phis() {
                    self.replace(phi, self.it.at_first(self.f, phi.into()));
                }
                return;
            }
            let counts = evolution.exit_counts(id).into_iter().filter(|it| it.0 != block);
            let others: Vec<_> = counts
                .filter_map(|(other, it)| {
                    Some((other, it.exact.or_else(|| it.max.map(|max| evolution.constant(max)))?))
                })
                .collect();
            let is_preceded = others.into_iter().any(|(other, sooner)| {
                let width = evolution.width(count).max(evolution.width(sooner));
                let [lhs, rhs] = [sooner, count].map(|it| evolution.resize(it, width, false));
                exits[..place].iter().any(|it| it.0 == other) && evolution.is_same(lhs, rhs)
                    || evolution
                        .holds_in(Comparison { predicate: IntPredicate::Ult, lhs, rhs }, preheader)
            });
            if is_preceded {
                self.decide(test, false);
            }
        }
    }

    /// A loop without effects may as well leave at once by the exit that it would come to.
    pub(super) fn predicate_exits(&mut self) {
        let (id, exits) = (self.id, self.counted_exits());
        let Some(total) = self.evolution().backedge_taken_count(id).exact else { return };
        let is_plain = self.it.natural.is_innermost() && !self.it.has_side_effects(self.f);
        if !is_plain || !self.expander.can_expand(self.f, &self.memo, total) {
            return;
        }
        let mut sooner: Option<Scev> = None;
        for (block, count) in exits {
            let is_bare =
                |test: &ExitTest| self.f.phis(test.exit).all(|phi| !self.f.is_used(phi.into()));
            let Some(test) = self.variable_test(block).filter(is_bare) else { return };
            let mut evolution = self.evolution();
            let count = evolution.resize(count, evolution.width(total), false);
            // The count of an exit that is never reached may be poison.
            let so_far =
                sooner.map_or(count, |it| evolution.min_max(MinMax::SequentialUMin, it, count));
            sooner = Some(so_far);
            if evolution.is_same(so_far, total) {
                self.decide(test, true);
            } else if self.expander.can_expand(self.f, &self.memo, so_far) {
                let [own, total] =
                    [so_far, total].map(|it| self.expander.expand(self.f, &self.memo, it));
                let predicate = if test.exits_if { IntPredicate::Eq } else { IntPredicate::Ne };
                let entry = self.it.entry(self.f);
                let condition = self.f.before(entry).icmp(predicate, own, total);
                self.remark(
                    test.branch,
                    format_args!("decided before the loop whether it leaves here"),
                );
                self.set_condition(test, condition);
            } else {
                return;
            }
        }
    }
}
