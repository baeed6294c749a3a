//! Running a function from the page: what the user fills in, and what is shown of a run.

use std::collections::BTreeMap;

use irpad_engine::timeline::FunctionInfo;
use irpad_engine::{Buffer, Ending, Execution, Launch, Severity};
use serde::{Deserialize, Serialize};

use crate::constants::{ADDRESS, brief};

/// Some seconds of work in a browser.
const BUDGET: u64 = 300_000_000;
/// Of the values that one instruction takes.
const MOST_VALUES: usize = 4;
const LONGEST_VALUE: usize = 120;
const LONGEST_TEXT: usize = 20_000;

/// The form. What is empty has its default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Trial {
    pub function: Option<String>,
    pub arguments: Vec<String>,
    pub global_size: String,
    pub local_size: String,
}

impl Trial {
    /// The chosen function, else `main`, else the first kernel, else the last that is no `@tgt`.
    pub fn function<'a>(&self, all: &'a [FunctionInfo]) -> Option<&'a FunctionInfo> {
        let named = |name: &str| all.iter().find(|function| function.name == name);
        (self.function.as_deref().and_then(named))
            .or_else(|| named("@main"))
            .or_else(|| all.iter().find(|function| function.is_kernel))
            .or_else(|| all.iter().rfind(|function| !function.name.starts_with("@tgt")))
    }

    pub fn launch(&self, function: &FunctionInfo) -> Result<Launch, String> {
        let mut launch = Launch::default();
        launch.function = Some(function.name.clone());
        for (index, parameter) in function.parameters.iter().enumerate() {
            let given = self.arguments.get(index).filter(|text| !text.trim().is_empty());
            launch.arguments.push(given.unwrap_or(&parameter.example).clone());
        }
        if function.is_kernel {
            launch.global_size = sizes(&self.global_size)?;
            launch.local_size = sizes(&self.local_size)?;
        }
        (launch.trace, launch.budget) = (true, BUDGET);
        Ok(launch)
    }
}

fn sizes(text: &str) -> Result<Vec<u32>, String> {
    let words = text.split([',', ' ']).filter(|word| !word.is_empty());
    let sizes = words.map(str::parse).collect::<Result<_, _>>();
    sizes.map_err(|_| format!("'{text}' is not a size: give one to three numbers, such as 8,4"))
}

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
    /// What the value of that name was in the earlier run, if that is something else.
    pub earlier: Option<String>,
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
            (.., Some(result)) => format!("returns {}", shortened(&result, LONGEST_TEXT)),
            _ => "returns".to_owned(),
        };
        remarks.extend(line.map(|line| Remark {
            line,
            name: None,
            text: ending.clone(),
            earlier: None,
        }));
        run.buffers.iter_mut().for_each(|it| it.contents = shortened(&it.contents, LONGEST_TEXT));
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
            printed: shortened(&String::from_utf8_lossy(&printed), LONGEST_TEXT),
            buffers: run.buffers,
            warnings: warnings.into_iter().map(|warning| warning.message).collect(),
            remarks,
        }
    }

    /// If two runs end differently, the values that kept their names show where they part.
    fn contrast_with(&mut self, earlier: &Self) {
        if (&self.ending, &self.printed, &self.buffers)
            == (&earlier.ending, &earlier.printed, &earlier.buffers)
        {
            return;
        }
        let (old, new) = (earlier.named_values(), self.named_values());
        for (name, index) in new {
            let Some(&old) = old.get(&name) else { continue };
            let (remark, text) = (&mut self.remarks[index], &earlier.remarks[old].text);
            remark.earlier = (remark.text != *text).then(|| text.clone());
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
                .map(|it| shortened(&brief(it), LONGEST_VALUE))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let count = values.len();
        let text = match count <= MOST_VALUES {
            true => list(&values),
            false => {
                let (first, last) = (list(&values[..MOST_VALUES - 1]), list(&values[count - 1..]));
                format!("{first}, …, {last} ({count} times)")
            }
        };
        Remark { line, name: Some(name.clone()), text, earlier: None }
    };
    taken.into_iter().map(remark).collect()
}

fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::sizes;

    #[test]
    fn sizes_are_numbers() {
        assert_eq!(sizes("8, 4"), Ok(vec![8, 4]));
        assert!(sizes("8x4").unwrap_err().contains("'8x4' is not a size"));
    }
}
