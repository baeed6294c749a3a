//! `sccp`: sparse conditional constant propagation.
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
mod interprocedural;
mod lattice;
mod rewrite;
mod solver;
mod tracked;
mod transfer;

use irpad_ir::Module;
use solver::Solver;

use crate::{Context, Group, Pass, optimisable, remarks};

pub const PASS: Pass = Pass {
    group: Group::Optimise,
    summary: "Propagate constants and ranges along the edges that can be taken",
    origin: "LLVM. Ranges also add flags and make signed operations unsigned. Ours follows no \
             ranges of vectors.",
    options: &[remarks::OPTION],
    examples: &[example!("sccp")],
    ..Pass::new("sccp", run)
};

pub const CONSTPROP: Pass = Pass {
    name: "constprop",
    summary: "Propagate constants, as sccp does",
    origin: "older LLVMs, whose pass of this name Beignet ran. Ours is sccp.",
    examples: &[example!("constprop")],
    ..PASS
};

pub const INTERPROCEDURAL: Pass = Pass {
    group: Group::Optimise,
    summary: "Propagate constants and ranges through arguments, results and internal variables too",
    origin: "LLVM. Ours makes no specialised copies of functions, and adds `range` and `nonnull` \
             only to internal ones.",
    options: &[remarks::OPTION],
    examples: &[example!("ipsccp")],
    is_interprocedural: true,
    ..Pass::new("ipsccp", interprocedural::run)
};

fn run(module: &mut Module, context: &mut Context) {
    for function in optimisable(module) {
        let f = &mut module.edit(function);
        let mut solver = Solver::new(f);
        solver.enter_from_anywhere(f);
        solver.run(f);
        rewrite::rewrite(f, &solver, context);
    }
}
