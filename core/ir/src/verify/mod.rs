use crate::{Diagnostic, Module};

pub fn verify(_module: &Module) -> Vec<Diagnostic> {
    Vec::new()
}
