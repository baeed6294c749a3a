use irpad_ir::Module;

use crate::{Context, Group, Pass};

pub const PASS: Pass = Pass {
    group: Group::Lower,
    summary: "",
    origin: "",
    examples: &[],
    ..Pass::new("cleanup-eh-selectors", run)
};

fn run(_: &mut Module, _: &mut Context) {}
