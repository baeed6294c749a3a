//! Shrinks code while it still shows a problem.
//!
//! The search runs the passes of [`irpad_passes::delta`] and asks a judge about each result.
//! A candidate is judged as it reads back from its text, which is all that the user will have.

mod blame;
mod judge;
mod matching;
mod search;

use std::fmt;
use std::ops::ControlFlow;

use irpad_ir::Module;
use irpad_passes::Invocation;
use serde::{Deserialize, Serialize};

use crate::load::load;
use crate::locate::{Locator, convert};
use crate::{CHECK_BUDGET, Diagnostic, Request, Severity, Subject};
use judge::Judge;
use search::Search;

/// What to shrink, and what must stay. Start from [`Task::default`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Task {
    /// How to read the sources, and the pipeline to run.
    pub request: Request,
    /// What every candidate must still show.
    pub condition: Condition,
    /// The steps that the check of each function of a candidate may take.
    pub budget: u64,
    /// Leave the pipeline as it is.
    pub keep_pipeline: bool,
}

/// The problem that a candidate must still show.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Condition {
    /// Reading it or a step of the pipeline gives a diagnostic whose message or rule has this text.
    Diagnostic(String),
    /// The target differs from the source; else a step of the pipeline differs; else a
    /// `@tgtX` differs from its `@srcX`.
    Differs,
}

/// The best so far, and how the search is going.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Reduction {
    /// The smallest source that shows the problem.
    pub source: String,
    /// Set if two sources were given.
    pub later_source: Option<String>,
    /// What is left of the pipeline.
    pub pipeline: String,
    /// Of this result.
    pub size: Size,
    /// Of the input, as irpad prints it.
    pub original_size: Size,
    /// What is being tried, such as `dropping instructions`.
    pub trying: String,
    /// How many candidates have been judged.
    pub candidates: u64,
}

/// Of the sources together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Size {
    /// How many steps the pipeline has.
    pub passes: usize,
    /// How many instructions the functions have.
    pub instructions: usize,
    /// The length of the text.
    pub bytes: usize,
}

/// Why a watcher is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// There is a new best. The first is the input itself.
    Improved,
    /// A candidate is about to be judged.
    Trying,
}

/// Follows a search, and ends it with `Break`.
pub type Watcher<'a> = &'a mut dyn FnMut(Event, &Reduction) -> ControlFlow<()>;

/// Says whether a module's text shows the problem.
pub type Test<'a> = &'a mut dyn FnMut(&[u8]) -> bool;

/// Why there is nothing to reduce.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Refusal {
    /// A source or the pipeline has these errors.
    Invalid(Vec<Diagnostic>),
    /// The input does not show the problem. This says what it shows instead.
    NotShown(String),
    /// The input shows the problem, but no longer does once it has been read and printed.
    OnlyAsWritten,
}

impl Default for Task {
    fn default() -> Self {
        let (request, condition) = (Request::default(), Condition::Differs);
        Self { request, condition, budget: CHECK_BUDGET, keep_pipeline: false }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid(_) => formatter.write_str(
                "the input is invalid, and only valid IR can be reduced, since every candidate \
                 must pass the verifier",
            ),
            Self::NotShown(why) => write!(formatter, "the input does not show the problem: {why}"),
            Self::OnlyAsWritten => formatter.write_str(
                "the input shows the problem only as it is written, and not as irpad prints it: \
                 without comments, and with old spellings brought up to date",
            ),
        }
    }
}

/// Shrinks `source`, and `target` if there is one, while the task's condition holds. With `target`
/// no pipeline is run. Gives the best that was found, also if the watcher ends the search.
pub fn reduce(
    source: &[u8],
    target: Option<&[u8]>,
    task: &Task,
    watcher: Watcher,
) -> Result<Reduction, Refusal> {
    let sources = Vec::from_iter([source].into_iter().chain(target));
    let pipeline = if target.is_some() { "" } else { &task.request.pipeline };
    let (mut case, diagnostics) = Case::read(&sources, pipeline, &task.request)?;
    let judge = match &task.condition {
        Condition::Diagnostic(text) => Judge::Diagnostic(text),
        Condition::Differs if case.pipeline.is_empty() => {
            Judge::of_versions(&mut case, &sources, task)?
        }
        Condition::Differs => Judge::of_steps(&case, task)?,
    };
    let mut search = Search::new(judge, task, watcher);
    search.start(&sources, case, &diagnostics)?;
    Ok(search.finish())
}

/// Shrinks `source` while `test` holds of its text. No pipeline is run.
pub fn reduce_with(
    source: &[u8],
    request: &Request,
    test: Test,
    watcher: Watcher,
) -> Result<Reduction, Refusal> {
    let (case, diagnostics) = Case::read(&[source], "", request)?;
    let task = Task { request: request.clone(), ..Task::default() };
    let mut search = Search::new(Judge::Test(test), &task, watcher);
    search.start(&[source], case, &diagnostics)?;
    Ok(search.finish())
}

/// One or two valid modules, and the passes to run on them.
#[derive(Clone, Default)]
struct Case {
    modules: Vec<Module>,
    pipeline: Vec<Invocation>,
}

impl Case {
    /// Also gives the warnings of the parser and the verifier.
    fn read(
        sources: &[&[u8]],
        pipeline: &str,
        request: &Request,
    ) -> Result<(Self, Vec<irpad_ir::Diagnostic>), Refusal> {
        let (mut case, mut diagnostics, mut errors) = (Self::default(), Vec::new(), Vec::new());
        let mut reject = |diagnostics: Vec<irpad_ir::Diagnostic>, subject, text| {
            let mut locator = Locator::new(text);
            let all = diagnostics.into_iter().map(|it| convert(it, subject, &mut locator));
            errors.extend(all.filter(|it| it.severity == Severity::Error));
        };
        match crate::opt_command::steps(pipeline) {
            Ok(steps) => case.pipeline = steps,
            Err(diagnostics) => reject(diagnostics, Subject::Pipeline, pipeline.as_bytes()),
        }
        for (source, subject) in sources.iter().zip([Subject::Source, Subject::LaterSource]) {
            match load(source, request) {
                (Some(module), found) => {
                    case.modules.push(module);
                    diagnostics.extend(found);
                }
                (None, diagnostics) => reject(diagnostics, subject, source),
            }
        }
        if errors.is_empty() { Ok((case, diagnostics)) } else { Err(Refusal::Invalid(errors)) }
    }

    fn pipeline_text(&self) -> String {
        self.pipeline.iter().map(Invocation::to_string).collect::<Vec<_>>().join(",")
    }

    fn texts(&self) -> Vec<String> {
        self.modules.iter().map(Module::print).collect()
    }

    fn size(&self, texts: &[String]) -> Size {
        let bodies = self.modules.iter().flat_map(Module::bodies);
        Size {
            passes: self.pipeline.len(),
            instructions: bodies.map(|(_, body)| body.all_insts().count()).sum(),
            bytes: texts.iter().map(String::len).sum(),
        }
    }
}
