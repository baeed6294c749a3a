//! Phis.

use irpad_analysis::pointer::value_attribute;
use irpad_ir::attributes::AttrKind;

use super::casts::is_ordinary;
use super::memory::is_plain;
use super::*;
use crate::simplify::is_above;
use crate::transform::merge::{merge_into, share_spans};

/// The longest dead cycle that is found.
const CYCLE: usize = 16;
/// How many instructions are searched for a twin, or for a write after a load.
const WINDOW: usize = 32;

rules! { c;
    PHI {
        phi_in_dead_cycle: _ if is_in_dead_cycle(c) => {c.erase(c.root)};
        phi_of_like_operations: _ => {sink_operation(c)?};
        phi_of_loads: _ => {sink_load(c)?};
        phi_of_branch_outcome: _ => {branch_outcome(c)?};
        phi_repeated: _ => {twin(c)?};
    }
}

fn is_in_dead_cycle(c: &Site) -> bool {
    let only_user = |&inst: &Inst| {
        let user = c.uses(c.used_once(inst.into())?).next()?.user;
        c.module.effects(c, user).is_removable().then_some(user)
    };
    std::iter::successors(only_user(&c.root), only_user).take(CYCLE).any(|inst| inst == c.root)
}

/// The constant as wide as `narrow` that `extension` turns into `value`.
fn unextended(c: &Site, extension: Op, value: Value, narrow: Value) -> Option<Int> {
    require(matches!(extension, ZEXT | SEXT))?;
    c.constant(value)?.narrowed(c.width_of(narrow), extension == SEXT)
}

/// A block that ends in a `catchswitch` holds nothing else but phis.
pub fn has_room(c: &Site, block: Block) -> bool {
    c.terminator(block).is_some_and(|last| !c.op(last).is_exception_pad())
}

fn twin(c: &Site) -> Option<Inst> {
    let is_twin =
        |&other: &Inst| c.data(other) == c.data(c.root) && c.operands(other) == c.operands(c.root);
    c.preceding(c.root).take(WINDOW).find(is_twin)
}

/// `phi(f(x, z), f(y, z))` is `f(phi(x, y), z)`.
fn sink_operation(c: &mut Site) -> Option<Inst> {
    let block = c.block_of(c.root).filter(|&block| has_room(c, block))?;
    let model = c.incoming(c.root).find_map(|(value, _)| value.as_inst())?;
    let (mut data, pattern) = (c.data(model), c.operands(c.used_once(model.into())?.as_inst()?));
    require(match data.op {
        Op::Cast(_) => {
            c.width() == 0 || c.width_of(pattern[0]) == 0 || c.may_move(model.into(), pattern[0])
        }
        Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Gep { .. } | Op::ExtractValue(_) => true,
        _ => false,
    })?;
    let (mut place, mut operations) = (None, 0);
    for (value, _) in c.incoming(c.root) {
        let Value::Inst(inst) = value else {
            unextended(c, data.op, value, pattern[0])?;
            (data.flags, place) = (NONE, Some(0));
            continue;
        };
        let operands = c.operands(c.used_once(value)?.as_inst()?);
        require(c.op(inst) == data.op && operands.len() == pattern.len())?;
        for (index, (&own, &other)) in
            operands.iter().zip(pattern).enumerate().filter(|it| it.1.0 != it.1.1)
        {
            // A constant offset is worth more than one instruction less, and a field needs one.
            let is_offset = matches!(data.op, Op::Gep { .. })
                && (own.as_const().or(other.as_const()).is_some() && index > 0
                    || is_alloca(c, own));
            require(c.same_type(own, other) && !is_offset && *place.get_or_insert(index) == index)?;
        }
        data.flags &= c.flags(inst);
        operations += 1;
    }
    let (place, mut operands) = (place.unwrap_or(0), pattern.to_vec());
    let operand = operands[place];
    require(operations > 1 && is_ordinary(c, operand) && is_ordinary(c, c.root.into()))?;
    let (ty, incoming) = (c.type_of(operand), c.incoming(c.root).collect::<Vec<_>>());
    let phi = c.phi(ty);
    for (value, from) in incoming {
        let source = match unextended(c, data.op, value, operand) {
            Some(narrow) => c.value(narrow.into(), operand),
            None => c.operands(value.as_inst()?)[place],
        };
        c.add_incoming(phi, source, from);
    }
    c.position = c.after_phis(block);
    operands[place] = phi.into();
    let result = c.insert(data, &operands);
    share_spans(c, result, model);
    Some(result)
}

fn is_alloca(c: &Site, value: Value) -> bool {
    matches!(c.definition(value), Some((Op::Alloca { .. }, _)))
}

/// `phi(load p, load q)` is `load phi(p, q)`, unless that takes the address of a plain variable.
fn sink_load(c: &mut Site) -> Option<Inst> {
    let block = c.block_of(c.root).filter(|&block| has_room(c, block))?;
    let is_variable = |pointer: Value| match c.definition(pointer) {
        Some((Op::Alloca { swifterror, .. }, _)) => {
            swifterror
                || c.uses(pointer).take(WINDOW).all(|it| {
                    c.op(it.user).access().is_some() && it.index + 1 == c.operands(it.user).len()
                })
        }
        Some((Op::Gep { .. }, [base, indices @ ..])) => {
            is_alloca(c, *base) && indices.iter().all(|it| it.as_const().is_some())
        }
        _ => value_attribute(c.view(), pointer, AttrKind::SwiftError).is_some(),
    };
    let last_read = |(value, from): (Value, Block)| {
        let load = c.used_once(value)?.as_inst().filter(|&it| matches!(c.op(it), Op::Load(_)))?;
        require(
            is_plain(c, load)
                && c.block_of(load) == Some(from)
                && !is_variable(c.operands(load)[0]),
        )?;
        let mut rest = c.following(load).enumerate();
        rest.all(|(count, it)| count < WINDOW && !c.module.effects(c, it).writes())
            .then_some((load, from))
    };
    let loads: Vec<(Inst, Block)> = c.incoming(c.root).map(last_read).collect::<Option<_>>()?;
    let (model, address) = (loads.first()?.0, |c: &Site, load| c.operands(load)[0]);
    require(loads.iter().all(|it| c.same_type(address(c, it.0), address(c, model))))?;
    let (ty, data, attachments) =
        (c.type_of(address(c, model)), c.data(model), c.attachments(model));
    let phi = c.phi(ty);
    c.position = c.after_phis(block);
    let result = c.insert(data, &[phi.into()]);
    c.set_attachments(result, attachments);
    for (load, from) in loads {
        let address = address(c, load);
        c.add_incoming(phi, address, from);
        merge_into(c, result, load);
    }
    Some(result)
}

/// Whether the way from `from` to `block` is taken only after `fork` went to `target`.
fn comes_by(c: &Site, [fork, target]: [Block; 2], [from, block]: [Block; 2]) -> bool {
    match from == fork {
        true => target == block && c.predecessors(block).filter(|&it| it == fork).nth(1).is_none(),
        false => {
            c.predecessors(target).nth(1).is_none() && c.flow.dominators.dominates(target, from)
        }
    }
}

/// The condition of the dominating branch or switch, if the phi only records which way that went.
fn branch_outcome(c: &mut Site) -> Option<Value> {
    require(c.operands(c.root).len() <= 2 * WINDOW)?;
    require(c.incoming(c.root).all(|(value, _)| c.as_int(value).is_some()))?;
    let block = c.block_of(c.root).filter(|&block| has_room(c, block))?;
    let fork = c.flow.dominators.immediate_dominator(block)?;
    let (op, operands) = c.definition(c.terminator(fork)?.into())?;
    let condition =
        *operands.first().filter(|_| matches!(op, Op::Br | Op::Switch) && operands.len() > 2)?;
    require(c.has_root_type(condition))?;
    let target = |case: Int| match op {
        Op::Br => operands[if case == 0 { 2 } else { 1 }].as_block(),
        _ => operands[2..].chunks(2).take(WINDOW).find(|it| c.constant(it[0]) == Some(case))?[1]
            .as_block(),
    };
    let records = |&mask: &i32| {
        c.incoming(c.root).all(|(value, from)| {
            let target = c.constant(value).and_then(|case| target(case ^ i128::from(mask)));
            target.is_some_and(|target| comes_by(c, [fork, target], [from, block]))
        })
    };
    let mask = [0, -1].into_iter().find(records)?;
    c.position = c.after_phis(block);
    Some(result!(c, (XOR condition [mask])))
}

/// A `select` on the condition of an earlier branch is a phi where the ways of that branch meet.
pub fn select_by_branch(c: &mut Site) -> Option<Inst> {
    let &[condition, if_true, if_false] = c.operands(c.root) else { return None };
    let arms = [if_true, if_false].into_iter().filter_map(|arm| arm.as_inst());
    let mut blocks = [c.root].into_iter().chain(arms).filter_map(|inst| c.block_of(inst));
    let (first, incoming) = blocks.find_map(|block| {
        let fork = c.flow.dominators.immediate_dominator(block)?;
        let (Op::Br, &[tested, Value::Block(yes), Value::Block(no)]) =
            c.definition(c.terminator(fork)?.into())?
        else {
            return None;
        };
        let first = c
            .insts(block)
            .next()
            .filter(|_| tested == condition && c.predecessors(block).nth(WINDOW).is_none())?;
        let chosen = |from: Block| {
            let mut ways = [(yes, if_true), (no, if_false)].into_iter();
            let (_, arm) = ways.find(|way| comes_by(c, [fork, way.0], [from, block]))?;
            match arm.as_inst().filter(|&it| c.op(it) == Op::Phi && c.block_of(it) == Some(block)) {
                Some(phi) => Some((c.incoming_value(phi, from)?, from)),
                None => is_above(c, arm, first, &c.flow.dominators).then_some((arm, from)),
            }
        };
        Some((first, c.predecessors(block).map(chosen).collect::<Option<Vec<_>>>()?))
    })?;
    let (ty, block) = (c.ty(c.root), c.block_of(first)?);
    c.position = c.start_of(block);
    let phi = c.phi(ty);
    incoming.into_iter().for_each(|(value, from)| c.add_incoming(phi, value, from));
    Some(phi)
}
