//! Integer operations by name, so that a pass reads like its arithmetic. All work lane by lane on
//! vectors too.

use super::Builder;
use crate::{ApInt, BinaryOp, CastOp, IntPredicate, Intrinsic, Op, Type, Value};

/// A value, or a number that takes the type of the value beside it.
pub trait Operand {
    fn beside(self, other: Value, builder: &mut Builder) -> Value;
}

impl Operand for Value {
    fn beside(self, _: Value, _: &mut Builder) -> Value {
        self
    }
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Operand for $number {
            fn beside(self, other: Value, builder: &mut Builder) -> Value {
                builder.int(builder.type_of(other), self as i64)
            }
        }
    )*};
}

numbers!(i32, u32, u64);

macro_rules! operations {
    ($method:ident: $($name:ident = $op:expr,)*) => {$(
        pub fn $name(&mut self, lhs: Value, rhs: impl Operand) -> Value {
            let rhs = rhs.beside(lhs, self);
            self.$method($op, lhs, rhs)
        }
    )*};
}

impl Builder<'_> {
    operations! { binary:
        add = BinaryOp::Add, sub = BinaryOp::Sub, mul = BinaryOp::Mul, urem = BinaryOp::URem,
        and = BinaryOp::And, or = BinaryOp::Or, xor = BinaryOp::Xor,
        shl = BinaryOp::Shl, lshr = BinaryOp::LShr, ashr = BinaryOp::AShr,
    }

    operations! { icmp:
        icmp_eq = IntPredicate::Eq, icmp_ne = IntPredicate::Ne,
        icmp_ult = IntPredicate::Ult, icmp_slt = IntPredicate::Slt,
    }

    /// `number` in the type of `other`.
    pub fn int_like(&mut self, other: Value, number: impl Operand) -> Value {
        number.beside(other, self)
    }

    /// `int`, in as many lanes as `shape` has.
    pub fn int_shaped(&mut self, shape: Type, int: ApInt) -> Value {
        self.module.const_shaped(shape, int).into()
    }

    /// The integer type of `width` bits, in as many lanes as `shape` has.
    pub fn int_type(&mut self, shape: Type, width: u32) -> Type {
        let lane = self.module.types.int(width);
        self.module.types.shaped_like(shape, lane)
    }

    /// Truncates or zero-extends.
    pub fn resize(&mut self, value: Value, width: u32) -> Value {
        self.resize_with(CastOp::ZExt, value, width)
    }

    /// Truncates or sign-extends.
    pub fn resize_signed(&mut self, value: Value, width: u32) -> Value {
        self.resize_with(CastOp::SExt, value, width)
    }

    fn resize_with(&mut self, extension: CastOp, value: Value, width: u32) -> Value {
        let ty = self.int_type(self.type_of(value), width);
        self.cast(if width < self.lane_width(value) { CastOp::Trunc } else { extension }, value, ty)
    }

    pub fn bitcast(&mut self, value: Value, ty: Type) -> Value {
        self.cast(CastOp::Bitcast, value, ty)
    }

    pub fn freeze(&mut self, value: Value) -> Value {
        self.compute(Op::Freeze, self.type_of(value), &[value])
    }

    /// Calls an intrinsic that is overloaded on the type of its first argument.
    pub fn intrinsic(&mut self, intrinsic: Intrinsic, arguments: &[Value]) -> Value {
        let (ty, span) = (self.type_of(arguments[0]), self.span());
        let callee = self.module.declare_intrinsic(intrinsic, &[ty], span);
        self.call(callee, arguments).into()
    }
}
