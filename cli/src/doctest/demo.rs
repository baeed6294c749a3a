//! Runs a demo, and makes the text of its record.

use irpad_engine::timeline::{Filter, Timeline};
use irpad_engine::{CHECK_BUDGET, Diagnostic, Location, Report, Request, Severity, Subject};

use super::attributes::{Attributes, View};
use super::excerpt::Excerpt;
use super::mistake::Mistake;

/// The line between the two versions of a pair.
const AFTER_MARKER: &str = "; irpad-after";
const RUN_BUDGET: u64 = 300_000_000;

pub struct Demo {
    pub attributes: Attributes,
    pub source: Excerpt,
}

pub enum Fault {
    /// Located in the file.
    Errors(Vec<Diagnostic>),
    Mistake(Mistake),
}

impl Demo {
    /// What its record should hold.
    pub fn run(&self, file: &str) -> Result<String, Fault> {
        let mut request = Request::default();
        request.pipeline.clone_from(&self.attributes.passes.text);
        request.fragment = true;
        let (before, after) = self.versions();
        let (source, target) =
            (before.text.as_bytes(), after.as_ref().map(|it| it.text.as_bytes()));
        let (mut report, timeline) = match target {
            Some(_) if !request.pipeline.is_empty() => {
                return Err(self.mistake("a demo has either passes or a second version, not both"));
            }
            Some(target) => Timeline::of_pair(source, target, &request),
            None => Timeline::of_pipeline(source, &request, &|| 0.0),
        };
        let Some(timeline) = timeline.filter(|_| report.steps.iter().all(|step| !step.failed))
        else {
            let mut errors = report.diagnostics;
            errors.retain(|it| it.severity == Severity::Error && it.finding.is_none());
            for error in &mut errors {
                let excerpt = match (error.subject, &after) {
                    (Subject::Pipeline, _) => &self.attributes.passes,
                    (Subject::LaterSource, Some(after)) => after,
                    _ => &before,
                };
                relocate(error, excerpt, file);
            }
            return Err(Fault::Errors(errors));
        };

        let view = self.attributes.view.unwrap_or(match target {
            Some(_) => View::Diff,
            None if request.pipeline.contains("dot-cfg") => View::Graph,
            None => View::Output,
        });
        let mut output = self.picture(view, &timeline, &mut report)?;
        if !output.is_empty() && !output.ends_with('\n') {
            output.push('\n');
        }
        let verdict = self.attributes.shows_verdict.then(|| match target {
            Some(target) => irpad_engine::check_against(source, target, &request, CHECK_BUDGET),
            None => irpad_engine::check(source, &request, CHECK_BUDGET),
        });
        let listings = report.steps.iter().flat_map(|step| &step.listings).map(ToString::to_string);
        let said = listings.chain(report.diagnostics.iter().map(message));
        for said in said.chain(verdict.iter().flat_map(|it| it.lines())) {
            output.extend(said.lines().map(|line| format!("; {line}\n")));
        }
        Ok(output)
    }

    /// The source, and the target if the demo is of a pair.
    fn versions(&self) -> (Excerpt, Option<Excerpt>) {
        let (text, mut start) = (&self.source.text, 0);
        for line in text.split_inclusive('\n') {
            if line.trim() == AFTER_MARKER {
                let target = self.source.slice(start + line.len()..text.len());
                return (self.source.slice(0..start), Some(target));
            }
            start += line.len();
        }
        (self.source.slice(0..text.len()), None)
    }

    fn picture(
        &self,
        view: View,
        timeline: &Timeline,
        report: &mut Report,
    ) -> Result<String, Fault> {
        let (last, trial, mut filter) =
            (timeline.last(), &self.attributes.trial, Filter::default());
        let functions = timeline.functions(0, last);
        if let Some(name) = &trial.function
            && functions.iter().all(|function| function.name != *name)
        {
            return Err(self.mistake(&format!("the demo defines no function '{name}'")));
        }
        Ok(match view {
            View::Output => timeline.sheet(last, &filter, report).text,
            View::Diff => diff(timeline, 0, last),
            View::Steps => {
                let changes = report.steps.iter().enumerate().filter(|(_, step)| step.changed);
                let step = |(at, step): (usize, &irpad_engine::Step)| {
                    format!("; after {}\n{}", step.text, diff(timeline, at, at + 1))
                };
                changes.map(step).collect()
            }
            View::Graph => {
                filter.function = trial.function.clone().or_else(|| timeline.most_telling(0, last));
                let graph = match self.attributes.passes.text.contains("print<dyck-aa>") {
                    true => timeline.points_to(last),
                    false => timeline.control_flow(last, &filter).map(|found| found.0),
                };
                graph.ok_or_else(|| self.mistake("there is nothing to draw"))?.to_dot()
            }
            View::Run => {
                let runs = timeline.try_out([0, last], trial, RUN_BUDGET);
                let lines = runs.map_err(|why| self.mistake(&why))?.lines();
                lines.iter().map(|line| format!("; {line}\n")).collect()
            }
            View::Listing => String::new(),
        })
    }

    fn mistake(&self, message: &str) -> Fault {
        Fault::Mistake(Mistake::new(message, self.source.origin(self.source.first_line().0)))
    }
}

fn diff(timeline: &Timeline, before: usize, after: usize) -> String {
    let sheet = timeline.diff(before, after, &Filter::default()).unified();
    let signs = sheet.changes.chars().map(|c| if c == '=' { ' ' } else { c });
    signs.zip(sheet.text.lines()).map(|(sign, line)| format!("{sign}{line}\n")).collect()
}

fn relocate(diagnostic: &mut Diagnostic, excerpt: &Excerpt, file: &str) {
    let notes = diagnostic.notes.iter_mut().map(|note| &mut note.location);
    for location in diagnostic.location.iter_mut().chain(notes) {
        *location = Location::of(file.as_bytes(), excerpt.origin(location.start..location.end));
    }
}

/// The line is the demo's own, so that an edit of the prose leaves the record fresh.
fn message(diagnostic: &Diagnostic) -> String {
    let severity = match diagnostic.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        _ => "remark",
    };
    let line = diagnostic.location.map(|it| format!("line {}: ", it.line)).unwrap_or_default();
    let rule = diagnostic.finding.as_ref().map(|it| format!("[{}]", it.rule)).unwrap_or_default();
    format!("{line}{severity}{rule}: {}", diagnostic.message)
}
