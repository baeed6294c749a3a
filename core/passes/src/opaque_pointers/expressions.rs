//! Turns the constant expressions that LLVM has removed into instructions.

use irpad_ir::metadata::Metadata;
use irpad_ir::{
    Builder, Const, ConstKind, Diagnostic, Dialect, Editor, IdMap, Inst, InstData, Module, Op,
    Position, Span, Type, Value,
};
use rustc_hash::FxHashMap;

use crate::Context;

/// Whether each constant holds a removed expression.
type Removed = IdMap<Const, bool>;

pub fn expand_removed(module: &mut Module, context: &mut Context) {
    let removed = find_removed(module);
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
            if !expand_operands(&mut editor, inst, &removed) {
                warn(editor.origin(inst).span);
            }
        }
    }
}

/// A constant is interned after its operands, so one sweep will do.
fn find_removed(module: &Module) -> Removed {
    let mut removed = Removed::default();
    for id in module.constants.ids() {
        let kind = &module.constants[id].kind;
        removed[id] = kind.operands().iter().any(|&operand| removed[operand])
            || matches!(kind, ConstKind::Expr(e) if !e.op.is_constant_expression_in(Dialect::NEWEST.version));
    }
    removed
}

/// False if an operand has to be a constant, and so stays as it is.
fn expand_operands(editor: &mut Editor, inst: Inst, removed: &Removed) -> bool {
    let (op, operands) = (editor.op(inst), editor.operands(inst).to_vec());
    let is_removed = |value: &Value| value.as_const().is_some_and(|constant| removed[constant]);
    // A phi must have one value for all the edges from one block.
    let mut made = FxHashMap::default();
    for (index, &operand) in operands.iter().enumerate() {
        let constant = match operand {
            Value::Wrapper(wrapper) => {
                forget_debug_values(editor, wrapper, removed);
                continue;
            }
            Value::Const(constant) if is_removed(&operand) => constant,
            _ => continue,
        };
        let before = match op {
            Op::Phi => operands[index + 1].as_block().and_then(|block| editor.terminator(block)),
            _ => Some(inst),
        };
        let Some(before) = before.filter(|&before| !editor.op(before).is_exception_pad()) else {
            return false;
        };
        let mut b = editor.at(Position::Before(before), editor.origin(inst));
        let value =
            *made.entry((before, constant)).or_insert_with(|| build(&mut b, constant, removed));
        editor.set_operand(inst, index, value);
    }
    true
}

fn forget_debug_values(editor: &mut Editor, wrapper: Inst, removed: &Removed) {
    for (index, value) in editor.operands(wrapper).to_vec().into_iter().enumerate() {
        if value.as_const().is_some_and(|constant| removed[constant]) {
            let poison = editor.module.const_poison(editor.type_of(value));
            editor.set_operand(wrapper, index, poison.into());
        }
    }
}

fn build(b: &mut Builder, constant: Const, removed: &Removed) -> Value {
    if !removed[constant] {
        return constant.into();
    }
    let (ty, kind) = (b.module.constants[constant].ty, b.module.constants[constant].kind.clone());
    let mut parts: Vec<Value> =
        kind.operands().iter().map(|&part| build(b, part, removed)).collect();
    match kind {
        ConstKind::Expr(expr) => {
            return b.insert(InstData { op: expr.op, flags: expr.flags, ty }, &parts).into();
        }
        ConstKind::Splat(_) => parts = parts.repeat(b.module.types.lanes(ty).unwrap_or(1) as usize),
        ConstKind::Aggregate(_) => {}
        _ => return constant.into(),
    }
    let empty = b.module.const_poison(ty).into();
    parts.into_iter().zip(0..).fold(empty, |whole, (part, index)| {
        if b.module.types.is_vector(ty) {
            let lane = b.int(Type::I32, index.into());
            b.compute(Op::InsertElement, ty, &[whole, part, lane])
        } else {
            let path = b.module.paths.intern([index].into());
            b.compute(Op::InsertValue(path), ty, &[whole, part])
        }
    })
}
