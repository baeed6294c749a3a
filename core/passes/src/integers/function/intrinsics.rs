//! The integer intrinsics.

use irpad_ir::BinaryOp::{self, LShr, Shl};
use irpad_ir::{Editor, Family, Inst, IntPredicate, Intrinsic, Op, Step, Value};

use super::Rewriter;
use crate::integers::arithmetic::Int;

#[derive(Clone, Copy)]
pub enum Expansion {
    /// The result is the first argument.
    Hint,
    Abs,
    CountOnes,
    CountLeadingZeros,
    CountTrailingZeros,
    Reverse(Intrinsic),
    Funnel(BinaryOp),
    Extreme(IntPredicate),
    ThreeWay {
        signed: bool,
    },
    Saturating {
        op: BinaryOp,
        signed: bool,
    },
    Overflowing {
        op: BinaryOp,
        signed: bool,
    },
    Reduce(BinaryOp),
    ReduceToExtreme(IntPredicate),
}

pub fn expansion(intrinsic: Intrinsic) -> Option<Expansion> {
    use Expansion::{Extreme, Funnel, Overflowing, Reduce, ReduceToExtreme, Saturating, ThreeWay};
    let signed = intrinsic.is_signed();
    Some(match intrinsic {
        Intrinsic::Expect | Intrinsic::ExpectWithProbability => Expansion::Hint,
        Intrinsic::Abs => Expansion::Abs,
        Intrinsic::Ctpop => Expansion::CountOnes,
        Intrinsic::Ctlz => Expansion::CountLeadingZeros,
        Intrinsic::Cttz => Expansion::CountTrailingZeros,
        Intrinsic::Bswap | Intrinsic::Bitreverse => Expansion::Reverse(intrinsic),
        Intrinsic::Fshl => Funnel(Shl),
        Intrinsic::Fshr => Funnel(LShr),
        Intrinsic::Scmp | Intrinsic::Ucmp => ThreeWay { signed },
        _ => match intrinsic.family()? {
            Family::MinMax(predicate) => Extreme(predicate),
            Family::Saturating(op) => Saturating { op, signed },
            Family::WithOverflow(op) => Overflowing { op, signed },
            Family::Reduction(Step::Binary(op)) if !op.is_float() => Reduce(op),
            Family::Reduction(Step::Call(step)) => match step.family()? {
                Family::MinMax(predicate) => ReduceToExtreme(predicate),
                _ => return None,
            },
            _ => return None,
        },
    })
}

/// The intrinsic that `inst` calls, if the call is a plain one.
pub fn called(editor: &Editor, inst: Inst) -> Option<Intrinsic> {
    let module = &*editor.module;
    let callee =
        module.direct_callee(editor, inst).filter(|_| matches!(editor.op(inst), Op::Call(_)))?;
    module.intrinsic(callee)
}

/// Whether `inst` is a `memcpy`, `memmove` or `memset`, whose third argument is a length.
pub fn takes_length(editor: &Editor, inst: Inst) -> bool {
    use Intrinsic::{Memcpy, Memmove, Memset};
    // Old releases had an argument for the alignment as well.
    matches!(called(editor, inst), Some(Memcpy | Memmove | Memset))
        && editor.module.call(editor, inst).is_some_and(|call| call.arguments.len() == 4)
}

impl Rewriter<'_> {
    pub(super) fn expand_intrinsic(
        &mut self,
        inst: Inst,
        expansion: Expansion,
        arguments: &[Value],
    ) {
        let ty = self.math.b.ty(inst);
        let alike = arguments
            .iter()
            .filter(|&&other| self.source_type(other) == self.source_type(arguments[0]));
        let alike: Vec<Value> = alike.copied().collect();
        let ints: Vec<Int> = alike.into_iter().map(|argument| self.int(argument)).collect();
        let (math, x) = (&mut self.math, &ints[0]);
        let result = match expansion {
            Expansion::Hint => x.clone(),
            Expansion::Abs => math.abs(x),
            Expansion::CountOnes => {
                let count = math.count_ones(x);
                math.widen(count, x.width)
            }
            Expansion::CountLeadingZeros => {
                let count = math.count_leading_zeros(x);
                math.widen(count, x.width)
            }
            Expansion::CountTrailingZeros => {
                let count = math.count_trailing_zeros(x);
                math.widen(count, x.width)
            }
            Expansion::Reverse(reverser) => math.reverse(reverser, x),
            Expansion::Funnel(op) => math.funnel(op, x, &ints[1], &ints[2]),
            Expansion::Extreme(predicate) => math.extreme(predicate, x, &ints[1]),
            Expansion::ThreeWay { signed } => {
                let width = self.width(ty);
                self.math.three_way(signed, x, &ints[1], width)
            }
            Expansion::Saturating { op, signed } => math.saturating(op, signed, x, &ints[1]),
            Expansion::Overflowing { op, signed } => {
                let (result, overflow) = math.overflowing(op, signed, x, &ints[1]);
                return self.define_pair(inst, result, overflow);
            }
            Expansion::Reduce(op) => {
                let lanes = math.lanes(x).into_iter();
                lanes.reduce(|x, y| math.binary(op, &x, &y)).expect("a vector has a lane")
            }
            Expansion::ReduceToExtreme(predicate) => {
                let lanes = math.lanes(x).into_iter();
                lanes.reduce(|x, y| math.extreme(predicate, &x, &y)).expect("a vector has a lane")
            }
        };
        self.define_int(inst, result);
    }

    /// The struct is built for any use but `extractvalue`, and tidied away if there is none.
    fn define_pair(&mut self, inst: Inst, result: Int, overflow: Value) {
        self.math.name_after(self.stem(inst), &result.chunks);
        let pair = self.build_aggregate(self.math.b.ty(inst), |this, index, ty| match index {
            0 => this.store_in(&result, ty),
            _ => overflow,
        });
        self.overflows.insert(inst.into(), (result, overflow));
        self.define(inst, pair);
    }
}
