//! Makes a trial from a seed. It keeps to the source's attributes, so that few are wasted.

use irpad_ir::attributes::{AttrKind, Payload};
use irpad_ir::{ApInt, Module, Type};

use super::effects::Rights;
use super::pair::Pair;
use super::random::{Numbers, Random};
use super::trial::{LAST_CALL, Trial, TrialObject, make_input};
use crate::bytes::{encode, filled};
use crate::stop::{Outcome, Reason};
use crate::{Byte, ObjectId, Pointer, Val};

/// Beyond this many buffers, pointers share them.
const MAX_BUFFERS: usize = 12;
const LARGEST_OBJECT: u64 = 1 << 22;
/// So many bytes of an object are drawn. The rest repeat them.
const PATTERN_BYTES: usize = 192;

/// What a pointer's attributes ask of it.
#[derive(Clone, Copy, Default)]
struct Needs {
    bytes: u64,
    align: u64,
    not_null: bool,
    is_exclusive: bool,
}

struct Generator<'a> {
    pair: &'a Pair<'a>,
    module: &'a Module,
    numbers: Numbers<'a>,
    objects: Vec<TrialObject>,
    /// The objects that a further pointer may point into.
    shareable: Vec<ObjectId>,
    next_address: u64,
    /// Pointers are so narrow that only tiny buffers fit.
    is_cramped: bool,
    /// Pointers may be null, misaligned or close to the end of their objects.
    is_rough: bool,
    shares_objects: bool,
    has_poison: bool,
}

pub fn generate(pair: &Pair, constants: &[ApInt], seed: u64) -> Outcome<Trial> {
    let mut random = Random::from_words([seed]);
    let pointer_bits =
        pair.source.survey.narrowest_pointer.min(pair.target.survey.narrowest_pointer);
    let next_address = match pointer_bits {
        // Just below a multiple of 2^32, objects show what becomes of an address's upper half.
        64 if random.one_in(4) => 0x5_ffff_fe00,
        16.. => 0x100,
        _ => 1,
    };
    let mut generator = Generator {
        pair,
        module: pair.source.module,
        objects: Vec::new(),
        shareable: Vec::new(),
        next_address,
        is_cramped: pointer_bits < 16,
        is_rough: random.one_in(3),
        shares_objects: random.one_in(3),
        has_poison: random.one_in(5),
        numbers: Numbers::new(Random(random.word()), constants),
    };
    generator.place_globals()?;
    let params = pair.source.params().iter().enumerate();
    let arguments = params.map(|(at, &ty)| generator.argument(at, ty)).collect::<Outcome<_>>()?;
    for &space in &pair.source.survey.returned_spaces {
        generator.new_buffer(space, Needs::default());
    }
    // A change to an initialiser shows only in a trial that starts from the initialisers.
    generator.fill_objects(seed.is_multiple_of(4))?;
    let is_out_of_reach = |object: &TrialObject| {
        let bits = generator.module.data_layout().pointer_bits(object.space);
        (object.address + object.size(pair)).checked_shr(bits).is_some_and(|beyond| beyond != 0)
    };
    if generator.objects.iter().any(is_out_of_reach) {
        return Err(Reason::OutOfMemory.into());
    }
    let last_call = if random.one_in(8) { random.below(4) as usize } else { LAST_CALL };
    let (objects, callees_write) = (generator.objects, random.one_in(2));
    Ok(Trial { arguments, objects, call_results: Vec::new(), seed, callees_write, last_call })
}

impl Generator<'_> {
    fn random(&mut self) -> &mut Random {
        &mut self.numbers.random
    }

    fn place_globals(&mut self) -> Outcome<()> {
        for (index, global) in self.pair.globals.iter().enumerate() {
            if global.size > LARGEST_OBJECT {
                return Err(Reason::OutOfMemory.into());
            }
            let align = global.align << self.random().among([0, 0, 0, 1, 4]);
            let address = self.reserve(global.size, align);
            self.objects.push(TrialObject::of_global(self.pair, index, address));
            if global.size > 0
                && global.source.is_some()
                && !global.is_anonymous
                && !global.is_hidden
            {
                self.shareable.push(ObjectId::nth(index as u32));
            }
        }
        Ok(())
    }

    /// An odd multiple of `align`, so that an access which assumes more is caught.
    fn reserve(&mut self, size: u64, align: u64) -> u64 {
        let address = self.next_address.next_multiple_of(align) | align;
        self.next_address = address + size + 16;
        address
    }

    fn argument(&mut self, index: usize, ty: Type) -> Outcome<Val> {
        let (module, claims) = (self.module, self.pair.source.claims);
        let amount = |kind| match claims.param(index, kind) {
            Some(Payload::Int(amount)) => amount,
            _ => 0,
        };
        let bytes = claims.promised_bytes(index);
        let is_restricted = claims.rights(index) != Rights::all();
        let needs = Needs {
            bytes,
            align: match claims.param(index, AttrKind::StructRet) {
                Some(Payload::Type(held)) => module.abi_align(held).map_or(1, |it| it.bytes()),
                _ => 1,
            }
            .max(amount(AttrKind::Align)),
            not_null: bytes > amount(AttrKind::DereferenceableOrNull)
                || claims.param_has(index, AttrKind::NonNull),
            is_exclusive: claims.param_has(index, AttrKind::NoAlias)
                || is_restricted && self.random().one_in(2),
        };
        if needs.bytes > LARGEST_OBJECT {
            return Err(Reason::OutOfMemory.into());
        }
        let may_be_poison = needs.bytes == 0 && !claims.param_has(index, AttrKind::NoUndef);
        let range = match claims.param(index, AttrKind::Range) {
            Some(Payload::Range(low, high)) => module.as_int(low).zip(module.as_int(high)),
            _ => None,
        };
        filled(module, ty, &mut |ty| match (self.scalar(ty, needs, may_be_poison), range) {
            (Val::Bits(bits), Some((low, high))) => Val::Bits(
                bits.sub(low).udiv_rem(&high.sub(low)).map_or(bits, |(_, rest)| low.add(&rest)),
            ),
            (value, _) => value,
        })
    }

    fn scalar(&mut self, ty: Type, needs: Needs, may_be_poison: bool) -> Val {
        if may_be_poison && self.has_poison && self.random().one_in(4) {
            return Val::Poison;
        }
        match self.module.types.address_space(ty) {
            Some(space) => Val::Pointer(self.pointer(space, needs)),
            None => Val::Bits(self.numbers.scalar(self.module, ty)),
        }
    }

    fn pointer(&mut self, space: u32, needs: Needs) -> Pointer {
        if !needs.not_null && self.is_rough && self.random().one_in(5) {
            return Pointer::NULL;
        }
        let is_crowded = self.objects.len() >= self.pair.globals.len() + MAX_BUFFERS;
        if !needs.is_exclusive && (is_crowded || self.shares_objects && !self.random().one_in(3)) {
            let suits = |id: &&ObjectId| self.objects[id.index()].space == space;
            let candidates: Vec<ObjectId> = self.shareable.iter().filter(suits).copied().collect();
            if let Some(&id) = self.random().pick(&candidates) {
                return self.pointer_into(id, needs);
            }
        }
        if is_crowded && !needs.not_null {
            return Pointer::NULL;
        }
        let id = self.new_buffer(space, needs);
        self.pointer_into(id, needs)
    }

    fn pointer_into(&mut self, id: ObjectId, needs: Needs) -> Pointer {
        let object = &self.objects[id.index()];
        let (start, room) = (object.address, object.size(self.pair).saturating_sub(needs.bytes));
        let offset = match (self.is_rough, self.shares_objects) {
            (true, _) => self.random().among([0, 0, 0, 1, 2, 4, 8, room]),
            (false, true) => self.random().among([0, 0, 0, 0, 4, 8, 16, room / 128 * 64]),
            (false, false) => self.random().among([0, room / 128 * 64]),
        };
        let offset = offset.min(room) / needs.align.max(1) * needs.align.max(1);
        Pointer { object: Some(id), address: start + offset }
    }

    fn new_buffer(&mut self, space: u32, needs: Needs) -> ObjectId {
        let survey = &self.pair.source.survey;
        let size = match self.random().below(16) {
            0..8 if self.is_rough => self.random().among([1, 2, 4, 8, 16, 32]),
            _ if self.is_cramped => 16,
            0 => 4096,
            1 => {
                let constant = self.random().pick(&survey.constants).and_then(ApInt::to_u64);
                constant.filter(|&count| count < 1 << 12).map_or(1024, |count| 16 * count + 128)
            }
            _ => 128,
        };
        let size = size.max(needs.bytes);
        let roomy = survey.largest_alignment.clamp(if self.is_cramped { 8 } else { 64 }, 4096);
        let align =
            if self.is_rough { self.random().among([1, 2, 4, 8, 16, roomy]) } else { roomy };
        let address = self.reserve(size, align.max(needs.align));
        let id = ObjectId::nth(self.objects.len() as u32);
        self.objects.push(TrialObject::buffer(
            space,
            address,
            vec![Byte::default(); size as usize],
        ));
        if !needs.is_exclusive {
            self.shareable.push(id);
        }
        id
    }

    /// A pointer that is put in one object may add another.
    fn fill_objects(&mut self, keeps_initialisers: bool) -> Outcome<()> {
        let mut index = 0;
        while let Some(object) = self.objects.get(index) {
            let global = object.global.map(|global| &self.pair.globals[global]);
            let size = object.size(self.pair) as usize;
            let declared = global.and_then(|it| it.source).map(|id| self.module.global(id));
            let has_initialiser = declared.and_then(|it| it.as_variable()?.initializer).is_some();
            if global.is_none_or(|it| it.is_input && !(keeps_initialisers && has_initialiser)) {
                let pattern = self.pattern(declared.map(|it| it.value_type), size)?;
                self.objects[index].bytes = Some(pattern.into_iter().cycle().take(size).collect());
            }
            index += 1;
        }
        Ok(())
    }

    /// Values of the declared type, or of types that the code loads.
    fn pattern(&mut self, declared: Option<Type>, size: usize) -> Outcome<Vec<Byte>> {
        let (module, loaded) = (self.module, &self.pair.source.survey.loaded_types);
        let size_of = |ty: Type| module.alloc_size(ty).filter(|size| (1..=1024).contains(size));
        let declared = declared.filter(|&ty| size_of(ty).is_some() && !self.random().one_in(8));
        let (mut ty, is_mixed) = (declared, declared.is_none() && self.random().one_in(2));
        let mut bytes = Vec::new();
        while bytes.len() < size.clamp(1, PATTERN_BYTES) {
            if ty.is_none() || is_mixed && bytes.len().is_multiple_of(8) {
                ty = self.random().pick(loaded).copied();
            }
            let (ty, size) = ty.and_then(|ty| Some((ty, size_of(ty)?))).unwrap_or((Type::I64, 8));
            let value = filled(module, ty, &mut |ty| self.scalar(ty, Needs::default(), true))?;
            let start = bytes.len();
            bytes.resize(start + size as usize, Byte::default());
            let stored = module.store_size(ty).unwrap_or(0) as usize;
            encode(module, ty, &value, &mut bytes[start..][..stored])?;
        }
        bytes.iter_mut().for_each(make_input);
        Ok(bytes)
    }
}
