//! Lays the blocks out in a row, each under a test unless every path comes to it.
//!
//! The order is that of the dominator tree, but the exits of a loop follow the whole loop. A test
//! skips a block with all that it dominates, so the tests nest.

use irpad_analysis::LoopInfo;
use irpad_ir::{
    Block, DomTree, Editor, IdMap, Inst, Position, Type, Use, Value, reverse_post_order,
};

use crate::simplifycfg::profile::{attach, loop_of};
use crate::transform::merge::retain_metadata;

/// The new branches, which have yet to get their conditions.
#[derive(Default)]
pub(super) struct Layout {
    /// Each goes to its block if the condition holds.
    pub guards: Vec<(Inst, Block)>,
    /// Each goes back to its header unless the condition holds.
    pub latches: Vec<(Inst, Block)>,
    /// The block above each in the order's tree. It runs first, whenever that one may run.
    pub parents: IdMap<Block, Option<Block>>,
}

enum Step {
    Visit(Block),
    CloseLoop(Block),
    /// With the edges that were outstanding outside the guard.
    CloseGuard(Inst, usize),
}

struct Wiring<'a, 'm> {
    f: &'a mut Editor<'m>,
    /// The edges that lead to whatever comes next.
    open: Vec<Use>,
    last: Block,
    /// The old edges, out of blocks within the innermost guard, whose targets are yet to come.
    outstanding: usize,
}

pub(super) fn lay_out(f: &mut Editor, loops: &LoopInfo) -> Layout {
    let (tree, mut layout) = (DomTree::of(f), Layout::default());
    let (mut below, mut after) =
        (IdMap::<Block, Vec<Block>>::default(), IdMap::<Block, Vec<Block>>::default());
    let (mut entries, mut back_edges) =
        (IdMap::<Block, usize>::default(), IdMap::<Block, usize>::default());
    let mut properties = IdMap::<Block, Option<_>>::default();
    for block in reverse_post_order(f) {
        let Some(above) = tree.immediate_dominator(block) else { continue };
        let left = loops.loops_around(above).take_while(|it| !loops.contains(it, block)).last();
        let parent = left.map_or(above, |it| it.header());
        let children = if left.is_some() { &mut after } else { &mut below };
        children[parent].push(block);
        layout.parents[block] = Some(parent);
        for from in f.predecessors(block) {
            if tree.dominates(block, from) {
                back_edges[block] += 1;
                properties[block] =
                    properties[block].or(f.terminator(from).and_then(|it| loop_of(f, it)));
            } else {
                entries[block] += 1;
            }
        }
    }

    let entry = f.entry();
    let (mut steps, mut wiring) =
        (vec![Step::Visit(entry)], Wiring { f, open: Vec::new(), last: entry, outstanding: 0 });
    while let Some(step) = steps.pop() {
        match step {
            Step::Visit(block) => {
                wiring.outstanding -= entries[block];
                if wiring.outstanding > 0 {
                    let guard = wiring.branch(block);
                    layout.guards.push((guard, block));
                    steps.push(Step::CloseGuard(guard, std::mem::take(&mut wiring.outstanding)));
                }
                steps.extend(after[block].iter().rev().map(|&it| Step::Visit(it)));
                if back_edges[block] > 0 {
                    wiring.narrow();
                    steps.push(Step::CloseLoop(block));
                }
                steps.extend(below[block].iter().rev().map(|&it| Step::Visit(it)));
                wiring.append(block);
            }
            Step::CloseLoop(header) => {
                wiring.outstanding -= back_edges[header];
                let latch = wiring.branch(header);
                properties[header]
                    .into_iter()
                    .for_each(|node| attach(wiring.f, latch, "llvm.loop", node));
                wiring.open.push(Use { user: latch, index: 1 });
                layout.latches.push((latch, header));
            }
            Step::CloseGuard(guard, outside) => {
                wiring.narrow();
                wiring.open.push(Use { user: guard, index: 2 });
                wiring.outstanding += outside;
            }
        }
    }
    // Only a loop that never ends leaves an edge with nowhere to go.
    if !wiring.open.is_empty() {
        let jump = wiring.add_flow();
        wiring.f.set_op(jump, irpad_ir::Op::Unreachable);
        wiring.f.truncate_operands(jump, 0);
    }
    layout
}

impl Wiring<'_, '_> {
    fn connect(&mut self, block: Block) {
        for Use { user, index } in std::mem::take(&mut self.open) {
            self.f.set_operand(user, index, block.into());
        }
    }

    /// Puts `block` next, and takes its targets from it.
    fn append(&mut self, block: Block) {
        self.connect(block);
        if block != self.last {
            self.f.unplace_block(block);
            self.f.place_block(block, Some(self.last));
            self.last = block;
        }
        let (end, edges) =
            (self.f.terminator(block).expect("a whole block"), self.f.successors(block).count());
        if edges > 0 {
            self.f.set_operands(end, &[block.into()]);
            retain_metadata(self.f, end, |_| false);
            self.open.push(Use { user: end, index: 0 });
            self.outstanding += edges;
        }
    }

    /// Joins the open edges in a new block, and gives its jump.
    fn add_flow(&mut self) -> Inst {
        let origin = self.f.origin(self.open[0].user);
        self.last = self.f.add_block("Flow", Some(self.last), origin.span);
        self.connect(self.last);
        let jump = self.f.at(Position::End(self.last), origin).jump(self.last);
        self.open.push(Use { user: jump, index: 0 });
        jump
    }

    /// Leaves at most one edge open, so that each test and each loop has a join of its own.
    fn narrow(&mut self) {
        if self.open.len() > 1 {
            self.add_flow();
        }
    }

    /// A conditional branch to `target` on both sides, of which the caller opens one.
    fn branch(&mut self, target: Block) -> Inst {
        let branch = match self.open[..] {
            [Use { user, index: 0 }] => user,
            _ => self.add_flow(),
        };
        let unknown = Value::from(self.f.module.const_poison(Type::I1));
        self.f.set_operands(branch, &[unknown, target.into(), target.into()]);
        self.open.clear();
        branch
    }
}
