//! `irpad run`

use std::io::{self, BufWriter, Write};

use clap::Args;
use irpad_engine::{Ending, Execution, Launch, Severity, Traced};

use crate::failure::Failure;
use crate::input::{Input, check_pipeline};
use crate::{files, render};

/// What a shell reports of a process that `abort` has ended.
const ABORTED: u8 = 134;

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    input: Input,
    /// The function to run [default: main, else the only kernel, else the only function]
    #[arg(long = "fn", value_name = "NAME")]
    function: Option<String>,
    /// How many work-items run a kernel, as N or X,Y,Z [default: one group]
    #[arg(long, value_name = "N", value_delimiter = ',')]
    global_size: Vec<u32>,
    /// How many of them make a group [default: all]
    #[arg(long, value_name = "N", value_delimiter = ',')]
    local_size: Vec<u32>,
    /// Print each instruction's value to standard error
    #[arg(long)]
    trace: bool,
    /// Stop after this many steps
    #[arg(long, value_name = "N", default_value_t = Launch::default().budget)]
    budget: u64,
    /// An IR constant for each parameter, such as 42 or '<i32 1, i32 2>'; for a pointer, the
    /// buffer's contents, such as '[4 x i64] zeroinitializer'; for main, the words of argv
    #[arg(last = true, value_name = "ARG")]
    arguments: Vec<String>,
}

pub fn run(arguments: Run) -> Result<(), Failure> {
    let request = arguments.input.request();
    check_pipeline(&request)?;
    let mut launch = Launch::default();
    launch.function = arguments.function;
    launch.arguments = arguments.arguments;
    launch.global_size = arguments.global_size;
    launch.local_size = arguments.local_size;
    launch.trace = arguments.trace;
    launch.budget = arguments.budget;

    let source = files::read(arguments.input.file.as_deref())?;
    let execution = irpad_engine::interpret(&source.bytes, &request, &launch);
    // A failure to write to standard error cannot be reported.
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
