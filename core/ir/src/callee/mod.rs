//! What a call is: an intrinsic, a function of the C library, a GPU's built-in, or unknown.
//!
//! There are two questions. A linker binds a name whatever its declaration says, and
//! [`LibFunc::from_name`] answers as it does. An optimiser may assume something of a call only if
//! the prototype is right too and `nobuiltin` does not forbid it: [`FunctionView::lib_func`].

mod gen_isa;
mod lib_func;
pub mod opencl;
mod opencl_table;
mod table;

pub use gen_isa::{GenIsa, Sign};
pub use lib_func::{Accessed, Allocation, Contents};
pub use table::LibFunc;

use crate::attributes::AttrKind;
use crate::{Body, FunctionView, GlobalId, Inst, Intrinsic, Module};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee<'m> {
    Intrinsic(Intrinsic),
    LibFunc(LibFunc),
    OpenCL(opencl::Builtin<'m>),
    /// An intrinsic of Intel's GPUs. Passes go by its attributes, and a run by its [`GenIsa`] row.
    GenISA,
    Unknown,
}

impl<'m> Callee<'m> {
    /// What a linker makes of a name.
    pub fn from_name(name: &'m [u8]) -> Self {
        if name.starts_with(b"llvm.genx.") {
            return Self::GenISA;
        }
        (Intrinsic::from_name(name).map(Self::Intrinsic))
            .or_else(|| LibFunc::from_name(name).map(Self::LibFunc))
            .or_else(|| opencl::Builtin::recognise(name).map(Self::OpenCL))
            .unwrap_or(Self::Unknown)
    }
}

impl Module {
    /// What a function is, by its name and its signature. One with a body is unknown.
    pub fn callee(&self, id: GlobalId) -> Callee<'_> {
        match Callee::from_name(self.global_name(id)) {
            _ if !self.is_function_declaration(id) => Callee::Unknown,
            Callee::Intrinsic(_) => self.intrinsic(id).map_or(Callee::Unknown, Callee::Intrinsic),
            Callee::LibFunc(function) if !function.fits(self, id) => Callee::Unknown,
            callee => callee,
        }
    }

    /// The library function that `id` declares with its right prototype.
    pub fn lib_func(&self, id: GlobalId) -> Option<LibFunc> {
        let name = self.is_function_declaration(id).then(|| self.global_name(id))?;
        LibFunc::from_name(name).filter(|function| function.fits(self, id))
    }

    /// Whether `nobuiltin` makes the callee of `inst` an ordinary function.
    pub fn is_no_builtin(&self, body: &Body, inst: Inst) -> bool {
        self.call_has(body, inst, AttrKind::NoBuiltin)
            && !self.call_has(body, inst, AttrKind::Builtin)
    }

    fn is_function_declaration(&self, id: GlobalId) -> bool {
        self.global(id).as_function().is_some() && self.body(id).is_none()
    }
}

impl FunctionView<'_> {
    /// The library function that `inst` calls, if a pass may rely on that.
    pub fn lib_func(self, inst: Inst) -> Option<LibFunc> {
        let module = self.module;
        let callee = module.direct_callee(self.body, inst)?;
        let function = module.lib_func(callee)?;
        let forbids = |(key, _): (&[u8], _)| {
            key == b"no-builtins"
                || key.strip_prefix(b"no-builtin-") == Some(module.global_name(callee))
        };
        let is_forbidden = module.is_no_builtin(self.body, inst)
            || module.attributes_of(self.function()).texts().any(forbids);
        (!is_forbidden).then_some(function)
    }
}
