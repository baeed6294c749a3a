//! What a call promises, and which of that the checker cannot hold it to.

use irpad_ir::attributes::AttrKind;
use irpad_ir::{Body, Inst, Module, Op, TailKind, Value};

use super::{Survey, Traits, sample};
use crate::check::effects::{Claims, Effects, Rights};

impl Survey {
    pub(super) fn note_call(&mut self, module: &Module, body: &Body, inst: Inst) {
        let Some(call) = module.call(body, inst) else { return };
        let callee = call.callee.as_const().and_then(|constant| module.as_global(constant));
        let name = callee.map_or(&[][..], |id| module.global_name(id));
        if [&b"llvm.copysign"[..], b"llvm.is.fpclass"].iter().any(|it| name.starts_with(it)) {
            self.traits |= Traits::READS_FLOAT_BITS;
        }
        if name.starts_with(b"llvm.invariant.start") {
            self.leave_out("calls llvm.invariant.start");
        }
        let is_local = |&argument: &Value| points_into_frame(module, body, argument);
        if call.site.tail.is_some_and(|tail| tail != TailKind::NoTail)
            && call.arguments.iter().any(is_local)
        {
            self.leave_out("gives an alloca to a tail call");
        }
        let at_site = Claims::of_site(module, None, call.site.attributes);
        match callee.map(|id| module.body(id)) {
            Some(Some(callee)) if could_break(module, callee, at_site) => {
                self.leave_out("has attributes on a call of a defined function");
            }
            Some(Some(_)) => {}
            _ if name.starts_with(b"llvm.mem") => {
                let is_barred = !at_site.effects().contains(Effects::ARGUMENTS)
                    || !at_site.rights(0).contains(Rights::WRITE)
                    || !at_site.rights(1).contains(Rights::READ);
                if is_barred {
                    self.leave_out("has attributes that limit a memory intrinsic");
                }
            }
            _ => {
                let is_intrinsic = callee.and_then(|id| module.intrinsic(id)).is_some();
                self.asks_the_world |= !is_intrinsic && body.is_used(inst.into());
                if let Some(space) = module.types.address_space(body.ty(inst)) {
                    sample(&mut self.returned_spaces, &space);
                    self.traits |= Traits::ALLOCATES;
                }
                if !name.starts_with(b"llvm.") && !call.site.bundles.is_empty() {
                    self.leave_out("has an operand bundle");
                }
            }
        }
    }
}

/// Whether the body might do something that these attributes rule out.
pub fn could_break(module: &Module, body: &Body, claims: Claims) -> bool {
    let is_pointer = |value| module.types.address_space(module.type_of(body, value)).is_some();
    let only_computes = |inst: Inst| {
        let is_intrinsic = module.direct_callee(body, inst).and_then(|id| module.intrinsic(id));
        !body.operands(inst).iter().skip(is_intrinsic.is_some().into()).any(|&it| is_pointer(it))
    };
    claims.first_param_with(AttrKind::Returned).is_some()
        || claims.restrict_anything() && !body.all_insts().all(only_computes)
}

fn points_into_frame(module: &Module, body: &Body, mut value: Value) -> bool {
    // Unreachable code may define a value by itself.
    for _ in 0..16 {
        let Value::Inst(inst) = value else { break };
        match body.op(inst) {
            Op::Alloca { .. } => return true,
            Op::Gep { .. } | Op::Cast(_) => value = body.operands(inst)[0],
            _ => break,
        }
        if module.types.address_space(body.ty(inst)).is_none() {
            break;
        }
    }
    false
}
