//! Finds two accesses of one byte by different work-items that nothing puts in order.

use irpad_ir::{GlobalId, Inst};
use rustc_hash::FxHashMap;

use super::collectives::Scope;
use super::work_item::WorkItem;
use crate::{Byte, ObjectId};

#[derive(Clone, Copy)]
pub struct Accessor {
    pub item: WorkItem,
    pub place: (GlobalId, Inst),
    pub is_write: bool,
    pub is_atomic: bool,
}

#[derive(Default)]
pub struct Races {
    /// In the order in which they ran.
    pub first: Option<[Accessor; 2]>,
    /// Each access, with how many collectives its group and its sub-group had been through.
    accesses: Vec<(Accessor, [u32; 2])>,
    bytes: FxHashMap<(ObjectId, u64), History>,
    group_phase: u32,
    sub_group_phases: FxHashMap<u64, u32>,
}

/// Indices of accesses.
#[derive(Default)]
struct History {
    write: Option<(u32, Byte)>,
    /// The latest, and the latest by another work-item.
    reads: [Option<u32>; 2],
}

impl Races {
    pub fn synchronise(&mut self, scope: Scope, item: WorkItem) {
        match scope {
            Scope::Group => self.group_phase += 1,
            Scope::SubGroup => *self.sub_group_phases.entry(item.sub_group()).or_default() += 1,
        }
    }

    /// For the memory that each group has anew.
    pub fn forget(&mut self, objects: impl Iterator<Item = ObjectId> + Clone) {
        self.bytes.retain(|key, _| objects.clone().all(|it| it != key.0));
    }

    /// `bytes` are as the access left them. To write what is already being written is no race.
    pub fn note(&mut self, own: Accessor, object: ObjectId, address: u64, bytes: &[Byte]) {
        let sub_group_phase = self.sub_group_phases.get(&own.item.sub_group()).map_or(0, |it| *it);
        let (index, phases) = (self.accesses.len() as u32, [self.group_phase, sub_group_phase]);
        self.accesses.push((own, phases));
        let is_own = |other: &Accessor| {
            other.item.group == own.item.group && other.item.local_id == own.item.local_id
        };
        let is_unordered = |&(other, then): &(Accessor, [u32; 2])| {
            let is_waited_for = other.item.group == own.item.group
                && (then[0] != phases[0]
                    || then[1] != phases[1] && other.item.sub_group() == own.item.sub_group());
            !(is_own(&other) || is_waited_for || other.is_atomic && own.is_atomic)
        };
        for (address, &byte) in (address..).zip(bytes) {
            let history = self.bytes.entry((object, address)).or_default();
            let write = history.write.filter(|it| !own.is_write || it.1 != byte).map(|it| it.0);
            let reads = history.reads.into_iter().filter(|_| own.is_write).flatten();
            let rivals = write.into_iter().chain(reads).map(|at| self.accesses[at as usize]);
            let race = || rivals.into_iter().find(is_unordered).map(|it| [it.0, own]);
            self.first = self.first.or_else(race);
            match history.reads {
                _ if own.is_write => history.write = Some((index, byte)),
                [Some(last), _] if is_own(&self.accesses[last as usize].0) => {
                    history.reads[0] = Some(index)
                }
                [last, _] => history.reads = [Some(index), last],
            }
        }
    }
}
