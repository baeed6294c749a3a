//! Checks that a target refines its source.

use irpad_exec::{self as exec, Descent, Method, Options, check_modules, check_pairs};
use irpad_ir::Module;
use irpad_passes::{Departure, PASSES, Pass};
use serde::{Deserialize, Serialize};

use crate::interpret::replay::replay;
use crate::load::{load, load_pair};
use crate::log::doubt;
use crate::run::Run;
use crate::timeline::Timeline;
use crate::widths::{Template, WIDTHS};
use crate::{Diagnostic, Launch, Replay, Request, Step};

/// The steps that the check of one function may take unless more are asked for: a second or two.
pub const CHECK_BUDGET: u64 = 20_000_000;
/// Of one comparison's counterexamples.
const MAX_REPLAYS: usize = 32;

/// The text that the source and the target come from, if counterexamples are to be replayed.
type Sources<'a> = Option<[&'a [u8]; 2]>;

/// How one comparison is made.
#[derive(Clone, Copy)]
pub(crate) struct Setup<'a> {
    pub options: Options,
    sources: Sources<'a>,
}

impl<'a> Setup<'a> {
    pub fn new(request: &Request, budget: u64) -> Self {
        let mut options = Options::from(budget);
        options.undef_input = !request.disable_undef_input;
        Self { options, sources: None }
    }

    /// Counterexamples come with their runs, which point into these texts.
    pub fn replaying(mut self, sources: [&'a [u8]; 2]) -> Self {
        self.options.max_reruns = MAX_REPLAYS;
        Self { sources: Some(sources), ..self }
    }

    /// For a step of LLVM, or of a pass that does as LLVM's does.
    pub fn allowing_liberties(mut self) -> Self {
        self.options.allows_liberties = true;
        self
    }
}

/// How much is known of a refinement, from the weakest up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Verdict {
    /// There is an input on which the target does what the source cannot.
    Differs,
    /// The check could not tell.
    Unknown,
    /// No input that was tried shows a difference, but there is no proof.
    Tested,
    /// The target refines the source on every input.
    Proved,
}

/// The outcome of one check.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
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
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct StepCheck {
    /// The pass that made the target version, as a pipeline spells it.
    pub pass: Option<String>,
    /// What `iN` stands for, if the source has that type.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub width: Option<u32>,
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
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FunctionCheck {
    /// With its `@`.
    pub name: String,
    /// `None` if only one version defines it, and no other module can depend on that.
    pub verdict: Option<Verdict>,
    /// How it was proved, why it was not, or which version defines it.
    pub reason: Option<String>,
    /// A name for the kind of reason why it was not proved, such as `budget` or `not-run`.
    pub reason_kind: Option<String>,
    /// What the verdict leaves out.
    pub note: Option<String>,
    /// The number of inputs, if it is tested.
    pub inputs: Option<u64>,
    /// Set if it differs, or would but for a doubt that a [log](crate::log::Pair) has noted, or for
    /// a liberty that is allowed.
    pub counterexample: Option<Counterexample>,
}

/// An input on which the target does what the source cannot. The texts are for people.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Counterexample {
    /// Such as `%x = i32 1`.
    pub arguments: Vec<String>,
    /// The buffers and globals that matter, as they are at the call.
    pub memory: Vec<String>,
    /// What the unknown functions did.
    pub calls: Vec<String>,
    /// What the source does, such as `returns i1 true`.
    pub before: String,
    /// What the target does in its place.
    pub after: String,
    /// Set if the difference is a liberty that LLVM knowingly takes, and no other was found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub liberty: Option<String>,
    /// The two runs. Only [`Timeline::checks`](crate::timeline::Timeline::checks) gives them, for
    /// the first 32 counterexamples of each step.
    #[serde(skip)]
    pub replay: Option<Box<Replay>>,
    /// Of a kernel: [`interpret`](crate::interpret) repeats each side's run with this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub launch: Option<Box<Launch>>,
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

/// Checks each step of the request's pipeline, in about `budget` steps for each function that it
/// changes. Without a pipeline, checks each `@srcX` of the source against its `@tgtX`, and if they
/// have the type `iN`, at each width.
pub fn check(source: &[u8], request: &Request, budget: u64) -> CheckReport {
    if request.pipeline.trim().is_empty()
        && let Some(template) = Template::of(source)
    {
        let (first, timeline) = Timeline::of_pipeline(source, request, &|| 0.0);
        let widths = timeline.and(Some(WIDTHS)).into_iter().flatten();
        let checks = widths.filter_map(|width| at_width(&template, width, request, budget, false));
        return report(checks.collect(), first.diagnostics);
    }
    let mut run = Run::new(source, request);
    let modules = run.transform(true, &|| 0.0);
    let (steps, diagnostics, setup) =
        (run.report.steps, run.report.diagnostics, Setup::new(request, budget));
    let checks = modules
        .map(|it| (0..).map_while(|index| one_step(&steps, &it.history, index, setup)).collect());
    report(checks.unwrap_or_default(), diagnostics)
}

/// `None` if the code is not valid at that width, as where it truncates to a wider type.
pub(crate) fn at_width(
    template: &Template,
    width: u32,
    request: &Request,
    budget: u64,
    replays: bool,
) -> Option<StepCheck> {
    let (text, setup) = (template.at(width).text, Setup::new(request, budget));
    let setup = if replays { setup.replaying([&text; 2]) } else { setup };
    let check = one_step(&[], &[load(&text, request).0?], 0, setup)?;
    Some(StepCheck { width: Some(width), ..check })
}

/// `versions` are the input and the result of each step. Without steps, the one check is of `@src`
/// and `@tgt`.
pub(crate) fn one_step(
    steps: &[Step],
    versions: &[Module],
    index: usize,
    setup: Setup,
) -> Option<StepCheck> {
    if steps.is_empty() && index == 0 {
        let mut pairs =
            step_check(check_pairs(&versions[0], setup.options), [&versions[0]; 2], setup);
        if pairs.functions.iter().all(|function| function.verdict.is_none()) {
            pairs.verdict = Verdict::Unknown;
            pairs.note = Some("there are no passes to check, and no @src and @tgt".to_owned());
        }
        return Some(pairs);
    }
    let (step, after) = (steps.get(index)?, versions.get(index + 1)?);
    let pass = pass_of(step);
    let descent = pass.map_or(Descent::Step, descent);
    let mut check = compare([&versions[index], after], descent, setup.allowing_liberties());
    check.pass = Some(step.text.clone());
    if step.failed {
        (check.verdict, check.unchanged) = (Verdict::Unknown, 0);
        check.note = Some("the pass left invalid IR, or too much".to_owned());
    } else if let Some(Departure { why, added_calls: Some(name), .. }) =
        pass.and_then(|it| it.departure)
    {
        check.note = Some(format!("the pass {why}, so added calls of @{name} are let through"));
    }
    Some(check)
}

pub(crate) fn pass_of(step: &Step) -> Option<&'static Pass> {
    PASSES.iter().find(|pass| pass.name == step.pass)
}

pub(crate) fn descent(pass: &Pass) -> Descent<'static> {
    match pass.departure {
        None if pass.is_interprocedural => Descent::InterproceduralStep,
        None => Descent::Step,
        Some(Departure { added_calls: Some(name), .. }) => Descent::StepAddingCalls(name),
        Some(Departure { why, .. }) => Descent::StepChanging(why),
    }
}

/// Checks each function of `before` against its namesake in `after`, in about `budget` steps for
/// each. The request says how to read them; its pipeline is not run.
pub fn check_against(before: &[u8], after: &[u8], request: &Request, budget: u64) -> CheckReport {
    let (modules, diagnostics) = load_pair(before, after, request);
    let setup = doubt::adapt(Setup::new(request, budget), [before, after]);
    let check = modules.map(|[source, target]| unrelated(&source, &target, setup));
    let check = check.map(|check| doubt::heed(check, [before, after]));
    report(Vec::from_iter(check), diagnostics)
}

pub(crate) fn unrelated(before: &Module, after: &Module, setup: Setup) -> StepCheck {
    let mut check = compare([before, after], Descent::Unrelated, setup);
    if check.unchanged == 0 && check.functions.iter().all(|function| function.verdict.is_none()) {
        check.verdict = Verdict::Unknown;
        check.note = Some("no function is defined in both".to_owned());
    }
    check
}

fn report(steps: Vec<StepCheck>, diagnostics: Vec<Diagnostic>) -> CheckReport {
    CheckReport { verdict: steps.iter().map(|step| step.verdict).min(), steps, diagnostics }
}

fn compare(modules: [&Module; 2], descent: Descent, setup: Setup) -> StepCheck {
    step_check(check_modules(modules[0], modules[1], descent, setup.options), modules, setup)
}

fn step_check(all: Vec<exec::FunctionCheck>, modules: [&Module; 2], setup: Setup) -> StepCheck {
    let count = all.len();
    let sides = setup.sources.map(|sources| [0, 1].map(|side| (modules[side], sources[side])));
    let replayed = |mut check: exec::FunctionCheck| {
        let replay = check.reruns.take().zip(sides).map(|(runs, sides)| replay(runs, sides).into());
        function_check(check, replay)
    };
    let functions: Vec<_> = all.into_iter().filter_map(replayed).collect();
    let verdict =
        functions.iter().filter_map(|function| function.verdict).min().unwrap_or(Verdict::Proved);
    StepCheck {
        pass: None,
        width: None,
        verdict,
        note: None,
        unchanged: count - functions.len(),
        functions,
    }
}

/// `None` if the function is unchanged.
fn function_check(
    check: exec::FunctionCheck,
    replay: Option<Box<Replay>>,
) -> Option<FunctionCheck> {
    let (mut inputs, mut obstacle, mut example) = (None, None, check.liberty);
    let (verdict, reason) = match check.verdict {
        exec::Verdict::Proved(Method::Unchanged) => return None,
        exec::Verdict::Proved(Method::Solver) => (Some(Verdict::Proved), None),
        exec::Verdict::Proved(Method::Exhaustion(count)) => {
            (Some(Verdict::Proved), Some(format!("every input was run, {count} in all")))
        }
        exec::Verdict::Tested { inputs: count, obstacle: why } => {
            (inputs, obstacle) = (Some(count), Some(why));
            (Some(Verdict::Tested), None)
        }
        exec::Verdict::Unknown(why) => {
            obstacle = Some(why);
            (Some(Verdict::Unknown), None)
        }
        exec::Verdict::Differs(found) => {
            example = Some(found);
            (Some(Verdict::Differs), None)
        }
        exec::Verdict::Removed { is_needed } => {
            (is_needed.then_some(Verdict::Unknown), Some("only the source defines it".to_owned()))
        }
        exec::Verdict::Added => (None, Some("only the target defines it".to_owned())),
    };
    let counterexample = example.map(
        |exec::Counterexample { arguments, memory, calls, source, target, liberty, launch }| {
            let launch = launch.map(|it| kernel_launch(&check.name, it).into());
            let liberty = liberty.map(|it| it.to_string());
            Counterexample {
                arguments,
                memory,
                calls,
                before: source,
                after: target,
                liberty,
                replay,
                launch,
            }
        },
    );
    Some(FunctionCheck {
        name: check.name,
        verdict,
        reason: reason.or(obstacle.as_ref().map(ToString::to_string)),
        reason_kind: obstacle.map(|it| it.kind().to_owned()),
        note: check.leaves_out_undef.then(|| "the proof leaves out undef arguments".to_owned()),
        inputs,
        counterexample,
    })
}

fn kernel_launch(
    name: &str,
    exec::KernelLaunch { range, arguments }: exec::KernelLaunch,
) -> Launch {
    let [global_size, local_size] = [range.global_size, range.local_size]
        .map(|size| size[..range.dimensions as usize].to_vec());
    Launch {
        function: Some(name.to_owned()),
        arguments,
        global_size,
        local_size,
        ..Launch::default()
    }
}
