//! Scalar promotion: loads a location before the loop, and stores it at the exits.

use irpad_analysis::alias::{AliasResult, MemoryLocation};
use irpad_analysis::pointer::{underlying_object, value_attribute};
use irpad_ir::attributes::AttrKind;
use irpad_ir::{Access, Block, Editor, Inst, Op, Position, Value};
use rustc_hash::FxHashMap;

use super::memory::{Accesses, MAX_ACCESSES, accessed_type};
use super::safety::{Safety, can_load};
use super::sink::close_in;
use crate::Context;
use crate::loops::updater::SsaUpdater;
use crate::loops::{SimpleLoop, end_of, falls_through, remark};
use crate::transform::dead::remove_if_dead;
use crate::transform::merge::retain_metadata;
use crate::transform::predecessors::suffixed;

/// The loads and stores of one location, in the loop's order.
struct Candidate {
    pointer: Value,
    members: Vec<Inst>,
}

pub fn run(
    f: &mut Editor,
    it: &SimpleLoop,
    accesses: &mut Accesses,
    safety: &Safety,
    context: &mut Context,
) {
    let exits = it.exits(f);
    let has_no_room = |&exit: &Block| matches!(f.op(end_of(f, exit)), Op::CatchSwitch { .. });
    if exits.iter().any(has_no_room) {
        return;
    }
    // A promoted pointer may be the address of the next candidate.
    loop {
        accesses.all.retain(|&inst| it.holds(f, inst));
        if accesses.all.len() > MAX_ACCESSES {
            return;
        }
        let mut changed = false;
        for candidate in candidates(f, it, accesses) {
            let Some((access, sinks_stores)) = plan(f, it, accesses, safety, &candidate, &exits)
            else {
                continue;
            };
            let what = if sinks_stores { "loads and stores" } else { "loads" };
            let first = candidate.members[0];
            remark(
                context,
                f,
                first,
                format_args!("moved the {what} of this address out of the loop"),
            );
            promote(f, it, &candidate, access, sinks_stores.then_some(&exits[..]));
            changed = true;
        }
        if !changed {
            return;
        }
    }
}

fn is_store(f: &Editor, inst: Inst) -> bool {
    matches!(f.op(inst), Op::Store(_))
}

fn candidates(f: &Editor, it: &SimpleLoop, accesses: &Accesses) -> Vec<Candidate> {
    let invariant_location = |inst| {
        let (Op::Load(access) | Op::Store(access)) = f.op(inst) else { return None };
        let location = MemoryLocation::of(f.view(), inst)?;
        (access == Access::plain(access.align) && it.is_invariant(f, location.pointer))
            .then_some(location)
    };
    let located = accesses.all.iter().filter_map(|&inst| Some((inst, invariant_location(inst)?)));
    let located: Vec<(Inst, MemoryLocation)> = located.collect();
    let mut found: Vec<Candidate> = Vec::new();
    for &(store, location) in located.iter().filter(|it| is_store(f, it.0)) {
        if found.iter().all(|known| !known.members.contains(&store)) {
            let is_same = |&&(inst, other): &&(Inst, MemoryLocation)| {
                accessed_type(f, inst) == accessed_type(f, store)
                    && (other.pointer == location.pointer
                        || accesses.aliases.alias(f.view(), location, other) == AliasResult::Must)
            };
            let members = located.iter().filter(is_same).map(|it| it.0).collect();
            found.push(Candidate { pointer: location.pointer, members });
        }
    }
    found
}

/// How to access the location outside the loop, and whether the stores can leave it too.
fn plan(
    f: &Editor,
    it: &SimpleLoop,
    accesses: &Accesses,
    safety: &Safety,
    Candidate { pointer, members }: &Candidate,
    exits: &[Block],
) -> Option<(Access, bool)> {
    members.iter().all(|&member| it.holds(f, member)).then_some(())?;
    let mut kinds = members.clone();
    kinds.dedup_by_key(|&mut inst| (MemoryLocation::of(f.view(), inst), f.attachments(inst)));
    let mut is_read_by_others = false;
    for &other in
        accesses.all.iter().filter(|&&other| it.holds(f, other) && !members.contains(&other))
    {
        for &member in &kinds {
            let effect = accesses.effect(f, other, member);
            (!effect.writes()).then_some(())?;
            is_read_by_others |= effect.reads();
        }
    }
    let is_safe = |&&inst: &&Inst| safety.is_sure_to_run(inst) || can_load(f, inst, *pointer);
    let align = members
        .iter()
        .filter(is_safe)
        .filter_map(|&it| f.op(it).access())
        .map(|it| it.align)
        .max()?;

    // No path may get a store that had none, unless nobody else can see it.
    let object = underlying_object(f.view(), *pointer);
    let has = |kind| value_attribute(f.view(), object, kind).is_some();
    let is_alloca = matches!(f.definition(object), Some((Op::Alloca { .. }, _)));
    let is_private = !accesses.aliases.escapes(f.view(), object);
    let is_own = is_alloca || has(AttrKind::ByVal) || object.as_inst().is_some() && is_private;
    let precedes_exits = |&store: &Inst| {
        let home = f.block_at(Position::Before(store));
        is_store(f, store)
            && (safety.is_sure_to_run(store)
                || exits
                    .iter()
                    .all(|&exit| it.tree.is_reachable(exit) && it.tree.dominates(home, exit)))
    };
    let may_store =
        members.iter().any(precedes_exits) || is_private && (is_own || has(AttrKind::Writable));
    let is_seen_on_unwind = || {
        !is_own
            && !has(AttrKind::DeadOnUnwind)
            && it.insts(f).into_iter().any(|it| !falls_through(f, it))
    };
    let sinks_stores = may_store && !is_read_by_others && !exits.is_empty() && !is_seen_on_unwind();
    (sinks_stores || members.iter().any(|&inst| !is_store(f, inst)))
        .then_some((Access::plain(align), sinks_stores))
}

fn promote(
    f: &mut Editor,
    it: &SimpleLoop,
    candidate: &Candidate,
    access: Access,
    exits: Option<&[Block]>,
) {
    let Candidate { pointer, members } = candidate;
    let (ty, origin, entry) = (accessed_type(f, members[0]), f.origin(members[0]), it.entry(f));
    let initial = f.at(Position::Before(entry), origin.span.into()).load(ty, *pointer, access);
    let name = suffixed(f, *pointer, ".promoted");
    f.set_name(initial.into(), name);
    let mut updater = SsaUpdater::new(ty, f.name(members[0].into()));
    updater.define(it.preheader, initial.into());
    let home = |f: &Editor, inst| f.block_at(Position::Before(inst));
    for &store in members.iter().filter(|&&inst| is_store(f, inst)) {
        updater.define(home(f, store), f.operands(store)[0]);
    }
    let mut made = vec![initial];
    for &exit in exits.into_iter().flatten() {
        let mut value = updater.entering(f, exit);
        if !it.is_invariant(f, value) {
            value = close_in(f, value, exit);
        }
        let position = f.after_phis(exit);
        made.push(f.at(position, origin).store(value, *pointer, access));
    }
    copy_common_tag(f, members, &made);

    // The updater knows the loads as stored values, so none is replaced while it is still asked.
    let (mut loads, mut last_store) = (Vec::new(), None);
    for &inst in members {
        if is_store(f, inst) {
            last_store = Some(inst);
        } else {
            let value = match last_store.filter(|&store| f.block_of(store) == f.block_of(inst)) {
                Some(store) => f.operands(store)[0],
                None => updater.entering(f, home(f, inst)),
            };
            loads.push((inst, value));
        }
    }
    let mut replaced = FxHashMap::<Value, Value>::default();
    for (load, mut value) in loads {
        while let Some(&next) = replaced.get(&value) {
            value = next;
        }
        replaced.insert(load.into(), value);
        f.replace(load, value);
    }
    for &store in members.iter().filter(|_| exits.is_some()) {
        f.remove(store);
    }
    remove_if_dead(f, initial.into());
}

fn copy_common_tag(f: &mut Editor, members: &[Inst], made: &[Inst]) {
    let tag = |inst| f.module.alias_tags(f.attachments(inst)).tbaa;
    if members.iter().all(|&inst| tag(inst) == tag(members[0])) {
        for &inst in made {
            let attachments = f.attachments(members[0]);
            f.set_attachments(inst, attachments);
            retain_metadata(f, inst, |kind| kind == b"tbaa");
        }
    }
}
