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
        let slots = &mut self.insts[inst].slots;
        if operands.len() > slots.capacity as usize {
            return self.append_operands(inst, operands);
        }
        slots.length = operands.len() as u32;
        for (slot, &value) in slots.range().zip(operands) {
            self.link(slot, value);
        }
    }

    /// Gives `inst`, which has no operands, these in new slots.
    #[inline]
    pub(super) fn append_operands(&mut self, inst: Inst, operands: &[Value]) {
        let (start, length) = (self.operands.len(), operands.len() as u32);
        let entry = &mut self.insts[inst];
        entry.slots = Slots { start: start as u32, length, capacity: length };
        let op = entry.data.op;
        for (slot, &value) in (start..).zip(operands) {
            let next = self.put_first(slot, op, value);
            self.operands.push(value);
            self.links.push(Link { user: inst, previous: None, next });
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

    fn link(&mut self, slot: usize, value: Value) {
        self.operands[slot] = value;
        let user = self.links[slot].user;
        let next = self.put_first(slot, self.op(user), value);
        self.links[slot] = Link { user, previous: None, next };
    }

    /// Makes `slot` the head of the right list of `value`, and gives the head that was.
    #[inline(always)]
    fn put_first(&mut self, slot: usize, user: Op, value: Value) -> Option<Slot> {
        let is_mention = matches!((user, value), (Op::Wrap { .. }, _) | (Op::Phi, Value::Block(_)));
        self.note_edge(user, value);
        let lists = self.lists_mut(value)?;
        let first = if is_mention { &mut lists.mentions } else { &mut lists.uses };
        let next = first.replace(Slot::from_index(slot))?;
        self.links[next.index()].previous = Some(Slot::from_index(slot));
        Some(next)
    }

    fn unlink(&mut self, slot: usize) {
        let Link { user, previous, next } = self.links[slot];
        self.note_edge(self.op(user), self.operands[slot]);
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
    fn note_edge(&mut self, user: Op, operand: Value) {
        if matches!(operand, Value::Block(_)) && user.is_terminator() {
            self.forget_analyses();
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
