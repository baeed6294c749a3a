//! A report made ready for the screen, by the worker, so that the main thread has little to do.

use irpad_engine::link::Place;
use irpad_engine::timeline::FunctionInfo;
use irpad_engine::{Diagnostic, Listing, PipelineItem, Report, Severity};
use serde::{Deserialize, Serialize};
use tiny_sort::stable::sort_by_key;

use crate::draft::Draft;
use crate::positions;

/// Nobody reads further, and drawing more would hold up typing.
const LISTED_OF_EACH_KIND: usize = 200;
const LISTED_ANSWERS: usize = 500;
const LISTED_FUNCTIONS: usize = 1000;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// Its offsets count UTF-16 units. Its diagnostics are those of the selected place: the first
    /// of each kind, by kind.
    pub report: Report,
    /// `None` if the pipeline is invalid.
    pub items: Option<Vec<PipelineItem>>,
    /// What the printers of analyses say at the selected place.
    pub listings: Vec<Listing>,
    /// Of the diagnostics and answers of the selected place.
    pub unlisted: usize,
    /// For each step, the most urgent kind of thing that it says, and how many of those.
    pub said: Vec<Option<(Kind, usize)>>,
    /// For each version. Empty if the draft was rejected.
    pub instructions: Vec<usize>,
    pub functions: Vec<FunctionInfo>,
    /// The one function that is shown.
    pub function: Option<String>,
    /// What `iN` stands for, if the source has that type.
    pub width: Option<u32>,
    /// How many more findings the last `igc-verify` would have with `strict`.
    pub stricter_findings: usize,
    /// How many diagnostics belong to other steps than the selected one.
    pub elsewhere: usize,
    counts: [usize; Kind::ALL.len()],
}

impl Outcome {
    pub fn new(
        mut report: Report,
        items: Option<Vec<PipelineItem>>,
        draft: &Draft,
        place: Place,
    ) -> Self {
        let mut outcome = Self { said: vec![None; report.steps.len()], ..Self::default() };
        sort_by_key(&mut report.diagnostics, Kind::of);
        report.diagnostics.iter().for_each(|diagnostic| outcome.tally(diagnostic));
        let selected = place.step(items.as_deref().unwrap_or_default());
        let is_wanted =
            |step: Option<usize>| step == selected || step.is_none() || place == Place::Result;
        let mut listed = [0; Kind::ALL.len()];
        outcome.elsewhere = report.diagnostics.extract_if(.., |it| !is_wanted(it.step)).count();
        report.diagnostics.retain(|diagnostic| {
            let count = &mut listed[Kind::of(diagnostic) as usize];
            *count += 1;
            outcome.unlisted += usize::from(*count > LISTED_OF_EACH_KIND);
            *count <= LISTED_OF_EACH_KIND
        });
        let mut room = LISTED_ANSWERS;
        for (index, step) in report.steps.iter_mut().enumerate() {
            step.graphs.clear();
            for mut listing in step.listings.drain(..).filter(|_| is_wanted(Some(index))) {
                outcome.unlisted += listing.lines.len().saturating_sub(room);
                listing.lines.truncate(room);
                if room > 0 {
                    room = room.saturating_sub(listing.lines.len() + 1);
                    outcome.listings.push(listing);
                }
            }
        }
        positions::convert_to_utf16(&mut report, draft);
        Self { report, items, ..outcome }
    }

    /// The most urgent come first.
    fn tally(&mut self, diagnostic: &Diagnostic) {
        let kind = Kind::of(diagnostic);
        self.counts[kind as usize] += 1;
        if let Some(said) = diagnostic.step.and_then(|step| self.said.get_mut(step)) {
            let (most_urgent, count) = said.get_or_insert((kind, 0));
            *count += usize::from(*most_urgent == kind);
        }
    }

    /// Adds what is known of a draft that ran.
    pub fn describe(
        &mut self,
        instructions: Vec<usize>,
        mut functions: Vec<FunctionInfo>,
        function: Option<String>,
    ) {
        if functions.len() > LISTED_FUNCTIONS {
            let is_shown =
                |it: &FunctionInfo| function.as_ref() == Some(&it.name) || it.name == "@main";
            sort_by_key(&mut functions, |it| (!is_shown(it), !it.is_changed));
            functions.truncate(LISTED_FUNCTIONS);
        }
        (self.instructions, self.functions, self.function) = (instructions, functions, function);
    }

    pub fn has_run(&self) -> bool {
        !self.instructions.is_empty()
    }

    /// Whether a step changed something, or there are two versions or `@src` and `@tgt` to compare.
    pub fn has_something_to_check(&self) -> bool {
        let defines = |prefix| self.functions.iter().any(|it| it.name.starts_with(prefix));
        match self.report.steps.as_slice() {
            [] => self.instructions.len() == 2 || defines("@src") && defines("@tgt"),
            steps => steps.iter().any(|step| step.changed),
        }
    }

    /// How many diagnostics of this kind the run had, listed or not.
    pub fn count(&self, kind: Kind) -> usize {
        self.counts[kind as usize]
    }
}

/// How the page presents a diagnostic, most urgent first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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

    /// Such as `3 findings`.
    pub fn counted(self, count: usize) -> String {
        format!("{count} {}{}", self.name(), if count == 1 { "" } else { "s" })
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
