use irpad_ir::Module;

use crate::{Context, Group, Pass};

pub const PASS: Pass = Pass { group: Group::Analyse, ..Pass::new("dot-cfg", run) };
pub const ONLY: Pass = Pass { group: Group::Analyse, ..Pass::new("dot-cfg-only", run) };

fn run(_: &mut Module, _: &mut Context) {}
