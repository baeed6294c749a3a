//! What an operand of the source has become.

use irpad_ir::{ApInt, Const, ConstKind, Op, Type, Value};

use super::Rewriter;
use crate::integers::arithmetic::{Fill, Int};
use crate::integers::target::lane_width;

/// How far behind a value to look for an `undef`.
const UNDEF_DEPTH: u32 = 4;

impl Rewriter<'_> {
    pub(super) fn source_type(&self, value: Value) -> Type {
        self.source_types.get(&value).copied().unwrap_or_else(|| self.math.b.type_of(value))
    }

    pub(super) fn rewrites(&self, ty: Type) -> bool {
        self.math.target.rewrites(&self.math.b.module.types, ty)
    }

    pub(super) fn is_rewritten(&self, value: Value) -> bool {
        self.rewrites(self.source_type(value))
    }

    pub(super) fn width(&self, ty: Type) -> u32 {
        lane_width(&self.math.b.module.types, ty)
    }

    pub(super) fn lower_type(&mut self, ty: Type) -> Type {
        self.lowering.lower_type(self.math.b.module, ty)
    }

    /// The chunks of an integer, legal or not. What has not been visited yet is poison: only
    /// unreachable code can ask for it.
    pub(super) fn int(&mut self, value: Value) -> Int {
        let ty = self.source_type(value);
        if !self.rewrites(ty) {
            let legal = self.lowered(value);
            return self.math.single(legal);
        }
        match (value, self.ints.get(&value)) {
            (_, Some(known)) => known.clone(),
            (Value::Const(constant), _) => self.literal(constant),
            _ if self.is_assembly_output(value) => self.split(value),
            _ => self.math.poison(ty),
        }
    }

    /// Any value but a rewritten integer, in its lowered type.
    pub(super) fn lowered(&mut self, value: Value) -> Value {
        if let Value::Const(constant) = value {
            return self.lowering.lower_constant(self.math.b.module, constant).into();
        }
        match (self.source_types.get(&value), self.values.get(&value)) {
            (None, _) => value,
            (_, Some(&known)) => known,
            (Some(&ty), None) if self.is_assembly_output(value) => self.admit(value, ty),
            (Some(&ty), None) => {
                let ty = self.lower_type(ty);
                self.math.b.module.const_poison(ty).into()
            }
        }
    }

    /// No one place follows a `callbr` on all its paths, so its result is converted at each use.
    pub(super) fn is_assembly_output(&self, value: Value) -> bool {
        matches!(self.math.b.definition(value), Some((Op::CallBr(_), _)))
    }

    /// `undef` becomes zero, since an expansion may read it twice and must see one value.
    fn literal(&mut self, constant: Const) -> Int {
        let module = &mut *self.math.b.module;
        let ty = module.constants[constant].ty;
        if let Some(int) = module.int_or_splat(constant) {
            return self.math.constant(ty, &int);
        }
        match module.constants[constant].kind.clone() {
            ConstKind::Undef => self.math.constant(ty, &ApInt::zero(self.width(ty))),
            ConstKind::Aggregate(lanes) => {
                let lanes: Vec<Int> = lanes.iter().map(|&lane| self.literal(lane)).collect();
                self.math.gather(ty, &lanes)
            }
            _ => self.math.poison(ty),
        }
    }

    /// `x` with zero for the chunks that folded to `undef`.
    pub(super) fn without_undef(&mut self, x: &Int) -> Int {
        self.math.map(x, |b, chunk| match chunk.as_const() {
            Some(c) if b.module.constants[c].kind == ConstKind::Undef => b.int_like(chunk, 0),
            _ => chunk,
        })
    }

    /// A legal value that is about to be read more than once, frozen if it comes from an `undef`.
    pub(super) fn steady(&mut self, value: Value) -> Value {
        if self.comes_from_undef(value, UNDEF_DEPTH) { self.math.b.freeze(value) } else { value }
    }

    fn comes_from_undef(&self, value: Value, depth: u32) -> bool {
        let b = &self.math.b;
        let is_undef = |&constant: &Const| b.module.constants[constant].kind == ConstKind::Undef;
        if let Value::Const(constant) = value {
            return is_undef(&constant)
                || b.module.constants[constant].kind.operands().iter().any(is_undef);
        }
        match b.definition(value).filter(|_| depth > 0) {
            Some((Op::Binary(_) | Op::Cast(_) | Op::ICmp(_) | Op::Select, operands)) => {
                operands.iter().any(|&operand| self.comes_from_undef(operand, depth - 1))
            }
            Some((Op::Phi, operands)) => operands.iter().any(|&v| self.comes_from_undef(v, 0)),
            _ => false,
        }
    }

    /// An index into a vector. One that needs more than a chunk is out of range anyway.
    pub(super) fn lane_index(&mut self, index: Value) -> Value {
        let index = self.int(index);
        self.math.filled(&index, Fill::Zeros).low()
    }

    /// An offset, size or address of which `bits` bits count: one chunk, unless more is needed.
    pub(super) fn address_integer(&mut self, value: Value, bits: u32, fill: Fill) -> Value {
        let x = self.int(value);
        if bits <= self.math.target.chunk || x.width <= self.math.target.chunk {
            return self.math.filled(&x, fill).low();
        }
        let x = self.math.resize(&x, bits, fill);
        self.math.narrowed(&x, fill).unwrap_or_else(|| self.join(&x))
    }
}
