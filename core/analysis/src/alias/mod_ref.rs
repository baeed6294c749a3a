//! What an instruction may do to a location.

use irpad_ir::attributes::{AttrKind, Payload};
use irpad_ir::{ApInt, CallOperands, FunctionView, Inst, Intrinsic, Op, TailKind, Value};

use super::objects::{Objects, is_constant};
use super::{AliasAnalysis, AliasResult, Iteration, MemoryLocation, ModRef};
use crate::pointer::{fixed_alloc_size, fixed_store_size};

impl AliasAnalysis {
    /// Within one iteration of any loop around them. A lifetime marker writes its object, and an
    /// atomic that orders other accesses reads and writes whatever another thread can reach.
    pub fn mod_ref(&self, f: FunctionView, inst: Inst, location: MemoryLocation) -> ModRef {
        self.mod_ref_at(f, inst, location, Iteration::Same)
    }

    pub fn mod_ref_at(
        &self,
        f: FunctionView,
        inst: Inst,
        location: MemoryLocation,
        iteration: Iteration,
    ) -> ModRef {
        let effects = f.module.effects(f.body, inst);
        if effects.memory().is_empty() {
            return ModRef::empty();
        }
        let touches = |other| self.alias_at(f, other, location, iteration) != AliasResult::No;
        let mut result = ModRef::empty();
        if let Some(call) = f.module.call(f.body, inst) {
            if let Some(target) = old_atomic_target(f, inst) {
                return if touches(target) { ModRef::all() } else { ModRef::empty() };
            }
            result = self.beyond_arguments(f, inst, call, effects.other, location);
            for (index, &argument) in call.arguments.iter().enumerate() {
                if result.contains(effects.arguments) {
                    break;
                }
                let ty = f.type_of(argument);
                if f.module.types.address_space(f.module.types.scalar(ty)).is_some() {
                    let (part, access) = argument_use(f, inst, call, index);
                    if f.module.types.is_vector(ty) || touches(part) {
                        result |= access & effects.arguments;
                    }
                }
            }
        } else {
            let list = f.operands(inst).first().filter(|_| matches!(f.op(inst), Op::VaArg));
            let list = list.map(|&pointer| MemoryLocation { pointer, size: None });
            if MemoryLocation::of(f, inst).or(list).is_some_and(touches) {
                result = effects.arguments;
            }
            if !effects.other.is_empty() && !self.is_private(f, location) {
                result |= effects.other;
            }
        }
        if result.writes() && self.is_constant_memory(f, location) {
            result -= ModRef::WRITE;
        }
        result
    }

    /// Whether nothing may write `location` while the function runs.
    pub fn is_constant_memory(&self, f: FunctionView, location: MemoryLocation) -> bool {
        self.asks_basic && Objects::of(f, location.pointer).iter().all(|it| is_constant(f, it))
    }

    /// Whether only this function's own pointers reach `location`.
    fn is_private(&self, f: FunctionView, location: MemoryLocation) -> bool {
        self.asks_basic && Objects::of(f, location.pointer).iter().all(|it| !self.escapes(f, it))
    }

    /// What a call that does `other` to memory at large does to `location`, other than through
    /// its arguments.
    fn beyond_arguments(
        &self,
        f: FunctionView,
        inst: Inst,
        call: CallOperands,
        other: ModRef,
        location: MemoryLocation,
    ) -> ModRef {
        let is_alloca = |object: Value| {
            object.as_inst().is_some_and(|it| matches!(f.op(it), Op::Alloca { .. }))
        };
        let is_tail = matches!(call.site.tail, Some(TailKind::Tail | TailKind::MustTail))
            && call.site.bundles.is_empty();
        let frees_stack = f.module.intrinsic_call(f.body, inst) == Some(Intrinsic::Stackrestore);
        let objects = Objects::of(f, location.pointer);
        let each = objects.iter().map(|object| {
            if object == inst.into() {
                // It makes the object, and may fill it.
                other | ModRef::WRITE
            } else if frees_stack || !self.asks_basic {
                other
            } else if is_tail && is_alloca(object) || !self.escapes(f, object) {
                ModRef::empty()
            } else {
                other
            }
        });
        each.collect()
    }
}

/// What a call may touch through one pointer argument, and how.
fn argument_use(
    f: FunctionView,
    inst: Inst,
    call: CallOperands,
    index: usize,
) -> (MemoryLocation, ModRef) {
    use Intrinsic::{InvariantEnd, InvariantStart, LifetimeEnd, LifetimeStart};
    let bytes = |place: usize| {
        f.as_int(call.arguments[place]).filter(|it| !it.is_all_ones()).and_then(ApInt::to_u64)
    };
    let mut access = f.module.argument_access(f.body, inst, index);
    let size = match f.module.intrinsic_call(f.body, inst) {
        Some(LifetimeStart | LifetimeEnd) => {
            access = ModRef::WRITE;
            None
        }
        Some(InvariantStart) => bytes(0),
        Some(InvariantEnd) if index == 0 => Some(0),
        Some(InvariantEnd) => bytes(1),
        Some(_) => f.module.memory_intrinsic(f.body, inst).and_then(|_| bytes(2)),
        None => match f.module.argument_attribute(f.body, inst, index, AttrKind::ByVal) {
            Some(Payload::Type(ty)) => fixed_alloc_size(f.module, ty),
            _ => None,
        },
    };
    (MemoryLocation { pointer: call.arguments[index], size }, access)
}

/// What a call of LLVM 2's `llvm.atomic.*` updates. Those ordered nothing: barriers were apart.
fn old_atomic_target(f: FunctionView, inst: Inst) -> Option<MemoryLocation> {
    let name = f.module.global_name(f.module.direct_callee(f.body, inst)?);
    let &pointer = f.module.call(f.body, inst)?.arguments.first()?;
    let is_update = name.starts_with(b"llvm.atomic.")
        && f.module.types.address_space(f.type_of(pointer)).is_some();
    is_update.then(|| MemoryLocation { pointer, size: fixed_store_size(f.module, f.ty(inst)) })
}
