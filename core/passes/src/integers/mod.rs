//! `expand-large-integers` and `promote-integers`.
//!
//! ```text
//! %s = add i128 %a, %b          %s.lo = add i64 %a.lo, %b.lo
//!                               %s.overflowed = icmp ult i64 %s.lo, %a.lo
//!                               %s.carry = zext i1 %s.overflowed to i64
//!                               %s.add = add i64 %a.hi, %b.hi
//!                               %s.hi = add i64 %s.add, %s.carry
//!
//! %q = lshr i24 %x, 4           %q.zext = and i32 %x, 16777215
//!                               %q = lshr i32 %q.zext, 4
//! ```
//!
//! The two are one algorithm with two [`Target`]s: a promoted integer is a single chunk with
//! padding. An integer has three forms: chunks in registers ([`arithmetic`]), a carrier as a
//! parameter or result ([`Target::carrier`]), and storage in memory and in aggregates
//! ([`lowering`]).

mod arithmetic;
mod function;
mod globals;
mod lowering;
mod target;
mod tidy;

use irpad_ir::Module;

use crate::{Context, Group, Pass, PassOption};
pub(crate) use arithmetic::{Arithmetic, Dividers};
use lowering::Lowering;
use target::{Goal, Target};
pub(crate) use target::{MAX_LANES, MAX_WIDTH};

pub const EXPAND: Pass = Pass {
    group: Group::Lower,
    summary: "Split i128 and other integers wider than 64 bits into 64-bit chunks",
    origin: "Beignet. Same names for the chunks; ours covers every operation, signatures and \
             memory, and warns where it must leave one.",
    options: &[PassOption {
        name: "chunk=32",
        summary: "Use 32-bit chunks, so that only 64-bit addresses keep an i64",
    }],
    examples: &[example!("expand-large-integers")],
    ..Pass::new("expand-large-integers", expand)
};

pub const PROMOTE: Pass = Pass {
    group: Group::Lower,
    summary: "Widen integers of odd widths, such as i24, to i8, i16, i32 or i64",
    origin: "Beignet. Ours also covers division, intrinsics, vectors and signatures.",
    examples: &[example!("promote-integers")],
    ..Pass::new("promote-integers", promote)
};

fn expand(module: &mut Module, context: &mut Context) {
    let chunk = if context.has_option("chunk=32") { 32 } else { 64 };
    legalise(module, context, Target { goal: Goal::Expand, chunk });
}

fn promote(module: &mut Module, context: &mut Context) {
    legalise(module, context, Target { goal: Goal::Promote, chunk: 64 });
}

fn legalise(module: &mut Module, context: &mut Context, target: Target) {
    let types = &module.types;
    if !types.all().any(|ty| target.rewrites(types, ty) || target.gives_up_on(types, ty)) {
        return;
    }
    let mut lowering = Lowering::new(module, target);
    let (functions, last_global) = (module.definitions(), module.globals().max());

    globals::rewrite(module, &mut lowering, context);
    let mut dividers = Dividers::default();
    for function in functions {
        function::rewrite(module, function, &mut lowering, &mut dividers, context);
    }
    globals::rewrite_metadata(module, &mut lowering);
    globals::drop_unused_functions(module, &mut lowering, last_global);
    lowering.settle_structs(module);
}
