//! Verdicts as lines of text.

use irpad_engine::{CheckReport, FunctionCheck, StepCheck, Verdict};

use crate::failure::Failure;
use crate::files;

pub fn print(lines: impl IntoIterator<Item = String>) -> Result<(), Failure> {
    files::write(None, lines.into_iter().map(|line| line + "\n").collect::<String>().as_bytes())
}

pub fn report_lines(report: &CheckReport) -> Vec<String> {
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
