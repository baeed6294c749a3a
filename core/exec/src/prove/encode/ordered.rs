//! Volatile and atomic instructions, which are events like the calls of unknown functions.

use irpad_ir::attributes::{CaptureInfo, Location, MemoryEffects};
use irpad_ir::{Body, Inst, ModRef, Op, Ordering};

use super::access::is_aligned;
use super::external::{Signature, Unknown};
use super::{Encoder, Typed};
use crate::prove::budget::Result;
use crate::prove::scalar::Lanes;

pub fn is_ordered(op: Op) -> bool {
    matches!(op, Op::Fence { .. }) || op.access().is_some_and(|it| !it.is_simple())
}

impl<'t> Encoder<'_, 't> {
    pub(super) fn ordered(
        &mut self,
        body: &Body,
        inst: Inst,
        operands: &[Typed<'t>],
    ) -> Result<Lanes<'t>> {
        let (module, op) = (self.module, body.op(inst));
        let (address, detail) = match op {
            Op::Store(_) => (1, String::new()),
            Op::AtomicRmw(operation, _) => (0, format!("{operation:?}")),
            Op::CmpXchg { failure, weak, .. } => (0, format!("{failure:?} {weak}")),
            _ => (0, String::new()),
        };
        let (is_volatile, ordering, scope) = match op {
            Op::Fence { ordering, scope } => (false, Some(ordering), scope),
            _ => op.access().map(|it| (it.volatile, it.ordering, it.scope)).expect("an access"),
        };
        if let Some(access) = op.access() {
            let pointer = operands[address].lanes[0];
            self.demand(pointer)?;
            self.undefined_if(!is_aligned(pointer.bits, access.align));
        }
        let shapes = operands.iter().map(|it| self.shape(it.ty)).collect::<Result<Vec<_>>>()?;
        let (result, scope) = (self.shape(body.ty(inst))?, scope.map(|name| &module.names[name]));
        let signature = Signature {
            operands: operands.iter().flat_map(|it| it.lanes.clone()).collect(),
            interface: format!(
                "{} {detail} {is_volatile} {ordering:?} {scope:?} {shapes:?} {result:?}",
                op.keyword()
            ),
            callee: None,
            copied: Vec::new(),
            limits: Vec::new(),
            tag: self.tag_of(module.alias_tags(body.attachments(inst)), false)?,
        };
        let describe = |(index, operand): (usize, &Typed<'t>)| match index == address {
            true => (operand.clone(), ModRef::all(), CaptureInfo::NONE),
            false => (operand.clone(), ModRef::empty(), CaptureInfo::ALL),
        };
        let is_relaxed = matches!(ordering, None | Some(Ordering::Unordered | Ordering::Monotonic))
            && !matches!(op, Op::CmpXchg { .. });
        let memory = match is_relaxed {
            true => MemoryEffects::only(Location::Argument, ModRef::all()),
            false => MemoryEffects::UNKNOWN,
        };
        let arguments = operands.iter().enumerate().map(describe).collect();
        self.call_unknown(Unknown::event(
            signature,
            memory,
            arguments,
            ((*result).clone(), body.ty(inst)),
        ))
    }
}
