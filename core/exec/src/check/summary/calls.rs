//! What a call claims, and which of that the checker cannot hold it to.

use irpad_ir::attributes::{AttrKind, AttrView, CaptureInfo, MemoryEffects};
use irpad_ir::{Body, Inst, Intrinsic, Module, Op, TailKind, Value};

use super::{Summary, Traits};

impl Summary {
    pub(super) fn note_call(&mut self, module: &Module, body: &Body, inst: Inst) {
        use Intrinsic::*;
        let Some(call) = module.call(body, inst) else { return };
        let callee = call.callee.as_const().and_then(|constant| module.as_global(constant));
        let (intrinsic, definition) =
            (module.intrinsic_call(body, inst), callee.and_then(|id| module.body(id)));
        let at_site = module.attributes_of_call(None, call.site.attributes);
        match intrinsic {
            Some(Copysign | IsFpclass) => self.traits |= Traits::READS_FLOAT_BITS,
            Some(NoaliasScopeDecl) => self.traits |= Traits::DECLARES_SCOPES,
            Some(InvariantStart) => self.leave_out("calls llvm.invariant.start"),
            Some(Memcpy | MemcpyInline | Memmove | Memset | MemsetInline) => {
                let copies = !matches!(intrinsic, Some(Memset | MemsetInline));
                self.copy_count += usize::from(copies);
                if !at_site.access(0).writes() || copies && !at_site.access(1).reads() {
                    self.leave_out("has attributes that limit a memory intrinsic");
                }
            }
            Some(_) => {}
            None if definition.is_some_and(|callee| could_break(module, callee, at_site)) => {
                self.leave_out("has attributes on a call of a defined function");
            }
            None if definition.is_some() => {}
            None => {
                self.asks_the_world = true;
                if module.types.address_space(body.ty(inst)).is_some() {
                    self.traits |= Traits::ALLOCATES;
                }
                if !call.site.bundles.is_empty() {
                    self.leave_out("has an operand bundle");
                }
            }
        }
        let is_local = |&argument: &Value| points_into_frame(module, body, argument);
        if call.site.tail.is_some_and(|tail| tail != TailKind::NoTail)
            && (intrinsic.is_some() || definition.is_some())
            && call.arguments.iter().any(is_local)
        {
            self.leave_out("gives an alloca to a tail call");
        }
    }
}

/// Whether the body might do something that these attributes rule out.
pub fn could_break(module: &Module, body: &Body, attributes: AttrView) -> bool {
    let is_pointer = |value| module.types.address_space(module.type_of(body, value)).is_some();
    let only_computes = |inst: Inst| {
        let is_intrinsic = module.intrinsic_call(body, inst).is_some();
        !body.operands(inst).iter().skip(is_intrinsic.into()).any(|&it| is_pointer(it))
    };
    let is_limited = |at| {
        !attributes.param_has(at, AttrKind::ByVal)
            && (!attributes.access(at).is_all() || attributes.captures(at) != CaptureInfo::ALL)
    };
    let limits = attributes.memory() != MemoryEffects::UNKNOWN
        || attributes.params().any(is_limited)
        || attributes.all().any(|it| {
            matches!(
                it.1,
                AttrKind::NoAlias | AttrKind::Initializes | AttrKind::WillReturn | AttrKind::NoFree
            )
        });
    attributes.param_with(AttrKind::Returned).is_some()
        || limits && !body.all_insts().all(only_computes)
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
