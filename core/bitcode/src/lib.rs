//! Reads LLVM bitcode into irpad's model.
//!
//! Reading resolves ids and checks what it takes to give each value a type; the rest is up to
//! [`irpad_ir::verify()`]. There is no source text, so every span in the module is empty.
//!
//! ```
//! let error = irpad_bitcode::read(b"BC\xc0\xde", Default::default()).unwrap_err();
//! assert!(error.message.contains("cut off"));
//! ```

mod attributes;
mod bitstream;
mod codes;
mod constants;
mod container;
mod conventions;
mod fault;
mod function;
mod globals;
mod metadata;
mod module;
mod operations;
mod reader;
mod record;
mod size;
mod types;

use irpad_ir::{Diagnostic, Module, Pointers};

use container::Container;
use reader::Reader;

#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The LLVM release that must read the output, in place of the one that wrote the input.
    pub llvm_version: Option<u32>,
    /// The pointers that the output should have, as far as the input allows.
    pub pointers: Option<Pointers>,
}

/// Reads the module in a bitcode file, which may have Apple's wrapper around it.
pub fn read(file: &[u8], options: Options) -> Result<Module, Box<Diagnostic>> {
    let container = Container::open(file).map_err(|fault| Box::new(fault.explain(None)))?;
    let module = Reader::new(&container, options).read_module(container.module);
    module.map_err(|fault| Box::new(fault.explain(Some(&container.producer))))
}

/// The LLVM release that wrote a bitcode file, if it names one.
pub fn release(file: &[u8]) -> Option<u32> {
    Container::open(file).ok()?.producer.release()
}
