//! Gives some of the edges into a block a block of their own.

use irpad_ir::{Block, Editor, Inst, Name, Op, Position, Use, Value};

use super::cfg::remove_incoming;

/// The edges into `block`, oldest first, each with the block that it leaves.
pub fn edges_into(f: &Editor, block: Block) -> Vec<(Block, Use)> {
    let edges = f.uses(block.into()).filter(|edge| f.op(edge.user).is_terminator());
    let mut edges: Vec<_> = edges.filter_map(|edge| Some((f.block_of(edge.user)?, edge))).collect();
    edges.reverse();
    edges
}

/// The exception pad that `block` starts with.
pub fn pad_of(f: &Editor, block: Block) -> Option<Inst> {
    f.insts(block).find(|&it| f.op(it) != Op::Phi).filter(|&it| f.op(it).is_exception_pad())
}

/// The name of `value` with a suffix, if it has one.
pub fn suffixed(f: &mut Editor, value: Value, suffix: &str) -> Option<Name> {
    f.name(value).map(|name| f.module.names.with_suffix(name, suffix))
}

/// Whether these edges can be given another target.
pub fn can_redirect(f: &Editor, edges: &[(Block, Use)]) -> bool {
    edges.iter().all(|(_, edge)| f.op(edge.user) != Op::IndirectBr)
}

/// Sends `edges` to a new block after `previous`, which jumps to `block`. It gets a phi wherever
/// they bring different values. If `block` has a pad, the caller must see to that.
pub fn split_predecessors(
    f: &mut Editor,
    block: Block,
    edges: &[(Block, Use)],
    previous: Block,
    suffix: &str,
) -> Block {
    let (first, edge) = edges[0];
    let (name, origin) = (suffixed(f, block.into(), suffix), f.origin(edge.user));
    let middle = f.create_block(name, origin.span);
    f.place_block(middle, Some(previous));
    for phi in f.phis(block).collect::<Vec<_>>() {
        let entry = |&(from, _): &(Block, Use)| Some([f.incoming_value(phi, from)?, from.into()]);
        let entries: Vec<[Value; 2]> = edges.iter().filter_map(entry).collect();
        let mut value = entries[0][0];
        if entries.iter().any(|entry| entry[0] != value) {
            let (data, origin) = (f.data(phi), f.origin(phi));
            value = f.at(Position::End(middle), origin).insert(data, entries.as_flattened()).into();
            let name = suffixed(f, phi.into(), if suffix == ".backedge" { ".be" } else { ".ph" });
            f.set_name(value, name);
        }
        let index = f.incoming_index(phi, first).expect("an entry for each edge");
        f.set_operand(phi, index - 1, value);
        f.set_operand(phi, index, middle.into());
    }
    edges[1..].iter().for_each(|&(from, _)| remove_incoming(f, block, from));
    edges.iter().for_each(|&(_, edge)| f.set_operand(edge.user, edge.index, middle.into()));
    f.at(Position::End(middle), origin).jump(block);
    middle
}

/// As [`split_predecessors`], for a block that starts with a `landingpad`. The other edges get a
/// block too, and each of the two a copy of the pad. Gives the block of the others.
pub fn split_landing_pad(
    f: &mut Editor,
    block: Block,
    edges: &[(Block, Use)],
    previous: Block,
    suffix: &str,
) -> Block {
    let pad = pad_of(f, block).expect("a landing pad");
    let chosen = split_predecessors(f, block, edges, previous, suffix);
    let mut others = edges_into(f, block);
    others.retain(|&(from, _)| from != chosen);
    let rest = split_predecessors(f, block, &others, chosen, &format!("{suffix}.split-lp"));
    let (data, clauses, origin) = (f.data(pad), f.operands(pad).to_vec(), f.origin(pad));
    let copies = [chosen, rest].map(|home| {
        let position = f.after_phis(home);
        (f.at(position, origin).insert(data, &clauses), home)
    });
    if f.is_used(pad.into()) {
        let phi = f.before(pad).phi(data.ty);
        copies.into_iter().for_each(|(copy, home)| f.add_incoming(phi, copy.into(), home));
        let name = f.name(pad.into());
        f.set_name(phi.into(), name);
        f.replace_all(pad.into(), phi.into());
    }
    f.remove(pad);
    rest
}
