//! Checks a kernel as a kernel: both sides are launched alike, and must leave the same buffers.
//!
//! That holds across the steps that a check of one work-item cannot follow, which add implicit
//! arguments or lower built-ins and address spaces. Only the check of one work-item can prove.

mod explain;
mod inputs;
mod launches;
mod outputs;

use std::collections::BTreeSet;

use irpad_ir::{GlobalId, Module, Type, Value};

use super::carry::corresponds;
use super::pair::{Pair, Side};
use super::summary::Summary;
use super::verdict::{FunctionCheck, Verdict};
use super::version::Version;
use crate::Obstacle;

/// `as_function` checks one work-item, with any implicit arguments and built-ins as unknown functions.
pub fn check(
    pair: &Pair,
    budget: u64,
    as_function: impl FnOnce() -> FunctionCheck,
) -> FunctionCheck {
    if !take_the_same_arguments(&pair.source, &pair.target) {
        return as_function();
    }
    let settled =
        |verdict| FunctionCheck::new(pair.source.version.name(pair.source.function), verdict);
    let (is_igc, lowers) = (is_from_igc(pair), is_lowering(pair));
    let launched = match launches::run(pair, budget) {
        verdict @ Verdict::Differs(_) => return settled(verdict),
        Verdict::Unknown(Obstacle::NotRunnable(_)) if !(is_igc && lowers) => return as_function(),
        verdict if is_igc && lowers => return settled(verdict),
        verdict => verdict,
    };
    let alone = as_function();
    match (&alone.verdict, launched) {
        (Verdict::Proved(_), _) => alone,
        (Verdict::Differs(_), _) if !is_igc && !lowers => alone,
        (Verdict::Differs(_), _) if !lowers => settled(Verdict::Unknown(Obstacle::Mismatch(
            "one work-item differs on an input that a launch may never give it".to_owned(),
        ))),
        (Verdict::Unknown(Obstacle::Candidate), _) if !lowers => alone,
        (_, doubt @ Verdict::Unknown(Obstacle::Mismatch(_))) => settled(doubt),
        (Verdict::Tested { .. }, _) => alone,
        (Verdict::Unknown(_), Verdict::Unknown(_)) if !lowers && !is_igc => alone,
        (_, launched) => settled(launched),
    }
}

/// Whether the two are stages of one compile by IGC, in which only the kernels can be called.
pub fn is_program(modules: [&Module; 2]) -> bool {
    let has_kernel = |module: &Module| module.bodies().any(|(id, _)| module.is_kernel(id));
    modules.into_iter().all(|module| module.is_from_igc() && has_kernel(module))
}

/// The functions of such a program that count only as a part of its kernels. IGC changes their
/// signatures and their linkage as it likes.
pub fn helpers(source: &Version, target: &Version) -> BTreeSet<GlobalId> {
    let (module, defined) = (source.module, source.module.definitions());
    let kernels = defined.iter().filter(|&&id| module.is_kernel(id));
    let reached: BTreeSet<_> =
        kernels.flat_map(|&id| Summary::of(source, id, true).reached).collect();
    let is_dropped =
        |id| source.partner(id).is_none_or(|id| target.module.global(id).linkage.is_local());
    let is_exported =
        |id| module.attributes_of(id).texts().any(|it| it.0 == b"referenced-indirectly");
    let is_helper = |&id: &GlobalId| {
        !module.is_kernel(id) && !is_exported(id) && (reached.contains(&id) || is_dropped(id))
    };
    defined.into_iter().filter(is_helper).collect()
}

fn is_from_igc(pair: &Pair) -> bool {
    pair.source.module.is_from_igc() || pair.target.module.is_from_igc()
}

fn explicit_params<'a>(side: &Side<'a>) -> &'a [Type] {
    &side.params()[..side.module.explicit_param_count(side.function)]
}

fn take_the_same_arguments(source: &Side, target: &Side) -> bool {
    let (old, new) = (explicit_params(source), explicit_params(target));
    old.len() == new.len()
        && old.iter().zip(new).all(|(&a, &b)| corresponds((source.module, a), (target.module, b)))
        && [source, target].iter().all(|side| side.result() == Type::VOID)
}

/// Whether the step rests on what the device or the runtime does.
fn is_lowering(Pair { source, target, .. }: &Pair) -> bool {
    let uses = |side: &Side, index| {
        side.module.body(side.function).is_some_and(|it| it.is_used(Value::Param(index as u32)))
    };
    let mut implicit = explicit_params(target).len()..target.params().len();
    needs(source) != needs(target) || implicit.any(|it| uses(target, it) && !uses(source, it))
}

/// The number of parameters, the globals that are given from outside, and the stateful spaces.
fn needs<'a>(side: &Side<'a>) -> (usize, BTreeSet<&'a [u8]>, BTreeSet<u32>) {
    let (module, reached) = (side.module, side.summary.reached.iter().copied());
    let is_given = |&id: &GlobalId| match module.global(id).as_function() {
        Some(_) => module.body(id).is_none() && module.intrinsic(id).is_none(),
        None => module.is_from_igc(),
    };
    let bodies = reached.clone().filter_map(|id| module.body(id)).filter(|_| module.is_from_igc());
    let types = bodies.flat_map(|body| body.all_insts().map(|inst| body.ty(inst)));
    let spaces = types.filter_map(|ty| module.types.address_space(ty)).filter(|&it| it > 4);
    let names = reached.filter(is_given).map(|id| module.global_name(id));
    (side.params().len(), names.collect(), spaces.collect())
}
