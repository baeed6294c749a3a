//! Finds two accesses of a run that overlap although `noalias`, `!tbaa`, a scope or an invariant
//! load says that they do not.

use irpad_ir::attributes::AttrKind;
use irpad_ir::metadata::{AliasTags, Attachments};
use rustc_hash::FxHashSet;

use super::breaches::{Breach, Conduct};
use super::summary::Traits;
use crate::Basis;
use crate::world::Touch;

struct Access {
    touch: Touch,
    basis: Basis,
    tags: AliasTags,
    is_invariant: bool,
}

pub fn overlap_breach(conduct: Conduct) -> Option<Breach> {
    let (side, module) = (conduct.side, conduct.side.module);
    if side.attributes.param_with(AttrKind::NoAlias).is_none()
        && !side.summary.traits.contains(Traits::ALIAS_TAGS)
    {
        return None;
    }
    let mut seen = FxHashSet::default();
    let distinct = conduct
        .run
        .observed
        .accesses
        .iter()
        .filter(|&&it| seen.insert((it, it.0.pointer.basis.index())));
    let describe = |&(touch, attached): &(Touch, Attachments)| {
        let is_marked =
            module.metadata.attached(&module.names, attached, "invariant.load").is_some();
        module.tagged_parts(attached, touch.size).into_iter().map(move |(offset, size, tags)| {
            Access {
                touch: Touch { pointer: touch.pointer.offset(offset), size, ..touch },
                basis: conduct.basis(touch),
                tags,
                is_invariant: is_marked
                    || tags.tbaa.is_some_and(|tag| module.is_immutable_access(tag)),
            }
        })
    };
    let mut accesses: Vec<Access> = distinct.flat_map(describe).collect();
    accesses.sort_unstable_by_key(|it| it.touch.pointer.address);
    let breaches = accesses.iter().enumerate().flat_map(|(index, first)| {
        let end = first.touch.pointer.address.saturating_add(first.touch.size);
        let overlapping =
            accesses[index + 1..].iter().take_while(move |it| it.touch.pointer.address < end);
        let conflicting =
            overlapping.filter(|second| first.touch.is_write || second.touch.is_write);
        conflicting.filter_map(move |second| conflict(conduct, first, second))
    });
    breaches.min_by_key(|breach| !breach.is_sure)
}

/// Of two accesses that overlap, and of which one writes.
fn conflict(Conduct { side, .. }: Conduct, a: &Access, b: &Access) -> Option<Breach> {
    let (module, attributes) = (side.module, side.attributes);
    let is_exclusive = |it: &Access| {
        it.basis.index().is_some_and(|at| attributes.param_has(at, AttrKind::NoAlias))
    };
    let are_known = a.basis.is_known() && b.basis.is_known();
    let types_alias =
        a.tags.tbaa.zip(b.tags.tbaa).map_or(Some(true), |(a, b)| module.types_may_alias(a, b));
    let (why, is_sure) =
        if a.basis.index() != b.basis.index() && (is_exclusive(a) || is_exclusive(b)) {
            (
                "memory that is written is accessed both through a noalias argument and otherwise",
                are_known,
            )
        } else if types_alias != Some(true) {
            ("accesses overlap that !tbaa says do not", types_alias.is_some())
        } else if !module.scopes_may_alias(a.tags, b.tags) {
            // Each run of a declaration opens its scope anew, which is not followed here.
            (
                "accesses overlap that !noalias says do not",
                !side.summary.traits.contains(Traits::DECLARES_SCOPES),
            )
        } else if a.is_invariant || b.is_invariant {
            ("memory is written that a load says is invariant", false)
        } else {
            return None;
        };
    Some(Breach { why, is_sure })
}

/// Whether a write overlaps another access, which metadata that is not modelled may rule out.
pub fn any_overlap(touches: impl Iterator<Item = Touch>) -> bool {
    let mut touches: Vec<Touch> = touches.collect();
    touches.sort_unstable_by_key(|touch| touch.pointer.address);
    let (mut end_of_any, mut end_of_writes) = (0, 0);
    touches.iter().any(|touch| {
        let (start, end) =
            (touch.pointer.address, touch.pointer.address.saturating_add(touch.size));
        let overlaps = start < if touch.is_write { end_of_any } else { end_of_writes };
        end_of_any = end.max(end_of_any);
        end_of_writes = if touch.is_write { end.max(end_of_writes) } else { end_of_writes };
        overlaps
    })
}
