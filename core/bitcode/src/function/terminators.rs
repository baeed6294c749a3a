//! Instructions that end a block, and the pads that exceptions arrive at.

use irpad_ir::{InstData, Op, Type, TypeKind};

use super::Operands;
use crate::codes::function as code;
use crate::fault::{Outcome, require};
use crate::reader::Reader;
use crate::record::Record;

impl Reader<'_> {
    pub(super) fn terminator(&mut self, record: &mut Record, list: &mut Operands) -> Outcome<Op> {
        Ok(match record.code {
            code::RET => {
                if !record.is_empty() {
                    list.push(self.typed_operand(record)?);
                }
                Op::Ret
            }
            code::BR => {
                list.push(self.target(record)?);
                if !record.is_empty() {
                    list.push(self.target(record)?);
                    list.insert(0, self.operand(record, Type::I1)?);
                }
                Op::Br
            }
            code::SWITCH => {
                let ty = self.value_type(record.next()?)?;
                list.extend([self.operand(record, ty)?, self.target(record)?]);
                while let Some(case) = record.optional() {
                    list.extend([self.constant(case)?.into(), self.target(record)?]);
                }
                Op::Switch
            }
            code::INDIRECTBR => {
                let ty = self.value_type(record.next()?)?;
                list.push(self.operand(record, ty)?);
                while !record.is_empty() {
                    list.push(self.target(record)?);
                }
                Op::IndirectBr
            }
            _ => Op::Unreachable,
        })
    }

    pub(super) fn exception_handling(
        &mut self,
        record: &mut Record,
        list: &mut Operands,
    ) -> Outcome<InstData> {
        match record.code {
            code::LANDINGPAD => return self.landing_pad(record, list),
            code::RESUME => list.push(self.typed_operand(record)?),
            _ => list.push(self.operand(record, Type::TOKEN)?),
        }
        let (op, ty) = match record.code {
            code::RESUME => (Op::Resume, Type::VOID),
            code::CATCHRET => {
                list.push(self.target(record)?);
                (Op::CatchRet, Type::VOID)
            }
            code::CLEANUPRET => {
                list.extend(record.optional().map(|unwind| self.block(unwind)).transpose()?);
                (Op::CleanupRet, Type::VOID)
            }
            code::CATCHSWITCH => {
                for _ in 0..record.next()? {
                    list.push(self.target(record)?);
                }
                require(list.len() > 1, "a catchswitch has no handler")?;
                let unwind = record.optional().map(|unwind| self.block(unwind)).transpose()?;
                list.extend(unwind);
                (Op::CatchSwitch { unwinds_to_caller: unwind.is_none() }, Type::TOKEN)
            }
            pad => {
                for _ in 0..record.next()? {
                    list.push(self.typed_operand(record)?);
                }
                (if pad == code::CATCHPAD { Op::CatchPad } else { Op::CleanupPad }, Type::TOKEN)
            }
        };
        Ok(InstData::new(op, ty))
    }

    fn landing_pad(&mut self, record: &mut Record, list: &mut Operands) -> Outcome<InstData> {
        let (ty, cleanup) = (self.value_type(record.next()?)?, record.next_bool()?);
        for _ in 0..record.next()? {
            let (is_filter, clause) = (record.next_bool()?, self.typed_operand(record)?);
            let is_array =
                matches!(self.module.types[self.type_of(clause)], TypeKind::Array { .. });
            let is_valid = is_filter == is_array && clause.as_const().is_some();
            require(is_valid, "a landingpad's clause is invalid")?;
            list.push(clause);
        }
        Ok(InstData::new(Op::LandingPad { cleanup }, ty))
    }
}
