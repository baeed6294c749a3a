//! The instructions that are yet to be looked at, and the edits that add to them.

use std::collections::VecDeque;

use irpad_ir::{Editor, IdMap, Inst, Op, Value};

use crate::transform::dead::is_dead;

const MAX_URGENT_OPERANDS: usize = 16;

pub struct Worklist {
    queue: VecDeque<Inst>,
    is_queued: IdMap<Inst, bool>,
    /// Values that have just lost a use.
    released: Vec<Inst>,
}

impl Worklist {
    pub fn with_room_for(f: &Editor, length: usize) -> Self {
        let queue = VecDeque::with_capacity(length);
        Self { queue, is_queued: f.inst_map(), released: Vec::new() }
    }

    pub fn push_back(&mut self, inst: Inst) {
        if !std::mem::replace(&mut self.is_queued[inst], true) {
            self.queue.push_back(inst);
        }
    }

    /// What has had its turn goes next, as in LLVM. A wide instruction waits for the rest, or each
    /// of its operands might bring it back.
    pub fn push(&mut self, f: &Editor, inst: Inst) {
        if self.is_queued[inst] || f.operands(inst).len() > MAX_URGENT_OPERANDS {
            self.push_back(inst);
        } else {
            self.push_front(inst);
        }
    }

    pub fn push_operands(&mut self, f: &Editor, inst: Inst) {
        f.operands(inst).iter().filter_map(|it| it.as_inst()).for_each(|it| self.push(f, it));
    }

    /// Makes `inst` the next, so that its users see it in its final form.
    pub fn push_front(&mut self, inst: Inst) {
        self.is_queued[inst] = true;
        self.queue.push_front(inst);
    }

    pub fn push_users(&mut self, f: &Editor, inst: Inst) {
        f.uses(inst.into()).for_each(|found| self.push(f, found.user));
    }

    pub fn pop(&mut self) -> Option<Inst> {
        let inst = self.queue.pop_front()?;
        self.is_queued[inst] = false;
        Some(inst)
    }

    pub fn set_operand(&mut self, f: &mut Editor, inst: Inst, index: usize, value: Value) {
        let old = f.operands(inst)[index];
        if old != value {
            f.set_operand(inst, index, value);
            self.released.extend(old.as_inst());
            self.push(f, inst);
        }
    }

    pub fn replace(&mut self, f: &mut Editor, inst: Inst, value: Value) {
        self.push_users(f, inst);
        f.replace_all(inst.into(), value);
        self.erase(f, inst);
    }

    /// What still uses `inst` gets poison.
    pub fn erase(&mut self, f: &mut Editor, inst: Inst) {
        self.push_users(f, inst);
        self.released.extend(f.operands(inst).iter().filter_map(|operand| operand.as_inst()));
        f.remove(inst);
    }

    /// Erases what the edits have left dead. What is left with one use may now match a `once`.
    #[inline]
    pub fn sweep(&mut self, f: &mut Editor) {
        while let Some(inst) = self.released.pop() {
            if f.block_of(inst).is_none() {
                continue;
            }
            if is_dead(f, inst) {
                self.erase(f, inst);
            } else if f.uses(inst.into()).nth(1).is_none() {
                self.push_users(f, inst);
                self.push(f, inst);
            } else if matches!(f.op(inst), Op::Alloca { .. } | Op::Call(_))
                && f.uses(inst.into()).nth(MAX_URGENT_OPERANDS).is_none()
            {
                // An allocation may have lost its last reader.
                self.push(f, inst);
            }
        }
    }
}
