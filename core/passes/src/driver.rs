//! Runs a pipeline: times each step, notes whether it changed anything, and verifies the result.

use irpad_ir::{Diagnostic, Id, Module, Span, verify};

use crate::instcombine::LastRun;
use crate::transform::materialize::materialize_refused_constants;
use crate::{Context, Graph, Invocation, Listing};

/// A pipeline may make this many instructions, and [`MAX_GROWTH`] for each that it is given. A few
/// passes that feed on each other's output would otherwise take all memory.
const MAX_NEW_INSTRUCTIONS: usize = 2_000_000;
const MAX_GROWTH: usize = 100;

/// How much the driver does between steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Care {
    /// Keep no snapshots, and verify only the last result. A failure spoils the module.
    AtTheEnd,
    /// Keep a snapshot of each step, and verify each. A failure keeps the steps before it.
    EachStep,
}

/// What one pass did.
#[derive(Debug)]
#[non_exhaustive]
pub struct Step {
    pub changed: bool,
    /// The result was invalid, or too large to go on with. No later step ran.
    pub failed: bool,
    pub milliseconds: f64,
    pub diagnostics: Vec<Diagnostic>,
    pub listings: Vec<Listing>,
    pub graphs: Vec<Graph>,
    /// The module after the step, with [`Care::EachStep`].
    pub snapshot: Option<Module>,
}

/// Runs `pipeline` on a valid module. `clock` gives milliseconds since any fixed moment.
pub fn run(
    module: &mut Module,
    pipeline: &[Invocation],
    care: Care,
    clock: &dyn Fn() -> f64,
) -> Vec<Step> {
    let mut steps = Vec::new();
    let mut latest = (care == Care::EachStep).then(|| module.clone());
    drive(module, pipeline, care, clock, &mut |mut step, module| {
        if let Some(latest) = &mut latest {
            if step.failed {
                *module = latest.clone();
            }
            *latest = module.clone();
            step.snapshot = Some(module.clone());
        }
        steps.push(step);
    });
    steps
}

/// Verifies each step, and hands it to `take` with the module that it left, but keeps no snapshots.
/// A failure spoils the module, which `take` may then replace.
pub fn run_each(
    module: &mut Module,
    pipeline: &[Invocation],
    clock: &dyn Fn() -> f64,
    take: &mut dyn FnMut(Step, &mut Module),
) {
    drive(module, pipeline, Care::EachStep, clock, take);
}

fn drive(
    module: &mut Module,
    pipeline: &[Invocation],
    care: Care,
    clock: &dyn Fn() -> f64,
    take: &mut dyn FnMut(Step, &mut Module),
) {
    let (mut verified_revision, mut last_combined) = (module.revision(), LastRun::default());
    let limit =
        instructions_made(module).saturating_mul(MAX_GROWTH).saturating_add(MAX_NEW_INSTRUCTIONS);
    for (index, invocation) in pipeline.iter().enumerate() {
        let mut step = run_one(module, invocation, &mut last_combined, clock);
        let is_last = index + 1 == pipeline.len();
        let is_due = care == Care::EachStep || is_last;
        if !is_last && step.changed && instructions_made(module) > limit {
            step.failed = true;
            step.diagnostics.push(too_large(invocation, limit));
        } else if is_due && module.revision() != verified_revision && !module.is_verified() {
            verified_revision = module.revision();
            let errors = verify(module).into_iter().filter(Diagnostic::is_error);
            for error in errors {
                step.failed = true;
                step.diagnostics.push(blame(invocation, error));
            }
        }
        let failed = step.failed;
        take(step, module);
        if failed {
            break;
        }
    }
}

/// With those that were removed, which still take memory.
fn instructions_made(module: &Module) -> usize {
    module.bodies().map(|(_, body)| body.next_inst().index()).sum()
}

fn too_large(invocation: &Invocation, limit: usize) -> Diagnostic {
    let message = format!(
        "at {invocation} the pipeline has made more than {limit} instructions, which is irpad's \
         limit for this input"
    );
    Diagnostic::error(Span::default(), message)
        .with_help("the output shows the steps before this one")
}

fn run_one(
    module: &mut Module,
    invocation: &Invocation,
    last_combined: &mut LastRun,
    clock: &dyn Fn() -> f64,
) -> Step {
    let mut context = Context::new(&invocation.options);
    context.last_combined = std::mem::take(last_combined);
    let (revision, start) = (module.revision(), clock());
    (invocation.pass.run)(module, &mut context);
    *last_combined = context.last_combined;
    if module.revision() != revision {
        materialize_refused_constants(module);
    }
    Step {
        milliseconds: clock() - start,
        changed: module.revision() != revision,
        failed: false,
        diagnostics: context.diagnostics,
        listings: context.listings,
        graphs: context.graphs,
        snapshot: None,
    }
}

fn blame(invocation: &Invocation, mut error: Diagnostic) -> Diagnostic {
    error.message = format!("{invocation} left invalid IR: {}", error.message);
    error.inst = None;
    error.with_help("this is a fault in irpad; the output shows the steps before this one")
}
