//! `irpad reduce`

mod program;
mod terminal;

use std::ffi::OsString;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitStatus;

use clap::{ArgGroup, Args};
use irpad_engine::reduce::{Condition, Reduction, Refusal, Task, Watcher, reduce, reduce_with};
use irpad_engine::{INPUT_LIMIT, Subject, Verdict, log};

use crate::failure::{Failure, misuse};
use crate::files::{self, Source, Stream};
use crate::input::{Input, check_pipeline};
use crate::render;
use program::Program;
use terminal::{Interrupt, Progress};

#[derive(Args)]
#[command(group(ArgGroup::new("condition").required(true)))]
pub struct Reduce {
    #[command(flatten)]
    input: Input,
    /// The target, to reduce along with FILE
    #[arg(conflicts_with_all = ["error", "test"])]
    after: Option<PathBuf>,
    /// Keep a diagnostic whose message or rule has this text
    #[arg(long, value_name = "TEXT", group = "condition", allow_hyphen_values = true)]
    error: Option<String>,
    /// Keep the verdict 'differs': of a pass, of AFTER, of @tgt, or of a step in a log
    #[arg(long, group = "condition")]
    differs: bool,
    /// Keep this program exiting 0 when it is given the candidate's path
    #[arg(long, value_name = "PROGRAM", group = "condition")]
    test: Option<PathBuf>,
    /// An argument for the program, before the path
    #[arg(long, value_name = "ARG", conflicts_with_all = ["error", "differs"], allow_hyphen_values = true)]
    test_arg: Vec<OsString>,
    /// Do not trim the pipeline
    #[arg(long)]
    keep_passes: bool,
    /// The steps that each function of a candidate may take [default: as for check]
    #[arg(long, value_name = "N")]
    budget: Option<u64>,
    /// Write the result here, not to standard output; give it twice for two versions
    #[arg(short, value_name = "OUT")]
    output: Vec<PathBuf>,
}

pub fn run(arguments: Reduce) -> Result<(), Failure> {
    arguments.validate()?;
    let mut task = Task::default();
    task.request = arguments.input.request();
    task.condition = arguments.error.clone().map_or(Condition::Differs, Condition::Diagnostic);
    task.budget = arguments.budget.unwrap_or(task.budget);
    task.keep_pipeline = arguments.keep_passes;
    check_pipeline(&task.request)?;
    let (source, target) = read(&arguments, &mut task)?;
    if ![0, 1 + target.iter().count()].contains(&arguments.output.len()) {
        return Err(misuse("give -o once for one module, and twice for two versions"));
    }

    let (interrupt, mut progress) = (Interrupt::catch()?, Progress::new());
    let watcher: Watcher = &mut |_, best| {
        progress.show(best);
        interrupt.signal().map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
    };
    let (outcome, remark) = match &arguments.test {
        Some(path) => {
            let mut program = Program::new(path, &arguments.test_arg, &interrupt)?;
            let outcome = reduce_with(
                &source.bytes,
                &task.request,
                &mut |text| program.passes(text),
                watcher,
            );
            (outcome, program.last)
        }
        None => {
            let target = target.as_ref().map(|target| &target.bytes[..]);
            (reduce(&source.bytes, target, &task, watcher), None)
        }
    };
    progress.clear();
    let stopped = interrupt.signal().map(|signal| Failure::Status(128 + signal));
    let best = match outcome {
        Ok(best) => best,
        Err(refusal) => {
            return Err(stopped.unwrap_or_else(|| explain(refusal, remark, &source, target)));
        }
    };
    write(&best, &arguments)?;
    let stage = if stopped.is_some() { "interrupted" } else { "done" };
    render::note(&format!("{stage}: {}", summary(&best)));
    if best.size.passes < best.original_size.passes {
        render::note(&format!("the pipeline is now '{}'", best.pipeline));
    }
    stopped.map_or(Ok(()), Err)
}

impl Reduce {
    fn validate(&self) -> Result<(), Failure> {
        let has_passes = !self.input.passes.is_empty();
        if has_passes && self.after.is_some() {
            Err(misuse("give either passes or a second file, not both"))
        } else if has_passes && self.test.is_some() {
            Err(misuse("the program of --test runs the passes itself, so give no passes here"))
        } else if self.error.as_ref().is_some_and(String::is_empty) {
            Err(misuse("--error needs the text to look for"))
        } else if matches!(&self.output[..], [first, second] if files::are_one_file(first, second))
        {
            Err(misuse("both -o name the same file, which would keep only one version"))
        } else {
            Ok(())
        }
    }
}

/// The one or two modules to reduce. A log gives those of its guilty step.
fn read(arguments: &Reduce, task: &mut Task) -> Result<(Source, Option<Source>), Failure> {
    let mut stream = Stream::open(arguments.input.file.as_deref())?;
    if arguments.after.is_some() || !log::is_log(stream.peek(log::SNIFF_LENGTH)?) {
        let target = arguments.after.as_deref().map(|path| files::read(Some(path)));
        let (source, version) = (stream.read_all()?, &mut task.request.llvm_version);
        *version = version.or(source.release.filter(|_| target.is_none()));
        return Ok((source, target.transpose()?));
    }
    if !arguments.differs || !arguments.input.passes.is_empty() {
        return Err(misuse("a log of dumps takes --differs, and no passes"));
    }
    let mut reader = log::Reader::new(INPUT_LIMIT);
    stream.for_each_chunk(|chunk| reader.feed(chunk))?;
    let (log, budget) = (reader.finish(), arguments.budget.unwrap_or(log::STEP_BUDGET));
    let Some((index, pair)) = guilty_step(&log, budget).and_then(|it| Some((it, log.pair(it)?)))
    else {
        let refusal = Refusal::NotShown("no step of the log differs".to_owned());
        return Err(Failure::Message(refusal.to_string()));
    };
    render::note(&format!("reducing step {}, {}", index + 1, log.summary().steps[index].pass));
    task.request.fragment = true;
    let source = |name: &str, text: String| Source {
        name: name.to_owned(),
        bytes: text.into(),
        release: None,
    };
    Ok((source("<before>", pair.before), Some(source("<after>", pair.after))))
}

/// The first step that differs, or else the first that would but for a doubt.
fn guilty_step(log: &log::Log, budget: u64) -> Option<usize> {
    let mut suspect = None;
    for (index, _) in log.summary().steps.iter().enumerate().filter(|(_, step)| step.changed) {
        let found = log.examine(index, budget)?;
        if found.check.verdict == Verdict::Differs {
            return Some(index);
        }
        suspect = suspect.or(found.is_suspect.then_some(index));
    }
    suspect
}

/// `last` is how the last run of the user's program went.
fn explain(
    refusal: Refusal,
    last: Option<Result<ExitStatus, String>>,
    source: &Source,
    target: Option<Source>,
) -> Failure {
    if let Refusal::Invalid(errors) = &refusal {
        let target = target.iter().map(|target| (target, Subject::LaterSource));
        for (source, subject) in [(source, Subject::Source)].into_iter().chain(target) {
            let own: Vec<_> = errors.iter().filter(|it| it.subject == subject).cloned().collect();
            render::diagnostics(&own, &source.name, &source.bytes);
        }
    }
    Failure::Message(match last {
        Some(Err(message)) => message,
        Some(Ok(status)) if !status.success() => format!("{refusal} ({status})"),
        _ => refusal.to_string(),
    })
}

fn write(best: &Reduction, arguments: &Reduce) -> Result<(), Failure> {
    let mut source = best.source.clone();
    // The module alone would not say which of the passes it is for.
    if best.size.passes < best.original_size.passes && !best.pipeline.is_empty() {
        source.insert_str(0, &format!("; RUN: irpad opt -passes='{}' %s\n", best.pipeline));
    }
    let whole = match &best.later_source {
        Some(target) => format!("{source}\n; ---------- the target ----------\n\n{target}"),
        None => source.clone(),
    };
    if arguments.output.is_empty() {
        return files::write(None, whole.as_bytes());
    }
    let outputs = arguments.output.iter().zip([&source].into_iter().chain(&best.later_source));
    let written = files::write_together(outputs.map(|(path, text)| (&**path, text.as_bytes())));
    // The result may have taken hours, so it goes to standard output rather than being lost.
    if let Err(Failure::Message(_)) = written {
        let _ = files::write(None, whole.as_bytes());
    }
    written
}

fn summary(best: &Reduction) -> String {
    let (from, to, count) = (best.original_size, best.size, best.candidates);
    format!(
        "instructions {} -> {}, bytes {} -> {}, candidates {count}",
        from.instructions, to.instructions, from.bytes, to.bytes
    )
}
