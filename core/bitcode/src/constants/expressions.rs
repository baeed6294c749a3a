//! Constant expressions.

use irpad_ir::{Const, ConstExpr, ConstKind, Feature, InRange, Op, Type};
use smallvec::SmallVec;

use super::{Batch, MISFIT, Operands};
use crate::codes::constant as code;
use crate::fault::{Fault, OrDamaged, Outcome, require};
use crate::operations::{cast, comparison, unary};
use crate::reader::Reader;
use crate::record::Record;

impl Reader<'_> {
    pub(super) fn expression(
        &mut self,
        batch: &mut Batch,
        ty: Type,
        record: Record,
    ) -> Outcome<Const> {
        // Most operands come after their type, which they know themselves.
        let (op, ids, flags): (_, &[u64], _) = match (record.code, record.fields) {
            (code::UNOP, &[op, value, ..]) => (unary(op)?, &[value], 0),
            (code::BINOP, &[op, lhs, rhs]) => (self.binary(op, ty)?, &[lhs, rhs], 0),
            (code::BINOP, &[op, lhs, rhs, flags]) => (self.binary(op, ty)?, &[lhs, rhs], flags),
            (code::CAST, &[op, _, value]) => (cast(op)?, &[value], 0),
            (code::CMP, &[_, lhs, rhs, predicate]) => (comparison(predicate)?, &[lhs, rhs], 0),
            (code::SELECT, ids @ [_, _, _]) => (Op::Select, ids, 0),
            (code::EXTRACTELT, &[_, vector, _, index]) => (Op::ExtractElement, &[vector, index], 0),
            (code::INSERTELT, &[vector, element, _, index]) => {
                (Op::InsertElement, &[vector, element, index], 0)
            }
            (code::SHUFFLEVEC, ids @ [_, _, _]) => (Op::ShuffleVector, ids, 0),
            (code::SHUFVEC_EX, fields @ [_, _, _, _]) => (Op::ShuffleVector, &fields[1..], 0),
            (code::GEP | code::GEP_OLD | code::INBOUNDS_GEP, _)
            | (code::GEP_WITH_INRANGE | code::GEP_WITH_INRANGE_INDEX, _) => {
                return self.constant_gep(batch, record);
            }
            (other, _) => return Err(Fault::unknown("form of the constant record", other)),
        };
        let operands = self.batch_constants(batch, ids)?;
        let ty = if let Op::Cast(_) = op { ty } else { self.expression_type(op, &operands)? };
        if let Some(element) = self.splatted(op, &operands) {
            return Ok(self.module.const_splat(ty, element));
        }
        let flags = self.flags(op, flags);
        Ok(self.module.const_expr(op, flags, ty, &operands))
    }

    fn constant_gep(&mut self, batch: &mut Batch, mut record: Record) -> Outcome<Const> {
        let op = Op::Gep { source: self.value_type(record.next()?)? };
        let (flags, in_range) = match record.code {
            code::GEP_OLD => (0, None),
            code::INBOUNDS_GEP => (1, None),
            code::GEP => (record.next()?, None),
            code::GEP_WITH_INRANGE_INDEX => {
                let both = record.next_u32()?;
                (u64::from(both & 1), Some(InRange::Operand((both >> 1) + 1)))
            }
            _ => {
                let (flags, width) = (record.next()?, record.next()?);
                let (low, high) = record.offsets(width)?;
                self.needs(19);
                (flags, Some(InRange::Offsets(low, high)))
            }
        };
        require(!record.is_empty() && record.fields.len().is_multiple_of(2), MISFIT)?;
        let ids = record.fields.iter().skip(1).step_by(2);
        let operands: Operands =
            ids.map(|&id| self.batch_constant(batch, id)).collect::<Outcome<_>>()?;
        let ty = self.expression_type(op, &operands)?;
        let flags = self.flags(op, flags);
        let expression = ConstExpr { op, flags, operands: operands[..].into(), in_range };
        Ok(self.module.constant(ty, ConstKind::Expr(Box::new(expression))))
    }

    fn expression_type(&mut self, op: Op, operands: &[Const]) -> Outcome<Type> {
        let typed = operands.iter().map(|&it| (self.module.constants[it].ty, Some(it)));
        let typed: SmallVec<[_; 4]> = typed.collect();
        self.module.result_type(op, &typed).or_damaged(MISFIT)
    }

    /// What the text spells `splat (i32 1)` is a shuffle of an insertion, if the vector is scalable.
    fn splatted(&self, op: Op, operands: &[Const]) -> Option<Const> {
        let (Op::ShuffleVector, &[first, _, mask]) = (op, operands) else { return None };
        let module = &self.module;
        let ConstKind::Expr(insertion) = &module.constants[first].kind else { return None };
        let (Op::InsertElement, &[_, element, lane]) = (insertion.op, &*insertion.operands) else {
            return None;
        };
        let is_number =
            matches!(module.constants[element].kind, ConstKind::Int(_) | ConstKind::Float(_));
        let fits = module.types.scalar(module.constants[first].ty) == module.constants[element].ty;
        let is_splat = is_number && fits && module.is_zero(lane) && module.is_zero(mask);
        (is_splat && module.dialect().has(Feature::Splat)).then_some(element)
    }
}
