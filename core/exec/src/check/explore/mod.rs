//! Makes trials by running the source, and choosing each input only when the run asks for it.
//!
//! Memory grows as pointers are followed, so the source is defined on most trials. A trial is a
//! function of its [`Seed`]. Seeds that get somewhere new are kept and varied, so that deep code is
//! reached one branch at a time.

mod calls;
mod hints;
mod memory;
mod values;

use irpad_ir::attributes::AttrKind;
use irpad_ir::{ApInt, GlobalId, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use self::hints::Hints;
use self::memory::Buffer;
use super::effects::Escapes;
use super::execute::{Choosing, Launch, Meter, Run};
use super::observe::Milestone;
use super::pair::Pair;
use super::random::{Numbers, Random};
use super::trial::{Response, Trial};
use crate::stop::Outcome;
use crate::{Byte, Callee, Pointer, Reason, Val};

/// The seeds that are kept, and the last decisions of each that may be varied.
const MAX_SEEDS: usize = 256;
const MAX_DECISIONS: usize = 128;

/// Where a value is decided: a parameter, or the instruction that gives it.
type Site = (GlobalId, Value);

#[derive(Clone, Default)]
struct Seed {
    number: u64,
    /// What makes a decision come out otherwise than the number alone would.
    salts: FxHashMap<u64, u64>,
    /// The decisions of its run, in order.
    decisions: Vec<u64>,
}

pub struct Fuzzer<'a> {
    pair: &'a Pair<'a>,
    constants: Vec<ApInt>,
    hints: Hints,
    corpus: Vec<Seed>,
    /// What has been reached at all, and by a run that was defined.
    reached: [FxHashSet<Milestone>; 2],
    random: Random,
    count: u64,
    /// Whether arguments may be undef.
    pub has_undef: bool,
}

/// What holds for all the decisions of one trial.
struct Style {
    /// Pointers may be null or misaligned for no reason.
    is_rough: bool,
    shares_objects: bool,
    has_poison: bool,
    has_undef: bool,
    /// Unknown functions write to more than their caller's allocas.
    callees_write: bool,
}

struct Explorer<'a> {
    pair: &'a Pair<'a>,
    hints: &'a mut Hints,
    seed: Seed,
    style: Style,
    numbers: Numbers<'a>,
    counts: FxHashMap<Site, u64>,
    trial: Trial,
    buffers: Vec<Buffer>,
    next_address: u64,
    /// How many of the trial's objects the machine has.
    placed: usize,
    /// What each pending byte has turned out to be.
    decided: Vec<Option<Byte>>,
    drawn_pointers: Vec<(u32, Pointer)>,
    escapes: Escapes,
    /// The calls that read no memory, which give the same again.
    results: Vec<(Callee, Vec<Val>, Val)>,
    /// The last call that could have ended the program.
    last_exit: Option<usize>,
}

impl<'a> Fuzzer<'a> {
    pub fn new(pair: &'a Pair<'a>) -> Self {
        let constants =
            [&pair.source, &pair.target].map(|side| &side.summary.constants[..]).concat();
        let (hints, corpus, reached) = Default::default();
        Self {
            pair,
            constants,
            hints,
            corpus,
            reached,
            random: Random(0),
            count: 0,
            has_undef: false,
        }
    }

    /// Fails with the reason why the source's run is of no use.
    pub fn next(&mut self, step_limit: u64, meter: &mut Meter) -> Outcome<Trial> {
        let seed = self.next_seed();
        let mut random = Random::from_words([seed.number]);
        let style = Style {
            is_rough: random.one_in(4),
            shares_objects: random.one_in(3),
            has_poison: random.one_in(5),
            has_undef: self.has_undef,
            callees_write: random.one_in(2),
        };
        let is_modest =
            random.one_in(if self.pair.source.summary.loaded_types.is_empty() { 4 } else { 2 });
        let (counts, buffers, decided, drawn_pointers, escapes, results) = Default::default();
        let mut explorer = Explorer {
            pair: self.pair,
            hints: &mut self.hints,
            trial: Trial { seed: seed.number, ..Trial::default() },
            seed,
            style,
            numbers: Numbers::new(random, &self.constants, is_modest),
            counts,
            buffers,
            next_address: 0,
            placed: 0,
            decided,
            drawn_pointers,
            escapes,
            results,
            last_exit: None,
        };
        let run = explorer.run(step_limit, meter)?;
        let failure = run
            .reason()
            .filter(|it| !matches!(it, Reason::Exit(_) | Reason::Abort | Reason::Unwind(_)));
        let last_exit = explorer.last_exit;
        let (mut seed, mut trial) = explorer.finish(&run);
        meter.spend(trial.cost() + run.observed.coverage.len() as u64 / 2);

        let kinds = &mut self.reached[..if failure.is_some() { 1 } else { 2 }];
        let before: usize = kinds.iter().map(FxHashSet::len).sum();
        kinds.iter_mut().for_each(|all| all.extend(&run.observed.coverage));
        if kinds.iter().map(FxHashSet::len).sum::<usize>() > before && self.corpus.len() < MAX_SEEDS
        {
            seed.decisions.drain(..seed.decisions.len().saturating_sub(MAX_DECISIONS));
            self.corpus.push(seed);
        }
        match (failure, last_exit) {
            (None, _) => {}
            // Whatever went wrong after it, the run is a good one up to a call that does not return.
            (Some(Reason::Undefined(_) | Reason::Unsupported(_)), Some(call)) => {
                trial.calls.truncate(call + 1);
                trial.calls[call].response = Response::Halt;
            }
            (Some(reason), _) => return Err(reason.clone().into()),
        }
        Ok(trial)
    }

    /// A new one, or a kept one with a few decisions made again. Late seeds and late decisions
    /// are the likeliest to lead further.
    fn next_seed(&mut self) -> Seed {
        self.count += 1;
        let (random, corpus) = (&mut self.random, &self.corpus);
        let late = |random: &mut Random, count: usize| {
            let reach = random.among([2, 8, u64::MAX]).min(count as u64);
            count - 1 - random.below(reach) as usize
        };
        if corpus.len() < 2 || random.one_in(2) {
            return Seed { number: self.count, ..Seed::default() };
        }
        let mut seed = corpus[late(random, corpus.len())].clone();
        let decisions = std::mem::take(&mut seed.decisions);
        for _ in 0..random.among([1, 1, 2, 3, 6]).min(decisions.len()) {
            seed.salts.insert(decisions[late(random, decisions.len())], random.word());
        }
        seed
    }
}

impl<'a> Explorer<'a> {
    fn run(&mut self, step_limit: u64, meter: &mut Meter) -> Outcome<Run<'a>> {
        self.place_globals()?;
        for (index, &ty) in self.pair.source.params().iter().enumerate() {
            let value = self.argument(index, ty)?;
            self.trial.arguments.push(value);
        }
        let start = self.trial.clone();
        self.placed = start.objects.len();
        Ok(Launch::of_source(self.pair, &start, Choosing::Script(&[]), step_limit).run(self, meter))
    }

    /// Starts the random numbers of the next decision at a site.
    fn decide_at(&mut self, site: Site) {
        let count = self.counts.entry(site).or_default();
        *count += 1;
        let place = match site.1 {
            Value::Inst(inst) => irpad_ir::Id::index(inst) as u64,
            Value::Param(index) => !u64::from(index),
            _ => u64::MAX / 2,
        };
        let key = Random::from_words([irpad_ir::Id::index(site.0) as u64, place, *count]).word();
        self.seed.decisions.push(key);
        let salt = self.seed.salts.get(&key).copied().unwrap_or(0);
        self.numbers.random = Random::from_words([self.seed.number, key, salt]);
    }

    fn random(&mut self) -> &mut Random {
        &mut self.numbers.random
    }

    /// Gives a value to each byte that was never read.
    fn finish(self, run: &Run) -> (Seed, Trial) {
        let Self { pair, seed, mut trial, decided, .. } = self;
        let mut random = Random::from_words([seed.number, 1]);
        let written = trial.calls.iter_mut().flat_map(|call| &mut call.writes).map(|it| &mut it.1);
        let held = trial.objects.iter_mut().filter_map(|object| object.bytes.as_mut());
        for byte in held.chain(written).flatten() {
            let known = byte.pending_number().map_or(Some(*byte), |number| decided[number]);
            *byte = known.unwrap_or_else(|| match random.word() as u8 {
                0..32 if self.style.has_poison => Byte::POISON,
                bits => bits.into(),
            });
        }
        // With nothing to spare, any write that only the target makes is undefined.
        if seed.number % 8 == 3 && trial.calls.is_empty() {
            let written: FxHashSet<_> = run
                .observed
                .touches()
                .filter(|it| it.is_write)
                .map(|it| it.pointer.object)
                .collect();
            for id in trial.ids().filter(|&id| !written.contains(&Some(id))) {
                let is_promised = |at| {
                    [AttrKind::Writable, AttrKind::StructRet]
                        .into_iter()
                        .any(|kind| pair.source.attributes.param_has(at, kind))
                };
                if trial.objects[id.index()].global.is_none()
                    && !trial.arguments_into(id).any(is_promised)
                {
                    trial.objects[id.index()].is_writable = false;
                }
            }
        }
        (seed, trial)
    }
}
