//! What large values cost in steps and memory, so that no type lets a run outgrow its limits.

use irpad_ir::{Body, GlobalId, Type, TypeKind};

use super::Machine;
use crate::stop::Outcome;

/// What a frame counts as beside its values, and what each scalar in those does.
const FRAME_BYTES: u64 = 32;
const SCALAR_BYTES: u64 = 4;

impl Machine<'_> {
    /// What one call of a function takes of the run's memory.
    pub(super) fn frame_bytes(&mut self, function: GlobalId, body: &Body) -> u64 {
        if let Some(known) = self.frame_sizes[function] {
            return known;
        }
        let types = body.inst_ids().map(|inst| body.ty(inst));
        let all = types.chain(self.module.signature(function).params.iter().copied());
        let scalars = all.fold(0, |sum: u64, ty| sum.saturating_add(self.weight(ty)));
        *self.frame_sizes[function]
            .insert(scalars.saturating_mul(SCALAR_BYTES).saturating_add(FRAME_BYTES))
    }

    /// Counts a value that lasts for the rest of the run against its memory.
    pub(super) fn reserve_value(&mut self, ty: Type) -> Outcome<()> {
        let weight = self.weight(ty);
        self.memory.reserve((weight - 1).saturating_mul(SCALAR_BYTES))
    }

    /// Pays for going through a whole value.
    pub(super) fn pay_for(&mut self, ty: Type) -> Outcome<()> {
        let weight = self.weight(ty);
        self.spend(weight / 8)
    }

    /// How many words and lists a value of the type is made of.
    fn weight(&mut self, ty: Type) -> u64 {
        if let Some(known) = self.weights[ty] {
            return known;
        }
        let types = &self.module.types;
        let inside = match (types.fields(ty), types.member(ty, 0)) {
            (Some(fields), _) => {
                fields.iter().fold(0, |sum: u64, &field| sum.saturating_add(self.weight(field)))
            }
            (None, Some(member)) => {
                self.weight(member).saturating_mul(types.member_count(ty).unwrap_or(0))
            }
            _ => {
                if let TypeKind::Int(bits) = types[ty] {
                    u64::from(bits / 128)
                } else {
                    0
                }
            }
        };
        *self.weights[ty].insert(inside.saturating_add(1))
    }
}
