//! Runs the target against the record of the source. Each call that matches one of the
//! record gets the same answer, and the first that does not ends the run.

mod matching;

use irpad_ir::ApInt;
use irpad_ir::attributes::AttrKind;

use super::carry::forward;
use super::compare::{Matcher, Mismatch};
use super::effects::{Claims, Effects};
use super::ending::compare_endings;
use super::event::{Answer, Event, fill, fresh_object};
use super::execute::{Choosing, Launch, Meter, Outside, Run};
use super::library;
use super::pair::Pair;
use super::random::{Numbers, Random};
use super::record::Record;
use super::trial::{Trial, scalars};
use crate::bytes::filled;
use crate::stop::Outcome;
use crate::{Call, Choice, Machine, Pointer, Reason, Reply, Val, World};

pub struct Replay<'m> {
    pub run: Run<'m>,
    /// `None` also if the run could not be finished.
    pub mismatch: Option<Mismatch>,
    pub has_excused_nan: bool,
    /// The run was ended at a call that the record has no answer to.
    pub has_diverged: bool,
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
        Launch { pair, side, own_id: |it| it.target, trial, arguments, choosing, step_limit };
    let run = launch.run(&mut replayer, meter);
    let Replayer { ordered, done, mut matcher, mismatch, doubt, .. } = replayer;
    let has_diverged = mismatch.is_some();
    let mismatch = mismatch.or_else(|| {
        compare_endings(pair, trial, record, &ordered[done..], &run, &mut matcher).err()
    });
    let mismatch =
        mismatch.map(|it| Mismatch { doubt: it.doubt.or(doubt), script: script.to_vec(), ..it });
    Replay { run, mismatch, has_excused_nan: matcher.has_excused_nan, has_diverged }
}

struct Replayer<'a> {
    pair: &'a Pair<'a>,
    trial: &'a Trial,
    record: &'a Record<'a>,
    /// The source run's calls with side effects, and how many of them have been matched.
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

impl Replayer<'_> {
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
            ((self.pair.source.module, event.result_type), (machine.module, call.result_type));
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

    /// The result of a call that only the target makes. It depends on the arguments alone.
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
}

pub const LIBRARY: &str = "an optimiser may rewrite calls of library functions and intrinsics";
pub const LIMITED: &str = "calls with limited effects may be moved or dropped";
