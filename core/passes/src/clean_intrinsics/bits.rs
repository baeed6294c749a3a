//! Counting and reversing bits with shifts and masks, in any width.

use irpad_ir::{ApInt, Value};

use super::call::IntrinsicCall;

pub fn ones(call: &mut IntrinsicCall) -> Value {
    let x = call.frozen(0);
    count_ones(call, x)
}

/// The ones that are left after the highest one has been smeared downwards, and all is inverted.
pub fn leading_zeros(call: &mut IntrinsicCall) -> Value {
    let mut x = call.frozen(0);
    for distance in doublings(call.lane_width(x)) {
        let lower = call.lshr(x, distance);
        x = call.or(x, lower);
    }
    let above = call.xor(x, -1);
    count_ones(call, above)
}

pub fn trailing_zeros(call: &mut IntrinsicCall) -> Value {
    let x = call.frozen(0);
    let (inverted, borrowed) = (call.xor(x, -1), call.sub(x, 1));
    let below = call.and(inverted, borrowed);
    count_ones(call, below)
}

/// Each step adds neighbouring fields into fields of twice the size.
fn count_ones(call: &mut IntrinsicCall, mut x: Value) -> Value {
    for size in doublings(call.lane_width(x)) {
        let mask = every_other_field(call, x, size);
        let (low, shifted) = (call.and(x, mask), call.lshr(x, size));
        let high = call.and(shifted, mask);
        x = call.add(low, high);
    }
    x
}

pub fn reverse_bytes(call: &mut IntrinsicCall) -> Value {
    let x = call.frozen(0);
    with_bytes_reversed(call, x)
}

pub fn reverse_bits(call: &mut IntrinsicCall) -> Value {
    let x = call.frozen(0);
    let width = call.lane_width(x);
    let padded = call.resize(x, width.next_multiple_of(8));
    let mut x = with_bytes_reversed(call, padded);
    for size in [4, 2, 1] {
        let mask = every_other_field(call, x, size);
        let (low, shifted) = (call.and(x, mask), call.lshr(x, size));
        let (raised, lowered) = (call.shl(low, size), call.and(shifted, mask));
        x = call.or(raised, lowered);
    }
    let unpadded = call.lshr(x, width.next_multiple_of(8) - width);
    call.resize(unpadded, width)
}

fn with_bytes_reversed(call: &mut IntrinsicCall, x: Value) -> Value {
    let (ty, width) = (call.type_of(x), call.lane_width(x));
    let mut result = call.int(ty, 0);
    for from in (0..width).step_by(8) {
        let to = width - 8 - from;
        let mut byte = if to > from { call.shl(x, to - from) } else { call.lshr(x, from - to) };
        // The outer bytes are alone after their shifts.
        if from != 0 && to != 0 {
            let mask = call.int_shaped(ty, ApInt::new(width, 0xff).shl(to));
            byte = call.and(byte, mask);
        }
        result = call.or(result, byte);
    }
    result
}

/// `llvm.clmul`: each bit of one factor, in its place, shifts the other by multiplying it.
pub fn carryless_product(call: &mut IntrinsicCall) -> Value {
    let (x, y) = (call.frozen(0), call.frozen(1));
    let (ty, width) = (call.type_of(x), call.lane_width(x));
    let mut product = call.int(ty, 0);
    for place in 0..width {
        let mask = call.int_shaped(ty, ApInt::new(width, 1).shl(place));
        let bit = call.and(y, mask);
        let term = call.mul(x, bit);
        product = call.xor(product, term);
    }
    product
}

/// 1, 2, 4 and so on, below `limit`.
fn doublings(limit: u32) -> impl Iterator<Item = u32> {
    (0..).map(|power| 1 << power).take_while(move |&size| size < limit)
}

/// `size` ones, `size` zeros and so on from the bottom, in the type of `other`.
fn every_other_field(call: &mut IntrinsicCall, other: Value, size: u32) -> Value {
    let (ty, width) = (call.type_of(other), call.lane_width(other));
    let mut mask = ApInt::all_ones(size).resize(width);
    for filled in doublings(width).filter(|&filled| filled > size) {
        mask = mask.or(&mask.shl(filled));
    }
    call.int_shaped(ty, mask)
}
