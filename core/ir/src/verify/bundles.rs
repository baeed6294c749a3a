//! Operand bundles.

use super::checker::{BodyChecker, Callee, Verdict};
use crate::attributes::{AttrKind, Shape};
use crate::{CallOperands, Intrinsic, Op, Signature, TailKind, Type, Value};

/// A call may have each of these operand bundles once.
const UNIQUE_BUNDLES: [&str; 10] = [
    "cfguardtarget",
    "clang.arc.attachedcall",
    "convergencectrl",
    "deopt",
    "funclet",
    "gc-live",
    "gc-transition",
    "kcfi",
    "preallocated",
    "ptrauth",
];

impl BodyChecker<'_, '_> {
    /// Each operand bundle's tag and inputs.
    pub fn bundles_of<'c>(
        &self,
        call: CallOperands<'c>,
    ) -> impl Iterator<Item = (&[u8], &'c [Value])> {
        call.site.bundles.iter().scan(call.bundle_inputs, |rest, bundle| {
            let inputs = rest.split_off(..bundle.input_count as usize)?;
            Some((&self.module.names[bundle.tag], inputs))
        })
    }

    pub fn bundles(&self, call: CallOperands, signature: &Signature) -> Verdict {
        let mut seen = [false; UNIQUE_BUNDLES.len()];
        for (tag, inputs) in self.bundles_of(call) {
            if self.known_callee(call) == Some(Intrinsic::Assume) {
                self.assumption(tag, inputs)?;
            }
            let Some(place) = UNIQUE_BUNDLES.iter().position(|known| known.as_bytes() == tag)
            else {
                continue;
            };
            let tag = UNIQUE_BUNDLES[place];
            require!(!seen[place], "a call can have only one \"{tag}\" bundle");
            seen[place] = true;
            let is_key = |key| self.type_of(key) == Type::I32 && self.literal(key).is_some();
            let only = inputs.first().copied().filter(|_| inputs.len() == 1);
            let (fits, wanted) = match tag {
                "funclet" => (
                    matches!(
                        only.and_then(|pad| self.op_of(pad)),
                        Some(Op::CatchPad | Op::CleanupPad)
                    ),
                    "a catchpad or a cleanuppad",
                ),
                "cfguardtarget" => (only.is_some(), "exactly one value"),
                "preallocated" => (
                    only.and_then(|token| self.producer(token))
                        == Some(Intrinsic::CallPreallocatedSetup),
                    "the token of llvm.call.preallocated.setup",
                ),
                "kcfi" if self.is_at_least(16) => (only.is_some_and(is_key), "an i32 constant"),
                "ptrauth" if self.is_at_least(15) => (
                    matches!(*inputs, [key, extra] if is_key(key) && self.type_of(extra) == Type::I64)
                        && self.module.named_callee(call.site, call.callee).is_none(),
                    "an i32 constant and an i64, on an indirect call",
                ),
                "convergencectrl" if self.is_at_least(19) => (
                    matches!(
                        only.and_then(|token| self.producer(token)),
                        Some(
                            Intrinsic::ConvergenceAnchor
                                | Intrinsic::ConvergenceEntry
                                | Intrinsic::ConvergenceLoop
                        )
                    ),
                    "the token of a convergence intrinsic",
                ),
                "clang.arc.attachedcall" => (
                    only.and_then(Value::as_const)
                        .and_then(|it| self.module.as_global(it))
                        .is_some_and(|id| {
                            self.module.global_name(id).ends_with(b"AutoreleasedReturnValue")
                        })
                        && (self.is_pointer(signature.result) || signature.result == Type::VOID),
                    "a function that takes over the pointer that the call returns",
                ),
                _ => continue,
            };
            require!(fits, "a \"{tag}\" bundle must hold {wanted}");
        }
        Ok(())
    }

    /// A bundle of `llvm.assume` states an attribute.
    fn assumption(&self, tag: &[u8], inputs: &[Value]) -> Verdict {
        let is_pointer = |value: &Value| self.is_pointer(self.type_of(*value));
        let is_int = |value: &Value| self.types.int_width(self.type_of(*value)).is_some();
        let fits = match (AttrKind::from_keyword(tag), inputs) {
            (Some(AttrKind::Align), [pointer, rest @ ..]) => {
                is_pointer(pointer) && matches!(rest.len(), 1 | 2) && rest.iter().all(is_int)
            }
            (Some(kind), _) => match kind.shape() {
                Shape::Int => inputs.len() == 2,
                Shape::Flag if kind == AttrKind::NonNull => inputs.len() == 1,
                _ => inputs.len() <= 2,
            },
            (None, [a, b]) if tag == b"separate_storage" => is_pointer(a) && is_pointer(b),
            (None, _) => tag == b"ignore",
        };
        require!(fits, "llvm.assume cannot state \"{}\" of these values", tag.escape_ascii());
        Ok(())
    }

    pub fn preallocation(&self, call: CallOperands) -> Verdict {
        let attributes = &self.module.attributes;
        let list = &attributes[call.site.attributes];
        require!(
            attributes.has(list.function, AttrKind::Preallocated)
                == (self.known_callee(call) == Some(Intrinsic::CallPreallocatedArg)),
            "a call is 'preallocated' exactly if it is of llvm.call.preallocated.arg"
        );
        require!(
            !list.params.iter().any(|&set| attributes.has(set, AttrKind::Preallocated))
                || self.bundles_of(call).any(|(tag, _)| tag == b"preallocated")
                    != (call.site.tail == Some(TailKind::MustTail)),
            "a 'preallocated' argument needs either that bundle or 'musttail'"
        );
        Ok(())
    }

    pub fn known_callee(&self, call: CallOperands) -> Option<Intrinsic> {
        match self.callees[self.module.as_global(call.callee.as_const()?)?] {
            Callee::Known(intrinsic) => Some(intrinsic),
            _ => None,
        }
    }

    /// The intrinsic whose call gives `value`.
    pub fn producer(&self, value: Value) -> Option<Intrinsic> {
        self.module.intrinsic_call(self.body, value.as_inst()?)
    }
}
