use irpad_ir::Module;

use crate::{Context, Group, Pass};

pub const PASS: Pass = Pass {
    group: Group::Optimise,
    summary: "",
    origin: "",
    options: crate::analysis::alias::OPTIONS,
    examples: &[],
    ..Pass::new("dse", run)
};

fn run(_: &mut Module, _: &mut Context) {}
