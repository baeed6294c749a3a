//! What the arguments of an intrinsic mean, in old signatures and new.

use super::Intrinsic::{self, *};
use crate::attributes::{AttrKind, Payload};
use crate::{Align, ApInt, Body, Inst, Module, Value};

/// A call of `llvm.memcpy`, `llvm.memmove` or `llvm.memset`, or of an `.inline` form. The
/// destination is argument 0, the source or fill 1 and the length 2 in every release.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MemoryIntrinsic {
    pub intrinsic: Intrinsic,
    pub destination: Value,
    /// Of a copy.
    pub source: Option<Value>,
    /// The byte of a `memset`.
    pub fill: Option<Value>,
    pub length: Value,
    pub volatile: bool,
    pub destination_align: Align,
    pub source_align: Align,
}

/// A call of `llvm.lifetime.start` or `llvm.lifetime.end`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LifetimeMarker {
    pub is_start: bool,
    pub pointer: Value,
    /// In bytes; `None` for the whole object.
    pub size: Option<u64>,
}

impl Intrinsic {
    /// It is declared to write memory only so that it keeps its place.
    pub(crate) fn is_dispensable(self) -> bool {
        matches!(self, Stacksave | LaunderInvariantGroup | AllowRuntimeCheck | AllowUbsanCheck)
    }
}

impl Module {
    /// The intrinsic that `inst` calls.
    #[inline]
    pub fn intrinsic_call(&self, body: &Body, inst: Inst) -> Option<Intrinsic> {
        self.intrinsic(self.direct_callee(body, inst)?)
    }

    pub fn memory_intrinsic(&self, body: &Body, inst: Inst) -> Option<MemoryIntrinsic> {
        let intrinsic = self.intrinsic_call(body, inst)?;
        let is_copy = match intrinsic {
            Memcpy | MemcpyInline | Memmove => true,
            Memset | MemsetInline => false,
            _ => return None,
        };
        let arguments = self.call(body, inst)?.arguments;
        let &[destination, second, length, ref rest @ ..] = arguments else { return None };
        let align = |index| {
            let bytes = match (rest, self.argument_attribute(body, inst, index, AttrKind::Align)) {
                (_, Some(Payload::Int(bytes))) => Some(bytes),
                (&[both, _], _) => self.literal(both).and_then(ApInt::to_u64),
                _ => None,
            };
            bytes.and_then(Align::new).unwrap_or(Align::ONE)
        };
        Some(MemoryIntrinsic {
            intrinsic,
            destination,
            source: is_copy.then_some(second),
            fill: (!is_copy).then_some(second),
            length,
            volatile: self.is_volatile_call(intrinsic, arguments),
            destination_align: align(0),
            source_align: if is_copy { align(1) } else { Align::ONE },
        })
    }

    pub fn lifetime_marker(&self, body: &Body, inst: Inst) -> Option<LifetimeMarker> {
        let is_start = match self.intrinsic_call(body, inst)? {
            LifetimeStart => true,
            LifetimeEnd => false,
            _ => return None,
        };
        let (&pointer, size) = self.call(body, inst)?.arguments.split_last()?;
        let size = size.first().and_then(|&size| self.literal(size));
        let size = size.filter(|size| !size.is_all_ones()).and_then(ApInt::to_u64);
        Some(LifetimeMarker { is_start, pointer, size })
    }

    pub(crate) fn is_volatile_call(&self, intrinsic: Intrinsic, arguments: &[Value]) -> bool {
        let flag = match intrinsic {
            Memcpy | MemcpyInline | Memmove | Memset | MemsetInline | MemsetPattern => {
                arguments.last()
            }
            MatrixColumnMajorLoad => arguments.get(2),
            MatrixColumnMajorStore => arguments.get(3),
            _ => None,
        };
        flag.is_some_and(|&flag| !self.literal(flag).is_some_and(ApInt::is_zero))
    }

    fn literal(&self, value: Value) -> Option<&ApInt> {
        self.as_int(value.as_const()?)
    }
}
