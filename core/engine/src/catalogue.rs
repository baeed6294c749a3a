//! The pass table as plain data.

use irpad_ir::Intrinsic;
use irpad_passes::{Invocation, PASSES, PRESETS, Pass, Preset, outline_pipeline, parse_pipeline};
use serde::{Deserialize, Serialize};

use crate::opt_command::{outline, read_pipeline, steps};
use crate::run_line::offer;

/// A pass or a preset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct PassInfo {
    /// What a pipeline calls it.
    pub name: String,
    /// Other names that a pipeline may use.
    #[serde(default)]
    pub aliases: Vec<String>,
    /// A heading to list it under.
    #[serde(default)]
    pub group: String,
    /// What it does, in one line.
    pub summary: String,
    /// Where the pass comes from, and how ours differs. Empty for a preset.
    pub origin: String,
    /// What may stand between its angle brackets.
    pub options: Vec<PassOption>,
    /// It means nothing without one of its options.
    #[serde(default, rename = "needsOption")]
    pub needs_option: bool,
    /// The passes that a preset stands for.
    #[serde(default)]
    pub steps: Vec<String>,
    /// Modules that show it at work.
    #[serde(default)]
    pub examples: Vec<Example>,
}

/// A word that may stand between a pass's angle brackets. In `name=N`, `N` is any number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct PassOption {
    /// As a pipeline spells it.
    pub name: String,
    /// What it changes, in one line.
    pub summary: String,
}

/// A small module that shows what a pass does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Example {
    /// The passes to run on it.
    pub pipeline: String,
    /// What to look at.
    pub summary: String,
    /// The IR.
    pub source: String,
}

/// One step of a pipeline as it is written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PipelineItem {
    /// The pass with its options.
    pub text: String,
    /// It has no `~` before it, and so is run.
    pub is_on: bool,
    /// Set if it is one of the steps of a preset or of a wrapper such as `function(...)`.
    #[serde(default)]
    pub part_of: Option<Membership>,
}

/// A step's place in a piece of a pipeline that stands for several.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Membership {
    /// The piece as it is written.
    pub text: String,
    /// The step's index among those of the piece.
    pub index: usize,
    /// How many those are.
    pub count: usize,
    /// Whether the piece has the step on.
    pub is_on: bool,
}

/// The steps of a valid pipeline, with each preset's in its place.
pub fn pipeline_items(pipeline: &str) -> Option<Vec<PipelineItem>> {
    let steps = outline(pipeline).ok()?.into_iter();
    let item = |(step, is_on): (Invocation, _)| PipelineItem {
        text: step.to_string(),
        is_on,
        part_of: None,
    };
    let mut items: Vec<_> = steps.map(item).collect();
    let (passes, _) = read_pipeline(pipeline).ok()?;
    let mut depth = 0;
    let pieces = passes.split(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        c == ',' && depth == 0
    });
    let mut rest = &mut items[..];
    for text in pieces.map(str::trim) {
        let Ok(count) = outline_pipeline(text).map(|steps| steps.len()) else { break };
        let Some(own) = rest.split_off_mut(..count) else { break };
        for (index, item) in own.iter_mut().enumerate().filter(|_| count > 1 || text.contains('('))
        {
            item.part_of =
                Some(Membership { text: text.to_owned(), index, count, is_on: item.is_on });
        }
    }
    Some(items)
}

/// Whether the pipeline names a pass that is left out without the feature `all-passes`.
pub fn lacks_a_pass_of(pipeline: &str) -> bool {
    steps(pipeline).iter().flatten().any(|step| !step.pass.is_linked)
}

/// The name of each intrinsic, without `llvm.` and mangling, and a line on what it does.
pub fn glossary() -> impl Iterator<Item = (&'static str, &'static str)> {
    Intrinsic::all().map(|intrinsic| (intrinsic.name(), intrinsic.summary()))
}

/// Every pass that a pipeline can name.
pub fn passes() -> Vec<PassInfo> {
    let info = |pass: &Pass| PassInfo {
        name: pass.name.to_owned(),
        aliases: pass.aliases.iter().map(|&alias| alias.to_owned()).collect(),
        group: format!("{:?}", pass.group),
        summary: pass.summary.to_owned(),
        origin: pass.origin.to_owned(),
        options: options(pass.options),
        needs_option: pass.needs_option,
        steps: Vec::new(),
        examples: examples(pass.examples),
    };
    PASSES.iter().map(info).collect()
}

/// Every name that a pipeline can use for a run of passes.
pub fn presets() -> Vec<PassInfo> {
    let info = |preset: &Preset| PassInfo {
        name: preset.name.to_owned(),
        aliases: Vec::new(),
        group: "Presets".to_owned(),
        summary: preset.summary.to_owned(),
        origin: String::new(),
        options: options(preset.options),
        needs_option: false,
        steps: parse_pipeline(preset.name).iter().flatten().map(ToString::to_string).collect(),
        examples: examples(preset.examples),
    };
    PRESETS.iter().map(info).collect()
}

fn options(options: &[irpad_passes::PassOption]) -> Vec<PassOption> {
    let option = |option: &irpad_passes::PassOption| PassOption {
        name: option.name.to_owned(),
        summary: option.summary.to_owned(),
    };
    options.iter().map(option).collect()
}

fn examples(files: &[&str]) -> Vec<Example> {
    let example = |file: &&str| {
        let source = file.split_once('\n').map_or("", |(_run_line, rest)| rest);
        let comment: Vec<&str> = source.lines().map_while(|line| line.strip_prefix("; ")).collect();
        Example {
            pipeline: offer(file.as_bytes()).0.unwrap_or_default(),
            summary: comment.join(" "),
            source: source.to_owned(),
        }
    };
    files.iter().map(example).collect()
}
