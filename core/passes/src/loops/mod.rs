//! The loop passes, and what opt's `loop(...)` does around each.
//!
//! A loop pass first puts the function's loops into simplified and LCSSA form, and leaves them so.
//! It visits them a [`Level`] at a time, from the inside out. The loops of a level are disjoint, so
//! one `LoopInfo` and one dominator tree serve for all, however their edges change meanwhile.

mod copy;
mod cost;
pub mod deletion;
mod expander;
mod hints;
pub mod idiom;
pub mod indvars;
pub mod lcssa;
pub mod licm;
pub mod rotate;
pub mod simplify;
pub mod unroll;
pub mod unswitch;
mod updater;

use std::fmt;

use irpad_analysis::scalar_evolution::{Memo, ScalarEvolution};
use irpad_analysis::{Loop, LoopInfo};
use irpad_ir::{Block, DomTree, Editor, GlobalId, IdMap, Inst, Module, Op, Position, Value};
use rustc_hash::FxHashSet;

use crate::Context;
use crate::remarks::OPTION as REMARKS;
use crate::transform::cfg::move_outgoing;

/// A loop with more levels of loops inside it is left alone, since each level takes a walk over
/// the function.
const MAX_HEIGHT: usize = 15;

fn remark(context: &mut Context, f: &Editor, inst: Inst, message: fmt::Arguments) {
    if context.has_option(REMARKS.name) {
        context.explain(f, inst, &message.to_string());
    }
}

/// A cycle needs an edge that goes back in the text, and that is quick to look for.
fn functions_with_cycles(module: &Module) -> Vec<GlobalId> {
    let (mut functions, mut is_seen) =
        (crate::optimisable(module), IdMap::<Block, bool>::default());
    functions.retain(|&function| {
        let f = module.view(function);
        is_seen.clear();
        f.blocks().any(|block| {
            is_seen[block] = true;
            f.successors(block).any(|to| is_seen[to])
        })
    });
    functions
}

/// The loops of a function that have equally many levels of loops inside them.
struct Level<'a> {
    loops: &'a LoopInfo,
    tree: &'a DomTree,
    members: Vec<&'a Loop>,
}

fn for_each_level(module: &mut Module, visit: &mut dyn FnMut(&mut Editor, &Level)) {
    for function in functions_with_cycles(module) {
        let f = &mut module.edit(function);
        let mut loops = simplify::form(f);
        lcssa::form(f, &loops);
        for headers in headers_by_height(&loops) {
            let headed =
                |&header: &Block| loops.loop_for(header).filter(|it| it.header() == header);
            let members = headers.iter().rev().filter_map(headed).collect();
            let revision = f.module.revision();
            visit(f, &Level { loops: &loops, tree: &DomTree::of(f), members });
            if f.module.revision() != revision {
                loops = LoopInfo::of(f);
                simplify::add_missing_blocks(f, &mut loops);
                lcssa::form(f, &loops);
            }
        }
    }
}

fn for_each_loop(module: &mut Module, visit: &mut dyn FnMut(&mut Editor, &SimpleLoop)) {
    for_each_level(module, &mut |f, level| {
        for member in &level.members {
            if let Some(simple) = level.simple(f, member) {
                visit(f, &simple);
            }
        }
    });
}

/// Each list has the last loop first.
fn headers_by_height(loops: &LoopInfo) -> Vec<Vec<Block>> {
    let (mut heights, mut levels) = (vec![0; loops.all().len()], Vec::new());
    for found in loops.all().iter().rev() {
        let height = heights[found.id().0];
        if let Some(parent) = loops.parent(found) {
            heights[parent.id().0] = heights[parent.id().0].max(height + 1);
        }
        if height <= MAX_HEIGHT {
            levels.resize(levels.len().max(height + 1), Vec::new());
            levels[height].push(found.header());
        }
    }
    levels
}

impl<'a> Level<'a> {
    /// Decides on all loops before any changes, for a pass that needs true dominators to decide.
    /// It passes over those that a token leaves, since that takes no phi.
    fn plan<T>(
        &self,
        f: &mut Editor,
        decide: &mut dyn FnMut(&mut Editor, &SimpleLoop) -> Option<T>,
    ) -> Vec<(SimpleLoop<'a>, T)> {
        let each = self.members.iter().filter_map(|member| {
            let it = self.simple(f, member)?;
            let plan = decide(f, &it)?;
            let stays = |inst: Inst| {
                f.uses(inst.into()).all(|used| it.contains(updater::block_of_use(f, used)))
            };
            it.insts(f).into_iter().all(stays).then_some((it, plan))
        });
        each.collect()
    }

    /// `None` if an `indirectbr` or an exception pad kept the loop from being simplified.
    fn simple(&self, f: &Editor, natural: &'a Loop) -> Option<SimpleLoop<'a>> {
        let Self { loops, tree, .. } = *self;
        let (preheader, latch) = (loops.preheader(f, natural)?, natural.latch()?);
        let (header, blocks) = (natural.header(), loops.blocks_in_order(natural));
        let found = SimpleLoop { loops, tree, natural, preheader, header, latch, blocks };
        let is_dedicated = |exit| f.predecessors(exit).all(|from| found.contains(from));
        (f.predecessors(header).count() == 2 && found.exits(f).into_iter().all(is_dedicated))
            .then_some(found)
    }
}

/// A loop in simplified and LCSSA form.
struct SimpleLoop<'a> {
    loops: &'a LoopInfo,
    tree: &'a DomTree,
    natural: &'a Loop,
    preheader: Block,
    header: Block,
    latch: Block,
    /// In reverse post-order, with those of inner loops.
    blocks: Vec<Block>,
}

impl SimpleLoop<'_> {
    fn contains(&self, block: Block) -> bool {
        self.loops.contains(self.natural, block)
    }

    fn holds(&self, f: &Editor, inst: Inst) -> bool {
        !self.is_invariant(f, inst.into())
    }

    fn is_invariant(&self, f: &Editor, value: Value) -> bool {
        self.loops.is_invariant(f, self.natural, value)
    }

    /// Also those that it passes as metadata.
    fn has_invariant_operands(&self, f: &Editor, inst: Inst) -> bool {
        f.operands(inst).iter().all(|&operand| match operand {
            Value::Wrapper(held) => f.operands(held).iter().all(|&it| self.is_invariant(f, it)),
            _ => self.is_invariant(f, operand),
        })
    }

    fn insts(&self, f: &Editor) -> Vec<Inst> {
        self.blocks.iter().flat_map(|&block| f.insts(block)).collect()
    }

    fn has_side_effects(&self, f: &Editor) -> bool {
        let mut insts = self.blocks.iter().flat_map(|&block| f.insts(block));
        insts.any(|inst| has_side_effects(f, inst) && !is_hint(f, inst))
    }

    fn evolution<'a>(&'a self, f: &'a Editor, memo: &'a mut Memo) -> ScalarEvolution<'a> {
        ScalarEvolution::new(f.view(), self.loops, self.tree, memo)
    }

    fn is_exiting(&self, f: &Editor, block: Block) -> bool {
        f.successors(block).any(|to| !self.contains(to))
    }

    fn exiting(&self, f: &Editor) -> Vec<Block> {
        self.blocks.iter().copied().filter(|&block| self.is_exiting(f, block)).collect()
    }

    fn exits(&self, f: &Editor) -> Vec<Block> {
        let mut seen = FxHashSet::default();
        let targets = self.blocks.iter().flat_map(|&block| f.successors(block));
        targets.filter(|&to| !self.contains(to) && seen.insert(to)).collect()
    }

    /// The conditional branch that ends `block`, if just one of its edges leaves the loop.
    fn exit_test(&self, f: &Editor, block: Block) -> Option<ExitTest> {
        let branch = f.terminator(block)?;
        let (Op::Br, &[condition, Value::Block(yes), Value::Block(no)]) =
            (f.op(branch), f.operands(branch))
        else {
            return None;
        };
        let exits_if = !self.contains(yes);
        let (exit, next) = if exits_if { (yes, no) } else { (no, yes) };
        (exits_if == self.contains(no)).then_some(ExitTest {
            branch,
            condition,
            exits_if,
            exit,
            next,
        })
    }

    /// The preheader's jump, before which invariant code goes.
    fn entry(&self, f: &Editor) -> Inst {
        end_of(f, self.preheader)
    }

    /// What a phi of the header is in the first iteration. Any other value gives itself.
    fn at_first(&self, f: &Editor, value: Value) -> Value {
        let phi = value
            .as_inst()
            .filter(|&it| f.op(it) == Op::Phi && f.block_of(it) == Some(self.header));
        phi.and_then(|phi| f.incoming_value(phi, self.preheader)).unwrap_or(value)
    }
}

#[derive(Clone, Copy)]
struct ExitTest {
    branch: Inst,
    condition: Value,
    exits_if: bool,
    exit: Block,
    next: Block,
}

fn end_of(f: &Editor, block: Block) -> Inst {
    f.terminator(block).expect("a whole block")
}

fn only_predecessor(f: &Editor, block: Block) -> Option<Block> {
    let mut all = f.predecessors(block);
    all.next().filter(|_| all.next().is_none())
}

/// Replaces the phis of a block that has one predecessor.
fn fold_phis(f: &mut Editor, block: Block) {
    for phi in f.phis(block).collect::<Vec<_>>() {
        if let &[value, _] = f.operands(phi) {
            f.replace(phi, value);
        }
    }
}

/// Appends `block` to its only predecessor, if that does nothing but jump to it.
fn merge_into_predecessor(f: &mut Editor, block: Block) -> bool {
    let Some(above) = only_predecessor(f, block).filter(|&it| it != block) else { return false };
    let jump = end_of(f, above);
    if f.op(jump) != Op::Br || f.operands(jump).len() > 1 || f.addressed_blocks().contains(&block) {
        return false;
    }
    fold_phis(f, block);
    f.remove(jump);
    for inst in f.insts_with_debug(block).collect::<Vec<_>>() {
        f.place(inst, Position::End(above));
    }
    move_outgoing(f, block, above);
    f.unplace_block(block);
    true
}

/// Whether the instruction after `inst` is sure to run if `inst` does.
fn falls_through(f: &Editor, inst: Inst) -> bool {
    let effects = f.module.effects(f, inst);
    !effects.may_unwind() && !effects.may_not_return()
}

/// A hint has effects only so that it is not deleted.
fn is_hint(f: &Editor, inst: Inst) -> bool {
    use irpad_ir::Intrinsic::{Assume, NoaliasScopeDecl, Pseudoprobe};
    matches!(f.module.intrinsic_call(f, inst), Some(Assume | NoaliasScopeDecl | Pseudoprobe))
}

fn has_side_effects(f: &Editor, inst: Inst) -> bool {
    f.module.effects(f, inst).writes() || !falls_through(f, inst)
}
