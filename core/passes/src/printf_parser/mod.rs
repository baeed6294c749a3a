//! `printf-parser`: checks the `printf` calls of GPU code, and turns each into a record in a buffer
//! that the host prints. docs/reference/passes/printf-parser.md has the layout.
//!
//! ```llvm
//! call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format, i32 %x)
//! ```
//! becomes, in outline,
//! ```llvm
//! %start = call i32 @atomic_add(ptr addrspace(1) @__gen_ocl_printf_buf, i32 2)
//! %record = getelementptr @__gen_ocl_printf_buf, 0, 1, %start
//! store <{ i32, i32 }> <{ the format's number, %x }>, ptr addrspace(1) %record
//! ```

mod buffer;
mod calls;
mod format;
mod strings;

use irpad_ir::callee::{Callee, LibFunc};
use irpad_ir::{Editor, GlobalId, Inst, Module};

use crate::{Context, Departure, Group, Pass, PassOption};
use buffer::Buffer;

pub const PASS: Pass = Pass {
    group: Group::Lower,
    summary: "Check the printf calls of GPU code, and lower them to stores into a buffer",
    origin: "Beignet. Ours covers the functions that kernels call too, keeps the order of the \
             output, and leaves a faulty call in place with a warning.",
    options: &[PassOption { name: "bytes=N", summary: "The room for records (default 1048576)" }],
    departure: Some(Departure { why: "stores what was printed", added_calls: None }),
    examples: &[example!("printf-parser")],
    ..Pass::new("printf-parser", run)
};

/// The least that OpenCL's full profile promises.
const DEFAULT_BYTES: u32 = 1 << 20;

/// OpenCL's constant memory.
const CONSTANT_SPACE: u32 = 2;

const GPU_ARCHITECTURES: [&str; 6] = ["spir", "amdgcn", "r600", "nvptx", "genx", "igil"];

fn run(module: &mut Module, context: &mut Context) {
    let is_declared = |id: &GlobalId| module.body(*id).is_none() && is_printf(module, *id);
    let callees: Vec<GlobalId> = module.globals().filter(is_declared).collect();
    let callees: Vec<GlobalId> = callees.into_iter().filter(|&id| is_gpus(module, id)).collect();
    if callees.is_empty() {
        return;
    }
    let mut buffer = match Buffer::find(module, context.number("bytes").unwrap_or(DEFAULT_BYTES)) {
        Ok(buffer) => buffer,
        Err(clash) => return context.report(*clash),
    };
    for id in module.definitions() {
        let mut f = module.edit(id);
        let is_call = |&inst: &Inst| callee(&f, inst).is_some_and(|id| callees.contains(&id));
        for inst in f.all_insts().filter(is_call).collect::<Vec<_>>() {
            if let Some(record) = calls::check(&mut f, inst, context) {
                buffer.lower(&mut f, inst, &record);
            }
        }
    }
    buffer.write_table(module);
}

/// A call may have another type than its callee, as after `inject-printf`.
fn callee(f: &Editor, inst: Inst) -> Option<GlobalId> {
    let callee = f.module.call(f, inst)?.callee;
    strings::global_at(f, callee).filter(|&(_, offset)| offset == 0).map(|(id, _)| id)
}

fn is_printf(module: &Module, id: GlobalId) -> bool {
    module.global(id).as_function().is_some()
        && (LibFunc::from_name(module.global_name(id)) == Some(LibFunc::Printf)
            || has_gpu_name(module, id))
}

fn has_gpu_name(module: &Module, id: GlobalId) -> bool {
    matches!(module.callee(id), Callee::OpenCL(builtin) if builtin.is_printf())
}

/// Whether this `printf` is a GPU's. Where no triple tells, a kernel does, or a format in constant
/// memory in a module without `main`.
fn is_gpus(module: &Module, printf: GlobalId) -> bool {
    let triple = module.header().triple.map(|name| module.names.lossy(name)).unwrap_or_default();
    if has_gpu_name(module, printf) || GPU_ARCHITECTURES.iter().any(|it| triple.starts_with(it)) {
        return true;
    }
    let is_for_gpu = |id| {
        let convention = module.global(id).as_function().and_then(|it| it.convention);
        let convention = convention.map_or(&[][..], |name| &module.names[name]);
        convention.ends_with(b"_kernel") || convention == b"spir_func"
    };
    let format = module.signature(printf).params.first();
    let is_opencl = format.and_then(|&ty| module.types.address_space(ty)) == Some(CONSTANT_SPACE);
    (triple.is_empty() || triple.starts_with("unknown"))
        && (module.globals().any(is_for_gpu) || is_opencl && module.find_global("main").is_none())
}
