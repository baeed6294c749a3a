//! Arithmetic on integers of any width, built from instructions on their chunks.
//!
//! Nothing here branches or sets a flag, so no result is poison unless an operand is.

mod add;
mod bits;
mod compare;
mod divide;
mod float;
mod multiply;
mod names;
mod regroup;
mod shift;

use irpad_ir::{ApInt, BinaryOp, Builder, Inst, MAX_INT_WIDTH, Type, Value};

pub use divide::Dividers;
pub use regroup::Bits;

use super::target::{Goal, Target, lane_width};

/// An integer of `width` bits as a list of chunks, lowest first. A vector of such integers is a
/// list of vectors, each with one chunk of every lane.
///
/// The top chunk's container may be wider than the bits that are left for it. The rest of it is
/// padding: any value, but never poison unless the integer is.
#[derive(Clone)]
pub struct Int {
    pub width: u32,
    pub chunks: Vec<Value>,
}

impl Int {
    pub fn low(&self) -> Value {
        self.chunks[0]
    }

    fn top(&self) -> Value {
        self.chunks[self.chunks.len() - 1]
    }

    fn is_one_chunk(&self) -> bool {
        self.chunks.len() == 1
    }
}

/// What the bits above an integer's own must be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fill {
    Any,
    Zeros,
    Sign,
}

impl Fill {
    pub fn signed_if(signed: bool) -> Self {
        if signed { Self::Sign } else { Self::Zeros }
    }
}

pub struct Arithmetic<'a> {
    pub b: Builder<'a>,
    pub target: Target,
    dividers: &'a mut Dividers,
    /// Instructions from this one on are still to be named.
    first_unnamed: Inst,
}

impl<'a> Arithmetic<'a> {
    pub fn new(b: Builder<'a>, target: Target, dividers: &'a mut Dividers) -> Self {
        Self { first_unnamed: b.next_inst(), b, target, dividers }
    }

    /// Arithmetic in which every integer is legal.
    pub fn unsplit(b: Builder<'a>, dividers: &'a mut Dividers) -> Self {
        Self::new(b, Target { goal: Goal::Expand, chunk: MAX_INT_WIDTH }, dividers)
    }

    /// A legal integer as its own only chunk.
    pub fn single(&self, value: Value) -> Int {
        Int { width: self.b.lane_width(value), chunks: vec![value] }
    }

    /// `value`, in as many lanes as `shape` has.
    pub fn constant(&mut self, shape: Type, value: &ApInt) -> Int {
        let offsets = (0..).step_by(self.target.chunk as usize);
        let chunks =
            self.target.containers(value.width()).zip(offsets).map(|(container, offset)| {
                self.b.int_shaped(shape, value.ashr(offset).resize_signed(container))
            });
        Int { width: value.width(), chunks: chunks.collect() }
    }

    /// `value`, in as many lanes as `other` has.
    pub fn constant_like(&mut self, other: &Int, value: &ApInt) -> Int {
        self.constant(self.b.type_of(other.low()), value)
    }

    pub fn zero_like(&mut self, other: &Int) -> Int {
        self.constant_like(other, &ApInt::zero(other.width))
    }

    /// An integer of type `ty` whose chunks `make` gives, from the index and the type of each.
    pub fn make(
        &mut self,
        ty: Type,
        mut make: impl FnMut(&mut Builder, usize, Type) -> Value,
    ) -> Int {
        let width = lane_width(&self.b.module.types, ty);
        let chunks = self.target.containers(width).enumerate().map(|(index, container)| {
            let chunk_type = self.b.int_type(ty, container);
            make(&mut self.b, index, chunk_type)
        });
        Int { width, chunks: chunks.collect() }
    }

    pub fn poison(&mut self, ty: Type) -> Int {
        self.make(ty, |b, _, chunk_type| b.module.const_poison(chunk_type).into())
    }

    /// The value of `x`, if it is constant and the same in every lane.
    pub fn as_constant(&self, x: &Int) -> Option<ApInt> {
        let offsets = (0..).step_by(self.target.chunk as usize);
        x.chunks.iter().zip(offsets).try_fold(ApInt::zero(x.width), |value, (&chunk, offset)| {
            Some(value.or(&self.b.int_or_splat(chunk)?.resize(x.width).shl(offset)))
        })
    }

    fn is_zero(&self, chunk: Value) -> bool {
        chunk.as_const().is_some_and(|constant| self.b.module.is_zero(constant))
    }

    /// The low chunk, if the others are known to be no more than its extension.
    pub fn narrowed(&mut self, x: &Int, fill: Fill) -> Option<Value> {
        let x = self.padded(x, fill);
        let extension = self.above(x.low(), fill);
        let made = self.b.definition(extension);
        let extends = |&chunk: &Value| {
            chunk == extension || made.is_some() && self.b.definition(chunk) == made
        };
        x.chunks[1..].iter().all(extends).then(|| x.low())
    }

    /// Does the same to each chunk.
    pub fn map(&mut self, x: &Int, mut each: impl FnMut(&mut Builder, Value) -> Value) -> Int {
        let chunks = x.chunks.iter().map(|&chunk| each(&mut self.b, chunk));
        Int { width: x.width, chunks: chunks.collect() }
    }

    /// Does the same to each pair of chunks.
    pub fn zip(
        &mut self,
        x: &Int,
        y: &Int,
        mut each: impl FnMut(&mut Builder, Value, Value) -> Value,
    ) -> Int {
        let chunks = x.chunks.iter().zip(&y.chunks).map(|(&x, &y)| each(&mut self.b, x, y));
        Int { width: x.width, chunks: chunks.collect() }
    }

    pub fn select(&mut self, condition: Value, x: &Int, y: &Int) -> Int {
        self.zip(x, y, |b, x, y| b.select(condition, x, y))
    }

    pub fn binary(&mut self, op: BinaryOp, x: &Int, y: &Int) -> Int {
        use BinaryOp::{AShr, Add, LShr, Mul, SDiv, SRem, Shl, Sub, UDiv, URem};
        match op {
            Add => self.add(x, y),
            Sub => self.sub(x, y),
            Mul => self.mul(x, y),
            UDiv | SDiv | URem | SRem => self.divide(op, x, y),
            // An amount that needs more than one chunk makes the result poison.
            Shl | LShr | AShr => {
                let amount = self.filled(y, Fill::Zeros).low();
                self.shift(op, x, amount)
            }
            _ => self.zip(x, y, |b, x, y| b.binary(op, x, y)),
        }
    }

    /// `op` with a constant on the right.
    fn with_constant(&mut self, op: BinaryOp, x: &Int, y: &ApInt) -> Int {
        let y = self.constant_like(x, y);
        self.binary(op, x, &y)
    }

    /// `x` with its padding as `fill` says.
    pub fn filled(&mut self, x: &Int, fill: Fill) -> Int {
        let bits = (x.width - 1) % self.target.chunk + 1;
        let mut filled = x.clone();
        filled.chunks[x.chunks.len() - 1] = self.fill_above(x.top(), bits, fill);
        filled
    }

    fn fill_above(&mut self, chunk: Value, bits: u32, fill: Fill) -> Value {
        let padding = self.b.lane_width(chunk) - bits;
        match fill {
            Fill::Zeros if padding > 0 => {
                let cleared = self.b.and(chunk, u64::MAX >> (64 - bits));
                if cleared == chunk { chunk } else { self.label(cleared, "zext") }
            }
            Fill::Sign if self.b.sign_bits(chunk) <= padding => {
                let at_top = self.b.shl(chunk, padding);
                let extended = self.b.ashr(at_top, padding);
                self.label(extended, "sext")
            }
            _ => chunk,
        }
    }

    /// Truncates or extends.
    pub fn resize(&mut self, x: &Int, width: u32, fill: Fill) -> Int {
        let x = self.filled(x, if width > x.width { fill } else { Fill::Any });
        let mut chunks: Vec<Value> = Vec::new();
        let mut extension = None;
        for (index, container) in self.target.containers(width).enumerate() {
            let chunk = match x.chunks.get(index) {
                Some(&chunk) => chunk,
                None => *extension.get_or_insert_with(|| self.above(chunks[index - 1], fill)),
            };
            chunks.push(match fill {
                Fill::Sign => self.b.resize_signed(chunk, container),
                _ => self.b.resize(chunk, container),
            });
        }
        Int { width, chunks }
    }

    /// The chunk that extends a full one.
    fn above(&mut self, chunk: Value, fill: Fill) -> Value {
        if fill != Fill::Sign || self.b.leading_zeros(chunk) > 0 {
            return self.b.int_like(chunk, 0);
        }
        let top_bit = self.b.lane_width(chunk) - 1;
        let sign = self.b.ashr(chunk, top_bit);
        self.label(sign, "sign")
    }

    /// `x` extended until all its chunks are full and alike.
    pub fn padded(&mut self, x: &Int, fill: Fill) -> Int {
        self.resize(x, self.target.padded(x.width), fill)
    }

    /// A legal integer, zero-extended or truncated to `width` bits.
    pub fn widen(&mut self, value: Value, width: u32) -> Int {
        self.resize(&self.single(value), width, Fill::Zeros)
    }

    /// The lanes of a vector. A scalar is its own only lane.
    pub fn lanes(&mut self, x: &Int) -> Vec<Int> {
        match self.b.module.types.lanes(self.b.type_of(x.low())) {
            Some(lanes) => (0..lanes).map(|lane| self.map(x, |b, v| b.member(v, lane))).collect(),
            None => vec![x.clone()],
        }
    }

    /// The opposite of [`lanes`](Self::lanes), for as many as `shape` has.
    pub fn gather(&mut self, shape: Type, lanes: &[Int]) -> Int {
        let chunks = (0..lanes[0].chunks.len()).map(|index| {
            let members: Vec<Value> = lanes.iter().map(|lane| lane.chunks[index]).collect();
            let container = self.b.lane_width(members[0]);
            let ty = self.b.int_type(shape, container);
            self.b.assemble(ty, &members)
        });
        Int { width: lanes[0].width, chunks: chunks.collect() }
    }
}
