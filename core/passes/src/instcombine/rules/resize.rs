//! Computes an expression in the width of the cast that is its only user.

use irpad_analysis::{known_bits, sign_bits};

use super::*;

const DEPTH: u32 = 8;
const MAX_EDGES: usize = 32;

pub fn is_free_to_resize(c: &Site, value: Value) -> bool {
    match c.definition(value) {
        Some((ZEXT | SEXT | TRUNC, &[source])) => c.has_root_type(source),
        _ => c.constant(value).is_some(),
    }
}

/// Whether the bits that `value` and the root both have can be computed in the root's width at no
/// extra cost.
pub fn can_resize(c: &Site, value: Value) -> bool {
    value.as_inst().is_some() && can_within(c, value, DEPTH)
}

fn can_within(c: &Site, value: Value, depth: u32) -> bool {
    if is_free_to_resize(c, value) {
        return true;
    }
    let Some((op, operands)) = c.used_once(value).and_then(|value| c.definition(value)) else {
        return false;
    };
    let (width, dropped) = (c.width(), c.width_of(value).checked_sub(c.width()));
    let can = |operand| depth > 0 && can_within(c, operand, depth - 1);
    // What branches say at the root need not hold behind a phi, so they are not asked.
    let fits = |operand, signed| match signed {
        true => dropped.is_some_and(|bits| sign_bits(c.view(), operand) > bits),
        false => dropped.is_some_and(|bits| known_bits(c.view(), operand).leading_zeros() >= bits),
    };
    match (op, operands) {
        (TRUNC | ZEXT | SEXT, _) => true,
        (ADD | SUB | MUL | AND | OR | XOR, &[x, y]) | (SELECT, &[_, x, y]) => can(x) && can(y),
        (Op::Phi, _) => {
            operands.len() <= 2 * MAX_EDGES && operands.iter().copied().step_by(2).all(can)
        }
        (SHL, &[x, amount]) if dropped.is_none() => {
            c.op(c.root) == ZEXT && c.shift_amount(amount).is_some() && can(x)
        }
        (SHL | LSHR | ASHR, &[x, amount]) => {
            can(x)
                && can(amount)
                && known_bits(c.view(), amount)
                    .possible()
                    .to_u64()
                    .is_some_and(|most| most < width.into())
                && (op == SHL || fits(x, op == ASHR))
        }
        (UDIV | UREM, &[x, y]) => [x, y].iter().all(|&v| can(v) && fits(v, false)),
        _ => false,
    }
}

/// Each new instruction stands where its old one does.
pub fn resized(c: &mut Site, value: Value) -> Value {
    let Value::Inst(inst) = value else {
        return result!(c, ({c.op(c.root)} value));
    };
    let (op, mut operands, position) = (c.op(inst), c.operands(inst).to_vec(), c.position);
    for (index, operand) in operands.iter_mut().enumerate() {
        let is_kept = matches!(op, Op::Cast(_)) || op == SELECT && index == 0;
        if !is_kept && operand.as_block().is_none() {
            *operand = resized(c, *operand);
        }
    }
    c.position = irpad_ir::Position::Before(inst);
    let result = match (op, &operands[..]) {
        (Op::Cast(_), &[x]) => result!(c, ({c.resizing(if op == TRUNC { ZEXT } else { op }, x)} x)),
        (SELECT, &[b, x, y]) => result!(c, (op b x y)),
        (Op::Binary(_), &[x, y]) => result!(c, (op x y)),
        _ => {
            let (data, name) = (irpad_ir::InstData::new(op, c.ty(c.root)), c.name(value));
            let phi = c.insert(data, &operands).into();
            c.set_name(phi, name);
            phi
        }
    };
    c.position = position;
    result
}
