//! Selections, and the intrinsics that stand for common ones.

use irpad_analysis::is_never_poison;

use super::*;

rules! { c;
    SELECTION {
        select_to_extension: (SELECT b [k] [0]) if is_lane_wise(c, b) && (k == 1 || k == -1)
            => ({if k == 1 { ZEXT } else { SEXT }} b);
        select_to_extended_not: (SELECT b [0] [k]) if is_lane_wise(c, b) && (k == 1 || k == -1)
            => ({if k == 1 { ZEXT } else { SEXT }} (XOR b [-1]));
        select_both_ranges: (SELECT (v @ _p:ICMP _ [_a]) (w @ _q:ICMP _ [_b]) [0])
            => {join_ranges(c, AND, v, w)?};
        select_either_range: (SELECT (v @ _p:ICMP _ [_a]) [1] (w @ _q:ICMP _ [_b]))
            => {join_ranges(c, OR, v, w)?};
        select_to_and: (SELECT a b [0]) if c.same_type(a, b) && is_never_poison(c.view(), b) => (AND a b);
        select_to_or: (SELECT a [1] b) if c.same_type(a, b) && is_never_poison(c.view(), b) => (OR a b);
        select_on_complement: (SELECT (XOR b [-1]) x y) if !is_logic(c, x, y) => (SELECT b y x);
        select_again_if_true: (SELECT b (SELECT {b} x _) y) => (SELECT b x y);
        select_again_if_false: (SELECT b x (SELECT {b} _ y)) => (SELECT b x y);
        select_extreme: (SELECT (p:ICMP x y) {x} {y}) if c.width() > 1 => (call {extreme(p)?} x y);
        select_magnitude: (SELECT (SLT x [0]) (v @ SUB [0] {x}) {x}) => {magnitude(c, x, v)};
        select_magnitude_swapped: (SELECT (SGT x [-1]) {x} (v @ SUB [0] {x}))
            => {magnitude(c, x, v)};
        select_on_inequality: (SELECT (once NE a b) x y) if !is_logic(c, x, y)
            => (SELECT (EQ a b) y x);
        select_extensions: (SELECT b (once v @ e:[ZEXT SEXT] x) (once f:[ZEXT SEXT] y))
            if e == f && c.same_type(x, y) && c.may_move(v, x) => (e (SELECT b x y));
        select_common_operand: (SELECT b (once op:[ADD SUB MUL AND OR XOR] x y)
                                         (once other:[ADD SUB MUL AND OR XOR] {x} z))
            if op == other => (op x (SELECT b y z));
    }

    INTRINSIC {
        abs_of_negation: (call Abs (SUB [0] x) _) => (call {Intrinsic::Abs} x {c.int(Type::I1, 0)});
        funnel_right_to_left: (call Fshr x y [amount n]) if n > 0
            => (call {Intrinsic::Fshl} x y [c.width() - n]);
        funnel_zeros_in: (call Fshl x [0] [amount n]) => (SHL x [n]);
        funnel_zeros_out: (call Fshl [0] x [amount n]) if n > 0 => (LSHR x [c.width() - n]);
    }
}

pub fn is_lane_wise(c: &Site, condition: Value) -> bool {
    c.module.types.shape(c.type_of(condition)) == c.module.types.shape(c.ty(c.root))
}

/// Whether these are the arms of a short-circuit `and` or `or`, which keep their places.
fn is_logic(c: &Site, if_true: Value, if_false: Value) -> bool {
    c.width() == 1 && (c.constant(if_true).is_some() || c.constant(if_false).is_some())
}

fn extreme(comparison: Op) -> Option<Intrinsic> {
    Some(match comparison {
        ULT | ULE => Intrinsic::Umin,
        UGT | UGE => Intrinsic::Umax,
        SLT | SLE => Intrinsic::Smin,
        SGT | SGE => Intrinsic::Smax,
        _ => return None,
    })
}

fn magnitude(c: &mut Site, x: Value, negation: Value) -> Value {
    let least_is_poison = c.flags_of(negation).contains(NSW);
    let least_is_poison = c.int(Type::I1, least_is_poison.into());
    c.intrinsic(Intrinsic::Abs, &[x, least_is_poison])
}
