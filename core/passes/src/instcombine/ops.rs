//! Short names for operations and flags, and the algebra of comparisons.

use irpad_ir::{BinaryOp, CastOp, Flags, FloatPredicate, IntPredicate, Intrinsic, Op};

use crate::simplify::swapped;

macro_rules! name {
    ($kind:ident($inner:ident): $($name:ident = $variant:ident),*) => {
        $(pub const $name: Op = Op::$kind($inner::$variant);)*
    };
}

name!(Binary(BinaryOp): ADD = Add, SUB = Sub, MUL = Mul, AND = And, OR = Or, XOR = Xor);
name!(Binary(BinaryOp): UDIV = UDiv, SDIV = SDiv, UREM = URem, SREM = SRem);
name!(Binary(BinaryOp): SHL = Shl, LSHR = LShr, ASHR = AShr);
name!(Binary(BinaryOp): FADD = FAdd, FSUB = FSub, FMUL = FMul, FDIV = FDiv);
name!(Cast(CastOp): TRUNC = Trunc, ZEXT = ZExt, SEXT = SExt, BITCAST = Bitcast, FPEXT = FPExt);
name!(Cast(CastOp): SITOFP = SIToFP, UITOFP = UIToFP, PTRTOINT = PtrToInt, INTTOPTR = IntToPtr);
name!(ICmp(IntPredicate): EQ = Eq, NE = Ne, ULT = Ult, ULE = Ule, UGT = Ugt, UGE = Uge);
name!(ICmp(IntPredicate): SLT = Slt, SLE = Sle, SGT = Sgt, SGE = Sge);
name!(Cast(CastOp): FPTRUNC = FPTrunc, FPTOSI = FPToSI, FPTOUI = FPToUI);
pub const PHI: Op = Op::Phi;
pub const SELECT: Op = Op::Select;
pub const FNEG: Op = Op::FNeg;

pub const ICMP: [Op; 10] = [EQ, NE, ULT, ULE, UGT, UGE, SLT, SLE, SGT, SGE];

pub const NONE: Flags = Flags::empty();
pub const NUW: Flags = Flags::NUW;
pub const NSW: Flags = Flags::NSW;
pub const EXACT: Flags = Flags::EXACT;
pub const DISJOINT: Flags = Flags::DISJOINT;
pub const NNEG: Flags = Flags::NNEG;
pub const FAST: Flags = Flags::FAST;

/// `flags` if they hold, else none.
pub fn only_if(holds: bool, flags: Flags) -> Flags {
    if holds { flags } else { NONE }
}

pub fn is_signed(op: Op) -> bool {
    matches!(op, SLT | SLE | SGT | SGE | SEXT)
}

/// The operation that gives the same result from swapped operands.
pub fn mirrored(op: Op) -> Option<Op> {
    use FloatPredicate::{Oge, Ogt, Ole, Olt, Uge, Ugt, Ule, Ult};
    match op {
        ADD | MUL | AND | OR | XOR | FADD | FMUL => Some(op),
        Op::ICmp(test) => Some(Op::ICmp(swapped(test))),
        Op::FCmp(test) => {
            Some(Op::FCmp(partner(test, &[(Olt, Ogt), (Ole, Oge), (Ult, Ugt), (Ule, Uge)])))
        }
        _ => None,
    }
}

/// The comparison that holds where this one does not. `and` and `or` are each other's, too.
pub fn opposite(op: Op) -> Op {
    use FloatPredicate::*;
    let Op::FCmp(test) = op else {
        return partner(op, &[(EQ, NE), (ULT, UGE), (ULE, UGT), (SLT, SGE), (SLE, SGT), (AND, OR)]);
    };
    let ordered = [False, Oeq, Ogt, Oge, Olt, Ole, One, Ord];
    let unordered = [True, Une, Ule, Ult, Uge, Ugt, Ueq, Uno];
    Op::FCmp(partner(test, &std::array::from_fn::<_, 8, _>(|i| (ordered[i], unordered[i]))))
}

pub fn unsigned(op: Op) -> Op {
    if is_signed(op) { other_sign(op) } else { op }
}

/// The unsigned comparison for a signed one, and the other way round.
pub fn other_sign(op: Op) -> Op {
    partner(op, &[(SLT, ULT), (SLE, ULE), (SGT, UGT), (SGE, UGE)])
}

/// `first` combined with `second` by `logic`, where both compare the same operands.
pub fn joined(logic: Op, first: Op, second: Op) -> Option<Op> {
    // One bit each for less, equal and greater.
    const OUTCOMES: [Op; 6] = [ULT, EQ, ULE, UGT, NE, UGE];
    let outcomes = |op| OUTCOMES.iter().position(|&row| row == unsigned(op)).map(|row| row + 1);
    let orders = |op| !matches!(op, EQ | NE);
    if orders(first) && orders(second) && is_signed(first) != is_signed(second) {
        return None;
    }
    let (a, b) = (outcomes(first)?, outcomes(second)?);
    let both = match logic {
        AND => a & b,
        OR => a | b,
        _ => a ^ b,
    };
    let op = *OUTCOMES.get(both.checked_sub(1)?)?;
    Some(if is_signed(first) || is_signed(second) { other_sign(op) } else { op })
}

/// The comparison that differs from this one just where the operands are equal.
pub fn other_strictness(op: Op) -> Op {
    partner(op, &[(ULT, ULE), (UGT, UGE), (SLT, SLE), (SGT, SGE)])
}

/// The minimum or maximum that gives its first argument where `comparison` holds.
pub fn extreme(comparison: Op) -> Option<Intrinsic> {
    Some(match comparison {
        ULT | ULE => Intrinsic::Umin,
        UGT | UGE => Intrinsic::Umax,
        SLT | SLE => Intrinsic::Smin,
        SGT | SGE => Intrinsic::Smax,
        _ => return None,
    })
}

/// The strict comparison by which a minimum or maximum chooses its first argument.
pub fn preference(extreme: Intrinsic) -> Option<Op> {
    let irpad_ir::Family::MinMax(predicate) = extreme.family()? else { return None };
    Some(Op::ICmp(predicate))
}

/// The other of the pair that `item` is in, or itself.
fn partner<T: Copy + PartialEq>(item: T, pairs: &[(T, T)]) -> T {
    match pairs.iter().find(|&&(a, b)| item == a || item == b) {
        Some(&(a, b)) if item == a => b,
        Some(&(a, _)) => a,
        None => item,
    }
}
