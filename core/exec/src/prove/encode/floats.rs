//! Floating point. What only looks at bits is exact. Arithmetic is an uninterpreted function, but
//! for constants, which are folded, and NaNs, which follow LangRef's rules.

use irpad_ir::{
    ApInt, BinaryOp, CastOp, Flags, FloatKind, FloatPredicate, InstData, Intrinsic, Op, Type,
};

use super::{Encoder, Typed};
use crate::machine::floats as concrete;
use crate::prove::budget::{Result, unmodelled};
use crate::prove::float::Float;
use crate::prove::scalar::{Lanes, Scalar};
use crate::prove::shape::{Cell, Kind};
use crate::prove::term::Term;

/// The flags that allow other results than IEEE 754's.
const INEXACT: Flags = Flags::REASSOC.union(Flags::ARCP).union(Flags::CONTRACT).union(Flags::AFN);

const CORRECTLY_ROUNDED: [&str; 11] = [
    "ceil",
    "floor",
    "fma",
    "maximum",
    "minimum",
    "nearbyint",
    "rint",
    "round",
    "roundeven",
    "sqrt",
    "trunc",
];

/// These may have several right results, or are as precise as the library happens to be.
const LOOSE: [&str; 15] = [
    "cos",
    "exp",
    "exp10",
    "exp2",
    "fmuladd",
    "log",
    "log10",
    "log2",
    "maximumnum",
    "maxnum",
    "minimumnum",
    "minnum",
    "pow",
    "sin",
    "tan",
];

impl<'t> Encoder<'_, 't> {
    pub(super) fn float_operation(
        &mut self,
        data: InstData,
        operands: &[Typed<'t>],
    ) -> Result<Lanes<'t>> {
        let (op, flags) = (data.op, data.flags);
        let to = self.shape(data.ty)?.cells[0];
        let types = &self.module.types;
        if let (Op::Cast(cast), Kind::Float(kind), None) =
            (op, to.kind, types.float_kind(types.scalar(operands[0].ty)))
        {
            return self.each_lane(operands, |this, lanes| {
                this.compute(lanes, |_, x| from_integer(cast, flags, x[0], kind))
            });
        }
        self.each_float_lane(data, operands, |this, x| {
            let constants: Option<Vec<ApInt>> = x.iter().map(|it| it.bits.as_constant()).collect();
            let bits = match (op, to.kind) {
                (Op::FCmp(predicate), _) => x[0].compare(predicate, x[1]),
                (Op::FNeg, _) => x[0].with_sign(!x[0].bits.sign()),
                (Op::Binary(op), _) => {
                    let kind = x[0].kind;
                    let folded = constants.map(|it| concrete::arithmetic(op, kind, &it[0], &it[1]));
                    let is_swapped = matches!(op, BinaryOp::FAdd | BinaryOp::FMul)
                        && x[0].bits.ordered(x[1].bits).0 != x[0].bits;
                    let x = if is_swapped { [x[1], x[0]] } else { [x[0], x[1]] };
                    this.arithmetic(op.keyword(), flags, &x, kind, folded)?
                }
                (_, Kind::Float(kind)) => {
                    let folded = constants.map(|it| concrete::convert(x[0].kind, kind, &it[0]));
                    this.arithmetic("convert", flags, x, kind, folded)?
                }
                _ => return Ok(to_integer(op == Op::Cast(CastOp::FPToSI), x[0], to.width)),
            };
            Ok(Scalar::defined(bits))
        })
    }

    pub(super) fn float_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        data: InstData,
        arguments: &[Typed<'t>],
    ) -> Result<Lanes<'t>> {
        use Intrinsic as I;
        let (name, flags) = (intrinsic.name(), data.flags);
        match intrinsic {
            I::Fabs => self.each_float_lane(data, arguments, |this, x| {
                Ok(Scalar::defined(x[0].with_sign(this.terms.bool(false))))
            }),
            I::Copysign => self.each_float_lane(data, arguments, |_, x| {
                Ok(Scalar::defined(x[0].with_sign(x[1].bits.sign())))
            }),
            I::IsFpclass => {
                let classes = arguments[1].lanes[0].bits.as_u64().expect("an immediate") as u32;
                self.each_float_lane(data, &arguments[..1], |_, x| {
                    Ok(Scalar::defined(x[0].is_in(classes)))
                })
            }
            _ if CORRECTLY_ROUNDED.contains(&name) => {
                self.each_float_lane(data, arguments, |this, x| {
                    this.arithmetic(name, flags, x, x[0].kind, None).map(Scalar::defined)
                })
            }
            _ if LOOSE.contains(&name) => self.each_float_lane(data, arguments, |this, x| {
                let loose = this.inexact(name, flags, x, x[0].kind);
                let loose = loose.unwrap_or_else(|| uninterpreted(name, x, x[0].kind));
                let picks = |first| {
                    x[0].compare(FloatPredicate::One, x[1])
                        .select(x[0].compare(first, x[1]).select(x[0].bits, x[1].bits), loose)
                };
                Ok(Scalar::defined(match intrinsic {
                    I::Minnum | I::Minimumnum => picks(FloatPredicate::Olt),
                    I::Maxnum | I::Maximumnum => picks(FloatPredicate::Ogt),
                    _ => loose,
                }))
            }),
            _ => unmodelled(format!("`llvm.{name}`")),
        }
    }

    /// The result of a `phi`, `select` or call as its fast-math flags leave it.
    pub(super) fn with_fast_math(&mut self, data: InstData, lanes: Lanes<'t>) -> Result<Lanes<'t>> {
        if data.flags.difference(INEXACT).is_empty() {
            return Ok(lanes);
        }
        let shape = self.shape(data.ty)?;
        let lane = |(cell, lane): (Cell, Scalar<'t>)| match cell.kind {
            Kind::Float(kind) => self.compute(&[lane], |this, x| {
                Ok(this.under_flags(data.flags, Float::new(x[0], kind)?))
            }),
            _ => Ok(lane),
        };
        shape.lanes().zip(lanes).map(lane).collect()
    }

    /// An operation whose operands are all floats of one type, with its flags on those and on the
    /// result.
    fn each_float_lane(
        &mut self,
        data: InstData,
        operands: &[Typed<'t>],
        operation: impl Fn(&mut Self, &[Float<'t>]) -> Result<Scalar<'t>>,
    ) -> Result<Lanes<'t>> {
        if let Some(attribute) = self.stack.iter().find_map(|it| it.attributes.float_mode()) {
            return unmodelled(format!("floating point under \"{attribute}\""));
        }
        let types = &self.module.types;
        let kind_of = |ty: Type| types.float_kind(types.scalar(ty));
        let (from, to) = (kind_of(operands[0].ty).expect("a float"), kind_of(data.ty));
        self.each_lane(operands, |this, lanes| {
            this.compute(lanes, |this, bits| {
                let (mut floats, mut poison) = (Vec::new(), this.terms.bool(false));
                for &bits in bits {
                    let operand = this.under_flags(data.flags, Float::new(bits, from)?);
                    floats.push(Float { bits: operand.bits, kind: from });
                    poison |= operand.poison;
                }
                let mut result = operation(this, &floats)?;
                if let Some(kind) = to {
                    result = this.under_flags(data.flags, Float::new(result.bits, kind)?);
                }
                Ok(result.poisoned_if(poison))
            })
        })
    }

    fn under_flags(&mut self, flags: Flags, float: Float<'t>) -> Scalar<'t> {
        let has = |flag| self.terms.bool(flags.contains(flag));
        let poison = (has(Flags::NNAN) & float.is_nan()) | (has(Flags::NINF) & float.is_infinite());
        let may_flip = has(Flags::NSZ) & float.is_zero();
        if may_flip.is_never() {
            return Scalar::defined(float.bits).poisoned_if(poison);
        }
        let flips = may_flip & self.shared.choices.any(self.side, "zero", &[float.bits], 1);
        Scalar::defined(float.with_sign(float.bits.sign() ^ flips)).poisoned_if(poison)
    }

    /// A correctly rounded operation that gives a NaN if any operand is one.
    fn arithmetic(
        &mut self,
        name: &str,
        flags: Flags,
        operands: &[Float<'t>],
        kind: FloatKind,
        folded: Option<ApInt>,
    ) -> Result<Term<'t>> {
        if flags.intersects(INEXACT)
            && let Some(result) = self.inexact(name, flags, operands, kind)
        {
            return Ok(result);
        }
        let number = folded
            .map_or_else(|| uninterpreted(name, operands, kind), |it| self.terms.constant(it));
        let is_nan = Float::new(number, kind)?.is_nan()
            | self.terms.any(operands.iter().map(|it| it.is_nan()));
        Ok(if is_nan.is_never() {
            number
        } else {
            is_nan.select(self.nan(name, operands, kind), number)
        })
    }

    fn inexact(
        &mut self,
        name: &str,
        flags: Flags,
        operands: &[Float<'t>],
        kind: FloatKind,
    ) -> Option<Term<'t>> {
        let purpose = format!("{} {}", signature(name, operands, kind), (flags & INEXACT).bits());
        let operands: Vec<Term> = operands.iter().map(|operand| operand.bits).collect();
        self.shared.choices.unspecified(self.side, &purpose, &operands, kind.bits())
    }

    /// Any sign, with the preferred payload or that of a NaN operand, quieted or not.
    fn nan(&mut self, name: &str, operands: &[Float<'t>], kind: FloatKind) -> Term<'t> {
        let bits: Vec<Term> = operands.iter().map(|operand| operand.bits).collect();
        let choice = self.shared.choices.any(self.side, name, &bits, 2 + bits.len() as u32);
        let width = kind.fraction_bits();
        let mut payload = self.terms.int(width, 0);
        for (index, operand) in (2..).zip(operands) {
            let own = operand.fraction();
            let padded = self.terms.join([self.terms.int(width, 0), own]);
            payload = (choice.bit(index) & operand.is_nan())
                .select(padded.extract(own.width(), width), payload);
        }
        let is_quiet = payload.sign() | payload.is_zero() | !choice.bit(1);
        let exponent = self.terms.ones(kind.bits() - 1 - width);
        self.terms.join([payload.extract(0, width - 1), is_quiet, exponent, choice.bit(0)])
    }
}

fn signature(name: &str, operands: &[Float], kind: FloatKind) -> String {
    format!("{name} {} {}", operands[0].kind.keyword(), kind.keyword())
}

fn uninterpreted<'t>(name: &str, operands: &[Float<'t>], kind: FloatKind) -> Term<'t> {
    let bits: Vec<Term> = operands.iter().map(|operand| operand.bits).collect();
    bits[0].terms.apply(&signature(name, operands, kind), &bits, kind.bits())
}

fn from_integer(op: CastOp, flags: Flags, int: Term<'_>, kind: FloatKind) -> Result<Scalar<'_>> {
    let (terms, signed) = (int.terms, op == CastOp::SIToFP);
    let extended =
        if signed { int.resize_signed(int.width() + 1) } else { int.resize(int.width() + 1) };
    let name = format!("from integer {}", kind.keyword());
    let float = Float::new(terms.apply(&name, &[extended], kind.bits()), kind)?;
    let bits = match int.as_constant() {
        Some(int) => terms.constant(concrete::from_int(kind, &int, signed)),
        None => (int.is_zero() | float.is_nan())
            .select(float.bits.like(0), float.with_sign(extended.sign())),
    };
    Ok(Scalar::defined(bits).poisoned_if(int.sign() & terms.bool(flags.contains(Flags::NNEG))))
}

fn to_integer(signed: bool, float: Float<'_>, width: u32) -> Scalar<'_> {
    let terms = float.bits.terms;
    if let Some(bits) = float.bits.as_constant() {
        let int = concrete::to_int(float.kind, &bits, width, signed);
        return int.map_or_else(
            || Scalar::poison(terms, width),
            |int| Scalar::defined(terms.constant(int)),
        );
    }
    let name = format!("to integer {} {signed}", float.kind.keyword());
    let outcome = terms.apply(&name, &[float.bits], width + 1);
    let is_poison = outcome.sign() | float.is_nan() | float.is_infinite();
    Scalar::defined(outcome.extract(0, width)).poisoned_if(is_poison)
}
