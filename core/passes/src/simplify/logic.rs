//! `and`, `or` and `xor`.

use irpad_analysis::known_bits;
use irpad_ir::BinaryOp::{self, And, Or, Xor};
use irpad_ir::{Editor, Op, Type, Value};

use super::compare::implied;
use super::patterns::{beside, int, is_not_of, is_undef, operands_of, undef, zero};

pub fn binary(f: &mut Editor, ty: Type, op: BinaryOp, x: Value, y: Value) -> Option<Value> {
    let (x, y) = if x.as_const().is_some() { (y, x) } else { (x, y) };
    if x != y && (is_undef(f, x) || is_undef(f, y)) {
        return Some(if op == Xor { undef(f, ty) } else { absorbing(f, ty, op) });
    }
    // What the builder knows of a mask, `by_bits` knows too.
    let is_mask = op == And && f.as_int(y).is_some();
    (if is_mask { None } else { f.fold(Op::Binary(op), ty, &[x, y]) })
        .or_else(|| by_shape(f, ty, op, x, y))
        .or_else(|| by_shape(f, ty, op, y, x))
        .or_else(|| by_bits(f, ty, op, x, y))
}

/// What `x op not x` gives.
fn absorbing(f: &mut Editor, ty: Type, op: BinaryOp) -> Value {
    if op == And { zero(f, ty) } else { int(f, ty, -1) }
}

fn by_shape(f: &mut Editor, ty: Type, op: BinaryOp, x: Value, y: Value) -> Option<Value> {
    if is_not_of(f, x, y) {
        return Some(absorbing(f, ty, op));
    }
    if op == Xor {
        return beside(f, x, Xor, y);
    }
    let dual = if op == And { Or } else { And };
    if beside(f, x, op, y).is_some() {
        return Some(x);
    }
    if beside(f, x, dual, y).is_some() {
        return Some(y);
    }
    if let Some((a, b)) = operands_of(f, x, dual) {
        // (a | b) & (a | ~b) is a, and so is (a & b) | (a & ~b).
        let shared = [(a, b), (b, a)].into_iter().find(|&(shared, rest)| {
            beside(f, y, dual, shared).is_some_and(|other| is_not_of(f, other, rest))
        });
        if let Some((shared, _)) = shared {
            return Some(shared);
        }
    }
    // The bits of a ^ b are among those of a | b.
    if let Some((a, b)) = operands_of(f, x, Or)
        && beside(f, y, Xor, a) == Some(b)
    {
        return Some(if op == And { y } else { x });
    }
    // `y` matters only where `x` is true for an `and`, and false for an `or`.
    let neutral = op == And;
    let other = (f.module.types.scalar(ty) == Type::I1).then(|| implied(f, x, neutral, y))??;
    Some(if other == neutral { x } else { absorbing(f, ty, op) })
}

fn by_bits(f: &mut Editor, ty: Type, op: BinaryOp, x: Value, y: Value) -> Option<Value> {
    if op == Xor {
        return None;
    }
    let b = known_bits(f.view(), y);
    if b.is_unknown() {
        return None;
    }
    let a = known_bits(f.view(), x);
    let result = if op == And { a.and(&b) } else { a.or(&b) };
    if let Some(constant) = result.constant() {
        return Some(f.module.const_shaped(ty, constant.clone()).into());
    }
    let (lesser, greater) = if a.zeros.or(&b.ones).is_all_ones() {
        (x, y)
    } else if b.zeros.or(&a.ones).is_all_ones() {
        (y, x)
    } else {
        return None;
    };
    Some(if op == And { lesser } else { greater })
}
