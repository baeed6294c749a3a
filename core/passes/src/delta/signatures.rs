//! Delta passes that change what a function takes or returns.

use irpad_ir::{Editor, GlobalId, Inst, Module, Op, Type, Value};

use super::control::return_instead;
use super::values::{is_optional, open_operands};
use super::{Choose, Site, each_inst, plain};
use crate::transform::cfg::remove_unreachable_blocks;
use crate::transform::signatures::{Change, change_signatures, set_returns};
use crate::transform::uses::used_globals;

/// An intrinsic's type goes with its name.
fn free_functions(module: &Module) -> Vec<GlobalId> {
    let is_free = |&id: &GlobalId| {
        module.global(id).as_function().is_some() && !module.global_name(id).starts_with(b"llvm.")
    };
    module.globals().filter(is_free).collect()
}

pub fn arguments(module: &mut Module, choose: Choose) {
    let mut changes = Vec::new();
    for id in free_functions(module) {
        let signature = module.signature(id);
        let keeps = |index| !choose(Site::global(id).part(index));
        let keeps_param: Vec<bool> = (0..signature.params.len()).map(keeps).collect();
        if keeps_param.contains(&false) {
            changes.push((id, Change { keeps_param, result: signature.result }));
        }
    }
    change_signatures(module, &changes);
}

pub fn results(module: &mut Module, choose: Choose) {
    let mut ids = free_functions(module);
    ids.retain(|&id| module.signature(id).result != Type::VOID && choose(Site::global(id)));
    let void = |&id: &GlobalId| (id, Change { keeps_param: Vec::new(), result: Type::VOID });
    change_signatures(module, &ids.iter().map(void).collect::<Vec<_>>());
}

/// Visits the instructions of the functions that nothing calls, whose types are free to change.
fn each_inst_of_roots(module: &mut Module, mut visit: impl FnMut(&mut Editor, Inst)) {
    let is_used = used_globals(module);
    each_inst(module, |f, inst| {
        if !is_used[f.function()] {
            visit(f, inst);
        }
    });
}

/// Returns an instruction's value at once, in place of all that follows it.
pub fn returned_values(module: &mut Module, choose: Choose) {
    let mut changed = Vec::new();
    each_inst_of_roots(module, |f, inst| {
        let (id, result) = (f.function(), f.ty(inst));
        let next = f.following(inst).find(|&next| f.op(next) != Op::Phi);
        if let Some(next) = next.filter(|&next| f.op(next) != Op::Ret || !f.is_used(inst.into()))
            && result != Type::VOID
            && changed.last() != Some(&id)
            && choose(Site::inst(f, inst))
        {
            Change { keeps_param: Vec::new(), result }.apply_to_header(f.module, id);
            let other = plain(f.module, result);
            set_returns(f, Some(other.into()));
            return_instead(f, next, Some(inst.into()));
            changed.push(id);
        }
    });
    changed.into_iter().for_each(|id| _ = remove_unreachable_blocks(&mut module.edit(id)));
}

pub fn arguments_for_instructions(module: &mut Module, choose: Choose) {
    each_inst_of_roots(module, |f, inst| {
        if is_optional(f, inst) && f.is_used(inst.into()) && choose(Site::inst(f, inst)) {
            let argument = add_argument(f, inst.into());
            f.replace(inst, argument);
        }
    });
}

/// For operands that are globals, or expressions.
pub fn arguments_for_addresses(module: &mut Module, choose: Choose) {
    each_inst_of_roots(module, |f, inst| {
        for index in open_operands(f, inst).collect::<Vec<_>>() {
            let operand = f.operands(inst)[index];
            let is_address = operand.as_const().is_some_and(|constant| {
                use irpad_ir::ConstKind::{Expr, Global};
                matches!(f.module.constants[constant].kind, Global(_) | Expr(_))
            });
            if is_address && choose(Site::inst(f, inst).part(index)) {
                let argument = add_argument(f, operand);
                f.set_operand(inst, index, argument);
            }
        }
    });
}

/// A new last parameter, with the type and the name of `model`.
fn add_argument(f: &mut Editor, model: Value) -> Value {
    let (id, ty, name) = (f.function(), f.type_of(model), f.name(model));
    let old = f.module.signature(id).clone();
    let params = [&old.params[..], &[ty]].concat();
    f.module.global_mut(id).value_type = f.module.types.function(old.result, &params, old.varargs);
    f.add_param(ty, name)
}
