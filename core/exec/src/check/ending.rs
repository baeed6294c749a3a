//! Compares how two runs ended, and what they left behind.

use irpad_ir::attributes::AttrKind;

use super::breaches::Conduct;
use super::carry::backward;
use super::compare::{Flaw, Matcher, Mismatch};
use super::event::{Event, reachable};
use super::execute::{Ending, Run};
use super::explain::{call_text, ending_text, value_text};
use super::ordered::compare_ordered;
use super::pair::Pair;
use super::record::Record;
use super::replay::{LIBRARY, LIMITED};
use super::trial::Trial;
use crate::{ObjectId, Reason, Val};

/// `missed` are the calls with side effects that the target did not get to. A run that could not
/// be finished has no mismatch.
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
            if missed.iter().any(|it| it.effects.is_library) && target.stopped_in_a_call() =>
        {
            return fail(Flaw::Doubtful(LIBRARY));
        }
        Some(Reason::Undefined(_)) => {
            let reads_freed_memory = target.machine.memory.has_read_freed;
            return fail(Flaw::Certain).map_err(|it| Mismatch { reads_freed_memory, ..it });
        }
        _ => {}
    }
    let conduct = Conduct { pair, trial, side: &pair.target, run: target };
    let breach = conduct.breach();
    if let Some(breach) = breach.filter(|it| it.is_sure) {
        return Err(Flaw::Certain.between(source_text(), format!("is undefined: {}", breach.why)));
    }
    match (missed_call, &source.ending, &target.ending) {
        (Some(event), ..) if event.is_opaque() => return fail(Flaw::Certain),
        (Some(event), ..) => {
            return fail(Flaw::Doubtful(if event.effects.is_library { LIBRARY } else { LIMITED }));
        }
        (_, Ending::Returned(old), Ending::Returned(new)) => {
            compare_results(pair, trial, old, new, matcher)?
        }
        (_, Ending::Halted, Ending::Halted) | (_, Ending::Endless, Ending::Endless) => {}
        (_, Ending::Stopped(old), Ending::Stopped(new)) if old.reason == new.reason => {}
        _ => return fail(Flaw::Certain),
    }
    if source.came_back() {
        compare_memory(pair, trial, source, target, matcher)?;
    }
    compare_ordered(pair, trial, [&source.observed.ordered, &target.observed.ordered], matcher)?;
    let leaked: Vec<_> =
        Conduct { side: &pair.source, run: source, ..conduct }.leaked_addresses().collect();
    let is_new = |&(index, is_null_test): &(usize, bool)| {
        let was_limited =
            pair.source.attributes.captures(index) == pair.target.attributes.captures(index);
        !(leaked.iter().any(|it| it.0 == index) || is_null_test && was_limited)
    };
    match breach {
        Some(breach) => fail(Flaw::Doubtful(breach.why)),
        None if conduct.leaked_addresses().any(|it| is_new(&it)) => {
            fail(Flaw::Doubtful("the target looks at an address that it says it does not capture"))
        }
        None => Ok(()),
    }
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
    source: &Run,
    target: &Run,
    matcher: &mut Matcher,
) -> Result<(), Mismatch> {
    let result = if let Ending::Returned(result) = &source.ending { Some(result) } else { None };
    let is_dead = |id: ObjectId| {
        let has = |at, kind| pair.source.attributes.param_has(at, kind);
        trial.arguments_into(id).any(|at| {
            has(at, AttrKind::DeadOnReturn) || result.is_none() && has(at, AttrKind::DeadOnUnwind)
        })
    };
    let is_shared = |&id: &ObjectId| {
        trial.objects[id.index()].is_writable
            && trial.global(pair, id).is_none_or(|it| it.source.is_some() && it.target.is_some())
            && !is_dead(id)
    };
    let roots =
        result.into_iter().flat_map(Val::objects).chain(trial.ids().filter(is_shared)).collect();
    let memory = &source.machine.memory;
    for id in reachable(memory, roots).into_iter().filter(|&id| !is_dead(id)) {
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
