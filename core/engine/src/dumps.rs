//! What opt's `-print-changed`, `-print-before-all` and `-print-after-all` write.

use std::io::{self, Write};

use crate::Report;

/// Which versions of the module to write, each under opt's banner, which other tools can read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dumps {
    /// The input, and the result of each step that changes it.
    pub changed: bool,
    /// With `changed`, leave out the input and the banners of the other steps.
    pub quiet: bool,
    /// What each step is given.
    pub before_all: bool,
    /// What each step leaves.
    pub after_all: bool,
}

impl Dumps {
    /// Whether the request must ask for [`changes`](crate::Print::changes).
    pub fn are_wanted(self) -> bool {
        self.changed || self.before_all || self.after_all
    }

    /// Writes nothing of a report without changes.
    pub fn write(self, report: &Report, log: &mut dyn Write) -> io::Result<()> {
        let Some(mut module) = report.input.as_ref() else { return Ok(()) };
        if self.changed && !self.quiet {
            write!(log, "*** IR Dump At Start ***\n{module}")?;
        }
        for step in &report.steps {
            let pass = &step.text;
            if self.before_all {
                write!(log, "; *** IR Dump Before {pass} on [module] ***\n{module}")?;
            }
            module = step.output.as_ref().unwrap_or(module);
            if self.after_all && !step.failed {
                write!(log, "; *** IR Dump After {pass} on [module] ***\n{module}")?;
            }
            if self.changed && step.output.is_some() {
                write!(log, "*** IR Dump After {pass} on [module] ***\n{module}")?;
            } else if self.changed && !self.quiet && !step.failed {
                writeln!(
                    log,
                    "*** IR Dump After {pass} on [module] omitted because no change ***"
                )?;
            }
        }
        Ok(())
    }
}
