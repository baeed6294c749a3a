//! Messages with source positions, as the parser, the verifier and the passes report them.

use std::ops::Range;

use crate::{Body, GlobalId, Inst};

/// A range of bytes in the source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
    Remark,
}

/// The rule of a target that valid IR breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Finding {
    pub rule: &'static str,
    /// The target's own verifier lets this through.
    pub ours: bool,
    /// The pass that removes the violation.
    pub removed_by: Option<&'static str>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub span: Span,
    /// The instruction in question, so that it can be found in printed output too.
    pub inst: Option<(GlobalId, Inst)>,
    pub notes: Vec<(Span, String)>,
    pub help: Option<String>,
    pub finding: Option<Finding>,
}

impl Diagnostic {
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, span, message.into())
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, span, message.into())
    }

    pub fn remark(span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Remark, span, message.into())
    }

    /// A message about one instruction, placed where that came from.
    pub fn about(
        severity: Severity,
        function: GlobalId,
        body: &Body,
        inst: Inst,
        message: impl Into<String>,
    ) -> Self {
        let span = body.origin(inst).span;
        Self { inst: Some((function, inst)), ..Self::new(severity, span, message.into()) }
    }

    fn new(severity: Severity, span: Span, message: String) -> Self {
        Self { severity, message, span, inst: None, notes: Vec::new(), help: None, finding: None }
    }

    pub fn with_note(mut self, span: Span, message: impl Into<String>) -> Self {
        self.notes.push((span, message.into()));
        self
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Adds "did you mean", if there is something to suggest.
    pub fn with_suggestion(self, suggestion: Option<impl std::fmt::Display>) -> Self {
        match suggestion {
            Some(suggestion) => self.with_help(format!("did you mean '{suggestion}'?")),
            None => self,
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// The candidate that `typed` is most likely a slip for. Ties go to the first in sorted order.
pub fn closest_match<T: AsRef<str>>(
    typed: &str,
    candidates: impl IntoIterator<Item = T>,
) -> Option<T> {
    // Any two shorter names are alike. Nobody types a longer one, and comparing is quadratic.
    if !(3..=200).contains(&typed.len()) {
        return None;
    }
    let allowed = (typed.len() / 3).max(1);
    candidates
        .into_iter()
        .filter(|candidate| candidate.as_ref().len().abs_diff(typed.len()) <= allowed)
        .map(|candidate| (strsim::osa_distance(typed, candidate.as_ref()), candidate))
        .filter(|(distance, _)| (1..=allowed).contains(distance))
        .min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref())))
        .map(|(_, candidate)| candidate)
}
