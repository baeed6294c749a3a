//! The prover as a domain of `irpad_semantics`.

use irpad_ir::{Flags, FloatKind, InstData, Intrinsic, Op, Type};
use irpad_semantics::floats::{REWRITING, fast_math, flipped_if};
use irpad_semantics::{Denormals, Domain, Freedom, Opcode, Operation};

use super::{Encoder, Typed};
use crate::prove::budget::{Result, unmodelled};
use crate::prove::choices::Side;
use crate::prove::float::Float;
use crate::prove::rewrites::{OpenResult, Rewrite};
use crate::prove::scalar::{Lanes, Scalar};
use crate::prove::term::Term;

pub(super) struct Formulas<'e, 's, 't> {
    encoder: &'e mut Encoder<'s, 't>,
    poison: Term<'t>,
    outcome: Result<()>,
}

impl<'s, 't> Encoder<'s, 't> {
    /// An operation on numbers, lane by lane, or a reduction.
    pub(super) fn lanewise(
        &mut self,
        opcode: Opcode,
        data: InstData,
        operands: &[Typed<'t>],
    ) -> Result<Lanes<'t>> {
        let first = operands.first().map_or(Type::VOID, |operand| operand.ty);
        let Some(operation) = Operation::new(self.module, opcode, data.flags, first, data.ty)
        else {
            return lacks(opcode);
        };
        self.check_float_operation(&operation)?;
        if let Some(step) = operation.reduction_step() {
            let mut lanes = operands.iter().flat_map(|operand| &operand.lanes).copied();
            let first = lanes.next().expect("a vector has a lane");
            let reduced =
                lanes.try_fold(first, |sum, lane| self.lane(&step, &[sum, lane]).map(|it| it.0))?;
            return self.with_fast_math(data, vec![reduced]);
        }
        let mut second_member = Vec::new();
        let mut lanes = self.each_lane(operands, |this, x| {
            let (first, second) = this.lane(&operation, x)?;
            second_member.extend(second);
            Ok(first)
        })?;
        lanes.extend(second_member);
        Ok(lanes)
    }

    /// The value and the poison that a definition gives.
    pub(super) fn scalar(
        &mut self,
        definition: impl FnOnce(&mut Formulas<'_, 's, 't>) -> Term<'t>,
    ) -> Result<Scalar<'t>> {
        let (bits, poison) = self.in_domain(definition)?;
        Ok(Scalar::defined(bits).poisoned_if(poison))
    }

    fn lane(
        &mut self,
        operation: &Operation,
        operands: &[Scalar<'t>],
    ) -> Result<(Scalar<'t>, Option<Scalar<'t>>)> {
        if operation.has_divisor() {
            self.undefined_if(operands[1].poison);
        }
        let mut second = None;
        let takes_int =
            matches!(operation.opcode, Opcode::Intrinsic(Intrinsic::Ldexp | Intrinsic::Powi));
        let ignores_zero_signs = operation.flags.contains(Flags::NSZ) && !takes_int
            || matches!(operation.opcode, Opcode::Instruction(Op::FCmp(_)));
        let first = self.compute(operands, |this, x| {
            let unflipped = |&bits| {
                if ignores_zero_signs { this.shared.rewrites.unflipped(bits) } else { bits }
            };
            let x = &x.iter().map(unflipped).collect::<Vec<_>>();
            let is_plain = operation
                .operand
                .float_kind()
                .is_some_and(|it| this.denormals(it) == Some(Denormals::IEEE));
            if is_plain
                && this.side == Side::Source
                && let Some(rewrite) = this.shared.rewrites.rewritten(operation, x)?
            {
                return match rewrite {
                    Rewrite::Computed(result) => Ok(result),
                    Rewrite::Cancelled(bits) => {
                        this.scalar(|it| fast_math(it, Flags::NSZ, operation.kind(), bits))
                    }
                };
            }
            let (results, poison) = this.in_domain(|formulas| operation.evaluate(formulas, x))?;
            let Some((first, other)) = results else { return lacks(operation.opcode) };
            second = other;
            let result = Scalar::defined(first).poisoned_if(poison);
            if is_plain {
                this.shared.rewrites.record(this.side, operation, x, result);
            }
            Ok(result)
        })?;
        let second = second.map(|bits| {
            self.unsettled_if(first.has_undef(), Scalar::defined(bits).poisoned_if(first.poison))
        });
        Ok((first, second))
    }

    fn denormals(&self, kind: FloatKind) -> Option<Denormals> {
        let Some(activation) = self.stack.last() else { return Some(Denormals::IEEE) };
        Denormals::of(self.module, activation.function, kind)
    }

    fn in_domain<T>(
        &mut self,
        definition: impl FnOnce(&mut Formulas<'_, 's, 't>) -> T,
    ) -> Result<(T, Term<'t>)> {
        let poison = self.terms.bool(false);
        let mut formulas = Formulas { encoder: self, poison, outcome: Ok(()) };
        let result = definition(&mut formulas);
        formulas.outcome.map(|()| (result, formulas.poison))
    }
}

fn lacks<T>(opcode: Opcode) -> Result<T> {
    match opcode {
        Opcode::Instruction(_) => unmodelled("`ppc_fp128`"),
        Opcode::Intrinsic(intrinsic) => unmodelled(format!("`llvm.{}`", intrinsic.name())),
    }
}

impl<'t> Formulas<'_, '_, 't> {
    /// Anything in the target. The source can give the same for equal operands, and else `own`.
    fn left_open(
        &mut self,
        operation: &Operation,
        operands: &[Term<'t>],
        own: Term<'t>,
    ) -> Term<'t> {
        // One open value cannot stand for the results of all the reads of an undef argument.
        if self.encoder.shared.undef.are_in(operands) != Ok(false) {
            self.outcome = unmodelled("inexact floating point on undef");
        }
        let Operation { opcode, operand, result, .. } = *operation;
        let modes = [operand, result].map(|it| it.float_kind().map(|kind| self.denormals(kind)));
        let purpose = format!("{operand:?} {result:?} {modes:?}");
        let usual =
            Float { bits: own, kind: result.float_kind().unwrap_or(operation.kind()) }.number();
        let open = OpenResult {
            opcode,
            flags: operation.flags & REWRITING,
            operands: operands.to_vec(),
            usual,
            value: own,
        };
        let (shared, side) = (&mut *self.encoder.shared, self.encoder.side);
        if side == Side::Source {
            return shared.rewrites.follow(&purpose, operation, open);
        }
        let value = shared.choices.any(side, &purpose, operands, own.width());
        shared.rewrites.leave_open(purpose, OpenResult { value, ..open });
        value
    }
}

impl<'t> Domain for Formulas<'_, '_, 't> {
    type Word = Term<'t>;

    fn poison_if(&mut self, condition: Term<'t>) {
        self.poison |= condition;
    }

    fn undefined_if(&mut self, condition: Term<'t>, _: &str) {
        self.encoder.undefined_if(condition);
    }

    fn choose(
        &mut self,
        freedom: Freedom,
        when: Term<'t>,
        operands: &[Term<'t>],
        width: u32,
    ) -> Term<'t> {
        if when.is_never() {
            return when.terms.int(width, 0);
        }
        let Encoder { shared, side, .. } = self.encoder;
        let choice = shared.choices.any(*side, &format!("{freedom:?}"), operands, width);
        if freedom == Freedom::ZeroSign {
            shared.rewrites.note_flip(operands[0], flipped_if(when, &choice, &operands[0]));
        }
        choice
    }

    fn any_nan(
        &mut self,
        result: Term<'t>,
        kind: FloatKind,
        operands: &[Term<'t>],
        from: FloatKind,
    ) -> Term<'t> {
        let number = Float { bits: result, kind }.number();
        if number.is_nan().is_never() {
            return result;
        }
        let operands: Vec<Float> =
            operands.iter().map(|&bits| Float { bits, kind: from }).collect();
        let chosen = number.is_nan().select(self.encoder.any_nan(number, &operands), number.bits);
        result.terms.note_nan_choice(chosen, number.bits);
        chosen
    }

    fn rewritten(
        &mut self,
        operation: &Operation,
        operands: &[Term<'t>],
        exact: Term<'t>,
    ) -> Term<'t> {
        self.left_open(operation, operands, exact)
    }

    fn approximate(
        &mut self,
        function: Intrinsic,
        operation: &Operation,
        operands: &[Term<'t>],
    ) -> Term<'t> {
        let kind = operation.kind();
        let own =
            self.encoder.terms.apply(&format!("{function:?} {kind:?}"), operands, kind.bits());
        self.left_open(
            &Operation { opcode: Opcode::Intrinsic(function), ..*operation },
            operands,
            own,
        )
    }

    fn denormals(&mut self, kind: FloatKind) -> Denormals {
        self.encoder.denormals(kind).unwrap_or_else(|| {
            self.outcome = unmodelled("a dynamic denormal mode");
            Denormals::IEEE
        })
    }
}
