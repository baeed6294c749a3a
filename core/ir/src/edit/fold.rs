//! Finds the result of an operation among the values that already exist.

use super::Editor;
use crate::{ApInt, CastOp, Flags, Op, Type, Value, scalar};

impl Editor<'_> {
    /// A value that refines `op` on these operands.
    pub(super) fn fold(&mut self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        let int = match (op, operands) {
            (Op::Cast(_), &[value]) if self.type_of(value) == ty => return Some(value),
            (Op::Cast(CastOp::Bitcast), &[Value::Const(pointer)])
                if self.module.types.address_space(ty).is_some() =>
            {
                return Some(self.module.const_expr(op, Flags::empty(), ty, &[pointer]).into());
            }
            (Op::Select, &[condition, if_true, if_false]) => {
                return Some(if self.as_int(condition)?.is_zero() { if_false } else { if_true });
            }
            (Op::Cast(op), &[value]) => {
                scalar::cast(op, self.as_int(value)?, self.module.types.int_width(ty)?)?
            }
            (Op::Binary(op), &[lhs, rhs]) => {
                scalar::binary(op, self.as_int(lhs)?, self.as_int(rhs)?)?
            }
            (Op::ICmp(predicate), &[lhs, rhs]) => {
                let holds = scalar::compare(predicate, self.as_int(lhs)?, self.as_int(rhs)?);
                ApInt::new(1, holds.into())
            }
            _ => return None,
        };
        Some(self.module.const_int(int).into())
    }
}
