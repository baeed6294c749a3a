//! What attributes and metadata say of a value. One that breaks it is poison, or undefined behaviour.

use irpad_ir::attributes::{AttrKind, AttrSet, Attribute, Key, Payload};
use irpad_ir::metadata::{Attachments, Metadata};
use irpad_ir::{ApInt, Body, Inst, Type};

use super::Machine;
use super::floats::float_class;
use crate::Val;
use crate::stop::{Outcome, undefined};
use crate::world::Choice;

enum Constraint {
    /// Half-open ranges, which may wrap.
    InRanges(Vec<[ApInt; 2]>),
    NonNull,
    Aligned(u64),
    NotOfClass(u32),
    Defined,
    Dereferenceable {
        bytes: u64,
        or_null: bool,
    },
}

impl Machine<'_> {
    #[inline]
    pub(super) fn with_attributes<const N: usize>(
        &mut self,
        sets: [AttrSet; N],
        ty: Type,
        value: Val,
    ) -> Outcome<Val> {
        // Most arguments are defined numbers, of which most attributes ask no more.
        let is_kept = |&set: &AttrSet| {
            let limits =
                |it: &Attribute| matches!(it.payload, Payload::Range(..) | Payload::FpClass(_));
            set == AttrSet::EMPTY
                || matches!(value, Val::Bits(_)) && !self.module.attributes[set].iter().any(limits)
        };
        if sets.iter().all(is_kept) { Ok(value) } else { self.keep_attributes(&sets, ty, value) }
    }

    fn keep_attributes(&mut self, sets: &[AttrSet], ty: Type, value: Val) -> Outcome<Val> {
        let module = self.module;
        let by_value = sets.iter().any(|&set| module.attributes.has(set, AttrKind::ByVal));
        let all = sets.iter().flat_map(|&set| &module.attributes[set]).filter_map(|attribute| {
            let Key::Known(kind) = attribute.key else { return None };
            Some(match (kind, attribute.payload) {
                (AttrKind::NonNull, _) => Constraint::NonNull,
                (AttrKind::NoUndef, _) => Constraint::Defined,
                // With `byval` it is the alignment of the copy.
                (AttrKind::Align, Payload::Int(bytes)) if !by_value => Constraint::Aligned(bytes),
                (_, payload) if module.dereferenceable_by(kind, payload, true).is_some() => {
                    let bytes = module.dereferenceable_by(kind, payload, true)?;
                    Constraint::Dereferenceable {
                        bytes,
                        or_null: kind == AttrKind::DereferenceableOrNull,
                    }
                }
                (_, Payload::Range(low, high)) => Constraint::InRanges(vec![[
                    module.as_int(low)?.clone(),
                    module.as_int(high)?.clone(),
                ]]),
                (_, Payload::FpClass(classes)) => Constraint::NotOfClass(classes.bits().into()),
                _ => return None,
            })
        });
        self.keep(all.collect(), ty, value)
    }

    #[inline]
    pub(super) fn with_metadata(&mut self, body: &Body, inst: Inst, value: Val) -> Outcome<Val> {
        if body.attachments(inst) == Attachments::NONE {
            return Ok(value);
        }
        let module = self.module;
        let all = module.metadata[body.attachments(inst)].iter().filter_map(|attachment| {
            let mut ints =
                module.metadata[attachment.node].values().filter_map(|value| match value {
                    Metadata::Const(constant) => module.as_int(constant).cloned(),
                    _ => None,
                });
            Some(match &module.names[attachment.kind] {
                b"nonnull" => Constraint::NonNull,
                b"noundef" => Constraint::Defined,
                b"align" => Constraint::Aligned(ints.next()?.low_word()),
                b"nofpclass" => Constraint::NotOfClass(ints.next()?.low_word() as u32),
                b"range" => Constraint::InRanges(
                    std::iter::from_fn(|| Some([ints.next()?, ints.next()?])).collect(),
                ),
                kind @ (b"dereferenceable" | b"dereferenceable_or_null") => {
                    Constraint::Dereferenceable {
                        bytes: ints.next()?.low_word(),
                        or_null: kind.ends_with(b"null"),
                    }
                }
                _ => return None,
            })
        });
        self.keep(all.collect(), body.ty(inst), value)
    }

    /// `!fpmath` lets a result be less exact than ours.
    pub(super) fn note_accuracy(&mut self, body: &Body, inst: Inst) {
        let module = self.module;
        let mut all = module.metadata[body.attachments(inst)].iter();
        if all.any(|attachment| &module.names[attachment.kind] == b"fpmath") {
            self.choices.note(Choice::Rounding);
        }
    }

    /// The constraints that give poison come first, since the others make that undefined.
    fn keep(&mut self, constraints: Vec<Constraint>, ty: Type, mut value: Val) -> Outcome<Val> {
        for constraint in &constraints {
            value = self.poison_if_broken(constraint, ty, value);
        }
        for constraint in constraints {
            match (constraint, &value) {
                (Constraint::Defined, _) if !value.is_defined() => {
                    return undefined("a noundef value is poison or undef");
                }
                (Constraint::Dereferenceable { or_null: true, .. }, Val::Pointer(pointer))
                    if pointer.address == 0 => {}
                (Constraint::Dereferenceable { bytes, .. }, Val::Pointer(pointer))
                    if self.memory.require(*pointer, bytes) => {}
                (Constraint::Dereferenceable { bytes, .. }, _) => {
                    return undefined(format!(
                        "a pointer is not dereferenceable for {bytes} bytes, as it is said to be"
                    ));
                }
                _ => {}
            }
        }
        Ok(value)
    }

    fn poison_if_broken(&mut self, constraint: &Constraint, ty: Type, value: Val) -> Val {
        let types = &self.module.types;
        let holds = match (constraint, &value) {
            (Constraint::Defined | Constraint::Dereferenceable { .. }, _) => true,
            (_, Val::List(members)) => {
                let member = |(value, index): (&Val, u64)| {
                    self.poison_if_broken(
                        constraint,
                        types.member(ty, index).unwrap_or(ty),
                        value.clone(),
                    )
                };
                return members.iter().zip(0..).map(member).collect();
            }
            (Constraint::NonNull, Val::Pointer(pointer)) => pointer.address != 0,
            (Constraint::Aligned(bytes), Val::Pointer(pointer)) => {
                self.passes_as_aligned(*pointer, *bytes)
            }
            (Constraint::InRanges(ranges), Val::Bits(bits)) => {
                ranges.iter().any(|[low, high]| bits.sub(low).cmp_unsigned(&high.sub(low)).is_lt())
            }
            (Constraint::NotOfClass(mask), Val::Bits(bits)) => {
                types.float_kind(ty).is_none_or(|kind| float_class(kind, bits) & mask == 0)
            }
            // Some value of the undef bits may break the constraint.
            (_, Val::Undef(_)) => {
                self.choices.note(Choice::Undef);
                true
            }
            _ => true,
        };
        if holds { value } else { Val::Poison }
    }
}
