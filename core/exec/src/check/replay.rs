//! Runs the later function against the record of the earlier. Each call that matches one of the
//! record gets the same answer, and the first that does not ends the run.

use irpad_ir::attributes::AttrKind;
use irpad_ir::{ApInt, Type};

use super::carry::{backward, corresponds, forward};
use super::compare::{Flaw, Matcher, Mismatch};
use super::effects::{Claims, Effects, Rights};
use super::ending::compare_endings;
use super::event::{Answer, Event, fill, fresh_object, rights_under};
use super::execute::{Choosing, Launch, Meter, Outside, Run};
use super::explain::{call_text, ending_text};
use super::library;
use super::pair::Pair;
use super::random::{Numbers, Random};
use super::record::Record;
use super::trial::{Trial, objects_in, scalars};
use crate::bytes::filled;
use crate::stop::Outcome;
use crate::{Call, Choice, Machine, Pointer, Reason, Reply, Val, World};

pub struct Replay<'m> {
    pub run: Run<'m>,
    /// `None` also if the run could not be finished.
    pub mismatch: Option<Mismatch>,
    pub has_excused_nan: bool,
}

pub fn replay<'m>(
    pair: &Pair<'m>,
    trial: &Trial,
    record: &Record,
    script: &[ApInt],
    step_limit: u64,
    meter: &mut Meter,
) -> Replay<'m> {
    let (earlier, side) = (&pair.earlier, &pair.later);
    let argument = |(index, value): (usize, &Val)| {
        let types =
            ((earlier.module, earlier.params()[index]), (side.module, side.params()[index]));
        forward(value, types.0, types.1, side.claims.param_has(index, AttrKind::SignExt))
    };
    let arguments = trial.arguments.iter().enumerate().map(argument).collect();
    let made_nan = record.run.machine.choices.kinds.contains(&Choice::NanPayload);
    let mut replayer = Replayer {
        pair,
        trial,
        record,
        ordered: record.events.iter().filter(|event| !event.is_pure()).collect(),
        done: 0,
        epoch: 0,
        matcher: Matcher::new(pair, trial, made_nan),
        mismatch: None,
        doubt: None,
    };
    let choosing = Choosing::Script(script);
    let launch =
        Launch { pair, side, own_id: |it| it.later, trial, arguments, choosing, step_limit };
    let run = launch.run(&mut replayer, meter);
    let Replayer { ordered, done, mut matcher, mismatch, doubt, .. } = replayer;
    let mismatch = mismatch.or_else(|| {
        compare_endings(pair, trial, record, &ordered[done..], &run, &mut matcher).err()
    });
    let mismatch = mismatch.map(|it| Mismatch { doubt: it.doubt.or(doubt), ..it });
    Replay { run, mismatch, has_excused_nan: matcher.has_excused_nan }
}

struct Replayer<'a> {
    pair: &'a Pair<'a>,
    trial: &'a Trial,
    record: &'a Record<'a>,
    /// The earlier run's calls with side effects, and how many of them have been matched.
    ordered: Vec<&'a Event>,
    done: usize,
    epoch: usize,
    matcher: Matcher<'a>,
    mismatch: Option<Mismatch>,
    doubt: Option<String>,
}

impl Outside for Replayer<'_> {
    fn effects(&self) -> usize {
        self.done
    }

    fn has_halted(&self) -> bool {
        self.ordered[..self.done].last().is_some_and(|event| matches!(event.answer, Answer::Halt))
    }
}

impl World for Replayer<'_> {
    fn call(&mut self, machine: &mut Machine, call: &Call) -> Outcome<Reply> {
        if let Some(result) = library::run(machine, call)? {
            return Ok(Reply::Return(result));
        }
        machine.spend(20 + self.record.events.len() as u64 / 4)?;
        let claims = Claims::of_call(machine.module, call);
        let result = match self.find_event(machine, call, claims)? {
            Ok(event) => self.act(machine, call, claims, event)?,
            Err(_) if self.is_free_to_add(machine, call, claims) => {
                self.invent(machine, call, claims)?
            }
            Err(mismatch) => {
                self.mismatch = Some(mismatch);
                return Err(Reason::Abort.into());
            }
        };
        Ok(Reply::Return(result))
    }
}

impl<'a> Replayer<'a> {
    fn find_event(
        &mut self,
        machine: &mut Machine,
        call: &Call,
        claims: Claims,
    ) -> Outcome<Result<&'a Event, Mismatch>> {
        let callee = self.pair.later.version.partner(call.callee);
        let is_pure =
            !claims.effects().intersects(Effects::WRITE) && !claims.has(AttrKind::NoReturn);
        let pure = self.record.events.iter().filter(|it| Some(it.callee) == callee && it.is_pure());
        let next = self.ordered.get(self.done).filter(|next| Some(next.callee) == callee);
        let candidates: Vec<&Event> = match next {
            Some(next) if is_pure => pure.chain([*next]).collect(),
            Some(next) => [*next].into_iter().chain(pure).collect(),
            None => pure.collect(),
        };
        let (mut matches, mut nearest) = (Vec::new(), None::<Mismatch>);
        for event in candidates {
            let mut matcher = self.matcher.clone();
            machine.spend(
                10 + event.seen.iter().map(|seen| seen.bytes.len() as u64 / 4).sum::<u64>(),
            )?;
            match self.compare_call(&mut matcher, machine, call, claims, event) {
                Ok(()) => matches.push((event, matcher)),
                // A call that may match one event is no difference for failing to match another.
                Err(other)
                    if nearest
                        .as_ref()
                        .is_none_or(|it| it.doubt.is_none() && other.doubt.is_some()) =>
                {
                    nearest = Some(other);
                }
                Err(_) => {}
            }
        }
        if matches.len() > 1 {
            let name = self.pair.later.version.name(call.callee);
            self.doubt = Some(format!("a call of {name} may stand for several earlier ones"));
            matches.sort_by_key(|(event, _)| event.arguments != call.arguments);
        }
        let Some((event, matcher)) = matches.into_iter().next() else {
            return Ok(Err(
                nearest.unwrap_or_else(|| self.unexpected(machine, call, claims, is_pure))
            ));
        };
        self.matcher = matcher;
        Ok(Ok(event))
    }

    fn compare_call(
        &self,
        matcher: &mut Matcher,
        machine: &Machine,
        call: &Call,
        claims: Claims,
        event: &Event,
    ) -> Result<(), Mismatch> {
        let (old, new) = (self.pair.earlier.module, machine.module);
        let between = |flaw: Flaw, earlier: &str, later: &str| {
            flaw.between(self.event_text(event) + earlier, self.call_text(call) + later)
        };
        let agree = |(&a, &b): (&Type, &Type)| corresponds((old, a), (new, b));
        if event.arguments.len() != call.arguments.len()
            || !event.argument_types.iter().zip(call.argument_types).all(agree)
            || !agree((&event.result_type, &call.result_type))
        {
            return Err(between(Flaw::Doubtful("the type of a call has changed"), "", ""));
        }
        let soften = |flaw: Flaw, is_number: bool| match flaw {
            Flaw::Certain if event.is_library => {
                let is_printed =
                    is_number && library::prints_its_numbers(new.global_name(call.callee));
                if is_printed { flaw } else { Flaw::Doubtful(LIBRARY) }
            }
            Flaw::Certain if !is_number && claims.first_param_with(AttrKind::ByVal).is_some() => {
                Flaw::Doubtful("a byval argument may be copied from anywhere")
            }
            Flaw::Certain if !event.is_pure() && !event.is_opaque() && self.ordered.len() > 1 => {
                Flaw::Doubtful(LIMITED)
            }
            _ => flaw,
        };
        // A number is blamed last, so that it is known to be printed under the same format.
        let mut numbers = Ok(());
        for (index, &ty) in event.argument_types.iter().enumerate() {
            let is_number = old.types.address_space(ty).is_none();
            let given =
                backward(&call.arguments[index], (old, ty), (new, call.argument_types[index]));
            let outcome = matcher.value(ty, &event.arguments[index], &given);
            let outcome = outcome.map_err(|flaw| between(soften(flaw, is_number), "", ""));
            if is_number { numbers = numbers.and(outcome) } else { outcome? }
        }
        for seen in &event.seen {
            if let Err(it) = matcher.object((seen.id, seen.address, &seen.bytes), &machine.memory) {
                let (earlier, later) =
                    (format!(" with {}", it.earlier), format!(" with {}", it.later));
                let outer = between(soften(Flaw::Certain, false), &earlier, &later);
                return Err(Mismatch { doubt: it.doubt.or(outer.doubt), ..outer });
            }
        }
        numbers?;
        if !event.sees_epoch(self.epoch) {
            return Err(between(
                soften(Flaw::Certain, false),
                "",
                " on the other side of a call that writes",
            ));
        }
        match self.added_promise(claims, event) {
            Some(what) => Err(between(
                Flaw::Certain,
                &format!(", which may {what}"),
                &format!(" and promises that it will not {what}"),
            )),
            None => Ok(()),
        }
    }

    /// Something that the callee was free to do, and is now said not to.
    fn added_promise(&self, claims: Claims, event: &Event) -> Option<&'static str> {
        let effects = claims.effects()
            & (self.pair.later.claims.effects() | Effects::ARGUMENTS | Effects::OTHER);
        let pointers = (0..event.arguments.len()).filter(|&at| {
            let is_writable = |id| self.trial.object(id).is_none_or(|object| object.is_writable);
            objects_in(&event.arguments[at]).into_iter().any(is_writable)
        });
        let lost_rights =
            pointers.map(|at| event.rights[at] - (claims.rights(at) & rights_under(effects)));
        let (lost_rights, lost) = (lost_rights.collect::<Rights>(), event.effects - effects);
        let promises = [
            (
                lost.intersects(Effects::WRITE_HIDDEN | Effects::WRITE_OTHER),
                "write to other memory",
            ),
            (lost.intersects(Effects::READ_HIDDEN | Effects::READ_OTHER), "read other memory"),
            (lost.contains(Effects::NOT_RETURN), "fail to return"),
            (lost_rights.contains(Rights::WRITE), "write through a pointer"),
            (lost_rights.contains(Rights::READ), "read through a pointer"),
            (lost_rights.contains(Rights::CAPTURE) && event.starts_epoch(), "capture a pointer"),
        ];
        // What an optimiser knows of the library, it may write down as attributes.
        promises.into_iter().find(|promise| promise.0 && !event.is_library).map(|promise| promise.1)
    }

    /// The mismatch of a call that no event could be.
    fn unexpected(
        &self,
        machine: &Machine,
        call: &Call,
        claims: Claims,
        is_pure: bool,
    ) -> Mismatch {
        let next = self.ordered.get(self.done).filter(|_| !is_pure);
        let is_library =
            library::is_known_to_optimisers(machine.module.global_name(call.callee), claims);
        let is_opaque =
            claims.effects().contains(Effects::HIDDEN) || claims.has(AttrKind::NoReturn);
        let flaw = match next {
            _ if is_library || next.is_some_and(|next| next.is_library) => Flaw::Doubtful(LIBRARY),
            Some(next) if !(next.is_opaque() && is_opaque) => Flaw::Doubtful(LIMITED),
            _ => Flaw::Certain,
        };
        let earlier = match next {
            Some(next) => self.event_text(next),
            None if is_pure => "makes no such call".to_owned(),
            None => ending_text(self.pair, self.trial, &self.pair.earlier, &self.record.run),
        };
        flaw.between(earlier, self.call_text(call))
    }

    fn act(
        &mut self,
        machine: &mut Machine,
        call: &Call,
        claims: Claims,
        event: &Event,
    ) -> Outcome<Val> {
        self.done += usize::from(!event.is_pure());
        self.epoch += usize::from(event.starts_epoch());
        for &(id, byte) in &event.fills {
            match self.matcher.twin(id) {
                Some(twin) => fill(machine, twin, byte)?,
                None => {
                    self.doubt =
                        Some("a callee wrote to an allocation that only one side has".to_owned())
                }
            }
        }
        let types =
            ((self.pair.earlier.module, event.result_type), (machine.module, call.result_type));
        Ok(match &event.answer {
            Answer::Value(value) => {
                forward(value, types.0, types.1, claims.result(AttrKind::SignExt).is_some())
            }
            Answer::Argument(index) => call.arguments[*index].clone(),
            Answer::Fresh(old, size) => {
                let new = fresh_object(machine, call.result_type, *size)?;
                self.matcher.pointer(*old, new).expect("neither object has a twin yet");
                Val::Pointer(new)
            }
            Answer::Halt => return Err(Reason::Exit(0).into()),
        })
    }

    fn is_free_to_add(&self, machine: &Machine, call: &Call, claims: Claims) -> bool {
        self.pair
            .added_calls
            .is_some_and(|name| name.as_bytes() == machine.module.global_name(call.callee))
            || claims.has(AttrKind::Speculatable) && !claims.effects().intersects(Effects::WRITE)
    }

    /// The result of a call that only the later code makes. It depends on the arguments alone.
    fn invent(&mut self, machine: &Machine, call: &Call, claims: Claims) -> Outcome<Val> {
        let module = machine.module;
        let is_used = module.body(call.caller).is_some_and(|body| body.is_used(call.inst.into()));
        if is_used && library::is_known_to_optimisers(module.global_name(call.callee), claims) {
            self.doubt = Some(LIBRARY.to_owned());
        }
        let word = |scalar: &Val| if let Val::Bits(bits) = scalar { bits.low_word() } else { 0 };
        let words = call.arguments.iter().flat_map(scalars).map(word).chain([self.trial.seed]);
        let mut numbers = Numbers::new(Random::from_words(words), &[]);
        filled(module, call.result_type, &mut |ty| match module.types.address_space(ty) {
            Some(_) => Val::Pointer(Pointer::NULL),
            None => Val::Bits(numbers.scalar(module, ty)),
        })
    }

    fn event_text(&self, event: &Event) -> String {
        let (pair, arguments) = (self.pair, (&event.argument_types[..], &event.arguments[..]));
        format!("calls {}", call_text(pair, self.trial, &pair.earlier, event.callee, arguments))
    }

    fn call_text(&self, call: &Call) -> String {
        let (pair, arguments) = (self.pair, (call.argument_types, call.arguments));
        format!("calls {}", call_text(pair, self.trial, &pair.later, call.callee, arguments))
    }
}

pub const LIBRARY: &str = "an optimiser may rewrite calls of library functions and intrinsics";
pub const LIMITED: &str = "calls with limited effects may be moved or dropped";
