//! Drops parameters and results from functions and from their calls.

use irpad_ir::attributes::{AttrList, AttrSet};
use irpad_ir::{
    Block, Body, Editor, GlobalId, GlobalKind, IdMap, Inst, InstData, Module, Op, Position, Type,
    Value,
};
use rustc_hash::FxHashMap;

use super::merge::change_call;
use crate::delta::{each_inst, plain};

/// What is left of a function's type.
pub struct Change {
    pub keeps_param: Vec<bool>,
    pub result: Type,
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

    pub fn apply_to_header(&self, module: &mut Module, id: GlobalId) {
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

/// Changes the headers, the bodies and the direct calls. What used a dropped value gets a plain one.
pub fn change_signatures(module: &mut Module, changes: &[(GlobalId, Change)]) {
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
    for (id, change) in changes {
        if let Some(old) = module.body(*id).filter(|_| change.keeps_param.contains(&false)).cloned()
        {
            let new = without_params(module, &old, &change.keeps_param);
            module.set_body(*id, new);
        }
        if change.result == Type::VOID && module.body(*id).is_some() {
            set_returns(&mut module.edit(*id), None);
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

pub fn set_returns(f: &mut Editor, value: Option<Value>) {
    for inst in f.all_insts().filter(|&inst| f.op(inst) == Op::Ret).collect::<Vec<_>>() {
        f.set_operands(inst, value.as_slice());
    }
}
