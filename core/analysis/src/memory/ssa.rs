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
    /// Places in reverse post-order.
    ranks: IdMap<Inst, u32>,
    block_ranks: IdMap<Block, u32>,
    at_end: IdMap<Block, Option<MemoryState>>,
    /// For a join that nothing is written on the way to, the state that all its edges bring.
    unchanged_since: IdMap<Block, Option<MemoryState>>,
}

impl MemorySsa {
    pub fn of(f: FunctionView) -> Self {
        let mut states = Self { before: f.inst_map(), ranks: f.inst_map(), ..Self::default() };
        let mut rank = 0;
        for block in reverse_post_order(f.body) {
            let mut state = states.enter(f, block);
            states.block_ranks[block] = rank;
            for inst in f.insts(block) {
                rank += 1;
                states.ranks[inst] = rank;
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

    /// Takes note of a new instruction before the terminator. It must not write.
    pub fn add_at_end(&mut self, inst: Inst, block: Block) {
        (self.before[inst], self.ranks[inst]) = (self.at_end[block].unwrap_or_default(), u32::MAX);
    }

    /// Of two instructions of one block.
    pub fn is_before(&self, a: Inst, b: Inst) -> bool {
        self.ranks[a] < self.ranks[b]
    }

    /// Every cycle has such an edge.
    pub fn is_back_edge(&self, from: Block, to: Block) -> bool {
        self.block_ranks[from] >= self.block_ranks[to]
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
