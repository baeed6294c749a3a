//! How a parameter or result corresponds to the one that an integer pass put in its place.
//!
//! One parameter stays one parameter. A wide integer travels as a vector or array of chunks, lane
//! after lane and in the byte order of the target. An odd one travels as a wider integer. The bits
//! above the original width are unspecified.

use irpad_ir::{Module, Type, TypeKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Carrier {
    /// The bits of each lane of the source type.
    pub width: u32,
    /// The bits of each member of the target type.
    pub chunk: u32,
    big_endian: bool,
}

impl Carrier {
    /// `None` unless `after` is another type than `before`, and carries it.
    pub fn between(before: (&Module, Type), after: (&Module, Type)) -> Option<Self> {
        let (old, new) = (&before.0.types, &after.0.types);
        let width = old.int_width(old.scalar(before.1))?;
        let (element, members) = match new[after.1] {
            TypeKind::Vector { element, lanes, scalable: false } => (element, lanes.into()),
            TypeKind::Array { element, length } => (element, length),
            _ => (after.1, 1),
        };
        let chunk = new.int_width(element)?;
        let lanes = if old.is_vector(before.1) { old.lanes(before.1)? } else { 1 };
        let is_split = width > chunk && matches!(chunk, 32 | 64);
        let is_promoted = width > 1
            && width < chunk
            && chunk <= 64
            && chunk == width.next_power_of_two().max(8)
            && !new.is_aggregate(after.1)
            && old.shape(before.1) == new.shape(after.1);
        let carrier = Self { width, chunk, big_endian: after.0.data_layout().big_endian };
        let fits = members == u64::from(lanes) * u64::from(carrier.chunks_per_lane());
        (fits && (is_split || is_promoted)).then_some(carrier)
    }

    pub fn chunks_per_lane(self) -> u32 {
        self.width.div_ceil(self.chunk)
    }

    /// Turns the members that carry one lane into its chunks from the lowest up, and back.
    pub fn reorder<T>(self, chunks: &mut [T]) {
        if self.big_endian {
            chunks.reverse();
        }
    }
}
