//! Delta passes that change what a function takes or returns.

use irpad_ir::attributes::{AttrList, AttrSet};
use irpad_ir::{
    Block, Body, Editor, GlobalId, GlobalKind, IdMap, Inst, InstData, Module, Op, Position, Type,
    Value,
};
use rustc_hash::FxHashMap;

use super::control::return_instead;
use super::values::{is_optional, open_operands};
use super::{Choose, Site, each_inst, plain};
use crate::transform::cfg::remove_unreachable_blocks;
use crate::transform::merge::change_call;
use crate::transform::uses::used_globals;

/// What is left of a function's type.
struct Change {
    keeps_param: Vec<bool>,
    result: Type,
}

impl Change {
    /// Further arguments of a variadic call stay.
    fn kept<T: Copy>(&self, items: &[T]) -> Vec<T> {
        let keeps = self.keeps_param.iter().chain(std::iter::repeat(&true));
        items.iter().zip(keeps).filter(|(_, keeps)| **keeps).map(|(item, _)| *item).collect()
    }

    fn ty(&self, module: &mut Module, old: Type) -> Type {
        let old = module.types.signature(old).expect("a function type");
        let (params, varargs) = (self.kept(&old.params), old.varargs);
        module.types.function(self.result, &params, varargs)
    }

    fn attributes(&self, module: &mut Module, old: AttrList, old_type: Type) -> AttrList {
        let mut sets = module.attributes[old].clone();
        sets.params = self.kept(&sets.params);
        if module.types.signature(old_type).is_some_and(|old| old.result != self.result) {
            sets.result = AttrSet::EMPTY;
        }
        module.attributes.list(sets)
    }

    fn apply_to_header(&self, module: &mut Module, id: GlobalId) {
        let mut global = module.global(id).clone();
        if let GlobalKind::Function(function) = &mut global.kind {
            function.attributes = self.attributes(module, function.attributes, global.value_type);
        }
        global.value_type = self.ty(module, global.value_type);
        *module.global_mut(id) = global;
    }

    /// The callee is left for when its own type has changed.
    fn apply_to_call(&self, f: &mut Editor, call: Inst) {
        let operands = [&f.operands(call)[..1], &self.kept(&f.operands(call)[1..])].concat();
        let dropped = (f.operands(call).len() - operands.len()) as u32;
        f.set_operands(call, &operands);
        change_call(f, call, |module, site| {
            site.attributes = self.attributes(module, site.attributes, site.signature);
            site.signature = self.ty(module, site.signature);
            site.argument_count -= dropped;
        });
        let old = f.data(call);
        if old.ty != self.result {
            let value = plain(f.module, old.ty);
            f.replace_all(call.into(), value.into());
            f.set_name(call.into(), None);
            f.set_data(call, InstData::new(old.op, self.result));
        }
    }
}

/// Changes the headers and the direct calls. The bodies are up to the caller.
fn retype(module: &mut Module, changes: &[(GlobalId, Change)]) {
    let by_id: FxHashMap<_, _> = changes.iter().map(|(id, change)| (*id, change)).collect();
    let mut calls = Vec::new();
    each_inst(module, |f, inst| {
        let callee = f.module.direct_callee(f, inst);
        if let Some((&callee, change)) = callee.and_then(|id| by_id.get_key_value(&id)) {
            change.apply_to_call(f, inst);
            calls.push((f.function(), inst, callee));
        }
    });
    changes.iter().for_each(|(id, change)| change.apply_to_header(module, *id));
    for (caller, call, callee) in calls {
        let address = module.const_global(callee);
        module.edit(caller).set_operand(call, 0, address.into());
    }
}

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
    retype(module, &changes);
    for (id, change) in changes {
        if let Some(old) = module.body(id).cloned() {
            let new = without_params(module, &old, &change.keeps_param);
            module.set_body(id, new);
        }
    }
}

/// A copy of `old`, in which the dropped parameters are plain values.
fn without_params(module: &mut Module, old: &Body, keeps: &[bool]) -> Body {
    let mut new = Body::default();
    let param = |(value, &keeps): (Value, &bool)| match (module.type_of(old, value), keeps) {
        (ty, true) => new.add_param(ty, old.name(value)),
        (ty, false) => plain(module, ty).into(),
    };
    let params: Vec<Value> = old.params().zip(keeps).map(param).collect();
    // Making every instruction anew, in order, gives each its old id.
    for inst in old.inst_ids() {
        new.create(old.data(inst), &[], old.origin(inst));
        new.set_name(inst.into(), old.name(inst.into()));
        new.set_attachments(inst, old.attachments(inst));
    }
    let mut blocks = IdMap::<Block, Option<Block>>::default();
    for block in old.blocks() {
        let copy =
            *blocks[block].insert(new.create_block(old.name(block.into()), old.block_span(block)));
        new.place_block(copy, None);
        old.insts_with_debug(block).for_each(|inst| new.place(inst, Position::End(copy)));
    }
    old.addressed_blocks().iter().filter_map(|&it| blocks[it]).for_each(|it| new.take_address(it));
    for inst in old.inst_ids() {
        let copy = |&operand: &Value| match operand {
            Value::Param(index) => Some(params[index as usize]),
            Value::Block(block) => blocks[block].map(Value::Block),
            other => Some(other),
        };
        new.set_operands(inst, &old.operands(inst).iter().filter_map(copy).collect::<Vec<_>>());
    }
    new
}

pub fn results(module: &mut Module, choose: Choose) {
    let mut ids = free_functions(module);
    ids.retain(|&id| module.signature(id).result != Type::VOID && choose(Site::global(id)));
    let void = |&id: &GlobalId| (id, Change { keeps_param: Vec::new(), result: Type::VOID });
    retype(module, &ids.iter().map(void).collect::<Vec<_>>());
    ids.retain(|&id| module.body(id).is_some());
    ids.into_iter().for_each(|id| set_returns(&mut module.edit(id), None));
}

fn set_returns(f: &mut Editor, value: Option<Value>) {
    for inst in f.all_insts().filter(|&inst| f.op(inst) == Op::Ret).collect::<Vec<_>>() {
        f.set_operands(inst, value.as_slice());
    }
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
