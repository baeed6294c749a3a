//! Arguments that may be undef, exactly.
//!
//! A value that is computed from one stands for a set. Its terms hold a variable for each read of
//! the argument that it depends on, and each use of the value reads anew. The terms so grow with
//! the number of paths from the argument, which is why this is tried last.

use rustc_hash::FxHashMap;

use super::budget::Result;
use super::choices::{Choices, Side};
use super::scalar::{Lanes, Scalar};
use super::term::{Substitution, Term};

#[derive(Default)]
pub struct UndefReads<'t> {
    pub is_enabled: bool,
    /// Each variable that is read anew at every use, with the lane that it is a read of, and the
    /// side that made it.
    reads: FxHashMap<Term<'t>, (Term<'t>, Side)>,
    /// The reads that each term holds, as far as it has been asked.
    held: FxHashMap<Term<'t>, Vec<Term<'t>>>,
}

impl<'t> UndefReads<'t> {
    /// The lanes of an argument, each of which may be undef instead, and for each that it is.
    pub fn argument(
        &mut self,
        mut lanes: Lanes<'t>,
        may_be_undef: bool,
    ) -> (Lanes<'t>, Vec<Term<'t>>) {
        let flags = lanes.iter_mut().map(|lane| {
            let terms = lane.bits.terms;
            if !(self.is_enabled && may_be_undef) {
                return terms.bool(false);
            }
            let (is_undef, read) = (terms.variable(1), terms.variable(lane.bits.width()));
            self.reads.insert(read, (read, Side::Target));
            lane.bits = is_undef.select(read, lane.bits);
            is_undef
        });
        let flags = flags.collect();
        (lanes, flags)
    }

    /// What one use of a value sees.
    pub fn read(
        &mut self,
        choices: &mut Choices<'t>,
        side: Side,
        lanes: Lanes<'t>,
    ) -> Result<Lanes<'t>> {
        if self.reads.is_empty() {
            return Ok(lanes);
        }
        let reads = self.held_by(lanes.iter().flat_map(|lane| lane.parts()))?;
        let mut renewed = self.renew(choices, reads, Some(side));
        lanes.into_iter().map(|lane| lane.try_map(|term| renewed.apply(term))).collect()
    }

    /// The same of other reads on both sides. A target that gives a set where the source gives one
    /// value refines it at each read, but not at two.
    pub fn again(&mut self, choices: &mut Choices<'t>, condition: Term<'t>) -> Result<Term<'t>> {
        if self.reads.is_empty() {
            return Ok(condition);
        }
        let mut reads = self.held_by([condition])?;
        reads.sort_by_key(|read| self.reads[read].1 == Side::Source);
        self.renew(choices, reads, None).apply(condition)
    }

    /// Makes every use of a value that has just been read see the same.
    pub fn freeze(&mut self, lanes: &[Scalar<'t>]) -> Result<()> {
        for read in self.held_by(lanes.iter().flat_map(|lane| lane.parts()))? {
            self.reads.remove(&read);
        }
        Ok(())
    }

    pub fn are_in(&mut self, terms: &[Term<'t>]) -> Result<bool> {
        Ok(!self.held_by(terms.iter().copied())?.is_empty())
    }

    fn renew(
        &mut self,
        choices: &mut Choices<'t>,
        reads: Vec<Term<'t>>,
        side: Option<Side>,
    ) -> Substitution<'t> {
        Substitution::new(reads.into_iter().map(|old| {
            let (lane, own) = self.reads[&old];
            let new = choices.own(side.unwrap_or(own), "undef argument", &[lane], old.width());
            self.reads.insert(new, (lane, side.unwrap_or(own)));
            (old, new)
        }))
    }

    fn held_by(&mut self, roots: impl IntoIterator<Item = Term<'t>>) -> Result<Vec<Term<'t>>> {
        let mut all = Vec::new();
        for root in roots.into_iter().filter(|_| !self.reads.is_empty()) {
            let mut pending = vec![root];
            while let Some(&term) = pending.last() {
                let (node, waiting) = (term.node(), pending.len());
                pending.extend(node.operands().filter(|it| !self.held.contains_key(it)));
                if pending.len() == waiting {
                    let mut held = Vec::from_iter(self.reads.contains_key(&term).then_some(term));
                    node.operands().for_each(|it| add_new(&mut held, &self.held[&it]));
                    term.terms.budget.charge(2 + (held.len() * held.len()) as u64 / 16)?;
                    self.held.insert(term, held);
                    pending.pop();
                }
            }
            add_new(&mut all, &self.held[&root]);
        }
        all.retain(|read| self.reads.contains_key(read));
        Ok(all)
    }
}

fn add_new<'t>(all: &mut Vec<Term<'t>>, more: &[Term<'t>]) {
    let new: Vec<_> = more.iter().filter(|it| !all.contains(it)).collect();
    all.extend(new);
}
