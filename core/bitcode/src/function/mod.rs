//! A function's block: its instructions, and the names and metadata that go with them.

mod calls;
mod computations;
mod memory;
mod operands;
mod terminators;

use irpad_ir::metadata::NodeId;
use irpad_ir::{
    self as ir, Body, Bundle, GlobalId, Id, Inst, InstData, Op, Origin, Position, RecordKind, Span,
    Type, Value,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::bitstream::{Block, Entry};
use crate::codes::{block, function as code, symbol};
use crate::fault::{Fault, OrDamaged, Outcome, lookup, require};
use crate::reader::Reader;
use crate::record::Record;

type Operands = SmallVec<[Value; 6]>;

#[derive(Default)]
pub struct FunctionState {
    body: Body,
    block_count: usize,
    /// The number of the block that has yet to get its terminator.
    current_block: usize,
    /// Without debug records, as attachments count them.
    insts: Vec<Inst>,
    /// The instructions that stand for values used before their definition, by absolute id.
    promised: FxHashMap<u32, Inst>,
    last_location: Option<NodeId>,
    /// For the next call.
    bundles: Vec<Bundle>,
    bundle_inputs: Vec<Value>,
}

impl<'a> Reader<'a> {
    pub fn read_function(&mut self, function: GlobalId, block: Block<'a>) -> Outcome {
        let (module_values, module_metadata) = (self.values.len(), self.metadata.slots.len());
        let state = &mut self.function;
        state.body.clear();
        state.insts.clear();
        (state.block_count, state.current_block, state.last_location) = (0, 0, None);
        for &ty in &self.module.signature(function).params {
            self.values.push(state.body.add_param(ty, None));
        }
        self.entries(block, |reader, entry| match entry {
            Entry::Record(record) if record.code == code::DECLAREBLOCKS => {
                reader.declare_blocks(record, block.bytes.len())
            }
            Entry::Record(record) => reader.function_record(record),
            Entry::Block(inner) => reader.function_part(function, inner),
        })?;
        let state = &self.function;
        let is_whole = state.block_count > 0 && state.current_block == state.block_count;
        require(is_whole && state.bundles.is_empty(), "a function ends early")?;
        require(state.promised.is_empty(), "a value is not defined")?;
        self.module.set_body(function, state.body.clone());
        self.values.truncate(module_values);
        self.metadata.slots.truncate(module_metadata);
        Ok(())
    }

    fn declare_blocks(&mut self, mut record: Record, bytes: usize) -> Outcome {
        let (state, count) = (&mut self.function, record.next()?);
        // Each has a terminator, which takes a few bits.
        let is_plausible = state.block_count == 0 && count <= 4 * bytes as u64;
        require(is_plausible, "a function's number of blocks is wrong")?;
        state.block_count = count as usize;
        for _ in 0..count {
            let block = state.body.create_block(None, Span::default());
            state.body.place_block(block, None);
        }
        Ok(())
    }

    fn function_part(&mut self, function: GlobalId, inner: Block<'a>) -> Outcome {
        match inner.id {
            block::CONSTANTS => self.read_constants(inner),
            block::METADATA => self.read_metadata(inner),
            block::VALUE_SYMTAB => self.records(inner, Self::local_symbol),
            block::METADATA_ATTACHMENT => self.records(inner, |reader, mut record| {
                if record.fields.len().is_multiple_of(2) {
                    return reader.attach_to_global(function, record);
                }
                let inst = lookup(&reader.function.insts, record.next()?).copied();
                let inst = inst.or_damaged("metadata is attached to no instruction")?;
                let attachments = reader.attachments(record)?;
                reader.function.body.set_attachments(inst, attachments);
                Ok(())
            }),
            _ => Ok(()),
        }
    }

    fn local_symbol(&mut self, mut record: Record) -> Outcome {
        let id = record.next()?;
        let value = match record.code {
            symbol::ENTRY => *lookup(&self.values, id).or_damaged("a name belongs to no value")?,
            symbol::BBENTRY => self.block(id)?,
            other => return Err(Fault::unknown("symbol record", other)),
        };
        let name = (!record.is_empty()).then(|| self.name(record));
        let name = name.map(|name| self.identifier(name)).transpose()?;
        self.function.body.set_name(value, name);
        Ok(())
    }

    fn function_record(&mut self, mut record: Record) -> Outcome {
        let mut operands = Operands::new();
        let (record, list) = (&mut record, &mut operands);
        let data = match record.code {
            code::DEBUG_LOC | code::DEBUG_LOC_AGAIN => return self.locate_last(*record),
            code::DEBUG_RECORD_VALUE..=code::DEBUG_RECORD_DECLARE_VALUE => {
                return self.debug_record(record);
            }
            code::OPERAND_BUNDLE => return self.bundle(record),
            code::BLOCKADDR_USERS => return Ok(()),
            code::CALL => self.call(record, list)?,
            code::INVOKE => self.invoke(record, list)?,
            code::CALLBR => self.call_branch(record, list)?,
            code::ALLOCA => self.alloca(record, list)?,
            code::LOAD | code::LOADATOMIC => self.load(record, list)?,
            code::STORE | code::STOREATOMIC => self.store(record, list)?,
            code::CMPXCHG => self.compare_exchange(record, list)?,
            code::ATOMICRMW | code::ATOMICRMW_OLD => self.read_modify_write(record, list)?,
            code::FENCE => self.fence(record)?,
            code::RET | code::BR | code::SWITCH | code::INDIRECTBR | code::UNREACHABLE => {
                InstData::new(self.terminator(record, list)?, Type::VOID)
            }
            code::RESUME
            | code::LANDINGPAD
            | code::CATCHSWITCH
            | code::CATCHPAD
            | code::CLEANUPPAD
            | code::CATCHRET
            | code::CLEANUPRET => self.exception_handling(record, list)?,
            code::PHI => self.phi(record, list)?,
            _ => self.computation(record, list)?,
        };
        self.define(data, &operands)
    }

    /// Appends an instruction to the current block.
    fn define(&mut self, data: InstData, operands: &[Value]) -> Outcome {
        let (state, has_value) = (&mut self.function, data.ty != Type::VOID);
        require(state.current_block < state.block_count, "an instruction is in no block")?;
        let id = Some(self.values.len() as u32).filter(|_| has_value && !state.promised.is_empty());
        let inst = match id.and_then(|id| state.promised.remove(&id)) {
            Some(promised) => {
                require(state.body.ty(promised) == data.ty, operands::WRONG_TYPE)?;
                state.body.set_data(promised, data);
                state.body.set_operands(promised, operands);
                promised
            }
            None => state.body.create(data, operands, Origin::default()),
        };
        state.body.place(inst, Position::End(ir::Block::from_index(state.current_block)));
        state.current_block += usize::from(data.op.is_terminator());
        state.insts.push(inst);
        self.values.extend(has_value.then_some(Value::Inst(inst)));
        Ok(())
    }

    fn last_inst(&self) -> Outcome<Inst> {
        self.function.insts.last().copied().or_damaged("debug info belongs to no instruction")
    }

    fn locate_last(&mut self, record: Record) -> Outcome {
        if record.code == code::DEBUG_LOC {
            self.function.last_location = Some(self.debug_location(record)?);
        }
        let origin = Origin { debug_location: self.function.last_location, ..Origin::default() };
        let inst = self.last_inst()?;
        self.function.body.set_origin(inst, origin);
        Ok(())
    }

    /// It follows the record of the instruction that it stands before.
    fn debug_record(&mut self, record: &mut Record) -> Outcome {
        let debug_location = Some(self.metadata.node(record.next()?)?);
        let (kind, order): (_, &[usize]) = match record.code {
            code::DEBUG_RECORD_LABEL => (RecordKind::Label, &[0]),
            code::DEBUG_RECORD_ASSIGN => (RecordKind::Assign, &[2, 0, 1, 3, 5, 4]),
            code::DEBUG_RECORD_DECLARE => (RecordKind::Declare, &[2, 0, 1]),
            code::DEBUG_RECORD_DECLARE_VALUE => (RecordKind::DeclareValue, &[2, 0, 1]),
            _ => (RecordKind::Value, &[2, 0, 1]),
        };
        let mut written = Operands::new();
        for index in 0..order.len() {
            written.push(match (record.code, index) {
                (code::DEBUG_RECORD_VALUE_SIMPLE, 2) => {
                    let value = self.typed_operand(record)?;
                    self.wrap(&[value], false)
                }
                _ => self.metadata_argument(record.next()?)?,
            });
        }
        self.needs(ir::Feature::DebugRecords.since());
        let operands: Operands = order.iter().map(|&index| written[index]).collect();
        let (data, next) = (InstData::new(Op::DebugRecord(kind), Type::VOID), self.last_inst()?);
        let body = &mut self.function.body;
        let inst = body.create(data, &operands, Origin { debug_location, ..Origin::default() });
        body.place(inst, Position::Before(next));
        Ok(())
    }
}
