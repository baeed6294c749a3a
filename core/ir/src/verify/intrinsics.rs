//! Calls of intrinsics: their signatures, their immediates, and rules that single ones have.

use super::checker::{BodyChecker, Callee, Verdict, WithNote};
use crate::attributes::AttrKind;
use crate::metadata::Metadata;
use crate::{
    CallOperands, CastOp, ConstKind, GlobalId, Inst, Intrinsic, MAX_NESTING, Op, Type, TypeKind,
    Value,
};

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
            require!(
                argument.as_const().is_none()
                    || self.types[self.type_of(argument)] != TypeKind::X86Amx,
                "argument {} of {} is an x86_amx, so it cannot be a constant",
                index + 1,
                self.global_text(id)
            );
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
            match intrinsic.unmet_need(self.types, self.module.signature(id)) {
                Some((wanted, since)) if self.is_at_least(since) => {
                    refuse!("llvm.{} needs {wanted}", intrinsic.name())
                }
                _ => Ok(()),
            }
        })
    }

    /// Where the call stands, and where its arguments come from.
    fn placement(&self, call: IntrinsicCall) -> Verdict {
        let arguments = call.operands.arguments;
        let global =
            |value: Value| Some(self.module.global(self.global_behind(value.as_const()?)?));
        let kind = |value: Value| Some(&self.module.constants[value.as_const()?].kind);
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
            Intrinsic::InitTrampoline => {
                (global(arguments[1]).is_some_and(|it| it.as_function().is_some()), "a function")
            }
            Intrinsic::ThreadlocalAddress if self.is_at_least(19) => (
                global(arguments[0]).is_some_and(|it| it.thread_local.is_some()),
                "a thread-local global",
            ),
            Intrinsic::CallPreallocatedArg | Intrinsic::CallPreallocatedTeardown => (
                self.producer(arguments[0]) == Some(Intrinsic::CallPreallocatedSetup),
                "the token of llvm.call.preallocated.setup",
            ),
            Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd if arguments.len() == 1 => (
                matches!(self.op_of(arguments[0]), Some(Op::Alloca { .. }))
                    || kind(arguments[0]) == Some(&ConstKind::Poison),
                "an alloca or poison",
            ),
            Intrinsic::NoaliasScopeDecl => (
                matches!(kind(arguments[0]), Some(&ConstKind::Metadata(Metadata::Node(list)))
                    if self.module.metadata[list].fields.len() == 1),
                "a list of one scope",
            ),
            Intrinsic::Ptrmask if self.is_at_least(19) => {
                let space = self.types.address_space(self.types.scalar(self.body.ty(call.inst)));
                let bits = self.module.data_layout().index_bits(space.unwrap_or(0));
                (
                    self.scalar_width(self.type_of(arguments[1])) == bits,
                    "a mask as wide as an index",
                )
            }
            Intrinsic::Assume if self.is_at_least(22) && !call.operands.site.bundles.is_empty() => {
                (self.literal(arguments[0]) == Some(1), "'true' beside its bundles")
            }
            Intrinsic::ConvergenceLoop => (
                self.bundles_of(call.operands).any(|(tag, _)| tag == b"convergencectrl"),
                "a \"convergencectrl\" bundle",
            ),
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

    pub fn scalar_width(&self, ty: Type) -> u32 {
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
