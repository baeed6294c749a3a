//! What the page shows of a run.

use std::collections::BTreeMap;

use irpad_engine::{Buffer, Ending, Execution, Severity};
use serde::{Deserialize, Serialize};

use crate::constants::{ADDRESS, brief};

/// Of the values that one instruction takes.
const MAX_VALUES: usize = 4;
const MAX_VALUE_LENGTH: usize = 120;
const MAX_TEXT_LENGTH: usize = 20_000;

/// One run, made ready for the screen.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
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
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Remark {
    /// In the source.
    pub line: usize,
    /// The value's name. Without one, this is why the run stopped.
    pub name: Option<String>,
    pub text: String,
    /// What the value of that name was in the source's run, if that is something else.
    pub before: Option<String>,
}

impl Account {
    pub fn refusal(why: String) -> Self {
        Self { ending: why, is_fault: true, ..Self::default() }
    }

    /// Of one run, or of a run before and one after.
    pub fn of_all(runs: Vec<Execution>) -> Vec<Self> {
        let mut accounts: Vec<Self> = runs.into_iter().map(Self::of).collect();
        if let [before, after] = &mut accounts[..] {
            after.contrast_with(before);
        }
        accounts
    }

    fn of(mut run: Execution) -> Self {
        let mut remarks = values(&run);
        let (errors, warnings): (Vec<_>, Vec<_>) =
            run.diagnostics.into_iter().partition(|it| it.severity == Severity::Error);
        let stop = errors.into_iter().next_back();
        let line = stop.as_ref().and_then(|stop| Some(stop.location?.line));
        let ending = match (stop, run.ending, run.result) {
            (Some(stop), ..) => stop.message,
            (_, Ending::Exited(status), _) => format!("exits with status {status}"),
            (.., Some(result)) => format!("returns {}", shortened(&result, MAX_TEXT_LENGTH)),
            _ => "returns".to_owned(),
        };
        remarks.extend(line.map(|line| Remark {
            line,
            name: None,
            text: ending.clone(),
            before: None,
        }));
        run.buffers
            .iter_mut()
            .for_each(|it| it.contents = shortened(&it.contents, MAX_TEXT_LENGTH));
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
            printed: shortened(&String::from_utf8_lossy(&printed), MAX_TEXT_LENGTH),
            buffers: run.buffers,
            warnings: warnings.into_iter().map(|warning| warning.message).collect(),
            remarks,
        }
    }

    /// If two runs end differently, marks each named value that differs between them.
    fn contrast_with(&mut self, before: &Self) {
        if (&self.ending, &self.printed, &self.buffers)
            == (&before.ending, &before.printed, &before.buffers)
        {
            return;
        }
        let (old, new) = (before.named_values(), self.named_values());
        for (name, index) in new {
            let Some(&old) = old.get(&name) else { continue };
            let (remark, text) = (&mut self.remarks[index], &before.remarks[old].text);
            remark.before = (remark.text != *text).then(|| text.clone());
        }
    }

    /// The remarks that can be compared across versions: their names are neither numbers nor used
    /// twice, and their values do not depend on where objects lie.
    fn named_values(&self) -> BTreeMap<String, usize> {
        let mut found = BTreeMap::new();
        for (index, Remark { name, text, .. }) in self.remarks.iter().enumerate() {
            let Some(name) = name else { continue };
            let is_telling = name[1..].parse::<u32>().is_err() && !text.contains(ADDRESS);
            found.entry(name).and_modify(|it| *it = None).or_insert(is_telling.then_some(index));
        }
        found.into_iter().filter_map(|(name, index)| Some((name.clone(), index?))).collect()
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
