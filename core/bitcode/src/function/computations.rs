//! Instructions that only compute.

use irpad_ir::{IndexPath, InstData, Op, Type};
use smallvec::SmallVec;

use super::Operands;
use crate::codes::function as code;
use crate::fault::{Fault, OrDamaged, Outcome, require};
use crate::operations::{cast, comparison, unary};
use crate::reader::Reader;
use crate::record::Record;

impl Reader<'_> {
    pub(super) fn computation(
        &mut self,
        record: &mut Record,
        list: &mut Operands,
    ) -> Outcome<InstData> {
        let op = match record.code {
            code::GEP => return self.gep(record, list),
            code::CAST => {
                list.push(self.typed_operand(record)?);
                let (ty, op) = (self.value_type(record.next()?)?, cast(record.next()?)?);
                return Ok(InstData { op, flags: self.flags(op, record.next_or_zero()), ty });
            }
            code::VAARG => {
                let list_type = self.value_type(record.next()?)?;
                list.push(self.operand(record, list_type)?);
                return Ok(InstData::new(Op::VaArg, self.value_type(record.next()?)?));
            }
            code::BINOP => {
                let ty = self.two_alike(record, list)?;
                self.binary(record.next()?, ty)?
            }
            code::CMP2 => {
                self.two_alike(record, list)?;
                comparison(record.next()?)?
            }
            code::UNOP => {
                list.push(self.typed_operand(record)?);
                unary(record.next()?)?
            }
            code::FREEZE => {
                list.push(self.typed_operand(record)?);
                Op::Freeze
            }
            code::VSELECT => {
                self.two_alike(record, list)?;
                list.insert(0, self.typed_operand(record)?);
                Op::Select
            }
            code::EXTRACTELT => {
                list.extend([self.typed_operand(record)?, self.typed_operand(record)?]);
                Op::ExtractElement
            }
            code::INSERTELT => {
                let vector = self.typed_operand(record)?;
                let element =
                    self.operand(record, self.module.types.scalar(self.type_of(vector)))?;
                list.extend([vector, element, self.typed_operand(record)?]);
                Op::InsertElement
            }
            code::SHUFFLEVEC => {
                self.two_alike(record, list)?;
                list.push(self.typed_operand(record)?);
                Op::ShuffleVector
            }
            code::EXTRACTVAL => {
                list.push(self.typed_operand(record)?);
                Op::ExtractValue(self.index_path(record)?)
            }
            code::INSERTVAL => {
                list.extend([self.typed_operand(record)?, self.typed_operand(record)?]);
                Op::InsertValue(self.index_path(record)?)
            }
            other => return Err(Fault::unknown("instruction record", other)),
        };
        self.computed(op, record.next_or_zero(), list)
    }

    /// Its values often come later, so their distances have a sign.
    pub(super) fn phi(&mut self, record: &mut Record, list: &mut Operands) -> Outcome<InstData> {
        let ty = self.value_type(record.next()?)?;
        while record.fields.len() >= 2 {
            let id = self.absolute(record.next_signed()? as u64);
            list.extend([self.value(id, ty)?, self.target(record)?]);
        }
        Ok(InstData { op: Op::Phi, flags: self.flags(Op::Phi, record.next_or_zero()), ty })
    }

    fn gep(&mut self, record: &mut Record, list: &mut Operands) -> Outcome<InstData> {
        let (flags, source) = (record.next()?, self.value_type(record.next()?)?);
        while list.is_empty() || !record.is_empty() {
            list.push(self.typed_operand(record)?);
        }
        self.computed(Op::Gep { source }, flags, list)
    }

    /// Two operands of one type, which is the result.
    #[inline]
    fn two_alike(&mut self, record: &mut Record, list: &mut Operands) -> Outcome<Type> {
        let first = self.typed_operand(record)?;
        let ty = self.type_of(first);
        list.push(first);
        list.push(self.operand(record, ty)?);
        Ok(ty)
    }

    fn index_path(&mut self, record: &mut Record) -> Outcome<IndexPath> {
        require(!record.is_empty(), "an instruction lacks its indices")?;
        let indices = (0..record.fields.len()).map(|_| record.next_u32());
        Ok(self.module.paths.intern(indices.collect::<Outcome<_>>()?))
    }

    fn computed(&mut self, op: Op, flags: u64, list: &Operands) -> Outcome<InstData> {
        let typed: SmallVec<[_; 6]> =
            list.iter().map(|&it| (self.type_of(it), it.as_const())).collect();
        let ty = self
            .module
            .result_type(op, &typed)
            .or_damaged("an instruction's operands do not fit")?;
        Ok(InstData { op, flags: self.flags(op, flags), ty })
    }
}
