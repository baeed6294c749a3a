//! Taking vectors, arrays and structs apart and putting them together.

use super::Builder;
use crate::{Const, Op, Type, Value};

impl Builder<'_> {
    pub fn extract_element(&mut self, vector: Value, index: Value) -> Value {
        let ty = self.module.types.scalar(self.type_of(vector));
        self.compute(Op::ExtractElement, ty, &[vector, index])
    }

    pub fn insert_element(&mut self, vector: Value, element: Value, index: Value) -> Value {
        self.compute(Op::InsertElement, self.type_of(vector), &[vector, element, index])
    }

    pub fn extract_value(&mut self, aggregate: Value, path: &[u32]) -> Value {
        let ty = self.module.types.member_at_path(self.type_of(aggregate), path);
        let path = self.module.paths.intern(path.into());
        self.compute(Op::ExtractValue(path), ty.expect("a path to a member"), &[aggregate])
    }

    pub fn insert_value(&mut self, aggregate: Value, member: Value, path: &[u32]) -> Value {
        let path = self.module.paths.intern(path.into());
        self.compute(Op::InsertValue(path), self.type_of(aggregate), &[aggregate, member])
    }

    /// One lane, element or field.
    pub fn member(&mut self, whole: Value, index: u32) -> Value {
        if self.module.types.is_vector(self.type_of(whole)) {
            let index = self.int(Type::I32, index.into());
            self.extract_element(whole, index)
        } else {
            self.extract_value(whole, &[index])
        }
    }

    /// Every lane, element or field. A scalar is its own only member.
    pub fn members(&mut self, whole: Value) -> Vec<Value> {
        match self.module.types.member_count(self.type_of(whole)) {
            Some(count) => (0..count as u32).map(|index| self.member(whole, index)).collect(),
            None => vec![whole],
        }
    }

    /// The opposite of [`members`](Self::members). Constant members cost no instruction.
    pub fn assemble(&mut self, ty: Type, members: &[Value]) -> Value {
        if self.module.types.member_count(ty).is_none() {
            return members[0];
        }
        let constant_or_poison = |&member: &Value| {
            let ty = self.type_of(member);
            member.as_const().unwrap_or_else(|| self.module.const_poison(ty))
        };
        let constants: Vec<Const> = members.iter().map(constant_or_poison).collect();
        let mut whole = self.module.const_aggregate(ty, &constants).into();
        for (index, &member) in (0..).zip(members).filter(|(_, m)| m.as_const().is_none()) {
            whole = if self.module.types.is_vector(ty) {
                let index = self.int(Type::I32, index.into());
                self.insert_element(whole, member, index)
            } else {
                self.insert_value(whole, member, &[index])
            };
        }
        whole
    }
}
