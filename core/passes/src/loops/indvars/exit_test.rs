//! Linear function test replacement: an exit test becomes `counter != limit`.

use irpad_analysis::is_never_undef_or_poison;
use irpad_analysis::scalar_evolution::{AddRec, Scev};
use irpad_ir::{BinaryOp, Block, Flags, Inst, IntPredicate, Op, Value};

use super::Indvars;
use crate::loops::ExitTest;
use crate::loops::expander::{give_name, set_flags};

/// A phi that goes up by one.
#[derive(Clone, Copy)]
struct Counter {
    phi: Inst,
    next: Inst,
    rec: AddRec,
}

impl Indvars<'_, '_, '_> {
    pub(super) fn replace_exit_tests(&mut self) {
        for (block, count) in self.counted_exits() {
            self.replace_exit_test(block, count);
        }
    }

    /// The phi of the header that `inst` adds an invariant to.
    fn stepped_phi(&self, inst: Inst) -> Option<Inst> {
        let (Op::Binary(BinaryOp::Add | BinaryOp::Sub) | Op::Gep { .. }, &[a, b]) =
            self.f.definition(inst.into())?
        else {
            return None;
        };
        let phi = if self.it.is_invariant(self.f, b) {
            a
        } else {
            Some(b).filter(|_| self.it.is_invariant(self.f, a))?
        };
        phi.as_inst().filter(|&phi| {
            self.f.op(phi) == Op::Phi && self.f.block_of(phi) == Some(self.it.header)
        })
    }

    /// The increment of `phi`, if it is one instruction.
    fn increment(&self, phi: Inst) -> Option<Inst> {
        let next = self.f.incoming_value(phi, self.it.latch)?.as_inst()?;
        (self.stepped_phi(next) == Some(phi)).then_some(next)
    }

    fn is_canonical(&self, condition: Value) -> bool {
        let is_counter = |value: Value| {
            let phi = value.as_inst().and_then(|it| {
                if self.f.op(it) == Op::Phi { Some(it) } else { self.stepped_phi(it) }
            });
            phi.is_some_and(|phi| self.increment(phi).is_some())
        };
        let is_invariant = |value| self.it.is_invariant(self.f, value);
        match self.f.definition(condition) {
            _ if is_invariant(condition) => true,
            Some((Op::ICmp(IntPredicate::Eq | IntPredicate::Ne), &[a, b])) => {
                is_invariant(b) && is_counter(a) || is_invariant(a) && is_counter(b)
            }
            _ => false,
        }
    }

    fn is_compared(&self, test: ExitTest, inst: Inst) -> bool {
        matches!(self.f.definition(test.condition), Some((Op::ICmp(_), sides)) if sides.contains(&inst.into()))
    }

    fn counter(&mut self, phi: Inst, test: ExitTest, count: Scev) -> Option<Counter> {
        let next = self.increment(phi).filter(|_| self.f.is_used(phi.into()))?;
        let (rec, all) = (self.affine(phi.into())?, &self.memo.expressions);
        let (width, start) = (all.width(rec.start), self.it.at_first(self.f, phi.into()));
        // The test must not come to depend on poison.
        let is_defined = self.is_compared(test, phi)
            || self.is_compared(test, next)
            || is_never_undef_or_poison(self.f.view(), start);
        let is_fit = all.as_int(rec.step)?.is_one()
            && width >= all.width(count)
            && self.legal_widths.contains(&width);
        (is_defined && is_fit).then_some(Counter { phi, next, rec })
    }

    /// One that only the test keeps alive costs nothing more. Else it is best if it counts from
    /// zero, and is wide.
    fn best_counter(&mut self, test: ExitTest, count: Scev) -> Option<Counter> {
        let counters: Vec<Counter> =
            self.phis().into_iter().filter_map(|phi| self.counter(phi, test, count)).collect();
        let is_almost_dead = |it: &Counter| {
            let mut users = [it.phi, it.next].into_iter().flat_map(|inst| self.f.uses(inst.into()));
            users.all(|used| {
                used.user == it.phi || used.user == it.next || test.condition == used.user.into()
            })
        };
        let all = &self.memo.expressions;
        let rank = |it: &Counter| (all.is_zero(it.rec.start), all.width(it.rec.start));
        counters.into_iter().reduce(|best, other| {
            let is_better =
                is_almost_dead(&best) || !is_almost_dead(&other) && rank(&other) > rank(&best);
            if is_better { other } else { best }
        })
    }

    fn replace_exit_test(&mut self, block: Block, count: Scev) -> Option<()> {
        let test =
            self.it.exit_test(self.f, block).filter(|test| !self.is_canonical(test.condition))?;
        let Counter { phi, next, rec } = self.best_counter(test, count)?;
        self.expander.is_cheap(self.f, &self.memo, count).then_some(())?;
        let (is_last, is_pointer) =
            (block == self.it.latch, self.memo.expressions.is_pointer(rec.start));
        let compared =
            if is_last && (!is_pointer || self.is_compared(test, next)) { next } else { phi };
        let mut evolution = self.evolution();
        let (wide, narrow, scev) =
            (evolution.width(rec.start), evolution.width(count), evolution.of(compared.into())?);
        let is_constant = evolution.as_int(rec.start).and(evolution.as_int(count)).is_some();
        let width = if is_constant || is_pointer { wide } else { narrow };
        let (start, steps) =
            (evolution.resize(rec.start, width, false), evolution.resize(count, width, false));
        let limit = evolution.add(start, steps);
        let limit = evolution.add_number(limit, (compared == next).into());
        let extension = [false, true]
            .into_iter()
            .find(|&signed| width < wide && evolution.fits(scev, width, signed));
        self.expander.can_expand(self.f, &self.memo, limit).then_some(())?;

        if !self.is_compared(test, compared) {
            let proved = self.flags_by_count(rec);
            set_flags(self.f, next, self.f.flags(next) & proved);
        }
        let (mut limit, mut counter) =
            (self.expander.expand(self.f, &self.memo, limit), Value::Inst(compared));
        let (entry, ty) = (self.it.entry(self.f), self.f.ty(phi));
        let b = &mut self.f.before(entry);
        if let Some(signed) = extension {
            limit = if signed { b.resize_signed(limit, wide) } else { b.resize(limit, wide) };
            give_name(b, limit, "wide.trip.count");
        } else if width == wide {
            limit = b.bitcast(limit, ty);
        }
        b.move_before(test.branch);
        if width < wide && extension.is_none() {
            counter = b.resize(counter, width);
        }
        let condition =
            b.icmp(if test.exits_if { IntPredicate::Eq } else { IntPredicate::Ne }, counter, limit);
        give_name(self.f, condition, "exitcond");
        self.remark(test.branch, format_args!("made this exit test an equality"));
        self.set_condition(test, condition);
        Some(())
    }

    /// The flags that a counter's increment may keep if its poison is to be branched on.
    fn flags_by_count(&mut self, rec: AddRec) -> Flags {
        let (id, mut evolution) = (self.id, self.evolution());
        let Some(max) = evolution.max_backedge_taken_count(id) else { return Flags::empty() };
        let width = evolution.width(rec.start);
        if max.width() - max.leading_zeros() >= width || evolution.is_pointer(rec.start) {
            return Flags::empty();
        }
        let terms = [rec.start, evolution.constant(max.resize(width)), rec.step];
        let flags = [(Flags::NUW, false), (Flags::NSW, true)].into_iter();
        flags
            .filter(|it| evolution.cannot_overflow(BinaryOp::Add, &terms, it.1))
            .map(|it| it.0)
            .collect()
    }
}
