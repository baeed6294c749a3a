//! The machine as a domain of `irpad_semantics`: what it does where LangRef leaves a choice.

use irpad_ir::BinaryOp::{FAdd, FMul, FSub};
use irpad_ir::{ApInt, Flags, FloatKind, Intrinsic, Op, Type};
use irpad_semantics::{Denormals, Domain, Freedom, Opcode, Operation};
use smallvec::SmallVec;

use super::Machine;
use crate::Val;
use crate::stop::{Outcome, undefined, unsupported};
use crate::world::Choice;

/// A target that flipped more zeros would be more than the search of a source could match.
const MAX_SCRIPTED_SIGNS: usize = 4;

pub(super) struct Values<'a, 'm> {
    machine: &'a mut Machine<'m>,
    is_poison: bool,
    /// The first reason to stop.
    outcome: Outcome<()>,
}

impl<'m> Machine<'m> {
    /// `first` and `result` are numbers or vectors of them.
    #[inline]
    pub(super) fn operation(
        &self,
        opcode: Opcode,
        flags: Flags,
        first: Type,
        result: Type,
    ) -> Outcome<Operation> {
        Operation::new(self.module, opcode, flags, first, result)
            .map_or_else(|| unsupported("arithmetic on ppc_fp128"), Ok)
    }

    /// One lane of an operation. `None` if it has no definition.
    pub(super) fn operate<'v>(
        &mut self,
        operation: &Operation,
        operands: impl IntoIterator<Item = &'v Val>,
    ) -> Outcome<Option<Val>> {
        let mut x = SmallVec::<[ApInt; 3]>::new();
        for operand in operands {
            let Some(bits) = self.settle(operand) else { return Ok(Some(Val::Poison)) };
            x.push(bits);
        }
        let words = u64::from(operation.operand.width() / 64);
        if operation.operand.float_kind().is_none() {
            self.spend(words * words)?;
        }
        Ok(match self.in_domain(|values| operation.evaluate(values, &x))? {
            None => Some(Val::Poison),
            Some(None) => None,
            Some(Some((result, None))) => Some(Val::Bits(result)),
            Some(Some((first, Some(second)))) => {
                Some([first, second].map(Val::Bits).into_iter().collect())
            }
        })
    }

    /// Whether only the result of the running instruction can be a zero of either sign, and every
    /// use of that is as free itself.
    fn hides_zero_sign(&self) -> bool {
        let Some((function, inst)) = self.running else { return false };
        let body = self.module.body(function).expect("a function that is running");
        let is_free = |user| match body.op(user) {
            Op::Binary(_) | Op::FNeg | Op::Select | Op::Phi => {
                body.flags(user).contains(Flags::NSZ)
            }
            op => matches!(op, Op::FCmp(_)),
        };
        matches!(body.op(inst), Op::Binary(FAdd | FSub | FMul) | Op::FNeg | Op::Select)
            && body.uses(inst.into()).all(|it| is_free(it.user))
    }

    /// For a definition that has no undefined behaviour.
    #[inline]
    pub(super) fn total(&mut self, definition: impl FnOnce(&mut Values<'_, 'm>) -> ApInt) -> Val {
        self.in_domain(definition).ok().flatten().map_or(Val::Poison, Val::Bits)
    }

    /// `None` for poison.
    #[inline]
    pub(super) fn in_domain<T>(
        &mut self,
        definition: impl FnOnce(&mut Values<'_, 'm>) -> T,
    ) -> Outcome<Option<T>> {
        let mut values = Values { machine: self, is_poison: false, outcome: Ok(()) };
        let result = definition(&mut values);
        values.outcome?;
        Ok((!values.is_poison).then_some(result))
    }
}

impl Domain for Values<'_, '_> {
    type Word = ApInt;

    #[inline]
    fn poison_if(&mut self, condition: bool) {
        self.is_poison |= condition;
    }

    #[inline]
    fn undefined_if(&mut self, condition: bool, why: &'static str) {
        if condition && self.outcome.is_ok() {
            self.outcome = undefined(why);
        }
    }

    fn choose(&mut self, freedom: Freedom, when: bool, _: &[ApInt], width: u32) -> ApInt {
        if !when || self.is_poison || freedom == Freedom::ZeroSign && self.machine.hides_zero_sign()
        {
            return ApInt::zero(width);
        }
        let choices = &mut self.machine.choices;
        match freedom {
            Freedom::Value => return choices.choose(Choice::Freeze, &ApInt::all_ones(width)),
            Freedom::ZeroSign if choices.open_bits.len() < MAX_SCRIPTED_SIGNS => {
                return choices.choose(Choice::ZeroSign, &ApInt::all_ones(width));
            }
            _ => choices.note(Choice::Rounding),
        }
        ApInt::zero(width)
    }

    #[inline]
    fn any_nan(&mut self, result: ApInt, kind: FloatKind, _: &[ApInt], _: FloatKind) -> ApInt {
        if self.is_poison { result } else { self.machine.noting_nan(kind, result) }
    }

    fn rewritten(&mut self, operation: &Operation, operands: &[ApInt], exact: ApInt) -> ApInt {
        let is_noted = self.machine.choices.kinds.contains(&Choice::Rounding);
        if !is_noted
            && !self.is_poison
            && !self.machine.no_rewrite_changes(operation, operands, &exact)
        {
            self.machine.choices.note(Choice::Rounding);
        }
        exact
    }

    fn approximate(&mut self, function: Intrinsic, operation: &Operation, x: &[ApInt]) -> ApInt {
        let kind = operation.kind();
        let result = self.machine.library_function(function, kind, x).unwrap_or_else(|reason| {
            self.outcome = Err(reason);
            x[0].clone()
        });
        self.any_nan(result, kind, x, kind)
    }

    fn denormals(&mut self, kind: FloatKind) -> Denormals {
        let Some((function, _)) = self.machine.running else { return Denormals::IEEE };
        Denormals::of(self.machine.module, function, kind).unwrap_or_else(|| {
            self.machine.choices.note(Choice::Rounding);
            Denormals::IEEE
        })
    }
}
