//! `__memcpy_chk` and its kin check nothing when the size of the destination is unknown.

use irpad_ir::{ApInt, Editor, GlobalId, Inst, Intrinsic, Type};

use crate::clean_intrinsics::LibraryFunction;
use crate::transform::bytes::call_memory_intrinsic;

/// Replaces such a call with the plain operation, and gives the function that it called.
pub fn drop_check(f: &mut Editor, inst: Inst) -> Option<GlobalId> {
    let module = &*f.module;
    let unchecked = f.view().lib_func(inst)?.unchecked()?;
    let (callee, call) = (module.direct_callee(f, inst)?, module.call(f, inst)?);
    let (&limit, arguments) = call.arguments.split_last()?;
    let (types, pointer, intrinsic) = (&module.types, f.ty(inst), unchecked.intrinsic());
    let params: Vec<Type> = arguments.iter().map(|&argument| f.type_of(argument)).collect();
    let has_c_prototype = params.iter().all(|&ty| ty == pointer || types.int_width(ty).is_some())
        && types.address_space(pointer) == Some(0)
        && types.pointee(pointer).is_none_or(|pointee| pointee == Type::I8)
        && call.site.convention.is_none();
    let plain = LibraryFunction { name: unchecked.name().to_owned(), result: pointer, params };
    if !has_c_prototype
        || !f.as_int(limit).is_some_and(ApInt::is_all_ones)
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
