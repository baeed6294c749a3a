//! Which pointers other code can know of. Until it knows a local, it cannot access that; until it
//! knows a parameter, none of its pointers is based on that.

use rustc_hash::FxHashMap;

use super::Encoder;
use crate::prove::memory::Origins;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Escapes {
    pub readable: Origins,
    /// Some of the `readable`.
    pub writable: Origins,
}

/// For objects of the function's own, the pointers that are ever stored in them.
#[derive(Default)]
pub struct Holdings(FxHashMap<Origins, Origins>);

impl Escapes {
    pub fn whole(origins: Origins) -> Self {
        Self { readable: origins, writable: origins }
    }

    pub fn union(self, other: Self) -> Self {
        Self { readable: self.readable | other.readable, writable: self.writable | other.writable }
    }
}

impl Encoder<'_, '_> {
    pub(super) fn escape(&mut self, origins: Origins) {
        self.state.escapes = self.state.escapes.union(Escapes::whole(origins));
    }

    /// What a pointer that other code gives us may be based on.
    pub(super) fn foreign_origins(&self) -> Origins {
        Origins::OUTSIDE | self.state.escapes.readable
    }

    pub(super) fn note_stored(&mut self, holder: Origins, pointers: Origins) {
        if holder.meets(Origins::CALLER) {
            self.escape(pointers);
        }
        let invariants = &mut self.shared.invariants;
        let held =
            invariants.holdings[self.side as usize].0.entry(holder - Origins::CALLER).or_default();
        invariants.has_grown |= !held.contains(pointers);
        *held |= pointers;
    }

    /// The pointers that this function has stored in these objects.
    pub(super) fn held_by(&self, holders: Origins) -> Origins {
        let all = &self.shared.invariants.holdings[self.side as usize].0;
        self.terms.budget.spend(all.len() as u64 / 4);
        all.iter().filter(|it| it.0.meets(holders)).map(|it| *it.1).collect()
    }

    /// Lets all escape that can be found by following pointers from these objects.
    pub(super) fn escape_contents(&mut self, holders: Origins) {
        loop {
            let held = self.held_by(holders | self.state.escapes.readable);
            if self.state.escapes.writable.contains(held) {
                return;
            }
            self.escape(held);
        }
    }
}
