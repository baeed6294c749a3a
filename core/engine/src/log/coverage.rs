//! Whether a log has a banner for every pass that ran.
//!
//! `-print-changed` says so with its first banner. The log of `-print-after-all` looks just like
//! that of `-print-after=A,B`, but for its dumps around passes that nobody would ask for by name.

/// They do not touch a function's code. The last three are the old pass manager's names.
const BOOKKEEPING: [&str; 9] = [
    "Annotation2Metadata",
    "AnnotationRemarksPass",
    "ForceFunctionAttrsPass",
    "InvalidateAnalysisPass",
    "MemProfRemoveInfo",
    "RequireAnalysisPass",
    "Force set function attributes",
    "Module Verifier",
    "Annotation Remarks",
];

#[derive(Default)]
pub struct Coverage {
    /// The log has a dump `At Start`.
    pub has_start: bool,
    /// Which of the bookkeeping passes have a banner, a bit for each.
    bookkeeping: u16,
}

impl Coverage {
    pub fn note(&mut self, pass: &str) {
        if let Some(index) = BOOKKEEPING.iter().position(|name| pass.starts_with(name)) {
            self.bookkeeping |= 1 << index;
        }
    }

    /// One bookkeeping pass is not enough: it may have been named to get a dump of the input.
    pub fn is_complete(&self) -> bool {
        self.has_start || self.bookkeeping.count_ones() > 1
    }
}
