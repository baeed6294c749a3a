//! The loads, stores and reshaping bitcasts of vectors of illegal length.

use irpad_ir::{Access, Flags, FloatKind, Inst, Op, Type, Value};

use super::function::Splitter;
use super::parts::ready;
use crate::transform::merge::copy_access_metadata;

/// The lanes in one access. This many fill whole bytes, whatever their width.
const PIECE_LANES: u32 = 16;

/// One of the accesses that stand for a larger one.
struct Piece {
    ty: Type,
    offset: u64,
    /// It is several lanes of a split vector, and not one part.
    has_lanes: bool,
}

impl Splitter<'_> {
    pub fn access(&mut self, inst: Inst) {
        let (stored, base, access) = match (self.b.op(inst), self.b.operands(inst)) {
            (Op::Load(access), &[address]) => (None, address, access),
            (Op::Store(access), &[value, address]) => (Some(value), address, access),
            _ => return,
        };
        let mut pieces = Vec::new();
        self.add_pieces(self.b.type_of(stored.unwrap_or(inst.into())), 0, &mut pieces);
        let mut parts = stored.map_or_else(Vec::new, |value| self.parts_of(value));
        let mut next_part = 0;
        for Piece { ty, offset, has_lanes } in pieces {
            let address = self.address(base, offset, access);
            let access = Access { align: access.align.at_offset(offset), ..access };
            let new = if stored.is_none() {
                let load = self.b.load(ty, address, access);
                let value = load.into();
                parts.extend(if has_lanes { self.parts_of(value) } else { ready([value]) });
                load
            } else {
                let lanes = self.b.module.types.lanes(ty).filter(|_| has_lanes);
                let own = &parts[next_part..][..lanes.unwrap_or(1) as usize];
                next_part += own.len();
                let value = if has_lanes { self.assemble(ty, own) } else { self.value(own[0]) };
                self.b.store(value, address, access)
            };
            copy_access_metadata(&mut self.b, inst, new);
        }
        if stored.is_some() { self.b.remove(inst) } else { self.define(inst, parts) }
    }

    fn add_pieces(&mut self, ty: Type, mut offset: u64, pieces: &mut Vec<Piece>) {
        if !self.splits(ty) {
            return pieces.push(Piece { ty, offset, has_lanes: false });
        }
        let module = &mut *self.b.module;
        let Some(lanes) = module.types.lanes(ty) else {
            for (index, member) in self.member_types(ty).into_iter().enumerate() {
                let inner = match self.b.module.struct_layout(ty) {
                    Some(layout) => layout.offsets[index],
                    None => index as u64 * self.b.module.alloc_size(member).unwrap_or(0),
                };
                self.add_pieces(member, offset + inner, pieces);
            }
            return;
        };
        let element = module.types.scalar(ty);
        let mut counts = vec![PIECE_LANES; (lanes / PIECE_LANES) as usize];
        counts.extend(Some(lanes % PIECE_LANES).filter(|&rest| rest > 0));
        // The bits that fill up the last byte come first on a big-endian target.
        let has_whole_bytes = module.bit_size(element).is_some_and(|bits| bits.is_multiple_of(8));
        if module.data_layout().big_endian && !has_whole_bytes {
            counts.reverse();
        }
        for count in counts {
            let ty = if count == 1 { element } else { module.types.vector(element, count) };
            pieces.push(Piece { ty, offset, has_lanes: count > 1 });
            offset += module.store_size(ty).unwrap_or(0);
        }
    }

    fn address(&mut self, base: Value, offset: u64, access: Access) -> Value {
        if offset == 0 {
            return base;
        }
        // A volatile access may be to memory that belongs to no object.
        let flags = if access.volatile { Flags::empty() } else { Flags::INBOUNDS };
        let index_type = if i32::try_from(offset).is_ok() { Type::I32 } else { Type::I64 };
        let offset = self.b.int(index_type, offset as i64);
        self.b.gep(Type::I8, base, &[offset], flags)
    }

    pub fn can_reshape(&self, inst: Inst) -> bool {
        let types = [self.b.ty(inst), self.b.type_of(self.b.operands(inst)[0])];
        types.into_iter().all(|ty| self.number_bits(ty).is_some())
    }

    /// The width of each lane, if that is a number. A `ppc_fp128` is two, in an order of their own.
    fn number_bits(&self, ty: Type) -> Option<u32> {
        let types = &self.b.module.types;
        let float = types.float_kind(types.scalar(ty)).filter(|&it| it != FloatKind::PpcFp128);
        types.int_width(types.scalar(ty)).or(float.map(FloatKind::bits))
    }

    /// Each new lane is made of the old lanes that it shares bits with.
    pub fn reshape(&mut self, inst: Inst) {
        let (source, ty) = (self.b.operands(inst)[0], self.b.ty(inst));
        let widths = self.number_bits(self.b.type_of(source)).zip(self.number_bits(ty));
        let Some((from, to)) = widths.map(|(from, to)| (u64::from(from), u64::from(to))) else {
            return;
        };
        let (lane_type, int) =
            (self.b.module.types.scalar(ty), self.b.module.types.int(from as u32));
        let mut sources = self.values_of(source);
        sources.iter_mut().for_each(|lane| *lane = self.b.bitcast(*lane, int));
        let big_endian = self.b.module.data_layout().big_endian;
        if big_endian {
            sources.reverse();
        }
        let mut lanes = Vec::new();
        for start in (0..from * sources.len() as u64 / to).map(|lane| lane * to) {
            let mut bits = None;
            for index in start / from..(start + to).div_ceil(from) {
                let low = self.b.lshr(sources[index as usize], start.saturating_sub(index * from));
                let resized = self.b.resize(low, to as u32);
                let placed = self.b.shl(resized, (index * from).saturating_sub(start));
                bits = Some(bits.map_or(placed, |bits| self.b.or(bits, placed)));
            }
            lanes.extend(bits.map(|bits| self.b.bitcast(bits, lane_type)));
        }
        if big_endian {
            lanes.reverse();
        }
        self.define(inst, ready(lanes));
    }
}
