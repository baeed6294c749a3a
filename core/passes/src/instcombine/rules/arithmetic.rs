//! Sums, products and quotients.

use super::*;

rules! { c;
    ADDITION {
        add_bools: (ADD x y) if c.width() == 1 => (XOR x y);
        add_to_itself: (ADD x {x}) => (SHL.{c.root_flags()} x [1]);
        add_constants: (ADD (v @ ADD x [a]) [b])
            let fits = a.signed().checked_add(b.signed()) == Some((a + b).signed()),
            => (ADD.{c.shared_flags(v) & (NUW | only_if(fits, NSW))} x [a + b]);
        add_to_disjoint: (ADD (OR.DISJOINT x [a]) [b]) => (ADD x [a + b]);
        add_to_difference: (ADD (SUB [a] x) [b]) => (SUB [a + b] x);
        add_to_complement: (ADD (XOR x [-1]) [k]) => (SUB [k - 1] x);
        add_to_flipped_sign: (ADD (XOR x [a]) [b]) if a.is_sign_bit() => (ADD x [a + b]);
        add_sign_bit: (ADD x [k]) if k.is_sign_bit() => (XOR x k);
        add_negation: (ADD x (v @ SUB [0] y)) => (SUB.{c.shared_flags(v) & NSW} x y);
        add_differences: (ADD (SUB x y) (SUB {y} z)) => (SUB x z);
        add_to_shifted_one: (ADD (once SHL [1] y) [-1]) => (XOR (SHL.NSW [-1] y) [-1]);
        add_to_extended_sum: (ADD (once e:[ZEXT SEXT] (v @ ADD x [a])) [b])
            let sum = a.extended(c.width(), e == SEXT)? + b,
            if c.flags_of(v).contains(if e == SEXT { NSW } else { NUW }) => (ADD (e x) sum);
        add_to_flipped_mask: (ADD (XOR x [a]) [b]) if a.is_mask() && c.possible(x)?.is_within(a)
            => (SUB [a + b] x);
        add_to_constant_difference: (ADD (once SUB [k] x) y) if y.as_const().is_none()
            => (ADD (SUB y x) k);
        add_complement_and_one: (ADD (once ADD (XOR x [-1]) y) [1]) => (SUB y x);
        add_complement_to_sum: (ADD (once ADD x [k]) (XOR y [-1])) => (ADD (SUB x y) [k - 1]);
        add_complements: (ADD (once XOR x [-1]) (once XOR y [-1])) => (SUB [-2] (ADD x y));
        add_two_sums: (ADD (once ADD x [a]) (once ADD y [b])) => (ADD (ADD x y) [a + b]);
        add_to_shifted: (ADD (once SHL x [amount n]) {x}) => (MUL x [(c.ones()?.like(1) << n) + 1]);
        add_products: (ADD (once MUL x y) (once MUL {x} z)) => (MUL x (ADD y z));
        add_shifts: (ADD (once SHL x n) (once SHL y {n})) => (SHL (ADD x y) n);
        add_extremes: (ADD (call f:[Smax Umax] x y) (call g:[Smin Umin] {x} {y}))
            if f.is_signed() == g.is_signed() => (ADD x y);
        add_to_multiple: (ADD (once MUL x [k]) {x}) => (MUL x [k + 1]);
        add_and_to_or: (ADD (AND x y) (OR {x} {y})) => (ADD x y);
        add_and_to_xor: (ADD (AND x y) (XOR {x} {y})) => (OR x y);
        add_remainder: (ADD (MUL (UDIV x y) {y}) (UREM {x} {y})) => x;
        add_disjoint: (ADD x y) if c.possible(x)? & c.possible(y)? == 0 => (OR.DISJOINT x y);
    }

    SUBTRACTION {
        sub_bools: (SUB x y) if c.width() == 1 => (XOR x y);
        sub_constant: (SUB x [k])
            => (ADD.{c.root_flags() & only_if(!k.is_sign_bit(), NSW)} x [-k]);
        sub_from_all_ones: (SUB [-1] x) => (XOR x [-1]);
        sub_negation: (SUB x (v @ SUB [0] y)) => (ADD.{c.shared_flags(v) & NSW} x y);
        sub_sum_from_constant: (SUB [a] (ADD x [b])) => (SUB [a - b] x);
        sub_difference_from_constant: (SUB [a] (SUB [b] x)) => (ADD x [a - b]);
        sub_complement_from_constant: (SUB [k] (XOR x [-1])) => (ADD x [k + 1]);
        sub_complements: (SUB (XOR x [-1]) (XOR y [-1])) => (SUB y x);
        sub_from_mask: (SUB [k] x) if k.is_mask() && c.possible(x)?.is_within(k) => (XOR x k);
        sub_extended_bool: (SUB x (once e:[ZEXT SEXT] b)) if c.width_of(b) == 1
            => (ADD x ({if e == ZEXT { SEXT } else { ZEXT }} b));
        sub_complement: (SUB x (once XOR y [-1])) => (ADD (ADD y [1]) x);
        sub_successor: (SUB x (once ADD y [1])) => (ADD (XOR y [-1]) x);
        sub_from_predecessor: (SUB (once ADD x [-1]) y) => (ADD (XOR y [-1]) x);
        sub_constant_sums: (SUB (once ADD x [a]) (once ADD y [b])) => (ADD (SUB x y) [a - b]);
        sub_common_minuend: (SUB (SUB x y) (SUB {x} z)) => (SUB z y);
        sub_common_subtrahend: (SUB (SUB x y) (SUB z {y})) => (SUB x z);
        sub_from_multiple: (SUB (once MUL x [k]) {x}) => (MUL x [k - 1]);
        sub_products: (SUB (once MUL x y) (once MUL {x} z)) => (MUL x (SUB y z));
        sub_shifts: (SUB (once SHL x n) (once SHL y {n})) => (SHL (SUB x y) n);
        sub_xor_from_or: (SUB (OR x y) (XOR {x} {y})) => (AND x y);
        sub_from_own_or: (SUB (once OR x y) {y}) => (AND x (XOR y [-1]));
        sub_own_minimum: (SUB x (once call Umin {x} y)) => (call {Intrinsic::UsubSat} x y);
        sub_from_own_maximum: (SUB (once call Umax x y) {y}) => (call {Intrinsic::UsubSat} x y);
        sub_addresses: (SUB (PTRTOINT p) (PTRTOINT q)) => {super::addresses::distance(c, p, q)?};
        sub_own_sum: (SUB x (ADD {x} y)) => (SUB [0] y);
        sub_from_own_difference: (SUB (SUB x y) {x}) => (SUB [0] y);
        sub_sums: (SUB (ADD x y) (ADD {x} z)) => (SUB y z);
        sub_and_from_or: (SUB (OR x y) (AND {x} {y})) => (XOR x y);
        sub_own_bits: (SUB x (AND {x} [k])) => (AND x [!k]);
        sub_quotient_product: (SUB x (once MUL (once op:[UDIV SDIV] {x} y) {y}))
            => ({if op == UDIV { UREM } else { SREM }} x y);
        sub_difference: (SUB x (once SUB y z)) if c.constant(x).is_none_or(|k| k != 0)
            => (ADD (SUB z y) x);
        sub_from_difference: (SUB (once SUB x y) z) => (SUB x (ADD y z));
        sub_multiple: (SUB x (once MUL y [k])) if c.constant(x).is_none_or(|k| k != 0)
            => (ADD (MUL y [-k]) x);
        sub_choice: (SUB x (once SELECT b [j] [k])) => (ADD (SELECT b [-j] [-k]) x);
        negate_quotient: (SUB [0] (once SDIV x [k])) if k != 1 && !k.is_sign_bit() => (SDIV x [-k]);
        negate_difference: (SUB [0] (once SUB x y)) => (SUB y x);
        negate_product: (SUB [0] (once MUL x [k])) => (MUL x [-k]);
        negate_sign: (SUB [0] (op:[LSHR ASHR] x [amount n])) if n == c.width() - 1
            => ({if op == LSHR { ASHR } else { LSHR }} x [n]);
    }

    WRAPPING {
        narrow_extensions: (op:[ADD SUB MUL] (v @ e:[ZEXT SEXT] x) (w @ f:[ZEXT SEXT] y))
            let flag = if e == SEXT { NSW } else { NUW },
            if e == f && c.same_type(x, y) && c.used_once(v).or(c.used_once(w)).is_some()
                && c.may_move(v, x) && c.never_wraps(op, x, y, flag) == flag
            => (e (op.flag x y));
        narrow_extension: (op:[ADD MUL] (once v @ e:[ZEXT SEXT] x) [k])
            let flag = if e == SEXT { NSW } else { NUW },
            let k = k.narrowed(c.width_of(x), e == SEXT)?,
            if c.may_move(v, x) && c.never_wraps(op, x, k, flag) == flag => (e (op.flag x k));
        infer_no_wrap: (op:[ADD SUB MUL] x y)
            => {c.add_flags(c.never_wraps(op, x, y, !c.root_flags()))?};
    }

    MULTIPLICATION {
        mul_bools: (MUL x y) if c.width() == 1 => (AND x y);
        mul_by_minus_one: (MUL x [-1]) => (SUB.{c.root_flags() & NSW} [0] x);
        mul_constants: (MUL (MUL x [a]) [b]) => (MUL x [a * b]);
        mul_shifted: (MUL (SHL x [amount n]) [k]) => (MUL x [k << n]);
        mul_by_power_of_two: (MUL x [k])
            => (SHL.{c.root_flags() & (NUW | only_if(!k.is_sign_bit(), NSW))} x [k.log2()?]);
        mul_by_shifted_one: (MUL x (SHL [1] y)) => (SHL.{c.root_flags() & NUW} x y);
        mul_negations: (MUL (SUB [0] x) (SUB [0] y)) => (MUL x y);
        mul_negation_by_constant: (MUL (SUB [0] x) [k]) => (MUL x [-k]);
        mul_sum_by_constant: (MUL (once ADD x [a]) [b]) => (ADD (MUL x b) [a * b]);
        mul_one_negation: (MUL (once SUB [0] x) y) => (SUB [0] (MUL x y));
        mul_by_sign_bit: (MUL (once LSHR x [amount n]) y) if n == c.width() - 1
            => (SELECT (SLT x [0]) y [0]);
        mul_by_bool_mask: (MUL (once SEXT b) x) if c.width_of(b) == 1 => (SELECT b (SUB [0] x) [0]);
        mul_by_bool: (MUL (ZEXT b) x) if c.width_of(b) == 1 => (SELECT b x [0]);
    }

    DIVISION {
        udiv_by_power_of_two: (UDIV x [k]) => (LSHR.{c.root_flags()} x [k.log2()?]);
        udiv_by_shifted_one: (UDIV x (SHL [1] y)) => (LSHR.{c.root_flags()} x y);
        udiv_by_large: (UDIV x [k]) if k.is_negative() => (ZEXT (UGE x k));
        udiv_twice: (UDIV (UDIV x [a]) [b]) if a.bits.checked_mul(b.bits)? == (a * b).bits
            => (UDIV x [a * b]);
        udiv_shifted: (UDIV (LSHR x [amount n]) [k]) if k << n >> n == k => (UDIV x [k << n]);
        udiv_of_one: (UDIV [1] x) => (ZEXT (EQ x [1]));
        urem_of_one: (UREM [1] x) => (ZEXT (NE x [1]));
        divide_multiple: (op:[UDIV SDIV] (v @ MUL x [a]) [b])
            let (j, k) = (a.number(op == SDIV)?, b.number(op == SDIV).filter(|&k| k > 0)?),
            let flag = if op == SDIV { NSW } else { NUW },
            if c.flags_of(v).contains(flag) && j % k == 0 => (MUL.flag x [a.like(j / k)]);
        divide_by_choice: (op:[UDIV SDIV UREM SREM] x (SELECT _ [0] y)) => (op x y);
        divide_by_other_choice: (op:[UDIV SDIV UREM SREM] x (SELECT _ y [0])) => (op x y);
        sdiv_twice: (SDIV (SDIV x [a]) [b])
            => (SDIV x [a.exactly(a.signed().checked_mul(b.signed())?, true)?]);
        sdiv_negation: (SDIV (SUB.NSW [0] x) [k]) if !k.is_sign_bit() => (SDIV x [-k]);
        sdiv_extension: (SDIV (once v @ SEXT x) [k])
            let k = k.narrowed(c.width_of(x), true)?, if k != -1 && c.may_move(v, x)
            => (SEXT (SDIV x k));
        urem_by_power_of_two: (UREM x [k]) if k.log2().is_some() => (AND x [k - 1]);
        urem_by_shifted_one: (UREM x (v @ SHL [1] _)) => (AND x (ADD v [-1]));
        sdiv_by_minus_one: (SDIV x [-1]) => (SUB.NSW [0] x);
        sdiv_by_least: (SDIV x [k]) if k.is_sign_bit() => (ZEXT (EQ x k));
        sdiv_exactly: (SDIV.EXACT x [k]) if !k.is_negative() => (ASHR.EXACT x [k.log2()?]);
        srem_by_negative: (SREM x [k]) if k.is_negative() && !k.is_sign_bit() => (SREM x [-k]);
        divide_non_negative: (op:[SDIV SREM] x y) if c.is_non_negative(y) && c.is_non_negative(x)
            => ({if op == SDIV { UDIV } else { UREM }}.{c.root_flags()} x y);
        divide_extensions: (op:[UDIV UREM] (v @ ZEXT x) (w @ ZEXT y))
            if c.same_type(x, y) && c.may_move(v, x) && c.used_once(v).or(c.used_once(w)).is_some()
            => (ZEXT (op x y));
        divide_extension: (op:[UDIV UREM] (once v @ ZEXT x) [k]) if c.may_move(v, x)
            => (ZEXT (op x [k.narrowed(c.width_of(x), false)?]));
    }
}
