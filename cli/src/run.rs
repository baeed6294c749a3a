//! `irpad run`

use std::io::{self, BufWriter, Write};

use irpad_engine::{Ending, Execution, Launch, Severity, Traced};

use crate::arguments::Run;
use crate::{Failure, files, opt, render};

/// What a shell reports of a process that `abort` has ended.
const ABORTED: u8 = 134;

pub fn run(arguments: Run) -> Result<(), Failure> {
    let request = arguments.input.request();
    opt::check_pipeline(&request)?;
    let mut launch = Launch::default();
    launch.function = arguments.function;
    launch.arguments = arguments.arguments;
    launch.global_size = arguments.global_size;
    launch.local_size = arguments.local_size;
    launch.trace = arguments.trace;
    launch.budget = arguments.budget;

    let source = files::read(arguments.input.file.as_deref())?;
    let execution = irpad_engine::interpret(&source.bytes, &request, &launch);
    // Standard error may be closed, and there is then nobody to tell.
    let _ = print_trace(&execution.trace, &source.name);
    let written = files::write(None, &output(&execution));
    let _ = io::stderr().write_all(&execution.stderr);
    render::diagnostics(&execution.diagnostics, &source.name, &source.bytes);
    written?;
    match status(&execution) {
        0 => Ok(()),
        status => Err(Failure::Status(status)),
    }
}

/// What the program wrote, and then its result and its buffers, each on a line.
fn output(execution: &Execution) -> Vec<u8> {
    let buffers = execution.buffers.iter().map(|it| format!("{} = {}", it.name, it.contents));
    let mut output = execution.stdout.clone();
    for line in execution.result.iter().cloned().chain(buffers) {
        output.extend(output.last().is_some_and(|&last| last != b'\n').then_some(b'\n'));
        output.extend(line.bytes().chain([b'\n']));
    }
    output
}

fn status(execution: &Execution) -> u8 {
    let has_findings = execution.diagnostics.iter().any(|it| it.severity == Severity::Error);
    match execution.ending {
        Ending::Returned | Ending::Exited(0) => has_findings.into(),
        Ending::Exited(status) => status as u8,
        Ending::Aborted => ABORTED,
        Ending::BadLaunch => 2,
        Ending::Unsupported | Ending::OutOfSteps | Ending::OutOfMemory => 3,
        _ => 1,
    }
}

fn print_trace(trace: &[Traced], file: &str) -> io::Result<()> {
    let mut log = BufWriter::new(io::stderr().lock());
    trace.iter().try_for_each(|Traced { location, name, value, work_item, .. }| {
        let item = work_item.map(|[x, y, z]| format!("({x}, {y}, {z}) ")).unwrap_or_default();
        writeln!(log, "{file}:{}:{}: {item}{name} = {value}", location.line, location.column)
    })
}
