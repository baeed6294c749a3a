//! Values as bytes and back, in a module's layout and byte order.

use irpad_ir::{ApInt, Module, Type, TypeKind};

use crate::stop::{Outcome, Reason, unsupported};
use crate::{Basis, Byte, Pointer, Val};

/// More members than this in one value would take more memory than a run may have.
const MAX_MEMBERS: u64 = 1 << 20;

/// The bits of a scalar, or of a vector's lanes end to end.
struct Raw {
    bits: ApInt,
    undef: ApInt,
    poison: ApInt,
}

/// The types of the members of a vector or aggregate, with their offsets in bytes.
pub fn members(module: &Module, ty: Type) -> Outcome<impl Iterator<Item = (Type, u64)>> {
    let Some(count) = module.types.member_count(ty) else {
        return unsupported(format!("values of type '{}'", module.type_text(ty)));
    };
    if count > MAX_MEMBERS {
        return Err(Reason::OutOfMemory.into());
    }
    let (layout, stride) = (module.struct_layout(ty), module.element_stride(ty).unwrap_or(0));
    Ok((0..count).filter_map(move |index| {
        let member = module.types.member(ty, index)?;
        Some((member, layout.map_or(index * stride, |it| it.offsets[index as usize])))
    }))
}

pub fn has_members(module: &Module, ty: Type) -> bool {
    module.types.is_vector(ty) || module.types.is_aggregate(ty)
}

/// The width of a scalar.
pub fn width(module: &Module, ty: Type) -> u32 {
    module.bit_size(ty).map_or(1, |bits| bits as u32)
}

/// A value of type `ty` with `scalar` of each scalar's type in it.
pub fn filled(module: &Module, ty: Type, scalar: &mut dyn FnMut(Type) -> Val) -> Outcome<Val> {
    fn fill(
        module: &Module,
        ty: Type,
        scalar: &mut dyn FnMut(Type) -> Val,
        room: &mut u64,
    ) -> Outcome<Val> {
        *room = room.checked_sub(1).ok_or(Reason::OutOfMemory)?;
        match ty {
            Type::VOID | Type::TOKEN | Type::METADATA => Ok(Val::void()),
            _ if has_members(module, ty) => {
                members(module, ty)?.map(|(ty, _)| fill(module, ty, scalar, room)).collect()
            }
            _ => Ok(scalar(ty)),
        }
    }
    fill(module, ty, scalar, &mut (2 * MAX_MEMBERS))
}

/// Fills `out`, which has the type's store size. Padding becomes undef.
pub fn encode(module: &Module, ty: Type, value: &Val, out: &mut [Byte]) -> Outcome<()> {
    let big_endian = module.data_layout().big_endian;
    let Val::List(values) = value else {
        encode_scalar(value, width(module, ty), out, big_endian);
        return Ok(());
    };
    if let Some(lane_width) = packed_lane_width(module, ty) {
        write_raw(&join(values, lane_width, big_endian), out, big_endian);
        return Ok(());
    }
    out.fill(Byte::UNDEF);
    members(module, ty)?.zip(values.iter()).try_for_each(|((member, offset), value)| {
        let size = module.store_size(member).unwrap_or(0);
        encode(module, member, value, &mut out[offset as usize..][..size as usize])
    })
}

pub fn decode(module: &Module, ty: Type, bytes: &[Byte]) -> Outcome<Val> {
    let big_endian = module.data_layout().big_endian;
    if !has_members(module, ty) {
        let is_pointer = matches!(module.types[ty], TypeKind::Pointer { .. });
        return Ok(decode_scalar(bytes, width(module, ty), is_pointer, big_endian));
    }
    if let Some(lane_width) = packed_lane_width(module, ty) {
        let lanes = members(module, ty)?.count() as u32;
        return Ok(split(&read_raw(bytes, lanes * lane_width, big_endian), lanes, big_endian));
    }
    let member = |(member, offset): (Type, u64)| {
        decode(
            module,
            member,
            &bytes[offset as usize..][..module.store_size(member).unwrap_or(0) as usize],
        )
    };
    members(module, ty)?.map(member).collect()
}

/// The lanes of a vector lie bit to bit. That needs care only if they are not whole bytes.
fn packed_lane_width(module: &Module, ty: Type) -> Option<u32> {
    let lane_width = module.types.int_width(module.types.scalar(ty))?;
    (module.types.is_vector(ty) && !lane_width.is_multiple_of(8)).then_some(lane_width)
}

#[inline]
fn encode_scalar(value: &Val, width: u32, out: &mut [Byte], big_endian: bool) {
    let (word, object, basis) = match value {
        Val::Bits(bits) if width <= 64 && width.is_multiple_of(8) => {
            (bits.low_word(), None, Basis::NONE)
        }
        Val::Pointer(pointer) => (pointer.address, pointer.object, pointer.basis),
        _ => return write_raw(&Raw::of(value, width), out, big_endian),
    };
    for (byte, shift) in out.iter_mut().zip((0..).step_by(8)) {
        *byte = Byte { object, basis, ..Byte::from(word.checked_shr(shift).unwrap_or(0) as u8) };
    }
    if big_endian {
        out.reverse();
    }
}

#[inline]
pub fn decode_scalar(bytes: &[Byte], width: u32, is_pointer: bool, big_endian: bool) -> Val {
    let value = if width <= 64 && bytes.iter().all(|byte| byte.undef | byte.poison == 0) {
        let append = |word: u64, byte: &Byte| word << 8 | u64::from(byte.bits);
        Val::int(
            width,
            if big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rfold(0, append) },
        )
    } else {
        read_raw(bytes, width, big_endian).part(0, width)
    };
    match value {
        Val::Bits(address) if is_pointer => {
            let object =
                bytes[0].object.filter(|_| bytes.iter().all(|byte| byte.object == bytes[0].object));
            Val::Pointer(Pointer { object, address: address.low_word(), basis: bytes[0].basis })
        }
        other => other,
    }
}

/// The bits of the last byte that the value does not fill become undef.
fn write_raw(raw: &Raw, out: &mut [Byte], big_endian: bool) {
    let [bits, undef, poison] = [&raw.bits, &raw.undef, &raw.poison].map(ApInt::to_le_bytes);
    for (index, byte) in out.iter_mut().enumerate() {
        *byte =
            Byte { bits: bits[index], undef: undef[index], poison: poison[index], ..Byte::UNDEF };
    }
    if let (Some(last), used @ 1..) = (out.last_mut(), raw.bits.width() % 8) {
        last.undef |= 0xff << used;
    }
    if big_endian {
        out.reverse();
    }
}

fn read_raw(bytes: &[Byte], width: u32, big_endian: bool) -> Raw {
    let plane = |field: fn(&Byte) -> u8| {
        let mut plane: Vec<u8> = bytes.iter().map(field).collect();
        if big_endian {
            plane.reverse();
        }
        ApInt::from_le_bytes(width, &plane)
    };
    Raw {
        bits: plane(|byte| byte.bits),
        undef: plane(|byte| byte.undef),
        poison: plane(|byte| byte.poison),
    }
}

/// Lane 0 has the lowest bits, or on a big-endian target the highest.
fn join(lanes: &[Val], lane_width: u32, big_endian: bool) -> Raw {
    let [lane] = lanes else {
        let (first, second) = lanes.split_at(lanes.len() / 2);
        let (low, high) = if big_endian { (second, first) } else { (first, second) };
        let (low, high) = (join(low, lane_width, big_endian), join(high, lane_width, big_endian));
        let width = lane_width * lanes.len() as u32;
        let both =
            |low: &ApInt, high: &ApInt| high.resize(width).shl(low.width()).or(&low.resize(width));
        return Raw {
            bits: both(&low.bits, &high.bits),
            undef: both(&low.undef, &high.undef),
            poison: both(&low.poison, &high.poison),
        };
    };
    Raw::of(lane, lane_width)
}

fn split(raw: &Raw, lanes: u32, big_endian: bool) -> Val {
    let lane_width = raw.bits.width() / lanes;
    let place = |lane| if big_endian { lanes - 1 - lane } else { lane };
    (0..lanes).map(|lane| raw.part(place(lane) * lane_width, lane_width)).collect()
}

impl Raw {
    fn of(scalar: &Val, width: u32) -> Self {
        let zero = || ApInt::zero(width);
        let (bits, undef, poison) = match scalar {
            Val::Bits(bits) => (bits.clone(), zero(), zero()),
            Val::Undef(partial) => (partial.bits.clone(), partial.undef.clone(), zero()),
            _ => (zero(), zero(), ApInt::all_ones(width)),
        };
        Self { bits, undef, poison }
    }

    fn part(&self, offset: u32, width: u32) -> Val {
        if !self.poison.extract(offset, width).is_zero() {
            return Val::Poison;
        }
        Val::partial(self.bits.extract(offset, width), self.undef.extract(offset, width))
    }
}
