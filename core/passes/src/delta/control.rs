//! Delta passes for blocks and edges.

use irpad_ir::{Block, Editor, Inst, InstData, Module, Op, Position, Type, Use, Value};

use super::{Choose, Site, each_inst, plain};
use crate::transform::cfg::{
    end_with_unreachable, jump_instead, move_outgoing, remove_incoming, remove_unreachable_blocks,
};

/// Visits each terminator with its block, and then removes what can no longer be reached.
fn each_end(module: &mut Module, mut visit: impl FnMut(&mut Editor, Block, Inst)) {
    for id in module.definitions() {
        let (revision, f) = (module.revision(), &mut module.edit(id));
        for block in f.blocks().collect::<Vec<_>>() {
            if let Some(end) = f.terminator(block).filter(|_| f.has_block(block)) {
                visit(f, block, end);
            }
        }
        if f.module.revision() != revision {
            remove_unreachable_blocks(f);
        }
    }
}

/// Leaves only `unreachable` in a block. This only makes a function less defined, so it can take
/// paths out of one of two versions. Part 1 stands for the blocks that nothing reaches.
pub fn dead_ends(module: &mut Module, choose: Choose) {
    for id in module.definitions() {
        if choose(Site::global(id).part(1)) {
            remove_unreachable_blocks(&mut module.edit(id));
        }
    }
    each_end(module, |f, block, end| {
        let is_body = |&inst: &Inst| f.op(inst) != Op::Phi && !f.op(inst).is_exception_pad();
        let first = f.insts(block).find(is_body);
        if let Some(first) = first
            && block != f.entry()
            && !matches!(f.op(first), Op::Unreachable | Op::Ret)
            && choose(Site::inst(f, end))
        {
            end_with_unreachable(f, first);
        }
    });
}

pub fn first_ways(module: &mut Module, choose: Choose) {
    one_way(module, choose, |f, block| f.successors(block).next());
}

pub fn last_ways(module: &mut Module, choose: Choose) {
    one_way(module, choose, |f, block| f.successors(block).next_back());
}

fn one_way(module: &mut Module, choose: Choose, way: fn(&Editor, Block) -> Option<Block>) {
    each_end(module, |f, block, end| {
        let (Some(target), op) = (way(f, block), f.op(end)) else { return };
        let is_call = matches!(op, Op::Invoke(_)) && f.successors(block).next() == Some(target);
        let is_choice = matches!(op, Op::Br | Op::Switch | Op::IndirectBr | Op::CallBr(_))
            && f.operands(end).len() > 1;
        if !(is_call || is_choice) || !choose(Site::inst(f, end)) {
            return;
        }
        if f.ty(end) != Type::VOID || is_call {
            split_off_call(f, end, is_call);
        }
        jump_instead(f, block, target);
    });
}

/// Gives the users of a call that ends its block an ordinary call, or else a plain value.
fn split_off_call(f: &mut Editor, end: Inst, keeps_call: bool) {
    let ty = f.ty(end);
    let value = match (f.op(end), f.operands(end)) {
        (Op::Invoke(site), [call @ .., _, _]) if keeps_call => {
            let call = call.to_vec();
            f.before(end).insert(InstData::new(Op::Call(site), ty), &call).into()
        }
        _ => plain(f.module, ty).into(),
    };
    f.replace_all(end.into(), value);
    f.set_name(end.into(), None);
}

pub fn returns(module: &mut Module, choose: Choose) {
    each_end(module, |f, _, end| {
        if !matches!(f.op(end), Op::Ret | Op::Unreachable) && choose(Site::inst(f, end)) {
            let result = f.module.signature(f.function()).result;
            let value = (result != Type::VOID).then(|| plain(f.module, result).into());
            return_instead(f, end, value);
        }
    });
}

/// Puts a `ret` in place of `from` and all that follows it.
pub fn return_instead(f: &mut Editor, from: Inst, value: Option<Value>) {
    let block = f.block_at(Position::Before(from));
    end_with_unreachable(f, from);
    let end = f.terminator(block).expect("a whole block");
    f.set_op(end, Op::Ret);
    f.set_operands(end, value.as_slice());
}

pub fn cases(module: &mut Module, choose: Choose) {
    each_end(module, |f, block, end| {
        let (Op::Switch, [value, default, cases @ ..]) = (f.op(end), f.operands(end)) else {
            return;
        };
        let (mut kept, mut dropped) = (vec![*value, *default], Vec::new());
        for (index, case) in cases.chunks(2).enumerate() {
            match choose(Site::inst(f, end).part(index)) {
                true => dropped.extend(case[1].as_block()),
                false => kept.extend(case),
            }
        }
        if !dropped.is_empty() {
            dropped.into_iter().for_each(|target| remove_incoming(f, target, block));
            f.set_operands(end, &kept);
        }
    });
}

/// Appends a block to the only one that goes there.
pub fn joins(module: &mut Module, choose: Choose) {
    each_inst(module, |f, jump| {
        let (Op::Br, &[Value::Block(next)]) = (f.op(jump), f.operands(jump)) else { return };
        let block = f.block_at(Position::Before(jump));
        if next == block || f.predecessors(next).nth(1).is_some() || !choose(Site::inst(f, jump)) {
            return;
        }
        f.remove(jump);
        for inst in f.insts_with_debug(next).collect::<Vec<_>>() {
            match (f.op(inst), f.operands(inst)) {
                (Op::Phi, &[value, _]) => f.replace(inst, value),
                _ => f.place(inst, Position::End(block)),
            }
        }
        move_outgoing(f, next, block);
        f.unplace_block(next);
    });
}

/// Sends the edges into a block that only jumps on to its target.
pub fn empty_blocks(module: &mut Module, choose: Choose) {
    each_end(module, |f, block, jump| {
        let (Op::Br, &[Value::Block(next)]) = (f.op(jump), f.operands(jump)) else { return };
        let is_empty = f.insts(block).next() == Some(jump);
        if !is_empty || next == block || block == f.entry() || !choose(Site::inst(f, jump)) {
            return;
        }
        for Use { user, index } in f.uses(block.into()).collect::<Vec<_>>() {
            let from = f.block_at(Position::Before(user));
            for phi in f.phis(next).collect::<Vec<_>>() {
                if let Some(value) = f.incoming_value(phi, block) {
                    f.add_incoming(phi, value, from);
                }
            }
            f.set_operand(user, index, next.into());
        }
    });
}
