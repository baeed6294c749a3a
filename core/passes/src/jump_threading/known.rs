//! The constant that a value of a block has when the block is entered by one edge.

use irpad_analysis::ValueFact;
use irpad_ir::{BinaryOp, Block, Const, Editor, Inst, Op, Type, Value};

use super::{Threader, phi_in};
use crate::correlated_propagation::constant_of;
use crate::simplify::{comparison, fold_operation, simplify_operation};

const MAX_DEPTH: u32 = 6;

/// From a predecessor to a block.
pub type Edge = (Block, Block);

impl Threader<'_, '_> {
    pub(super) fn constant_on(
        &mut self,
        f: &mut Editor,
        value: Value,
        edge: Edge,
    ) -> Option<Const> {
        self.evaluate(f, value, edge, MAX_DEPTH)
    }

    /// For a value that is there before the edge is taken.
    fn incoming(&mut self, f: &mut Editor, value: Value, (from, to): Edge) -> Option<Const> {
        value.as_const().or_else(|| {
            let fact = self.info.on_edge(f.view(), value, from, to);
            constant_of(f, fact).or_else(|| {
                let (predicate, lhs, bound) = comparison(f, value)?;
                let fact = self.info.on_edge(f.view(), lhs, from, to);
                let holds = fact.compare(f.view(), predicate, bound.as_const()?)?;
                Some(truth(f, holds))
            })
        })
    }

    fn evaluate(&mut self, f: &mut Editor, value: Value, edge: Edge, depth: u32) -> Option<Const> {
        let Some(inst) = value.as_inst().filter(|&it| f.block_of(it) == Some(edge.1)) else {
            return self.incoming(f, value, edge);
        };
        let depth = depth.checked_sub(1)?;
        // Each use of `undef` may see another value, so it decides only a branch on itself.
        let mut operand = |f: &mut Editor, value| {
            self.evaluate(f, value, edge, depth).filter(|&it| f.module.as_int(it).is_some())
        };
        match (f.op(inst), f.operands(inst)) {
            (Op::Phi, _) => self.incoming(f, f.incoming_value(inst, edge.0)?, edge),
            // The constant holds unless the operand is poison, so other uses could see another.
            (Op::Freeze, &[source]) if f.uses(value).nth(1).is_none() => operand(f, source),
            (Op::Cast(_), &[source]) => {
                let source = operand(f, source)?;
                fold_operation(f, inst, &[source])
            }
            (Op::Binary(op @ (BinaryOp::And | BinaryOp::Or)), &[a, b])
                if f.ty(inst) == Type::I1 =>
            {
                let absorbing = truth(f, op == BinaryOp::Or);
                [a, b].into_iter().any(|it| operand(f, it) == Some(absorbing)).then_some(absorbing)
            }
            (Op::Binary(_), &[lhs, Value::Const(rhs)]) => {
                let lhs = operand(f, lhs)?;
                fold_operation(f, inst, &[lhs, rhs])
            }
            (Op::Select, &[condition, yes, no]) => {
                let (is_logical, literal) =
                    (f.ty(inst) == Type::I1, no.as_const().or(yes.as_const())?);
                let chosen =
                    operand(f, condition).map(|it| if f.module.is_zero(it) { no } else { yes });
                let other = if no.as_const().is_some() { yes } else { no };
                let both = || (is_logical && operand(f, other) == Some(literal)).then_some(literal);
                chosen.and_then(Value::as_const).or_else(both)
            }
            (Op::ICmp(_) | Op::FCmp(_), _) if f.ty(inst) == Type::I1 => {
                self.compare(f, inst, edge, depth)
            }
            _ => None,
        }
    }

    fn compare(&mut self, f: &mut Editor, inst: Inst, edge: Edge, depth: u32) -> Option<Const> {
        let ((from, block), (lhs, rhs)) = (edge, (f.operands(inst)[0], f.operands(inst)[1]));
        let is_local = |f: &Editor, value: Value| {
            value.as_inst().is_some_and(|it| f.block_of(it) == Some(block))
        };
        let translate = |value| match phi_in(f, value, block) {
            Some(phi) => f.incoming_value(phi, from).filter(|&it| !is_local(f, it)),
            None => Some(value).filter(|&it| !is_local(f, it)),
        };
        let Some((a, b)) = translate(lhs).zip(translate(rhs)) else {
            let bound = rhs.as_const()?;
            if let Some(holds) = self.compare_sum(f, inst, edge) {
                return Some(truth(f, holds));
            }
            let lhs =
                self.evaluate(f, lhs, edge, depth).filter(|&it| f.module.as_int(it).is_some())?;
            return fold_operation(f, inst, &[lhs, bound]);
        };
        if (a, b) != (lhs, rhs)
            && let Some(found) = simplify_operation(f, f.data(inst), &[a, b])
        {
            return found.as_const();
        }
        let (Op::ICmp(predicate), Some(bound)) = (f.op(inst), b.as_const()) else { return None };
        let holds =
            self.info.on_edge(f.view(), a, from, block).compare(f.view(), predicate, bound)?;
        Some(truth(f, holds))
    }

    /// A range check, `x + offset < length`, of a value from outside the block.
    fn compare_sum(&mut self, f: &Editor, inst: Inst, (from, block): Edge) -> Option<bool> {
        let (predicate, sum, bound) = comparison(f, inst.into())?;
        let (Op::Binary(BinaryOp::Add), &[x, offset]) = f.definition(sum)? else { return None };
        let offset = f
            .as_int(offset)
            .filter(|_| x.as_inst().is_none_or(|it| f.block_of(it) != Some(block)))?;
        let range = self.info.on_edge(f.view(), x, from, block).range(offset.width());
        ValueFact::from(range.subtract(&offset.neg())).compare(
            f.view(),
            predicate,
            bound.as_const()?,
        )
    }
}

pub fn truth(f: &mut Editor, holds: bool) -> Const {
    f.module.const_signed(Type::I1, holds.into())
}
