//! Reads, verifies, transforms and prints.

use irpad_ir::{self as ir, Entity, Module, Span};
use irpad_passes::{Care, Invocation, PASSES, parse_pipeline};
use rustc_hash::FxHashMap;

use crate::locate::Locator;
use crate::run_line::offered_pipeline;
use crate::{
    Diagnostic, Finding, INPUT_LIMIT, LLVM_VERSIONS, Note, Pointers, Report, Request, Severity,
    Step, Subject,
};

/// Runs `request` on `source`. `clock` gives milliseconds since any fixed moment.
pub fn run(source: &[u8], request: &Request, clock: &dyn Fn() -> f64) -> Report {
    let mut run =
        Run { request, source: Locator::new(source), report: Report::default(), insts: Vec::new() };
    run.report.offered_pipeline = offered_pipeline(source);
    let pipeline = parse_pipeline(&request.pipeline);
    if let Err(errors) = &pipeline {
        let mut locator = Locator::new(request.pipeline.as_bytes());
        let located =
            errors.iter().map(|error| convert(error.clone(), Subject::Pipeline, &mut locator));
        run.report.diagnostics.extend(located);
    }
    let (module, diagnostics) = read(source, request);
    run.add(diagnostics, None);
    let (Some(mut module), Ok(pipeline)) = (module, pipeline) else { return run.report };

    run.report.input = request.print.changes.then(|| module.print());
    let careful = request.verify_each || request.print.changes;
    let care = if careful { Care::EachStep } else { Care::AtTheEnd };
    let mut steps = irpad_passes::run(&mut module, &pipeline, care, clock);
    // Snapshots cost memory, so they are taken only once it is clear that a step is to blame.
    if !careful
        && steps.iter().any(|step| step.failed)
        && let (Some(fresh), _) = read(source, request)
    {
        module = fresh;
        steps = irpad_passes::run(&mut module, &pipeline, Care::EachStep, clock);
    }
    run.add_steps(&pipeline, steps);
    if request.print.result {
        run.print(&module);
    }
    run.report
}

/// The module, if it is valid, and all that the parser and the verifier say of it.
fn read(source: &[u8], request: &Request) -> (Option<Module>, Vec<ir::Diagnostic>) {
    if source.len() > INPUT_LIMIT {
        let message =
            format!("the input is larger than {} MB, which is irpad's limit", INPUT_LIMIT >> 20);
        return (None, vec![ir::Diagnostic::error(Span::default(), message)]);
    }
    let mut options = irpad_syntax::Options::default();
    options.fragment = request.fragment;
    options.llvm_version =
        request.llvm_version.map(|v| v.clamp(*LLVM_VERSIONS.start(), *LLVM_VERSIONS.end()));
    options.pointers = request.pointers.map(|pointers| match pointers {
        Pointers::Typed => ir::Pointers::Typed,
        Pointers::Opaque => ir::Pointers::Opaque,
    });
    let irpad_syntax::Parsed { module, mut diagnostics, .. } = irpad_syntax::parse(source, options);
    if let Some(module) = &module {
        diagnostics.extend(ir::verify(module));
        diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
    }
    (module.filter(|_| !diagnostics.iter().any(ir::Diagnostic::is_error)), diagnostics)
}

struct Run<'a> {
    request: &'a Request,
    source: Locator<'a>,
    report: Report,
    /// The diagnostics, by index, that are about an instruction.
    insts: Vec<(usize, Entity)>,
}

impl Run<'_> {
    fn add(&mut self, diagnostics: Vec<ir::Diagnostic>, step: Option<usize>) {
        for diagnostic in diagnostics {
            let index = self.report.diagnostics.len();
            self.insts.extend(
                diagnostic.inst.map(|(function, inst)| (index, Entity::Inst(function, inst))),
            );
            let located = convert(diagnostic, Subject::Source, &mut self.source);
            self.report.diagnostics.push(Diagnostic { step, ..located });
        }
    }

    fn add_steps(&mut self, pipeline: &[Invocation], steps: Vec<irpad_passes::Step>) {
        for (index, (invocation, mut step)) in pipeline.iter().zip(steps).enumerate() {
            // A pass is no remedy for what it has left behind already.
            let has_run = |name| pipeline[..index].iter().any(|earlier| earlier.pass.name == name);
            for finding in step.diagnostics.iter_mut().filter_map(|found| found.finding.as_mut()) {
                finding.removed_by.take_if(|&mut name| {
                    has_run(name) || PASSES.iter().all(|pass| pass.name != name)
                });
            }
            self.add(step.diagnostics, Some(index));
            let is_shown = self.request.print.changes && step.changed && !step.failed;
            self.report.steps.push(Step {
                pass: invocation.pass.name.to_owned(),
                text: invocation.to_string(),
                changed: step.changed,
                failed: step.failed,
                milliseconds: step.milliseconds,
                output: step.snapshot.filter(|_| is_shown).map(|module| module.print()),
            });
        }
    }

    fn print(&mut self, module: &Module) {
        let mut ranges: FxHashMap<Entity, _> =
            self.insts.iter().map(|&(_, inst)| (inst, None)).collect();
        let output = module.print_with(&mut |entity, range| {
            if let Some(wanted) = ranges.get_mut(&entity) {
                *wanted = Some(range);
            }
        });
        let mut locator = Locator::new(output.as_bytes());
        for (index, inst) in &self.insts {
            let range = ranges[inst].clone();
            self.report.diagnostics[*index].output_location =
                range.map(|range| locator.locate(range));
        }
        self.report.output = Some(output);
    }
}

fn convert(diagnostic: ir::Diagnostic, subject: Subject, locator: &mut Locator) -> Diagnostic {
    let location = Some(locator.locate(diagnostic.span.range()));
    let note =
        |(span, message): (Span, _)| Note { message, location: locator.locate(span.range()) };
    Diagnostic {
        severity: match diagnostic.severity {
            ir::Severity::Error => Severity::Error,
            ir::Severity::Warning => Severity::Warning,
            ir::Severity::Remark => Severity::Remark,
        },
        message: diagnostic.message,
        subject,
        location,
        output_location: None,
        notes: diagnostic.notes.into_iter().map(note).collect(),
        help: diagnostic.help,
        step: None,
        finding: diagnostic.finding.map(|finding| Finding {
            rule: finding.rule.to_owned(),
            ours: finding.ours,
            removed_by: finding.removed_by.map(str::to_owned),
        }),
    }
}
