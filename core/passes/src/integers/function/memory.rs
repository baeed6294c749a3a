//! Loads, stores and addresses. An access becomes narrower ones that touch the same bytes.

use irpad_ir::metadata::{Attachment, Attachments};
use irpad_ir::{Access, Flags, Inst, Op, Type, Value};

use super::Rewriter;
use crate::integers::arithmetic::{Bits, Int};
use crate::integers::target::{Goal, lane_count};

/// Metadata that speaks of the whole value, and not of the memory that it is in.
const OF_THE_VALUE: [&[u8]; 4] = [b"range", b"noundef", b"tbaa.struct", b"invariant.group"];

/// The largest aggregate that is loaded member by member, in bytes.
const MAX_PIECEWISE: u64 = 1 << 16;

/// The first release in which `getelementptr` steps over lanes by their size without padding.
const PACKED_LANES_SINCE: u32 = 18;

/// A place in the memory that an instruction of the source accesses.
#[derive(Clone, Copy)]
struct Place {
    base: Value,
    offset: u64,
    access: Access,
    attachments: Attachments,
}

impl Place {
    fn plus(self, bytes: u64) -> Self {
        Self { offset: self.offset + bytes, ..self }
    }
}

/// One of the narrower accesses.
struct Piece {
    offset: u64,
    first_bit: u32,
    width: u32,
}

impl Rewriter<'_> {
    pub(super) fn load(&mut self, inst: Inst, access: Access, address: Value) {
        let ty = self.math.b.ty(inst);
        if self.rewrites(ty) {
            let place = self.place(inst, access, address);
            let x = self.load_int(place, ty);
            self.define_int(inst, x);
        } else if self.math.b.module.alloc_size(ty) <= Some(MAX_PIECEWISE) && self.shares_units(ty)
        {
            let place = self.place(inst, access, address);
            let aggregate = self.load_members(place, ty);
            self.define(inst, aggregate);
        } else {
            self.change_in_place(inst, Op::Load(access));
        }
    }

    pub(super) fn store(&mut self, inst: Inst, access: Access, value: Value, address: Value) {
        let (place, x) = (self.place(inst, access, address), self.int(value));
        let x = self.separable(&x, 8);
        let bits = self.math.bits_of(&x, 0);
        for piece in self.pieces(self.source_type(value)) {
            let value = self.math.field(&bits, piece.first_bit, piece.width);
            let (address, access) =
                self.locate(place.plus(piece.offset), self.math.b.type_of(value));
            let store = self.math.b.store(value, address, access);
            self.math.b.set_attachments(store, place.attachments);
        }
        self.retire(inst, &[]);
    }

    fn load_int(&mut self, place: Place, ty: Type) -> Int {
        let mut bits = Bits::default();
        for piece in self.pieces(ty) {
            let piece_type = self.math.b.module.types.int(piece.width);
            bits.push(self.load_legal(place.plus(piece.offset), piece_type), piece.width);
        }
        self.math.read(&bits, 0, ty)
    }

    fn load_legal(&mut self, place: Place, ty: Type) -> Value {
        let (address, access) = self.locate(place, ty);
        let load = self.math.b.load(ty, address, access);
        self.math.b.set_attachments(load, place.attachments);
        load.into()
    }

    /// Whether a unit of storage in `ty` holds an integer together with padding or another lane.
    /// Loaded as one, poison in either would spoil it.
    fn shares_units(&mut self, ty: Type) -> bool {
        let module = &mut *self.math.b.module;
        if !self.lowering.holds_rewritten(ty) || module.alloc_size(ty) == Some(0) {
            return false;
        }
        if self.rewrites(ty) {
            let storage = self.lowering.storage(self.math.b.module, ty);
            return !self.width(ty).is_multiple_of(storage.unit);
        }
        let types = &self.math.b.module.types;
        let members: Vec<Type> = types.parts(types.resolve(ty)).collect();
        members.into_iter().any(|member| self.shares_units(member))
    }

    fn load_members(&mut self, place: Place, ty: Type) -> Value {
        if !self.shares_units(ty) {
            let lowered = self.lower_type(ty);
            return self.load_legal(place, lowered);
        }
        if self.rewrites(ty) {
            let x = self.load_int(place, ty);
            return self.store_in(&x, ty);
        }
        self.build_aggregate(ty, |this, index, member| {
            let module = &*this.math.b.module;
            let offset = match module.struct_layout(ty) {
                Some(layout) => layout.offsets[index as usize],
                None => u64::from(index) * module.alloc_size(member).unwrap_or(0),
            };
            this.load_members(place.plus(offset), member)
        })
    }

    /// The accesses that cover a rewritten type, from its lowest bit up. Lanes share none but the
    /// byte in which they meet, so that poison in one does not spread.
    fn pieces(&self, ty: Type) -> Vec<Piece> {
        let module = &*self.math.b.module;
        let (lane_width, lanes) = (self.width(ty), lane_count(&module.types, ty));
        let total = (lanes * lane_width).next_multiple_of(8);
        let borders = (1..lanes).map(|lane| lane * lane_width);
        let cuts = borders.flat_map(|bit| [bit - bit % 8, bit.next_multiple_of(8)]);
        let (mut pieces, mut first_bit) = (Vec::new(), 0);
        for cut in cuts.chain([total]) {
            for width in self.access_widths(cut.saturating_sub(first_bit), lane_width) {
                let big_endian = module.data_layout().big_endian;
                let offset = if big_endian { total - first_bit - width } else { first_bit } / 8;
                pieces.push(Piece { offset: offset.into(), first_bit, width });
                first_bit += width;
            }
        }
        pieces
    }

    /// The widths of the accesses that cover `bits` bits, lowest first.
    fn access_widths(&self, bits: u32, lane_width: u32) -> Vec<u32> {
        let target = self.math.target.for_width(lane_width);
        let (mut widths, rest) =
            (vec![target.chunk; (bits / target.chunk) as usize], bits % target.chunk);
        if target.goal == Goal::Expand {
            widths.extend((rest > 0).then_some(rest));
            return widths;
        }
        // The widest at the lowest address, which is the best aligned.
        widths.extend([32, 16, 8].into_iter().filter(|power| rest & power != 0));
        self.math.by_significance(widths)
    }

    fn place(&mut self, inst: Inst, access: Access, address: Value) -> Place {
        Place {
            base: self.lowered(address),
            offset: 0,
            access,
            attachments: self.lasting_metadata(inst),
        }
    }

    /// The address of a `ty` at `place`, and how to access it.
    fn locate(&mut self, place: Place, ty: Type) -> (Value, Access) {
        let access = Access { align: place.access.align.at_offset(place.offset), ..place.access };
        if place.offset == 0 {
            return (place.base, access);
        }
        let b = &mut self.math.b;
        let (step, count) = match b.module.alloc_size(ty) {
            Some(size) if place.offset.is_multiple_of(size) => (ty, place.offset / size),
            _ => (Type::I8, place.offset),
        };
        // A volatile access may be to memory that belongs to no object.
        let flags = if access.volatile { Flags::empty() } else { Flags::INBOUNDS };
        let count = b.int(Type::I32, count as i64);
        (b.gep(step, place.base, &[count], flags), access)
    }

    /// The attachments of `inst` that hold of a piece of its value, or of another form of it.
    pub(super) fn lasting_metadata(&mut self, inst: Inst) -> Attachments {
        let all = self.math.b.attachments(inst);
        let module = &mut *self.math.b.module;
        let lasts = |found: &Attachment| !OF_THE_VALUE.contains(&&module.names[found.kind]);
        let lasting: Vec<Attachment> = module.metadata[all].iter().copied().filter(lasts).collect();
        module.metadata.attachments(&lasting)
    }

    pub(super) fn gep(&mut self, inst: Inst, source: Type) {
        let indices: Vec<_> =
            self.math.b.operands(inst)[1..].iter().map(|i| i.as_const()).collect();
        let (lowered, mut operands) = (self.lower_type(source), self.legal_operands(inst));
        for (place, field) in self.lowering.moved_fields(self.math.b.module, source, &indices) {
            operands[1 + place] = field.into();
        }
        let Some(lane) = self.lowering.indexed_lane(self.math.b.module, source, &indices) else {
            return self.update(inst, Op::Gep { source: lowered }, &operands);
        };

        // Storage has no lanes to step into: find the vector, then count lanes from there.
        let mut step = self.lower_type(lane);
        let b = &mut self.math.b;
        if b.module.dialect().version >= PACKED_LANES_SINCE
            && let Some(size) =
                b.module.store_size(lane).filter(|&size| Some(size) != b.module.alloc_size(lane))
        {
            step = b.module.types.array(Type::I8, size);
        }
        let (flags, last) = (b.flags(inst), operands.len() - 1);
        let vector = b.gep(lowered, operands[0], &operands[1..last], flags);
        let address = b.gep(step, vector, &operands[last..], flags);
        let ty = self.lower_type(self.math.b.ty(inst));
        let address = self.math.b.bitcast(address, ty);
        self.define(inst, address);
    }
}
