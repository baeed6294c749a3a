//! The functions that an optimiser knows by name. It may fold their calls, or turn one into
//! another, so they cannot be taken for arbitrary functions.

use irpad_ir::attributes::AttrKind;

use super::effects::Claims;
use crate::memory::Storage;
use crate::stop::{Outcome, undefined, unsupported};
use crate::{Call, Machine, Val};

/// Each may also end in `f` or `l`.
const MATHS: &str = "acos acosh asin asinh atan atan2 atanh cabs cbrt ceil copysign cos cosh erf \
    exp exp10 exp2 expm1 fabs fdim floor fma fmax fmaximum_num fmin fminimum_num fmod frexp hypot \
    ilogb ldexp llrint llround log log10 log1p log2 logb lrint lround modf nan nearbyint nextafter \
    nexttoward pow remainder remquo rint round roundeven scalbln scalbn sin sincos sinh sqrt tan \
    tanh tgamma trunc";
const OTHERS: &str = "_Exit _exit abort abs aligned_alloc atexit atof atoi atol atoll bcmp bcopy \
    bzero calloc exit ffs ffsl ffsll fiprintf fls flsl flsll fprintf fputc fputs fread free fwrite \
    htonl htons iprintf isascii isdigit labs llabs malloc ntohl ntohs perror posix_memalign printf \
    putc putchar puts pvalloc qsort realloc reallocarray reallocf siprintf snprintf sprintf \
    toascii valloc vec_calloc vec_free vec_malloc vec_realloc vfprintf vprintf vsnprintf vsprintf";
const PREFIXES: [&str; 14] = [
    "mem", "str", "stp", "wcs", "wmem", "_Zn", "_Zd", "??", "__cxa_", "__mem", "__str", "__stp",
    "__rust_", "__kmpc_",
];
const SUFFIXES: [&str; 4] = ["_chk", "_finite", "_unlocked", "_stret"];
/// They print their integer and float arguments, so no optimiser may change those.
const PRINTERS: [&[u8]; 2] = [b"printf", b"fprintf"];

/// Intrinsics count too, except those of Intel's GPUs, of which LLVM knows only the attributes.
pub fn is_known_to_optimisers(name: &[u8], claims: Claims) -> bool {
    let name = String::from_utf8_lossy(name);
    let is_maths = |word: &str| matches!(name.strip_prefix(word), Some("" | "f" | "l"));
    claims.has(AttrKind::AllocKind)
        || claims.has(AttrKind::AllocSize)
        || name.starts_with("llvm.") && !name.starts_with("llvm.genx.")
        || PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
        || OTHERS.split(' ').any(|word| word == name)
        || MATHS.split(' ').any(is_maths)
}

pub fn prints_its_numbers(name: &[u8]) -> bool {
    PRINTERS.contains(&name)
}

/// Runs the call if the interpreter has that function. Allocation always succeeds.
pub fn run(machine: &mut Machine, call: &Call) -> Outcome<Option<Val>> {
    let name = machine.module.global_name(call.callee);
    if let (b"free", [Val::Pointer(pointer)]) = (name, call.arguments)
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
