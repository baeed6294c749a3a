//! Runs the target against the record of the source. Each call that matches one of the record gets
//! the same answer, and the first that does not ends the run.

mod claims;
mod matching;

use irpad_ir::attributes::AttrKind;
use irpad_ir::{ApInt, GlobalId, Inst};

use super::carry::forward;
use super::compare::{Matcher, Mismatch};
use super::effects::Effects;
use super::ending::compare_endings;
use super::event::{Answer, Event, copies};
use super::execute::{Choosing, Launch, Meter, Outside, Run};
use super::library;
use super::pair::Pair;
use super::random::{Numbers, Random};
use super::record::Record;
use super::trial::Trial;
use crate::bytes::filled;
use crate::stop::Outcome;
use crate::{Byte, Call, Choice, Machine, Pointer, Reason, Reply, Val, World};

pub const LIBRARY: &str = "an optimiser may rewrite calls of library functions and intrinsics";
pub const LIMITED: &str = "calls with limited effects may be moved or dropped";

pub struct Replay<'m> {
    pub run: Run<'m>,
    /// `None` also if the run could not be finished.
    pub mismatch: Option<Mismatch>,
    pub has_excused_nan: bool,
    /// The run was ended at a call that the record has no answer to.
    pub has_diverged: bool,
    /// For each event of the record, the first call of the target that stood for it.
    pub places: Vec<Option<(GlobalId, Inst)>>,
}

pub fn replay<'m>(
    pair: &Pair<'m>,
    trial: &Trial,
    record: &Record,
    script: &[ApInt],
    step_limit: u64,
    meter: &mut Meter,
) -> Replay<'m> {
    let (source, side) = (&pair.source, &pair.target);
    let argument = |(index, value): (usize, &Val)| {
        let types = ((source.module, source.params()[index]), (side.module, side.params()[index]));
        forward(value, types.0, types.1, side.attributes.param_has(index, AttrKind::SignExt))
    };
    let arguments = trial.arguments.iter().enumerate().map(argument).collect();
    let made_nan = record.run.machine.choices.kinds.contains(&Choice::NanPayload);
    let mut replayer = Replayer {
        pair,
        trial,
        record,
        ordered: (0..record.events.len()).filter(|&at| !record.events[at].is_pure()).collect(),
        done: 0,
        epoch: 0,
        places: vec![None; record.events.len()],
        matcher: Matcher::new(pair, trial, made_nan),
        mismatch: None,
        doubt: None,
    };
    let launch =
        Launch { pair, side, trial, arguments, choosing: Choosing::Script(script), step_limit };
    let run = launch.run(&mut replayer, meter);
    let Replayer { ordered, done, places, mut matcher, mismatch, doubt, .. } = replayer;
    let has_diverged = mismatch.is_some();
    let missed: Vec<&Event> = ordered[done..].iter().map(|&at| &record.events[at]).collect();
    let mismatch = mismatch
        .or_else(|| compare_endings(pair, trial, record, &missed, &run, &mut matcher).err());
    let mismatch =
        mismatch.map(|it| Mismatch { doubt: it.doubt.or(doubt), script: script.to_vec(), ..it });
    Replay { run, mismatch, has_excused_nan: matcher.has_excused_nan, has_diverged, places }
}

struct Replayer<'a> {
    pair: &'a Pair<'a>,
    trial: &'a Trial,
    record: &'a Record<'a>,
    /// The record's calls with side effects, and how many of them have been matched.
    ordered: Vec<usize>,
    done: usize,
    epoch: usize,
    places: Vec<Option<(GlobalId, Inst)>>,
    matcher: Matcher<'a>,
    mismatch: Option<Mismatch>,
    doubt: Option<String>,
}

/// A call of the target, with what it may do and what it passes by value.
struct Attempt<'c> {
    call: &'c Call<'c>,
    effects: Effects,
    copies: Vec<(usize, Vec<Byte>)>,
}

impl Outside for Replayer<'_> {
    fn effects(&self) -> usize {
        self.done
    }

    fn has_halted(&self) -> bool {
        let last = self.ordered[..self.done].last();
        last.is_some_and(|&at| matches!(self.record.events[at].answer, Answer::Halt))
    }
}

impl World for Replayer<'_> {
    fn call(&mut self, machine: &mut Machine, call: &Call) -> Outcome<Reply> {
        if let Some(result) = library::run(machine, call)? {
            return Ok(Reply::Return(result));
        }
        machine.spend(20 + self.record.events.len() as u64 / 4)?;
        let effects = Effects::of(&self.pair.target, machine, call)?;
        let attempt = Attempt { call, effects, copies: copies(machine, call)? };
        let paired = self.matcher.pairing_count();
        match self.find_event(machine, &attempt)? {
            Ok(index) => {
                let event = &self.record.events[index];
                self.places[index].get_or_insert((call.caller, call.inst));
                let reply = self.act(machine, call, event);
                // A callee that keeps no address cannot tell if the next call gets the same slot.
                let kept = event.arguments.iter().zip(&event.effects.arguments);
                let kept =
                    kept.filter(|it| !it.1.1.anywhere().is_empty()).flat_map(|it| it.0.objects());
                let kept: Vec<_> = kept.collect();
                let forgotten: Vec<_> = event
                    .arguments
                    .iter()
                    .flat_map(Val::objects)
                    .filter(|id| !kept.contains(id))
                    .collect();
                self.matcher.unpair(paired, &forgotten);
                reply
            }
            Err(_) if self.is_free_to_add(machine, &attempt) => {
                self.invent(machine, &attempt).map(Reply::Return)
            }
            Err(mismatch) => {
                self.mismatch = Some(mismatch);
                Err(Reason::Abort.into())
            }
        }
    }
}

impl Replayer<'_> {
    fn act(&mut self, machine: &mut Machine, call: &Call, event: &Event) -> Outcome<Reply> {
        self.done += usize::from(!event.is_pure());
        self.epoch += usize::from(event.effects.writes_elsewhere());
        let types =
            ((self.pair.source.module, event.result_type), (machine.module, call.result_type));
        let reply = match event.answer {
            Answer::Value(ref value) => {
                let extends_sign = call.attributes(machine.module).result_has(AttrKind::SignExt);
                Reply::Return(forward(value, types.0, types.1, extends_sign))
            }
            Answer::Argument(index) => Reply::Return(call.arguments[index].clone()),
            Answer::Fresh(old, allocation) => {
                let new = allocation.make(machine, call.result_type)?;
                self.matcher.pointer(old, new).expect("neither object is paired yet");
                Reply::Return(Val::Pointer(new))
            }
            Answer::Unwind(exception) => Reply::Unwind(exception),
            Answer::Halt => return Err(Reason::Exit(0).into()),
        };
        for (start, bytes) in &event.writes {
            let size = bytes.len() as u64;
            machine.spend(size / 8)?;
            match self
                .matcher
                .counterpart(*start)
                .filter(|&it| machine.memory.is_dereferenceable(it, size))
            {
                Some(start) => machine.memory.write(start, size, false)?.copy_from_slice(bytes),
                None => {
                    self.doubt =
                        Some("a callee wrote to an allocation that only one side has".to_owned())
                }
            }
        }
        Ok(reply)
    }

    fn is_free_to_add(&self, machine: &Machine, Attempt { call, effects, .. }: &Attempt) -> bool {
        let is_speculatable = call.attributes(machine.module).has(AttrKind::Speculatable);
        self.pair.added_calls.is_some_and(|name| name.as_bytes() == call.name(machine.module))
            || is_speculatable && !effects.memory.anywhere().writes()
    }

    /// The result of a call that only the target makes. It depends on the arguments alone.
    fn invent(
        &mut self,
        machine: &Machine,
        Attempt { call, effects, .. }: &Attempt,
    ) -> Outcome<Val> {
        let module = machine.module;
        if effects.is_library
            && module.body(call.caller).is_some_and(|it| it.is_used(call.inst.into()))
        {
            self.doubt = Some(LIBRARY.to_owned());
        }
        let word = |scalar: &Val| if let Val::Bits(bits) = scalar { bits.low_word() } else { 0 };
        let words = call.arguments.iter().flat_map(Val::scalars).map(word).chain([self.trial.seed]);
        let mut numbers = Numbers::new(Random::from_words(words), &[], false);
        filled(module, call.result_type, &mut |ty| match module.types.address_space(ty) {
            Some(_) => Val::Pointer(Pointer::NULL),
            None => Val::Bits(numbers.scalar(module, ty)),
        })
    }
}
