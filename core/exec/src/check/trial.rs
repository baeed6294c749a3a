//! Everything outside the two functions that one comparison of them depends on.

use super::Inputs;
use super::pair::{Pair, SharedGlobal};
use crate::{Byte, ObjectId, Pointer, Val};

/// A callee that may end the program has done so by this call, so that endless loops are compared.
pub const LAST_CALL: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    /// In the types of the source's parameters.
    pub arguments: Vec<Val>,
    /// They get the first object ids on both sides. Each shared global is among them.
    pub objects: Vec<TrialObject>,
    /// The results of the first calls of unknown functions. The others come from the seed.
    pub call_results: Vec<Val>,
    pub seed: u64,
    /// Whether unknown functions write to memory.
    pub callees_write: bool,
    /// From this call on, an unknown function that may end the program does.
    pub last_call: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TrialObject {
    /// Its place in [`Pair::globals`], unless it is a buffer.
    pub global: Option<usize>,
    pub space: u32,
    pub address: u64,
    /// `None` leaves a global to each side's own initialiser.
    pub bytes: Option<Vec<Byte>>,
    pub is_writable: bool,
}

impl Trial {
    /// `None` if the inputs put a global where it cannot be.
    pub fn from_inputs(pair: &Pair, inputs: Inputs) -> Option<Self> {
        let mut objects = Vec::new();
        for mut object in inputs.objects {
            object.bytes.iter_mut().for_each(make_input);
            let is_it =
                |global: &SharedGlobal| object.global.is_some() && global.source == object.global;
            objects.push(match pair.globals.iter().position(is_it) {
                Some(index) => {
                    let global = &pair.globals[index];
                    object.address.is_multiple_of(global.align).then_some(())?;
                    let fits = global.is_input && object.bytes.len() as u64 == global.size;
                    let bytes = fits.then_some(object.bytes);
                    TrialObject { bytes, ..TrialObject::of_global(pair, index, object.address) }
                }
                None => TrialObject::buffer(0, object.address, object.bytes),
            });
        }
        for (index, global) in pair.globals.iter().enumerate() {
            if objects.iter().all(|object| object.global != Some(index)) {
                let address = free_address(pair, &objects, global)?;
                objects.push(TrialObject::of_global(pair, index, address));
            }
        }
        let Inputs { arguments, call_results, .. } = inputs;
        // Optimisers take a pointer that equals null for null, whatever it was computed from.
        let plain_null = &mut |scalar: &Val| match scalar {
            Val::Pointer(pointer) if pointer.address == 0 => Val::Pointer(Pointer::NULL),
            other => other.clone(),
        };
        let arguments = arguments.iter().map(|value| map_scalars(value, plain_null)).collect();
        let trial = Self {
            arguments,
            objects,
            call_results,
            seed: 0,
            callees_write: false,
            last_call: LAST_CALL,
        };
        let is_hidden = |id| trial.global(pair, id).is_some_and(|global| global.is_hidden);
        let values = trial.arguments.iter().chain(&trial.call_results);
        let bytes = trial.objects.iter().filter_map(|object| object.bytes.as_ref()).flatten();
        let is_possible =
            !values.flat_map(objects_in).chain(bytes.filter_map(|byte| byte.object)).any(is_hidden);
        is_possible.then_some(trial)
    }

    /// About what it takes to make the trial, in steps.
    pub fn cost(&self) -> u64 {
        let arguments = self.arguments.iter().map(weight);
        let sizes = self.objects.iter().filter_map(|object| object.bytes.as_ref().map(Vec::len));
        20 + arguments.chain(sizes.map(|size| size.min(256) as u64 + size as u64 / 8)).sum::<u64>()
    }

    pub fn ids(&self) -> impl Iterator<Item = ObjectId> + use<> {
        (0..self.objects.len() as u32).map(ObjectId::nth)
    }

    /// `None` for an object that a run has made.
    pub fn object(&self, id: ObjectId) -> Option<&TrialObject> {
        self.objects.get(id.index())
    }

    pub fn global<'p>(&self, pair: &'p Pair, id: ObjectId) -> Option<&'p SharedGlobal> {
        Some(&pair.globals[self.object(id)?.global?])
    }

    /// The places of the arguments that point into an object.
    pub fn arguments_into(&self, id: ObjectId) -> impl Iterator<Item = usize> {
        (0..self.arguments.len()).filter(move |&at| objects_in(&self.arguments[at]).contains(&id))
    }

    /// Whether the object can be reached without an argument.
    pub fn is_public(&self, id: ObjectId) -> bool {
        let mut bytes = self.objects.iter().filter_map(|object| object.bytes.as_ref()).flatten();
        self.objects[id.index()].global.is_some()
            || bytes.any(|byte| byte.object == Some(id))
            || self.call_results.iter().any(|result| objects_in(result).contains(&id))
    }
}

impl TrialObject {
    pub fn buffer(space: u32, address: u64, bytes: Vec<Byte>) -> Self {
        Self { global: None, space, address, bytes: Some(bytes), is_writable: true }
    }

    pub fn of_global(pair: &Pair, index: usize, address: u64) -> Self {
        let SharedGlobal { space, is_constant, .. } = pair.globals[index];
        Self { global: Some(index), space, address, bytes: None, is_writable: !is_constant }
    }

    pub fn size(&self, pair: &Pair) -> u64 {
        let own = || self.bytes.as_ref().map_or(0, |bytes| bytes.len() as u64);
        self.global.map_or_else(own, |index| pair.globals[index].size)
    }
}

/// A byte of the input is wholly poison or wholly defined, even if it is padding.
pub fn make_input(byte: &mut Byte) {
    *byte = if byte.poison == 0 { Byte { undef: 0, ..*byte } } else { Byte::POISON };
}

/// The lowest address at which the global is clear of the objects.
fn free_address(pair: &Pair, objects: &[TrialObject], global: &SharedGlobal) -> Option<u64> {
    let mut taken: Vec<_> = objects.iter().map(|it| (it.address, it.size(pair))).collect();
    taken.sort_unstable();
    taken.into_iter().try_fold(global.align.max(16), |address, (start, size)| {
        let end = start.checked_add(size)?;
        let is_clear = address > end || address.checked_add(global.size)? < start;
        if is_clear {
            Some(address)
        } else {
            end.checked_add(1)?.checked_next_multiple_of(global.align)
        }
    })
}

fn weight(value: &Val) -> u64 {
    match value {
        Val::List(members) => 1 + members.iter().map(weight).sum::<u64>(),
        Val::Bits(bits) => bits.width().div_ceil(8).into(),
        _ => 8,
    }
}

/// The scalars of a value, in order.
pub fn scalars(value: &Val) -> Vec<&Val> {
    match value {
        Val::List(members) => members.iter().flat_map(scalars).collect(),
        scalar => vec![scalar],
    }
}

/// The value with `change` of each scalar in its place.
pub fn map_scalars(value: &Val, change: &mut dyn FnMut(&Val) -> Val) -> Val {
    match value {
        Val::List(members) => members.iter().map(|member| map_scalars(member, change)).collect(),
        scalar => change(scalar),
    }
}

/// The objects that the pointers in a value belong to.
pub fn objects_in(value: &Val) -> Vec<ObjectId> {
    match value {
        Val::List(members) => members.iter().flat_map(objects_in).collect(),
        Val::Pointer(pointer) => Vec::from_iter(pointer.object),
        _ => Vec::new(),
    }
}
