//! What the patterns of the table cannot say about an intrinsic's types.

use super::Intrinsic::{self, *};
use crate::{Signature, Types};

/// For a need that no release checks, although LangRef gives no meaning to a call without it.
const NEVER: u32 = u32::MAX;

impl Intrinsic {
    /// What a signature that has the right form still lacks, and the first release that refuses it.
    pub(crate) fn unmet_need(
        self,
        types: &Types,
        signature: &Signature,
    ) -> Option<(&'static str, u32)> {
        let result = signature.result;
        let param = |index: usize| signature.params.get(index).copied().unwrap_or(result);
        let (first, second) = (param(0), param(1));
        let int_width = |ty| types.int_width(types.scalar(ty)).unwrap_or(0);
        let float_width = |ty| types.float_kind(types.scalar(ty)).map_or(0, |kind| kind.bits());
        let same_lanes = |a, b| types.shape(a) == types.shape(b);
        let same_elements = |a, b| types.scalar(a) == types.scalar(b);
        let holds_pointers = |ty| types.address_space(types.scalar(ty)).is_some();
        let points_to = |pointer, ty| types.pointee(pointer).is_none_or(|pointee| pointee == ty);
        let lanes_point_to = |pointers, data| {
            holds_pointers(pointers)
                && same_lanes(pointers, data)
                && points_to(types.scalar(pointers), types.scalar(data))
        };
        let lanes = "the same lanes in its argument and its result";
        let floats = "a vector of floating-point values";
        let (fits, wanted, since) = match self {
            Bswap => (int_width(result).is_multiple_of(16), "an even number of bytes", 14),
            Lrint | Llrint | Lround | Llround | ConstrainedFptosi | ConstrainedFptoui
            | ConstrainedSitofp | ConstrainedUitofp => (same_lanes(first, result), lanes, 14),
            FptosiSat | FptouiSat | FptruncRound => (same_lanes(first, result), lanes, NEVER),
            Frexp => {
                let exponent = types.member(result, 1);
                (exponent.is_some_and(|ty| same_lanes(first, ty)), lanes, NEVER)
            }
            Ldexp | Powi | ConstrainedLdexp => {
                (!types.is_vector(second) || same_lanes(second, result), lanes, NEVER)
            }
            ConstrainedLrint | ConstrainedLlrint | ConstrainedLround | ConstrainedLlround => {
                (!types.is_vector(first) && !types.is_vector(result), "scalars", 14)
            }
            ConstrainedFpext | ConstrainedFptrunc => (
                same_lanes(first, result)
                    && float_width(first) != float_width(result)
                    && (float_width(first) < float_width(result)) == (self == ConstrainedFpext),
                "the types that its instruction takes",
                14,
            ),
            Scmp | Ucmp => (
                same_lanes(first, result) && int_width(result) > 1,
                "a result of at least two bits, in as many lanes as its arguments",
                14,
            ),
            VectorReduceAdd | VectorReduceMul | VectorReduceAnd | VectorReduceOr
            | VectorReduceXor | VectorReduceSmax | VectorReduceSmin | VectorReduceUmax
            | VectorReduceUmin => (int_width(first) > 0, "a vector of integers", 14),
            VectorReduceFadd | VectorReduceFmul | VectorReduceFmax | VectorReduceFmin => {
                (float_width(first) > 0, floats, 14)
            }
            VectorReduceFmaximum | VectorReduceFminimum => (float_width(first) > 0, floats, NEVER),
            GetActiveLaneMask => (int_width(result) == 1, "a result that is a vector of i1", 14),
            Stepvector => (int_width(result) >= 8, "integers of at least 8 bits", 14),
            MaskedGather => (lanes_point_to(first, result), "a pointer to each lane", 14),
            MaskedScatter => (lanes_point_to(second, first), "a pointer to each lane", 14),
            MaskedLoad => (points_to(first, result), "a pointer to its vector", 14),
            MaskedStore => (points_to(second, first), "a pointer to its vector", 14),
            Ptrmask => (
                holds_pointers(first) && same_lanes(first, second),
                "a pointer, and a mask in as many lanes",
                if holds_pointers(first) { 19 } else { 14 },
            ),
            GcGetPointerBase => (first == result, "a result of its argument's type", 14),
            VectorExtract | VectorInsert | VectorMatch | MatrixMultiply => (
                same_elements(first, if self == VectorExtract { result } else { second }),
                "vectors of one element type",
                14,
            ),
            VectorPartialReduceAdd | VectorPartialReduceFadd => (
                (types.shape(first).zip(types.shape(second)))
                    .is_some_and(|(sums, terms)| terms.0.is_multiple_of(sums.0)),
                "a whole number of lanes for each lane of its result",
                14,
            ),
            _ => return None,
        };
        (!fits).then_some((wanted, since))
    }
}
