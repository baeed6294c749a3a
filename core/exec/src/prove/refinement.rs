//! The condition under which one behaviour refines another, when both are defined and end.

use super::budget::Result;
use super::encode::{Behaviour, Call, Exit, ProbedByte, RETURNS, Shared};
use super::memory::{Bytes, Identity};
use super::scalar::Scalar;
use super::term::Term;

pub fn refines<'t>(
    shared: &Shared<'t>,
    source: &Behaviour<'t>,
    target: &Behaviour<'t>,
) -> Result<Term<'t>> {
    let (terms, probe) = (shared.terms, shared.probe.object);
    let (Some(old), Some(new)) = (merged(&source.exits)?, merged(&target.exits)?) else {
        // One of them is always undefined, or always runs on.
        return Ok(terms.bool(false));
    };
    let mut all = old.calls.equals(new.calls) & old.kind.equals(new.kind);
    all &= probe.is_local() | memory_refines(old.memory, new.memory);
    all &= old.kind.equals(old.kind.like(RETURNS)).implies(lanes_refine(
        shared,
        &old.result,
        &new.result,
    ));

    // Any other local can get to a callee only through an argument or a byte that differs.
    let objects = shared.objects.listed.iter();
    let paired =
        objects.filter(|it| matches!(it.identity, Identity::Local { is_paired: true, .. }));
    let is_shared = !probe.is_local() | terms.any(paired.map(|it| it.provenance.equals(probe)));
    for call in target.calls.iter().filter(|call| call.number.is_some()) {
        terms.budget.charge(source.calls.len() as u64)?;
        let matches =
            source.calls.iter().filter_map(|old| event_refines(shared, old, call, is_shared));
        all &= call.reach.implies(terms.any(matches));
    }
    Ok(all)
}

fn event_refines<'t>(
    shared: &Shared<'t>,
    old: &Call<'t>,
    new: &Call<'t>,
    is_shared: Term<'t>,
) -> Option<Term<'t>> {
    let coincides = old.reach & old.number?.equals(new.number?);
    if coincides.is_never()
        || (&old.interface, old.callee.width()) != (&new.interface, new.callee.width())
        || !new.promises.iter().all(|promise| old.promises.contains(promise))
    {
        return None;
    }
    let same_call =
        old.callee.equals(new.callee) & lanes_refine(shared, &old.arguments, &new.arguments);
    let memory =
        old.memory.zip(new.memory).map(|(old, new)| is_shared.implies(memory_refines(old, new)));
    Some(shared.terms.all([coincides, same_call].into_iter().chain(memory)))
}

fn memory_refines<'t>(old: ProbedByte<'t>, new: ProbedByte<'t>) -> Term<'t> {
    // Stated apart, so that each is seen to hold at once where nothing has changed.
    old.is_alive.implies(new.is_alive) & old.is_alive.implies(old.byte.is_refined_by(new.byte))
}

fn lanes_refine<'t>(shared: &Shared<'t>, old: &[Scalar<'t>], new: &[Scalar<'t>]) -> Term<'t> {
    shared.terms.all(old.iter().zip(new).map(|(old, &new)| old.is_refined_by(new)))
}

/// Whichever exit is reached. The one that returns is last, if there is one.
fn merged<'t>(exits: &[Exit<'t>]) -> Result<Option<Exit<'t>>> {
    let Some((last, others)) = exits.split_last() else { return Ok(None) };
    let mut all = last.clone();
    for &Exit { reach, kind, calls, memory, .. } in others {
        reach.terms.budget.check()?;
        all.kind = reach.select(kind, all.kind);
        all.calls = reach.select(calls, all.calls);
        all.memory.is_alive = reach.select(memory.is_alive, all.memory.is_alive);
        all.memory.byte = Bytes::select(reach, memory.byte, all.memory.byte);
    }
    Ok(Some(all))
}
