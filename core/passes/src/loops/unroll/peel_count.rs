//! How many iterations to peel off, so that a phi or a comparison is the same in all the rest.

use irpad_analysis::scalar_evolution::{Comparison, Memo, ScalarEvolution};
use irpad_ir::{Editor, IntPredicate, Op, Value};

use crate::loops::hints::hint;
use crate::loops::{SimpleLoop, end_of};

const MAX_PEELED: u64 = 7;
const MAX_DEPTH: u32 = 10;
pub const PEELED: &str = "llvm.loop.peeled.count";

pub struct Peeling {
    pub count: u64,
    /// The comparisons that have one outcome in the loop that remains.
    pub decided: Vec<(Value, bool)>,
}

/// No more than `room`.
pub fn desired(f: &Editor, it: &SimpleLoop, memo: &mut Memo, room: u64) -> Option<Peeling> {
    let before = hint(f, end_of(f, it.latch), PEELED).unwrap_or(0);
    let most = room.min(MAX_PEELED);
    (most > 0 && it.natural.is_innermost()).then_some(())?;
    let for_phis =
        f.phis(it.header).filter_map(|phi| until_invariant(f, it, phi.into(), MAX_DEPTH));
    let conditions =
        it.insts(f).into_iter().filter_map(|inst| match (f.op(inst), f.operands(inst)) {
            (Op::Br, _) if f.block_of(inst) == Some(it.latch) => None,
            (Op::Br | Op::Select, &[condition, _, _]) => Some(condition),
            _ => None,
        });
    let (mut evolution, mut decided) = (it.evolution(f, memo), Vec::new());
    let for_tests = conditions.filter_map(|condition| {
        let (count, outcome) = until_decided(&mut evolution, it, condition, most)?;
        decided.push((condition, outcome));
        Some(count)
    });
    let count = for_phis.filter(|&count| count <= most).chain(for_tests).max()?;
    (count > 0 && before.saturating_add(count) <= MAX_PEELED).then_some(Peeling { count, decided })
}

/// The iterations after which `value` no longer changes.
fn until_invariant(f: &Editor, it: &SimpleLoop, value: Value, fuel: u32) -> Option<u64> {
    let Some(inst) = value.as_inst().filter(|&inst| it.holds(f, inst)) else { return Some(0) };
    let (fuel, operands) = (fuel.checked_sub(1)?, f.operands(inst));
    match f.op(inst) {
        Op::Phi if f.block_of(inst) == Some(it.header) => {
            Some(until_invariant(f, it, f.incoming_value(inst, it.latch)?, fuel)? + 1)
        }
        Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Cast(_) => operands
            .iter()
            .try_fold(0, |most, &operand| Some(until_invariant(f, it, operand, fuel)?.max(most))),
        _ => None,
    }
}

/// The iterations after which a comparison with an induction variable has changed for good,
/// and its outcome from then on.
fn until_decided(
    evolution: &mut ScalarEvolution,
    it: &SimpleLoop,
    condition: Value,
    most: u64,
) -> Option<(u64, bool)> {
    let (id, given) = (it.natural.id(), evolution.comparison(condition)?);
    let mut sides = [given, given.swapped()].into_iter();
    let (test, rec) = sides.find_map(|test| Some((test, evolution.affine(test.lhs, id)?)))?;
    let is_monotonic = match test.is_equality() {
        true => evolution.never_wraps(test.lhs, false) || evolution.never_wraps(test.lhs, true),
        false => evolution.moves_away(test, rec) || evolution.moves_away(test.inverse(), rec),
    };
    (is_monotonic && evolution.is_invariant(test.rhs, id)).then_some(())?;
    let mut outcome = |iteration: u64| {
        let count = evolution.number_like(rec.start, iteration as i64);
        let then = Comparison { lhs: evolution.at_iteration(rec, count)?, ..test };
        [true, false].into_iter().find(|&truth| {
            evolution.holds_in(if truth { then } else { then.inverse() }, it.preheader)
        })
    };
    let first = outcome(0)?;
    let change = (1..=most).find(|&iteration| outcome(iteration) != Some(first))?;
    outcome(change)?;
    if !test.is_equality() || first == (test.predicate == IntPredicate::Eq) {
        return Some((change, !first));
    }
    // An equality that comes to hold does so for one iteration.
    (change < most && outcome(change + 1) == Some(first)).then_some((change + 1, first))
}
