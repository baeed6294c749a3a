//! Selections, and the intrinsics that stand for common ones.

use super::inversion::{can_invert_users, invert_users, inverted, is_free_to_invert, swap_arms};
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
        select_to_and: (SELECT a b [0]) if c.adds_no_poison(b, a) => (AND a b);
        select_to_or: (SELECT a [1] b) if c.adds_no_poison(b, a) => (OR a b);
        select_false_first: (SELECT a [0] b) if c.same_type(a, b) && b.as_const().is_none()
            => (SELECT (XOR a [-1]) b [0]);
        select_true_last: (SELECT a b [1]) if c.same_type(a, b) && b.as_const().is_none()
            => (SELECT (XOR a [-1]) [1] b);
        select_own_condition: (SELECT a {a} b) => (SELECT a [1] b);
        select_own_condition_last: (SELECT a b {a}) => (SELECT a b [0]);
        select_and_into_users: (SELECT (XOR a [-1]) b [0])
            if c.same_type(a, b) && is_free_to_invert(c, b) && can_invert_users(c, c.root)
            => {for_inverted_users(c, a, b, true)};
        select_or_into_users: (SELECT (XOR a [-1]) [1] b)
            if c.same_type(a, b) && is_free_to_invert(c, b) && can_invert_users(c, c.root)
            => {for_inverted_users(c, a, b, false)};
        select_on_complement: (SELECT (XOR b [-1]) x y) if !is_logic(c, x, y)
            => {swap_arms(c, &|_| b)};
        select_known_constant: (SELECT (v @ EQ x [k]) {x} y) => (SELECT v k y);
        select_same_if_true: (SELECT a (once SELECT b x y) {y})
            if c.same_type(a, b) && c.width() != 1
            => (SELECT (SELECT a b [0]) x y);
        select_same_if_false: (SELECT a x (once SELECT b {x} y))
            if c.same_type(a, b) && c.width() != 1
            => (SELECT (SELECT a [1] b) x y);
        select_moved_bit: (SELECT (once EQ (v @ AND _ [a]) [0]) [0] [b])
            let (from, to) = (a.log2()?, b.log2()?), if c.has_root_type(v)
            => ({if from < to { SHL } else { LSHR }} v [from.abs_diff(to)]);
        select_clamped_difference: (SELECT (_p:[UGT UGE] x y) (SUB {x} {y}) [0])
            => (call {Intrinsic::UsubSat} x y);
        select_difference_clamped: (SELECT (_p:[ULT ULE] x y) [0] (SUB {x} {y}))
            => (call {Intrinsic::UsubSat} x y);
        select_counted_bits: (SELECT (EQ x [0]) [k] (call f:[Ctlz Cttz] {x} _))
            if k.bits == k.width.into() => (call f x {c.int(Type::I1, 0)});
        select_again_if_true: (SELECT b (SELECT {b} x _) y) => (SELECT b x y);
        select_again_if_false: (SELECT b x (SELECT {b} _ y)) => (SELECT b x y);
        select_extreme: (SELECT (p:ICMP x y) {x} {y}) if c.width() > 1 => (call {extreme(p)?} x y);
        select_extreme_constant: (SELECT (p:[ULT UGT SLT SGT] x [a]) {x} [b])
            if is_at_bound(p, a, b)
            => (call {extreme(p)?} x b);
        select_constant_extreme: (SELECT (p:[ULT UGT SLT SGT] x [a]) [b] {x})
            if is_at_bound(p, a, b)
            => (call {extreme(opposite(p))?} x b);
        select_positive_magnitude: (SELECT (SGT x [0]) {x} (v @ SUB [0] {x}))
            => {magnitude(c, x, v)};
        select_negative_magnitude: (SELECT (SLT x [0]) {x} (once SUB [0] {x}))
            => (SUB [0] (call {Intrinsic::Abs} x {c.int(Type::I1, 0)}));
        select_magnitude: (SELECT (SLT x [0]) (v @ SUB [0] {x}) {x}) => {magnitude(c, x, v)};
        select_magnitude_swapped: (SELECT (SGT x [-1]) {x} (v @ SUB [0] {x}))
            => {magnitude(c, x, v)};
        select_extensions: (SELECT b (once v @ e:[ZEXT SEXT] x) (once f:[ZEXT SEXT] y))
            if e == f && c.same_type(x, y) && c.may_move(v, x) => (e (SELECT b x y));
        select_common_operand: (SELECT b (once op:[ADD SUB MUL AND OR XOR] x y)
                                         (once other:[ADD SUB MUL AND OR XOR] {x} z))
            if op == other => (op x (SELECT b y z));
        select_operation_or_not:
            (SELECT b (once v @ op:[ADD SUB MUL AND OR XOR SHL LSHR ASHR] x y) {x})
            if is_worth_choosing(c, op, x, y) => (op.{c.flags_of(v)} x (SELECT b y [neutral(op)]));
        select_not_or_operation:
            (SELECT b x (once v @ op:[ADD SUB MUL AND OR XOR SHL LSHR ASHR] {x} y))
            if is_worth_choosing(c, op, x, y) => (op.{c.flags_of(v)} x (SELECT b [neutral(op)] y));
        select_on_no_sign: (SELECT (once SGT a [-1]) x y) if !is_logic(c, x, y)
            => {swap_arms(c, &|c| result!(c, (SLT a [0])))};
        select_by_branch: _ => {super::phis::select_by_branch(c)?};
    }

    INTRINSIC {
        commute_constant: (intrinsic) => {constant_second(c)?};
        extreme_of_constants:
            (call f:[Smin Smax Umin Umax] (call g:[Smin Smax Umin Umax] x [a]) [b])
            if f == g => (call f x (SELECT ({preference(f)?} a b) a b));
        extreme_of_extensions: (call f:[Umin Umax] (once v @ ZEXT x) (ZEXT y))
            if c.same_type(x, y) && c.may_move(v, x) => (ZEXT (call f x y));
        extreme_of_signed_extensions: (call f:[Smin Smax] (once v @ SEXT x) (SEXT y))
            if c.same_type(x, y) && c.may_move(v, x) => (SEXT (call f x y));
        extreme_of_extension: (call f:[Smin Smax Umin Umax] (once v @ e:[ZEXT SEXT] x) [k])
            let k = k.narrowed(c.width_of(x), e == SEXT)?,
            if f.is_signed() == (e == SEXT) && c.may_move(v, x) => (e (call f x k));
        extreme_of_complements: (call f:[Smin Smax Umin Umax] (once XOR x [-1]) (XOR y [-1]))
            => (XOR (call {extreme(mirrored(preference(f)?)?)?} x y) [-1]);
        minimum_with_one: (call Umin x [1]) => (ZEXT (NE x [0]));
        abs_of_extension: (call Abs (once v @ SEXT x) _) if c.may_move(v, x)
            => (ZEXT (call {Intrinsic::Abs} x {c.int(Type::I1, 0)}));
        count_of_extension: (call Ctpop (once v @ ZEXT x)) if c.may_move(v, x)
            => (ZEXT (call {Intrinsic::Ctpop} x));
        count_non_zero: (call f:[Ctlz Cttz] x [0])
            if c.known(x)?.1 != 0 => (call f x {c.int(Type::I1, 1)});
        saturate_never: (call f:[UaddSat SaddSat UsubSat SsubSat] x y)
            let op = if matches!(f, Intrinsic::UaddSat | Intrinsic::SaddSat) { ADD } else { SUB },
            let flag = if f.is_signed() { NSW } else { NUW },
            if c.never_wraps(op, x, y, flag) == flag => (op.flag x y);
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
pub fn is_logic(c: &Site, if_true: Value, if_false: Value) -> bool {
    c.width_of(if_true) == 1 && (c.constant(if_true).is_some() || c.constant(if_false).is_some())
}

fn magnitude(c: &mut Site, x: Value, negation: Value) -> Value {
    let least_is_poison = c.flags_of(negation).contains(NSW);
    let least_is_poison = c.int(Type::I1, least_is_poison.into());
    c.intrinsic(Intrinsic::Abs, &[x, least_is_poison])
}

/// Whether `x comparison bound` changes its outcome right at `value`.
fn is_at_bound(comparison: Op, bound: Int, value: Int) -> bool {
    let (signed, step) =
        (is_signed(comparison), if matches!(comparison, ULT | SLT) { -1 } else { 1 });
    let next = bound.number(signed).and_then(|it| bound.exactly(it.checked_add(step)?, signed));
    value.width > 1 && (value == bound || Some(value) == next)
}

/// The second operand with which `op` changes nothing.
fn neutral(op: Op) -> i32 {
    match op {
        MUL => 1,
        AND => -1,
        _ => 0,
    }
}

/// A choice between two constants is worth it only if it is an extension.
fn is_worth_choosing(c: &Site, op: Op, kept: Value, operand: Value) -> bool {
    let is_extension = |k: Int| if neutral(op) == 0 { k == 1 || k == -1 } else { k == 0 };
    c.width() > 1
        && kept.as_const().is_none()
        && (operand.as_const().is_none() || c.constant(operand).is_some_and(is_extension))
}

/// `a or not b` for `not a and b`, or the like, with users that are changed to want that.
fn for_inverted_users(c: &mut Site, a: Value, b: Value, is_and: bool) -> Value {
    let b = inverted(c, b);
    let opposite = if is_and { result!(c, (SELECT a [1] b)) } else { result!(c, (SELECT a b [0])) };
    invert_users(c, c.root);
    opposite
}

fn constant_second(c: &mut Site) -> Option<Value> {
    let (op, operands) = c.definition(c.root.into())?;
    let (called, &[x @ Value::Const(_), y]) = c.view().called_intrinsic(op, operands)? else {
        return None;
    };
    require(called.is_commutative() && y.as_const().is_none())?;
    Some(result!(c, (call called y x)))
}
