//! What a machine asks of its surroundings. Interpreted code reaches nothing else.

use irpad_ir::attributes::AttrView;
use irpad_ir::{ApInt, CallSite, Const, GlobalId, Inst, Module, Type};

use crate::machine::{Machine, Thread};
use crate::stop::Outcome;
use crate::{Pointer, Val};

pub trait World {
    /// Runs a function that has no body and is not an intrinsic that the machine knows.
    fn call(&mut self, machine: &mut Machine, call: &Call) -> Outcome<Reply>;

    /// Is told of each instruction that has given a value, if [`Machine::observed`] is set.
    fn computed(&mut self, _machine: &Machine, _function: GlobalId, _inst: Inst, _value: &Val) {}
}

pub struct Call<'a> {
    /// It is at the call.
    pub thread: &'a Thread<'a>,
    pub caller: GlobalId,
    pub inst: Inst,
    pub site: &'a CallSite,
    pub callee: Callee,
    pub arguments: &'a [Val],
    pub argument_types: &'a [Type],
    pub result_type: Type,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    Function(GlobalId),
    /// Whatever code is at an address that belongs to no function of the module.
    Address(Pointer),
    InlineAsm(Const),
}

pub enum Reply {
    Return(Val),
    Unwind(Exception),
    /// Suspends the thread, as a barrier does. When it runs on it makes the call again.
    Pause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exception {
    pub address: u64,
    /// The address that a `catch` clause must name to match it.
    pub type_info: u64,
}

impl Callee {
    pub fn function(self) -> Option<GlobalId> {
        if let Self::Function(id) = self { Some(id) } else { None }
    }
}

impl Call<'_> {
    /// Empty unless the callee is a function with a name.
    pub fn name<'m>(&self, module: &'m Module) -> &'m [u8] {
        self.callee.function().map_or(&[], |id| module.global_name(id))
    }

    pub fn attributes<'m>(&self, module: &'m Module) -> AttrView<'m> {
        module.attributes_of_call(self.callee.function(), self.site.attributes)
    }
}

/// A point at which the IR allows more than one behaviour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// `freeze` fixed some bits. Trying every value tries every behaviour.
    Freeze,
    /// An operation fixed some undef bits. Later uses of its result might have seen others, so
    /// trying every value does not try every behaviour.
    Undef,
    /// `nsz` let a zero have either sign. Trying both tries every behaviour.
    ZeroSign,
    /// A NaN was made, whose sign and payload are partly free.
    NanPayload,
    /// The address of an alloca or a heap block had an effect, or that of null in another space.
    Address,
    /// Fast-math flags, `!fpmath` or an inexact function allowed another result.
    Rounding,
    /// `llvm.objectsize`, `strcmp` or their like answered, or an exception passed a pad by. An
    /// optimiser may decide otherwise.
    Knowledge,
}

/// The choices of one run.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    /// What to choose for `freeze`, undef and the sign of a zero, in order. After these, zero.
    pub script: Vec<ApInt>,
    /// The bits that were open at each of those choices so far.
    pub open_bits: Vec<ApInt>,
    /// Each kind of choice that was made.
    pub kinds: Vec<Choice>,
}

/// A run may freeze for ever, and a checker can vary only so much.
const MAX_RECORDED: usize = 1 << 12;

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
        if self.open_bits.len() < MAX_RECORDED {
            self.note(kind);
            self.open_bits.push(open.clone());
        } else {
            self.note(Choice::Undef);
        }
        scripted.unwrap_or_else(|| ApInt::zero(open.width()))
    }
}

/// One read or write, as [`Memory::log`](crate::memory::Memory::log) records it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Touch {
    /// With the provenance of the object that it reached, if it did.
    pub pointer: Pointer,
    pub size: u64,
    pub is_write: bool,
    pub volatile: bool,
}
