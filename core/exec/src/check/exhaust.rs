//! Proves a refinement by running every input, where there are few.

use super::judge::{Finding, Judge};
use super::pair::Pair;
use super::summary::Traits;
use super::trial::Trial;
use crate::Val;
use crate::bytes::{filled, width};

/// Less than any trial costs, in steps.
const LEAST_COST: u64 = 200;

pub enum Exhaustion {
    /// The target refines the source on each of so many inputs, and there are no others.
    Complete(u64),
    AlwaysUndefined,
    /// The trial that did not agree.
    Stopped(Trial, Finding),
}

/// `None` if the arguments are not all that the functions depend on, or there are too many.
pub fn exhaust(judge: &mut Judge) -> Option<Exhaustion> {
    let count = input_count(judge.pair).filter(|&count| count <= judge.meter.left / LEAST_COST)?;
    let module = judge.pair.source.module;
    let mut is_ever_defined = false;
    for number in 0..count {
        let mut rest = number;
        let mut scalar = |ty| {
            let (width, poison) = (width(module, ty), 1 << width(module, ty));
            let digit = rest % (poison + 1);
            rest /= poison + 1;
            if digit == poison { Val::Poison } else { Val::int(width, digit) }
        };
        let arguments =
            judge.pair.source.params().iter().map(|&ty| filled(module, ty, &mut scalar).ok());
        let trial = Trial {
            arguments: arguments.collect::<Option<_>>()?,
            seed: number,
            ..Trial::default()
        };
        match judge.judge(&trial) {
            Finding::Agrees { is_complete: true } if judge.meter.left > 0 => is_ever_defined = true,
            Finding::Undefined { is_sure: true } if judge.meter.left > 0 => {}
            finding => return Some(Exhaustion::Stopped(trial, finding)),
        }
    }
    Some(if is_ever_defined { Exhaustion::Complete(count) } else { Exhaustion::AlwaysUndefined })
}

/// Each scalar takes every value, and poison.
fn input_count(pair: &Pair) -> Option<u64> {
    let module = pair.source.module;
    if !is_closed(pair) || module.signature(pair.source.function).varargs {
        return None;
    }
    let mut count = Some(1u64);
    for &ty in pair.source.params() {
        let scalar = &mut |ty| {
            let is_number =
                module.types.int_width(ty).is_some() || module.types.float_kind(ty).is_some();
            let values = 1u64.checked_shl(width(module, ty)).filter(|_| is_number);
            count = count.zip(values).and_then(|(count, values)| count.checked_mul(values + 1));
            Val::Poison
        };
        filled(module, ty, scalar).ok()?;
    }
    count
}

/// Nothing outside the functions has a say, and a run would show all that the target claims.
fn is_closed(pair: &Pair) -> bool {
    let (source, target) = (&pair.source, &pair.target);
    let is_self_contained = [source, target].iter().all(|side| {
        let is_known = |&id: &_| {
            side.module.body(id).is_some() && !side.module.global(id).linkage.is_interposable()
                || side.module.intrinsic(id).is_some()
        };
        side.summary.reached[1..].iter().all(is_known)
            && side.summary.unmodelled.is_empty()
            && !side.summary.traits.intersects(Traits::DEPENDS_ON_TARGET | Traits::MAKES_POINTERS)
    });
    is_self_contained
        && pair.globals.is_empty()
        && !target.summary.traits.contains(Traits::SEPARATES_ACCESSES)
        && pair.added_claim().is_none()
}
