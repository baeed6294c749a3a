//! The intrinsics that the machine knows. It leaves any other to the world.

mod floats;
mod hints;
mod integers;
mod memory;
mod vectors;

use irpad_ir::{Flags, GlobalId, Intrinsic, Type};

use super::{Frame, Machine};
use crate::Val;
use crate::stop::Outcome;
use crate::world::Call;
pub use floats::to_int_saturating;
pub use integers::limit;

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
        call: &Call,
        frames: &mut [Frame],
    ) -> Outcome<Option<Val>> {
        let frame = frames.last().expect("a caller");
        let application = Application {
            intrinsic,
            flags: frame.body.flags(call.inst),
            arguments: call.arguments,
            first: call.argument_types.first().copied().unwrap_or(Type::VOID),
            result: call.result_type,
        };
        if let Some(value) = self.hint(intrinsic, call, frame)? {
            return Ok(Some(value));
        }
        if let Some(value) = self.memory_intrinsic(intrinsic, call, frames)? {
            return Ok(Some(value));
        }
        self.apply(application)
    }

    /// `None` if the intrinsic does more than compute, or is not known.
    pub fn apply(&mut self, application: Application) -> Outcome<Option<Val>> {
        for family in [Self::integer_intrinsic, Self::float_intrinsic, Self::vector_intrinsic] {
            if let Some(value) = family(self, application)? {
                return Ok(Some(value));
            }
        }
        Ok(None)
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
