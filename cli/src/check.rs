//! `irpad check`

use irpad_engine::{CheckReport, FunctionCheck, Severity, StepCheck, Subject, Verdict};

use crate::arguments::Check;
use crate::files::{self, Source};
use crate::log::{self, Opened};
use crate::opt::check_pipeline;
use crate::{Failure, render};

pub fn run(arguments: Check) -> Result<(), Failure> {
    let mut request = arguments.input.request();
    request.disable_undef_input = arguments.disable_undef_input;
    if !arguments.after.is_empty() && !request.pipeline.is_empty() {
        return Err(misuse("give either passes or a second file, not both"));
    }
    check_pipeline(&request)?;
    let source = match log::open(&arguments)? {
        Opened::Log(log) => return log::check(&log, &arguments),
        Opened::Source(source) => source,
    };
    if arguments.step.is_some() || arguments.extract.is_some() {
        return Err(misuse("--step and --extract are for a log or a series of files"));
    }
    let later = arguments.after.first().map(|path| files::read(Some(path))).transpose()?;
    let budget = arguments.budget.unwrap_or(irpad_engine::CHECK_BUDGET);
    let report = match &later {
        Some(later) => irpad_engine::check_against(&source.bytes, &later.bytes, &request, budget),
        None => irpad_engine::check(&source.bytes, &request, budget),
    };
    show_diagnostics(&report, Subject::Source, &source);
    later.iter().for_each(|later| show_diagnostics(&report, Subject::LaterSource, later));

    let lines = match arguments.json {
        true => vec![serde_json::to_string_pretty(&report).expect("plain data")],
        false => report_lines(&report),
    };
    files::write(None, lines.into_iter().map(|line| line + "\n").collect::<String>().as_bytes())?;
    let has_error = report.diagnostics.iter().any(|it| it.severity == Severity::Error);
    match report.verdict {
        _ if has_error => Err(Failure::Status(1)),
        Some(Verdict::Differs) => Err(Failure::Status(1)),
        Some(Verdict::Unknown) => Err(Failure::Status(3)),
        _ => Ok(()),
    }
}

pub fn misuse(message: &str) -> Failure {
    render::error(message);
    Failure::Status(2)
}

/// Remarks are about what a pass did, which is not the question here.
fn show_diagnostics(report: &CheckReport, subject: Subject, source: &Source) {
    let all = report.diagnostics.iter();
    let shown = all.filter(|it| it.subject == subject && it.severity != Severity::Remark);
    render::diagnostics(&shown.cloned().collect::<Vec<_>>(), &source.name, &source.bytes);
}

fn report_lines(report: &CheckReport) -> Vec<String> {
    let mut lines: Vec<String> = report.steps.iter().flat_map(step_lines).collect();
    let guilty = (1..).zip(&report.steps).find(|(_, step)| step.verdict == Verdict::Differs);
    let blame = guilty.and_then(|(number, step)| {
        Some(format!(", first at step {number}, {}", step.pass.as_ref()?))
    });
    lines.extend(
        report.verdict.map(|verdict| format!("verdict: {verdict}{}", blame.unwrap_or_default())),
    );
    lines
}

pub fn step_lines(step: &StepCheck) -> Vec<String> {
    let mut lines: Vec<String> = step.functions.iter().flat_map(function_lines).collect();
    lines.extend(
        (step.unchanged > 0)
            .then(|| format!("{} unchanged", counted(step.unchanged as u64, "function"))),
    );
    lines.extend(step.note.iter().map(|note| format!("note: {note}")));
    match &step.pass {
        Some(pass) => {
            [format!("{pass}: {}", step.verdict)].into_iter().chain(indented(lines)).collect()
        }
        None => lines,
    }
}

fn function_lines(function: &FunctionCheck) -> Vec<String> {
    let (name, reason) = (&function.name, function.reason.as_deref());
    let head = match (function.verdict, function.inputs, reason) {
        (Some(verdict), Some(inputs), Some(reason)) => {
            format!("{name}: {verdict} on {} (no proof: {reason})", counted(inputs, "input"))
        }
        (Some(verdict), _, Some(reason)) => format!("{name}: {verdict} ({reason})"),
        (Some(verdict), _, None) => format!("{name}: {verdict}"),
        (None, ..) => format!("{name}: {}", reason.unwrap_or_default()),
    };
    let example = function.counterexample.iter().flat_map(|it| {
        let outcomes = [format!("before: {}", it.before), format!("after:  {}", it.after)];
        let liberty = it.liberty.iter().filter(|_| function.verdict != Some(Verdict::Differs));
        let liberty = liberty.map(|why| format!("a liberty that LLVM takes: {why}"));
        let input = it.arguments.iter().chain(&it.memory).chain(&it.calls).cloned();
        liberty.chain(input).chain(outcomes)
    });
    let note = function.note.iter().map(|note| format!("note: {note}"));
    [head].into_iter().chain(indented(note.chain(example))).collect()
}

fn indented(lines: impl IntoIterator<Item = String>) -> impl Iterator<Item = String> {
    lines.into_iter().map(|line| format!("  {line}"))
}

pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
