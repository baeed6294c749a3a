use irpad_ir::Module;

use crate::{Context, Group, Pass};

pub const PASS: Pass = Pass {
    group: Group::Lower,
    summary: "",
    origin: "",
    examples: &[],
    ..Pass::new("decompose-gla", run)
};

fn run(_: &mut Module, _: &mut Context) {}
