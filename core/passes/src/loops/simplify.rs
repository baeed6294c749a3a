//! `loop-simplify`: gives each loop a preheader, one backedge, and exits that only it branches to.
//!
//! ```llvm
//!   br i1 %any, label %loop, label %done         br i1 %any, label %loop.preheader, label %done
//! loop:                                    =>  loop.preheader: ...
//!   br i1 %more, label %loop, label %done        br i1 %more, label %loop, label %done.loopexit
//! ```

use std::cmp::Reverse;

use irpad_analysis::{Loop, LoopInfo};
use irpad_ir::{Block, ConstKind, DomTree, Editor, IdMap, Inst, Module, Op, Type, Use};
use tiny_sort::stable::sort_by_key;

use super::cost::is_convergent;
use super::hints::{attach_loop_id, loop_id};
use super::{REMARKS, functions_with_cycles, remark};
use crate::simplify::simplify;
use crate::transform::cfg::end_with_unreachable;
use crate::transform::predecessors::{
    can_redirect, edges_into, pad_of, split_landing_pad, split_predecessors,
};
use crate::{Context, Pass};

pub const PASS: Pass = Pass {
    summary: "Give each loop a preheader, a single backedge and exit blocks of its own",
    origin: "LLVM. Ours does not merge two tests that lead to the same exit.",
    options: &[REMARKS],
    examples: &[example!("loop-simplify")],
    ..Pass::new("loop-simplify", run)
};

/// A loop with so many backedges is not searched for a loop inside it.
const MAX_SEPARATED_BACKEDGES: usize = 8;

fn run(module: &mut Module, context: &mut Context) {
    for function in functions_with_cycles(module) {
        let f = &mut module.edit(function);
        let first_new = f.next_inst();
        form(f);
        for jump in f.insts_since(first_new).filter(|&inst| f.op(inst) == Op::Br) {
            remark(
                context,
                f,
                jump,
                format_args!("gave an edge of this branch a block of its own"),
            );
        }
    }
}

/// Gives the loops as they then are.
pub fn form(f: &mut Editor) -> LoopInfo {
    let mut loops = LoopInfo::of(f);
    update(f, &mut loops, remove_undefined_edges);
    add_missing_blocks(f, &mut loops);
    for header in loops.all().iter().rev().map(Loop::header) {
        for phi in f.phis(header).collect::<Vec<_>>() {
            if let Some(value) = simplify(f, phi) {
                f.replace(phi, value);
            }
        }
    }
    loops
}

pub fn add_missing_blocks(f: &mut Editor, loops: &mut LoopInfo) {
    for _ in 0..MAX_SEPARATED_BACKEDGES {
        update(f, loops, insert_preheaders);
        update(f, loops, dedicate_exits);
        if !update(f, loops, separate_nested_loops) {
            break;
        }
    }
    update(f, loops, merge_backedges);
}

fn update(f: &mut Editor, loops: &mut LoopInfo, step: fn(&mut Editor, &LoopInfo)) -> bool {
    let revision = f.module.revision();
    step(f, loops);
    let changed = f.module.revision() != revision;
    if changed {
        *loops = LoopInfo::of(f);
    }
    changed
}

/// Those from dead code into the middle of a loop. A branch on undef is made to leave the loop.
fn remove_undefined_edges(f: &mut Editor, loops: &LoopInfo) {
    let tree = DomTree::of(f);
    for block in f.blocks().collect::<Vec<_>>() {
        let Some(end) = f.terminator(block) else { continue };
        let is_inner = |to| loops.loop_for(to).is_some_and(|it| it.header() != to || it.depth > 1);
        if !tree.is_reachable(block) && f.successors(block).any(is_inner) {
            end_with_unreachable(f, end);
        } else if let (Op::Br, &[condition, yes, no]) = (f.op(end), f.operands(end))
            && let Some((constant, home)) = condition.as_const().zip(loops.loop_for(block))
            && matches!(f.module.constants[constant].kind, ConstKind::Undef | ConstKind::Poison)
        {
            let [yes, no] =
                [yes, no].map(|to| to.as_block().is_some_and(|to| !loops.contains(home, to)));
            if yes || no {
                let leaving = f.module.const_signed(Type::I1, yes.into());
                f.set_operand(end, 0, leaving.into());
            }
        }
    }
}

/// The block before each in the text.
fn previous_blocks(f: &Editor) -> IdMap<Block, Option<Block>> {
    let mut previous = IdMap::default();
    f.blocks().zip(f.blocks().skip(1)).for_each(|(first, next)| previous[next] = Some(first));
    previous
}

fn insert_preheaders(f: &mut Editor, loops: &LoopInfo) {
    let mut previous = None;
    for found in loops.all() {
        let header = found.header();
        if loops.preheader(f, found).is_some() || pad_of(f, header).is_some() {
            continue;
        }
        let mut edges = edges_into(f, header);
        edges.retain(|&(from, _)| !loops.contains(found, from));
        if let Some(previous) = previous.get_or_insert_with(|| previous_blocks(f))[header]
            && can_redirect(f, &edges)
        {
            split_predecessors(f, header, &edges, previous, ".preheader");
        }
    }
}

fn dedicate_exits(f: &mut Editor, loops: &LoopInfo) {
    // The innermost loop that an edge leaves.
    let left = |from, to| loops.loop_for(from).filter(|it| !loops.contains(it, to)).map(Loop::id);
    let is_shared = |&exit: &Block| {
        let mut sources = f.predecessors(exit).map(|from| left(from, exit));
        sources.next().is_some_and(|first| sources.any(|other| other != first))
    };
    let shared: Vec<Block> = f.blocks().filter(is_shared).collect();
    if shared.is_empty() {
        return;
    }
    let previous = previous_blocks(f);
    for exit in shared {
        let pad = pad_of(f, exit).map(|pad| f.op(pad));
        let (None | Some(Op::LandingPad { .. }), Some(previous)) = (pad, previous[exit]) else {
            continue;
        };
        let mut edges = edges_into(f, exit);
        sort_by_key(&mut edges, |&(from, _)| Reverse(left(from, exit)));
        let (mut target, mut remaining) = (exit, edges.len());
        for group in edges.chunk_by(|a, b| left(a.0, exit) == left(b.0, exit)) {
            remaining -= group.len();
            if left(group[0].0, exit).is_none() || !can_redirect(f, group) {
                continue;
            }
            if pad.is_none() {
                let middle = split_predecessors(f, exit, group, previous, ".loopexit");
                if loops.loop_for(exit).is_some_and(|outer| outer.latches.contains(&group[0].0)) {
                    move_loop_id(f, loops, group, middle);
                }
            } else if remaining > 0 {
                target = split_landing_pad(f, target, group, previous, ".loopexit");
            }
        }
    }
}

/// From the old latches of a loop to its new one. One that is still a latch keeps it.
fn move_loop_id(f: &mut Editor, loops: &LoopInfo, edges: &[(Block, Use)], latch: Block) {
    let id = edges.iter().find_map(|(_, edge)| loop_id(f, edge.user));
    for &(from, edge) in edges.iter().filter(|_| id.is_some()) {
        let own_header = loops.loop_for(from).map(Loop::header);
        if f.successors(from).all(|to| Some(to) != own_header) {
            attach_loop_id(f, edge.user, None);
        }
    }
    attach_loop_id(f, f.terminator(latch).expect("a jump"), id);
}

fn backedges(f: &Editor, loops: &LoopInfo, found: &Loop) -> Vec<(Block, Use)> {
    let mut edges = edges_into(f, found.header());
    edges.retain(|&(from, _)| loops.contains(found, from));
    edges
}

fn has_several_backedges(f: &Editor, loops: &LoopInfo, found: &Loop) -> bool {
    f.predecessors(found.header()).nth(2).is_some() && loops.preheader(f, found).is_some()
}

/// Backedges that leave a phi as it is are those of an inner loop with the same header.
fn separate_nested_loops(f: &mut Editor, loops: &LoopInfo) {
    for found in loops.all() {
        let header = found.header();
        if !has_several_backedges(f, loops, found)
            || f.predecessors(header).nth(MAX_SEPARATED_BACKEDGES).is_some()
        {
            continue;
        }
        let keeps_itself = |f: &Editor, phi: Inst| f.incoming(phi).any(|it| it.0 == phi.into());
        let phis: Vec<Inst> = f.phis(header).filter(|&phi| keeps_itself(f, phi)).collect();
        let Some(phi) = phis.into_iter().find(|&phi| simplify(f, phi).is_none()) else { continue };
        let mut edges = edges_into(f, header);
        edges.retain(|&(from, _)| f.incoming_value(phi, from) != Some(phi.into()));
        if let Some(preheader) = loops.preheader(f, found)
            && !loops.blocks(found).flat_map(|it| f.insts(it)).any(|it| is_convergent(f, it))
            && can_redirect(f, &edges)
        {
            split_predecessors(f, header, &edges, preheader, ".outer");
        }
    }
}

fn merge_backedges(f: &mut Editor, loops: &LoopInfo) {
    for found in loops.all().iter().rev() {
        if has_several_backedges(f, loops, found) {
            let edges = backedges(f, loops, found);
            if let Some(&last) = found.latches.last().filter(|_| can_redirect(f, &edges)) {
                let latch = split_predecessors(f, found.header(), &edges, last, ".backedge");
                move_loop_id(f, loops, &edges, latch);
            }
        }
    }
}
