use irpad_ir::Module;

use crate::{Context, Group, Pass};

pub const PASS: Pass = Pass {
    group: Group::Optimise,
    summary: "",
    origin: "",
    options: &[crate::PassOption { name: "threshold=N", summary: "" }],
    examples: &[],
    ..Pass::new("inline", run)
};

fn run(_: &mut Module, _: &mut Context) {}
