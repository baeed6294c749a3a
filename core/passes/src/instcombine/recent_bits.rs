//! The known bits that rules have just asked for. The next rule, and the next instruction, mostly
//! ask about the same values.

use std::cell::Cell;

use irpad_analysis::Facts;
use irpad_ir::{Id, Inst, Value};

use super::int::Int;

const SIZE: usize = 32;

#[derive(Clone, Copy)]
struct Entry {
    value: Value,
    /// Of the module.
    revision: u64,
    /// Set if the bits hold only there.
    at: Option<Inst>,
    bits: Option<(Int, Int)>,
}

#[derive(Default)]
pub struct RecentBits([Cell<Option<Entry>>; SIZE]);

impl RecentBits {
    /// The bits that are known to be zero, and those known to be one.
    pub fn of(&self, facts: Facts, value: Value) -> Option<(Int, Int)> {
        let place = &self.0[value.as_inst().map_or(0, Inst::index) % SIZE];
        let revision = facts.f.module.revision();
        let holds = |it: &Entry| {
            (it.value, it.revision) == (value, revision) && it.at.is_none_or(|at| at == facts.at)
        };
        if let Some(entry) = place.get().filter(holds) {
            return entry.bits;
        }
        let types = &facts.f.module.types;
        Int::ones(types.int_width(types.scalar(facts.f.type_of(value)))?)?;
        let (known, is_local) = facts.known_bits_and_locality(value);
        let bits = Int::of(&known.zeros).zip(Int::of(&known.ones));
        place.set(Some(Entry { value, revision, at: is_local.then_some(facts.at), bits }));
        bits
    }
}
