use irpad_ir::Module;

use crate::Context;

pub fn basic(_: &Module, _: &mut Context) {}

pub fn dyck(_: &Module, _: &mut Context) {}

pub fn mod_ref(_: &Module, _: &mut Context) {}
