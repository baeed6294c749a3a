//! `adce`: takes everything for dead until an effect needs it, branches included.
//!
//! ```llvm
//!   br i1 %c, label %then, label %join           br label %join
//! then:                                        then:
//!   %unused = add i32 %x, 1              =>      br label %join
//!   br label %join
//! ```

mod dependence;

use irpad_ir::{Block, Body, Editor, IdMap, Inst, Module, Op, reverse_post_order};

use crate::transform::cfg::jump_instead;
use crate::transform::dead::remove_keeping_debug_info;
use crate::{Context, Group, Pass, optimisable, remarks};
use dependence::ControlDependence;

pub const PASS: Pass = Pass {
    group: Group::Optimise,
    summary: "Remove the instructions and branches that no effect depends on, but keep loops",
    origin: "LLVM.",
    options: &[remarks::OPTION],
    examples: &[example!("adce")],
    ..Pass::new("adce", run)
};

fn run(module: &mut Module, context: &mut Context) {
    for function in optimisable(module) {
        let f = &mut module.edit(function);
        let mut dependence = ControlDependence::of(f);
        let is_live = find_live(f, &mut dependence);
        for inst in f.all_insts().filter(|&inst| !is_live[inst]).collect::<Vec<_>>() {
            // A phi may have gone with its last edge.
            let Some(block) = f.block_of(inst) else { continue };
            if !f.op(inst).is_terminator() {
                context.explain(f, inst, "removed: no effect depends on it");
                remove_keeping_debug_info(f, inst);
            } else if f.operands(inst).len() > 1 {
                context.explain(f, inst, "made a jump: no effect depends on which way it goes");
                jump_instead(f, block, dependence.nearest_to_the_end(f, block));
            }
        }
    }
}

fn find_live(f: &Editor, dependence: &mut ControlDependence) -> IdMap<Inst, bool> {
    let is_root = |&inst: &Inst| {
        !matches!(f.op(inst), Op::Br | Op::Switch) && !f.module.effects(f, inst).is_removable()
    };
    let mut pending: Vec<Inst> = f.all_insts().filter(is_root).collect();
    let kept = latches(f).into_iter().chain(dependence.blocks_that_may_not_return(f));
    pending.extend(kept.filter_map(|block| f.terminator(block)));
    let mut is_live = IdMap::<Inst, bool>::default();
    while let Some(inst) = pending.pop() {
        if std::mem::replace(&mut is_live[inst], true) {
            continue;
        }
        pending.extend(f.operands(inst).iter().filter_map(|operand| operand.as_inst()));
        // These are a phi's predecessors, or a terminator's successors.
        let blocks = f.operands(inst).iter().filter_map(|operand| operand.as_block());
        for block in blocks.chain(f.block_of(inst)) {
            dependence.take_deciders(block, &mut |decider| pending.extend(f.terminator(decider)));
        }
    }
    is_live
}

/// The blocks that close a cycle, which may never end, and those that never run.
fn latches(body: &Body) -> Vec<Block> {
    let mut ranks = IdMap::<Block, Option<usize>>::default();
    for (rank, block) in reverse_post_order(body).into_iter().enumerate() {
        ranks[block] = Some(rank);
    }
    let leads_back = |from| body.successors(from).any(|to| ranks[to] <= ranks[from]);
    body.blocks().filter(|&block| ranks[block].is_none() || leads_back(block)).collect()
}
