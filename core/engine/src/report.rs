//! What a run gives back.

use serde::{Deserialize, Serialize};

use crate::{Graph, Listing};

/// The outcome of one request.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Report {
    /// The module after the last step that succeeded; `None` if the request was rejected.
    pub output: Option<String>,
    /// The module as it was read, if the request asked for changes.
    pub input: Option<String>,
    /// All that reading, verifying and the steps had to say, in that order.
    pub diagnostics: Vec<Diagnostic>,
    /// The steps that ran, including one that failed.
    pub steps: Vec<Step>,
    /// The pipeline of a `; RUN:` line in the source.
    pub offered_pipeline: Option<String>,
    /// A sentence for each thing that the `; RUN:` lines ask of opt and that pipeline leaves out.
    #[serde(default)]
    pub not_offered: Vec<String>,
}

/// One pass of the pipeline, after it ran.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Step {
    /// The pass's name, without options.
    pub pass: String,
    /// The pass as a pipeline spells it, options included.
    pub text: String,
    /// It edited the module.
    pub changed: bool,
    /// The step's result was invalid or too large, and was discarded.
    pub failed: bool,
    /// How long it took, by the caller's clock.
    pub milliseconds: f64,
    /// The module after a step that changed it, if the request asked for changes.
    pub output: Option<String>,
    /// What a step that prints an analysis found.
    #[serde(default)]
    pub listings: Vec<Listing>,
    /// What a step that draws made.
    #[serde(default)]
    pub graphs: Vec<Graph>,
}

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Severity {
    /// The input is invalid, a step failed, or a target's rule is broken.
    Error,
    /// The work went on, but its result may be a surprise.
    Warning,
    /// A pass explains what it did.
    Remark,
}

/// The text that a diagnostic's locations point into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Subject {
    /// The source, or the first of two.
    Source,
    /// The second of two sources that are checked against each other.
    LaterSource,
    /// [`Request::pipeline`](crate::Request::pipeline).
    Pipeline,
}

/// One message about the source or the pipeline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// What is the matter, without the position.
    pub message: String,
    /// The text that its locations are in.
    pub subject: Subject,
    /// Where it is, unless it is about no one place.
    pub location: Option<Location>,
    /// Where the instruction in question stands in [`Report::output`], if it is still there.
    pub output_location: Option<Location>,
    /// Other places that explain it.
    pub notes: Vec<Note>,
    /// What to do about it.
    pub help: Option<String>,
    /// The index in [`Report::steps`] of the step that said it.
    pub step: Option<usize>,
    /// Set when a target's rule is broken by IR that is otherwise valid.
    pub finding: Option<Finding>,
    /// An edit that a front end can offer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remedy: Option<Remedy>,
}

/// An edit that removes the cause of a diagnostic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Remedy {
    /// Start the pipeline with `strip-optnone`.
    DropOptnone,
}

/// A second place that a diagnostic points at.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Note {
    /// What this place has to do with it.
    pub message: String,
    /// In the same text as the diagnostic.
    pub location: Location,
}

/// The rule behind a finding of `igc-verify`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Finding {
    /// A short stable name, such as `lane-count`.
    pub rule: String,
    /// The rule is irpad's own: IGC's verifier lets this through.
    pub ours: bool,
    /// The pass that removes the violation, if there is one.
    pub removed_by: Option<String>,
    /// In a [timeline](crate::timeline)'s report, the index of the step that made the violation,
    /// unless the input has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub introduced_by: Option<usize>,
}

/// A range of text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Location {
    /// Byte offset of the first byte.
    pub start: usize,
    /// Byte offset just past the last byte.
    pub end: usize,
    /// Line of `start`, from 1.
    pub line: usize,
    /// Column of `start` in characters, from 1.
    pub column: usize,
}
