//! Reads, verifies, transforms and prints.

use std::fmt::Display;

use irpad_ir::{self as ir, Entity, Module};
use irpad_passes::{Care, Invocation, parse_pipeline};
use rustc_hash::FxHashMap;

use crate::load::load;
use crate::locate::{Locator, convert};
use crate::run_line::offer;
use crate::{
    Diagnostic, Graph, Listing, Remedy, Report, Request, Step, Subject, opt_command, optnone,
};

/// Runs `request` on `source`. `clock` gives milliseconds since any fixed moment.
pub fn run(source: &[u8], request: &Request, clock: &dyn Fn() -> f64) -> Report {
    let mut run = Run::new(source, request);
    if let Some(result) = run.transform_for_printing(clock).filter(|_| request.print.result) {
        run.print(&result);
    }
    run.report
}

/// The same as [`run()`], but the result is printed only as it is written, so a large one is never
/// all in memory. The report has no output, and so its diagnostics no place in that.
pub fn run_for_writing(
    source: &[u8],
    request: &Request,
    clock: &dyn Fn() -> f64,
) -> (Report, Option<impl Display + use<>>) {
    let mut run = Run::new(source, request);
    let result = run.transform_for_printing(clock);
    (run.report, result.filter(|_| request.print.result))
}

/// What reading a valid source and running a valid pipeline gave.
pub(crate) struct Modules {
    /// After the last step that succeeded.
    pub result: Module,
    /// If it was asked for: the module as it was read, then after each of the report's steps.
    pub history: Vec<Module>,
}

/// Is shown the module as it was read, and then each step with the module that it left.
pub(crate) type Observer<'a> = &'a mut dyn FnMut(Option<&mut Step>, &Module);

/// What a verifying pass says of a module.
pub(crate) fn said_by(
    verifier: &str,
    module: &Module,
) -> impl Iterator<Item = ir::Diagnostic> + use<> {
    let pipeline = parse_pipeline(verifier).unwrap_or_default();
    let steps = irpad_passes::run(&mut module.clone(), &pipeline, Care::AtTheEnd, &|| 0.0);
    steps.into_iter().flat_map(|step| step.diagnostics)
}

/// The part of the work that printing, interpreting and checking share.
pub(crate) struct Run<'a> {
    text: &'a [u8],
    request: &'a Request,
    pub source: Locator<'a>,
    pub report: Report,
    /// The diagnostics, by index, that are about an instruction.
    pub insts: Vec<(usize, Entity)>,
}

impl<'a> Run<'a> {
    pub fn new(text: &'a [u8], request: &'a Request) -> Self {
        let (offered_pipeline, not_offered) = offer(text);
        let report = Report { offered_pipeline, not_offered, ..Report::default() };
        Self { text, request, source: Locator::new(text), report, insts: Vec::new() }
    }

    /// Reads, verifies and runs the pipeline. The report gets the steps and the diagnostics.
    pub fn transform(&mut self, keep_history: bool, clock: &dyn Fn() -> f64) -> Option<Modules> {
        let mut history = Vec::new();
        let observer: Observer = &mut |_, module| history.push(module.clone());
        let result = self.transform_observed(keep_history.then_some(observer), clock)?;
        Some(Modules { result, history })
    }

    /// The report also gets the text of each version, if the request asks for that.
    fn transform_for_printing(&mut self, clock: &dyn Fn() -> f64) -> Option<Module> {
        let mut input = None;
        let observer: Observer = &mut |step, module| match step {
            Some(step) => step.output = (step.changed && !step.failed).then(|| module.print()),
            None => input = Some(module.print()),
        };
        let result = self.transform_observed(self.request.print.changes.then_some(observer), clock);
        self.report.input = input;
        result
    }

    /// Holds one module at a time. After a step that fails, which is rare, the version before it is
    /// made again from the source.
    pub fn transform_observed(
        &mut self,
        mut observer: Option<Observer>,
        clock: &dyn Fn() -> f64,
    ) -> Option<Module> {
        let request = self.request;
        let pipeline = opt_command::steps(&request.pipeline);
        if let Err(errors) = &pipeline {
            let mut locator = Locator::new(request.pipeline.as_bytes());
            let located =
                errors.iter().map(|error| convert(error.clone(), Subject::Pipeline, &mut locator));
            self.report.diagnostics.extend(located);
        }
        let (module, diagnostics) = load(self.text, request);
        self.add(diagnostics, None);
        let (mut module, pipeline) = (module?, pipeline.ok()?);
        if let Some(warning) = optnone::warning(&module, &pipeline) {
            let located = convert(warning, Subject::Source, &mut self.source);
            self.report
                .diagnostics
                .push(Diagnostic { remedy: Some(Remedy::DropOptnone), ..located });
        }

        if observer.is_none() && !request.verify_each {
            let steps = irpad_passes::run(&mut module, &pipeline, Care::AtTheEnd, clock);
            if steps.iter().all(|step| !step.failed) {
                steps.into_iter().for_each(|step| self.add_step(&pipeline, step));
                return Some(module);
            }
            module = load(self.text, request).0?;
        }
        let mut observe = |step: Option<&mut Step>, module: &Module| {
            if let Some(observer) = &mut observer {
                observer(step, module);
            }
        };
        observe(None, &module);
        irpad_passes::run_each(&mut module, &pipeline, clock, &mut |step, module| {
            if step.failed
                && let (Some(fresh), _) = load(self.text, request)
            {
                *module = fresh;
                let earlier = &pipeline[..self.report.steps.len()];
                irpad_passes::run(module, earlier, Care::AtTheEnd, clock);
            }
            self.add_step(&pipeline, step);
            observe(self.report.steps.last_mut(), module);
        });
        Some(module)
    }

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

    /// `step` is the first of the pipeline that the report lacks.
    fn add_step(&mut self, pipeline: &[Invocation], mut step: irpad_passes::Step) {
        let index = self.report.steps.len();
        let invocation = &pipeline[index];
        // A pass that has already run is not offered as the remedy for a finding.
        let has_run = |name| {
            pipeline[..index]
                .iter()
                .any(|earlier| earlier.to_string() == name || earlier.pass.name == name)
        };
        for finding in step.diagnostics.iter_mut().filter_map(|found| found.finding.as_mut()) {
            finding.removed_by.take_if(|&mut name| has_run(name));
        }
        self.add(step.diagnostics, Some(index));
        let source = &mut self.source;
        self.report.steps.push(Step {
            pass: invocation.pass.name.to_owned(),
            text: invocation.to_string(),
            changed: step.changed,
            failed: step.failed,
            milliseconds: step.milliseconds,
            output: None,
            listings: step.listings.into_iter().map(|it| Listing::locate(it, source)).collect(),
            graphs: step.graphs.into_iter().map(|it| Graph::locate(it, source)).collect(),
        });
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
