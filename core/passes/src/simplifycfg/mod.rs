//! `simplifycfg`: fewer blocks and fewer branches.
//!
//! ```llvm
//!   br i1 %c, label %then, label %join
//! then:
//!   %n = sub i32 0, %x                       =>    %n = sub i32 0, %x
//!   br label %join                                 %r = select i1 %c, i32 %n, i32 %x
//! join:                                            ret i32 %r
//!   %r = phi i32 [ %n, %then ], [ %x, %entry ]
//!   ret i32 %r
//! ```
//!
//! A round visits every block in reverse post-order, and then the neighbours of those that changed.
//! Work on large blocks waits for the next round, so that a round takes linear time. No rule copies
//! an instruction or runs a convergent call under another condition, so barriers stay as they are.

mod blocks;
mod branches;
mod chains;
mod common;
mod dead_ends;
mod options;
pub(crate) mod profile;
mod selects;
mod switches;
mod tables;
mod threading;

use std::collections::VecDeque;

pub(crate) use blocks::{can_redirect, is_on_edge_from, redirect};
use irpad_ir::{Block, Editor, IdMap, Inst, Module, Op, Value, reverse_post_order};
pub(crate) use profile::{inherit_loop, loop_of};

use crate::transform::cfg::remove_unreachable_blocks;
use crate::transform::dead::remove_if_dead;
use crate::transform::edges::recount_edges;
use crate::{Context, Group, Pass};
use options::Options;

pub const PASS: Pass = Pass {
    group: Group::Optimise,
    summary: "Remove and merge blocks, fold branches, and form selects and switches",
    origin: "LLVM. Ours has a small table of costs where LLVM asks the target, never copies a \
             block, and does not speculate stores or merge all returns.",
    options: options::OPTIONS,
    examples: &[example!("simplifycfg"), example!("simplifycfg-switch")],
    ..Pass::new("simplifycfg", run)
};

/// Real functions need two to four.
const MAX_ROUNDS: usize = 16;
/// Each rule removes a block, an edge or an instruction, but for threading, which only moves an
/// edge and might chase it round an irreducible cycle.
const CHANGES_PER_BLOCK: usize = 32;
/// A block with more edges or instructions than this is large.
const LARGE: usize = 32;

/// In the order that they are tried. Each says whether it changed anything.
const RULES: [fn(&mut Simplifier, Block) -> bool; 18] = [
    blocks::remove_orphan,
    blocks::fold_phis,
    dead_ends::trim,
    branches::fold_known,
    dead_ends::avoid,
    blocks::merge_successor,
    switches::prune,
    switches::compare_range,
    chains::join_tests,
    tables::replace_switch,
    switches::forward_condition,
    common::hoist,
    common::sink,
    chains::split_condition,
    selects::flatten,
    branches::fold_common_target,
    threading::thread,
    blocks::skip_if_small,
];

fn run(module: &mut Module, context: &mut Context) {
    let options = Options::of(context);
    for function in context.functions(module) {
        let mut f = module.edit(function);
        let lone_phis = blocks::lone_phis(&f);
        dead_ends::mark(&mut f);
        remove_unreachable_blocks(&mut f);
        for _ in 0..MAX_ROUNDS {
            if !Simplifier::round(f.module.edit(function), options, &lone_phis) {
                break;
            }
            remove_unreachable_blocks(&mut f);
        }
    }
}

struct Simplifier<'m> {
    f: Editor<'m>,
    options: Options,
    /// The phis that came with one entry. As in LLVM they stay, which keeps loops in LCSSA form.
    lone_phis: &'m IdMap<Inst, bool>,
    states: IdMap<Block, BlockFlags>,
    queue: VecDeque<Block>,
}

#[derive(Clone, Copy, Default)]
struct BlockFlags {
    is_queued: bool,
    is_addressed: bool,
    /// An edge leads back to it.
    is_header: bool,
    /// It has taken in another block in this round.
    has_grown: bool,
}

impl<'m> Simplifier<'m> {
    /// Says whether anything changed.
    fn round(f: Editor<'m>, options: Options, lone_phis: &'m IdMap<Inst, bool>) -> bool {
        let (order, revision) = (reverse_post_order(&f), f.module.revision());
        let mut states = IdMap::<Block, BlockFlags>::default();
        f.addressed_blocks().iter().for_each(|&block| states[block].is_addressed = true);
        for &block in &order {
            states[block].is_queued = true;
            for successor in f.successors(block) {
                states[successor].is_header |= states[successor].is_queued;
            }
        }

        let mut s = Self { f, options, lone_phis, states, queue: order.iter().copied().collect() };
        let mut fuel = CHANGES_PER_BLOCK * order.len();
        while let Some(block) = s.queue.pop_front() {
            let before = fuel;
            while fuel > 0 && s.f.has_block(block) && RULES.iter().any(|rule| rule(&mut s, block)) {
                fuel -= 1;
            }
            if fuel < before {
                s.revisit_predecessors(block);
                s.revisit_successors(block);
            }
            s.states[block].is_queued = false;
        }
        // From the end, so that each edge into a run of empty blocks moves only once.
        for &block in order.iter().rev() {
            if s.f.has_block(block) {
                blocks::skip(&mut s, block);
            }
        }
        s.f.module.revision() != revision
    }

    fn revisit(&mut self, block: Block) {
        let is_large = || {
            self.f.predecessors(block).nth(LARGE).is_some()
                || self.f.successors(block).nth(LARGE).is_some()
        };
        if !self.states[block].is_queued && !is_large() {
            self.states[block].is_queued = true;
            self.queue.push_back(block);
        }
    }

    fn revisit_predecessors(&mut self, block: Block) {
        let blocks: Vec<Block> = self.f.predecessors(block).take(LARGE).collect();
        blocks.into_iter().for_each(|block| self.revisit(block));
    }

    fn revisit_successors(&mut self, block: Block) {
        let blocks: Vec<Block> = self.f.successors(block).collect();
        blocks.into_iter().for_each(|block| self.revisit(block));
    }

    fn end(&self, block: Block) -> Inst {
        self.f.terminator(block).expect("a whole block")
    }

    /// The target, if `block` ends in an unconditional branch.
    fn jump(&self, block: Block) -> Option<Block> {
        match self.f.definition(self.end(block).into())? {
            (Op::Br, &[Value::Block(target)]) => Some(target),
            _ => None,
        }
    }

    /// The condition and both targets, if `block` ends in a conditional branch.
    fn branch(&self, block: Block) -> Option<(Value, [Block; 2])> {
        let end = self.end(block);
        match (self.f.op(end), self.f.operands(end)) {
            (Op::Br, &[condition, Value::Block(yes), Value::Block(no)]) => {
                Some((condition, [yes, no]))
            }
            _ => None,
        }
    }

    /// Whether one edge from `head` is the only way into `block`, so that it can become part of it.
    fn hangs_from(&self, block: Block, head: Block) -> bool {
        block != head && !self.states[block].is_addressed && self.f.predecessors(block).eq([head])
    }

    /// As [`branch`](Self::branch), unless the options say to leave those alone.
    fn open_branch(&self, block: Block) -> Option<(Value, [Block; 2])> {
        self.branch(block).filter(|_| self.options.simplifies_branches)
    }

    fn has_one_use(&self, value: Value) -> bool {
        self.f.uses(value).take(2).count() == 1
    }

    /// Gives the branch or switch that ends `block` other operands, with no new target that has
    /// phis, and tidies up after it. Its weights are dropped.
    fn rewrite_end(&mut self, block: Block, op: Op, operands: &[Value]) {
        self.revisit_successors(block);
        let end = self.end(block);
        let condition = self.f.operands(end)[0];
        self.f.set_op(end, op);
        self.f.set_operands(end, operands);
        profile::forget(&mut self.f, end);
        recount_edges(&mut self.f, block);
        remove_if_dead(&mut self.f, condition);
    }

    fn jump_to(&mut self, block: Block, target: Block) {
        self.rewrite_end(block, Op::Br, &[target.into()]);
    }

    /// Deletes a block that no edge leads to, and its entries in phis.
    fn delete(&mut self, block: Block) {
        self.revisit_successors(block);
        let (end, f) = (self.end(block), &mut self.f);
        f.remove(end);
        recount_edges(f, block);
        for inst in f.insts_with_debug(block).collect::<Vec<_>>().into_iter().rev() {
            f.remove(inst);
        }
        f.unplace_block(block);
    }
}
