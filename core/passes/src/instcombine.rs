use irpad_ir::Module;

use crate::{Context, Group, Pass};

pub const PASS: Pass = Pass {
    group: Group::Optimise,
    summary: "",
    origin: "",
    examples: &[],
    ..Pass::new("instcombine", run)
};

fn run(_: &mut Module, _: &mut Context) {}
