//! Turns a function into terms that say how it behaves for any inputs.
//!
//! All paths are followed at once: a [`State`] has the condition under which control is there, and
//! states are merged where paths meet.

mod access;
mod attributes;
mod calls;
mod constants;
mod external;
mod floats;
mod flow;
mod globals;
mod guarantees;
mod integers;
mod intrinsics;
mod locals;
mod operations;
mod order;
mod pointers;
mod promises;
mod semantics;
mod usage;

use std::rc::Rc;

use irpad_ir::attributes::AttrKind;
use irpad_ir::{GlobalId, Module, Type};
use rustc_hash::FxHashMap;

pub use attributes::{abi_of, null_is_valid};
pub use external::{Call, RETURNS};

use super::budget::{Result, unmodelled};
use super::choices::{Choices, Side};
use super::memory::{Bytes, History, Moment, Objects, Place, Provenance, Reach};
use super::rewrites::Rewrites;
use super::scalar::{Lanes, Scalar};
use super::shape::Shape;
use super::term::{Term, Terms};
use super::undef::UndefReads;

/// The bits of a count of calls.
const COUNT_WIDTH: u32 = 32;

/// What the two functions have in common: the world that they run in.
pub struct Shared<'t> {
    pub terms: &'t Terms,
    pub source: &'t Module,
    pub target: &'t Module,
    pub objects: Objects<'t>,
    pub history: History<'t>,
    pub choices: Choices<'t>,
    pub undef: UndefReads<'t>,
    /// See [`Query::copies_no_poison`](super::Query::copies_no_poison).
    pub copies_no_poison: bool,
    rewrites: Rewrites<'t>,
    /// Any byte of memory. Two memories differ if they can differ here.
    pub probe: Place<'t>,
    /// The variables that `probe` is made of.
    pub probe_variables: [Term<'t>; 2],
    /// For each load of a pointer, that a pointer was stored there.
    pub whole_pointers: Vec<Term<'t>>,
    globals: FxHashMap<globals::Key, Provenance<'t>>,
    observes_addresses: bool,
    target_observes_locals: bool,
}

pub struct Behaviour<'t> {
    pub undefined: Term<'t>,
    /// That it goes round a loop more often than was unrolled. Nothing after that is described.
    pub runs_on: Term<'t>,
    pub calls: Vec<Call<'t>>,
    /// Unless it is undefined or runs on, exactly one is reached.
    pub exits: Vec<Exit<'t>>,
}

#[derive(Clone)]
pub struct Exit<'t> {
    pub reach: Term<'t>,
    /// [`RETURNS`], or how a call failed to.
    pub kind: Term<'t>,
    pub calls: Term<'t>,
    pub memory: ProbedByte<'t>,
    /// Empty if it does not return.
    pub result: Lanes<'t>,
}

/// The state of the probe.
#[derive(Clone, Copy)]
pub struct ProbedByte<'t> {
    pub is_alive: Term<'t>,
    pub byte: Bytes<'t>,
}

#[derive(Clone, Copy)]
struct State<'t> {
    reach: Term<'t>,
    memory: Moment,
    /// How many external calls were made.
    calls: Term<'t>,
    /// How many were made up to the last one that might free memory.
    freeing_calls: Term<'t>,
}

/// An operand with its type.
#[derive(Clone)]
struct Typed<'t> {
    ty: Type,
    lanes: Lanes<'t>,
}

struct Encoder<'s, 't> {
    terms: &'t Terms,
    shared: &'s mut Shared<'t>,
    module: &'t Module,
    side: Side,
    /// How often to go round a loop whose exit depends on the inputs.
    unrolling: u32,
    state: State<'t>,
    behaviour: Behaviour<'t>,
    shapes: FxHashMap<Type, Rc<Shape>>,
    /// The function itself, then the callees that are being inlined.
    stack: Vec<calls::Activation<'t>>,
    locals: locals::Locals<'t>,
    globals: globals::Globals<'t>,
    restricted: access::Restricted<'t>,
}

impl<'t> Shared<'t> {
    pub fn new(
        terms: &'t Terms,
        source: &'t Module,
        target: &'t Module,
        null_is_valid: bool,
    ) -> Self {
        let offset = terms.variable(64);
        let mut number = offset;
        let object = Provenance::any(Reach::Callees, |width| {
            number = terms.variable(width);
            number
        });
        Self {
            terms,
            source,
            target,
            objects: Objects::new(terms, null_is_valid),
            history: History::new(terms),
            choices: Choices::default(),
            undef: UndefReads::default(),
            copies_no_poison: false,
            rewrites: Rewrites::default(),
            probe: Place { object, offset },
            probe_variables: [number, offset],
            whole_pointers: Vec::new(),
            globals: FxHashMap::default(),
            observes_addresses: false,
            target_observes_locals: false,
        }
    }

    /// The target must be encoded first.
    pub fn encode(
        &mut self,
        side: Side,
        function: GlobalId,
        arguments: Vec<Lanes<'t>>,
        unrolling: u32,
    ) -> Result<Behaviour<'t>> {
        let (terms, calls) = (self.terms, self.no_calls());
        let (undefined, runs_on) = (terms.bool(false), terms.bool(false));
        let mut encoder = Encoder {
            terms,
            module: if side == Side::Source { self.source } else { self.target },
            side,
            unrolling,
            state: State { reach: !undefined, memory: Moment::START, calls, freeing_calls: calls },
            behaviour: Behaviour { undefined, runs_on, calls: Vec::new(), exits: Vec::new() },
            shapes: FxHashMap::default(),
            stack: Vec::new(),
            locals: locals::Locals::new(self.objects.listed.len()),
            globals: globals::Globals::default(),
            restricted: access::Restricted::default(),
            shared: self,
        };
        let result = encoder.run(function, None, arguments)?;
        encoder.exit(encoder.state.reach, terms.int(external::EXIT_KIND_WIDTH, RETURNS), result)?;
        encoder.check_short_lived_locals()?;
        Ok(encoder.behaviour)
    }

    /// The two are read by the same LLVM, even if only one shows which that is.
    fn shuffles_undef(&self) -> bool {
        self.source.dialect().shuffles_undef() || self.target.dialect().shuffles_undef()
    }

    pub fn no_calls(&self) -> Term<'t> {
        self.terms.int(COUNT_WIDTH, 0)
    }

    /// What holds whatever the inputs are.
    pub fn facts(&self) -> Result<Term<'t>> {
        self.objects.facts(self.no_calls(), self.observes_addresses)
    }
}

impl<'t> Encoder<'_, 't> {
    fn undefined_if(&mut self, condition: Term<'t>) {
        self.behaviour.undefined |= self.state.reach & condition;
    }

    /// Whether a value is poison, or may be another at each use.
    fn is_ill_defined(&mut self, value: Scalar<'t>) -> Result<Term<'t>> {
        let again = self.shared.undef.read(&mut self.shared.choices, self.side, vec![value])?[0];
        Ok(value.is_ill_defined() | !value.bits.equals(again.bits))
    }

    /// Makes it undefined behaviour if the value is poison or undef.
    fn demand(&mut self, value: Scalar<'t>) -> Result<()> {
        let is_ill_defined = self.is_ill_defined(value)?;
        self.undefined_if(is_ill_defined);
        Ok(())
    }

    /// Passes over something that can only take behaviours away from defined ones. That is sound
    /// in the source alone.
    fn ignore_promise(&self, what: impl std::fmt::Display) -> Result<()> {
        match self.side {
            Side::Source => Ok(()),
            Side::Target => unmodelled(format!("{what} in the target")),
        }
    }

    fn shape(&mut self, ty: Type) -> Result<Rc<Shape>> {
        let shape = match self.shapes.get(&ty) {
            Some(shape) => shape.clone(),
            None => Rc::new(Shape::of(self.module, ty)?),
        };
        self.terms.budget.charge(1 + 8 * shape.lane_count() as u64)?;
        self.shapes.insert(ty, shape.clone());
        Ok(shape)
    }

    fn poison(&mut self, ty: Type) -> Result<Lanes<'t>> {
        Ok(self.shape(ty)?.lanes().map(|cell| Scalar::poison(self.terms, cell.width)).collect())
    }

    fn probed_byte(&mut self) -> Result<ProbedByte<'t>> {
        let probe = self.shared.probe;
        Ok(ProbedByte { is_alive: self.is_alive(probe.object), byte: self.read(probe, 1)? })
    }

    fn exit(&mut self, reach: Term<'t>, kind: Term<'t>, result: Lanes<'t>) -> Result<()> {
        if !reach.is_never() {
            let (calls, memory) = (self.state.calls, self.probed_byte()?);
            self.behaviour.exits.push(Exit { reach, kind, calls, memory, result });
        }
        Ok(())
    }

    /// The bits that one use of a value sees.
    fn settle(&mut self, value: Scalar<'t>) -> Term<'t> {
        let Scalar { bits, undef, .. } = value;
        if undef.is_never() {
            return bits;
        }
        let choice = self.shared.choices.any(self.side, "undef", &[bits, undef], bits.width());
        (bits & !undef) | (choice & undef)
    }

    /// An operation that is poison if any operand is. With an undef operand, the source
    /// settles on one result, and the target may have any.
    fn compute(
        &mut self,
        operands: &[Scalar<'t>],
        operation: impl FnOnce(&mut Self, &[Term<'t>]) -> Result<Scalar<'t>>,
    ) -> Result<Scalar<'t>> {
        self.terms.budget.check()?;
        let bits: Vec<Term> = operands.iter().map(|&operand| self.settle(operand)).collect();
        let result = operation(self, &bits)?;
        let poison = self.terms.any(operands.iter().map(|operand| operand.poison));
        let has_undef = self.terms.any(operands.iter().map(|operand| operand.has_undef()));
        Ok(self.unsettled_if(has_undef, result.poisoned_if(poison)))
    }

    /// `value`, which was computed from undef bits if `has_undef`.
    fn unsettled_if(&self, has_undef: Term<'t>, value: Scalar<'t>) -> Scalar<'t> {
        match self.side {
            Side::Source => value,
            Side::Target => {
                Scalar { undef: value.undef | has_undef.spread(value.bits.width()), ..value }
            }
        }
    }

    /// Whether a function that is being run, or a call of one, has an attribute.
    fn has_promised(&self, kind: AttrKind) -> bool {
        self.stack.iter().any(|activation| activation.attributes.has(kind))
    }
}
