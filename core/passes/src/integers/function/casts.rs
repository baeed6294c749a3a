//! Casts from or to a rewritten integer.

use irpad_ir::CastOp::{
    self, Bitcast, FPToSI, FPToUI, PtrToInt, SExt, SIToFP, Trunc, UIToFP, ZExt,
};
use irpad_ir::{BinaryOp, Inst, Op, Type, Value};

use super::Rewriter;
use crate::integers::arithmetic::{Fill, Int};

impl Rewriter<'_> {
    pub(super) fn cast(&mut self, inst: Inst, op: CastOp, value: Value) {
        let ty = self.math.b.ty(inst);
        match op {
            Trunc | ZExt | SExt => {
                let lane = if op == Trunc { self.truncated_lane(value, ty) } else { None };
                let resized = lane.unwrap_or_else(|| self.resize(op, value, ty));
                self.define_int(inst, resized);
            }
            UIToFP | SIToFP => {
                let x = self.int(value);
                let float = self.math.int_to_float(op, &x, ty);
                self.define(inst, float);
            }
            FPToUI | FPToSI => {
                let float = self.lowered(value);
                let float = self.steady(float);
                let x = self.math.float_to_int(op, float, self.width(ty));
                self.define_int(inst, x);
            }
            PtrToInt => {
                let x = self.pointer_to_int(value, ty);
                self.define_int(inst, x);
            }
            Bitcast => self.bitcast(inst, value, ty),
            _ => self.change_in_place(inst, Op::Cast(op)),
        }
    }

    /// Promotion meets integers wider than a chunk, and leaves them whole.
    fn resize(&mut self, op: CastOp, value: Value, ty: Type) -> Int {
        let (width, target) = (self.width(ty), self.math.target);
        let fill = Fill::signed_if(op == SExt);
        let mut x = self.int(value);
        if !self.is_rewritten(value) {
            if x.width > target.chunk {
                let low = self.math.b.resize(x.low(), target.container(width));
                return Int { width, chunks: vec![low] };
            }
            if width > target.chunk {
                x.chunks[0] = self.steady(x.low());
            }
        } else if width > target.chunk && !self.rewrites(ty) {
            let filled = self.math.filled(&x, fill).low();
            let whole = self.math.b.cast(op, filled, ty);
            return self.math.single(whole);
        }
        self.math.resize(&x, width, fill)
    }

    /// `trunc (lshr (bitcast vector), n)`, taken from one lane if it lies within one.
    fn truncated_lane(&mut self, value: Value, ty: Type) -> Option<Int> {
        let b = &self.math.b;
        let (whole, start) = match b.definition(value)? {
            (Op::Binary(BinaryOp::LShr | BinaryOp::AShr), &[whole, n]) => {
                (whole, b.shift_amount(n)?)
            }
            _ => (value, 0),
        };
        let (Op::Cast(Bitcast), &[vector]) = b.definition(whole)? else { return None };
        let (module, vector_type) = (&*b.module, self.source_type(vector));
        let (lanes, width) = (module.types.lanes(vector_type)?, module.types.int_width(ty)?);
        let lane_width = module.bit_size(module.types.scalar(vector_type))? as u32;
        let (lane, offset) = (start / lane_width, start % lane_width);
        if self.rewrites(vector_type)
            || lane_width > self.math.target.chunk
            || offset + width > lane_width
        {
            return None;
        }
        let index = if module.data_layout().big_endian { lanes - 1 - lane } else { lane };
        let vector = self.lowered(vector);
        let b = &mut self.math.b;
        let (element, int_type) = (b.member(vector, index), b.module.types.int(lane_width));
        let bits = b.bitcast(element, int_type);
        let lowered = b.lshr(bits, offset);
        Some(self.math.widen(lowered, width))
    }

    fn pointer_to_int(&mut self, pointer: Value, ty: Type) -> Int {
        let (pointer, width, target) = (self.lowered(pointer), self.width(ty), self.math.target);
        let b = &mut self.math.b;
        let pointer_type = b.module.types.scalar(b.type_of(pointer));
        let pointer_bits = b.module.bit_size(pointer_type).expect("a pointer") as u32;
        let bits = match width.min(pointer_bits) {
            _ if width <= target.chunk => target.container(width),
            needed if needed <= target.chunk => target.chunk,
            _ => pointer_bits,
        };
        let address_type = b.int_type(ty, bits);
        let address = b.cast(PtrToInt, pointer, address_type);
        let x = if bits > target.chunk { self.split(address) } else { self.math.single(address) };
        self.math.resize(&x, width, Fill::Zeros)
    }

    fn bitcast(&mut self, inst: Inst, value: Value, ty: Type) {
        if !self.is_rewritten(value) {
            let value = self.lowered(value);
            let x = self.math.bitcast_from(value, ty);
            return self.define_int(inst, x);
        }
        let x = self.int(value);
        if self.rewrites(ty) {
            let bits = self.math.bits_of(&x, 0);
            let regrouped = self.math.read(&bits, 0, ty);
            self.define_int(inst, regrouped);
        } else {
            let legal = self.math.bitcast_to(&x, ty);
            self.define(inst, legal);
        }
    }
}
