//! What can be said of a costly operation without its circuit, or is hard to see in that.

use irpad_ir::ApInt;
use irpad_semantics::Word;

use super::softfloat::gives_nan;
use super::{Node, Operator, Term};
use crate::prove::float::Float;

/// Two factors of a term, which give it without wrapping if `is_exact`.
struct Factors<'t> {
    left: Term<'t>,
    right: Term<'t>,
    is_exact: Term<'t>,
}

/// Facts about a floating-point operation, a `Mul`, a `UDiv` or a `URem`.
pub fn lemmas(term: Term<'_>) -> Term<'_> {
    match term.node() {
        Node::Ieee(operation, argument) => match operation.result_kind() {
            Some(kind) => {
                Float { bits: term, kind }.is_nan().equals(gives_nan(operation, argument))
            }
            None => term.terms.bool(true),
        },
        Node::Binary(Operator::Mul, x, y) => {
            let is_odd = term.bit(0).equals(x.bit(0) & y.bit(0));
            is_odd & simple_factor(term, x, y) & simple_factor(term, y, x)
        }
        Node::Binary(_, x, y) => {
            let cancels = cancelled_factors(x, y).into_iter().chain(repeated_division(x, y));
            division(x, y) & x.terms.all(cancels)
        }
        _ => unreachable!("not a costly operation"),
    }
}

fn simple_factor<'t>(product: Term<'t>, x: Term<'t>, factor: Term<'t>) -> Term<'t> {
    let shifted = x.shift(Operator::Shl, factor.count_trailing_zeros());
    factor.is_zero().implies(product.is_zero())
        & (!factor).is_zero().implies(product.equals(-x))
        & is_power_of_two(factor).implies(product.equals(shifted))
}

fn division<'t>(x: Term<'t>, y: Term<'t>) -> Term<'t> {
    let (quotient, rest) = (x.udiv(y), x.urem(y));
    let shifted = x.shift(Operator::LShr, y.count_trailing_zeros());
    let multiple = quotient * y;
    let definition = [
        (multiple + rest).equals(x),
        rest.below(y),
        !quotient.product_overflows(&y, false),
        multiple.at_most(x),
        quotient.at_most(x),
        quotient.is_zero().equals(x.below(y)),
        quotient.equals(x.like(1)).equals(y.at_most(x) & (x - y).below(y)),
    ];
    rest.at_most(x)
        & x.below(y).implies(rest.equals(x))
        & y.is_zero().select((!quotient).is_zero() & rest.equals(x), x.terms.all(definition))
        & is_power_of_two(y).implies(quotient.equals(shifted) & rest.equals(x & (y - y.like(1))))
}

/// `a * b / b` is `a`, and constants cancel as far as they have a common divisor.
fn cancelled_factors<'t>(x: Term<'t>, y: Term<'t>) -> Option<Term<'t>> {
    let (quotient, rest) = (x.udiv(y), x.urem(y));
    let (Factors { left, right, is_exact }, sign) = match x.node() {
        Node::Select(_, _, product) if x == product.magnitude() => {
            let Factors { left, right, is_exact } = factors(product, true)?;
            let is_negative = (left.sign() ^ right.sign()) & !left.is_zero() & !right.is_zero();
            let (left, right) = (left.magnitude(), right.magnitude());
            (Factors { left, right, is_exact }, product.sign().equals(is_negative))
        }
        _ => (factors(x, false)?, x.terms.bool(true)),
    };
    let cancels = match (right.as_constant(), y.as_constant()) {
        (Some(factor), Some(divisor)) if !divisor.is_zero() => {
            let common = x.terms.constant(greatest_common_divisor(factor, divisor));
            let (x, y) = (left * right.udiv(common), y.udiv(common));
            quotient.equals(x.udiv(y)) & rest.equals(x.urem(y) * common)
        }
        _ => {
            let leaves =
                |one, other| y.equals(one).implies(quotient.equals(other) & rest.is_zero());
            y.is_zero() | (leaves(left, right) & leaves(right, left))
        }
    };
    Some(is_exact.implies(sign & cancels))
}

/// `a / b / y` is `a / (b * y)`, where the first division may be a shift.
fn repeated_division<'t>(x: Term<'t>, y: Term<'t>) -> Option<Term<'t>> {
    let (a, b) = match x.node() {
        Node::Binary(Operator::UDiv, a, b) => (a, b),
        Node::Concat(zeros, high) if zeros.is_never() => match high.node() {
            Node::Extract(a, offset) if a.width() == x.width() && offset == zeros.width() => {
                (a, x.terms.constant(ApInt::new(x.width(), 1).shl(offset)))
            }
            _ => return None,
        },
        _ => return None,
    };
    let at_once = b.product_overflows(&y, false).select(x.like(0), a.udiv(b * y));
    Some(b.is_zero() | y.is_zero() | x.udiv(y).equals(at_once))
}

fn factors(product: Term<'_>, signed: bool) -> Option<Factors<'_>> {
    let (left, right) = match product.node() {
        Node::Binary(Operator::Mul, left, right) => (left, right),
        _ => product.as_multiple()?,
    };
    Some(Factors { left, right, is_exact: !left.product_overflows(&right, signed) })
}

fn is_power_of_two(x: Term<'_>) -> Term<'_> {
    !x.is_zero() & (x & (x - x.like(1))).is_zero()
}

fn greatest_common_divisor(mut a: ApInt, mut b: ApInt) -> ApInt {
    while let Some((_, rest)) = a.udiv_rem(&b) {
        (a, b) = (b, rest);
    }
    a
}
