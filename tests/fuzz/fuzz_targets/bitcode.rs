//! Any bitcode is refused or printed, and the text of a valid module reads back as a valid one.

#![no_main]

use irpad_ir::{Diagnostic, Module, verify};

fn is_valid(module: &Module) -> bool {
    !verify(module).iter().any(Diagnostic::is_error)
}

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Ok(module) = irpad_bitcode::read(file, Default::default()) else { return };
    let text = module.print();
    if is_valid(&module) {
        let again = irpad_syntax::parse(text.as_bytes(), Default::default());
        assert!(again.module.as_ref().is_some_and(is_valid), "{:?}", again.diagnostics.first());
    }
});
