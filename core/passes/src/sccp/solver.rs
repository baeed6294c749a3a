//! Wegman and Zadeck's algorithm: nothing is reached and nothing varies until shown otherwise.

use std::collections::VecDeque;
use std::mem::{replace, take};

use irpad_ir::{Block, Const, ConstKind, Editor, IdMap, Inst, Op, Use, Value};
use rustc_hash::FxHashSet;

use super::guards::{Guards, find_guards};
use super::lattice::Lattice;
use super::transfer;
use crate::simplify::is_computation;

/// How often a value's users hear of a wider range before it counts as varying.
const MAX_ROUNDS: u8 = 10;

#[derive(Default)]
pub struct Solver {
    facts: IdMap<Inst, Lattice>,
    guards: Guards,
    is_reached: IdMap<Block, bool>,
    edges: FxHashSet<(Block, Block)>,
    new_blocks: VecDeque<Block>,
    /// The instructions whose users have yet to see their facts.
    changed: VecDeque<Inst>,
    is_queued: IdMap<Inst, bool>,
    rounds: IdMap<Inst, u8>,
    /// Kept for its memory.
    operands: Vec<Lattice>,
}

impl Solver {
    pub fn solve(f: &mut Editor) -> Self {
        let mut solver = Self { guards: find_guards(f), ..Self::default() };
        solver.reach(f.entry());
        let (mut insts, mut uses) = (Vec::new(), Vec::new());
        loop {
            if let Some(block) = solver.new_blocks.pop_front() {
                insts.extend(f.insts(block).filter(|&inst| f.op(inst) != Op::Phi));
                insts.drain(..).for_each(|inst| solver.visit(f, inst));
            } else if let Some(inst) = solver.changed.pop_front() {
                solver.is_queued[inst] = false;
                solver.rounds[inst] = solver.rounds[inst].saturating_add(1);
                uses.extend(f.uses(inst.into()));
                uses.drain(..).for_each(|used| solver.revisit(f, used));
            } else {
                return solver;
            }
        }
    }

    pub fn constant(&self, inst: Inst) -> Option<Const> {
        self.facts[inst].constant()
    }

    /// The fact about an operand, narrowed by the branches that lead to its user.
    fn operand(&self, f: &mut Editor, user: Inst, index: usize) -> Lattice {
        let fact = match f.operands(user)[index] {
            Value::Inst(inst) => &self.facts[inst],
            Value::Const(constant) => return Lattice::of(constant),
            _ => &Lattice::Varying,
        };
        match (fact, self.guards.get(&(user, index))) {
            (Lattice::Varying, Some(guard)) => Lattice::of_range(f, guard.clone()),
            (Lattice::Between(range), Some(guard)) => {
                Lattice::of_range(f, range.intersection(guard))
            }
            _ => fact.clone(),
        }
    }

    pub fn is_reached(&self, block: Block) -> bool {
        self.is_reached[block]
    }

    pub fn is_taken(&self, from: Block, to: Block) -> bool {
        self.edges.contains(&(from, to))
    }

    fn reach(&mut self, block: Block) {
        if !replace(&mut self.is_reached[block], true) {
            self.new_blocks.push_back(block);
        }
    }

    fn revisit(&mut self, f: &mut Editor, Use { user, index }: Use) {
        if f.op(user) == Op::Phi {
            self.visit_incoming(f, user, index);
        } else if self.facts[user] != Lattice::Varying
            && f.block_of(user).is_some_and(|block| self.is_reached[block])
        {
            self.visit(f, user);
        }
    }

    /// A phi takes in one value at a time, so that a large one is not read again and again.
    fn visit_incoming(&mut self, f: &mut Editor, phi: Inst, index: usize) {
        let from = f.operands(phi)[index + 1];
        if from.as_block().zip(f.block_of(phi)).is_some_and(|edge| self.edges.contains(&edge)) {
            let fact = self.operand(f, phi, index);
            self.learn(f, phi, fact);
        }
    }

    fn visit(&mut self, f: &mut Editor, inst: Inst) {
        let op = f.op(inst);
        if op.is_terminator() {
            self.visit_terminator(f, inst);
        }
        if is_computation(op) {
            let mut operands = take(&mut self.operands);
            operands.extend((0..f.operands(inst).len()).map(|index| self.operand(f, inst, index)));
            if !operands.contains(&Lattice::Unreached) {
                let fact = transfer::result(f, inst, &operands);
                self.learn(f, inst, fact);
            }
            operands.clear();
            self.operands = operands;
        } else if !is_choice(f, inst) {
            self.learn(f, inst, Lattice::Varying);
        }
    }

    fn learn(&mut self, f: &mut Editor, inst: Inst, fact: Lattice) {
        let mut joined = self.facts[inst].join(f, f.ty(inst), &fact);
        if joined == self.facts[inst] {
            return;
        }
        if self.rounds[inst] >= MAX_ROUNDS {
            joined.widen();
        }
        self.facts[inst] = joined;
        if !replace(&mut self.is_queued[inst], true) {
            self.changed.push_back(inst);
        }
    }

    fn visit_terminator(&mut self, f: &mut Editor, terminator: Inst) {
        let Some(block) = f.block_of(terminator) else { return };
        let known_edges = self.edges.len();
        for target in self.targets(f, block, terminator) {
            self.edges.insert((block, target));
            self.reach(target);
        }
        if self.edges.len() > known_edges {
            for Use { user, index } in f.mentions(block.into()).collect::<Vec<_>>() {
                self.visit_incoming(f, user, index - 1);
            }
        }
    }

    /// Where a terminator may go. Choosing by undef or poison is undefined, so that goes nowhere.
    fn targets(&self, f: &mut Editor, block: Block, terminator: Inst) -> Vec<Block> {
        if !is_choice(f, terminator) {
            return f.successors(block).collect();
        }
        let fact = self.operand(f, terminator, 0);
        let (operands, all) = (f.operands(terminator), || f.successors(block).collect());
        if fact == Lattice::Unreached
            || fact.is(f, &ConstKind::Undef)
            || fact.is(f, &ConstKind::Poison)
        {
            return Vec::new();
        }
        if let Some(value) = fact.constant()
            && let ConstKind::BlockAddress { function, slot } = f.module.constants[value].kind
            && function == f.function()
        {
            let target = f.addressed_blocks().get(slot as usize).copied();
            return f.successors(block).filter(|&it| Some(it) == target).collect();
        }
        let Some(range) = fact.range(f, f.type_of(operands[0])) else { return all() };
        let targets = match (f.op(terminator), range.constant()) {
            (Op::Br, Some(condition)) => vec![operands[if condition.is_zero() { 2 } else { 1 }]],
            (Op::Switch, only) => {
                let may_match =
                    |case: &&[Value]| f.as_int(case[0]).is_none_or(|it| range.contains(it));
                let cases = operands[2..].chunks_exact(2).filter(may_match);
                let mut targets: Vec<Value> = cases.map(|case| case[1]).collect();
                if only.is_none() || targets.is_empty() {
                    targets.push(operands[1]);
                }
                targets
            }
            _ => return all(),
        };
        targets.into_iter().filter_map(Value::as_block).collect()
    }
}

/// A terminator whose first operand says where it goes.
pub fn is_choice(f: &Editor, inst: Inst) -> bool {
    match f.op(inst) {
        Op::Br => f.operands(inst).len() > 1,
        op => matches!(op, Op::Switch | Op::IndirectBr),
    }
}
