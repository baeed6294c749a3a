//! What two values are where two others are equal.

use irpad_ir::{BinaryOp, Editor, Op, Value};

use super::patterns::{is_all_ones, is_zero};

/// Whether `general` is exactly `special` where the integer `old` equals `new`. It must not be
/// poison more often, so flags forbid it, and so does an operand that the result ignores.
pub fn is_same_if_equal(
    f: &mut Editor,
    special: Value,
    general: Value,
    old: Value,
    new: Value,
) -> bool {
    let is_literal = |value| f.int_or_splat(value).is_some();
    if (special, general) == (new, old) {
        return true;
    }
    is_literal(new)
        && !f.module.types.is_vector(f.type_of(old))
        && substituted(f, general, old, new, 2)
            .is_some_and(|it| it == special || it == new && special == old)
}

fn substituted(f: &mut Editor, value: Value, old: Value, new: Value, depth: u32) -> Option<Value> {
    use BinaryOp::{AShr, Add, And, LShr, Or, Shl, Sub, Xor};
    if value == old {
        return Some(new);
    }
    let inst = value.as_inst().filter(|&inst| depth > 0 && f.flags(inst).is_empty())?;
    let (op, ty, operands) = (f.op(inst), f.ty(inst), f.operands(inst));
    let (Op::Binary(_) | Op::Cast(_) | Op::ICmp(_), &[x, ..], &[.., y]) = (op, operands, operands)
    else {
        return None;
    };
    let count = operands.len();
    let [a, b] = [x, y].map(|it| substituted(f, it, old, new, depth - 1).unwrap_or(it));
    match (op, f.as_int(a).and(a.as_const()), f.as_int(b).and(b.as_const())) {
        _ if (a, b) == (x, y) => None,
        (Op::Binary(Add | Sub | Or | Xor | Shl | LShr | AShr), ..) if is_zero(f, b) => Some(a),
        (Op::Binary(Add | Or | Xor), ..) if is_zero(f, a) => Some(b),
        (Op::Binary(And), ..) if is_all_ones(f, b) => Some(a),
        (_, Some(a), Some(b)) => {
            let folded = f.module.fold_constants(op, ty, &[a, b][..count])?;
            f.module.as_int(folded).map(|_| folded.into())
        }
        _ => None,
    }
}
