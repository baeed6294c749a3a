//! How often a loop goes round before it leaves by each exit.

use irpad_ir::IntPredicate::{Eq, Ne, Sge, Sle, Uge, Ule};
use irpad_ir::{ApInt, Block, CastOp, Flags, Op, Value, scalar};
use rustc_hash::FxHashMap;

use super::{AddRec, Comparison, MinMax, ScalarEvolution, Scev, ScevKind};
use crate::{ConstantRange, LoopId, logical_operation};

/// A larger loop, or one with more exits that every iteration passes, is not counted.
const MAX_BLOCKS: usize = 1000;
const MAX_EXITS: usize = 32;
/// A loop of constants that has no formula is run for so many iterations.
const MAX_RUN_ITERATIONS: u64 = 100;
const MAX_CONDITION_DEPTH: u32 = 4;
const MAX_RUN_DEPTH: u32 = 8;

/// A number of backedges.
#[derive(Clone, Debug, Default)]
pub struct ExitCount {
    pub exact: Option<Scev>,
    pub max: Option<ApInt>,
}

fn lesser(a: Option<ApInt>, b: Option<ApInt>) -> Option<ApInt> {
    a.into_iter().chain(b).reduce(|a, b| {
        let width = a.width().max(b.width());
        MinMax::UMin.pick(a.resize(width), b.resize(width))
    })
}

impl ScalarEvolution<'_> {
    pub fn backedge_taken_count(&mut self, id: LoopId) -> ExitCount {
        let counts = self.exit_counts(id).into_iter().map(|it| it.1);
        counts.reduce(|a, b| self.earlier(a, b, MinMax::SequentialUMin)).unwrap_or_default()
    }

    pub fn max_backedge_taken_count(&mut self, id: LoopId) -> Option<ApInt> {
        self.exit_counts(id).into_iter().fold(None, |max, (_, count)| lesser(max, count.max))
    }

    /// For each exiting block in reverse post-order, the backedges that are taken before it leaves
    /// the loop, if no other does so first.
    pub fn exit_counts(&mut self, id: LoopId) -> Vec<(Block, ExitCount)> {
        if let Some(known) = self.memo.exit_counts.get(&id) {
            return known.clone();
        }
        self.memo.exit_counts.insert(id, Vec::new());
        let (f, loops, counted) = (self.f, self.loops, &self.loops[id]);
        let Some(latch) = counted.latch().filter(|_| counted.block_count <= MAX_BLOCKS) else {
            return Vec::new();
        };
        let mut exiting = loops.blocks_in_order(counted);
        exiting.retain(|&block| f.successors(block).any(|to| !loops.contains(counted, to)));
        let (is_only, mut counts) = (exiting.len() == 1, Vec::new());
        for block in exiting {
            let is_counted = counts.len() < MAX_EXITS && self.tree.dominates(block, latch);
            let count = is_counted.then(|| self.deeper(|it| it.count_exit(id, block, is_only)));
            counts.push((block, count.flatten().unwrap_or_default()));
        }
        // What was worked out meanwhile had to do without the counts.
        self.memo.ranges.clear();
        self.memo.no_wrap.clear();
        self.memo.extensions.clear();
        self.memo.exit_counts.insert(id, counts.clone());
        counts
    }

    /// What `scev` is when the loop is left after `count` backedges.
    pub fn exit_value(&mut self, scev: Scev, id: LoopId, count: Scev) -> Option<Scev> {
        match self[scev] {
            _ if self.is_invariant(scev, id) => Some(scev),
            ScevKind::AddRec(rec) if rec.in_loop == id => self.at_iteration(rec, count),
            ScevKind::AddRec(_) | ScevKind::Unknown(_) => None,
            _ => self.map_operands(scev, &mut |it, operand| it.exit_value(operand, id, count)),
        }
    }

    fn earlier(&mut self, a: ExitCount, b: ExitCount, kind: MinMax) -> ExitCount {
        let exact = a.exact.zip(b.exact).map(|(a, b)| {
            let width = self.width(a).max(self.width(b));
            let (a, b) = (self.resize(a, width, false), self.resize(b, width, false));
            self.min_max(kind, a, b)
        });
        ExitCount { exact, max: lesser(a.max, b.max) }
    }

    fn exactly(&mut self, count: Scev, id: LoopId) -> ExitCount {
        ExitCount {
            exact: Some(count),
            max: Some(self.range_on_entry(count, false, id).bounds(false).1),
        }
    }

    fn count_exit(&mut self, id: LoopId, block: Block, is_only: bool) -> Option<ExitCount> {
        let (f, loops) = (self.f, self.loops);
        let leaves = |to: Value| to.as_block().is_some_and(|to| !loops.contains(&loops[id], to));
        match f.body.definition(f.terminator(block)?.into())? {
            (Op::Br, &[condition, yes, no]) if leaves(yes) != leaves(no) => {
                let count =
                    self.count_until(id, condition, leaves(yes), is_only, MAX_CONDITION_DEPTH);
                let run = count
                    .exact
                    .is_none()
                    .then(|| self.count_by_running(id, condition, leaves(yes)));
                Some(run.flatten().unwrap_or(count))
            }
            (Op::Switch, [value, default, cases @ ..]) if !leaves(*default) => {
                let mut exits = cases.chunks_exact(2).filter(|case| leaves(case[1]));
                let case = exits.next().filter(|_| exits.next().is_none())?[0];
                let (lhs, rhs) = (self.of(*value)?, self.of(case)?);
                self.count_while(id, Comparison { predicate: Ne, lhs, rhs }, is_only)
            }
            _ => None,
        }
    }

    fn count_until(
        &mut self,
        id: LoopId,
        condition: Value,
        exits_if: bool,
        is_only: bool,
        fuel: u32,
    ) -> ExitCount {
        if let Some((is_and, a, b)) =
            logical_operation(self.f, condition).filter(|it| fuel > 0 && it.0 != exits_if)
        {
            let [a, b] = [a, b].map(|part| self.count_until(id, part, !is_and, false, fuel - 1));
            let is_select = matches!(self.f.definition(condition), Some((Op::Select, _)));
            return self.earlier(
                a,
                b,
                if is_select { MinMax::SequentialUMin } else { MinMax::UMin },
            );
        }
        if self.f.as_int(condition).is_some_and(|truth| truth.is_one() == exits_if) {
            let zero = self.constant(ApInt::zero(1));
            return self.exactly(zero, id);
        }
        let stays = self.comparison(condition).map(|it| if exits_if { it.inverse() } else { it });
        stays.and_then(|stays| self.count_while(id, stays, is_only)).unwrap_or_default()
    }

    fn count_while(
        &mut self,
        id: LoopId,
        mut stays: Comparison,
        is_only: bool,
    ) -> Option<ExitCount> {
        if self.affine(stays.lhs, id).is_none() {
            stays = stays.swapped();
        }
        let rec = self.affine(stays.lhs, id)?;
        if !stays.is_equality() {
            return self.count_while_ordered(id, stays, rec);
        }
        let gap = self.sub(stays.lhs, stays.rhs);
        let gap = self.affine(gap, id)?;
        let count = if stays.predicate == Eq {
            let start = self.as_int(gap.start).zip(self.as_int(gap.step))?.0;
            self.number_like(gap.start, start.is_zero().into())
        } else {
            let must_hit = is_only
                && !rec.flags.is_empty()
                && rec.step == gap.step
                && self.has_no_hidden_exit(id);
            self.distance_to_zero(gap, must_hit)?
        };
        Some(self.exactly(count, id))
    }

    fn has_no_hidden_exit(&self, id: LoopId) -> bool {
        let (f, counted) = (self.f, &self.loops[id]);
        let mut insts = self.loops.blocks(counted).flat_map(|block| f.body.insts(block));
        insts.all(|inst| {
            let effects = f.module.effects(f.body, inst);
            !effects.may_unwind() && !effects.may_not_return()
        })
    }

    /// The least `n` with `start + n * step == 0`. If it `must_hit`, passing zero is undefined.
    fn distance_to_zero(
        &mut self,
        AddRec { start, step, .. }: AddRec,
        must_hit: bool,
    ) -> Option<Scev> {
        let step = self.as_int(step)?.clone();
        let (distance, stride) =
            if step.is_negative() { (start, step.neg()) } else { (self.negate(start), step) };
        if stride.is_one() || must_hit {
            let stride = self.constant(stride);
            return Some(self.udiv(distance, stride));
        }
        let (width, twos) = (stride.width(), stride.trailing_zeros());
        (self.trailing_zeros(distance) >= twos).then_some(())?;
        // Newton's method doubles the right bits of the odd part's inverse.
        let odd = stride.lshr(twos);
        let improve =
            |inverse: ApInt, _| inverse.mul(&ApInt::new(width, 2).sub(&odd.mul(&inverse)));
        let inverse = self.constant((0..=width.ilog2()).fold(odd.clone(), improve));
        let (scaled, power) =
            (self.mul(distance, inverse), self.constant(ApInt::new(width, 1).shl(twos)));
        Some(self.udiv(scaled, power))
    }

    /// `rec` is the left side.
    fn count_while_ordered(
        &mut self,
        id: LoopId,
        stays: Comparison,
        rec: AddRec,
    ) -> Option<ExitCount> {
        let (signed, goes_down) = (stays.predicate.is_signed(), stays.says_greater());
        let step = self.as_int(rec.step).filter(|step| step.is_negative() == goes_down)?.clone();
        let (stride, one) =
            (if goes_down { step.neg() } else { step }, ApInt::new(self.width(rec.start), 1));
        // The member of a range that is first, and the one that is last, in the direction of travel.
        let ends = |range: ConstantRange| {
            let (low, high) = range.bounds(signed);
            if goes_down { (high, low) } else { (low, high) }
        };
        let span = |from: &ApInt, to: &ApInt| {
            let to = MinMax::new(!goes_down, signed).pick(from.clone(), to.clone());
            if goes_down { from.sub(&to) } else { to.sub(from) }
        };
        let (near_end, far_end) = ends(ConstantRange::full(one.width()));
        let (mut start, mut bound, forwards) =
            (rec.start, stays.rhs, if goes_down { -1 } else { 1 });
        let is_invariant = self.is_invariant(bound, id);
        let range_of = |it: &mut Self, scev| {
            if it.is_invariant(scev, id) {
                it.range_on_entry(scev, signed, id)
            } else {
                it.range(scev, signed)
            }
        };
        let (first, mut last) = (ends(range_of(self, start)).0, ends(range_of(self, bound)).1);
        let room = span(&last, &far_end).cmp_unsigned(&if stays.is_strict() {
            stride.sub(&one)
        } else {
            stride.clone()
        });
        let is_flagged = rec.flags.contains(if signed { Flags::NSW } else { Flags::NUW })
            && (signed || !goes_down);
        (room.is_ge() || is_flagged).then_some(())?;
        let mut longest = span(&first, &last);
        if !stays.is_strict() {
            if last != far_end {
                (bound, last) = (
                    self.add_number(bound, forwards),
                    last.add(&ApInt::from_i64(one.width(), forwards)),
                );
                longest = span(&first, &last);
            } else if first != near_end {
                start = self.add_number(start, -forwards);
                longest = longest.add(&one);
            } else {
                return None;
            }
        }
        if is_flagged {
            longest = MinMax::UMin.pick(longest, span(&first, &far_end));
        }
        let (whole, rest) = longest.udiv_rem(&stride)?;
        let max = Some(if rest.is_zero() { whole } else { whole.add(&one) });
        if !is_invariant {
            return Some(ExitCount { exact: None, max });
        }
        let predicate = [[Ule, Uge], [Sle, Sge]][usize::from(signed)][usize::from(goes_down)];
        let end = match self.holds_on_entry(Comparison { predicate, lhs: start, rhs: bound }, id) {
            true => bound,
            false => self.min_max(MinMax::new(!goes_down, signed), start, bound),
        };
        let distance = if goes_down { self.sub(start, end) } else { self.sub(end, start) };
        let count = self.divide_rounding_up(distance, stride, &span(&first, &last));
        let count = self.exactly(count, id);
        Some(ExitCount { max: lesser(count.max, max), ..count })
    }

    /// The dividend is at most one more than `most`.
    fn divide_rounding_up(&mut self, dividend: Scev, stride: ApInt, most: &ApInt) -> Scev {
        let has_room = stride.is_one() || most.not().cmp_unsigned(&stride).is_ge();
        let (stride, one) = (self.constant(stride), self.number_like(dividend, 1));
        if has_room {
            let padding = self.sub(stride, one);
            let padded = self.add(dividend, padding);
            return self.udiv(padded, stride);
        }
        let first = self.min_max(MinMax::UMin, dividend, one);
        let rest = self.sub(dividend, first);
        let further = self.udiv(rest, stride);
        self.add(first, further)
    }

    fn count_by_running(
        &mut self,
        id: LoopId,
        condition: Value,
        exits_if: bool,
    ) -> Option<ExitCount> {
        let (f, counted) = (self.f, &self.loops[id]);
        let (entry, latch) = (self.loops.predecessor(f.body, counted)?, counted.latch()?);
        let start =
            |phi| Some((Value::Inst(phi), f.as_int(f.incoming_value(phi, entry)?)?.clone()));
        let mut state: FxHashMap<Value, ApInt> =
            f.phis(counted.header()).take(MAX_EXITS).filter_map(start).collect();
        for count in 0..MAX_RUN_ITERATIONS {
            if self.evaluate(condition, &state, MAX_RUN_DEPTH)?.is_one() == exits_if {
                let count = self.constant(ApInt::new(32, count));
                return Some(self.exactly(count, id));
            }
            let next = |&phi: &Value| {
                Some((
                    phi,
                    self.evaluate(f.incoming_value(phi.as_inst()?, latch)?, &state, MAX_RUN_DEPTH)?,
                ))
            };
            state = state.keys().filter_map(next).collect();
        }
        None
    }

    fn evaluate(&self, value: Value, state: &FxHashMap<Value, ApInt>, fuel: u32) -> Option<ApInt> {
        if let Some(int) = self.f.as_int(value).or_else(|| state.get(&value)) {
            return Some(int.clone());
        }
        let (width, fuel) =
            (self.f.module.types.int_width(self.f.type_of(value))?, fuel.checked_sub(1)?);
        let of = |operand| self.evaluate(operand, state, fuel);
        match self.f.definition(value)? {
            (Op::Binary(op), &[a, b]) => scalar::binary(op, &of(a)?, &of(b)?),
            (Op::ICmp(predicate), &[a, b]) => {
                Some(ApInt::new(1, scalar::compare(predicate, &of(a)?, &of(b)?).into()))
            }
            (Op::Cast(op @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt)), &[a]) => {
                scalar::cast(op, &of(a)?, width)
            }
            (Op::Select, &[condition, a, b]) => of(if of(condition)?.is_one() { a } else { b }),
            _ => None,
        }
    }
}
