//! A function to ask questions of.

use std::ops::Deref;

use crate::{ApInt, Body, GlobalId, Intrinsic, Module, Op, Type, Value};

/// Reads one function's [`Body`], which it dereferences to, with the rest of the module at hand.
/// [`Module::view`] and [`Editor::view`](crate::Editor::view) give one.
#[derive(Clone, Copy)]
pub struct FunctionView<'m> {
    pub module: &'m Module,
    pub body: &'m Body,
    function: GlobalId,
}

impl Module {
    /// Reads a function that has a body.
    #[inline]
    pub fn view(&self, function: GlobalId) -> FunctionView<'_> {
        let body = self.body(function).expect("a defined function");
        FunctionView { module: self, body, function }
    }
}

impl Deref for FunctionView<'_> {
    type Target = Body;

    #[inline]
    fn deref(&self) -> &Body {
        self.body
    }
}

impl<'m> FunctionView<'m> {
    pub fn function(self) -> GlobalId {
        self.function
    }

    #[inline]
    pub fn type_of(self, value: Value) -> Type {
        self.module.type_of(self.body, value)
    }

    /// The width of an integer, or of each lane of a vector of integers.
    #[inline]
    pub fn lane_width(self, value: Value) -> u32 {
        let types = &self.module.types;
        types.int_width(types.scalar(self.type_of(value))).expect("an integer")
    }

    pub fn as_int(self, value: Value) -> Option<&'m ApInt> {
        self.module.as_int(value.as_const()?)
    }

    /// A constant integer, or the one in every lane of a vector.
    pub fn int_or_splat(self, value: Value) -> Option<ApInt> {
        self.module.int_or_splat(value.as_const()?)
    }

    /// A constant amount that a shift is defined for.
    pub fn shift_amount(self, amount: Value) -> Option<u32> {
        let amount = self.int_or_splat(amount)?;
        amount.to_u64().filter(|&bits| bits < amount.width().into()).map(|bits| bits as u32)
    }

    /// The intrinsic that an operation calls, with its arguments.
    pub fn called_intrinsic(self, op: Op, operands: &[Value]) -> Option<(Intrinsic, &[Value])> {
        let (module, Op::Call(site)) = (self.module, op) else { return None };
        let (site, callee) = (&module.call_sites[site], module.as_global(operands[0].as_const()?)?);
        let is_plain =
            site.bundles.is_empty() && module.global(callee).value_type == site.signature;
        Some((module.intrinsic(callee).filter(|_| is_plain)?, &operands[1..]))
    }
}
