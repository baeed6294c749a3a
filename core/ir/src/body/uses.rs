//! Operands, and the doubly linked use lists that run through them.

use std::iter::successors;
use std::ops::Range;

use super::{Body, Inst, Value};
use crate::{Id, Op};

id! {
    pub(super) struct Slot
}

/// One operand of one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use {
    pub user: Inst,
    pub index: usize,
}

/// An instruction's run of operand slots.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Slots {
    start: u32,
    length: u32,
    capacity: u32,
}

impl Slots {
    fn range(self) -> Range<usize> {
        self.start as usize..(self.start + self.length) as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    user: Inst,
    previous: Option<Slot>,
    next: Option<Slot>,
}

/// The first slots of a value's two lists. Constants have none.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct UseLists {
    uses: Option<Slot>,
    /// Mentions keep nothing alive: a value in a wrapper, a block in a phi.
    mentions: Option<Slot>,
}

/// Reading.
impl Body {
    #[inline]
    pub fn operands(&self, inst: Inst) -> &[Value] {
        &self.operands[self.insts[inst].slots.range()]
    }

    /// The uses of an instruction, a parameter or a block, newest first.
    pub fn uses(&self, value: Value) -> impl Iterator<Item = Use> {
        self.walk(self.lists(value).uses)
    }

    /// Where a wrapper holds a value, or a phi names a block.
    pub fn mentions(&self, value: Value) -> impl Iterator<Item = Use> {
        self.walk(self.lists(value).mentions)
    }

    pub fn is_used(&self, value: Value) -> bool {
        self.lists(value).uses.is_some()
    }

    fn walk(&self, first: Option<Slot>) -> impl Iterator<Item = Use> {
        successors(first, |slot| self.links[slot.index()].next).map(|slot| {
            let user = self.links[slot.index()].user;
            Use { user, index: slot.index() - self.insts[user].slots.start as usize }
        })
    }

    fn lists(&self, value: Value) -> UseLists {
        match value {
            Value::Inst(inst) | Value::Wrapper(inst) => self.insts[inst].uses,
            Value::Param(index) => self.params[index as usize].uses,
            Value::Block(block) => self.blocks[block].uses,
            Value::Const(_) => UseLists::default(),
        }
    }
}

/// Changing.
impl Body {
    pub fn set_operand(&mut self, inst: Inst, index: usize, value: Value) {
        let slot =
            self.insts[inst].slots.range().nth(index).expect("an operand of the instruction");
        self.unlink(slot);
        self.link(slot, value);
    }

    pub fn set_operands(&mut self, inst: Inst, operands: &[Value]) {
        self.truncate_operands(inst, 0);
        if operands.len() > self.insts[inst].slots.capacity as usize {
            self.allocate_slots(inst, operands.len());
        }
        let slots = &mut self.insts[inst].slots;
        slots.length = operands.len() as u32;
        for (slot, &value) in slots.range().zip(operands) {
            self.link(slot, value);
        }
    }

    /// Adds an operand in amortised constant time.
    pub fn push_operand(&mut self, inst: Inst, value: Value) {
        let Slots { length, capacity, .. } = self.insts[inst].slots;
        if length == capacity {
            let operands = self.operands(inst).to_vec();
            self.truncate_operands(inst, 0);
            self.allocate_slots(inst, (2 * operands.len()).max(4));
            self.set_operands(inst, &operands);
        }
        let slots = &mut self.insts[inst].slots;
        slots.length += 1;
        let slot = slots.range().end - 1;
        self.link(slot, value);
    }

    pub fn truncate_operands(&mut self, inst: Inst, length: usize) {
        for slot in self.insts[inst].slots.range().skip(length) {
            self.unlink(slot);
            self.insts[inst].slots.length -= 1;
        }
    }

    /// Makes every use and mention of `old` one of `new`.
    pub fn replace_all(&mut self, old: Value, new: Value) {
        let first = |lists: UseLists| lists.uses.or(lists.mentions);
        while let Some(slot) = first(self.lists(old)).filter(|_| old != new) {
            self.unlink(slot.index());
            self.link(slot.index(), new);
        }
    }

    fn allocate_slots(&mut self, inst: Inst, capacity: usize) {
        let start = self.operands.len();
        self.operands.resize(start + capacity, Value::Inst(inst));
        self.links.resize(start + capacity, Link { user: inst, previous: None, next: None });
        self.insts[inst].slots =
            Slots { start: start as u32, length: 0, capacity: capacity as u32 };
    }

    #[inline]
    fn link(&mut self, slot: usize, value: Value) {
        self.operands[slot] = value;
        let is_mention = match self.op(self.links[slot].user) {
            Op::Wrap { .. } => true,
            Op::Phi => matches!(value, Value::Block(_)),
            _ => false,
        };
        let Some(lists) = self.lists_mut(value) else { return };
        let first = if is_mention { &mut lists.mentions } else { &mut lists.uses };
        let next = first.replace(Slot::from_index(slot));
        (self.links[slot].previous, self.links[slot].next) = (None, next);
        if let Some(next) = next {
            self.links[next.index()].previous = Some(Slot::from_index(slot));
        }
    }

    fn unlink(&mut self, slot: usize) {
        let Link { previous, next, .. } = self.links[slot];
        let Some(lists) = self.lists_mut(self.operands[slot]) else { return };
        match previous {
            Some(previous) => self.links[previous.index()].next = next,
            None if lists.uses == Some(Slot::from_index(slot)) => lists.uses = next,
            None => lists.mentions = next,
        }
        if let Some(next) = next {
            self.links[next.index()].previous = previous;
        }
    }

    #[inline]
    fn lists_mut(&mut self, value: Value) -> Option<&mut UseLists> {
        match value {
            Value::Inst(inst) | Value::Wrapper(inst) => Some(&mut self.insts[inst].uses),
            Value::Param(index) => Some(&mut self.params[index as usize].uses),
            Value::Block(block) => Some(&mut self.blocks[block].uses),
            Value::Const(_) => None,
        }
    }
}
