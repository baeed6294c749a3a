//! `lcssa`: a value leaves its loop only through a phi in an exit block.
//!
//! ```llvm
//! exit:                      exit:
//!   ret i32 %sum      =>       %sum.lcssa = phi i32 [ %sum, %loop ]
//!                              ret i32 %sum.lcssa
//! ```

use irpad_analysis::LoopInfo;
use irpad_ir::{Block, DomTree, Editor, Inst, Module, Op, TypeKind, Use, Value};
use rustc_hash::FxHashSet;

use super::updater::{SsaUpdater, block_of_use};
use super::{REMARKS, functions_with_cycles, remark};
use crate::transform::predecessors::suffixed;
use crate::{Context, Pass};

pub const PASS: Pass = Pass {
    summary: "Pass every value that is used after its loop through a phi in the exit block",
    origin: "LLVM.",
    options: &[REMARKS],
    examples: &[example!("lcssa")],
    ..Pass::new("lcssa", run)
};

fn run(module: &mut Module, context: &mut Context) {
    for function in functions_with_cycles(module) {
        let f = &mut module.edit(function);
        for inst in form(f, &LoopInfo::of(f)) {
            remark(context, f, inst, format_args!("this value now leaves its loop through a phi"));
        }
    }
}

/// Gives the instructions that had uses outside their loop.
pub fn form(f: &mut Editor, loops: &LoopInfo) -> Vec<Inst> {
    let tree = DomTree::of(f);
    let blocks = loops.all().iter().flat_map(|it| &it.own_blocks);
    let mut escaping: Vec<Inst> = blocks.flat_map(|&block| f.insts(block)).collect();
    escaping.retain(|&inst| !outside_uses(f, loops, &tree, inst).is_empty());
    if escaping.is_empty() {
        return escaping;
    }
    let exits = exits_of_each(f, loops);
    let mut pending = escaping.clone();
    while let Some(inst) = pending.pop() {
        drop_lifetime_markers(f, inst);
        let uses = outside_uses(f, loops, &tree, inst);
        if let Some(home) = f.block_of(inst).and_then(|block| loops.loop_for(block))
            && !uses.is_empty()
        {
            let is_inside = |block| loops.contains(home, block);
            pending.extend(close(f, &tree, inst, uses, &exits[home.id().0], &is_inside));
        }
    }
    escaping
}

fn outside_uses(f: &Editor, loops: &LoopInfo, tree: &DomTree, inst: Inst) -> Vec<Use> {
    let Some(home) = f.block_of(inst).and_then(|block| loops.loop_for(block)) else {
        return Vec::new();
    };
    let is_outside = |block| !loops.contains(home, block) && tree.is_reachable(block);
    let uses = f.uses(inst.into()).filter(|&used| is_outside(block_of_use(f, used)));
    uses.filter(|_| fits_phi(f, inst)).collect()
}

pub fn fits_phi(f: &Editor, inst: Inst) -> bool {
    f.module.types[f.ty(inst)] != TypeKind::Token
        && !matches!(f.op(inst), Op::Alloca { swifterror: true, .. })
}

/// A marker must name the alloca itself, and not a phi.
fn drop_lifetime_markers(f: &mut Editor, inst: Inst) {
    if matches!(f.op(inst), Op::Alloca { .. }) {
        let users = f.uses(inst.into()).map(|used| used.user);
        let markers: Vec<_> =
            users.filter(|&it| f.module.lifetime_marker(f, it).is_some()).collect();
        markers.into_iter().for_each(|marker| f.remove(marker));
    }
}

fn exits_of_each(f: &Editor, loops: &LoopInfo) -> Vec<Vec<Block>> {
    let (mut exits, mut seen) = (vec![Vec::new(); loops.all().len()], FxHashSet::default());
    for &block in loops.all().iter().flat_map(|it| &it.own_blocks) {
        for to in f.successors(block) {
            let left = loops.loops_around(block).take_while(|it| !loops.contains(it, to));
            let new = left.take_while(|it| seen.insert((it.id(), to)));
            new.for_each(|it| exits[it.id().0].push(to));
        }
    }
    exits
}

/// Gives the new phis, which may be in other loops.
fn close(
    f: &mut Editor,
    tree: &DomTree,
    inst: Inst,
    mut uses: Vec<Use>,
    exits: &[Block],
    is_inside: &dyn Fn(Block) -> bool,
) -> Vec<Inst> {
    let available_from = match (f.op(inst), f.operands(inst)) {
        (Op::Invoke(_), [.., normal, _]) => normal.as_block(),
        _ => f.block_of(inst),
    };
    let (ty, origin, name) = (f.ty(inst), f.origin(inst), suffixed(f, inst.into(), ".lcssa"));
    let (mut updater, mut phis) = (SsaUpdater::new(ty, f.name(inst.into())), Vec::new());
    for &exit in exits.iter().filter(|&&it| available_from.is_some_and(|a| tree.dominates(a, it))) {
        let top = f.start_of(exit);
        let phi = f.at(top, origin).phi(ty);
        f.set_name(phi.into(), name);
        for from in f.predecessors(exit).collect::<Vec<_>>() {
            if !is_inside(from) {
                uses.push(Use { user: phi, index: f.operands(phi).len() });
            }
            f.add_incoming(phi, inst.into(), from);
        }
        updater.define(exit, phi.into());
        phis.push((exit, phi));
    }
    let phi_above = |block| phis.iter().find(|it| tree.dominates(it.0, block)).map(|it| it.1);
    for used in uses {
        match phi_above(block_of_use(f, used)) {
            Some(phi) => f.set_operand(used.user, used.index, phi.into()),
            None => updater.rewrite(f, used),
        }
    }
    for mention in f.mentions(inst.into()).collect::<Vec<_>>() {
        let record = f.uses(Value::Wrapper(mention.user)).next();
        if let Some(phi) = record.and_then(|it| f.block_of(it.user)).and_then(phi_above)
            && f.is_used(phi.into())
        {
            f.set_operand(mention.user, mention.index, phi.into());
        }
    }
    for (_, phi) in phis {
        if f.is_used(phi.into()) { updater.phis.push(phi) } else { f.remove(phi) }
    }
    updater.phis
}
