//! Does the target refine the source?
//!
//! Each pair of functions is run on [`trial`]s, which are made by [`explore`]. The source is
//! [`record`]ed, the target is [`replay`]ed against the record, and the [`judge`] says what a
//! mismatch shows. The [`search`] spends the budget on that and on the prover.

mod aliasing;
mod breaches;
mod call_order;
mod carry;
mod changes;
mod choices;
mod compare;
mod describe;
mod effects;
mod ending;
mod event;
mod execute;
mod exhaust;
mod explain;
mod explore;
mod hidden;
mod inputs;
mod interface;
mod judge;
mod kernel;
mod layout;
mod library;
mod notation;
mod observe;
mod opaque;
mod ordered;
mod pair;
mod parallel;
mod progress;
pub(crate) mod random;
mod record;
mod replay;
mod rerun;
mod search;
mod shrink;
mod summary;
mod trace;
mod trial;
mod untouched;
mod verdict;
mod version;

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use irpad_ir::{GlobalId, Module};
use rustc_hash::FxHashMap;

use crate::Obstacle;
use call_order::CallOrder;
pub use carry::{carried_argument, carried_result};
pub use inputs::{InputObject, Inputs};
use interface::{changed_globals, changed_linkage, is_discardable, keeps_abi};
use pair::Pair;
pub use parallel::functions_checked;
pub use rerun::{Rerun, RerunEnding, Reruns, rerun_on};
pub use trial::{CallScript, Destination, Response};
pub use verdict::{Counterexample, FunctionCheck, KernelLaunch, Liberty, Method, Verdict};
use version::Version;

/// How the target module came from the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Descent<'a> {
    /// They were read separately.
    Unrelated,
    /// By a pass that should keep their meaning.
    Step,
    /// By such a pass that may rely on the callers and callees of a function.
    InterproceduralStep,
    /// By a pass that adds calls of this function, and should keep the rest.
    StepAddingCalls(&'a str),
    /// By a pass that changes behaviour for this reason.
    StepChanging(&'a str),
}

/// How to check. A budget alone will do for one.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Options {
    /// About how many steps each function may take, so that its verdict does not depend on the rest.
    pub budget: u64,
    /// Whether an argument without `noundef` may be undef.
    pub undef_input: bool,
    /// Whether a difference that needs a [`Liberty`] is noted beside the verdict, and not as one.
    pub allows_liberties: bool,
    /// How many counterexamples come with their [`Reruns`].
    pub max_reruns: usize,
}

impl From<u64> for Options {
    fn from(budget: u64) -> Self {
        Self { budget, undef_input: true, allows_liberties: false, max_reruns: 0 }
    }
}

type Checks = FxHashMap<GlobalId, FunctionCheck>;

/// Checks each function that either module defines, and whatever else other modules can see.
pub fn check_modules(
    before: &Module,
    after: &Module,
    descent: Descent,
    options: impl Into<Options>,
) -> Vec<FunctionCheck> {
    let (options, share_ids, refuted) =
        (options.into(), descent != Descent::Unrelated, AtomicUsize::new(0));
    let unified = layout::unify(before, after);
    let [before, after] = unified.as_ref().map_or([before, after], |it| it.modules.each_ref());
    let needs_layout = unified.as_ref().map(|it| untouched::with_users(before, it.altered.clone()));
    let needs_layout = needs_layout.unwrap_or_default();
    let [source, target] = Version::both(before, after, share_ids);
    let (changed, touched) = untouched::changed_and_touched(&source, &target);
    let bare_modules = LazyLock::new(|| opaque::without_untouched([&source, &target], &touched));
    let bare = LazyLock::new(|| {
        bare_modules.as_ref().map(|[before, after]| Version::both(before, after, share_ids))
    });
    let added_calls = if let Descent::StepAddingCalls(name) = descent { Some(name) } else { None };
    let is_private = |id| {
        before.global(id).linkage.is_local()
            && before.global(id).as_variable().is_none_or(|it| !it.constant)
    };
    let has_context = descent == Descent::InterproceduralStep
        && (before.bodies().nth(1).is_some() || before.globals().any(is_private));
    let is_program = !share_ids && kernel::is_program([before, after]);
    let helpers = if is_program { kernel::helpers(&source, &target) } else { Default::default() };
    let defined: Vec<_> =
        before.definitions().into_iter().filter(|id| !helpers.contains(id)).collect();
    let CallOrder { levels, is_called } = CallOrder::of(before, &defined, &touched);

    let check_function = |id: GlobalId, done: &Checks| {
        let is_opaque = |id| !touched[id] || done.get(&id).is_some_and(|it| it.holds_in_any_caller);
        let settled = |verdict| FunctionCheck::new(source.name(id), verdict);
        let Some(partner) = source.partner(id).filter(|&id| after.body(id).is_some()) else {
            return settled(Verdict::Removed { is_needed: !is_discardable(before, id) });
        };
        let check = match descent {
            _ if !touched[id] => settled(Verdict::Proved(Method::Unchanged)),
            Descent::StepChanging(why) => {
                settled(Verdict::Unknown(Obstacle::IntendedChange(why.to_owned())))
            }
            _ => check_pair(
                source.name(id),
                Pair::new((&source, id), (&target, partner), added_calls)
                    .map(|it| Pair { is_called: is_called[id], ..it.with_opaque(is_opaque) }),
                options,
                &refuted,
            ),
        };
        if has_context && matches!(check.verdict, Verdict::Differs(_)) {
            let why = "may rely on callers and callees, and taken alone this function differs";
            return settled(Verdict::Unknown(Obstacle::IntendedChange(why.to_owned())));
        }
        let is_too_long = check.verdict == Verdict::Unknown(Obstacle::TooLong);
        let second = is_too_long.then(|| bare.as_ref()).flatten().and_then(|[source, target]| {
            let pair = Pair::new((source, id), (target, partner), added_calls).ok()?;
            opaque::check(source.name(id), &pair, options)
        });
        let is_called_from_outside = !before.global(id).linkage.is_local();
        let abi = (is_called_from_outside && !keeps_abi(before, id, after, partner)).then_some(ABI);
        unless_changed(
            doubting_liberty(second.unwrap_or(check)),
            changed_linkage(before, id, after, partner).or(abi),
        )
    };
    let check = |id: GlobalId, done: &Checks| match source
        .partner(id)
        .filter(|&id| after.body(id).is_some())
    {
        Some(_) if needs_layout[id] => FunctionCheck::new(
            source.name(id),
            Verdict::Unknown(Obstacle::Incomparable(LAYOUT.into())),
        ),
        Some(partner)
            if !share_ids && touched[id] && before.is_kernel(id) && after.is_kernel(partner) =>
        {
            let pair = Pair::of_any_types((&source, id), (&target, partner));
            kernel::check(&pair, options.budget, || check_function(id, done))
        }
        _ => check_function(id, done),
    };
    let mut done = Checks::default();
    for level in levels {
        let checks = parallel::map(level, |id| (id, check(id, &done)));
        done.extend(checks);
    }
    let mut checks: Vec<_> = defined.iter().filter_map(|id| done.remove(id)).collect();
    let is_new = |id: &GlobalId| target.partner(*id).is_none_or(|id| before.body(id).is_none());
    checks.extend(
        after
            .definitions()
            .into_iter()
            .filter(is_new)
            .map(|id| FunctionCheck::new(target.name(id), Verdict::Added)),
    );
    let variables = before.globals().filter(|&id| before.global(id).as_variable().is_some());
    checks.extend(variables.filter(|&id| needs_layout[id]).map(|id| {
        FunctionCheck::new(source.name(id), Verdict::Unknown(Obstacle::Incomparable(LAYOUT.into())))
    }));
    for (name, what) in
        changed_globals(&source, &target, &changed).into_iter().filter(|_| !is_program)
    {
        checks.push(FunctionCheck::new(
            &name,
            Verdict::Unknown(Obstacle::Interface(what.to_owned())),
        ));
    }
    checks
}

/// Checks each `@srcX` of a module against its `@tgtX`.
pub fn check_pairs(module: &Module, options: impl Into<Options>) -> Vec<FunctionCheck> {
    let ([version, _], options, refuted) =
        (Version::both(module, module, true), options.into(), AtomicUsize::new(0));
    let check = |source: GlobalId| {
        let (name, suffix) =
            (version.name(source), module.global_name(source).strip_prefix(b"src")?);
        let target = module.find_global([b"tgt", suffix].concat());
        let Some(target) = target.filter(|&target| module.body(target).is_some()) else {
            return Some(FunctionCheck::new(name, Verdict::Removed { is_needed: false }));
        };
        let check = check_pair(
            name,
            Pair::new((&version, source), (&version, target), None)
                .map(|it| it.with_opaque(|_| true)),
            options,
            &refuted,
        );
        Some(unless_changed(check, (!keeps_abi(module, source, module, target)).then_some(ABI)))
    };
    parallel::map(module.definitions(), check).into_iter().flatten().collect()
}

const LAYOUT: &str = "the two modules have different data layouts, and the code depends on that";
const ABI: &str = "calling convention or an ABI attribute";

/// `refuted` counts the counterexamples so far.
fn check_pair(
    name: &str,
    pair: Result<Pair, String>,
    options: Options,
    refuted: &AtomicUsize,
) -> FunctionCheck {
    let pair = match pair {
        Ok(pair) => pair,
        Err(why) => return FunctionCheck::new(name, Verdict::Unknown(Obstacle::Incomparable(why))),
    };
    let search::Outcome { verdict, leaves_out_undef, holds_in_any_caller, liberty, refutation } =
        search::check(&pair, options);
    parallel::count_function();
    let reruns = refutation
        .filter(|_| refuted.fetch_add(1, Ordering::Relaxed) < options.max_reruns)
        .map(|it| rerun::rerun(pair, &it));
    let name = name.to_owned();
    FunctionCheck { name, verdict, leaves_out_undef, holds_in_any_caller, liberty, reruns }
}

/// Two modules are mostly the input and the output of LLVM, which is not to be blamed for its
/// liberties, nor passed unasked. Undef arguments have their own option.
fn doubting_liberty(check: FunctionCheck) -> FunctionCheck {
    match &check.verdict {
        Verdict::Differs(example @ Counterexample { liberty: Some(liberty), .. })
            if *liberty != Liberty::UndefInput =>
        {
            let (verdict, liberty) =
                (Verdict::Unknown(Obstacle::Liberty(*liberty)), Some(example.clone()));
            FunctionCheck { verdict, liberty, ..check }
        }
        _ => check,
    }
}

/// A function does not pass if its callers can tell that `what` has changed.
fn unless_changed(check: FunctionCheck, what: Option<&str>) -> FunctionCheck {
    match (&check.verdict, what) {
        (Verdict::Differs(_), _) | (_, None) => check,
        (_, Some(what)) => {
            FunctionCheck::new(&check.name, Verdict::Unknown(Obstacle::Interface(what.to_owned())))
        }
    }
}
