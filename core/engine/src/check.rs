//! Checks that later code refines earlier code.

use irpad_exec::{
    self as exec, Descent, Method, Reruns, check_modules_with_reruns, check_pairs_with_reruns,
};
use irpad_ir::Module;
use irpad_passes::{Departure, PASSES};
use serde::{Deserialize, Serialize};

use crate::interpret::replay::replay;
use crate::log::doubt;
use crate::run::{Run, read_pair};
use crate::{Diagnostic, Replay, Request, Step};

/// The steps that a whole check may take unless more are asked for: a few seconds at most.
pub const CHECK_BUDGET: u64 = 20_000_000;
/// Of one comparison's counterexamples.
const MOST_REPLAYS: usize = 32;

/// The text that the earlier and the later code come from, if counterexamples are to be replayed.
type Sources<'a> = Option<[&'a [u8]; 2]>;

/// How much is known of a refinement, from the weakest up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Verdict {
    /// There is an input on which the later code does what the earlier cannot.
    Differs,
    /// The check could not tell.
    Unknown,
    /// No input that was tried shows a difference, but there is no proof.
    Tested,
    /// The later code refines the earlier on every input.
    Proved,
}

/// The outcome of one check.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CheckReport {
    /// The weakest of all; `None` if the request was rejected.
    pub verdict: Option<Verdict>,
    /// One for each step of the pipeline that ran, or a single one if there was no pipeline.
    pub steps: Vec<StepCheck>,
    /// All that reading, verifying and the steps had to say.
    pub diagnostics: Vec<Diagnostic>,
}

/// A comparison of two versions of the code.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct StepCheck {
    /// The pass that made the later version, as a pipeline spells it.
    pub pass: Option<String>,
    /// The weakest of its functions'.
    pub verdict: Verdict,
    /// What the verdict leaves out, or why there are no functions to give one.
    pub note: Option<String>,
    /// The functions that the two versions have in different forms, or that only one has.
    pub functions: Vec<FunctionCheck>,
    /// How many others are the same in both, along with all that they use.
    pub unchanged: usize,
}

/// What is known of one function.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FunctionCheck {
    /// With its `@`.
    pub name: String,
    /// `None` if only one version defines it, and no other module can depend on that.
    pub verdict: Option<Verdict>,
    /// How it was proved, why it was not, or which version defines it.
    pub reason: Option<String>,
    /// The number of inputs, if it is tested.
    pub inputs: Option<u64>,
    /// Set if it differs, or would but for a doubt that a [log](crate::log::Pair) has noted.
    pub counterexample: Option<Counterexample>,
}

/// An input on which the later code does what the earlier cannot. The texts are for people.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Counterexample {
    /// Such as `%x = i32 1`.
    pub arguments: Vec<String>,
    /// The buffers and globals that matter, as they are at the call.
    pub memory: Vec<String>,
    /// What the unknown functions did.
    pub calls: Vec<String>,
    /// What the earlier code does, such as `returns i1 true`.
    pub before: String,
    /// What the later code does in its place.
    pub after: String,
    /// The two runs. Only [`Timeline::checks`](crate::timeline::Timeline::checks) gives them, for
    /// the first 32 counterexamples of each step.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replay: Option<Box<Replay>>,
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::Differs => "differs",
            Self::Unknown => "unknown",
            Self::Tested => "tested",
            Self::Proved => "proved",
        })
    }
}

/// Checks each step of the request's pipeline, in about `budget` steps in all. Without a pipeline,
/// checks each `@srcX` of the source against its `@tgtX`.
pub fn check(source: &[u8], request: &Request, budget: u64) -> CheckReport {
    let mut run = Run::new(source, request);
    let modules = run.transform(true, &|| 0.0);
    let (steps, diagnostics) = (run.report.steps, run.report.diagnostics);
    let checks = modules.map(|modules| each_step(&steps, &modules.history, budget, None).collect());
    report(checks.unwrap_or_default(), diagnostics)
}

/// `versions` are the input and the result of each step.
fn each_step<'a>(
    steps: &'a [Step],
    versions: &'a [Module],
    budget: u64,
    sources: Sources<'a>,
) -> impl Iterator<Item = StepCheck> {
    (0..).map_while(move |index| one_step(steps, versions, index, budget, sources))
}

/// `budget` is for all steps together. Without steps, the one check is of `@src` and `@tgt`.
pub(crate) fn one_step(
    steps: &[Step],
    versions: &[Module],
    index: usize,
    budget: u64,
    sources: Sources,
) -> Option<StepCheck> {
    if steps.is_empty() && index == 0 {
        let checks = check_pairs_with_reruns(&versions[0], budget, most_replays(sources));
        let mut pairs = step_check(checks, [&versions[0]; 2], sources);
        if pairs.functions.iter().all(|function| function.verdict.is_none()) {
            pairs.verdict = Verdict::Unknown;
            pairs.note = Some("there are no passes to check, and no @src and @tgt".to_owned());
        }
        return Some(pairs);
    }
    let (step, after) = (steps.get(index)?, versions.get(index + 1)?);
    let share = budget / steps.iter().filter(|step| step.changed).count().max(1) as u64;
    let departure =
        PASSES.iter().find(|pass| pass.name == step.pass).and_then(|pass| pass.departure);
    let mut check = compare([&versions[index], after], descent(departure), share, sources);
    check.pass = Some(step.text.clone());
    if step.failed {
        (check.verdict, check.unchanged) = (Verdict::Unknown, 0);
        check.note = Some("the pass left invalid IR, or too much".to_owned());
    } else if let Some(Departure { why, added_calls: Some(name), .. }) = departure {
        check.note = Some(format!("the pass {why}, so added calls of @{name} are let through"));
    }
    Some(check)
}

pub(crate) fn descent(departure: Option<Departure>) -> Descent<'static> {
    match departure {
        None => Descent::Step,
        Some(Departure { added_calls: Some(name), .. }) => Descent::StepAddingCalls(name),
        Some(Departure { why, .. }) => Descent::StepChanging(why),
    }
}

/// Checks each function of `before` against its namesake in `after`, in about `budget` steps in
/// all. The request says how to read them; its pipeline is not run.
pub fn check_against(before: &[u8], after: &[u8], request: &Request, budget: u64) -> CheckReport {
    let (modules, diagnostics) = read_pair(before, after, request);
    let check = modules.map(|[before, after]| unrelated(&before, &after, budget, None));
    let check = check.map(|check| doubt::heed(check, [before, after]));
    report(Vec::from_iter(check), diagnostics)
}

pub(crate) fn unrelated(
    before: &Module,
    after: &Module,
    budget: u64,
    sources: Sources,
) -> StepCheck {
    let mut check = compare([before, after], Descent::Unrelated, budget, sources);
    if check.unchanged == 0 && check.functions.iter().all(|function| function.verdict.is_none()) {
        check.verdict = Verdict::Unknown;
        check.note = Some("no function is defined in both".to_owned());
    }
    check
}

fn report(steps: Vec<StepCheck>, diagnostics: Vec<Diagnostic>) -> CheckReport {
    CheckReport { verdict: steps.iter().map(|step| step.verdict).min(), steps, diagnostics }
}

fn most_replays(sources: Sources) -> usize {
    sources.map_or(0, |_| MOST_REPLAYS)
}

fn compare(modules: [&Module; 2], descent: Descent, budget: u64, sources: Sources) -> StepCheck {
    let ([before, after], most) = (modules, most_replays(sources));
    step_check(check_modules_with_reruns(before, after, descent, budget, most), modules, sources)
}

fn step_check(
    all: Vec<(exec::FunctionCheck, Option<Reruns>)>,
    modules: [&Module; 2],
    sources: Sources,
) -> StepCheck {
    let count = all.len();
    let sides = sources.map(|sources| [0, 1].map(|side| (modules[side], sources[side])));
    let replayed = |(check, reruns): (_, Option<Reruns>)| {
        function_check(check, reruns.zip(sides).map(|(runs, sides)| replay(runs, sides).into()))
    };
    let functions: Vec<_> = all.into_iter().filter_map(replayed).collect();
    let verdict =
        functions.iter().filter_map(|function| function.verdict).min().unwrap_or(Verdict::Proved);
    StepCheck { pass: None, verdict, note: None, unchanged: count - functions.len(), functions }
}

/// `None` if the function is unchanged.
fn function_check(
    exec::FunctionCheck { name, verdict }: exec::FunctionCheck,
    replay: Option<Box<Replay>>,
) -> Option<FunctionCheck> {
    let (mut inputs, mut counterexample) = (None, None);
    let (verdict, reason) = match verdict {
        exec::Verdict::Proved(Method::Unchanged) => return None,
        exec::Verdict::Proved(Method::Solver) => (Some(Verdict::Proved), None),
        exec::Verdict::Proved(Method::Exhaustion(count)) => {
            (Some(Verdict::Proved), Some(format!("every input was run, {count} in all")))
        }
        exec::Verdict::Tested { inputs: count, obstacle } => {
            inputs = Some(count);
            (Some(Verdict::Tested), Some(obstacle))
        }
        exec::Verdict::Unknown(why) => (Some(Verdict::Unknown), Some(why)),
        exec::Verdict::Differs(exec::Counterexample {
            arguments,
            memory,
            calls,
            source,
            target,
        }) => {
            counterexample = Some(Counterexample {
                arguments,
                memory,
                calls,
                before: source,
                after: target,
                replay,
            });
            (Some(Verdict::Differs), None)
        }
        exec::Verdict::Removed { is_needed } => {
            (is_needed.then_some(Verdict::Unknown), Some("only the source defines it".to_owned()))
        }
        exec::Verdict::Added => (None, Some("only the target defines it".to_owned())),
    };
    Some(FunctionCheck { name, verdict, reason, inputs, counterexample })
}
