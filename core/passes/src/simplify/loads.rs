//! Reads a constant as memory.

use irpad_analysis::pointer::{decompose, fixed_store_size, object_size};
use irpad_ir::{
    ApInt, CastOp, Const, ConstKind, Editor, Flags, FloatKind, Module, Op, Type, TypeKind, Value,
};

use super::members::MAX_MEMBERS;

/// The most bytes that are put together from several members.
const MAX_BYTES: u64 = 256;

/// What a load of `ty` finds at `pointer`, if that is a fixed place in a constant global.
pub fn load_from_constant(f: &mut Editor, pointer: Value, ty: Type) -> Option<Const> {
    let (base, offset) = decompose(f.view(), pointer);
    let variable = f.module.global(f.module.as_global(base.as_const()?)?).as_variable()?;
    let is_fixed = variable.constant && !variable.externally_initialized;
    let initializer =
        variable.initializer.filter(|_| is_fixed && object_size(f.view(), base).is_some())?;
    read_constant(f.module, initializer, offset.try_into().ok()?, ty)
}

/// What a load of `ty` finds `offset` bytes into memory that holds `whole`.
pub fn read_constant(module: &mut Module, whole: Const, offset: u64, ty: Type) -> Option<Const> {
    let held = module.constants[whole].ty;
    if offset == 0 && held == ty {
        return Some(whole);
    }
    let (types, size) = (&module.types, fixed_store_size(module, ty)?);
    if offset.checked_add(size)? > fixed_store_size(module, held)? {
        return None;
    }
    if let Some((index, start)) = member_at(module, held, offset)
        && offset - start + size <= module.store_size(types.member(held, index)?)?
    {
        let member = module.const_member(whole, index)?;
        return read_constant(module, member, offset - start, ty);
    }
    if size > MAX_BYTES {
        return None;
    }
    if types.is_aggregate(ty) {
        let members =
            (0..types.member_count(ty).filter(|&count| count <= MAX_MEMBERS)?).map(|index| {
                let (start, member) =
                    (member_offset(module, ty, index)?, module.types.member(ty, index)?);
                read_constant(module, whole, offset + start, member)
            });
        let members: Vec<Const> = members.collect::<Option<_>>()?;
        return Some(module.const_aggregate(ty, &members));
    }
    if types.address_space(ty).is_some() && types.address_space(ty) == types.address_space(held) {
        return Some(module.const_expr(Op::Cast(CastOp::Bitcast), Flags::empty(), ty, &[whole]));
    }
    if let kind @ (ConstKind::Undef | ConstKind::Poison) = &module.constants[whole].kind {
        let kind = kind.clone();
        return Some(module.constant(ty, kind));
    }
    let mut bytes = (offset..offset + size)
        .map(|at| byte_at(module, whole, at))
        .collect::<Option<Vec<u8>>>()?;
    if module.data_layout().big_endian {
        bytes.reverse();
    }
    from_bytes(module, &bytes, ty)
}

/// A number, a vector of numbers or a null pointer, from its bytes with the least first.
fn from_bytes(module: &mut Module, bytes: &[u8], ty: Type) -> Option<Const> {
    let bits = module.bit_size(ty).filter(|&bits| bits == 8 * bytes.len() as u64 && bits > 0)?;
    let int = ApInt::from_le_bytes(bits as u32, bytes);
    match module.types.address_space(ty) {
        Some(space) => (int.is_zero() && module.data_layout().is_integral(space))
            .then(|| module.const_zero(ty)),
        None => {
            let int = module.const_int(int);
            module.fold_constants(Op::Cast(CastOp::Bitcast), ty, &[int])
        }
    }
}

/// Padding and undef count as zero. An address has no bytes until it is linked.
fn byte_at(module: &mut Module, whole: Const, offset: u64) -> Option<u8> {
    let ty = module.constants[whole].ty;
    let size = module.store_size(ty)?;
    if module.types.float_kind(ty) == Some(FloatKind::PpcFp128) {
        return None;
    }
    match &module.constants[whole].kind {
        _ if offset >= size => Some(0),
        ConstKind::Zero | ConstKind::Undef | ConstKind::Poison => Some(0),
        ConstKind::Int(bits) | ConstKind::Float(bits) if bits.width() % 8 == 0 => {
            let place = if module.data_layout().big_endian { size - 1 - offset } else { offset };
            Some(bits.lshr(8 * place as u32).low_word() as u8)
        }
        _ => {
            let (index, start) = member_at(module, ty, offset)?;
            let member = module.const_member(whole, index)?;
            byte_at(module, member, offset - start)
        }
    }
}

/// The last member that starts at or before `offset`, with its start.
pub fn member_at(module: &Module, ty: Type, offset: u64) -> Option<(u64, u64)> {
    let index = match module.struct_layout(ty) {
        Some(layout) => {
            layout.offsets.partition_point(|&start| start <= offset).checked_sub(1)? as u64
        }
        None => offset.checked_div(member_offset(module, ty, 1)?)?,
    };
    Some((index, member_offset(module, ty, index)?))
}

fn member_offset(module: &Module, ty: Type, index: u64) -> Option<u64> {
    let stride = match module.types[ty] {
        TypeKind::Array { element, .. } => module.alloc_size(element)?,
        TypeKind::Vector { element, .. } => {
            module.bit_size(element).filter(|bits| bits % 8 == 0)? / 8
        }
        _ => return module.struct_layout(ty)?.offsets.get(index as usize).copied(),
    };
    index.checked_mul(stride)
}
