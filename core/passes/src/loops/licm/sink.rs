//! Moves what only the exits of a loop need into them.

use irpad_ir::{Block, Editor, Inst, Op, Use, Value};
use tiny_sort::stable::sort_by_key;

use super::is_movable;
use super::memory::Accesses;
use crate::Context;
use crate::loops::copy::ValueMap;
use crate::loops::{SimpleLoop, has_side_effects, remark};
use crate::transform::code_size::is_addressing_mode;
use crate::transform::dead::is_trivially_dead;
use crate::transform::predecessors::{
    can_redirect, edges_into, pad_of, split_predecessors, suffixed,
};

/// Goes backwards, so that the operands of what is sunk can follow it.
pub fn run(f: &mut Editor, it: &SimpleLoop, accesses: &Accesses, context: &mut Context) {
    let own = it.natural.own_blocks.iter().flat_map(|&block| f.insts(block));
    for inst in own.collect::<Vec<_>>().into_iter().rev() {
        if is_trivially_dead(f, inst) {
            f.remove(inst);
        } else if is_only_needed_outside(f, it, inst)
            && is_movable(f, inst)
            && !has_side_effects(f, inst)
            && accesses.allows_sinking(f, it, inst)
            && sink(f, it, inst).is_some()
        {
            let what = f.op(inst).keyword();
            remark(context, f, inst, format_args!("sank this {what} to the loop's exits"));
            if !f.is_used(inst.into()) {
                f.remove(inst);
            }
        }
    }
}

/// An address that the loop's accesses compute for free does not count as needed there.
fn is_only_needed_outside(f: &Editor, it: &SimpleLoop, inst: Inst) -> bool {
    let is_free = |user| {
        matches!((f.op(inst), f.op(user)), (Op::Gep { .. }, Op::Load(_) | Op::Store(_)))
            && f.block_of(user) == f.block_of(inst)
            && is_addressing_mode(f.view(), inst)
    };
    f.uses(inst.into()).all(|Use { user, .. }| !it.holds(f, user) || is_free(user))
}

fn outside_users(f: &Editor, it: &SimpleLoop, inst: Inst) -> Vec<(Inst, Block)> {
    let users = f.uses(inst.into()).filter_map(|used| Some((used.user, f.block_of(used.user)?)));
    users.filter(|&(_, block)| !it.contains(block)).collect()
}

fn sink(f: &mut Editor, it: &SimpleLoop, inst: Inst) -> Option<()> {
    let is_only = |f: &Editor, phi| f.incoming(phi).all(|(value, _)| value == inst.into());
    let users = outside_users(f, it, inst);
    let is_fit = |&(phi, exit): &(Inst, Block)| {
        f.op(phi) == Op::Phi
            && f.predecessors(exit).all(|from| it.contains(from))
            && match pad_of(f, exit).map(|pad| f.op(pad)) {
                Some(op) => matches!(op, Op::LandingPad { .. }) && is_only(f, phi),
                None => is_only(f, phi) || can_redirect(f, &edges_into(f, exit)),
            }
    };
    if users.is_empty() || !users.iter().all(is_fit) {
        return None;
    }
    for (phi, exit) in users {
        if !is_only(f, phi) {
            split_exit(f, it, exit);
        }
    }
    let mut copies: Vec<(Block, Inst)> = Vec::new();
    for (phi, exit) in outside_users(f, it, inst) {
        if f.block_of(phi).is_some() {
            if copies.iter().all(|copy| copy.0 != exit) {
                copies.push((exit, copy_to_exit(f, it, inst, exit)));
            }
            f.replace(phi, copies.iter().find(|copy| copy.0 == exit)?.1.into());
        }
    }
    Some(())
}

/// Gives each predecessor an exit of its own, with a phi for each of `exit`'s.
fn split_exit(f: &mut Editor, it: &SimpleLoop, exit: Block) {
    let mut edges = edges_into(f, exit);
    edges.retain(|&(from, _)| it.contains(from));
    sort_by_key(&mut edges, |edge| edge.0);
    for group in edges.chunk_by(|a, b| a.0 == b.0) {
        let middle = split_predecessors(f, exit, group, group[0].0, ".split.loop.exit");
        for phi in f.phis(exit).collect::<Vec<_>>() {
            let index = f.incoming_index(phi, middle).expect("an entry for each edge") - 1;
            let closed = close_in(f, f.operands(phi)[index], middle);
            f.set_operand(phi, index, closed);
        }
    }
}

fn copy_to_exit(f: &mut Editor, it: &SimpleLoop, inst: Inst, exit: Block) -> Inst {
    let position = f.after_phis(exit);
    let copy = ValueMap::default().copy(f, inst, position);
    let name = suffixed(f, inst.into(), ".le");
    f.set_name(copy.into(), name);
    for (index, operand) in f.operands(copy).to_vec().into_iter().enumerate() {
        if !it.is_invariant(f, operand) {
            let closed = close_in(f, operand, exit);
            f.set_operand(copy, index, closed);
        }
    }
    copy
}

/// A new LCSSA phi of `value`.
pub fn close_in(f: &mut Editor, value: Value, exit: Block) -> Value {
    let (top, ty, span) = (f.start_of(exit), f.type_of(value), f.block_span(exit));
    let origin = value.as_inst().map_or(span.into(), |inst| f.origin(inst));
    let (phi, name) = (f.at(top, origin).phi(ty), suffixed(f, value, ".lcssa"));
    f.set_name(phi.into(), name);
    for from in f.predecessors(exit).collect::<Vec<_>>() {
        f.add_incoming(phi, value, from);
    }
    phi.into()
}
