//! Passes over most rules with three tests of bits, before any is tried.

use irpad_ir::{Body, Inst, Op, Value};

use super::ops::mirrored;

/// A set of kinds of value: a bit for each operation that patterns name, and one for constants.
type Kinds = u64;

const CONSTANT: Kinds = 1 << 63;
const OTHER: Kinds = 1 << 62;

const fn kind_of(op: Op) -> Kinds {
    match op {
        Op::Binary(op) => 1 << op as u32,
        Op::Cast(op) => 1 << (20 + op as u32),
        Op::ICmp(predicate) => 1 << (40 + predicate as u32),
        Op::FCmp(_) => 1 << 50,
        Op::Select => 1 << 51,
        Op::FNeg => 1 << 52,
        Op::Call(_) => Sieve::CALL.root,
        _ => OTHER,
    }
}

/// What the top of a pattern asks for. It lets through all that the pattern matches.
#[derive(Clone, Copy)]
pub struct Sieve {
    root: Kinds,
    /// Each must be found among the operands, in any order.
    operands: [Kinds; 2],
}

impl Sieve {
    pub const ANY: Self = Self::of_kinds(Kinds::MAX);
    pub const CONSTANT: Self = Self::of_kinds(CONSTANT);
    pub const CALL: Self = Self::of_kinds(1 << 53);

    const fn of_kinds(root: Kinds) -> Self {
        Self { root, operands: [Kinds::MAX; 2] }
    }

    pub const fn of_heads(mut heads: &[Op]) -> Self {
        let mut kinds = 0;
        while let [head, rest @ ..] = heads {
            (kinds, heads) = (kinds | kind_of(*head), rest);
        }
        Self::of_kinds(kinds)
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

    pub fn passes(&self, grain: Grain) -> bool {
        let [first, second] = self.operands.map(|kinds| kinds & grain.operands != 0);
        (self.root & grain.root != 0) & first & second
    }
}

/// What an instruction and its first operands are.
#[derive(Clone, Copy)]
pub struct Grain {
    root: Kinds,
    operands: Kinds,
}

impl Grain {
    pub fn of(body: &Body, root: Inst) -> Self {
        let kinds = |value| match value {
            Value::Inst(inst) => match body.op(inst) {
                op @ Op::ICmp(_) => kind_of(op) | mirrored(op).map_or(0, kind_of),
                op => kind_of(op),
            },
            Value::Const(_) => CONSTANT,
            _ => OTHER,
        };
        // A call's two follow its callee.
        let operands = body.operands(root).iter().take(3);
        Self {
            root: kinds(root.into()),
            operands: operands.fold(OTHER, |all, &it| all | kinds(it)),
        }
    }
}
