//! The alloca of one partition, and the accesses of it.

use std::ops::Range;

use irpad_ir::attributes::AttrList;
use irpad_ir::{Access, Align, Builder, Inst, InstData, MemoryIntrinsic, Op, Type, Use, Value};

use super::address::{Address, call_like, cast_like, describe_argument};
use super::convert::{
    blend_lanes, extract_lanes, lanes_type, reinterpret, repeat_byte, spread_lanes,
};
use super::partitions::{Partition, Storage, intersection};
use super::uses::{Action, Slice};
use crate::simplify::load_from_constant;
use crate::transform::merge::{change_call, copy_access_metadata};

/// A partition that has an alloca.
pub struct NewAlloca<'c> {
    pub partition: &'c Partition,
    pub alloca: Inst,
    ty: Type,
    align: Align,
}

impl<'c> NewAlloca<'c> {
    pub fn new(b: &mut Builder, old: Inst, partition: &'c Partition) -> Option<Self> {
        let (Storage::Value(ty) | Storage::Memory(ty)) = partition.storage else { return None };
        let Op::Alloca { align, .. } = b.op(old) else { return None };
        let align = align.at_offset(partition.bytes.start);
        let space = b.module.types.address_space(b.ty(old))?;
        let (pointer, one) = (b.module.pointer_to(ty, space), b.int(Type::I32, 1));
        let op = Op::Alloca { allocated: ty, align, inalloca: false, swifterror: false };
        let alloca = b.insert(InstData::new(op, pointer), &[one]);
        let stem = b.name(old.into()).unwrap_or_else(|| b.module.names.intern(""));
        let name = b.module.names.with_suffix(stem, &format!(".sroa.{}", partition.bytes.start));
        b.set_name(alloca.into(), Some(name));
        Some(Self { partition, alloca, ty, align })
    }

    pub fn is_value(&self) -> bool {
        matches!(self.partition.storage, Storage::Value(_))
    }

    /// The address of the byte that was at `offset` in the old alloca.
    fn address(&self, b: &mut Builder, offset: u64) -> Address {
        Address(self.alloca.into(), self.align).plus(b, offset - self.partition.bytes.start)
    }

    /// The type in which a value holds `piece`.
    fn piece_type(&self, b: &mut Builder, piece: &Range<u64>) -> Type {
        if *piece == self.partition.bytes {
            return self.ty;
        }
        let lanes = self.lanes(b, self.ty, piece);
        lanes_type(b, self.ty, &lanes)
    }

    /// The lanes that `piece` is, if the partition is taken for a `vector`.
    fn lanes(&self, b: &Builder, vector: Type, piece: &Range<u64>) -> Range<u32> {
        let size = b.module.store_size(b.module.types.scalar(vector)).unwrap_or(1);
        let lane = |offset| ((offset - self.partition.bytes.start) / size) as u32;
        lane(piece.start)..lane(piece.end)
    }

    /// The partition as a vector with the lanes of `ty`, if `piece` is whole ones of those. That
    /// spares a type such as `<12 x i8>` for a `<3 x float>` in a partition of bytes.
    fn view(&self, b: &mut Builder, piece: &Range<u64>, ty: Type) -> Type {
        let (lane, Range { start, end }) =
            (b.module.types.scalar(ty), self.partition.bytes.clone());
        let bits = b.module.bit_size(lane).unwrap_or(1);
        let divides = |bytes: u64| bits.is_multiple_of(8) && bytes.is_multiple_of(bits / 8);
        let own_lane = b.module.types.scalar(self.ty);
        if b.module.types.address_space(own_lane).is_some()
            || !divides(piece.start - start)
            || !divides(end - start)
        {
            return self.ty;
        }
        b.module.types.vector(lane, (8 * (end - start) / bits) as u32)
    }

    fn load(&self, b: &mut Builder) -> Value {
        b.load(self.ty, self.alloca.into(), Access::plain(self.align)).into()
    }

    pub fn read(&self, b: &mut Builder, piece: &Range<u64>, ty: Type) -> Value {
        if !self.is_value() {
            let Address(address, align) = self.address(b, piece.start);
            return b.load(ty, address, Access::plain(align)).into();
        }
        let mut value = self.load(b);
        if *piece != self.partition.bytes {
            let view = self.view(b, piece, ty);
            let (viewed, lanes) = (reinterpret(b, value, view), self.lanes(b, view, piece));
            value = extract_lanes(b, viewed, lanes);
        }
        reinterpret(b, value, ty)
    }

    pub fn write(&self, b: &mut Builder, piece: &Range<u64>, value: Value) {
        if !self.is_value() {
            let Address(address, align) = self.address(b, piece.start);
            b.store(value, address, Access::plain(align));
            return;
        }
        let lanes = self.lanes(b, self.ty, piece);
        let whole = if *piece == self.partition.bytes {
            reinterpret(b, value, self.ty)
        } else if lanes.len() == 1 {
            let (held, lane) = (self.load(b), b.module.types.scalar(self.ty));
            let (value, index) =
                (reinterpret(b, value, lane), b.int(Type::I32, lanes.start.into()));
            b.insert_element(held, value, index)
        } else {
            let ty = b.type_of(value);
            let view = self.view(b, piece, ty);
            let (held, seen) = (self.load(b), self.lanes(b, view, piece));
            let ty = lanes_type(b, view, &seen);
            let part = reinterpret(b, value, ty);
            let spread = spread_lanes(b, part, view, seen);
            let spread = reinterpret(b, spread, self.ty);
            blend_lanes(b, held, spread, lanes)
        };
        b.store(whole, self.alloca.into(), Access::plain(self.align));
    }

    /// Does this partition's share of a `memset` or a copy.
    pub fn transfer(&self, b: &mut Builder, slice: &Slice, bulk: &MemoryIntrinsic) {
        let piece = intersection(&self.partition.bytes, &slice.bytes);
        let is_outward = slice.action == Action::CopyOut;
        let other = bulk.source.map(|source| match is_outward {
            true => Address(bulk.destination, bulk.destination_align),
            false => Address(source, bulk.source_align),
        });
        let other = other.map(|other| other.plus(b, piece.start - slice.bytes.start));
        if !self.is_value() {
            let own = self.address(b, piece.start);
            let length = b.int_like(bulk.length, piece.end - piece.start);
            let (to, from) = match other {
                Some(other) if is_outward => (other, Some(own)),
                _ => (own, other),
            };
            return call_like(b, bulk, to, from, length);
        }
        let ty = self.piece_type(b, &piece);
        match (other, bulk.fill) {
            (Some(Address(address, align)), _) if is_outward => {
                let value = self.read(b, &piece, ty);
                let store = b.store(value, address, Access::plain(align));
                copy_access_metadata(b, slice.by.user, store);
            }
            (Some(Address(address, align)), _) => {
                let known = load_from_constant(b, address, ty).map(Value::Const);
                let value = known.unwrap_or_else(|| {
                    let load = b.load(ty, address, Access::plain(align));
                    copy_access_metadata(b, slice.by.user, load);
                    load.into()
                });
                self.write(b, &piece, value);
            }
            (None, Some(byte)) => {
                let value = repeat_byte(b, byte, ty);
                self.write(b, &piece, value);
            }
            (None, None) => {}
        }
    }

    /// Points an access that stays at the new alloca, in the address space that it used.
    pub fn redirect(&self, b: &mut Builder, slice: &Slice) {
        let (Use { user, index }, mut op) = (slice.by, b.op(slice.by.user));
        let Address(address, align) = self.address(b, slice.bytes.start);
        let address = cast_like(b, address, b.operands(user)[index]);
        b.set_operand(user, index, address);
        if let Some(access) = op.access_mut() {
            access.align = access.align.min(align);
            b.set_op(user, op);
        } else {
            describe_argument(b, user, index - 1, align);
        }
    }

    pub fn copy_marker(&self, b: &mut Builder, marker: Inst) {
        let mut operands = b.operands(marker).to_vec();
        b.move_before(marker);
        match &mut operands[..] {
            [_, pointer] => *pointer = cast_like(b, self.alloca.into(), *pointer),
            [_, size, pointer] => {
                let bytes = b.module.alloc_size(self.ty).unwrap_or(0);
                *size = b.int_like(*size, bytes);
                *pointer = cast_like(b, self.alloca.into(), *pointer);
            }
            _ => return,
        }
        let copy = b.insert(b.data(marker), &operands);
        // Such as `dereferenceable`, which was of the whole.
        change_call(b, copy, |_, site| site.attributes = AttrList::default());
    }
}
