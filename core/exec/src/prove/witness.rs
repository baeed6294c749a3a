//! Turns a model into inputs that the interpreter can run.

use irpad_ir::{GlobalId, Module, Type};

use super::budget::Result;
use super::encode::{Behaviour, Shared};
use super::memory::{Extent, Identity, Provenance};
use super::scalar::{Lanes, Scalar};
use super::search::Finding;
use super::term::{Model, Substitution, Term};
use crate::check::{CallScript, Response};
use crate::{Byte, InputObject, Inputs, ObjectId, Pointer, Val};

/// The sizes that objects should stay below, if they can, and the most that one is ever given.
const SIZES: [u64; 2] = [4096, 64];
const LARGEST: u64 = 1 << 16;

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
    /// Asks the solver for ever tamer models, on a part of the budget.
    pub fn inputs(&self, finding: Finding<'t>) -> Result<Inputs> {
        let Finding { model, mut solver, mut choices } = finding;
        let mut inputs = self.read(model, &mut choices)?;
        self.shared.terms.budget.keep_one_in(4);
        let mut granted = self.shared.terms.bool(true);
        for wish in self.wishes().into_iter().filter(|wish| !wish.is_always()) {
            let mut attempt = || -> Result<()> {
                let wishes = granted & choices.apply(wish)?;
                if let Some(model) = solver.solve(wishes)? {
                    (inputs, granted) = (self.read(model, &mut choices)?, wishes);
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
            (is_input(x) & is_input(y) & !x.equals(y)).implies(wide(here).avoids(wide(there)))
        });
        let poisons = shared.history.initial_reads.iter().map(|(_, byte)| byte.bits.poison);
        let results = self.behaviour.calls.iter().map(|call| &call.result);
        vec![
            sized(SIZES[0]),
            terms.all(outside().map(|(is_input, object, _)| is_input.implies(lasts(object)))),
            terms.all(apart),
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
            let value = reader.evaluate(object.0)?;
            let (address, size) = (reader.number(extent.base)?, reader.number(extent.size)?);
            let is_new =
                is_input(Provenance(value)).is_always() && !reader.objects.contains(&value);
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
        for &(place, byte) in &self.shared.history.initial_reads {
            let (object, offset) = (reader.object(place.object)?, reader.number(place.offset)?);
            let Some(object) = object.filter(|_| offset < LARGEST) else { continue };
            if let Some(slot) = inputs.objects[object.index()].bytes.get_mut(offset as usize) {
                let poison = reader.number(byte.bits.poison)? as u8;
                let bits = reader.number(byte.bits.value)? as u8 & !poison;
                *slot = Byte {
                    bits,
                    undef: 0,
                    poison,
                    object: reader.object(byte.provenance(0))?,
                    ..Byte::UNDEF
                };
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
            if reader.evaluate(call.reach)?.is_always() {
                let response =
                    Response::Value(reader.value(module, call.result_type, &call.result)?);
                inputs.calls.push(CallScript { response, writes: Vec::new() });
            }
        }
        Ok(inputs)
    }
}

impl<'t> Reader<'_, 't> {
    fn evaluate(&mut self, term: Term<'t>) -> Result<Term<'t>> {
        self.model.evaluate(self.choices.apply(term)?)
    }

    fn number(&mut self, term: Term<'t>) -> Result<u64> {
        Ok(self.model.value(self.choices.apply(term)?)?.low_word())
    }

    fn object(&mut self, provenance: Provenance<'t>) -> Result<Option<ObjectId>> {
        let value = self.evaluate(provenance.0)?;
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
        } else if lane.provenance.is_pointer().is_never() {
            Val::Bits(self.model.value(self.choices.apply(lane.bits)?)?)
        } else {
            Val::Pointer(Pointer::new(self.object(lane.provenance)?, self.number(lane.bits)?))
        })
    }
}

/// Whether it names an object that the caller provides.
fn is_input(object: Provenance<'_>) -> Term<'_> {
    !object.is_local() & !object.is_null()
}
