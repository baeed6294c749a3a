//! Turns shifts, differences and negations into the products and sums that they stand among.

use irpad_analysis::known_bits;
use irpad_ir::BinaryOp::{self, Add, And, FAdd, FDiv, FMul, FSub, Mul, Or, Shl, Sub, Xor};
use irpad_ir::{ApInt, Builder, CastOp, ConstKind, Editor, Flags, Inst, InstData, Op, Type, Value};

use super::rank::{Ranks, negated};
use super::tree::{inner_node, only_user, replace};

/// How deep a negation is pushed into a sum, and how far other walks go.
const MAX_DEPTH: u32 = 8;

/// The instruction that now stands for `inst`.
pub fn form(f: &mut Editor, ranks: &mut Ranks, inst: Inst) -> Inst {
    let (Op::Binary(op), &[x, y]) = (f.op(inst), f.operands(inst)) else { return inst };
    let commutes = matches!(op, Add | Mul | And | Or | Xor | FAdd | FMul);
    if commutes
        && y.as_const().is_none()
        && (x.as_const().is_some() || ranks.get(f, y) < ranks.get(f, x))
        && !super::tree::is_associative(f, inst)
    {
        f.set_operands(inst, &[y, x]);
    }
    if f.module.types.scalar(f.ty(inst)) == Type::I1 {
        return inst;
    }
    let is_among = |f: &Editor, value, ops: &[BinaryOp]| {
        ops.iter().any(|&op| inner_node(f, value, op).is_some())
    };
    let feeds = |f: &Editor, ops: &[BinaryOp]| {
        only_user(f, inst).is_some_and(|it| is_among(f, it.into(), ops))
    };
    let touches =
        |f: &Editor, ops: &[BinaryOp]| is_among(f, x, ops) || is_among(f, y, ops) || feeds(f, ops);
    let (flags, is_negation) = (f.flags(inst), op == Sub && negated(f, inst.into()).is_some());
    match op {
        Shl if is_among(f, x, &[Mul]) || feeds(f, &[Mul, Add]) => {
            let Some(amount) = f.shift_amount(y) else { return inst };
            let width = f.lane_width(x);
            let factor = f.module.const_shaped(f.ty(inst), ApInt::new(width, 1).shl(amount));
            let keeps_nsw = flags.contains(Flags::NUW) || amount < width - 1;
            rewrite(
                f,
                inst,
                Mul,
                if keeps_nsw { flags } else { Flags::empty() },
                [x, factor.into()],
            );
        }
        Or if touches(f, &[Add, Sub, Mul, Shl])
            && is_disjoint(f, inst)
            && !joins_loads(f, inst.into(), MAX_DEPTH) =>
        {
            rewrite(f, inst, Add, Flags::NUW | Flags::NSW, [x, y]);
        }
        Sub if is_negation && is_among(f, y, &[Mul]) && !feeds(f, &[Mul]) => {
            let minus_one = f.module.const_signed(f.ty(inst), -1);
            rewrite(f, inst, Mul, Flags::empty(), [y, minus_one.into()]);
        }
        Sub if !is_negation && touches(f, &[Add, Sub]) => {
            let negation = negate(&mut f.before(inst), y, MAX_DEPTH);
            rewrite(f, inst, Add, Flags::empty(), [x, negation]);
            crate::transform::dead::remove_if_dead(f, y);
        }
        FAdd | FSub => return with_positive_constants(f, inst).unwrap_or(inst),
        _ => {}
    }
    inst
}

fn rewrite(f: &mut Editor, inst: Inst, op: BinaryOp, flags: Flags, operands: [Value; 2]) {
    let data = InstData { op: Op::Binary(op), flags, ty: f.ty(inst) };
    f.set_data(inst, data);
    f.set_operands(inst, &operands);
}

fn is_disjoint(f: &Editor, or: Inst) -> bool {
    let possible = |index: usize| known_bits(f.view(), f.operands(or)[index]).possible();
    f.flags(or).contains(Flags::DISJOINT) || possible(0).and(&possible(1)).is_zero()
}

/// Whether `value` only puts loaded pieces together, which a back end makes one load of.
fn joins_loads(f: &Editor, value: Value, depth: u32) -> bool {
    match f.definition(value).filter(|_| depth > 0) {
        Some((Op::Load(_), _)) => true,
        Some((Op::Binary(Or), &[x, y])) => {
            joins_loads(f, x, depth - 1) && joins_loads(f, y, depth - 1)
        }
        Some((Op::Binary(Shl) | Op::Cast(CastOp::ZExt), &[x, ..])) => joins_loads(f, x, depth - 1),
        _ => false,
    }
}

/// Negates each term of a sum, so that they can join the sum around it.
fn negate(b: &mut Builder, value: Value, depth: u32) -> Value {
    if let Some((x, y)) = inner_node(b, value, Add).filter(|_| depth > 0) {
        let (x, y) = (negate(b, x, depth - 1), negate(b, y, depth - 1));
        return b.binary(Add, x, y);
    }
    let block = b.block_at(b.position);
    let is_at_hand = |&user: &Inst| {
        let irpad_ir::Position::Before(here) = b.position else { return false };
        negated(b, user.into()) == Some(value)
            && b.flags(user).is_empty()
            && b.block_of(user) == Some(block)
            && b.preceding(here).take(32).any(|it| it == user)
    };
    let existing = value
        .as_const()
        .is_none()
        .then(|| b.uses(value).take(16).map(|it| it.user).find(is_at_hand));
    if let Some(negation) = existing.flatten() {
        return negation.into();
    }
    let ty = b.type_of(value);
    let zero = b.int(ty, 0);
    b.binary(Sub, zero, value)
}

/// `x + -2.0 * y` is `x - 2.0 * y`, so that more products are the same.
fn with_positive_constants(f: &mut Editor, sum: Inst) -> Option<Inst> {
    let (Op::Binary(op), &[a, b]) = f.definition(sum.into())? else { return None };
    let mut orders = [(a, b), (b, a)].into_iter().take(if op == FAdd { 2 } else { 1 });
    let (x, product, places) = orders.find_map(|(x, product)| {
        let mut places = Vec::new();
        negative_constants(f, product, MAX_DEPTH, &mut places);
        (!places.is_empty()).then_some((x, product, places))
    })?;
    let flips = places.len() % 2 == 1;
    for (inst, index, magnitude) in places {
        let positive = f.module.constant(f.ty(inst), ConstKind::Float(magnitude));
        f.set_operand(inst, index, positive.into());
    }
    let data = InstData { op: Op::Binary(if op == FAdd { FSub } else { FAdd }), ..f.data(sum) };
    let flipped = flips.then(|| f.before(sum).insert(data, &[x, product]))?;
    replace(f, sum, flipped.into());
    Some(flipped)
}

fn negative_constants(
    f: &Editor,
    value: Value,
    depth: u32,
    places: &mut Vec<(Inst, usize, ApInt)>,
) {
    let Some(inst) = value.as_inst().filter(|&it| depth > 0 && only_user(f, it).is_some()) else {
        return;
    };
    let is_plain = f.module.types.float_kind(f.ty(inst)).is_some_and(|kind| kind.bits() <= 64);
    if !is_plain || !matches!(f.op(inst), Op::Binary(FMul | FDiv)) {
        return;
    }
    for (index, &operand) in f.operands(inst).iter().enumerate() {
        match operand.as_const().map(|it| &f.module.constants[it].kind) {
            Some(ConstKind::Float(bits)) if bits.is_negative() => {
                places.push((inst, index, bits.and(&ApInt::signed_max(bits.width()))));
            }
            _ => negative_constants(f, operand, depth - 1, places),
        }
    }
}
