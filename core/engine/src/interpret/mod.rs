//! Runs a function in the interpreter.

pub(crate) mod both;
mod data;
pub(crate) mod entry;
pub(crate) mod replay;

use irpad_exec::{Limits, Reason, execute};
use irpad_ir::{GlobalId, Inst, Module, Printer};
use rustc_hash::FxHashMap;

use crate::locate::Locator;
use crate::run::Run;
use crate::{Diagnostic, Location, Note, Request, Severity, Subject};
pub use data::{Buffer, Ending, Execution, Launch, Replay, Traced};

/// How many of the calls that led to a stop are shown.
const MAX_CALLS: usize = 8;

/// Reads `source`, runs the pipeline of `request` on it, and interprets the result.
pub fn interpret(source: &[u8], request: &Request, launch: &Launch) -> Execution {
    let mut run = Run::new(source, request);
    let modules = run.transform(false, &|| 0.0);
    let Run { mut source, report, .. } = run;
    let modules = modules.filter(|_| report.steps.iter().all(|step| !step.failed));
    let execution = modules.map(|it| in_module(it.result, &mut source, launch)).unwrap_or_default();
    Execution { diagnostics: [report.diagnostics, execution.diagnostics].concat(), ..execution }
}

pub(crate) fn in_module(mut module: Module, source: &mut Locator, launch: &Launch) -> Execution {
    let mut diagnostics = Vec::new();
    let (function, entry) = match entry::prepare(&mut module, launch) {
        Ok(prepared) => prepared,
        Err(message) => {
            diagnostics.push(unlocated(Severity::Error, message));
            return Execution { ending: Ending::BadLaunch, diagnostics, ..Execution::default() };
        }
    };

    let limits = Limits { steps: launch.budget, bytes: launch.memory };
    let done = execute(&module, function, &entry, limits, launch.trace);
    if done.is_trace_cut {
        diagnostics.push(cut_trace(done.trace.len()));
    }
    if let Some(place) = done.first_misaligned {
        let message = "undefined behaviour: an address is not as aligned as this says";
        diagnostics.push(Diagnostic {
            location: Some(locate(&module, place, source)),
            help: Some("the target's processors allow it, so the program was run on".to_owned()),
            ..unlocated(Severity::Warning, message.to_owned())
        });
    }
    let (ending, message) = done
        .stop
        .as_ref()
        .map_or((Ending::Returned, None), |stop| describe(&stop.reason, launch.budget));
    if let (Some(stop), Some(mut message)) = (&done.stop, message) {
        if let Some([x, y, z]) = done.work_item {
            message += &format!(", in work-item ({x}, {y}, {z})");
        }
        diagnostics.push(with_stack(&module, &stop.stack, message, source));
    }
    Execution {
        ending,
        diagnostics,
        stdout: done.stdout,
        stderr: done.stderr,
        result: done.result,
        buffers: done
            .buffers
            .into_iter()
            .map(|(name, contents)| Buffer { name, contents })
            .collect(),
        trace: located_trace(&module, done.trace, source),
        is_trace_cut: done.is_trace_cut,
        steps: done.steps,
    }
}

fn cut_trace(length: usize) -> Diagnostic {
    unlocated(Severity::Warning, format!("the trace ends after {length} values"))
}

fn describe(reason: &Reason, budget: u64) -> (Ending, Option<String>) {
    let (ending, message) = match reason {
        Reason::Exit(status) => return (Ending::Exited(*status), None),
        Reason::Abort => (Ending::Aborted, "the program aborted".to_owned()),
        Reason::Unwind(_) => (Ending::Unwound, "an exception leaves the function".to_owned()),
        Reason::Undefined(why) => {
            (Ending::UndefinedBehaviour, format!("undefined behaviour: {why}"))
        }
        Reason::Unsupported(what) => {
            (Ending::Unsupported, format!("the interpreter does not support {what}"))
        }
        Reason::OutOfSteps => (Ending::OutOfSteps, format!("the budget of {budget} steps ran out")),
        Reason::OutOfMemory => {
            (Ending::OutOfMemory, "the run reached the interpreter's limit on memory".to_owned())
        }
    };
    (ending, Some(message))
}

fn with_stack(
    module: &Module,
    stack: &[(GlobalId, Inst)],
    message: String,
    source: &mut Locator,
) -> Diagnostic {
    let mut printer = Printer::new(module);
    let location = stack.first().map(|&place| locate(module, place, source));
    let calls: Vec<_> = stack.windows(2).map(|pair| (pair[0].0, pair[1])).collect();
    let note = |same: &[(GlobalId, (GlobalId, Inst))]| {
        let (callee, place) = same[0];
        let [callee, caller] = [callee, place.0].map(|id| printer.global_text(id));
        let times = if same.len() > 1 { format!(", {} times", same.len()) } else { String::new() };
        let message = format!("'{callee}' was called here, in '{caller}'{times}");
        Note { message, location: locate(module, place, source) }
    };
    let mut runs = calls.chunk_by(PartialEq::eq);
    let mut notes: Vec<_> = runs.by_ref().take(MAX_CALLS).map(note).collect();
    if let (Some(last), hidden @ 1..) = (notes.last_mut(), runs.flatten().count()) {
        last.message += &format!("; the calls that led here are left out ({hidden})");
    }
    Diagnostic { location, notes, ..unlocated(Severity::Error, message) }
}

fn located_trace(
    module: &Module,
    trace: Vec<irpad_exec::Traced>,
    source: &mut Locator,
) -> Vec<Traced> {
    let (mut printer, mut known) = (Printer::new(module), FxHashMap::default());
    let located = |irpad_exec::Traced { function, inst, value, work_item }| {
        let describe = || {
            (locate(module, (function, inst), source), printer.value_text(function, inst.into()))
        };
        let (location, name) = known.entry((function, inst)).or_insert_with(describe).clone();
        Traced { location, name, value, work_item }
    };
    trace.into_iter().map(located).collect()
}

fn locate(module: &Module, (function, inst): (GlobalId, Inst), source: &mut Locator) -> Location {
    let body = module.body(function).expect("a function that ran");
    source.locate(body.origin(inst).span.range())
}

fn unlocated(severity: Severity, message: String) -> Diagnostic {
    Diagnostic {
        severity,
        message,
        subject: Subject::Source,
        location: None,
        output_location: None,
        notes: Vec::new(),
        help: None,
        step: None,
        finding: None,
        remedy: None,
    }
}
