//! What it takes to copy code: whether that is allowed, and its size as LLVM counts it for x86-64.

use irpad_analysis::pointer::walk_gep;
use irpad_ir::attributes::AttrKind;
use irpad_ir::{BinaryOp, Block, CastOp, Editor, Inst, Intrinsic, Op, Type, Value};

use super::lcssa::fits_phi;

/// LLVM's `TCC_Expensive`.
const EXPENSIVE: u64 = 4;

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
    f.insts(block).map(|inst| size(f, inst)).sum()
}

pub fn size(f: &Editor, inst: Inst) -> u64 {
    use BinaryOp::{FDiv, FRem, SDiv, SRem, UDiv, URem};
    let is_variable = |value: &Value| value.as_const().is_none();
    match (f.op(inst), f.operands(inst)) {
        (Op::Phi | Op::Freeze | Op::ExtractValue(_), _) => 0,
        _ if only_feeds_assume(f, inst) => 0,
        (Op::Cast(CastOp::ZExt | CastOp::SExt), &[source]) => {
            let is_loaded = matches!(f.definition(source), Some((Op::Load(_), _)));
            let clears_top = f.op(inst) == Op::Cast(CastOp::ZExt) && f.type_of(source) == Type::I32;
            u64::from(!is_loaded && !clears_top)
        }
        (Op::Cast(CastOp::Trunc | CastOp::Bitcast | CastOp::PtrToInt | CastOp::IntToPtr), _) => 0,
        (Op::Gep { .. }, _) => u64::from(!is_addressing_mode(f, inst)),
        (Op::Binary(UDiv | SDiv | URem | SRem | FDiv | FRem), _) => EXPENSIVE,
        (Op::Store(_), &[_, address]) => match f.definition(address) {
            Some((Op::Gep { .. }, [_, indices @ ..])) if indices.iter().any(is_variable) => 2,
            _ => 1,
        },
        (Op::Call(_) | Op::Invoke(_), _) => match f.module.intrinsic_call(f, inst) {
            Some(intrinsic) => u64::from(!makes_no_code(intrinsic)),
            None => f.module.call(f, inst).map_or(0, |call| call.arguments.len() as u64) + 1,
        },
        _ => 1,
    }
}

/// A base register, a displacement and an index that is scaled by 1, 2, 4 or 8.
pub fn is_addressing_mode(f: &Editor, gep: Inst) -> bool {
    let mut indices = 0;
    let found = walk_gep(f.view(), gep.into(), &mut |_, stride| {
        indices += 1;
        (indices == 1 && matches!(stride, 1 | 2 | 4 | 8)).then_some(())
    });
    found.is_some_and(|(base, _)| base.as_const().is_none() || indices == 0)
}

fn only_feeds_assume(f: &Editor, inst: Inst) -> bool {
    matches!(f.op(inst), Op::ICmp(_))
        && f.uses(inst.into())
            .all(|it| f.module.intrinsic_call(f, it.user) == Some(Intrinsic::Assume))
}

fn makes_no_code(intrinsic: Intrinsic) -> bool {
    use Intrinsic::*;
    matches!(intrinsic, Assume | Expect | NoaliasScopeDecl | Sideeffect | Pseudoprobe | IsConstant)
        || matches!(intrinsic, LifetimeStart | LifetimeEnd | InvariantStart | InvariantEnd)
}
