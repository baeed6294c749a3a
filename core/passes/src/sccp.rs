use irpad_ir::Module;

use crate::{Context, Group, Pass};

pub const PASS: Pass = Pass {
    aliases: &["constprop"],
    group: Group::Optimise,
    summary: "",
    origin: "",
    examples: &[],
    ..Pass::new("sccp", run)
};

fn run(_: &mut Module, _: &mut Context) {}
