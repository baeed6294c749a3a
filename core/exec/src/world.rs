//! What a machine asks of its surroundings. Interpreted code reaches nothing else.

use irpad_ir::{ApInt, GlobalId, Inst, Type};

use crate::machine::Machine;
use crate::stop::Outcome;
use crate::{Pointer, Val};

pub trait World {
    /// Runs a function that has no body and is not an intrinsic that the machine knows.
    fn call(&mut self, machine: &mut Machine, call: &Call) -> Outcome<Reply>;

    /// Is told of each instruction that has given a value, if [`Machine::observed`] is set.
    fn computed(&mut self, _machine: &Machine, _function: GlobalId, _inst: Inst, _value: &Val) {}
}

pub struct Call<'a> {
    pub caller: GlobalId,
    pub inst: Inst,
    pub callee: GlobalId,
    pub arguments: &'a [Val],
    pub argument_types: &'a [Type],
    pub result_type: Type,
}

pub enum Reply {
    Return(Val),
    /// Gives this result, and suspends the thread after the call, as a barrier does.
    Pause(Val),
}

/// A point at which the IR allows more than one behaviour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// `freeze` fixed some bits. Trying every value tries every behaviour.
    Freeze,
    /// An operation fixed some undef bits. Later uses of its result might have seen others, so
    /// trying every value does not try every behaviour.
    Undef,
    /// A NaN was made, whose sign and payload are partly free.
    NanPayload,
    /// The address of an alloca or a heap block had an effect.
    Address,
    /// Fast-math flags, `!fpmath` or an inexact function allowed another result.
    Rounding,
    /// `llvm.objectsize`, `strcmp` or their like answered, and an optimiser may answer otherwise.
    Knowledge,
}

/// The choices of one run.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    /// What to choose for [`Choice::Freeze`] and [`Choice::Undef`], in order. After these, zero.
    pub script: Vec<ApInt>,
    /// The bits that were open at each of those choices so far.
    pub open_bits: Vec<ApInt>,
    /// Each kind of choice that was made.
    pub kinds: Vec<Choice>,
}

/// A run may freeze for ever, and a checker can vary only so much.
const MOST_RECORDED: usize = 1 << 12;

impl Choices {
    pub fn note(&mut self, kind: Choice) {
        if !self.kinds.contains(&kind) {
            self.kinds.push(kind);
        }
    }

    /// A value with no bits set outside `open`.
    pub fn choose(&mut self, kind: Choice, open: &ApInt) -> ApInt {
        let scripted =
            self.script.get(self.open_bits.len()).map(|bits| bits.resize(open.width()).and(open));
        if self.open_bits.len() < MOST_RECORDED {
            self.note(kind);
            self.open_bits.push(open.clone());
        } else {
            self.note(Choice::Undef);
        }
        scripted.unwrap_or_else(|| ApInt::zero(open.width()))
    }
}

/// One read or write, as [`Memory::log`](crate::memory::Memory::log) records it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Touch {
    /// With the provenance of the object that it reached.
    pub pointer: Pointer,
    pub size: u64,
    pub is_write: bool,
    pub volatile: bool,
}
