//! Compares how two runs ended, and what they left behind.

use irpad_ir::attributes::AttrKind;

use super::carry::backward;
use super::compare::{Flaw, Matcher, Mismatch};
use super::event::{Event, reachable};
use super::execute::{Ending, Run, VolatileAccess};
use super::explain::{bytes_text, call_text, ending_text, place_text, value_text};
use super::pair::Pair;
use super::promises::{Certainty, broken_promise};
use super::record::Record;
use super::replay::{LIBRARY, LIMITED};
use super::trial::{Trial, objects_in};
use crate::{ObjectId, Reason, Val};

/// `missed` are the calls with side effects that the target run did not get to. A run that could
/// not be finished has no mismatch.
pub fn compare_endings(
    pair: &Pair,
    trial: &Trial,
    record: &Record,
    missed: &[&Event],
    target: &Run,
    matcher: &mut Matcher,
) -> Result<(), Mismatch> {
    let source = &record.run;
    let missed_call = missed.iter().find(|event| event.is_opaque()).or(missed.first());
    let source_text = || match missed_call {
        Some(event) => {
            let arguments = (&event.argument_types[..], &event.arguments[..]);
            format!("calls {}", call_text(pair, trial, &pair.source, event.callee, arguments))
        }
        None => ending_text(pair, trial, &pair.source, source),
    };
    let fail = |flaw: Flaw| {
        Err(flaw.between(source_text(), ending_text(pair, trial, &pair.target, target)))
    };
    match target.reason() {
        Some(Reason::Unsupported(_) | Reason::OutOfSteps | Reason::OutOfMemory) => return Ok(()),
        // The library call that it stands for was not run, and may be just as undefined.
        Some(Reason::Undefined(_))
            if missed.iter().any(|it| it.is_library) && target.stopped_in_a_call() =>
        {
            return fail(Flaw::Doubtful(LIBRARY));
        }
        Some(Reason::Undefined(_)) => return fail(Flaw::Certain),
        _ => {}
    }
    if let Some(why) = broken_promise(pair, trial, &pair.target, target, Certainty::Sure) {
        return Err(Flaw::Certain.between(source_text(), format!("is undefined: {why}")));
    }
    match (missed_call, &source.ending, &target.ending) {
        (Some(event), ..) if event.is_opaque() => return fail(Flaw::Certain),
        (Some(event), ..) => {
            return fail(Flaw::Doubtful(if event.is_library { LIBRARY } else { LIMITED }));
        }
        (_, Ending::Returned(old), Ending::Returned(new)) => {
            compare_results(pair, trial, old, new, matcher)?;
            compare_memory(pair, trial, (source, old), target, matcher)?;
        }
        (_, Ending::Halted, Ending::Halted) | (_, Ending::Endless, Ending::Endless) => {}
        (_, Ending::Stopped(old), Ending::Stopped(new)) if old.reason == new.reason => {}
        _ => return fail(Flaw::Certain),
    }
    compare_volatile(pair, trial, [&source.volatile, &target.volatile], matcher)
}

fn compare_results(
    pair: &Pair,
    trial: &Trial,
    old: &Val,
    new: &Val,
    matcher: &mut Matcher,
) -> Result<(), Mismatch> {
    let (module, ty) = (pair.source.module, pair.source.result());
    let new = backward(new, (module, ty), (pair.target.module, pair.target.result()));
    let text = |value| format!("returns {}", value_text(pair, trial, module, ty, value));
    matcher.value(ty, old, &new).map_err(|flaw| flaw.between(text(old), text(&new)))
}

fn compare_memory(
    pair: &Pair,
    trial: &Trial,
    (source, result): (&Run, &Val),
    target: &Run,
    matcher: &mut Matcher,
) -> Result<(), Mismatch> {
    let is_dead = |id: ObjectId| {
        trial.arguments_into(id).any(|at| pair.source.claims.param_has(at, AttrKind::DeadOnReturn))
    };
    let is_shared = |&id: &ObjectId| {
        trial.objects[id.index()].is_writable
            && trial.global(pair, id).is_none_or(|it| it.source.is_some() && it.target.is_some())
            && !is_dead(id)
    };
    let roots = objects_in(result).into_iter().chain(trial.ids().filter(is_shared)).collect();
    let memory = &source.machine.memory;
    for id in reachable(memory, roots, true).into_iter().filter(|&id| !is_dead(id)) {
        let object = memory.object(id).expect("a live object");
        matcher.object((id, object.address, &object.bytes), &target.machine.memory).map_err(
            |it| Mismatch {
                source: format!("leaves {}", it.source),
                target: format!("leaves {}", it.target),
                ..it
            },
        )?;
    }
    Ok(())
}

fn compare_volatile(
    pair: &Pair,
    trial: &Trial,
    [source, target]: [&[VolatileAccess]; 2],
    matcher: &mut Matcher,
) -> Result<(), Mismatch> {
    let text = |access: Option<&VolatileAccess>| {
        let Some(VolatileAccess { touch, written, calls_before }) = access else {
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
    };
    let total = |all: &[VolatileAccess]| all.iter().map(|access| access.touch.size).sum::<u64>();
    for index in 0..source.len().max(target.len()) {
        let (old, new) = (source.get(index), target.get(index));
        let outcome = match old.zip(new) {
            Some((old, new)) if (old.touch, old.calls_before) == (new.touch, new.calls_before) => {
                matcher.bytes(&old.written, &new.written).map_err(|(flaw, _)| flaw)
            }
            // A target that has no access of that size must do this.
            Some((old, new))
                if new.touch.size < old.touch.size && total(source) == total(target) =>
            {
                Err(Flaw::Doubtful("a volatile access is split into narrower ones"))
            }
            _ => Err(Flaw::Certain),
        };
        outcome.map_err(|flaw| flaw.between(text(old), text(new)))?;
    }
    Ok(())
}
