//! The one way to change a function that is in a module.

mod arithmetic;
mod builder;
mod fold;
mod literals;
mod members;
mod metadata;

use std::ops::{Deref, DerefMut};

pub use arithmetic::Operand;
pub use builder::Builder;

use crate::known_bits::{Depth, bits_within, sign_bits_within};
use crate::{
    ApInt, Block, Body, Diagnostic, FunctionView, GlobalId, Inst, Module, Origin, Position,
    Severity, Span, Type, Value,
};

/// Reads and changes one function's [`Body`], which it dereferences to, with the rest of the
/// module at hand. The first change copies a body that a snapshot shares, and every change counts
/// in the module's revision.
pub struct Editor<'m> {
    pub module: &'m mut Module,
    function: GlobalId,
}

impl Module {
    /// Opens a function that has a body.
    pub fn edit(&mut self, function: GlobalId) -> Editor<'_> {
        Editor { module: self, function }
    }
}

impl Deref for Editor<'_> {
    type Target = Body;

    #[inline]
    fn deref(&self) -> &Body {
        self.module.body(self.function).expect("a defined function")
    }
}

impl DerefMut for Editor<'_> {
    fn deref_mut(&mut self) -> &mut Body {
        self.module.body_mut(self.function)
    }
}

impl Editor<'_> {
    pub fn function(&self) -> GlobalId {
        self.function
    }

    /// The function as it now stands, for an analysis.
    #[inline]
    pub fn view(&self) -> FunctionView<'_> {
        self.module.view(self.function)
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        self.module.type_of(self, value)
    }

    pub fn as_int(&self, value: Value) -> Option<&ApInt> {
        self.module.as_int(value.as_const()?)
    }

    /// The width of an integer, or of each lane of a vector of integers.
    #[inline]
    pub fn lane_width(&self, value: Value) -> u32 {
        self.view().lane_width(value)
    }

    /// A constant integer, or the one in every lane of a vector.
    pub fn int_or_splat(&self, value: Value) -> Option<ApInt> {
        self.module.int_or_splat(value.as_const()?)
    }

    /// A constant amount that a shift is defined for.
    pub fn shift_amount(&self, amount: Value) -> Option<u32> {
        self.view().shift_amount(amount)
    }

    /// At least this many of the top bits are zero. Phis may be incomplete.
    pub fn leading_zeros(&self, value: Value) -> u32 {
        bits_within(self.view(), value, Depth::BUILDING).leading_zeros()
    }

    /// At least this many of the top bits are equal. Phis may be incomplete.
    pub fn sign_bits(&self, value: Value) -> u32 {
        sign_bits_within(self.view(), value, Depth::BUILDING)
    }

    pub fn warning(&self, inst: Inst, message: impl Into<String>) -> Diagnostic {
        Diagnostic::about(Severity::Warning, self.function, self, inst, message)
    }

    /// Builds at `position`; what is built comes from `origin`.
    pub fn at(&mut self, position: Position, origin: Origin) -> Builder<'_> {
        Builder::new(self.module.edit(self.function), position, origin)
    }

    /// Builds before `inst`, in its name.
    pub fn before(&mut self, inst: Inst) -> Builder<'_> {
        self.at(Position::Before(inst), self.origin(inst))
    }

    /// Adds an empty block after `previous`, or last. An empty name leaves it numbered.
    pub fn add_block(&mut self, name: &str, previous: Option<Block>, span: Span) -> Block {
        let name = (!name.is_empty()).then(|| self.module.names.intern(name));
        let block = self.create_block(name, span);
        self.place_block(block, previous);
        block
    }

    /// Deletes `inst`. Whatever still uses or mentions it gets poison instead.
    pub fn remove(&mut self, inst: Inst) {
        let body: &mut Body = self;
        for index in 0..body.operands(inst).len() {
            if let Value::Wrapper(wrapper) = body.operands(inst)[index] {
                body.truncate_operands(wrapper, 0);
            }
        }
        body.truncate_operands(inst, 0);
        body.detach(inst);
        if body.is_used(inst.into()) || body.mentions(inst.into()).next().is_some() {
            let ty = body.ty(inst);
            let poison = self.module.const_poison(ty);
            self.replace_all(inst.into(), poison.into());
        }
    }

    /// Deletes `inst` and uses `value` in its place.
    pub fn replace(&mut self, inst: Inst, value: Value) {
        self.replace_all(inst.into(), value);
        self.remove(inst);
    }
}
