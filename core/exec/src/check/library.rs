//! The functions that an optimiser knows by name. It may fold their calls, or turn one into
//! another, so they cannot be taken for arbitrary functions.

use irpad_ir::Module;
use irpad_ir::attributes::AttrKind;
use irpad_ir::callee::{Callee, LibFunc};

use crate::memory::Storage;
use crate::stop::{Outcome, undefined, unsupported};
use crate::{Call, Machine, Val};

/// Families with more members than the table of library functions lists.
const PREFIXES: [&str; 14] = [
    "mem", "str", "stp", "wcs", "wmem", "_Zn", "_Zd", "??", "__cxa_", "__mem", "__str", "__stp",
    "__rust_", "__kmpc_",
];
const SUFFIXES: [&str; 4] = ["_chk", "_finite", "_unlocked", "_stret"];

/// Intrinsics count too, except those of Intel's GPUs, of which LLVM knows only the attributes.
pub fn is_known_to_optimisers(module: &Module, call: &Call) -> bool {
    let (name, claims) = (call.name(module), call.attributes(module));
    let is_listed = LibFunc::from_name(name).is_some_and(|function| !function.is_opaque());
    let is_intrinsic = name.starts_with(b"llvm.") && Callee::from_name(name) != Callee::GenISA;
    let name = String::from_utf8_lossy(name);
    claims.has(AttrKind::AllocKind)
        || claims.has(AttrKind::AllocSize)
        || is_intrinsic
        || PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
        || is_listed
}

/// No optimiser may change the integer and float arguments of such a function.
pub fn prints_its_numbers(module: &Module, call: &Call) -> bool {
    LibFunc::from_name(call.name(module)).is_some_and(LibFunc::prints)
}

/// Runs the call if the interpreter has that function. Allocation always succeeds. Under
/// `nobuiltin`, or with another prototype, a name from the library means nothing.
pub fn run(machine: &mut Machine, call: &Call) -> Outcome<Option<Val>> {
    let module = machine.module;
    let is_no_builtin = |body| module.is_no_builtin(body, call.inst);
    let function = call.callee.function().and_then(|callee| module.lib_func(callee));
    let is_lookalike = function.is_none() && LibFunc::from_name(call.name(module)).is_some();
    if is_lookalike || function.is_some() && module.body(call.caller).is_some_and(is_no_builtin) {
        return Ok(None);
    }
    if function.is_some_and(LibFunc::frees)
        && let [Val::Pointer(pointer), ..] = call.arguments
        && pointer.address != 0
        && let Some(id) = machine.memory.provenance(*pointer)
        && let Some(object) = machine.memory.object(id).filter(|it| it.storage == Storage::Input)
    {
        // The caller's buffer may well be from the heap.
        if object.address != pointer.address || !object.writable {
            return undefined("it frees something that is not a block of the heap");
        }
        machine.memory.free(id);
        return Ok(Some(Val::void()));
    }
    match machine.library_call(call) {
        // Whether that is undefined depends on the function, and on its other arguments.
        Err(_) if !call.arguments.iter().all(Val::is_defined) => {
            unsupported("library calls with poison or undef")
        }
        result => result,
    }
}
