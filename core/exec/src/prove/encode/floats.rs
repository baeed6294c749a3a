//! Floating-point operations, and the set of NaNs that one may give.

use irpad_ir::{Flags, FloatKind, InstData, Op};
use irpad_semantics::floats::{REWRITING, fast_math};
use irpad_semantics::{Opcode, Operation};

use super::{Encoder, Typed};
use crate::prove::budget::{Result, unmodelled};
use crate::prove::float::Float;
use crate::prove::scalar::{Lanes, Scalar};
use crate::prove::shape::{Cell, Kind};
use crate::prove::term::{Node, Term};

/// Function attributes that give every instruction these flags.
const BLANKET_FLAGS: [(&str, Flags); 6] = [
    ("approx-func-fp-math", Flags::AFN),
    ("less-precise-fpmad", Flags::CONTRACT),
    ("no-infs-fp-math", Flags::NINF),
    ("no-nans-fp-math", Flags::NNAN),
    ("no-signed-zeros-fp-math", Flags::NSZ),
    ("unsafe-fp-math", REWRITING.union(Flags::NSZ)),
];

impl<'t> Encoder<'_, 't> {
    pub(super) fn float_operation(
        &mut self,
        data: InstData,
        operands: &[Typed<'t>],
    ) -> Result<Lanes<'t>> {
        self.lanewise(Opcode::Instruction(data.op), data, operands)
    }

    /// The result of a `phi`, `select` or call as its fast-math flags leave it.
    pub(super) fn with_fast_math(&mut self, data: InstData, lanes: Lanes<'t>) -> Result<Lanes<'t>> {
        if data.flags.difference(REWRITING).is_empty() {
            return Ok(lanes);
        }
        let shape = self.shape(data.ty)?;
        let lane = |(cell, lane): (Cell, Scalar<'t>)| match cell.kind {
            Kind::Float(kind) => self.compute(&[lane], |this, x| {
                let Float { bits, kind } = Float::new(x[0], kind)?;
                this.scalar(|formulas| fast_math(formulas, data.flags, kind, bits))
            }),
            _ => Ok(lane),
        };
        shape.lanes().zip(lanes).map(lane).collect()
    }

    /// Fails for an operation on floats that its own flags do not describe.
    pub(super) fn check_float_operation(&self, operation: &Operation) -> Result<()> {
        let kinds = [operation.operand, operation.result].map(|number| number.float_kind());
        if kinds.contains(&Some(FloatKind::X86Fp80)) {
            return unmodelled("`x86_fp80`");
        }
        let takes_flags = kinds[0].is_some()
            && (kinds[1].is_some() || matches!(operation.opcode, Opcode::Instruction(Op::FCmp(_))));
        let functions = self.stack.iter().map(|it| self.module.attributes_of(it.function));
        for (key, value) in functions.flat_map(|attributes| attributes.texts()) {
            let blanket = BLANKET_FLAGS.iter().find(|row| row.0.as_bytes() == key);
            if let Some((name, flags)) = blanket.filter(|_| takes_flags && value == b"true")
                && !operation.flags.contains(*flags)
            {
                return unmodelled(format!("floating point under \"{name}\""));
            }
        }
        Ok(())
    }

    /// A NaN of any sign, with the preferred payload or that of a NaN operand, quieted or not.
    ///
    /// The source's first guess is the target's choice, or else zero. So zero passes an operand on
    /// as it is, and a choice means the same if the operands are swapped or negated.
    pub(super) fn any_nan(&mut self, result: Float<'t>, operands: &[Float<'t>]) -> Term<'t> {
        let (terms, kind) = (self.terms, result.kind);
        let mut sources: Vec<Float> = Vec::new();
        for operand in operands.iter().filter(|it| !it.is_nan().is_never()) {
            let sign = operand.bits.sign();
            let sign = if let Node::Not(inner) = sign.node() { inner } else { sign };
            let own = operand.magnitude();
            if sources.iter().all(|it| it.magnitude() != own) {
                let place = sources.partition_point(|it| it.magnitude().ordered(own).1 == own);
                sources.insert(place, Float { bits: operand.with_sign(sign), ..*operand });
            }
        }
        let key: Vec<Term> = sources.iter().chain([&result]).map(|it| it.bits).collect();
        let choice = self.shared.choices.any(self.side, "nan", &key, 5);
        let width = kind.fraction_bits();
        let (mut payload, mut sign) = (terms.int(width, 0), terms.bool(false));
        for (index, source) in sources.iter().enumerate().rev() {
            let (own, is_taken) =
                (source.fraction(), source.is_nan() & !choice.bit(2 + index as u32));
            let aligned = terms.join([terms.int(width, 0), own]).extract(own.width(), width);
            payload = is_taken.select(aligned, payload);
            sign = is_taken.select(source.bits.sign(), sign);
        }
        let is_quiet = payload.sign() | payload.is_zero() | choice.bit(1);
        let exponent = terms.ones(kind.bits() - 1 - width);
        terms.join([payload.extract(0, width - 1), is_quiet, exponent, sign ^ choice.bit(0)])
    }
}
