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
use irpad_ir::callee::opencl::{Builtin, Family};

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
        let Some(family) = Family::of(builtin.name) else { return Ok(None) };
        self.device.was_atomic = family == Family::Atomic;
        let value = match family {
            Family::Collective => {
                let request = Request::of(module, builtin, call, item)?;
                return request.map(|it| self.join(machine, it)).transpose();
            }
            Family::Query => {
                item.query(builtin.name).map(|it| it.to_call(module, call)).transpose()?
            }
            Family::Fence => Some(Val::void()),
            // OpenCL's gives 0 for success.
            Family::Printf if builtin.is_printf() || self.work_item.is_some() => {
                self.print_records(machine)?;
                let text = format(machine, call, 0)?;
                self.streams.print(machine, &text)?;
                Some(call.giving(module, 0))
            }
            _ if !builtin.is_mangled => None,
            Family::Atomic => machine.atomic(builtin, call)?,
            Family::VectorLoad => Some(machine.vector_load(builtin.name, call)?),
            Family::VectorStore => Some(machine.vector_store(builtin.name, call)?),
            Family::Conversion => machine.conversion(builtin, call)?,
            Family::Relation => machine.relation(builtin, call)?,
            Family::Vector => machine.vector_builtin(builtin, call)?,
            Family::Common
                if module.types.float_kind(module.types.scalar(call.result_type)).is_some() =>
            {
                machine.maths_builtin(builtin, call)?
            }
            Family::Integer | Family::Common => machine.integer_builtin(builtin, call)?,
            Family::Maths => machine.maths_builtin(builtin, call)?,
            Family::Printf | Family::Other => None,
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
