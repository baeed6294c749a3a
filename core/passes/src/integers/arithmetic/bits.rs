//! Counting and reversing bits. Counts are given in one chunk, which has room for any of them.

use irpad_ir::{ApInt, BinaryOp, Intrinsic, Type, Value};

use super::{Arithmetic, Fill, Int};

impl Arithmetic<'_> {
    pub fn count_ones(&mut self, x: &Int) -> Value {
        let x = self.padded(x, Fill::Zeros);
        let mut total = self.b.int_like(x.low(), 0);
        for &chunk in &x.chunks {
            if !self.is_zero(chunk) {
                let ones = self.b.intrinsic(Intrinsic::Ctpop, &[chunk]);
                self.label(ones, "ones");
                total = self.b.add(total, ones);
            }
        }
        total
    }

    pub fn count_leading_zeros(&mut self, x: &Int) -> Value {
        let padded = self.padded(x, Fill::Zeros);
        let zeros = self.count_zeros(Intrinsic::Ctlz, &padded.chunks);
        self.b.sub(zeros, padded.width - x.width)
    }

    pub fn count_trailing_zeros(&mut self, x: &Int) -> Value {
        let mut padded = self.padded(x, Fill::Any);
        if padded.width > x.width {
            let stop = ApInt::new(padded.width, 1).shl(x.width);
            padded = self.with_constant(BinaryOp::Or, &padded, &stop);
        }
        padded.chunks.reverse();
        self.count_zeros(Intrinsic::Cttz, &padded.chunks)
    }

    /// The zeros before the first one, counting from the last of `chunks`.
    fn count_zeros(&mut self, counter: Intrinsic, chunks: &[Value]) -> Value {
        let (width, zero_is_poison) = (self.b.lane_width(chunks[0]), self.b.int(Type::I1, 0));
        let mut count = self.b.int_like(chunks[0], width * chunks.len() as u32);
        for (index, &chunk) in chunks.iter().enumerate() {
            if self.is_zero(chunk) {
                continue;
            }
            let own = self.b.intrinsic(counter, &[chunk, zero_is_poison]);
            self.label(own, "zeros");
            let ending_here = self.b.add(own, width * (chunks.len() - 1 - index) as u32);
            let is_zero = if index == 0 { None } else { Some(self.b.icmp_eq(chunk, 0)) };
            count = is_zero.map_or(ending_here, |zero| self.b.select(zero, count, ending_here));
        }
        count
    }

    /// `bswap` or `bitreverse`.
    pub fn reverse(&mut self, reverser: Intrinsic, x: &Int) -> Int {
        let mut padded = self.padded(x, Fill::Any);
        padded.chunks.reverse();
        let reversed = self.map(&padded, |b, chunk| match b.int_or_splat(chunk) {
            Some(int) if int.is_zero() => chunk,
            _ => b.intrinsic(reverser, &[chunk]),
        });
        let lowered = self.shift_by(BinaryOp::LShr, &reversed, padded.width - x.width);
        self.resize(&lowered, x.width, Fill::Any)
    }
}
