//! `irpad check` on a log of dumps, a series of files or a folder of them.

use std::fs;
use std::path::{Path, PathBuf};

use irpad_engine::log::{self, Examination, Log, Reader, Skipped, Step};
use irpad_engine::{INPUT_LIMIT, Verdict};
use serde_json::json;

use crate::Failure;
use crate::arguments::Check;
use crate::check::{counted, misuse, step_lines};
use crate::files::{self, Source, Stream};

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
            if !rest.is_empty() || !log::is_log(&stream.peek(log::SNIFF_LENGTH)?) {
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
        let steps = counted(summary.steps.len() as u64, "step");
        return Err(misuse(&format!("there is no step {step}: the log has {steps}")));
    }
    let budget = arguments.budget.unwrap_or(log::STEP_BUDGET);
    let is_wanted = |(number, step): &(usize, &Step)| match arguments.step {
        Some(wanted) => *number == wanted,
        None => step.changed,
    };
    let mut examined: Vec<Examined> = Vec::new();
    for (number, step) in (1..).zip(&summary.steps).filter(is_wanted) {
        let found = (number, step, log.examine(number - 1, budget).expect("a step of the log"));
        if !arguments.json {
            print(lines_of(&found, arguments.step.is_some()))?;
        }
        examined.push(found);
    }

    let first = |test: fn(&Examination) -> bool| examined.iter().find(|it| test(&it.2));
    let guilty = first(|it| it.check.verdict == Verdict::Differs);
    let suspect = first(|it| it.is_suspect);
    let Skipped { too_large, unreadable, .. } = summary.skipped;
    let has_gaps =
        summary.steps.is_empty() || too_large + unreadable > 0 || summary.cut_off.is_some();
    let best =
        if has_gaps && arguments.step.is_none() { Verdict::Unknown } else { Verdict::Proved };
    let verdict = examined.iter().map(|it| it.2.check.verdict).fold(best, Verdict::min);
    let chosen = arguments.step.or(guilty.or(suspect).map(|it| it.0));
    if let Some((folder, number)) = arguments.extract.as_ref().zip(chosen) {
        extract(log, number, folder)?;
    }
    let written = if arguments.json {
        let checks: Vec<_> =
            examined.iter().map(|it| json!({ "step": it.0, "examination": it.2 })).collect();
        let report = json!({ "verdict": verdict, "log": summary, "checks": checks });
        print([format!("{report:#}")])
    } else {
        let blame = |words, (number, step, _): &Examined| {
            format!(", {words} at step {number}, {}", title(step))
        };
        let blame = guilty
            .map(|it| blame("first", it))
            .or(suspect.map(|it| blame("first in doubt", it)))
            .unwrap_or_default();
        let cut_off = summary.cut_off.iter().map(|how| format!("note: {how}"));
        let counts = [tally(&summary.steps, &examined)].into_iter().chain(skipped(summary.skipped));
        print(counts.chain(cut_off).chain([format!("verdict: {verdict}{blame}")]))
    };
    match (written, verdict) {
        (Err(Failure::Message(message)), _) => Err(Failure::Message(message)),
        (_, Verdict::Differs) => Err(Failure::Status(1)),
        (_, Verdict::Unknown) => Err(Failure::Status(3)),
        (written, _) => written,
    }
}

fn extract(log: &Log, number: usize, folder: &Path) -> Result<(), Failure> {
    let pair = log.pair(number - 1).expect("a step of the log");
    let made = fs::create_dir_all(folder);
    made.map_err(|error| Failure::Message(format!("cannot make {}: {error}", folder.display())))?;
    let [before, after] = ["before.ll", "after.ll"].map(|name| folder.join(name));
    files::write_together([(&*before, pair.before.as_bytes()), (&*after, pair.after.as_bytes())])
}

fn print(lines: impl IntoIterator<Item = String>) -> Result<(), Failure> {
    files::write(None, lines.into_iter().map(|line| line + "\n").collect::<String>().as_bytes())
}

fn title(step: &Step) -> String {
    let function = step.function.iter().map(|name| format!(" on {name}"));
    step.pass.clone() + &function.collect::<String>()
}

/// Of hundreds of steps, only the functions that did not pass are worth a line of their own.
fn lines_of((number, step, found): &Examined, in_full: bool) -> Vec<String> {
    let mut check = found.check.clone();
    check.pass = Some(format!("{number}. {}", title(step)));
    if !in_full {
        check.functions.retain(|it| it.verdict.is_some_and(|it| it < Verdict::Tested));
        check.unchanged = 0;
    }
    step_lines(&check)
}

fn tally(steps: &[Step], examined: &[Examined]) -> String {
    let unchanged = steps.iter().filter(|step| !step.changed).count();
    let with = |verdict| examined.iter().filter(|it| it.2.check.verdict == verdict).count();
    let verdicts = [Verdict::Proved, Verdict::Tested, Verdict::Unknown, Verdict::Differs];
    let counts = verdicts.map(|verdict| format!(", {} {verdict}", with(verdict))).concat();
    format!("{}: {unchanged} unchanged{counts}", counted(steps.len() as u64, "step"))
}

fn skipped(skipped: Skipped) -> Option<String> {
    let kinds = [
        (skipped.loops, "of loops"),
        (skipped.machine, "of machine code"),
        (skipped.first, "with nothing before"),
        (skipped.too_large, "over the input limit"),
        (skipped.unreadable, "unreadable"),
    ];
    let some = kinds.iter().filter(|(count, _)| *count > 0);
    let counts: Vec<_> = some.map(|(count, kind)| format!("{count} {kind}")).collect();
    (!counts.is_empty()).then(|| format!("skipped dumps: {}", counts.join(", ")))
}
