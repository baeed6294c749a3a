//! The runs of passes that banners tell of, and which of them no dump has shown the outcome of.

use rustc_hash::{FxHashMap, FxHashSet};

use super::banner::{self, Unit};
use super::dump::Dump;
use super::store::{Store, Text};
use super::words::global_name;

#[derive(Clone)]
pub struct Run {
    /// Its place among all the runs.
    number: usize,
    pub pass: String,
    /// The names of the functions that it ran on; none if it may have touched any.
    pub functions: Vec<Text>,
    pub reach: Reach,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Loop,
    Function,
    Component,
    Module,
}

#[derive(Default)]
pub struct Runs {
    count: usize,
    /// The function of the last run that had one, which is where a nameless loop is.
    latest: Option<Text>,
    unseen: FxHashMap<Text, Vec<Run>>,
    unseen_anywhere: Vec<Run>,
    /// The functions that an unseen run may have given other attributes or parameters.
    outdated: FxHashSet<Text>,
}

impl Run {
    pub fn is_interprocedural(&self) -> bool {
        matches!(self.reach, Reach::Component | Reach::Module)
    }
}

impl Runs {
    pub fn count(&self) -> usize {
        self.count
    }

    /// The run that a banner and its dump tell of.
    pub fn next(&mut self, pass: String, unit: &Unit, dump: &Dump, store: &mut Store) -> Run {
        let shown = match dump {
            Dump::Functions(all) => all.iter().filter_map(|&it| store.keep_name_of(it)).collect(),
            _ => Vec::new(),
        };
        let mut named = |name: &String| store.keep(&global_name(name));
        let in_latest = (Reach::Loop, Vec::from_iter(self.latest));
        let (reach, functions) = match (unit, dump) {
            (Unit::Loop(Some(name)), _) => (Reach::Loop, vec![named(name)]),
            (Unit::Loop(None), _) | (_, Dump::Loop) => in_latest,
            (Unit::Component(_), Dump::Functions(_)) => (Reach::Component, shown),
            (Unit::Component(names), _) => (Reach::Component, names.iter().map(named).collect()),
            (Unit::Unstated, Dump::Functions(_)) if banner::is_interprocedural(&pass) => {
                (Reach::Component, shown)
            }
            (Unit::Unstated | Unit::Function(_), Dump::Functions(_)) => (Reach::Function, shown),
            (Unit::Function(name), _) => (Reach::Function, vec![named(name)]),
            // A pass that deletes its loop has no unit left to name.
            (Unit::Unstated, Dump::Nothing | Dump::Foreign) if pass.contains("Loop") => in_latest,
            _ => (Reach::Module, Vec::new()),
        };
        self.latest = functions.last().copied().or(self.latest);
        Run { number: self.count, pass, functions, reach }
    }

    pub fn begin(&mut self, run: Run) {
        self.count += 1;
        for &function in &run.functions {
            self.unseen.entry(function).or_default().push(run.clone());
            self.outdated.extend(run.is_interprocedural().then_some(function));
        }
        if run.functions.is_empty() {
            self.unseen_anywhere.push(run);
        }
    }

    /// The last run, which was on these functions, turns out to have changed nothing.
    pub fn withdraw(&mut self, functions: &[Text]) {
        let is_last = |run: &mut Run| run.number + 1 == self.count;
        self.unseen_anywhere.pop_if(is_last);
        for function in functions {
            self.unseen.get_mut(function).and_then(|runs| runs.pop_if(is_last));
            self.outdated.remove(function);
        }
    }

    /// The runs that a dump of this function shows, which was last shown after `since` runs.
    pub fn take_for(&mut self, function: Text, since: usize) -> Vec<Run> {
        self.outdated.remove(&function);
        let first = self.unseen_anywhere.partition_point(|run| run.number < since);
        let mut runs = self.unseen.remove(&function).unwrap_or_default();
        runs.extend_from_slice(&self.unseen_anywhere[first..]);
        runs
    }

    /// The runs that a dump of the module shows.
    pub fn take_all(&mut self) -> Vec<Run> {
        self.outdated.clear();
        let mut runs = std::mem::take(&mut self.unseen_anywhere);
        runs.extend(self.unseen.drain().flat_map(|(_, runs)| runs));
        runs
    }

    pub fn has_unseen(&self, function: Text) -> bool {
        self.unseen.contains_key(&function)
    }

    pub fn last_unseen(&self) -> Option<&Run> {
        self.unseen.values().flatten().chain(&self.unseen_anywhere).max_by_key(|run| run.number)
    }

    /// Whether an unseen run may have changed what other functions rely on.
    pub fn is_context_outdated(&self) -> bool {
        !self.outdated.is_empty() || self.unseen_anywhere.iter().rev().any(Run::is_interprocedural)
    }
}

/// The latest of some runs, and how many others there are.
pub fn last_of(mut runs: Vec<Run>) -> Option<(Run, usize)> {
    runs.sort_by_key(|run| run.number);
    runs.dedup_by_key(|run| run.number);
    Some((runs.pop()?, runs.len()))
}
