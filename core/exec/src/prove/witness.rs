//! Turns a model into inputs that the interpreter can run.

use irpad_ir::{GlobalId, Module, Type};

use super::budget::Result;
use super::encode::{Behaviour, Call, Shared};
use super::memory::{Bytes, Extent, Identity, Origins, Place, Provenance};
use super::scalar::{Lanes, Scalar};
use super::search::Finding;
use super::term::{Model, Substitution, Term};
use crate::check::{CallScript, Destination, Response};
use crate::world::Exception;
use crate::{Byte, InputObject, Inputs, ObjectId, Pointer, Val};

/// The sizes that objects should stay below, if they can, and the most that one is ever given.
const SIZES: [u64; 2] = [4096, 64];
const LARGEST: u64 = 1 << 16;
const EXCEPTION_ADDRESS: u64 = 0x1000;

pub struct Witness<'a, 't> {
    pub shared: &'a Shared<'t>,
    pub function: GlobalId,
    pub arguments: &'a [Lanes<'t>],
    pub undef_lanes: &'a [Vec<Term<'t>>],
    pub behaviour: &'a Behaviour<'t>,
}

/// Reads terms off one model.
struct Reader<'a, 't> {
    model: Model<'t>,
    choices: &'a mut Substitution<'t>,
    /// The provenance of each of the input objects.
    objects: Vec<Term<'t>>,
}

impl<'t> Witness<'_, 't> {
    pub fn as_found(&self, mut finding: Finding<'_, 't>) -> Result<Inputs> {
        self.read(finding.model, &mut finding.inquiry.choices)
    }

    /// Asks the solver for ever tamer models, on a part of the budget.
    pub fn tamed(&self, finding: Finding<'_, 't>) -> Result<Inputs> {
        let Finding { model, mut inquiry, failure } = finding;
        let mut inputs = self.read(model, &mut inquiry.choices)?;
        self.shared.terms.budget.keep_one_in(4);
        let mut granted = failure;
        for wish in self.wishes().into_iter().filter(|wish| !wish.is_always()) {
            let mut attempt = || -> Result<()> {
                let wishes = granted & wish;
                if let Some(model) = inquiry.solve(wishes)? {
                    (inputs, granted) = (self.read(model, &mut inquiry.choices)?, wishes);
                }
                Ok(())
            };
            if attempt().is_err() {
                break;
            }
        }
        Ok(inputs)
    }

    /// What makes inputs fit to be replayed and read, the most important first.
    fn wishes(&self) -> Vec<Term<'t>> {
        let (shared, terms) = (self.shared, self.shared.terms);
        let places = self.places();
        let outside = || {
            shared.objects.asked.iter().map(|&(object, extent)| (is_input(object), object, extent))
        };
        let sized = |size: u64| {
            terms.all(outside().map(|(is_input, _, extent)| {
                is_input.implies(extent.size.resize(64).at_most(terms.int(64, size)))
            }))
        };
        let lasts = |object| {
            shared.objects.survives(object, !shared.no_calls().like(1))
                & shared.objects.is_writable(object)
        };
        let is_low = |extent: Extent<'t>| {
            let base = extent.base.resize(64);
            base.like(16).at_most(base) & base.below(base.like(1 << 30))
        };
        let pairs =
            places.iter().enumerate().flat_map(|(at, x)| places[..at].iter().map(move |y| (x, y)));
        let apart = pairs.take(200).map(|(&(x, here, _), &(y, there, _))| {
            let wide = |it: Extent<'t>| Extent {
                base: it.base.resize(64),
                size: it.size.resize(64).plus(1),
                ..it
            };
            (is_input(x) & is_input(y) & !x.object.equals(y.object))
                .implies(wide(here).avoids(wide(there)))
        });
        let poisons = shared.history.unknown_reads.iter().map(|it| it.2.bits.poison);
        let answers = || self.behaviour.calls.iter().filter_map(|call| call.answer.as_ref());
        let results = answers().map(|it| &it.result);
        // The interpreter's callees cannot make up a pointer to a local or a block of the heap.
        let pointers = shared
            .history
            .unknown_reads
            .iter()
            .map(|it| it.2.provenances[0])
            .chain(results.clone().flatten().map(|it| it.provenance));
        let is_made_up = |it: Provenance<'t>| {
            it.origins.meets(Origins::OUTSIDE).then(|| it.is_local() | it.is_heap())
        };
        let objects: Vec<_> = self
            .arguments
            .iter()
            .flatten()
            .map(|it| it.provenance)
            .filter(|it| it.is_pointer.is_always())
            .collect();
        let exclusive = objects.iter().filter(|it| it.origins.meets(self.behaviour.noalias));
        let shared_objects = exclusive.flat_map(|&own| {
            places
                .iter()
                .filter(move |it| it.0.object != own.object)
                .map(move |it| !own.is_null() & it.0.object.equals(own.object))
        });
        vec![
            sized(SIZES[0]),
            terms.all(outside().map(|(is_input, object, _)| is_input.implies(lasts(object)))),
            terms.all(apart),
            !terms.any(shared_objects),
            !terms.any(pointers.filter_map(is_made_up)),
            !terms.any(answers().map(|it| it.unwinds | it.halts)),
            terms.all(shared.whole_pointers.iter().copied()),
            terms.all(
                places.iter().map(|&(object, extent, _)| is_input(object).implies(is_low(extent))),
            ),
            terms.all(
                self.arguments
                    .iter()
                    .chain(results)
                    .flatten()
                    .map(|lane| !lane.poison)
                    .chain(poisons.clone().map(Term::is_zero)),
            ),
            terms.all(poisons.map(|mask| mask.is_zero() | (!mask).is_zero())),
            sized(SIZES[1]),
        ]
    }

    /// The variables that the code names, then all that its pointers may point to.
    fn places(&self) -> Vec<(Provenance<'t>, Extent<'t>, Option<GlobalId>)> {
        let (module, objects) = (self.shared.source, &self.shared.objects);
        let variables = objects.listed.iter().filter_map(|object| {
            let Identity::Global { source: Some(id) } = object.identity else { return None };
            let size = object.extent.size.like(object.least_size);
            let is_input = module.global(id).as_variable().is_some() && object.contents.is_none();
            is_input.then_some((object.provenance, Extent { size, ..object.extent }, Some(id)))
        });
        variables
            .chain(objects.asked.iter().map(|&(object, extent)| (object, extent, None)))
            .collect()
    }

    fn read(&self, model: Model<'t>, choices: &mut Substitution<'t>) -> Result<Inputs> {
        let module = self.shared.source;
        let mut reader = Reader { model, choices, objects: Vec::new() };
        let mut inputs = Inputs::default();
        for (object, extent, global) in self.places() {
            let value = reader.evaluate(object.object)?;
            let (address, size) = (reader.number(extent.base)?, reader.number(extent.size)?);
            let is_new = is_input(Provenance { object: value, ..object }).is_always()
                && !reader.objects.contains(&value);
            if is_new && address != 0 && (global.is_none() || size <= LARGEST) {
                value.terms.budget.charge(size.min(LARGEST) / 2)?;
                reader.objects.push(value);
                let bytes = vec![Byte::default(); size.min(LARGEST) as usize];
                inputs.objects.push(InputObject {
                    global,
                    space: extent.space,
                    address,
                    bytes,
                    is_writable: true,
                });
            }
        }
        for (_, place, byte) in self.shared.history.unknown_reads.iter().filter(|it| it.0.is_none())
        {
            let (object, offset) = (reader.object(place.object)?, reader.number(place.offset)?);
            let Some(object) = object.filter(|_| offset < LARGEST) else { continue };
            if let Some(slot) = inputs.objects[object.index()].bytes.get_mut(offset as usize) {
                *slot = reader.byte(byte)?;
            }
        }
        for (index, &ty) in module.signature(self.function).params.iter().enumerate() {
            let mut lanes = self.arguments[index].clone();
            for (lane, &is_undef) in lanes.iter_mut().zip(&self.undef_lanes[index]) {
                lane.undef = is_undef.spread(lane.bits.width());
            }
            inputs.arguments.push(reader.value(module, ty, &lanes)?);
        }
        for call in &self.behaviour.calls {
            if reader.evaluate(call.state.reach)?.is_always() {
                let script = self.script(&mut reader, &inputs, call)?;
                inputs.calls.extend(script);
            }
        }
        Ok(inputs)
    }

    fn script(
        &self,
        reader: &mut Reader<'_, 't>,
        inputs: &Inputs,
        call: &Call<'t>,
    ) -> Result<Option<CallScript>> {
        let Some(answer) = &call.answer else { return Ok(None) };
        let response = if reader.evaluate(answer.unwinds)?.is_always() {
            Response::Unwind(Exception { address: EXCEPTION_ADDRESS, type_info: 0 })
        } else if reader.evaluate(answer.halts)?.is_always() {
            Response::Halt
        } else {
            Response::Value(reader.value(self.shared.source, answer.result_type, &answer.result)?)
        };
        let (mut writes, own) = (Vec::new(), reader.evaluate(call.state.events)?);
        for (event, place, byte) in
            self.shared.history.unknown_reads.iter().filter(|_| call.is_event)
        {
            if event.map(|it| reader.evaluate(it)).transpose()? == Some(own)
                && let Some(destination) =
                    self.destination(reader, inputs, &answer.arguments, *place)?
                && writes.iter().all(|it: &(Destination, _)| it.0 != destination)
            {
                writes.push((destination, vec![reader.byte(byte)?]));
            }
        }
        Ok(Some(CallScript { response, writes }))
    }

    /// A local can be named only by way of an argument.
    fn destination(
        &self,
        reader: &mut Reader<'_, 't>,
        inputs: &Inputs,
        arguments: &[Option<Scalar<'t>>],
        place: Place<'t>,
    ) -> Result<Option<Destination>> {
        let offset = reader.number(place.offset)?;
        if let Some(id) = reader.object(place.object)? {
            return Ok(Some(Destination::At(Pointer::new(
                Some(id),
                inputs.objects[id.index()].address.wrapping_add(offset),
            ))));
        }
        let object = reader.evaluate(place.object.object)?;
        let Some(local) = self.shared.objects.find(Provenance { object, ..place.object }) else {
            return Ok(None);
        };
        for (index, argument) in arguments.iter().enumerate() {
            if let Some(argument) = argument
                && reader.evaluate(argument.provenance.object)? == object
            {
                let address = reader.number(local.extent.base)?.wrapping_add(offset);
                return Ok(Some(Destination::Argument(
                    index,
                    address.wrapping_sub(reader.number(argument.bits)?),
                )));
            }
        }
        Ok(None)
    }
}

impl<'t> Reader<'_, 't> {
    fn evaluate(&mut self, term: Term<'t>) -> Result<Term<'t>> {
        self.model.evaluate(self.choices.apply(term)?)
    }

    fn number(&mut self, term: Term<'t>) -> Result<u64> {
        Ok(self.model.value(self.choices.apply(term)?)?.low_word())
    }

    fn byte(&mut self, byte: &Bytes<'t>) -> Result<Byte> {
        let (poison, provenance) = (self.number(byte.bits.poison)? as u8, byte.provenances[0]);
        let object = self
            .object(provenance)?
            .filter(|_| self.evaluate(provenance.is_pointer).is_ok_and(Term::is_always));
        Ok(Byte {
            bits: self.number(byte.bits.value)? as u8 & !poison,
            undef: 0,
            poison,
            object,
            ..Byte::UNDEF
        })
    }

    fn object(&mut self, provenance: Provenance<'t>) -> Result<Option<ObjectId>> {
        let value = self.evaluate(provenance.object)?;
        Ok(self.objects.iter().position(|&it| it == value).map(|index| ObjectId::nth(index as u32)))
    }

    /// Gives flat lanes the nesting of their type again.
    fn value(&mut self, module: &Module, ty: Type, lanes: &[Scalar<'t>]) -> Result<Val> {
        let (types, mut lanes) = (&module.types, lanes.iter());
        let mut unfinished: Vec<(Type, Vec<Val>)> = vec![(ty, Vec::new())];
        loop {
            let (ty, members) = unfinished.pop().expect("it ends with the outermost");
            let value = match types.member_count(ty) {
                Some(count) if (members.len() as u64) < count => {
                    let next = types.member(ty, members.len() as u64).expect("a member");
                    unfinished.extend([(ty, members), (next, Vec::new())]);
                    continue;
                }
                Some(_) => members.into_iter().collect(),
                None => lanes.next().map_or(Ok(Val::void()), |&lane| self.scalar(lane))?,
            };
            match unfinished.last_mut() {
                Some((_, members)) => members.push(value),
                None => return Ok(value),
            }
        }
    }

    fn scalar(&mut self, lane: Scalar<'t>) -> Result<Val> {
        Ok(if self.evaluate(lane.poison)?.is_always() {
            Val::Poison
        } else if self.evaluate(lane.undef)?.is_always() {
            Val::undef(lane.bits.width())
        } else if lane.provenance.is_pointer.is_never() {
            Val::Bits(self.model.value(self.choices.apply(lane.bits)?)?)
        } else {
            Val::Pointer(Pointer::new(self.object(lane.provenance)?, self.number(lane.bits)?))
        })
    }
}

/// Whether it names an object that the caller provides.
fn is_input(object: Provenance<'_>) -> Term<'_> {
    !object.is_local() & !object.is_heap() & !object.is_null()
}
