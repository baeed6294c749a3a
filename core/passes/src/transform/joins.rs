//! Tidies the places where paths used to meet.

use irpad_ir::{Block, Editor, Inst, Intrinsic, Op, Position};

use super::cfg::move_outgoing;

/// Replaces each phi of `block` that has only one value.
pub fn fold_trivial_phis(f: &mut Editor, block: Block) {
    for phi in f.phis(block).collect::<Vec<_>>() {
        let mut values = f.incoming(phi).map(|it| it.0).filter(|&value| value != phi.into());
        let only = values.next().filter(|&first| values.all(|value| value == first));
        drop(values);
        if let Some(value) = only {
            f.replace(phi, value);
        }
    }
}

/// Appends `block` to its predecessor, if a jump from there is the only way in. Gives that block.
pub fn merge_into_predecessor(f: &mut Editor, block: Block) -> Option<Block> {
    let jump = f.uses(block.into()).next().filter(|_| f.uses(block.into()).nth(1).is_none())?.user;
    let above = f.block_of(jump).filter(|&above| above != block)?;
    // This call must stay the first convergent one in its block.
    let is_heart = |inst| f.module.intrinsic_call(f, inst) == Some(Intrinsic::ConvergenceLoop);
    if (f.op(jump), f.operands(jump).len()) != (Op::Br, 1)
        || f.addressed_blocks().contains(&block)
        || f.insts(block).any(is_heart)
    {
        return None;
    }
    fold_trivial_phis(f, block);
    f.remove(jump);
    for inst in f.insts_with_debug(block).collect::<Vec<_>>() {
        // A phi can remain only in an unreachable cycle.
        if f.op(inst) == Op::Phi { f.remove(inst) } else { f.place(inst, Position::End(above)) }
    }
    move_outgoing(f, block, above);
    f.unplace_block(block);
    Some(above)
}

/// Whether a run that gets to `inst` goes on to what follows it.
pub fn always_continues(f: &Editor, inst: Inst) -> bool {
    let effects = f.module.effects(f, inst);
    !effects.may_unwind() && !effects.may_not_return()
}
