//! `irpad opt`

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Args;
use irpad_engine::{Dumps, Pointers, Report, Severity, is_bitcode};

use crate::failure::Failure;
use crate::input::{Input, check_pipeline};
use crate::{files, render};

#[derive(Args)]
pub struct Opt {
    #[command(flatten)]
    input: Input,
    /// Write the result here, not to standard output
    #[arg(short, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Accepted as opt accepts it; the output is always text
    #[arg(short = 'S', overrides_with = "text")]
    text: bool,
    /// Verify after every pass, not only the last
    #[arg(long)]
    verify_each: bool,
    /// Print the module to standard error after each pass that changes it
    #[arg(long, value_name = "MODE", require_equals = true, value_parser = ["quiet"])]
    print_changed: Option<Option<String>>,
    /// Print the module to standard error before each pass
    #[arg(long)]
    print_before_all: bool,
    /// Print the module to standard error after each pass
    #[arg(long)]
    print_after_all: bool,
    /// Print how long each pass took to standard error
    #[arg(long)]
    time_passes: bool,
    /// Print no result
    #[arg(long)]
    disable_output: bool,
    /// Write typed pointers, unless the input has 'ptr'
    #[arg(long, conflicts_with = "opaque_pointers")]
    typed_pointers: bool,
    /// Read typed pointers as 'ptr'
    #[arg(long)]
    opaque_pointers: bool,
}

pub fn run(arguments: Opt) -> Result<(), Failure> {
    let mut request = arguments.input.request();
    request.verify_each = arguments.verify_each;
    request.print.result = !arguments.disable_output;
    let mut dumps = Dumps::default();
    dumps.changed = arguments.print_changed.is_some();
    dumps.quiet = matches!(arguments.print_changed, Some(Some(_)));
    (dumps.before_all, dumps.after_all) = (arguments.print_before_all, arguments.print_after_all);
    request.print.changes = dumps.are_wanted();
    request.pointers = (arguments.typed_pointers.then_some(Pointers::Typed))
        .or(arguments.opaque_pointers.then_some(Pointers::Opaque));
    check_pipeline(&request)?;

    let mut source =
        files::Stream::open(arguments.input.file.as_deref())?.read_keeping_bitcode()?;
    if request.llvm_version.is_some() {
        // Only text can show what that release lacks.
        source = source.into_text()?;
    }
    let start = Instant::now();
    let clock = || start.elapsed().as_secs_f64() * 1000.0;
    let (mut report, mut output) = irpad_engine::run_for_writing(&source.bytes, &request, &clock);
    if is_bitcode(&source.bytes) && !report.diagnostics.is_empty() {
        // Again from its text, where each diagnostic has a line to show.
        source = source.into_text()?;
        request.llvm_version = source.release.filter(|_| request.pointers.is_none());
        (report, output) = irpad_engine::run_for_writing(&source.bytes, &request, &clock);
    }
    // A failure to write to standard error cannot be reported.
    let _ = dumps.write(&report, &mut io::stderr().lock()).and_then(|()| print_listings(&report));
    render::diagnostics(&report.diagnostics, &source.name, &source.bytes);
    if arguments.time_passes {
        let _ = print_times(&report);
    }
    let has_error =
        report.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
    let path = arguments.output.as_deref().unwrap_or(Path::new("-"));
    let written = write(&report, output.as_ref().map(|output| (path, output as _)), has_error);
    // The process is about to end, which frees a large module sooner than dropping it would.
    std::mem::forget(output);
    written?;
    if has_error { Err(Failure::Rejected) } else { Ok(()) }
}

/// Graphs go into the current folder, as with opt. After an error only standard output is written,
/// since a file may be the input.
fn write(
    report: &Report,
    result: Option<(&Path, &dyn Display)>,
    has_error: bool,
) -> Result<(), Failure> {
    let withhold = |path: &Path| {
        render::note(&format!("{} is not written, because of the errors", path.display()));
    };
    let mut batch = files::Batch::default();
    for graph in report.steps.iter().flat_map(|step| &step.graphs) {
        match graph.file_name.as_deref().map(Path::new) {
            Some(path) if has_error => withhold(path),
            Some(path) => {
                let _ = writeln!(io::stderr(), "Writing '{}'...", path.display());
                batch.add(path, &|file| file.write_all(graph.to_dot().as_bytes()))?;
            }
            None => {}
        }
    }
    match result {
        Some((path, _)) if has_error && path != Path::new("-") => withhold(path),
        Some((path, module)) => batch.add(path, &|file| write!(file, "{module}"))?,
        None => {}
    }
    batch.commit()
}

fn print_listings(report: &Report) -> io::Result<()> {
    let mut log = io::BufWriter::new(io::stderr().lock());
    let mut listings = report.steps.iter().flat_map(|step| &step.listings);
    listings.try_for_each(|listing| write!(log, "{listing}"))
}

fn print_times(report: &Report) -> io::Result<()> {
    let total = report.steps.iter().fold(0.0, |sum, step| sum + step.milliseconds);
    let rows = report.steps.iter().map(|step| (step.milliseconds, step.text.as_str()));
    let mut log = io::stderr().lock();
    rows.chain([(total, "total")])
        .try_for_each(|(time, name)| writeln!(log, "{time:10.3} ms  {name}"))
}
