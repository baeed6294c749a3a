//! The same bits in other pieces: for bitcasts, memory and parameters.

use irpad_ir::target::intel_gen::LANES;
use irpad_ir::{Type, Value};

use super::{Arithmetic, Fill, Int};
use crate::integers::target::{Goal, lane_count, lane_width};

/// One long number, as legal scalars from its lowest bit up.
#[derive(Default)]
pub struct Bits {
    pieces: Vec<Piece>,
    end: u32,
}

#[derive(Clone, Copy)]
struct Piece {
    /// May have padding above its share of the bits.
    value: Value,
    start: u32,
    end: u32,
}

impl Bits {
    /// Adds the low `count` bits of `value` at the top.
    pub fn push(&mut self, value: Value, count: u32) {
        self.pieces.push(Piece { value, start: self.end, end: self.end + count });
        self.end += count;
    }
}

impl Arithmetic<'_> {
    /// Turns the order of lanes and of addresses into that of significance, or back.
    pub fn by_significance<T>(&self, mut items: Vec<T>) -> Vec<T> {
        if self.b.module.data_layout().big_endian {
            items.reverse();
        }
        items
    }

    /// The bits of all lanes of `x`, above `zeros` zeros.
    pub fn bits_of(&mut self, x: &Int, zeros: u32) -> Bits {
        let (mut bits, chunk) = (Bits { end: zeros, ..Bits::default() }, self.target.chunk);
        let lanes = self.lanes(x);
        for lane in self.by_significance(lanes) {
            for (&value, offset) in lane.chunks.iter().zip((0..).step_by(chunk as usize)) {
                bits.push(value, chunk.min(x.width - offset));
            }
        }
        bits
    }

    /// The bits of legal integers that lie one after the other in a vector or in memory.
    pub fn bits_of_units(&self, units: Vec<Value>) -> Bits {
        let mut bits = Bits::default();
        for unit in self.by_significance(units) {
            bits.push(unit, self.b.lane_width(unit));
        }
        bits
    }

    /// The opposite of [`bits_of_units`](Self::bits_of_units).
    pub fn units(&mut self, bits: &Bits, count: u32, width: u32) -> Vec<Value> {
        let units = (0..count).map(|index| self.field(bits, index * width, width)).collect();
        self.by_significance(units)
    }

    /// A chunk of `count` bits from `start` on. Only the pieces that it overlaps can make it
    /// poison, and it has zeros where there are none.
    pub fn field(&mut self, bits: &Bits, start: u32, count: u32) -> Value {
        let (container, end) = (self.target.container(count), start + count);
        let ty = self.b.module.types.int(container);
        let mut field = self.b.int(ty, 0);
        let first = bits.pieces.partition_point(|piece| piece.end <= start);
        for piece in bits.pieces[first..].iter().take_while(|piece| piece.start < end) {
            let fill = if piece.end < end { Fill::Zeros } else { Fill::Any };
            let own = self.fill_above(piece.value, piece.end - piece.start, fill);
            let lowered = self.b.lshr(own, start.saturating_sub(piece.start));
            let resized = self.b.resize(lowered, container);
            let placed = self.b.shl(resized, piece.start.saturating_sub(start));
            field = self.b.or(field, placed);
        }
        field
    }

    /// The integer or vector of type `ty` that lies in `bits` from `start` on.
    pub fn read(&mut self, bits: &Bits, start: u32, ty: Type) -> Int {
        let (types, chunk) = (&self.b.module.types, self.target.chunk);
        let width = lane_width(types, ty);
        let lanes = (0..lane_count(types, ty)).map(|lane| {
            let chunks = (0..width).step_by(chunk as usize).map(|offset| {
                self.field(bits, start + lane * width + offset, chunk.min(width - offset))
            });
            Int { width, chunks: chunks.collect() }
        });
        let lanes = lanes.collect();
        self.gather(ty, &self.by_significance(lanes))
    }

    /// A bitcast of a legal value to the integer or vector type `ty`.
    pub fn bitcast_from(&mut self, value: Value, ty: Type) -> Int {
        let width = lane_width(&self.b.module.types, ty);
        if self.target.padded(width) == width && width <= self.target.chunk {
            let chunk = self.b.bitcast(value, ty);
            return self.single(chunk);
        }
        let view = self.view(self.b.type_of(value), width);
        let viewed = self.b.bitcast(value, view);
        let units = self.b.members(viewed);
        self.read(&self.bits_of_units(units), 0, ty)
    }

    /// A bitcast to the legal type `ty`.
    pub fn bitcast_to(&mut self, x: &Int, ty: Type) -> Value {
        if x.is_one_chunk() && self.b.lane_width(x.low()) == x.width {
            return self.b.bitcast(x.low(), ty);
        }
        let (view, bits) = (self.view(ty, x.width), self.bits_of(x, 0));
        let types = &self.b.module.types;
        let units = self.units(&bits, lane_count(types, view), lane_width(types, view));
        let viewed = self.b.assemble(view, &units);
        self.b.bitcast(viewed, ty)
    }

    /// Legal integers as which a value of type `ty` is best regrouped into lanes of `width` bits.
    /// No unit spans two lanes of both sides, so poison stays in its own lanes.
    fn view(&mut self, ty: Type, width: u32) -> Type {
        let (module, chunk) = (&mut *self.b.module, self.target.for_width(width).chunk);
        let size = |ty| module.bit_size(ty).expect("a type that can be bitcast") as u32;
        let (total, own) = (size(ty), size(module.types.scalar(ty)));
        // IGC crashes on a bitcast of a vector of `i1`.
        let unit = if own > 1 && width.is_multiple_of(chunk) && LANES.contains(&(total / chunk)) {
            chunk
        } else if own <= chunk {
            own
        } else if own.is_multiple_of(8) {
            chunk.min(1 << own.trailing_zeros())
        } else {
            1
        };
        let unit_type = module.types.int(unit);
        if unit == own {
            module.types.shaped_like(ty, unit_type)
        } else {
            module.types.vector(unit_type, total / unit)
        }
    }

    /// `x` in its [`carrier`](crate::integers::target::Target::carrier), or in any other vector or
    /// array of as many chunks.
    pub fn pack(&mut self, x: &Int, fill: Fill, carrier: Type) -> Value {
        let padded = self.padded(x, fill);
        if self.target.goal == Goal::Promote {
            return padded.low();
        }
        let lanes = self.lanes(&padded).into_iter();
        let chunks: Vec<Value> = lanes.flat_map(|lane| self.by_significance(lane.chunks)).collect();
        self.b.assemble(carrier, &chunks)
    }

    /// The opposite of [`pack`](Self::pack), for an integer or vector of type `ty`.
    pub fn unpack(&mut self, carried: Value, ty: Type) -> Int {
        let width = lane_width(&self.b.module.types, ty);
        if self.target.goal == Goal::Promote {
            return Int { width, chunks: vec![carried] };
        }
        let (members, padded) = (self.b.members(carried), self.target.padded(width));
        let lanes = members.chunks((padded / self.target.chunk) as usize).map(|chunks| {
            let lane = Int { width: padded, chunks: self.by_significance(chunks.to_vec()) };
            self.resize(&lane, width, Fill::Any)
        });
        let lanes: Vec<Int> = lanes.collect();
        self.gather(ty, &lanes)
    }
}
