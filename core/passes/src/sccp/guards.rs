//! What the branches on the way to a use say about its value.

use irpad_analysis::ConstantRange;
use irpad_ir::{ApInt, Block, DomTree, Editor, Inst, Op, Use, Value};
use rustc_hash::FxHashMap;

use crate::simplify::{comparison, inverse};

/// The range that an operand lies in, by its user and its index.
pub type Guards = FxHashMap<(Inst, usize), ConstantRange>;

pub fn find_guards(f: &Editor) -> Guards {
    let mut guards = Guards::default();
    if f.blocks().nth(1).is_none() {
        return guards;
    }
    let tree = DomTree::of(f);
    let mut in_force: FxHashMap<Value, ConstantRange> = FxHashMap::default();
    // What to put back on leaving the block at each depth of the tree.
    let mut shadowed = Vec::new();
    for block in tree.preorder() {
        let depth = tree.depth(block);
        while let Some((_, value, outer)) = shadowed.pop_if(|(from, _, _)| *from >= depth) {
            match outer {
                Some(range) => in_force.insert(value, range),
                None => in_force.remove(&value),
            };
        }
        for (value, range) in on_entry(f, block).into_iter().flatten() {
            let range =
                in_force.get(&value).map(|outer| outer.intersection(&range)).unwrap_or(range);
            shadowed.push((depth, value, in_force.insert(value, range)));
        }
        if in_force.is_empty() {
            continue;
        }
        let inside = f.insts(block).filter(|&inst| f.op(inst) != Op::Phi);
        let inside = inside.flat_map(|inst| (0..f.operands(inst).len()).map(move |at| (inst, at)));
        let outgoing = f.mentions(block.into()).map(|entry| (entry.user, entry.index - 1));
        for (user, index) in inside.chain(outgoing) {
            if let Some(range) = in_force.get(&f.operands(user)[index]) {
                guards.insert((user, index), range.clone());
            }
        }
    }
    guards
}

/// What the only edge into `block` says of a condition, and of the value that this compares.
fn on_entry(f: &Editor, block: Block) -> [Option<(Value, ConstantRange)>; 2] {
    let mut edges = f.uses(block.into());
    let (Some(Use { user, index }), None) = (edges.next(), edges.next()) else {
        return [None, None];
    };
    match (f.op(user), f.operands(user)) {
        (Op::Br, &[condition, _, _]) => {
            let holds = index == 1;
            let compared = comparison(f, condition).and_then(|(predicate, value, bound)| {
                let predicate = if holds { predicate } else { inverse(predicate) };
                Some((value, ConstantRange::satisfying(predicate, f.as_int(bound)?)?))
            });
            [Some((condition, ConstantRange::only(ApInt::new(1, holds.into())))), compared]
        }
        (Op::Switch, operands) if index > 1 => {
            let case = f.as_int(operands[index - 1]);
            [case.map(|case| (operands[0], ConstantRange::only(case.clone()))), None]
        }
        _ => [None, None],
    }
}
