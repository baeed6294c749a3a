//! Compares the volatile accesses of two runs, and their atomic ones and fences.

use super::compare::{Flaw, Matcher, Mismatch};
use super::explain::{bytes_text, place_text};
use super::observe::OrderedAccess;
use super::pair::{Pair, Side};
use super::trial::Trial;
use crate::world::Touch;

pub fn compare_ordered(
    pair: &Pair,
    trial: &Trial,
    [source, target]: [&[OrderedAccess]; 2],
    matcher: &mut Matcher,
) -> Result<(), Mismatch> {
    let [old, new] = [source, target].map(|all| {
        let volatile =
            all.iter().filter_map(|it| Some((it.touch.filter(|touch| touch.volatile)?, it)));
        volatile.collect::<Vec<_>>()
    });
    let total = |all: &[(Touch, _)]| all.iter().map(|access| access.0.size).sum::<u64>();
    for index in 0..old.len().max(new.len()) {
        let (before, after) = (old.get(index).copied(), new.get(index).copied());
        let outcome = match before.zip(after) {
            Some((before, after)) if key(before.1) == key(after.1) => {
                matcher.bytes(&before.1.written, &after.1.written).map_err(|(flaw, _)| flaw)
            }
            // A target that has no access of that size must do this.
            Some((before, after)) if after.0.size < before.0.size && total(&old) == total(&new) => {
                Err(Flaw::Doubtful("a volatile access is split into narrower ones"))
            }
            _ if before.or(after).is_some_and(|it| it.1.is_on_stack) => {
                Err(Flaw::Doubtful("the volatile accesses to allocas differ"))
            }
            _ => Err(Flaw::Certain),
        };
        outcome
            .map_err(|flaw| flaw.between(text(pair, trial, before), text(pair, trial, after)))?;
    }
    let atomics = |all: &[OrderedAccess], side: &Side| -> Vec<_> {
        let scope = |name| side.module.names[name].to_vec();
        all.iter()
            .filter_map(|it| it.ordering.map(|(ordering, own)| (key(it), ordering, own.map(scope))))
            .collect()
    };
    if atomics(source, &pair.source) != atomics(target, &pair.target) {
        let flaw =
            Flaw::Doubtful("the atomic accesses or fences differ, and there is only one thread");
        return Err(flaw.between(String::new(), String::new()));
    }
    Ok(())
}

/// What must be the same of two accesses. Each side places its own allocas.
fn key(access: &OrderedAccess) -> impl PartialEq + use<> {
    let place = |touch: Touch| (!access.is_on_stack).then_some(touch.pointer.address);
    (access.touch.map(|it| (place(it), it.size, it.is_write)), access.calls_before)
}

fn text(pair: &Pair, trial: &Trial, access: Option<(Touch, &OrderedAccess)>) -> String {
    let Some((touch, OrderedAccess { written, calls_before, .. })) = access else {
        return "makes no further volatile access".to_owned();
    };
    let id = touch.pointer.object.expect("the object that was reached");
    let start = trial.object(id).map_or(touch.pointer.address, |object| object.address);
    let place = place_text(pair, trial, id, touch.pointer.address - start);
    let when =
        if *calls_before == 0 { String::new() } else { format!(" after call {calls_before}") };
    match touch.is_write {
        true => format!(
            "makes a volatile store of {} at {place}{when}",
            bytes_text(pair, trial, written)
        ),
        false => format!("makes a volatile {}-byte load at {place}{when}", touch.size),
    }
}
