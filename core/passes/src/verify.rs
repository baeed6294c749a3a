//! The verifier as a step of a pipeline.

use irpad_ir::Module;

use crate::{Context, Group, Pass};

pub const PASS: Pass = Pass {
    group: Group::Verify,
    summary: "Check that the module is well formed",
    origin: "LLVM. Ours reports every error, and always runs on the input and on the result.",
    examples: &[example!("verify")],
    ..Pass::new("verify", run)
};

fn run(module: &mut Module, context: &mut Context) {
    if !module.is_verified() {
        context.diagnostics.extend(irpad_ir::verify(module));
    }
}
