//! Constants that LLVM refuses as operands: an `x86_amx` that is passed to a call, and the zero of
//! a type that has none. A pass may fold to these as to any other.

use irpad_ir::{Editor, Inst, InstData, Module, Op, TypeKind, Value};

/// Takes each such constant out of a struct, where it is allowed, at the start of its function.
pub fn materialize_refused_constants(module: &mut Module) {
    if module.types.all().all(|ty| module.has_zero(ty)) {
        return;
    }
    for id in module.definitions() {
        let f = &mut module.edit(id);
        let insts: Vec<Inst> = f.all_insts().collect();
        for &inst in &insts {
            for (index, operand) in f.operands(inst).to_vec().into_iter().enumerate() {
                let Some(constant) = operand.as_const().filter(|_| is_refused(f, inst, operand))
                else {
                    continue;
                };
                let ty = f.type_of(operand);
                let holder = f.module.types.structure(&[ty], false);
                let holder = f.module.const_aggregate(holder, &[constant]);
                let extract =
                    InstData::new(Op::ExtractValue(f.module.paths.intern([0].into())), ty);
                let value = f.before(insts[0]).insert(extract, &[holder.into()]);
                f.set_operand(inst, index, value.into());
            }
        }
    }
}

fn is_refused(f: &Editor, user: Inst, constant: Value) -> bool {
    let ty = f.type_of(constant);
    f.module.types[ty] == TypeKind::X86Amx && f.op(user).call_site().is_some()
        || !f.module.has_zero(ty) && constant.as_const().is_some_and(|it| f.module.is_zero(it))
}
