//! Every pass. The command line, the page and the manual all draw on this table.

use crate::Pass;

pub const PASSES: &[Pass] = &[Pass {
    name: "verify",
    summary: "Check that the module is well formed",
    origin: "LLVM. Ours reports every error, and always runs on the input and on the result.",
    options: &[],
    run: |module, context| context.diagnostics.extend(irpad_ir::verify(module)),
}];
