//! Simpler values for a user that looks at only some of their bits.

use super::*;

const DEPTH: u32 = 4;

/// A simpler value that has the same `used` bits. It builds nothing unless it succeeds, and
/// nothing is changed in place, so no flag outlives the bits that it was true of.
pub fn without_unused_bits(c: &mut Site, value: Value, used: Int) -> Option<Value> {
    simpler(c, value, used, DEPTH)
}

fn simpler(c: &mut Site, value: Value, used: Int, depth: u32) -> Option<Value> {
    let (op, operands) = c.definition(value)?;
    let (x, y) = (*operands.first()?, *operands.last()?);
    if let Some(operand) =
        bypass(c, op, [x, y], used).or_else(|| bypass_mirror(c, op, [y, x], used))
    {
        return Some(operand);
    }
    if let Some((_, ones)) = c.known(value).filter(|it| used.is_within(it.0 | it.1)) {
        return Some(c.value(ones.into(), value));
    }
    require(depth > 0)?;
    c.used_once(value)?;
    let below = |c: &mut Site, operand, used| simpler(c, operand, used, depth - 1);
    Some(match op {
        AND | OR | XOR | ADD | SUB | MUL => {
            let is_logic = matches!(op, AND | OR | XOR);
            let used = if is_logic { used } else { used.and_below() };
            let used_of_x = match (op, c.constant(y)) {
                // A complement is worth more than a small constant.
                (_, Some(k))
                    if is_logic
                        && !k.is_within(used)
                        && k != -1
                        && !(op == XOR && used.is_within(k)) =>
                {
                    return Some(result!(c, (op x [k & used])));
                }
                (ADD, Some(k)) if !k.is_within(used) => return Some(result!(c, (op x [k & used]))),
                (XOR, Some(k)) if used.is_within(k) && k != -1 => {
                    return Some(result!(c, (op x [-1])));
                }
                (AND, Some(k)) => used & k,
                (OR, Some(k)) => used & !k,
                _ => used,
            };
            match below(c, x, used_of_x) {
                Some(x) => result!(c, (op x y)),
                None => result!(c, (op x {below(c, y, used)?})),
            }
        }
        SHL => result!(c, (op {below(c, x, used >> c.shift_amount(y)?)?} y)),
        LSHR => result!(c, (op {below(c, x, used << c.shift_amount(y)?)?} y)),
        ASHR if used.is_within(used.like(-1) >> c.shift_amount(y)?) => result!(c, (LSHR x y)),
        ASHR => {
            let amount = c.shift_amount(y)?;
            result!(c, (op {below(c, x, used << amount | used.sign_bit())?} y))
        }
        SELECT => {
            let if_true = c.operands(value.as_inst()?)[1];
            match below(c, if_true, used) {
                Some(if_true) => result!(c, (op x if_true y)),
                None => result!(c, (op x if_true {below(c, y, used)?})),
            }
        }
        SEXT if used.narrowed(c.width_of(x), false).is_some() => result!(c, (ZEXT x value)),
        ZEXT | TRUNC => result!(c, (op {below(c, x, used.resize(c.width_of(x))?)?} value)),
        _ => return None,
    })
}

/// `x`, if `x op y` leaves its `used` bits as they are.
fn bypass(c: &Site, op: Op, [x, y]: [Value; 2], used: Int) -> Option<Value> {
    let untouched = match op {
        AND => used.is_within(c.known(y)?.1 | c.known(x)?.0),
        OR => used.is_within(c.known(y)?.0 | c.known(x)?.1),
        XOR => used.is_within(c.known(y)?.0),
        ADD | SUB => used.and_below().is_within(c.known(y)?.0),
        ASHR => used.is_sign_bit(),
        _ => false,
    };
    untouched.then_some(x)
}

fn bypass_mirror(c: &Site, op: Op, swapped: [Value; 2], used: Int) -> Option<Value> {
    bypass(c, mirrored(op)?, swapped, used)
}
