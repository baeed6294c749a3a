//! Another compiler's dumps, as steps that can be compared and checked.
//!
//! A [`Reader`] cuts a log into dumps and those into items, each of which is kept once. Nothing is
//! parsed until a step's [`pair`](Log::pair) is asked for.
//!
//! ```
//! use irpad_engine::Verdict;
//! use irpad_engine::log::Reader;
//!
//! let mut reader = Reader::new(irpad_engine::INPUT_LIMIT);
//! reader.feed(b"*** IR Dump Before InstCombinePass on f ***\n");
//! reader.feed(b"define i8 @f(i8 %x) {\n  %y = sdiv i8 %x, 2\n  ret i8 %y\n}\n");
//! reader.feed(b"*** IR Dump After InstCombinePass on f ***\n");
//! reader.feed(b"define i8 @f(i8 %x) {\n  %y = ashr i8 %x, 1\n  ret i8 %y\n}\n");
//! let log = reader.finish();
//! assert_eq!(log.summary().steps[0].pass, "InstCombinePass");
//! assert_eq!(log.examine(0, 100_000).unwrap().check.verdict, Verdict::Differs);
//! ```

mod banner;
mod conclusion;
mod coverage;
mod detach;
pub(crate) mod doubt;
mod dump;
mod examine;
mod files;
mod history;
mod line;
mod reader;
mod runs;
mod slice;
mod store;
mod words;

use serde::{Deserialize, Serialize};

pub use conclusion::{Checked, Conclusion, Outcome, Remark};
use coverage::Coverage;
pub use examine::Examination;
pub use reader::{Reader, SNIFF_LENGTH, is_log};
use store::{Store, Version};

use crate::Request;

/// A budget for [`Log::examine`] that suits a log of hundreds of steps.
pub const STEP_BUDGET: u64 = 2_000_000;

/// The steps of a log or of a series of files, and the code before and after each.
#[derive(Default)]
pub struct Log {
    summary: Summary,
    /// One for each of the summary's steps.
    changes: Vec<Change>,
    store: Store,
    coverage: Coverage,
}

/// What a log holds, without the code.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Summary {
    /// In the order of the log.
    pub steps: Vec<Step>,
    /// The dumps that made no step.
    pub skipped: Skipped,
    /// The first dump or file that is too large or unreadable, unless the log is cut off in it.
    pub first_unread: Option<Unread>,
    /// Set if the log stops short, or cannot be read to its end: a sentence that says why.
    pub cut_off: Option<String>,
}

/// A dump or a file whose code is lost.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Unread {
    /// Such as `the dump of GVNPass`.
    pub name: String,
    /// How many steps come before it.
    pub steps_before: usize,
}

/// One run of a pass.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Step {
    /// As the log spells it, or the part of a file's name that tells it from the others.
    pub pass: String,
    /// With its `@`. `None` if the pass ran on the module or on several functions.
    pub function: Option<String>,
    /// The code after it is not the code before it.
    pub changed: bool,
    /// How many other passes ran between the two dumps, and may have made the change.
    pub hidden_passes: usize,
}

impl Step {
    /// Such as `GVNPass on @f`.
    pub fn title(&self) -> String {
        self.function.iter().fold(self.pass.clone(), |pass, it| format!("{pass} on {it}"))
    }

    /// The stage of IGC's pipeline, if the step is named after its dumps.
    pub fn stage(&self) -> Option<&str> {
        Some(files::stage_and_pass(self.pass.rsplit(" + ").next()?)?.0)
    }

    /// The pass without what IGC puts before it: `SROA` for `0021_Unify_after_SROA`.
    pub fn name(&self) -> String {
        let name = |dump| files::stage_and_pass(dump).map_or(dump, |it| it.1);
        self.pass.split(" + ").map(name).collect::<Vec<_>>().join(" + ")
    }
}

/// How many dumps are not steps, and why.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Skipped {
    /// They show only a loop's blocks.
    pub loops: usize,
    /// They show machine code.
    pub machine: usize,
    /// They are the first to show their function or module, so there is nothing to compare with.
    pub first: usize,
    /// They are over the input limit.
    pub too_large: usize,
    /// They are cut short, or hold no IR.
    pub unreadable: usize,
}

/// The code before and after a step, as two modules that need nothing else. If a difference between
/// them would not show a fault of the pass, a comment at the top of each says why, and the check of
/// a pair heeds it. Another lets through the liberties that LLVM knowingly takes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pair {
    /// What the pass was given.
    pub before: String,
    /// What the pass left.
    pub after: String,
}

/// Where the two sides of a step are.
enum Change {
    Dumps(Dumps),
    Files([store::Text; 2]),
}

struct Dumps {
    versions: [Version; 2],
    /// The functions that the pass ran on; none if it ran on the module.
    functions: Vec<store::Text>,
    is_interprocedural: bool,
    /// The two dumps are those before and after one run of the pass.
    is_bracketed: bool,
    /// What the order of the dumps gives reason to doubt.
    doubt: Option<doubt::Doubt>,
}

impl Log {
    /// The steps, and what was skipped.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// `step` is an index into the summary's steps; `None` if it is out of range.
    pub fn pair(&self, step: usize) -> Option<Pair> {
        let (texts, doubt, lacks_scope) = match self.changes.get(step)? {
            Change::Dumps(dumps) => {
                let (texts, doubt) = slice::pair(&self.store, dumps, self.coverage.is_complete());
                (texts, doubt, !dumps.versions.iter().all(Version::is_whole))
            }
            Change::Files(files) => {
                let (texts, doubt) = files::pair(files.map(|file| &self.store[file]));
                let hidden = self.summary.steps[step].hidden_passes;
                (texts, doubt.or((hidden > 0).then_some(doubt::Doubt::Hidden(hidden))), false)
            }
        };
        let comment =
            doubt.map(|doubt| doubt.comment(lacks_scope)).unwrap_or_default() + doubt::LIBERTIES;
        let [before, after] = texts.map(|text| comment.clone() + &text);
        Some(Pair { before, after })
    }

    /// Checks the step's pair as [`check_against`](crate::check_against) does, and measures it.
    pub fn examine(&self, step: usize, budget: u64) -> Option<Examination> {
        self.examine_with(step, &Request::default(), budget)
    }

    /// The same, with the request's [`disable_undef_input`](Request::disable_undef_input).
    pub fn examine_with(&self, step: usize, request: &Request, budget: u64) -> Option<Examination> {
        let (pair, change) = (self.pair(step)?, &self.changes[step]);
        let is_local = matches!(change, Change::Dumps(dumps) if !dumps.is_interprocedural);
        Some(examine::examine(&pair, &self.summary.steps[step], !is_local, request, budget))
    }
}
