//! `irpad reduce`

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use std::{fs, thread};

use clap::{ArgGroup, Args};
use irpad_engine::reduce::{Condition, Reduction, Refusal, Task, Watcher, reduce, reduce_with};
use irpad_engine::{CHECK_BUDGET, Subject};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::arguments::Input;
use crate::files::{self, Source};
use crate::{Failure, opt, render};

#[derive(Args)]
#[command(group(ArgGroup::new("condition").required(true)))]
pub struct Reduce {
    #[command(flatten)]
    input: Input,
    /// The later code, to reduce along with FILE
    #[arg(conflicts_with_all = ["error", "test"])]
    after: Option<PathBuf>,
    /// Keep a diagnostic whose message or rule has this text
    #[arg(long, value_name = "TEXT", group = "condition", allow_hyphen_values = true)]
    error: Option<String>,
    /// Keep the verdict 'differs': of a pass, of AFTER, or of @tgt against @src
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
    /// The most steps that the check of one candidate may take
    #[arg(long, value_name = "N", default_value_t = CHECK_BUDGET)]
    budget: u64,
    /// Write the result here, not to standard output; give it twice for two files
    #[arg(short, value_name = "OUT")]
    output: Vec<PathBuf>,
}

pub fn run(arguments: Reduce) -> Result<(), Failure> {
    if let Some(message) = arguments.misuse() {
        render::error(message);
        return Err(Failure::Status(2));
    }
    let mut task = Task::default();
    task.request = arguments.input.request();
    task.condition = arguments.error.clone().map_or(Condition::Differs, Condition::Diagnostic);
    (task.budget, task.keep_pipeline) = (arguments.budget, arguments.keep_passes);
    opt::check_pipeline(&task.request)?;
    let source = files::read(arguments.input.file.as_deref())?;
    let later = arguments.after.as_deref().map(|path| files::read(Some(path))).transpose()?;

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
            let later = later.as_ref().map(|later| &later.bytes[..]);
            (reduce(&source.bytes, later, &task, watcher), None)
        }
    };
    progress.clear();
    let stopped = interrupt.signal().map(|signal| Failure::Status(128 + signal));
    let best = match outcome {
        Ok(best) => best,
        Err(refusal) => {
            return Err(stopped.unwrap_or_else(|| explain(refusal, remark, &source, later)));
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
    fn misuse(&self) -> Option<&'static str> {
        let (has_passes, files) = (!self.input.passes.is_empty(), 1 + self.after.iter().count());
        if has_passes && self.after.is_some() {
            Some("give either passes or a second file, not both")
        } else if has_passes && self.test.is_some() {
            Some("the program of --test runs the passes itself, so give no passes here")
        } else if self.error.as_ref().is_some_and(String::is_empty) {
            Some("--error needs the text to look for")
        } else if !self.output.is_empty() && self.output.len() != files {
            Some("give -o once for each input file")
        } else {
            None
        }
    }
}

/// `last` is how the last run of the user's program went.
fn explain(
    refusal: Refusal,
    last: Option<Result<ExitStatus, String>>,
    source: &Source,
    later: Option<Source>,
) -> Failure {
    if let Refusal::Invalid(errors) = &refusal {
        let later = later.iter().map(|later| (later, Subject::LaterSource));
        for (source, subject) in [(source, Subject::Source)].into_iter().chain(later) {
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
        Some(later) => format!(
            "*** IR Dump At Start ***\n{source}*** IR Dump After change on [module] ***\n{later}"
        ),
        None => source.clone(),
    };
    if arguments.output.is_empty() {
        return files::write(None, whole.as_bytes());
    }
    let mut outputs = arguments.output.iter().zip([&source].into_iter().chain(&best.later_source));
    let written = outputs.try_for_each(|(path, text)| files::write(Some(path), text.as_bytes()));
    // The result may have taken hours.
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

/// One line on a terminal, rewritten as the search goes on.
struct Progress {
    is_wanted: bool,
    shown: Option<Instant>,
}

impl Progress {
    const PERIOD: Duration = Duration::from_millis(100);
    /// A line that wrapped could not be rewritten.
    const WIDTH: usize = 79;

    fn new() -> Self {
        Self { is_wanted: io::stderr().is_terminal(), shown: None }
    }

    fn show(&mut self, best: &Reduction) {
        if self.is_wanted && self.shown.is_none_or(|shown| shown.elapsed() >= Self::PERIOD) {
            self.shown = Some(Instant::now());
            let (size, trying) = (best.size, &best.trying);
            let line =
                format!("{} instructions, {} bytes; {trying}", size.instructions, size.bytes);
            let _ = write!(io::stderr(), "\r{line:0$.0$}", Self::WIDTH);
        }
    }

    fn clear(&self) {
        if self.shown.is_some() {
            let _ = write!(io::stderr(), "\r{:1$}\r", "", Self::WIDTH);
        }
    }
}

/// Notes Ctrl-C or a request to terminate, which would otherwise lose the result.
struct Interrupt(Arc<AtomicUsize>);

impl Interrupt {
    fn catch() -> Result<Self, Failure> {
        let caught = Arc::default();
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register_usize(signal, Arc::clone(&caught), signal as usize)
                .map_err(|error| Failure::Message(format!("cannot catch Ctrl-C: {error}")))?;
        }
        Ok(Self(caught))
    }

    fn signal(&self) -> Option<u8> {
        Some(self.0.load(Ordering::SeqCst) as u8).filter(|&signal| signal != 0)
    }
}

/// The user's test.
struct Program<'a> {
    command: Command,
    /// Holds the candidate, and goes with all that the program leaves beside it.
    folder: tempfile::TempDir,
    interrupt: &'a Interrupt,
    last: Option<Result<ExitStatus, String>>,
}

impl<'a> Program<'a> {
    const CANDIDATE: &'static str = "candidate.ll";

    fn new(path: &Path, arguments: &[OsString], interrupt: &'a Interrupt) -> Result<Self, Failure> {
        let folder = tempfile::Builder::new().prefix("irpad-reduce-").tempdir();
        let folder = folder.map_err(|error| {
            Failure::Message(format!("cannot make a temporary folder: {error}"))
        })?;
        // As with llvm-reduce, a bare name may be that of a file here.
        let mut command =
            Command::new(if path.is_file() { Path::new(".").join(path) } else { path.into() });
        command.args(arguments).arg(folder.path().join(Self::CANDIDATE));
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Self { command, folder, interrupt, last: None })
    }

    /// A program that was interrupted has not said anything, whatever its status.
    fn passes(&mut self, text: &[u8]) -> bool {
        let status = self.run(text).map_err(|error| {
            format!("cannot run {}: {error}", self.command.get_program().display())
        });
        let passes = status.as_ref().is_ok_and(ExitStatus::success);
        self.last = Some(status);
        passes && self.interrupt.signal().is_none()
    }

    fn run(&mut self, text: &[u8]) -> io::Result<ExitStatus> {
        fs::write(self.folder.path().join(Self::CANDIDATE), text)?;
        let (mut child, start) = (self.command.spawn()?, Instant::now());
        loop {
            if self.interrupt.signal().is_some() {
                child.kill()?;
                return child.wait();
            }
            if let Some(status) = child.try_wait()? {
                return Ok(status);
            }
            // Notices the end at most a twentieth late.
            let pause = start.elapsed() / 20;
            thread::sleep(pause.clamp(Duration::from_micros(200), Duration::from_millis(50)));
        }
    }
}
