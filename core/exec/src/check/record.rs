//! Runs the source, plays the unknown functions that it calls, and notes all of it.
//!
//! An unknown function does only what every attribute in sight allows. Doing less than it may can
//! hide a difference, but never invents one.

use irpad_ir::attributes::{AttrKind, Payload};
use irpad_ir::{Module, Type, Value};

use super::carry::is_same;
use super::effects::{Claims, Effects, Rights};
use super::event::{Answer, Event, Snapshot, fill, fresh_object, reachable, rights_under};
use super::execute::{Choosing, Launch, Meter, Outside, Run};
use super::library;
use super::pair::{Pair, SharedGlobal};
use super::random::{Numbers, Random};
use super::survey::Traits;
use super::trial::{Trial, objects_in, scalars};
use crate::bytes::{filled, width};
use crate::memory::Memory;
use crate::stop::{Outcome, undefined, unsupported};
use crate::{Call, Machine, ObjectId, Pointer, Reason, Reply, Val, World};

pub struct Record<'m> {
    pub run: Run<'m>,
    pub events: Vec<Event>,
    /// What each call gave, including those that are no event.
    pub results: Vec<Val>,
    /// Why an optimiser may know better than this run.
    pub doubt: Option<String>,
}

pub fn record<'m>(
    pair: &Pair<'m>,
    trial: &Trial,
    choosing: Choosing,
    step_limit: u64,
    meter: &mut Meter,
) -> Record<'m> {
    let is_poisoning = matches!(choosing, Choosing::Poison { .. });
    let (events, results, escaped, doubt) = Default::default();
    let mut recorder = Recorder {
        pair,
        trial,
        is_poisoning,
        events,
        results,
        escaped,
        doubt,
        effects: 0,
        epoch: 0,
    };
    let (side, arguments) = (&pair.source, trial.arguments.clone());
    let launch =
        Launch { pair, side, own_id: |it| it.source, trial, arguments, choosing, step_limit };
    let run = launch.run(&mut recorder, meter);
    Record { run, events: recorder.events, results: recorder.results, doubt: recorder.doubt }
}

struct Recorder<'a> {
    pair: &'a Pair<'a>,
    trial: &'a Trial,
    is_poisoning: bool,
    events: Vec<Event>,
    results: Vec<Val>,
    /// The objects that unknown functions may have kept a pointer to.
    escaped: Vec<ObjectId>,
    doubt: Option<String>,
    effects: usize,
    epoch: usize,
}

impl Outside for Recorder<'_> {
    fn effects(&self) -> usize {
        self.effects
    }

    fn has_halted(&self) -> bool {
        self.events.last().is_some_and(|event| matches!(event.answer, Answer::Halt))
    }
}

impl World for Recorder<'_> {
    fn call(&mut self, machine: &mut Machine, call: &Call) -> Outcome<Reply> {
        if let Some(result) = library::run(machine, call)? {
            self.results.push(result.clone());
            return Ok(Reply::Return(result));
        }
        machine.spend(20 + self.trial.objects.len() as u64 + self.events.len() as u64 / 4)?;
        let claims = Claims::of_call(machine.module, call);
        let mut event = self.observe(machine, call, claims)?;
        self.note_doubts(machine.module, call, &event);
        let mut random = Random::from_words([self.trial.seed, self.results.len() as u64]);
        event.answer = self.answer(machine, call, claims, &event, &mut random)?;
        if self.is_poisoning
            && event.is_pure()
            && !(event.seen.is_empty() && call.arguments.iter().all(Val::is_defined))
        {
            return unsupported("a result that may depend on a choice");
        }
        let repeats = |old: &&Event| {
            (old.callee, &old.arguments, &old.seen) == (event.callee, &event.arguments, &event.seen)
                && (old.is_pure() && event.is_pure() && old.sees_epoch(event.epoch))
                && old.result_type == event.result_type
        };
        let repeated = self.events.iter().find(repeats);
        let result = match &repeated.unwrap_or(&event).answer {
            Answer::Value(value) => Some(value.clone()),
            Answer::Argument(index) => Some(call.arguments[*index].clone()),
            Answer::Fresh(pointer, _) => Some(Val::Pointer(*pointer)),
            Answer::Halt => None,
        };
        if repeated.is_none() {
            self.act(machine, &mut event, &mut random)?;
            self.events.push(event);
        }
        self.results.extend(result.clone());
        result.map(Reply::Return).ok_or_else(|| Reason::Exit(0).into())
    }
}

impl Recorder<'_> {
    /// The event, as yet without an answer.
    fn observe(&self, machine: &mut Machine, call: &Call, claims: Claims) -> Outcome<Event> {
        let is_library =
            library::is_known_to_optimisers(machine.module.global_name(call.callee), claims);
        let is_local = |id: &ObjectId| self.trial.object(*id).is_none();
        let mut effects = self.pair.source.survey.effects;
        if call.arguments.iter().flat_map(objects_in).any(|id| is_local(&id)) {
            effects |= Effects::ARGUMENTS;
        }
        effects &= claims.effects();
        if is_library {
            effects -= Effects::OTHER;
        }
        let rights = |(index, argument): (usize, &Val)| {
            let own = objects_in(argument).into_iter().map(|id| self.rights_to(id));
            own.fold(claims.rights(index) & rights_under(effects), |all, one| all & one)
        };
        let rights: Vec<Rights> = call.arguments.iter().enumerate().map(rights).collect();
        let mut event = Event {
            callee: call.callee,
            is_library,
            effects,
            rights,
            arguments: call.arguments.to_vec(),
            argument_types: call.argument_types.to_vec(),
            seen: Vec::new(),
            epoch: self.epoch,
            result_type: call.result_type,
            answer: Answer::Halt,
            fills: Vec::new(),
        };
        for id in self.within_reach(&machine.memory, &event, Rights::READ, Effects::READ_OTHER) {
            let object = machine.memory.object(id).expect("a live object");
            let (address, bytes) = (object.address, object.bytes.clone());
            machine.spend(bytes.len() as u64 / 4)?;
            machine.memory.reserve(bytes.len() as u64)?;
            event.seen.push(Snapshot { id, address, bytes });
        }
        Ok(event)
    }

    /// The objects that the callee has a right to, through its arguments or with `other`.
    fn within_reach(
        &self,
        memory: &Memory,
        event: &Event,
        right: Rights,
        other: Effects,
    ) -> Vec<ObjectId> {
        let given = event.arguments.iter().zip(&event.rights).filter(|it| it.1.contains(right));
        let mut roots: Vec<_> = given.flat_map(|(argument, _)| objects_in(argument)).collect();
        let follows = event.effects.contains(other);
        if follows {
            let is_open = |&id: &ObjectId| {
                self.trial.objects[id.index()].is_writable
                    && self.rights_to(id).contains(Rights::ALIAS)
            };
            roots.extend(self.trial.ids().filter(is_open).chain(self.escaped.iter().copied()));
        }
        let mut found = reachable(memory, roots, follows);
        found.retain(|&id| self.rights_to(id).contains(right));
        found
    }

    /// What the source's own attributes leave its callees free to do with an object.
    fn rights_to(&self, id: ObjectId) -> Rights {
        let (source, mut rights) = (&self.pair.source, Rights::all());
        let Some(object) = self.trial.object(id) else { return rights };
        self.trial.arguments_into(id).for_each(|index| rights &= source.claims.rights(index));
        let is_one_sided = |it: &SharedGlobal| it.source.is_none() || it.target.is_none();
        let is_private = self.trial.global(self.pair, id).is_some_and(is_one_sided);
        rights.set(Rights::ALIAS, rights.contains(Rights::ALIAS) && !is_private);
        let allows = |effects| source.survey.effects.contains(effects);
        if !allows(Effects::READ_ARGUMENTS | Effects::READ_OTHER) && object.is_writable {
            rights -= Rights::READ;
        }
        if !allows(Effects::WRITE_ARGUMENTS | Effects::WRITE_OTHER) || !object.is_writable {
            rights -= Rights::WRITE;
        }
        rights
    }

    fn note_doubts(&mut self, module: &Module, call: &Call, event: &Event) {
        let name = self.pair.source.version.name(call.callee);
        let (signature, body) = (module.signature(call.callee), module.body(call.caller));
        let agree = |(&a, &b): (&Type, &Type)| is_same((module, a), (module, b));
        let convention = module.global(call.callee).as_function().and_then(|it| it.convention);
        let site = body.and_then(|body| module.call(body, call.inst)).map(|it| it.site);
        let fits = agree((&signature.result, &call.result_type))
            && signature.params.iter().zip(call.argument_types).all(agree)
            && (signature.varargs || signature.params.len() == call.arguments.len())
            && site.is_some_and(|site| site.convention == convention);
        if !fits {
            self.doubt.get_or_insert_with(|| format!("the source calls {name} as another type"));
        }
        let is_suspect = |it: &Val| !it.is_defined() || *it == Val::Pointer(Pointer::NULL);
        if event.is_library && call.arguments.iter().any(is_suspect) {
            self.doubt.get_or_insert_with(|| format!("{name} may be undefined on poison or null"));
        }
        if event.is_library && body.is_some_and(|body| body.is_used(Value::Inst(call.inst))) {
            self.doubt.get_or_insert_with(|| format!("what {name} returns is not modelled"));
        }
    }

    fn answer(
        &self,
        machine: &mut Machine,
        call: &Call,
        claims: Claims,
        event: &Event,
        random: &mut Random,
    ) -> Outcome<Answer> {
        let (module, ty) = (machine.module, call.result_type);
        let may_halt = event.effects.contains(Effects::NOT_RETURN);
        if claims.has(AttrKind::NoReturn) && !may_halt {
            return undefined("a noreturn function is called where all must return");
        }
        let is_due =
            self.effects >= self.trial.last_call && event.effects.contains(Effects::HIDDEN);
        if claims.has(AttrKind::NoReturn) || may_halt && is_due && !event.is_library {
            return Ok(Answer::Halt);
        }
        let returned = claims.first_param_with(AttrKind::Returned);
        if let Some(index) = returned.filter(|&at| call.argument_types.get(at) == Some(&ty)) {
            return Ok(Answer::Argument(index));
        }
        if claims.result(AttrKind::NoAlias).is_some() && module.types.address_space(ty).is_some() {
            let size = match claims.result(AttrKind::Dereferenceable) {
                Some(Payload::Int(bytes)) => bytes,
                _ => 128,
            };
            return Ok(Answer::Fresh(fresh_object(machine, ty, size)?, size));
        }
        let scripted = self.trial.call_results.get(self.results.len());
        if let Some(value) = scripted.filter(|value| self.is_of_type(module, value, ty)) {
            return Ok(Answer::Value(value.clone()));
        }
        let has_poison = claims.result(AttrKind::NoUndef).is_none() && random.one_in(12);
        let mut numbers = Numbers::new(Random(random.word()), &self.pair.source.survey.constants);
        let mut scalar = |ty| match module.types.address_space(ty) {
            _ if has_poison && random.one_in(2) => Val::Poison,
            Some(space) => Val::Pointer(self.any_pointer(space, random)),
            None => Val::Bits(numbers.scalar(module, ty)),
        };
        filled(module, ty, &mut scalar).map(Answer::Value)
    }

    fn is_of_type(&self, module: &Module, value: &Val, ty: Type) -> bool {
        let blank = filled(module, ty, &mut |ty| match module.types.address_space(ty) {
            Some(_) => Val::Pointer(Pointer::NULL),
            None => Val::int(width(module, ty), 0),
        });
        let is_like = |(a, b): (&Val, &Val)| match (a, b) {
            (Val::Bits(a), Val::Bits(b)) => a.width() == b.width(),
            (Val::Pointer(a), Val::Pointer(_)) => {
                a.object.is_none_or(|id| self.trial.object(id).is_some())
            }
            _ => *a == Val::Poison,
        };
        blank.is_ok_and(|blank| {
            let (own, wanted) = (scalars(value), scalars(&blank));
            (own.len(), value.lanes().len()) == (wanted.len(), blank.lanes().len())
                && matches!(value, Val::List(_)) == matches!(blank, Val::List(_))
                && own.into_iter().zip(wanted).all(is_like)
        })
    }

    /// It keeps clear of the arguments' objects if promises about those have to be checked.
    fn any_pointer(&self, space: u32, random: &mut Random) -> Pointer {
        let sides = [&self.pair.source, &self.pair.target];
        let spares_arguments = sides.iter().any(|side| side.claims.restrict_anything());
        let suits = |&id: &ObjectId| {
            let object = &self.trial.objects[id.index()];
            object.space == space
                && object.global.is_none()
                && !(spares_arguments && self.trial.arguments_into(id).next().is_some())
        };
        let candidates: Vec<_> = self.trial.ids().filter(suits).collect();
        let Some(&id) = random.pick(&candidates).filter(|_| !random.one_in(6)) else {
            return Pointer::NULL;
        };
        let start = Pointer { object: Some(id), address: self.trial.objects[id.index()].address };
        start.offset(
            random
                .among([0, 0, 0, 0, 0, 0, 1, 4])
                .min(self.trial.objects[id.index()].size(self.pair)),
        )
    }

    /// Writes to memory, and keeps the pointers that it may.
    fn act(
        &mut self,
        machine: &mut Machine,
        event: &mut Event,
        random: &mut Random,
    ) -> Outcome<()> {
        let is_still =
            event.is_library || self.pair.source.survey.traits.contains(Traits::FIXES_MEMORY);
        for id in self.within_reach(&machine.memory, event, Rights::WRITE, Effects::WRITE_OTHER) {
            if self.trial.callees_write && !is_still && !random.one_in(3) {
                let byte = random.among([0, 1, 2, 0x7f, 0x80, 0xff]);
                fill(machine, id, byte)?;
                event.fills.push((id, byte));
                if self.trial.object(id).is_none() {
                    let name = self.pair.source.version.name(event.callee);
                    self.doubt.get_or_insert_with(|| {
                        format!("the two disagree if {name} writes to an allocation of its caller")
                    });
                }
            }
        }
        for (argument, rights) in event.arguments.iter().zip(&event.rights) {
            for id in objects_in(argument) {
                if rights.contains(Rights::CAPTURE)
                    && event.starts_epoch()
                    && !self.escaped.contains(&id)
                {
                    self.escaped.push(id);
                }
            }
        }
        self.effects += usize::from(!event.is_pure());
        self.epoch += usize::from(event.starts_epoch());
        Ok(())
    }
}
