//! Which integers a run rewrites, and what it holds them in.

use irpad_ir::target::intel_gen::LANES;
use irpad_ir::{Type, Types};

/// The widest integer and the longest vector that are expanded. A multiplication takes
/// instructions in proportion to the square of the width.
pub const MAX_WIDTH: u32 = 4096;
pub const MAX_LANES: u32 = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// No integer is wider than a chunk.
    Expand,
    /// Every integer of up to 64 bits has 1, 8, 16, 32 or 64.
    Promote,
}

#[derive(Clone, Copy)]
pub struct Target {
    pub goal: Goal,
    /// The bits of the widest legal integer.
    pub chunk: u32,
}

impl Target {
    /// Whether `ty` is an integer, or a vector of them, that this run rewrites.
    pub fn rewrites(self, types: &Types, ty: Type) -> bool {
        self.objects_to(types, ty) && is_within_limits(types, ty)
    }

    /// Whether `ty` is an integer, or a vector of them, that this run should rewrite but cannot.
    pub fn gives_up_on(self, types: &Types, ty: Type) -> bool {
        self.objects_to(types, ty) && !is_within_limits(types, ty)
    }

    fn objects_to(self, types: &Types, ty: Type) -> bool {
        types.int_width(types.scalar(ty)).is_some_and(|width| match self.goal {
            Goal::Expand => width > self.chunk,
            Goal::Promote => width < self.chunk && self.container(width) != width,
        })
    }

    /// The target for what an integer of `width` bits needs on the side. Promotion brings no `i64`
    /// to integers that fit in an `i32`, since the GPU may have none.
    pub fn for_width(self, width: u32) -> Self {
        if self.goal == Goal::Promote && width <= 32 { Self { chunk: 32, ..self } } else { self }
    }

    /// The width of the integer that holds a chunk of `bits` bits.
    pub fn container(self, bits: u32) -> u32 {
        if self.goal == Goal::Promote && bits > 1 { bits.next_power_of_two().max(8) } else { bits }
    }

    /// The container of each chunk of an integer, lowest first.
    pub fn containers(self, width: u32) -> impl Iterator<Item = u32> {
        let offsets = (0..width).step_by(self.chunk as usize);
        offsets.map(move |offset| self.container(self.chunk.min(width - offset)))
    }

    /// `width`, rounded up until all its chunks are full and alike.
    pub fn padded(self, width: u32) -> u32 {
        if width <= self.chunk { self.container(width) } else { width.next_multiple_of(self.chunk) }
    }

    /// What a parameter or result of a rewritten type travels in.
    pub fn carrier(self, types: &mut Types, ty: Type) -> Type {
        let width = self.padded(lane_width(types, ty));
        let element = types.int(width.min(self.chunk));
        if self.goal == Goal::Promote {
            return types.shaped_like(ty, element);
        }
        match width / self.chunk * lane_count(types, ty) {
            count if LANES.contains(&count) => types.vector(element, count),
            count => types.array(element, count.into()),
        }
    }
}

fn is_within_limits(types: &Types, ty: Type) -> bool {
    let is_short = types.shape(ty).is_none_or(|(lanes, scalable)| !scalable && lanes <= MAX_LANES);
    is_short && lane_width(types, ty) <= MAX_WIDTH
}

/// The width of an integer type, or of each lane of a vector of integers.
pub fn lane_width(types: &Types, ty: Type) -> u32 {
    types.int_width(types.scalar(ty)).expect("an integer type")
}

/// A scalar counts as one lane.
pub fn lane_count(types: &Types, ty: Type) -> u32 {
    types.lanes(ty).unwrap_or(1)
}
