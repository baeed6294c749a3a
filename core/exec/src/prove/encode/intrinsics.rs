//! The intrinsics that only compute, or pass a value on.

use irpad_ir::{InstData, Intrinsic};
use irpad_semantics::Opcode;

use super::{Encoder, Typed};
use crate::prove::budget::Result;
use crate::prove::scalar::Lanes;

impl<'t> Encoder<'_, 't> {
    pub(super) fn pure_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        data: InstData,
        arguments: &[Typed<'t>],
    ) -> Result<Lanes<'t>> {
        use Intrinsic as I;
        match intrinsic {
            I::Donothing => Ok(Vec::new()),
            I::SsaCopy
            | I::ThreadlocalAddress
            | I::Expect
            | I::ExpectWithProbability
            | I::ArithmeticFence => self.with_fast_math(data, arguments[0].lanes.clone()),
            I::VectorReverse => {
                self.with_fast_math(data, arguments[0].lanes.iter().rev().copied().collect())
            }
            // Undef bits move with the others.
            I::Bswap | I::Bitreverse => {
                let unit = if intrinsic == I::Bswap { 8 } else { 1 };
                self.each_lane(arguments, |_, x| Ok(x[0].rearranged(|it| it.reversed(unit))))
            }
            _ => self.lanewise(Opcode::Intrinsic(intrinsic), data, arguments),
        }
    }
}
