//! Integer comparisons.

use super::*;
use crate::simplify::implied;

/// How many dominators are asked for a condition that decides a comparison.
const DOMINATORS: usize = 6;

rules! { c;
    COMPARISON {
        compare_bool_constant: (p:[EQ NE] b [k]) if k.width == 1 => (XOR b [(p == EQ) == (k == 0)]);
        compare_canonically: (p:ICMP x [k]) let (q, bound) = canonical_compare(p, k, k.like(0))?,
            if q != p && k.width > 1 => (q x bound);
        compare_bools: (p:[EQ NE] x y) if c.width_of(x) == 1 => (XOR (XOR x y) [p == EQ]);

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
        compare_lossless_trunc: (p:[EQ NE ULT UGT] (once TRUNC.NUW x) [k])
            => (p x [k.resize(c.width_of(x))?]);

        compare_lossless_shifts: (p:ICMP (v @ op:[SHL LSHR ASHR] x n)
                                         (w @ other:[SHL LSHR ASHR] y {n}))
            let order = if op == SHL && is_signed(p) { NSW } else { NUW | EXACT },
            if op == other && (c.flags_of(v) & c.flags_of(w)).intersects(order)
                && (op == ASHR || op == SHL || !is_signed(p))
            => (p x y);
        compare_sum: (p:ICMP (ADD x [a]) [b])
            let (q, bound) = canonical_compare(p, b, a)?, => (q x bound);
        compare_signed_sum: (p:[SLT SGT] (ADD.NSW x [a]) [b])
            if b.signed().checked_sub(a.signed())? == (b - a).signed() => (p x [b - a]);
        compare_unsigned_sum: (p:[ULT UGT] (ADD.NUW x [a]) [b]) if b.bits >= a.bits
            => (p x [b - a]);
        compare_complement: (p:ICMP (XOR x [-1]) [k]) => ({mirrored(p)?} x [!k]);
        compare_complements: (p:ICMP (XOR x [-1]) (XOR y [-1])) => (p y x);
        compare_flipped_sign: (p:[ULT UGT SLT SGT] (once XOR x [a]) [b]) if a.is_sign_bit()
            => ({other_sign(p)} x [a ^ b]);
        compare_signed_difference: (p:[SLT SGT] (SUB.NSW x y) [0]) => (p x y);
        compare_with_own_sum: (p:[ULT UGE] (once ADD x [k]) {x}) => ({mirrored(p)?} x [!k]);
        compare_shifted_right: (p:[ULT UGE] (LSHR x [amount n]) [k]) if k << n >> n == k
            => (p x [k << n]);
        compare_quotient: (ULT (UDIV x [a]) [b]) if a.bits.checked_mul(b.bits)? == (a * b).bits
            => (ULT x [a * b]);
        sign_of_ashr: (SLT (ASHR x _) [0]) => (SLT x [0]);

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

        compare_non_negative: (p:[SLT SLE SGT SGE] x y)
            if c.is_non_negative(y) && c.is_non_negative(x)
            => ({unsigned(p)}.{Flags::SAMESIGN} x y);
        compare_under_condition: _ => [decided_by_branch(c)?];
    }
}

/// The root's outcome, if a branch on the only way here decides it.
fn decided_by_branch(c: &Site) -> Option<bool> {
    require(c.ty(c.root) == Type::I1)?;
    let above = |&block: &Block| c.flow.dominators.immediate_dominator(block);
    std::iter::successors(c.block_of(c.root), above).take(DOMINATORS).find_map(|block| {
        let mut predecessors = c.predecessors(block);
        let branch =
            c.terminator(predecessors.next().filter(|_| predecessors.next().is_none())?)?;
        let (Op::Br, &[condition, if_true, _]) = c.definition(branch.into())? else { return None };
        implied(c, condition, if_true == block.into(), c.root.into())
    })
}
