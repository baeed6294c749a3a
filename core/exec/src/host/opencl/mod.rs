//! An OpenCL device: work-items, and the built-in functions.

mod maths;
mod memory;
mod numbers;
mod range;
mod vectors;

use irpad_ir::callee::opencl::Builtin;

use super::Host;
use super::printf::format;
use crate::Val;
use crate::machine::Machine;
use crate::stop::Outcome;
use crate::world::{Call, Reply};
pub use range::{LOCAL_SPACE, Range, WorkItem};

impl Host<'_> {
    /// Outside a kernel, the caller is the only work-item.
    pub(super) fn opencl_call(
        &mut self,
        machine: &mut Machine,
        symbol: &str,
        call: &Call,
    ) -> Outcome<Option<Reply>> {
        let (module, builtin) = (machine.module, Builtin::of(symbol));
        let value = match builtin.name {
            "barrier" | "work_group_barrier" | "__spirv_ControlBarrier" => {
                if !call.thread.was_paused() {
                    return Ok(Some(Reply::Pause));
                }
                Some(Val::void())
            }
            "mem_fence"
            | "read_mem_fence"
            | "write_mem_fence"
            | "atomic_work_item_fence"
            | "__spirv_MemoryBarrier"
            | "prefetch" => Some(Val::void()),
            // OpenCL's gives 0 for success.
            "printf" | "__gen_ocl_printf_stub"
                if symbol != "printf" || self.work_item.is_some() =>
            {
                self.print_records(machine)?;
                let text = format(machine, call, 0)?;
                self.streams.print(machine, &text)?;
                Some(call.giving(module, 0))
            }
            name => match self.work_item.unwrap_or_default().query(name) {
                Some(answer) => Some(call.giving(module, answer.in_dimension(call)? as i64)),
                None if builtin.is_mangled => machine.builtin(builtin, call)?,
                None => None,
            },
        };
        value.map(|value| call.checked(module, value).map(Reply::Return)).transpose()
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
