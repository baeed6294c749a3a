//! An imported log, as its worker keeps it. The page asks for a little at a time, so that a click
//! on a step never waits for all the others to be checked.

use std::io::Read;

use irpad_engine::log::{Log, Outcome, Pair, Reader, STEP_BUDGET, Summary};
use irpad_engine::text::decode;
use irpad_engine::{PAGE_INPUT_LIMIT, Request};
use serde::{Deserialize, Serialize};

/// How long the worker examines steps before it answers.
const TURN_MILLISECONDS: f64 = 250.0;
pub const CHUNK_BYTES: u64 = 4 << 20;

/// The files that came with a job: one log, or a series of modules.
pub trait Files {
    fn names(&self) -> Vec<String>;
    /// A file's bytes as they are stored, and how many those are.
    fn open(&self, index: usize) -> (Box<dyn Read>, f64);
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Question {
    Summary,
    Pair(usize),
    /// The next few steps that changed something, from this one on.
    Examine(usize),
}

#[derive(Serialize, Deserialize)]
pub enum Insight {
    Summary(Summary),
    Pair(usize, Pair),
    Examined(Vec<(usize, Examined)>),
}

/// What the timeline shows of a step.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Examined {
    pub outcome: Outcome,
    pub takes_liberty: bool,
    pub instructions: Option<[usize; 2]>,
    pub new_findings: usize,
}

impl Examined {
    pub const FAILED: Self = Self {
        outcome: Outcome::Unknown,
        takes_liberty: false,
        instructions: None,
        new_findings: 0,
    };
}

/// A file's first bytes, decoded.
pub fn start_of(files: &dyn Files, index: usize, length: usize) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let read = decode(files.open(index).0).take(length as u64).read_to_end(&mut bytes);
    read.map(|_| bytes).map_err(|error| error.to_string())
}

/// `report` is told how much has been read, in per cent.
pub fn read(files: &dyn Files, report: &mut dyn FnMut(u32)) -> Result<Log, String> {
    let (mut reader, names) = (Reader::new(PAGE_INPUT_LIMIT), files.names());
    if names.len() == 1 {
        let (file, size) = files.open(0);
        let (mut text, mut chunk, mut done) = (decode(file), Vec::new(), 0);
        while text
            .by_ref()
            .take(CHUNK_BYTES)
            .read_to_end(&mut chunk)
            .map_err(|it| it.to_string())?
            > 0
        {
            reader.feed(&chunk);
            done += chunk.drain(..).len() as u64;
            report((100.0 * done as f64 / size).min(100.0) as u32);
        }
        return Ok(reader.finish());
    }
    let order = Reader::order(&names.iter().map(String::as_str).collect::<Vec<_>>());
    for (done, &index) in order.iter().enumerate() {
        // One byte past the limit is enough for the reader to skip the file.
        reader.add_file(&names[index], &start_of(files, index, PAGE_INPUT_LIMIT + 1)?);
        report((100 * done / order.len()) as u32);
    }
    Ok(reader.finish())
}

pub fn answer(
    log: &Log,
    question: Question,
    request: &Request,
    clock: &dyn Fn() -> f64,
) -> Result<Insight, String> {
    Ok(match question {
        Question::Summary => Insight::Summary(log.summary().clone()),
        Question::Pair(step) => Insight::Pair(step, log.pair(step).ok_or("the log has changed")?),
        Question::Examine(first) => {
            let (start, mut examined) = (clock(), Vec::new());
            let steps = log.summary().steps.iter().enumerate().skip(first);
            for (step, _) in steps.filter(|(_, step)| step.changed) {
                let found =
                    log.examine_with(step, request, STEP_BUDGET).expect("a step of the log");
                examined.push((
                    step,
                    Examined {
                        outcome: found.outcome,
                        takes_liberty: found.checked(step).takes_liberty,
                        instructions: found.instructions,
                        new_findings: found.new_findings,
                    },
                ));
                if clock() - start > TURN_MILLISECONDS {
                    break;
                }
            }
            Insight::Examined(examined)
        }
    })
}
