//! The interpreter: LangRef's semantics, one instruction at a time.
//!
//! Frames live on the heap, so a program's recursion is bounded by its memory and not by ours.

mod access;
mod attributes;
mod calls;
mod compute;
mod constants;
mod control;
mod costs;
pub(crate) mod floats;
mod inspect;
mod integers;
mod intrinsics;
mod plain;
mod pointers;
mod rewriting;
mod semantics;
mod unwind;
mod varargs;

use std::borrow::Cow;

use irpad_ir::{Block, Body, Const, GlobalId, Id, IdMap, Inst, Intrinsic, Module, Op, Type, Value};
use rustc_hash::FxHashMap;

pub(crate) use self::inspect::{Place, ThreadState};
use crate::memory::Memory;
use crate::stop::{Outcome, Reason, Stop, unsupported};
use crate::world::{Choices, Exception, Touch, World};
use crate::{ObjectId, Pointer, Val};
pub use intrinsics::Application;
pub use pointers::Window;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// An instruction is a step, and more if it handles many bytes or lanes.
    pub steps: u64,
    /// Of objects and frames together.
    pub bytes: u64,
}

/// The state that the threads of one run share.
pub struct Machine<'m> {
    pub module: &'m Module,
    pub memory: Memory,
    pub choices: Choices,
    pub steps_left: u64,
    /// Whether to tell the world of each value that is computed.
    pub observed: bool,
    /// Whether nothing is linked to the module, so that a variable that it only declares is not there.
    pub is_whole_program: bool,
    /// Whether to go on when an address lacks the alignment that is claimed for it.
    pub forgives_misalignment: bool,
    /// The first instruction for which that was done.
    pub first_misaligned: Option<(GlobalId, Inst)>,
    /// Whether an undef lane of a shuffle's mask gives undef, as up to LLVM 16, and not poison.
    pub shuffles_undef: bool,
    /// Whether `memcpy` or its like has moved a byte of poison.
    pub has_copied_poison: bool,
    pub running: Option<(GlobalId, Inst)>,
    /// The address of each global that has been needed so far. One that is set before the run
    /// keeps the object, and the contents, that it was given.
    pub globals: IdMap<GlobalId, Option<Pointer>>,
    pub windows: Vec<Window>,
    /// Globals that have an object, but not yet their initialiser in it.
    uninitialised: Vec<GlobalId>,
    constants: IdMap<Const, Option<Val>>,
    /// Which intrinsic each function is, once its name has been looked up.
    intrinsics: IdMap<GlobalId, Option<Option<Intrinsic>>>,
    /// Whether each alloca that has run waits for a `llvm.lifetime.start`.
    starts_dead: FxHashMap<(GlobalId, Inst), bool>,
    frame_sizes: IdMap<GlobalId, Option<u64>>,
    weights: IdMap<Type, Option<u64>>,
    alias_depth: u32,
    /// Of the results of reassociable operations, by the bits of their magnitudes as doubles.
    spans: FxHashMap<u64, rewriting::Span>,
}

/// A call stack.
pub struct Thread<'m> {
    frames: Vec<Frame<'m>>,
    /// Kept from instruction to instruction for its memory.
    operands: Vec<Val>,
    /// Those that have been thrown. The one that a landing pad gets is last.
    exceptions: Vec<Exception>,
}

struct Frame<'m> {
    function: GlobalId,
    body: &'m Body,
    block: Block,
    /// What runs next; in a caller, its call.
    inst: Inst,
    values: Vec<Val>,
    /// Those beyond the parameters are the variable ones.
    arguments: Vec<Val>,
    stack_objects: Vec<ObjectId>,
    /// Where `llvm.va_start` has put the variable arguments.
    argument_areas: Vec<ObjectId>,
}

pub enum Progress {
    Returned(Val),
    /// The world paused the thread. It can be run on.
    Paused,
}

impl<'m> Machine<'m> {
    pub fn new(module: &'m Module, limits: Limits) -> Self {
        Self {
            module,
            memory: Memory::new(limits.bytes),
            choices: Choices::default(),
            steps_left: limits.steps,
            observed: false,
            forgives_misalignment: false,
            first_misaligned: None,
            shuffles_undef: module.dialect().shuffles_undef(),
            has_copied_poison: false,
            running: None,
            is_whole_program: false,
            globals: IdMap::default(),
            windows: Vec::new(),
            uninitialised: Vec::new(),
            constants: IdMap::default(),
            intrinsics: IdMap::default(),
            starts_dead: FxHashMap::default(),
            frame_sizes: IdMap::default(),
            weights: IdMap::default(),
            alias_depth: 0,
            spans: FxHashMap::default(),
        }
    }

    /// A thread that is about to run a defined function.
    pub fn start(&mut self, function: GlobalId, arguments: Vec<Val>) -> Result<Thread<'m>, Stop> {
        let mut thread =
            Thread { frames: Vec::new(), operands: Vec::new(), exceptions: Vec::new() };
        match self.enter(&mut thread, function, arguments) {
            Ok(()) => Ok(thread),
            Err(reason) => Err(thread.stop(*reason)),
        }
    }

    pub fn run(
        &mut self,
        thread: &mut Thread<'m>,
        world: &mut dyn World,
    ) -> Result<Progress, Stop> {
        let mut phis = Vec::new();
        loop {
            let frame = thread.frames.last_mut().expect("a thread that has not returned");
            self.memory.missed = None;
            let ran = if self.observed { Ok(()) } else { self.run_plain(frame, &mut phis) };
            match ran.and_then(|()| self.step(thread, world)) {
                Ok(None) => {}
                Ok(Some(progress)) => return Ok(progress),
                Err(reason) => return Err(thread.stop(self.unless_device_memory(*reason))),
            }
        }
    }

    /// A volatile access may use any address, and outside address space 0 null is one like any other.
    fn unless_device_memory(&self, reason: Reason) -> Reason {
        match (&reason, self.missed_memory()) {
            (
                Reason::Undefined(_),
                Some(Touch { pointer: Pointer { object: None, address, .. }, volatile, .. }),
            ) if volatile || address == 0 => Reason::Unsupported(format!(
                "memory at {address:#x}, which only the target can have"
            )),
            _ => reason,
        }
    }

    /// Empty if the module names no target.
    pub fn triple(&self) -> Cow<'m, str> {
        String::from_utf8_lossy(self.module.triple())
    }

    #[inline]
    pub fn spend(&mut self, steps: u64) -> Outcome<()> {
        self.steps_left = self.steps_left.checked_sub(steps).ok_or(Reason::OutOfSteps)?;
        Ok(())
    }

    #[inline]
    fn step(
        &mut self,
        thread: &mut Thread<'m>,
        world: &mut dyn World,
    ) -> Outcome<Option<Progress>> {
        self.spend(1)?;
        let Thread { frames, operands, exceptions, .. } = thread;
        let frame = frames.last_mut().expect("a thread that has not returned");
        let (body, inst) = (frame.body, frame.inst);
        self.running = Some((frame.function, inst));
        let data = body.data(inst);
        let value = match data.op {
            Op::Br | Op::Switch | Op::IndirectBr | Op::Unreachable => {
                let target = self.target(frame)?;
                return self.jump(frame, target, operands, world).map(|()| None);
            }
            Op::Ret => return self.leave(thread, world),
            Op::Call(_) | Op::Invoke(_) => return self.call(thread, world),
            Op::Resume => return self.resume(thread, world).map(|()| None),
            Op::LandingPad { .. } => self.landing_pad(frame, exceptions.last().copied())?,
            op if op.is_terminator() || op.is_exception_pad() => {
                return unsupported(format!("the instruction '{}'", op.keyword()));
            }
            op => {
                operands.clear();
                for &operand in body.operands(inst) {
                    operands.push(self.operand(frame, operand)?);
                }
                match op {
                    Op::Alloca { .. } => self.alloca(frame, &operands[0])?,
                    Op::Load(_) | Op::Store(_) | Op::CmpXchg { .. } | Op::AtomicRmw(..) => {
                        self.access(body, inst, operands)?
                    }
                    Op::Fence { .. } => Val::void(),
                    Op::VaArg => self.next_argument(data.ty, &operands[0])?,
                    _ => {
                        let first = self.module.type_of(body, body.operands(inst)[0]);
                        let value = self.compute(data, first, operands)?;
                        if self.module.types.float_kind(self.module.types.scalar(data.ty)).is_some()
                        {
                            self.note_accuracy(body, inst);
                        }
                        value
                    }
                }
            }
        };
        self.finish(frame, value, world);
        Ok(None)
    }

    #[inline(always)]
    fn operand(&mut self, frame: &Frame, operand: Value) -> Outcome<Val> {
        let value = match operand {
            Value::Inst(inst) => frame.values[inst.index()].clone(),
            Value::Param(index) => frame.arguments[index as usize].clone(),
            Value::Const(constant) => self.constant(constant)?,
            Value::Block(_) | Value::Wrapper(_) => return Ok(Val::void()),
        };
        if !matches!(&value, Val::Bits(bits) if bits.width() <= 128) {
            self.pay_for(self.module.type_of(frame.body, operand))?;
        }
        Ok(value)
    }

    /// Gives the running instruction its value, and moves on to the next in the block.
    #[inline]
    fn finish(&mut self, frame: &mut Frame, value: Val, world: &mut dyn World) {
        let inst = frame.inst;
        self.define(frame, inst, value, world);
        frame.inst = frame.body.following(inst).next().unwrap_or(inst);
    }

    #[inline(always)]
    fn define(&mut self, frame: &mut Frame, inst: Inst, value: Val, world: &mut dyn World) {
        if self.observed && frame.body.ty(inst) != Type::VOID {
            world.computed(self, frame.function, inst, &value);
        }
        frame.values[inst.index()] = value;
    }
}

impl Thread<'_> {
    /// The instruction that is running or has paused, and then the calls that led to it.
    pub fn calls(&self) -> impl Iterator<Item = (GlobalId, Inst)> {
        self.frames.iter().rev().map(|frame| (frame.function, frame.inst))
    }

    /// The allocas of the function that is running, and its `byval` copies.
    pub fn stack_objects(&self) -> &[ObjectId] {
        self.frames.last().map_or(&[], |frame| &frame.stack_objects)
    }

    pub fn stop(&self, reason: Reason) -> Stop {
        Stop { reason, stack: self.calls().collect() }
    }
}
