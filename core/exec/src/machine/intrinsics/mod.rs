//! The intrinsics that the machine knows. It leaves any other to the world.

mod hints;
mod library;
mod memory;
mod vectors;

use irpad_ir::{ApInt, Flags, GlobalId, Intrinsic, Type};
use irpad_semantics::Opcode;

use super::{Frame, Machine};
use crate::Val;
use crate::stop::{Outcome, undefined};

/// An intrinsic that only computes, applied to values.
#[derive(Clone, Copy)]
pub struct Application<'a> {
    pub intrinsic: Intrinsic,
    pub flags: Flags,
    pub arguments: &'a [Val],
    /// The type of the first argument.
    pub first: Type,
    pub result: Type,
}

impl Machine<'_> {
    #[inline]
    pub(super) fn intrinsic_named(&mut self, function: GlobalId) -> Option<Intrinsic> {
        *self.intrinsics[function].get_or_insert_with(|| self.module.intrinsic(function))
    }

    pub(super) fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        (arguments, types): (&[Val], &[Type]),
        frames: &mut [Frame],
    ) -> Outcome<Option<Val>> {
        let frame = frames.last().expect("a caller");
        let application = Application {
            intrinsic,
            flags: frame.body.flags(frame.inst),
            arguments,
            first: types.first().copied().unwrap_or(Type::VOID),
            result: frame.body.ty(frame.inst),
        };
        if let Some(value) = self.hint(application, frame)? {
            return Ok(Some(value));
        }
        if let Some(value) = self.memory_intrinsic(application, frames)? {
            return Ok(Some(value));
        }
        self.apply(application)
    }

    /// `None` if the intrinsic does more than compute, or is not known.
    pub fn apply(&mut self, application: Application) -> Outcome<Option<Val>> {
        let Application { intrinsic, flags, arguments, first, result } = application;
        let types = &self.module.types;
        let takes_metadata = arguments.iter().any(|argument| argument.lanes().is_empty());
        if !intrinsic.is_lanewise()
            || takes_metadata
            || types.address_space(types.scalar(first)).is_some()
        {
            return self.vector_intrinsic(application);
        }
        let operation = self.operation(Opcode::Intrinsic(intrinsic), flags, first, result)?;
        let (gives_pair, mut is_known) = (types.fields(result).is_some(), true);
        let value = self.each_lane(arguments, &mut |machine, lanes| {
            if operation.has_divisor() && !matches!(&lanes[1], Val::Bits(it) if !it.is_zero()) {
                return undefined("it divides by zero, poison or undef");
            }
            let value = machine.operate(&operation, lanes)?;
            is_known &= value.is_some();
            Ok(match value.unwrap_or(Val::Poison) {
                Val::Poison if gives_pair => pair(Val::Poison, Val::Poison),
                value => value,
            })
        })?;
        Ok(is_known.then(|| if gives_pair { unzipped(value, &arguments[0]) } else { value }))
    }

    /// The bits of scalars, after paying for work on them; `None` if any is poison.
    pub fn integers(&mut self, scalars: &[Val]) -> Outcome<Option<Vec<ApInt>>> {
        let bits: Option<Vec<_>> = scalars.iter().map(|scalar| self.settle(scalar)).collect();
        let words = bits.iter().flatten().next().map_or(0, |first| u64::from(first.width() / 64));
        self.spend(words * words)?;
        Ok(bits)
    }

    /// Applies `scalar` to each lane of the vectors among `arguments`. A scalar is in every lane.
    pub fn each_lane(
        &mut self,
        arguments: &[Val],
        scalar: &mut dyn FnMut(&mut Self, &[Val]) -> Outcome<Val>,
    ) -> Outcome<Val> {
        let Some(vector) = arguments.iter().find(|value| matches!(value, Val::List(_))) else {
            return scalar(self, arguments);
        };
        self.spend(vector.lanes().len() as u64)?;
        let lane = |index: usize| {
            let own = |value: &Val| value.lanes()[index % value.lanes().len()].clone();
            scalar(self, &arguments.iter().map(own).collect::<Vec<_>>())
        };
        (0..vector.lanes().len()).map(lane).collect()
    }
}

/// Makes a pair of vectors of a vector of pairs, if `shape` is a vector.
fn unzipped(pairs: Val, shape: &Val) -> Val {
    let Val::List(_) = shape else { return pairs };
    let half =
        |index: usize| pairs.lanes().iter().map(|pair| pair.lanes()[index].clone()).collect();
    pair(half(0), half(1))
}

fn pair(first: Val, second: Val) -> Val {
    [first, second].into_iter().collect()
}
