//! What it takes to copy code: whether that is allowed, and its size.

use irpad_ir::attributes::AttrKind;
use irpad_ir::{Block, Editor, Inst, Op};

use super::lcssa::fits_phi;
use crate::transform::code_size::size;

pub fn is_convergent(f: &Editor, inst: Inst) -> bool {
    f.module.call_has(f, inst, AttrKind::Convergent)
}

/// Whether each instruction of `block` may have a copy, with phis to merge the two.
pub fn can_copy(f: &Editor, block: Block) -> bool {
    f.insts(block).all(|inst| {
        let stays_in_block = || f.uses(inst.into()).all(|it| f.block_of(it.user) == Some(block));
        !matches!(f.op(inst), Op::IndirectBr | Op::CallBr(_))
            && !f.module.call_has(f, inst, AttrKind::NoDuplicate)
            && (fits_phi(f, inst) || stays_in_block())
    })
}

pub fn size_of_block(f: &Editor, block: Block) -> u64 {
    f.insts(block).map(|inst| size(f.view(), inst)).sum()
}
