//! What follows for an instruction from the facts about its operands.

use irpad_analysis::ConstantRange;
use irpad_ir::{ApInt, BinaryOp, CastOp, Const, ConstKind, Editor, Flags, Inst, IntPredicate, Op};

use super::lattice::Lattice;
use crate::simplify::{fold_operation, simplify};

/// `inst` is a computation other than a phi, and all its `operands` are reached.
pub fn result(f: &mut Editor, inst: Inst, operands: &[Lattice]) -> Lattice {
    if operands.iter().all(|fact| fact.constant().is_some()) {
        let constants: Vec<Const> = operands.iter().filter_map(Lattice::constant).collect();
        if let Some(value) = fold_operation(f, inst, &constants) {
            return Lattice::of(value);
        }
    }
    from_partial_facts(f, inst, operands)
        .filter(|fact| *fact != Lattice::Varying)
        .unwrap_or_else(|| Lattice::declared(f, inst.into()))
}

fn from_partial_facts(f: &mut Editor, inst: Inst, operands: &[Lattice]) -> Option<Lattice> {
    let ty = f.ty(inst);
    let range =
        |f: &Editor, index: usize| operands[index].range(f, f.type_of(f.operands(inst)[index]));
    let result = match f.op(inst) {
        Op::Binary(op) => range(f, 0)?.binary(op, f.flags(inst), &range(f, 1)?),
        Op::Cast(op @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt)) => {
            range(f, 0)?.cast(op, f.module.types.int_width(ty)?)
        }
        Op::ICmp(predicate @ (IntPredicate::Eq | IntPredicate::Ne))
            if operands.contains(&Lattice::NonNull)
                && operands.iter().any(|it| it.is(f, &ConstKind::Zero)) =>
        {
            truth(predicate == IntPredicate::Ne)
        }
        Op::Gep { .. } => {
            let stays = f.flags(inst).contains(Flags::NUW)
                || f.flags(inst).contains(Flags::INBOUNDS)
                    && f.module.types.address_space(ty) == Some(0)
                    && !f.module.attributes_of(f.function()).null_is_valid();
            let is_scalar = !f.module.types.is_vector(ty);
            return (operands[0] == Lattice::NonNull && stays && is_scalar)
                .then_some(Lattice::NonNull);
        }
        Op::ICmp(_) if range(f, 0).is_none() => {
            return simplify(f, inst)?.as_const().map(Lattice::of);
        }
        Op::ICmp(predicate) => truth(range(f, 0)?.compare(predicate, &range(f, 1)?)?),
        Op::Select => {
            return Some(match range(f, 0).as_ref().and_then(ConstantRange::constant) {
                Some(condition) => operands[if condition.is_zero() { 2 } else { 1 }].clone(),
                None => operands[1].join(f, ty, &operands[2]),
            });
        }
        Op::ExtractValue(path) => {
            let (&[index], whole) = (&*f.module.paths[path], f.type_of(f.operands(inst)[0])) else {
                return None;
            };
            return operands[0].fields(f, whole)?.into_iter().nth(index as usize);
        }
        Op::InsertValue(path) => {
            let &[index] = &*f.module.paths[path] else { return None };
            let mut fields = operands[0].fields(f, ty)?;
            fields[index as usize] = operands[1].clone();
            return Some(Lattice::of_fields(f, ty, fields));
        }
        op => {
            let (intrinsic, _) = f.view().called_intrinsic(op, f.operands(inst))?;
            let Some(op) = intrinsic.checked_operation() else {
                let arguments: Vec<_> = (1..operands.len()).map_while(|it| range(f, it)).collect();
                let width = f.module.types.int_width(ty)?;
                let range = ConstantRange::of_intrinsic(intrinsic, &arguments, width)?;
                return Some(Lattice::of_range(f, range));
            };
            let signed = intrinsic.is_signed();
            let (a, b) = (range(f, 1)?, range(f, 2)?);
            let fields = [a.binary(op, Flags::empty(), &b), overflow(op, signed, &a, &b)];
            let fields = fields.map(|range| Lattice::of_range(f, range));
            return Some(Lattice::of_fields(f, ty, fields.into()));
        }
    };
    Some(Lattice::of_range(f, result))
}

fn truth(holds: bool) -> ConstantRange {
    ConstantRange::only(ApInt::new(1, holds.into()))
}

/// The overflow bit: whether the result, worked out in twice the width, fits the narrow one.
fn overflow(op: BinaryOp, signed: bool, a: &ConstantRange, b: &ConstantRange) -> ConstantRange {
    let extension = if signed { CastOp::SExt } else { CastOp::ZExt };
    let wide = |range: &ConstantRange| range.cast(extension, 2 * a.width());
    let (exact, fitting) =
        (wide(a).binary(op, Flags::empty(), &wide(b)), wide(&ConstantRange::full(a.width())));
    match (fitting.includes(&exact), fitting.overlaps(&exact)) {
        (false, true) => ConstantRange::full(1),
        (fits, _) => truth(!fits),
    }
}
