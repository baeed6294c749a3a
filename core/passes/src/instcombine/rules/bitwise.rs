//! `and`, `or`, `xor` and shifts.

use super::demanded::without_unused_bits;
use super::float::has_plain_sign;
use super::inversion::{can_invert_users, invert_test, invert_users, inverted, is_free_to_invert};
use super::*;

rules! { c;
    LOGIC {
        logic_constants: (op:[AND OR XOR] (inner:[AND OR XOR] x [a]) [b]) if op == inner
            => (op x (op a b));
        logic_on_unused_bits: (op:[AND OR] x [k])
            => (op {without_unused_bits(c, x, if op == AND { k } else { !k })?} k);
        logic_of_complements: (op:[AND OR] (once XOR x [-1]) (once XOR y [-1]))
            if !is_free_to_invert(c, x) && !is_free_to_invert(c, y)
            => (XOR ({opposite(op)} x y) [-1]);
        logic_into_users: (op:[AND OR] (XOR x [-1]) y)
            if c.width() == 1 && is_free_to_invert(c, y) && can_invert_users(c, c.root)
            => {for_inverted_users(c, opposite(op), x, y)};
        logic_with_own_complement: (op:[AND OR] x (inner:[AND OR] (XOR {x} [-1]) y)) if op != inner
            => (op x y);
        logic_of_extensions: (op:[AND OR XOR] (once v @ e:[ZEXT SEXT] x) (f:[ZEXT SEXT] y))
            if e == f && c.same_type(x, y) && c.may_move(v, x) => (e (op x y));
        logic_of_extension: (op:[AND OR XOR] (once v @ e:[ZEXT SEXT] x) [k]) if c.may_move(v, x)
            => (e (op x [k.narrowed(c.width_of(x), e == SEXT)?]));
        logic_of_shifts: (op:[AND OR XOR] (once s:[SHL LSHR ASHR] x n)
                                          (once t:[SHL LSHR ASHR] y {n}))
            if s == t => (s (op x y) n);
        logic_of_byte_swaps: (op:[AND OR XOR] (once call Bswap x) (once call Bswap y))
            => (call {Intrinsic::Bswap} (op x y));
        logic_two_constants:
            (op:[AND OR XOR] (once p:[AND OR XOR] x [a]) (once q:[AND OR XOR] y [b]))
            if op == p && op == q => (op (op x y) (op a b));
        logic_constant_last: (op:[OR XOR] (once inner:[OR XOR] x [k]) y)
            if op == inner && y.as_const().is_none() => (op (op x y) k);
        logic_repeats_operand: (op:[AND OR] (inner:[AND OR] x y) (once other:[AND OR] {x} z))
            if op == inner && op == other => (op (op x y) z);
        logic_of_masks: (op:[OR XOR] (AND x [a]) (AND {x} [b])) => (AND x (op a b));
        logic_factor: (op:[AND OR XOR] (once inner:[AND OR] x y) (once other:[AND OR] {x} z))
            if inner == other && (op, inner) != (XOR, OR) => (inner x (op y z));
        logic_of_comparisons: (op:[AND OR XOR] (p:ICMP x y) (q:ICMP {x} {y}))
            => ({joined(op, p, q)?} x y);
        logic_of_ranges: (op:[AND OR] (v @ _p:ICMP _ [_a]) (w @ _q:ICMP _ [_b]))
            => {join_ranges(c, op, v, w)?};
        logic_of_zero_tests: (op:[AND OR] (once p:[EQ NE] x [0]) (once q:[EQ NE] y [0]))
            if p == q && (op == AND) == (p == EQ) && c.same_type(x, y) => (p (OR x y) [0]);
        logic_of_all_ones_tests: (op:[AND OR] (once p:[EQ NE] x [-1]) (once q:[EQ NE] y [-1]))
            if p == q && (op == AND) == (p == EQ) && c.same_type(x, y) => (p (AND x y) [-1]);
        logic_of_masked_tests:
            (op:[AND OR] (p:[EQ NE] (AND x [a]) [j]) (q:[EQ NE] (AND {x} [b]) [k]))
            let test = if op == AND { EQ } else { NE },
            let (j, k) = (bits_wanted(p == test, a, j)?, bits_wanted(q == test, b, k)?),
            if (j ^ k) & a & b == 0 => (test (AND x [a | b]) [j | k]);
        logic_of_near_values: (op:[AND OR] (once p:[EQ NE] x [a]) (once q:[EQ NE] {x} [b]))
            if p == q && (op == OR) == (p == EQ) && (a ^ b).log2().is_some()
            => (p (AND x [!(a ^ b)]) [a & b]);
        logic_of_bounds: (AND (SGT x [-1]) (p:[SLT SLE] {x} y)) if c.is_non_negative(y)
            => ({unsigned(p)} x y);
        logic_of_missed_bounds: (OR (SLT x [0]) (p:[SGT SGE] {x} y)) if c.is_non_negative(y)
            => ({unsigned(p)} x y);
        logic_of_no_sign_tests: (op:[AND OR] (once SGT x [-1]) (once SGT y [-1]))
            if c.same_type(x, y) => (SGT ({opposite(op)} x y) [-1]);
        logic_of_sign_tests: (op:[AND OR XOR] (once SLT x [0]) (once SLT y [0]))
            if c.same_type(x, y) => (SLT (op x y) [0]);
    }

    CONJUNCTION {
        and_impossible_bits: (AND x [k]) let needed = k & c.possible(x)?, if needed != k
            => (AND x needed);
        and_of_flipped: (AND (once XOR x [a]) [b]) => (XOR (AND x b) [a & b]);
        and_of_set: (AND (once OR x [a]) [b]) => (OR (AND x [b & !a]) [a & b]);
        and_low_bit_of_sum: (AND (once ADD x [a]) [b])
            if b.log2().is_some() && a & b.and_below() == b
            => (XOR (AND x b) b);
        and_with_own_xor: (AND x (once XOR {x} y)) => (AND x (XOR y [-1]));
        and_or_with_xor: (AND (OR x y) (XOR (XOR {x} {y}) [-1])) => (AND x y);
        and_with_bool: (AND (once ZEXT b) x) if c.width_of(b) == 1 && x.as_const().is_none()
            => (SELECT b (AND x [1]) [0]);
        and_with_sign_mask: (AND (once ASHR x [amount n]) y)
            if n == c.width() - 1 && y.as_const().is_none()
            => (SELECT (SLT x [0]) y [0]);
        and_clears_float_sign: (AND (BITCAST x) [k]) if (!k).is_sign_bit() && has_plain_sign(c, x)
            => (BITCAST (call {Intrinsic::Fabs} x));
        and_or_with_nand: (AND (OR x y) (XOR (AND {x} {y}) [-1])) => (XOR x y);
        and_with_bool_mask: (AND (once SEXT b) x) if c.width_of(b) == 1 => (SELECT b x [0]);
    }

    DISJUNCTION {
        or_and_with_xor: (OR (AND x y) (XOR {x} {y})) => (OR x y);
        or_with_own_xor: (OR x (XOR {x} y)) => (OR x y);
        or_of_flipped: (OR (once XOR x [a]) [b]) if a != -1 => (XOR (OR x b) [a & !b]);
        or_with_own_xnor: (OR x (once XOR (XOR {x} y) [-1])) => (OR x (XOR y [-1]));
        or_with_bool_mask: (OR (once SEXT b) x) if c.width_of(b) == 1 => (SELECT b [-1] x);
        or_to_byte_swap: (OR _ _) => {byte_swap(c)?};
        or_of_exclusions: (OR (AND x (XOR y [-1])) (AND (XOR {x} [-1]) {y})) => (XOR x y);
        or_of_selections: (OR (SELECT b x [0]) (SELECT {b} [0] y)) => (SELECT b x y);
        or_to_funnel: (OR (once SHL x [amount n]) (once LSHR y [amount m]))
            if n + m == c.width() => (call {Intrinsic::Fshl} x y [n]);
        or_to_variable_rotation: (OR (once s:[SHL LSHR] x n) (once t:[SHL LSHR] {x} (SUB [k] {n})))
            if s != t && k.bits == c.width().into()
            => (call {if s == SHL { Intrinsic::Fshl } else { Intrinsic::Fshr }} x x n);
        or_disjoint: (OR x y) if c.possible(x)? & c.possible(y)? == 0 => {c.add_flags(DISJOINT)?};
    }

    EXCLUSION {
        not_shared_comparison: (XOR (v @ _p:ICMP _ _) [-1]) if can_invert_users(c, v.as_inst()?)
            => {invert_test(c, v.as_inst()?)};
        not_invertible: (XOR x [-1]) if is_free_to_invert(c, x) => {inverted(c, x)};
        not_logic_of_complement: (XOR (once op:[AND OR] (XOR x [-1]) y) [-1])
            => ({opposite(op)} x (XOR y [-1]));
        not_shifted_constant: (XOR (once op:[LSHR ASHR] [k] n) [-1])
            if (op == ASHR) == k.is_negative()
            => ({if op == LSHR { ASHR } else { LSHR }} [!k] n);
        xor_sign_of_sum: (XOR (once ADD x [a]) [b]) if b.is_sign_bit() => (ADD x [a + b]);
        xor_of_set: (XOR (once OR x [a]) [b]) => (XOR (AND x [!a]) [a ^ b]);
        xor_sign_of_difference: (XOR (once SUB [a] x) [b]) if b.is_sign_bit() => (SUB [a + b] x);
        xor_with_own_and: (XOR (once AND x y) {y}) if y.as_const().is_none()
            => (AND (XOR x [-1]) y);
        xor_flips_float_sign: (XOR (once BITCAST x) [k]) if k.is_sign_bit() && has_plain_sign(c, x)
            => (BITCAST (FNEG x));
        xor_common: (XOR (XOR x y) (XOR {x} z)) => (XOR y z);
        xor_and_with_or: (XOR (AND x y) (OR {x} {y})) => (XOR x y);
        xor_with_own_or: (XOR (once OR x y) {y}) => (AND x (XOR y [-1]));
        xor_disjoint: (XOR x y) if c.possible(y)? != -1 && c.possible(y)? & c.possible(x)? == 0 => (OR.DISJOINT x y);
    }

    SHIFT {
        shift_twice: (op:[SHL LSHR ASHR] (v @ inner:[SHL LSHR ASHR] x [amount n]) [amount m])
            if op == inner && n + m < c.width() => (op.{c.shared_flags(v)} x [n + m]);
        ashr_all_out: (ASHR (ASHR x [amount _n]) [amount _m]) => (ASHR x [c.width() - 1]);
        shl_after_exact: (SHL (v @ op:[LSHR ASHR] x [amount n]) [amount m])
            if c.flags_of(v).contains(EXACT)
            => ({if n > m { op } else { SHL }}.EXACT x [n.abs_diff(m)]);
        shl_after_right: (SHL (once op:[LSHR ASHR] x [amount n]) [amount m])
            let mask = c.ones()? << m,
            => (AND ({if n > m { op } else { SHL }} x [n.abs_diff(m)]) mask);
        lshr_after_lossless: (LSHR (SHL.NUW x [amount n]) [amount m])
            => ({if n > m { SHL } else { LSHR }}.NUW x [n.abs_diff(m)]);
        ashr_after_lossless: (ASHR (SHL.NSW x [amount n]) [amount m])
            => ({if n > m { SHL } else { ASHR }}.NSW x [n.abs_diff(m)]);
        lshr_after_left: (LSHR (once SHL x [amount n]) [amount m]) let mask = c.ones()? >> m,
            => (AND ({if n > m { SHL } else { LSHR }} x [n.abs_diff(m)]) mask);
        ashr_to_sext: (ASHR (SHL (ZEXT x) [amount n]) [amount m])
            if n == m && n == c.width() - c.width_of(x) => (SEXT x);
        lshr_extension: (LSHR (once v @ ZEXT x) [amount n])
            if n < c.width_of(x) && c.may_move(v, x) => (ZEXT (LSHR x [n]));
        ashr_extension: (ASHR (once v @ SEXT x) [amount n]) if c.may_move(v, x)
            => (SEXT (ASHR x [n.min(c.width_of(x) - 1)]));
        shift_operation: (s:[SHL LSHR ASHR] (once op:[ADD AND OR XOR] x [k]) [amount n])
            if (op != ADD || s == SHL) && (op != XOR || k != -1 || s == ASHR)
            => (op (s x [n]) (s k [n]));
        shift_constant_twice: (op:[SHL LSHR ASHR] (once inner:[SHL LSHR ASHR] [k] y) [amount n])
            if op == inner => (op (op k [n]) y);
        shift_constant_by_sum: (op:[SHL LSHR ASHR] [k] (ADD.NUW y [amount n])) => (op (op k [n]) y);
        shl_of_product: (SHL (MUL x [k]) [amount n]) => (MUL x [k << n]);
        shift_by_extension: (op:[SHL LSHR ASHR] x (once SEXT n)) => (op x (ZEXT n));
        lshr_sign_of_extension: (LSHR (once v @ SEXT x) [amount n])
            if n == c.width() - 1 && c.may_move(v, x) => (ZEXT (LSHR x [c.width_of(x) - 1]));
        lshr_sign_of_ashr: (LSHR (ASHR x _) [amount n]) if n == c.width() - 1 => (LSHR x [n]);
        shift_sign_of_difference: (op:[LSHR ASHR] (once SUB.NSW x y) [amount n])
            if n == c.width() - 1
            => ({if op == LSHR { ZEXT } else { SEXT }} (SLT x y));
        shift_unused_bits: (op:[SHL LSHR ASHR] x [amount n])
            let used = if op == SHL { c.ones()? >> n } else { c.ones()? << n },
            if c.root_flags().is_empty() => (op {without_unused_bits(c, x, used)?} [n]);
        ashr_non_negative: (ASHR x n) if c.is_non_negative(x) => (LSHR.{c.root_flags()} x n);
        shl_without_wrap: (SHL x [amount n]) let kept = c.width() - n,
            => {c.add_flags(
                only_if(c.fits(x, kept, false), NUW) | only_if(c.fits(x, kept, true), NSW)
            )?};
        shift_exactly: (_op:[LSHR ASHR] x [amount n]) if c.possible(x)?.is_within(c.ones()? << n)
            => {c.add_flags(EXACT)?};
    }
}

/// The opposite of the root, `op x (not y)`, for users that are changed to want that.
fn for_inverted_users(c: &mut Site, op: Op, x: Value, y: Value) -> Value {
    let opposite = result!(c, (op x {inverted(c, y)}));
    invert_users(c, c.root);
    opposite
}

/// The bits under `mask` that a test asks for. It may say what a single bit is not.
fn bits_wanted(is_equality: bool, mask: Int, bits: Int) -> Option<Int> {
    require(bits.is_within(mask))?;
    if is_equality { Some(bits) } else { mask.log2().map(|_| mask ^ bits) }
}

/// `bswap x`, if that is what the root's shifts and masks do.
fn byte_swap(c: &mut Site) -> Option<Value> {
    let (width, mut source) = (c.width(), None);
    require(matches!(width, 16 | 32 | 64))?;
    for byte in 0..width / 8 {
        let (value, from) = byte_source(c, c.root.into(), byte, 12)??;
        require(from == width / 8 - 1 - byte && *source.get_or_insert(value) == value)?;
    }
    Some(result!(c, (call {Intrinsic::Bswap} {source?})))
}

/// The value and the byte of it that this byte is a copy of, or `Some(None)` if it is zero.
fn byte_source(c: &Site, value: Value, byte: u32, depth: u32) -> Option<Option<(Value, u32)>> {
    let below = |operand, byte| byte_source(c, operand, byte, depth.checked_sub(1)?);
    match c.definition(value) {
        Some((OR, &[x, y])) if value == c.root.into() || c.used_once(value).is_some() => {
            match (below(x, byte)?, below(y, byte)?) {
                (Some(_), Some(_)) => None,
                (first, second) => Some(first.or(second)),
            }
        }
        Some((op @ (SHL | LSHR), &[x, amount])) => {
            let bytes = c.shift_amount(amount).filter(|bits| bits % 8 == 0)? / 8;
            let from = if op == SHL { byte.checked_sub(bytes) } else { Some(byte + bytes) };
            from.filter(|&from| from < c.width() / 8).map_or(Some(None), |from| below(x, from))
        }
        Some((AND, &[x, mask])) => match (c.constant(mask)? >> (8 * byte)).bits as u8 {
            0 => Some(None),
            u8::MAX => below(x, byte),
            _ => None,
        },
        _ => Some(Some((value, byte))),
    }
}
