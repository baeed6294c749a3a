//! `jump-threading`: a predecessor that decides a block's branch gets its own copy of the block.
//!
//! ```llvm
//! left:                                           left:
//!   br label %join                                  call void @f()
//! join:                                             br label %yes
//!   %c = phi i1 [ true, %left ], [ %x, %right ]   join:
//!   call void @f()                           =>     call void @f()
//!   br i1 %c, label %yes, label %no                 br i1 %x, label %yes, label %no
//! ```

mod blocks;
mod copy;
mod folds;
mod known;
mod loads;
mod selects;
mod threads;

use irpad_analysis::LazyValueInfo;
use irpad_analysis::alias::AliasAnalysis;
use irpad_ir::{Block, DomTree, Editor, IdMap, Inst, Module, Op, Value, reverse_post_order};
use rustc_hash::FxHashSet;

use crate::{Context, Group, Pass, alias_options, optimisable, remarks};

pub const PASS: Pass = Pass {
    group: Group::Optimise,
    summary: "Send each edge that decides a branch straight to its target, through a copy",
    origin: "LLVM. Ours counts the cost of a copy as for a 64-bit CPU whatever the target, and leaves \
             branch weights as they are. It freezes the condition of each `select` that it turns \
             into a branch, unless that is known to be defined. Like LLVM's, it does nothing for \
             AMD's and NVIDIA's GPUs.",
    options: &alias_options::after::<6>(&[remarks::OPTION]),
    examples: &[example!("jump-threading")],
    ..Pass::new("jump-threading", run)
};

const MAX_ROUNDS: usize = 12;
/// A block with more edges in or out is not threaded.
const MAX_EDGES: usize = 128;
/// The blocks that may be looked at while copies get their phis: in all, and for each block.
const BASE_FUEL: usize = 100_000;
const FUEL_PER_BLOCK: usize = 32;

fn run(module: &mut Module, context: &mut Context) {
    let triple = module.header().triple.map_or(&[][..], |triple| &module.names[triple]);
    // Threads that go different ways would run both copies.
    if [&b"amdgcn"[..], b"r600", b"nvptx"].iter().any(|gpu| triple.starts_with(gpu)) {
        return;
    }
    let aliases = context.alias_analysis(module);
    for function in optimisable(module) {
        let f = &mut module.edit(function);
        let tree = DomTree::of(f);
        let is_dead: FxHashSet<Block> = f.blocks().filter(|&it| !tree.is_reachable(it)).collect();
        let mut threader = Threader {
            info: LazyValueInfo::default(),
            aliases: &aliases,
            is_header: loop_headers(f),
            fuel: BASE_FUEL + FUEL_PER_BLOCK * f.blocks().count(),
            context,
        };
        for _ in 0..MAX_ROUNDS {
            let revision = f.module.revision();
            for block in f.blocks().filter(|it| !is_dead.contains(it)).collect::<Vec<_>>() {
                threader.visit(f, block);
            }
            if f.module.revision() == revision {
                break;
            }
        }
    }
}

/// Going through or to one of these could give a loop a second entry.
fn loop_headers(f: &Editor) -> IdMap<Block, bool> {
    let (mut is_header, mut is_seen) = (IdMap::default(), IdMap::<Block, bool>::default());
    for block in reverse_post_order(f) {
        is_seen[block] = true;
        f.successors(block).for_each(|target| is_header[target] |= is_seen[target]);
    }
    is_header
}

struct Threader<'a, 'c> {
    info: LazyValueInfo,
    aliases: &'a AliasAnalysis,
    is_header: IdMap<Block, bool>,
    fuel: usize,
    context: &'a mut Context<'c>,
}

/// A conditional branch or a switch.
#[derive(Clone, Copy)]
struct Choice {
    block: Block,
    end: Inst,
    condition: Value,
}

impl Choice {
    fn of(f: &Editor, block: Block) -> Option<Self> {
        let end = f.terminator(block)?;
        let chooses = matches!(f.op(end), Op::Br | Op::Switch) && f.operands(end).len() > 1;
        chooses.then(|| Self { block, end, condition: f.operands(end)[0] })
    }
}

impl Threader<'_, '_> {
    fn visit(&mut self, f: &mut Editor, mut block: Block) {
        if !f.has_block(block) {
            return;
        }
        for _ in 0..MAX_EDGES {
            if block != f.entry() && !f.is_used(block.into()) {
                return blocks::delete(f, block);
            } else if let Some(merged) = self.merge(f, block) {
                block = merged;
            } else if self.improve(f, block).is_none() {
                break;
            }
        }
        self.skip_if_empty(f, block);
    }

    /// Makes one change, if there is one to make.
    fn improve(&mut self, f: &mut Editor, block: Block) -> Option<()> {
        if self.unfold_select_on_phi(f, block).is_some() {
            return Some(());
        }
        let choice = Choice::of(f, block)?;
        self.fold_constant(f, choice)
            .or_else(|| self.fold_comparison(f, choice))
            .or_else(|| self.unfold_incoming_select(f, choice))
            .or_else(|| self.merge_loads(f, choice))
            .or_else(|| self.thread(f, choice))
            .or_else(|| self.copy_branch_on_phi(f, choice))
            .or_else(|| self.fold_implied(f, choice))
    }
}

/// Each once, unless there are too many.
fn distinct_predecessors(f: &Editor, block: Block) -> Option<Vec<Block>> {
    let mut all: Vec<Block> = f.predecessors(block).take(MAX_EDGES + 1).collect();
    if all.len() > MAX_EDGES {
        return None;
    }
    tiny_sort::stable::sort(&mut all);
    all.dedup();
    Some(all)
}

fn only_predecessor(f: &Editor, block: Block) -> Option<Block> {
    let mut all = f.predecessors(block);
    all.next().filter(|_| all.next().is_none())
}

/// Where `block` goes, if it ends with a plain jump.
fn jump_target(f: &Editor, block: Block) -> Option<Block> {
    let end = f.terminator(block).filter(|&end| f.op(end) == Op::Br)?;
    f.operands(end)[0].as_block()
}

/// `value` as a phi of `block`.
fn phi_in(f: &Editor, value: Value, block: Block) -> Option<Inst> {
    value.as_inst().filter(|&inst| f.op(inst) == Op::Phi && f.block_of(inst) == Some(block))
}
