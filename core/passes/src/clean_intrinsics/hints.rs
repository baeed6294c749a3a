//! The intrinsics that only speak to the optimiser, or ask what it knows.

use irpad_ir::{Flags, InstData, Module, Use, Value};

use super::call::IntrinsicCall;

pub fn zero(call: &mut IntrinsicCall) -> Value {
    let ty = call.result;
    call.module.const_zero(ty).into()
}

/// What `llvm.objectsize` gives when nothing is known.
pub fn unknown_size(call: &mut IntrinsicCall) -> Value {
    let (ty, wants_minimum) = (call.result, call.immediate(1) != 0);
    call.int(ty, if wants_minimum { 0 } else { -1 })
}

/// The fence's users lose the right to look through their operands, which the fence denied them.
pub fn arithmetic_fence(call: &mut IntrinsicCall) -> Value {
    for Use { user, .. } in call.uses(call.inst.into()).collect::<Vec<_>>() {
        let flags = call.flags(user) - (Flags::REASSOC | Flags::CONTRACT | Flags::ARCP);
        let data = InstData { flags, ..call.data(user) };
        call.set_data(user, data);
    }
    call.arguments[0]
}

/// `!invariant.group` holds only between the barriers, so it goes with them.
pub fn forget_invariant_groups(module: &mut Module) {
    for function in module.definitions() {
        let mut f = module.edit(function);
        f.retain_attachments(|module, it| &module.names[it.kind] != b"invariant.group");
    }
}
