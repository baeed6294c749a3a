//! How large and how aligned the object behind a pointer is.

use irpad_ir::attributes::{AttrKind, Payload};
use irpad_ir::{Align, FunctionView, Global, Linkage, Module, Op, Type, TypeKind, Value};

use super::decompose;

/// Whether only the target knows the size of `ty`, so that the layout gives just the least. An
/// aggregate with a size has such members only if all are.
pub fn is_scalable(module: &Module, mut ty: Type) -> bool {
    loop {
        ty = match module.types[ty] {
            TypeKind::Int(_) | TypeKind::Pointer { .. } => return false,
            TypeKind::Vector { scalable: true, .. } | TypeKind::Target { .. } => return true,
            _ => match module.types.member(ty, 0) {
                Some(first) => first,
                None => return false,
            },
        };
    }
}

pub fn fixed_store_size(module: &Module, ty: Type) -> Option<u64> {
    module.store_size(ty).filter(|_| !is_scalable(module, ty))
}

pub fn fixed_alloc_size(module: &Module, ty: Type) -> Option<u64> {
    module.alloc_size(ty).filter(|_| !is_scalable(module, ty))
}

/// An attribute of a parameter or of a call's result.
pub fn value_attribute(f: FunctionView, value: Value, kind: AttrKind) -> Option<Payload> {
    match value {
        Value::Param(index) => {
            let list = f.module.global(f.function()).as_function()?.attributes;
            f.module.attributes.get(f.module.attributes[list].param(index as usize), kind)
        }
        Value::Inst(inst) => f.module.result_attribute(f.body, inst, kind),
        _ => None,
    }
}

/// The exact size in bytes of the object that `object` is the start of: an alloca, a variable that
/// the linker cannot replace, or a `byval` parameter.
pub fn object_size(f: FunctionView, object: Value) -> Option<u64> {
    match object {
        Value::Inst(inst) => {
            let Op::Alloca { allocated, .. } = f.op(inst) else { return None };
            let count = f.as_int(*f.operands(inst).first()?)?.to_u64()?;
            fixed_alloc_size(f.module, allocated)?.checked_mul(count)
        }
        Value::Param(_) => fixed_alloc_size(f.module, typed_attribute(f, object, AttrKind::ByVal)?),
        _ => {
            let global = variable(f, object).filter(|global| is_final(global))?;
            fixed_alloc_size(f.module, global.value_type)
        }
    }
}

/// Whether `size` bytes can be loaded from `pointer` with this alignment, wherever it is defined.
pub fn is_dereferenceable(f: FunctionView, pointer: Value, size: u64, align: Align) -> bool {
    let (base, offset) = decompose(f, pointer);
    let end = u64::try_from(offset).ok().and_then(|offset| offset.checked_add(size));
    end.zip(readable_bytes(f, base)).is_some_and(|(end, readable)| end <= readable)
        && base_alignment(f, base).at_offset(offset as u64) >= align
}

pub fn known_alignment(f: FunctionView, pointer: Value) -> Align {
    let (base, offset) = decompose(f, pointer);
    base_alignment(f, base).at_offset(offset as u64)
}

fn readable_bytes(f: FunctionView, base: Value) -> Option<u64> {
    if let Some(global) = variable(f, base) {
        return f
            .module
            .store_size(global.value_type)
            .filter(|_| global.linkage != Linkage::ExternWeak);
    }
    let is_special = |inst| matches!(f.op(inst), Op::Alloca { swifterror: true, .. });
    if base.as_inst().is_some_and(is_special) {
        return None;
    }
    object_size(f, base).or_else(|| {
        match (base, value_attribute(f, base, AttrKind::Dereferenceable)?) {
            (Value::Param(_), Payload::Int(bytes)) => Some(bytes),
            _ => None,
        }
    })
}

fn base_alignment(f: FunctionView, base: Value) -> Align {
    if let Some(Op::Alloca { align, .. }) = base.as_inst().map(|inst| f.op(inst)) {
        return align;
    }
    let align = match (variable(f, base), value_attribute(f, base, AttrKind::Align)) {
        (Some(global), _) => global.align.or_else(|| f.module.abi_align(global.value_type)),
        (_, Some(Payload::Int(bytes))) => Align::new(bytes),
        _ => None,
    };
    align.unwrap_or(Align::ONE)
}

fn variable<'a>(f: FunctionView<'a>, value: Value) -> Option<&'a Global> {
    let global = f.module.global(f.module.as_global(value.as_const()?)?);
    global.as_variable().map(|_| global)
}

fn is_final(global: &Global) -> bool {
    global.as_variable().is_some_and(|variable| variable.initializer.is_some())
        && !global.linkage.is_interposable()
        && global.linkage != Linkage::Appending
}

fn typed_attribute(f: FunctionView, value: Value, kind: AttrKind) -> Option<Type> {
    if let Payload::Type(ty) = value_attribute(f, value, kind)? { Some(ty) } else { None }
}
