//! The versions of a module, kept so that any of them can be looked at without running again.
//!
//! Version 0 is the input, and version *n* what the *n*th step left. Nothing is printed, compared
//! or drawn until it is asked for.
//!
//! ```
//! use irpad_engine::Request;
//! use irpad_engine::timeline::{Filter, Timeline};
//!
//! let mut request = Request::default();
//! request.pipeline = "dce".into();
//! let source = b"define void @f(i8 %x) {\n  %unused = add i8 %x, 1\n  ret void\n}";
//! let timeline = Timeline::of_pipeline(source, &request, &|| 0.0).1.unwrap();
//! assert_eq!(timeline.diff(0, 1, &Filter::default()).unified().changes, " -  ");
//! ```

mod diff;
mod findings;
mod functions;
mod printed;
mod runs;
mod sheet;

use irpad_ir::{Entity, Module};
use irpad_passes::delta::extract;
use irpad_passes::{Care, control_flow_graph, parse_pipeline};
use rustc_hash::FxHashMap;

use crate::check::Setup;
use crate::load::load_pair;
use crate::locate::Locator;
use crate::log::doubt;
use crate::run::{Run, said_by};
use crate::widths::Template;
use crate::{Diagnostic, Graph, Report, Request, Step, StepCheck, check};
pub use diff::Diff;
pub use functions::{FunctionInfo, Parameter};
pub use printed::Filter;
use printed::Printed;
pub use runs::Runs;
pub use sheet::{Sheet, Types};

/// A module before and after each step of a pipeline, or two modules that were read separately.
/// A version that is out of range stands for the last.
pub struct Timeline {
    versions: Vec<Module>,
    /// One that all versions come from, or one for each.
    sources: Vec<Vec<u8>>,
    steps: Vec<Step>,
    /// The report's diagnostics, by index, that are about an instruction.
    subjects: Vec<(usize, Entity)>,
    request: Request,
    /// If the source has `iN`: that source, and the width that the versions have.
    template: Option<(Template, u32)>,
}

impl Timeline {
    /// Runs the request's pipeline. The report holds no output, and its findings say which step
    /// introduced them. There is a timeline unless the source or the pipeline is rejected.
    pub fn of_pipeline(
        source: &[u8],
        request: &Request,
        clock: &dyn Fn() -> f64,
    ) -> (Report, Option<Self>) {
        let Some(template) = Template::of(source) else {
            return Self::of_plain_source(source, request, clock);
        };
        let width = template.width_to_show(request);
        let instance = template.at(width);
        let (mut report, timeline) = Self::of_plain_source(&instance.text, request, clock);
        instance.relocate(&mut report, source);
        (report, timeline.map(|it| Self { template: Some((template, width)), ..it }))
    }

    fn of_plain_source(
        source: &[u8],
        request: &Request,
        clock: &dyn Fn() -> f64,
    ) -> (Report, Option<Self>) {
        let mut run = Run::new(source, request);
        let modules = run.transform(true, clock);
        let Run { mut report, insts: subjects, .. } = run;
        let timeline = modules.map(|modules| {
            findings::trace_back(&mut report, &modules.history);
            let (sources, steps) = (vec![source.to_vec()], report.steps.clone());
            Self {
                versions: modules.history,
                sources,
                steps,
                subjects,
                request: request.clone(),
                template: None,
            }
        });
        (report, timeline)
    }

    /// Two versions from any compiler. The request says how to read them; its pipeline is not run.
    pub fn of_pair(before: &[u8], after: &[u8], request: &Request) -> (Report, Option<Self>) {
        let (modules, diagnostics) = load_pair(before, after, request);
        let timeline = modules.map(|modules| Self {
            versions: modules.into(),
            sources: vec![before.to_vec(), after.to_vec()],
            steps: Vec::new(),
            subjects: Vec::new(),
            request: request.clone(),
            template: None,
        });
        (Report { diagnostics, ..Report::default() }, timeline)
    }

    /// The number of the last version.
    pub fn last(&self) -> usize {
        self.versions.len() - 1
    }

    /// What `iN` stands for in the versions, if the source has that type.
    pub fn width(&self) -> Option<u32> {
        self.template.as_ref().map(|it| it.1)
    }

    /// How many instructions each version has, apart from debug info.
    pub fn instruction_counts(&self) -> Vec<usize> {
        let count = |module: &Module| module.bodies().map(|it| it.1.all_insts().count()).sum();
        let mut counts: Vec<usize> = Vec::new();
        for (version, module) in self.versions.iter().enumerate() {
            let step = version.checked_sub(1).and_then(|step| self.steps.get(step));
            let same = counts.last().filter(|_| step.is_some_and(|step| !step.changed));
            counts.push(same.copied().unwrap_or_else(|| count(module)));
        }
        counts
    }

    /// The functions that either version defines.
    pub fn functions(&self, before: usize, after: usize) -> Vec<FunctionInfo> {
        functions::of(self.module(before), self.module(after), self.is_related())
    }

    /// The function to draw if none is chosen: one that has changed, or else a kernel.
    pub fn most_telling(&self, before: usize, after: usize) -> Option<String> {
        let functions = self.functions(before, after).into_iter();
        functions.min_by_key(|it| (!it.is_changed, !it.is_kernel)).map(|it| it.name)
    }

    /// The type of each value that a source defines, by its line. 1 is the target of a pair.
    pub fn source_types(&self, source: usize) -> Types {
        Types::in_source(self.module(source), &mut self.locator(source))
    }

    /// One version as text. Each diagnostic of `report` gets its place in that text, if it has one.
    pub fn sheet(&self, version: usize, filter: &Filter, report: &mut Report) -> Sheet {
        let printed = self.print(version, filter);
        let sheet = Sheet::of(&printed);
        let mut wanted: FxHashMap<Entity, _> =
            self.subjects.iter().map(|it| (it.1, None)).collect();
        for (entity, range) in printed.ranges() {
            wanted.entry(entity).and_modify(|found| *found = Some(range));
        }
        let mut locator = Locator::new(sheet.text.as_bytes());
        for (index, entity) in &self.subjects {
            if let Some(diagnostic) = report.diagnostics.get_mut(*index) {
                diagnostic.output_location = wanted[entity].clone().map(|it| locator.locate(it));
            }
        }
        sheet
    }

    /// What differs between two versions, apart from the numbers that values happen to have.
    pub fn diff(&self, before: usize, after: usize, filter: &Filter) -> Diff {
        Diff::new(self.print(before, filter), self.print(after, filter), self.is_related())
    }

    /// The control-flow graph of the filter's function, and for each node the line of its block in
    /// the [`sheet`](Self::sheet) with that filter.
    pub fn control_flow(&self, version: usize, filter: &Filter) -> Option<(Graph, Vec<u32>)> {
        let (module, function) = filter.apply(self.module(version));
        let is_bare = self.steps.iter().any(|step| step.pass == "dot-cfg-only");
        let graph = control_flow_graph(&module, function?, !is_bare);
        let lines = self.print(version, filter).block_lines(function?);
        Some((Graph::locate(graph, &mut self.locator(version)), lines))
    }

    /// The points-to graph that `dyck-aa` finds.
    pub fn points_to(&self, version: usize) -> Option<Graph> {
        let (mut module, printer) = (self.module(version).clone(), "print<dyck-aa>");
        let pipeline = parse_pipeline(printer).ok()?;
        let mut step = irpad_passes::run(&mut module, &pipeline, Care::AtTheEnd, &|| 0.0).pop()?;
        Some(Graph::locate(step.graphs.pop()?, &mut self.locator(version)))
    }

    /// The checks that [`check`](crate::check()) or [`check_against`](crate::check_against) would
    /// make with this budget, one at a time. Counterexamples come with their
    /// [`replay`](crate::Counterexample::replay).
    pub fn checks(&self, budget: u64) -> Box<dyn Iterator<Item = StepCheck> + '_> {
        Box::new((0..).map_while(move |index| self.check(index, budget)))
    }

    /// One of the [`checks`](Self::checks), without those before it.
    pub fn check(&self, index: usize, budget: u64) -> Option<StepCheck> {
        if let Some((template, _)) = self.template.as_ref().filter(|_| self.steps.is_empty()) {
            let width = *template.valid_widths(&self.request).get(index)?;
            return check::at_width(template, width, &self.request, budget, true);
        }
        let sources = [0, 1].map(|version| &self.sources[self.source_of(version)][..]);
        let setup = Setup::new(&self.request, budget).replaying(sources);
        match self.versions.as_slice() {
            [before, after] if !self.is_related() => (index == 0).then(|| {
                doubt::heed(check::unrelated(before, after, doubt::adapt(setup, sources)), sources)
            }),
            versions => check::one_step(&self.steps, versions, index, setup),
        }
    }

    /// What `igc-verify` finds in the target of a pair. What the source lacks is blamed on step 0.
    pub fn gen_findings(&self) -> Vec<Diagnostic> {
        findings::of_target(self.module(0), self.module(1), &mut self.locator(1))
    }

    /// One version as a valid module. Of its functions, only the filter's has a body, if it names one.
    pub fn text(&self, version: usize, filter: &Filter) -> String {
        match filter.apply(self.module(version)) {
            (module, Some(function)) => extract(module, function).print(),
            (module, None) => module.print(),
        }
    }

    /// How many more findings `igc-verify<strict>` has in a version than `igc-verify`.
    pub fn stricter_findings(&self, version: usize) -> usize {
        let [strict, lax] = ["igc-verify<strict>", "igc-verify"];
        let count = |verifier| said_by(verifier, self.module(version)).count();
        count(strict).saturating_sub(count(lax))
    }

    fn print(&self, version: usize, filter: &Filter) -> Printed {
        let source = self.source_of(version);
        Printed::new(self.module(version), filter, source, &mut self.locator(version))
    }

    fn module(&self, version: usize) -> &Module {
        &self.versions[version.min(self.last())]
    }

    fn source_of(&self, version: usize) -> usize {
        version.min(self.sources.len() - 1)
    }

    fn locator(&self, version: usize) -> Locator<'_> {
        Locator::new(&self.sources[self.source_of(version)])
    }

    /// Whether an id means the same thing in every version.
    fn is_related(&self) -> bool {
        self.sources.len() == 1
    }
}
