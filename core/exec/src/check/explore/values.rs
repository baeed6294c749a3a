//! Chooses values that keep to their attributes, so that few trials are wasted.

use irpad_ir::attributes::{AttrKind, AttrView, Payload, Position};
use irpad_ir::metadata::Metadata;
use irpad_ir::{ApInt, Body, Inst, Module, Type, Value};

use super::hints::Hint;
use super::{Explorer, Site};
use crate::bytes::{filled, width};
use crate::stop::Outcome;
use crate::{ObjectId, Pointer, Val};

/// What attributes or metadata ask of a value.
#[derive(Clone, Copy, Default)]
pub struct Needs<'m> {
    pub bytes: u64,
    pub align: u64,
    pub is_exclusive: bool,
    pub not_null: bool,
    is_defined: bool,
    range: Option<(&'m ApInt, &'m ApInt)>,
}

impl<'m> Needs<'m> {
    pub fn of_attributes(module: &'m Module, attributes: AttrView, position: Position) -> Self {
        let mut needs =
            Self { bytes: attributes.dereferenceable_bytes(position, true), ..Self::default() };
        needs.not_null = attributes.dereferenceable_bytes(position, false) > 0;
        needs.is_defined = needs.bytes > 0;
        for attribute in attributes.at(position) {
            match attribute {
                (AttrKind::Align, Payload::Int(bytes)) => needs.align = needs.align.max(bytes),
                (AttrKind::StructRet, Payload::Type(held)) => {
                    needs.align =
                        needs.align.max(module.abi_align(held).map_or(1, |it| it.bytes()));
                }
                (AttrKind::NonNull, _) => needs.not_null = true,
                (AttrKind::NoUndef, _) => needs.is_defined = true,
                (AttrKind::NoAlias, _) => needs.is_exclusive = true,
                (_, Payload::Range(low, high)) => {
                    needs.range = module.as_int(low).zip(module.as_int(high))
                }
                _ => {}
            }
        }
        needs
    }

    pub fn of_metadata(module: &'m Module, body: &Body, inst: Inst) -> Self {
        let node = |kind| module.metadata.attached(&module.names, body.attachments(inst), kind);
        let int = |kind, index| match module.metadata[node(kind)?].values().nth(index)? {
            Metadata::Const(constant) => module.as_int(constant),
            _ => None,
        };
        Self {
            align: int("align", 0).map_or(0, ApInt::low_word),
            not_null: node("nonnull").or(node("dereferenceable")).is_some(),
            is_defined: node("noundef").is_some(),
            range: int("range", 0).zip(int("range", 1)),
            ..Self::default()
        }
    }
}

impl Explorer<'_> {
    pub(super) fn argument(&mut self, index: usize, ty: Type) -> Outcome<Val> {
        let source = &self.pair.source;
        let needs = Needs::of_attributes(source.module, source.attributes, Position::Param(index));
        let site = (source.function, Value::Param(index as u32));
        self.decide_at(site);
        let value = self.value(site, ty, needs)?;
        if !self.style.has_undef || needs.is_defined || self.random().one_in(2) {
            return Ok(value);
        }
        let mut scalars = value.scalars().into_iter();
        filled(source.module, ty, &mut |ty| match scalars.next() {
            Some(scalar) if self.random().one_in(4) => scalar.clone(),
            _ => Val::undef(width(source.module, ty)),
        })
    }

    /// The decision has been started.
    pub(super) fn value(&mut self, site: Site, ty: Type, needs: Needs) -> Outcome<Val> {
        let module = self.pair.source.module;
        let hint = self.hints.at(module, site);
        let rarity = if matches!(site.1, Value::Param(_)) { 4 } else { 8 };
        filled(module, ty, &mut |ty| {
            if !needs.is_defined && self.style.has_poison && self.random().one_in(rarity) {
                return Val::Poison;
            }
            match module.types.address_space(ty) {
                Some(space) => Val::Pointer(self.pointer(space, needs, &hint)),
                None => Val::Bits(self.number(ty, needs, &hint)),
            }
        })
    }

    fn number(&mut self, ty: Type, needs: Needs, hint: &Hint) -> ApInt {
        let module = self.pair.source.module;
        let (width, random) = (width(module, ty), self.random());
        let bits = match random.pick(&hint.constants).filter(|_| random.one_in(2)) {
            Some(constant) => constant
                .resize_signed(width)
                .add(&ApInt::from_i64(width, random.among([0, 0, 0, 0, 1, -1]))),
            None => self.numbers.scalar(module, ty),
        };
        match needs.range.filter(|range| range.0.width() == width) {
            Some((low, high)) => {
                bits.sub(low).udiv_rem(&high.sub(low)).map_or(bits, |it| low.add(&it.1))
            }
            None => bits,
        }
    }

    fn pointer(&mut self, space: u32, needs: Needs, hint: &Hint) -> Pointer {
        let rarity = if hint.meets_null {
            4
        } else if self.style.is_rough {
            8
        } else {
            64
        };
        if !needs.not_null && self.random().one_in(rarity) {
            return Pointer::NULL;
        }
        let wants_company = hint.meets_pointer || self.style.shares_objects;
        let shared =
            (wants_company && self.random().one_in(2)).then(|| self.shared_pointer(space, needs));
        let pointer = shared.flatten().or_else(|| self.new_buffer(space, needs));
        let pointer =
            pointer.or_else(|| self.shared_pointer(space, needs)).unwrap_or(Pointer::NULL);
        if !needs.is_exclusive && pointer != Pointer::NULL {
            self.drawn_pointers.push((space, pointer));
        }
        pointer
    }

    /// One near a pointer that was drawn before, or to a global.
    fn shared_pointer(&mut self, space: u32, needs: Needs) -> Option<Pointer> {
        let (pair, random) = (self.pair, &mut self.numbers.random);
        let suits = |&id: &ObjectId| {
            self.trial.global(pair, id).is_some_and(|it| {
                it.space == space
                    && it.source.is_some()
                    && it.size >= needs.bytes
                    && !it.is_anonymous
                    && !it.is_hidden
            })
        };
        let globals: Vec<ObjectId> =
            self.trial.ids().take(pair.globals.len()).filter(suits).collect();
        let near: Vec<_> = self
            .drawn_pointers
            .iter()
            .rev()
            .filter(|it| it.0 == space)
            .take(random.among([1, 2, 8]))
            .collect();
        let pointer = match random.pick(&globals).filter(|_| near.is_empty() || random.one_in(4)) {
            Some(&id) => Pointer::new(Some(id), self.trial.objects[id.index()].address),
            None => {
                let stride = random.pick(&pair.source.summary.strides).copied().unwrap_or(4);
                let count = random.among([0, 0, 0, 1, 1, 2, 3, 4, -1, -2]);
                random.pick(&near)?.1.offset(stride.wrapping_mul(count as u64))
            }
        };
        let id = pointer.object?;
        let object = &self.trial.objects[id.index()];
        let offset = pointer.address.wrapping_sub(object.address);
        let end = offset.checked_add(needs.bytes)?;
        if needs.is_exclusive || pointer.address % needs.align.max(1) != 0 || offset > 1 << 10 {
            return None;
        }
        // Once the run has started, an object grows only as it is accessed.
        let missing = end.saturating_sub(object.size(pair));
        if missing > 0 && object.global.is_some()
            || !self.has_room(id, pointer.address + needs.bytes)
        {
            return None;
        }
        if id.index() >= self.placed {
            let more = self.pending(missing);
            self.trial.objects[id.index()].bytes.iter_mut().for_each(|bytes| bytes.extend(&more));
        }
        Some(pointer)
    }
}
