//! Where a pointer points: its base, its offset from that, and the object that it lies in.

mod extent;
mod operation;

use irpad_ir::attributes::AttrKind;
use irpad_ir::{CastOp, FunctionView, GlobalKind, Intrinsic, Op, Value};

pub use extent::{
    fixed_alloc_size, fixed_store_size, is_dereferenceable, is_scalable, known_alignment,
    object_size, value_attribute,
};
pub use operation::Operation;

/// How many instructions a walk from a pointer to its base passes. Unreachable code has cycles.
pub const MAX_STEPS: usize = 48;

/// What a `getelementptr` adds to its base, in bytes and modulo the index width.
pub struct GepOffsets {
    pub base: Value,
    pub constant: i64,
    /// Each index that is no literal, with its stride. It is sign-extended or truncated first.
    pub scaled: Vec<(Value, i64)>,
}

/// `None` unless `gep` is a `getelementptr` that gives one pointer and has fixed strides.
pub fn gep_offsets(f: FunctionView, gep: Value) -> Option<GepOffsets> {
    let mut scaled = Vec::new();
    let (base, constant) = walk_gep(f, gep, &mut |index, stride| {
        scaled.push((index, stride));
        Some(())
    })?;
    Some(GepOffsets { base, constant, scaled })
}

/// As [`gep_offsets`], handing each variable index to `scaled`, which may refuse it.
pub fn walk_gep(
    f: FunctionView,
    gep: Value,
    scaled: &mut dyn FnMut(Value, i64) -> Option<()>,
) -> Option<(Value, i64)> {
    let operation = Operation::of(f, gep).filter(|it| matches!(it.op, Op::Gep { .. }))?;
    let bits = index_bits(f, gep)?;
    let constant = operation.gep_offset(f.module, scaled)?;
    Some((operation.operand(0)?, wrap(constant, bits)))
}

/// The width in which offsets from a pointer are computed, if that is 64 at most.
pub fn index_bits(f: FunctionView, pointer: Value) -> Option<u32> {
    let space = f.module.types.address_space(f.type_of(pointer))?;
    Some(f.module.data_layout().index_bits(space)).filter(|bits| (1..=64).contains(bits))
}

/// The low `bits` of `offset`, as a signed number.
pub fn wrap(offset: i64, bits: u32) -> i64 {
    offset << (64 - bits) >> (64 - bits)
}

/// A base in the same address space, and the constant offset of `pointer` from it.
pub fn decompose(f: FunctionView, pointer: Value) -> (Value, i64) {
    let bits = (!is_plain_base(f, pointer)).then(|| index_bits(f, pointer));
    let Some(bits) = bits.flatten() else { return (pointer, 0) };
    let (mut base, mut offset) = (pointer, 0i64);
    for _ in 0..MAX_STEPS {
        let same = same_address(f, base).map(|same| (same, 0));
        let Some((next, step)) = same.or_else(|| walk_gep(f, base, &mut |_, _| None)) else {
            break;
        };
        (base, offset) = (next, offset.wrapping_add(step));
    }
    (base, wrap(offset, bits))
}

/// The pointer that `pointer` is a bitcast or an alias of.
pub fn same_address(f: FunctionView, pointer: Value) -> Option<Value> {
    if let Some(id) = pointer.as_const().and_then(|constant| f.module.as_global(constant)) {
        let global = f.module.global(id);
        let GlobalKind::Alias { aliasee } = global.kind else { return None };
        return (!global.linkage.is_interposable()).then_some(aliasee.into());
    }
    let cast = Operation::of(f, pointer).filter(|it| matches!(it.op, Op::Cast(CastOp::Bitcast)))?;
    cast.operand(0).filter(|&from| f.module.types.address_space(f.type_of(from)).is_some())
}

/// What `pointer` is computed from at any offset: an alloca, a global or a parameter, or else the
/// load, call, phi or other instruction at which the trail ends.
pub fn underlying_object(f: FunctionView, mut pointer: Value) -> Value {
    for _ in 0..MAX_STEPS {
        if is_plain_base(f, pointer) {
            break;
        }
        let Some(next) = derived_from(f, pointer) else { break };
        pointer = next;
    }
    pointer
}

/// A short cut for what most pointers are: a variable, a parameter, an alloca or a loaded value.
#[inline]
fn is_plain_base(f: FunctionView, pointer: Value) -> bool {
    match pointer {
        Value::Inst(inst) => matches!(f.op(inst), Op::Alloca { .. } | Op::Load(_)),
        Value::Const(constant) => f
            .module
            .as_global(constant)
            .is_some_and(|id| f.module.global(id).as_variable().is_some()),
        _ => true,
    }
}

fn derived_from(f: FunctionView, pointer: Value) -> Option<Value> {
    use Intrinsic::{LaunderInvariantGroup, Ptrmask, StripInvariantGroup, ThreadlocalAddress};
    let Some(operation) = Operation::of(f, pointer) else { return same_address(f, pointer) };
    match (operation.op, pointer) {
        (Op::Gep { .. } | Op::Cast(CastOp::AddrSpaceCast), _) => operation.operand(0),
        (Op::Cast(CastOp::Bitcast), _) => same_address(f, pointer),
        (Op::Call(_) | Op::Invoke(_), Value::Inst(inst)) => {
            let arguments = f.module.call(f.body, inst)?.arguments;
            let place = match f.module.intrinsic_call(f.body, inst) {
                Some(LaunderInvariantGroup | StripInvariantGroup) => 0,
                Some(Ptrmask | ThreadlocalAddress) => 0,
                _ => (0..arguments.len()).find(|&index| {
                    f.module.argument_attribute(f.body, inst, index, AttrKind::Returned).is_some()
                })?,
            };
            arguments.get(place).copied()
        }
        _ => None,
    }
}
