//! `irpad test`

use std::ops::Range;
use std::path::{Path, PathBuf};

use annotate_snippets::Level;
use clap::Args;
use irpad_engine::lit::{self, Outcome, RunLine, TestReport};
use irpad_engine::text::without_bom;

use crate::failure::Failure;
use crate::files::{self, Source};
use crate::render;

#[derive(Args)]
pub struct Test {
    /// The tests; '-' is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// First rewrite each test's CHECK lines from what its RUN lines print
    #[arg(long)]
    update: bool,
}

/// Worst last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Passed,
    Unsupported,
    Failed,
}

pub fn run(arguments: Test) -> Result<(), Failure> {
    let mut worst = Status::Passed;
    for path in &arguments.files {
        worst = worst.max(match run_one(path, arguments.update) {
            Err(Failure::Message(message)) => {
                render::error(&message);
                Status::Failed
            }
            status => status?,
        });
    }
    match worst {
        Status::Passed => Ok(()),
        Status::Unsupported => Err(Failure::Status(3)),
        Status::Failed => Err(Failure::Rejected),
    }
}

fn run_one(path: &Path, updates: bool) -> Result<Status, Failure> {
    let mut test = files::read(Some(path))?;
    if updates {
        let refused = |reason| Failure::Message(format!("{} is not updated: {reason}", test.name));
        test.bytes = lit::update(&test.bytes).map_err(refused)?;
        files::write(Some(path), &test.bytes)?;
        // Standard output has the test.
        if path == Path::new("-") {
            return Ok(Status::Passed);
        }
    }
    let report = lit::run(&test.bytes);
    if report.lines.is_empty() {
        return Err(Failure::Message(format!("{} has no RUN line", test.name)));
    }
    let say = |text: String| files::write(None, (text + "\n").as_bytes());
    for RunLine { line, command, outcome, .. } in &report.lines {
        let place = format!("{}:{line}", test.name);
        match outcome {
            Outcome::Passed => say(format!("PASS: {place}: {command}"))?,
            Outcome::Unsupported(reason) => say(format!("UNSUPPORTED: {place}: {reason}"))?,
            Outcome::Failed(_) if report.is_expected_to_fail => {
                say(format!("XFAIL: {place}: {command}"))?
            }
            Outcome::Failed(failure) => {
                say(format!("FAIL: {place}: {command}"))?;
                show(failure, &test);
            }
        }
    }
    let status = status_of(&report);
    if report.is_expected_to_fail && status == Status::Failed {
        say(format!("XPASS: {}: it says XFAIL, and every line passes", test.name))?;
    }
    Ok(status)
}

fn status_of(report: &TestReport) -> Status {
    let statuses = report.lines.iter().map(|line| match line.outcome {
        Outcome::Passed => Status::Passed,
        Outcome::Unsupported(_) => Status::Unsupported,
        Outcome::Failed(_) => Status::Failed,
    });
    match statuses.max().unwrap_or(Status::Failed) {
        Status::Passed if report.is_expected_to_fail => Status::Failed,
        Status::Failed if report.is_expected_to_fail => Status::Passed,
        status => status,
    }
}

fn show(failure: &lit::Failure, test: &Source) {
    match failure.line.and_then(|line| line_range(&test.bytes, line)) {
        Some(range) => render::at(Level::ERROR, &failure.message, range, &test.name, &test.bytes),
        None => render::error(&failure.message),
    }
    let output = failure.output.as_bytes();
    if let Some(range) = failure.output_line.and_then(|line| line_range(output, line)) {
        render::at(Level::NOTE, "the nearest line of the output", range, "<output>", output);
    }
}

/// Without the space around it.
fn line_range(text: &[u8], number: usize) -> Option<Range<usize>> {
    let mut lines = without_bom(text).split_inclusive(|&byte| byte == b'\n');
    let line = lines.nth(number - 1)?.trim_ascii_start();
    let start = text.len() - lines.map(<[u8]>::len).sum::<usize>() - line.len();
    Some(start..start + line.trim_ascii_end().len())
}
