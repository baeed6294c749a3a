//! `instsimplify`: replaces an instruction by a value that exists, and makes no new one.
//!
//! ```llvm
//! %sum = add i32 %x, %y
//! %back = sub i32 %sum, %y    =>    ret i32 %x
//! ret i32 %back
//! ```

use std::collections::VecDeque;

use irpad_ir::{DomTree, Editor, IdMap, Inst, Module};

use crate::simplify::{Reach, simplify_in_context};
use crate::transform::dead::{is_trivially_dead, remove_keeping_debug_info};
use crate::{Context, Group, Pass, optimisable, remarks};

pub const PASS: Pass = Pass {
    group: Group::Optimise,
    summary: "Replace instructions by constants or values that exist, and remove the dead ones",
    origin: "LLVM. Ours never makes a pointer of another that only compares equal to it.",
    options: &[remarks::OPTION],
    examples: &[example!("instsimplify")],
    ..Pass::new("instsimplify", run)
};

fn run(module: &mut Module, context: &mut Context) {
    for function in optimisable(module) {
        simplify_function(&mut module.edit(function), context);
    }
}

fn simplify_function(f: &mut Editor, context: &mut Context) {
    let dominators = DomTree::of(f);
    let mut pending: VecDeque<Inst> = f.all_insts().collect();
    let mut is_done = IdMap::<Inst, bool>::default();
    while let Some(inst) = pending.pop_front() {
        is_done[inst] = true;
        if !f.block_of(inst).is_some_and(|block| dominators.is_reachable(block)) {
            continue;
        }
        let mut revisit = |inst| pending.extend(std::mem::take(&mut is_done[inst]).then_some(inst));
        if f.is_used(inst.into()) {
            let Some(value) = simplify_in_context(f, inst, &dominators, Reach::Predecessor) else {
                continue;
            };
            context.explain(f, inst, "replaced by a value that exists");
            f.uses(inst.into()).for_each(|found| revisit(found.user));
            f.replace_all(inst.into(), value);
        } else if !is_trivially_dead(f, inst) {
            continue;
        }
        f.operands(inst).iter().filter_map(|operand| operand.as_inst()).for_each(revisit);
        remove_keeping_debug_info(f, inst);
    }
}
