//! The body of a function: flat tables of instructions and blocks.
//!
//! Ids are never reused: a removed instruction keeps its id and its origin, and is just in no
//! block. Every method that changes operands keeps the use lists right.

mod cfg;
mod order;
mod uses;

use rustc_hash::FxHashMap;

pub use order::Position;
pub use uses::Use;

use crate::arena::{Arena, Roomy};
use crate::metadata::{Attachments, NodeId};
use crate::{Const, Flags, Id, IdMap, Name, Op, Span, Type};
use cfg::Analyses;
use uses::{Link, Slots, UseLists};

id! {
    /// An instruction, and the value that it gives.
    pub struct Inst
}

id! {
    /// A basic block.
    pub struct Block
}

/// An operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Value {
    Inst(Inst),
    /// A parameter of the function, by position.
    Param(u32),
    Const(Const),
    Block(Block),
    /// Values passed as metadata (`metadata i32 %x`, `!DIArgList(...)`): the operands of this
    /// [`Op::Wrap`]. They follow replacement, but do not count as uses.
    Wrapper(Inst),
}

impl Value {
    pub fn as_inst(self) -> Option<Inst> {
        if let Self::Inst(inst) = self { Some(inst) } else { None }
    }

    pub fn as_const(self) -> Option<Const> {
        if let Self::Const(constant) = self { Some(constant) } else { None }
    }

    pub fn as_block(self) -> Option<Block> {
        if let Self::Block(block) = self { Some(block) } else { None }
    }
}

impl From<Inst> for Value {
    fn from(inst: Inst) -> Self {
        Self::Inst(inst)
    }
}

impl From<Const> for Value {
    fn from(constant: Const) -> Self {
        Self::Const(constant)
    }
}

impl From<Block> for Value {
    fn from(block: Block) -> Self {
        Self::Block(block)
    }
}

/// An instruction without its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InstData {
    pub op: Op,
    pub flags: Flags,
    /// The type of the result; void if there is none.
    pub ty: Type,
}

impl InstData {
    pub fn new(op: Op, ty: Type) -> Self {
        Self { op, flags: Flags::empty(), ty }
    }
}

/// Where an instruction came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// In the text that irpad read.
    pub span: Span,
    /// In the program that the text was compiled from: the `!dbg` attachment.
    pub debug_location: Option<NodeId>,
}

impl From<Span> for Origin {
    fn from(span: Span) -> Self {
        Self { span, debug_location: None }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Body {
    params: Vec<Param>,
    insts: Arena<Inst, InstEntry>,
    details: Arena<Inst, InstDetails>,
    blocks: Arena<Block, BlockEntry>,
    first_block: Option<Block>,
    last_block: Option<Block>,
    /// The operands of all instructions; each instruction owns a run of slots.
    operands: Roomy<Value>,
    /// For each slot, its place in a use list.
    links: Roomy<Link>,
    addressed_blocks: Vec<Block>,
    /// The further spans of instructions that stand for several.
    merged_spans: FxHashMap<Inst, Vec<Span>>,
    analyses: Analyses,
}

#[derive(Clone, Debug)]
struct Param {
    ty: Type,
    name: Option<Name>,
    uses: UseLists,
}

#[derive(Clone, Debug)]
struct InstEntry {
    data: InstData,
    slots: Slots,
    uses: UseLists,
    block: Option<Block>,
    previous: Option<Inst>,
    next: Option<Inst>,
}

/// What few walks over a body read. Apart, it leaves the cache to the rest.
#[derive(Clone, Debug)]
struct InstDetails {
    name: Option<Name>,
    attachments: Attachments,
    origin: Origin,
}

#[derive(Clone, Debug, Default)]
struct BlockEntry {
    name: Option<Name>,
    span: Span,
    uses: UseLists,
    placed: bool,
    previous: Option<Block>,
    next: Option<Block>,
    first: Option<Inst>,
    last: Option<Inst>,
}

/// Reading.
impl Body {
    #[inline]
    pub fn data(&self, inst: Inst) -> InstData {
        self.insts[inst].data
    }

    #[inline]
    pub fn op(&self, inst: Inst) -> Op {
        self.insts[inst].data.op
    }

    /// The operation and the operands of the instruction that gives `value`.
    #[inline]
    pub fn definition(&self, value: Value) -> Option<(Op, &[Value])> {
        let inst = value.as_inst()?;
        Some((self.op(inst), self.operands(inst)))
    }

    #[inline]
    pub fn ty(&self, inst: Inst) -> Type {
        self.insts[inst].data.ty
    }

    pub fn flags(&self, inst: Inst) -> Flags {
        self.insts[inst].data.flags
    }

    pub fn attachments(&self, inst: Inst) -> Attachments {
        self.details[inst].attachments
    }

    pub fn origin(&self, inst: Inst) -> Origin {
        self.details[inst].origin
    }

    /// Every piece of source that `inst` stands for.
    pub fn spans(&self, inst: Inst) -> impl Iterator<Item = Span> {
        let merged = self.merged_spans.get(&inst).into_iter().flatten().copied();
        std::iter::once(self.origin(inst).span).chain(merged)
    }

    /// The label of a block in the source, or the start of its first instruction.
    pub fn block_span(&self, block: Block) -> Span {
        self.blocks[block].span
    }

    /// Names need not be unique: the printer tells equal ones apart.
    #[inline]
    pub fn name(&self, value: Value) -> Option<Name> {
        match value {
            Value::Inst(inst) => self.details[inst].name,
            Value::Param(index) => self.params[index as usize].name,
            Value::Block(block) => self.blocks[block].name,
            Value::Const(_) | Value::Wrapper(_) => None,
        }
    }

    pub fn params(&self) -> impl ExactSizeIterator<Item = Value> + use<> {
        (0..self.params.len() as u32).map(Value::Param)
    }

    pub fn param_type(&self, index: u32) -> Type {
        self.params[index as usize].ty
    }

    /// The blocks that `blockaddress` constants refer to, by their slot.
    pub fn addressed_blocks(&self) -> &[Block] {
        &self.addressed_blocks
    }

    /// The id that the next instruction will get. Newer ids compare greater.
    pub fn next_inst(&self) -> Inst {
        Inst::at(self.insts.len())
    }

    /// The instructions made since `first` was the [`next_inst`](Self::next_inst).
    pub fn insts_since(&self, first: Inst) -> impl DoubleEndedIterator<Item = Inst> + use<> {
        (first.index()..self.insts.len()).map(Inst::at)
    }

    /// A side table that has room for the present instructions, and no more.
    pub fn inst_map<T: Clone + Default>(&self) -> IdMap<Inst, T> {
        IdMap::with_room_for(self.insts.len())
    }

    /// Every instruction ever made, oldest first: removed ones and wrappers too.
    pub fn inst_ids(&self) -> impl Iterator<Item = Inst> + use<> {
        self.insts.ids()
    }
}

/// Changing.
impl Body {
    /// Empties the body and keeps its memory.
    pub fn clear(&mut self) {
        self.params.clear();
        self.insts.clear();
        self.details.clear();
        self.blocks.clear();
        (self.first_block, self.last_block) = (None, None);
        self.operands.clear();
        self.links.clear();
        self.addressed_blocks.clear();
        self.merged_spans.clear();
        self.forget_analyses();
    }

    pub fn add_param(&mut self, ty: Type, name: Option<Name>) -> Value {
        self.params.push(Param { ty, name, uses: UseLists::default() });
        Value::Param(self.params.len() as u32 - 1)
    }

    /// Makes an instruction that is in no block until it is [`place`](Self::place)d.
    pub fn create(&mut self, data: InstData, operands: &[Value], origin: Origin) -> Inst {
        let inst = self.insts.push(InstEntry {
            data,
            slots: Slots::default(),
            uses: UseLists::default(),
            block: None,
            previous: None,
            next: None,
        });
        self.details.push(InstDetails { name: None, attachments: Attachments::NONE, origin });
        self.append_operands(inst, operands);
        inst
    }

    /// Makes a block that is not in the function until it is [`place_block`](Self::place_block)ed.
    pub fn create_block(&mut self, name: Option<Name>, span: Span) -> Block {
        self.blocks.push(BlockEntry { name, span, ..BlockEntry::default() })
    }

    /// Replaces what an instruction does. Its operands must still fit.
    pub fn set_data(&mut self, inst: Inst, data: InstData) {
        self.set_op(inst, data.op);
        self.insts[inst].data = data;
    }

    pub fn set_op(&mut self, inst: Inst, op: Op) {
        if std::mem::replace(&mut self.insts[inst].data.op, op).is_terminator()
            || op.is_terminator()
        {
            self.forget_analyses();
        }
    }

    pub fn set_param_type(&mut self, index: u32, ty: Type) {
        self.params[index as usize].ty = ty;
    }

    pub fn set_attachments(&mut self, inst: Inst, attachments: Attachments) {
        self.details[inst].attachments = attachments;
    }

    pub fn set_origin(&mut self, inst: Inst, origin: Origin) {
        self.details[inst].origin = origin;
    }

    /// Records that `inst` now stands for the source at `span` too.
    pub fn add_span(&mut self, inst: Inst, span: Span) {
        self.merged_spans.entry(inst).or_default().push(span);
    }

    pub fn set_block_span(&mut self, block: Block, span: Span) {
        self.blocks[block].span = span;
    }

    pub fn set_name(&mut self, value: Value, name: Option<Name>) {
        match value {
            Value::Inst(inst) => self.details[inst].name = name,
            Value::Param(index) => self.params[index as usize].name = name,
            Value::Block(block) => self.blocks[block].name = name,
            Value::Const(_) | Value::Wrapper(_) => {}
        }
    }

    /// Gives `block` the next slot of [`addressed_blocks`](Self::addressed_blocks).
    pub fn take_address(&mut self, block: Block) {
        self.addressed_blocks.push(block);
    }
}

#[cfg(test)]
mod tests {
    use super::{InstData, InstEntry, Value};

    #[test]
    fn instructions_stay_small() {
        assert_eq!(size_of::<Value>(), 8);
        assert_eq!(size_of::<InstData>(), 20);
        assert_eq!(size_of::<InstEntry>(), 52);
    }
}
