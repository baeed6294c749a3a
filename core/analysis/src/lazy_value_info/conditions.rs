//! What a condition, or an edge that depends on one, says about a value.

use irpad_ir::BinaryOp::{Add, And, Or, URem, Xor};
use irpad_ir::IntPredicate::{self, Eq, Ne, Uge, Ugt, Ule, Ult};
use irpad_ir::{ApInt, Block, CastOp, Flags, FunctionView, Op, Value};

use super::fact::{ValueFact, is_null_invalid, range_width};
use crate::predicates::{inverse, swapped};
use crate::{ConstantRange, KnownBits, logical_operation};

/// How many `and`s, `or`s and negations of a condition are looked through.
const MAX_DEPTH: u32 = 5;

/// The range of what a value is compared with. `None` if that has yet to be worked out.
pub(super) type Bounds<'a> = &'a mut dyn FnMut(Value) -> Option<ValueFact>;

/// `condition`, and a few operands of its `and`s or `or`s, which all have the value `holds`.
pub fn implied_conditions(f: FunctionView, condition: Value, holds: bool) -> Vec<Value> {
    const MAX_CONDITIONS: usize = 8;
    let (mut found, mut next) = (vec![condition], 0);
    while next < found.len().min(MAX_CONDITIONS) {
        if let Some((_, a, b)) = logical_operation(f, found[next]).filter(|it| it.0 == holds) {
            found.extend([a, b]);
        }
        next += 1;
    }
    found
}

/// What the terminator of `from` says about `value` on its edges to `to`.
pub(super) fn on_edge(
    f: FunctionView,
    value: Value,
    (from, to): (Block, Block),
    bounds: Bounds,
) -> Option<ValueFact> {
    let end = f.terminator(from).expect("a whole block");
    Some(match (f.op(end), f.operands(end)) {
        (Op::Br, &[condition, yes, no]) if yes != no => {
            let holds = yes == to.into();
            match from_condition(f, value, condition, holds, bounds)? {
                ValueFact::Unknown => from_operand(f, value, |operand| {
                    let literal = &mut |_| Some(ValueFact::Unknown);
                    let fact = from_condition(f, operand, condition, holds, literal);
                    fact.filter(ValueFact::is_exact).unwrap_or(ValueFact::Unknown)
                }),
                fact => fact,
            }
        }
        (Op::Switch, operands) if operands[0] == value => from_switch(f, operands, to),
        (Op::Switch, operands) if operands[1] != to.into() => from_operand(f, value, |operand| {
            if operand == operands[0] { from_switch(f, operands, to) } else { ValueFact::Unknown }
        }),
        _ => ValueFact::Unknown,
    })
}

/// The one operand of a cast, or of arithmetic with a literal.
pub(super) fn only_operand(f: FunctionView, value: Value) -> Option<Value> {
    match f.definition(value)? {
        (Op::Cast(CastOp::Trunc | CastOp::ZExt | CastOp::SExt), &[source]) => Some(source),
        (Op::Binary(_), &[lhs, rhs]) => f.as_int(rhs).map(|_| lhs),
        _ => None,
    }
}

/// What follows for `value` from what is `known` of its only operand.
fn from_operand(f: FunctionView, value: Value, known: impl Fn(Value) -> ValueFact) -> ValueFact {
    let range = || {
        let ValueFact::Range(source) = known(only_operand(f, value)?) else { return None };
        let (op, operands) = f.definition(value)?;
        let literal = operands.get(1).and_then(|&it| f.as_int(it).cloned());
        let ranges: Vec<_> = [source].into_iter().chain(literal.map(ConstantRange::only)).collect();
        ConstantRange::of_operation(op, Flags::empty(), &ranges, range_width(f, f.type_of(value))?)
    };
    range().map_or(ValueFact::Unknown, ValueFact::from)
}

fn from_switch(f: FunctionView, operands: &[Value], to: Block) -> ValueFact {
    /// Each edge costs a search of the cases.
    const MAX_CASES: usize = 512;
    if operands.len() > 2 * MAX_CASES {
        return ValueFact::Unknown;
    }
    let is_default = operands[1] == to.into();
    let cases = operands[2..].chunks_exact(2).filter(|case| (case[1] == to.into()) != is_default);
    let cases = cases.filter_map(|case| f.as_int(case[0]).cloned().map(ConstantRange::only));
    match is_default {
        true => cases.fold(ValueFact::Unknown, |fact, case| fact.and(region(case.inverse()))),
        false => cases.fold(ValueFact::Unreached, |fact, case| fact.or(case.into())),
    }
}

pub(super) fn from_condition(
    f: FunctionView,
    value: Value,
    condition: Value,
    holds: bool,
    bounds: Bounds,
) -> Option<ValueFact> {
    Question { f, value, bounds }.ask(condition, holds, MAX_DEPTH)
}

fn region(range: Option<ConstantRange>) -> ValueFact {
    range.map_or(ValueFact::Unreached, ValueFact::from)
}

struct Question<'a> {
    f: FunctionView<'a>,
    value: Value,
    bounds: Bounds<'a>,
}

impl Question<'_> {
    fn ask(&mut self, condition: Value, holds: bool, depth: u32) -> Option<ValueFact> {
        let f = self.f;
        if condition == self.value {
            return Some(ConstantRange::only(ApInt::new(1, holds.into())).into());
        }
        if let Some((is_and, a, b)) = logical_operation(f, condition).filter(|_| depth > 0) {
            let (a, b) = (self.ask(a, holds, depth - 1)?, self.ask(b, holds, depth - 1)?);
            return Some(if is_and == holds { a.and(b) } else { a.or(b) });
        }
        Some(match f.definition(condition) {
            Some((Op::Binary(Xor), &[inner, bit]))
                if depth > 0 && f.as_int(bit).is_some_and(ApInt::is_one) =>
            {
                self.ask(inner, !holds, depth - 1)?
            }
            Some((Op::ICmp(predicate), &[lhs, rhs])) => {
                let predicate = if holds { predicate } else { inverse(predicate) };
                match self.compared(predicate, lhs, rhs)? {
                    ValueFact::Unknown => self.compared(swapped(predicate), rhs, lhs)?,
                    fact => fact,
                }
            }
            Some((Op::Cast(CastOp::Trunc), &[source])) if source == self.value => {
                let width = f.lane_width(source);
                match f.flags(condition.as_inst()?).contains(Flags::NUW) {
                    true => ConstantRange::only(ApInt::new(width, holds.into())).into(),
                    false => region(ConstantRange::satisfying(
                        Ne,
                        &ApInt::from_i64(width, i64::from(holds) - 1),
                    )),
                }
            }
            _ => ValueFact::Unknown,
        })
    }

    /// Given `lhs predicate rhs`, where the value may be `lhs` or what that is computed from.
    fn compared(&mut self, predicate: IntPredicate, lhs: Value, rhs: Value) -> Option<ValueFact> {
        let (f, value) = (self.f, self.value);
        let Some(width) = range_width(f, f.type_of(value)) else {
            let null = rhs.as_const().filter(|&it| lhs == value && f.module.is_zero(it));
            return Some(match (predicate, null) {
                (Eq, Some(null)) if is_null_invalid(f, value) => ValueFact::Constant(null),
                (Ne, Some(_)) => ValueFact::NonNull,
                _ => ValueFact::Unknown,
            });
        };
        if let Some(offset) = self.offset(predicate, lhs, width) {
            let bound = match f.as_int(rhs) {
                Some(literal) => ConstantRange::only(literal.clone()),
                None => (self.bounds)(rhs)?.range(width),
            };
            return Some(region(bound.allowed_by(predicate).map(|it| it.subtract(&offset))));
        }
        Some(self.derived(predicate, lhs, rhs, width).map_or(ValueFact::Unknown, ValueFact::from))
    }

    /// A number which, added to the value, gives something that compares as `lhs` does.
    fn offset(&self, predicate: IntPredicate, lhs: Value, width: u32) -> Option<ApInt> {
        let (f, value) = (self.f, self.value);
        let addend = |sum, base| match f.definition(sum)? {
            (Op::Binary(Add), &[x, literal]) if x == base => f.as_int(literal).cloned(),
            _ => None,
        };
        let is_bounded_alike = match (f.definition(lhs), predicate) {
            (Some((Op::Binary(Or), operands)), Ult | Ule)
            | (Some((Op::Binary(And), operands)), Ugt | Uge) => operands.contains(&value),
            _ => false,
        };
        if lhs == value || is_bounded_alike {
            return Some(ApInt::zero(width));
        }
        addend(lhs, value).or_else(|| addend(value, lhs).map(|it| it.neg()))
    }

    /// From a comparison of a mask, a remainder or a truncation of the value.
    fn derived(
        &self,
        predicate: IntPredicate,
        lhs: Value,
        rhs: Value,
        width: u32,
    ) -> Option<ConstantRange> {
        let f = self.f;
        let (op, operands) = f.definition(lhs).filter(|it| it.1.first() == Some(&self.value))?;
        let literal = f.as_int(rhs)?;
        let (least, _) = ConstantRange::satisfying(predicate, literal)?.bounds(false);
        let other = operands.get(1).and_then(|&it| f.as_int(it));
        let from = |low: ApInt| ConstantRange::between(low, ApInt::all_ones(width));
        Some(match (op, other) {
            (Op::Binary(And), Some(mask)) if predicate == Eq => {
                let bits = KnownBits { zeros: literal.not().and(mask), ones: literal.and(mask) };
                ConstantRange::of_bits(&bits, false)
            }
            (Op::Binary(And), Some(mask)) if !least.is_zero() => from(mask.and(&mask.neg())),
            (Op::Binary(URem) | Op::Cast(CastOp::Trunc), _) => from(least.resize(width)),
            _ => return None,
        })
    }
}
