//! Does the target refine the source?
//!
//! Each pair of functions is run on seeded [`trial`]s. The source is [`record`]ed, the target
//! one is [`replay`]ed against the record, and the [`judge`] says what a mismatch shows. The
//! [`search`] spends the budget on that and on the prover.

mod carry;
mod choices;
mod compare;
mod effects;
mod ending;
mod event;
mod execute;
mod exhaust;
mod explain;
mod generate;
mod hidden;
mod inputs;
mod judge;
mod library;
mod opaque;
mod pair;
mod promises;
mod random;
mod record;
mod replay;
mod rerun;
mod search;
mod shrink;
mod survey;
mod trace;
mod trial;
mod untouched;
mod verdict;
mod version;

use std::cell::LazyCell;

use irpad_ir::{GlobalId, Module};

pub use inputs::{InputObject, Inputs};
use pair::Pair;
pub use rerun::{Rerun, RerunEnding, Reruns};
pub use verdict::{Counterexample, FunctionCheck, Method, Verdict};
use version::Version;

/// How the target module came from the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Descent<'a> {
    /// They were read separately.
    Unrelated,
    /// By a pass that should keep their meaning.
    Step,
    /// By a pass that adds calls of this function, and should keep the rest.
    StepAddingCalls(&'a str),
    /// By a pass that changes behaviour for this reason.
    StepChanging(&'a str),
}

/// Checks each function that either module defines, in about `budget` steps in all.
pub fn check_modules(
    before: &Module,
    after: &Module,
    descent: Descent,
    budget: u64,
) -> Vec<FunctionCheck> {
    let checks = check_modules_with_reruns(before, after, descent, budget, 0);
    checks.into_iter().map(|(check, _)| check).collect()
}

/// As [`check_modules`], with the runs of the first `most_reruns` counterexamples.
pub fn check_modules_with_reruns(
    before: &Module,
    after: &Module,
    descent: Descent,
    budget: u64,
    mut most_reruns: usize,
) -> Vec<(FunctionCheck, Option<Reruns>)> {
    let share_ids = descent != Descent::Unrelated;
    let [source, target] = Version::both(before, after, share_ids);
    let touched = untouched::touched_globals(&source, &target);
    let defined_target = |id| source.partner(id).filter(|&id| after.body(id).is_some());
    let definitions = before.definitions();
    let count =
        definitions.iter().filter(|&&id| touched[id] && defined_target(id).is_some()).count();
    let share = budget / count.max(1) as u64;
    let bare_modules = LazyCell::new(|| opaque::without_untouched([&source, &target], &touched));
    let bare = LazyCell::new(|| {
        bare_modules.as_ref().map(|[before, after]| Version::both(before, after, share_ids))
    });

    let mut verdict = |id: GlobalId| match (defined_target(id), descent) {
        (None, _) => (Verdict::Removed { is_needed: !is_discardable(before, id) }, None),
        _ if !touched[id] => (Verdict::Proved(Method::Unchanged), None),
        (_, Descent::StepChanging(why)) => (Verdict::Unknown(format!("the pass {why}")), None),
        (Some(partner), _) => {
            let added =
                if let Descent::StepAddingCalls(name) = descent { Some(name) } else { None };
            let pair = Pair::new((&source, id), (&target, partner), added);
            let outcome = verdict_of(pair, share, &mut most_reruns);
            let is_too_long =
                matches!(&outcome.0, Verdict::Unknown(why) if why == search::TOO_LONG);
            let second =
                is_too_long.then(|| bare.as_ref()).flatten().and_then(|[source, target]| {
                    opaque::verdict(Pair::new((source, id), (target, partner), added), share / 2)
                });
            second.map_or(outcome, |verdict| (verdict, None))
        }
    };
    let kept = definitions.iter().map(|&id| named(source.name(id), verdict(id)));
    let is_new = |id: &GlobalId| target.partner(*id).is_none_or(|id| before.body(id).is_none());
    let added = after.definitions().into_iter().filter(is_new);
    let added = added.map(|id| named(target.name(id), (Verdict::Added, None)));
    kept.chain(added).collect()
}

/// Checks each `@srcX` of a module against its `@tgtX`, in about `budget` steps in all.
pub fn check_pairs(module: &Module, budget: u64) -> Vec<FunctionCheck> {
    check_pairs_with_reruns(module, budget, 0).into_iter().map(|(check, _)| check).collect()
}

/// As [`check_pairs`], with the runs of the first `most_reruns` counterexamples.
pub fn check_pairs_with_reruns(
    module: &Module,
    budget: u64,
    mut most_reruns: usize,
) -> Vec<(FunctionCheck, Option<Reruns>)> {
    let [version, _] = Version::both(module, module, true);
    let paired = |source: GlobalId| {
        let suffix = module.global_name(source).strip_prefix(b"src")?;
        let target = module.find_global([b"tgt", suffix].concat());
        Some((source, target.filter(|&target| module.body(target).is_some())))
    };
    let pairs: Vec<_> = module.definitions().into_iter().filter_map(paired).collect();
    let share = budget / pairs.len().max(1) as u64;
    let check = |(source, target): (GlobalId, Option<GlobalId>)| {
        let outcome = target.map_or((Verdict::Removed { is_needed: false }, None), |target| {
            let pair = Pair::new((&version, source), (&version, target), None);
            verdict_of(pair, share, &mut most_reruns)
        });
        named(version.name(source), outcome)
    };
    pairs.into_iter().map(check).collect()
}

fn verdict_of(
    pair: Result<Pair, String>,
    budget: u64,
    reruns_left: &mut usize,
) -> (Verdict, Option<Reruns>) {
    let pair = match pair {
        Ok(pair) => pair,
        Err(why) => return (Verdict::Unknown(why), None),
    };
    let (verdict, refutation) = search::verdict(&pair, budget);
    let reruns = refutation.filter(|_| *reruns_left > 0).map(|it| rerun::rerun(pair, &it));
    *reruns_left -= usize::from(reruns.is_some());
    (verdict, reruns)
}

fn named(
    name: &str,
    (verdict, reruns): (Verdict, Option<Reruns>),
) -> (FunctionCheck, Option<Reruns>) {
    (FunctionCheck { name: name.to_owned(), verdict }, reruns)
}

/// No other module relies on this one for the definition.
fn is_discardable(module: &Module, id: GlobalId) -> bool {
    use irpad_ir::Linkage::{AvailableExternally, LinkOnce, LinkOnceOdr};
    let linkage = module.global(id).linkage;
    linkage.is_local() || matches!(linkage, AvailableExternally | LinkOnce | LinkOnceOdr)
}
