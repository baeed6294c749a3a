//! The size of an instruction, as LLVM counts it for x86-64.

use irpad_analysis::pointer::walk_gep;
use irpad_ir::{BinaryOp, CastOp, FunctionView, Inst, Intrinsic, Op, Type, Value};

/// LLVM's `TCC_Expensive`.
const EXPENSIVE: u64 = 4;

pub fn size(f: FunctionView, inst: Inst) -> u64 {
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
        (Op::Call(_) | Op::Invoke(_), _) => match f.module.intrinsic_call(f.body, inst) {
            Some(intrinsic) => u64::from(!makes_no_code(intrinsic)),
            None => f.module.call(f.body, inst).map_or(0, |call| call.arguments.len() as u64) + 1,
        },
        _ => 1,
    }
}

/// A base register or a global of this program, a displacement and an index that is scaled by 1, 2, 4 or 8.
pub fn is_addressing_mode(f: FunctionView, gep: Inst) -> bool {
    let mut indices = 0;
    let found = walk_gep(f, gep.into(), &mut |_, stride| {
        indices += 1;
        (indices == 1 && matches!(stride, 1 | 2 | 4 | 8)).then_some(())
    });
    let is_near = |base| {
        let global = f.module.as_global(base).map(|id| f.module.global(id));
        global.is_some_and(|it| it.dso_local || it.linkage.is_local())
    };
    found.is_some_and(|(base, _)| indices == 0 || base.as_const().is_none_or(is_near))
}

fn only_feeds_assume(f: FunctionView, inst: Inst) -> bool {
    matches!(f.op(inst), Op::ICmp(_))
        && f.uses(inst.into())
            .all(|it| f.module.intrinsic_call(f.body, it.user) == Some(Intrinsic::Assume))
}

fn makes_no_code(intrinsic: Intrinsic) -> bool {
    use Intrinsic::*;
    matches!(intrinsic, Assume | Expect | NoaliasScopeDecl | Sideeffect | Pseudoprobe | IsConstant)
        || matches!(intrinsic, LifetimeStart | LifetimeEnd | InvariantStart | InvariantEnd)
}
