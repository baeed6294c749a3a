//! What the two functions have in common: the world that they run in.

use irpad_ir::attributes::{AttrKind, AttrView, Position};
use irpad_ir::{GlobalId, Module};
use rustc_hash::FxHashMap;

use super::attributes::noalias_parameters;
use super::state::{Arrival, COUNT_WIDTH, State};
use super::{Access, Behaviour, Encoder, globals};
use crate::prove::Query;
use crate::prove::budget::{Result, unmodelled};
use crate::prove::choices::{Choices, Side};
use crate::prove::invariants::{Claim, Class, CutId, Invariants};
use crate::prove::memory::{
    Bytes, History, Identity, Moment, Object, Objects, Origins, Place, Provenance, Tag, Tags,
};
use crate::prove::pairing::Pairing;
use crate::prove::rewrites::Rewrites;
use crate::prove::scalar::{Lanes, Scalar};
use crate::prove::sweep::Sweeper;
use crate::prove::term::{Term, Terms};
use crate::prove::undef::UndefReads;

/// How one attempt treats loops and callees.
#[derive(Clone, Copy)]
pub struct Setting {
    pub induction: Induction,
    /// How often to go round any other loop whose exit depends on the inputs.
    pub unrolling: u32,
    /// Whether the query's opaque callees are taken for unknown functions.
    pub has_opaque_callees: bool,
    /// Whether a callee may get another local than in the source, where it cannot tell.
    pub lends_locals: bool,
    /// Whether calls of the C library are known by what they do, and not matched by name.
    pub knows_library: bool,
}

/// How hard to look for the invariants of loops.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Induction {
    /// They are unrolled.
    None,
    /// By the terms alone, which is enough where a loop's values keep their meaning.
    Syntactic,
    /// With induction variables and ranges, by the rough solver.
    Rough,
    /// The same, by the exact solver alone.
    Exact,
}

impl Setting {
    pub fn unrolling(unrolling: u32) -> Self {
        Self {
            induction: Induction::None,
            unrolling,
            has_opaque_callees: false,
            lends_locals: false,
            knows_library: false,
        }
    }

    pub fn cuts_loops(self) -> bool {
        self.induction > Induction::None
    }

    pub fn has_ranges(self) -> bool {
        self.induction > Induction::Syntactic
    }

    /// Whether a failure is one on real inputs, as far as the model goes.
    pub fn has_witnesses(self) -> bool {
        !self.cuts_loops() && !self.has_opaque_callees && !self.lends_locals && !self.knows_library
    }
}

pub struct Shared<'t> {
    pub terms: &'t Terms,
    pub query: Query<'t>,
    pub source: &'t Module,
    pub target: &'t Module,
    pub functions: [GlobalId; 2],
    pub setting: Setting,
    pub pairing: &'t Pairing,
    pub invariants: Invariants,
    pub tags: Tags,
    pub objects: Objects<'t>,
    pub history: History<'t>,
    pub choices: Choices<'t>,
    pub undef: UndefReads<'t>,
    /// An object and an offset. Two memories differ if they can differ at that byte.
    pub probe_variables: [Term<'t>; 2],
    /// For each load of a pointer, that a pointer was stored there.
    pub whole_pointers: Vec<Term<'t>>,
    /// Those of the arguments.
    pub foreign_pointers: Vec<Provenance<'t>>,
    pub(super) rewrites: Rewrites<'t>,
    /// Something stands for more than the target can do, or for less than the source can.
    pub is_approximate: bool,
    pub has_floats: bool,
    pub assumptions: Vec<Term<'t>>,
    /// What is assumed at the start of each iteration.
    pub claims: Vec<Claim<'t>>,
    pub sweeper: Sweeper<'t>,
    /// That the target comes to a cut, and whether from outside, in the order of its code.
    pub(super) target_edges: Vec<(CutId, bool, Term<'t>)>,
    pub(super) values_at_cuts: FxHashMap<(CutId, Class), Scalar<'t>>,
    pub(super) globals: FxHashMap<globals::Key, Provenance<'t>>,
    pub(super) observes_addresses: bool,
    /// The locals whose addresses the target looks at.
    pub(super) observed_by_target: Origins,
    /// A callee is known to free memory.
    pub(super) sees_free: bool,
}

impl<'t> Shared<'t> {
    pub fn new(
        terms: &'t Terms,
        query: Query<'t>,
        setting: Setting,
        pairing: &'t Pairing,
        (invariants, tags): (Invariants, Tags),
    ) -> Self {
        let ((source, before), (target, after)) = (query.source, query.target);
        let mut history = History::new(terms);
        history.noalias = noalias_parameters(source.attributes_of(before))
            & noalias_parameters(target.attributes_of(after));
        let (choices, mut undef, whole_pointers, assumptions, values_at_cuts, globals) =
            <(_, UndefReads, _, _, _, _)>::default();
        undef.is_enabled = query.has_undef_arguments;
        Self {
            terms,
            query,
            source,
            target,
            functions: [before, after],
            setting,
            pairing,
            invariants,
            tags,
            objects: Objects::new(terms, source.attributes_of(before).null_is_valid()),
            history,
            choices,
            undef,
            probe_variables: [terms.variable(Provenance::WIDTH), terms.variable(64)],
            whole_pointers,
            foreign_pointers: Vec::new(),
            rewrites: Rewrites::default(),
            assumptions,
            claims: Vec::new(),
            sweeper: Sweeper::new(terms, 0),
            target_edges: Vec::new(),
            values_at_cuts,
            globals,
            observes_addresses: false,
            observed_by_target: Origins::NONE,
            sees_free: false,
            is_approximate: false,
            has_floats: false,
        }
    }

    /// The target must be encoded first.
    pub fn encode(&mut self, side: Side, arguments: &[Lanes<'t>]) -> Result<Behaviour<'t>> {
        let (terms, function, module) =
            (self.terms, self.functions[side as usize], [self.source, self.target][side as usize]);
        let (unwinding, behaviour, shapes, stack, cuts, globals, exposed, scope_instances) =
            Default::default();
        let (state, inherited_objects) = (State::at_entry(terms), self.objects.listed.len());
        let mut encoder = Encoder {
            terms,
            shared: self,
            module,
            side,
            state,
            unwinding,
            behaviour,
            shapes,
            stack,
            cuts,
            promoted: FxHashMap::default(),
            globals,
            inherited_objects,
            exposed,
            scope_instances,
        };
        let result = encoder.run(function, None, arguments.to_vec())?;
        let Encoder { state, unwinding: unwinds, mut behaviour, .. } = encoder;
        let returns = (!state.reach.is_never()).then(|| Arrival { state, values: vec![result] });
        let attributes = module.attributes_of(function);
        if side == Side::Source {
            behaviour.dereferenceable = self.assume_arguments(attributes, arguments);
        }
        Ok(Behaviour { returns, unwinds, noalias: noalias_parameters(attributes), ..behaviour })
    }

    /// LLVM takes a `dereferenceable` argument to stay so. That is taken over, unless a callee is
    /// known to free.
    fn assume_arguments(
        &mut self,
        attributes: AttrView,
        arguments: &[Lanes<'t>],
    ) -> Vec<Access<'t>> {
        let mut accesses = Vec::new();
        for (at, lanes) in arguments.iter().enumerate() {
            let (bytes, &[pointer]) =
                (attributes.dereferenceable_bytes(Position::Param(at), true), &lanes[..])
            else {
                continue;
            };
            let Some(&(object, extent)) =
                self.objects.asked.iter().find(|it| it.0 == pointer.provenance && bytes > 0)
            else {
                continue;
            };
            if !self.sees_free {
                self.assumptions.push(self.objects.survives(object, !self.no_calls().like(1)));
            }
            if attributes.param_has(at, AttrKind::Writable)
                || attributes.param_has(at, AttrKind::ByVal)
            {
                self.assumptions.push(self.objects.is_writable(object));
            }
            let (start, length) =
                (Place { object, offset: pointer.bits - extent.base }, extent.base.like(bytes));
            accesses.push(Access {
                reach: self.terms.bool(true),
                start,
                length,
                is_write: false,
                tag: Tag::NONE,
            });
        }
        accesses
    }

    pub fn probe(&self, origins: Origins) -> Place<'t> {
        let [object, offset] = self.probe_variables;
        Place { object: Provenance::any(origins.with_aliases(), object), offset }
    }

    pub fn read(
        &mut self,
        moment: Moment,
        place: Place<'t>,
        length: u32,
        tag: Tag,
    ) -> Result<Bytes<'t>> {
        self.history.read((&self.objects, &self.tags), moment, (place, length), tag)
    }

    pub(super) fn is_opaque(&self, side: Side, callee: GlobalId) -> bool {
        let in_source = || {
            if side == Side::Source {
                Some(callee)
            } else {
                globals::Key::of(self.target, callee).find(self.source)
            }
        };
        self.setting.has_opaque_callees
            && in_source().is_some_and(|id| self.query.opaque.contains(&id))
    }

    /// The two are read by the same LLVM, even if only one shows which that is.
    pub(super) fn shuffles_undef(&self) -> bool {
        self.source.dialect().shuffles_undef() || self.target.dialect().shuffles_undef()
    }

    pub fn no_calls(&self) -> Term<'t> {
        self.terms.int(COUNT_WIDTH, 0)
    }

    /// What holds whatever the inputs are.
    pub fn facts(&self) -> Result<Vec<Term<'t>>> {
        let mut facts = self.objects.facts(self.no_calls(), self.observes_addresses)?;
        facts.extend(&self.assumptions);
        let is_hidden = |it: &&Object| matches!(it.identity, Identity::Global { source: Some(id) } if self.query.hidden.contains(&id));
        for global in self.objects.listed.iter().filter(is_hidden) {
            self.terms.budget.charge(self.foreign_pointers.len() as u64)?;
            let stored = self.history.unknown_reads.iter().map(|it| it.2.provenances[0]);
            facts.extend(
                stored
                    .chain(self.foreign_pointers.iter().copied())
                    .map(|it| !it.is_same_object(global.provenance)),
            );
        }
        Ok(facts)
    }

    /// Fails if the two differ in something that is not modelled.
    pub fn check_alike(&self, sides: [&Behaviour<'t>; 2]) -> Result<()> {
        if !sides[1].in_ranges.iter().all(|it| sides[0].in_ranges.contains(it)) {
            return unmodelled("`inrange` that only the target has");
        }
        if sides[0].optimiser_queries != sides[1].optimiser_queries {
            return unmodelled("the answers of `llvm.objectsize` and `llvm.is.constant`");
        }
        // Two short-lived objects may share an address in the target and yet overlap in time
        // in the source, which then could not choose the same addresses.
        let risky = self.objects.locals().filter(|it| {
            matches!(it.identity, Identity::Local { is_lasting: false, is_paired: true, .. })
        });
        let risky: Origins =
            risky.map(|it| it.provenance.origins & self.observed_by_target).collect();
        let [old, new] =
            sides.map(|side| side.lifetime_markers.iter().filter(move |it| it.0.meets(risky)));
        match risky == Origins::NONE
            || risky.is_single()
            || old.clone().next().is_some() && old.eq(new)
        {
            true => Ok(()),
            false => unmodelled("the addresses of several allocas whose lifetimes have changed"),
        }
    }
}
