//! `select`. Its other arm may be poison without harm, so no rule may bring that arm out.

use irpad_analysis::{implies_poison, is_never_poison};
use irpad_ir::{Editor, Family, IntPredicate, Op, Type, Value};

use super::compare::{follows, implied};
use super::patterns::{
    inverse, is_all_ones, is_integer, is_poison, is_undef, is_zero, poison, swapped,
};
use super::substitute::is_same_if_equal;

pub fn select(f: &mut Editor, ty: Type, condition: Value, a: Value, b: Value) -> Option<Value> {
    if is_poison(f, condition) {
        return Some(poison(f, ty));
    }
    if is_undef(f, condition) {
        return Some(if b.as_const().is_some() { b } else { a });
    }
    if let Some(chosen) = f.fold(Op::Select, ty, &[condition, a, b]) {
        return Some(chosen);
    }
    for (open, other) in [(a, b), (b, a)] {
        if is_poison(f, open) || is_undef(f, open) && is_never_poison(f.view(), other) {
            return Some(other);
        }
    }
    if ty == f.type_of(condition)
        && let Some(found) = of_conditions(f, condition, a, b)
    {
        return Some(found);
    }
    // Equal pointers may still differ in what they can reach.
    let (Op::ICmp(predicate), &[x, y]) = f.definition(condition)? else { return None };
    let (if_equal, otherwise) = match predicate {
        _ if !is_integer(f, f.type_of(x)) => return None,
        IntPredicate::Eq => (a, b),
        IntPredicate::Ne => (b, a),
        _ => return of_extreme(f, predicate, [x, y], [a, b]),
    };
    let mut orders = [(x, y), (y, x)].into_iter();
    orders.any(|(old, new)| is_same_if_equal(f, if_equal, otherwise, old, new)).then_some(otherwise)
}

/// A choice between one of the compared values and their minimum or maximum.
fn of_extreme(
    f: &Editor,
    predicate: IntPredicate,
    [x, y]: [Value; 2],
    [a, b]: [Value; 2],
) -> Option<Value> {
    let mut ways = [(predicate, a, b), (inverse(predicate), b, a)].into_iter();
    ways.find_map(|(known, plain, extreme)| {
        let (op, operands) = f.definition(extreme)?;
        let (intrinsic, arguments) = f.view().called_intrinsic(op, operands)?;
        let Family::MinMax(wins) = intrinsic.family()? else { return None };
        let known = if plain == x { known } else { (plain == y).then_some(swapped(known))? };
        let is_of_both = arguments == [x, y] || arguments == [y, x];
        (is_of_both && follows(known, inverse(swapped(wins)))?).then_some(extreme)
    })
}

/// A choice between conditions, of which the first may settle both.
fn of_conditions(f: &Editor, condition: Value, a: Value, b: Value) -> Option<Value> {
    let settled = |arm, holds| match arm {
        _ if is_zero(f, arm) => Some(false),
        _ if is_all_ones(f, arm) => Some(true),
        _ => implied(f, condition, holds, arm),
    };
    // A short-circuit operation whose second operand alone decides.
    for (holds, second, constant) in [(true, a, b), (false, b, a)] {
        let is_short_circuit = if holds { is_zero(f, constant) } else { is_all_ones(f, constant) };
        if is_short_circuit
            && implied(f, second, holds, condition) == Some(holds)
            && implies_poison(f.view(), second, condition)
        {
            return Some(second);
        }
    }
    match (settled(a, true)?, settled(b, false)?) {
        (true, false) => Some(condition),
        (false, true) => None,
        _ => [a, b].into_iter().find(|arm| arm.as_const().is_some()),
    }
}
