//! Which blocks can run. The pass keeps every edge, but empties the blocks that constant branches
//! cut off, and lets phis take poison from the edges that are never taken.

use irpad_ir::{Block, DomTree, Editor, IdMap, Inst, Op, Type, Value};

use super::worklist::Worklist;
use crate::transform::cfg::target_for;

pub struct Flow {
    pub dominators: DomTree,
    blocks: IdMap<Block, BlockState>,
}

#[derive(Clone, Default)]
struct BlockState {
    /// The place in reverse post-order.
    rank: usize,
    /// The edges that may be the first to lead here, and may still be taken.
    ways_in: u32,
    exit: Exit,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Exit {
    #[default]
    Any,
    Only(Block),
    /// The block never runs.
    None,
}

impl Exit {
    fn allows(self, target: Block) -> bool {
        self == Self::Any || self == Self::Only(target)
    }
}

impl Flow {
    /// `order` is the reachable blocks in reverse post-order. The others are emptied.
    pub fn new(f: &mut Editor, order: &[Block], worklist: &mut Worklist) -> Self {
        let mut flow = Self { dominators: DomTree::of(f), blocks: IdMap::default() };
        for (rank, &block) in order.iter().enumerate() {
            flow.blocks[block].rank = rank;
            for target in f.successors(block) {
                flow.blocks[target].ways_in += u32::from(flow.is_way_in(block, target));
            }
        }
        let unreachable = f.blocks().filter(|&block| !flow.dominators.is_reachable(block));
        let unreachable = unreachable.map(|block| (block, Exit::None)).collect();
        flow.restrict(f, unreachable, worklist);
        flow
    }

    pub fn may_run(&self, block: Block) -> bool {
        self.blocks[block].exit != Exit::None
    }

    /// Whether an edge between these blocks closes no cycle.
    pub fn leads_forward(&self, from: Block, to: Block) -> bool {
        self.blocks[from].rank < self.blocks[to].rank
    }

    /// Gives up the edges that the terminator of `block` never takes.
    pub fn follow(&mut self, f: &mut Editor, block: Block, worklist: &mut Worklist) {
        if self.blocks[block].exit == Exit::Any
            && let Some(end) = f.terminator(block)
            && let Some(&condition) = f.operands(end).first()
            && let Some(target) = target_for(f.module, f, end, condition)
        {
            self.restrict(f, vec![(block, Exit::Only(target))], worklist);
        }
    }

    fn is_way_in(&self, from: Block, to: Block) -> bool {
        self.dominators.is_reachable(from) && !self.dominators.dominates(to, from)
    }

    fn restrict(&mut self, f: &mut Editor, mut pending: Vec<(Block, Exit)>, list: &mut Worklist) {
        while let Some((block, exit)) = pending.pop() {
            let before = std::mem::replace(&mut self.blocks[block].exit, exit);
            let is_lost = |target: Block| before.allows(target) && !exit.allows(target);
            for target in f.successors(block) {
                if is_lost(target) && self.is_way_in(block, target) {
                    self.blocks[target].ways_in -= 1;
                    if self.blocks[target].ways_in == 0 {
                        pending.push((target, Exit::None));
                    }
                }
            }
            let entries = f.mentions(block.into());
            let entries = entries.filter(|entry| f.block_of(entry.user).is_some_and(is_lost));
            for entry in entries.collect::<Vec<_>>() {
                poison_operand(f, entry.user, entry.index - 1, list);
            }
            if exit == Exit::None {
                empty(f, block, list);
            }
        }
        list.sweep(f);
    }
}

fn empty(f: &mut Editor, block: Block, worklist: &mut Worklist) {
    let insts: Vec<Inst> = f.insts(block).collect();
    // Poison cannot stand for these, nor always for their operands.
    let is_special = |&inst: &Inst| match f.op(inst) {
        Op::Alloca { inalloca, swifterror, .. } => inalloca || swifterror,
        op => !op.is_exception_pad() && matches!(f.ty(inst), Type::TOKEN),
    };
    if insts.iter().any(is_special) {
        return;
    }
    for &inst in insts.iter().rev() {
        match (f.op(inst), f.operands(inst).first()) {
            (Op::Br | Op::Switch | Op::Ret, Some(Value::Inst(_))) => {
                poison_operand(f, inst, 0, worklist);
            }
            (op, _) if op.is_terminator() || op.is_exception_pad() => {}
            _ => worklist.erase(f, inst),
        }
    }
}

fn poison_operand(f: &mut Editor, inst: Inst, index: usize, worklist: &mut Worklist) {
    let ty = f.type_of(f.operands(inst)[index]);
    let poison = f.module.const_poison(ty);
    worklist.set_operand(f, inst, index, poison.into());
}
