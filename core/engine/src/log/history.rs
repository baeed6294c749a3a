//! Works out which pass made the difference between two dumps.
//!
//! Each banner tells of a run of a pass, and each dump shows the outcome of the runs that came
//! before it and could touch its code. That holds whether the dumps are made before or after the
//! passes. The last such run is the step, and any others are hidden in it.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::banner::{self, Banner, Event, Unit};
use super::doubt::Doubt;
use super::dump::Dump;
use super::runs::{Run, Runs, last_of};
use super::store::{Text, Version};
use super::words::{global_name, same_but_for_slots};
use super::{Change, Dumps, Log, Step, Summary, Unread};

/// A function as it was last shown.
struct Sighting {
    item: Text,
    /// How many runs there had been.
    runs: usize,
}

#[derive(Default)]
pub struct History {
    pub log: Log,
    version: Version,
    functions: FxHashMap<Text, Sighting>,
    runs: Runs,
    /// The pass of the last banner, if that came before it.
    announced: Option<String>,
    /// The functions of the modules before this one.
    earlier_functions: FxHashSet<Text>,
    /// How many steps there were when this module followed another.
    steps_of_earlier_modules: Option<usize>,
}

impl History {
    pub fn add(&mut self, Banner { event, pass, unit }: Banner, dump: Dump) {
        self.log.coverage.note(&pass);
        if event == Event::Ignored || matches!(dump, Dump::OutsideWorld) {
            return;
        }
        if unit == Unit::Machine || matches!(dump, Dump::Machine) {
            self.log.summary.skipped.machine += usize::from(event != Event::Unchanged);
            return;
        }
        let run = self.runs.next(pass.clone(), &unit, &dump, &mut self.log.store);
        let is_announced = self.announced.take().is_some_and(|pass| pass == run.pass);
        match event {
            Event::Start => {
                self.restart();
                self.log.coverage.has_start = true;
                self.show(&pass, dump, false);
            }
            Event::Before => {
                self.show(&pass, dump, false);
                self.announced = Some(run.pass.clone());
                self.runs.begin(run);
            }
            Event::Unchanged => {
                if is_announced {
                    self.runs.withdraw(&run.functions);
                }
                let is_known = self.version.module.is_some() || !run.functions.is_empty();
                if is_known && run.functions.iter().all(|it| self.functions.contains_key(it)) {
                    self.add_step(&run, self.version.clone(), false, true, None);
                }
            }
            _ => {
                if !is_announced {
                    self.runs.begin(run);
                }
                if event == Event::After {
                    self.show(&pass, dump, is_announced);
                }
            }
        }
    }

    fn restart(&mut self) {
        let log = std::mem::take(&mut self.log);
        let end = log.store.loose.len();
        let mut earlier_functions = std::mem::take(&mut self.earlier_functions);
        earlier_functions.extend(self.functions.keys());
        let steps_of_earlier_modules =
            (!earlier_functions.is_empty()).then_some(log.summary.steps.len());
        let version = Version { module: None, loose: end..end };
        *self =
            Self { log, version, earlier_functions, steps_of_earlier_modules, ..Self::default() };
    }

    /// Whether a dump is of a module other than the current one, which should have ended for good.
    pub fn is_of_another_module(&mut self, banner: &Banner, dump: &Dump) -> bool {
        if let Dump::Module { items, .. } = dump {
            let is_due = banner.event == Event::Start || !self.log.coverage.has_start;
            return !is_due && self.has_another_id(items);
        }
        let Unit::Function(name) = &banner.unit else { return false };
        let name = self.log.store.keep(&global_name(name));
        // The inliner and the code generator may still name a function that is gone.
        matches!(dump, Dump::Functions(_))
            && self.version.module.is_some()
            && self.earlier_functions.contains(&name)
            && !self.functions.contains_key(&name)
    }

    /// Drops the steps that may mix the dumps of two modules.
    pub fn forget_since_second_writer(&mut self) {
        let count = self.steps_of_earlier_modules.unwrap_or(usize::MAX);
        self.log.summary.steps.truncate(count);
        self.log.changes.truncate(count);
        self.log.summary.first_unread.take_if(|unread| unread.steps_before >= count);
    }

    fn has_another_id(&self, items: &[Text]) -> bool {
        let is_id = |item: &&Text| self.log.store[**item].starts_with(b"; ModuleID");
        let [old, new] = [self.version.items(), items].map(|items| items.first().filter(is_id));
        old.zip(new).is_some_and(|(old, new)| old != new)
    }

    /// `is_bracketed` if the last dump was made before the run that this one follows.
    fn show(&mut self, pass: &str, dump: Dump, is_bracketed: bool) {
        let Summary { steps, skipped, first_unread, .. } = &mut self.log.summary;
        let count = match dump {
            Dump::Module { items, definitions } => {
                return self.show_module(items, &definitions, is_bracketed);
            }
            Dump::Functions(items) => return self.show_functions(&items, is_bracketed),
            Dump::Loop => return skipped.loops += 1,
            Dump::TooLarge => &mut skipped.too_large,
            _ => &mut skipped.unreadable,
        };
        *count += 1;
        first_unread.get_or_insert_with(|| {
            let name = if pass.is_empty() {
                "the first dump".into()
            } else {
                format!("the dump of {pass}")
            };
            Unread { name, steps_before: steps.len() }
        });
    }

    fn show_functions(&mut self, items: &[Text], is_bracketed: bool) {
        let before = self.version.clone();
        let (mut runs, mut names) = (Vec::new(), Vec::new());
        let (mut is_known, mut changed) = (false, false);
        for &item in items {
            let Some(name) = self.log.store.keep_name_of(item) else { continue };
            let old = self.functions.get(&name);
            runs.extend(self.runs.take_for(name, old.map_or(0, |old| old.runs)));
            is_known |= old.is_some();
            let kept = old.map(|old| old.item).filter(|&old| self.is_same(old, item));
            if kept.is_none() {
                changed = true;
                self.log.store.loose.push(item);
                self.version.loose.end = self.log.store.loose.len();
            }
            let item = kept.unwrap_or(item);
            self.functions.insert(name, Sighting { item, runs: self.runs.count() });
            names.push(name);
        }
        let Some((mut run, hidden)) = last_of(runs) else { return };
        if !is_known {
            self.log.summary.skipped.first += 1;
            return;
        }
        run.functions = names;
        let outdated = || Doubt::Guessed("what a pass has done to the rest of the module".into());
        let outdated = self.runs.is_context_outdated().then(outdated);
        self.add_step(&run, before, changed, is_bracketed, gap(hidden).or(outdated));
    }

    fn show_module(&mut self, items: Vec<Text>, definitions: &[Text], is_bracketed: bool) {
        let store = &mut self.log.store;
        let shown: Vec<(Text, Text)> =
            definitions.iter().filter_map(|&it| Some((store.keep_name_of(it)?, it))).collect();
        if self.has_another_id(&items) {
            let last = last_of(self.runs.take_all());
            self.log.summary.skipped.first += usize::from(last.is_some());
            self.restart();
        }
        let follows_function_pass =
            self.runs.last_unseen().is_some_and(|it| !it.is_interprocedural());
        if follows_function_pass && !self.version.is_whole() {
            // This is the first sight of what the last passes did, to each function.
            for &(name, item) in &shown {
                if self.runs.has_unseen(name) {
                    self.show_functions(&[item], false);
                }
            }
        }

        let changed = self.is_changed_by(&items, &shown);
        let end = self.log.store.loose.len();
        let module = self.version.module.clone().filter(|old| **old == items);
        let after = Version { module: module.or_else(|| Some(Arc::from(items))), loose: end..end };
        let before = std::mem::replace(&mut self.version, after);
        let runs = self.runs.count();
        self.functions =
            shown.iter().map(|&(name, item)| (name, Sighting { item, runs })).collect();

        let Some((mut run, hidden)) = last_of(self.runs.take_all()) else { return };
        if before.module.is_none() {
            self.log.summary.skipped.first += 1;
            return;
        }
        if !run.functions.iter().all(|name| self.functions.contains_key(name)) {
            run.functions.clear();
        }
        self.add_step(&run, before, changed, is_bracketed, gap(hidden));
    }

    fn is_same(&self, a: Text, b: Text) -> bool {
        a == b || same_but_for_slots(&self.log.store[a], &self.log.store[b])
    }

    fn is_changed_by(&self, items: &[Text], definitions: &[(Text, Text)]) -> bool {
        if self.version.is_whole() {
            return self.version.items() != items;
        }
        // Function passes add variables and declarations unseen, so new ones do not count.
        let new: FxHashSet<Text> = items.iter().copied().collect();
        let is_variable = |item: &&Text| self.log.store[**item].starts_with(b"@");
        let is_kept = |&(name, item): &(Text, Text)| {
            self.functions.get(&name).is_some_and(|old| self.is_same(old.item, item))
        };
        self.functions.len() != definitions.len()
            || !definitions.iter().all(is_kept)
            || !self.version.items().iter().filter(is_variable).all(|old| new.contains(old))
    }

    fn add_step(
        &mut self,
        run: &Run,
        before: Version,
        changed: bool,
        is_bracketed: bool,
        doubt: Option<Doubt>,
    ) {
        let function = match run.functions[..] {
            [name] => Some(self.log.store.lossy(name)),
            _ => None,
        };
        let doubt = doubt.or(banner::is_instrumenting(&run.pass).then_some(Doubt::Instrumenting));
        let hidden_passes = match doubt {
            Some(Doubt::Hidden(count)) if changed => count,
            _ => 0,
        };
        let pass = run.pass.clone();
        self.log.summary.steps.push(Step { pass, function, changed, hidden_passes });
        let after = self.version.clone();
        self.log.changes.push(Change::Dumps(Dumps {
            versions: [if changed { before } else { after.clone() }, after],
            functions: run.functions.clone(),
            is_interprocedural: run.is_interprocedural(),
            is_bracketed,
            doubt,
        }));
    }
}

/// Why other passes may have made the change.
fn gap(hidden: usize) -> Option<Doubt> {
    (hidden > 0).then_some(Doubt::Hidden(hidden))
}
