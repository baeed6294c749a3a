//! Everything outside the two functions that one comparison of them depends on.

use super::Inputs;
use super::pair::{Pair, SharedGlobal};
use crate::world::Exception;
use crate::{Byte, ObjectId, Pointer, Val};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trial {
    /// In the types of the source's parameters.
    pub arguments: Vec<Val>,
    /// They have the same ids on both sides. Each shared global is among them.
    pub objects: Vec<TrialObject>,
    /// For each call that the source makes of a function without a body, in order.
    pub calls: Vec<CallScript>,
    pub seed: u64,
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

/// What one call of an unknown function does, as far as its attributes let it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CallScript {
    pub response: Response,
    pub writes: Vec<(Destination, Vec<Byte>)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Response {
    /// It returns zero, or a new object if its result is `noalias`.
    #[default]
    Plain,
    Value(Val),
    Argument(usize),
    Unwind(Exception),
    /// It ends the program, or runs for ever.
    Halt,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    At(Pointer),
    /// So many bytes from where an argument points.
    Argument(usize, u64),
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
                    global.may_lie_at(object.address).then_some(())?;
                    let fits = global.is_input && object.bytes.len() as u64 == global.size;
                    let bytes = fits.then_some(object.bytes);
                    TrialObject { bytes, ..TrialObject::of_global(pair, index, object.address) }
                }
                None => {
                    let buffer =
                        TrialObject::buffer(pair, object.space, object.address, object.bytes);
                    TrialObject { is_writable: buffer.is_writable && object.is_writable, ..buffer }
                }
            });
        }
        for (index, global) in pair.globals.iter().enumerate() {
            if objects.iter().all(|object| object.global != Some(index)) {
                let address =
                    free_address(pair, &objects, global, global.absolute.map_or(16, |it| it.0))?;
                objects.push(TrialObject::of_global(pair, index, address));
            }
        }
        // Optimisers take a pointer that equals null for null, whatever it was computed from.
        let plain_null = &mut |scalar: &Val| match scalar {
            Val::Pointer(pointer) if pointer.address == 0 => Val::Pointer(Pointer::NULL),
            other => other.clone(),
        };
        let arguments = inputs.arguments.iter().map(|it| it.map_scalars(plain_null)).collect();
        let trial = Self { arguments, objects, calls: inputs.calls, seed: 0 };
        let is_hidden = |id| trial.global(pair, id).is_some_and(|global| global.is_hidden);
        let given = trial.arguments.iter().flat_map(Val::objects).chain(trial.public_objects());
        let is_possible = !{ given }.any(is_hidden);
        is_possible.then_some(trial)
    }

    /// About what it takes to copy the trial, in steps.
    pub fn cost(&self) -> u64 {
        let scalars = self.arguments.iter().map(|it| it.scalars().len());
        let sizes = self.all_bytes().map(|bytes| 1 + bytes.len() / 8);
        (20 + self.calls.len() + scalars.chain(sizes).sum::<usize>()) as u64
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
        (0..self.arguments.len()).filter(move |&at| self.arguments[at].objects().any(|it| it == id))
    }

    /// Whether the object can be reached without an argument.
    pub fn is_public(&self, id: ObjectId) -> bool {
        self.objects[id.index()].global.is_some() || self.public_objects().any(|it| it == id)
    }

    /// Those that memory or an unknown function has a pointer to.
    pub fn public_objects(&self) -> impl Iterator<Item = ObjectId> {
        let results = self.calls.iter().filter_map(|call| match &call.response {
            Response::Value(value) => Some(value),
            _ => None,
        });
        self.all_bytes()
            .flatten()
            .filter_map(|byte| byte.object)
            .chain(results.flat_map(Val::objects))
    }

    fn all_bytes(&self) -> impl Iterator<Item = &Vec<Byte>> {
        let written = self.calls.iter().flat_map(|call| &call.writes).map(|write| &write.1);
        self.objects.iter().filter_map(|object| object.bytes.as_ref()).chain(written)
    }
}

impl TrialObject {
    pub fn buffer(pair: &Pair, space: u32, address: u64, bytes: Vec<Byte>) -> Self {
        let is_writable = !pair.source.module.is_constant_space(space);
        Self { global: None, space, address, bytes: Some(bytes), is_writable }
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

/// The lowest address from `least` up at which the global may lie, clear of the objects.
pub fn free_address(
    pair: &Pair,
    objects: &[TrialObject],
    global: &SharedGlobal,
    least: u64,
) -> Option<u64> {
    let mut taken: Vec<_> = objects.iter().map(|it| (it.address, it.size(pair))).collect();
    taken.sort_unstable();
    let first = least.max(1).checked_next_multiple_of(global.align)?;
    let address = taken.into_iter().try_fold(first, |address, (start, size)| {
        let end = start.checked_add(size)?;
        let is_clear = address > end || address.checked_add(global.size)? < start;
        if is_clear {
            Some(address)
        } else {
            end.checked_add(1)?.checked_next_multiple_of(global.align)
        }
    })?;
    (address.checked_add(global.size).is_some() && global.may_lie_at(address)).then_some(address)
}
