//! An OpenCL device: work-items, and the built-in functions.

mod collectives;
mod gen_isa;
mod maths;
mod memory;
mod numbers;
mod races;
mod range;
mod runtime;
mod spirv;
mod vectors;
mod watch;
mod work_item;

use irpad_ir::callee::GenIsa;
use irpad_ir::callee::opencl::Builtin;

use super::Host;
use super::printf::format;
use crate::machine::Machine;
use crate::stop::Outcome;
use crate::world::{Call, Reply};
use crate::{Pointer, Val};
use collectives::Request;
pub use races::Accessor;
pub use range::{DIVERGENT_BARRIER, LOCAL_SPACE, Schedule};
pub use runtime::BUFFER_ALIGN;
pub use watch::{Given, Launched, launch};
pub use work_item::{Range, SUB_GROUP_SIZE, WorkItem};

#[derive(Default)]
pub struct Device {
    /// Why the running work-item has paused.
    request: Option<Request>,
    /// What the collective gives the work-item that runs on.
    answer: Option<Val>,
    local_pool: Option<Pointer>,
    pub watch: Option<watch::Watch>,
    /// The last built-in was an atomic one.
    was_atomic: bool,
}

impl Host<'_> {
    /// Outside a kernel, the caller is the only work-item.
    pub(super) fn opencl_call(
        &mut self,
        machine: &mut Machine,
        symbol: &str,
        call: &Call,
    ) -> Outcome<Option<Reply>> {
        if let Some(answer) = self.device.answer.take() {
            return call.checked(machine.module, answer).map(|it| Some(Reply::Return(it)));
        }
        if let Some(row) = GenIsa::from_name(symbol) {
            return self.gen_isa_call(machine, (row, symbol), call);
        }
        let builtin = Builtin::of(symbol);
        let respelt = spirv::respell(builtin.name);
        let builtin = respelt.as_ref().map_or(builtin, |(name, is_signed)| Builtin {
            name,
            is_mangled: true,
            is_signed: *is_signed,
        });
        self.named_call(machine, builtin, call)
    }

    fn named_call(
        &mut self,
        machine: &mut Machine,
        builtin: Builtin,
        call: &Call,
    ) -> Outcome<Option<Reply>> {
        let (module, item) = (machine.module, self.work_item.unwrap_or_default());
        if let Some(request) = Request::of(module, builtin, call, item)? {
            return self.join(machine, request).map(Some);
        }
        self.device.was_atomic = memory::atomic_operation(builtin.name).is_some();
        let value = match builtin.name {
            "mem_fence"
            | "read_mem_fence"
            | "write_mem_fence"
            | "atomic_work_item_fence"
            | "__spirv_MemoryBarrier"
            | "prefetch" => Some(Val::void()),
            // OpenCL's gives 0 for success.
            name @ ("printf" | "__gen_ocl_printf_stub")
                if name != "printf" || builtin.is_mangled || self.work_item.is_some() =>
            {
                self.print_records(machine)?;
                let text = format(machine, call, 0)?;
                self.streams.print(machine, &text)?;
                Some(call.giving(module, 0))
            }
            name => match item.query(name) {
                Some(answer) => Some(answer.to_call(module, call)?),
                None if builtin.is_mangled => machine.builtin(builtin, call)?,
                None => None,
            },
        };
        value.map(|value| call.checked(module, value).map(Reply::Return)).transpose()
    }

    fn join(&mut self, machine: &mut Machine, request: Request) -> Outcome<Reply> {
        match self.work_item {
            Some(_) => self.device.request = Some(request),
            None => self.device.answer = machine.collect(&[(WorkItem::default(), &request)])?.pop(),
        }
        Ok(Reply::Pause)
    }
}

impl Machine<'_> {
    fn builtin(&mut self, builtin: Builtin, call: &Call) -> Outcome<Option<Val>> {
        let families = [
            Self::memory_builtin,
            Self::conversion,
            Self::relation,
            Self::vector_builtin,
            Self::integer_builtin,
            Self::maths_builtin,
        ];
        for family in families {
            if let Some(value) = family(self, builtin, call)? {
                return Ok(Some(value));
            }
        }
        Ok(None)
    }
}
