use irpad_ir::Module;

use crate::{Context, Group, Pass};

pub const PASS: Pass = Pass {
    aliases: &["scalarizer"],
    group: Group::Lower,
    summary: "",
    origin: "",
    options: &[crate::PassOption { name: "illegal", summary: "" }],
    examples: &[],
    ..Pass::new("scalarize", run)
};

fn run(_: &mut Module, _: &mut Context) {}
