//! Finds the result of an operation among the values that already exist.

use super::Editor;
use crate::{BinaryOp, CastOp, Const, Flags, IndexPath, IntPredicate, Op, Type, Value};

/// How many insertions to look through for the one that an extraction undoes.
const INSERTIONS: usize = 256;

impl Editor<'_> {
    /// A value that refines `op` on these operands.
    pub fn fold(&mut self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        if matches!(op, Op::Cast(_)) && self.type_of(operands[0]) == ty {
            return Some(operands[0]);
        }
        let constants: Option<Vec<Const>> = operands.iter().map(|value| value.as_const()).collect();
        if let Some(folded) = constants.and_then(|all| self.module.fold_constants(op, ty, &all)) {
            return Some(folded.into());
        }
        match (op, operands) {
            (Op::Cast(op), &[value]) => self.fold_cast(op, value, ty),
            (Op::Binary(op), &[lhs, rhs]) if !op.is_float() => self.fold_binary(op, lhs, rhs),
            (Op::ICmp(predicate), &[lhs, rhs]) => {
                let holds = self.decide(predicate, lhs, rhs)?;
                Some(self.module.const_signed(ty, holds.into()).into())
            }
            (Op::Select, &[_, if_true, if_false]) if if_true == if_false => Some(if_true),
            (Op::Select, &[condition, if_true, if_false]) => {
                Some(if self.int_or_splat(condition)?.is_zero() { if_false } else { if_true })
            }
            (Op::Freeze, &[value]) => self.int_or_splat(value).map(|_| value),
            (Op::ExtractElement, &[vector, index]) => {
                self.inserted_lane(vector, self.as_int(index)?.to_u64()?)
            }
            (Op::ExtractValue(path), &[aggregate]) => self.inserted_member(aggregate, path),
            _ => None,
        }
    }

    fn fold_cast(&mut self, op: CastOp, value: Value, ty: Type) -> Option<Value> {
        if let (CastOp::Bitcast, Value::Const(pointer)) = (op, value)
            && self.module.types.address_space(ty).is_some()
        {
            return Some(
                self.module.const_expr(Op::Cast(op), Flags::empty(), ty, &[pointer]).into(),
            );
        }
        let (Op::Cast(first), &[source]) = self.definition(value)? else { return None };
        let undoes = matches!(
            (first, op),
            (CastOp::ZExt | CastOp::SExt, CastOp::Trunc) | (CastOp::Bitcast, CastOp::Bitcast)
        );
        (undoes && self.type_of(source) == ty).then_some(source)
    }

    fn fold_binary(&mut self, op: BinaryOp, lhs: Value, rhs: Value) -> Option<Value> {
        use BinaryOp::{AShr, Add, And, LShr, Mul, Or, SDiv, Shl, Sub, UDiv, Xor};
        let commutes = matches!(op, Add | Mul | And | Or | Xor);
        let (lhs, rhs) = if commutes && lhs.as_const().is_some() { (rhs, lhs) } else { (lhs, rhs) };
        let (ty, width) = (self.type_of(lhs), self.lane_width(lhs));
        let is_zero = match (op, self.int_or_splat(rhs)) {
            (Add | Sub | Or | Xor | Shl | LShr | AShr, Some(c)) if c.is_zero() => return Some(lhs),
            (Mul | UDiv | SDiv, Some(c)) if c.is_one() => return Some(lhs),
            (Or, Some(c)) if c.is_all_ones() => return Some(rhs),
            (And | Or, _) if lhs == rhs => return Some(lhs),
            (AShr, _) if self.sign_bits(lhs) == width => return Some(lhs),
            (Mul | And, Some(c)) if c.is_zero() => true,
            (And, Some(mask)) => {
                let used_bits = width - self.leading_zeros(lhs);
                if mask.not().trailing_zeros() >= used_bits {
                    return Some(lhs);
                }
                mask.trailing_zeros() >= used_bits
            }
            (Sub | Xor, _) => lhs == rhs,
            (LShr, _) => self.leading_zeros(lhs) + self.shift_amount(rhs).unwrap_or(0) >= width,
            (Shl, _) => self.leading_zeros(lhs) == width,
            _ => false,
        };
        is_zero.then(|| self.module.const_zero(ty).into())
    }

    /// The outcome of a comparison with itself, or of an unsigned one with zero.
    fn decide(&self, predicate: IntPredicate, lhs: Value, rhs: Value) -> Option<bool> {
        use IntPredicate::{Eq, Sge, Sle, Uge, Ugt, Ule, Ult};
        let is_zero = |value: Value| value.as_const().is_some_and(|c| self.module.is_zero(c));
        match predicate {
            _ if lhs == rhs => Some(matches!(predicate, Eq | Uge | Ule | Sge | Sle)),
            Ult | Uge if is_zero(rhs) => Some(predicate == Uge),
            Ugt | Ule if is_zero(lhs) => Some(predicate == Ule),
            _ => None,
        }
    }

    fn inserted_lane(&mut self, mut vector: Value, lane: u64) -> Option<Value> {
        self.module.types.lanes(self.type_of(vector)).filter(|&lanes| lane < lanes.into())?;
        for _ in 0..INSERTIONS {
            match self.definition(vector) {
                Some((Op::InsertElement, &[rest, element, index])) => {
                    if self.as_int(index)?.to_u64()? == lane {
                        return Some(element);
                    }
                    vector = rest;
                }
                _ => break,
            }
        }
        self.module.const_member(vector.as_const()?, lane).map(Value::Const)
    }

    fn inserted_member(&mut self, mut aggregate: Value, path: IndexPath) -> Option<Value> {
        let indices = self.module.paths[path].clone();
        for _ in 0..INSERTIONS {
            match self.definition(aggregate) {
                Some((Op::InsertValue(other), &[_, member])) if other == path => {
                    return Some(member);
                }
                Some((Op::InsertValue(other), &[rest, _]))
                    if self.module.paths[other].iter().zip(&indices).any(|(a, b)| a != b) =>
                {
                    aggregate = rest;
                }
                _ => break,
            }
        }
        let step = |outer, &index: &u32| self.module.const_member(outer, index.into());
        indices.iter().try_fold(aggregate.as_const()?, step).map(Value::Const)
    }
}
