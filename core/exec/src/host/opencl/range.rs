//! Runs a kernel over a range: one group after another, and in a group each work-item in turn as
//! far as its next barrier.

use irpad_ir::GlobalId;

use crate::bytes::{filled, width};
use crate::host::Host;
use crate::host::program::declared_variables;
use crate::machine::{Machine, Progress, Thread};
use crate::stop::{Outcome, Reason, Stop};
use crate::world::Call;
use crate::{Byte, ObjectId, Pointer, Val};

pub const LOCAL_SPACE: u32 = 3;

/// Each local size is at least 1, and divides its global size.
#[derive(Clone, Copy, Debug)]
pub struct Range {
    pub dimensions: u32,
    pub global_size: [u32; 3],
    pub local_size: [u32; 3],
}

#[derive(Clone, Copy, Default)]
pub struct WorkItem {
    range: Range,
    group: [u64; 3],
    local_id: [u64; 3],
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

impl Range {
    fn groups(self) -> [u64; 3] {
        [0, 1, 2].map(|axis| (self.global_size[axis] / self.local_size[axis]).into())
    }
}

impl WorkItem {
    pub fn global_id(self) -> [u64; 3] {
        [0, 1, 2].map(|axis| {
            self.group[axis] * u64::from(self.range.local_size[axis]) + self.local_id[axis]
        })
    }

    /// Takes OpenCL's name for a query, or SPIR-V's.
    pub fn query(self, name: &str) -> Option<Answer> {
        let [global_size, local_size] =
            [self.range.global_size, self.range.local_size].map(|size| size.map(u64::from));
        let linear = |[x, y, z]: [u64; 3], [width, height, _]: [u64; 3]| {
            Answer::One((z * height + y).wrapping_mul(width).wrapping_add(x))
        };
        Some(match name.strip_prefix("__spirv_BuiltIn").or(name.strip_prefix("get_"))? {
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
            "global_linear_id" | "GlobalLinearId" => linear(self.global_id(), global_size),
            "local_linear_id" | "LocalInvocationIndex" => linear(self.local_id, local_size),
            _ => return None,
        })
    }
}

impl Answer {
    pub fn in_dimension(&self, call: &Call) -> Outcome<u64> {
        Ok(self.at(if let Self::One(_) = self { 0 } else { call.number(0)? }))
    }

    fn at(&self, dimension: u64) -> u64 {
        match *self {
            Self::One(answer) => answer,
            Self::Each(answers, _) if dimension < 3 => answers[dimension as usize],
            Self::Each(_, beyond) => beyond,
        }
    }
}

/// What all groups of one launch share.
struct Kernel<'a> {
    function: GlobalId,
    arguments: &'a [Val],
    /// The `__spirv_BuiltIn` variables.
    queries: Vec<GlobalId>,
}

impl<'m> Host<'m> {
    pub(in crate::host) fn run_kernel(
        &mut self,
        machine: &mut Machine<'m>,
        function: GlobalId,
        arguments: &[Val],
        range: Range,
        local_buffers: Vec<Pointer>,
    ) -> Result<(), Stop> {
        let module = machine.module;
        let is_query = |&id: &GlobalId| module.global_name(id).starts_with(b"__spirv_BuiltIn");
        let queries = declared_variables(machine).filter(is_query).collect();
        let kernel = Kernel { function, arguments, queries };
        let local_memory = local_memory(machine, local_buffers)?;
        for group in points(range.groups()) {
            for (id, bytes) in &local_memory {
                machine.spend(1 + bytes.len() as u64 / 16)?;
                machine.memory.object_mut(*id).expect("local memory").bytes.clone_from(bytes);
            }
            let items = points(range.local_size.map(u64::from)).map(|local_id| WorkItem {
                range,
                group,
                local_id,
            });
            self.run_group(machine, &kernel, items)?;
        }
        self.work_item = None;
        Ok(())
    }

    fn run_group(
        &mut self,
        machine: &mut Machine<'m>,
        kernel: &Kernel,
        items: impl Iterator<Item = WorkItem>,
    ) -> Result<(), Stop> {
        let (mut waiting, mut has_any_returned) = (Vec::new(), false);
        for item in items {
            self.switch_to(machine, kernel, item)?;
            let mut thread = machine.start(kernel.function, kernel.arguments.to_vec())?;
            match machine.run(&mut thread, self)? {
                Progress::Paused => waiting.push((item, thread)),
                Progress::Returned(_) => has_any_returned = true,
            }
        }
        while let Some((_, first)) = waiting.first() {
            machine.spend(waiting.len() as u64 * first.calls().count() as u64)?;
            let is_astray =
                |(_, thread): &&(_, Thread)| has_any_returned || !thread.calls().eq(first.calls());
            if let Some((item, thread)) = waiting.iter().find(is_astray) {
                self.work_item = Some(*item);
                let why = "not all work-items of the group reach this barrier";
                return Err(thread.stop(Reason::Undefined(why.into())));
            }
            for (item, mut thread) in std::mem::take(&mut waiting) {
                self.switch_to(machine, kernel, item)?;
                match machine.run(&mut thread, self)? {
                    Progress::Paused => waiting.push((item, thread)),
                    Progress::Returned(_) => has_any_returned = true,
                }
            }
        }
        Ok(())
    }

    fn switch_to(&mut self, machine: &mut Machine, kernel: &Kernel, item: WorkItem) -> Outcome<()> {
        let module = machine.module;
        self.work_item = Some(item);
        machine.spend(kernel.queries.len() as u64)?;
        for &variable in &kernel.queries {
            let ty = module.global(variable).value_type;
            let is_numeric = module.types.int_width(module.types.scalar(ty)).is_some()
                && module.types.lanes(ty).unwrap_or(1) <= 4;
            let name = String::from_utf8_lossy(module.global_name(variable));
            if let Some(answer) = item.query(&name).filter(|_| is_numeric) {
                let mut answers = (0..).map(|dimension| answer.at(dimension));
                let value = filled(module, ty, &mut |ty| {
                    Val::int(width(module, ty), answers.next().unwrap_or(0))
                })?;
                machine.set_variable(variable, &value)?;
            }
        }
        Ok(())
    }
}

/// The objects that each group has anew, with their first contents.
fn local_memory(
    machine: &mut Machine,
    mut pointers: Vec<Pointer>,
) -> Outcome<Vec<(ObjectId, Vec<Byte>)>> {
    let module = machine.module;
    for id in module.globals().filter(|&id| module.global(id).address_space == LOCAL_SPACE) {
        if module.global(id).as_variable().is_some_and(|it| it.initializer.is_some()) {
            pointers.push(machine.global(id)?);
        }
    }
    let contents = |pointer: Pointer| {
        Some((pointer.object?, machine.memory.object(pointer.object?)?.bytes.clone()))
    };
    Ok(pointers.into_iter().filter_map(contents).collect())
}

/// With the first coordinate changing fastest.
fn points([width, height, depth]: [u64; 3]) -> impl Iterator<Item = [u64; 3]> {
    (0..depth).flat_map(move |z| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, z])))
}
