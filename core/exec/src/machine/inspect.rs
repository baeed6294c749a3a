//! Lets the checker run a thread step by step, and look at it in between.

use irpad_ir::{GlobalId, Id, Inst};

use super::compute::poison_like;
use super::{Machine, Progress, Thread};
use crate::{Pointer, Stop, Val, World};

/// Where a thread is: the depth of its stack, and what runs next.
pub type Place = (usize, GlobalId, Inst);

/// All that a thread's future depends on, apart from memory.
#[derive(PartialEq)]
pub struct ThreadState(Vec<(GlobalId, Inst, [Vec<Val>; 2])>);

impl<'m> Machine<'m> {
    /// Runs one instruction.
    pub(crate) fn advance(
        &mut self,
        thread: &mut Thread<'m>,
        world: &mut dyn World,
    ) -> Result<Option<Progress>, Stop> {
        self.step(thread, world).map_err(|reason| thread.stop(*reason))
    }

    /// Gives a global an object of zeros that already exists. [`Machine::global`] then puts its
    /// initialiser there.
    pub(crate) fn initialise_later(&mut self, id: GlobalId, pointer: Pointer) {
        self.globals[id] = Some(pointer);
        self.uninitialised.push(id);
    }
}

impl Thread<'_> {
    pub(crate) fn place(&self) -> Option<Place> {
        self.frames.last().map(|frame| (self.frames.len(), frame.function, frame.inst))
    }

    pub(crate) fn state(&self) -> ThreadState {
        let frames = self.frames.iter();
        ThreadState(
            frames
                .map(|it| (it.function, it.inst, [it.values.clone(), it.arguments.clone()]))
                .collect(),
        )
    }

    /// The operands of the instruction that ran last, if it only computes or accesses memory.
    pub(crate) fn operands(&self) -> &[Val] {
        &self.operands
    }

    /// Makes an instruction of the innermost frame's block the next to run.
    pub(crate) fn go_back_to(&mut self, inst: Inst) {
        self.frames.last_mut().expect("a frame").inst = inst;
    }

    /// Replaces the value of an instruction of the innermost frame.
    pub(crate) fn poison(&mut self, inst: Inst) {
        if let Some(frame) = self.frames.last_mut() {
            frame.values[inst.index()] = poison_like(&frame.values[inst.index()]);
        }
    }
}
