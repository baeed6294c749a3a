//! The operations of IEEE 754 as terms. Which NaN they give means nothing: LLVM's is a choice,
//! which is laid over the result.

use irpad_ir::{ApInt, BinaryOp, FloatKind};
use irpad_semantics::{Function, Ieee, softfloat};

use super::{Node, Term, Terms};
use crate::prove::float::Float;

impl<'t> Terms {
    /// Signs are taken out where they can be, so that moving an `fneg` about changes no term.
    pub fn ieee(&'t self, operation: Ieee, operands: &[Term<'t>]) -> Term<'t> {
        use BinaryOp::{FAdd, FDiv, FMul, FRem, FSub};
        let Ieee { function, kind } = operation;
        if let Function::FromInt { signed } = function {
            return self.converted_int(kind, operands[0], signed);
        }
        let floats = if function == Function::Scale { 1 } else { operands.len() };
        let x: Vec<Float> =
            operands[..floats].iter().map(|&bits| Float { bits, kind }.number()).collect();
        let node = |function, operands: &[Term<'t>]| {
            self.ieee_node(Ieee { function, kind }, self.join(operands.iter().copied()))
        };
        let with_sign = |bits, sign| {
            Float { bits, kind: operation.result_kind().unwrap_or(kind) }.with_sign(sign)
        };
        let binary = |op, a, b| self.ieee(Ieee { function: Function::Binary(op), kind }, &[a, b]);
        if let Some(narrow) = narrowed(operation, x[0]) {
            return narrow;
        }
        let result = match (function, &x[..]) {
            (Function::Binary(FSub), [a, b]) => binary(FAdd, a.bits, b.negated()),
            (Function::Binary(FAdd), [a, b]) => {
                let (first, second) = a.bits.ordered(b.bits);
                if second == a.constant(-0.0) {
                    first
                } else if second == a.constant(0.0) {
                    Float { bits: first, kind }.is_zero().select(second, first)
                } else if first == second {
                    binary(FMul, first, a.constant(2.0))
                } else if a.bits == b.negated() {
                    zero_if_finite(*a)
                } else {
                    let (a, b) = if a.magnitude().ordered(b.magnitude()).0 == a.magnitude() {
                        (a, b)
                    } else {
                        (b, a)
                    };
                    let signs = [a, b].map(|it| it.bits.sign());
                    let sum = node(function, &[a.absolute(), b.with_sign(signs[0] ^ signs[1])]);
                    let is_tie = a.magnitude().equals(b.magnitude());
                    with_sign(sum, is_tie.select(signs[0] & signs[1], sum.sign() ^ signs[0]))
                }
            }
            (Function::Binary(FMul), [a, b]) => {
                let (first, second) = a.absolute().ordered(b.absolute());
                let product = if second == a.constant(1.0) {
                    first
                } else if second == a.constant(0.0) {
                    zero_if_finite(Float { bits: first, kind })
                } else {
                    node(function, &[first, second])
                };
                with_sign(product, a.bits.sign() ^ b.bits.sign())
            }
            (Function::Binary(FDiv), [a, b]) => match exact_reciprocal(*b) {
                Some(reciprocal) => binary(FMul, a.bits, reciprocal),
                None => with_sign(
                    node(function, &[a.absolute(), b.absolute()]),
                    a.bits.sign() ^ b.bits.sign(),
                ),
            },
            (Function::Binary(FRem), [a, b]) => {
                with_sign(node(function, &[a.absolute(), b.absolute()]), a.bits.sign())
            }
            (Function::Fma, [a, b, c]) => {
                let (first, second) = a.absolute().ordered(b.absolute());
                let first = with_sign(first, a.bits.sign() ^ b.bits.sign());
                if second == a.constant(1.0) {
                    binary(FAdd, first, c.bits)
                } else if c.bits == a.constant(-0.0) {
                    binary(FMul, first, second)
                } else {
                    node(function, &[first, second, c.bits])
                }
            }
            (
                Function::Convert(_) | Function::Trunc | Function::Round | Function::RoundEven,
                [a],
            ) => with_sign(node(function, &[a.absolute()]), a.bits.sign()),
            (Function::Scale, [a]) => node(function, &[a.bits, operands[1]]),
            _ => node(function, &[x[0].bits]),
        };
        if matches!(function, Function::Binary(_) | Function::Sqrt) {
            let operands = x.iter().map(|it| it.bits.id).collect();
            self.store.borrow_mut().arithmetic.insert(result.id, (operation, operands));
        }
        result
    }

    /// `argument` has the operands side by side.
    pub(super) fn ieee_node(&'t self, operation: Ieee, argument: Term<'t>) -> Term<'t> {
        if !argument.is_constant() {
            return self.intern(Node::Ieee(operation, argument), operation.result_width());
        }
        let operands: Vec<ApInt> =
            split(operation, argument).into_iter().flat_map(Term::as_constant).collect();
        let result = operation.evaluate(&operands);
        match operation.result_kind().filter(|&kind| softfloat::is_nan(kind, &result)) {
            Some(kind) => self.constant(softfloat::from_f64(kind, f64::NAN)),
            None => self.constant(result),
        }
    }

    /// It is one term whichever way the integer was extended.
    fn converted_int(&'t self, kind: FloatKind, int: Term<'t>, signed: bool) -> Term<'t> {
        let is_sign = |high: Term<'t>, low: Term<'t>| high == low.sign().spread(high.width());
        match int.node() {
            Node::Concat(high, low) if high.is_never() => self.converted_int(kind, low, false),
            Node::Concat(high, low) if signed && is_sign(high, low) => {
                self.converted_int(kind, low, true)
            }
            _ => self.ieee_node(Ieee { function: Function::FromInt { signed }, kind }, int),
        }
    }

    /// Notes that `chosen` is `number`, except that it may be another NaN where that is one.
    pub fn note_nan_choice(&'t self, chosen: Term<'t>, number: Term<'t>) {
        self.store.borrow_mut().numbers.insert(chosen.id, number.id);
    }
}

impl Float<'_> {
    /// The same float but for which NaN it is, if it is one, which matters to no arithmetic.
    pub fn number(self) -> Self {
        let terms = self.bits.terms;
        let Node::Extract(chosen, 0) = self.magnitude().node() else { return self };
        let number = terms.store.borrow().numbers.get(&chosen.id).map(|&id| terms.term(id));
        let Some(number) = number.filter(|it| it.width() == self.bits.width()) else { return self };
        let sign = match self.bits.sign() {
            sign if sign == chosen.sign() => number.sign(),
            sign if sign == !chosen.sign() => !number.sign(),
            sign => sign,
        };
        Self { bits: Self { bits: number, ..self }.with_sign(sign), ..self }
    }
}

/// The operands in the argument of a [`Node::Ieee`].
pub fn split(operation: Ieee, argument: Term<'_>) -> Vec<Term<'_>> {
    let width = operation.kind.bits();
    match operation.function {
        Function::FromInt { .. } => vec![argument],
        Function::Scale => vec![argument.extract(0, width), argument.extract(width, 32)],
        _ => (0..argument.width() / width)
            .map(|place| argument.extract(place * width, width))
            .collect(),
    }
}

fn zero_if_finite(x: Float<'_>) -> Term<'_> {
    (x.is_nan() | x.is_infinite()).select(x.constant(f64::NAN), x.constant(0.0))
}

/// Dividing by a power of two is multiplying by one, if the format has that.
fn exact_reciprocal(divisor: Float<'_>) -> Option<Term<'_>> {
    let (kind, bits) = (divisor.kind, divisor.bits.as_constant()?);
    let reciprocal =
        softfloat::arithmetic(BinaryOp::FDiv, kind, &softfloat::from_f64(kind, 1.0), &bits);
    let reciprocal = Float { bits: divisor.bits.terms.constant(reciprocal), kind };
    let is_power = |it: Float| it.fraction().is_never() && it.is_in(softfloat::NORMAL).is_always();
    (is_power(divisor) && is_power(reciprocal)).then_some(reciprocal.bits)
}

/// An `fptrunc` of one operation on extended operands is that operation in the narrow format, if
/// the wide one has two digits more than twice as many, and a wider range (Figueroa's theorem).
fn narrowed<'t>(operation: Ieee, operand: Float<'t>) -> Option<Term<'t>> {
    use FloatKind::{Double, Float as Single, Fp128, Half};
    let Function::Convert(to) = operation.function else { return None };
    let ((Half, Single | Double | Fp128) | (Single, Double | Fp128) | (Double, Fp128)) =
        (to, operand.kind)
    else {
        return None;
    };
    let terms = operand.bits.terms;
    let found = terms.store.borrow().arithmetic.get(&operand.bits.id).cloned();
    let (inner, operands) = found.filter(|it| it.0.kind == operand.kind)?;
    let narrow = |id| {
        let bits = terms.term(id);
        if let Some(wide) = bits.as_constant() {
            let narrow = softfloat::convert(operand.kind, to, &wide);
            return (softfloat::convert(to, operand.kind, &narrow) == wide)
                .then(|| terms.constant(narrow));
        }
        let (extension, source) = magnitude_node(Float { bits, ..operand })?;
        (extension == Ieee { function: Function::Convert(operand.kind), kind: to })
            .then(|| Float { bits: source, kind: to }.with_sign(bits.sign()))
    };
    let operands: Vec<Term> = operands.into_iter().map(narrow).collect::<Option<_>>()?;
    Some(terms.ieee(Ieee { kind: to, ..inner }, &operands))
}

/// The operation that gives a float, apart from its sign.
fn magnitude_node(float: Float<'_>) -> Option<(Ieee, Term<'_>)> {
    let Node::Extract(whole, 0) = float.magnitude().node() else { return None };
    let Node::Ieee(operation, argument) = whole.node() else { return None };
    (operation.result_kind() == Some(float.kind)).then_some((operation, argument))
}
