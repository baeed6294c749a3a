//! Turns constant expressions into instructions.

use irpad_ir::{
    Builder, Const, ConstExpr, ConstKind, Constant, Editor, IdMap, Inst, InstData,
    MAX_SPELLED_LANES, Module, Op, Position, Type, Value,
};
use rustc_hash::FxHashMap;

/// For each constant, whether it is or holds an expression of interest.
pub type Holders = IdMap<Const, bool>;

/// Makes a vector, an array or a struct of its members.
pub type Assemble = fn(&mut Builder, Type, &[Value]) -> Value;

/// A constant is interned after its operands, so one sweep will do.
pub fn find_holders(module: &Module, is_wanted: impl Fn(&ConstExpr) -> bool) -> Holders {
    let mut holders = Holders::default();
    for id in module.constants.ids() {
        let kind = &module.constants[id].kind;
        holders[id] = kind.operands().iter().any(|&operand| holders[operand])
            || matches!(kind, ConstKind::Expr(expr) if is_wanted(expr));
    }
    holders
}

/// Expands the `holders` among the operands of `inst` whose index `may_vary`. The instructions go
/// before `inst`, or for a phi at the end of the predecessor. False if a pad left no room for one.
pub fn expand_operands(
    f: &mut Editor,
    inst: Inst,
    holders: &Holders,
    may_vary: &dyn Fn(&Editor, usize) -> bool,
    assemble: Assemble,
) -> bool {
    let mut had_room = true;
    // A phi must have one value for all the edges from one block.
    let mut made = FxHashMap::default();
    for index in 0..f.operands(inst).len() {
        let operands = f.operands(inst);
        let constant = operands[index].as_const();
        let Some(constant) = constant.filter(|&it| holders[it] && may_vary(f, index)) else {
            continue;
        };
        let before = match f.op(inst) {
            Op::Phi => operands[index + 1].as_block().and_then(|block| f.terminator(block)),
            _ => Some(inst),
        };
        let Some(before) = before.filter(|&before| !f.op(before).is_exception_pad()) else {
            had_room = false;
            continue;
        };
        let value = *made.entry((before, constant)).or_insert_with(|| {
            let mut b = f.at(Position::Before(before), f.origin(inst));
            expand(&mut b, constant, &mut |_, part| !holders[part], assemble)
        });
        if value != constant.into() {
            f.set_operand(inst, index, value);
        }
    }
    had_room
}

/// Computes `constant` with instructions, down to the parts of it that `stays` accepts.
pub fn expand(
    b: &mut Builder,
    constant: Const,
    stays: &mut dyn FnMut(&mut Module, Const) -> bool,
    assemble: Assemble,
) -> Value {
    if stays(b.module, constant) {
        return constant.into();
    }
    let Constant { ty, kind } = b.module.constants[constant].clone();
    if !matches!(kind, ConstKind::Expr(_) | ConstKind::Aggregate(_) | ConstKind::Splat(_)) {
        return constant.into();
    }
    let parts: Vec<Value> =
        kind.operands().iter().map(|&part| expand(b, part, stays, assemble)).collect();
    match (kind, b.module.types.lanes(ty)) {
        (ConstKind::Expr(expr), _) => {
            b.insert(InstData { op: expr.op, flags: expr.flags, ty }, &parts).into()
        }
        (ConstKind::Aggregate(_), _) => assemble(b, ty, &parts),
        (_, Some(lanes)) if lanes <= MAX_SPELLED_LANES => {
            assemble(b, ty, &parts.repeat(lanes as usize))
        }
        _ => broadcast(b, ty, parts[0]),
    }
}

/// `scalar` in every lane of a vector as long as `shape`; itself if that is no vector.
pub fn broadcast(b: &mut Builder, shape: Type, scalar: Value) -> Value {
    let lane_type = b.type_of(scalar);
    if !b.module.types.is_vector(shape) {
        return scalar;
    }
    let ty = b.module.types.shaped_like(shape, lane_type);
    if let Some(number) = scalar.as_const().filter(|&it| b.module.as_int(it).is_some()) {
        return b.module.const_splat(ty, number).into();
    }
    let (empty, first) = (b.module.const_poison(ty).into(), b.int(Type::I32, 0));
    let one_lane = b.insert_element(empty, scalar, first);
    let mask_type = b.module.types.shaped_like(shape, Type::I32);
    let mask = b.module.const_zero(mask_type).into();
    b.compute(Op::ShuffleVector, ty, &[one_lane, empty, mask])
}
