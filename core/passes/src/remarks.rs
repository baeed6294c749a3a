//! Remarks that a pass gives only if it is asked for them.

use irpad_ir::{Diagnostic, Editor, Inst, Severity};

use crate::{Context, PassOption};

pub const OPTION: PassOption =
    PassOption { name: "remarks", summary: "Say what was done, and why" };

impl Context<'_> {
    /// To be called while `inst` is still in its block.
    pub(crate) fn explain(&mut self, f: &Editor, inst: Inst, message: &str) {
        if self.has_option(OPTION.name) {
            self.report(Diagnostic::about(Severity::Remark, f.function(), f, inst, message));
        }
    }
}
