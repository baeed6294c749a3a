//! `loop-unroll-full` and `loop-unroll`: copy a loop's body for each of its iterations, for the
//! first few of them, or to make each do the work of several.
//!
//! ```llvm
//! loop:                                                store i32 0, ptr %p
//!   %i = phi i32 [ 0, %entry ], [ %next, %loop ]       %slot.1 = getelementptr i32, ptr %p, i32 1
//!   %slot = getelementptr i32, ptr %p, i32 %i    =>    store i32 1, ptr %slot.1
//!   store i32 %i, ptr %slot
//!   %more = icmp ult i32 %next, 2
//! ```

mod copies;
mod peel_count;
mod savings;

use irpad_analysis::scalar_evolution::Memo;
use irpad_ir::attributes::AttrKind;
use irpad_ir::{ApInt, Block, Editor, Module, Op};

use super::cost::{can_copy, is_convergent, size_of_block};
use super::hints::hint;
use super::{REMARKS, SimpleLoop, end_of, for_each_level, remark};
use crate::transform::cfg::remove_unreachable_blocks;
use crate::{Context, Pass, PassOption};
use peel_count::Peeling;

pub const FULL: Pass = Pass {
    summary: "Replace a short loop by a copy of its body for each iteration, or peel off the first",
    origin: "LLVM. Ours measures code as for x86-64, whatever the target, and drops the alias \
             scopes of a loop that declares one.",
    options: &[REMARKS],
    examples: &[example!("loop-unroll-full")],
    ..Pass::new("loop-unroll-full", |module, context| run(module, context, true))
};

pub const PASS: Pass = Pass {
    summary: "Unroll loops fully, or by a factor",
    origin: "LLVM. Ours is `loop-unroll-full` that also goes by `llvm.loop.unroll.count` and its \
             options, as LLVM's does for a target without preferences. It makes no remainder \
             loop: where the trip count is unknown, each copy keeps its test.",
    options: &[
        PassOption { name: "O3", summary: "Allow twice as much code" },
        PassOption {
            name: "partial",
            summary: "Unroll by a divisor of a trip count that is too large",
        },
        PassOption {
            name: "upperbound",
            summary: "Unroll fully a loop that has at most 8 iterations",
        },
        PassOption { name: "no-peeling", summary: "Peel off no iterations" },
        PassOption { name: "full-unroll-max=N", summary: "Unroll fully no more than N iterations" },
        REMARKS,
    ],
    examples: &[example!("loop-unroll")],
    ..Pass::new("loop-unroll", |module, context| run(module, context, false))
};

/// The size that an unrolled loop must stay below.
const THRESHOLD: u64 = 150;
const PRAGMA_THRESHOLD: u64 = 16 * 1024;
const MAX_UPPER_BOUND: u64 = 8;
/// The comparison and the branch, which the copies do not need.
const BACKEDGE_SIZE: u64 = 2;
/// Free instructions are copied too.
const MAX_COPIED: u64 = 1 << 16;

enum Action {
    Full(u64),
    Partial(u64),
    Peel(Peeling),
}

struct Plan {
    action: Action,
    /// The exiting blocks that leave in a known iteration, counted from 1.
    trip_counts: Vec<(Block, u64)>,
}

fn run(module: &mut Module, context: &mut Context, only_full: bool) {
    for_each_level(module, &mut |f, level| {
        let plans = level.plan(f, &mut |f, it| plan(f, it, context, only_full));
        let mut copied = Vec::new();
        for (it, Plan { action, trip_counts }) in plans {
            let (what, count) = match action {
                Action::Full(count) => ("unrolled this loop fully", count),
                Action::Partial(count) => ("unrolled this loop in part", count),
                Action::Peel(Peeling { count, .. }) => ("peeled this loop", count),
            };
            remark(context, f, end_of(f, it.latch), format_args!("{what}, by {count}"));
            copied.push(match action {
                Action::Peel(peeling) => copies::peel(f, &it, peeling),
                _ => copies::unroll(f, &it, count, matches!(action, Action::Full(_)), &trip_counts),
            });
        }
        if !copied.is_empty() {
            remove_unreachable_blocks(f);
            copied.into_iter().for_each(|copies| copies.tidy(f));
        }
    });
}

fn plan(f: &mut Editor, it: &SimpleLoop, context: &Context, only_full: bool) -> Option<Plan> {
    let end = end_of(f, it.latch);
    let pragma = |name: &str| hint(f, end, &format!("llvm.loop.unroll.{name}"));
    let (asked, is_forced) = (pragma("count"), pragma("full").or(pragma("enable")).is_some());
    if pragma("disable").is_some() || asked == Some(1) || f.op(end) != Op::Br {
        return None;
    }
    let is_frugal = [AttrKind::OptSize, AttrKind::MinSize]
        .into_iter()
        .any(|it| f.module.function_has(f.function(), it));
    let threshold = match () {
        () if is_forced || asked.is_some() => PRAGMA_THRESHOLD,
        () if is_frugal => return None,
        () => THRESHOLD << u32::from(context.has_option("O3")),
    };
    let size =
        it.blocks.iter().map(|&block| size_of_block(f, block)).sum::<u64>().max(BACKEDGE_SIZE + 1);
    let is_copyable = |&block: &Block| can_copy(f, block) && !f.addressed_blocks().contains(&block);
    if size > threshold * savings::MAX_BOOST || !it.blocks.iter().all(is_copyable) {
        return None;
    }
    let (id, insts, mut memo) = (it.natural.id(), it.insts(f), Memo::default());
    let mut evolution = it.evolution(f, &mut memo);
    let trips = |count: &ApInt| count.to_u64().filter(|&it| it < u32::MAX.into()).map(|it| it + 1);
    let counts = evolution.exit_counts(id).into_iter();
    let trip_counts: Vec<_> = counts
        .filter_map(|(block, it)| Some((block, trips(evolution.as_int(it.exact?)?)?)))
        .collect();
    let (exact, most) = (
        trip_counts.iter().map(|it| it.1).min(),
        evolution.max_backedge_taken_count(id).as_ref().and_then(trips),
    );

    let unrolled =
        |count: u64| (size - BACKEDGE_SIZE).saturating_mul(count).saturating_add(BACKEDGE_SIZE);
    let is_bounded = |count: u64| count.saturating_mul(insts.len() as u64) <= MAX_COPIED;
    let bound = most
        .filter(|&most| most <= MAX_UPPER_BOUND && (is_forced || context.has_option("upperbound")));
    let limit = context.number("full-unroll-max").map_or(u64::MAX, u64::from);
    let full = exact.or(bound).filter(|&count| {
        count <= limit && is_bounded(count) && asked.is_none_or(|asked| asked >= count)
    });
    let full = full
        .filter(|&count| unrolled(count) < threshold || savings::pay_off(f, it, count, threshold));
    let action = full.map(Action::Full).or_else(|| {
        let divides = |count: u64| exact.is_some_and(|exact| exact % count == 0);
        let may_add_tests = !insts.iter().any(|&inst| is_convergent(f, inst));
        let fits = |&count: &u64| {
            !only_full && count > 1 && is_bounded(count) && unrolled(count) <= threshold
        };
        if let Some(asked) = asked {
            return Some(asked)
                .filter(|it| fits(it) && (may_add_tests || divides(*it)))
                .map(Action::Partial);
        }
        let room = (threshold / size).saturating_sub(1).min(most.map_or(u64::MAX, |most| most - 1));
        let peeled = (may_add_tests && !context.has_option("no-peeling"))
            .then(|| peel_count::desired(f, it, &mut memo, room));
        peeled.flatten().map(Action::Peel).or_else(|| {
            let factors =
                (2..threshold).rev().filter(|_| context.has_option("partial") || is_forced);
            factors.filter(fits).find(|&count| divides(count)).map(Action::Partial)
        })
    })?;
    Some(Plan { action, trip_counts })
}
