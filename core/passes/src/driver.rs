//! Runs a pipeline: times each step, notes whether it changed anything, and verifies the result.

use irpad_ir::{Diagnostic, Module, verify};

use crate::{Context, Graph, Invocation, Listing};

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
    /// The result was invalid. No later step ran.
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
    let mut verified_revision = module.revision();
    for (index, invocation) in pipeline.iter().enumerate() {
        let before = (care == Care::EachStep).then(|| module.clone());
        let mut step = run_one(module, invocation, clock);

        let is_due = care == Care::EachStep || index + 1 == pipeline.len();
        if is_due && module.revision() != verified_revision && !module.is_verified() {
            verified_revision = module.revision();
            let errors = verify(module).into_iter().filter(Diagnostic::is_error);
            for error in errors {
                step.failed = true;
                step.diagnostics.push(blame(invocation, error));
            }
        }
        if let Some(before) = before {
            if step.failed {
                *module = before;
            }
            step.snapshot = Some(module.clone());
        }
        let failed = step.failed;
        steps.push(step);
        if failed {
            break;
        }
    }
    steps
}

fn run_one(module: &mut Module, invocation: &Invocation, clock: &dyn Fn() -> f64) -> Step {
    let mut context = Context::new(&invocation.options);
    let (revision, start) = (module.revision(), clock());
    (invocation.pass.run)(module, &mut context);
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
