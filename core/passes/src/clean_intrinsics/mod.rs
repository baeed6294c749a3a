//! `clean-intrinsics`: replaces calls of intrinsics with ordinary instructions and library calls.
//!
//! ```llvm
//! %s = call float @llvm.sin.f32(float %x)       %s = call float @sinf(float %x)
//! %e = call i1 @llvm.expect.i1(i1 %c, i1 0)     ; %c
//! call void @llvm.trap()                        call void @abort()
//!                                               unreachable
//! ```
//!
//! [`choice`] says which lowering a call gets, without changing anything, so `igc-verify` asks it
//! too. A lowering may call simpler intrinsics, which the next round lowers if need be.

mod bits;
mod call;
mod choice;
mod declarations;
mod exponents;
mod floats;
mod hints;
mod integers;
mod library;
mod masked;
mod memory;
mod vectors;

use irpad_ir::{Editor, GlobalId, Inst, Intrinsic, Module, Position, Value};
use rustc_hash::FxHashSet;

use crate::integers::Dividers;
use crate::move_static_allocas::is_static_alloca;
use crate::transform::cfg::end_with_unreachable;
use crate::{Context, Group, Pass, PassOption};
use call::IntrinsicCall;
use choice::Lowering;
pub(crate) use choice::{Chooser, Target};
pub(crate) use declarations::remove_unused;
pub(crate) use library::LibraryFunction;

pub const PASS: Pass = Pass {
    group: Group::Lower,
    summary: "Replace intrinsics with ordinary instructions and calls of the C library",
    origin: "KLEE, with LLVM's generic lowerings. Ours also lowers the newer integer and vector \
             intrinsics, copies a va_list in the target's size, drops what follows a trap, and \
             leaves alone unknown intrinsics and those that only a back end can answer.",
    options: &[
        PassOption {
            name: "gen",
            summary: "Lower only what igc-verify refuses, into what it accepts; call no library",
        },
        PassOption {
            name: "klee",
            summary: "As KLEE does, make constants of stacksave, eh.typeid.for and their kin, \
                      which can break the program",
        },
    ],
    examples: &[example!("clean-intrinsics"), example!("clean-intrinsics-gen")],
    ..Pass::new("clean-intrinsics", run)
};

/// The longest chain is a reduction, to `llvm.minimum` or its kin, to instructions.
const ROUNDS: usize = 2;

fn run(module: &mut Module, context: &mut Context) {
    let target = match (context.has_option("gen"), context.has_option("klee")) {
        (true, _) => Target::Gen,
        (_, true) => Target::Klee,
        _ => Target::Hosted,
    };
    let mut chooser = Chooser::new(module, target);
    let mut lowered = FxHashSet::default();
    for function in module.definitions() {
        chooser.enter(module, function);
        let mut f = module.edit(function);
        for _ in 0..ROUNDS {
            if !lower_calls(&mut f, &chooser, &mut lowered, context) {
                break;
            }
        }
    }
    let is_barrier = |&id: &GlobalId| {
        use Intrinsic::{LaunderInvariantGroup, StripInvariantGroup};
        matches!(module.intrinsic(id), Some(LaunderInvariantGroup | StripInvariantGroup))
    };
    if lowered.iter().any(is_barrier) {
        hints::forget_invariant_groups(module);
    }
    remove_unused(module, lowered);
}

/// One round. Notes the callees in `lowered`, and tells whether there was anything to lower.
fn lower_calls(
    f: &mut Editor,
    chooser: &Chooser,
    lowered: &mut FxHashSet<GlobalId>,
    context: &mut Context,
) -> bool {
    let choose = |inst| Some((inst, chooser.lowering(f.module, f, inst)?));
    let (branching, straight): (Vec<_>, Vec<_>) = f
        .all_insts_with_debug()
        .filter_map(choose)
        .partition(|(_, lowering)| matches!(lowering, Lowering::Branching(_)));
    if straight.is_empty() && branching.is_empty() {
        return false;
    }
    let allocas: Vec<Inst> = f.insts(f.entry()).filter(|&it| is_static_alloca(f, it)).collect();
    // Blocks are split from the end, so that no instruction moves twice.
    for (inst, lowering) in straight.into_iter().chain(branching.into_iter().rev()) {
        if f.block_of(inst).is_some() {
            lowered.extend(f.module.direct_callee(f, inst));
            lower(f, inst, lowering, context);
        }
    }
    for alloca in allocas {
        if f.block_of(alloca).is_some_and(|block| block != f.entry())
            && let Some(end) = f.terminator(f.entry())
        {
            f.place(alloca, Position::Before(end));
        }
    }
    true
}

fn lower(f: &mut Editor, inst: Inst, lowering: Lowering, context: &mut Context) {
    let dividers = &mut Dividers::default();
    let result = match lowering {
        Lowering::Nothing => None,
        Lowering::Value(build) => {
            IntrinsicCall::build(f, inst, dividers, &|call| Some(build(call)))
        }
        Lowering::Effect(build) => IntrinsicCall::build(f, inst, dividers, &|call| {
            build(call);
            None
        }),
        Lowering::Branching(build) => IntrinsicCall::build(f, inst, dividers, &build),
        Lowering::StandIn(number) => Some(stand_in(f, inst, number, context)),
        Lowering::Abort => {
            library::abort(f, inst);
            return end_with_unreachable(f, inst);
        }
    };
    match result {
        // Unreachable code may hand a call its own result.
        Some(value) if value != inst.into() => f.replace(inst, value),
        _ => f.remove(inst),
    }
}

fn stand_in(f: &mut Editor, inst: Inst, number: i64, context: &mut Context) -> Value {
    let ty = f.ty(inst);
    let (constant, text) = match f.module.types.int_width(ty) {
        Some(_) => (f.module.const_signed(ty, number), number.to_string()),
        None => (f.module.const_zero(ty), "null".to_owned()),
    };
    let message = format!("only a back end can answer this call, so it becomes {text}");
    context.report(f.warning(inst, message));
    constant.into()
}
