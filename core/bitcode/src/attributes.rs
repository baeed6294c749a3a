//! Attribute groups, and the lists that join them.

use irpad_ir::attributes::{
    AllocKind, AttrKind, AttrList, AttrSet, AttrSets, Attribute, CaptureComponents, CaptureInfo,
    FpClass, Key, Location, MemoryEffects, ModRef, Payload, Shape,
};
use irpad_ir::{Align, Name, Type};
use rustc_hash::FxHashMap;

use crate::codes::attribute as code;
use crate::fault::{Fault, OrDamaged, Outcome, lookup, require};
use crate::reader::Reader;
use crate::record::{Record, text};

/// By their code, which counts from 1.
#[rustfmt::skip]
const KINDS: [AttrKind; 105] = {
    use AttrKind::*;
    [
        Align, AlwaysInline, ByVal, InlineHint, InReg, MinSize, Naked, Nest, NoAlias, NoBuiltin,
        NoCapture, NoDuplicate, NoImplicitFloat, NoInline, NonLazyBind, NoRedZone, NoReturn,
        NoUnwind, OptSize, ReadNone, ReadOnly, Returned, ReturnsTwice, SignExt, AlignStack, Ssp,
        SspReq, SspStrong, StructRet, SanitizeAddress, SanitizeThread, SanitizeMemory, UwTable,
        ZeroExt, Builtin, Cold, OptNone, InAlloca, NonNull, JumpTable, Dereferenceable,
        DereferenceableOrNull, Convergent, SafeStack, ArgMemOnly, SwiftSelf, SwiftError, NoRecurse,
        InaccessibleMemOnly, InaccessibleOrArgMemOnly, AllocSize, WriteOnly, Speculatable, StrictFp,
        SanitizeHwAddress, NoCfCheck, OptForFuzzing, ShadowCallStack, SpeculativeLoadHardening,
        ImmArg, WillReturn, NoFree, NoSync, SanitizeMemtag, Preallocated, NoMerge,
        NullPointerIsValid, NoUndef, ByRef, MustProgress, NoCallback, Hot, NoProfile, VScaleRange,
        SwiftAsync, NoSanitizeCoverage, ElementType, DisableSanitizers, NoSanitizeBounds,
        AllocAlign, AllocPtr, AllocKind, PresplitCoroutine, FnRetThunkExtern, SkipProfile, Memory,
        NoFpClass, OptDebug, Writable, CoroOnlyDestroy, DeadOnUnwind, Range, SanitizeNumerical,
        Initializes, HybridPatchable, SanitizeRealtime, SanitizeRealtimeBlocking, CoroElideSafe,
        NoExt, NoDivergenceSource, SanitizeType, Captures, DeadOnReturn, SanitizeAllocToken,
        NoCreateUndefOrPoison,
    ]
};

const FUNCTION_INDEX: u32 = u32::MAX;
const RESULT_INDEX: u32 = 0;
const INVALID: &str = "an attribute's value is invalid";

#[derive(Default)]
pub struct AttributeTables {
    /// Each with the index of what it describes.
    groups: FxHashMap<u64, (u32, AttrSet)>,
    lists: Vec<AttrList>,
    /// Until LLVM 12, `byval` and its kin took their type from the pointer.
    lacks_types: bool,
}

impl Reader<'_> {
    /// The list with this id, for a function or a call with these parameters.
    pub fn attribute_list(&mut self, id: u64, params: &[Type]) -> Outcome<AttrList> {
        let Some(index) = id.checked_sub(1) else { return Ok(AttrList::default()) };
        let list = lookup(&self.attributes.lists, index).copied();
        let list = list.or_damaged("an attribute list is not defined")?;
        let is_too_long = self.module.attributes[list].params.len() > params.len();
        require(!is_too_long, "there are attributes for a parameter past the last")?;
        if self.attributes.lacks_types { self.with_pointees(list, params) } else { Ok(list) }
    }

    pub fn attribute_group(&mut self, mut record: Record) -> Outcome {
        if record.code != code::GROUP_ENTRY {
            return Err(Fault::unknown("attribute record", record.code));
        }
        let (id, index) = (record.next()?, record.next_u32()?);
        let mut attributes = Vec::new();
        while let Some(form) = record.optional() {
            let attribute = self.attribute(form, &mut record)?;
            if let (Key::Known(kind), Payload::None) = (attribute.key, attribute.payload)
                && kind.shape() == Shape::Type
            {
                require(!matches!(index, FUNCTION_INDEX | RESULT_INDEX), INVALID)?;
                self.attributes.lacks_types = true;
            }
            attributes.push(attribute);
        }
        self.attributes.groups.insert(id, (index, self.module.attributes.set(&attributes)));
        Ok(())
    }

    pub fn attribute_list_record(&mut self, record: Record) -> Outcome {
        if record.code != code::ENTRY {
            return Err(Fault::unknown("attribute record", record.code));
        }
        let mut sets = AttrSets::default();
        for id in record.fields {
            let group = self.attributes.groups.get(id).copied();
            match group.or_damaged("an attribute group is not defined")? {
                (FUNCTION_INDEX, set) => sets.function = set,
                (RESULT_INDEX, set) => sets.result = set,
                (index, set) => {
                    let length = sets.params.len().max(index as usize);
                    self.spend((length - sets.params.len()) as u64)?;
                    sets.params.resize(length, AttrSet::EMPTY);
                    sets.params[index as usize - 1] = set;
                }
            }
        }
        self.attributes.lists.push(self.module.attributes.list(sets));
        Ok(())
    }

    fn attribute(&mut self, form: u64, record: &mut Record) -> Outcome<Attribute> {
        if let 3 | 4 = form {
            let key = Key::Text(self.terminated_text(record)?);
            let value = (form == 4).then(|| self.terminated_text(record)).transpose()?;
            let value = value.filter(|&value| !self.module.names[value].is_empty());
            return Ok(Attribute { key, payload: value.map_or(Payload::None, Payload::Text) });
        }
        let code = record.next()?;
        let kind = lookup(&KINDS, code.wrapping_sub(1));
        let kind = *kind.ok_or_else(|| Fault::unknown("attribute", code))?;
        self.needs(kind.since());
        let payload = match (form, kind.shape()) {
            (0, Shape::Flag) | (0 | 5, Shape::Type) => Payload::None,
            (0, _) if kind == AttrKind::UwTable => Payload::None,
            (1, _) => self.number_payload(kind, record.next()?).or_damaged(INVALID)?,
            (6, Shape::Type) => Payload::Type(self.types.get(record.next()?)?),
            (7, Shape::Range) => {
                let width = record.next()?;
                let [low, high] = record.range(width)?.map(|bound| self.module.const_int(bound));
                Payload::Range(low, high)
            }
            (8, _) if kind == AttrKind::Initializes => {
                let (count, width) = (record.next()?, record.next()?);
                let ranges = (0..count).map(|_| record.offsets(width));
                let ranges: Box<[_]> = ranges.collect::<Outcome<_>>()?;
                let bounds = ranges.iter().flat_map(|&(low, high)| [low, high]);
                require(count > 0 && bounds.is_sorted_by(|a, b| a < b), INVALID)?;
                Payload::Ranges(self.module.attributes.ranges.intern(ranges))
            }
            _ => return Err(Fault::damaged(INVALID)),
        };
        Ok(Attribute { key: Key::Known(kind), payload })
    }

    fn number_payload(&mut self, kind: AttrKind, number: u64) -> Option<Payload> {
        let (high, low) = ((number >> 32) as u32, number as u32);
        Some(match kind {
            AttrKind::Align | AttrKind::AlignStack => Payload::Int(Align::new(number)?.bytes()),
            AttrKind::Dereferenceable | AttrKind::DereferenceableOrNull if number > 0 => {
                Payload::Int(number)
            }
            AttrKind::AllocSize => Payload::Pair(high, Some(low).filter(|&it| it != u32::MAX)),
            AttrKind::VScaleRange => Payload::Pair(high, Some(low)),
            AttrKind::UwTable if number == 1 => Payload::Word(self.module.names.intern("sync")),
            AttrKind::UwTable if number == 2 => Payload::None,
            AttrKind::AllocKind => Payload::AllocKind(alloc_kind(number)?),
            AttrKind::NoFpClass if number > 0 => {
                Payload::FpClass(FpClass::from_bits(number.try_into().ok()?)?)
            }
            AttrKind::Captures => Payload::Captures(CaptureInfo {
                other: capture_components(number >> 4)?,
                ret: capture_components(number)?,
            }),
            AttrKind::Memory => Payload::Memory(self.memory_effects(number)?),
            _ => return None,
        })
    }

    /// Two bits for each location. Those that the writer did not know go with all other memory.
    fn memory_effects(&self, number: u64) -> Option<MemoryEffects> {
        use Location::{Argument, Errno, Inaccessible, Other, Target0, Target1};
        let locations: &[Location] = match number >> 56 {
            0 => &[Argument, Inaccessible, Other],
            1 if self.release < 22 && number & 0xf00 == 0 => {
                &[Argument, Inaccessible, Errno, Other]
            }
            1 => &[Argument, Inaccessible, Errno, Other, Target0, Target1],
            _ => return None,
        };
        let at = |index: usize| ModRef::from_bits_truncate((number >> (2 * index)) as u8);
        let other = MemoryEffects::everywhere(at(locations.iter().position(|&it| it == Other)?));
        Some(locations.iter().enumerate().fold(other, |all, (index, &it)| all.with(it, at(index))))
    }

    fn terminated_text(&mut self, record: &mut Record) -> Outcome<Name> {
        let length = record.fields.iter().position(|&field| field == 0).or_damaged(INVALID)?;
        Ok(self.module.names.intern(text(&record.take(length as u64 + 1)?[..length])))
    }

    fn with_pointees(&mut self, list: AttrList, params: &[Type]) -> Outcome<AttrList> {
        let mut sets = self.module.attributes[list].clone();
        for (set, &ty) in sets.params.iter_mut().zip(params) {
            let mut attributes = self.module.attributes[*set].to_vec();
            for Attribute { key, payload } in &mut attributes {
                if matches!(key, Key::Known(kind) if kind.shape() == Shape::Type)
                    && *payload == Payload::None
                {
                    let pointee = self.module.types.pointee(ty);
                    *payload = Payload::Type(pointee.or_damaged("an attribute lacks its type")?);
                }
            }
            *set = self.module.attributes.set(&attributes);
        }
        Ok(self.module.attributes.list(sets))
    }
}

/// The address includes whether it is null, and the provenance includes that for reading.
fn capture_components(bits: u64) -> Option<CaptureComponents> {
    let is_valid = bits & 3 != 2 && bits >> 2 & 3 != 2;
    is_valid.then(|| CaptureComponents::from_bits_truncate(bits as u8))
}

fn alloc_kind(bits: u64) -> Option<AllocKind> {
    let kind = AllocKind::from_bits(bits.try_into().ok()?)?;
    let allocates = kind.contains(AllocKind::ALLOC) != kind.contains(AllocKind::REALLOC)
        && !kind.contains(AllocKind::FREE)
        && !kind.contains(AllocKind::UNINITIALIZED | AllocKind::ZEROED);
    (allocates || kind == AllocKind::FREE).then_some(kind)
}
