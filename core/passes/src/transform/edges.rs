//! Changes many edges out of one block at once, in time that is linear in their number.

use std::cmp::Reverse;

use irpad_ir::{Block, Body, Editor, Inst, Op, Position, Use};
use tiny_sort::stable::sort_by_key;

/// A phi with no more operands keeps the order of its entries.
const ORDERED_PHI: usize = 32;

/// An edge that stands for one of those out of another block.
#[derive(Clone, Copy)]
pub struct Route {
    pub from: Block,
    pub to: Block,
}

/// In each phi, replaces the entries for `old` by one with the same value for each route into the
/// phi's block. A phi that is left empty goes.
pub fn reroute(f: &mut Editor, old: Block, routes: &mut [Route]) {
    let mut mentions: Vec<Use> = f.mentions(old.into()).collect();
    sort_by_key(&mut mentions, |mention| (mention.user, Reverse(mention.index)));
    sort_by_key(routes, |route| route.to);
    let mut emptied = Vec::new();
    for entries in mentions.chunk_by(|a, b| a.user == b.user) {
        let phi = entries[0].user;
        let (block, value) = (f.block_at(Position::Before(phi)), entries[0].index - 1);
        let value = f.operands(phi)[value];
        let start = routes.partition_point(|route| route.to < block);
        let wanted = &routes[start..routes.partition_point(|route| route.to <= block)];
        for (entry, route) in entries.iter().rev().zip(wanted) {
            f.set_operand(phi, entry.index, route.from.into());
        }
        for route in wanted.iter().skip(entries.len()) {
            f.add_incoming(phi, value, route.from);
        }
        for entry in &entries[..entries.len().saturating_sub(wanted.len())] {
            remove_entry(f, phi, entry.index - 1);
        }
        emptied.extend(f.operands(phi).is_empty().then_some(phi));
    }
    emptied.into_iter().for_each(|phi| f.remove(phi));
}

/// Gives each phi as many entries for `block` as its changed terminator has edges to the phi.
pub fn recount_edges(f: &mut Editor, block: Block) {
    let mut routes: Vec<Route> = f.successors(block).map(|to| Route { from: block, to }).collect();
    reroute(f, block, &mut routes);
}

/// Whether no run may enter `block`, so that the edges to it are never taken.
pub fn is_dead_end(body: &Body, block: Block) -> bool {
    body.terminator(block).is_some_and(|end| {
        body.op(end) == Op::Unreachable && body.preceding(end).all(|it| body.op(it) == Op::Phi)
    })
}

/// Leaves the operands before `start` where they are.
fn remove_entry(f: &mut Editor, phi: Inst, start: usize) {
    let kept = f.operands(phi).len() - 2;
    let (gap, distance) =
        if kept < ORDERED_PHI { (start..kept, 2) } else { (start..start + 2, kept - start) };
    for index in gap {
        let moved = f.operands(phi)[index + distance];
        f.set_operand(phi, index, moved);
    }
    f.truncate_operands(phi, kept);
}
