//! The constant folder: `irpad_semantics` in the domain of constants.

use irpad_ir::{ApInt, ConstKind, Editor, FloatKind, InstData, Intrinsic, Type, Value};
use irpad_semantics::{Denormals, Domain, Freedom, Number, Opcode, Operation};
use smallvec::SmallVec;

use super::floats::is_strict;
use super::patterns::{kind, poison};
use irpad_ir::known_bits::MAX_ANALYSED_WIDTH;

/// An operation on numbers, or on vectors that have the same number in every lane.
pub fn fold(f: &mut Editor, data: InstData, opcode: Opcode, operands: &[Value]) -> Option<Value> {
    let x: SmallVec<[ApInt; 3]> = operands.iter().map(|&it| bits(f, it)).collect::<Option<_>>()?;
    let first = f.type_of(*operands.first()?);
    let operation = Operation::new(f.module, opcode, data.flags, first, data.ty)?;
    let has_floats = operation.operand.float_kind().or(operation.result.float_kind()).is_some();
    let is_costly = matches!(opcode, Opcode::Intrinsic(intrinsic)
        if x[0].width() > MAX_ANALYSED_WIDTH && intrinsic.checked_operation().is_none());
    if is_costly || has_floats && is_strict(f) {
        return None;
    }
    let mut constants = Constants { f, is_poison: false, is_open: false };
    let (result, second) = operation.evaluate(&mut constants, &x)?;
    Some(match (constants.is_open, constants.is_poison, second) {
        (true, ..) => return None,
        (_, true, _) => poison(f, data.ty),
        (_, _, None) => constant(f, data.ty, operation.result, result),
        (_, _, Some(second)) => {
            let second_type = f.module.types.member(data.ty, 1)?;
            let members = [
                constant(f, first, operation.operand, result).as_const()?,
                constant(f, second_type, operation.result, second).as_const()?,
            ];
            f.module.const_aggregate(data.ty, &members).into()
        }
    })
}

/// A constant number, or the one in every lane of a vector.
pub fn bits(f: &Editor, value: Value) -> Option<ApInt> {
    match kind(f, value)? {
        ConstKind::Int(bits) | ConstKind::Float(bits) => Some(bits.clone()),
        ConstKind::Splat(lane) => bits(f, (*lane).into()),
        ConstKind::Zero => {
            let (types, lane) = (&f.module.types, f.module.types.scalar(f.type_of(value)));
            types.int_width(lane).or(types.float_kind(lane).map(FloatKind::bits)).map(ApInt::zero)
        }
        _ => None,
    }
}

pub fn constant(f: &mut Editor, ty: Type, number: Number, bits: ApInt) -> Value {
    let Number::Float(_) = number else { return f.module.const_shaped(ty, bits).into() };
    let lane_type = f.module.types.scalar(ty);
    let lane = f.module.constant(lane_type, ConstKind::Float(bits));
    if lane_type == ty { lane } else { f.module.const_splat(ty, lane) }.into()
}

struct Constants<'a, 'm> {
    f: &'a Editor<'m>,
    is_poison: bool,
    /// The result is better left to the target machine, though any allowed one would be right.
    is_open: bool,
}

impl Domain for Constants<'_, '_> {
    type Word = ApInt;

    fn poison_if(&mut self, condition: bool) {
        self.is_poison |= condition;
    }

    fn undefined_if(&mut self, condition: bool, _: &str) {
        self.is_poison |= condition;
    }

    fn choose(&mut self, freedom: Freedom, when: bool, _: &[ApInt], width: u32) -> ApInt {
        self.is_open |= when && !matches!(freedom, Freedom::ZeroSign | Freedom::Fusion);
        ApInt::new(width, (freedom == Freedom::Fusion).into())
    }

    fn any_nan(&mut self, result: ApInt, _: FloatKind, _: &[ApInt], _: FloatKind) -> ApInt {
        result
    }

    fn rewritten(&mut self, _: &Operation, _: &[ApInt], exact: ApInt) -> ApInt {
        exact
    }

    fn approximate(&mut self, _: Intrinsic, _: &Operation, operands: &[ApInt]) -> ApInt {
        self.is_open = true;
        operands[0].clone()
    }

    fn denormals(&mut self, kind: FloatKind) -> Denormals {
        let mode = Denormals::of(self.f.module, self.f.function(), kind);
        self.is_open |= mode != Some(Denormals::IEEE);
        Denormals::IEEE
    }
}
