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
        add_to_multiple: (ADD (once MUL x [k]) {x}) => (MUL x [k + 1]);
        add_and_to_or: (ADD (AND x y) (OR {x} {y})) => (ADD x y);
        add_and_to_xor: (ADD (AND x y) (XOR {x} {y})) => (OR x y);
        add_remainder: (ADD (MUL (UDIV x y) {y}) (UREM {x} {y})) => x;
        add_disjoint: (ADD x y) if c.possible(x)? & c.possible(y)? == 0 => (OR.DISJOINT x y);
        add_without_wrap: (ADD x y)
            let unsigned = c.possible(x)?.bits <= (!c.possible(y)?).bits,
            let signed = [x, y].iter().all(|&operand| c.fits(operand, c.width() - 1, true)),
            => {c.add_flags(only_if(unsigned, NUW) | only_if(signed, NSW))?};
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
        sub_own_sum: (SUB x (ADD {x} y)) => (SUB [0] y);
        sub_from_own_difference: (SUB (SUB x y) {x}) => (SUB [0] y);
        sub_sums: (SUB (ADD x y) (ADD {x} z)) => (SUB y z);
        sub_and_from_or: (SUB (OR x y) (AND {x} {y})) => (XOR x y);
        sub_own_bits: (SUB x (AND {x} [k])) => (AND x [!k]);
        sub_quotient_product: (SUB x (once MUL (once op:[UDIV SDIV] {x} y) {y}))
            => ({if op == UDIV { UREM } else { SREM }} x y);
        negate_difference: (SUB [0] (once SUB x y)) => (SUB y x);
        negate_product: (SUB [0] (once MUL x [k])) => (MUL x [-k]);
        negate_sign: (SUB [0] (op:[LSHR ASHR] x [amount n])) if n == c.width() - 1
            => ({if op == LSHR { ASHR } else { LSHR }} x [n]);
        sub_without_wrap: (SUB x y)
            let unsigned = c.known(x)?.1.bits >= c.possible(y)?.bits,
            let signed = [x, y].iter().all(|&operand| c.fits(operand, c.width() - 1, true)),
            => {c.add_flags(only_if(unsigned, NUW) | only_if(signed, NSW))?};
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
        mul_by_bool: (MUL (ZEXT b) x) if c.width_of(b) == 1 => (SELECT b x [0]);
    }

    DIVISION {
        udiv_by_power_of_two: (UDIV x [k]) => (LSHR.{c.root_flags()} x [k.log2()?]);
        udiv_by_shifted_one: (UDIV x (SHL [1] y)) => (LSHR.{c.root_flags()} x y);
        udiv_by_large: (UDIV x [k]) if k.is_negative() => (ZEXT (UGE x k));
        udiv_twice: (UDIV (UDIV x [a]) [b]) if a.bits.checked_mul(b.bits)? == (a * b).bits
            => (UDIV x [a * b]);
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
