//! Works out which pass made the difference between two dumps.
//!
//! Each banner tells of a run of a pass, and each dump shows the outcome of the runs that came
//! before it and could touch its code. That holds whether the dumps are made before or after the
//! passes. The last such run is the step, and any others are hidden in it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::banner::{self, Banner, Event, Unit};
use super::doubt::Doubt;
use super::dump::Dump;
use super::store::{Text, Version};
use super::words::{global_name, same_but_for_slots};
use super::{Change, Dumps, Log, Step};

#[derive(Clone)]
struct Run {
    /// Its place among all the runs.
    number: usize,
    pass: String,
    /// The names of the functions that it ran on; none if it may have touched any.
    functions: Vec<Text>,
    reach: Reach,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    Loop,
    Function,
    Component,
    Module,
}

/// A function as it was last shown.
struct Sighting {
    item: Text,
    /// How many runs there had been.
    runs: usize,
    /// The function pass that it was shown after.
    pass: Option<String>,
}

#[derive(Default)]
pub struct History {
    pub log: Log,
    version: Version,
    functions: FxHashMap<Text, Sighting>,
    /// The runs whose outcome has not been shown, by function, and those that may have touched any.
    unseen: FxHashMap<Text, Vec<Run>>,
    unseen_anywhere: Vec<Run>,
    runs: usize,
    /// The pass of the last banner, if that came before it.
    announced: Option<String>,
    /// The function that was last shown on its own, which is where a nameless loop is.
    latest: Option<Text>,
    /// The log is known to name every pass that ran.
    is_complete: bool,
}

impl History {
    pub fn add(&mut self, Banner { event, pass, unit }: Banner, dump: Dump) {
        if event == Event::Ignored {
            return;
        }
        if unit == Unit::Machine || matches!(dump, Dump::Machine) {
            self.log.summary.skipped.machine += usize::from(event != Event::Unchanged);
            return;
        }
        let run = self.run(pass, unit, &dump);
        let is_announced = self.announced.take().is_some_and(|pass| pass == run.pass);
        match event {
            Event::Start => {
                self.restart();
                self.is_complete = true;
                self.show(dump, false);
            }
            Event::Before => {
                self.show(dump, false);
                self.announced = Some(run.pass.clone());
                self.begin(run);
            }
            Event::Unchanged => self.add_unchanged(&run, is_announced),
            _ => {
                if !is_announced {
                    self.begin(run);
                }
                if event == Event::After {
                    self.show(dump, !is_announced);
                }
            }
        }
    }

    fn run(&mut self, pass: String, unit: Unit, dump: &Dump) -> Run {
        let store = &mut self.log.store;
        let shown = match dump {
            Dump::Functions(items) => {
                items.iter().filter_map(|&it| store.keep_name_of(it)).collect()
            }
            _ => Vec::new(),
        };
        let mut named = |name: &String| store.keep(&global_name(name));
        let (reach, functions) = match (&unit, dump) {
            (Unit::Loop(Some(name)), _) => (Reach::Loop, vec![named(name)]),
            (Unit::Loop(None), Dump::Module { .. }) => (Reach::Loop, Vec::new()),
            (Unit::Loop(None), _) | (_, Dump::Loop) => (Reach::Loop, Vec::from_iter(self.latest)),
            (Unit::Component(_), Dump::Functions(_)) => (Reach::Component, shown),
            (Unit::Component(names), _) => (Reach::Component, names.iter().map(named).collect()),
            (Unit::Unstated, Dump::Functions(_)) if banner::is_interprocedural(&pass) => {
                (Reach::Component, shown)
            }
            (Unit::Unstated | Unit::Function(_), Dump::Functions(_)) => (Reach::Function, shown),
            (Unit::Function(name), _) => (Reach::Function, vec![named(name)]),
            // The old pass manager's dump of the call graph's node for the outside world.
            (Unit::Unstated, Dump::Nothing) if banner::is_interprocedural(&pass) => {
                (Reach::Component, vec![store.keep(b"")])
            }
            _ => (Reach::Module, Vec::new()),
        };
        Run { number: self.runs, pass, functions, reach }
    }

    fn begin(&mut self, run: Run) {
        self.runs += 1;
        for &function in &run.functions {
            self.unseen.entry(function).or_default().push(run.clone());
        }
        if run.functions.is_empty() {
            self.unseen_anywhere.push(run);
        }
    }

    fn restart(&mut self) {
        let log = std::mem::take(&mut self.log);
        let end = log.store.loose.len();
        let version = Version { module: None, loose: end..end };
        *self = Self { log, version, runs: self.runs, ..Self::default() };
    }

    fn add_unchanged(&mut self, run: &Run, is_announced: bool) {
        if is_announced {
            let is_other = |other: &Run| other.number + 1 != self.runs;
            self.unseen_anywhere.retain(is_other);
            for function in &run.functions {
                self.unseen.entry(*function).or_default().retain(is_other);
            }
        }
        if run.functions.iter().all(|function| self.functions.contains_key(function)) {
            self.add_step(run, self.version.clone(), false, None);
        }
    }

    /// `is_unannounced` if only the banner above this dump tells of the last run.
    fn show(&mut self, dump: Dump, is_unannounced: bool) {
        let skipped = &mut self.log.summary.skipped;
        match dump {
            Dump::Module { items, definitions } => {
                self.show_module(items, &definitions, is_unannounced)
            }
            Dump::Functions(items) => self.show_functions(&items, is_unannounced),
            Dump::Loop => skipped.loops += 1,
            Dump::Machine => skipped.machine += 1,
            Dump::TooLarge => skipped.too_large += 1,
            Dump::Nothing | Dump::Torn => skipped.unreadable += 1,
        }
    }

    fn show_functions(&mut self, items: &[Text], is_unannounced: bool) {
        let before = self.version.clone();
        let (mut runs, mut names) = (Vec::new(), Vec::new());
        let (mut is_known, mut changed) = (false, false);
        for &item in items {
            let store = &mut self.log.store;
            let Some(name) = store.keep_name_of(item) else { continue };
            let old = self.functions.get(&name);
            let since = old.map_or(0, |old| old.runs);
            let first = self.unseen_anywhere.partition_point(|run| run.number < since);
            runs.extend_from_slice(&self.unseen_anywhere[first..]);
            runs.extend(self.unseen.remove(&name).unwrap_or_default());
            is_known |= old.is_some();
            let is_same = |old: Text| old == item || same_but_for_slots(&store[old], &store[item]);
            let kept = old.map(|old| old.item).filter(|&old| is_same(old));
            if kept.is_none() {
                changed = true;
                store.loose.push(item);
                self.version.loose.end = store.loose.len();
            }
            let pass = old.and_then(|old| old.pass.clone());
            self.functions
                .insert(name, Sighting { item: kept.unwrap_or(item), runs: self.runs, pass });
            names.push(name);
        }
        self.latest = names.last().copied();
        let Some((mut run, hidden)) = last_of(runs) else { return };
        if !is_known {
            self.log.summary.skipped.first += 1;
            self.repeats(&run);
            return;
        }
        run.functions = names;
        let is_stale = self.unseen_anywhere.iter().rev().any(|run| run.reach == Reach::Module);
        let stale = || Doubt::Guessed("what an earlier pass did to the rest of the module".into());
        let doubt = self.gap(&run, hidden, is_unannounced).or(is_stale.then(stale));
        self.add_step(&run, before, changed, doubt);
    }

    fn show_module(&mut self, items: Vec<Text>, definitions: &[Text], is_unannounced: bool) {
        let store = &mut self.log.store;
        let is_header = |item: &&Text| store[**item].starts_with(b"; ModuleID");
        let [old, new] =
            [self.version.items(), &items].map(|items| items.first().filter(is_header));
        let is_another = old.zip(new).is_some_and(|(old, new)| old != new);
        let shown: Vec<(Text, Text)> =
            definitions.iter().filter_map(|&it| Some((store.keep_name_of(it)?, it))).collect();
        if is_another {
            self.restart();
        }
        let is_local = |run: &Run| matches!(run.reach, Reach::Loop | Reach::Function);
        let last =
            self.unseen.values().flatten().chain(&self.unseen_anywhere).max_by_key(|it| it.number);
        if !self.version.is_whole() && last.is_some_and(is_local) {
            // This is the first sight of what the last function passes did, to each function.
            for &(name, item) in &shown {
                if self.unseen.contains_key(&name) {
                    self.show_functions(&[item], false);
                }
            }
            self.unseen.clear();
        }
        let mut runs = std::mem::take(&mut self.unseen_anywhere);
        runs.extend(self.unseen.drain().flat_map(|(_, runs)| runs));

        let changed = self.is_changed_by(&items, &shown);
        let end = self.log.store.loose.len();
        let module = self.version.module.clone().filter(|old| **old == items);
        let after = Version { module: module.or_else(|| Some(Arc::from(items))), loose: end..end };
        let before = std::mem::replace(&mut self.version, after);
        let mut old = std::mem::take(&mut self.functions);
        let mut touched = Vec::new();
        for (name, item) in shown {
            let old = old.remove(&name);
            touched.extend(old.as_ref().is_some_and(|old| old.item != item).then_some(name));
            let pass = old.and_then(|old| old.pass);
            self.functions.insert(name, Sighting { item, runs: self.runs, pass });
        }

        let Some((mut run, hidden)) = last_of(runs) else { return };
        if before.module.is_none() {
            self.log.summary.skipped.first += 1;
            self.repeats(&run);
            return;
        }
        if !run.functions.iter().all(|name| self.functions.contains_key(name)) {
            run.functions.clear();
        }
        if run.reach == Reach::Loop && run.functions.is_empty() && touched.len() == 1 {
            run.functions = touched;
        }
        let doubt = self.gap(&run, hidden, is_unannounced);
        self.add_step(&run, before, changed, doubt);
    }

    fn is_changed_by(&self, items: &[Text], definitions: &[(Text, Text)]) -> bool {
        let store = &self.log.store;
        if self.version.is_whole() {
            return self.version.items() != items;
        }
        // What function passes add to the declarations cannot be told from this pass's own work.
        let variables = |items: &[Text]| -> Vec<Text> {
            items.iter().copied().filter(|&item| store[item].starts_with(b"@")).collect()
        };
        let is_same = |a: Text, b: Text| a == b || same_but_for_slots(&store[a], &store[b]);
        let [old, new] = [self.version.items(), items].map(variables);
        old.len() != new.len()
            || self.functions.len() != definitions.len()
            || !old.into_iter().zip(new).all(|(old, new)| is_same(old, new))
            || !definitions.iter().all(|(name, item)| {
                self.functions.get(name).is_some_and(|old| is_same(old.item, *item))
            })
    }

    /// Why other passes may have made the change.
    fn gap(&mut self, run: &Run, hidden: usize, is_unannounced: bool) -> Option<Doubt> {
        let is_sparse = self.repeats(run) && is_unannounced && !self.is_complete;
        (hidden > 0).then_some(Doubt::Hidden(hidden)).or(is_sparse.then_some(Doubt::Sparse))
    }

    /// Notes the run, and tells whether its function was last shown after the same pass.
    fn repeats(&mut self, run: &Run) -> bool {
        let sighting = run.functions.first().and_then(|name| self.functions.get_mut(name));
        let earlier = sighting.and_then(|sighting| sighting.pass.replace(run.pass.clone()));
        run.reach == Reach::Function && earlier.is_some_and(|pass| pass == run.pass)
    }

    fn add_step(&mut self, run: &Run, before: Version, changed: bool, doubt: Option<Doubt>) {
        let function = match run.functions[..] {
            [name] => Some(self.log.store.lossy(name)),
            _ => None,
        };
        let doubt = doubt.or(banner::is_instrumenting(&run.pass).then_some(Doubt::Instrumenting));
        let hidden_passes = match doubt {
            Some(Doubt::Hidden(count)) if changed => count,
            _ => 0,
        };
        self.log.summary.steps.push(Step {
            pass: run.pass.clone(),
            function,
            changed,
            hidden_passes,
        });
        let after = self.version.clone();
        self.log.changes.push(Change::Dumps(Dumps {
            versions: [if changed { before } else { after.clone() }, after],
            functions: run.functions.clone(),
            is_interprocedural: matches!(run.reach, Reach::Component | Reach::Module),
            doubt,
        }));
    }
}

/// The latest run, and how many others there are.
fn last_of(mut runs: Vec<Run>) -> Option<(Run, usize)> {
    runs.sort_by_key(|run| run.number);
    runs.dedup_by_key(|run| run.number);
    Some((runs.pop()?, runs.len()))
}
