//! Control flow: branches and phis.

use irpad_ir::{Block, Body, Inst, Intrinsic, Op, Type, Value};
use rustc_hash::FxHashMap;

use super::iterations::LoopRun;
use super::order::Order;
use super::state::Arrival;
use super::{Encoder, Typed};
use crate::prove::budget::{Result, unmodelled};
use crate::prove::choices::Side;
use crate::prove::scalar::{Lanes, Scalar};
use crate::prove::term::Term;

/// One run of a function's body.
pub struct Frame<'t> {
    pub body: &'t Body,
    pub arguments: Vec<Lanes<'t>>,
    /// The latest result of each instruction.
    pub values: FxHashMap<Inst, Lanes<'t>>,
    /// The values from loops that the current block may use. Another iteration overwrites them, so
    /// they travel along edges, as phis do.
    carried: Vec<Inst>,
    /// By position in the order.
    arrivals: Vec<Option<Arrival<'t>>>,
    /// The instructions whose values the arrivals at each position bring.
    pub expected: Vec<Vec<Inst>>,
    returned: Option<Arrival<'t>>,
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
        let ((values, carried), expected) =
            (Default::default(), vec![Vec::new(); order.visits.len()]);
        let mut frame =
            Frame { body, arguments, values, carried, arrivals, expected, returned: None };
        frame.arrivals[0] = Some(Arrival { state: self.state.clone(), values: Vec::new() });
        let mut runs = vec![LoopRun::default(); order.visits.len()];
        let mut position = 0;
        while let Some(visit) = order.visits.get(position) {
            self.terms.budget.charge(1)?;
            if let Some(arrival) = frame.arrivals[position].take()
                && let Some(arrival) =
                    self.pass_cut(&frame, &order, position, &mut runs, arrival)?
            {
                self.run_block(&mut frame, &order, position, arrival)?;
            }
            let mut headers = visit.closes.iter().copied();
            let repeated = headers.find(|&at| self.repeats(&mut frame.arrivals[at], &mut runs[at]));
            position = repeated.unwrap_or(position + 1);
        }
        let Some(Arrival { state, mut values }) = frame.returned else {
            self.state.reach = self.terms.bool(false);
            return self.poison(result);
        };
        self.state = state;
        Ok(values.pop().unwrap_or_default())
    }

    fn run_block(
        &mut self,
        frame: &mut Frame<'t>,
        order: &Order,
        position: usize,
        arrival: Arrival<'t>,
    ) -> Result<()> {
        let (body, block) = (frame.body, order.visits[position].block);
        let is_outside = |inst| body.block_of(inst) != Some(block);
        self.state = arrival.state;
        frame.carried =
            frame.expected[position].iter().copied().filter(|&it| is_outside(it)).collect();
        frame.values.extend(frame.expected[position].iter().copied().zip(arrival.values));
        for inst in body.insts(block) {
            let (data, operands) = (body.data(inst), body.operands(inst));
            self.terms.budget.charge(4 + operands.len() as u64)?;
            if self.state.reach.is_never() {
                break;
            }
            if data.op.is_terminator() || data.op.call_site().is_some() {
                self.note_milestone(inst, None, self.state.reach);
            }
            self.shared.has_floats |=
                self.module.types.float_kind(self.module.types.scalar(data.ty)).is_some();
            let outer = matches!(data.op, Op::Invoke(_)).then(|| self.unwinding.take());
            let guarantees = self.guarantees_of_metadata(body, inst)?;
            let result = match data.op {
                op if op.is_terminator() && outer.is_none() => {
                    return self.leave_block(frame, order, inst);
                }
                Op::Phi | Op::LandingPad { .. } => {
                    self.with_fast_math(data, frame.values[&inst].clone())?
                }
                _ if self.module.intrinsic_call(body, inst)
                    == Some(Intrinsic::NoaliasScopeDecl) =>
                {
                    self.declare_scopes(body.operands(inst)[1]).map(|()| Vec::new())?
                }
                _ => {
                    let operands = self.operands(frame, inst)?;
                    self.instruction(body, inst, &operands)?
                }
            };
            let mut result = self.guarantee(&guarantees, data.ty, result)?;
            self.share(data.ty, &mut result);
            frame.values.insert(inst, result);
            // A phi uses a value at the end of a predecessor, which may be another block.
            let is_remote = |user| is_outside(user) || body.op(user) == Op::Phi;
            if order.loops.loop_for(block).is_some()
                && body.uses(inst.into()).any(|it| is_remote(it.user))
            {
                frame.carried.push(inst);
            }
            if let Some(outer) = outer {
                let thrown = std::mem::replace(&mut self.unwinding, outer);
                self.leave_invoke(frame, order, inst, thrown)?;
            }
        }
        Ok(())
    }

    /// Lets the source use the target's terms. Floats are matched by how they were computed.
    fn share(&mut self, ty: Type, lanes: &mut [Scalar<'t>]) {
        let (types, context) = (&self.module.types, self.context());
        let is_swept = types.int_width(ty).is_some() || types.address_space(ty).is_some();
        for lane in lanes {
            match self.side {
                Side::Target => {
                    self.shared.choices.target_values.push(lane.bits);
                    self.shared.sweeper.note_target_value(*lane);
                }
                Side::Source if is_swept => {
                    *lane = self.shared.sweeper.merge(*lane, self.state.reach, context)
                }
                Side::Source => {}
            }
        }
    }

    fn note_milestone(&mut self, inst: Inst, next: Option<Block>, reach: Term<'t>) {
        if self.stack.len() == 1 {
            self.behaviour.milestones.push(((inst, next), reach));
        }
    }

    fn leave_invoke(
        &mut self,
        frame: &mut Frame<'t>,
        order: &Order,
        invoke: Inst,
        thrown: Option<Arrival<'t>>,
    ) -> Result<()> {
        let (body, always) = (frame.body, self.terms.bool(true));
        let &[.., Value::Block(normal), Value::Block(handler)] = body.operands(invoke) else {
            unreachable!("a verified invoke")
        };
        self.follow_edge(frame, order, invoke, (always, normal), None)?;
        let Some(Arrival { state, values }) = thrown else { return Ok(()) };
        self.state = state;
        let pad = body.insts(handler).find(|&it| body.op(it) != Op::Phi).expect("a pad");
        let (exception, clauses) = (values[0][0].bits, self.operands(frame, pad)?);
        let (is_taken, value) = self.landing_pad(body, pad, &clauses, exception)?;
        self.throw(!is_taken, exception);
        self.follow_edge(frame, order, invoke, (is_taken, handler), Some((pad, value)))
    }

    /// Those of a call are without the callee if that is an intrinsic or is defined.
    fn operands(&mut self, frame: &Frame<'t>, inst: Inst) -> Result<Vec<Typed<'t>>> {
        let callee = self.module.direct_callee(frame.body, inst);
        let skipped = usize::from(callee.is_some_and(|callee| self.is_known_function(callee)));
        let operands =
            frame.body.operands(inst)[skipped..].iter().filter(|it| it.as_block().is_none());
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

    fn leave_block(&mut self, frame: &mut Frame<'t>, order: &Order, inst: Inst) -> Result<()> {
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
                let result = result.iter().map(|&it| Ok(self.value(frame, it)?.lanes));
                let values = result.collect::<Result<_>>()?;
                Arrival { state: self.state.clone(), values }
                    .join(&mut self.shared.history, &mut frame.returned);
                Vec::new()
            }
            (Op::Resume, &[value]) => {
                let value = self.value(frame, value)?;
                self.resume(&value.lanes)?;
                Vec::new()
            }
            (Op::Unreachable, _) => {
                self.undefined_if(always);
                Vec::new()
            }
            (op, _) => return unmodelled(format!("`{}`", op.keyword())),
        };
        for (condition, target) in edges {
            self.follow_edge(
                frame,
                order,
                inst,
                (condition, target.as_block().expect("a label")),
                None,
            )?;
        }
        Ok(())
    }

    fn decision(&mut self, frame: &Frame<'t>, value: Value) -> Result<Term<'t>> {
        let value = self.value(frame, value)?.lanes[0];
        self.demand(value)?;
        Ok(value.bits)
    }

    /// Every edge to one block gives the same instructions in the same order. `pad` has the value of
    /// the block's `landingpad`.
    fn follow_edge(
        &mut self,
        frame: &mut Frame<'t>,
        order: &Order,
        terminator: Inst,
        (condition, to): (Term<'t>, Block),
        pad: Option<(Inst, Lanes<'t>)>,
    ) -> Result<()> {
        let (body, state, mut values) = (frame.body, self.state.only_if(condition), Vec::new());
        if state.reach.is_never() {
            return Ok(());
        }
        self.note_milestone(terminator, Some(to), state.reach);
        for &inst in &frame.carried {
            let home = body.block_of(inst).expect("it was run");
            if home != to && order.dominators.dominates(home, to) {
                values.push((inst, frame.values[&inst].clone()));
            }
        }
        for phi in body.phis(to) {
            self.terms.budget.spend(body.operands(phi).len() as u64 / 8);
            let (value, _) = body
                .incoming(phi)
                .find(|it| Some(it.1) == body.block_of(terminator))
                .expect("a verified phi");
            values.push((phi, self.value(frame, value)?.lanes));
        }
        self.terms.budget.charge(values.len() as u64)?;
        let (position, (expected, values)) =
            (order.position[to], values.into_iter().chain(pad).unzip());
        frame.expected[position] = expected;
        Arrival { state, values }.join(&mut self.shared.history, &mut frame.arrivals[position]);
        Ok(())
    }
}
