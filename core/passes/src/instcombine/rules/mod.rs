//! The rules, by the operation at their root. They are written in the [notation](super::notation)
//! and tried in order, on instructions that `simplify` has had nothing to say about.

mod addresses;
mod allocas;
mod arithmetic;
mod bitwise;
mod casts;
mod compare;
mod control;
mod demanded;
mod float;
mod general;
mod hints;
mod inversion;
mod library;
mod members;
mod memory;
mod phis;
mod resize;
mod select;

use irpad_ir::{Block, Flags, Inst, Intrinsic, Op, Type, TypeKind, Value};

use super::filter::{Filter, Opcodes};
use super::int::Int;
use super::ops::*;
use super::range::{as_equality, canonical_compare, join_ranges, undivided};
use super::site::{Operand, Rule, Site, require};
pub use addresses::BYTE_OFFSETS_SINCE;
use general::{EARLY, LATE};

macro_rules! by_operation {
    ($($operation:pat => [$($list:expr),*],)*) => {
        pub fn for_op(op: Op) -> &'static [&'static [Rule]] {
            match op {
                $($operation => &[$($list),*],)*
                _ => &[],
            }
        }

        /// Each rule once.
        pub fn all() -> impl Iterator<Item = &'static Rule> {
            let mut seen = rustc_hash::FxHashSet::default();
            [$($($list,)*)*].into_iter().flatten().filter(move |rule| seen.insert(rule.name))
        }
    };
}

by_operation! {
    ADD => [EARLY, arithmetic::ADDITION, arithmetic::WRAPPING, LATE],
    SUB => [EARLY, arithmetic::SUBTRACTION, arithmetic::WRAPPING, LATE],
    MUL => [EARLY, arithmetic::MULTIPLICATION, arithmetic::WRAPPING, LATE],
    UDIV | SDIV | UREM | SREM => [EARLY, arithmetic::DIVISION, LATE],
    AND => [EARLY, bitwise::LOGIC, bitwise::CONJUNCTION, LATE],
    OR => [EARLY, bitwise::LOGIC, bitwise::DISJUNCTION, LATE],
    XOR => [EARLY, bitwise::LOGIC, bitwise::EXCLUSION, LATE],
    SHL | LSHR | ASHR => [EARLY, bitwise::SHIFT, LATE],
    Op::ICmp(_) => [EARLY, compare::COMPARISON, LATE],
    FADD | FSUB | FMUL | FDIV | Op::FCmp(_) => [EARLY, float::FLOAT],
    FNEG => [float::FLOAT],
    TRUNC => [EARLY, casts::TRUNCATION, LATE],
    ZEXT | SEXT => [EARLY, casts::EXTENSION, LATE],
    Op::Cast(_) => [casts::CONVERSION],
    SELECT => [select::SELECTION],
    Op::Phi => [phis::PHI],
    Op::ExtractElement => [members::EXTRACTION],
    Op::InsertElement => [members::INSERTION],
    Op::ShuffleVector => [members::SHUFFLE],
    Op::ExtractValue(_) => [members::AGGREGATE],
    Op::Gep { .. } => [addresses::ADDRESS],
    Op::Alloca { .. } => [allocas::ALLOCA],
    Op::Load(_) => [memory::LOAD],
    Op::Store(_) => [memory::STORE],
    Op::Call(_) => [
        select::INTRINSIC, float::FLOAT_INTRINSIC, memory::BULK, hints::HINT, allocas::HEAP,
        library::LIBRARY
    ],
    Op::Br => [control::BRANCH],
    Op::Switch => [control::SWITCH],
    Op::Unreachable => [control::UNREACHABLE],
}
