//! `globaldce`: removes the functions and variables that nothing can reach.
//!
//! ```llvm
//! @table = internal constant ptr @helper
//! define internal void @helper() { ... }       =>
//! define void @main() { ret void }                   define void @main() { ret void }
//! ```

use irpad_ir::Module;

use crate::transform::globals::remove_dead_globals;
use crate::{Context, Group, Pass, remarks};

pub const PASS: Pass = Pass {
    group: Group::Optimise,
    summary: "Remove the functions, variables and declarations that nothing reaches",
    origin: "LLVM. Ours keeps every function that a live vtable names, and empty constructors.",
    options: &[remarks::OPTION],
    examples: &[example!("globaldce")],
    ..Pass::new("globaldce", run)
};

fn run(module: &mut Module, context: &mut Context) {
    remove_dead_globals(module, context);
}
