//! Integer comparisons.

use irpad_ir::scalar;

use super::casts::is_whole_address;
use super::demanded::without_unused_bits;
use super::inversion::{can_invert_users, invert_test};
use super::*;

rules! { c;
    COMPARISON {
        compare_bool_constant: (p:[EQ NE] b [k]) if k.width == 1 => (XOR b [(p == EQ) == (k == 0)]);
        compare_canonically: (p:ICMP x [k]) let (q, bound) = canonical_compare(p, k, k.like(0))?,
            if q != p && k.width > 1 => (q x bound);
        compare_bools: (p:[EQ NE] x y) if c.width_of(x) == 1 => (XOR (XOR x y) [p == EQ]);

        order_bools: (p:[ULT ULE SGT SGE] x y) if c.width_of(x) == 1
            => ({if matches!(p, ULT | SGT) { AND } else { OR }} (XOR x [-1]) y);
        compare_to_equality: (p:[ULT UGT SLT SGT] x [k]) let (q, only) = as_equality(c, p, x, k)?,
            => (q x only);
        compare_addresses: (p:ICMP (v @ PTRTOINT x) (PTRTOINT y))
            if c.same_type(x, y) && is_whole_address(c, v, x) => (p x y);
        compare_address_with_zero: (p:[EQ NE] (v @ PTRTOINT x) [0]) if is_whole_address(c, v, x)
            => (p x {c.null_like(x)});
        compare_made_pointer: (p:[EQ NE] (v @ INTTOPTR x) y)
            if c.is_null(y) && is_whole_address(c, x, v)
            => (p x [0]);
        compare_offsets: _ => {super::addresses::compare_offsets(c)?};
        compare_with_bool: (ULT x (once ZEXT b)) if c.width_of(b) == 1 => (AND (EQ x [0]) b);
        compare_extensions: (p:ICMP (e:[ZEXT SEXT] x) (f:[ZEXT SEXT] y))
            if e == f && c.same_type(x, y)
            => ({if e == ZEXT { unsigned(p) } else { p }} x y);
        compare_unlike_extensions: (p:ICMP (once e:[ZEXT SEXT] x) (f:[ZEXT SEXT] y))
            if c.width_of(x) < c.width_of(y) && (e == ZEXT || f == SEXT)
            => ({if f == ZEXT { unsigned(p) } else { p }} (e x y) y);
        compare_extension: (p:ICMP (e:[ZEXT SEXT] x) [k])
            let bound = k.narrowed(c.width_of(x), e == SEXT)?,
            => ({if e == ZEXT { unsigned(p) } else { p }} x bound);
        compare_sext_with_gap: (p:[ULT UGT] (SEXT x) [_k])
            => ({if p == ULT { SGE } else { SLT }} x [0]);

        compare_lossless_trunc: (p:ICMP (v @ TRUNC x) [k]) let signed = c.flags_of(v).contains(NSW),
            if (signed || c.flags_of(v).contains(NUW) && !is_signed(p)) && c.may_move(v, x)
            => (p x [k.extended(c.width_of(x), signed)?]);
        compare_trunc: (p:ICMP (once v @ TRUNC x) [k]) let (q, mask, bits) = as_bit_test(p, k)?,
            let (mask, bits) = (mask.resize(c.width_of(x))?, bits.resize(c.width_of(x))?),
            if c.may_move(v, x) && !is_sign_of_shift(c, p, v, x) => (q (AND x mask) bits);
        compare_sign_of_trunc: (p:[SLT SGT] (v @ TRUNC (w @ _op:[LSHR ASHR] x _)) [k])
            if k == -i128::from(p == SGT) && is_sign_of_shift(c, p, v, w)
            => (p x [-i32::from(p == SGT)]);
        compare_lossless_shifts: (p:ICMP (v @ op:[SHL LSHR ASHR] x n)
                                         (w @ other:[SHL LSHR ASHR] y {n}))
            let order = if op == SHL && is_signed(p) { NSW } else { NUW | EXACT },
            if op == other && (c.flags_of(v) & c.flags_of(w)).intersects(order)
                && (op == ASHR || op == SHL || !is_signed(p))
            => (p x y);
        compare_sum: (p:ICMP (v @ ADD x [a]) [b]) let (q, bound) = canonical_compare(p, b, a)?,
            if !matches!(p, EQ | NE) || c.used_once(v).is_some() => (q x bound);
        compare_signed_sum: (p:[SLT SGT] (ADD.NSW x [a]) [b])
            if b.signed().checked_sub(a.signed())? == (b - a).signed() => (p x [b - a]);
        compare_unsigned_sum: (p:[ULT UGT] (ADD.NUW x [a]) [b]) if b.bits >= a.bits
            => (p x [b - a]);
        compare_sum_canonically: (UGT (once ADD x [a]) [b]) => (ULT (ADD x [a - b - 1]) [!b]);
        compare_constant_difference: (p:[ULT UGT] (once SUB [a] x) [b])
            => ({mirrored(p)?} (ADD x [!a]) [!b]);
        compare_signed_constant_difference: (p:[SLT SGT] (SUB.NSW [a] x) [b])
            => ({mirrored(p)?} x [a.exactly(a.signed().checked_sub(b.signed())?, true)?]);
        compare_successor: (p:[SGT SLE] (ADD.NSW x [1]) y) if y.as_const().is_none()
            => ({other_strictness(p)} x y);
        compare_predecessor: (p:[SLT SGE] (ADD.NSW x [-1]) y) if y.as_const().is_none()
            => ({other_strictness(p)} x y);
        compare_unsigned_successor: (p:[UGT ULE] (ADD.NUW x [1]) y) if y.as_const().is_none()
            => ({other_strictness(p)} x y);
        compare_common_term: (p:ICMP (v @ ADD x y) (w @ ADD {x} z))
            if (c.flags_of(v) & c.flags_of(w)).contains(order_flag(p)) => (p y z);
        compare_with_own_term: (p:ICMP (v @ ADD x y) {x}) if c.flags_of(v).contains(order_flag(p))
            => (p y [0]);
        compare_with_own_difference: (p:[UGT ULE] (SUB x y) {x}) => (p y x);
        compare_own_complement_sum: (p:[ULT UGE] (once ADD x y) {x}) if y.as_const().is_none()
            => (p (XOR x [-1]) y);
        compare_signed_difference: (p:[SLT SGT] (once SUB.NSW x y) [k])
            if k == 0 || k.signed() == if p == SLT { 1 } else { -1 }
            => ({if k == 0 { p } else { other_strictness(p) }} x y);
        compare_signed_product: (p:[SLT SGT] (MUL.NSW x [k]) [0]) if k != 0
            => ({if k.is_negative() { mirrored(p)? } else { p }} x [0]);
        compare_exact_shift: (p:ICMP (v @ op:[LSHR ASHR] x [amount n]) [k])
            if c.flags_of(v).contains(EXACT) && survives_shift(op, p, k, n) => (p x [k << n]);
        compare_shifted_right: (p:[ULT UGT SLT SGT] (op:[LSHR ASHR] x [amount n]) [k])
            if survives_shift(op, p, k, n)
            => (p x [if matches!(p, ULT | SLT) { k << n } else { k << n | !(k.like(-1) << n) }]);
        compare_shifted_left: (p:ICMP (v @ SHL x [amount n]) [k])
            let signed = is_signed(p) || matches!(p, EQ | NE) && !c.flags_of(v).contains(NUW),
            if c.flags_of(v).contains(if signed { NSW } else { NUW })
                && (k >> n << n == k || matches!(p, UGT | SGT))
            => (p x [if signed { k.ashr(n) } else { k >> n }]);
        compare_quotient: (p:ICMP (v @ op:[UDIV SDIV] x [a]) [b])
            let (q, bound, offset) = undivided(p, op, a, b)?,
            if offset == 0 || c.used_once(v).is_some() => (q (ADD x offset) bound);
        compare_extreme: (p:[ULT UGT SLT SGT] (call f:[Smin Smax Umin Umax] x [a]) [b])
            let wins = preference(f)?, let holds = holds(p, a, b),
            if is_signed(p) == is_signed(wins) && holds != (p == wins) => (p x b);
        sign_of_ashr: (p:[SLT SGT] (ASHR x _) [k]) if k == -i128::from(p == SGT) => (p x k);
        compare_complement: (p:ICMP (XOR x [-1]) [k]) => ({mirrored(p)?} x [!k]);
        compare_complements: (p:ICMP (XOR x [-1]) (XOR y [-1])) => (p y x);
        compare_flipped_sign: (p:[ULT UGT SLT SGT] (once XOR x [a]) [b]) if a.is_sign_bit()
            => ({other_sign(p)} x [a ^ b]);
        compare_with_own_sum: (p:[ULT UGE] (once ADD x [k]) {x}) => ({mirrored(p)?} x [!k]);

        equal_xor: (p:[EQ NE] (XOR x [a]) [b]) => (p x [a ^ b]);
        equal_difference: (p:[EQ NE] (SUB [a] x) [b]) => (p x [a - b]);
        equal_no_difference: (p:[EQ NE] (_op:[SUB XOR] x y) [0]) => (p x y);
        equal_own_operand: (p:[EQ NE] (_op:[ADD SUB XOR] x y) {x}) => (p y [0]);
        equal_common_operand: (p:[EQ NE] (op:[ADD SUB XOR] x y) (other:[ADD SUB XOR] {x} z))
            if op == other => (p y z);
        equal_only_bit: (p:[EQ NE] x [k]) if k.log2().is_some() && c.possible(x)? == k
            => ({opposite(p)} x [0]);
        equal_sign_bit: (p:[EQ NE] (AND x [k]) [0]) if k.is_sign_bit()
            => ({if p == EQ { SGE } else { SLT }} x [0]);
        equal_high_bits: (p:[EQ NE] (once AND x [k]) [0]) if (-k).log2().is_some()
            => ({if p == EQ { ULT } else { UGE }} x [-k]);
        equal_shifted_out: (p:[EQ NE] (once _op:[LSHR ASHR] x [amount n]) [0])
            let bound = Int::ones(c.width_of(x))?.like(1) << n,
            => ({if p == EQ { ULT } else { UGE }} x bound);
        equal_lossless_shift: (p:[EQ NE] (v @ _op:[SHL LSHR ASHR] x _) [0])
            if !c.flags_of(v).is_empty() => (p x [0]);
        equal_shifted_bits: (p:[EQ NE] (once AND (once LSHR x [amount n]) [k]) [0])
            => (p (AND x [k << n]) [0]);
        equal_no_quotient: (p:[EQ NE] (once UDIV x y) [0])
            => ({if p == EQ { ULT } else { UGE }} x y);

        equal_set_bits: (p:[EQ NE] (once OR x [a]) [b]) => (p (AND x [!a]) [a ^ b]);
        equal_masked_high_bits: (p:[EQ NE] (once AND x [a]) [b]) if a == b && (-a).log2().is_some()
            => ({if p == EQ { UGE } else { ULT }} x a);
        equal_shifted_left: (p:[EQ NE] (once SHL x [amount n]) [k]) if k >> n << n == k
            => (p (AND x [k.like(-1) >> n]) [k >> n]);
        equal_shifted_right: (p:[EQ NE] (once op:[LSHR ASHR] x [amount n]) [k])
            if k == if op == LSHR { k << n >> n } else { (k << n).ashr(n) }
            => (p (AND x [k.like(-1) << n]) [k << n]);
        equal_shifted_out_constant: (p:[EQ NE] (LSHR [k] x) [0]) if k != 0
            => ({if p == EQ { UGT } else { ULE }} x [k.bits.ilog2()]);
        equal_shifted_one: (p:[EQ NE] (SHL [1] x) [k]) => (p x [k.log2()?]);
        equal_masked_trunc: (p:[EQ NE] (once AND (once TRUNC x) [a]) [b])
            let (a, b) = (a.resize(c.width_of(x))?, b.resize(c.width_of(x))?), => (p (AND x a) b);
        equal_masked_pair: (p:[EQ NE] (once AND x [a]) (once AND y [b])) if a == b
            => (p (AND (XOR x y) a) [0]);
        equal_product: (p:[EQ NE] (v @ MUL x [a]) [0])
            if a.bits % 2 == 1 || a != 0 && !c.flags_of(v).is_empty()
            => (p x [0]);
        equal_exact_quotient: (p:[EQ NE] (v @ _op:[UDIV SDIV] x _) [0])
            if c.flags_of(v).contains(EXACT)
            => (p x [0]);
        equal_no_remainder: (p:[EQ NE] (once SREM x [k]) [0]) if k.log2().is_some()
            => (p (AND x [k - 1]) [0]);
        equal_negations: (p:[EQ NE] (SUB x y) (SUB z {y})) => (p x z);
        equal_zero_call: (p:[EQ NE] (call _f:[Abs Bswap Bitreverse Ctpop] x) [0]) => (p x [0]);
        equal_no_bits_counted: (p:[EQ NE] (call _f:[Ctlz Cttz] x) [k]) if k.bits == k.width.into()
            => (p x [0]);
        equal_byte_swaps: (p:[EQ NE] (call Bswap x) (call Bswap y)) => (p x y);
        equal_saturated: (p:[EQ NE] (once call UsubSat x y) [0])
            => ({if p == EQ { ULE } else { UGT }} x y);
        equal_own_extreme: (p:[EQ NE] (call f:[Smin Smax Umin Umax] x y) {x})
            let wins = other_strictness(preference(f)?),
            => ({if p == EQ { wins } else { opposite(wins) }} x y);

        compare_unused_bits: (p:[ULT UGT SLT SGT] x [k])
            => (p {without_unused_bits(c, x, deciding_bits(p, k)?)?} k);
        compare_non_negative: (p:[SLT SLE SGT SGE] x y)
            if c.is_non_negative(y) && c.is_non_negative(x)
            => ({unsigned(p)}.{Flags::SAMESIGN} x y);
        compare_same_sign: (_p:[ULT ULE UGT UGE] x y)
            if c.is_non_negative(y) && c.is_non_negative(x)
            => {c.add_flags(Flags::SAMESIGN)?};
        compare_for_inverted_users: _
            if matches!(c.op(c.root), NE | ULE | UGE | SLE | SGE) && can_invert_users(c, c.root)
            => {invert_test(c, c.root)};
    }
}

fn holds(comparison: Op, x: Int, y: Int) -> bool {
    matches!(comparison, Op::ICmp(test) if scalar::compare(test, &x.to_ap_int(), &y.to_ap_int()))
}

/// The flag by which a sum keeps the order that `comparison` asks about.
fn order_flag(comparison: Op) -> Flags {
    if is_signed(comparison) { NSW } else { NUW }
}

/// Whether comparing after a right shift is comparing before it with the bound shifted left.
fn survives_shift(shift: Op, comparison: Op, bound: Int, amount: u32) -> bool {
    match shift {
        LSHR => !is_signed(comparison) && bound << amount >> amount == bound,
        _ => (bound << amount).ashr(amount) == bound,
    }
}

/// The bits that an ordering against `bound` depends on, unless that is all of them.
fn deciding_bits(comparison: Op, bound: Int) -> Option<Int> {
    let bits = match comparison {
        SLT if bound == 0 => bound.sign_bit(),
        SGT if bound == -1 => bound.sign_bit(),
        ULT => bound | -bound,
        UGT => !bound | -!bound,
        _ => return None,
    };
    (bits != -1).then_some(bits)
}

/// The comparison as a test of whether the bits under a mask are these.
fn as_bit_test(comparison: Op, bound: Int) -> Option<(Op, Int, Int)> {
    let (test, mask) = match comparison {
        EQ | NE => return Some((comparison, bound.like(-1), bound)),
        SLT if bound == 0 => (NE, bound.sign_bit()),
        SGT if bound == -1 => (EQ, bound.sign_bit()),
        ULT if bound.log2().is_some() => (EQ, -bound),
        UGT if bound.is_mask() => (NE, !bound),
        _ => return None,
    };
    Some((test, mask, bound.like(0)))
}

/// Whether a signed comparison is of the top bits of a value, shifted down and truncated.
fn is_sign_of_shift(c: &Site, comparison: Op, narrow: Value, shift: Value) -> bool {
    let dropped = c.width_of(shift) - c.width_of(narrow);
    let Some((LSHR | ASHR, &[_, amount])) = c.definition(shift) else { return false };
    is_signed(comparison) && c.shift_amount(amount) == Some(dropped)
}
