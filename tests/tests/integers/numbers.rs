//! What the scalar operations compute, in the terms of a big-integer library and of Rust's own
//! floats. It shares nothing with irpad's folding. `None` is poison.

use irpad_ir::{BinaryOp, CastOp, IntPredicate};
use num_bigint::{BigInt, BigUint};
use num_traits::FromPrimitive;

pub fn power(exponent: u32) -> BigUint {
    BigUint::from(1_u8) << exponent
}

pub fn signed(bits: &BigUint, width: u32) -> BigInt {
    let value = BigInt::from(bits.clone());
    if bits.bit((width - 1).into()) { value - BigInt::from(power(width)) } else { value }
}

pub fn wrap(value: BigInt, width: u32) -> BigUint {
    (value & BigInt::from(power(width) - 1_u8)).into_parts().1
}

fn read(bits: &BigUint, width: u32, is_signed: bool) -> BigInt {
    if is_signed { signed(bits, width) } else { bits.clone().into() }
}

pub fn binary(op: BinaryOp, x: &BigUint, y: &BigUint, width: u32) -> Option<BigUint> {
    use BinaryOp::{AShr, Add, And, FDiv, LShr, Mul, Or, SDiv, SRem, Shl, Sub, UDiv, URem, Xor};
    let amount = u32::try_from(y).ok().filter(|&amount| amount < width);
    let [a, b] = [x, y].map(|bits| read(bits, width, matches!(op, SDiv | SRem | AShr)));
    let exact = match op {
        Add => a + b,
        Sub => a - b,
        Mul => a * b,
        UDiv | SDiv => a / b,
        URem | SRem => a % b,
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        Shl => a << amount?,
        LShr | AShr => a >> amount?,
        FDiv if width == 64 => (float(x, 64) / float(y, 64)).to_bits().into(),
        FDiv => (float(x, 32) as f32 / float(y, 32) as f32).to_bits().into(),
        _ => panic!("no kernel has {op:?}"),
    };
    Some(wrap(exact, width))
}

pub fn compare(predicate: IntPredicate, x: &BigUint, y: &BigUint, width: u32) -> bool {
    let [x, y] = [x, y].map(|bits| read(bits, width, predicate.is_signed()));
    match predicate.keyword().trim_start_matches(['s', 'u']) {
        "eq" => x == y,
        "ne" => x != y,
        "lt" => x < y,
        "le" => x <= y,
        "gt" => x > y,
        _ => x >= y,
    }
}

pub fn cast(op: CastOp, x: &BigUint, from: u32, to: u32) -> Option<BigUint> {
    let is_signed = matches!(op, CastOp::SExt | CastOp::SIToFP | CastOp::FPToSI);
    Some(match op {
        // Parsing a decimal rounds correctly, and overflows to infinity.
        CastOp::SIToFP | CastOp::UIToFP => match (read(x, from, is_signed).to_string(), to) {
            (decimal, 32) => decimal.parse::<f32>().unwrap().to_bits().into(),
            (decimal, _) => decimal.parse::<f64>().unwrap().to_bits().into(),
        },
        CastOp::FPToSI | CastOp::FPToUI => {
            let exact = BigInt::from_f64(float(x, from).trunc())?;
            let bits = wrap(exact.clone(), to);
            (read(&bits, to, is_signed) == exact).then_some(bits)?
        }
        _ => wrap(read(x, from, is_signed), to),
    })
}

fn float(bits: &BigUint, width: u32) -> f64 {
    let bits = u64::try_from(bits).unwrap();
    if width == 32 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) }
}

/// The result of an intrinsic, which is a number to be wrapped, and whether it overflowed.
pub fn intrinsic(name: &str, arguments: &[BigUint], width: u32) -> Option<(BigInt, bool)> {
    let (x, is_signed) = (&arguments[0], name.starts_with('s'));
    let number = |index: usize| read(&arguments[index], width, is_signed);
    let reversed = |unit: u32| {
        let digits = (0..width / unit).map(|place| (x >> (place * unit)) % power(unit));
        digits.fold(BigUint::ZERO, |whole, digit| whole << unit | digit).into()
    };
    let funnel = || {
        let amount = u32::try_from(&arguments[2] % width).unwrap();
        (BigInt::from(x << width | &arguments[1]), amount)
    };
    let exact: BigInt = match (name, &name[1..]) {
        ("ctpop", _) => x.count_ones().into(),
        ("ctlz", _) => (u64::from(width) - x.bits()).into(),
        ("cttz", _) => x.trailing_zeros().unwrap_or(width.into()).into(),
        ("abs", _) => signed(x, width).into_parts().1.into(),
        ("bswap", _) => reversed(8),
        ("bitreverse", _) => reversed(1),
        ("fshl", _) => funnel().0 >> (width - funnel().1),
        ("fshr", _) => funnel().0 >> funnel().1,
        (_, "min") => number(0).min(number(1)),
        (_, "max") => number(0).max(number(1)),
        (_, "cmp") => (number(0).cmp(&number(1)) as i8).into(),
        (_, "add.sat" | "add.with.overflow") => number(0) + number(1),
        (_, "sub.sat" | "sub.with.overflow") => number(0) - number(1),
        (_, "mul.with.overflow") => number(0) * number(1),
        (_, "shl.sat") => number(0) << u32::try_from(&arguments[1]).ok().filter(|&n| n < width)?,
        _ => panic!("no kernel has llvm.{name}"),
    };
    let least = if is_signed { -BigInt::from(power(width - 1)) } else { BigInt::ZERO };
    let greatest = &least + BigInt::from(power(width)) - 1_u8;
    let nearest = exact.clone().clamp(least, greatest);
    let overflowed = nearest != exact;
    Some((if name.ends_with(".sat") { nearest } else { exact }, overflowed))
}
