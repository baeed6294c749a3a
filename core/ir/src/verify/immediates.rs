//! The numbers and strings that single intrinsics take as arguments.

use super::checker::{BodyChecker, Verdict};
use super::intrinsics::IntrinsicCall;
use crate::attributes::{AttrKind, Payload};
use crate::metadata::Metadata;
use crate::{ConstKind, Intrinsic, Type, Value};

const ROUNDING_MODES: [&str; 6] = [
    "round.dynamic",
    "round.tonearest",
    "round.tonearestaway",
    "round.downward",
    "round.upward",
    "round.towardzero",
];
const PREDICATES: [&str; 14] = [
    "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule",
    "une",
];
const EXCEPTION_MODES: [&str; 3] = ["fpexcept.ignore", "fpexcept.maytrap", "fpexcept.strict"];

impl BodyChecker<'_, '_> {
    pub fn argument_values(&self, call: IntrinsicCall) -> Verdict {
        use Intrinsic::*;
        let arguments = call.operands.arguments;
        let argument = |index: usize, wanted: &str, fits: &dyn Fn(u64) -> bool| {
            let value = arguments.get(index).and_then(|&value| self.literal(value));
            require!(
                value.is_none_or(fits),
                "argument {} of {} must be {wanted}",
                index + 1,
                call.name()
            );
            Ok(())
        };
        let width = || u64::from(self.scalar_width(self.body.ty(call.inst)));
        let shape = |value| {
            let (lanes, scalable) = self.types.shape(self.type_of(value)).unwrap_or((1, false));
            (u64::from(lanes), scalable)
        };
        match call.intrinsic {
            Prefetch => {
                argument(1, "0 or 1", &|access| access < 2)?;
                argument(3, "0 or 1", &|cache| cache < 2 || !self.is_at_least(16))?;
                argument(2, "at most 3", &|locality| locality < 4)
            }
            MaskedLoad if arguments.len() == 4 => {
                argument(1, "a power of two", &u64::is_power_of_two)
            }
            MaskedStore if arguments.len() == 4 => {
                argument(2, "a power of two", &u64::is_power_of_two)
            }
            SmulFix | SmulFixSat | SdivFix | SdivFixSat => {
                argument(2, "less than the width", &|scale| scale < width())
            }
            UmulFix | UmulFixSat | UdivFix | UdivFixSat => {
                argument(2, "at most the width", &|scale| scale <= width())
            }
            MaskedGather | MaskedScatter if arguments.len() == 4 => {
                let index = if call.intrinsic == MaskedGather { 1 } else { 2 };
                argument(index, "0 or a power of two", &|align| align.count_ones() <= 1)
            }
            InvariantStart => argument(0, "a size or -1", &|size| size as i64 >= -1),
            GetVectorLength => argument(1, "positive", &|lanes| lanes as i32 > 0),
            VectorExtract | VectorInsert => {
                let last = arguments.len() - 1;
                let part = if last == 1 { call.inst.into() } else { arguments[1] };
                let (whole, part) = (shape(arguments[0]), shape(part));
                argument(last, "a multiple of the part's length, inside the whole", &|start| {
                    start.is_multiple_of(part.0)
                        && (whole.1 != part.1 || start.saturating_add(part.0) <= whole.0)
                })
            }
            MatrixTranspose | MatrixMultiply | MatrixColumnMajorLoad | MatrixColumnMajorStore => {
                let last = arguments.len() - 1;
                let rows = arguments[last - 1 - usize::from(call.intrinsic == MatrixMultiply)];
                let rows = self.literal(rows).unwrap_or(0);
                let is_store = call.intrinsic == MatrixColumnMajorStore;
                let cells = shape(if is_store { arguments[0] } else { call.inst.into() }).0;
                if is_store || call.intrinsic == MatrixColumnMajorLoad {
                    argument(last - 3, "at least the number of rows", &|stride| stride >= rows)?;
                }
                argument(last, "the number of columns", &|columns| rows * columns == cells)
            }
            IsFpclass => argument(1, "a mask of ten bits", &|classes| classes < 1 << 10),
            MemcpyElementUnorderedAtomic
            | MemmoveElementUnorderedAtomic
            | MemsetElementUnorderedAtomic => {
                argument(3, "a power of two", &u64::is_power_of_two)?;
                self.element_alignment(call)
            }
            _ if call.intrinsic.is_constrained() => self.float_environment(call),
            _ => Ok(()),
        }
    }

    fn element_alignment(&self, call: IntrinsicCall) -> Verdict {
        let arguments = call.operands.arguments;
        let size = self.literal(arguments[3]).unwrap_or(1);
        let list = &self.module.attributes[call.operands.site.attributes];
        for index in (0..2).filter(|&index| self.is_pointer(self.type_of(arguments[index]))) {
            let align = self.module.attributes.get(list.param(index), AttrKind::Align);
            require!(
                matches!(align, Some(Payload::Int(bytes)) if bytes >= size),
                "argument {} of {} needs an 'align' of at least the element size, {size}",
                index + 1,
                call.name()
            );
        }
        Ok(())
    }

    fn float_environment(&self, call: IntrinsicCall) -> Verdict {
        let is_one_of = |value: Value, modes: &[&str]| {
            let kind = value.as_const().map(|constant| &self.module.constants[constant].kind);
            matches!(kind, Some(&ConstKind::Metadata(Metadata::String(text)))
                if modes.contains(&&*self.module.names.lossy(text)))
        };
        let &[.., rounding, exceptions] = call.operands.arguments else { return Ok(()) };
        require!(
            is_one_of(exceptions, &EXCEPTION_MODES),
            "the last argument of {} must be one of {}",
            call.name(),
            EXCEPTION_MODES.join(", ")
        );
        let compares =
            matches!(call.intrinsic, Intrinsic::ConstrainedFcmp | Intrinsic::ConstrainedFcmps);
        require!(
            !compares || is_one_of(rounding, &PREDICATES),
            "the predicate of {} must be one of {}",
            call.name(),
            PREDICATES.join(", ")
        );
        require!(
            compares
                || self.type_of(rounding) != Type::METADATA
                || is_one_of(rounding, &ROUNDING_MODES),
            "the rounding mode of {} must be one of {}",
            call.name(),
            ROUNDING_MODES.join(", ")
        );
        Ok(())
    }
}
