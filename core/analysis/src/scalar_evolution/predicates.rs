//! Proves comparisons: by ranges, by the branches above a block, and by induction.

use irpad_ir::IntPredicate::{self, Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
use irpad_ir::{ApInt, Block, Op, Value, scalar};

use super::casts::no_wrap_flag;
use super::{AddRec, ScalarEvolution, Scev, ScevKind};
use crate::predicates::{inverse, swapped};
use crate::{ConstantRange, LoopId, logical_operation};

/// How many dominators of a block, and how many comparisons of one branch, are looked at.
const MAX_DOMINATORS: usize = 24;
const MAX_CONDITIONS: usize = 8;

/// Of two integers of one width.
#[derive(Clone, Copy, Debug)]
pub struct Comparison {
    pub predicate: IntPredicate,
    pub lhs: Scev,
    pub rhs: Scev,
}

impl Comparison {
    pub fn inverse(self) -> Self {
        Self { predicate: inverse(self.predicate), ..self }
    }

    pub fn swapped(self) -> Self {
        Self { predicate: swapped(self.predicate), lhs: self.rhs, rhs: self.lhs }
    }

    pub fn is_strict(self) -> bool {
        matches!(self.predicate, Ult | Slt | Ugt | Sgt)
    }

    pub fn is_equality(self) -> bool {
        matches!(self.predicate, Eq | Ne)
    }

    pub(super) fn says_greater(self) -> bool {
        matches!(self.predicate, Ugt | Uge | Sgt | Sge)
    }

    /// With the lesser side first.
    fn ascending(self) -> Self {
        if self.says_greater() { self.swapped() } else { self }
    }
}

impl ScalarEvolution<'_> {
    /// What an `icmp` compares. Pointers become their addresses.
    pub fn comparison(&mut self, icmp: Value) -> Option<Comparison> {
        let (Op::ICmp(predicate), &[a, b]) = self.f.body.definition(icmp)? else { return None };
        let (a, b) = (self.of(a)?, self.of(b)?);
        Some(Comparison { predicate, lhs: self.address(a), rhs: self.address(b) })
    }

    /// Whether the comparison is true whenever `block` runs, unless an operand is poison.
    pub fn holds_in(&mut self, asked: Comparison, block: Block) -> bool {
        self.is_guarded(asked, block) || self.holds_in_each_iteration(asked)
    }

    fn is_guarded(&mut self, asked: Comparison, block: Block) -> bool {
        self.holds_plainly(asked)
            || self.guards(block).into_iter().any(|known| self.implies(known, asked))
    }

    pub(super) fn holds_on_entry(&mut self, asked: Comparison, id: LoopId) -> bool {
        let header = self.loops[id].header();
        let Some(from) = self.loops.predecessor(self.f.body, &self.loops[id]) else { return false };
        self.is_guarded(asked, from) || self.holds_on_edge(asked, from, header)
    }

    pub(super) fn holds_on_backedge(&mut self, asked: Comparison, id: LoopId) -> bool {
        let (header, Some(latch)) = (self.loops[id].header(), self.loops[id].latch()) else {
            return false;
        };
        self.holds_on_edge(asked, latch, header) || self.is_guarded(asked, latch)
    }

    fn holds_on_edge(&mut self, asked: Comparison, from: Block, to: Block) -> bool {
        self.conditions_on_edge(from, to).into_iter().any(|known| self.implies(known, asked))
    }

    fn holds_in_each_iteration(&mut self, asked: Comparison) -> bool {
        [asked, asked.swapped()].into_iter().any(|asked| {
            let rec =
                self.as_add_rec(asked.lhs).filter(|it| self.is_invariant(asked.rhs, it.in_loop));
            rec.is_some_and(|rec| {
                self.holds_by_induction(asked, rec)
                    || self.moves_away(asked, rec)
                        && self.holds_on_entry(Comparison { lhs: rec.start, ..asked }, rec.in_loop)
            })
        })
    }

    /// `rec` is the left side, and the right one is invariant.
    pub(super) fn holds_by_induction(&mut self, asked: Comparison, rec: AddRec) -> bool {
        let next = self.add(asked.lhs, rec.step);
        self.holds_on_entry(Comparison { lhs: rec.start, ..asked }, rec.in_loop)
            && self.holds_on_backedge(Comparison { lhs: next, ..asked }, rec.in_loop)
    }

    /// Whether a comparison with an invariant, once true of `rec`, stays true.
    pub fn moves_away(&mut self, asked: Comparison, rec: AddRec) -> bool {
        let signed = asked.predicate.is_signed();
        let has_direction = match asked.says_greater() {
            true => !signed || self.is_non_negative(rec.step),
            false => signed && self.bounds(rec.step, true).1.is_negative(),
        };
        !asked.is_equality() && has_direction && self.never_wraps(asked.lhs, signed)
    }

    /// The range of an invariant, given the branches that lead to the loop.
    pub(super) fn range_on_entry(&mut self, scev: Scev, signed: bool, id: LoopId) -> ConstantRange {
        let mut range = self.range(scev, signed);
        let Some(from) = self.loops.predecessor(self.f.body, &self.loops[id]) else { return range };
        let mut guards = self.guards(from);
        guards.extend(self.conditions_on_edge(from, self.loops[id].header()));
        for known in guards.into_iter().flat_map(|known| [known, known.swapped()]) {
            if let Some(allowed) = self.allowed_by(known, scev) {
                range = range.intersection(&allowed);
            }
        }
        range
    }

    /// What `known` leaves of `scev`, if that is at a fixed distance from its left side.
    fn allowed_by(&mut self, known: Comparison, scev: Scev) -> Option<ConstantRange> {
        let (offset, signed) = (self.difference(known.lhs, scev)?, known.predicate.is_signed());
        let allowed = self.range(known.rhs, signed).allowed_by(known.predicate)?;
        Some(allowed.intersection(&self.range(known.lhs, signed)).subtract(&offset))
    }

    fn guards(&mut self, block: Block) -> Vec<Comparison> {
        if let Some(known) = self.memo.guards.get(&block) {
            return known.clone();
        }
        self.memo.guards.insert(block, Vec::new());
        let (f, tree, loops, mut guards) = (self.f, self.tree, self.loops, Vec::new());
        let dominators = std::iter::successors(Some(block), |&it| tree.immediate_dominator(it));
        for to in dominators.take(MAX_DOMINATORS) {
            let from = match loops.loop_for(to).filter(|it| it.header() == to) {
                Some(headed) => loops.predecessor(f.body, headed),
                None => f.predecessors(to).next().filter(|_| f.predecessors(to).nth(1).is_none()),
            };
            // Going by the exit of an earlier loop would mean counting that one too.
            let from = from
                .filter(|&it| loops.loop_for(it).is_none_or(|home| loops.contains(home, block)));
            guards.extend(from.map(|from| self.conditions_on_edge(from, to)).unwrap_or_default());
        }
        self.memo.guards.insert(block, guards.clone());
        guards
    }

    fn conditions_on_edge(&mut self, from: Block, to: Block) -> Vec<Comparison> {
        let (f, mut found) = (self.f, Vec::new());
        let branch = f.terminator(from).and_then(|end| f.body.definition(end.into()));
        let Some((Op::Br, &[condition, yes, no])) = branch else { return found };
        let (holds, mut pending) =
            (yes == to.into(), Vec::from_iter((yes != no).then_some(condition)));
        for _ in 0..MAX_CONDITIONS {
            let Some(condition) = pending.pop() else { break };
            match logical_operation(f, condition) {
                Some((is_and, a, b)) if is_and == holds => pending.extend([a, b]),
                _ => found.extend(
                    self.comparison(condition).map(|it| if holds { it } else { it.inverse() }),
                ),
            }
        }
        found
    }

    fn holds_plainly(&mut self, asked: Comparison) -> bool {
        let Comparison { predicate, lhs, rhs } = asked.ascending();
        if !asked.is_equality() {
            return self.is_plainly_below(lhs, rhs, predicate.is_signed(), asked.is_strict());
        }
        match self.difference(lhs, rhs) {
            Some(difference) => difference.is_zero() == (predicate == Eq),
            None => [false, true].into_iter().any(|signed| {
                self.range(lhs, signed).compare(predicate, &self.range(rhs, signed)) == Some(true)
            }),
        }
    }

    /// Whether `a <= b`, or `a < b`, shows in their ranges or their form.
    pub(super) fn is_plainly_below(
        &mut self,
        a: Scev,
        b: Scev,
        signed: bool,
        strictly: bool,
    ) -> bool {
        let predicate = [[Ule, Ult], [Sle, Slt]][usize::from(signed)][usize::from(strictly)];
        let is_among = |it: &Self, part, whole, is_max| {
            matches!(&it[whole], ScevKind::MinMax(kind, all)
                if kind.is_max() == is_max && kind.is_signed() == signed && all.contains(&part))
        };
        let ((base, low), (other, high)) =
            (self.split_offset(a, signed), self.split_offset(b, signed));
        base == other && scalar::compare(predicate, &low, &high)
            || self.range(a, signed).compare(predicate, &self.range(b, signed)) == Some(true)
            || !strictly
                && (is_among(self, a, b, true) || is_among(self, b, a, false) || self.is_same(a, b))
            || self.as_add_rec(a).zip(self.as_add_rec(b)).is_some_and(|(x, y)| {
                (x.step, x.in_loop) == (y.step, y.in_loop)
                    && (x.flags & y.flags).contains(no_wrap_flag(signed))
                    && self.is_plainly_below(x.start, y.start, signed, strictly)
            })
    }

    /// A base, and the constant that is added to it without wrapping.
    fn split_offset(&self, scev: Scev, signed: bool) -> (Scev, ApInt) {
        match &self[scev] {
            ScevKind::Add(terms, flags) if flags.contains(no_wrap_flag(signed)) => {
                (terms[1], self.as_int(terms[0]).expect("only an offset has flags").clone())
            }
            _ => (scev, ApInt::zero(self.width(scev))),
        }
    }

    fn implies(&mut self, known: Comparison, asked: Comparison) -> bool {
        let width = self.width(known.lhs).max(self.width(asked.lhs));
        let [known, asked] = [known, asked].map(|it| {
            let [lhs, rhs] =
                [it.lhs, it.rhs].map(|side| self.resize(side, width, it.predicate.is_signed()));
            Comparison { lhs, rhs, ..it }.ascending()
        });
        let mut sides = [known, known.swapped()]
            .into_iter()
            .flat_map(|it| [(it, asked), (it, asked.swapped())]);
        let by_range = sides.any(|(known, asked)| {
            self.allowed_by(known, asked.lhs).is_some_and(|allowed| {
                let bound = self.range(asked.rhs, asked.predicate.is_signed());
                allowed.compare(asked.predicate, &bound) == Some(true)
            })
        });
        by_range || self.implies_by_operands(known, asked)
    }

    /// Both are ascending.
    fn implies_by_operands(&mut self, known: Comparison, asked: Comparison) -> bool {
        let Comparison { lhs: x, rhs: y, predicate } = known;
        let (a, b, signed) = (asked.lhs, asked.rhs, asked.predicate.is_signed());
        if asked.is_equality() {
            let gap = self.sub(a, b);
            return (predicate == asked.predicate || known.is_strict() && asked.predicate == Ne)
                && [self.sub(x, y), self.sub(y, x)].into_iter().any(|it| self.is_same(it, gap));
        }
        let chains = |it: &mut Self, x, y, is_strict: bool| {
            it.is_plainly_below(a, x, signed, false)
                && it.is_plainly_below(y, b, signed, false)
                && (is_strict
                    || !asked.is_strict()
                    || it.is_plainly_below(a, x, signed, true)
                    || it.is_plainly_below(y, b, signed, true))
        };
        match predicate {
            Eq => chains(self, x, y, false) || chains(self, y, x, false),
            Ne => false,
            // The two orders agree where neither side is negative.
            _ if predicate.is_signed() != signed
                && !self.is_non_negative(if signed { y } else { x }) =>
            {
                false
            }
            _ if chains(self, x, y, known.is_strict()) => true,
            _ => {
                known.is_strict() && {
                    let (above, below) = (self.add_number(x, 1), self.add_number(y, -1));
                    chains(self, above, y, false) || chains(self, x, below, false)
                }
            }
        }
    }
}
