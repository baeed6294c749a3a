//! `scalarize`: does the work of a vector instruction lane by lane.
//!
//! ```llvm
//! %sum = add <2 x i32> %v, <i32 1, i32 2>
//! %high = extractelement <2 x i32> %sum, i32 1
//! ```
//! becomes
//! ```llvm
//! %v.i1 = extractelement <2 x i32> %v, i32 1
//! %sum.i1 = add i32 %v.i1, 2
//! ```

mod function;
mod intrinsics;
mod memory;
mod operations;
mod parts;
mod shapes;
mod storage;

use irpad_ir::{Diagnostic, Editor, Module, Op, Printer};

use crate::{Context, Group, Pass, PassOption};
use shapes::{MAX_PARTS, Shapes};

pub const PASS: Pass = Pass {
    aliases: &["scalarizer"],
    group: Group::Lower,
    summary: "Split vector operations into one for each lane",
    origin: "Beignet. Ours covers every function, not only kernels, and variable indices and \
             intrinsics too. Loads, stores, reshaping bitcasts and other calls keep their vectors.",
    options: &[PassOption {
        name: "illegal",
        summary: "Split only vectors of a length that igc-verify refuses, with their loads, \
                  stores, bitcasts and memory",
    }],
    examples: &[example!("scalarize"), example!("scalarize-illegal")],
    ..Pass::new("scalarize", run)
};

fn run(module: &mut Module, context: &mut Context) {
    let mut shapes = Shapes::new(context.has_option("illegal"));
    if shapes.only_illegal {
        storage::retype_memory(module, &mut shapes);
        warn_of_globals(module, &mut shapes, context);
    }
    for id in module.definitions() {
        let mut f = module.edit(id);
        if f.all_insts().any(|inst| shapes.involves(&f, inst)) {
            function::split(&mut f, &mut shapes);
            warn_of_instructions(&f, &mut shapes, context);
        }
    }
}

fn warn_of_globals(module: &Module, shapes: &mut Shapes, context: &mut Context) {
    let mut printer = Printer::new(module);
    for id in module.globals().filter(|&id| !module.global_name(id).starts_with(b"llvm.")) {
        let global = module.global(id);
        if shapes.holds(module, global.value_type) {
            let place = if global.as_function().is_some() { "signature" } else { "type" };
            let name = printer.global_text(id);
            let message = format!("a vector of illegal length stays in the {place} of '{name}'");
            context.report(Diagnostic::warning(global.span, message));
        }
    }
}

fn warn_of_instructions(f: &Editor, shapes: &mut Shapes, context: &mut Context) {
    for inst in f.all_insts() {
        let op = f.op(inst);
        // What is left of these only passes lanes to or from something else that stays.
        if matches!(op, Op::InsertElement | Op::ExtractElement | Op::Ret) {
            continue;
        }
        let keyword = op.keyword();
        if shapes.is_too_long(f, inst) {
            let message = format!("this '{keyword}' stays: it has more than {MAX_PARTS} lanes");
            context.report(f.warning(inst, message));
        } else if shapes.only_illegal && shapes.is_illegal(f, inst) {
            let message = format!("a vector of illegal length stays in this '{keyword}'");
            context.report(f.warning(inst, message));
        }
    }
}
