//! Refinement of values and of memory.
//!
//! The objects of a trial are the same on both sides. Those that a run makes are paired up when
//! pointers to them are first compared.

use irpad_ir::{ApInt, FloatKind, Type};

use super::carry::planes;
use super::explain::{bytes_text, place_text};
use super::pair::Pair;
use super::summary::Traits;
use super::trial::Trial;
use super::verdict::Liberty;
use crate::machine::floats::is_nan;
use crate::memory::{Memory, Object};
use crate::{Byte, ObjectId, Pointer, Val};

/// How many bytes of a difference in memory are shown.
const WINDOW: usize = 16;
const FORGED: &str = "what a pointer that is made from an integer may reach is not settled";
const LOCALS_DIFFER: &str = "the two sides show different allocations of their own";

/// Something that the target run did and the source did not.
#[derive(Clone, Debug)]
pub struct Mismatch {
    pub source: String,
    pub target: String,
    /// Why it may be allowed all the same.
    pub doubt: Option<String>,
    /// The choices that the target run followed.
    pub script: Vec<ApInt>,
    /// The target is undefined at a load from an object that is gone.
    pub reads_freed_memory: bool,
    /// The one that the difference needs.
    pub liberty: Option<Liberty>,
}

/// Why one value does not refine another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    Certain,
    Doubtful(&'static str),
}

#[derive(Clone)]
pub struct Matcher<'a> {
    pair: &'a Pair<'a>,
    trial: &'a Trial,
    pairings: Vec<Pairing>,
    /// The source run made a NaN whose payload it was free to choose.
    made_nan: bool,
    /// Two different NaNs were taken as equal.
    pub has_excused_nan: bool,
}

#[derive(Clone, Copy)]
struct Pairing {
    source: ObjectId,
    target: ObjectId,
    /// From the source's address to the target's.
    distance: u64,
}

impl Flaw {
    pub fn between(self, source: String, target: String) -> Mismatch {
        let doubt = if let Self::Doubtful(why) = self { Some(why.to_owned()) } else { None };
        Mismatch {
            source,
            target,
            doubt,
            script: Vec::new(),
            reads_freed_memory: false,
            liberty: None,
        }
    }
}

impl<'a> Matcher<'a> {
    pub fn new(pair: &'a Pair<'a>, trial: &'a Trial, made_nan: bool) -> Self {
        Self { pair, trial, pairings: Vec::new(), made_nan, has_excused_nan: false }
    }

    /// Both values have the source module's type `ty`.
    pub fn value(&mut self, ty: Type, source: &Val, target: &Val) -> Result<(), Flaw> {
        let types = &self.pair.source.module.types;
        match (source, target) {
            (Val::Poison, _) => Ok(()),
            (Val::List(old), Val::List(new)) => {
                let member = |((old, new), index)| {
                    self.value(types.member(ty, index).unwrap_or(ty), old, new)
                };
                old.iter().zip(new.iter()).zip(0..).try_for_each(member)
            }
            (Val::Undef(_), Val::Poison) => Err(self.flaw_in_undef()),
            (Val::Pointer(Pointer { object: None, address: 1.., .. }), Val::Poison) => {
                Err(Flaw::Doubtful(FORGED))
            }
            (Val::Pointer(old), Val::Pointer(new)) => self.pointer(*old, *new),
            (Val::Pointer(old), _) if self.is_local(old.object) && *target != Val::Poison => {
                Err(Flaw::Doubtful(LOCALS_DIFFER))
            }
            (Val::Undef(old), Val::Pointer(new)) => {
                self.value(ty, source, &Val::int(old.bits.width(), new.address))
            }
            _ => {
                let ([old, free], [new, loose]) =
                    planes(source).zip(planes(target)).ok_or(Flaw::Certain)?;
                let is_refined = old.xor(&new).or(&loose).and(&free.not()).is_zero();
                let is_excused = |kind| loose.is_zero() && self.excuse_nans(kind, &old, &new);
                if is_refined || types.float_kind(ty).is_some_and(is_excused) {
                    return Ok(());
                }
                Err(if free.is_zero() { Flaw::Certain } else { self.flaw_in_undef() })
            }
        }
    }

    pub fn pointer(&mut self, source: Pointer, target: Pointer) -> Result<(), Flaw> {
        let is_anonymous = |id: Option<ObjectId>| {
            id.and_then(|id| self.trial.global(self.pair, id)).is_some_and(|it| it.is_anonymous)
        };
        let (old, new) = (source.object, target.object);
        let are_paired = self.is_local(old) && self.is_local(new)
            || old != new && is_anonymous(old) && is_anonymous(new);
        if let (Some(old), Some(new), true) = (old, new, are_paired) {
            let distance = target.address.wrapping_sub(source.address);
            return self.pair_up(Pairing { source: old, target: new, distance });
        }
        match (old, new) {
            _ if self.is_local(old) && target == Pointer::NULL => Err(Flaw::Certain),
            _ if self.is_local(old) || self.is_local(new) && old.is_some() => {
                Err(Flaw::Doubtful(LOCALS_DIFFER))
            }
            _ if old != new
                && old.is_some()
                && new.is_some()
                && (is_anonymous(old) || is_anonymous(new)) =>
            {
                Err(Flaw::Doubtful("constants may have been merged"))
            }
            _ if source.address != target.address => Err(Flaw::Certain),
            (None, Some(_)) => Err(Flaw::Doubtful(FORGED)),
            // One that was made from an integer reaches at least as much.
            _ if old == new || new.is_none() => Ok(()),
            _ => Err(Flaw::Certain),
        }
    }

    /// Where a pointer of the source's run points in the target's.
    pub fn counterpart(&self, pointer: Pointer) -> Option<Pointer> {
        match self.pairings.iter().find(|it| Some(it.source) == pointer.object) {
            Some(it) => Some(Pointer { object: Some(it.target), ..pointer.offset(it.distance) }),
            None => self.trial.object(pointer.object?).map(|_| pointer),
        }
    }

    pub fn pairing_count(&self) -> usize {
        self.pairings.len()
    }

    /// Forgets the pairings of these objects of the source, unless they are among the first `kept`.
    pub fn unpair(&mut self, kept: usize, objects: &[ObjectId]) {
        let mut places = 0..;
        self.pairings.retain(|it| places.next() < Some(kept) || !objects.contains(&it.source));
    }

    /// Compares what an object of the source run held with what its counterpart holds now.
    pub fn object(
        &mut self,
        (id, address, old): (ObjectId, u64, &[Byte]),
        memory: &Memory,
    ) -> Result<(), Mismatch> {
        let (pair, trial) = (self.pair, self.trial);
        let name = |offset: usize| place_text(pair, trial, id, offset as u64);
        let start = self.counterpart(Pointer::new(Some(id), address));
        let counterpart = start.and_then(|it| memory.object(it.object?)).filter(|it| it.alive);
        let is_alike = |it: &&Object| {
            start.is_some_and(|start| start.address == it.address) && it.bytes.len() == old.len()
        };
        let Some(new) = counterpart.filter(is_alike).map(|it| &it.bytes) else {
            let was_freed = counterpart.is_none() && trial.object(id).is_some();
            let (flaw, target) = match was_freed {
                true => (Flaw::Certain, "it freed"),
                false => (Flaw::Doubtful(LOCALS_DIFFER), "another object in its place"),
            };
            return Err(flaw.between(format!("{} allocated", name(0)), target.to_owned()));
        };
        self.bytes(old, new).map_err(|(flaw, start)| {
            let differs = |&index: &usize| old[index] != new[index];
            let last = (start..old.len().min(start + WINDOW)).rfind(differs).unwrap_or(start);
            let text = |bytes: &[Byte]| {
                format!("{} at {}", bytes_text(pair, trial, &bytes[start..=last]), name(start))
            };
            flaw.between(text(old), text(new))
        })
    }

    /// The two are equally long. Fails with the place of the first flaw.
    pub fn bytes(&mut self, source: &[Byte], target: &[Byte]) -> Result<(), (Flaw, usize)> {
        if source == target && !source.iter().any(|byte| self.is_local(byte.object)) {
            return Ok(());
        }
        let layout = self.pair.source.module.data_layout();
        let pointer_size = layout.pointer_bits(0).div_ceil(8).min(8) as usize;
        let mut at = 0;
        while let (Some(old), Some(new)) = (source.get(at), target.get(at)) {
            let mut length = 1;
            let outcome = if old.object.is_some() && new.object.is_some() {
                let is_part = |&index: &usize| {
                    (source[index].object, target[index].object) == (old.object, new.object)
                };
                length = (at..source.len().min(at + pointer_size)).take_while(is_part).count();
                let [old, new] = [source, target].map(|bytes| {
                    Pointer::new(
                        bytes[at].object,
                        number(&bytes[at..][..length], layout.big_endian).low_word(),
                    )
                });
                self.pointer(old, new)
            } else {
                self.byte(*old, *new)
                    .or_else(|flaw| self.excuse_stored_nans(source, target, at).ok_or(flaw))
            };
            outcome.map_err(|flaw| (flaw, at))?;
            at += length;
        }
        Ok(())
    }

    /// Poison in a part of a byte is taken for poison in all of it, as a load of the byte would be.
    fn byte(&self, old: Byte, new: Byte) -> Result<(), Flaw> {
        let differs = ((old.bits ^ new.bits) | new.undef | new.poison) & !old.undef != 0;
        match () {
            () if old.poison != 0 || !differs && new.poison == 0 => Ok(()),
            () if !differs => Err(self.flaw_in_undef()),
            () if self.is_local(old.object) && new.poison == 0 => {
                Err(Flaw::Doubtful(LOCALS_DIFFER))
            }
            () => Err(Flaw::Certain),
        }
    }

    /// Tools disagree on whether padding and uninitialised memory are undef or poison.
    fn flaw_in_undef(&self) -> Flaw {
        let traits = self.pair.source.summary.traits;
        let is_written =
            traits.contains(Traits::HAS_UNDEF) || self.trial.arguments.iter().any(Val::has_undef);
        if is_written && !traits.contains(Traits::ALLOCATES) {
            return Flaw::Certain;
        }
        Flaw::Doubtful("the source's value has uninitialised bits")
    }

    fn excuse_nans(&mut self, kind: FloatKind, source: &ApInt, target: &ApInt) -> bool {
        let is_excused = self.made_nan && is_nan(kind, source) && is_nan(kind, target);
        self.has_excused_nan |= is_excused;
        is_excused
    }

    /// Succeeds if the byte at `at` may be a part of a NaN on both sides.
    fn excuse_stored_nans(&mut self, source: &[Byte], target: &[Byte], at: usize) -> Option<()> {
        let big_endian = self.pair.source.module.data_layout().big_endian;
        let kinds = [FloatKind::Half, FloatKind::BFloat, FloatKind::Float, FloatKind::Double];
        let is_excused = |kind: FloatKind| {
            let size = kind.bits() as usize / 8;
            (at.saturating_sub(size - 1)..=at).any(|start| {
                let [old, new] = [source, target]
                    .map(|bytes| Some(number(bytes.get(start..start + size)?, big_endian)));
                old.zip(new).is_some_and(|(old, new)| self.excuse_nans(kind, &old, &new))
            })
        };
        kinds.into_iter().any(is_excused).then_some(())
    }

    /// Two constants may become one, but two allocations may not.
    fn pair_up(&mut self, new: Pairing) -> Result<(), Flaw> {
        let is_local = self.is_local(Some(new.target));
        let is_related =
            |old: &&Pairing| old.source == new.source || is_local && old.target == new.target;
        match self.pairings.iter().find(is_related) {
            None => self.pairings.push(new),
            Some(old)
                if (old.source, old.target, old.distance)
                    == (new.source, new.target, new.distance) => {}
            Some(_) => return Err(Flaw::Doubtful(LOCALS_DIFFER)),
        }
        Ok(())
    }

    fn is_local(&self, object: Option<ObjectId>) -> bool {
        object.is_some_and(|id| self.trial.object(id).is_none())
    }
}

/// Of at most eight bytes.
pub fn number(bytes: &[Byte], big_endian: bool) -> ApInt {
    let append = |word: u64, byte: &Byte| word << 8 | u64::from(byte.bits);
    let word =
        if big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rfold(0, append) };
    ApInt::new(8 * bytes.len() as u32, word)
}
