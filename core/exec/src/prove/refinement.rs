//! The ways in which the target can fail to refine the source, where that is defined.

use irpad_ir::attributes::{AttrKind, AttrView, Position};
use rustc_hash::FxHashSet;

use super::budget::Result;
use super::encode::{Access, Arrival, Behaviour, Call, SPECULATABLE, Shared, State};
use super::invariants::Edge;
use super::memory::{Aspect, Identity, Origins, Place, Tag};
use super::scalar::{Lanes, Scalar};
use super::term::Term;

/// What the source's caller says of its arguments.
#[derive(Clone, Copy)]
pub struct Arguments<'a, 't> {
    pub attributes: AttrView<'a>,
    pub lanes: &'a [Lanes<'t>],
}

/// In the order of the code, so that the solver can use what it learns of one for the next.
pub fn failures<'t>(
    shared: &mut Shared<'t>,
    arguments: Arguments<'_, 't>,
    source: &Behaviour<'t>,
    target: &Behaviour<'t>,
) -> Result<Vec<Term<'t>>> {
    let (terms, excused) = (shared.terms, source.undefined.iter().collect::<FxHashSet<_>>());
    let mut all: Vec<_> =
        target.undefined.iter().filter(|it| !excused.contains(it)).copied().collect();
    for call in target
        .calls
        .iter()
        .filter(|it| it.is_event || !it.signature.interface.ends_with(SPECULATABLE))
    {
        terms.budget.charge(source.calls.len() as u64)?;
        let mut is_matched = terms.bool(false);
        for old in &source.calls {
            if !(call.state.reach & !is_matched).is_never() {
                is_matched |= stands_for(shared, old, call)?;
            }
        }
        all.push(call.state.reach & !is_matched);
    }
    for old in &source.edges {
        if shared.pairing.loops[old.cut.0].is_deleted() {
            // Only a loop without effects must end.
            all.push(old.state.reach & terms.bool(shared.invariants.of(old.cut).has_events));
            continue;
        }
        let new = target.edge_like(old);
        let follows = new.map(|new| edge_refines(shared, old, new)).transpose()?;
        all.extend(unless(old.state.reach, follows));
    }
    let exits = [
        (&source.halts, &target.halts, None),
        (&source.unwinds, &target.unwinds, Some(AttrKind::DeadOnUnwind)),
        (&source.returns, &target.returns, Some(AttrKind::DeadOnReturn)),
    ];
    for (old, new, dead) in exits {
        let Some(old) = old else { continue };
        let follows = new
            .as_ref()
            .map(|new| {
                exit_refines(shared, old, new, dead.map(|it| (arguments, it)), &source.accesses)
            })
            .transpose()?;
        all.extend(unless(old.state.reach, follows));
    }
    Ok(all)
}

/// The source gets somewhere, and the target does not, or one of the conditions fails.
fn unless<'t>(reach: Term<'t>, conditions: Option<Vec<Term<'t>>>) -> Vec<Term<'t>> {
    conditions.map_or_else(|| vec![reach], |all| all.into_iter().map(|it| reach & !it).collect())
}

fn stands_for<'t>(shared: &mut Shared<'t>, old: &Call<'t>, new: &Call<'t>) -> Result<Term<'t>> {
    let (terms, before, after) = (shared.terms, &old.signature, &new.signature);
    if before.callee.zip(after.callee).is_some_and(|(a, b)| a != b)
        || (old.is_event, old.key.width(), &before.interface)
            != (new.is_event, new.key.width(), &after.interface)
        || !after.limits.iter().all(|limit| before.limits.contains(limit))
        || ![Aspect::Type, Aspect::Scopes, Aspect::Invariance]
            .into_iter()
            .all(|it| shared.tags.implies(it, before.tag, after.tag))
    {
        return Ok(terms.bool(false));
    }
    let coincides = old.state.reach & old.key.equals(new.key);
    if coincides.is_never() || !old.is_event {
        return Ok(coincides);
    }
    // Each set has all that the callee can really reach.
    let probe = shared.probe(old.origins().with_aliases() & new.origins().with_aliases());
    let sees = |call: &Call<'t>| {
        terms.any(call.given.iter().map(|it| it.is_same_object(probe.object)))
            | shared.objects.is_among(probe.object, call.reached)
    };
    let is_overwritten =
        terms.any(old.initialized.iter().map(|&(start, length)| probe.is_within(start, length)));
    let is_seen = sees(old) & sees(new) & !is_overwritten;
    let mut memory = is_seen.implies(memory_refines(shared, [probe; 2], &old.state, &new.state)?);
    memory &=
        terms.all(before.copied.iter().zip(&after.copied).map(|(old, new)| old.is_refined_by(new)));
    for (&was, &is) in old.lent.iter().zip(&new.lent) {
        let is_inside = probe.offset.below(
            shared.objects.find(was).expect("a local").extent.size.resize(probe.offset.width()),
        );
        memory &= is_inside.implies(memory_refines(
            shared,
            [was, is].map(|object| Place { object, ..probe }),
            &old.state,
            &new.state,
        )?);
    }
    Ok(coincides & lanes_refine(shared, &before.operands, &after.operands) & memory)
}

fn edge_refines<'t>(
    shared: &mut Shared<'t>,
    old: &Edge<'t>,
    new: &Edge<'t>,
) -> Result<Vec<Term<'t>>> {
    let (invariant, (before, after)) = (shared.invariants.of(old.cut), (&old.state, &new.state));
    let mut all = vec![
        after.reach,
        before.events.equals(after.events),
        before.freeing_events.equals(after.freeing_events),
    ];
    let is_paired = |it: &&super::memory::Object| {
        matches!(it.identity, Identity::Local { is_paired: true, .. })
    };
    let paired: Vec<_> =
        shared.objects.locals().filter(is_paired).map(|it| it.provenance).collect();
    for local in paired.iter().filter(|it| it.origins.meets(invariant.changing_lives)) {
        all.push(
            before
                .is_alive(&shared.objects, *local)
                .equals(after.is_alive(&shared.objects, *local)),
        );
    }
    let common = Origins::CALLER | Origins::HEAP | paired.iter().map(|it| it.origins).collect();
    let written = invariant.written().with_aliases() & common;
    let probe = shared.probe(written);
    let is_written = shared.objects.is_among(shared.probe(common).object, written);
    let sunk = old.promoted.iter().filter(|it| new.promoted.iter().all(|kept| kept.0 != it.0));
    let is_sunk = shared.terms.any(sunk.map(|it| probe.is_within(it.1, it.2)));
    all.push((is_written & !is_sunk).implies(bytes_refine(shared, [probe; 2], before, after)?));
    Ok(all)
}

/// `dead` is the attribute of the arguments whose memory the caller will not look at.
fn exit_refines<'t>(
    shared: &mut Shared<'t>,
    old: &Arrival<'t>,
    new: &Arrival<'t>,
    dead: Option<(Arguments<'_, 't>, AttrKind)>,
    accesses: &[Access<'t>],
) -> Result<Vec<Term<'t>>> {
    let mut all = vec![new.state.reach, old.state.events.equals(new.state.events)];
    all.extend(old.values.iter().zip(&new.values).map(|(old, new)| lanes_refine(shared, old, new)));
    let Some((Arguments { attributes, lanes }, dead)) = dead else { return Ok(all) };
    let (probe, mut is_dead) =
        (shared.probe(Origins::CALLER | Origins::HEAP), shared.terms.bool(false));
    for at in attributes
        .params()
        .filter(|&at| attributes.param_has(at, dead) || attributes.param_has(at, AttrKind::ByVal))
    {
        let is_own =
            |it: &&Access| it.is_write && Some(it.start.object.origins) == Origins::parameter(at);
        if attributes.dereferenceable_bytes(Position::Param(at), false) == 0 {
            // Without a size, it stands for all that is written through it.
            let written = accesses.iter().filter(is_own);
            is_dead |=
                shared.terms.any(written.map(|it| it.reach & probe.is_within(it.start, it.length)));
        } else if let Some(&[pointer]) = lanes.get(at).map(Vec::as_slice)
            && let Some(extent) =
                shared.objects.asked.iter().find(|it| it.0 == pointer.provenance).map(|it| it.1)
        {
            let start = Place { object: pointer.provenance, offset: pointer.bits - extent.base };
            is_dead |= probe.is_within(
                start,
                extent.base.like(attributes.dereferenceable_bytes(Position::Param(at), false)),
            );
        }
    }
    all.push(is_dead | memory_refines(shared, [probe; 2], &old.state, &new.state)?);
    Ok(all)
}

fn memory_refines<'t>(
    shared: &mut Shared<'t>,
    probes: [Place<'t>; 2],
    old: &State<'t>,
    new: &State<'t>,
) -> Result<Term<'t>> {
    let [was_alive, is_alive] = [(old, probes[0]), (new, probes[1])]
        .map(|(state, probe)| state.is_alive(&shared.objects, probe.object));
    // Stated apart, so that each is seen to hold at once where nothing has changed.
    Ok(was_alive.implies(is_alive) & was_alive.implies(bytes_refine(shared, probes, old, new)?))
}

fn bytes_refine<'t>(
    shared: &mut Shared<'t>,
    probes: [Place<'t>; 2],
    old: &State<'t>,
    new: &State<'t>,
) -> Result<Term<'t>> {
    if (old.memory, probes[0]) == (new.memory, probes[1])
        || probes[0].object.origins == Origins::NONE
    {
        return Ok(shared.terms.bool(true));
    }
    let before = shared.read(old.memory, probes[0], 1, Tag::NONE)?;
    Ok(before.is_refined_by(&shared.read(new.memory, probes[1], 1, Tag::NONE)?))
}

fn lanes_refine<'t>(shared: &Shared<'t>, old: &[Scalar<'t>], new: &[Scalar<'t>]) -> Term<'t> {
    shared.terms.bool(old.len() == new.len())
        & shared.terms.all(old.iter().zip(new).map(|(old, &new)| old.is_refined_by(new)))
}
