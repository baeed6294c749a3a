//! `irpad check` on a log of dumps, a series of files or a folder of them.

use std::fs;
use std::path::{Path, PathBuf};

use irpad_engine::log::{self, Examination, Log, Outcome, Reader, Step};
use irpad_engine::{INPUT_LIMIT, Verdict};
use rayon::prelude::*;
use serde_json::json;

use super::arguments::Check;
use super::lines::print;
use super::progress;
use crate::failure::{Failure, misuse};
use crate::files::{self, Source, Stream};

/// How many steps are checked before their lines are printed.
const STEPS_PER_CORE: usize = 16;

pub enum Opened {
    Log(Box<Log>),
    /// The first file, which is a module.
    Source(Source),
}

/// A step, by its number from 1, and what was found of it.
type Examined<'a> = (usize, &'a Step, Examination);

pub fn open(arguments: &Check) -> Result<Opened, Failure> {
    let (first, mut reader) = (arguments.input.file.as_deref(), Reader::new(INPUT_LIMIT));
    let mut series = match (first, &arguments.after[..]) {
        (Some(folder), []) if folder.is_dir() => modules_in(folder)?,
        (Some(first), rest @ [_, _, ..]) => [&[first.to_owned()], rest].concat(),
        (_, rest) => {
            let mut stream = Stream::open(first)?;
            if !rest.is_empty() || !log::is_log(stream.peek(log::SNIFF_LENGTH)?) {
                return Ok(Opened::Source(stream.read_all()?));
            }
            stream.for_each_chunk(|chunk| reader.feed(chunk))?;
            Vec::new()
        }
    };
    series.retain(|path| !path.to_string_lossy().ends_with(".visa.ll"));
    for path in series {
        let source = files::read(Some(&path))?;
        reader.add_file(&source.name, &source.bytes);
    }
    Ok(Opened::Log(reader.finish().into()))
}

fn modules_in(folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let entries = entries.map_err(|error| files::unreadable(&folder.to_string_lossy(), error))?;
    let names: Vec<_> = entries.iter().map(|it| it.file_name().display().to_string()).collect();
    let order = Reader::order(&names.iter().map(String::as_str).collect::<Vec<_>>());
    Ok(order.into_iter().map(|index| entries[index].path()).collect())
}

pub fn check(log: &Log, arguments: &Check) -> Result<(), Failure> {
    let summary = log.summary();
    if !arguments.input.passes.is_empty() {
        return Err(misuse("give either passes or a log, not both"));
    }
    if let Some(step) = arguments.step.filter(|step| !(1..=summary.steps.len()).contains(step)) {
        let count = summary.steps.len();
        let steps = format!("{count} step{}", if count == 1 { "" } else { "s" });
        return Err(misuse(&format!("there is no step {step}: the log has {steps}")));
    }
    let budget = arguments.budget.unwrap_or(log::STEP_BUDGET);
    let request = arguments.request();
    let is_wanted = |(number, step): &(usize, &Step)| match arguments.step {
        Some(wanted) => *number == wanted,
        None => step.changed,
    };
    let mut examined: Vec<Examined> = Vec::new();
    let wanted: Vec<_> = (1..).zip(&summary.steps).filter(is_wanted).collect();
    for steps in wanted.chunks(STEPS_PER_CORE * rayon::current_num_threads()) {
        let examine = |&(number, step): &(usize, _)| {
            (
                number,
                step,
                log.examine_with(number - 1, &request, budget).expect("a step of the log"),
            )
        };
        for found in progress::counting(|| steps.par_iter().map(examine).collect::<Vec<_>>()) {
            if !arguments.json {
                print(lines_of(&found, arguments.step.is_some()))?;
            }
            examined.push(found);
        }
    }

    let outcomes: Vec<_> = examined.iter().map(|it| it.2.checked(it.0 - 1)).collect();
    let conclusion = match (arguments.step, &outcomes[..]) {
        (Some(_), &[checked]) => summary.conclude_step(checked),
        _ => summary.conclude(&outcomes),
    };
    let has_example = outcomes.iter().any(|it| it.outcome <= Outcome::InDoubt);
    let guilty = conclusion.headline.index.filter(|_| has_example).map(|index| index + 1);
    if let Some((folder, number)) = arguments.extract.as_ref().zip(arguments.step.or(guilty)) {
        extract(log, number, folder)?;
    }
    let verdict = conclusion.verdict;
    if arguments.json {
        let checks: Vec<_> =
            examined.iter().map(|it| json!({ "step": it.0, "examination": it.2 })).collect();
        let report = json!({ "verdict": verdict, "conclusion": conclusion, "log": summary, "checks": checks });
        print([format!("{report:#}")])?;
    } else {
        let notes = conclusion.notes.iter().map(|note| format!("note: {}", summary.spell(note)));
        let headline = format!("verdict: {}", summary.spell(&conclusion.headline));
        print(conclusion.counts.iter().cloned().chain(notes).chain([headline]))?;
    }
    match verdict {
        Verdict::Differs => Err(Failure::Status(1)),
        Verdict::Unknown => Err(Failure::Status(3)),
        Verdict::Tested | Verdict::Proved => Ok(()),
    }
}

fn extract(log: &Log, number: usize, folder: &Path) -> Result<(), Failure> {
    let pair = log.pair(number - 1).expect("a step of the log");
    let made = fs::create_dir_all(folder);
    made.map_err(|error| Failure::Message(format!("cannot make {}: {error}", folder.display())))?;
    let [before, after] = ["before.ll", "after.ll"].map(|name| folder.join(name));
    files::write_together([(&*before, pair.before.as_bytes()), (&*after, pair.after.as_bytes())])
}

/// Of hundreds of steps, only the functions that did not pass, or took a liberty, are worth a line of their own.
fn lines_of((number, step, found): &Examined, in_full: bool) -> Vec<String> {
    let mut check = found.check.clone();
    check.pass = Some(format!("{number}. {}", step.title()));
    if !in_full {
        check.functions.retain(|it| {
            it.counterexample.is_some() || it.verdict.is_some_and(|it| it < Verdict::Tested)
        });
        check.unchanged = 0;
    }
    check.lines()
}
