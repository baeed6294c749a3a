//! Memory SSA: all of memory as one variable, which each write gives a new state.

use irpad_ir::{Block, FunctionView, IdMap, Inst, reverse_post_order};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum MemoryState {
    /// As the caller left it.
    #[default]
    Entry,
    /// As this write left it.
    After(Inst),
    /// At the top of a block with several predecessors.
    Join(Block),
}

/// Stays true while edges, and instructions that do not write, come and go. A write that is
/// removed leaves a state that is the same as the one before it.
#[derive(Default)]
pub struct MemorySsa {
    before: IdMap<Inst, MemoryState>,
    at_end: IdMap<Block, Option<MemoryState>>,
    /// For a join that nothing is written on the way to, the state that all its edges bring.
    unchanged_since: IdMap<Block, Option<MemoryState>>,
}

impl MemorySsa {
    pub fn of(f: FunctionView) -> Self {
        let mut states = Self::default();
        for block in reverse_post_order(f.body) {
            let mut state = states.enter(f, block);
            for inst in f.insts(block) {
                states.before[inst] = state;
                if f.module.effects(f.body, inst).writes() {
                    state = MemoryState::After(inst);
                }
            }
            states.at_end[block] = Some(state);
        }
        states
    }

    pub fn before(&self, inst: Inst) -> MemoryState {
        self.before[inst]
    }

    /// `None` for an unreachable block.
    pub fn at_end(&self, block: Block) -> Option<MemoryState> {
        self.at_end[block]
    }

    /// The earliest state that is known to be the same as `state`.
    pub fn earliest(&self, state: MemoryState) -> MemoryState {
        match state {
            MemoryState::Join(block) => self.unchanged_since[block].unwrap_or(state),
            _ => state,
        }
    }

    fn enter(&mut self, f: FunctionView, block: Block) -> MemoryState {
        let mut incoming = f.predecessors(block).map(|from| self.at_end[from]).peekable();
        let Some(first) = incoming.next() else { return MemoryState::Entry };
        if let (Some(only), None) = (first, incoming.peek()) {
            return only;
        }
        let earliest = |state: Option<MemoryState>| state.map(|state| self.earliest(state));
        let common =
            earliest(first).filter(|&it| incoming.all(|other| earliest(other) == Some(it)));
        drop(incoming);
        self.unchanged_since[block] = common;
        MemoryState::Join(block)
    }
}
