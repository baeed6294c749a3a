//! `globalopt`: simplifies the internal globals whose every use can be seen.
//!
//! ```llvm
//! @limit = internal global i32 10
//! @count = internal global i32 0
//!   %n = load i32, ptr @limit           =>    ret i32 10
//!   store i32 %n, ptr @count
//!   ret i32 %n
//! ```

mod split;
mod status;

use irpad_analysis::pointer::decompose;
use irpad_ir::attributes::AttrKind;
use irpad_ir::{GlobalId, GlobalKind, Inst, Module, Op, UnnamedAddr, Value};

use crate::simplify::{load_from_constant, read_constant};
use crate::transform::dead::remove_if_dead;
use crate::transform::globals::{GlobalUses, remove_dead_globals};
use crate::transform::merge::change_call;
use crate::{Context, Group, Pass, remarks};
use status::Status;

pub const PASS: Pass = Pass {
    group: Group::Optimise,
    summary: "Fold, split and remove internal variables, and give internal functions fastcc",
    origin: "LLVM, in its common cases. Ours does not run constructors, resolve aliases, or turn a \
             variable into a local, a flag or the memory that it points to.",
    options: &[remarks::OPTION],
    examples: &[example!("globalopt")],
    is_interprocedural: true,
    ..Pass::new("globalopt", run)
};

/// A round can free the globals that the removed ones pointed to. Each reads the whole module.
const MAX_ROUNDS: usize = 8;

fn run(module: &mut Module, context: &mut Context) {
    for round in 1..=MAX_ROUNDS {
        remove_dead_globals(module, context);
        let uses = GlobalUses::of(module);
        let globals = module.globals().filter(|&id| !module.global_name(id).starts_with(b"llvm."));
        let with_status = |id| Some((id, Status::of(module, &uses, id)?));
        let known: Vec<(GlobalId, Status)> = globals.filter_map(with_status).collect();
        for (id, status) in &known {
            mark_unnamed_address(module, *id, status);
            if module.body(*id).is_some() && use_fast_convention(module, *id, &uses) {
                context.explain_global(module, *id, "becomes fastcc: all its calls are known");
            }
        }
        let revision = module.revision();
        for (id, mut status) in known.into_iter().filter(|_| round < MAX_ROUNDS) {
            // What was done for another variable may have removed some.
            for accesses in [&mut status.reads, &mut status.writes] {
                accesses.retain(|&(function, it)| module.view(function).block_of(it).is_some());
            }
            if let Some(outcome) = simplify_variable(module, id, &status) {
                context.explain_global(module, id, outcome);
            }
        }
        if module.revision() == revision {
            break;
        }
    }
}

fn mark_unnamed_address(module: &mut Module, id: GlobalId, status: &Status) {
    let global = module.global(id);
    let mark = if global.linkage.is_local() { UnnamedAddr::Global } else { UnnamedAddr::Local };
    let is_object = matches!(global.kind, GlobalKind::Variable(_) | GlobalKind::Function(_));
    let is_new = ![Some(mark), Some(UnnamedAddr::Global)].contains(&global.unnamed_addr);
    if is_object && is_new && !status.is_compared {
        module.global_mut(id).unnamed_addr = Some(mark);
    }
}

fn use_fast_convention(module: &mut Module, id: GlobalId, uses: &GlobalUses) -> bool {
    use AttrKind::{InAlloca, Naked, Preallocated};
    let is_fixed = |(_, kind, _)| matches!(kind, InAlloca | Naked | Preallocated);
    if module.global(id).as_function().is_none_or(|it| it.convention.is_some())
        || !uses.has_only_plain_calls(module, id)
        || module.attributes_of(id).all().any(is_fixed)
    {
        return false;
    }
    let fast = Some(module.names.intern("fastcc"));
    if let GlobalKind::Function(function) = &mut module.global_mut(id).kind {
        function.convention = fast;
    }
    for &(caller, call) in &uses.operands[id] {
        change_call(&mut module.edit(caller), call.user, |_, site| site.convention = fast);
    }
    true
}

/// Says what was done.
fn simplify_variable(module: &mut Module, id: GlobalId, status: &Status) -> Option<&'static str> {
    let global = module.global(id);
    let variable = global.as_variable().filter(|it| !it.externally_initialized)?;
    let is_unwritten = status.writes.is_empty();
    if !global.linkage.is_local() || status.is_atomic || status.is_mixed && !is_unwritten {
        return None;
    }
    if status.reads.is_empty() && !is_unwritten {
        remove_all(module, &status.writes);
        return Some("is never read, so its stores go");
    }
    let was_constant = variable.constant;
    if !status.writes.iter().all(|&write| stores_initial_value(module, id, write)) {
        return split::split(module, id, status).map(|()| "is split into its members");
    }
    remove_all(module, &status.writes);
    if !was_constant && let GlobalKind::Variable(variable) = &mut module.global_mut(id).kind {
        variable.constant = true;
    }
    for &(function, load) in &status.reads {
        let f = &mut module.edit(function);
        if let (Op::Load(_), &[address]) = (f.op(load), f.operands(load))
            && let Some(value) = load_from_constant(f, address, f.ty(load))
        {
            f.replace(load, value.into());
            remove_if_dead(f, address);
        }
    }
    (!was_constant).then_some("never changes, so it becomes a constant")
}

fn stores_initial_value(module: &mut Module, id: GlobalId, write: (GlobalId, Inst)) -> bool {
    let f = module.view(write.0);
    let (Op::Store(_), &[Value::Const(value), address]) = (f.op(write.1), f.operands(write.1))
    else {
        return false;
    };
    let ((base, offset), ty) = (decompose(f, address), module.constants[value].ty);
    let is_direct = base.as_const().and_then(|it| module.as_global(it)) == Some(id);
    let whole = module.global(id).constants().next().filter(|_| is_direct);
    let first = whole.zip(offset.try_into().ok());
    first.and_then(|(whole, offset)| read_constant(module, whole, offset, ty)) == Some(value)
}

fn remove_all(module: &mut Module, writes: &[(GlobalId, Inst)]) {
    for &(function, write) in writes {
        let f = &mut module.edit(function);
        let operands = f.operands(write).to_vec();
        f.remove(write);
        operands.into_iter().for_each(|operand| _ = remove_if_dead(f, operand));
    }
}
