//! Which values are sure to be well defined.

use irpad_ir::attributes::AttrKind;
use irpad_ir::{BinaryOp, CastOp, Const, ConstKind, Flags, FunctionView, Inst, Module, Op, Value};

const DEPTH: u32 = 4;
const MAX_OPERANDS: usize = 16;

/// It may still be undef.
pub fn is_never_poison(f: FunctionView, value: Value) -> bool {
    is_defined(f, value, true, DEPTH)
}

/// Every use of it sees the same bits, so freezing it changes nothing.
pub fn is_never_undef_or_poison(f: FunctionView, value: Value) -> bool {
    is_defined(f, value, false, DEPTH)
}

/// Whether `other` is poison wherever `value` is.
pub fn implies_poison(f: FunctionView, value: Value, other: Value) -> bool {
    implies_poison_within(f, value, other, 2)
}

fn implies_poison_within(f: FunctionView, value: Value, other: Value, depth: u32) -> bool {
    let follows = |&operand: &Value| implies_poison_within(f, operand, other, depth - 1);
    let is_plain = |inst| f.op(inst) != Op::Phi && is_total(f, inst);
    is_never_poison(f, value)
        || spreads_to(f, value, other, 2)
        || depth > 0
            && value.as_inst().is_some_and(|it| is_plain(it) && f.operands(it).iter().all(follows))
}

fn spreads_to(f: FunctionView, value: Value, other: Value, depth: u32) -> bool {
    let operands = match f.definition(other).filter(|_| depth > 0) {
        Some((Op::Cast(CastOp::Bitcast), _)) => &[],
        Some((Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Cast(_), operands)) => operands,
        Some((Op::Select, operands)) => &operands[..1],
        _ => &[],
    };
    value == other || operands.iter().any(|&operand| spreads_to(f, value, operand, depth - 1))
}

fn is_defined(f: FunctionView, value: Value, undef_will_do: bool, depth: u32) -> bool {
    let inst = match value {
        Value::Const(constant) => return is_defined_constant(f.module, constant, undef_will_do),
        Value::Param(index) => {
            let attributes = &f.module.attributes;
            return f.module.global(f.function()).as_function().is_some_and(|function| {
                let set = attributes[function.attributes].param(index as usize);
                attributes.has(set, AttrKind::NoUndef)
            });
        }
        Value::Block(_) => return true,
        Value::Inst(inst) if depth > 0 => inst,
        _ => return false,
    };
    let module = f.module;
    match f.op(inst) {
        Op::Freeze | Op::Alloca { .. } => true,
        Op::Load(_) => {
            module.metadata.attached(&module.names, f.attachments(inst), "noundef").is_some()
        }
        Op::Call(site) | Op::Invoke(site) => {
            let result = module.attributes[module.call_sites[site].attributes].result;
            module.attributes.has(result, AttrKind::NoUndef)
        }
        op => {
            let depth = if op == Op::Phi { (depth - 1).min(1) } else { depth - 1 };
            let is_fine =
                |&operand| operand == value || is_defined(f, operand, undef_will_do, depth);
            let operands = f.operands(inst);
            operands.len() <= MAX_OPERANDS && is_total(f, inst) && operands.iter().all(is_fine)
        }
    }
}

/// Whether well-defined operands give a well-defined result.
fn is_total(f: FunctionView, inst: Inst) -> bool {
    let is_lane = |vector, index| {
        let lanes = f.module.types.lanes(f.type_of(vector)).unwrap_or(0);
        f.as_int(index).and_then(|index| index.to_u64()).is_some_and(|lane| lane < lanes.into())
    };
    f.flags(inst).is_empty()
        && match (f.op(inst), f.operands(inst)) {
            (Op::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr), &[_, amount]) => {
                f.shift_amount(amount).is_some()
            }
            (Op::Cast(op), _) => {
                !matches!(op, CastOp::FPToUI | CastOp::FPToSI | CastOp::AddrSpaceCast)
            }
            (Op::ExtractElement, &[vector, index]) | (Op::InsertElement, &[vector, _, index]) => {
                is_lane(vector, index)
            }
            (Op::Binary(_) | Op::FNeg | Op::ICmp(_) | Op::FCmp(_) | Op::Select | Op::Phi, _) => {
                true
            }
            (Op::Gep { .. } | Op::ExtractValue(_) | Op::InsertValue(_), _) => true,
            _ => false,
        }
}

fn is_defined_constant(module: &Module, constant: Const, undef_will_do: bool) -> bool {
    let kind = &module.constants[constant].kind;
    let is_total = match kind {
        ConstKind::Poison => false,
        ConstKind::Undef => undef_will_do,
        ConstKind::Expr(expr) => {
            use CastOp::{Bitcast, IntToPtr, PtrToInt};
            expr.flags == Flags::empty()
                && matches!(expr.op, Op::Gep { .. } | Op::Cast(Bitcast | IntToPtr | PtrToInt))
        }
        _ => true,
    };
    is_total && kind.operands().iter().all(|&part| is_defined_constant(module, part, undef_will_do))
}
