//! Calls of code that is not known.
//!
//! One that may write is an event, which the other function must have too. What it gives, what it
//! writes and whether it returns are uninterpreted functions of its place among the events. That is
//! sound because the target's callee gets arguments and memory that refine the source's, and so does
//! something that the source's could have done. One that cannot write is an uninterpreted function
//! of all that it can read, and may be dropped, moved or merged.

use irpad_ir::attributes::{AttrKind, AttrView, CaptureComponents, CaptureInfo, MemoryEffects};
use irpad_ir::{ModRef, Type};

use super::call_sites::SPECULATABLE;
use super::escapes::Escapes;
use super::state::{Arrival, State};
use super::{Encoder, Typed};
use crate::prove::budget::Result;
use crate::prove::memory::{Bytes, Change, Origins, Place, Provenance, Tag};
use crate::prove::scalar::{Lanes, Scalar};
use crate::prove::shape::{Cell, Kind, Shape};
use crate::prove::term::Term;

/// The attributes of a function that only its external calls can break.
pub const BROKEN_BY_CALLS: [AttrKind; 3] =
    [AttrKind::NoFree, AttrKind::NoRecurse, AttrKind::NoSync];
pub const EXCEPTION_WIDTH: u32 = 64;

/// What is known of a callee, or of an instruction that is treated as one.
pub struct Unknown<'t> {
    pub signature: Signature<'t>,
    /// `None` for what is not a call.
    pub attributes: Option<AttrView<'t>>,
    pub memory: MemoryEffects,
    /// Each with what may be done through it, and kept of it.
    pub arguments: Vec<(Typed<'t>, ModRef, CaptureInfo)>,
    pub result: Shape,
    pub result_type: Type,
    pub is_event: bool,
    pub may_unwind: bool,
    /// It is the C library's allocator.
    pub allocates: bool,
    /// The caller's frame, if it is a `tail` call.
    pub spared: Origins,
    /// The bytes that it writes before anything can read them, by argument.
    pub initialized: Vec<(usize, Place<'t>, Term<'t>)>,
    /// An object whose contents it discards.
    pub freed: Option<Provenance<'t>>,
    /// The locals that it knows only as arguments, and not by their addresses.
    pub lent: Vec<Provenance<'t>>,
}

/// What must agree between two calls for one to stand for the other.
pub struct Signature<'t> {
    /// `None` unless it is called by name.
    pub callee: Option<Provenance<'t>>,
    /// The contents of its `byval` arguments.
    pub copied: Vec<Bytes<'t>>,
    /// Its address, and then the arguments in the types of the source module.
    pub operands: Lanes<'t>,
    /// The types, the convention and the attributes that say how values are passed.
    pub interface: String,
    /// The attributes that limit the callee. The target's must be among the source's.
    pub limits: Vec<String>,
    pub tag: Tag,
}

pub struct Call<'t> {
    /// Just before it.
    pub state: State<'t>,
    /// How many accesses the function has made before it.
    pub accesses: usize,
    pub signature: Signature<'t>,
    pub is_event: bool,
    /// All that decides how it turns out.
    pub key: Term<'t>,
    /// The objects that it may access through its arguments, and what else it can reach.
    pub given: Vec<Provenance<'t>>,
    pub reached: Origins,
    pub initialized: Vec<(Place<'t>, Term<'t>)>,
    pub lent: Vec<Provenance<'t>>,
    /// `None` for what the interpreter does not take for a call.
    pub answer: Option<Answer<'t>>,
}

pub struct Answer<'t> {
    pub result: Lanes<'t>,
    pub result_type: Type,
    pub unwinds: Term<'t>,
    pub halts: Term<'t>,
    /// The first lane of each argument.
    pub arguments: Vec<Option<Scalar<'t>>>,
}

struct Oracle<'t> {
    name: String,
    key: Term<'t>,
}

impl<'t> Signature<'t> {
    /// Of an event that has no callee.
    pub fn of(interface: String, operands: Lanes<'t>) -> Self {
        Self {
            callee: None,
            copied: Vec::new(),
            operands,
            interface,
            limits: Vec::new(),
            tag: Tag::NONE,
        }
    }
}

impl Call<'_> {
    pub fn origins(&self) -> Origins {
        self.reached | self.given.iter().map(|it| it.origins).collect()
    }
}

impl<'t> Oracle<'t> {
    fn ask(&self, question: &str, width: u32) -> Term<'t> {
        self.key.terms.apply(&format!("{question} of {}", self.name), &[self.key], width)
    }

    fn result(&self, index: usize, cell: Cell, origins: Origins) -> Scalar<'t> {
        let ask = |part: &str, width| self.ask(&format!("{part} {index}"), width);
        let mut lane = Scalar::defined(ask("result", cell.width)).poisoned_if(ask("poison", 1));
        if matches!(cell.kind, Kind::Pointer { .. }) {
            lane.provenance = Provenance::any(origins, ask("object", Provenance::WIDTH));
        }
        lane
    }
}

impl<'t> Unknown<'t> {
    /// An event that is no call of code that could be seen.
    pub fn event(
        signature: Signature<'t>,
        memory: MemoryEffects,
        arguments: Vec<(Typed<'t>, ModRef, CaptureInfo)>,
        (result, result_type): (Shape, Type),
    ) -> Self {
        Self {
            signature,
            attributes: None,
            memory,
            arguments,
            result,
            result_type,
            is_event: true,
            may_unwind: false,
            allocates: false,
            spared: Origins::NONE,
            initialized: Vec::new(),
            freed: None,
            lent: Vec::new(),
        }
    }

    fn has(&self, kind: AttrKind) -> bool {
        self.attributes.is_some_and(|it| it.has(kind))
    }

    fn pointers(&self, wanted: impl Fn(ModRef, CaptureInfo) -> bool) -> Vec<Provenance<'t>> {
        let lanes =
            self.arguments.iter().filter(|it| wanted(it.1, it.2)).flat_map(|it| &it.0.lanes);
        let spare = |it: &Scalar<'t>| Provenance {
            origins: it.provenance.origins - self.spared,
            ..it.provenance
        };
        lanes.map(spare).filter(|it| it.origins != Origins::NONE).collect()
    }

    fn origins(&self, wanted: impl Fn(ModRef, CaptureInfo) -> bool) -> Origins {
        self.pointers(wanted).iter().map(|it| it.origins).collect()
    }
}

impl<'t> Encoder<'_, 't> {
    /// Gives the result in the shape that `unknown` has for it.
    pub(super) fn call_unknown(&mut self, unknown: Unknown<'t>) -> Result<Lanes<'t>> {
        self.terms.budget.charge(100)?;
        let returned = self.note_captures(&unknown);
        let (mut given, state) =
            (unknown.pointers(|access, _| !access.is_empty()), self.state.clone());
        let reaches = |access: bool, origins| {
            if access { (Origins::OUTSIDE | origins) - unknown.spared } else { Origins::NONE }
        };
        let reached = reaches(!unknown.memory.other().is_empty(), state.escapes.readable);
        let oracle = match unknown.is_event {
            true => Oracle { name: "event".into(), key: state.events },
            false => {
                self.pure_oracle(&unknown, reached | given.iter().map(|it| it.origins).collect())?
            }
        };
        let lane = |(at, cell)| oracle.result(at, cell, returned);
        let mut result: Lanes = unknown.result.lanes().enumerate().map(lane).collect();
        if unknown.is_event {
            let mut given = unknown.pointers(|access, _| access.writes());
            if let [pointer] = &mut result[..]
                && (unknown.allocates
                    || unknown.attributes.is_some_and(|it| it.result_has(AttrKind::NoAlias)))
            {
                let block = Provenance::allocated_by(state.events);
                pointer.provenance =
                    Provenance::select(pointer.bits.is_zero(), Provenance::null(self.terms), block);
                given.push(block);
            }
            self.state.events = state.events.plus(1);
            if unknown.attributes.map_or(unknown.memory.other().writes(), AttrView::may_free) {
                self.state.freeing_events = self.state.events;
            }
            let reached = reaches(unknown.memory.other().writes(), state.escapes.writable);
            let change = Change::Call {
                number: state.events,
                given,
                reached,
                stored: self.foreign_origins(),
                lent: unknown.lent.clone(),
            };
            self.change(change, unknown.signature.tag);
        }
        let (unwinds, halts) = self.follow_endings(&unknown, &oracle);
        let answer = unknown.attributes.map(|_| {
            let arguments =
                unknown.arguments.iter().map(|it| it.0.lanes.first().copied()).collect();
            Answer {
                result: result.clone(),
                result_type: unknown.result_type,
                unwinds,
                halts,
                arguments,
            }
        });
        let is_only_way = |&&(at, start, _): &&(usize, Place<'t>, Term<'t>)| {
            let others = unknown
                .arguments
                .iter()
                .enumerate()
                .filter(|it| it.0 != at && !it.1.1.is_empty())
                .flat_map(|it| &it.1.0.lanes);
            let (own, others) =
                (start.object.origins, reached | others.map(|it| it.provenance.origins).collect());
            !own.may_alias(others) || own.is_kept_apart(others, self.shared.history.noalias)
        };
        let freed = unknown
            .freed
            .map(|object| (Place { object, offset: self.terms.int(64, 0) }, self.terms.ones(64)));
        let initialized = unknown
            .initialized
            .iter()
            .filter(is_only_way)
            .map(|it| (it.1, it.2))
            .chain(freed)
            .collect();
        let Unknown { signature, is_event, lent, .. } = unknown;
        given.retain(|it| !lent.contains(it));
        self.behaviour.calls.push(Call {
            state,
            accesses: self.behaviour.accesses.len(),
            signature,
            is_event,
            key: oracle.key,
            given,
            reached,
            initialized,
            lent,
            answer,
        });
        Ok(result)
    }

    /// Gives the origins of a pointer that the callee returns.
    fn note_captures(&mut self, unknown: &Unknown<'t>) -> Origins {
        let returns_pointers =
            unknown.result.cells.iter().all(|it| matches!(it.kind, Kind::Pointer { .. }));
        let writes = unknown.memory.anywhere().writes();
        let kept = |components| {
            unknown.origins(|_, it| {
                writes && it.other.contains(components)
                    || !returns_pointers && it.anywhere().contains(components)
            })
        };
        let kept = Escapes {
            readable: kept(CaptureComponents::READ_PROVENANCE),
            writable: kept(CaptureComponents::PROVENANCE),
        };
        self.state.escapes = self.state.escapes.union(kept);
        self.escape_contents(unknown.origins(|access, _| !access.is_empty()));
        self.foreign_origins() | unknown.origins(|_, captures| captures.anywhere().has_provenance())
    }

    fn pure_oracle(&mut self, unknown: &Unknown<'t>, read: Origins) -> Result<Oracle<'t>> {
        let mut key: Vec<_> =
            unknown.signature.operands.iter().flat_map(|it| it.identity()).collect();
        key.extend(unknown.signature.copied.iter().flat_map(Bytes::parts));
        key.push(self.shared.history.version(self.state.memory, read)?);
        key.extend(unknown.memory.inaccessible().reads().then_some(self.state.events));
        Ok(Oracle { name: unknown.signature.interface.clone(), key: self.terms.join(key) })
    }

    /// Leaves the paths on which the callee does not come back. Gives that it unwinds, and that it
    /// ends the program or runs for ever.
    fn follow_endings(
        &mut self,
        callee: &Unknown<'t>,
        oracle: &Oracle<'t>,
    ) -> (Term<'t>, Term<'t>) {
        for kind in BROKEN_BY_CALLS {
            let keeps_it =
                callee.has(if kind == AttrKind::NoRecurse { AttrKind::NoCallback } else { kind });
            if self.any_activation_has(kind)
                && !keeps_it
                && !(callee.allocates && kind != AttrKind::NoSync)
            {
                self.undefined_if(oracle.ask(kind.keyword(), 1));
            }
        }
        let never = self.terms.bool(false);
        let is_total = callee.signature.interface.ends_with(SPECULATABLE);
        let Some(attributes) = callee.attributes.filter(|_| !is_total) else {
            return (never, never);
        };
        let mut unwinds = oracle.ask("unwinding", 1);
        let mut halts = oracle.ask("halting", 1);
        if !callee.may_unwind {
            self.undefined_if(std::mem::replace(&mut unwinds, never));
        }
        if !attributes.may_not_return() || self.any_activation_has(AttrKind::WillReturn) {
            self.undefined_if(std::mem::replace(&mut halts, never) & !unwinds);
        }
        halts &= !unwinds;
        let values = vec![vec![Scalar::defined(oracle.ask("status", 4))]];
        Arrival { state: self.state.only_if(halts), values }
            .join(&mut self.shared.history, &mut self.behaviour.halts);
        self.throw(unwinds, oracle.ask("exception", EXCEPTION_WIDTH));
        self.state.reach &= !unwinds & !halts;
        if attributes.has(AttrKind::NoReturn) {
            self.undefined_if(!never);
            self.state.reach = never;
        }
        (unwinds, halts)
    }
}
