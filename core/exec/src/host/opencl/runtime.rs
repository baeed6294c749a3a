//! What IGC's code expects of the runtime: implicit arguments, surfaces, and the blocks of shared
//! local, private and program-scope memory.
//!
//! IGC keeps its plan of these in memory, and a dump after a pass has an old copy of it. So they
//! are laid out here by IGC's rules, from the code alone.

use irpad_ir::callee::GenIsa;
use irpad_ir::target::Implicit;
use irpad_ir::{Access, Align, ConstKind, GlobalId, Module, Printer, Type, Value};

use super::range::LOCAL_SPACE;
use super::work_item::{WorkItem, integers};
use crate::bytes::width;
use crate::host::arguments::misdeclared;
use crate::machine::{Machine, Window};
use crate::memory::Storage;
use crate::stop::{Outcome, unsupported};
use crate::{Pointer, Val};

/// The address space of the first surface. Those of the others follow.
pub const SURFACE_SPACE: u32 = 0x2_0000;
/// IGC sets it in an offset into local memory, so that the pointer is not null.
const LOCAL_TAG: u64 = 0x1000_0000;
/// For each work-item, once its allocas are lowered.
const PRIVATE_BYTES: u64 = 4096;
/// For each work-item, in the memory that work-group functions share.
const POOL_BYTES: u64 = 16;
/// The low bits of the scratch space's address in `r0` are not a part of it.
const BLOCK_ALIGN: u64 = 1024;
/// That of OpenCL's widest type, so that any access may assume it.
pub const BUFFER_ALIGN: u64 = 128;

pub struct Runtime {
    kernel: GlobalId,
    /// Those that differ between work-items are filled in for each.
    arguments: Vec<Val>,
    implicit: Vec<Implicit>,
    /// The address of each sub-group's scratch space.
    scratch: Vec<u64>,
    /// What each group has anew, other than the module's variables.
    pub local_memory: Vec<Pointer>,
    pub local_pool: Option<Pointer>,
}

impl Runtime {
    /// `item` is any of the launch's.
    pub fn new(
        machine: &mut Machine,
        kernel: GlobalId,
        arguments: Vec<Val>,
        item: WorkItem,
    ) -> Outcome<Self> {
        let module = machine.module;
        let params = &module.signature(kernel).params;
        let locals = arguments.iter().zip(params).filter(|it| is_local(module, *it.1));
        let mut runtime = Self {
            kernel,
            implicit: module.implicit_params(kernel),
            local_memory: locals.flat_map(|it| it.0.pointers()).collect(),
            arguments,
            scratch: Vec::new(),
            local_pool: None,
        };
        if module.is_from_igc() || !runtime.implicit.is_empty() {
            machine.memory.allocate_from(2 * LOCAL_TAG);
            runtime.share_local_memory(machine, item)?;
            runtime.add_implicit(machine, item)?;
            runtime.bind_surfaces(machine);
        }
        Ok(runtime)
    }

    pub fn arguments(&self, machine: &Machine, item: WorkItem) -> Outcome<Vec<Val>> {
        let (module, mut arguments) = (machine.module, self.arguments.clone());
        let first = arguments.len() - self.implicit.len();
        let types = &module.signature(self.kernel).params[first..];
        for ((argument, &ty), kind) in arguments[first..].iter_mut().zip(types).zip(&self.implicit)
        {
            *argument = match *kind {
                Implicit::R0 => {
                    let [x, y, z] = item.group;
                    let scratch = self.scratch.get(item.sub_group() as usize).map_or(0, |it| *it);
                    integers(module, ty, |lane| {
                        [0, x, item.sub_group(), 0, 0, scratch, y, z][lane]
                    })?
                }
                Implicit::LocalId(axis) => integers(module, ty, |_| item.local_id[axis])?,
                _ => continue,
            };
        }
        Ok(arguments)
    }

    /// Local memory is one block, with the kernel's variables first. Once there is a variable
    /// `@kernel-ExtSLM` for what follows them, an argument is an offset from that.
    fn share_local_memory(&mut self, machine: &mut Machine, item: WorkItem) -> Outcome<()> {
        let (module, align) = (machine.module, Align::covering(BUFFER_ALIGN));
        let rest = module.find_global([module.global_name(self.kernel), b"-ExtSLM"].concat());
        let mut size = 0;
        let arguments = self.arguments.iter_mut().zip(&module.signature(self.kernel).params);
        for (argument, _) in arguments.filter(|it| rest.is_some() && is_local(module, *it.1)) {
            let object = argument.objects().next().and_then(|id| machine.memory.object(id));
            *argument = Val::Pointer(Pointer::new(None, size));
            size += align.round_up(object.map_or(0, |it| it.bytes.len() as u64));
        }
        for global in module.globals().map(|id| module.global(id)) {
            if global.address_space == LOCAL_SPACE {
                size += align.round_up(module.alloc_size(global.value_type).unwrap_or(0));
            }
        }
        let start = block(machine, Storage::Input, size)?;
        machine.windows.push(Window { space: LOCAL_SPACE, start, ignored_bits: LOCAL_TAG });
        if let Some(rest) = rest {
            machine.globals[rest] = Some(start);
        }
        if calls(module, |it| it == GenIsa::LocalPool) {
            let size = item.range.group_size().saturating_add(64).saturating_mul(POOL_BYTES);
            self.local_pool = Some(block(machine, Storage::Input, size)?);
        }
        self.local_memory.extend([start].into_iter().chain(self.local_pool));
        Ok(())
    }

    fn add_implicit(&mut self, machine: &mut Machine, item: WorkItem) -> Outcome<()> {
        let module = machine.module;
        let body = module.body(self.kernel).expect("a defined kernel");
        for kind in self.implicit.clone() {
            let index = self.arguments.len();
            let (param, ty) =
                (Value::Param(index as u32), module.signature(self.kernel).params[index]);
            let is_pointer = module.types.address_space(ty).is_some();
            let [x, y, z] = item.range.local_size.map(u64::from);
            let value = match kind {
                Implicit::R0 | Implicit::LocalId(_) => Val::Poison,
                Implicit::PayloadHeader => integers(module, ty, |it| [0, 0, 0, x, y, z, 0, 0][it])?,
                Implicit::Query(name) => item.query(name).expect("a query").as_value(module, ty)?,
                Implicit::BufferOffset => integers(module, ty, |_| 0)?,
                Implicit::ProgramBase(_) | Implicit::PrivateBase if !is_pointer => misdeclared()?,
                Implicit::ProgramBase(space) => Val::Pointer(program_block(machine, space)?),
                Implicit::PrivateBase => {
                    Val::Pointer(self.private_block(machine, item, body.is_used(param))?)
                }
                Implicit::Member { param, offset } => {
                    let Some(Val::Pointer(whole)) = self.arguments.get(param) else {
                        return misdeclared();
                    };
                    let member = Val::Pointer(whole.offset(offset));
                    machine.load(ty, &member, Access::plain(Align::ONE))?
                }
                Implicit::Other if body.is_used(param) => {
                    let name = Printer::new(module).value_text(self.kernel, param);
                    return unsupported(format!("the implicit argument '{name}'"));
                }
                Implicit::Other => {
                    crate::bytes::filled(module, ty, &mut |ty| Val::undef(width(module, ty)))?
                }
            };
            self.arguments.push(value);
        }
        Ok(())
    }

    /// Lowered allocas are either in one block for all, or in each sub-group's scratch space. In
    /// both, the size of a sub-group goes into their addresses.
    fn private_block(
        &mut self,
        machine: &mut Machine,
        item: WorkItem,
        is_used: bool,
    ) -> Outcome<Pointer> {
        let lanes = u64::from(item.sub_group_size);
        let (threads, size) = (item.range.group_size().div_ceil(lanes), lanes * PRIVATE_BYTES);
        let asks_size = |it| matches!(it, GenIsa::Like("get_max_sub_group_size", _));
        if !is_used && calls(machine.module, asks_size) {
            for _ in 0..threads {
                self.scratch.push(block(machine, Storage::Private, size)?.address);
            }
        }
        block(machine, Storage::Private, if is_used { threads.saturating_mul(size) } else { 0 })
    }

    /// Each pointer to global or constant memory gets the next surface, and so does the private base.
    fn bind_surfaces(&self, machine: &mut Machine) {
        let module = machine.module;
        let first_implicit = self.arguments.len() - self.implicit.len();
        let has_surface = |&(index, &ty): &(usize, &Type)| match module.types.address_space(ty) {
            Some(0) => index >= first_implicit,
            space => matches!(space, Some(1 | 2)),
        };
        let params = module.signature(self.kernel).params.iter().enumerate();
        for (space, (index, _)) in (SURFACE_SPACE..).zip(params.filter(has_surface)) {
            if let Val::Pointer(start) = self.arguments[index] {
                machine.windows.push(Window { space, start, ignored_bits: 0 });
            }
        }
    }
}

fn is_local(module: &Module, ty: Type) -> bool {
    module.types.address_space(ty) == Some(LOCAL_SPACE)
}

fn calls(module: &Module, is_wanted: impl Fn(GenIsa) -> bool) -> bool {
    let names = module.globals().filter_map(|id| str::from_utf8(module.global_name(id)).ok());
    names.filter_map(GenIsa::from_name).any(is_wanted)
}

/// Memory that 32-bit addresses reach.
fn block(machine: &mut Machine, storage: Storage, size: u64) -> Outcome<Pointer> {
    let start = machine.memory.allocate(storage, size, Align::covering(BLOCK_ALIGN), 32)?;
    machine.spend(size / 64)?;
    start.object.into_iter().for_each(|id| machine.memory.expose(id));
    Ok(start)
}

/// Holds the variables of a space that IGC has listed in `@llvm.used`, with those of zeros last.
fn program_block(machine: &mut Machine, space: u32) -> Outcome<Pointer> {
    let module = machine.module;
    let initializer = |id| module.global(id).as_variable()?.initializer;
    let used = module.find_global("llvm.used").and_then(initializer);
    let listed = used.into_iter().flat_map(|it| module.constants[it].kind.operands());
    let base = |&(mut constant): &_| {
        while let ConstKind::Expr(expr) = &module.constants[constant].kind {
            constant = expr.operands[0];
        }
        module.as_global(constant)
    };
    let listed: Vec<_> = listed.filter_map(base).collect();
    let is_held = |id: &GlobalId| module.global(*id).address_space == space && listed.contains(id);
    let mut held: Vec<_> =
        module.globals().filter(is_held).filter_map(|id| Some((id, initializer(id)?))).collect();
    held.sort_by_key(|it| module.constants[it.1].kind == ConstKind::Zero);

    let (mut offsets, mut size) = (Vec::new(), 0);
    for &(id, _) in &held {
        let ty = module.global(id).value_type;
        let offset =
            module.known_align(id).max(module.abi_align(ty).unwrap_or(Align::ONE)).round_up(size);
        offsets.push(offset);
        size = offset.saturating_add(module.alloc_size(ty).unwrap_or(0));
    }
    // A surface is read in whole words.
    let start = block(machine, Storage::Input, Align::covering(16).round_up(size))?;
    for (&(id, _), &offset) in held.iter().zip(&offsets) {
        machine.globals[id] = Some(start.offset(offset));
    }
    for (&(id, contents), &offset) in held.iter().zip(&offsets) {
        let (value, place) = (machine.constant(contents)?, Val::Pointer(start.offset(offset)));
        machine.store(module.global(id).value_type, &value, &place, Access::plain(Align::ONE))?;
    }
    Ok(start)
}
