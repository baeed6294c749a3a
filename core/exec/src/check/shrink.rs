//! Makes a counterexample smaller for as long as it stays one.

use irpad_ir::ApInt;
use irpad_ir::attributes::AttrKind;

use super::compare::Mismatch;
use super::execute::Choosing;
use super::judge::{Finding, Judge};
use super::pair::Pair;
use super::record::Record;
use super::trial::{LAST_CALL, Trial, map_scalars, objects_in, scalars};
use crate::{Byte, Pointer, Val};

const ROUNDS: usize = 3;

pub fn shrink(judge: &mut Judge, (trial, mismatch): (Trial, Mismatch)) -> (Trial, Mismatch) {
    let mut shrinker = Shrinker { judge, trial, mismatch };
    shrinker.attempt(|trial| trial.callees_write = false);
    shrinker.attempt(|trial| trial.last_call = LAST_CALL);
    shrinker.attempt(|trial| {
        trial.objects.iter_mut().for_each(|it| it.is_writable |= it.global.is_none())
    });
    let results = shrinker.record().results;
    shrinker.attempt(|trial| trial.call_results = results);
    for _ in 0..ROUNDS {
        let before = shrinker.trial.clone();
        shrinker.values(|trial| &mut trial.arguments);
        shrinker.values(|trial| &mut trial.call_results);
        let record = shrinker.record();
        let smaller = fitted(shrinker.judge.pair, &shrinker.trial, &record, false);
        shrinker.attempt(|trial| *trial = smaller);
        (0..before.objects.len()).for_each(|index| shrinker.object(index));
        if shrinker.trial == before {
            break;
        }
    }
    (shrinker.trial, shrinker.mismatch)
}

/// The trial with each buffer cut down to what the record needed of it. With `protects`, a buffer
/// that it did not write is made read-only.
pub fn fitted(pair: &Pair, trial: &Trial, record: &Record, protects: bool) -> Trial {
    let (mut fitted, claims) = (trial.clone(), pair.source.claims);
    for (id, object) in trial.ids().zip(&mut fitted.objects).filter(|(_, it)| it.global.is_none()) {
        let touches =
            || record.run.touches().iter().filter(|touch| touch.pointer.object == Some(id));
        let mut needed: Vec<_> =
            touches().map(|touch| (touch.pointer.address, touch.size)).collect();
        let mut is_written = touches().any(|touch| touch.is_write)
            || record.run.machine.memory.object(id).is_none()
            || !record.events.is_empty();
        for index in trial.arguments_into(id) {
            if let Val::Pointer(pointer) = &trial.arguments[index] {
                needed.push((pointer.address, claims.promised_bytes(index).max(1)));
            }
            let promises_writing = [AttrKind::Writable, AttrKind::StructRet];
            is_written |= promises_writing.into_iter().any(|kind| claims.param_has(index, kind));
        }
        let Some(bytes) = &mut object.bytes else { continue };
        let offset =
            |address: u64| address.saturating_sub(object.address).min(bytes.len() as u64) as usize;
        let start = needed.iter().map(|it| offset(it.0)).min();
        let end = needed.iter().map(|it| offset(it.0.saturating_add(it.1))).max();
        if let Some((start, end)) = start.zip(end) {
            *bytes = bytes[start..end].to_vec();
            object.address += start as u64;
        }
        object.is_writable &= is_written || !protects;
    }
    fitted
}

struct Shrinker<'j, 'a> {
    judge: &'j mut Judge<'a>,
    trial: Trial,
    mismatch: Mismatch,
}

impl<'a> Shrinker<'_, 'a> {
    fn record(&mut self) -> Record<'a> {
        self.judge.record(&self.trial, Choosing::Script(&[]))
    }

    /// Keeps the change if the trial still differs.
    fn attempt(&mut self, change: impl FnOnce(&mut Trial)) -> bool {
        if self.judge.meter.left == 0 {
            return false;
        }
        let mut trial = self.trial.clone();
        change(&mut trial);
        self.judge.meter.spend(trial.cost() / 8);
        if trial != self.trial
            && let Finding::Differs(mismatch) = self.judge.judge(&trial)
        {
            (self.trial, self.mismatch) = (trial, mismatch);
            return true;
        }
        false
    }

    fn values(&mut self, values: fn(&mut Trial) -> &mut Vec<Val>) {
        for index in 0..values(&mut self.trial).len() {
            for lane in 0..scalars(&values(&mut self.trial)[index]).len() {
                while self.judge.meter.left > 0 {
                    let value = values(&mut self.trial)[index].clone();
                    let candidates = self.simpler(scalars(&value)[lane]);
                    let mut put = |new: Val| {
                        let mut places = 0..;
                        let replace = &mut |old: &Val| {
                            if places.next() == Some(lane) { &new } else { old }.clone()
                        };
                        let changed = map_scalars(&value, replace);
                        self.attempt(|trial| values(trial)[index] = changed)
                    };
                    if !candidates.into_iter().any(&mut put) {
                        break;
                    }
                }
            }
        }
    }

    /// Each is nearer to zero than the scalar, or has fewer bits set, so shrinking ends.
    fn simpler(&self, scalar: &Val) -> Vec<Val> {
        match scalar {
            Val::Bits(bits) => {
                let (width, magnitude) =
                    (
                        bits.width(),
                        |it: &ApInt| if it.is_negative() { it.neg() } else { it.clone() },
                    );
                let small = [0, 1, -1, 2].map(|value| ApInt::from_i64(width, value));
                let halved = [width / 2, 8, 1].map(|amount| bits.ashr(amount.min(width - 1)));
                let top =
                    ApInt::new(width, 1).shl((width - bits.leading_zeros()).saturating_sub(1));
                let sparse = [bits.and(&top), bits.and(&top.not()), bits.and(&bits.sub(&small[1]))];
                let is_simpler = |it: &ApInt| {
                    magnitude(it).cmp_unsigned(&magnitude(bits)).then(it.cmp_unsigned(bits)).is_lt()
                };
                small
                    .into_iter()
                    .chain(halved)
                    .chain(sparse)
                    .filter(is_simpler)
                    .map(Val::Bits)
                    .collect()
            }
            Val::Pointer(pointer) => {
                let start = objects_in(scalar)
                    .first()
                    .and_then(|&id| self.trial.object(id))
                    .map(|it| it.address);
                let start = start.filter(|&start| start != pointer.address);
                Vec::from_iter(start.map(|address| Val::Pointer(Pointer { address, ..*pointer })))
            }
            _ => Vec::new(),
        }
    }

    /// Leaves a global to its initialiser, or zeroes as much of an object as it can.
    fn object(&mut self, index: usize) {
        let object = &self.trial.objects[index];
        let Some(size) = object.bytes.as_ref().map(Vec::len) else { return };
        if object.global.is_some() && self.attempt(|trial| trial.objects[index].bytes = None) {
            return;
        }
        let mut ranges = vec![(0, size)];
        while let Some((start, end)) = ranges.pop().filter(|_| self.judge.meter.left > 0) {
            let bytes = &self.trial.objects[index].bytes.as_deref().unwrap_or_default()[start..end];
            let is_pointer = end - start <= 8 && bytes.iter().all(|byte| byte.object.is_some());
            let put = |byte: u8| {
                move |trial: &mut Trial| {
                    trial.objects[index]
                        .bytes
                        .iter_mut()
                        .for_each(|it| it[start..end].fill(byte.into()));
                }
            };
            if bytes.iter().all(|byte| *byte == Byte::default())
                || self.attempt(put(0))
                || is_pointer
            {
                continue;
            }
            if end - start == 1 {
                self.attempt(put(1));
            } else {
                let middle = start + (end - start).next_power_of_two() / 2;
                ranges.extend([(start, middle), (middle, end)]);
            }
        }
    }
}
