use irpad_ir::Module;

use crate::Context;

pub fn dominators(_: &Module, _: &mut Context) {}

pub fn loops(_: &Module, _: &mut Context) {}
