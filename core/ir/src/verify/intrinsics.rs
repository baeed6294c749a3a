//! Calls of intrinsics: their signatures, their immediates, and rules that single ones have.

use super::checker::{BodyChecker, Callee, Verdict, WithNote};
use crate::attributes::{AttrKind, Payload};
use crate::metadata::Metadata;
use crate::{
    CallOperands, CastOp, ConstKind, GlobalId, Inst, Intrinsic, MAX_NESTING, Op, Type, Value,
};

const ROUNDING_MODES: [&str; 6] = [
    "round.dynamic",
    "round.tonearest",
    "round.tonearestaway",
    "round.downward",
    "round.upward",
    "round.towardzero",
];
const EXCEPTION_MODES: [&str; 3] = ["fpexcept.ignore", "fpexcept.maytrap", "fpexcept.strict"];

/// A call of a known intrinsic whose signature has been checked.
#[derive(Clone, Copy)]
pub struct IntrinsicCall<'a> {
    pub inst: Inst,
    pub intrinsic: Intrinsic,
    pub operands: CallOperands<'a>,
}

impl IntrinsicCall<'_> {
    pub fn name(&self) -> String {
        format!("llvm.{}", self.intrinsic.name())
    }
}

impl BodyChecker<'_, '_> {
    pub fn intrinsic_call(&self, inst: Inst, operands: CallOperands, id: GlobalId) -> Verdict {
        let declared = self.module.global(id).span;
        self.intrinsic_signature(operands, id).with_note(declared, "it is declared here")?;
        let signature = self.module.signature(id);
        for (index, &argument) in operands.arguments.iter().enumerate() {
            let is_immediate = || match self.callees[id] {
                // LLVM 22 drops the size without looking at it.
                Callee::Known(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd)
                    if self.may_be(22) =>
                {
                    false
                }
                Callee::Known(intrinsic) => intrinsic.is_immediate(signature.params.len(), index),
                _ => self
                    .module
                    .attributes
                    .has(self.attributes_of(id, Some(index)), AttrKind::ImmArg),
            };
            require!(
                argument.as_const().is_some_and(|constant| self.is_number(constant))
                    || !is_immediate(),
                "argument {} of {} must be a literal number, not {}",
                index + 1,
                self.global_text(id),
                self.text(argument)
            );
        }
        let Callee::Known(intrinsic) = self.callees[id] else { return Ok(()) };
        let call = IntrinsicCall { inst, intrinsic, operands };
        require!(
            !matches!(self.body.op(inst), Op::Invoke(_)) || may_be_invoked(intrinsic),
            "{} cannot be invoked, only called",
            call.name()
        );
        self.argument_values(call)?;
        self.overloads(call)?;
        self.placement(call)?;
        self.garbage_collection(call)
    }

    fn intrinsic_signature(&self, call: CallOperands, id: GlobalId) -> Verdict {
        let declared = self.module.global(id).value_type;
        let Callee::Known(intrinsic) = self.callees[id] else { return Ok(()) };
        require!(
            declared == call.site.signature,
            "{} is {}, but is called as {}",
            self.global_text(id),
            self.type_text(declared),
            self.type_text(call.site.signature)
        );
        self.passed.intrinsics.once(id, || {
            require!(
                intrinsic.fits(self.types, self.module.signature(id)),
                "{} is declared as {}, but llvm.{} has the form {}",
                self.global_text(id),
                self.type_text(declared),
                intrinsic.name(),
                intrinsic.signature_text(self.module.dialect())
            );
            Ok(())
        })
    }

    fn argument_values(&self, call: IntrinsicCall) -> Verdict {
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
        match call.intrinsic {
            Prefetch => {
                argument(1, "0 or 1", &|access| access < 2)?;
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
            compares
                || self.type_of(rounding) != Type::METADATA
                || is_one_of(rounding, &ROUNDING_MODES),
            "the rounding mode of {} must be one of {}",
            call.name(),
            ROUNDING_MODES.join(", ")
        );
        Ok(())
    }

    /// What the patterns of the table cannot say about types.
    fn overloads(&self, call: IntrinsicCall) -> Verdict {
        use Intrinsic::*;
        let (types, result) = (self.types, self.body.ty(call.inst));
        let Some(&first) = call.operands.arguments.first() else { return Ok(()) };
        let first = self.type_of(first);
        let same_lanes = types.shape(first) == types.shape(result);
        let lanes_point_to = |pointers: Type, data: Type| {
            let pointee = types.pointee(types.scalar(pointers));
            self.holds_pointers(pointers)
                && types.shape(pointers) == types.shape(data)
                && pointee.is_none_or(|pointee| pointee == types.scalar(data))
        };
        let second = || self.type_of(call.operands.arguments[1]);
        let (fits, wanted) = match call.intrinsic {
            Bswap => (self.scalar_width(result).is_multiple_of(16), "an even number of bytes"),
            Lrint | Llrint | Lround | Llround => {
                (same_lanes, "the same lanes in its argument and its result")
            }
            Scmp | Ucmp => (
                same_lanes && self.scalar_width(result) > 1,
                "a result of at least two bits, in as many lanes as its arguments",
            ),
            VectorReduceAdd | VectorReduceMul | VectorReduceAnd | VectorReduceOr
            | VectorReduceXor | VectorReduceSmax | VectorReduceSmin | VectorReduceUmax
            | VectorReduceUmin => (self.holds_ints(first), "a vector of integers"),
            VectorReduceFadd | VectorReduceFmul | VectorReduceFmax | VectorReduceFmin => {
                (self.holds_floats(first), "a vector of floating-point values")
            }
            GetActiveLaneMask => {
                (types.scalar(result) == Type::I1, "a result that is a vector of i1")
            }
            MaskedGather => (lanes_point_to(first, result), "a pointer to each lane"),
            MaskedScatter => (lanes_point_to(second(), first), "a pointer to each lane"),
            MaskedLoad => {
                (types.pointee(first).is_none_or(|ty| ty == result), "a pointer to its vector")
            }
            MaskedStore => {
                (types.pointee(second()).is_none_or(|ty| ty == first), "a pointer to its vector")
            }
            Ptrmask => (self.holds_pointers(first), "a pointer"),
            _ => return Ok(()),
        };
        require!(fits, "{} needs {wanted}", call.name());
        Ok(())
    }

    /// Where the call stands, and where its arguments come from.
    fn placement(&self, call: IntrinsicCall) -> Verdict {
        let arguments = call.operands.arguments;
        let is_defined_function = |value: Value| {
            let global = value.as_const().and_then(|constant| self.global_behind(constant));
            global.is_some_and(|id| self.module.body(id).is_some())
        };
        let (fits, wanted) = match call.intrinsic {
            Intrinsic::Deoptimize | Intrinsic::Guard => return self.deoptimization(call),
            Intrinsic::Localescape => return self.local_escape(call),
            Intrinsic::Localrecover => {
                (is_defined_function(arguments[0]), "a function that this module defines")
            }
            Intrinsic::Stackprotector => (self.alloca_behind(arguments[1]).is_some(), "an alloca"),
            Intrinsic::EhExceptioncode | Intrinsic::EhExceptionpointer => {
                (self.op_of(arguments[0]) == Some(Op::CatchPad), "a catchpad")
            }
            _ => return Ok(()),
        };
        require!(fits, "{} must be given {wanted}", call.name());
        Ok(())
    }

    fn deoptimization(&self, call: IntrinsicCall) -> Verdict {
        require!(
            self.bundles_of(call.operands).any(|(tag, _)| tag == b"deopt"),
            "a call of {} needs a \"deopt\" bundle",
            call.name()
        );
        let returns_it = |next| {
            self.body.op(next) == Op::Ret
                && self.body.ty(call.inst) == self.module.signature(self.function).result
                && self.body.operands(next).iter().all(|&value| value == call.inst.into())
        };
        require!(
            call.intrinsic == Intrinsic::Guard
                || self.body.following(call.inst).next().is_some_and(returns_it),
            "a call of {} must be followed by a 'ret' of its result",
            call.name()
        );
        Ok(())
    }

    fn local_escape(&self, call: IntrinsicCall) -> Verdict {
        let in_entry = |inst| self.body.block_of(inst) == Some(self.body.entry());
        require!(
            in_entry(call.inst) && self.first_escape.replace(Some(call.inst)).is_none(),
            "llvm.localescape can be called only once, and only in the entry block"
        );
        for &argument in call.operands.arguments {
            let is_static =
                |alloca| in_entry(alloca) && self.body.operands(alloca)[0].as_const().is_some();
            require!(
                self.alloca_behind(argument).is_some_and(is_static)
                    || argument.as_const().is_some_and(|constant| self.module.is_zero(constant)),
                "llvm.localescape takes static allocas, which {} is not",
                self.text(argument)
            );
        }
        Ok(())
    }

    /// The alloca that `value` is the address of, casts aside.
    pub fn alloca_behind(&self, value: Value) -> Option<Inst> {
        let is_zero = |index: &Value| index.as_const().is_some_and(|it| self.module.is_zero(it));
        let uncast = |&inst: &Inst| match (self.body.op(inst), self.body.operands(inst)) {
            (
                Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast) | Op::Gep { .. },
                [base, rest @ ..],
            ) if rest.iter().all(is_zero) => base.as_inst(),
            _ => None,
        };
        // Casts can form a cycle in unreachable code.
        let chain = std::iter::successors(value.as_inst(), uncast).take(MAX_NESTING as usize);
        chain.last().filter(|&inst| matches!(self.body.op(inst), Op::Alloca { .. }))
    }

    pub fn literal(&self, value: Value) -> Option<u64> {
        self.module.as_int(value.as_const()?)?.to_u64()
    }

    fn scalar_width(&self, ty: Type) -> u32 {
        self.types.int_width(self.types.scalar(ty)).unwrap_or(0)
    }
}

fn may_be_invoked(intrinsic: Intrinsic) -> bool {
    use Intrinsic::*;
    matches!(
        intrinsic,
        CoroAwaitSuspendBool
            | CoroAwaitSuspendHandle
            | CoroAwaitSuspendVoid
            | CoroDestroy
            | CoroResume
            | Donothing
            | GcStatepoint
            | Patchpoint
            | PatchpointVoid
            | SehScopeBegin
            | SehScopeEnd
            | SehTryBegin
            | SehTryEnd
    )
}
