//! Builds calls that copy or fill memory.

use irpad_ir::{Builder, Inst, Intrinsic, Type, Value};

/// Calls `llvm.memcpy`, `llvm.memmove` or `llvm.memset`, not as volatile. `from` is the source, or
/// the byte to fill with.
pub fn call_memory_intrinsic(
    b: &mut Builder,
    intrinsic: Intrinsic,
    to: Value,
    from: Value,
    length: Value,
) -> Inst {
    let is_copy = b.type_of(from) != Type::I8;
    let to = b.pointer_as(to, Type::I8);
    let from = if is_copy { b.pointer_as(from, Type::I8) } else { from };
    let overloaded = [Some(to), is_copy.then_some(from), Some(length)];
    let overloads: Vec<Type> = overloaded.into_iter().flatten().map(|it| b.type_of(it)).collect();
    let (span, is_volatile) = (b.span(), b.int(Type::I1, 0));
    let callee = b.module.declare_intrinsic(intrinsic, &overloads, span);
    b.call(callee, &[to, from, length, is_volatile])
}
