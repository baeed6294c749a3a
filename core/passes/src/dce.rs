//! `dce`: removes the instructions that no effect depends on.
//!
//! ```llvm
//! %sum = add i32 %a, %b
//! %unused = mul i32 %sum, 3    =>    ret i32 %a
//! ret i32 %a
//! ```

use irpad_ir::Module;

use crate::transform::dead::remove_dead;
use crate::{Context, Group, Pass, optimisable};

pub const PASS: Pass = Pass {
    group: Group::Optimise,
    summary: "Remove dead code: instructions whose results are not used",
    origin: "LLVM. Ours also removes values that only feed each other round a loop.",
    examples: &[example!("dce")],
    ..Pass::new("dce", run)
};

fn run(module: &mut Module, _: &mut Context) {
    for function in optimisable(module) {
        remove_dead(&mut module.edit(function));
    }
}
