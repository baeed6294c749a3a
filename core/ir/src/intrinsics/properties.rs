//! The columns of the table that say what an intrinsic computes.

use super::{Intrinsic, ROWS};
use crate::{BinaryOp, IntPredicate};

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    pub struct Properties: u8 {
        const LANEWISE = 1;
        const COMMUTATIVE = 1 << 1;
        const SIGNED = 1 << 2;
        const CONSTRAINED = 1 << 3;
    }
}

/// Intrinsics that differ only in the operation that they are built on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// The first argument if the predicate holds, and else the second.
    MinMax(IntPredicate),
    WithOverflow(BinaryOp),
    Saturating(BinaryOp),
    /// Built on `mul`, `udiv` or `sdiv`.
    FixedPoint(BinaryOp),
    SaturatingFixedPoint(BinaryOp),
    Reduction(Step),
}

/// How a reduction joins two lanes. It goes from the first to the last, after the start value if
/// it has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Binary(BinaryOp),
    Call(Intrinsic),
}

impl Intrinsic {
    /// Whether each lane of its result depends on that lane of its arguments alone.
    pub fn is_lanewise(self) -> bool {
        self.has(Properties::LANEWISE)
    }

    /// Whether its first two arguments can be swapped.
    pub fn is_commutative(self) -> bool {
        self.has(Properties::COMMUTATIVE)
    }

    /// Whether it is the signed one of a signed and an unsigned form.
    pub fn is_signed(self) -> bool {
        self.has(Properties::SIGNED)
    }

    /// Whether it is one of the constrained floating-point intrinsics.
    pub fn is_constrained(self) -> bool {
        self.has(Properties::CONSTRAINED)
    }

    pub fn family(self) -> Option<Family> {
        ROWS[self as usize].family
    }

    /// The operation of a `with.overflow` intrinsic.
    pub fn checked_operation(self) -> Option<BinaryOp> {
        if let Family::WithOverflow(op) = self.family()? { Some(op) } else { None }
    }

    pub fn reduction_step(self) -> Option<Step> {
        if let Family::Reduction(step) = self.family()? { Some(step) } else { None }
    }

    fn has(self, properties: Properties) -> bool {
        ROWS[self as usize].properties.contains(properties)
    }
}
