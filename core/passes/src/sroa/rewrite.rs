//! Gives each cell an alloca, and makes each access of the old one access those.

use std::ops::Range;

use irpad_ir::attributes::AttrList;
use irpad_ir::{
    Access, Align, Builder, CastOp, Editor, Inst, InstData, MemoryIntrinsic, Op, Type, Use, Value,
};

use super::Round;
use super::address::{Address, call_like, cast_like, describe_argument};
use super::cells::{Cell, Storage, int_of, intersection, overlapping};
use super::convert::{extract_lanes, insert_lanes, lanes_type, reinterpret, repeat_byte};
use super::uses::{Action, Slice, Uses};
use crate::simplify::load_from_constant;
use crate::transform::merge::{change_call, copy_access_metadata};
use crate::transform::ssa::debug::Declaration;

/// A cell that has an alloca.
struct Home<'c> {
    cell: &'c Cell,
    alloca: Inst,
    ty: Type,
    align: Align,
}

pub fn split(f: &mut Editor, alloca: Inst, uses: &Uses, cells: &[Cell], round: &mut Round) {
    let b = &mut f.before(alloca);
    let homes: Vec<Option<Home>> = cells.iter().map(|cell| Home::new(b, alloca, cell)).collect();
    for declaration in Declaration::all_of(b, alloca) {
        for Home { cell, alloca, .. } in homes.iter().flatten() {
            declaration.declare_part(b, *alloca, 8 * cell.bytes.start..8 * cell.bytes.end);
        }
        b.remove(declaration.inst);
    }
    let homes_of = |slice: &Slice| homes[overlapping(cells, &slice.bytes)].iter().flatten();
    for slices in uses.slices.chunk_by(|a, b| a.by.user == b.by.user) {
        let (slice, user) = (&slices[0], slices[0].by.user);
        b.move_before(user);
        match slice.action {
            Action::Load(ty) => {
                let value = load(b, homes_of(slice), &slice.bytes, ty);
                b.replace_all(user.into(), value);
            }
            Action::Store(_) => store(b, homes_of(slice), &slice.bytes, b.operands(user)[0]),
            Action::Pinned => {
                let homes =
                    slices.iter().flat_map(|slice| homes_of(slice).map(move |it| (slice, it)));
                homes.for_each(|(slice, home)| home.redirect(b, slice));
                continue;
            }
            _ => {
                let Some(bulk) = b.module.memory_intrinsic(b, user) else { continue };
                homes_of(slice).for_each(|home| home.transfer(b, slice, &bulk));
                round.touched.extend(bulk.source.into_iter().chain([bulk.destination]));
            }
        }
        b.remove(user);
    }
    let (values, memory): (Vec<_>, Vec<_>) = homes.iter().flatten().partition(|it| it.is_value());
    for &marker in &uses.lifetime_markers {
        if !uses.has_partial_marker {
            memory.iter().for_each(|home| home.copy_marker(b, marker));
        }
        b.remove(marker);
    }
    uses.addresses.iter().rev().chain([&alloca]).for_each(|&address| b.remove(address));
    round.promotable.extend(values.iter().map(|home| home.alloca));
}

/// Reads `bytes` as a `ty`, from one cell or as an integer from several.
fn load<'h>(
    b: &mut Builder,
    homes: impl Iterator<Item = &'h Home<'h>>,
    bytes: &Range<u64>,
    ty: Type,
) -> Value {
    let mut whole = None;
    for home in homes {
        let piece = intersection(&home.cell.bytes, bytes);
        if piece == *bytes {
            return home.read(b, &piece, ty);
        }
        let (narrow, wide) = (int_of(b.module, &piece), int_of(b.module, bytes));
        let part = home.read(b, &piece, narrow);
        let part = b.cast(CastOp::ZExt, part, wide);
        let part = b.shl(part, shift(b, &piece, bytes));
        whole = Some(whole.map_or(part, |rest| b.or(rest, part)));
    }
    match whole {
        Some(whole) => reinterpret(b, whole, ty),
        None => b.module.const_zero(ty).into(),
    }
}

fn store<'h>(
    b: &mut Builder,
    homes: impl Iterator<Item = &'h Home<'h>>,
    bytes: &Range<u64>,
    value: Value,
) {
    let mut whole = None;
    for home in homes {
        let piece = intersection(&home.cell.bytes, bytes);
        if piece == *bytes {
            return home.write(b, &piece, value);
        }
        let (narrow, wide) = (int_of(b.module, &piece), int_of(b.module, bytes));
        let whole = *whole.get_or_insert_with(|| reinterpret(b, value, wide));
        let part = b.lshr(whole, shift(b, &piece, bytes));
        let part = b.cast(CastOp::Trunc, part, narrow);
        home.write(b, &piece, part);
    }
}

/// The lowest bit of `piece` in an integer that is stored at `whole`.
fn shift(b: &Builder, piece: &Range<u64>, whole: &Range<u64>) -> u64 {
    let big_endian = b.module.data_layout().big_endian;
    8 * if big_endian { whole.end - piece.end } else { piece.start - whole.start }
}

impl<'c> Home<'c> {
    fn new(b: &mut Builder, old: Inst, cell: &'c Cell) -> Option<Self> {
        let (Storage::Value(ty) | Storage::Memory(ty)) = cell.storage else { return None };
        let Op::Alloca { align, .. } = b.op(old) else { return None };
        let align = align.at_offset(cell.bytes.start);
        let space = b.module.types.address_space(b.ty(old))?;
        let (pointer, one) = (b.module.pointer_to(ty, space), b.int(Type::I32, 1));
        let op = Op::Alloca { allocated: ty, align, inalloca: false, swifterror: false };
        let alloca = b.insert(InstData::new(op, pointer), &[one]);
        let stem = b.name(old.into()).unwrap_or_else(|| b.module.names.intern(""));
        let name = b.module.names.with_suffix(stem, &format!(".sroa.{}", cell.bytes.start));
        b.set_name(alloca.into(), Some(name));
        Some(Self { cell, alloca, ty, align })
    }

    fn is_value(&self) -> bool {
        matches!(self.cell.storage, Storage::Value(_))
    }

    /// The address of the byte that was at `offset` in the old alloca.
    fn address(&self, b: &mut Builder, offset: u64) -> Address {
        Address(self.alloca.into(), self.align).plus(b, offset - self.cell.bytes.start)
    }

    /// The lanes that `piece` is, unless it is the whole value.
    fn lanes(&self, b: &Builder, piece: &Range<u64>) -> Option<Range<u32>> {
        let size = b.module.store_size(b.module.types.scalar(self.ty))?;
        let lane = |offset| ((offset - self.cell.bytes.start) / size) as u32;
        (*piece != self.cell.bytes).then(|| lane(piece.start)..lane(piece.end))
    }

    /// The type in which a value holds `piece`.
    fn piece_type(&self, b: &mut Builder, piece: &Range<u64>) -> Type {
        self.lanes(b, piece).map_or(self.ty, |lanes| lanes_type(b, self.ty, &lanes))
    }

    fn read(&self, b: &mut Builder, piece: &Range<u64>, ty: Type) -> Value {
        if !self.is_value() {
            let Address(address, align) = self.address(b, piece.start);
            return b.load(ty, address, Access::plain(align)).into();
        }
        let held = b.load(self.ty, self.alloca.into(), Access::plain(self.align)).into();
        let part = self.lanes(b, piece).map_or(held, |lanes| extract_lanes(b, held, lanes));
        reinterpret(b, part, ty)
    }

    fn write(&self, b: &mut Builder, piece: &Range<u64>, value: Value) {
        if !self.is_value() {
            let Address(address, align) = self.address(b, piece.start);
            b.store(value, address, Access::plain(align));
            return;
        }
        let ty = self.piece_type(b, piece);
        let mut value = reinterpret(b, value, ty);
        if let Some(lanes) = self.lanes(b, piece) {
            let held = self.read(b, &self.cell.bytes, self.ty);
            value = insert_lanes(b, held, value, lanes);
        }
        b.store(value, self.alloca.into(), Access::plain(self.align));
    }

    /// Does this cell's share of a `memset` or a copy.
    fn transfer(&self, b: &mut Builder, slice: &Slice, bulk: &MemoryIntrinsic) {
        let piece = intersection(&self.cell.bytes, &slice.bytes);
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
    fn redirect(&self, b: &mut Builder, slice: &Slice) {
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

    fn copy_marker(&self, b: &mut Builder, marker: Inst) {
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
