//! `select`. Its other arm may be poison without harm, so no rule may bring that arm out.

use irpad_analysis::is_never_poison;
use irpad_ir::{Editor, IntPredicate, Op, Type, Value};

use super::compare::implied;
use super::patterns::{is_all_ones, is_integer, is_poison, is_undef, is_zero, poison};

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
    match predicate {
        _ if !is_integer(f, ty) || (x, y) != (a, b) && (x, y) != (b, a) => None,
        IntPredicate::Eq => Some(b),
        IntPredicate::Ne => Some(a),
        _ => None,
    }
}

/// A choice between conditions, of which the first may settle both.
fn of_conditions(f: &Editor, condition: Value, a: Value, b: Value) -> Option<Value> {
    let settled = |arm, holds| match arm {
        _ if is_zero(f, arm) => Some(false),
        _ if is_all_ones(f, arm) => Some(true),
        _ => implied(f, condition, holds, arm),
    };
    match (settled(a, true)?, settled(b, false)?) {
        (true, false) => Some(condition),
        (false, true) => None,
        _ => [a, b].into_iter().find(|arm| arm.as_const().is_some()),
    }
}
