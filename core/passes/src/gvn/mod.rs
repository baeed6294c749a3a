//! `gvn`: replaces what has been computed, loaded or stored before.
//!
//! ```llvm
//!   %a = add i32 %x, %y             %a = add i32 %x, %y
//!   store i32 %a, ptr %p            store i32 %a, ptr %p
//!   %b = add i32 %y, %x      =>     ret i32 0
//!   %c = load i32, ptr %p
//!   %d = sub i32 %b, %c
//!   ret i32 %d
//! ```
//!
//! A round visits each block after all its predecessors but those on back edges. Whatever is
//! redundant is replaced at once, so a value's number is simply the first value that is like it.

mod coercion;
mod equalities;
mod leaders;
mod load_pre;
mod loads;
mod pre;

use std::hash::BuildHasher;

use irpad_analysis::alias::AliasAnalysis;
use irpad_analysis::memory::{MemoryDependence, is_plain_access};
use irpad_ir::{
    ApInt, Block, DomTree, Editor, IdMap, Inst, Intrinsic, Module, Op, Position, Type, Use, Value,
    reverse_post_order,
};
use rustc_hash::FxBuildHasher;

use crate::simplify::{Reach, simplify_in_context};
use crate::transform::cfg::split_edge;
use crate::transform::joins::{always_continues, merge_into_predecessor};
use crate::transform::merge::merge_into;
use crate::{Context, Group, Pass, PassOption, alias_options, remarks};
use equalities::Equalities;
use leaders::Leaders;

pub const PASS: Pass = Pass {
    group: Group::Optimise,
    summary: "Replace values that were computed, loaded or stored before, on all paths or on most",
    origin: "LLVM. Ours takes no narrow load out of a wider one, which may be poison for the sake of \
             other bytes, and puts one pointer for another that it equals only where just the address counts. \
             It moves no load from the top of a loop to a rare block inside.",
    options: &alias_options::after::<9>(&[
        PassOption {
            name: "no-pre",
            summary: "Compute nothing anew to make a later value redundant",
        },
        PassOption {
            name: "no-load-pre",
            summary: "Load nothing anew to make a later load redundant",
        },
        PassOption {
            name: "split-backedge-load-pre",
            summary: "Split a loop's back edge to put a load on it",
        },
        remarks::OPTION,
    ]),
    examples: &[example!("gvn"), example!("gvn-loads"), example!("gvn-pre")],
    ..Pass::new("gvn", run)
};

/// A round sees what the one before it found out about back edges, and the edges that it split.
const MAX_ROUNDS: usize = 8;

fn run(module: &mut Module, context: &mut Context) {
    let aliases = context.alias_analysis(module);
    for function in crate::optimisable(module) {
        let f = &mut module.edit(function);
        for block in reverse_post_order(f) {
            merge_into_predecessor(f, block);
        }
        let (mut is_dead, mut simplest) = (IdMap::default(), f.inst_map());
        repeat(f, |f| number_values(f, &aliases, &mut is_dead, &mut simplest, context));
        if !context.has_option("no-pre") && f.blocks().nth(1).is_some() {
            repeat(f, |f| pre::run(f, &is_dead, context));
        }
    }
}

/// Runs `round`, and splits the edges that it asks for, until nothing changes.
fn repeat(f: &mut Editor, mut round: impl FnMut(&mut Editor) -> Vec<(Block, Block)>) {
    for _ in 0..MAX_ROUNDS {
        let (revision, mut edges) = (f.module.revision(), round(f));
        tiny_sort::stable::sort(&mut edges);
        edges.dedup();
        edges.into_iter().for_each(|(from, to)| _ = split_edge(f, from, to));
        if f.module.revision() == revision {
            break;
        }
    }
}

struct Round<'a, 'c> {
    dominators: &'a DomTree,
    aliases: &'a AliasAnalysis,
    leaders: Leaders<'a>,
    equalities: Equalities<'a>,
    memory: MemoryDependence<'a>,
    /// What has taken the place of a load.
    loaded: IdMap<Inst, Option<Value>>,
    /// A hash of the operands with which an earlier round found nothing simpler for an instruction.
    simplest: &'a mut IdMap<Inst, Option<u64>>,
    /// Whether every run that enters the present block gets to the present instruction.
    is_sure_to_run: bool,
    critical_edges: Vec<(Block, Block)>,
    context: &'a mut Context<'c>,
}

fn number_values(
    f: &mut Editor,
    aliases: &AliasAnalysis,
    is_dead: &mut IdMap<Block, bool>,
    simplest: &mut IdMap<Inst, Option<u64>>,
    context: &mut Context,
) -> Vec<(Block, Block)> {
    let dominators = &DomTree::of(f);
    let mut round = Round {
        dominators,
        aliases,
        leaders: Leaders::new(dominators),
        equalities: Equalities::new(dominators),
        memory: MemoryDependence::new(f.view(), dominators, aliases),
        loaded: IdMap::default(),
        simplest,
        is_sure_to_run: true,
        critical_edges: Vec::new(),
        context,
    };
    let (order, mut insts) = (visiting_order(f, dominators), Vec::new());
    order
        .iter()
        .filter(|&&block| is_dead[block])
        .for_each(|&block| round.memory.set_unreached(block));
    // Those that a back edge brings to the top of a loop are wanted before their turn.
    let loads: Vec<Inst> =
        order.iter().flat_map(|&it| f.insts(it)).filter(|&it| is_plain_load(f, it)).collect();
    loads.iter().rev().for_each(|&load| round.memory.remember(f.view(), load));
    for &block in &order {
        let never_enters = |edge: Use| {
            let is_back_edge_or_dead = |from| {
                is_dead[from] || !dominators.is_reachable(from) || dominators.dominates(block, from)
            };
            is_never_taken(f, edge) || f.block_of(edge.user).is_some_and(is_back_edge_or_dead)
        };
        is_dead[block] =
            is_dead[block] || block != f.entry() && f.uses(block.into()).all(never_enters);
        if is_dead[block] {
            round.memory.set_unreached(block);
            send_poison(f, block);
            continue;
        }
        round.is_sure_to_run = true;
        round.equalities.enter(f, block, &round.leaders);
        insts.extend(f.insts(block));
        for inst in insts.drain(..) {
            round.visit(f, inst, block);
        }
        round.equalities.leave(f, block);
    }
    for inst in f.inst_ids() {
        if let Some(value) = round.loaded[inst].filter(|_| f.block_of(inst).is_some()) {
            f.replace(inst, value);
        }
    }
    // A dead edge gets a block of its own, from which phis then take poison.
    for &block in order.iter().filter(|&&block| !is_dead[block]) {
        for edge in f.uses(block.into()) {
            let from = f.block_of(edge.user).expect("a placed terminator");
            if is_critical(f, from) && (is_dead[from] || is_never_taken(f, edge)) {
                round.critical_edges.push((from, block));
            }
        }
    }
    round.critical_edges
}

fn is_plain_load(f: &Editor, inst: Inst) -> bool {
    matches!(f.op(inst), op @ Op::Load(_) if is_plain_access(op))
}

/// The branch itself is left for `simplifycfg` to fold.
fn is_never_taken(f: &Editor, Use { user, index }: Use) -> bool {
    let (Op::Br, &[condition, yes, no]) = (f.op(user), f.operands(user)) else { return false };
    yes != no && f.as_int(condition).is_some_and(|it| it.is_zero() == (index == 1))
}

/// Gives phis poison for the edges out of a dead block.
fn send_poison(f: &mut Editor, block: Block) {
    for Use { user, index } in f.mentions(block.into()).collect::<Vec<_>>() {
        let poison = f.module.const_poison(f.ty(user)).into();
        if f.operands(user)[index - 1] != poison {
            f.set_operand(user, index - 1, poison);
        }
    }
}

/// Whether what is put at the end of `from` may run on the way to more than one block.
fn is_critical(f: &Editor, from: Block) -> bool {
    f.terminator(from).is_some_and(|end| f.op(end) != Op::Br || f.operands(end).len() > 1)
}

/// Puts an instruction like `model` before the terminator of `block`.
fn copy_to_end(f: &mut Editor, model: Inst, operands: &[Value], block: Block) -> Inst {
    let (data, attachments) = (f.data(model), f.attachments(model));
    let (end, origin) = (f.terminator(block).expect("a whole block"), f.origin(model));
    let copy = f.at(Position::Before(end), origin).insert(data, operands);
    f.set_attachments(copy, attachments);
    rename(f, copy, model, ".pre");
    copy
}

fn rename(f: &mut Editor, inst: Inst, model: Inst, suffix: &str) {
    let stem = f.name(model.into()).unwrap_or_else(|| f.module.names.intern(""));
    let name = f.module.names.with_suffix(stem, suffix);
    f.set_name(inst.into(), Some(name));
}

/// Down the dominator tree, taking siblings in reverse post-order. Once this order has left the
/// blocks that one dominates it never comes back, so the tables need not keep what they overwrite.
fn visiting_order(f: &Editor, dominators: &DomTree) -> Vec<Block> {
    let (mut first_child, mut sibling) =
        (IdMap::<Block, Option<Block>>::default(), IdMap::default());
    for block in reverse_post_order(f).into_iter().rev() {
        if let Some(parent) = dominators.immediate_dominator(block) {
            sibling[block] = first_child[parent].replace(block);
        }
    }
    let (mut order, mut stack) = (Vec::new(), vec![f.entry()]);
    while let Some(block) = stack.pop() {
        order.push(block);
        stack.extend([sibling[block], first_child[block]].into_iter().flatten());
    }
    order
}

impl Round<'_, '_> {
    fn visit(&mut self, f: &mut Editor, inst: Inst, block: Block) {
        self.equalities.rewrite_operands(f, inst, block);
        if f.ty(inst) == Type::VOID {
            self.equalities.assume(f, inst, block, &self.leaders);
            if f.module.intrinsic_call(f, inst) == Some(Intrinsic::Assume)
                && matches!(*f.operands(inst), [_, condition] if f.as_int(condition).is_some_and(ApInt::is_one))
            {
                return f.remove(inst);
            }
        } else if self.loaded[inst].is_some() {
            return;
        } else if let Some(value) =
            self.simpler_value(f, inst).or_else(|| self.earlier_value(f, inst, block))
        {
            self.context.explain(f, inst, "replaced this: its value is at hand");
            // Even a call that may not return can go, since its leader did return.
            return f.replace(inst, value);
        } else if is_plain_load(f, inst) {
            return self.visit_load(f, inst);
        }
        self.is_sure_to_run &= always_continues(f, inst);
    }

    fn simpler_value(&mut self, f: &mut Editor, inst: Inst) -> Option<Value> {
        let operands = Some(FxBuildHasher.hash_one(f.operands(inst)));
        let is_new = std::mem::replace(&mut self.simplest[inst], operands) != operands;
        is_new.then(|| simplify_in_context(f, inst, self.dominators, Reach::Predecessor))?
    }

    /// A value that can stand for `inst`. If there is none, `inst` may stand for later ones.
    fn earlier_value(&mut self, f: &mut Editor, inst: Inst, block: Block) -> Option<Value> {
        let expression = leaders::expression(f, inst, &mut self.memory)?;
        if let Some(opposite) = self.leaders.opposite(f, inst, block)
            && let Some(holds) = self.equalities.truth(f, opposite.into(), block)
        {
            return Some(equalities::boolean(f, !holds));
        }
        let leader = self.leaders.find_or_add(f, expression, inst)?;
        merge_into(f, leader, inst);
        Some(leader.into())
    }
}
