//! The call that is being lowered, with a builder in front of it.

use std::ops::{Deref, DerefMut};

use irpad_analysis::is_never_undef_or_poison;
use irpad_ir::CastOp::{FPExt, FPTrunc};
use irpad_ir::{
    ApInt, BinaryOp, Block, Builder, ConstKind, Editor, Flags, FloatKind, FloatPredicate, Inst,
    InstData, IntPredicate, Intrinsic, Op, Position, Type, Value,
};

use crate::integers::{Arithmetic, Dividers};
use crate::transform::cfg::split_block;
use crate::transform::dead::is_dead;

pub struct IntrinsicCall<'a> {
    pub math: Arithmetic<'a>,
    pub inst: Inst,
    pub intrinsic: Intrinsic,
    pub arguments: Vec<Value>,
    /// The type of the result.
    pub result: Type,
    /// Instructions from this one on are the lowering's own.
    first: Inst,
}

impl<'a> Deref for IntrinsicCall<'a> {
    type Target = Builder<'a>;

    fn deref(&self) -> &Builder<'a> {
        &self.math.b
    }
}

impl DerefMut for IntrinsicCall<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.math.b
    }
}

impl IntrinsicCall<'_> {
    /// Lets `lowering` build in front of `inst`. Its steps are named after the call, and those
    /// that turn out to be unused are dropped.
    pub fn build(
        f: &mut Editor,
        inst: Inst,
        dividers: &mut Dividers,
        lowering: &dyn Fn(&mut IntrinsicCall) -> Option<Value>,
    ) -> Option<Value> {
        let intrinsic = f.module.intrinsic_call(f, inst)?;
        let arguments = f.module.call(f, inst)?.arguments.to_vec();
        let (result, stem, first) = (f.ty(inst), f.name(inst.into()), f.next_inst());
        let math = Arithmetic::unsplit(f.before(inst), dividers);
        let mut call = IntrinsicCall { math, inst, intrinsic, arguments, result, first };
        let value = lowering(&mut call);
        for step in call.insts_since(first).rev() {
            if value != Some(step.into()) && is_dead(&call, step) {
                call.remove(step);
            }
        }
        if let Some(value) = value {
            call.math.name_after(stem, &[value]);
        }
        value
    }

    /// An argument that may be used several times: were it undef, each use could see another value.
    pub fn frozen(&mut self, index: usize) -> Value {
        let value = self.arguments[index];
        if is_never_undef_or_poison(self.view(), value) {
            return value;
        }
        let frozen = self.freeze(value);
        self.arguments.iter_mut().filter(|it| **it == value).for_each(|it| *it = frozen);
        self.math.label(frozen, "frozen")
    }

    /// An argument that the verifier has found to be a literal number.
    pub fn immediate(&self, index: usize) -> u64 {
        self.as_int(self.arguments[index]).map_or(0, ApInt::low_word)
    }

    /// Calls an intrinsic that is overloaded on the type of its first argument.
    pub fn apply(&mut self, intrinsic: Intrinsic, arguments: &[Value]) -> Value {
        let value = self.math.b.intrinsic(intrinsic, arguments);
        self.math.label(value, intrinsic.name())
    }

    /// Gives a new floating-point operation the call's fast-math flags.
    pub fn with_flags(&mut self, value: Value) -> Value {
        let flags = self.flags(self.inst) & Flags::FAST;
        if let Some(inst) = value.as_inst().filter(|&inst| inst >= self.first && !flags.is_empty())
        {
            let data = InstData { flags, ..self.data(inst) };
            self.set_data(inst, data);
        }
        value
    }

    /// The struct that the call gives.
    pub fn pair(&mut self, first: Value, second: Value) -> Value {
        let result = self.result;
        let empty = self.module.constant(result, ConstKind::Undef).into();
        let half = self.insert_value(empty, first, &[0]);
        self.insert_value(half, second, &[1])
    }

    /// `value`, or `bound` if it compares to that as `predicate` says.
    pub fn limited(&mut self, value: Value, predicate: IntPredicate, bound: Value) -> Value {
        let is_beyond = self.icmp(predicate, value, bound);
        self.select(is_beyond, bound, value)
    }

    /// Moves the call and what follows it to a new block, and builds on at the end of the old one,
    /// which is left without a terminator. Gives both blocks.
    pub fn open_block(&mut self, name: &str) -> (Block, Block) {
        let inst = self.inst;
        let head = self.block_at(Position::Before(inst));
        let tail = split_block(self, inst, name);
        if let Some(jump) = self.terminator(head) {
            self.remove(jump);
        }
        self.position = Position::End(head);
        (head, tail)
    }

    pub fn block_after(&mut self, previous: Block, name: &str) -> Block {
        let span = self.span();
        self.add_block(name, Some(previous), span)
    }
}

/// Floats of at most 64 bits, and vectors of them.
impl IntrinsicCall<'_> {
    pub fn kind_of(&self, value: Value) -> FloatKind {
        let types = &self.module.types;
        types.float_kind(types.scalar(self.type_of(value))).expect("a float")
    }

    /// `number`, which that format holds exactly, in the type of `other`.
    pub fn float_like(&mut self, other: Value, number: f64) -> Value {
        let (kind, ty) = (self.kind_of(other), self.type_of(other));
        let bits = kind.from_double_exactly(number).expect("a number of that format");
        let lane_type = self.module.types.scalar(ty);
        let lane = self.module.constant(lane_type, ConstKind::Float(ApInt::new(kind.bits(), bits)));
        Value::Const(if lane_type == ty { lane } else { self.module.const_splat(ty, lane) })
    }

    pub fn fadd(&mut self, lhs: Value, rhs: Value) -> Value {
        self.binary(BinaryOp::FAdd, lhs, rhs)
    }

    pub fn fsub(&mut self, lhs: Value, rhs: Value) -> Value {
        self.binary(BinaryOp::FSub, lhs, rhs)
    }

    pub fn fmul(&mut self, lhs: Value, rhs: Value) -> Value {
        self.binary(BinaryOp::FMul, lhs, rhs)
    }

    pub fn fcmp(&mut self, predicate: FloatPredicate, lhs: Value, rhs: Value) -> Value {
        let compared = self.type_of(lhs);
        let ty = self.module.types.shaped_like(compared, Type::I1);
        self.compute(Op::FCmp(predicate), ty, &[lhs, rhs])
    }

    pub fn fcmp_with(&mut self, predicate: FloatPredicate, lhs: Value, number: f64) -> Value {
        let rhs = self.float_like(lhs, number);
        self.fcmp(predicate, lhs, rhs)
    }

    pub fn bits_of(&mut self, float: Value) -> Value {
        let (shape, width) = (self.type_of(float), self.kind_of(float).bits());
        let ty = self.int_type(shape, width);
        let bits = self.bitcast(float, ty);
        self.math.label(bits, "bits")
    }

    /// Extends or rounds to another format, which has another size if it is not the same.
    pub fn converted(&mut self, value: Value, kind: FloatKind) -> Value {
        let (shape, lane) = (self.type_of(value), self.module.types.float(kind));
        let ty = self.module.types.shaped_like(shape, lane);
        let op = if kind.bits() < self.kind_of(value).bits() { FPTrunc } else { FPExt };
        self.cast(op, value, ty)
    }
}

/// Two to the power of `exponent`, or infinity if `kind` cannot hold that. Never subnormal.
pub fn power_of_two(kind: FloatKind, exponent: i32) -> f64 {
    let double = FloatKind::Double;
    if exponent > kind.bias() {
        return f64::INFINITY;
    }
    f64::from_bits(((exponent + double.bias()) as u64) << double.fraction_bits())
}
