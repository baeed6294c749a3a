//! Moves values between their chunks, their storage, and the old type that a kept instruction
//! still has.

use irpad_ir::{CastOp, Type, Value};

use super::Rewriter;
use crate::integers::arithmetic::{Fill, Int};
use crate::integers::target::{Goal, lane_count};

impl Rewriter<'_> {
    /// Any value as it is held in an aggregate.
    pub(super) fn stored(&mut self, value: Value) -> Value {
        if !self.is_rewritten(value) {
            return self.lowered(value);
        }
        let x = self.int(value);
        self.store_in(&x, self.source_type(value))
    }

    /// `x`, of the type `ty`, in its storage.
    pub(super) fn store_in(&mut self, x: &Int, ty: Type) -> Value {
        let storage = self.lowering.storage(self.math.b.module, ty);
        let x = self.separable(x, storage.unit);
        let bits = self.math.bits_of(&x, storage.slack);
        let mut units = self.math.units(&bits, storage.count, storage.unit);
        for layer in storage.layers(self.math.b.module) {
            let length = self.math.b.module.types.member_count(layer).unwrap_or(1) as usize;
            units =
                units.chunks(length).map(|members| self.math.b.assemble(layer, members)).collect();
        }
        units[0]
    }

    /// The opposite of [`store_in`](Self::store_in).
    pub(super) fn fetch_from(&mut self, stored: Value, ty: Type) -> Int {
        let storage = self.lowering.storage(self.math.b.module, ty);
        let elements = self.math.b.members(stored);
        let units = elements.into_iter().flat_map(|element| self.math.b.members(element)).collect();
        self.math.read(&self.math.bits_of_units(units), storage.slack, ty)
    }

    /// `x`, frozen if its lanes will share units, so that a poison lane spares its neighbours.
    pub(super) fn separable(&mut self, x: &Int, unit: u32) -> Int {
        let lanes = lane_count(&self.math.b.module.types, self.math.b.type_of(x.low()));
        let is_shared = lanes > 1 && !x.width.is_multiple_of(unit);
        self.math.map(x, |b, chunk| if is_shared { b.freeze(chunk) } else { chunk })
    }

    /// An operand in the type that it had.
    pub(super) fn restored(&mut self, value: Value) -> Value {
        match value {
            Value::Const(constant) => self.lowering.restored(self.math.b.module, constant).into(),
            Value::Inst(inst) if self.kept.result(inst) => value,
            _ if self.is_rewritten(value) => {
                let x = self.int(value);
                self.join(&x)
            }
            _ => {
                let lowered = self.lowered(value);
                self.restore(lowered, self.source_type(value))
            }
        }
    }

    /// A value of the lowered type as one of the old type `ty`.
    fn restore(&mut self, lowered: Value, ty: Type) -> Value {
        if self.rewrites(ty) {
            let x = self.fetch_from(lowered, ty);
            return self.join(&x);
        }
        if !self.lowering.affects(ty) || !self.math.b.module.types.is_aggregate(ty) {
            return self.math.b.bitcast(lowered, ty);
        }
        let members = self.members_of(ty).into_iter().map(|(member_type, number)| {
            let member = self.math.b.member(lowered, number);
            self.restore(member, member_type)
        });
        let members: Vec<Value> = members.collect();
        self.math.b.assemble(ty, &members)
    }

    /// The opposite of [`restore`](Self::restore).
    pub(super) fn admit(&mut self, value: Value, ty: Type) -> Value {
        if self.rewrites(ty) {
            let x = self.split(value);
            return self.store_in(&x, ty);
        }
        if !self.lowering.affects(ty) || !self.math.b.module.types.is_aggregate(ty) {
            let lowered = self.lower_type(ty);
            return self.math.b.bitcast(value, lowered);
        }
        self.build_aggregate(ty, |this, index, member_type| {
            let member = this.math.b.member(value, index);
            this.admit(member, member_type)
        })
    }

    /// What replaces an aggregate of the old type `ty`, given what replaces each of its members.
    pub(super) fn build_aggregate(
        &mut self,
        ty: Type,
        mut member: impl FnMut(&mut Self, u32, Type) -> Value,
    ) -> Value {
        let lowered = self.lower_type(ty);
        let mut whole = self.math.b.module.const_poison(lowered).into();
        for (index, (member_type, number)) in (0..).zip(self.members_of(ty)) {
            let member = member(self, index, member_type);
            whole = self.math.b.insert_value(whole, member, &[number]);
        }
        whole
    }

    /// The old type and the new number of each member of an aggregate.
    fn members_of(&self, ty: Type) -> Vec<(Type, u32)> {
        let module = &*self.math.b.module;
        let member = |index: u64| {
            Some((
                module.types.member(ty, index)?,
                self.lowering.field_number(module, ty, index as u32),
            ))
        };
        (0..module.types.member_count(ty).unwrap_or(0)).filter_map(member).collect()
    }

    /// `x` as one value of its own width: a `bitcast` of a vector, and a `trunc` if there is padding.
    pub(super) fn join(&mut self, x: &Int) -> Value {
        let shape = self.math.b.type_of(x.low());
        let (padded, vector) = self.glue_types(shape, x.width);
        let packed = self.math.pack(x, Fill::Any, vector);
        let whole = self.math.b.bitcast(packed, padded);
        self.math.b.resize(whole, x.width)
    }

    /// The opposite of [`join`](Self::join).
    pub(super) fn split(&mut self, value: Value) -> Int {
        let ty = self.math.b.type_of(value);
        let (padded, vector) = self.glue_types(ty, self.width(ty));
        let whole = self.math.b.cast(CastOp::ZExt, value, padded);
        let packed = self.math.b.bitcast(whole, vector);
        self.math.unpack(packed, ty)
    }

    /// An integer type without padding, and the legal type of the same size.
    fn glue_types(&mut self, shape: Type, width: u32) -> (Type, Type) {
        let target = self.math.target;
        let padded = self.math.b.int_type(shape, target.padded(width));
        if target.goal == Goal::Promote {
            return (padded, padded);
        }
        let types = &mut self.math.b.module.types;
        let (chunk, count) =
            (types.int(target.chunk), width.div_ceil(target.chunk) * lane_count(types, shape));
        (padded, types.vector(chunk, count))
    }
}
