//! `noalias`, `!tbaa` and scopes make it undefined for certain accesses to overlap, and `memory` and
//! `readonly` forbid others. The target adds no such behaviour if the source, too, accesses each byte
//! that matters, and says at least as much of it.

use irpad_ir::ModRef;
use irpad_ir::attributes::AttrView;

use super::budget::{Result, unmodelled};
use super::encode::{Access, Behaviour, Shared};
use super::memory::{Aspect, Origins, Place, Tags};
use super::scalar::Lanes;
use super::term::Term;

const ASPECTS: [Aspect; 3] = [Aspect::Type, Aspect::Scopes, Aspect::Invariance];

/// The conditions under which an access of the target is not covered.
pub fn uncovered<'t>(
    shared: &Shared<'t>,
    attributes: AttrView,
    source: &Behaviour<'t>,
    target: &Behaviour<'t>,
) -> Result<Vec<Term<'t>>> {
    let (terms, tags, mut failures) = (shared.terms, &shared.tags, Vec::new());
    for access in &target.accesses {
        terms.budget.charge(
            (source.accesses.len() + target.accesses.len() + target.calls.len()) as u64 / 2,
        )?;
        let (origins, is_constant) = (
            access.start.object.origins,
            shared.objects.is_writable(access.start.object).is_never(),
        );
        let near = target
            .accesses
            .iter()
            .filter(|it| (it.is_write || access.is_write) && access.may_overlap(it));
        let calls = target
            .calls
            .iter()
            .map(|it| (it.origins(), it.signature.tag))
            .filter(|it| it.0.may_alias(origins));
        let rivals: Vec<_> = near
            .map(|it| (it.start.object.origins, it.tag))
            .chain(calls)
            .filter(|_| !is_constant)
            .collect();
        let matters = |&aspect: &Aspect| match aspect {
            Aspect::Invariance => tags.is_invariant(access.tag),
            _ => rivals.iter().any(|it| tags.may_exclude(aspect, access.tag, it.1) != Some(false)),
        };
        let may_meet_callers =
            shared.query.adds_no_access && !is_constant && !Origins::LOCALS.contains(origins);
        let aspects: Vec<_> =
            ASPECTS.into_iter().filter(|it| may_meet_callers || matters(it)).collect();
        let is_rival = |other: Origins| {
            (origins | other).meets(target.noalias) && !(origins == other && origins.is_single())
        };
        let is_exclusive = rivals.iter().any(|it| is_rival(it.0));
        if is_exclusive && !source.noalias.contains(target.noalias) {
            return unmodelled("`noalias` that only the target has");
        }
        if aspects.is_empty() && !is_exclusive && (is_constant || is_allowed(attributes, access)) {
            continue;
        }
        let covers = |it: &&Access| {
            it.is_write >= access.is_write
                && it.start.object.origins.meets(origins)
                && aspects.iter().all(|&aspect| tags.implies(aspect, it.tag, access.tag))
        };
        let candidates = source.accesses.iter().chain(&source.dereferenceable).filter(covers);
        let at_once = terms
            .any(candidates.clone().filter(|it| it.surely_contains(access)).map(|it| it.reach));
        let remains = access.reach & !at_once;
        if !remains.is_never() {
            let probe = shared.probe(origins);
            let touches = |it: &Access<'t>| it.reach & probe.is_within(it.start, it.length);
            failures.push(remains & touches(access) & !terms.any(candidates.map(touches)));
        }
    }
    Ok(failures)
}

/// Whether the function's attributes allow an access, whichever of its origins it has.
fn is_allowed(attributes: AttrView, access: &Access) -> bool {
    let (origins, wanted) =
        (access.start.object.origins, if access.is_write { ModRef::WRITE } else { ModRef::READ });
    let is_any = attributes.memory().other().contains(wanted)
        && attributes.params().all(|at| Origins::parameter(at).is_some());
    (is_any || !origins.meets(Origins::OUTSIDE))
        && origins.parameters().all(|at| attributes.access(at).contains(wanted))
}

/// The overlaps that make the source undefined in one model. There are too many to state them all.
pub fn overlaps<'t>(
    tags: &Tags,
    source: &Behaviour<'t>,
    evaluate: &mut impl FnMut(Term<'t>) -> Result<Term<'t>>,
) -> Result<Vec<Term<'t>>> {
    let (mut made, mut found) = (Vec::new(), Vec::new());
    for access in &source.accesses {
        if evaluate(access.reach)?.is_never() {
            continue;
        }
        let mut number = |term| Ok(u128::from(evaluate(term)?.as_u64().unwrap_or(0)));
        let (object, start) = (number(access.start.object.object)?, number(access.start.offset)?);
        let bytes = start..start + number(access.length)?;
        access.reach.terms.budget.charge(made.len() as u64 / 8)?;
        let is_excluded =
            |(other, its_object, its_bytes): &&(&Access<'t>, u128, std::ops::Range<u128>)| {
                let (own, its) = (access.start.object.origins, other.start.object.origins);
                *its_object == object
                    && its_bytes.start < bytes.end
                    && bytes.start < its_bytes.end
                    && (access.is_write || other.is_write)
                    && own.may_alias(its)
                    && (own.is_kept_apart(its, source.noalias)
                        || tags.excludes(access.tag, other.tag))
            };
        found.extend(made.iter().filter(is_excluded).map(|it| access.overlaps(it.0)));
        made.push((access, object, bytes));
    }
    Ok(found)
}

/// The conditions under which the target breaks an `initializes` that the source lacks: it may read
/// such a byte through that parameter before it has written it, or it returns without writing it.
pub fn uninitialized<'t>(
    shared: &mut Shared<'t>,
    arguments: &[Lanes<'t>],
    target: &Behaviour<'t>,
) -> Vec<Term<'t>> {
    let (terms, [before, after], mut failures) = (shared.terms, shared.functions, Vec::new());
    let (old, new) = (shared.source.attributes_of(before), shared.target.attributes_of(after));
    for at in new.params().filter(|&at| new.initializes(at) != old.initializes(at)) {
        let (pointer, Some(own)) = (arguments[at][0], Origins::parameter(at)) else { continue };
        let space = shared.target.types.address_space(shared.target.signature(after).params[at]);
        let extent =
            shared.objects.extent(pointer.provenance, space.unwrap_or(0), pointer.bits.width());
        let (start, probe) = (
            Place { object: pointer.provenance, offset: pointer.bits - extent.base },
            shared.probe(own),
        );
        let is_within = |&(from, to): &(i64, i64)| {
            probe.is_within(start.plus(from as u64), pointer.bits.like(to.abs_diff(from)))
        };
        let mut is_pending = terms.any(new.initializes(at).iter().map(is_within));
        let mut calls = target.calls.iter().peekable();
        for place in 0..=target.accesses.len() {
            while let Some(call) = calls.next_if(|it| it.accesses == place) {
                let written = call
                    .initialized
                    .iter()
                    .filter(|it| it.0.object.origins == own && !it.1.is_always());
                let is_written = terms.any(written.map(|it| probe.is_within(it.0, it.1)));
                is_pending &= !(call.state.reach & is_written);
                failures
                    .push(is_pending & call.state.reach & terms.bool(call.origins().meets(own)));
            }
            let Some(access) = target.accesses.get(place) else { break };
            let (origins, touches) = (
                access.start.object.origins,
                access.reach & probe.is_within(access.start, access.length),
            );
            if access.is_write && origins == own {
                is_pending &= !touches;
            } else if !access.is_write && origins.meets(own) {
                failures.push(is_pending & touches);
            }
        }
        failures.extend(target.returns.as_ref().map(|it| is_pending & it.state.reach));
    }
    failures
}
