//! The small questions and constants that the rules are written with.

pub use irpad_analysis::predicates::{inverse, swapped};
use irpad_ir::{BinaryOp, ConstKind, Editor, Flags, Op, Type, Value};

pub fn kind<'f>(f: &'f Editor, value: Value) -> Option<&'f ConstKind> {
    Some(&f.module.constants[value.as_const()?].kind)
}

pub fn is_poison(f: &Editor, value: Value) -> bool {
    matches!(kind(f, value), Some(ConstKind::Poison))
}

pub fn is_undef(f: &Editor, value: Value) -> bool {
    matches!(kind(f, value), Some(ConstKind::Undef))
}

pub fn is_zero(f: &Editor, value: Value) -> bool {
    value.as_const().is_some_and(|constant| f.module.is_zero(constant))
}

pub fn is_all_ones(f: &Editor, value: Value) -> bool {
    f.int_or_splat(value).is_some_and(|int| int.is_all_ones())
}

/// The `x` of `xor x, -1`.
pub fn complemented(f: &Editor, value: Value) -> Option<Value> {
    operands_of(f, value, BinaryOp::Xor).filter(|it| is_all_ones(f, it.1)).map(|it| it.0)
}

pub fn is_integer(f: &Editor, ty: Type) -> bool {
    f.module.types.int_width(f.module.types.scalar(ty)).is_some()
}

pub fn poison(f: &mut Editor, ty: Type) -> Value {
    f.module.const_poison(ty).into()
}

pub fn undef(f: &mut Editor, ty: Type) -> Value {
    f.module.constant(ty, ConstKind::Undef).into()
}

pub fn zero(f: &mut Editor, ty: Type) -> Value {
    f.module.const_zero(ty).into()
}

pub fn int(f: &mut Editor, ty: Type, number: i64) -> Value {
    f.module.const_signed(ty, number).into()
}

/// The operands of `value`, if it is an `op`.
pub fn operands_of(f: &Editor, value: Value, op: BinaryOp) -> Option<(Value, Value)> {
    match f.definition(value)? {
        (Op::Binary(found), &[lhs, rhs]) if found == op => Some((lhs, rhs)),
        _ => None,
    }
}

/// The other operand of `value`, if it is a commutative `op` on `one`.
pub fn beside(f: &Editor, value: Value, op: BinaryOp, one: Value) -> Option<Value> {
    let (lhs, rhs) = operands_of(f, value, op)?;
    if lhs == one { Some(rhs) } else { (rhs == one).then_some(lhs) }
}

/// Whether `value` is `xor other, -1`.
pub fn is_not_of(f: &Editor, value: Value, other: Value) -> bool {
    beside(f, value, BinaryOp::Xor, other).is_some_and(|mask| is_all_ones(f, mask))
}

/// Whether `value` is an instruction with one of these flags.
pub fn has_flag(f: &Editor, value: Value, flags: Flags) -> bool {
    value.as_inst().is_some_and(|inst| f.flags(inst).intersects(flags))
}
