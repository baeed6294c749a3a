//! Decides whether a candidate still shows the problem.

use std::collections::BTreeSet;

use irpad_exec::{
    Counterexample, Descent, FunctionCheck, Options, Reruns, Verdict, check_modules, check_pairs,
};
use irpad_ir::{Diagnostic, Module};
use irpad_passes::{Care, Invocation};

use super::blame::suspects;
use super::matching::isolate;
use super::{Case, Refusal, Size, Task, Test};
use crate::check::{Setup, descent};
use crate::counterparts::without_numbers;
use crate::log::doubt;

#[allow(clippy::large_enum_variant, reason = "a reduction has only one")]
pub enum Judge<'a> {
    Diagnostic(&'a str),
    /// A step of this pass differs.
    Step {
        pass: &'static str,
        options: Options,
    },
    /// The two versions of a function differ as they did, or by the same changed instructions. Any
    /// two versions can be reduced until they differ in some way, so nothing less says that the
    /// fault is still there.
    Versions {
        function: String,
        example: Counterexample,
        suspects: BTreeSet<String>,
        /// The edit that is being tried treats both versions alike, so it may change the example.
        is_joint: bool,
        options: Options,
        whole: Size,
    },
    Test(Test<'a>),
}

/// A candidate that shows nothing uses up its budget, so it gets only this many times what the
/// input needed.
const MARGIN: u64 = 4;

/// What `check` finds on the least budget that does, and the options to check candidates with.
fn cheapest<T>(
    full: Options,
    check: impl Fn(Options) -> Result<T, Refusal>,
) -> Result<(T, Options), Refusal> {
    let reduced = |power| {
        let mut options = full;
        options.budget /= MARGIN.pow(power);
        options
    };
    let early =
        (1..=4).rev().find_map(|power| Some((check(reduced(power)).ok()?, reduced(power - 1))));
    early.map_or_else(|| Ok((check(full)?, full)), Ok)
}

impl Judge<'_> {
    pub fn of_steps(case: &Case, task: &Task) -> Result<Self, Refusal> {
        let full = Setup::new(&task.request, task.budget).allowing_liberties().options;
        let (pass, options) = cheapest(full, |options| {
            let guilty = guilty_step(case, options, |_| true);
            let (index, _) = guilty.ok_or(not_shown("no step of the pipeline differs"))?;
            Ok(case.pipeline[index].pass.name)
        })?;
        Ok(Self::Step { pass, options })
    }

    /// Reduces the case to the smallest function that differs, and what that needs.
    pub fn of_versions(case: &mut Case, sources: &[&[u8]], task: &Task) -> Result<Self, Refusal> {
        let setup = Setup::new(&task.request, task.budget);
        let full = sources.try_into().map_or(setup, |pair| doubt::adapt(setup, pair)).options;
        let whole = case.size(&case.texts());
        let (names, _) = cheapest(full, |options| {
            let checks = compare(case, options);
            let why = match (checks.is_empty(), case.modules.len()) {
                (true, 1) => "there are no passes to check, and no @src and @tgt",
                _ => "no function differs",
            };
            let names: Vec<String> = checks.into_iter().filter(differs).map(|it| it.name).collect();
            if names.is_empty() { Err(not_shown(why)) } else { Ok(names) }
        })?;
        let mut parts: Vec<_> =
            names.into_iter().map(|name| (isolate(case, &name), name)).collect();
        parts.sort_by_cached_key(|(part, _)| part.size(&[]));
        parts.push((case.clone(), parts[0].1.clone()));
        for (part, function) in parts {
            let Some((part, _)) = super::search::read_back(&part.texts(), &task.request) else {
                continue;
            };
            let find =
                |options| example_of(&part, &function, options).ok_or(Refusal::OnlyAsWritten);
            // How far a counterexample is shrunk depends on the budget.
            if let Ok((_, options)) = cheapest(full, find)
                && let Ok((example, reruns)) = find(options)
            {
                let suspects = reruns.map(|it| suspects(&part.modules, &it)).unwrap_or_default();
                *case = part;
                return Ok(Self::Versions {
                    function,
                    example,
                    suspects,
                    is_joint: false,
                    options,
                    whole,
                });
            }
        }
        Err(Refusal::OnlyAsWritten)
    }

    /// `diagnostics` is what reading the texts gave.
    pub fn holds(&mut self, case: &Case, text: &[u8], diagnostics: &[Diagnostic]) -> bool {
        match self {
            Self::Diagnostic(text) => {
                let has_text = |diagnostic: &Diagnostic| {
                    diagnostic.message.contains(*text)
                        || diagnostic.finding.is_some_and(|finding| finding.rule.contains(*text))
                };
                diagnostics.iter().any(has_text) || {
                    let (mut module, mut is_said) = (case.modules[0].clone(), false);
                    irpad_passes::run_each(&mut module, &case.pipeline, &|| 0.0, &mut |step, _| {
                        is_said |= step.diagnostics.iter().any(has_text);
                    });
                    is_said
                }
            }
            Self::Step { .. } => self.failing_step_input(case).is_some(),
            Self::Versions { function, example, suspects: known, is_joint, options, .. } => {
                let Some((new, reruns)) = example_of(case, function, *options) else {
                    return false;
                };
                let has_same_cause = |reruns: Reruns| {
                    let found = suspects(&case.modules, &reruns);
                    !found.is_empty() && found.is_subset(known)
                };
                let holds = is_part_of(&new, example)
                    || *is_joint
                        && is_of_the_kind(&new, example)
                        && reruns.is_some_and(has_same_cause);
                if holds {
                    *example = new;
                }
                holds
            }
            Self::Test(test) => test(text),
        }
    }

    /// Whether two versions differ in any way.
    pub fn finds_a_difference(&self, case: &Case) -> bool {
        matches!(self, Self::Versions { function, options, .. } if example_of(case, function, *options).is_some())
    }

    pub fn expect_joint_edits(&mut self, expects: bool) {
        if let Self::Versions { is_joint, .. } = self {
            *is_joint = expects;
        }
    }

    /// The index of the step that differs, and the module that it was given.
    pub fn failing_step_input(&self, case: &Case) -> Option<(usize, Module)> {
        let &Self::Step { pass, options } = self else { return None };
        guilty_step(case, options, |step| step.pass.name == pass)
    }

    /// What to say of an input of which the judge does not hold.
    pub fn refusal(&self) -> Refusal {
        match self {
            Self::Diagnostic(text) => Refusal::NotShown(format!("no diagnostic says '{text}'")),
            Self::Test(_) => not_shown("the test fails on it"),
            Self::Step { .. } | Self::Versions { .. } => Refusal::OnlyAsWritten,
        }
    }
}

fn not_shown(why: &str) -> Refusal {
    Refusal::NotShown(why.to_owned())
}

fn differs(check: &FunctionCheck) -> bool {
    matches!(check.verdict, Verdict::Differs(_))
}

fn run(module: &mut Module, pipeline: &[Invocation]) -> Vec<irpad_passes::Step> {
    irpad_passes::run(module, pipeline, Care::EachStep, &|| 0.0)
}

/// The first suspect step that differs, and its input.
fn guilty_step(
    case: &Case,
    options: Options,
    is_suspect: impl Fn(&Invocation) -> bool,
) -> Option<(usize, Module)> {
    let mut before = case.modules[0].clone();
    let steps = run(&mut before.clone(), &case.pipeline);
    for (index, (step, invocation)) in steps.into_iter().zip(&case.pipeline).enumerate() {
        let after = step.snapshot?;
        let descent = descent(invocation.pass);
        if step.changed
            && is_suspect(invocation)
            && check_modules(&before, &after, descent, options).iter().any(differs)
        {
            return Some((index, before));
        }
        before = after;
    }
    None
}

fn compare(case: &Case, options: Options) -> Vec<FunctionCheck> {
    match &case.modules[..] {
        [before, after] => check_modules(before, after, Descent::Unrelated, options),
        modules => check_pairs(&modules[0], options),
    }
}

/// A kernel's launch comes without reruns.
fn example_of(
    case: &Case,
    name: &str,
    mut options: Options,
) -> Option<(Counterexample, Option<Reruns>)> {
    options.max_reruns = usize::MAX;
    let check = compare(case, options).into_iter().find(|check| check.name == name)?;
    match check.verdict {
        Verdict::Differs(example) => Some((example, check.reruns)),
        _ => None,
    }
}

/// A wrong value may show in another place, but does not turn into undefined behaviour.
fn is_of_the_kind(new: &Counterexample, old: &Counterexample) -> bool {
    let is_undefined = |it: &Counterexample| it.target.starts_with("is undefined");
    new.liberty == old.liberty && (!is_undefined(new) || is_undefined(old))
}

/// Whether `new` has the outcomes of `old`, on an input that only leaves things out.
fn is_part_of(new: &Counterexample, old: &Counterexample) -> bool {
    let within = |new: &[String], old: &[String]| {
        new.iter().all(|line| old.iter().any(|other| essence(line) == essence(other)))
    };
    essence(&new.source) == essence(&old.source)
        && essence(&new.target) == essence(&old.target)
        && within(&new.arguments, &old.arguments)
        && within(&new.memory, &old.memory)
        && within(&new.calls, &old.calls)
}

/// A line without what changes when other things go: an object's address, and the numbers of
/// values.
fn essence(line: &str) -> String {
    without_numbers(line.split(" (at 0x").next().unwrap_or(line))
}
