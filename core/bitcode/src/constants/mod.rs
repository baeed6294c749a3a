//! Blocks of constants. They are sorted by type and frequency, so operands often come later.

mod expressions;
mod literals;

use irpad_ir::{self as ir, Const, ConstKind, GlobalId, Id, InlineAsm, MAX_NESTING, Type};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::bitstream::Block;
use crate::codes::constant as code;
use crate::fault::{OrDamaged, Outcome, lookup, require};
use crate::reader::Reader;
use crate::record::{Record, text};
use crate::size::too_deep;

const MISFIT: &str = "a constant does not fit its type";

type Operands = SmallVec<[Const; 4]>;

/// For each function, the slot of each block whose address is taken, by the block's number.
pub type AddressedBlocks = FxHashMap<GlobalId, FxHashMap<u32, u32>>;

/// The constants of one block.
struct Batch<'r> {
    entries: Vec<(Type, Record<'r>, Option<Const>)>,
    /// How many are being built. A constant that contains itself runs into the limit.
    depth: u32,
}

impl Reader<'_> {
    pub fn read_constants(&mut self, block: Block) -> Outcome {
        let records = block.records(&self.block_info)?;
        let (mut batch, mut ty) = (Batch { entries: Vec::new(), depth: 0 }, Type::I32);
        for mut record in records.iter() {
            if record.code == code::SETTYPE {
                let named = record.next().and_then(|id| self.value_type(id));
                ty = named.map_err(|fault| fault.at(record.offset))?;
            } else {
                batch.entries.push((ty, record, None));
            }
        }
        for index in 0..batch.entries.len() {
            self.batch_constant(&mut batch, (self.values.len() + index) as u64)?;
        }
        self.values.extend(batch.entries.iter().filter_map(|entry| entry.2).map(ir::Value::Const));
        Ok(())
    }

    pub fn resolve_block_addresses(&mut self) -> Outcome {
        const MISSING: &str = "the address of a block that does not exist is taken";
        for (function, slots) in std::mem::take(&mut self.addressed_blocks) {
            let count = self.module.body(function).or_damaged(MISSING)?.blocks().count();
            let mut numbers = vec![0; slots.len()];
            slots.into_iter().for_each(|(number, slot)| numbers[slot as usize] = number as usize);
            for number in numbers {
                require(number < count, MISSING)?;
                self.module.edit(function).take_address(ir::Block::from_index(number));
            }
        }
        Ok(())
    }

    /// The constant with this absolute id, which is built now if the batch has yet to.
    fn batch_constant(&mut self, batch: &mut Batch, id: u64) -> Outcome<Const> {
        let Some(index) = id.checked_sub(self.values.len() as u64) else {
            return self.constant(id);
        };
        let entry = lookup(&batch.entries, index).or_damaged("a constant is not defined")?;
        let &(ty, record, known) = entry;
        if let Some(known) = known {
            return Ok(known);
        } else if batch.depth > MAX_NESTING {
            return Err(too_deep());
        }
        batch.depth += 1;
        let built = self.build_constant(batch, ty, record).map_err(|it| it.at(record.offset))?;
        batch.depth -= 1;
        require(self.module.constants[built].ty == ty, MISFIT)
            .map_err(|it| it.at(record.offset))?;
        batch.entries[index as usize].2 = Some(built);
        Ok(built)
    }

    fn batch_constants(&mut self, batch: &mut Batch, ids: &[u64]) -> Outcome<Operands> {
        ids.iter().map(|&id| self.batch_constant(batch, id)).collect()
    }

    fn build_constant(
        &mut self,
        batch: &mut Batch,
        ty: Type,
        mut record: Record,
    ) -> Outcome<Const> {
        let kind = match record.code {
            code::NULL => return Ok(self.module.const_zero(ty)),
            code::UNDEF => ConstKind::Undef,
            code::POISON => ConstKind::Poison,
            code::INTEGER | code::WIDE_INTEGER | code::FLOAT => return self.number(ty, record),
            code::STRING | code::CSTRING | code::DATA => return self.sequence(ty, record),
            code::AGGREGATE => {
                let members = self.batch_constants(batch, record.fields)?;
                return self.aggregate(ty, &members);
            }
            code::BLOCKADDRESS => {
                let (function, _) = self.typed_global(batch, &mut record)?;
                require(self.module.types.address_space(ty).is_some(), MISFIT)?;
                let slots = self.addressed_blocks.entry(function).or_default();
                let next = slots.len() as u32;
                let slot = *slots.entry(record.next_u32()?).or_insert(next);
                ConstKind::BlockAddress { function, slot }
            }
            code::DSO_LOCAL_EQUIVALENT | code::NO_CFI => {
                let (_, address) = self.typed_global(batch, &mut record)?;
                require(self.module.constants[address].ty == ty, MISFIT)?;
                match record.code {
                    code::NO_CFI => ConstKind::NoCfi(address),
                    _ => ConstKind::DsoLocalEquivalent(address),
                }
            }
            code::PTRAUTH | code::PTRAUTH2 => {
                let ids = record.take(if record.code == code::PTRAUTH { 4 } else { 5 })?;
                let mut operands = self.batch_constants(batch, ids)?;
                // The text leaves out the defaults, and LLVM 19 reads no fifth operand.
                while operands.len() > 2 && self.module.is_zero(operands[operands.len() - 1]) {
                    operands.pop();
                }
                self.needs(19);
                ConstKind::PtrAuth(operands[..].into())
            }
            code::INLINEASM | code::INLINEASM_OLD | code::INLINEASM_OLD2 | code::INLINEASM_OLD3 => {
                ConstKind::InlineAsm(Box::new(self.inline_asm(record)?))
            }
            _ => return self.expression(batch, ty, record),
        };
        Ok(self.module.constant(ty, kind))
    }

    fn aggregate(&mut self, ty: Type, members: &[Const]) -> Outcome<Const> {
        let types = &self.module.types;
        let fits = |(&it, index)| types.member(ty, index) == Some(self.module.constants[it].ty);
        let is_whole = types.member_count(ty) == Some(members.len() as u64);
        require(is_whole && members.iter().zip(0..).all(fits), MISFIT)?;
        Ok(self.module.const_aggregate(ty, members))
    }

    /// A global and its address, after its type.
    fn typed_global(
        &mut self,
        batch: &mut Batch,
        record: &mut Record,
    ) -> Outcome<(GlobalId, Const)> {
        let address = self.batch_constant(batch, record.take(2)?[1])?;
        Ok((self.module.as_global(address).or_damaged("a constant needs a global")?, address))
    }

    fn inline_asm(&mut self, mut record: Record) -> Outcome<InlineAsm> {
        if record.code == code::INLINEASM {
            let _signature = record.next()?;
        }
        let flags = record.next()?;
        let mut string = || -> Outcome<_> {
            let length = record.next()?;
            Ok(self.module.names.intern(text(record.take(length)?)))
        };
        Ok(InlineAsm {
            text: string()?,
            constraints: string()?,
            side_effect: flags & 1 != 0,
            align_stack: flags & 2 != 0,
            intel_dialect: flags & 4 != 0,
            unwind: flags & 8 != 0,
        })
    }
}
