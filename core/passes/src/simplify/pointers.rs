//! Addresses: `getelementptr`, casts to and from pointers, and comparisons.

use irpad_analysis::pointer::{
    Operation, decompose, index_bits, is_dereferenceable, is_scalable, object_size, value_attribute,
};
use irpad_ir::attributes::AttrKind;
use irpad_ir::{
    Align, ApInt, CastOp, Const, Editor, Flags, Global, GlobalKind, InstData, IntPredicate,
    Linkage, Module, Op, Type, UnnamedAddr, Value, scalar,
};

use super::compare::follows;
use super::patterns::{is_undef, is_zero, undef};

/// How deep a constant expression that is made here may nest.
const MAX_DEPTH: u32 = 6;

pub fn gep(f: &mut Editor, data: InstData, source: Type, operands: &[Value]) -> Option<Value> {
    let (&base, indices) = operands.split_first()?;
    let stays = indices.iter().all(|&index| is_zero(f, index))
        || indices.len() == 1 && f.module.alloc_size(source) == Some(0);
    if stays && f.type_of(base) == data.ty {
        return Some(base);
    }
    if is_undef(f, base) {
        return Some(undef(f, data.ty));
    }
    if base.as_const().is_none() || indices.iter().any(|&index| f.as_int(index).is_none()) {
        return None;
    }
    // LLVM has no constant expression for a stride that depends on `vscale`.
    if is_scalable(f.module, source) {
        return None;
    }
    let constants: Vec<Const> = operands.iter().filter_map(|operand| operand.as_const()).collect();
    let address = expression(f.module, data, &constants)?;
    Some(byte_address(f, address).unwrap_or(address).into())
}

/// One spelling for all addresses at the same offset from a global, where pointers are opaque.
fn byte_address(f: &mut Editor, address: Const) -> Option<Const> {
    let (base, offset) = decompose(f.view(), address.into());
    let (bits, ty) = (index_bits(f.view(), base)?, f.type_of(base));
    let global = global(f, base).filter(|_| !f.module.dialect().is_typed())?;
    if offset == 0 {
        return base.as_const();
    }
    let size =
        f.module.alloc_size(global.value_type).filter(|_| global.linkage != Linkage::ExternWeak);
    let is_inside = size.is_some_and(|size| u64::try_from(offset).is_ok_and(|it| it <= size));
    let flags = if is_inside { Flags::INBOUNDS } else { Flags::empty() };
    let operands = [base.as_const()?, f.module.const_int(ApInt::from_i64(bits, offset))];
    Some(f.module.const_expr(Op::Gep { source: Type::I8 }, flags, ty, &operands))
}

/// A cast from or to a pointer.
pub fn cast(f: &mut Editor, ty: Type, op: CastOp, value: Value) -> Option<Value> {
    if let (CastOp::PtrToInt, Some(address)) = (op, literal_address(f, value)) {
        let width = f.module.types.int_width(ty)?;
        return Some(f.module.const_int(address.resize(width)).into());
    }
    let inner = Operation::of(f.view(), value).and_then(|it| Some((it.op, it.operand(0)?)));
    let value = match (op, inner) {
        (CastOp::PtrToInt, Some((Op::Cast(CastOp::IntToPtr), number)))
            if f.type_of(number) == ty =>
        {
            let (types, layout) = (&f.module.types, f.module.data_layout());
            let space = types.address_space(types.scalar(f.type_of(value)))?;
            let survives =
                f.lane_width(number) <= layout.pointer_bits(space) && layout.is_integral(space);
            return survives.then_some(number);
        }
        (CastOp::Bitcast, Some((Op::Cast(CastOp::Bitcast), source))) => source,
        _ => value,
    };
    expression(f.module, InstData::new(Op::Cast(op), ty), &[value.as_const()?]).map(Value::Const)
}

fn expression(module: &mut Module, data: InstData, operands: &[Const]) -> Option<Const> {
    let fits = !module.types.is_vector(data.ty) && is_shallow(module, operands[0], MAX_DEPTH - 1);
    fits.then(|| module.const_expr(data.op, data.flags, data.ty, operands))
}

fn is_shallow(module: &Module, constant: Const, depth: u32) -> bool {
    let parts = module.constants[constant].kind.operands();
    parts.iter().all(|&part| depth > 0 && is_shallow(module, part, depth - 1))
}

/// The outcome of a comparison of two pointers.
pub fn compare(f: &Editor, predicate: IntPredicate, x: Value, y: Value) -> Option<bool> {
    if let (Some(a), Some(b)) = (literal_address(f, x), literal_address(f, y)) {
        return Some(scalar::compare(predicate, &a, &b));
    }
    let ((a, from_a), (b, from_b)) = (decompose(f.view(), x), decompose(f.view(), y));
    let known = if a == b {
        let is_inside =
            |offset: i64| object_size(f.view(), a).is_some_and(|size| offset as u64 <= size);
        if !predicate.is_signed() && is_inside(from_a) && is_inside(from_b) {
            let [from_a, from_b] = [from_a, from_b].map(|offset| ApInt::from_i64(64, offset));
            return Some(scalar::compare(predicate, &from_a, &from_b));
        }
        if from_a == from_b { IntPredicate::Eq } else { IntPredicate::Ne }
    } else if is_zero(f, y) || is_zero(f, x) {
        let (order, other) =
            if is_zero(f, y) { (IntPredicate::Ugt, x) } else { (IntPredicate::Ult, y) };
        is_never_null(f, other).then_some(order)?
    } else {
        let may_merge = |object| {
            global(f, object).is_some_and(|it| it.unnamed_addr == Some(UnnamedAddr::Global))
        };
        let are_globals = global(f, a).is_some() && global(f, b).is_some();
        let are_apart = has_own_address(f, x) && has_own_address(f, y);
        (are_apart && !(are_globals && (may_merge(a) || may_merge(b))))
            .then_some(IntPredicate::Ne)?
    };
    follows(known, predicate)
}

/// The number that a constant `inttoptr` stands for.
fn literal_address(f: &Editor, pointer: Value) -> Option<ApInt> {
    let cast = Operation::of_constant(f.module, pointer.as_const()?)?;
    let (layout, space) =
        (f.module.data_layout(), f.module.types.address_space(f.type_of(pointer))?);
    let is_plain = cast.op == Op::Cast(CastOp::IntToPtr) && layout.is_integral(space);
    Some(f.as_int(cast.operand(0).filter(|_| is_plain)?)?.resize(layout.pointer_bits(space)))
}

fn global<'f>(f: &'f Editor, value: Value) -> Option<&'f Global> {
    Some(f.module.global(f.module.as_global(value.as_const()?)?))
}

/// Whether `pointer` is a function, or points at a byte of a variable that is there throughout.
fn has_own_address(f: &Editor, pointer: Value) -> bool {
    let (base, offset) = decompose(f.view(), pointer);
    let is_whole_object = match (base, global(f, base)) {
        (_, Some(global)) if global.linkage.is_interposable() => false,
        (_, Some(Global { kind: GlobalKind::Function(_), .. })) => return offset == 0,
        (_, Some(_)) => true,
        (Value::Inst(inst), _) => {
            matches!(f.op(inst), Op::Alloca { .. }) && f.block_of(inst) == Some(f.entry())
        }
        _ => false,
    };
    is_whole_object && is_dereferenceable(f.view(), pointer, 1, Align::ONE)
}

pub fn is_never_null(f: &Editor, mut pointer: Value) -> bool {
    // Elsewhere an object may lie at address zero.
    let null_is_nowhere = f.module.types.address_space(f.type_of(pointer)) == Some(0)
        && !f.module.function_has(f.function(), AttrKind::NullPointerIsValid);
    for _ in 0..MAX_DEPTH {
        if value_attribute(f.view(), pointer, AttrKind::NonNull).is_some() {
            return true;
        }
        if let Value::Inst(load) = pointer
            && f.module.metadata.attached(&f.module.names, f.attachments(load), "nonnull").is_some()
        {
            return true;
        }
        if let Some(address) = literal_address(f, pointer) {
            return !address.is_zero();
        }
        if !null_is_nowhere {
            return false;
        }
        if let Some(global) = global(f, pointer) {
            let (metadata, names) = (&f.module.metadata, &f.module.names);
            return matches!(global.kind, GlobalKind::Variable(_) | GlobalKind::Function(_))
                && global.linkage != Linkage::ExternWeak
                && metadata.attached(names, global.attachments, "absolute_symbol").is_none();
        }
        let step = Operation::of(f.view(), pointer).filter(|it| match it.op {
            Op::Gep { .. } => it.flags.intersects(Flags::INBOUNDS | Flags::NUW),
            op => op == Op::Cast(CastOp::Bitcast),
        });
        let Some(base) = step.and_then(|it| it.operand(0)) else { break };
        if step.is_some_and(|it| it.flags.contains(Flags::NUW))
            && decompose(f.view(), pointer).1 != 0
            && decompose(f.view(), pointer).0 == base
        {
            return true;
        }
        pointer = base;
    }
    matches!(f.definition(pointer), Some((Op::Alloca { .. }, _)))
        || is_dereferenceable(f.view(), pointer, 1, Align::ONE)
}

/// The base of a `getelementptr` that cannot reach null from anywhere else.
pub fn non_null_base(f: &Editor, pointer: Value) -> Option<Value> {
    let (Op::Gep { .. }, &[base, ..]) = f.definition(pointer)? else { return None };
    let (flags, space) =
        (f.flags(pointer.as_inst()?), f.module.types.address_space(f.type_of(pointer))?);
    let stays_inside =
        flags.contains(Flags::INBOUNDS) && !f.module.null_is_valid(f.function(), space);
    (stays_inside || flags.contains(Flags::NUW)).then_some(base)
}
