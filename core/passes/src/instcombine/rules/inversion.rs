//! Values whose complement costs nothing, and users that can take a condition's opposite.

use irpad_analysis::logical_operation;
use irpad_ir::Use;
use irpad_ir::metadata::{Attachment, Node};

use super::select::is_logic;
use super::*;
use crate::simplify::complemented;

const DEPTH: u32 = 4;
const MAX_USERS: usize = 16;

/// Whether the complement of `value` takes no more instructions than `value`, which then dies.
pub fn is_free_to_invert(c: &Site, value: Value) -> bool {
    is_free_within(c, value, DEPTH)
}

fn is_free_within(c: &Site, value: Value, depth: u32) -> bool {
    if c.constant(value).is_some() || complemented(c, value).is_some() {
        return true;
    }
    let Some((op, operands)) = c.used_once(value).and_then(|value| c.definition(value)) else {
        return false;
    };
    let is_free = |operand| depth > 0 && is_free_within(c, operand, depth - 1);
    match (op, operands) {
        (Op::ICmp(_) | Op::FCmp(_), _) => true,
        (ADD | XOR, &[x, y]) => is_free(y) || is_free(x),
        (SUB | ASHR, &[x, _]) | (SEXT, &[x]) => is_free(x),
        (AND | OR, &[x, y]) | (SELECT, &[_, x, y])
            if logical_operation(c.view(), value).is_none() =>
        {
            is_free(x) && is_free(y)
        }
        _ => logical_operation(c.view(), value).is_some_and(|(_, x, y)| is_free(x) && is_free(y)),
    }
}

/// The complement of a value that [`is_free_to_invert`].
pub fn inverted(c: &mut Site, value: Value) -> Value {
    if let Some(inner) = complemented(c, value) {
        return inner;
    }
    match (c.definition(value), logical_operation(c.view(), value)) {
        (Some((SELECT, _)), Some((true, x, y))) => {
            result!(c, (SELECT {inverted(c, x)} [1] {inverted(c, y)}))
        }
        (Some((SELECT, _)), Some((false, x, y))) => {
            result!(c, (SELECT {inverted(c, x)} {inverted(c, y)} [0]))
        }
        (Some((SELECT, &[b, x, y])), _) => result!(c, (SELECT b {inverted(c, x)} {inverted(c, y)})),
        (Some((op @ (Op::ICmp(_) | Op::FCmp(_)), &[x, y])), _) => {
            result!(c, ({opposite(op)}.{c.flags_of(value)} x y))
        }
        (Some((op @ (AND | OR), &[x, y])), _) => {
            result!(c, ({opposite(op)} {inverted(c, x)} {inverted(c, y)}))
        }
        (Some((op @ (ADD | XOR), &[x, y])), _) => {
            let (free, other) = if is_free_to_invert(c, y) { (y, x) } else { (x, y) };
            result!(c, ({if op == ADD { SUB } else { XOR }} {inverted(c, free)} other))
        }
        (Some((SUB, &[x, y])), _) => result!(c, (ADD {inverted(c, x)} y)),
        (Some((ASHR, &[x, y])), _) => result!(c, (ASHR {inverted(c, x)} y)),
        (Some((SEXT, &[x])), _) => result!(c, (SEXT {inverted(c, x)} value)),
        _ => result!(c, (XOR value [-1])),
    }
}

/// Whether `condition` is only branched on, selected by and complemented.
pub fn can_invert_users(c: &Site, condition: Inst) -> bool {
    let can = |Use { user, index }| match (c.op(user), c.operands(user)) {
        (Op::Br, _) => true,
        (SELECT, &[_, x, y]) => index == 0 && !is_logic(c, x, y),
        _ => complemented(c, user.into()).is_some(),
    };
    c.uses(condition.into()).enumerate().all(|(count, found)| count < MAX_USERS && can(found))
}

/// Changes users that [`can_invert_users`] to want the opposite, which the caller then gives them.
pub fn invert_users(c: &mut Site, condition: Inst) {
    for Use { user, .. } in c.uses(condition.into()).collect::<Vec<_>>() {
        if c.op(user) == XOR {
            c.replace_other(user, condition.into());
        } else {
            swap_ways(c, user);
            c.revisit(user);
        }
    }
}

/// Makes a comparison its opposite, and its users want that. Returns the root.
pub fn invert_test(c: &mut Site, test: Inst) -> Inst {
    invert_users(c, test);
    let op = opposite(c.op(test));
    c.set_op(test, op);
    // What a debugger would show is no longer this value.
    let poison = c.ty(test);
    let poison = c.module.const_poison(poison);
    for mention in c.mentions(test.into()).collect::<Vec<_>>() {
        c.set_operand(mention.user, mention.index, poison.into());
    }
    if let Some(name) = c.name(test.into()) {
        let name = c.module.names.with_suffix(name, ".not");
        c.set_name(test.into(), Some(name));
    }
    c.revisit(test);
    c.root
}

/// Gives the root, a `select`, the opposite condition.
pub fn swap_arms(c: &mut Site, opposite: &dyn Fn(&mut Site) -> Value) -> Inst {
    let condition = opposite(c);
    swap_ways(c, c.root);
    c.change_operand(c.root, 0, condition)
}

/// Swaps the targets of a branch or the arms of a `select`, with their weights.
pub fn swap_ways(c: &mut Site, inst: Inst) {
    let (if_true, if_false) = (c.operands(inst)[1], c.operands(inst)[2]);
    c.set_operand(inst, 1, if_false);
    c.set_operand(inst, 2, if_true);
    let mut attachments = c.module.metadata[c.attachments(inst)].to_vec();
    let is_profile = |it: &&mut Attachment| &c.module.names[it.kind] == b"prof";
    let Some(profile) = attachments.iter_mut().find(is_profile) else { return };
    let mut values: Vec<_> = c.module.metadata[profile.node].values().collect();
    if let [_, .., first, second] = &mut values[..] {
        std::mem::swap(first, second);
    }
    let node = Node::tuple(values, c.span());
    profile.node = c.module.metadata.add(node);
    let attachments = c.module.metadata.attachments(&attachments);
    c.set_attachments(inst, attachments);
}
