use irpad_ir::Module;

use crate::{Context, Group, Pass};

pub const PASS: Pass = Pass {
    group: Group::Lower,
    summary: "",
    origin: "",
    examples: &[],
    ..Pass::new("expand-constant-expr", run)
};

fn run(_: &mut Module, _: &mut Context) {}
