//! What a log comes to. The command line and the page both show these words.

use serde::{Deserialize, Serialize};

use super::{Skipped, Summary};
use crate::Verdict;

/// What the check of one step came to, from the most troubling up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Outcome {
    /// The pass is at fault.
    Differs,
    /// There is a counterexample, but it may be no fault of the pass.
    InDoubt,
    /// A side is not valid IR.
    Invalid,
    /// The check could not tell.
    Unknown,
    /// See [`Verdict::Tested`].
    Tested,
    /// See [`Verdict::Proved`].
    Proved,
}

/// As much of an [`Examination`](super::Examination) as a conclusion needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checked {
    /// An index into the summary's steps.
    pub index: usize,
    /// A liberty does not count against it.
    pub outcome: Outcome,
    /// The step takes a liberty that LLVM knowingly takes.
    pub takes_liberty: bool,
}

/// The verdict on a log, and the lines that sum it up.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Conclusion {
    /// The weakest of the steps'. It is `unknown` at best if a part of the log was not read.
    pub verdict: Verdict,
    /// Gives the verdict, and points at the first of the most troubling steps.
    pub headline: Remark,
    /// How many steps have each verdict, and how many dumps were skipped.
    pub counts: Vec<String>,
    /// What the verdict leaves out.
    pub notes: Vec<Remark>,
}

/// A line that may end by naming a step.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Remark {
    /// Such as `differs, first at`.
    pub text: String,
    /// An index into the summary's steps.
    pub index: Option<usize>,
}

impl Outcome {
    /// All that is neither a fault nor a pass is `unknown`.
    pub fn verdict(self) -> Verdict {
        match self {
            Self::Differs => Verdict::Differs,
            Self::InDoubt | Self::Invalid | Self::Unknown => Verdict::Unknown,
            Self::Tested => Verdict::Tested,
            Self::Proved => Verdict::Proved,
        }
    }

    /// The word beside a step.
    pub fn label(self) -> &'static str {
        match self {
            Self::Differs => "differs",
            Self::InDoubt => "in doubt",
            Self::Invalid => "invalid",
            Self::Unknown => "unknown",
            Self::Tested => "tested",
            Self::Proved => "proved",
        }
    }

    fn pointer(self) -> Option<&'static str> {
        match self {
            Self::Differs | Self::Unknown => Some("first at"),
            Self::InDoubt => Some("first in doubt at"),
            Self::Invalid => Some("first invalid IR at"),
            Self::Tested | Self::Proved => None,
        }
    }
}

impl Summary {
    /// `checked` are the steps that changed something.
    pub fn conclude(&self, checked: &[Checked]) -> Conclusion {
        let has_gaps =
            self.steps.is_empty() || self.first_unread.is_some() || self.cut_off.is_some();
        self.conclude_at_best(if has_gaps { Verdict::Unknown } else { Verdict::Proved }, checked)
    }

    /// For the check of one step, whose verdict owes nothing to the rest of the log.
    pub fn conclude_step(&self, checked: Checked) -> Conclusion {
        self.conclude_at_best(Verdict::Proved, &[checked])
    }

    /// The remark, with the number and the title of its step.
    pub fn spell(&self, Remark { text, index }: &Remark) -> String {
        match index {
            Some(index) => format!("{text} step {}, {}", index + 1, self.steps[*index].title()),
            None => text.clone(),
        }
    }

    fn conclude_at_best(&self, best: Verdict, checked: &[Checked]) -> Conclusion {
        let weakest = checked.iter().map(|it| (it.outcome, it.index)).min();
        let verdict = weakest.map_or(best, |(outcome, _)| outcome.verdict().min(best));
        let headline = match weakest.and_then(|(outcome, index)| Some((outcome.pointer()?, index)))
        {
            Some((words, index)) => {
                Remark { text: format!("{verdict}, {words}"), index: Some(index) }
            }
            None => Remark { text: verdict.to_string(), index: None },
        };
        let counts = [self.tally(checked)].into_iter().chain(self.skipped.line()).collect();
        Conclusion { verdict, headline, counts, notes: self.notes(checked) }
    }

    fn tally(&self, checked: &[Checked]) -> String {
        let (total, unchanged) = (self.steps.len(), self.steps.iter().filter(|it| !it.changed));
        let plural = if total == 1 { "" } else { "s" };
        let mut line = format!("{total} step{plural}: {} unchanged", unchanged.count());
        for verdict in [Verdict::Proved, Verdict::Tested, Verdict::Unknown, Verdict::Differs] {
            let count = checked.iter().filter(|it| it.outcome.verdict() == verdict).count();
            line += &format!(", {count} {verdict}");
        }
        line
    }

    fn notes(&self, checked: &[Checked]) -> Vec<Remark> {
        let after = |what: &str, steps: usize| {
            let index = steps.checked_sub(1);
            Remark {
                text: format!("{what}{}", if index.is_some() { ", after" } else { "" }),
                index,
            }
        };
        let mut notes = Vec::new();
        let mut liberties = checked.iter().filter(|it| it.takes_liberty);
        if let Some(first) = liberties.next() {
            let text = match liberties.count() {
                0 => "LLVM takes a known liberty at".to_owned(),
                more => format!("LLVM takes a known liberty in {} steps, first at", more + 1),
            };
            notes.push(Remark { text, index: Some(first.index) });
        }
        if let Some(unread) = &self.first_unread {
            notes.push(after(&format!("{} was not read", unread.name), unread.steps_before));
        }
        notes.extend(self.cut_off.iter().map(|how| after(how, self.steps.len())));
        notes
    }
}

impl Skipped {
    fn line(self) -> Option<String> {
        let kinds = [
            (self.loops, "of loops"),
            (self.machine, "of machine code"),
            (self.first, "with nothing before"),
            (self.too_large, "over the input limit"),
            (self.unreadable, "unreadable"),
        ];
        let some = kinds.iter().filter(|(count, _)| *count > 0);
        let counts: Vec<_> = some.map(|(count, kind)| format!("{count} {kind}")).collect();
        (!counts.is_empty()).then(|| format!("skipped dumps: {}", counts.join(", ")))
    }
}
