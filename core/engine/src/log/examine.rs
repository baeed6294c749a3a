//! What there is to say of one step.

use irpad_ir::{Module, Printer};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{Checked, Outcome, Pair, Step, doubt};
use crate::check::Setup;
use crate::load::load_pair;
use crate::run::said_by;
use crate::{Request, Severity, StepCheck, Subject, Verdict, check};

/// The verdict on a step, and its measures.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Examination {
    /// It is `unknown`, with the error as its note, if a side is not valid IR.
    pub check: StepCheck,
    /// The verdict, with the kind of an `unknown`.
    pub outcome: Outcome,
    /// The two sides disagree, and only a doubt keeps the verdict from being `differs`. What an
    /// interprocedural pass does to an internal function does not count: that is its daily work.
    pub is_suspect: bool,
    /// Before and after: those of the step's function, or else of the whole pair. `None` if a side
    /// is not valid IR.
    pub instructions: Option<[usize; 2]>,
    /// How many more findings `igc-verify` has after the step than before, rule by rule.
    pub new_findings: usize,
}

impl Examination {
    /// `index` is that of the step.
    pub fn checked(&self, index: usize) -> Checked {
        let mut examples = self.check.functions.iter().filter_map(|it| it.counterexample.as_ref());
        Checked {
            index,
            outcome: self.outcome,
            takes_liberty: examples.any(|it| it.liberty.is_some()),
        }
    }
}

/// `knows_callers` if the pass may have relied on all the calls of an internal function.
pub fn examine(
    pair: &Pair,
    step: &Step,
    knows_callers: bool,
    request: &Request,
    budget: u64,
) -> Examination {
    let sources = [pair.before.as_bytes(), pair.after.as_bytes()];
    let request = Request {
        fragment: true,
        disable_undef_input: request.disable_undef_input,
        ..Request::default()
    };
    let (modules, diagnostics) = load_pair(sources[0], sources[1], &request);
    let pass = Some(step.pass.clone());
    let Some(modules) = modules else {
        let note = diagnostics.iter().find(|it| it.severity == Severity::Error).map(|error| {
            let side = if error.subject == Subject::Source { "before" } else { "after" };
            format!("the code {side} the step is not valid: {}", error.message)
        });
        let functions = Vec::new();
        let check = StepCheck {
            width: None,
            pass,
            verdict: Verdict::Unknown,
            note,
            functions,
            unchanged: 0,
        };
        return Examination {
            check,
            outcome: Outcome::Invalid,
            is_suspect: false,
            instructions: None,
            new_findings: 0,
        };
    };
    let check = doubt::heed(
        check::unrelated(
            &modules[0],
            &modules[1],
            Setup::new(&request, budget).allowing_liberties(),
        ),
        sources,
    );
    let excused =
        if knows_callers { internal_functions(&modules[0]) } else { FxHashSet::default() };
    let has_example = check.functions.iter().any(|it| {
        it.counterexample.as_ref().is_some_and(|it| it.liberty.is_none())
            && !excused.contains(&it.name)
    });
    let instructions = modules.each_ref().map(|it| instructions(it, step.function.as_deref()));
    let [old, new] = modules.each_ref().map(findings);
    let gain = |(rule, count): (_, &usize)| count.saturating_sub(*old.get(rule).unwrap_or(&0));
    let outcome = match check.verdict {
        Verdict::Differs => Outcome::Differs,
        Verdict::Unknown if has_example => Outcome::InDoubt,
        Verdict::Unknown => Outcome::Unknown,
        Verdict::Tested => Outcome::Tested,
        Verdict::Proved => Outcome::Proved,
    };
    Examination {
        outcome,
        is_suspect: outcome == Outcome::InDoubt,
        check: StepCheck { pass, ..check },
        instructions: Some(instructions),
        new_findings: new.iter().map(gain).sum(),
    }
}

fn internal_functions(module: &Module) -> FxHashSet<String> {
    let (mut printer, all) = (Printer::new(module), module.definitions().into_iter());
    all.filter(|&id| module.global(id).linkage.is_local())
        .map(|id| printer.global_text(id))
        .collect()
}

fn instructions(module: &Module, function: Option<&str>) -> usize {
    let mut printer = Printer::new(module);
    let bodies = module.bodies();
    let wanted = bodies.filter(|(id, _)| function.is_none_or(|it| printer.global_text(*id) == it));
    wanted.map(|(_, body)| body.all_insts().count()).sum()
}

/// How often each rule is broken.
fn findings(module: &Module) -> FxHashMap<&'static str, usize> {
    let mut counts = FxHashMap::default();
    for finding in said_by("igc-verify", module).filter_map(|it| it.finding) {
        *counts.entry(finding.rule).or_default() += 1;
    }
    counts
}
