use irpad_ir::Module;

use crate::{Context, Group, Pass};

pub const PASS: Pass = Pass {
    group: Group::Lower,
    summary: "",
    origin: "",
    options: &[crate::PassOption { name: "gen", summary: "" }],
    examples: &[],
    ..Pass::new("clean-intrinsics", run)
};

fn run(_: &mut Module, _: &mut Context) {}
