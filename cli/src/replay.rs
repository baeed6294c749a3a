//! `irpad replay`

use std::path::PathBuf;

use clap::Args;
use irpad_engine::link::Trial;
use irpad_engine::timeline::Timeline;
use irpad_engine::{Launch, Severity, Subject};

use crate::failure::{Failure, misuse};
use crate::input::{Input, check_pipeline};
use crate::{files, render};

#[derive(Args)]
pub struct Replay {
    #[command(flatten)]
    source: Input,
    /// The target [default: the result of the passes, else @tgt]
    after: Option<PathBuf>,
    /// The arguments, the memory and what callees do, one on each line
    #[arg(long, value_name = "TEXT")]
    input: String,
    /// The source's function
    #[arg(long = "fn", value_name = "NAME")]
    function: Option<String>,
    /// Run the versions before and after this step [default: before the first and after the last]
    #[arg(long, value_name = "N")]
    step: Option<usize>,
    /// What iN stands for
    #[arg(long, value_name = "N")]
    width: Option<u32>,
}

pub fn run(arguments: Replay) -> Result<(), Failure> {
    let mut request = arguments.source.request();
    request.width = arguments.width;
    if arguments.after.is_some() && !request.pipeline.is_empty() {
        return Err(misuse("give either passes or a second file, not both"));
    }
    check_pipeline(&request)?;
    let source = files::read(arguments.source.file.as_deref())?;
    let target = arguments.after.as_deref().map(|path| files::read(Some(path))).transpose()?;
    let (report, timeline) = match &target {
        Some(target) => Timeline::of_pair(&source.bytes, &target.bytes, &request),
        None => Timeline::of_pipeline(&source.bytes, &request, &|| 0.0),
    };
    for diagnostic in report.diagnostics.iter().filter(|it| it.severity == Severity::Error) {
        let file = target.as_ref().filter(|_| diagnostic.subject == Subject::LaterSource);
        let file = file.unwrap_or(&source);
        render::diagnostics(std::slice::from_ref(diagnostic), &file.name, &file.bytes);
    }
    let timeline = timeline.ok_or(Failure::Rejected)?;
    let versions = match arguments.step {
        None => [0, timeline.last()],
        Some(step) if (1..=timeline.last()).contains(&step) => [step - 1, step],
        Some(step) => return Err(misuse(&format!("there is no step {step}"))),
    };
    let name = arguments.function.map(|name| format!("@{}", name.trim_start_matches('@')));
    let defined = timeline.functions(versions[0], versions[1]);
    if let Some(name) = name.as_ref().filter(|&name| defined.iter().all(|it| it.name != *name)) {
        return Err(misuse(&format!("the module defines no function '{name}'")));
    }
    let trial = Trial { function: name, input: arguments.input + "\n", ..Trial::default() };
    let runs = timeline.try_out(versions, &trial, Launch::default().budget);
    let lines = runs.map_err(|why| misuse(&why))?.lines();
    files::write(None, (lines.join("\n") + "\n").as_bytes())
}
