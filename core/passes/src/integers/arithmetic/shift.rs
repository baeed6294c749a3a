//! Shifts and funnel shifts. No chunk is ever shifted by its own width or more.

use irpad_ir::BinaryOp::{self, AShr, LShr, Shl};
use irpad_ir::{Intrinsic, Value};

use super::{Arithmetic, Fill, Int};

impl Arithmetic<'_> {
    /// Shifts by a legal integer. One that is not less than the width gives any value, or poison.
    pub(super) fn shift(&mut self, op: BinaryOp, x: &Int, amount: Value) -> Int {
        match self.b.int_or_splat(amount).map(|amount| amount.low_word()) {
            Some(amount) if amount < x.width.into() => self.shift_by(op, x, amount as u32),
            Some(_) => {
                let ty = self.b.int_type(self.b.type_of(x.low()), x.width);
                self.poison(ty)
            }
            None => self.in_direction(op, x, |this, chunks| this.slide(op, chunks, amount)),
        }
    }

    /// Shifts by less than the width.
    pub(super) fn shift_by(&mut self, op: BinaryOp, x: &Int, amount: u32) -> Int {
        if amount == 0 {
            return x.clone();
        }
        self.in_direction(op, x, |this, chunks| this.slide_by(op, chunks, amount))
    }

    /// Gives `slide` full chunks in the order in which `op` moves bits towards the first.
    fn in_direction(
        &mut self,
        op: BinaryOp,
        x: &Int,
        slide: impl FnOnce(&mut Self, &[Value]) -> Vec<Value>,
    ) -> Int {
        let mut padded = self.padded(x, shifted_in(op));
        if op == Shl {
            padded.chunks.reverse();
        }
        padded.chunks = slide(self, &padded.chunks);
        if op == Shl {
            padded.chunks.reverse();
        }
        self.resize(&padded, x.width, Fill::Any)
    }

    fn slide_by(&mut self, op: BinaryOp, chunks: &[Value], amount: u32) -> Vec<Value> {
        let (width, last) = (self.b.lane_width(chunks[0]), chunks[chunks.len() - 1]);
        let (skipped, bits) = ((amount / width) as usize, amount % width);
        let mut slid = Vec::new();
        for pair in chunks[skipped..].windows(2) {
            slid.push(if bits == 0 {
                pair[0]
            } else if op == Shl {
                let (own, taken) = (self.b.shl(pair[0], bits), self.b.lshr(pair[1], width - bits));
                self.b.or(own, taken)
            } else {
                let (own, taken) = (self.b.lshr(pair[0], bits), self.b.shl(pair[1], width - bits));
                self.b.or(own, taken)
            });
        }
        let bits = self.b.int_like(last, bits);
        slid.push(self.b.binary(op, last, bits));
        slid.resize(chunks.len(), self.above(last, shifted_in(op)));
        slid
    }

    /// Moves bits within and between neighbours, then whole chunks by each bit of the amount.
    fn slide(&mut self, op: BinaryOp, chunks: &[Value], amount: Value) -> Vec<Value> {
        let (width, last) = (self.b.lane_width(chunks[0]), chunks[chunks.len() - 1]);
        let amount = self.b.resize(amount, width);
        if chunks.len() == 1 {
            return vec![self.b.binary(op, last, amount)];
        }
        let mut slid = Vec::new();
        for pair in chunks.windows(2) {
            let funnelled = match op {
                _ if self.is_zero(pair[0]) && self.is_zero(pair[1]) => pair[0],
                Shl => self.b.intrinsic(Intrinsic::Fshl, &[pair[0], pair[1], amount]),
                _ => self.b.intrinsic(Intrinsic::Fshr, &[pair[1], pair[0], amount]),
            };
            slid.push(self.label(funnelled, "funnel"));
        }
        let bits = self.b.and(amount, width - 1);
        self.label(bits, "bits");
        slid.push(self.b.binary(op, last, bits));

        let vacated = self.above(last, shifted_in(op));
        for distance in (0..).map(|power| 1 << power).take_while(|&step| step < chunks.len()) {
            let bit = self.b.and(amount, distance as u32 * width);
            let moves = self.b.icmp_ne(bit, 0);
            self.label(moves, "far");
            for index in 0..slid.len() {
                let moved = slid.get(index + distance).copied().unwrap_or(vacated);
                slid[index] = self.b.select(moves, moved, slid[index]);
            }
        }
        slid
    }

    /// `fshl` for `Shl` and `fshr` for `LShr`.
    pub fn funnel(&mut self, op: BinaryOp, high: &Int, low: &Int, amount: &Int) -> Int {
        let (own, other, opposite) = if op == Shl { (high, low, LShr) } else { (low, high, Shl) };
        let amount = self.modulo_width(amount);
        let own = self.shift(op, own, amount);
        let taken = match self.b.int_or_splat(amount).map(|amount| amount.low_word() as u32) {
            Some(0) => return own,
            Some(amount) => self.shift_by(opposite, other, high.width - amount),
            // In two steps, as one would be by the whole width when the amount is zero.
            None => {
                let top_bit = self.b.int_like(amount, high.width - 1);
                let rest = self.b.sub(top_bit, amount);
                let other = self.shift_by(opposite, other, 1);
                self.shift(opposite, &other, rest)
            }
        };
        self.binary(BinaryOp::Or, &own, &taken)
    }

    /// `x` modulo its own width, without a wide division: each chunk counts by its place value.
    fn modulo_width(&mut self, x: &Int) -> Value {
        let width = x.width;
        if width.is_power_of_two() {
            return self.b.and(x.low(), width - 1);
        }
        let x = self.padded(x, Fill::Zeros);
        if x.is_one_chunk() {
            return self.b.urem(x.low(), width);
        }
        let radix = ((1_u128 << self.target.chunk) % u128::from(width)) as u32;
        let (mut sum, mut place_value) = (self.b.int_like(x.low(), 0), 1);
        for &chunk in &x.chunks {
            let digit = self.b.urem(chunk, width);
            let term = self.b.mul(digit, place_value);
            sum = self.b.add(sum, term);
            place_value = place_value * radix % width;
        }
        self.b.urem(sum, width)
    }
}

fn shifted_in(op: BinaryOp) -> Fill {
    match op {
        AShr => Fill::Sign,
        LShr => Fill::Zeros,
        _ => Fill::Any,
    }
}
