//! What the checker notes of a run, instruction by instruction.

use irpad_ir::metadata::Attachments;
use irpad_ir::{Block, CastOp, GlobalId, Inst, Name, Op, Ordering};
use rustc_hash::FxHashSet;

use crate::machine::Place;
use crate::memory::Storage;
use crate::world::Touch;
use crate::{Byte, Machine, Thread, Val};

/// A call or a terminator that has run, and so has all before it in its block. With a block, the
/// terminator went there.
pub type Milestone = (GlobalId, Inst, Option<Block>);

#[derive(Default)]
pub struct Observations {
    pub coverage: FxHashSet<Milestone>,
    /// Those of allocas are left out, unless they have metadata.
    pub accesses: Vec<(Touch, Attachments)>,
    pub ordered: Vec<OrderedAccess>,
    /// The arguments whose address was looked at, and whether only to compare it with null.
    pub address_uses: FxHashSet<(usize, bool)>,
    /// Whether it wanted memory that other inputs might have had.
    pub has_missed_memory: bool,
}

/// A volatile or atomic access, or a fence.
pub struct OrderedAccess {
    pub touch: Option<Touch>,
    pub is_on_stack: bool,
    pub written: Vec<Byte>,
    /// With the `syncscope`.
    pub ordering: Option<(Ordering, Option<Name>)>,
    /// The calls with side effects that came before it.
    pub calls_before: usize,
}

impl Observations {
    /// After the instruction at `place` has run.
    pub fn note(
        &mut self,
        machine: &mut Machine,
        thread: &Thread,
        place: Place,
        calls_before: usize,
    ) {
        let (depth, function, inst) = place;
        let body = machine.module.body(function).expect("a function that is running");
        let op = body.op(inst);
        self.has_missed_memory |= machine.missed_memory().is_some();
        if op.is_terminator() || op.call_site().is_some() {
            self.coverage.insert((function, inst, None));
        }
        if let Some((now, _, next)) = thread.place().filter(|_| op.is_terminator())
            && now == depth
            && (next != inst || op == Op::Br)
        {
            self.coverage.insert((function, inst, body.block_of(next)));
        }
        match op {
            Op::ICmp(_) | Op::Cast(CastOp::PtrToInt | CastOp::PtrToAddr) => {
                self.note_addresses(thread.operands())
            }
            Op::Fence { ordering, scope } => {
                let (ordering, written) = (Some((ordering, scope)), Vec::new());
                self.ordered.push(OrderedAccess {
                    touch: None,
                    is_on_stack: false,
                    written,
                    ordering,
                    calls_before,
                });
            }
            _ => {}
        }
        let ordering = op.access().and_then(|access| Some((access.ordering?, access.scope)));
        let mut log = machine.memory.log.take().unwrap_or_default();
        for touch in log.drain(..) {
            let object = touch.pointer.object.and_then(|id| machine.memory.object(id));
            let is_on_stack = object.is_some_and(|object| object.storage == Storage::Stack);
            if !is_on_stack || body.attachments(inst) != Attachments::NONE {
                self.accesses.push((touch, body.attachments(inst)));
            }
            if touch.volatile || ordering.is_some() && !is_on_stack {
                let bytes =
                    machine.memory.peek(touch.pointer, touch.size).filter(|_| touch.is_write);
                let written = bytes.unwrap_or_default().to_vec();
                self.ordered.push(OrderedAccess {
                    touch: Some(touch),
                    is_on_stack,
                    written,
                    ordering,
                    calls_before,
                });
            }
        }
        machine.memory.log = Some(log);
    }

    pub fn touches(&self) -> impl Iterator<Item = Touch> + Clone {
        self.accesses.iter().map(|access| access.0)
    }

    /// To compare two pointers of one basis tells nothing of where they are.
    fn note_addresses(&mut self, operands: &[Val]) {
        let basis =
            |value: &Val| if let Val::Pointer(it) = value { it.basis.index() } else { None };
        if !matches!(operands, [a, b] if basis(a) == basis(b)) {
            let is_null_test =
                operands.iter().any(|it| matches!(it, Val::Pointer(it) if it.address == 0));
            self.address_uses
                .extend(operands.iter().filter_map(basis).map(|at| (at, is_null_test)));
        }
    }
}
