//! The ways in which an instruction's record names a value.
//!
//! Most count back from the id that the instruction will get, modulo 2^32.

use irpad_ir::metadata::Metadata;
use irpad_ir::{Block, ConstKind, Id, InstData, Op, Origin, Type, Value};

use super::Operands;
use crate::fault::{Fault, Outcome, require};
use crate::metadata::Slot;
use crate::reader::Reader;
use crate::record::Record;

pub const WRONG_TYPE: &str = "a value is used with another type than its own";

impl Reader<'_> {
    /// A value that is followed by its type if it is not yet defined.
    #[inline]
    pub(super) fn typed_operand(&mut self, record: &mut Record) -> Outcome<Value> {
        let id = self.absolute(record.next()?);
        match self.values.get(id as usize) {
            Some(&value) => Ok(value),
            None => self.value(id, self.value_type(record.next()?)?),
        }
    }

    /// A value whose type the instruction implies.
    #[inline]
    pub(super) fn operand(&mut self, record: &mut Record, ty: Type) -> Outcome<Value> {
        let field = record.next()?;
        match ty {
            Type::LABEL => self.block(field),
            Type::METADATA => self.metadata_argument(self.absolute(field).into()),
            _ => self.value(self.absolute(field), ty),
        }
    }

    /// The value with this absolute id. One that is not yet defined gets its instruction at once,
    /// and the definition fills that in.
    pub(super) fn value(&mut self, id: u32, ty: Type) -> Outcome<Value> {
        let state = &mut self.function;
        let value = self.values.get(id as usize).copied().unwrap_or_else(|| {
            let blank = InstData::new(Op::Unreachable, ty);
            let create = || state.body.create(blank, &[], Origin::default());
            Value::Inst(*state.promised.entry(id).or_insert_with(create))
        });
        require(self.type_of(value) == ty, WRONG_TYPE)?;
        Ok(value)
    }

    pub(super) fn target(&self, record: &mut Record) -> Outcome<Value> {
        self.block(record.next()?)
    }

    pub(super) fn block(&self, number: u64) -> Outcome<Value> {
        require(number < self.function.block_count as u64, "a block is not defined")?;
        Ok(Block::from_index(number as usize).into())
    }

    pub(super) fn metadata_argument(&mut self, id: u64) -> Outcome<Value> {
        let (ids, is_list) = match self.metadata.slot(id)?.clone() {
            Slot::Metadata(Metadata::Const(_)) | Slot::Local(..) => (None, false),
            Slot::ArgList(ids) => (Some(ids), true),
            Slot::Metadata(other) => {
                return Ok(self.module.constant(Type::METADATA, ConstKind::Metadata(other)).into());
            }
        };
        let ids = ids.as_deref().unwrap_or(std::slice::from_ref(&id));
        self.spend(ids.len() as u64)?;
        let values = ids.iter().map(|&id| match *self.metadata.slot(id)? {
            Slot::Metadata(Metadata::Const(constant)) => Ok(constant.into()),
            Slot::Local(id, ty) => self.value(id, ty),
            _ => Err(Fault::damaged("a DIArgList holds something other than a value")),
        });
        let values: Operands = values.collect::<Outcome<_>>()?;
        Ok(self.wrap(&values, is_list))
    }

    pub(super) fn wrap(&mut self, values: &[Value], arg_list: bool) -> Value {
        let data = InstData::new(Op::Wrap { arg_list }, Type::METADATA);
        Value::Wrapper(self.function.body.create(data, values, Origin::default()))
    }

    #[inline]
    pub(super) fn type_of(&self, value: Value) -> Type {
        self.module.type_of(&self.function.body, value)
    }

    #[inline]
    pub(super) fn absolute(&self, distance: u64) -> u32 {
        (self.values.len() as u32).wrapping_sub(distance as u32)
    }
}
