//! `irpad check`

mod arguments;
mod lines;
mod log;
mod progress;

use irpad_engine::{CheckReport, Severity, Subject, Verdict};

use crate::failure::{Failure, misuse};
use crate::files::{self, Source};
use crate::input::check_pipeline;
use crate::render;
pub use arguments::Check;
use lines::print;
use log::Opened;

pub fn run(arguments: Check) -> Result<(), Failure> {
    let mut request = arguments.request();
    if !arguments.after.is_empty() && !request.pipeline.is_empty() {
        return Err(misuse("give either passes or a second file, not both"));
    }
    check_pipeline(&request)?;
    progress::use_all_cores();
    let source = match log::open(&arguments)? {
        Opened::Log(log) => return log::check(&log, &arguments),
        Opened::Source(source) => source,
    };
    if arguments.step.is_some() || arguments.extract.is_some() {
        return Err(misuse("--step and --extract are for a log or a series of files"));
    }
    let target = arguments.after.first().map(|path| files::read(Some(path))).transpose()?;
    request.llvm_version = request.llvm_version.or(source.release.filter(|_| target.is_none()));
    let budget = arguments.budget.unwrap_or(irpad_engine::CHECK_BUDGET);
    let report = progress::counting(|| match &target {
        Some(target) => irpad_engine::check_against(&source.bytes, &target.bytes, &request, budget),
        None => irpad_engine::check(&source.bytes, &request, budget),
    });
    show_diagnostics(&report, Subject::Source, &source);
    target.iter().for_each(|target| show_diagnostics(&report, Subject::LaterSource, target));

    let lines = match arguments.json {
        true => vec![serde_json::to_string_pretty(&report).expect("plain data")],
        false => report.lines(),
    };
    print(lines)?;
    let has_error = report.diagnostics.iter().any(|it| it.severity == Severity::Error);
    match report.verdict {
        _ if has_error => Err(Failure::Status(1)),
        Some(Verdict::Differs) => Err(Failure::Status(1)),
        Some(Verdict::Unknown) => Err(Failure::Status(3)),
        _ => Ok(()),
    }
}

/// Remarks are about what a pass did, which is not the question here.
fn show_diagnostics(report: &CheckReport, subject: Subject, source: &Source) {
    let all = report.diagnostics.iter();
    let shown = all.filter(|it| it.subject == subject && it.severity != Severity::Remark);
    render::diagnostics(&shown.cloned().collect::<Vec<_>>(), &source.name, &source.bytes);
}
