//! The floating-point instructions and intrinsics, with fast-math flags and denormal modes.

use irpad_ir::BinaryOp::{self, FAdd, FDiv, FMul, FSub, Or};
use irpad_ir::FloatPredicate::{self, Ogt, Olt};
use irpad_ir::{ApInt, CastOp, Flags, FloatKind, IntPredicate, Intrinsic};
use smallvec::SmallVec;

use crate::integers::saturated;
use crate::softfloat::{INFINITE, NAN, SIGNALLING, SUBNORMAL, ZERO};
use crate::{Condition, Domain, Flush, Freedom, Function, Ieee, Number, Operation, Results, Word};

/// The flags that allow other results than IEEE 754's.
pub const REWRITING: Flags =
    Flags::REASSOC.union(Flags::ARCP).union(Flags::CONTRACT).union(Flags::AFN);

/// Before this release, `llvm.minnum` and `llvm.maxnum` took every NaN for a quiet one, and could
/// give either of two zeros.
const FOLLOWS_IEEE_MINNUM: u32 = 21;

type Operands<W> = SmallVec<[W; 3]>;

/// A result as `nnan`, `ninf` and `nsz` leave it. That is all they do to a `phi`, a `select` or a
/// call.
#[inline]
pub fn fast_math<W: Word>(d: &mut impl Domain<Word = W>, flags: Flags, kind: FloatKind, a: W) -> W {
    if flags.contains(Flags::NNAN) {
        d.poison_if(a.is_in(kind, NAN));
    }
    if flags.contains(Flags::NINF) {
        d.poison_if(a.is_in(kind, INFINITE));
    }
    if flags.contains(Flags::NSZ) { with_any_sign_if(d, a.is_in(kind, ZERO), a) } else { a }
}

pub(crate) fn binary<W: Word>(
    d: &mut impl Domain<Word = W>,
    it: &Operation,
    op: BinaryOp,
    a: &W,
    b: &W,
) -> W {
    let (a, b) = if matches!(op, FAdd | FMul) { a.ordered(b) } else { (a, b) };
    let x =
        [operand(d, it, a), if op == FDiv { signed_operand(d, it, b) } else { operand(d, it, b) }];
    let exact = rounded(d, Function::Binary(op), it.kind(), &x);
    result(d, it, &x, exact)
}

pub(crate) fn fcmp<W: Word>(
    d: &mut impl Domain<Word = W>,
    it: &Operation,
    predicate: FloatPredicate,
    a: &W,
    b: &W,
) -> W {
    W::bit(operand(d, it, a).compare_floats(it.kind(), predicate, &operand(d, it, b)))
}

pub(crate) fn cast<W: Word>(
    d: &mut impl Domain<Word = W>,
    it: &Operation,
    op: CastOp,
    a: &W,
) -> Option<W> {
    Some(match op {
        CastOp::FPTrunc | CastOp::FPExt => {
            math(d, it, Function::Convert(it.result.float_kind()?), std::slice::from_ref(a))
        }
        CastOp::FPToUI | CastOp::FPToSI => {
            let (int, fits) = to_int(it.kind(), a, it.result.width(), op == CastOp::FPToSI);
            d.poison_if(!fits);
            int
        }
        CastOp::UIToFP | CastOp::SIToFP => {
            if it.flags.contains(Flags::NNEG) {
                d.poison_if(a.is_negative());
            }
            ieee(Function::FromInt { signed: op == CastOp::SIToFP }, it.result.float_kind()?, a)
        }
        _ => return None,
    })
}

// `fneg`, `fabs` and `copysign` touch only the sign, even of a NaN or a subnormal.

pub(crate) fn fneg<W: Word>(d: &mut impl Domain<Word = W>, it: &Operation, a: &W) -> W {
    fast_math(d, it.flags, it.kind(), a.with_sign(!a.is_negative()))
}

pub(crate) fn fabs<W: Word>(d: &mut impl Domain<Word = W>, it: &Operation, a: &W) -> W {
    fast_math(d, it.flags, it.kind(), a.with_sign(a.like(0).is_negative()))
}

pub(crate) fn copysign<W: Word>(
    d: &mut impl Domain<Word = W>,
    it: &Operation,
    a: &W,
    sign: &W,
) -> W {
    let sign = fast_math(d, it.flags, it.kind(), sign.clone());
    fast_math(d, it.flags, it.kind(), a.with_sign(sign.is_negative()))
}

/// One correctly rounded operation on floats.
pub(crate) fn math<W: Word>(
    d: &mut impl Domain<Word = W>,
    it: &Operation,
    function: Function,
    x: &[W],
) -> W {
    let x: Operands<W> = x.iter().map(|a| operand(d, it, a)).collect();
    let exact = rounded(d, function, it.kind(), &x);
    match function {
        Function::Fma | Function::Sqrt | Function::Convert(_) => result(d, it, &x, exact),
        // What gives a whole number has nothing to reassociate or approximate.
        _ => fast_math(d, it.flags, it.kind(), exact),
    }
}

pub(crate) fn fmuladd<W: Word>(d: &mut impl Domain<Word = W>, it: &Operation, x: &[W]) -> W {
    let (kind, x): (_, Operands<W>) = (it.kind(), x.iter().map(|a| operand(d, it, a)).collect());
    let product = W::ieee(Ieee { function: Function::Binary(FMul), kind }, &x[..2]);
    let product = output(d, kind, product);
    let addends = [input(d, kind, product), x[2].clone()];
    let apart = W::ieee(Ieee { function: Function::Binary(FAdd), kind }, &addends);
    let fused = W::ieee(Ieee { function: Function::Fma, kind }, &x);
    let fuses = !d.choose(Freedom::Fusion, !fused.equals(&apart), &x, 1).is_zero();
    let either = d.any_nan(W::select(fuses, &fused, &apart), kind, &x, kind);
    let either = output(d, kind, either);
    result(d, it, &x, either)
}

/// What a minimum or a maximum makes of one operand that is a NaN.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Nan {
    Wins,
    Loses,
    /// A signalling one may win.
    LosesIfQuiet,
}

/// Negative zero is below positive zero.
pub(crate) fn min_max<W: Word>(
    d: &mut impl Domain<Word = W>,
    it: &Operation,
    is_max: bool,
    nan: Nan,
    a: &W,
    b: &W,
) -> W {
    let (kind, x) = (it.kind(), [operand(d, it, a), operand(d, it, b)]);
    let [a, b] = &x;
    let (are_zeros, a_is_nan, b_is_nan) =
        (a.is_in(kind, ZERO) & b.is_in(kind, ZERO), a.is_in(kind, NAN), b.is_in(kind, NAN));
    let has_better_sign = if is_max { b.is_negative() } else { a.is_negative() };
    let a_wins =
        a.compare_floats(kind, if is_max { Ogt } else { Olt }, b) | are_zeros & has_better_sign;
    let mut chosen = W::select(a_wins | b_is_nan, a, b);
    let mut gives_nan = if nan == Nan::Wins { a_is_nan | b_is_nan } else { a_is_nan & b_is_nan };
    if nan == Nan::LosesIfQuiet && it.release < FOLLOWS_IEEE_MINNUM {
        chosen = with_any_sign_if(d, are_zeros & !a.equals(b), chosen);
    } else if nan == Nan::LosesIfQuiet {
        let signals = a.is_in(kind, SIGNALLING) | b.is_in(kind, SIGNALLING);
        gives_nan = gives_nan | signals & !d.choose(Freedom::Signalling, signals, &x, 1).is_zero();
    }
    if !gives_nan.is_never() {
        let nan = quieted(kind, &W::select(a_is_nan, a, b));
        chosen = d.any_nan(W::select(gives_nan, &nan, &chosen), kind, &x, kind);
    }
    let chosen = output(d, kind, chosen);
    fast_math(d, it.flags, kind, chosen)
}

/// Unlike any other operation, it must quiet a NaN and must flush.
pub(crate) fn canonicalize<W: Word>(d: &mut impl Domain<Word = W>, it: &Operation, a: &W) -> W {
    let (kind, a) = (it.kind(), operand(d, it, a));
    let a = flushed(d.denormals(kind).output, a.is_in(kind, SUBNORMAL), a);
    let any = d.any_nan(a.clone(), kind, std::slice::from_ref(&a), kind);
    fast_math(d, it.flags, kind, W::select(a.is_in(kind, NAN), &quieted(kind, &any), &a))
}

/// `fptosi.sat` and `fptoui.sat`.
pub fn to_int_saturating<W: Word>(kind: FloatKind, a: &W, width: u32, signed: bool) -> W {
    let (int, fits) = to_int(kind, a, width, signed);
    let beyond = saturated(&int, signed, a.is_negative());
    W::select(fits, &int, &W::select(a.is_in(kind, NAN), &int.like(0), &beyond))
}

/// `lround`, `lrint` and their like.
pub(crate) fn round_to_int<W: Word>(
    d: &mut impl Domain<Word = W>,
    it: &Operation,
    rounding: Function,
    a: &W,
) -> W {
    let whole = ieee(rounding, it.kind(), &operand(d, it, a));
    let (int, fits) = to_int(it.kind(), &whole, it.result.width(), true);
    W::select(fits, &int, &d.choose(Freedom::Value, !fits, &[whole], int.width()))
}

pub(crate) fn ldexp<W: Word>(
    d: &mut impl Domain<Word = W>,
    it: &Operation,
    a: &W,
    exponent: &W,
) -> W {
    let exponent = exponent.resized(exponent.width().max(32), true);
    let (least, most) = (exponent.like(-1 << 19), exponent.like(1 << 19));
    let exponent = W::select(exponent.compare(IntPredicate::Slt, &least), &least, &exponent);
    let exponent = W::select(exponent.compare(IntPredicate::Sgt, &most), &most, &exponent);
    let (kind, x) = (it.kind(), [operand(d, it, a), exponent.resized(32, true)]);
    let scaled =
        d.any_nan(W::ieee(Ieee { function: Function::Scale, kind }, &x), kind, &x[..1], kind);
    let scaled = output(d, kind, scaled);
    result(d, it, &x, scaled)
}

pub(crate) fn frexp<W: Word>(d: &mut impl Domain<Word = W>, it: &Operation, a: &W) -> Results<W> {
    let (kind, x) = (it.kind(), [operand(d, it, a)]);
    let exponent = ieee(Function::Exponent, kind, &x[0]).resized(it.result.width(), true);
    let has_none = a.is_in(kind, NAN | INFINITE);
    let any = d.choose(Freedom::Value, has_none, &x, exponent.width());
    (rounded(d, Function::Fraction, kind, &x), Some(W::select(has_none, &any, &exponent)))
}

pub(crate) fn modf<W: Word>(d: &mut impl Domain<Word = W>, it: &Operation, a: &W) -> Results<W> {
    let (kind, x) = (it.kind(), [operand(d, it, a)]);
    let whole = rounded(d, Function::Trunc, kind, &x);
    let rest =
        W::ieee(Ieee { function: Function::Binary(FSub), kind }, &[x[0].clone(), whole.clone()]);
    let rest = W::select(a.is_in(kind, INFINITE), &a.like(0), &rest).with_sign(x[0].is_negative());
    let rest = d.any_nan(rest, kind, &x, kind);
    (fast_math(d, it.flags, kind, rest), Some(fast_math(d, it.flags, kind, whole)))
}

/// A function of the maths library. Only the first operand of `powi` is a float.
pub(crate) fn approximate<W: Word>(
    d: &mut impl Domain<Word = W>,
    it: &Operation,
    function: Intrinsic,
    x: &[W],
) -> W {
    let mut x: Operands<W> = x.iter().cloned().collect();
    let floats = if function == Intrinsic::Powi { 1 } else { x.len() };
    for a in &mut x[..floats] {
        *a = signed_operand(d, it, a);
    }
    let value = d.approximate(function, it, &x);
    fast_math(d, it.flags, it.kind(), value)
}

/// An operand whose sign, if it is zero, can change only the sign of a zero result. `nsz` has its
/// effect there.
#[inline]
fn operand<W: Word>(d: &mut impl Domain<Word = W>, it: &Operation, a: &W) -> W {
    let a = fast_math(d, it.flags.difference(Flags::NSZ), it.kind(), a.clone());
    input(d, it.kind(), a)
}

fn signed_operand<W: Word>(d: &mut impl Domain<Word = W>, it: &Operation, a: &W) -> W {
    let a = input(d, it.kind(), a.clone());
    fast_math(d, it.flags, it.kind(), a)
}

#[inline]
fn rounded<W: Word>(
    d: &mut impl Domain<Word = W>,
    function: Function,
    from: FloatKind,
    x: &[W],
) -> W {
    let operation = Ieee { function, kind: from };
    let kind = operation.result_kind().unwrap_or(from);
    let value = d.any_nan(W::ieee(operation, x), kind, x, from);
    output(d, kind, value)
}

#[inline]
fn result<W: Word>(d: &mut impl Domain<Word = W>, it: &Operation, operands: &[W], exact: W) -> W {
    let value =
        if it.flags.intersects(REWRITING) { d.rewritten(it, operands, exact) } else { exact };
    fast_math(d, it.flags, it.result.float_kind().unwrap_or(it.kind()), value)
}

/// A subnormal operand must be flushed, if the mode says so.
#[inline]
fn input<W: Word>(d: &mut impl Domain<Word = W>, kind: FloatKind, a: W) -> W {
    let is_subnormal = a.is_in(kind, SUBNORMAL);
    if is_subnormal.is_never() { a } else { flushed(d.denormals(kind).input, is_subnormal, a) }
}

/// A subnormal result may be.
#[inline]
fn output<W: Word>(d: &mut impl Domain<Word = W>, kind: FloatKind, a: W) -> W {
    let is_subnormal = a.is_in(kind, SUBNORMAL);
    let mode = if is_subnormal.is_never() { Flush::Never } else { d.denormals(kind).output };
    if mode == Flush::Never {
        return a;
    }
    let flushes = !d.choose(Freedom::Flushing, is_subnormal, std::slice::from_ref(&a), 1).is_zero();
    flushed(mode, is_subnormal & flushes, a)
}

fn flushed<W: Word>(mode: Flush, when: W::Condition, a: W) -> W {
    match mode {
        Flush::Never => a,
        Flush::PreserveSign => W::select(when, &a.like(0).with_sign(a.is_negative()), &a),
        Flush::PositiveZero => W::select(when, &a.like(0), &a),
    }
}

/// Towards zero, and whether that fits.
fn to_int<W: Word>(kind: FloatKind, a: &W, width: u32, signed: bool) -> (W, W::Condition) {
    let int = ieee(Function::ToInt { width, signed }, kind, a);
    // What does not fit gives zero.
    let is_zero = int.is_zero();
    if is_zero.is_never() {
        return (int, !is_zero);
    }
    (int, !ieee(Function::FitsInt { width, signed }, kind, a).is_zero())
}

fn ieee<W: Word>(function: Function, kind: FloatKind, a: &W) -> W {
    W::ieee(Ieee { function, kind }, std::slice::from_ref(a))
}

fn with_any_sign_if<W: Word>(d: &mut impl Domain<Word = W>, when: W::Condition, a: W) -> W {
    if when.is_never() {
        return a;
    }
    flipped_if(when, &d.choose(Freedom::ZeroSign, when, std::slice::from_ref(&a), 1), &a)
}

/// What a choice of [`Freedom::ZeroSign`] makes of a float.
pub fn flipped_if<W: Word>(when: W::Condition, choice: &W, a: &W) -> W {
    a.with_sign(a.is_negative() ^ (when & !choice.is_zero()))
}

fn quieted<W: Word>(kind: FloatKind, nan: &W) -> W {
    // `x86_fp80` stores the bit before the point.
    let place = kind.fraction_bits() - 1 - u32::from(kind == FloatKind::X86Fp80);
    nan.binary(Or, &nan.constant(ApInt::new(kind.bits(), 1).shl(place)))
}

impl Operation {
    /// The format of the first operand. `convert.from.fp16` has a `half` in an integer.
    pub fn kind(&self) -> FloatKind {
        if let Number::Float(kind) = self.operand { kind } else { FloatKind::Half }
    }
}
