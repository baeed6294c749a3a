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
mod expressions;
mod loads;

use irpad_analysis::alias::AliasAnalysis;
use irpad_analysis::memory::{MemoryDependence, is_plain_access};
use irpad_ir::{Block, DomTree, Editor, IdMap, Inst, Module, Type, Value, reverse_post_order};

use crate::simplify::simplify;
use crate::transform::cfg::{end_with_unreachable, fold_terminator, remove_unreachable_blocks};
use crate::transform::dead::{is_dead, remove_dead};
use crate::transform::merge::merge_into;
use crate::{Context, Group, Pass};
use equalities::Equalities;
use expressions::{Expression, Leaders};

pub const PASS: Pass = Pass {
    group: Group::Optimise,
    summary: "Replace values that were computed, loaded or stored before",
    origin: "LLVM. Ours also folds the branches that it decides and deletes the blocks behind \
             them. It inserts no code for what is redundant on only some paths, and takes no \
             narrow load out of a wider one, which may be poison for the sake of other bytes.",
    options: crate::alias_options::OPTIONS,
    examples: &[example!("gvn"), example!("gvn-loads")],
    ..Pass::new("gvn", run)
};

/// A round sees what the one before it found out about back edges.
const MAX_ROUNDS: usize = 6;

fn run(module: &mut Module, context: &mut Context) {
    let aliases = context.alias_analysis(module);
    for function in crate::optimisable(module) {
        let f = &mut module.edit(function);
        remove_unreachable_blocks(f);
        for _ in 0..MAX_ROUNDS {
            let revision = f.module.revision();
            number_values(f, &aliases);
            // Only now, since the tables may hand out any value that has been visited.
            remove_dead(f);
            if f.module.revision() == revision {
                break;
            }
        }
    }
}

struct Round<'a> {
    leaders: Leaders<'a>,
    equalities: Equalities<'a>,
    memory: MemoryDependence<'a>,
    /// What has taken the place of a load.
    loaded: IdMap<Inst, Option<Value>>,
}

fn number_values(f: &mut Editor, aliases: &AliasAnalysis) {
    // What it says stays true, since edges are only removed.
    let dominators = &DomTree::of(f);
    let mut round = Round {
        leaders: Leaders::new(dominators),
        equalities: Equalities::new(dominators),
        memory: MemoryDependence::new(f.view(), dominators, aliases),
        loaded: IdMap::default(),
    };
    let (mut is_cut_off, mut has_folded) = (IdMap::<Block, bool>::default(), false);
    let mut insts = Vec::new();
    for block in visiting_order(f, dominators) {
        is_cut_off[block] = dominators.immediate_dominator(block).is_some_and(|above| {
            is_cut_off[above] || f.predecessors(block).all(|from| dominators.dominates(block, from))
        });
        if is_cut_off[block] {
            let terminator = f.terminator(block).expect("a whole block");
            end_with_unreachable(f, terminator);
            continue;
        }
        round.equalities.enter(f, block, &round.leaders);
        insts.extend(f.insts(block));
        for inst in insts.drain(..) {
            round.visit(f, inst, block);
        }
        has_folded |= fold_terminator(f, block);
        round.equalities.leave(f, block);
    }
    if has_folded {
        remove_unreachable_blocks(f);
    }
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

impl Round<'_> {
    fn visit(&mut self, f: &mut Editor, inst: Inst, block: Block) {
        self.equalities.rewrite_operands(f, inst, block);
        self.equalities.assume(f, inst, block, &self.leaders);
        if f.ty(inst) == Type::VOID || is_dead(f, inst) {
            return;
        }
        if let Some(value) = simplify(f, inst).or_else(|| self.earlier_value(f, inst, block)) {
            // Even a call that may not return can go, since its leader did return.
            f.replace(inst, value);
        } else if is_plain_access(f.op(inst)) {
            self.visit_load(f, inst);
        }
    }

    /// A value that can stand for `inst`. If there is none, `inst` may stand for later ones.
    fn earlier_value(&mut self, f: &mut Editor, inst: Inst, block: Block) -> Option<Value> {
        let expression = Expression::of(f, inst, &mut self.memory)?;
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
