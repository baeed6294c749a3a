//! Wegman and Zadeck's algorithm: nothing is reached and nothing varies until shown otherwise.

use std::collections::VecDeque;
use std::mem::{replace, take};

use irpad_ir::{Block, Const, ConstKind, Editor, IdMap, Inst, Op, Use, Value};
use rustc_hash::FxHashSet;

use super::guards::{Bound, Guards};
use super::lattice::Lattice;
use super::transfer;
use crate::simplify::is_computation;

/// How often the users of a parameter hear of a wider range before it counts as varying.
const MAX_PARAM_ROUNDS: u8 = 10;
/// The same for an instruction. A phi has one round for each entry and one more, as in LLVM.
const MAX_ROUNDS: u8 = 32;

#[derive(Clone, Default)]
struct State {
    fact: Lattice,
    is_queued: bool,
    rounds: u8,
    is_delegated: bool,
}

#[derive(Clone, Default)]
pub struct Solver {
    insts: IdMap<Inst, State>,
    params: Vec<State>,
    guards: Guards,
    is_reached: IdMap<Block, bool>,
    edges: FxHashSet<(Block, Block)>,
    new_blocks: VecDeque<Block>,
    /// The values whose users have yet to see their facts.
    changed: VecDeque<Value>,
    /// The delegated instructions that have been reached, or whose operands have changed.
    due: Vec<Inst>,
    /// Kept for its memory.
    operands: Vec<Lattice>,
}

impl Solver {
    pub fn new(f: &mut Editor) -> Self {
        let params = vec![State::default(); f.params().len()];
        Self { insts: f.inst_map(), guards: Guards::of(f), params, ..Self::default() }
    }

    pub fn enter_from_anywhere(&mut self, f: &mut Editor) {
        for (param, state) in f.params().zip(&mut self.params) {
            state.fact = Lattice::declared(f, param);
        }
        self.reach(f.entry());
    }

    /// Leaves it to the caller of [`Self::run`] to say what `inst` gives.
    pub fn delegate(&mut self, inst: Inst) {
        self.insts[inst].is_delegated = true;
    }

    /// Goes on until nothing changes. Gives the delegated instructions that need a look.
    pub fn run(&mut self, f: &mut Editor) -> Vec<Inst> {
        let (mut insts, mut uses) = (Vec::new(), Vec::new());
        loop {
            if let Some(block) = self.new_blocks.pop_front() {
                insts.extend(f.insts(block).filter(|&inst| f.op(inst) != Op::Phi));
                insts.drain(..).for_each(|inst| self.visit(f, inst));
            } else if let Some(value) = self.changed.pop_front() {
                let state = self.state(value);
                (state.is_queued, state.rounds) = (false, state.rounds.saturating_add(1));
                uses.extend(f.uses(value).chain(self.guards.bounded_by(value).iter().copied()));
                uses.drain(..).for_each(|used| self.revisit(f, used));
            } else {
                return take(&mut self.due);
            }
        }
    }

    fn state(&mut self, value: Value) -> &mut State {
        match value {
            Value::Param(index) => &mut self.params[index as usize],
            _ => &mut self.insts[value.as_inst().expect("a parameter or an instruction")],
        }
    }

    /// Of a parameter or an instruction.
    pub fn fact(&self, value: Value) -> &Lattice {
        match value {
            Value::Param(index) => &self.params[index as usize].fact,
            Value::Inst(inst) => &self.insts[inst].fact,
            _ => &Lattice::Varying,
        }
    }

    pub fn constant(&self, value: Value) -> Option<Const> {
        self.fact(value).constant()
    }

    pub fn is_guarded(&self, used: Use) -> bool {
        self.guards.around(used).next().is_some()
    }

    /// The fact about an operand, narrowed by the conditions that lead to its user.
    pub fn operand(&self, f: &mut Editor, user: Inst, index: usize) -> Lattice {
        self.narrowed(f, Use { user, index }, true)
    }

    /// Only a bound's own changes are watched, so it is narrowed only by constants.
    fn narrowed(&self, f: &mut Editor, used: Use, asks_operands: bool) -> Lattice {
        let value = f.operands(used.user)[used.index];
        let mut fact = value.as_const().map_or_else(|| self.fact(value).clone(), Lattice::of);
        for guard in self.guards.around(used) {
            let bound = match guard.bound {
                Bound::Constant(constant) => Lattice::of(constant),
                Bound::Operand(bound) if asks_operands => self.narrowed(f, bound, false),
                Bound::Operand(_) => continue,
            };
            fact = fact.given(f, f.type_of(value), guard.predicate, &bound);
        }
        fact
    }

    pub fn is_reached(&self, block: Block) -> bool {
        self.is_reached[block]
    }

    pub fn is_taken(&self, from: Block, to: Block) -> bool {
        self.edges.contains(&(from, to))
    }

    pub fn reach(&mut self, block: Block) {
        if !replace(&mut self.is_reached[block], true) {
            self.new_blocks.push_back(block);
        }
    }

    fn revisit(&mut self, f: &mut Editor, Use { user, index }: Use) {
        let state = &self.insts[user];
        if f.op(user) == Op::Phi {
            self.visit_incoming(f, user, index);
        } else if (state.fact != Lattice::Varying || state.is_delegated)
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
            self.learn(f, phi.into(), fact);
        }
    }

    fn visit(&mut self, f: &mut Editor, inst: Inst) {
        let op = f.op(inst);
        if op.is_terminator() {
            self.visit_terminator(f, inst);
        }
        if self.insts[inst].is_delegated {
            self.due.push(inst);
        } else if is_computation(op) {
            let mut operands = take(&mut self.operands);
            operands.extend((0..f.operands(inst).len()).map(|index| self.operand(f, inst, index)));
            if !operands.contains(&Lattice::Unreached) {
                let fact = transfer::result(f, inst, &operands);
                self.learn(f, inst.into(), fact);
            }
            operands.clear();
            self.operands = operands;
        } else if !is_choice(f, inst) {
            let fact = Lattice::declared(f, inst.into());
            self.learn(f, inst.into(), fact);
        }
    }

    pub fn learn(&mut self, f: &mut Editor, value: Value, fact: Lattice) {
        let state = self.state(value);
        let mut joined = state.fact.join(f, f.type_of(value), &fact);
        if joined == state.fact {
            return;
        }
        let most = match f.definition(value) {
            Some((Op::Phi, operands)) => (operands.len() / 2 + 1).min(MAX_ROUNDS.into()) as u8,
            Some(_) => MAX_ROUNDS,
            None => MAX_PARAM_ROUNDS,
        };
        if state.rounds >= most {
            joined.widen();
        }
        state.fact = joined;
        if !replace(&mut state.is_queued, true) {
            self.changed.push_back(value);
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
            (Op::Switch, _) => {
                let may_match =
                    |case: &&[Value]| f.as_int(case[0]).is_none_or(|it| range.contains(it));
                let cases = operands[2..].chunks_exact(2).filter(may_match);
                let mut targets: Vec<Value> = cases.map(|case| case[1]).collect();
                let (low, high) = range.ends();
                if high.sub(low).to_u64().is_none_or(|span| span >= targets.len() as u64) {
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
