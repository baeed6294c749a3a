//! The intrinsics of garbage collectors: roots, barriers and statepoints.

use super::checker::{BodyChecker, Verdict};
use super::intrinsics::IntrinsicCall;
use crate::attributes::{AttrKind, Payload};
use crate::{CallOperands, Intrinsic, Op, Signature, Value};

/// A statepoint's arguments start with an id, a size, a target, an argument count and flags.
const STATEPOINT_HEADER: usize = 5;

impl<'m> BodyChecker<'_, 'm> {
    pub fn garbage_collection(&self, call: IntrinsicCall) -> Verdict {
        match call.intrinsic {
            Intrinsic::Gcread | Intrinsic::Gcwrite => {}
            Intrinsic::Gcroot => self.root(call.operands.arguments)?,
            Intrinsic::GcStatepoint => self.statepoint(call.operands)?,
            Intrinsic::GcResult => self.statepoint_result(call)?,
            Intrinsic::GcRelocate => return self.relocation(call),
            _ => return Ok(()),
        }
        let function = self.module.global(self.function).as_function();
        require!(
            function.is_some_and(|function| function.gc.is_some()),
            "{} calls {}, so it must name a collector with 'gc'",
            self.global_text(self.function),
            call.name()
        );
        Ok(())
    }

    pub fn is_statepoint(&self, call: CallOperands) -> bool {
        self.known_callee(call) == Some(Intrinsic::GcStatepoint)
    }

    fn root(&self, arguments: &[Value]) -> Verdict {
        let slot = self.alloca_behind(arguments[0]).map(|alloca| self.body.op(alloca));
        let Some(Op::Alloca { allocated, .. }) = slot else {
            refuse!("the root that llvm.gcroot marks must be an alloca");
        };
        let Some(description) = arguments[1].as_const() else {
            refuse!("argument 2 of llvm.gcroot must be a constant");
        };
        require!(
            self.is_pointer(allocated) || !self.module.is_zero(description),
            "a root that holds no pointer needs a description that is not null"
        );
        Ok(())
    }

    fn statepoint(&self, call: CallOperands) -> Verdict {
        let Some(target) = self.wrapped_signature(call) else {
            refuse!(
                "a statepoint's target must be a function, typed by a pointee or 'elementtype'"
            );
        };
        let count = self.literal(call.arguments[3]).and_then(|count| usize::try_from(count).ok());
        let rest = &call.arguments[STATEPOINT_HEADER..];
        let Some((passed, trailer)) = count.and_then(|count| rest.split_at_checked(count)) else {
            refuse!("this statepoint has fewer arguments for its target than it says");
        };
        let types = passed.iter().map(|&value| self.type_of(value));
        let checked = if target.varargs { target.params.len() } else { passed.len() };
        require!(
            types.take(checked).eq(target.params.iter().copied()),
            "the arguments of this statepoint do not fit its target"
        );
        require!(
            self.literal(call.arguments[4]).is_none_or(|flags| flags < 4),
            "this statepoint has unknown flags"
        );
        require!(
            matches!(*trailer, [a, b] if self.literal(a) == Some(0) && self.literal(b) == Some(0)),
            "a statepoint must end with two zeros: transition, deoptimisation and live values go \
             in operand bundles"
        );
        Ok(())
    }

    fn statepoint_result(&self, call: IntrinsicCall) -> Verdict {
        let wrapped = self.statepoint_of(call)?.and_then(|it| self.wrapped_signature(it));
        require!(
            wrapped.is_none_or(|target| target.result == self.body.ty(call.inst)),
            "{} must give the type that its statepoint's target returns",
            call.name()
        );
        Ok(())
    }

    fn relocation(&self, call: IntrinsicCall) -> Verdict {
        let (arguments, result) = (call.operands.arguments, self.body.ty(call.inst));
        require!(self.holds_pointers(result), "{} must give a pointer", call.name());
        if let Some(Op::LandingPad { .. }) = self.op_of(arguments[0]) {
            return Ok(());
        }
        let Some(statepoint) = self.statepoint_of(call)? else { return Ok(()) };
        let live = self.bundles_of(statepoint).find(|(tag, _)| *tag == b"gc-live");
        let live = live.map_or(statepoint.arguments, |(_, inputs)| inputs);
        let pick = |index| live.get(usize::try_from(self.literal(index)?).ok()?);
        let (Some(_), Some(&derived)) = (pick(arguments[1]), pick(arguments[2])) else {
            refuse!("{} names a live value that its statepoint does not have", call.name());
        };
        let place =
            |ty| (self.types.is_vector(ty), self.types.address_space(self.types.scalar(ty)));
        require!(
            place(self.type_of(derived)) == place(result),
            "{} cannot turn {} into {}",
            call.name(),
            self.type_text(self.type_of(derived)),
            self.type_text(result)
        );
        Ok(())
    }

    /// `None` if the token is a constant, as it is once the statepoint has been found dead.
    fn statepoint_of(&self, call: IntrinsicCall) -> Verdict<Option<CallOperands<'m>>> {
        let token = call.operands.arguments[0];
        let source = token.as_inst().and_then(|inst| self.module.call(self.body, inst));
        let statepoint = source.filter(|&source| self.is_statepoint(source));
        require!(
            statepoint.is_some() || token.as_const().is_some(),
            "the token of {} must come from a statepoint",
            call.name()
        );
        Ok(statepoint)
    }

    fn wrapped_signature(&self, statepoint: CallOperands) -> Option<&Signature> {
        let attributes = &self.module.attributes;
        let set = attributes[statepoint.site.attributes].param(2);
        let ty = match attributes.get(set, AttrKind::ElementType) {
            Some(Payload::Type(ty)) => ty,
            _ => self.types.pointee(self.type_of(*statepoint.arguments.get(2)?))?,
        };
        self.types.signature(ty)
    }
}
