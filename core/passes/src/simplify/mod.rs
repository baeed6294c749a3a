//! LLVM's `InstSimplify`: finds the result of an instruction among the values that exist, or as a
//! constant.
//!
//! ```text
//! %a = add nsw i8 127, 1             poison
//! %b = sub i32 %sum, %y              %x, where %sum = add i32 %x, %y
//! %c = icmp ult i32 %byte, 256       true, where %byte = zext i8 %x to i32
//! ```
//!
//! Nothing here makes an instruction or changes the function. An answer may be more defined than
//! the instruction, never less, and is available wherever the instruction is.

mod arithmetic;
mod casts;
mod compare;
mod constants;
mod context;
mod floats;
mod intrinsics;
mod loads;
mod logic;
mod members;
mod patterns;
mod pointers;
mod select;
mod substitute;
mod threading;

pub use compare::{comparison, implied};
pub use context::{Reach, simplify_in_context};
use irpad_analysis::{is_never_poison, is_never_undef_or_poison};
use irpad_ir::{BinaryOp, Const, Editor, Inst, InstData, Op, Ordering, TypeKind, Value};
use irpad_semantics::Opcode;
pub use loads::{load_from_constant, member_at, read_constant};
pub use patterns::{complemented, inverse, swapped};
use patterns::{is_poison, is_undef, poison, undef};
pub use threading::is_above;

/// A value that can replace `inst`, which may then be removed. It is never `inst` itself.
pub fn simplify(f: &mut Editor, inst: Inst) -> Option<Value> {
    let data = f.data(inst);
    let found = match (data.op, f.operands(inst)) {
        (Op::Phi, _) => phi(f, inst),
        (op, _) if !is_computation(op) => None,
        (_, &[a]) => simplify_operation(f, data, &[a]),
        (_, &[a, b]) => simplify_operation(f, data, &[a, b]),
        (_, &[a, b, c]) => simplify_operation(f, data, &[a, b, c]),
        (_, &[a, b, c, d]) => simplify_operation(f, data, &[a, b, c, d]),
        (Op::Gep { .. }, operands) => {
            let operands = operands.to_vec();
            simplify_operation(f, data, &operands)
        }
        _ => None,
    };
    // In unreachable code an instruction can be its own operand.
    found.map(|value| if value == inst.into() { poison(f, data.ty) } else { value })
}

/// What `inst` gives if its operands, a callee included, are these constants.
pub fn fold_operation(f: &mut Editor, inst: Inst, constants: &[Const]) -> Option<Const> {
    let operands: Vec<Value> = constants.iter().map(|&constant| constant.into()).collect();
    simplify_operation(f, f.data(inst), &operands)?.as_const()
}

/// Whether [`simplify_operation`] can have an answer for `op`.
pub fn is_computation(op: Op) -> bool {
    use Op::{Binary, Call, Cast, FCmp, FNeg, Freeze, Gep, ICmp, Load, Select};
    use Op::{ExtractElement, ExtractValue, InsertElement, InsertValue, ShuffleVector};
    matches!(op, Binary(_) | FNeg | ICmp(_) | FCmp(_) | Cast(_) | Select | Freeze | Gep { .. })
        || matches!(op, ExtractElement | InsertElement | ShuffleVector)
        || matches!(op, ExtractValue(_) | InsertValue(_) | Load(_) | Call(_))
}

/// As [`simplify`], for an operation other than a phi that need not be an instruction.
pub fn simplify_operation(f: &mut Editor, data: InstData, operands: &[Value]) -> Option<Value> {
    let ty = data.ty;
    // No constant of this type may be passed to a call.
    if matches!(f.module.types[ty], TypeKind::X86Amx) {
        return None;
    }
    if operands.iter().all(|operand| operand.as_const().is_some())
        && let Some(folded) = members::lane_by_lane(f, data, operands)
            .or_else(|| constants::fold(f, data, Opcode::Instruction(data.op), operands))
    {
        return Some(folded);
    }
    match (data.op, operands) {
        (
            Op::Binary(_) | Op::FNeg | Op::ICmp(_) | Op::FCmp(_) | Op::Cast(_) | Op::Gep { .. },
            _,
        ) if operands.iter().any(|&operand| is_poison(f, operand)) => Some(poison(f, ty)),
        (Op::Binary(op), &[lhs, rhs]) if op.is_float() => floats::binary(f, data, op, lhs, rhs),
        (Op::Binary(op @ (BinaryOp::And | BinaryOp::Or | BinaryOp::Xor)), &[lhs, rhs]) => {
            logic::binary(f, ty, op, lhs, rhs)
        }
        (Op::Binary(op), &[lhs, rhs]) => arithmetic::binary(f, data, op, lhs, rhs),
        (Op::FNeg, &[value]) => floats::negate(f, data, value),
        (Op::ICmp(predicate), &[lhs, rhs]) => compare::icmp(f, data, predicate, lhs, rhs),
        (Op::FCmp(predicate), &[lhs, rhs]) => floats::fcmp(f, data, predicate, lhs, rhs),
        (Op::Cast(op), &[value]) => casts::cast(f, data, op, value),
        (Op::Select, &[condition, a, b]) => select::select(f, ty, condition, a, b),
        (Op::Freeze, &[value]) => is_never_undef_or_poison(f.view(), value).then_some(value),
        (Op::Gep { source }, _) => pointers::gep(f, data, source, operands),
        (Op::Load(access), &[address]) => {
            let is_plain = matches!(access.ordering, None | Some(Ordering::Unordered));
            (is_plain && !access.volatile)
                .then(|| load_from_constant(f, address, ty))?
                .map(Value::Const)
        }
        (Op::Call(_), _) => intrinsics::call(f, data, operands),
        _ => members::access(f, data, operands),
    }
}

/// The one value that a phi has on every edge, apart from itself, undef and poison.
fn phi(f: &mut Editor, phi: Inst) -> Option<Value> {
    let (mut common, mut has_undef, mut has_poison) = (None, false, false);
    for (value, _) in f.incoming(phi) {
        if is_poison(f, value) {
            has_poison = true;
        } else if is_undef(f, value) {
            has_undef = true;
        } else if value != phi.into() && *common.get_or_insert(value) != value {
            return None;
        }
    }
    let Some(common) = common else {
        return Some(if has_undef { undef(f, f.ty(phi)) } else { poison(f, f.ty(phi)) });
    };
    // What arrives on every edge dominates the phi. What arrives on only some need not.
    let dominates_all = common
        .as_inst()
        .is_none_or(|inst| f.block_of(inst) == Some(f.entry()) && !f.op(inst).is_terminator());
    let fits = match (has_undef, has_poison) {
        (true, _) => dominates_all && is_never_poison(f.view(), common),
        (false, true) => dominates_all,
        (false, false) => true,
    };
    fits.then_some(common)
}
