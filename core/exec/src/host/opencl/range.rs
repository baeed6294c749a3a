//! Runs a kernel over a range: one group after another, and in a group each work-item in turn as
//! far as its next barrier or other collective.

use irpad_ir::{Block, GlobalId, IdMap, Inst, Module};

use super::collectives::{Request, Scope};
use super::runtime::Runtime;
use super::work_item::{Range, WorkItem};
use crate::host::Host;
use crate::host::program::declared_variables;
use crate::machine::{Machine, Progress, Thread};
use crate::stop::{Outcome, Reason, Stop};
use crate::{Byte, ObjectId, Pointer, Val};

pub const LOCAL_SPACE: u32 = 3;
pub const DIVERGENT_BARRIER: &str = "not all work-items of the group reach this barrier";

#[derive(Clone, Copy)]
pub struct Schedule {
    pub range: Range,
    pub sub_group_size: u32,
    /// The last group runs first, and so does its last work-item.
    pub is_reversed: bool,
}

/// What all groups of one launch share.
struct Kernel {
    function: GlobalId,
    runtime: Runtime,
    /// The `__spirv_BuiltIn` variables.
    queries: Vec<GlobalId>,
}

/// A work-item that has got to a collective.
struct Waiting<'m> {
    item: WorkItem,
    thread: Thread<'m>,
    request: Request,
}

impl<'m> Host<'m> {
    /// `arguments` are the explicit ones.
    pub(in crate::host) fn run_kernel(
        &mut self,
        machine: &mut Machine<'m>,
        function: GlobalId,
        arguments: Vec<Val>,
        Schedule { range, sub_group_size, is_reversed }: Schedule,
    ) -> Result<(), Stop> {
        let module = machine.module;
        let is_query = |&id: &GlobalId| module.global_name(id).starts_with(b"__spirv_BuiltIn");
        let queries = declared_variables(machine).filter(is_query).collect();
        let first = WorkItem { range, sub_group_size, ..WorkItem::default() };
        let runtime = Runtime::new(machine, function, arguments, first)?;
        self.device.local_pool = runtime.local_pool;
        let local_memory = local_memory(machine, runtime.local_memory.clone())?;
        let kernel = Kernel { function, runtime, queries };
        for group in points(range.groups(), is_reversed) {
            for (id, bytes) in &local_memory {
                machine.spend(1 + bytes.len() as u64 / 16)?;
                machine.memory.object_mut(*id).expect("local memory").bytes.clone_from(bytes);
            }
            if let Some(watch) = &mut self.device.watch {
                watch.races.forget(local_memory.iter().map(|it| it.0));
            }
            let ids = points(range.local_size.map(u64::from), is_reversed);
            let items = ids.map(|local_id| WorkItem { group, local_id, ..first });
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
        let (mut waiting, mut count) = (Vec::new(), 0);
        for item in items {
            self.work_item = Some(item);
            let arguments = kernel.runtime.arguments(machine, item)?;
            let thread = machine.start(kernel.function, arguments)?;
            waiting.extend(self.run_item(machine, kernel, item, thread)?);
            count += 1;
        }
        while let Some(first) = waiting.first() {
            machine.spend(waiting.len() as u64 * first.thread.calls().count() as u64 / 4)?;
            let ready = self.take_ready(machine.module, &mut waiting, count)?;
            let requests: Vec<_> = ready.iter().map(|it| (it.item, &it.request)).collect();
            let answers = machine.collect(&requests).map_err(|it| ready[0].thread.stop(*it))?;
            if let Some(watch) = &mut self.device.watch {
                watch.races.synchronise(ready[0].request.scope, ready[0].item);
            }
            for (Waiting { item, thread, .. }, answer) in ready.into_iter().zip(answers) {
                self.device.answer = Some(answer);
                waiting.extend(self.run_item(machine, kernel, item, thread)?);
            }
        }
        Ok(())
    }

    /// The active lanes of a sub-group's next collective, or else all the group's `count` items.
    fn take_ready(
        &mut self,
        module: &Module,
        waiting: &mut Vec<Waiting<'m>>,
        count: usize,
    ) -> Result<Vec<Waiting<'m>>, Stop> {
        let is_in_step = |a: &Waiting, b: &Waiting| a.thread.calls().eq(b.thread.calls());
        let is_lane = |it: &&Waiting| it.request.scope == Scope::SubGroup;
        let Some(first) = waiting.iter().find(is_lane) else {
            let is_astray = |it: &&Waiting| waiting.len() < count || !is_in_step(it, &waiting[0]);
            if let Some(astray) = waiting.iter().find(is_astray) {
                self.work_item = Some(astray.item);
                return Err(astray.thread.stop(Reason::Undefined(DIVERGENT_BARRIER.into())));
            }
            return Ok(std::mem::take(waiting));
        };
        let sub_group = first.item.sub_group();
        let mut places: Vec<Vec<_>> = (waiting.iter().filter(is_lane))
            .filter(|it| it.item.sub_group() == sub_group)
            .map(|it| it.thread.calls().collect())
            .collect();
        places.dedup();
        // Lanes wait for those that may still join them.
        let is_due = |&own: &&Vec<_>| places.iter().all(|it| !may_reach(module, it, own));
        let Some(due) = places.iter().find(is_due) else {
            let what = "sub-group functions that lanes reach on different paths through a loop";
            return Err(first.thread.stop(Reason::Unsupported(what.into())));
        };
        let is_ready = |it: &mut Waiting| {
            it.item.sub_group() == sub_group && it.thread.calls().eq(due.iter().copied())
        };
        Ok(waiting.extract_if(.., is_ready).collect())
    }

    /// `None` once the work-item has returned.
    fn run_item(
        &mut self,
        machine: &mut Machine<'m>,
        kernel: &Kernel,
        item: WorkItem,
        mut thread: Thread<'m>,
    ) -> Result<Option<Waiting<'m>>, Stop> {
        self.switch_to(machine, kernel, item)?;
        let progress = match self.device.watch {
            Some(_) => self.run_watched(machine, item, &mut thread)?,
            None => machine.run(&mut thread, self)?,
        };
        let request = self.device.request.take().filter(|_| matches!(progress, Progress::Paused));
        Ok(request.map(|request| Waiting { item, thread, request }))
    }

    fn switch_to(&mut self, machine: &mut Machine, kernel: &Kernel, item: WorkItem) -> Outcome<()> {
        let module = machine.module;
        self.work_item = Some(item);
        machine.spend(kernel.queries.len() as u64)?;
        for &variable in &kernel.queries {
            let answer = item.query(&String::from_utf8_lossy(module.global_name(variable)));
            let ty = module.global(variable).value_type;
            if let Some(Ok(value)) = answer.map(|it| it.as_value(module, ty)) {
                machine.set_variable(variable, &value)?;
            }
        }
        Ok(())
    }
}

/// Whether a thread can get from one call stack to another. Each has its innermost call first.
fn may_reach(module: &Module, from: &[(GlobalId, Inst)], to: &[(GlobalId, Inst)]) -> bool {
    let mut frames = from.iter().rev().zip(to.iter().rev());
    let Some((&(function, from), &(callee, to))) = frames.find(|(a, b)| a != b) else {
        return false;
    };
    let Some(body) = module.body(function).filter(|_| function == callee) else { return false };
    let successors = |block: Block| {
        let operands = body.terminator(block).into_iter().flat_map(|it| body.operands(it));
        operands.filter_map(|it| it.as_block())
    };
    let mut pending: Vec<_> = body.block_of(from).into_iter().flat_map(successors).collect();
    let mut is_reached = IdMap::<Block, bool>::default();
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut is_reached[block], true) {
            pending.extend(successors(block));
        }
    }
    body.following(from).any(|it| it == to) || body.block_of(to).is_some_and(|it| is_reached[it])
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
fn points([width, height, depth]: [u64; 3], is_reversed: bool) -> impl Iterator<Item = [u64; 3]> {
    let along = move |size| (0..size).map(move |at| if is_reversed { size - 1 - at } else { at });
    along(depth)
        .flat_map(move |z| along(height).flat_map(move |y| along(width).map(move |x| [x, y, z])))
}
