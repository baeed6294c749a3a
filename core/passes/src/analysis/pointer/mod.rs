//! Where a pointer points: its base, its offset from that, and the object that it lies in.

mod extent;

use irpad_ir::attributes::AttrKind;
use irpad_ir::{
    CastOp, Const, ConstKind, Editor, Flags, GlobalKind, Intrinsic, Op, Type, TypeKind, Value,
};

pub use extent::{is_dereferenceable, known_alignment, object_size, value_attribute};

/// How many instructions a walk from a pointer to its base passes. Unreachable code has cycles.
pub const MOST_STEPS: usize = 48;

/// An instruction or a constant expression.
#[derive(Clone, Copy)]
pub struct Operation<'a> {
    pub op: Op,
    pub flags: Flags,
    values: &'a [Value],
    constants: &'a [Const],
}

impl<'a> Operation<'a> {
    pub fn of(f: &'a Editor, value: Value) -> Option<Self> {
        match value {
            Value::Inst(inst) => {
                let (data, values) = (f.data(inst), f.operands(inst));
                Some(Self { op: data.op, flags: data.flags, values, constants: &[] })
            }
            Value::Const(constant) => match &f.module.constants[constant].kind {
                ConstKind::Expr(expr) => {
                    let constants = &expr.operands;
                    Some(Self { op: expr.op, flags: expr.flags, values: &[], constants })
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// `None` past the last, and so for any operand of a removed instruction.
    pub fn operand(self, index: usize) -> Option<Value> {
        self.values.get(index).copied().or_else(|| self.constants.get(index).map(|&it| it.into()))
    }
}

/// What a `getelementptr` adds to its base, in bytes and modulo the index width.
pub struct GepOffsets {
    pub base: Value,
    pub constant: i64,
    /// Each index that is no literal, with its stride. It is sign-extended or truncated first.
    pub scaled: Vec<(Value, i64)>,
}

/// `None` unless `gep` is a `getelementptr` that gives one pointer and has fixed strides.
pub fn gep_offsets(f: &Editor, gep: Value) -> Option<GepOffsets> {
    let mut scaled = Vec::new();
    let (base, constant) = walk_gep(f, gep, &mut |index, stride| {
        scaled.push((index, stride));
        Some(())
    })?;
    Some(GepOffsets { base, constant, scaled })
}

/// As [`gep_offsets`], handing each variable index to `scaled`, which may refuse it.
pub fn walk_gep(
    f: &Editor,
    gep: Value,
    scaled: &mut dyn FnMut(Value, i64) -> Option<()>,
) -> Option<(Value, i64)> {
    let operation = Operation::of(f, gep)?;
    let Op::Gep { source } = operation.op else { return None };
    let module = &*f.module;
    let bits = index_bits(f, gep)?;
    let (mut ty, mut constant): (Type, i64) = (source, 0);
    for (place, index) in (1..).map_while(|place| Some((place, operation.operand(place)?))) {
        if place > 1 {
            if module.types.fields(ty).is_some() {
                let field = f.as_int(index)?.to_u64()?;
                let offset = *module.struct_layout(ty)?.offsets.get(field as usize)?;
                constant = constant.wrapping_add(offset as i64);
                ty = module.types.member(ty, field)?;
                continue;
            }
            let is_vector = matches!(module.types[ty], TypeKind::Vector { .. });
            ty = module.types.member(ty, 0)?;
            // Lanes are packed, and need not lie where the elements of an array would.
            if is_vector && module.bit_size(ty)? != module.alloc_size(ty)?.checked_mul(8)? {
                return None;
            }
        }
        match f.as_int(index) {
            Some(int) if int.is_zero() => {}
            Some(int) => {
                let count = int.to_i64().unwrap_or(int.low_word() as i64);
                constant = constant.wrapping_add(count.wrapping_mul(module.alloc_size(ty)? as i64));
            }
            None => match module.alloc_size(ty)? {
                0 => {}
                stride => scaled(index, stride as i64)?,
            },
        }
    }
    Some((operation.operand(0)?, wrap(constant, bits)))
}

/// The width in which offsets from a pointer are computed, if that is 64 at most.
pub fn index_bits(f: &Editor, pointer: Value) -> Option<u32> {
    let space = f.module.types.address_space(f.type_of(pointer))?;
    Some(f.module.data_layout().index_bits(space)).filter(|bits| (1..=64).contains(bits))
}

/// The low `bits` of `offset`, as a signed number.
pub fn wrap(offset: i64, bits: u32) -> i64 {
    offset << (64 - bits) >> (64 - bits)
}

/// A base in the same address space, and the constant offset of `pointer` from it.
pub fn decompose(f: &Editor, pointer: Value) -> (Value, i64) {
    let Some(bits) = index_bits(f, pointer) else { return (pointer, 0) };
    let (mut base, mut offset) = (pointer, 0i64);
    for _ in 0..MOST_STEPS {
        let same = same_address(f, base).map(|same| (same, 0));
        let Some((next, step)) = same.or_else(|| walk_gep(f, base, &mut |_, _| None)) else {
            break;
        };
        (base, offset) = (next, offset.wrapping_add(step));
    }
    (base, wrap(offset, bits))
}

/// The pointer that `pointer` is a bitcast or an alias of.
pub fn same_address(f: &Editor, pointer: Value) -> Option<Value> {
    if let Some(id) = pointer.as_const().and_then(|constant| f.module.as_global(constant)) {
        let global = f.module.global(id);
        let GlobalKind::Alias { aliasee } = global.kind else { return None };
        return (!global.linkage.is_interposable()).then_some(aliasee.into());
    }
    let cast = Operation::of(f, pointer).filter(|it| it.op == Op::Cast(CastOp::Bitcast))?;
    cast.operand(0).filter(|&from| f.module.types.address_space(f.type_of(from)).is_some())
}

/// What `pointer` is computed from at any offset: an alloca, a global or a parameter, or else the
/// load, call, phi or other instruction at which the trail ends.
pub fn underlying_object(f: &Editor, mut pointer: Value) -> Value {
    for _ in 0..MOST_STEPS {
        let Some(next) = derived_from(f, pointer) else { break };
        pointer = next;
    }
    pointer
}

fn derived_from(f: &Editor, pointer: Value) -> Option<Value> {
    use Intrinsic::{LaunderInvariantGroup, Ptrmask, StripInvariantGroup, ThreadlocalAddress};
    let Some(operation) = Operation::of(f, pointer) else { return same_address(f, pointer) };
    match (operation.op, pointer) {
        (Op::Gep { .. } | Op::Cast(CastOp::AddrSpaceCast), _) => operation.operand(0),
        (Op::Cast(CastOp::Bitcast), _) => same_address(f, pointer),
        (Op::Call(_) | Op::Invoke(_), Value::Inst(inst)) => {
            let arguments = f.module.call(f, inst)?.arguments;
            let place = match f.module.intrinsic_call(f, inst) {
                Some(LaunderInvariantGroup | StripInvariantGroup) => 0,
                Some(Ptrmask | ThreadlocalAddress) => 0,
                _ => (0..arguments.len()).find(|&index| {
                    f.module.argument_attribute(f, inst, index, AttrKind::Returned).is_some()
                })?,
            };
            arguments.get(place).copied()
        }
        _ => None,
    }
}
