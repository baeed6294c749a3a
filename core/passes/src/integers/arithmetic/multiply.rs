//! Long multiplication. Products with a zero chunk fold away, so that of two extended 64-bit
//! values costs one row.

use irpad_ir::{IntPredicate, Value};

use super::{Arithmetic, Fill, Int};

impl Arithmetic<'_> {
    pub fn mul(&mut self, x: &Int, y: &Int) -> Int {
        let mut columns = self.zero_like(x).chunks;
        let top = columns.len() - 1;
        for (row, &lhs) in x.chunks.iter().enumerate() {
            let mut carry = self.b.int_like(x.low(), 0);
            for (column, &rhs) in (row..top).zip(&y.chunks) {
                let (low, high) = self.full_product(lhs, rhs);
                let (sum, high) = self.add_to_product(low, high, columns[column]);
                (columns[column], carry) = self.add_to_product(sum, high, carry);
            }
            columns[top] = self.add_top_product(columns[top], lhs, y.chunks[top - row], carry);
        }
        Int { width: x.width, chunks: columns }
    }

    /// `sum + x * y + carry` in the type of `sum`, where nothing carries further.
    fn add_top_product(&mut self, sum: Value, x: Value, y: Value, carry: Value) -> Value {
        let width = self.b.lane_width(sum);
        let is_sign = |chunk| width > 1 && self.b.sign_bits(chunk) == self.b.lane_width(chunk);
        let by_sign = is_sign(x) || is_sign(y);
        let [x, y, carry] = [x, y, carry].map(|chunk| self.b.resize(chunk, width));
        let sum = self.b.add(sum, carry);
        // Multiplying by 0 or -1 needs no multiplier.
        if by_sign {
            let negated = self.b.and(x, y);
            self.b.sub(sum, negated)
        } else {
            let product = self.b.mul(x, y);
            self.b.add(sum, product)
        }
    }

    /// The low and high chunks of a product, from the products of half chunks.
    fn full_product(&mut self, x: Value, y: Value) -> (Value, Value) {
        let half = self.target.chunk / 2;
        let b = &mut self.b;
        let low = b.mul(x, y);
        let is_one = |chunk| b.int_or_splat(chunk).is_some_and(|int| int.is_one());
        if is_one(x) || is_one(y) || b.leading_zeros(x) + b.leading_zeros(y) >= 2 * half {
            return (low, b.int_like(x, 0));
        }
        let mask = u64::MAX >> (64 - half);
        let (x0, x1, y0, y1) = (b.and(x, mask), b.lshr(x, half), b.and(y, mask), b.lshr(y, half));
        let (p00, p10, p01, p11) = (b.mul(x0, y0), b.mul(x1, y0), b.mul(x0, y1), b.mul(x1, y1));

        let p00_high = b.lshr(p00, half);
        let first = b.add(p10, p00_high);
        let (first_low, first_high) = (b.and(first, mask), b.lshr(first, half));
        let second = b.add(p01, first_low);
        let second_high = b.lshr(second, half);
        let upper = b.add(p11, first_high);
        let high = b.add(upper, second_high);
        (low, self.label(high, "mulhi"))
    }

    /// A product of chunks has room for two more chunks to be added, so `high` cannot wrap.
    fn add_to_product(&mut self, low: Value, high: Value, addend: Value) -> (Value, Value) {
        let sum = self.b.add(low, addend);
        let wrapped = self.b.icmp_ult(sum, low);
        let carry = self.flag_as_chunk(wrapped, high, "carry");
        (sum, self.b.add(high, carry))
    }

    pub(super) fn overflowing_mul(&mut self, signed: bool, x: &Int, y: &Int) -> (Int, Value) {
        let (width, fill) = (x.width, Fill::signed_if(signed));
        let usual = self.target;
        self.target = usual.for_width(width);
        let (x, y) = (self.resize(x, 2 * width, fill), self.resize(y, 2 * width, fill));
        let exact = self.mul(&x, &y);
        let wrapped = self.resize(&exact, width, Fill::Any);
        let extended = self.resize(&wrapped, 2 * width, fill);
        let overflow = self.compare(IntPredicate::Ne, &exact, &extended);
        self.target = usual;
        (wrapped, self.label(overflow, "overflow"))
    }
}
