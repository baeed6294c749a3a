//! The parts of each value. A lane is extracted only once something computes with it.

use irpad_ir::{Inst, Op, Position, Type, Value};

use super::function::Splitter;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Ready(Value),
    /// A lane of a vector that stays whole.
    Lane(Value, u32),
}

pub fn ready(values: impl IntoIterator<Item = Value>) -> Vec<Part> {
    values.into_iter().map(Part::Ready).collect()
}

impl Splitter<'_> {
    /// The lanes of any vector, or the parts of a value of another type.
    pub fn parts_of(&mut self, whole: Value) -> Vec<Part> {
        if let Some(known) = self.parts.get(&whole) {
            return known.clone();
        }
        let ty = self.b.type_of(whole);
        let Some(lanes) = self.b.module.types.lanes(ty) else {
            return self.member_parts(whole);
        };
        match self.has_no_room_after(whole) {
            true => ready(self.b.members(whole)),
            false => (0..lanes).map(|lane| Part::Lane(whole, lane)).collect(),
        }
    }

    /// The parts that `member` has as a member of an aggregate.
    pub fn member_parts(&mut self, member: Value) -> Vec<Part> {
        let ty = self.b.type_of(member);
        if !self.splits(ty) {
            vec![Part::Ready(member)]
        } else if self.b.module.types.is_vector(ty) || self.parts.contains_key(&member) {
            self.parts_of(member)
        } else {
            let inner = self.b.members(member);
            inner.into_iter().flat_map(|inner| self.member_parts(inner)).collect()
        }
    }

    /// As [`parts_of`](Self::parts_of), without a copy if nothing else is going to ask.
    pub fn take_parts(&mut self, whole: Value) -> Vec<Part> {
        let is_last_use = self.b.uses(whole).nth(1).is_none();
        let taken = if is_last_use { self.parts.remove(&whole) } else { None };
        taken.unwrap_or_else(|| self.parts_of(whole))
    }

    pub fn values_of(&mut self, whole: Value) -> Vec<Value> {
        let parts = self.parts_of(whole);
        parts.into_iter().map(|part| self.value(part)).collect()
    }

    pub fn value(&mut self, part: Part) -> Value {
        let (whole, lane) = match part {
            Part::Ready(value) => return value,
            Part::Lane(whole, lane) => (whole, lane),
        };
        if let Some(&known) = self.extracted.get(&(whole, lane)) {
            return known;
        }
        // Next to the definition, it serves every use.
        let origin = whole.as_inst().map_or(self.b.span().into(), |inst| self.b.origin(inst));
        let position = match (self.last_extract.get(&whole), whole.as_inst()) {
            (Some(&last), _) => self.b.after(last),
            (None, Some(phi)) if self.b.op(phi) == Op::Phi => {
                self.b.after_phis(self.b.block_at(Position::Before(phi)))
            }
            (None, Some(inst)) => self.b.after(inst),
            (None, None) => self.b.start_of(self.b.entry()),
        };
        let first = self.b.next_inst();
        let value = self.b.at(position, origin).member(whole, lane);
        if let Some(extract) = value.as_inst().filter(|&inst| inst >= first) {
            self.name_part(extract, whole, lane as usize);
            self.last_extract.insert(whole, extract);
        }
        self.extracted.insert((whole, lane), value);
        value
    }

    /// Puts a value of type `ty` together.
    pub fn assemble(&mut self, ty: Type, parts: &[Part]) -> Value {
        if !self.b.module.types.is_vector(ty) {
            return self.assemble_member(ty, parts);
        }
        if let Part::Lane(whole, _) = parts[0]
            && self.b.type_of(whole) == ty
            && (0..).zip(parts).all(|(lane, &part)| part == Part::Lane(whole, lane))
        {
            return whole;
        }
        let lanes: Vec<Value> = parts.iter().map(|&part| self.value(part)).collect();
        self.b.assemble(ty, &lanes)
    }

    fn assemble_member(&mut self, ty: Type, mut parts: &[Part]) -> Value {
        if !self.splits(ty) {
            return self.value(parts[0]);
        }
        if self.b.module.types.is_vector(ty) {
            return self.assemble(ty, parts);
        }
        let mut members = Vec::new();
        for member in self.member_types(ty) {
            let (own, rest) = parts.split_at(self.part_count(member));
            members.push(self.assemble_member(member, own));
            parts = rest;
        }
        self.b.assemble(ty, &members)
    }

    pub fn part_types(&mut self, ty: Type) -> Vec<Type> {
        if !self.splits(ty) {
            return vec![ty];
        }
        self.member_types(ty).into_iter().flat_map(|member| self.part_types(member)).collect()
    }

    pub fn member_types(&self, ty: Type) -> Vec<Type> {
        let types = &self.b.module.types;
        (0..types.member_count(ty).unwrap_or(0)).filter_map(|it| types.member(ty, it)).collect()
    }

    pub fn name_part(&mut self, part: Inst, whole: Value, index: usize) {
        if let Some(name) = self.b.name(whole) {
            let name = self.b.module.names.with_suffix(name, &format!(".i{index}"));
            self.b.set_name(part.into(), Some(name));
        }
    }

    /// So it is for the result of an `invoke`, and for a phi before a `catchswitch`.
    pub fn has_no_room_after(&self, value: Value) -> bool {
        let Some(inst) = value.as_inst() else { return false };
        let exit = || self.b.terminator(self.b.block_of(inst)?);
        match self.b.op(inst) {
            Op::Phi => exit().is_some_and(|exit| self.b.op(exit).is_exception_pad()),
            op => op.is_terminator(),
        }
    }
}
