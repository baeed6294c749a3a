//! Makes a counterexample smaller for as long as it stays one.

use irpad_ir::ApInt;
use irpad_ir::attributes::Position;

use super::compare::Mismatch;
use super::execute::Choosing;
use super::judge::{Finding, Judge};
use super::pair::Pair;
use super::record::Record;
use super::trial::{Response, Trial};
use crate::{Byte, Pointer, Val};

const ROUNDS: usize = 3;

/// Picks a part of a trial, if it has it.
type Part<'p, T> = &'p dyn Fn(&mut Trial) -> Option<&mut T>;

pub fn shrink(judge: &mut Judge, (trial, mismatch): (Trial, Mismatch)) -> (Trial, Mismatch) {
    let mut shrinker = Shrinker { judge, trial, mismatch };
    let module = shrinker.judge.pair.source.module;
    shrinker.attempt(|trial| {
        let buffers = trial.objects.iter_mut().filter(|it| it.global.is_none());
        buffers.for_each(|it| it.is_writable = !module.is_constant_space(it.space));
    });
    shrinker.attempt(|trial| trial.calls.clear());
    shrinker.attempt(|trial| trial.calls.iter_mut().for_each(|call| call.writes.clear()));
    for _ in 0..ROUNDS {
        let before = shrinker.trial.clone();
        (0..before.arguments.len())
            .for_each(|index| shrinker.value(&|trial| trial.arguments.get_mut(index)));
        (0..before.calls.len()).for_each(|index| shrinker.call(index));
        let record = shrinker.record();
        let smaller = fitted(shrinker.judge.pair, &shrinker.trial, &record);
        shrinker.attempt(|trial| *trial = smaller);
        (0..before.objects.len()).for_each(|index| shrinker.object(index));
        if shrinker.trial == before {
            break;
        }
    }
    (shrinker.trial, shrinker.mismatch)
}

/// The trial with each buffer cut down to what the record needed of it.
fn fitted(pair: &Pair, trial: &Trial, record: &Record) -> Trial {
    let mut fitted = trial.clone();
    for (id, object) in trial.ids().zip(&mut fitted.objects).filter(|(_, it)| it.global.is_none()) {
        let touches =
            record.run.observed.touches().filter(|touch| touch.pointer.object == Some(id));
        let mut needed: Vec<_> = touches.map(|touch| (touch.pointer.address, touch.size)).collect();
        for index in trial.arguments_into(id) {
            let bytes = pair.source.attributes.dereferenceable_bytes(Position::Param(index), true);
            needed.extend(
                trial.arguments[index].pointers().iter().map(|it| (it.address, bytes.max(1))),
            );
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
            && mismatch.liberty.is_none_or(|it| Some(it) == self.mismatch.liberty)
        {
            (self.trial, self.mismatch) = (trial, mismatch);
            return true;
        }
        false
    }

    /// Makes a callee do less, and return something simpler.
    fn call(&mut self, index: usize) {
        self.attempt(|trial| trial.calls[index].response = Response::Plain);
        for write in (0..self.trial.calls[index].writes.len()).rev() {
            if !self.attempt(|trial| drop(trial.calls[index].writes.remove(write))) {
                self.bytes(&|trial| Some(&mut trial.calls[index].writes[write].1));
            }
        }
        self.value(&|trial| match &mut trial.calls[index].response {
            Response::Value(value) => Some(value),
            _ => None,
        });
    }

    fn value(&mut self, part: Part<Val>) {
        for lane in 0..part(&mut self.trial).map_or(0, |value| value.scalars().len()) {
            while let Some(value) =
                part(&mut self.trial).cloned().filter(|_| self.judge.meter.left > 0)
            {
                let candidates = self.simpler(value.scalars()[lane]);
                let put = |new: Val| {
                    let mut places = 0..;
                    let changed = value.map_scalars(&mut |old| {
                        if places.next() == Some(lane) { &new } else { old }.clone()
                    });
                    self.attempt(|trial| {
                        part(trial).into_iter().for_each(|it| *it = changed.clone())
                    })
                };
                if !candidates.into_iter().any(put) {
                    break;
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
                let start =
                    pointer.object.and_then(|id| self.trial.object(id)).map(|it| it.address);
                let start = start.filter(|&start| start != pointer.address);
                Vec::from_iter(start.map(|address| Val::Pointer(Pointer { address, ..*pointer })))
            }
            _ => Vec::new(),
        }
    }

    /// Leaves a global to its initialiser, or zeroes as much of an object as it can.
    fn object(&mut self, index: usize) {
        let is_global = self.trial.objects[index].global.is_some();
        if !(is_global && self.attempt(|trial| trial.objects[index].bytes = None)) {
            self.bytes(&|trial| trial.objects[index].bytes.as_mut());
        }
    }

    fn bytes(&mut self, part: Part<Vec<Byte>>) {
        let mut ranges = Vec::from_iter(part(&mut self.trial).map(|bytes| (0, bytes.len())));
        while let Some((start, end)) = ranges.pop().filter(|_| self.judge.meter.left > 0) {
            let bytes = part(&mut self.trial).map_or(&[][..], |bytes| &bytes[start..end]);
            let is_pointer = end - start <= 8 && bytes.iter().all(|byte| byte.object.is_some());
            let is_zero = bytes.iter().all(|byte| *byte == Byte::default());
            let put = |byte: u8| {
                move |trial: &mut Trial| {
                    part(trial).into_iter().for_each(|it| it[start..end].fill(byte.into()))
                }
            };
            if is_zero || self.attempt(put(0)) || is_pointer {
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
