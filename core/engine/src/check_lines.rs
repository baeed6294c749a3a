//! Verdicts as lines of text.

use crate::{CheckReport, FunctionCheck, StepCheck, Verdict};

impl CheckReport {
    /// What `irpad check` prints.
    pub fn lines(&self) -> Vec<String> {
        report_lines(self)
    }
}

impl StepCheck {
    /// Its part of [`CheckReport::lines`].
    pub fn lines(&self) -> Vec<String> {
        step_lines(self)
    }
}

fn report_lines(report: &CheckReport) -> Vec<String> {
    let mut lines: Vec<String> = match report.steps.first() {
        Some(StepCheck { width: Some(_), .. }) => width_lines(&report.steps),
        _ => report.steps.iter().flat_map(step_lines).collect(),
    };
    let guilty = (1..).zip(&report.steps).find(|(_, step)| step.verdict == Verdict::Differs);
    let blame = guilty.and_then(|(number, step)| {
        Some(format!(", first at step {number}, {}", step.pass.as_ref()?))
    });
    lines.extend(
        report.verdict.map(|verdict| format!("verdict: {verdict}{}", blame.unwrap_or_default())),
    );
    lines
}

/// A line for each run of widths with one verdict, and the details of its first unless it is proved.
fn width_lines(checks: &[StepCheck]) -> Vec<String> {
    let width = |check: &StepCheck| check.width.unwrap_or_default();
    let runs = checks.chunk_by(|a, b| a.verdict == b.verdict && width(a) + 1 == width(b));
    let lines = |run: &[StepCheck]| {
        let (first, last) = (&run[0], run[1..].last().map(|it| format!(" to i{}", width(it))));
        let head = format!("i{}{}: {}", width(first), last.unwrap_or_default(), first.verdict);
        let is_plain =
            first.verdict == Verdict::Proved && first.functions.iter().all(|it| it.note.is_none());
        [head].into_iter().chain(indented(if is_plain { Vec::new() } else { step_lines(first) }))
    };
    runs.flat_map(lines).collect()
}

fn step_lines(step: &StepCheck) -> Vec<String> {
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

fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
