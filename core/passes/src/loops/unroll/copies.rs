//! Copies a loop's body, and joins the copies up.

use irpad_ir::{BinaryOp, Block, Editor, Flags, Inst, Op, Position, Type, Value};

use super::peel_count::{PEELED, Peeling};
use crate::loops::copy::{ValueMap, forget_scopes};
use crate::loops::expander::set_flags;
use crate::loops::hints::{attach_loop_id, hint, loop_id, set_hint};
use crate::loops::{SimpleLoop, end_of, merge_into_predecessor};
use crate::simplify::simplify;
use crate::transform::cfg::{end_with_unreachable, jump_instead};
use crate::transform::dead::remove_if_dead;
use crate::transform::predecessors::{edges_into, split_predecessors, suffixed};

/// What is left to do once the edges are right.
pub struct Copies {
    /// Each after those that dominate it.
    blocks: Vec<Block>,
    /// Those that may now just jump to a block that nothing else leads to.
    latches: Vec<Block>,
}

/// Copies the body after `previous`, with the header's phis as `entering` has them. The copy's
/// latch still goes to the old header, whose phis do not know of that.
fn copy_body(
    f: &mut Editor,
    it: &SimpleLoop,
    entering: &[(Inst, Value)],
    mut previous: Block,
    suffix: &str,
) -> ValueMap {
    let (mut map, mut phis) = (ValueMap::default(), Vec::new());
    for &block in &it.blocks {
        let (name, span) = (suffixed(f, block.into(), suffix), f.block_span(block));
        let copy = f.create_block(name, span);
        f.place_block(copy, Some(previous));
        map.set(block, copy);
        previous = copy;
    }
    let header = map.block(it.header);
    map.set(it.header, it.header);
    entering.iter().for_each(|&(phi, value)| map.set(phi, value));
    for &block in &it.blocks {
        let home = if block == it.header { header } else { map.block(block) };
        for inst in f.insts_with_debug(block).collect::<Vec<_>>() {
            if f.op(inst) != Op::Phi || block != it.header {
                let (copy, name) =
                    (map.copy(f, inst, Position::End(home)), suffixed(f, inst.into(), suffix));
                f.set_name(copy.into(), name);
                phis.extend((f.op(inst) == Op::Phi).then_some((inst, copy)));
            }
        }
    }
    map.set(it.header, header);
    for (phi, copy) in phis {
        let operands: Vec<Value> =
            f.operands(phi).iter().map(|&operand| map.get(operand)).collect();
        f.set_operands(copy, &operands);
    }
    for &block in &it.blocks {
        let exits = f.successors(block).filter(|&to| !it.contains(to));
        for phi in exits.flat_map(|exit| f.phis(exit)).collect::<Vec<_>>() {
            let value = f.incoming_value(phi, block).expect("an entry for each edge");
            f.add_incoming(phi, map.get(value), map.block(block));
        }
    }
    attach_loop_id(f, end_of(f, map.block(it.latch)), None);
    map
}

/// What each phi of the header gets from `from`, in the copy that `map` describes.
fn passed_on(f: &Editor, it: &SimpleLoop, from: Block, map: &ValueMap) -> Vec<(Inst, Value)> {
    let value = |phi| map.get(f.incoming_value(phi, from).expect("an entry for each edge"));
    f.phis(it.header).map(|phi| (phi, value(phi))).collect()
}

fn retarget(f: &mut Editor, from: Block, old: Block, new: Block) {
    let end = end_of(f, from);
    let index = f.operands(end).iter().position(|&operand| operand == old.into());
    f.set_operand(end, index.expect("an edge"), new.into());
}

/// Makes the header's phis take `values` from `new`, in place of what they took from `old`.
fn reenter(f: &mut Editor, values: &[(Inst, Value)], old: Block, new: Block) {
    for &(phi, value) in values {
        let index = f.incoming_index(phi, old).expect("an entry for each edge");
        f.set_operand(phi, index - 1, value);
        f.set_operand(phi, index, new.into());
    }
}

/// The loop's own blocks are the first of `count` iterations.
pub fn unroll(
    f: &mut Editor,
    it: &SimpleLoop,
    count: u64,
    is_full: bool,
    trip_counts: &[(Block, u64)],
) -> Copies {
    forget_scopes(f, &it.blocks, &it.blocks);
    let (id, mut maps) = (loop_id(f, end_of(f, it.latch)), vec![ValueMap::default()]);
    attach_loop_id(f, end_of(f, it.latch), None);
    for number in 1..count as usize {
        let (entering, previous) =
            (passed_on(f, it, it.latch, &maps[number - 1]), maps[number - 1].block(it.latch));
        maps.push(copy_body(f, it, &entering, previous, &format!(".{number}")));
    }
    let latches: Vec<Block> = maps.iter().map(|map| map.block(it.latch)).collect();
    let (last, leaving) =
        (latches[maps.len() - 1], passed_on(f, it, it.latch, &maps[maps.len() - 1]));
    let tests: Vec<_> = trip_counts
        .iter()
        .filter_map(|&(block, trips)| Some((block, it.exit_test(f, block)?, trips)))
        .collect();
    let last_test = it.exit_test(f, it.latch);
    for (&latch, next) in latches.iter().zip(&maps[1..]) {
        retarget(f, latch, it.header, next.block(it.header));
    }
    reenter(f, &leaving, it.latch, last);
    for (block, test, trips) in tests {
        for (map, number) in maps.iter().zip(1..) {
            let may_leave = if is_full {
                number == trips || number == count
            } else {
                number % count == trips % count
            };
            if !may_leave {
                let (copy, side) = (map.block(block), if test.exits_if { 2 } else { 1 });
                let next = f.operands(end_of(f, copy))[side].as_block().expect("a successor");
                jump_instead(f, copy, next);
            }
        }
    }
    if is_full {
        match last_test {
            Some(test) => jump_instead(f, last, test.exit),
            None => break_backedge(f, last, it.header),
        }
        for (phi, _) in leaving {
            f.replace(phi, f.operands(phi)[0]);
        }
    } else {
        attach_loop_id(f, end_of(f, last), id);
        set_hint(f, end_of(f, last), "llvm.loop.unroll.disable", None);
    }
    let blocks =
        maps.iter().flat_map(|map| it.blocks.iter().map(|&block| map.block(block))).collect();
    Copies { blocks, latches }
}

/// For a latch that is no exit.
fn break_backedge(f: &mut Editor, latch: Block, header: Block) {
    let other = f.successors(latch).find(|&to| to != header);
    match other {
        Some(other) => jump_instead(f, latch, other),
        None => end_with_unreachable(f, end_of(f, latch)),
    }
}

/// Puts `count` iterations in front of the loop.
pub fn peel(f: &mut Editor, it: &SimpleLoop, Peeling { count, decided }: Peeling) -> Copies {
    forget_scopes(f, &it.blocks, &it.blocks);
    let mut from = add_entry_block(f, it, it.preheader, ".peel.begin");
    for _ in 0..count {
        let entering = passed_on(f, it, from, &ValueMap::default());
        let map = copy_body(f, it, &entering, from, ".peel");
        let (latch, leaving) = (map.block(it.latch), passed_on(f, it, it.latch, &map));
        retarget(f, from, it.header, map.block(it.header));
        reenter(f, &leaving, from, latch);
        from = add_entry_block(f, it, latch, ".peel.next");
    }
    for suffix in [".peel.end", ".peel.newph"] {
        from = add_entry_block(f, it, from, suffix);
    }
    for (condition, outcome) in decided {
        let truth = f.module.const_signed(Type::I1, outcome.into());
        f.replace_all(condition, truth.into());
    }
    let end = end_of(f, it.latch);
    set_hint(f, end, PEELED, Some(hint(f, end, PEELED).unwrap_or(0) + count));
    Copies { blocks: it.blocks.clone(), latches: Vec::new() }
}

/// On the edge from `from` to the header. LLVM's peeling leaves the same empty blocks.
fn add_entry_block(f: &mut Editor, it: &SimpleLoop, from: Block, suffix: &str) -> Block {
    let mut entry = edges_into(f, it.header);
    entry.retain(|edge| edge.0 == from);
    split_predecessors(f, it.header, &entry, from, suffix)
}

impl Copies {
    pub fn tidy(self, f: &mut Editor) {
        let insts: Vec<Inst> = self.blocks.iter().flat_map(|&block| f.insts(block)).collect();
        for &inst in &insts {
            if let Some(value) = simplify(f, inst).or_else(|| constant_address(f, inst)) {
                f.replace_all(inst.into(), value);
            } else {
                merge_increments(f, inst);
            }
        }
        for &inst in insts.iter().rev() {
            remove_if_dead(f, inst.into());
        }
        // Each target is found first, since a latch may itself be merged into a block above.
        let jumps_to = |&latch: &Block| {
            f.terminator(latch).and_then(|end| f.operands(end).first()?.as_block())
        };
        for block in self.latches.iter().filter_map(jumps_to).collect::<Vec<_>>() {
            merge_into_predecessor(f, block);
        }
    }
}

/// `(x + 1) + 1` is `x + 2`, so that the copies of a counter do not form a chain.
fn merge_increments(f: &mut Editor, inst: Inst) -> Option<()> {
    let (Op::Binary(BinaryOp::Add), &[inner, b]) = f.definition(inst.into())? else { return None };
    let (Op::Binary(BinaryOp::Add), &[x, a]) = f.definition(inner)? else { return None };
    let (a, b) = (f.as_int(a)?, f.as_int(b)?);
    let (sum, mut flags) = (a.add(b), f.flags(inst) & f.flags(inner.as_inst()?));
    if a.is_negative() == b.is_negative() && sum.is_negative() != a.is_negative() {
        flags -= Flags::NSW;
    }
    let sum = f.module.const_int(sum);
    f.set_operands(inst, &[x, sum.into()]);
    set_flags(f, inst, flags);
    Some(())
}

fn constant_address(f: &mut Editor, inst: Inst) -> Option<Value> {
    let data = Some(f.data(inst)).filter(|data| matches!(data.op, Op::Gep { .. }))?;
    let operands: Vec<_> =
        f.operands(inst).iter().map(|it| it.as_const()).collect::<Option<_>>()?;
    f.module.as_global(operands[0])?;
    Some(f.module.const_expr(data.op, data.flags, data.ty, &operands).into())
}
