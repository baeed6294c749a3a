//! `mem2reg`: keeps local variables in SSA values instead of memory.
//!
//! ```llvm
//! then:                           then:
//!   store i32 1, ptr %x             br label %join
//!   br label %join          =>    join:
//! join:                             %x.0 = phi i32 [ 0, %entry ], [ 1, %then ]
//!   %v = load i32, ptr %x
//! ```

use irpad_analysis::pointer::underlying_object;
use irpad_ir::{Editor, Module};
use tiny_sort::stable::sort;

use crate::transform::ssa::{Promoter, entry_allocas, is_promotable};
use crate::{Context, Group, Pass};

pub const PASS: Pass = Pass {
    group: Group::Optimise,
    summary: "Turn allocas that are only loaded and stored into SSA values and phis",
    origin: "LLVM. The same phis with the same names, though their entries follow the order of \
             the blocks. A load's `!nonnull` is dropped, where LLVM makes an assumption of it.",
    examples: &[example!("mem2reg")],
    ..Pass::new("mem2reg", run)
};

fn run(module: &mut Module, _: &mut Context) {
    for function in crate::optimisable(module) {
        promote_all(&mut module.edit(function));
    }
}

fn promote_all(f: &mut Editor) {
    let (mut allocas, mut promoter) = (entry_allocas(f), None);
    loop {
        allocas.retain(|&it| f.block_of(it) == Some(f.entry()) && is_promotable(f, it));
        if allocas.is_empty() {
            return;
        }
        let freed = promoter.get_or_insert_with(|| Promoter::new(f)).promote(f, &allocas);
        allocas =
            freed.into_iter().filter_map(|it| underlying_object(f.view(), it).as_inst()).collect();
        sort(&mut allocas);
        allocas.dedup();
    }
}
