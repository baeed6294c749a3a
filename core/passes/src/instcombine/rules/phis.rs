//! Phis.

use super::casts::is_ordinary;
use super::*;

/// The longest dead cycle that is found.
const CYCLE: usize = 16;

rules! { c;
    PHI {
        phi_of_one_value: _ => {only_value(c)?};
        phi_in_dead_cycle: _ if is_in_dead_cycle(c) => {c.erase(c.root)};
        phi_of_like_operations: _ => {sink_operation(c)?};
        phi_of_branch_outcome: _ => {branch_outcome(c)?};
    }
}

/// The one value that the phi takes but for poison, if that is at hand here.
fn only_value(c: &Site) -> Option<Value> {
    let values = c.incoming(c.root).map(|(value, _)| value);
    let mut values = values.filter(|&value| value != c.root.into() && !c.is_poison(value));
    let first = values.next().filter(|&first| values.all(|value| value == first))?;
    let Value::Inst(inst) = first else { return Some(first) };
    let (upper, lower) = (c.block_of(inst)?, c.block_of(c.root)?);
    let dominates = upper != lower && c.flow.dominators.dominates(upper, lower);
    (dominates && !c.op(inst).is_terminator()).then_some(first)
}

fn is_in_dead_cycle(c: &Site) -> bool {
    let only_user = |&inst: &Inst| {
        let user = c.uses(c.used_once(inst.into())?).next()?.user;
        c.module.effects(c, user).is_removable().then_some(user)
    };
    std::iter::successors(only_user(&c.root), only_user).take(CYCLE).any(|inst| inst == c.root)
}

/// `phi(f(x), f(y))` is `f(phi(x, y))`, where `f` is a cast or has a constant operand.
fn sink_operation(c: &mut Site) -> Option<Inst> {
    let block = c.block_of(c.root).filter(|&block| has_room(c, block))?;
    let model = c.incoming(c.root).find_map(|(value, _)| value.as_inst())?;
    let (mut data, operand, rest) = match (c.op(model), c.operands(model)) {
        (Op::Cast(_), &[x]) if c.width() == 0 || c.may_move(model.into(), x) => {
            (c.data(model), x, None)
        }
        (Op::Binary(_) | Op::ICmp(_), &[x, k]) if c.constant(k).is_some() => {
            (c.data(model), x, Some(k))
        }
        _ => return None,
    };
    require(is_ordinary(c, operand) && is_ordinary(c, c.root.into()))?;
    let mut operations = 0;
    for (value, _) in c.incoming(c.root) {
        if let Value::Inst(inst) = value {
            let operands = c.operands(c.used_once(value)?.as_inst()?);
            require(c.op(inst) == data.op && c.same_type(operands[0], operand))?;
            require(operands.get(1).copied() == rest)?;
            data.flags &= c.flags(inst);
            operations += 1;
        } else {
            unextended(c, data.op, value, operand)?;
            data.flags = NONE;
        }
    }
    require(operations > 1)?;
    let (ty, incoming) = (c.type_of(operand), c.incoming(c.root).collect::<Vec<_>>());
    let phi = c.phi(ty);
    for (value, from) in incoming {
        let source = match unextended(c, data.op, value, operand) {
            Some(narrow) => c.value(narrow.into(), operand),
            None => c.operands(value.as_inst()?)[0],
        };
        c.add_incoming(phi, source, from);
    }
    c.position = c.after_phis(block);
    let operands: Vec<Value> = std::iter::once(phi.into()).chain(rest).collect();
    Some(c.insert(data, &operands))
}

/// The constant as wide as `narrow` that `extension` turns into `value`.
fn unextended(c: &Site, extension: Op, value: Value, narrow: Value) -> Option<Int> {
    require(matches!(extension, ZEXT | SEXT))?;
    c.constant(value)?.narrowed(c.width_of(narrow), extension == SEXT)
}

/// A block that ends in a `catchswitch` holds nothing else but phis.
fn has_room(c: &Site, block: Block) -> bool {
    c.terminator(block).is_some_and(|last| !c.op(last).is_exception_pad())
}

/// The condition of the dominating branch, if the phi only records which way that went.
fn branch_outcome(c: &mut Site) -> Option<Value> {
    let &[x, Value::Block(first), y, Value::Block(second)] = c.operands(c.root) else {
        return None;
    };
    let (x, y) = (c.constant(x)?, c.constant(y)?);
    require(c.ty(c.root) == Type::I1 && x != y)?;
    let block = c.block_of(c.root).filter(|&block| has_room(c, block))?;
    let fork = c.flow.dominators.immediate_dominator(block)?;
    let (Op::Br, &[condition, Value::Block(if_true), Value::Block(if_false)]) =
        c.definition(c.terminator(fork)?.into())?
    else {
        return None;
    };
    let leads_to = |target: Block, from: Block| match from == fork {
        true => target == block,
        false => {
            c.predecessors(target).nth(1).is_none() && c.flow.dominators.dominates(target, from)
        }
    };
    let goes = |a, b| leads_to(if_true, a) && leads_to(if_false, b);
    let value_if_true = if goes(first, second) { x } else { goes(second, first).then_some(y)? };
    c.position = c.after_phis(block);
    Some(result!(c, (XOR condition [!value_if_true])))
}
