//! How much code inlining a call adds, once its constant arguments have been folded in.

use irpad_ir::attributes::AttrKind;
use irpad_ir::{Block, Body, CastOp, Const, Editor, GlobalId, Inst, Module, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::move_static_allocas::is_static_alloca;
use crate::transform::cfg::target_for;

const INSTRUCTION: i64 = 5;
const CALL: i64 = 25;
/// The callee goes with its last call, so the module hardly grows.
const LAST_CALL_BONUS: i64 = 15_000;

/// The cost that a call must stay under.
pub fn limit(f: &Editor, callee: GlobalId, threshold: u32, is_last_call: bool) -> i64 {
    let threshold = i64::from(threshold);
    let caller_has = |kind| f.module.function_has(f.function(), kind);
    let limit = if caller_has(AttrKind::MinSize) {
        threshold.min(5)
    } else if caller_has(AttrKind::OptSize) {
        threshold.min(50)
    } else if f.module.function_has(callee, AttrKind::InlineHint) {
        threshold * 13 / 9
    } else {
        threshold
    };
    limit + if is_last_call { LAST_CALL_BONUS } else { 0 }
}

/// `None` as soon as it reaches `limit`.
pub fn of_inlining(f: &mut Editor, call: Inst, callee: &Body, limit: i64) -> Option<i64> {
    let arguments = f.module.call(f, call)?.arguments;
    let mut known = FxHashMap::default();
    for (param, &argument) in callee.params().zip(arguments) {
        let is_local = f.definition(argument).is_some_and(|it| matches!(it.0, Op::Alloca { .. }));
        let fact = argument.as_const().map(Fact::Constant).or(is_local.then_some(Fact::Local));
        known.extend(fact.map(|fact| (param, fact)));
    }
    let mut cost = -(CALL + INSTRUCTION * (1 + arguments.len() as i64));
    let mut walk = Walk { module: f.module, callee, known };
    let (mut blocks, mut seen) = (vec![callee.entry()], FxHashSet::default());
    while let Some(block) = blocks.pop() {
        for inst in callee.insts(block) {
            cost += walk.cost(inst)?;
            if cost >= limit {
                return None;
            }
        }
        match walk.only_successor(block) {
            Some(next) => blocks.extend(seen.insert(next).then_some(next)),
            None => blocks.extend(callee.successors(block).filter(|&next| seen.insert(next))),
        }
    }
    Some(cost)
}

#[derive(Clone, Copy, PartialEq)]
enum Fact {
    Constant(Const),
    /// It points into an alloca, which `sroa` will probably remove.
    Local,
}

struct Walk<'a> {
    module: &'a mut Module,
    callee: &'a Body,
    known: FxHashMap<Value, Fact>,
}

impl Walk<'_> {
    /// `None` for an alloca that would make the caller's frame dynamic.
    fn cost(&mut self, inst: Inst) -> Option<i64> {
        let (body, operands) = (self.callee, self.callee.operands(inst));
        if let Some(fact) = self.fact_of(inst) {
            self.known.insert(inst.into(), fact);
            return Some(0);
        }
        let count = |more: usize| INSTRUCTION * more as i64;
        Some(match (body.op(inst), operands) {
            (Op::Alloca { .. }, _) => return None,
            (Op::Phi | Op::Ret | Op::Unreachable | Op::Freeze | Op::ExtractValue(_), _) => 0,
            (
                Op::Cast(CastOp::Bitcast | CastOp::PtrToInt | CastOp::IntToPtr | CastOp::Trunc),
                _,
            ) => 0,
            (Op::Br, [_]) => 0,
            (Op::Br | Op::Switch, _) if self.constant(operands[0]).is_some() => 0,
            (Op::Switch, _) => count(operands.len() / 2),
            (Op::Gep { .. }, [_, indices @ ..]) if self.are_constant(indices) => 0,
            (Op::Load(_) | Op::Store(_), [.., address]) if self.is_local(*address) => 0,
            _ if self.module.lifetime_marker(body, inst).is_some() => 0,
            _ if self.module.intrinsic_call(body, inst).is_some() => INSTRUCTION,
            (Op::Call(_) | Op::Invoke(_), _) => CALL + count(operands.len()),
            _ => INSTRUCTION,
        })
    }

    fn fact_of(&mut self, inst: Inst) -> Option<Fact> {
        let body = self.callee;
        match (body.op(inst), body.operands(inst)) {
            (Op::Alloca { .. }, _) => {
                let is_in_entry = body.block_of(inst) == Some(body.entry());
                (is_in_entry && is_static_alloca(body, inst)).then_some(Fact::Local)
            }
            (Op::Gep { .. } | Op::Cast(CastOp::Bitcast), [base, indices @ ..])
                if self.is_local(*base) =>
            {
                self.are_constant(indices).then_some(Fact::Local)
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

    fn is_local(&self, value: Value) -> bool {
        self.known.get(&value) == Some(&Fact::Local)
    }
}
