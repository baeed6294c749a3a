//! Tries each delta pass at all of its sites, then at each half of them, and so on, and goes round
//! the passes until that gains nothing. Smaller parts are tried only once larger ones gain nothing,
//! so a large input costs a few candidates for each pass, and not one for each site.

use std::ops::{ControlFlow, Range};

use irpad_ir::{Diagnostic, Module, verify};
use irpad_passes::delta::{ARGUMENTS, DELTA_PASSES, DeltaPass, Pairing, RETURNED_VALUES};
use irpad_passes::{Care, parse_pipeline};
use rustc_hash::FxHashSet;

use super::judge::Judge;
use super::matching::{Matching, Place};
use super::{Case, Event, Reduction, Refusal, Task, Watcher};
use crate::Request;
use crate::checksum::CRC32;
use crate::text::without_bom;

/// Passes that shrink what no delta pass can, such as a value that goes through memory.
const CLEANUP_PASSES: [&str; 4] = ["sroa", "inline", "simplifycfg", "instcombine"];

/// They keep the meaning of both versions of a pair, and turn what they store into values to cut.
const PROMOTING_PASSES: [&str; 2] = ["mem2reg", "sroa"];

/// The search ends after so many rounds that change the case without making it smaller.
const MAX_IDLE_ROUNDS: u32 = 2;

/// Into how many parts the sites of a pass are cut at first, and by what factor that grows.
const FEW_PARTS: usize = 8;
/// Of the values at which a pair may return early, so many are tried in a round.
const MAX_JOINS: usize = 24;

/// `Break` once the watcher asks to stop.
type Flow<T = ()> = ControlFlow<(), T>;

pub struct Search<'a, 'j> {
    judge: Judge<'j>,
    task: &'a Task,
    watcher: Watcher<'a>,
    /// The last candidate that showed the problem, as it reads back. It may be a little larger than
    /// the best: an edit such as `ptr null` for `ptr %p` pays only later.
    case: Case,
    /// How many warnings reading it gave.
    warnings: usize,
    /// How often it has changed.
    moves: u64,
    /// Into how many parts the sites of a pass may be cut.
    max_parts: usize,
    /// The most sites that a pass has had in this round.
    most_sites: usize,
    best: Reduction,
    /// What stands at the top of each text.
    preamble: String,
    /// The length and checksum of each candidate so far. A clash costs only that candidate.
    seen: FxHashSet<(usize, u32)>,
}

impl<'a, 'j> Search<'a, 'j> {
    pub fn new(judge: Judge<'j>, task: &'a Task, watcher: Watcher<'a>) -> Self {
        let (case, best, preamble, seen) = Default::default();
        Self {
            judge,
            task,
            watcher,
            case,
            warnings: usize::MAX,
            moves: 0,
            max_parts: FEW_PARTS,
            most_sites: 0,
            best,
            preamble,
            seen,
        }
    }

    /// Makes the input the best, if it shows the problem. `diagnostics` is what reading `sources`
    /// gave.
    pub fn start(
        &mut self,
        sources: &[&[u8]],
        case: Case,
        diagnostics: &[Diagnostic],
    ) -> Result<(), Refusal> {
        self.preamble = sources.iter().find_map(|source| directives(source)).unwrap_or_default();
        if !self.adopt(&case) {
            let is_as_written = self.judge.holds(&case, sources[0], diagnostics);
            return Err(if is_as_written { Refusal::OnlyAsWritten } else { self.judge.refusal() });
        }
        self.best.original_size = match self.judge {
            Judge::Versions { whole, .. } => whole,
            _ => self.best.size,
        };
        Ok(())
    }

    pub fn finish(mut self) -> Reduction {
        let _ = self.rounds();
        self.best
    }

    fn rounds(&mut self) -> Flow {
        (self.watcher)(Event::Improved, &self.best)?;
        let mut idle_rounds = 0;
        while idle_rounds < MAX_IDLE_ROUNDS {
            let (size, moves) = (self.best.size, self.moves);
            self.most_sites = 0;
            self.round()?;
            let has_gained_much = self.best.size.instructions * 10 < size.instructions * 9;
            if self.most_sites > self.max_parts && !has_gained_much {
                self.max_parts *= FEW_PARTS;
                continue;
            }
            idle_rounds = match (self.best.size < size, self.moves > moves) {
                (true, _) => 0,
                (false, true) => idle_rounds + 1,
                (false, false) => MAX_IDLE_ROUNDS,
            };
        }
        Flow::Continue(())
    }

    fn round(&mut self) -> Flow {
        let (is_pair, size) = (matches!(self.judge, Judge::Versions { .. }), self.best.size);
        if !self.task.keep_pipeline {
            self.trim_pipeline()?;
        }
        if is_pair {
            self.judge.expect_joint_edits(true);
            self.run_passes(&PROMOTING_PASSES)?;
            self.return_early()?;
        }
        for pass in DELTA_PASSES {
            if !is_pair || pass.pairing != Pairing::Never {
                self.run_delta_pass(pass, is_pair)?;
            }
            if is_pair && pass.pairing == Pairing::Apart {
                self.run_delta_pass(pass, false)?;
            }
        }
        self.drop_types()?;
        let is_stuck = self.best.size == size && !is_pair;
        self.run_passes(if is_stuck { &CLEANUP_PASSES } else { &[] })
    }

    /// Returns a value that all of the difference goes through: with an argument in its place, the
    /// two no longer differ. Any other value may differ rightly, as in bits that nothing uses.
    fn return_early(&mut self) -> Flow {
        RETURNED_VALUES.name.clone_into(&mut self.best.trying);
        let base = self.case.clone();
        for places in Matching::of(&base.modules).joins.into_iter().take(MAX_JOINS) {
            (self.watcher)(Event::Trying, &self.best)?;
            let [cut, returned] =
                [ARGUMENTS, RETURNED_VALUES].map(|pass| edited(&base, &pass, &places));
            let is_shorter = returned.size(&[]).instructions < base.size(&[]).instructions;
            if is_shorter
                && is_valid(&cut)
                && !self.judge.finds_a_difference(&cut)
                && self.attempt(&returned)?
            {
                break;
            }
        }
        Flow::Continue(())
    }

    fn trim_pipeline(&mut self) -> Flow {
        "trimming the pipeline".clone_into(&mut self.best.trying);
        if self.case.pipeline.len() > 1
            && let Some((index, input)) = self.judge.failing_step_input(&self.case)
        {
            let pipeline = vec![self.case.pipeline[index].clone()];
            let alone = Case { modules: self.case.modules.clone(), pipeline };
            // Failing that, the earlier steps are needed only for what they make of the input.
            if !self.attempt(&alone)? {
                self.attempt(&Case { modules: vec![input], ..alone })?;
            }
        }
        bisect(self.case.pipeline.len(), usize::MAX, |range| {
            let mut case = self.case.clone();
            case.pipeline.drain(range);
            self.attempt(&case)
        })
    }

    fn run_delta_pass(&mut self, pass: &DeltaPass, is_joint: bool) -> Flow {
        pass.name.clone_into(&mut self.best.trying);
        self.judge.expect_joint_edits(is_joint);
        // Sites are ids, which hold for edits of this case but not for what is read back.
        let mut base = self.case.clone();
        let mut places = Vec::new();
        for (index, module) in base.modules.iter().enumerate() {
            (pass.run)(&mut module.clone(), &mut |site| {
                places.push((index, site));
                false
            });
        }
        let groups = match is_joint && !places.is_empty() {
            true => Matching::of(&base.modules).group(&places),
            false => places.into_iter().map(|place| vec![place]).collect(),
        };
        self.most_sites = self.most_sites.max(groups.len());
        bisect(groups.len(), self.max_parts, |range| {
            let case = edited(&base, pass, &groups[range].concat());
            let revisions = |case: &Case| case.modules.iter().map(Module::revision).sum::<u64>();
            if revisions(&case) == revisions(&base) {
                return Flow::Continue(true);
            }
            let is_kept = self.attempt(&case)?;
            if is_kept {
                base = case;
            }
            Flow::Continue(is_kept)
        })
    }

    /// The model never forgets a named type, so these go from the text.
    fn drop_types(&mut self) -> Flow {
        "dropping types".clone_into(&mut self.best.trying);
        for index in 0..self.case.modules.len() {
            let is_type = |line: &&str| line.starts_with('%');
            bisect(
                self.case.texts()[index].lines().filter(is_type).count(),
                usize::MAX,
                |range| {
                    let (mut texts, mut numbers) = (self.case.texts(), 0..);
                    let is_kept = |line: &&str| {
                        !is_type(line) || numbers.next().is_some_and(|n| !range.contains(&n))
                    };
                    texts[index] = texts[index].split_inclusive('\n').filter(is_kept).collect();
                    match read_back(&texts, &self.task.request) {
                        Some((case, _)) => {
                            self.attempt(&Case { modules: case.modules, ..self.case.clone() })
                        }
                        None => Flow::Continue(false),
                    }
                },
            )?;
        }
        Flow::Continue(())
    }

    fn run_passes(&mut self, passes: &[&str]) -> Flow {
        for pass in passes {
            self.best.trying = format!("running {pass}");
            let (mut case, steps) = (self.case.clone(), parse_pipeline(pass).expect("a pass"));
            for module in &mut case.modules {
                irpad_passes::run(module, &steps, Care::EachStep, &|| 0.0);
            }
            if case.size(&[]).instructions < self.case.size(&[]).instructions {
                self.attempt(&case)?;
            }
        }
        Flow::Continue(())
    }

    /// Goes on from `case`, if it is valid and shows the problem.
    fn attempt(&mut self, case: &Case) -> Flow<bool> {
        (self.watcher)(Event::Trying, &self.best)?;
        let size = self.best.size;
        let is_kept = is_valid(case) && self.adopt(case);
        if self.best.size < size {
            (self.watcher)(Event::Improved, &self.best)?;
        }
        Flow::Continue(is_kept)
    }

    fn adopt(&mut self, case: &Case) -> bool {
        let (texts, pipeline) = (case.texts(), case.pipeline_text());
        let (size, mut checksum) = (case.size(&texts), CRC32.digest());
        texts.iter().chain([&pipeline]).for_each(|text| checksum.update(text.as_bytes()));
        if !self.seen.insert((size.bytes, checksum.finalize())) {
            return false;
        }
        // Broken debug info is only a warning, but LLVM would drop it.
        let read = read_back(&texts, &self.task.request);
        let Some((mut read, diagnostics)) =
            read.filter(|(_, diagnostics)| diagnostics.len() <= self.warnings)
        else {
            return false;
        };
        read.pipeline.clone_from(&case.pipeline);
        self.best.candidates += 1;
        if !self.judge.holds(&read, texts[0].as_bytes(), &diagnostics) {
            return false;
        }
        if self.moves == 0 || size < self.best.size {
            let mut texts = texts.into_iter().map(|text| self.preamble.clone() + &text);
            self.best.source = texts.next().unwrap_or_default();
            (self.best.later_source, self.best.pipeline) = (texts.next(), pipeline);
            self.best.size = size;
        }
        (self.case, self.warnings, self.moves) = (read, diagnostics.len(), self.moves + 1);
        true
    }
}

fn edited(base: &Case, pass: &DeltaPass, places: &[Place]) -> Case {
    let (chosen, mut case) = (FxHashSet::from_iter(places), base.clone());
    for (index, module) in case.modules.iter_mut().enumerate() {
        (pass.run)(module, &mut |site| chosen.contains(&(index, site)));
    }
    case
}

fn is_valid(case: &Case) -> bool {
    !case.modules.iter().flat_map(verify).any(|diagnostic| diagnostic.is_error())
}

/// irpad's own comments at the top of a source, such as a log's doubt about a pair.
fn directives(source: &[u8]) -> Option<String> {
    let lines = without_bom(source).split_inclusive(|&byte| byte == b'\n');
    let ours: Vec<u8> =
        lines.take_while(|line| line.starts_with(b"; irpad-")).flatten().copied().collect();
    ours.ends_with(b"\n").then(|| String::from_utf8_lossy(&ours).into_owned())
}

/// Printed text is whole, so nothing is filled in.
pub fn read_back(texts: &[String], request: &Request) -> Option<(Case, Vec<Diagnostic>)> {
    let request = Request { fragment: false, ..request.clone() };
    Case::read(&texts.iter().map(String::as_bytes).collect::<Vec<_>>(), "", &request).ok()
}

/// Offers `0..count` to `remove`, and the halves of each range that it refuses, down to one of
/// `max_parts`. Later ranges come first:
/// users then go before what they use, and a removal shifts no index that is yet to come.
fn bisect(
    count: usize,
    max_parts: usize,
    mut remove: impl FnMut(Range<usize>) -> Flow<bool>,
) -> Flow {
    let mut pending = Vec::from_iter((count > 0).then_some(0..count));
    while let Some(range) = pending.pop() {
        if !remove(range.clone())? && range.len() > count.div_ceil(max_parts) {
            let middle = range.start + range.len() / 2;
            pending.extend([range.start..middle, middle..range.end]);
        }
    }
    Flow::Continue(())
}
