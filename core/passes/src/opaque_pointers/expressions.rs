//! Turns the constant expressions that LLVM has removed into instructions.

use irpad_ir::metadata::Metadata;
use irpad_ir::{Builder, Diagnostic, Dialect, Editor, Inst, Module, Span, Type, Value};

use crate::Context;
use crate::transform::expressions::{Holders, expand_operands, find_holders};

pub fn expand_removed(module: &mut Module, context: &mut Context) {
    let removed =
        find_holders(module, |expr| !expr.op.is_constant_expression_in(Dialect::NEWEST.version));
    let mut warn = |span: Span| {
        let message =
            "LLVM 22 no longer has this constant expression, and no instruction can stand here";
        context.report(Diagnostic::warning(span, message));
    };
    for id in module.globals().filter(|&id| module.global(id).constants().any(|held| removed[held]))
    {
        warn(module.global(id).span);
    }
    for node in module.metadata.nodes().map(|id| &module.metadata[id]) {
        if node.values().any(|value| matches!(value, Metadata::Const(held) if removed[held])) {
            warn(node.span);
        }
    }
    for function in module.definitions() {
        let mut editor = module.edit(function);
        for inst in editor.all_insts_with_debug().collect::<Vec<_>>() {
            forget_debug_values(&mut editor, inst, &removed);
            if !expand_operands(&mut editor, inst, &removed, &|_, _| true, insert_each) {
                warn(editor.origin(inst).span);
            }
        }
    }
}

fn forget_debug_values(editor: &mut Editor, inst: Inst, removed: &Holders) {
    for place in 0..editor.operands(inst).len() {
        let Value::Wrapper(wrapper) = editor.operands(inst)[place] else { continue };
        for (index, value) in editor.operands(wrapper).to_vec().into_iter().enumerate() {
            if value.as_const().is_some_and(|constant| removed[constant]) {
                let poison = editor.module.const_poison(editor.type_of(value));
                editor.set_operand(wrapper, index, poison.into());
            }
        }
    }
}

fn insert_each(b: &mut Builder, ty: Type, members: &[Value]) -> Value {
    let empty = b.module.const_poison(ty).into();
    members.iter().zip(0..).fold(empty, |whole, (&member, index)| {
        if b.module.types.is_vector(ty) {
            let lane = b.int(Type::I32, index.into());
            b.insert_element(whole, member, lane)
        } else {
            b.insert_value(whole, member, &[index])
        }
    })
}
