//! `sroa`: splits allocas into partitions where their uses begin and end, and promotes the
//! partitions.
//!
//! ```llvm
//! %s = alloca { i32, float }
//! call void @llvm.memcpy(ptr %s, ptr %p, i64 8)     %y.at = getelementptr i8, ptr %p, i64 4
//! %y.at = getelementptr i8, ptr %s, i64 4       =>  %y = load float, ptr %y.at
//! %y = load float, ptr %y.at
//! ```
//!
//! No integer is ever widened to hold its neighbours, since one poison field would then poison
//! them all. A wide access is instead put together from the partitions that it covers.

mod address;
mod aggregates;
mod convert;
mod new_alloca;
mod partitions;
mod rewrite;
mod shape;
mod speculation;
mod uses;

use irpad_analysis::pointer::underlying_object;
use irpad_ir::{Editor, Inst, Module, Op, Value};
use rustc_hash::FxHashSet;
use tiny_sort::stable::sort;

use crate::simplify::simplify;
use crate::transform::dead::remove_if_dead;
use crate::transform::ssa::{Promoter, entry_allocas, is_promotable};
use crate::{Context, Group, Pass, PassOption};
use partitions::{Partition, Storage};
use uses::Uses;

pub const PASS: Pass = Pass {
    group: Group::Optimise,
    summary: "Split allocas by their uses, and turn the parts into SSA values",
    origin: "LLVM. Ours never lets poison spread from one byte to its neighbours: it builds wide \
             accesses from narrow parts, and holds what is both copied in and copied out as \
             bytes. It does not change the CFG, so a store through a select keeps its allocas.",
    options: &[PassOption {
        name: "typed-copies",
        summary: "Copy each field as one value of its type, as LLVM does, although a field that \
                  is partly poison then becomes wholly so",
    }],
    examples: &[example!("sroa")],
    ..Pass::new("sroa", run)
};

/// Each round may free the allocas that the last one's pointed to or were copied to.
const MAX_ROUNDS: usize = 64;

fn run(module: &mut Module, context: &mut Context) {
    let typed_copies = context.has_option("typed-copies");
    for function in context.functions(module) {
        replace_allocas(&mut module.edit(function), typed_copies);
    }
}

/// What one round leaves to do.
#[derive(Default)]
struct Round {
    promotable: Vec<Inst>,
    /// Pointers to objects whose uses have changed.
    touched: Vec<Value>,
}

fn replace_allocas(f: &mut Editor, typed_copies: bool) {
    let (mut allocas, mut promoter, first_new) = (entry_allocas(f), None, f.next_inst());
    for _ in 0..MAX_ROUNDS {
        let mut round = Round::default();
        for alloca in allocas {
            visit(f, alloca, typed_copies, &mut round);
        }
        if !round.promotable.is_empty() {
            let promoter = promoter.get_or_insert_with(|| Promoter::new(f));
            round.touched.extend(promoter.promote(f, &round.promotable));
        }
        allocas = allocas_behind(f, round.touched);
    }
    tidy(f, first_new);
}

/// The allocas of the entry block that these may point into, oldest first.
fn allocas_behind(f: &Editor, mut pointers: Vec<Value>) -> Vec<Inst> {
    let (mut allocas, mut seen) = (Vec::new(), FxHashSet::default());
    while let Some(pointer) = pointers.pop() {
        let object = underlying_object(f.view(), pointer).as_inst();
        let Some(inst) = object.filter(|&it| f.block_of(it).is_some() && seen.insert(it)) else {
            continue;
        };
        match f.op(inst) {
            Op::Alloca { .. } if f.block_of(inst) == Some(f.entry()) => allocas.push(inst),
            Op::Phi | Op::Select => pointers.extend(speculation::choices(f, inst)),
            _ => {}
        }
    }
    sort(&mut allocas);
    allocas
}

fn visit(f: &mut Editor, alloca: Inst, typed_copies: bool, round: &mut Round) {
    let Op::Alloca { allocated, .. } = f.op(alloca) else { return };
    if is_promotable(f, alloca) && !aggregates::can_split(f.module, allocated) {
        return round.promotable.push(alloca);
    }
    let Some(uses) = scalar_uses(f, alloca, round) else {
        return round.promotable.extend(is_promotable(f, alloca).then_some(alloca));
    };
    match partitions::plan(f.module, allocated, &uses, typed_copies).as_deref() {
        Some([Partition { bytes, storage: Storage::Memory(ty) }])
            if bytes.start == 0 && (bytes.end == uses.size || *ty == allocated) => {}
        Some(partitions) => rewrite::split(f, alloca, &uses, partitions, round),
        None => {}
    }
}

/// The uses of an alloca that does not escape, once none is an aggregate or behind a fork.
fn scalar_uses(f: &mut Editor, alloca: Inst, round: &mut Round) -> Option<Uses> {
    let mut uses = Uses::of_alloca(f, alloca)?;
    if !uses.forks.is_empty() {
        speculation::resolve(f, &uses.forks, &mut round.touched)?;
        uses = Uses::of_alloca(f, alloca).filter(|uses| uses.forks.is_empty())?;
    }
    if aggregates::split_accesses(f, &uses) { Uses::of_alloca(f, alloca) } else { Some(uses) }
}

/// Folds the conversions that promotion has brought together, and drops what nothing reads.
fn tidy(f: &mut Editor, first_new: Inst) {
    for inst in f.insts_since(first_new) {
        let converts = matches!(
            f.op(inst),
            Op::Cast(_) | Op::Binary(_) | Op::ExtractElement | Op::ExtractValue(_) | Op::Select
        );
        if converts
            && f.block_of(inst).is_some()
            && let Some(value) = simplify(f, inst)
        {
            f.replace(inst, value);
        }
    }
    for inst in f.insts_since(first_new).rev() {
        remove_if_dead(f, inst.into());
    }
}
