//! Reading and checking other compilers' logs.

use irpad_engine::log::{Examination, Log, Reader, Step};
use irpad_engine::timeline::Timeline;
use irpad_engine::{INPUT_LIMIT, Request, check_against};

pub const BUDGET: u64 = 100_000;

pub fn read(text: impl AsRef<[u8]>) -> Log {
    let mut reader = Reader::new(INPUT_LIMIT);
    reader.feed(text.as_ref());
    reader.finish()
}

/// The steps that change something. Each pair must get the same verdict on its own.
pub fn examined(log: &Log) -> Vec<(String, Examination)> {
    let changed = log.summary().steps.iter().enumerate().filter(|(_, step)| step.changed);
    let examine = |(index, step): (usize, &Step)| {
        let (found, pair) = (log.examine(index, BUDGET).unwrap(), log.pair(index).unwrap());
        let (before, after) = (pair.before.as_bytes(), pair.after.as_bytes());
        let alone = check_against(before, after, &Request::default(), BUDGET);
        assert_eq!(alone.verdict, Some(found.check.verdict), "{pair:#?}\n{alone:#?}");
        let timeline = Timeline::of_pair(before, after, &Request::default()).1.unwrap();
        assert_eq!(timeline.checks(BUDGET).next().unwrap().verdict, found.check.verdict);
        (format!("{} {}", step.pass, step.function.as_deref().unwrap_or("module")), found)
    };
    changed.map(examine).collect()
}
