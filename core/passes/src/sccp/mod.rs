//! `constprop`: sparse conditional constant propagation.
//!
//! ```llvm
//! loop:                                             loop:
//!   %x = phi i32 [ 1, %entry ], [ %y, %loop ]         br i1 %again, label %loop, label %exit
//!   %y = mul i32 %x, %x                        =>   exit:
//!   br i1 %again, label %loop, label %exit            ret i32 1
//! exit:
//!   ret i32 %y
//! ```

mod guards;
mod lattice;
mod solver;
mod transfer;

use irpad_ir::{Block, Editor, Inst, Module, Op, Value};
use solver::{Solver, is_choice};

use crate::transform::cfg::{
    end_with_unreachable, jump_instead, remove_incoming, remove_unreachable_blocks,
};
use crate::transform::merge::retain_metadata;
use crate::{Context, Group, Pass, optimisable};

pub const PASS: Pass = Pass {
    aliases: &["sccp"],
    group: Group::Optimise,
    summary: "Propagate constants and ranges along the edges that can be taken",
    origin: "LLVM's sccp, where Beignet ran the older constprop. Ours uses ranges only to find \
             constants and dead edges: it adds no flags and leaves signed operations signed.",
    examples: &[example!("constprop")],
    ..Pass::new("constprop", run)
};

fn run(module: &mut Module, _: &mut Context) {
    for function in optimisable(module) {
        let f = &mut module.edit(function);
        let solver = Solver::solve(f);
        let constant = |inst: Inst| Some((inst, solver.constant(inst)?));
        for (inst, value) in f.all_insts().filter_map(constant).collect::<Vec<_>>() {
            f.replace(inst, value.into());
        }
        for block in f.blocks().filter(|&block| solver.is_reached(block)).collect::<Vec<_>>() {
            drop_dead_edges(f, &solver, block);
        }
        remove_unreachable_blocks(f);
    }
}

fn drop_dead_edges(f: &mut Editor, solver: &Solver, block: Block) {
    let Some(terminator) = f.terminator(block).filter(|&it| is_choice(f, it)) else { return };
    let is_taken = |target: &Block| solver.is_taken(block, *target);
    if f.successors(block).all(|target| is_taken(&target)) {
        return;
    }
    let Some(first) = f.successors(block).find(is_taken) else {
        return end_with_unreachable(f, terminator);
    };
    if f.successors(block).filter(is_taken).all(|target| target == first) {
        return jump_instead(f, block, first);
    }
    if f.op(terminator) != Op::Switch {
        return;
    }
    let operands = f.operands(terminator).to_vec();
    let mut kept: Vec<Value> = operands[..2].into();
    for case in operands[2..].chunks_exact(2) {
        match case[1].as_block().filter(|target| !is_taken(target)) {
            Some(dead) => remove_incoming(f, dead, block),
            None => kept.extend(case),
        }
    }
    f.set_operands(terminator, &kept);
    retain_metadata(f, terminator, |kind| kind != b"prof");
}
