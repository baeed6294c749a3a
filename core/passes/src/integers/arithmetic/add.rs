//! Addition and subtraction, with their overflowing and saturating forms.

use irpad_ir::{ApInt, BinaryOp, IntPredicate, Value};

use super::{Arithmetic, Int};

impl Arithmetic<'_> {
    pub fn add(&mut self, x: &Int, y: &Int) -> Int {
        let mut carry = self.flag(x, false);
        let mut chunks = Vec::new();
        for (&lhs, &rhs) in x.chunks.iter().zip(&y.chunks) {
            let carry_in = self.flag_as_chunk(carry, lhs, "carry");
            let sum = self.b.add(lhs, rhs);
            let carried = self.b.add(sum, carry_in);
            let sum_wrapped = self.b.icmp_ult(sum, lhs);
            let carry_wrapped = self.b.icmp_ult(carried, sum);
            carry = self.b.or(sum_wrapped, carry_wrapped);
            self.label(carry, "overflowed");
            chunks.push(carried);
        }
        Int { width: x.width, chunks }
    }

    pub fn sub(&mut self, x: &Int, y: &Int) -> Int {
        let mut borrow = self.flag(x, false);
        let mut chunks = Vec::new();
        for (&lhs, &rhs) in x.chunks.iter().zip(&y.chunks) {
            let borrow_in = self.flag_as_chunk(borrow, lhs, "borrow");
            let difference = self.b.sub(lhs, rhs);
            chunks.push(self.b.sub(difference, borrow_in));
            let difference_wrapped = self.b.icmp_ult(lhs, rhs);
            let borrow_wrapped = self.b.icmp_ult(difference, borrow_in);
            borrow = self.b.or(difference_wrapped, borrow_wrapped);
            self.label(borrow, "underflowed");
        }
        Int { width: x.width, chunks }
    }

    /// A constant `i1` for each lane of `x`.
    pub(super) fn flag(&mut self, x: &Int, value: bool) -> Value {
        let shape = self.b.type_of(x.low());
        self.b.int_shaped(shape, ApInt::new(1, value.into()))
    }

    /// An `i1` as 0 or 1 in the type of `chunk`.
    pub(super) fn flag_as_chunk(&mut self, flag: Value, chunk: Value, label: &str) -> Value {
        let width = self.b.lane_width(chunk);
        let extended = self.b.resize(flag, width);
        self.label(extended, label)
    }

    pub(super) fn negate_if(&mut self, condition: Value, x: &Int) -> Int {
        let zero = self.zero_like(x);
        let negated = self.sub(&zero, x);
        self.select(condition, &negated, x)
    }

    pub fn abs(&mut self, x: &Int) -> Int {
        let is_negative = self.is_negative(x);
        self.negate_if(is_negative, x)
    }

    /// The wrapped result of `add`, `sub`, `mul` or `shl`, and whether it is not the true one.
    pub fn overflowing(&mut self, op: BinaryOp, signed: bool, x: &Int, y: &Int) -> (Int, Value) {
        if op == BinaryOp::Mul {
            return self.overflowing_mul(signed, x, y);
        }
        let result = self.binary(op, x, y);
        let overflow = match (op, signed) {
            (BinaryOp::Shl, _) => {
                let back = if signed { BinaryOp::AShr } else { BinaryOp::LShr };
                let restored = self.binary(back, &result, y);
                self.compare(IntPredicate::Ne, &restored, x)
            }
            (BinaryOp::Add, false) => self.compare(IntPredicate::Ult, &result, x),
            (_, false) => self.compare(IntPredicate::Ult, x, y),
            // The sign left that of `x`, although `y` pulled it no closer to zero.
            (_, true) => {
                let changed = self.binary(BinaryOp::Xor, x, &result);
                let other = if op == BinaryOp::Add { &result } else { x };
                let unexplained = self.binary(BinaryOp::Xor, y, other);
                let both = self.binary(BinaryOp::And, &changed, &unexplained);
                self.is_negative(&both)
            }
        };
        (result, self.label(overflow, "overflow"))
    }

    /// The result of `add`, `sub` or `shl`, or the nearest value to it that there is.
    pub fn saturating(&mut self, op: BinaryOp, signed: bool, x: &Int, y: &Int) -> Int {
        let (result, overflow) = self.overflowing(op, signed, x, y);
        let limit = if signed {
            let min = self.constant_like(x, &ApInt::signed_min(x.width));
            let max = self.constant_like(x, &ApInt::signed_max(x.width));
            let is_negative = self.is_negative(x);
            self.select(is_negative, &min, &max)
        } else if op == BinaryOp::Sub {
            self.zero_like(x)
        } else {
            self.constant_like(x, &ApInt::all_ones(x.width))
        };
        self.select(overflow, &limit, &result)
    }
}
