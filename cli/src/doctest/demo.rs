//! Runs a demo, and makes the text of its record.

use irpad_engine::timeline::{Filter, Timeline};
use irpad_engine::{Diagnostic, Location, Request, Severity, Subject};

use super::attributes::Attributes;
use super::excerpt::Excerpt;

pub struct Demo {
    pub attributes: Attributes,
    pub source: Excerpt,
}

impl Demo {
    /// What its record should hold; else the errors, located in `file`.
    pub fn run(&self, file: &str) -> Result<String, Vec<Diagnostic>> {
        let mut request = Request::default();
        request.pipeline.clone_from(&self.attributes.passes.text);
        request.fragment = true;
        let (mut report, timeline) =
            Timeline::of_pipeline(self.source.text.as_bytes(), &request, &|| 0.0);
        let Some(timeline) = timeline.filter(|_| report.steps.iter().all(|step| !step.failed))
        else {
            let mut errors = report.diagnostics;
            errors.retain(|it| it.severity == Severity::Error && it.finding.is_none());
            errors.iter_mut().for_each(|error| self.relocate(error, file));
            return Err(errors);
        };

        let (last, filter) = (timeline.last(), Filter::default());
        let mut output = match self.attributes.shows_diff {
            true => {
                let sheet = timeline.diff(0, last, &filter).unified();
                let signs = sheet.changes.chars().map(|c| if c == '=' { ' ' } else { c });
                signs
                    .zip(sheet.text.lines())
                    .map(|(sign, line)| format!("{sign}{line}\n"))
                    .collect()
            }
            false => timeline.sheet(last, &filter, &mut report).text,
        };
        if !output.is_empty() && !output.ends_with('\n') {
            output.push('\n');
        }
        let listings = report.steps.iter().flat_map(|step| &step.listings).map(ToString::to_string);
        for said in listings.chain(report.diagnostics.iter().map(message)) {
            output.extend(said.lines().map(|line| format!("; {line}\n")));
        }
        Ok(output)
    }

    fn relocate(&self, diagnostic: &mut Diagnostic, file: &str) {
        let excerpt = match diagnostic.subject {
            Subject::Pipeline => &self.attributes.passes,
            _ => &self.source,
        };
        let notes = diagnostic.notes.iter_mut().map(|note| &mut note.location);
        for location in diagnostic.location.iter_mut().chain(notes) {
            *location = Location::of(file.as_bytes(), excerpt.origin(location.start..location.end));
        }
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
