//! Calls of functions whose code is not known.
//!
//! One that may write is an event, which the other function must have too. What it gives, what it
//! writes and whether it returns are uninterpreted functions of its place among the events. That is
//! sound because the target callee gets arguments and memory that refine the source's, and so does
//! something that the source could have done. One that cannot write is an uninterpreted function
//! of all that it can read, and may be dropped, moved or merged.

use irpad_ir::attributes::AttrKind;
use irpad_ir::{Body, GlobalId, Inst, Type};

use super::attributes::{Access, Attributed, Effects, Position};
use super::globals::Key;
use super::{Encoder, ProbedByte, Typed};
use crate::carrier::Carrier;
use crate::prove::budget::Result;
use crate::prove::choices::Side;
use crate::prove::memory::{Change, Provenance, Reach};
use crate::prove::scalar::{Lanes, Scalar};
use crate::prove::shape::{Cell, Kind, Shape};
use crate::prove::signature::{pack, unpack};
use crate::prove::term::Term;

/// How a call ends is in the two lowest bits of its exit_kind. The others tell exceptions and exit
/// statuses apart.
pub const EXIT_KIND_WIDTH: u32 = 4;
pub const RETURNS: u64 = 0;
const CONVERGENT: &str = " convergent";
const UNWINDS: u64 = 1;
const EXITS: u64 = 2;
const SPINS: u64 = 3;

/// The promises of a function that only its external calls can break.
pub const BROKEN_BY_CALLS: [AttrKind; 3] =
    [AttrKind::NoFree, AttrKind::NoRecurse, AttrKind::NoSync];

pub struct Call<'t> {
    pub reach: Term<'t>,
    /// How many events come before it; `None` if it is not one.
    pub number: Option<Term<'t>>,
    pub callee: Term<'t>,
    /// The types, the convention and the attributes that say how values are passed.
    pub interface: String,
    /// The target call may promise only what the source did.
    pub promises: Vec<String>,
    /// In the types of the source module.
    pub arguments: Lanes<'t>,
    /// `None` if the callee cannot look.
    pub memory: Option<ProbedByte<'t>>,
    pub result: Lanes<'t>,
    pub result_type: Type,
}

/// What decides how a call turns out.
struct Oracle<'t> {
    name: String,
    key: Vec<Term<'t>>,
}

impl<'t> Oracle<'t> {
    fn ask(&self, question: &str, width: u32) -> Term<'t> {
        self.key[0].terms.apply(&format!("{question} of {}", self.name), &self.key, width)
    }

    fn result(&self, index: usize, cell: Cell) -> Scalar<'t> {
        let ask = |part: &str, width| self.ask(&format!("{part} {index}"), width);
        let mut lane = Scalar::defined(ask("result", cell.width)).poisoned_if(ask("poison", 1));
        if matches!(cell.kind, Kind::Pointer { .. }) {
            lane.provenance = Provenance::any(Reach::Callees, |width| ask("object", width));
        }
        lane
    }
}

impl<'t> Encoder<'_, 't> {
    pub(super) fn external_call(
        &mut self,
        body: &Body,
        inst: Inst,
        callee_address: Scalar<'t>,
        arguments: &[Typed<'t>],
    ) -> Result<Lanes<'t>> {
        let site = self.module.call(body, inst).expect("a call").site;
        let callee = self.module.direct_callee(body, inst);
        let attributes = Attributed::new(self.module, callee, Some(site.attributes));
        let effects = attributes.effects().unwrap_or(Effects::ANY);
        let through = (0..arguments.len()).map(|index| attributes.access_through(index));
        let visible = through.fold(effects.accessible(), Access::or);
        self.terms.budget.charge(100)?;
        attributes.refuse_foreign(arguments.len())?;
        if visible != Access::default() && !self.restricted.parameters.is_empty() {
            self.ignore_promise("`noalias` beside calls that access memory")?;
        }
        self.demand(callee_address)?;
        let arguments = self.pass(attributes, arguments)?;
        let (mut call, result_shape, carrier) =
            self.describe(body, inst, attributes, callee_address, &arguments)?;

        let is_event = effects.anywhere().writes || attributes.has(AttrKind::Convergent);
        let oracle = if is_event {
            call.number = Some(self.state.calls);
            call.memory = (visible != Access::default()).then(|| self.probed_byte()).transpose()?;
            Oracle { name: "event".into(), key: vec![self.state.calls] }
        } else {
            self.pure_oracle(&call, visible.or(effects.inaccessible).reads)
        };
        self.state.calls = self.state.calls.plus(is_event.into());
        self.follow_exit(attributes, &oracle)?;
        if let Some(number) = call.number {
            self.apply_effects(attributes, effects, number, &arguments);
        }

        call.result =
            result_shape.lanes().enumerate().map(|(at, cell)| oracle.result(at, cell)).collect();
        let lanes =
            carrier.map_or_else(|| call.result.clone(), |carrier| pack(carrier, &call.result));
        self.behaviour.calls.push(call);
        self.with_attributes(attributes, Position::Result, Typed { ty: body.ty(inst), lanes })
    }

    /// The call as it would be in the source module, the shape of its result there, and what
    /// carries that here.
    fn describe(
        &mut self,
        body: &Body,
        inst: Inst,
        attributes: Attributed,
        callee_address: Scalar<'t>,
        arguments: &[Typed<'t>],
    ) -> Result<(Call<'t>, Shape, Option<Carrier>)> {
        let (module, source) = (self.module, self.shared.source);
        let site = module.call(body, inst).expect("a call").site;
        let original =
            self.original_of(module.direct_callee(body, inst)).map(|it| source.signature(it));
        let as_before = |old: Option<Type>, new: Type| {
            let carried =
                old.and_then(|old| Some((old, Carrier::between((source, old), (module, new))?)));
            match carried {
                Some((old, carrier)) => Ok((Shape::of(source, old)?, Some(carrier))),
                None => Ok((Shape::of(module, new)?, None)),
            }
        };
        let (result, result_carrier) = as_before(original.map(|it| it.result), body.ty(inst))?;
        let (mut shapes, mut lanes) = (Vec::new(), Vec::new());
        for (index, argument) in arguments.iter().enumerate() {
            let old = original.and_then(|it| it.params.get(index).copied());
            let (shape, carrier) = as_before(old, argument.ty)?;
            shapes.push(shape);
            lanes.extend(
                carrier.map_or_else(|| argument.lanes.clone(), |it| unpack(it, &argument.lanes)),
            );
        }
        let types: Vec<Type> = arguments.iter().map(|argument| argument.ty).collect();
        let abi = attributes.abi(body.ty(inst), &types);
        let fixed = module.types.signature(site.signature).map(|it| (it.params.len(), it.varargs));
        let convention = site.convention.map(|name| module.names.lossy(name));
        let mut interface = format!("{result:?} {shapes:?} {fixed:?} {convention:?} {abi:?}");
        self.terms.budget.charge(interface.len() as u64 / 4)?;

        let mut promises = attributes.promises(arguments.len());
        promises.extend(body.flags(inst).iter_names().map(|(name, _)| name.into()));
        // Threads meet at a convergent call, so each must stand for just one of the other side.
        let is_convergent = |call: &&Call| call.interface.ends_with(CONVERGENT);
        if attributes.has(AttrKind::Convergent) {
            let place = self.behaviour.calls.iter().filter(is_convergent).count();
            interface += &format!(" {place}{CONVERGENT}");
        }
        if self.promises_tail(site) && self.stack.len() == 1 {
            promises.push("tail".into());
        } else if self.promises_tail(site) {
            self.ignore_promise("`tail` in a callee beside allocas")?;
        }
        let call = Call {
            reach: self.state.reach,
            number: None,
            callee: callee_address.bits,
            interface,
            promises,
            arguments: lanes,
            memory: None,
            result: Vec::new(),
            result_type: body.ty(inst),
        };
        Ok((call, result, result_carrier))
    }

    /// The source module's declaration of a function that the target calls.
    fn original_of(&self, callee: Option<GlobalId>) -> Option<GlobalId> {
        let callee = callee.filter(|_| self.side == Side::Target)?;
        let original = Key::of(self.module, callee).find(self.shared.source)?;
        self.shared.source.global(original).as_function().map(|_| original)
    }

    /// Such a call may be undefined, so the target cannot add one.
    fn pure_oracle(&mut self, call: &Call<'t>, reads: bool) -> Oracle<'t> {
        let mut key = vec![call.callee];
        key.extend(call.arguments.iter().flat_map(|argument| argument.identity()));
        if reads {
            key.extend([self.state.calls, self.shared.history.version(self.state.memory)]);
        }
        let oracle = Oracle { name: format!("{} {:?}", call.interface, call.promises), key };
        self.undefined_if(oracle.ask("undefinedness", 1));
        oracle
    }

    /// Leaves the function if the callee does not come back, unless that is undefined.
    fn follow_exit(&mut self, callee: Attributed, oracle: &Oracle<'t>) -> Result<()> {
        for kind in BROKEN_BY_CALLS {
            if self.has_promised(kind) && !(callee.has(kind) && kind != AttrKind::NoRecurse) {
                self.undefined_if(oracle.ask(kind.keyword(), 1));
            }
        }
        let exit_kind = oracle.ask("exit_kind", EXIT_KIND_WIDTH);
        let is = |ending| exit_kind.extract(0, 2).equals(self.terms.int(2, ending));
        let promised = |kind| callee.has(kind) || self.has_promised(kind);
        let must_end = promised(AttrKind::WillReturn);
        let forbidden = [
            (RETURNS, callee.has(AttrKind::NoReturn)),
            (UNWINDS, promised(AttrKind::NoUnwind)),
            (EXITS, must_end),
            (SPINS, must_end || callee.has(AttrKind::MustProgress)),
        ];
        let is_forbidden = self.terms.any(forbidden.iter().filter(|it| it.1).map(|it| is(it.0)));
        let returns = match forbidden.map(|it| it.1) {
            [true, ..] => self.terms.bool(false),
            [_, true, true, true] => self.terms.bool(true),
            _ => is(RETURNS),
        };
        self.undefined_if(is_forbidden);
        self.exit(self.state.reach & !returns, exit_kind, Vec::new())?;
        self.state.reach &= returns;
        Ok(())
    }

    fn apply_effects(
        &mut self,
        callee: Attributed,
        effects: Effects,
        number: Term<'t>,
        arguments: &[Typed<'t>],
    ) {
        if effects.anywhere().writes && !callee.has(AttrKind::NoFree) {
            self.state.freeing_calls = self.state.calls;
        }
        if effects.accessible().writes {
            let written =
                arguments.iter().enumerate().filter(|it| callee.access_through(it.0).writes);
            let objects = written.flat_map(|(_, argument)| &argument.lanes).map(|it| it.provenance);
            let only = (!effects.other.writes).then(|| objects.collect());
            self.change(Change::Call { number, only });
        }
    }
}
