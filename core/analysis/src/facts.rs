//! What holds at one instruction, by the branches, assumptions and accesses on every way to it.

use std::cell::Cell;

use irpad_ir::attributes::AttrKind;
use irpad_ir::known_bits::{known_bits_given, low_bits, sign_bits_given};
use irpad_ir::{
    ApInt, BinaryOp, Block, CastOp, DomTree, FunctionView, Inst, IntPredicate, Intrinsic, Op, Type,
    Use, Value,
};

use crate::pointer::known_alignment;
use crate::{ConstantRange, KnownBits, declared_range};

/// How many uses of a value are searched for a fact about it.
const MAX_USES: usize = 20;
/// How many instructions are searched to tell which of two in one block comes first.
const MAX_DISTANCE: usize = 48;
/// How many `and`s and `or`s may lie between a comparison and its branch or assumption.
const MAX_NESTING: u32 = 3;

/// Facts are found through use lists, so nothing has to be kept up while a function changes.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub f: FunctionView<'a>,
    pub dominators: &'a DomTree,
    pub at: Inst,
    /// Whether branches count, as well as assumptions.
    pub with_branches: bool,
}

/// Whether `value` is an `and` rather than an `or` of conditions, and its operands. It may be
/// written as a `select`.
pub fn logical_operation(f: FunctionView, value: Value) -> Option<(bool, Value, Value)> {
    let (op, operands) = f.definition(value)?;
    let is = |arm, bit| f.int_or_splat(arm).is_some_and(|it| it.is_zero() != bit);
    match (op, operands) {
        _ if f.module.types.scalar(f.type_of(value)) != Type::I1 => None,
        (Op::Binary(op @ (BinaryOp::And | BinaryOp::Or)), &[a, b]) => {
            Some((op == BinaryOp::And, a, b))
        }
        (Op::Select, &[a, b, _]) if f.type_of(a) != f.type_of(b) => None,
        (Op::Select, &[a, b, no]) if is(no, false) => Some((true, a, b)),
        (Op::Select, &[a, yes, b]) if is(yes, true) => Some((false, a, b)),
        _ => None,
    }
}

/// Whether `value` or a mask of it is compared, so that more may be known of its bits in some places.
pub fn is_tested(f: FunctionView, value: Value) -> bool {
    let is_test = |it: Use| matches!(f.op(it.user), Op::ICmp(_));
    f.uses(value).take(MAX_USES).any(|it| match f.op(it.user) {
        Op::Binary(BinaryOp::And) => f.uses(it.user.into()).take(MAX_USES).any(is_test),
        _ => is_test(it),
    })
}

impl Facts<'_> {
    pub fn known_bits(self, value: Value) -> KnownBits {
        self.known_bits_and_locality(value).0
    }

    /// Also whether the answer may be another at another instruction.
    pub fn known_bits_and_locality(self, value: Value) -> (KnownBits, bool) {
        let is_local = Cell::new(false);
        let known = known_bits_given(self.f, value, &|value| self.given_bits(value, &is_local));
        (known, is_local.get())
    }

    pub fn sign_bits(self, value: Value) -> u32 {
        sign_bits_given(self.f, value, &|value| self.given_bits(value, &Cell::default()))
    }

    /// The comparisons of `value` whose outcomes are known here.
    pub fn tests(self, value: Value) -> impl Iterator<Item = (Inst, bool)> {
        let is_test = move |&user: &Inst| matches!(self.f.op(user), Op::ICmp(_)) && user != self.at;
        let tests = self.uses(value).map(|found| found.user).filter(is_test);
        tests.filter_map(move |test| Some((test, self.outcome(test.into())?)))
    }

    /// What `condition` is known to be here.
    pub fn outcome(self, condition: Value) -> Option<bool> {
        self.outcome_within(condition, MAX_NESTING)
    }

    /// Whether a null `pointer` would have been undefined behaviour before now.
    pub fn was_accessed(self, pointer: Value) -> bool {
        let (f, module) = (self.f, self.f.module);
        let space = module.types.address_space(f.type_of(pointer));
        let null_is_nowhere = space.is_some_and(|it| !module.null_is_valid(f.function(), it));
        self.uses(pointer).any(|Use { user, index }| {
            let has = |kind| module.argument_attribute(f.body, user, index - 1, kind).is_some();
            let is_argument = || {
                module
                    .call(f.body, user)
                    .is_some_and(|it| (1..=it.arguments.len()).contains(&index))
            };
            let needs_object = match f.op(user) {
                Op::Load(access) => null_is_nowhere && !access.volatile,
                Op::Store(access) => null_is_nowhere && !access.volatile && index == 1,
                _ => {
                    is_argument()
                        && (has(AttrKind::NonNull) && has(AttrKind::NoUndef)
                            || null_is_nowhere && has(AttrKind::Dereferenceable))
                }
            };
            needs_object && self.has_run(user)
        })
    }

    fn uses(self, value: Value) -> impl Iterator<Item = Use> {
        let has_list = value.as_const().is_none();
        has_list.then(|| self.f.body.uses(value).take(MAX_USES)).into_iter().flatten()
    }

    fn outcome_within(self, condition: Value, nesting: u32) -> Option<bool> {
        let f = self.f;
        self.uses(condition).find_map(|Use { user, index }| match (f.op(user), f.operands(user)) {
            (Op::Br, &[_, Value::Block(yes), Value::Block(no)]) if self.with_branches => {
                let from = f.block_of(user)?;
                let taken =
                    [(yes, true), (no, false)].into_iter().find(|it| self.is_behind(from, it.0));
                taken.filter(|_| yes != no).map(|it| it.1)
            }
            (Op::Call(_), _) => {
                let is_assumed =
                    index == 1 && f.module.intrinsic_call(f.body, user)? == Intrinsic::Assume;
                (is_assumed && (self.has_run(user) || self.is_about_to_run(user))).then_some(true)
            }
            _ if user == self.at => None,
            (Op::Binary(BinaryOp::Xor), &[_, mask])
                if f.as_int(mask).is_some_and(ApInt::is_one) =>
            {
                Some(!self.outcome_within(user.into(), nesting.checked_sub(1)?)?)
            }
            _ => {
                let (is_and, _, _) = logical_operation(f, user.into())?;
                self.outcome_within(user.into(), nesting.checked_sub(1)?).filter(|&it| it == is_and)
            }
        })
    }

    /// Whether every way here takes the edge between these blocks.
    fn is_behind(self, from: Block, to: Block) -> bool {
        let dominates = |block| self.dominators.dominates(to, block);
        let mut predecessors = self.f.predecessors(to).enumerate();
        self.f.block_of(self.at).is_some_and(dominates)
            && !dominates(from)
            && predecessors.all(|(count, it)| count < MAX_USES && (it == from || dominates(it)))
    }

    fn has_run(self, inst: Inst) -> bool {
        match (self.f.block_of(inst), self.f.block_of(self.at)) {
            (Some(upper), Some(lower)) if upper != lower => self.dominators.dominates(upper, lower),
            _ => self.f.preceding(self.at).take(MAX_DISTANCE).any(|it| it == inst),
        }
    }

    /// An assumption that is sure to follow counts too, but would erase what only computes it.
    fn is_about_to_run(self, assumption: Inst) -> bool {
        let f = self.f;
        let goes_on = |inst| {
            let effects = f.module.effects(f.body, inst);
            !effects.may_unwind() && !effects.may_not_return()
        };
        let mut ahead = f.following(self.at).take(MAX_DISTANCE / 3);
        f.block_of(assumption) == f.block_of(self.at)
            && goes_on(self.at)
            && ahead.find(|&it| it == assumption || !goes_on(it)) == Some(assumption)
            && !self.feeds(f.operands(assumption)[1], MAX_NESTING + 1)
    }

    fn feeds(self, value: Value, depth: u32) -> bool {
        let operands = self.f.definition(value).filter(|_| depth > 0).map_or(&[][..], |it| it.1);
        value == self.at.into() || operands.iter().take(3).any(|&it| self.feeds(it, depth - 1))
    }

    /// The numbers that the first operand of `test` can be, if the second is a constant.
    fn allowed_by(self, test: Inst, holds: bool) -> Option<ConstantRange> {
        let (Op::ICmp(predicate), &[_, bound]) = self.f.definition(test.into())? else {
            return None;
        };
        let range = ConstantRange::satisfying(predicate, &self.f.int_or_splat(bound)?)?;
        if holds { Some(range) } else { range.inverse() }
    }

    fn given_bits(self, value: Value, is_local: &Cell<bool>) -> Option<KnownBits> {
        let stated = match self.f.definition(value) {
            Some((Op::Cast(CastOp::PtrToInt), &[pointer])) => {
                let zeros = known_alignment(self.f, pointer).bytes().trailing_zeros();
                Some(KnownBits::with_zeros(low_bits(self.f.lane_width(value), zeros)))
            }
            Some((Op::Load(_) | Op::Call(_) | Op::Invoke(_), _)) | None => {
                declared_range(self.f, value).map(|range| range.known_bits())
            }
            _ => None,
        };
        if !is_tested(self.f, value) {
            return stated;
        }
        is_local.set(true);
        stated.into_iter().chain(self.tested_bits(value)).reduce(joined)
    }

    #[inline(never)]
    fn tested_bits(self, value: Value) -> Option<KnownBits> {
        let f = self.f;
        let stated = |Use { user, .. }| match (f.op(user), f.operands(user)) {
            _ if user == self.at => None,
            (Op::ICmp(_), &[_, Value::Const(_)]) => {
                Some(self.allowed_by(user, self.outcome(user.into())?)?.known_bits())
            }
            (Op::Binary(BinaryOp::And), &[_, mask @ Value::Const(_)]) => {
                self.tests(user.into()).find_map(|(test, holds)| {
                    let equal = if holds { IntPredicate::Eq } else { IntPredicate::Ne };
                    let (mask, bits) = (f.as_int(mask)?, f.as_int(f.operands(test)[1])?);
                    let known = KnownBits::exactly(bits.clone()).map(|set| set.and(mask));
                    (f.op(test) == Op::ICmp(equal)).then_some(known)
                })
            }
            _ => None,
        };
        self.uses(value).filter_map(stated).reduce(joined)
    }
}

/// Facts that contradict each other are about code that never runs, so either will do.
fn joined(a: KnownBits, b: KnownBits) -> KnownBits {
    if a.differs_from(&b) { a } else { a.both(&b) }
}
