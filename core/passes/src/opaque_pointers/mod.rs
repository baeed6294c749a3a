//! `opaque-pointers`: upgrades a module to the form that LLVM 22 writes.
//!
//! ```llvm
//! call void @llvm.memset.p1i8.i64(i8 addrspace(1)* %p, i8 0, i64 8, i32 4, i1 false)
//! ```
//! becomes
//! ```llvm
//! call void @llvm.memset.p1.i64(ptr addrspace(1) align 4 %p, i8 0, i64 8, i1 false)
//! ```
//!
//! As in LLVM's own upgrade, a bitcast between pointers stays, though it then does nothing.

mod attributes;
mod expressions;
mod intrinsics;

use irpad_ir::{
    ApInt, Const, ConstKind, Diagnostic, Dialect, IdMap, InRange, Module, Op, Remap, Type,
    TypeKind, scalar, verify,
};

use crate::{Context, Group, Pass};

pub const PASS: Pass = Pass {
    group: Group::Prepare,
    summary: "Upgrade pointers, intrinsics, attributes and debug records to LLVM 22's form",
    origin: "LLVM, which does this as it reads old IR.",
    examples: &[example!("opaque-pointers")],
    ..Pass::new("opaque-pointers", run)
};

fn run(module: &mut Module, context: &mut Context) {
    let mut draft = module.clone();
    attributes::name_pointees(&mut draft);
    draft.set_dialect(Dialect { pointers: module.dialect().pointers, ..Dialect::NEWEST });
    // LLVM has grown stricter, and what it now refuses only the user can mend.
    let obstacles: Vec<_> = verify(&draft).into_iter().filter(Diagnostic::is_error).collect();
    if !obstacles.is_empty() {
        let help = "LLVM 22 refuses this, so the module is left as it is";
        return obstacles.into_iter().for_each(|error| context.report(error.with_help(help)));
    }
    *module = draft;
    module.set_dialect(Dialect::NEWEST);
    let mut upgrade = Upgrade::default();
    for (ty, _) in module.types.named_structs().collect::<Vec<_>>() {
        upgrade.ty(module, ty);
    }
    upgrade.apply(module);
    expressions::expand_removed(module, context);
    intrinsics::upgrade(module);
    attributes::upgrade(module);
}

#[derive(Default)]
struct Upgrade {
    types: IdMap<Type, Option<Type>>,
    constants: IdMap<Const, Option<Const>>,
}

impl Remap for Upgrade {
    fn ty(&mut self, module: &mut Module, ty: Type) -> Type {
        if let Some(known) = self.types[ty] {
            return known;
        }
        let upgraded = match module.types[ty] {
            TypeKind::Pointer { space, .. } => module.pointer_to(Type::I8, space),
            TypeKind::X86Mmx => module.types.vector(Type::I64, 1),
            TypeKind::Named(id) => {
                let old = module.types.struct_body(id);
                let new = old.map(|body| self.ty(module, body));
                if new == old {
                    ty
                } else {
                    let heir = module.types.successor(id);
                    module.types.define_struct(heir, new, module.types.struct_span(id));
                    heir
                }
            }
            _ => {
                let old: Vec<Type> = module.types.parts(ty).collect();
                let new: Vec<Type> = old.into_iter().map(|part| self.ty(module, part)).collect();
                module.types.with_parts(ty, &new)
            }
        };
        *self.types[ty].insert(upgraded)
    }

    fn constant(&mut self, module: &mut Module, constant: Const) -> Const {
        if let Some(known) = self.constants[constant] {
            return known;
        }
        let rebuilt = self.rebuild(module, constant);
        let upgraded = simplified(module, rebuilt).unwrap_or(rebuilt);
        *self.constants[constant].insert(upgraded)
    }
}

/// What LLVM 22 has in place of an expression, where that is simpler.
fn simplified(module: &mut Module, constant: Const) -> Option<Const> {
    let ty = module.constants[constant].ty;
    let ConstKind::Expr(expr) = module.constants[constant].kind.clone() else { return None };
    let int = |index: usize| module.as_int(expr.operands[index]);
    let folded = match expr.op {
        // The old `inrange` has no counterpart, and dropping it only allows more.
        Op::Gep { .. } if matches!(expr.in_range, Some(InRange::Operand(_))) => {
            return Some(module.const_expr(expr.op, expr.flags, ty, &expr.operands));
        }
        Op::Gep { .. } => {
            let (&base, indices) = expr.operands.split_first()?;
            let stays =
                indices.iter().all(|&index| module.is_zero(index)) && expr.in_range.is_none();
            return (stays && module.constants[base].ty == ty).then_some(base);
        }
        Op::Select => return Some(expr.operands[if int(0)?.is_zero() { 2 } else { 1 }]),
        Op::ExtractValue(path) => {
            let path = module.paths[path].clone();
            return path.iter().try_fold(expr.operands[0], |whole, &index| {
                module.const_member(whole, index.into())
            });
        }
        Op::Binary(op) => scalar::binary(op, int(0)?, int(1)?)?,
        Op::ICmp(predicate) => ApInt::new(1, scalar::compare(predicate, int(0)?, int(1)?).into()),
        Op::Cast(op) => scalar::cast(op, int(0)?, module.types.int_width(ty)?)?,
        _ => return None,
    };
    Some(module.const_int(folded))
}
