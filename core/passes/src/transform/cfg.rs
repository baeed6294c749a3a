//! Changes to blocks and edges that keep the phis right.

use std::iter::successors;

use irpad_ir::{
    Block, Body, ConstKind, Editor, IdMap, Inst, InstData, Module, Op, Position, Type, Use, Value,
    reverse_post_order,
};

use super::merge::retain_metadata;

/// Forgets one edge from `from` in each phi of `block`. A phi that is left empty goes.
pub fn remove_incoming(f: &mut Editor, block: Block, from: Block) {
    for phi in f.phis(block).collect::<Vec<_>>() {
        let Some(index) = f.incoming_index(phi, from) else { continue };
        let kept = f.operands(phi).len() - 2;
        if kept == 0 {
            f.remove(phi);
            continue;
        }
        for (to, last) in [(index - 1, kept), (index, kept + 1)] {
            let moved = f.operands(phi)[last];
            f.set_operand(phi, to, moved);
        }
        f.truncate_operands(phi, kept);
    }
}

/// Tells the phis of `block` that all edges from `old` now come from `new`.
pub fn rename_incoming(f: &mut Editor, block: Block, old: Block, new: Block) {
    for phi in f.phis(block).collect::<Vec<_>>() {
        while let Some(index) = f.incoming_index(phi, old).filter(|_| old != new) {
            f.set_operand(phi, index, new.into());
        }
    }
}

/// Tells all phis that the edges out of `old` now leave `new`.
pub fn move_outgoing(f: &mut Editor, old: Block, new: Block) {
    for Use { user, index } in f.mentions(old.into()).collect::<Vec<_>>() {
        f.set_operand(user, index, new.into());
    }
}

/// Moves `at` and all that follows it to a new block, which the old one jumps to.
pub fn split_block(f: &mut Editor, at: Inst, name: &str) -> Block {
    let (head, origin) = (f.block_at(Position::Before(at)), f.origin(at));
    let tail = f.add_block(name, Some(head), origin.span);
    for inst in rest_of_block(f, at) {
        f.place(inst, Position::End(tail));
    }
    move_outgoing(f, head, tail);
    f.at(Position::End(head), origin).jump(tail);
    tail
}

/// Puts one new block on all edges from `from` to `to`, unless they are of a kind that allows none.
pub fn split_edge(f: &mut Editor, from: Block, to: Block) -> Option<Block> {
    let terminator = f.terminator(from)?;
    let is_pad = f.insts(to).map(|it| f.op(it)).find(|&op| op != Op::Phi)?.is_exception_pad();
    if is_pad || matches!(f.op(terminator), Op::IndirectBr | Op::CallBr(_)) {
        return None;
    }
    let origin = f.origin(terminator);
    let name = f.name(to.into()).map(|name| f.module.names.with_suffix(name, ".edge"));
    let middle = f.create_block(name, origin.span);
    f.place_block(middle, Some(from));
    let operands = f.operands(terminator).iter().enumerate();
    let edges: Vec<usize> = operands.filter(|edge| *edge.1 == to.into()).map(|it| it.0).collect();
    for (count, &index) in edges.iter().enumerate() {
        f.set_operand(terminator, index, middle.into());
        if count > 0 {
            remove_incoming(f, to, from);
        }
    }
    rename_incoming(f, to, from, middle);
    f.at(Position::End(middle), origin).jump(to);
    Some(middle)
}

/// Turns the branch or switch that ends `block` into a jump to one of its successors.
pub fn jump_instead(f: &mut Editor, block: Block, target: Block) {
    let mut dropped: Vec<Block> = f.successors(block).collect();
    if let Some(kept) = dropped.iter().position(|&successor| successor == target) {
        dropped.swap_remove(kept);
    }
    for successor in dropped {
        remove_incoming(f, successor, block);
    }
    let terminator = f.terminator(block).expect("a whole block");
    f.set_operands(terminator, &[target.into()]);
    f.set_data(terminator, InstData::new(Op::Br, Type::VOID));
    retain_metadata(f, terminator, |kind| kind == b"llvm.loop");
}

/// Makes a jump of a terminator that can only go one way. Its condition may be left dead.
pub fn fold_terminator(f: &mut Editor, block: Block) -> bool {
    only_target(f, block).map(|target| jump_instead(f, block, target)).is_some()
}

fn only_target(f: &Editor, block: Block) -> Option<Block> {
    let terminator = f.terminator(block)?;
    match (f.op(terminator), f.operands(terminator)) {
        (Op::Br, &[_, yes, no]) if yes == no => yes.as_block(),
        (Op::Switch, [_, default, cases @ ..]) if cases.chunks(2).all(|it| it[1] == *default) => {
            default.as_block()
        }
        (Op::Br | Op::Switch, &[condition, ..]) => target_for(f.module, f, terminator, condition),
        (Op::IndirectBr, [Value::Const(address), targets @ ..]) => {
            let ConstKind::BlockAddress { function, slot } = f.module.constants[*address].kind
            else {
                return None;
            };
            let target = *f.addressed_blocks().get(slot as usize)?;
            (function == f.function() && targets.contains(&target.into())).then_some(target)
        }
        _ => None,
    }
}

/// Where `end` would go on `value`, if that is a number and `end` a conditional branch or a switch.
pub fn target_for(module: &Module, body: &Body, end: Inst, value: Value) -> Option<Block> {
    let is_zero = module.as_int(value.as_const()?)?.is_zero();
    match (body.op(end), body.operands(end)) {
        (Op::Br, &[_, yes, no]) => if is_zero { no } else { yes }.as_block(),
        (Op::Switch, [_, default, cases @ ..]) => {
            let case = cases.chunks_exact(2).find(|case| case[0] == value);
            case.map_or(*default, |case| case[1]).as_block()
        }
        _ => None,
    }
}

/// Puts `unreachable` in place of `from` and all that follows it.
pub fn end_with_unreachable(f: &mut Editor, from: Inst) {
    let (block, origin) = (f.block_at(Position::Before(from)), f.origin(from));
    let doomed = rest_of_block(f, from);
    for successor in f.successors(block).collect::<Vec<_>>() {
        remove_incoming(f, successor, block);
    }
    remove_all(f, &doomed);
    f.at(Position::End(block), origin).insert(InstData::new(Op::Unreachable, Type::VOID), &[]);
}

/// A block whose address is taken stays, with nothing but `unreachable` in it.
pub fn remove_unreachable_blocks(f: &mut Editor) -> bool {
    let (mut is_reached, mut is_addressed) = (IdMap::<Block, bool>::default(), IdMap::default());
    reverse_post_order(f).into_iter().for_each(|block| is_reached[block] = true);
    f.addressed_blocks().iter().for_each(|&block| is_addressed[block] = true);
    let is_emptied = |block| f.insts(block).all(|inst| f.op(inst) == Op::Unreachable);
    let stays = |block| is_reached[block] || is_addressed[block] && is_emptied(block);
    let doomed: Vec<Block> = f.blocks().filter(|&block| !stays(block)).collect();
    for &block in &doomed {
        for successor in f.successors(block).filter(|&it| is_reached[it]).collect::<Vec<_>>() {
            remove_incoming(f, successor, block);
        }
    }
    let insts: Vec<Inst> = doomed.iter().flat_map(|&block| f.insts_with_debug(block)).collect();
    remove_all(f, &insts);
    for &block in &doomed {
        if is_addressed[block] {
            let origin = f.block_span(block).into();
            let unreachable = InstData::new(Op::Unreachable, Type::VOID);
            f.at(Position::End(block), origin).insert(unreachable, &[]);
        } else {
            f.unplace_block(block);
        }
    }
    !doomed.is_empty()
}

/// Last first, so that few uses are left to replace.
fn remove_all(f: &mut Editor, insts: &[Inst]) {
    insts.iter().rev().for_each(|&inst| f.remove(inst));
}

/// `first` and what follows it, debug info included.
fn rest_of_block(f: &Editor, first: Inst) -> Vec<Inst> {
    let next = |&inst: &Inst| match f.after(inst) {
        Position::Before(next) => Some(next),
        Position::End(_) => None,
    };
    successors(Some(first), next).collect()
}
