//! Comparisons with constants, as the ranges in which they hold.

use irpad_analysis::{ConstantRange, KnownBits};
use irpad_ir::{Op, Value};

use super::int::Int;
use super::ops::*;
use super::site::{Operand, Site, require};

/// The values `x` for which `x comparison bound` holds, unless those are none or all.
fn region(comparison: Op, bound: Int) -> Option<ConstantRange> {
    let Op::ICmp(predicate) = comparison else { return None };
    ConstantRange::satisfying(predicate, &bound.to_ap_int()).filter(|range| !range.is_full())
}

/// The canonical comparison of `x` alone that says `x + offset comparison bound`.
pub fn canonical_compare(comparison: Op, bound: Int, offset: Int) -> Option<(Op, Int)> {
    let range = region(comparison, bound)?.subtract(&offset.to_ap_int());
    let (predicate, bound, offset) = range.equivalent_compare()?;
    offset.is_zero().then_some((Op::ICmp(predicate), Int::of(&bound)?))
}

/// The value that `condition` tests, perhaps after adding to it, and where it holds.
fn tested_range(c: &Site, condition: Value) -> Option<(Value, ConstantRange)> {
    let (comparison, &[value, bound]) = c.definition(condition)? else { return None };
    let range = region(comparison, c.constant(bound)?)?;
    if let Some((ADD, &[inner, offset])) = c.definition(value)
        && let Some(offset) = c.int_or_splat(offset)
    {
        return Some((inner, range.subtract(&offset)));
    }
    Some((value, range))
}

/// One test for the `and` or `or` of two tests of the same value.
pub fn join_ranges(c: &mut Site, logic: Op, first: Value, second: Value) -> Option<Value> {
    let ((x, a), (y, b)) = (tested_range(c, first)?, tested_range(c, second)?);
    require(x == y)?;
    // An `and` fails where either of its tests does.
    let invert = |range: ConstantRange| if logic == AND { range.inverse() } else { Some(range) };
    let union = invert(a)?.exact_union(&invert(b)?)?;
    if union.is_full() {
        return Some(c.value((logic == OR).into(), first));
    }
    let (predicate, bound, offset) = invert(union)?.equivalent_compare()?;
    let (comparison, bound, offset) = (Op::ICmp(predicate), Int::of(&bound)?, Int::of(&offset)?);
    if offset == 0 {
        return Some(result!(c, (comparison x bound)));
    }
    c.used_once(first).or(c.used_once(second))?;
    Some(result!(c, (comparison (ADD x offset) bound)))
}

/// `eq` or `ne`, if what is known of `x` leaves just one value on one side of the comparison.
pub fn as_equality(c: &Site, comparison: Op, x: Value, bound: Int) -> Option<(Op, Int)> {
    let holds = region(comparison, bound)?;
    let fails = holds.inverse()?;
    let narrowed = |possible: ConstantRange| {
        [(EQ, &holds), (NE, &fails)].into_iter().find_map(|(test, side)| {
            let only =
                possible.intersection(side).constant().filter(|it| side.contains(it))?.clone();
            Some((test, Int::of(&only)?))
        })
    };
    let (zeros, ones) = c.known(x)?;
    let bits = KnownBits { zeros: zeros.to_ap_int(), ones: ones.to_ap_int() };
    // A test of the sign is as cheap as any.
    let tests_sign = comparison == SLT && bound == 0 || comparison == SGT && bound == -1;
    narrowed(ConstantRange::of_bits(&bits, is_signed(comparison))).or_else(|| {
        c.facts().tests(x).filter(|_| !tests_sign).find_map(|(test, outcome)| {
            let (_, range) = tested_range(c, test.into()).filter(|it| it.0 == x)?;
            narrowed(if outcome { range } else { range.inverse()? })
        })
    })
}

/// The test of `x` that says `x / divisor comparison bound`, as `(comparison, bound, offset)`.
pub fn undivided(comparison: Op, division: Op, divisor: Int, bound: Int) -> Option<(Op, Int, Int)> {
    let signed = division == SDIV;
    require(matches!(comparison, EQ | NE) || is_signed(comparison) == signed)?;
    let (by, quotient) = (divisor.number(signed).filter(|&by| by > 0)?, bound.number(signed)?);
    // The least and the greatest dividend that give the quotient. Division rounds toward zero.
    let product = quotient.checked_mul(by)?;
    let least = product.checked_sub(if signed && quotient <= 0 { by - 1 } else { 0 })?;
    let most = product.checked_add(if quotient >= 0 { by - 1 } else { 0 })?;
    let (least, most) = (bound.exactly(least, signed)?, bound.exactly(most, signed)?);
    Some(match comparison {
        ULT | SLT => (comparison, least, bound.like(0)),
        UGT | SGT => (comparison, most, bound.like(0)),
        EQ => (ULE, most - least, -least),
        NE => (UGT, most - least, -least),
        _ => return None,
    })
}
