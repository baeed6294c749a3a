//! Gives two modules one data layout, for the code that does not depend on where theirs differ.

use irpad_ir::attributes::Payload;
use irpad_ir::{CastOp, ConstKind, GlobalId, Module, Op, Type};

use super::summary::constants_of;

pub struct Unified {
    pub modules: [Module; 2],
    /// The globals of the source that mean something else now.
    pub altered: Vec<GlobalId>,
}

/// `None` if they have one already.
pub fn unify(before: &Module, after: &Module) -> Option<Unified> {
    if before.data_layout().text() == after.data_layout().text() {
        return None;
    }
    let moved = |own: &Module, other: &Module| {
        let mut moved = own.clone();
        moved.set_data_layout(other.data_layout().clone());
        let layouts = Layouts([own, &moved]);
        let altered: Vec<_> = own.globals().filter(|&id| !layouts.agree_on_global(id)).collect();
        (moved, altered)
    };
    let ((source, altered), (target, altered_in_target)) =
        (moved(before, after), moved(after, before));
    Some(match !altered.is_empty() && altered_in_target.is_empty() {
        true => Unified { modules: [before.clone(), target], altered: Vec::new() },
        false => Unified { modules: [source, after.clone()], altered },
    })
}

/// One module, under each of the layouts.
struct Layouts<'a>([&'a Module; 2]);

impl Layouts<'_> {
    fn agree<T: PartialEq>(&self, measure: impl Fn(&Module) -> T) -> bool {
        measure(self.0[0]) == measure(self.0[1])
    }

    fn agree_on_global(&self, id: GlobalId) -> bool {
        let (module, global) = (self.0[0], self.0[0].global(id));
        let agrees_on_constant = |constant| {
            let irpad_ir::Constant { ty, kind } = &module.constants[constant];
            match kind {
                // To call a function is not to look at its address.
                ConstKind::Global(id) if module.global(*id).as_function().is_some() => true,
                ConstKind::Expr(expr) => {
                    let first = module.constants[expr.operands[0]].ty;
                    self.agree_on_value(*ty) && self.agree_on_op(expr.op, *ty, Some(first))
                }
                _ => self.agree_on_value(*ty),
            }
        };
        let agrees_on_body = |body: &irpad_ir::Body| {
            body.all_insts().all(|inst| {
                let first = body.operands(inst).first().map(|&it| module.type_of(body, it));
                self.agree_on_value(body.ty(inst))
                    && self.agree_on_op(body.op(inst), body.ty(inst), first)
            })
        };
        let agrees_on_itself = match global.as_function() {
            Some(function) => {
                self.agree_on_value(global.value_type)
                    && self.agree_on_attributes(function.attributes)
            }
            None => self.agree_on_memory(global.value_type),
        };
        agrees_on_itself
            && self.agree(|it| it.known_align(id))
            && constants_of(module, id).into_iter().all(agrees_on_constant)
            && module.body(id).is_none_or(agrees_on_body)
    }

    fn agree_on_op(&self, op: Op, result: Type, first: Option<Type>) -> bool {
        let module = self.0[0];
        match op {
            Op::Alloca { allocated: ty, .. } | Op::Gep { source: ty } => self.agree_on_memory(ty),
            Op::Cast(CastOp::Bitcast) => {
                self.agree_on_byte_order()
                    || !first.into_iter().chain([result]).any(|ty| module.types.is_vector(ty))
            }
            _ => op
                .call_site()
                .is_none_or(|site| self.agree_on_attributes(module.call_sites[site].attributes)),
        }
    }

    fn agree_on_attributes(&self, list: irpad_ir::attributes::AttrList) -> bool {
        let attributes = &self.0[0].attributes;
        attributes[list].params.iter().flat_map(|&set| &attributes[set]).all(|it| {
            match it.payload {
                Payload::Type(ty) => self.agree_on_memory(ty) && self.agree(|it| it.abi_align(ty)),
                _ => true,
            }
        })
    }

    /// Code that has a pointer may reach memory, and so see the order of bytes.
    fn agree_on_value(&self, ty: Type) -> bool {
        let types = &self.0[0].types;
        match types.address_space(ty) {
            Some(space) => {
                self.agree_on_byte_order()
                    && self.agree(|it| {
                        let layout = it.data_layout();
                        let bits = (layout.pointer_bits(space), layout.index_bits(space));
                        (bits, layout.is_integral(space))
                    })
            }
            None if types.is_aggregate(ty) => self.agree_on_memory(ty),
            None => types.parts(ty).all(|part| self.agree_on_value(part)),
        }
    }

    fn agree_on_memory(&self, ty: Type) -> bool {
        let types = &self.0[0].types;
        let agrees_on_parts = match types.is_aggregate(ty) {
            true => types.parts(types.resolve(ty)).all(|part| self.agree_on_memory(part)),
            false => self.agree_on_value(ty),
        };
        agrees_on_parts
            && self.agree_on_byte_order()
            && self
                .agree(|it| (it.alloc_size(ty), it.struct_layout(ty).map(|it| it.offsets.clone())))
    }

    fn agree_on_byte_order(&self) -> bool {
        self.agree(|it| it.data_layout().big_endian)
    }
}
