//! How much code inlining a call adds, once its constant arguments have been folded in.

use irpad_analysis::pointer::decompose;
use irpad_ir::{Block, Body, CastOp, Const, Editor, GlobalId, Inst, Module, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Callee;
use super::threshold::Threshold;
use crate::move_static_allocas::is_static_alloca;
use crate::transform::cfg::target_for;
use crate::transform::code_size::size;

const INSTRUCTION: i64 = 5;
const CALL: i64 = 25;
const LAST_CALL_BONUS: i64 = 15_000;
/// In per cent of the threshold.
const SINGLE_BLOCK_BONUS: i64 = 50;
const VECTOR_BONUS: i64 = 150;

pub struct Estimate {
    /// `None` if it reaches the limit.
    pub cost: Option<i64>,
    pub limit: i64,
}

/// In per cent of the threshold: all if most instructions are on vectors, and half if a tenth are.
pub fn vector_bonus(module: &Module, body: &Body) -> i64 {
    let is_vector =
        |&it: &Inst| module.types.is_vector(body.ty(it)) || body.op(it) == Op::ExtractElement;
    let (vectors, all) = (body.all_insts().filter(is_vector).count(), body.all_insts().count());
    VECTOR_BONUS * (i64::from(vectors > all / 10) + i64::from(vectors > all / 2)) / 2
}

pub fn of_inlining(f: &mut Editor, call: Inst, callee: &Callee, threshold: Threshold) -> Estimate {
    let bonus = |percent| if threshold.has_bonuses { threshold.base * percent / 100 } else { 0 };
    let branching = (threshold.base + bonus(callee.vector_bonus)).max(1)
        + if threshold.is_last_call { LAST_CALL_BONUS } else { 0 };
    let mut limit = branching + bonus(SINGLE_BLOCK_BONUS);

    let (body, arguments) = (&callee.body, f.module.call(f, call).expect("a call").arguments);
    let mut known = FxHashMap::default();
    for (param, &argument) in body.params().zip(arguments) {
        let is_local =
            matches!(f.definition(decompose(f.view(), argument).0), Some((Op::Alloca { .. }, _)));
        let fact = argument.as_const().map(Fact::Constant);
        known.extend(fact.or(is_local.then_some(Fact::Local(param))).map(|fact| (param, fact)));
    }
    let cost = -(CALL + INSTRUCTION * (1 + arguments.len() as i64));
    let (savings, has_returned) = Default::default();
    let mut walk =
        Walk { module: f.module, id: callee.id, callee: body, known, savings, has_returned, cost };
    let (mut blocks, mut seen) = (vec![body.entry()], FxHashSet::default());
    while let Some(block) = blocks.pop() {
        if !body.insts(block).all(|inst| walk.add(inst).is_some() && walk.cost < limit) {
            return Estimate { cost: None, limit };
        }
        let next = walk
            .only_successor(block)
            .map_or_else(|| body.successors(block).collect(), |it| vec![it]);
        if next.len() > 1 {
            limit = branching;
        }
        blocks.extend(next.into_iter().filter(|&it| seen.insert(it)));
    }
    Estimate { cost: Some(walk.cost).filter(|&cost| cost < limit), limit }
}

#[derive(Clone, Copy, PartialEq)]
enum Fact {
    Constant(Const),
    /// It points into this alloca, or into the one that this parameter is given.
    Local(Value),
}

struct Walk<'a> {
    module: &'a mut Module,
    id: GlobalId,
    callee: &'a Body,
    known: FxHashMap<Value, Fact>,
    /// What `sroa` will save of the accesses to each local; `None` once it cannot remove that.
    savings: FxHashMap<Value, Option<i64>>,
    has_returned: bool,
    cost: i64,
}

impl Walk<'_> {
    /// `None` for an alloca that would make the caller's frame dynamic.
    fn add(&mut self, inst: Inst) -> Option<()> {
        let (body, operands) = (self.callee, self.callee.operands(inst));
        if let Some(fact) = self.fact_of(inst) {
            self.known.insert(inst.into(), fact);
            return Some(());
        }
        let (escaping, cost) = match (body.op(inst), operands) {
            (Op::Alloca { .. }, _) => return None,
            (Op::Load(_) | Op::Store(_), [stored @ .., address]) => {
                (stored, if self.saves(*address) { 0 } else { INSTRUCTION })
            }
            _ if self.module.lifetime_marker(body, inst).is_some() => return Some(()),
            _ if self.module.memory_intrinsic(body, inst).is_some() => (&[][..], INSTRUCTION),
            _ => (operands, self.cost_of(inst)),
        };
        self.cost += cost;
        for local in escaping.iter().filter_map(|&it| local_of(&self.known, it)) {
            self.cost += self.savings.insert(local, None).flatten().unwrap_or(0);
        }
        Some(())
    }

    fn saves(&mut self, address: Value) -> bool {
        let saved = local_of(&self.known, address)
            .and_then(|local| self.savings.entry(local).or_insert(Some(0)).as_mut());
        saved.map(|saved| *saved += INSTRUCTION).is_some()
    }

    fn cost_of(&mut self, inst: Inst) -> i64 {
        let (body, operands) = (self.callee, self.callee.operands(inst));
        let count = match (body.op(inst), operands) {
            (Op::Ret, _) => usize::from(std::mem::replace(&mut self.has_returned, true)),
            (Op::Unreachable, _) | (Op::Br, [_]) => 0,
            (Op::Br | Op::Switch, _) if self.constant(operands[0]).is_some() => 0,
            (Op::Switch, [_, _, cases @ ..]) => 1 + self.size_of_switch(cases),
            (Op::Gep { .. }, [_, indices @ ..]) if self.are_constant(indices) => 0,
            (Op::Call(_) | Op::Invoke(_), _)
                if self.module.intrinsic_call(body, inst).is_none() =>
            {
                let arguments = self.module.call(body, inst).map_or(0, |it| it.arguments.len());
                let is_direct = self.module.direct_callee(body, inst).is_some();
                return INSTRUCTION * (1 + arguments as i64) + if is_direct { CALL } else { 0 };
            }
            _ => usize::from(size(self.module.view(self.id), inst) > 0),
        };
        INSTRUCTION * count as i64
    }

    /// A jump table if a tenth of it would be used, or else a tree of comparisons and branches.
    fn size_of_switch(&self, cases: &[Value]) -> usize {
        let numbers = || cases.iter().filter_map(|it| self.module.as_int(it.as_const()?)?.to_i64());
        let span = numbers().max().zip(numbers().min()).map(|(high, low)| high.abs_diff(low));
        match (cases.len() / 2, span) {
            (count @ ..=3, _) => 2 * count,
            (count, Some(span)) if span < 10 * count as u64 => span as usize + 5,
            (count, _) => 2 * (3 * count / 2 - 1),
        }
    }

    fn fact_of(&mut self, inst: Inst) -> Option<Fact> {
        let body = self.callee;
        match (body.op(inst), body.operands(inst)) {
            (Op::Alloca { .. }, _) => {
                let is_in_entry = body.block_of(inst) == Some(body.entry());
                (is_in_entry && is_static_alloca(body, inst)).then_some(Fact::Local(inst.into()))
            }
            (Op::Gep { .. } | Op::Cast(CastOp::Bitcast), [base, indices @ ..])
                if local_of(&self.known, *base).is_some() =>
            {
                self.are_constant(indices).then_some(self.known[base])
            }
            (op, operands) => {
                let constants = operands.iter().map(|&operand| self.constant(operand));
                let constants: Vec<Const> = constants.collect::<Option<_>>()?;
                self.module.fold_constants(op, body.ty(inst), &constants).map(Fact::Constant)
            }
        }
    }

    fn only_successor(&self, block: Block) -> Option<Block> {
        let terminator = self.callee.terminator(block)?;
        let condition = self.constant(*self.callee.operands(terminator).first()?)?;
        target_for(self.module, self.callee, terminator, condition.into())
    }

    fn constant(&self, value: Value) -> Option<Const> {
        match self.known.get(&value) {
            Some(&Fact::Constant(constant)) => Some(constant),
            _ => value.as_const(),
        }
    }

    fn are_constant(&self, values: &[Value]) -> bool {
        values.iter().all(|&value| self.constant(value).is_some())
    }
}

fn local_of(known: &FxHashMap<Value, Fact>, pointer: Value) -> Option<Value> {
    match known.get(&pointer)? {
        &Fact::Local(local) => Some(local),
        Fact::Constant(_) => None,
    }
}
