//! An address as a constant offset from a sum of variables, in a form that can be compared.
//!
//! The pass runs before value numbering, so `p[y * w + x]` and `p[y * w + x + 1]` each have a
//! product of their own. Equal computations therefore count as one variable.

use irpad_analysis::known_bits;
use irpad_analysis::pointer::{MAX_STEPS, index_bits, same_address, walk_gep, wrap};
use irpad_ir::{BinaryOp, CastOp, Editor, Flags, Op, Type, Value};
use rustc_hash::FxHashMap;
use tiny_sort::stable::sort;

/// How many operations of one address are taken apart.
const MAX_EXPANDED: usize = 32;
/// How deep two computations are compared.
const DEPTH: u32 = 6;

/// A base and terms, modulo the index width.
#[derive(PartialEq, Eq, Hash)]
pub struct Sum {
    base: Value,
    terms: Vec<VariableIndex>,
}

/// `scale * value`, where a value narrower than an index is extended with or without its sign.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct VariableIndex {
    value: Value,
    signed: bool,
    scale: i64,
}

#[derive(Default)]
pub struct Sums {
    /// For each value, the first that was seen to be computed in the same way.
    leaders: FxHashMap<Value, Value>,
    computations: FxHashMap<(Op, Type, Value, Option<Value>), Value>,
}

impl Sums {
    pub fn of(&mut self, f: &Editor, pointer: Value) -> Option<(Sum, i64)> {
        let bits = index_bits(f.view(), pointer)?;
        let (mut base, mut offset, mut open) = (pointer, 0_i64, Vec::new());
        for _ in 0..MAX_STEPS {
            let before = open.len();
            let mut add = |value, scale| {
                open.push(VariableIndex { value, signed: true, scale });
                Some(())
            };
            let same = same_address(f.view(), base).map(|same| (same, 0));
            let Some((inner, step)) = same.or_else(|| walk_gep(f.view(), base, &mut add)) else {
                open.truncate(before);
                break;
            };
            (base, offset) = (inner, offset.wrapping_add(step));
        }
        let (mut terms, mut expanded) = (Vec::new(), 0);
        while let Some(term) = open.pop() {
            if let Some(literal) = literal(f, term.value, term.signed) {
                offset = offset.wrapping_add(literal.wrapping_mul(term.scale));
            } else if expanded < MAX_EXPANDED && expand(f, term, bits, &mut open).is_some() {
                expanded += 1;
            } else {
                let signed = term.signed || f.lane_width(term.value) >= bits;
                terms.push(VariableIndex {
                    value: self.leader(f, term.value, DEPTH),
                    signed,
                    ..term
                });
            }
        }
        sort(&mut terms);
        terms.dedup_by(|term, kept| {
            let is_like = (term.value, term.signed) == (kept.value, kept.signed);
            kept.scale = kept.scale.wrapping_add(if is_like { term.scale } else { 0 });
            is_like
        });
        terms.retain(|term| wrap(term.scale, bits) != 0);
        Some((Sum { base: self.leader(f, base, DEPTH), terms }, wrap(offset, bits)))
    }

    /// Flags do not count: they could only make poison, and each address is accessed.
    fn leader(&mut self, f: &Editor, value: Value, depth: u32) -> Value {
        if let Some(&leader) = self.leaders.get(&value) {
            return leader;
        }
        let (op, first, second) = match f.definition(value).filter(|_| depth > 0) {
            Some((op @ Op::Binary(kind), &[a, b])) if !kind.is_float() => (op, a, Some(b)),
            Some((op @ Op::Cast(_), &[source])) => (op, source, None),
            _ => return value,
        };
        let first = self.leader(f, first, depth - 1);
        let second = second.map(|second| self.leader(f, second, depth - 1));
        let leader =
            *self.computations.entry((op, f.type_of(value), first, second)).or_insert(value);
        self.leaders.insert(value, leader);
        leader
    }
}

/// Adds terms whose sum is `term`, if its value is linear in its operands.
fn expand(
    f: &Editor,
    term: VariableIndex,
    bits: u32,
    terms: &mut Vec<VariableIndex>,
) -> Option<()> {
    let inst = term.value.as_inst()?;
    let (flags, wraps_like_address) = (f.flags(inst), f.lane_width(term.value) >= bits);
    let no_wrap = if term.signed { Flags::NSW } else { Flags::NUW };
    let is_exact = wraps_like_address || flags.contains(no_wrap);
    let times =
        |value, by: i64| VariableIndex { value, scale: term.scale.wrapping_mul(by), ..term };
    match (f.op(inst), f.operands(inst)) {
        (Op::Cast(CastOp::SExt), &[value]) if term.signed || wraps_like_address => {
            terms.push(VariableIndex { value, signed: true, ..term });
        }
        (Op::Cast(CastOp::ZExt), &[value]) => {
            terms.push(VariableIndex { value, signed: false, ..term })
        }
        (Op::Binary(op @ (BinaryOp::Add | BinaryOp::Or)), &[a, b])
            if op == BinaryOp::Add && is_exact
                || flags.contains(Flags::DISJOINT)
                || never_carries(f, a, b) =>
        {
            terms.extend([times(a, 1), times(b, 1)]);
        }
        (Op::Binary(BinaryOp::Sub), &[a, b]) if is_exact => {
            terms.extend([times(a, 1), times(b, -1)])
        }
        (Op::Binary(BinaryOp::Mul), &[a, b]) if is_exact => {
            let scaled = |value, factor| Some(times(value, literal(f, factor, term.signed)?));
            terms.push(scaled(a, b).or_else(|| scaled(b, a))?);
        }
        (Op::Binary(BinaryOp::Shl), &[value, amount]) if is_exact => {
            terms.push(times(value, 1_i64.checked_shl(f.shift_amount(amount)?)?));
        }
        _ => return None,
    }
    Some(())
}

/// Whether the bits of a literal are all clear in `value`, as in `4 * i + 1`.
fn never_carries(f: &Editor, value: Value, literal: Value) -> bool {
    f.as_int(literal).is_some_and(|bits| bits.and(&known_bits(f.view(), value).zeros) == *bits)
}

/// Modulo 2^64.
fn literal(f: &Editor, value: Value, signed: bool) -> Option<i64> {
    let int = f.as_int(value)?;
    Some(if signed { int.resize_signed(64) } else { int.resize(64) }.low_word() as i64)
}
