//! Rules out most rules by the opcodes of an instruction and its operands, before any is tried.

use std::mem::{Discriminant, discriminant};

use irpad_ir::{Editor, FunctionView, Inst, Op, Value};
use rustc_hash::FxHashMap;

use super::ops::mirrored;
use super::rules;
use super::site::Rule;

/// A set of kinds of value: a bit for each operation that patterns name, and one for constants.
type Kinds = u64;

const CONSTANT: Kinds = 1 << 63;
const OTHER: Kinds = 1 << 62;
/// Beside the kind of an operand: it has a single use, or a pattern wants it to.
const ONCE: Kinds = 1 << 61;

const fn kind_of(op: Op) -> Kinds {
    match op {
        Op::Binary(op) => 1 << op as u32,
        Op::Cast(op) => 1 << (20 + op as u32),
        Op::ICmp(predicate) => 1 << (40 + predicate as u32),
        Op::Select => 1 << 51,
        Op::FNeg => 1 << 52,
        Op::Phi => 1 << 55,
        _ => OTHER,
    }
}

/// The operations that one place in a pattern accepts.
#[derive(Clone, Copy)]
pub struct Opcodes(Kinds);

impl Opcodes {
    pub const fn of(mut ops: &[Op]) -> Self {
        let mut kinds = 0;
        while let [op, rest @ ..] = ops {
            (kinds, ops) = (kinds | kind_of(*op), rest);
        }
        assert!(kinds & OTHER == 0, "an operation in a pattern needs a kind of its own");
        Self(kinds)
    }

    pub fn has(self, op: Op) -> bool {
        self.0 & kind_of(op) != 0
    }
}

/// What the top of a pattern asks for. It accepts all that the pattern matches.
#[derive(Clone, Copy)]
pub struct Filter {
    root: Kinds,
    operands: [Kinds; 2],
    in_any_order: bool,
}

impl Filter {
    pub const ANY: Self = Self::of_kinds(!ONCE);
    pub const CONSTANT: Self = Self::of_kinds(CONSTANT);
    pub const INTRINSIC: Self = Self::of_kinds(1 << 53);
    pub const DECLARED: Self = Self::of_kinds(1 << 54);

    const fn of_kinds(root: Kinds) -> Self {
        Self { root, operands: [!ONCE; 2], in_any_order: false }
    }

    pub const fn of_opcodes(opcodes: &[Op]) -> Self {
        Self::of_kinds(Opcodes::of(opcodes).0)
    }

    pub const fn on(opcodes: &[Op]) -> Self {
        Self { in_any_order: true, ..Self::ANY.over(&[Self::of_opcodes(opcodes)]) }
    }

    pub const fn once(self) -> Self {
        Self { root: self.root | ONCE, ..self }
    }

    pub const fn over(mut self, operands: &[Self]) -> Self {
        if let [first, ..] = operands {
            self.operands[0] = first.root;
        }
        if let [_, second, ..] = operands {
            self.operands[1] = second.root;
        }
        self
    }

    fn accepts(&self, Shape { root, operands: [x, y], commutes }: Shape) -> bool {
        let fits = |wanted: Kinds, kinds: Kinds| {
            wanted & kinds & !ONCE != 0 && wanted & !kinds & ONCE == 0
        };
        let ([first, second], commutes) = (self.operands, commutes || self.in_any_order);
        self.root & root != 0
            && (fits(first, x) && fits(second, y) || commutes && fits(first, y) && fits(second, x))
    }
}

/// What an instruction and its first two operands or arguments are.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Shape {
    root: Kinds,
    operands: [Kinds; 2],
    commutes: bool,
}

impl Shape {
    fn of(f: FunctionView, root: Inst) -> Self {
        let kinds = |value| match value {
            Value::Inst(inst) => match f.op(inst) {
                op @ Op::ICmp(_) => kind_of(op) | mirrored(op).map_or(0, kind_of),
                Op::Call(_) => match f.module.direct_callee(f.body, inst) {
                    Some(id) if f.module.intrinsic(id).is_some() => Filter::INTRINSIC.root,
                    Some(id) if f.module.body(id).is_none() => Filter::DECLARED.root,
                    _ => OTHER,
                },
                op => kind_of(op),
            },
            Value::Const(_) => CONSTANT,
            _ => OTHER,
        };
        let is_call = matches!(f.op(root), Op::Call(_));
        let operand = |index| match f.operands(root).get(index + usize::from(is_call)) {
            Some(&it @ Value::Inst(_)) if f.uses(it).nth(1).is_none() => kinds(it) | ONCE,
            operand => operand.map_or(OTHER, |&it| kinds(it)),
        };
        let commutes = is_call || mirrored(f.op(root)).is_some();
        Self { root: kinds(root.into()), operands: [operand(0), operand(1)], commutes }
    }
}

/// The rules whose filters accept each shape. A module has few shapes, each of them many times.
#[derive(Default)]
pub struct RuleCache(FxHashMap<(Discriminant<Op>, Shape), Vec<&'static Rule>>);

impl RuleCache {
    pub fn rules_for(&mut self, f: &Editor, root: Inst) -> &[&'static Rule] {
        let (op, shape) = (f.op(root), Shape::of(f.view(), root));
        self.0.entry((discriminant(&op), shape)).or_insert_with(|| {
            let all = rules::for_op(op).iter().copied().flatten();
            all.filter(|rule| rule.filter.accepts(shape)).collect()
        })
    }
}
