//! What an instruction equals where it stands.

use irpad_analysis::{Facts, is_never_poison};
use irpad_ir::{DomTree, Editor, Inst, IntPredicate, Op, Type, Value};

use super::compare::{comparison, follows, implied};
use super::patterns::{int, is_integer, is_poison, is_undef, is_zero};
use super::{pointers, simplify, threading};

/// Which branches are asked about a value. Assumptions always are.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// The one that alone leads to the block.
    Predecessor,
    Dominators,
}

/// As [`simplify`], with what dominance adds. `inst` is reachable.
pub fn simplify_in_context(
    f: &mut Editor,
    inst: Inst,
    dominators: &DomTree,
    reach: Reach,
) -> Option<Value> {
    if let Some(value) = simplify(f, inst) {
        return Some(value);
    }
    let facts =
        Facts { f: f.view(), dominators, at: inst, with_branches: reach == Reach::Dominators };
    let found = match (f.op(inst), f.operands(inst)) {
        (Op::Phi, _) => only_value(f, inst, dominators),
        (Op::Select, &[condition, a, b]) => {
            let holds = by_predecessor(f, inst, condition).or_else(|| facts.outcome(condition))?;
            Some(if holds { a } else { b })
        }
        (Op::ICmp(_), _) => match decide(f, facts) {
            Some(holds) => Some(int(f, Type::I1, holds.into())),
            None => threading::over_choices(f, inst, dominators),
        },
        (Op::Binary(op), _) if !op.is_float() => threading::over_choices(f, inst, dominators),
        _ => None,
    };
    found.filter(|&value| value != inst.into())
}

/// The one value that a phi takes but for undef and poison, if that is at hand there.
fn only_value(f: &Editor, phi: Inst, dominators: &DomTree) -> Option<Value> {
    let values = || f.incoming(phi).map(|(value, _)| value);
    let mut defined =
        values().filter(|&it| it != phi.into() && !is_poison(f, it) && !is_undef(f, it));
    let first = defined.next().filter(|&first| defined.all(|value| value == first))?;
    let refines = !values().any(|it| is_undef(f, it)) || is_never_poison(f.view(), first);
    (refines && threading::is_above(f, first, phi, dominators)).then_some(first)
}

fn decide(f: &Editor, facts: Facts) -> Option<bool> {
    let test = Value::from(facts.at);
    let (predicate, x, y) = comparison(f, test).filter(|_| f.type_of(test) == Type::I1)?;
    if let Some(holds) = by_predecessor(f, facts.at, test) {
        return Some(holds);
    }
    let is_null_test = !is_integer(f, f.type_of(x)) && is_zero(f, y);
    if is_null_test && is_non_null(f, facts, x) {
        return follows(IntPredicate::Ne, predicate);
    }
    // Whether a value is zero is cheap enough to ask of every branch.
    let facts = Facts { with_branches: facts.with_branches || is_zero(f, y), ..facts };
    facts.tests(x).find_map(|(known, holds)| implied(f, known.into(), holds, test))
}

fn is_non_null(f: &Editor, facts: Facts, pointer: Value) -> bool {
    let is_tested = |pointer| {
        Facts { with_branches: true, ..facts }.tests(pointer).any(|(test, holds)| {
            let differs = if holds { IntPredicate::Ne } else { IntPredicate::Eq };
            f.op(test) == Op::ICmp(differs) && is_zero(f, f.operands(test)[1])
        })
    };
    let base = pointers::non_null_base(f, pointer);
    [Some(pointer), base].into_iter().flatten().any(|it| facts.was_accessed(it) || is_tested(it))
}

/// What `condition` is at `inst`, by the branch that alone leads to its block.
fn by_predecessor(f: &Editor, inst: Inst, condition: Value) -> Option<bool> {
    let block = f.block_of(inst).filter(|_| f.type_of(condition) == Type::I1)?;
    let mut predecessors = f.predecessors(block);
    let branch = f.terminator(predecessors.next().filter(|_| predecessors.next().is_none())?)?;
    let (Op::Br, &[known, if_true, _]) = f.definition(branch.into())? else { return None };
    implied(f, known, if_true == block.into(), condition)
}
