//! A report made ready for the screen, by the worker, so that the main thread has little to do.

use irpad_engine::{Diagnostic, Report, Severity};
use serde::{Deserialize, Serialize};

use crate::draft::Draft;
use crate::positions;

/// Nobody reads further, and drawing more would hold up typing.
const LISTED_OF_EACH_KIND: usize = 200;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// Its offsets count UTF-16 units, and its diagnostics are the first of each kind, by kind.
    pub report: Report,
    counts: [usize; Kind::ALL.len()],
}

impl Outcome {
    pub fn new(mut report: Report, draft: &Draft) -> Self {
        let mut counts = [0; Kind::ALL.len()];
        report.diagnostics.retain(|diagnostic| {
            let count = &mut counts[Kind::of(diagnostic) as usize];
            *count += 1;
            *count <= LISTED_OF_EACH_KIND
        });
        report.diagnostics.sort_by_key(Kind::of);
        positions::convert_to_utf16(&mut report, &draft.source, &draft.pipeline);
        Self { report, counts }
    }

    /// How many diagnostics of this kind the run had, listed or not.
    pub fn count(&self, kind: Kind) -> usize {
        self.counts[kind as usize]
    }

    pub fn unlisted(&self) -> usize {
        self.counts.iter().sum::<usize>() - self.report.diagnostics.len()
    }
}

/// How the page presents a diagnostic, most urgent first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Error,
    Finding,
    Warning,
    Remark,
}

impl Kind {
    pub const ALL: [Self; 4] = [Self::Error, Self::Finding, Self::Warning, Self::Remark];

    pub fn of(diagnostic: &Diagnostic) -> Self {
        match diagnostic.severity {
            _ if diagnostic.finding.is_some() => Self::Finding,
            Severity::Error => Self::Error,
            Severity::Warning => Self::Warning,
            _ => Self::Remark,
        }
    }

    /// The word on the screen, which is also its CSS class.
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Finding => "finding",
            Self::Warning => "warning",
            Self::Remark => "remark",
        }
    }
}
