//! Bitcode as input. Only the feature `bitcode` links its reader.

#[cfg(feature = "bitcode")]
pub use reading::{bitcode_release, disassemble, read};

/// Whether a file starts as LLVM bitcode does, bare or in Apple's wrapper.
pub fn is_bitcode(file: &[u8]) -> bool {
    matches!(file, [b'B', b'C', 0xc0, 0xde, ..] | [0xde, 0xc0, 0x17, 0x0b, ..])
}

#[cfg(feature = "bitcode")]
mod reading {
    use std::fmt::{self, Write};

    use irpad_bitcode::Options;
    use irpad_ir::{Diagnostic, Module};

    use crate::{INPUT_LIMIT, LLVM_VERSIONS};

    /// The text of a bitcode file, or why it cannot be read. The module need not be valid.
    ///
    /// Bitcode is also a source as it is, but then there is no text for locations to be in.
    pub fn disassemble(bitcode: &[u8]) -> Result<String, String> {
        let module = irpad_bitcode::read(bitcode, Options::default());
        let module = module.map_err(|error| match error.help {
            Some(help) => format!("{}; {help}", error.message),
            None => error.message,
        })?;
        let mut text = LimitedText(String::new());
        write!(text, "{module}").map_err(|_| {
            format!("as text it is larger than {} MB, which is irpad's limit", INPUT_LIMIT >> 20)
        })?;
        Ok(text.0)
    }

    /// The release that wrote a bitcode file, if it is one of [`LLVM_VERSIONS`]. As the
    /// [`Request::llvm_version`](crate::Request::llvm_version) of the file's text, it makes passes
    /// do to that what they do to the bitcode.
    pub fn bitcode_release(bitcode: &[u8]) -> Option<u32> {
        irpad_bitcode::release(bitcode).filter(|release| LLVM_VERSIONS.contains(release))
    }

    pub fn read(bitcode: &[u8], wanted: irpad_syntax::Options) -> Result<Module, Box<Diagnostic>> {
        let mut options = Options::default();
        (options.llvm_version, options.pointers) = (wanted.llvm_version, wanted.pointers);
        irpad_bitcode::read(bitcode, options)
    }

    struct LimitedText(String);

    impl Write for LimitedText {
        fn write_str(&mut self, piece: &str) -> fmt::Result {
            if self.0.len() + piece.len() > INPUT_LIMIT {
                return Err(fmt::Error);
            }
            self.0.write_str(piece)
        }
    }
}
