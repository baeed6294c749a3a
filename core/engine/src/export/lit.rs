//! A lit test that holds irpad to what it does today.

use super::command::invocation;
use super::{as_text, doubt, headline, inputs, is_error, reprinted};
use crate::link::State;
use crate::{CHECK_BUDGET, CheckReport, Subject, Verdict, check, check_against, run};

/// The test expects the pipeline's output; or its errors, if there are any; or its findings and
/// listings, if it changes nothing. Of two sources, or of `@src` and `@tgt` without a pipeline, it
/// expects the verdict. Fails if the pipeline is invalid, or one of two sources.
pub fn lit_test(state: &State) -> Result<String, String> {
    // Printing completes a fragment, and drops the RUN and CHECK lines of the test it came from.
    let state = match inputs(state) {
        Ok(modules) => State { fragment: false, ..reprinted(state, &modules, doubt(state)) },
        Err(error) if state.later_source.is_some() => return Err(error),
        Err(_) => State { source: as_text(&state.source).into(), ..state.clone() },
    };
    let test = match &state.later_source {
        Some(target) => of_pair(&state, target),
        None => of_pipeline(&state)?,
    };
    Ok(test.text())
}

struct Test {
    /// A command to run first.
    preparation: Option<&'static str>,
    command: String,
    fails: bool,
    expected: Expected,
    body: String,
}

enum Expected {
    Module(String),
    /// Parts of lines, in order.
    Pieces(Vec<String>),
}

fn of_pair(state: &State, target: &[u8]) -> Test {
    let report = check_against(&state.source, target, &state.request(), CHECK_BUDGET);
    let body =
        format!(";--- before.ll\n{};--- after.ll\n{}", as_text(&state.source), as_text(target));
    let test = of_verdict(state, "%t/before.ll %t/after.ll", &report, body);
    Test { preparation: Some("split-file %s %t"), ..test }
}

fn of_verdict(state: &State, files: &str, report: &CheckReport, body: String) -> Test {
    let verdict = report.verdict.unwrap_or(Verdict::Unknown);
    Test {
        preparation: None,
        command: format!("{} {files}", invocation("check", state)),
        fails: verdict < Verdict::Tested,
        expected: Expected::Pieces(vec![format!("verdict: {verdict}")]),
        body,
    }
}

fn of_pipeline(state: &State) -> Result<Test, String> {
    let (request, body) = (state.request(), as_text(&state.source));
    let report = run(&state.source, &request, &|| 0.0);
    if let Some(error) =
        report.diagnostics.iter().find(|it| it.subject == Subject::Pipeline && is_error(it))
    {
        return Err(format!("the pipeline has an error: {}", error.message));
    }
    if report.steps.is_empty()
        && let pairs = check(&state.source, &request, CHECK_BUDGET)
        && pairs.steps.iter().flat_map(|step| &step.functions).any(|it| it.verdict.is_some())
    {
        return Ok(of_verdict(state, "%s", &pairs, body));
    }
    let listings = report.steps.iter().flat_map(|step| &step.listings).map(ToString::to_string);
    let findings = report.diagnostics.iter().filter(|it| is_error(it) || it.finding.is_some());
    let said: Vec<_> = listings.chain(findings.map(headline)).collect();
    let fails = report.diagnostics.iter().any(is_error);
    let is_changed = report.steps.iter().any(|step| step.changed);
    let opt = invocation("opt", state);
    let (command, expected) = match report.output {
        Some(output) if !fails && (is_changed || said.is_empty()) => {
            (format!("{opt} %s"), Expected::Module(output))
        }
        _ => (format!("{opt} -disable-output %s 2>&1"), Expected::Pieces(said)),
    };
    Ok(Test { preparation: None, command, fails, expected, body })
}

impl Test {
    fn text(&self) -> String {
        let prefix = unused_prefix(&self.body);
        let (checks, option) = match &self.expected {
            Expected::Module(text) if text.is_empty() => {
                (format!("; {prefix}-NOT: {{{{.}}}}\n"), " --allow-empty")
            }
            Expected::Module(text) => (whole_lines(&prefix, text), " --match-full-lines"),
            Expected::Pieces(pieces) => {
                let lines = pieces.iter().flat_map(|piece| piece.lines()).map(str::trim);
                (
                    lines
                        .filter(|it| !it.is_empty())
                        .map(|it| directive(&prefix, "", it))
                        .collect(),
                    "",
                )
            }
        };
        let preparation = self.preparation.map(|it| format!("; RUN: {it}\n")).unwrap_or_default();
        let not = if self.fails { "not " } else { "" };
        let chosen =
            if prefix == "CHECK" { String::new() } else { format!(" --check-prefix={prefix}") };
        // lit would take a `RUN:` from anywhere in a line, but reads no further than `END.`.
        format!(
            "{preparation}; RUN: {not}{} | FileCheck %s{option}{chosen}\n; END.\n\n{checks}\n{}",
            self.command, self.body
        )
    }
}

/// FileCheck would take a label `CHECK:` or a string in the IR for a directive.
fn unused_prefix(body: &str) -> String {
    let after_check = body.match_indices("CHECK").map(|(at, word)| &body[at + word.len()..]);
    let longest =
        after_check.map(|rest| rest.bytes().take_while(|&byte| byte == b'S').count()).max();
    format!("CHECK{}", "S".repeat(longest.map_or(0, |count| count + 1)))
}

fn whole_lines(prefix: &str, module: &str) -> String {
    let mut follows_line = false;
    let check = |line: &str| match std::mem::replace(&mut follows_line, !line.is_empty()) {
        _ if line.is_empty() => String::new(),
        true => directive(prefix, "-NEXT", line),
        false if line.starts_with("define ") => directive(prefix, "-LABEL", line),
        false => directive(prefix, "", line),
    };
    module.lines().map(check).collect()
}

fn directive(prefix: &str, kind: &str, line: &str) -> String {
    let literal = if line.contains("{{") || line.contains("[[") { "{LITERAL}" } else { "" };
    format!("; {prefix}{kind}{literal}: {line}\n")
}
