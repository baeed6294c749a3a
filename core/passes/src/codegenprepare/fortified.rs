//! `__memcpy_chk` and its kin check nothing when the size of the destination is unknown.

use irpad_ir::attributes::AttrKind;
use irpad_ir::{ApInt, Editor, GlobalId, Inst, Intrinsic, Type};

use crate::clean_intrinsics::LibraryFunction;
use crate::transform::bytes::call_memory_intrinsic;

/// Replaces such a call with the plain operation, and gives the function that it called.
pub fn drop_check(f: &mut Editor, inst: Inst) -> Option<GlobalId> {
    let module = &*f.module;
    let callee = module.direct_callee(f, inst).filter(|&id| module.body(id).is_none())?;
    let name = module.global_name(callee).strip_prefix(b"__")?.strip_suffix(b"_chk")?;
    let call = module.call(f, inst)?;
    let (&limit, arguments) = call.arguments.split_last()?;
    let (pointer, size) = (f.ty(inst), f.type_of(limit));
    let (intrinsic, params) = match name {
        b"memcpy" => (Some(Intrinsic::Memcpy), vec![pointer, pointer, size]),
        b"memmove" => (Some(Intrinsic::Memmove), vec![pointer, pointer, size]),
        b"memset" => (Some(Intrinsic::Memset), vec![pointer, Type::I32, size]),
        b"strcpy" | b"stpcpy" => (None, vec![pointer, pointer]),
        b"strncpy" | b"stpncpy" => (None, vec![pointer, pointer, size]),
        _ => return None,
    };
    let (types, declared) = (&module.types, module.signature(callee));
    let has_c_prototype = !declared.varargs
        && declared.params.split_last().is_some_and(|(_, first)| first == params)
        && types.address_space(pointer) == Some(0)
        && types.pointee(pointer).is_none_or(|pointee| pointee == Type::I8)
        && types.int_width(size) == Some(module.data_layout().index_bits(0))
        && call.site.convention.is_none();
    let name = String::from_utf8_lossy(name).into_owned();
    let plain = LibraryFunction { name, result: pointer, params };
    if !has_c_prototype
        || !f.as_int(limit).is_some_and(ApInt::is_all_ones)
        || module.call_has(f, inst, AttrKind::NoBuiltin)
        || intrinsic.is_none() && !plain.is_available(module)
    {
        return None;
    }

    let mut arguments = arguments.to_vec();
    let mut b = f.before(inst);
    let result = if let Some(intrinsic) = intrinsic {
        if intrinsic == Intrinsic::Memset {
            arguments[1] = b.resize(arguments[1], 8);
        }
        call_memory_intrinsic(&mut b, intrinsic, arguments[0], arguments[1], arguments[2]);
        arguments[0]
    } else {
        let (declared, name) = (plain.declare(&mut b), b.name(inst.into()));
        let call = b.call(declared, &arguments).into();
        b.set_name(call, name);
        call
    };
    // Unreachable code may hand a call its own result.
    if result != inst.into() {
        f.replace_all(inst.into(), result);
    }
    f.remove(inst);
    Some(callee)
}
