//! A launch's range, and what a work-item can ask of its place in it.

use crate::bytes::{filled, width};
use crate::host::arguments::misdeclared;
use crate::stop::Outcome;
use crate::{Call, Val};
use irpad_ir::{Module, Type};

/// That of a kernel that requires none.
pub const SUB_GROUP_SIZE: u32 = 16;

/// Each local size is at least 1, and divides its global size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub dimensions: u32,
    pub global_size: [u32; 3],
    pub local_size: [u32; 3],
}

#[derive(Clone, Copy)]
pub struct WorkItem {
    pub range: Range,
    pub sub_group_size: u32,
    pub group: [u64; 3],
    pub local_id: [u64; 3],
}

pub enum Answer {
    One(u64),
    /// For each dimension, and for any beyond them.
    Each([u64; 3], u64),
}

impl Default for Range {
    fn default() -> Self {
        Self { dimensions: 1, global_size: [1; 3], local_size: [1; 3] }
    }
}

impl Default for WorkItem {
    fn default() -> Self {
        let (range, group, local_id) = Default::default();
        Self { range, sub_group_size: SUB_GROUP_SIZE, group, local_id }
    }
}

impl Range {
    pub(super) fn groups(self) -> [u64; 3] {
        [0, 1, 2].map(|axis| (self.global_size[axis] / self.local_size[axis]).into())
    }

    pub(super) fn group_size(self) -> u64 {
        self.local_size.iter().fold(1, |size, &next| size.saturating_mul(next.into()))
    }
}

impl WorkItem {
    pub fn global_id(self) -> [u64; 3] {
        [0, 1, 2].map(|axis| {
            self.group[axis] * u64::from(self.range.local_size[axis]) + self.local_id[axis]
        })
    }

    pub fn local_index(self) -> u64 {
        linear(self.local_id, self.range.local_size)
    }

    pub fn sub_group(self) -> u64 {
        self.local_index() / u64::from(self.sub_group_size)
    }

    pub fn lane(self) -> u64 {
        self.local_index() % u64::from(self.sub_group_size)
    }

    /// Takes OpenCL's name for a query, or SPIR-V's.
    pub fn query(self, name: &str) -> Option<Answer> {
        let name = name.strip_prefix("__spirv_BuiltIn").or(name.strip_prefix("get_"))?;
        let [global_size, local_size] =
            [self.range.global_size, self.range.local_size].map(|size| size.map(u64::from));
        let (items, lanes) = (self.range.group_size(), u64::from(self.sub_group_size));
        Some(match name {
            "global_id" | "GlobalInvocationId" => Answer::Each(self.global_id(), 0),
            "local_id" | "LocalInvocationId" => Answer::Each(self.local_id, 0),
            "group_id" | "WorkgroupId" => Answer::Each(self.group, 0),
            "global_offset" | "GlobalOffset" => Answer::Each([0; 3], 0),
            "global_size" | "GlobalSize" => Answer::Each(global_size, 1),
            "local_size" | "enqueued_local_size" | "WorkgroupSize" | "EnqueuedWorkgroupSize" => {
                Answer::Each(local_size, 1)
            }
            "num_groups" | "NumWorkgroups" => Answer::Each(self.range.groups(), 1),
            "work_dim" | "WorkDim" => Answer::One(self.range.dimensions.into()),
            "global_linear_id" | "GlobalLinearId" => {
                Answer::One(linear(self.global_id(), self.range.global_size))
            }
            "local_linear_id" | "LocalInvocationIndex" => Answer::One(self.local_index()),
            "sub_group_id" | "SubgroupId" => Answer::One(self.sub_group()),
            "sub_group_local_id" | "SubgroupLocalInvocationId" => Answer::One(self.lane()),
            "max_sub_group_size" | "SubgroupMaxSize" => Answer::One(lanes),
            "sub_group_size" | "SubgroupSize" => {
                Answer::One(lanes.min(items - self.sub_group() * lanes))
            }
            "num_sub_groups"
            | "enqueued_num_sub_groups"
            | "NumSubgroups"
            | "NumEnqueuedSubgroups" => Answer::One(items.div_ceil(lanes)),
            _ => return None,
        })
    }
}

pub fn linear([x, y, z]: [u64; 3], [width, height, _]: [u32; 3]) -> u64 {
    (z.wrapping_mul(height.into()).wrapping_add(y)).wrapping_mul(width.into()).wrapping_add(x)
}

impl Answer {
    /// A call without a dimension gives a vector of them all.
    pub fn to_call(&self, module: &Module, call: &Call) -> Outcome<Val> {
        match (self, call.arguments) {
            (Self::Each(..), [_, ..]) => Ok(call.giving(module, self.at(call.number(0)?) as i64)),
            _ => self.as_value(module, call.result_type),
        }
    }

    pub fn as_value(&self, module: &Module, ty: Type) -> Outcome<Val> {
        integers(module, ty, |dimension| self.at(dimension as u64))
    }

    fn at(&self, dimension: u64) -> u64 {
        match *self {
            Self::One(answer) => answer,
            Self::Each(answers, _) if dimension < 3 => answers[dimension as usize],
            Self::Each(_, beyond) => beyond,
        }
    }
}

/// An integer, or a short vector of them.
pub fn integers(module: &Module, ty: Type, lane: impl Fn(usize) -> u64) -> Outcome<Val> {
    let types = &module.types;
    if types.int_width(types.scalar(ty)).is_none() || types.lanes(ty).unwrap_or(1) > 8 {
        return misdeclared();
    }
    let mut lanes = (0..).map(lane);
    filled(module, ty, &mut |ty| Val::int(width(module, ty), lanes.next().unwrap_or(0)))
}
