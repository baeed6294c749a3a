//! `and`, `or`, `xor` and shifts.

use super::demanded::without_unused_bits;
use super::*;

rules! { c;
    LOGIC {
        logic_constants: (op:[AND OR XOR] (inner:[AND OR XOR] x [a]) [b]) if op == inner
            => (op x (op a b));
        logic_on_unused_bits: (op:[AND OR] x [k])
            => (op {without_unused_bits(c, x, if op == AND { k } else { !k })?} k);
        logic_of_complements: (op:[AND OR] (once XOR x [-1]) (once XOR y [-1]))
            => (XOR ({opposite(op)} x y) [-1]);
        logic_with_own_complement: (op:[AND OR] x (inner:[AND OR] (XOR {x} [-1]) y)) if op != inner
            => (op x y);
        logic_of_extensions: (op:[AND OR XOR] (once v @ e:[ZEXT SEXT] x) (f:[ZEXT SEXT] y))
            if e == f && c.same_type(x, y) && c.may_move(v, x) => (e (op x y));
        logic_of_extension: (op:[AND OR XOR] (once v @ e:[ZEXT SEXT] x) [k]) if c.may_move(v, x)
            => (e (op x [k.narrowed(c.width_of(x), e == SEXT)?]));
        logic_of_shifts: (op:[AND OR XOR] (once s:[SHL LSHR ASHR] x n)
                                          (once t:[SHL LSHR ASHR] y {n}))
            if s == t => (s (op x y) n);
        logic_of_masks: (op:[OR XOR] (AND x [a]) (AND {x} [b])) => (AND x (op a b));
        logic_factor: (op:[AND OR XOR] (once inner:[AND OR] x y) (once other:[AND OR] {x} z))
            if inner == other && (op, inner) != (XOR, OR) => (inner x (op y z));
        logic_of_comparisons: (op:[AND OR XOR] (p:ICMP x y) (q:ICMP {x} {y}))
            => ({joined(op, p, q)?} x y);
        logic_of_ranges: (op:[AND OR] (v @ _p:ICMP _ [_a]) (w @ _q:ICMP _ [_b]))
            => {join_ranges(c, op, v, w)?};
        logic_of_zero_tests: (op:[AND OR] (once p:[EQ NE] x [0]) (once q:[EQ NE] y [0]))
            if p == q && (op == AND) == (p == EQ) && c.same_type(x, y) => (p (OR x y) [0]);
        logic_of_sign_tests: (op:[AND OR XOR] (once SLT x [0]) (once SLT y [0]))
            if c.same_type(x, y) => (SLT (op x y) [0]);
    }

    CONJUNCTION {
        and_impossible_bits: (AND x [k]) let needed = k & c.possible(x)?, if needed != k
            => (AND x needed);
        and_or_with_nand: (AND (OR x y) (XOR (AND {x} {y}) [-1])) => (XOR x y);
        and_with_bool_mask: (AND (once SEXT b) x) if c.width_of(b) == 1 => (SELECT b x [0]);
    }

    DISJUNCTION {
        or_and_with_xor: (OR (AND x y) (XOR {x} {y})) => (OR x y);
        or_with_own_xor: (OR x (XOR {x} y)) => (OR x y);
        or_of_exclusions: (OR (AND x (XOR y [-1])) (AND (XOR {x} [-1]) {y})) => (XOR x y);
        or_of_selections: (OR (SELECT b x [0]) (SELECT {b} [0] y)) => (SELECT b x y);
        or_to_rotation: (OR (once SHL x [amount n]) (once LSHR {x} [amount m]))
            if n + m == c.width() => (call {Intrinsic::Fshl} x x [n]);
        or_disjoint: (OR x y) if c.possible(x)? & c.possible(y)? == 0 => {c.add_flags(DISJOINT)?};
    }

    EXCLUSION {
        not_comparison: (XOR (once p:ICMP x y) [-1]) => ({opposite(p)} x y);
        not_sum: (XOR (once ADD x [k]) [-1]) => (SUB [!k] x);
        not_difference: (XOR (SUB [k] x) [-1]) => (ADD x [!k]);
        not_logic_of_complement: (XOR (once op:[AND OR] (XOR x [-1]) y) [-1])
            => ({opposite(op)} x (XOR y [-1]));
        not_shifted_complement: (XOR (ASHR (XOR x [-1]) n) [-1]) => (ASHR x n);
        xor_sign_of_sum: (XOR (once ADD x [a]) [b]) if b.is_sign_bit() => (ADD x [a + b]);
        xor_complements: (XOR (XOR x [-1]) (XOR y [-1])) => (XOR x y);
        xor_common: (XOR (XOR x y) (XOR {x} z)) => (XOR y z);
        xor_and_with_or: (XOR (AND x y) (OR {x} {y})) => (XOR x y);
        xor_with_own_or: (XOR (once OR x y) {y}) => (AND x (XOR y [-1]));
        xor_disjoint: (XOR x y) if c.possible(y)? & c.possible(x)? == 0 => (OR.DISJOINT x y);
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
