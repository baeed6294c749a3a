//! Replaces types and constants wherever a module holds them.

use rustc_hash::FxHashMap;

use crate::attributes::{AttrList, AttrSet, Payload};
use crate::metadata::Metadata;
use crate::{
    CallSite, CallSiteId, Const, ConstExpr, ConstKind, GlobalId, GlobalKind, InstData, Module, Op,
    Type, Value,
};

/// A substitution. It is asked about the same type or constant many times, so it should remember
/// its answers.
pub trait Remap: Sized {
    fn ty(&mut self, module: &mut Module, ty: Type) -> Type;

    /// For a constant that needs nothing special, answer with [`rebuild`](Self::rebuild).
    fn constant(&mut self, module: &mut Module, constant: Const) -> Const;

    /// The same form of constant, with its type and its operands replaced.
    fn rebuild(&mut self, module: &mut Module, constant: Const) -> Const {
        let old = module.constants[constant].clone();
        let ty = self.ty(module, old.ty);
        let operands: Vec<Const> =
            old.kind.operands().iter().map(|&operand| self.constant(module, operand)).collect();
        let kind = match old.kind {
            ConstKind::Zero => return module.const_zero(ty),
            ConstKind::Aggregate(_) => return module.const_aggregate(ty, &operands),
            ConstKind::Splat(_) => return module.const_splat(ty, operands[0]),
            ConstKind::Expr(expr) => {
                let op = map_op_types(expr.op, |ty| self.ty(module, ty));
                if expr.in_range.is_none() {
                    return module.const_expr(op, expr.flags, ty, &operands);
                }
                ConstKind::Expr(Box::new(ConstExpr { op, operands: operands.into(), ..*expr }))
            }
            ConstKind::PtrAuth(_) => ConstKind::PtrAuth(operands.into()),
            ConstKind::DsoLocalEquivalent(_) => ConstKind::DsoLocalEquivalent(operands[0]),
            ConstKind::NoCfi(_) => ConstKind::NoCfi(operands[0]),
            other => other,
        };
        module.constant(ty, kind)
    }

    /// Applies the substitution to every global, instruction and metadata node. Named structs
    /// are up to [`ty`](Self::ty).
    fn apply(&mut self, module: &mut Module) {
        let mut walk = Walk { remap: self, module, sites: FxHashMap::default() };
        for id in walk.module.globals().collect::<Vec<_>>() {
            walk.global(id);
            if walk.module.body(id).is_some() {
                walk.body(id);
            }
        }
        walk.metadata();
    }
}

fn map_op_types(mut op: Op, map: impl FnOnce(Type) -> Type) -> Op {
    if let Op::Alloca { allocated: ty, .. } | Op::Gep { source: ty } = &mut op {
        *ty = map(*ty);
    }
    op
}

/// Writes only what differs, so that an idle substitution leaves the revision alone.
struct Walk<'a, R> {
    remap: &'a mut R,
    module: &'a mut Module,
    sites: FxHashMap<CallSiteId, CallSiteId>,
}

impl<R: Remap> Walk<'_, R> {
    fn global(&mut self, id: GlobalId) {
        let mut global = self.module.global(id).clone();
        global.value_type = self.remap.ty(self.module, global.value_type);
        for constant in global.constants_mut() {
            *constant = self.remap.constant(self.module, *constant);
        }
        if let GlobalKind::Function(function) = &mut global.kind {
            function.attributes = self.attribute_list(function.attributes);
        }
        if global != *self.module.global(id) {
            *self.module.global_mut(id) = global;
        }
    }

    fn body(&mut self, function: GlobalId) {
        for index in 0..self.module.edit(function).params().len() as u32 {
            let old = self.module.edit(function).param_type(index);
            let new = self.remap.ty(self.module, old);
            if new != old {
                self.module.edit(function).set_param_type(index, new);
            }
        }
        for inst in self.module.edit(function).inst_ids() {
            let editor = self.module.edit(function);
            let (old, operand_count) = (editor.data(inst), editor.operands(inst).len());
            if editor.block_of(inst).is_none() && operand_count == 0 {
                continue;
            }
            let new =
                InstData { op: self.op(old.op), ty: self.remap.ty(self.module, old.ty), ..old };
            if new != old {
                self.module.edit(function).set_data(inst, new);
            }
            for index in 0..operand_count {
                if let Value::Const(old) = self.module.edit(function).operands(inst)[index]
                    && let new = self.remap.constant(self.module, old)
                    && new != old
                {
                    self.module.edit(function).set_operand(inst, index, new.into());
                }
            }
        }
    }

    fn op(&mut self, op: Op) -> Op {
        let Some(old) = op.call_site() else {
            return map_op_types(op, |ty| self.remap.ty(self.module, ty));
        };
        if let Some(&new) = self.sites.get(&old) {
            return op.with_call_site(new);
        }
        let site = self.module.call_sites[old].clone();
        let signature = self.remap.ty(self.module, site.signature);
        let attributes = self.attribute_list(site.attributes);
        let new = self.module.call_sites.intern(CallSite { signature, attributes, ..site });
        self.sites.insert(old, new);
        op.with_call_site(new)
    }

    fn attribute_list(&mut self, list: AttrList) -> AttrList {
        let mut sets = self.module.attributes[list].clone();
        for set in sets.params.iter_mut().chain([&mut sets.function, &mut sets.result]) {
            *set = self.attribute_set(*set);
        }
        self.module.attributes.list(sets)
    }

    fn attribute_set(&mut self, set: AttrSet) -> AttrSet {
        let mut attributes = self.module.attributes[set].to_vec();
        for attribute in &mut attributes {
            if let Payload::Type(ty) = &mut attribute.payload {
                *ty = self.remap.ty(self.module, *ty);
            }
        }
        self.module.attributes.set(&attributes)
    }

    fn metadata(&mut self) {
        for node in self.module.metadata.nodes() {
            for index in 0..self.module.metadata[node].fields.len() {
                if let Metadata::Const(old) = self.module.metadata[node].fields[index].value
                    && let new = self.remap.constant(self.module, old)
                    && new != old
                {
                    self.module.metadata.node_mut(node).fields[index].value = Metadata::Const(new);
                }
            }
        }
    }
}
