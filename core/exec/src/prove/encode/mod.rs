//! Turns a function into terms that say how it behaves for any inputs.
//!
//! All paths are followed at once: a [`State`] has the condition under which control is there, and
//! states are merged where paths meet.

mod access;
mod attributes;
mod call_sites;
mod calls;
mod constants;
mod cuts;
mod escapes;
mod exceptions;
mod external;
mod floats;
mod flow;
mod globals;
mod guarantees;
mod integers;
mod intrinsics;
mod iterations;
mod library;
mod locals;
mod operations;
mod order;
mod ordered;
mod pointers;
mod promises;
mod semantics;
mod shared;
mod slots;
mod state;
mod usage;

use std::rc::Rc;

use irpad_ir::attributes::AttrKind;
use irpad_ir::metadata::NodeId;
use irpad_ir::{Block, Inst, Module, Type};
use rustc_hash::FxHashMap;

pub use access::{Access, bytes_of};
pub use call_sites::SPECULATABLE;
pub use escapes::{Escapes, Holdings};
pub use external::Call;
pub use shared::{Induction, Setting, Shared};
pub use state::{Arrival, State};

use super::budget::{Result, unmodelled};
use super::choices::Side;
use super::invariants::Edge;
use super::memory::{Origins, Place, Tag};
use super::scalar::{Lanes, Scalar};
use super::shape::{Cell, Shape};
use super::term::{Term, Terms};

/// Unless it is undefined or runs on, a function returns, unwinds, halts in a callee, or comes to
/// the cut of a loop.
#[derive(Default)]
pub struct Behaviour<'t> {
    /// Any of these makes it so.
    pub undefined: Vec<Term<'t>>,
    /// That it goes round a loop more often than was unrolled. Nothing after that is described.
    pub runs_on: Vec<Term<'t>>,
    /// That it stops short of the last iteration of a loop which the target lacks.
    pub unfinished: Vec<Term<'t>>,
    pub returns: Option<Arrival<'t>>,
    pub unwinds: Option<Arrival<'t>>,
    pub halts: Option<Arrival<'t>>,
    pub edges: Vec<Edge<'t>>,
    pub calls: Vec<Call<'t>>,
    pub accesses: Vec<Access<'t>>,
    /// What LLVM takes for read, since it may add such reads anywhere.
    pub dereferenceable: Vec<Access<'t>>,
    pub noalias: Origins,
    /// That the function gets to a call or a terminator, or from a terminator to a block.
    pub milestones: Vec<((Inst, Option<Block>), Term<'t>)>,
    /// The constant addresses that have `inrange`.
    in_ranges: Vec<(Term<'t>, String)>,
    /// How many calls of `llvm.objectsize` and `llvm.is.constant` it has.
    optimiser_queries: usize,
    lifetime_markers: Vec<(Origins, bool)>,
}

/// An operand with its type.
#[derive(Clone)]
pub struct Typed<'t> {
    ty: Type,
    lanes: Lanes<'t>,
}

struct Encoder<'s, 't> {
    terms: &'t Terms,
    shared: &'s mut Shared<'t>,
    module: &'t Module,
    side: Side,
    state: State<'t>,
    /// The paths on which an exception is leaving the running function, or the running `invoke`.
    unwinding: Option<Arrival<'t>>,
    behaviour: Behaviour<'t>,
    shapes: FxHashMap<Type, Rc<Shape>>,
    /// The function itself, then the callees that are being inlined.
    stack: Vec<calls::Activation<'t>>,
    cuts: Vec<cuts::OpenCut<'t>>,
    /// Where each promoted store wrote before the cut of its loop.
    promoted: FxHashMap<Inst, (Place<'t>, Tag, Cell)>,
    globals: globals::Globals<'t>,
    /// How many objects the other function had listed.
    inherited_objects: usize,
    /// The pointers that were turned into integers, with their address spaces.
    exposed: Vec<(Scalar<'t>, u32)>,
    scope_instances: FxHashMap<NodeId, usize>,
}

impl<'t> Behaviour<'t> {
    pub fn edge_like(&self, other: &Edge) -> Option<&Edge<'t>> {
        self.edges.iter().find(|it| (it.cut, it.is_entry) == (other.cut, other.is_entry))
    }
}

impl<'t> Encoder<'_, 't> {
    fn undefined_if(&mut self, condition: Term<'t>) {
        let undefined = self.state.reach & condition;
        if !undefined.is_never() {
            self.behaviour.undefined.push(undefined);
            if self.side == Side::Source {
                self.shared.sweeper.suppose(!undefined);
            }
        }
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
    fn ignore_promise(&mut self, what: impl std::fmt::Display) -> Result<()> {
        self.shared.is_approximate = true;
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
    fn unsettled_if(&mut self, has_undef: Term<'t>, value: Scalar<'t>) -> Scalar<'t> {
        self.shared.is_approximate |= !has_undef.is_never();
        match self.side {
            Side::Source => value,
            Side::Target => {
                Scalar { undef: value.undef | has_undef.spread(value.bits.width()), ..value }
            }
        }
    }

    /// Whether a function that is being run, or a call of one, has an attribute.
    fn any_activation_has(&self, kind: AttrKind) -> bool {
        self.stack.iter().any(|activation| activation.attributes.has(kind))
    }
}
