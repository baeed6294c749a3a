//! What the page shows of a run.

use std::collections::BTreeMap;

use irpad_engine::timeline::Runs;
use irpad_engine::{Buffer, Ending, Execution, Severity};
use serde::{Deserialize, Serialize};

use crate::constants::{ADDRESS, brief};
use crate::excerpt::excerpt;

/// Of the values that one instruction takes.
const MAX_VALUES: usize = 4;
const MAX_VALUE_LENGTH: usize = 120;

/// One run, made ready for the screen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Account {
    /// How it ended, such as `returns i32 3`.
    pub ending: String,
    pub is_fault: bool,
    /// The line of the source where it stopped early.
    pub line: Option<usize>,
    pub printed: String,
    pub buffers: Vec<Buffer>,
    pub warnings: Vec<String>,
    pub remarks: Vec<Remark>,
}

/// What is written beside an instruction. `Remark` of `web/ts/editor/remarks.ts`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remark {
    /// In the source.
    pub line: usize,
    /// The value's name. Without one, this is why the run stopped.
    pub name: Option<String>,
    pub text: String,
    /// What its counterpart was in the source's run, if that is something else.
    pub before: Option<String>,
}

impl Account {
    pub fn refusal(why: String) -> Self {
        Self { ending: why, is_fault: true, ..Self::default() }
    }

    /// Of one run, or of a run before and one after.
    pub fn of_all(runs: Runs) -> Vec<Self> {
        let mut accounts: Vec<Self> = runs.executions.into_iter().map(Self::of).collect();
        let wholes = accounts.clone();
        if let [before, after] = &mut accounts[..] {
            after.contrast_with(before, &runs.counterparts);
        }
        for (account, other) in accounts.iter_mut().zip(wholes.iter().rev()) {
            account.ending = excerpt(&account.ending, &other.ending);
            account.printed = excerpt(&account.printed, &other.printed);
            for (index, buffer) in account.buffers.iter_mut().enumerate() {
                let other = other.buffers.get(index).map_or("", |it| &it.contents);
                buffer.contents = excerpt(&buffer.contents, other);
            }
        }
        accounts
    }

    fn of(run: Execution) -> Self {
        let (mut remarks, ending) = (values(&run), run.outcome());
        let line = run.stop().and_then(|stop| Some(stop.location?.line));
        let warnings = run.diagnostics.into_iter().filter(|it| it.severity != Severity::Error);
        remarks.extend(line.map(|line| Remark {
            line,
            name: None,
            text: ending.clone(),
            before: None,
        }));
        let printed = [run.stdout, run.stderr].concat();
        Self {
            ending,
            is_fault: !matches!(
                run.ending,
                Ending::Returned
                    | Ending::Exited(_)
                    | Ending::Unwound
                    | Ending::Halted
                    | Ending::Endless
            ),
            line,
            printed: String::from_utf8_lossy(&printed).into_owned(),
            buffers: run.buffers,
            warnings: warnings.map(|warning| warning.message).collect(),
            remarks,
        }
    }

    /// If two runs end differently, marks each value that differs from its counterpart: the one of
    /// its name, or for a numbered value the one in its place.
    fn contrast_with(&mut self, before: &Self, counterparts: &[[(usize, String); 2]]) {
        let contents =
            |run: &Self| run.buffers.iter().map(|it| it.contents.clone()).collect::<Vec<_>>();
        if (&self.ending, &self.printed, contents(self))
            == (&before.ending, &before.printed, contents(before))
        {
            return;
        }
        let (mut by_place, mut by_name) = (BTreeMap::new(), BTreeMap::new());
        for Remark { line, name, text, .. } in &before.remarks {
            let Some(name) = name else { continue };
            by_place.insert((*line, name), text);
            by_name.entry(name).and_modify(|it| *it = None).or_insert(Some(text));
        }
        let places: BTreeMap<_, _> = counterparts.iter().map(|[old, new]| (new, old)).collect();
        for remark in &mut self.remarks {
            let Some(name) = &remark.name else { continue };
            let named =
                by_name.get(name).copied().flatten().filter(|_| name[1..].parse::<u32>().is_err());
            let placed = || {
                places.get(&(remark.line, name.clone())).and_then(|it| by_place.get(&(it.0, &it.1)))
            };
            // Where objects lie is no part of the meaning.
            let differs = |old: &&String| **old != remark.text && !remark.text.contains(ADDRESS);
            remark.before = named.or_else(|| placed().copied()).filter(differs).cloned();
        }
    }
}

/// The first few values of each instruction, and its last.
fn values(run: &Execution) -> Vec<Remark> {
    let mut taken = BTreeMap::<_, Vec<&str>>::new();
    for traced in &run.trace {
        let values = taken.entry((traced.location.line, &traced.name)).or_default();
        values.push(&traced.value);
    }
    let remark = |((line, name), values): ((usize, &String), Vec<&str>)| {
        let list = |values: &[&str]| {
            values
                .iter()
                .map(|it| shortened(&brief(it), MAX_VALUE_LENGTH))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let count = values.len();
        let text = match count <= MAX_VALUES {
            _ if run.is_trace_cut => {
                format!("{}, … (the trace ends early)", list(&values[..count.min(MAX_VALUES)]))
            }
            true => list(&values),
            false => {
                let (first, last) = (list(&values[..MAX_VALUES - 1]), list(&values[count - 1..]));
                format!("{first}, …, {last} ({count} times)")
            }
        };
        Remark { line, name: Some(name.clone()), text, before: None }
    };
    taken.into_iter().map(remark).collect()
}

fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
