//! Control flow: branches, phis, and loops, which are unrolled.

use irpad_ir::{Block, Body, Inst, Op, Type, Value};
use rustc_hash::FxHashMap;

use super::order::{Order, Visit};
use super::{Encoder, State, Typed};
use crate::prove::budget::{Result, unmodelled};
use crate::prove::choices::Side;
use crate::prove::memory::Change;
use crate::prove::scalar::{Lanes, select_lanes};
use crate::prove::term::Term;

/// An iteration whose exit test is a constant costs the solver little, so there may be this many
/// for each of the others.
const DECIDED_ITERATIONS: u32 = 64;

/// One run of a function's body.
struct Frame<'t> {
    body: &'t Body,
    arguments: Vec<Lanes<'t>>,
    /// The latest result of each instruction.
    values: FxHashMap<Inst, Lanes<'t>>,
    /// The values from loops that the current block may use. Another iteration overwrites them, so
    /// they travel along edges, as phis do.
    carried: Vec<Inst>,
    /// By position in the order.
    arrivals: Vec<Option<Arrival<'t>>>,
    returned: Option<Arrival<'t>>,
}

/// All the paths that have come to a block and wait there.
struct Arrival<'t> {
    state: State<'t>,
    values: Vec<(Inst, Lanes<'t>)>,
}

#[derive(Clone, Copy, Default)]
struct Iterations<'t> {
    all: u32,
    undecided: u32,
    last_reach: Option<Term<'t>>,
}

impl<'t> Encoder<'_, 't> {
    /// Runs a body from the current state, and leaves the state in which it returns.
    pub(super) fn run_body(
        &mut self,
        body: &'t Body,
        arguments: Vec<Lanes<'t>>,
        result: Type,
    ) -> Result<Lanes<'t>> {
        let order = Order::of(body, &self.terms.budget)?;
        let arrivals = order.visits.iter().map(|_| None).collect();
        let (values, carried) = Default::default();
        let mut frame = Frame { body, arguments, values, carried, arrivals, returned: None };
        frame.arrivals[0] = Some(Arrival { state: self.state, values: Vec::new() });
        let mut iterations = vec![Iterations::default(); order.visits.len()];
        let mut position = 0;
        while let Some(visit) = order.visits.get(position) {
            self.terms.budget.charge(1)?;
            if let Some(arrival) = frame.arrivals[position].take() {
                iterations[position].last_reach = Some(arrival.state.reach);
                self.run_block(&mut frame, &order, visit, arrival)?;
            }
            let mut headers = visit.closes.iter().copied();
            let repeated =
                headers.find(|&at| self.repeats(&mut frame.arrivals[at], &mut iterations[at]));
            position = repeated.unwrap_or(position + 1);
        }
        let Some(Arrival { state, mut values }) = frame.returned else {
            self.state.reach = self.terms.bool(false);
            return self.poison(result);
        };
        self.state = state;
        Ok(values.pop().map(|(_, result)| result).unwrap_or_default())
    }

    /// Whether to go round a loop again. What would go round too often is cut off.
    fn repeats(
        &mut self,
        arrival: &mut Option<Arrival<'t>>,
        iterations: &mut Iterations<'t>,
    ) -> bool {
        if let Some(Arrival { state, .. }) = arrival {
            iterations.all += 1;
            iterations.undecided += u32::from(iterations.last_reach != Some(state.reach));
            if iterations.undecided <= self.unrolling
                && iterations.all <= DECIDED_ITERATIONS * self.unrolling
            {
                return true;
            }
            self.behaviour.runs_on |= state.reach;
        }
        (*arrival, *iterations) = (None, Iterations::default());
        false
    }

    fn run_block(
        &mut self,
        frame: &mut Frame<'t>,
        order: &Order,
        visit: &Visit,
        arrival: Arrival<'t>,
    ) -> Result<()> {
        let (body, block) = (frame.body, visit.block);
        let is_outside = |inst| body.block_of(inst) != Some(block);
        self.state = arrival.state;
        frame.carried = arrival.values.iter().map(|it| it.0).filter(|&it| is_outside(it)).collect();
        frame.values.extend(arrival.values);
        for inst in body.insts(block) {
            let (data, operands) = (body.data(inst), body.operands(inst));
            self.terms.budget.charge(4 + operands.len() as u64)?;
            if self.state.reach.is_never() {
                break;
            }
            let guarantees = self.guarantees_of_metadata(body, inst)?;
            let result = match data.op {
                op if op.is_terminator() => return self.leave_block(frame, order, block, inst),
                Op::Phi => self.with_fast_math(data, frame.values[&inst].clone())?,
                _ => {
                    let operands = self.operands(frame, inst)?;
                    self.instruction(body, inst, &operands)?
                }
            };
            let result = self.guarantee(&guarantees, data.ty, result)?;
            if self.side == Side::Target {
                self.shared.choices.target_values.extend(result.iter().map(|lane| lane.bits));
            }
            frame.values.insert(inst, result);
            // A phi uses a value at the end of a predecessor, which may be another block.
            let is_remote = |user| is_outside(user) || body.op(user) == Op::Phi;
            if visit.is_in_loop && body.uses(inst.into()).any(|it| is_remote(it.user)) {
                frame.carried.push(inst);
            }
        }
        Ok(())
    }

    /// Those of a call are without the callee if that is an intrinsic or is defined.
    fn operands(&mut self, frame: &Frame<'t>, inst: Inst) -> Result<Vec<Typed<'t>>> {
        let callee = self.module.direct_callee(frame.body, inst);
        let skipped = usize::from(callee.is_some_and(|callee| self.is_known_function(callee)));
        let operands = frame.body.operands(inst)[skipped..].iter();
        operands.map(|&operand| self.value(frame, operand)).collect()
    }

    fn value(&mut self, frame: &Frame<'t>, value: Value) -> Result<Typed<'t>> {
        let lanes = match value {
            Value::Inst(inst) => frame.values[&inst].clone(),
            Value::Param(index) => frame.arguments[index as usize].clone(),
            Value::Const(constant) => self.constant(constant)?,
            Value::Block(_) | Value::Wrapper(_) => {
                return unmodelled("labels or metadata as values");
            }
        };
        self.terms.budget.charge(lanes.len() as u64)?;
        let lanes = self.shared.undef.read(&mut self.shared.choices, self.side, lanes)?;
        Ok(Typed { ty: self.module.type_of(frame.body, value), lanes })
    }

    fn leave_block(
        &mut self,
        frame: &mut Frame<'t>,
        order: &Order,
        block: Block,
        inst: Inst,
    ) -> Result<()> {
        let (body, always) = (frame.body, self.terms.bool(true));
        let edges = match (body.op(inst), body.operands(inst)) {
            (Op::Br, &[target]) => vec![(always, target)],
            (Op::Br, &[condition, if_true, if_false]) => {
                let condition = self.decision(frame, condition)?;
                vec![(condition, if_true), (!condition, if_false)]
            }
            (Op::Switch, &[value, default, ref cases @ ..]) => {
                let (value, mut edges) = (self.decision(frame, value)?, Vec::new());
                for case in cases.chunks(2) {
                    edges.push((value.equals(self.value(frame, case[0])?.lanes[0].bits), case[1]));
                }
                edges.push((!self.terms.any(edges.iter().map(|edge| edge.0)), default));
                edges
            }
            (Op::Ret, result) => {
                let result = result.iter().map(|&it| Ok((inst, self.value(frame, it)?.lanes)));
                let values = result.collect::<Result<_>>()?;
                self.arrive(&mut frame.returned, Arrival { state: self.state, values });
                Vec::new()
            }
            (Op::Unreachable, _) => {
                self.undefined_if(always);
                Vec::new()
            }
            (op, _) => return unmodelled(format!("`{}`", op.keyword())),
        };
        for (condition, target) in edges {
            let state = State { reach: self.state.reach & condition, ..self.state };
            if let Some(target) = target.as_block().filter(|_| !state.reach.is_never()) {
                let values = self.values_on_edge(frame, order, block, target)?;
                self.arrive(&mut frame.arrivals[order.position[target]], Arrival { state, values });
            }
        }
        Ok(())
    }

    fn decision(&mut self, frame: &Frame<'t>, value: Value) -> Result<Term<'t>> {
        let value = self.value(frame, value)?.lanes[0];
        self.demand(value)?;
        Ok(value.bits)
    }

    /// Every edge to one block gives the same instructions in the same order.
    fn values_on_edge(
        &mut self,
        frame: &Frame<'t>,
        order: &Order,
        from: Block,
        to: Block,
    ) -> Result<Vec<(Inst, Lanes<'t>)>> {
        let (body, mut values) = (frame.body, Vec::new());
        for &inst in &frame.carried {
            let home = body.block_of(inst).expect("it was run");
            if home != to && order.dominators.dominates(home, to) {
                values.push((inst, self.value(frame, inst.into())?.lanes));
            }
        }
        for phi in body.phis(to) {
            self.terms.budget.spend(body.operands(phi).len() as u64 / 8);
            let (value, _) = body.incoming(phi).find(|it| it.1 == from).expect("a verified phi");
            values.push((phi, self.value(frame, value)?.lanes));
        }
        Ok(values)
    }

    fn arrive(&mut self, waiting: &mut Option<Arrival<'t>>, new: Arrival<'t>) {
        let Some(Arrival { state, values }) = waiting else { return *waiting = Some(new) };
        let State { reach, memory, calls, freeing_calls } = new.state;
        *state = State {
            reach: state.reach | reach,
            memory: self.shared.history.after(state.memory, Change::Merge(reach, memory)),
            calls: reach.select(calls, state.calls),
            freeing_calls: reach.select(freeing_calls, state.freeing_calls),
        };
        for ((_, old), (_, new)) in values.iter_mut().zip(&new.values) {
            *old = select_lanes(reach, new, old);
        }
    }
}
