//! An operation on a `select` or a phi that gives the same whichever is chosen.

use irpad_ir::{DomTree, Editor, Flags, Inst, InstData, Op, Value};

use super::patterns::{is_all_ones, is_zero};
use super::simplify_operation;

/// The most edges of a phi that are tried.
const MAX_EDGES: usize = 8;

/// `inst` has two operands.
pub fn over_choices(f: &mut Editor, inst: Inst, dominators: &DomTree) -> Option<Value> {
    let &[x, y] = f.operands(inst) else { return None };
    let data = InstData { flags: Flags::empty(), ..f.data(inst) };
    (0..2).find_map(|place| {
        let (choice, other) = if place == 0 { (x.as_inst()?, y) } else { (y.as_inst()?, x) };
        let given = |f: &mut Editor, value| {
            simplify_operation(f, data, &if place == 0 { [value, other] } else { [other, value] })
        };
        match (f.op(choice), f.operands(choice)) {
            (Op::Select, &[condition, a, b]) => {
                let (if_true, if_false) = (given(f, a)?, given(f, b)?);
                if (if_true, if_false) == (a, b) {
                    return Some(choice.into());
                }
                let is_condition = f.type_of(condition) == data.ty
                    && is_all_ones(f, if_true)
                    && is_zero(f, if_false);
                if is_condition {
                    Some(condition)
                } else {
                    (if_true == if_false).then_some(if_true)
                }
            }
            // Only constants are sure to mean the same on an edge as after it.
            (Op::Phi, operands)
                if operands.len() <= 2 * MAX_EDGES && is_above(f, other, choice, dominators) =>
            {
                let values: Vec<Value> =
                    f.incoming(choice).map(|it| it.0).filter(|&it| it != choice.into()).collect();
                // An induction variable's next value has no more to show than the phi itself.
                let is_step = |&it: &Value| matches!(f.definition(it), Some((Op::Binary(_), &[last, _])) if last == choice.into());
                if values.iter().any(is_step) {
                    return None;
                }
                let mut results = values.into_iter().map(|value| given(f, value)?.as_const());
                let first = results.next()??;
                results.all(|result| result == Some(first)).then_some(first.into())
            }
            _ => None,
        }
    })
}

/// Whether `value` is computed before the block of `phi` is entered.
pub fn is_above(f: &Editor, value: Value, phi: Inst, dominators: &DomTree) -> bool {
    let Value::Inst(inst) = value else { return true };
    let blocks = f.block_of(inst).zip(f.block_of(phi));
    !f.op(inst).is_terminator()
        && blocks.is_some_and(|(upper, lower)| upper != lower && dominators.dominates(upper, lower))
}
