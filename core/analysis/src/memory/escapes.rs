//! A local object cannot be written by others until its address escapes, even if it does later.

use irpad_ir::attributes::{AttrKind, CaptureComponents, Payload};
use irpad_ir::{Block, FunctionView, Inst, Intrinsic, Use, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Fuel, MemorySsa};
use crate::alias::escape::{captures, is_local_object, passes_address_on};

#[derive(Default)]
struct Exposure {
    /// The instructions that are given a pointer into the object, other than just to read.
    users: FxHashSet<Inst>,
    first_captures: FxHashMap<Block, Inst>,
    /// The blocks that may be entered after a capture.
    later_blocks: FxHashSet<Block>,
}

#[derive(Default)]
pub struct EarliestEscapes {
    known: FxHashMap<Value, Option<Exposure>>,
    fuel: Fuel,
}

impl EarliestEscapes {
    /// Whether `inst` is given no pointer to write `object` with, and runs before it could find one.
    pub fn is_out_of_reach(
        &mut self,
        f: FunctionView,
        states: &MemorySsa,
        object: Value,
        inst: Inst,
    ) -> bool {
        let find =
            || is_local_object(f, object).then(|| exposure(f, states, object, &mut self.fuel))?;
        let known = self.known.entry(object).or_insert_with(find).as_ref();
        known.zip(f.block_of(inst)).is_some_and(|(exposure, block)| {
            object != inst.into()
                && !exposure.users.contains(&inst)
                && !exposure.later_blocks.contains(&block)
                && exposure.first_captures.get(&block).is_none_or(|&it| states.is_before(inst, it))
                && f.module.intrinsic_call(f.body, inst) != Some(Intrinsic::Stackrestore)
        })
    }
}

fn exposure(
    f: FunctionView,
    states: &MemorySsa,
    object: Value,
    fuel: &mut Fuel,
) -> Option<Exposure> {
    fuel.start_walk();
    let (mut found, mut pointers, mut blocks) = (Exposure::default(), vec![object], Vec::new());
    while let Some(pointer) = pointers.pop() {
        for used in f.uses(pointer) {
            fuel.step()?;
            if only_lets_read(f, used) {
                continue;
            }
            let (is_new, block) = (found.users.insert(used.user), f.block_of(used.user)?);
            if passes_address_on(f.op(used.user)) {
                pointers.extend(is_new.then_some(Value::Inst(used.user)));
            } else if captures(f, used) {
                let first = found.first_captures.entry(block).or_insert(used.user);
                if states.is_before(used.user, *first) {
                    *first = used.user;
                }
                blocks.push(block);
            }
        }
    }
    while let Some(block) = blocks.pop() {
        for next in f.successors(block) {
            fuel.step()?;
            blocks.extend(found.later_blocks.insert(next).then_some(next));
        }
    }
    Some(found)
}

/// Whether a use is an argument that nothing may write through, during the call or after it.
fn only_lets_read(f: FunctionView, Use { user, index }: Use) -> bool {
    let count = f.module.call(f.body, user).map_or(0, |call| call.arguments.len());
    index.checked_sub(1).filter(|&place| place < count).is_some_and(|place| {
        let attribute = |kind| f.module.argument_attribute(f.body, user, place, kind);
        let keeps_only_reading = matches!(
            attribute(AttrKind::Captures),
            Some(Payload::Captures(info)) if !info.anywhere().contains(CaptureComponents::PROVENANCE)
        );
        attribute(AttrKind::ReadOnly).is_some()
            && attribute(AttrKind::Returned).is_none()
            && (keeps_only_reading || attribute(AttrKind::NoCapture).is_some())
    })
}
