//! The intrinsics that reduce and rearrange vectors.

use irpad_ir::Intrinsic::*;
use irpad_ir::{Flags, InstData, IntPredicate, Op, Step};

use super::{Application, pair};
use crate::Val;
use crate::bytes::{filled, width};
use crate::machine::Machine;
use crate::stop::Outcome;

impl Machine<'_> {
    pub(super) fn vector_intrinsic(&mut self, application: Application) -> Outcome<Option<Val>> {
        let Application { intrinsic, arguments, result, .. } = application;
        if let Some(step) = intrinsic.reduction_step() {
            return self.reduce(step, application).map(Some);
        }
        let module = self.module;
        let count = module.types.lanes(result).unwrap_or(0) as usize;
        let number =
            |value: &Val| if let Val::Bits(bits) = value { bits.low_word() as usize } else { 0 };
        let lane =
            |value: &Val, index: usize| value.lanes().get(index).cloned().unwrap_or(Val::Poison);
        let all = || arguments.iter().flat_map(Val::lanes).cloned();
        let value = match (intrinsic, arguments) {
            (VectorReverse, [vector]) => vector.lanes().iter().rev().cloned().collect(),
            (VectorExtract, [vector, start]) => {
                let mut indices = (0..).map(|index| number(start).saturating_add(index));
                filled(module, result, &mut |_| lane(vector, indices.next().unwrap_or(usize::MAX)))?
            }
            (VectorInsert, [vector, part, start]) => {
                let new =
                    |index: usize| part.lanes().get(index.checked_sub(number(start))?).cloned();
                (0..count).map(|index| new(index).unwrap_or_else(|| lane(vector, index))).collect()
            }
            (VectorSpliceLeft, [_, _, by]) => {
                all().skip(number(by).min(count)).take(count).collect()
            }
            (VectorSpliceRight, [_, _, by]) => {
                all().skip(count.saturating_sub(number(by))).take(count).collect()
            }
            (VectorInterleave2, _) => {
                (0..count).map(|index| lane(&arguments[index % 2], index / 2)).collect()
            }
            (VectorDeinterleave2, _) => {
                pair(all().step_by(2).collect(), all().skip(1).step_by(2).collect())
            }
            (Stepvector, _) => self.steps(application, None)?,
            (GetActiveLaneMask, [base, end]) => match (self.settle(base), self.settle(end)) {
                (Some(base), Some(end)) => {
                    let left = if base.cmp_unsigned(&end).is_lt() {
                        end.sub(&base).to_u64()
                    } else {
                        Some(0)
                    };
                    let left = Val::int(64, left.unwrap_or(u64::MAX));
                    let active = |machine: &mut Self, [step]: [&Val; 1]| {
                        Ok(machine.compare(IntPredicate::Ult, Flags::empty(), step, &left))
                    };
                    let steps = self.steps(application, Some(64))?;
                    self.lanewise([&steps], &active)?
                }
                _ => filled(module, result, &mut |_| Val::Poison)?,
            },
            _ => return Ok(None),
        };
        self.spend(value.lanes().len() as u64)?;
        Ok(Some(value))
    }

    /// `<0, 1, 2, ...>` in the shape of the result, with lanes of its own width or of `bits`.
    fn steps(&self, application: Application, bits: Option<u32>) -> Outcome<Val> {
        let mut steps = 0..;
        filled(self.module, application.result, &mut |ty| {
            Val::int(bits.unwrap_or(width(self.module, ty)), steps.next().unwrap_or(0))
        })
    }

    /// In order, after the start value if there is one.
    fn reduce(&mut self, step: Step, application: Application) -> Outcome<Val> {
        let Application { flags, arguments, result: ty, .. } = application;
        let mut lanes = arguments.iter().flat_map(Val::lanes).cloned();
        let first = lanes.next().unwrap_or(Val::Poison);
        lanes.try_fold(first, |so_far, lane| {
            self.spend(1)?;
            let arguments = &[so_far, lane];
            match step {
                Step::Binary(op) => {
                    self.compute(InstData { op: Op::Binary(op), flags, ty }, ty, arguments)
                }
                Step::Call(intrinsic) => {
                    let step = Application { intrinsic, arguments, first: ty, ..application };
                    Ok(self.apply(step)?.expect("minima and maxima are known"))
                }
            }
        })
    }
}
