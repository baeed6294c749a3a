//! Intrinsics that need not choose or check, and arguments that are not null.

use irpad_analysis::{ConstantRange, ValueFact};
use irpad_ir::attributes::AttrKind;
use irpad_ir::known_bits::MAX_ANALYSED_WIDTH;
use irpad_ir::{
    BinaryOp, Editor, Family, Flags, Inst, InstData, IntPredicate, Intrinsic, Op, Type, Value,
};

use super::Propagator;
use crate::transform::merge::change_call;

impl Propagator<'_, '_> {
    pub(super) fn call(&mut self, f: &mut Editor, call: Inst) -> Option<()> {
        let width = |value| f.module.types.int_width(f.type_of(value));
        match f.view().called_intrinsic(f.op(call), f.operands(call)) {
            Some((intrinsic, &[x, y])) if width(x).is_some_and(|it| it <= MAX_ANALYSED_WIDTH) => {
                let value = self.intrinsic(f, call, intrinsic, x, y)?;
                self.replace(f, call, value, "the ranges of its arguments decide what it does")
            }
            _ => self.mark_non_null(f, call),
        }
    }

    fn intrinsic(
        &mut self,
        f: &mut Editor,
        call: Inst,
        intrinsic: Intrinsic,
        x: Value,
        y: Value,
    ) -> Option<Value> {
        use IntPredicate::{Eq, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
        let (ty, signed) = (f.ty(call), intrinsic.is_signed());
        let mut ranges = |f: &Editor| [1, 2].map(|index| self.range(f, call, index));
        match (intrinsic, intrinsic.family()) {
            (Intrinsic::Abs, _) => {
                let [xs, _] = ranges(f);
                if xs.is_non_negative() {
                    return Some(x);
                }
                let b = &mut f.before(call);
                let zero = b.int(ty, 0);
                xs.is_non_positive().then(|| b.sub(zero, x))
            }
            (Intrinsic::Scmp | Intrinsic::Ucmp, _) => {
                let [xs, ys] = ranges(f);
                let order = if signed { [Slt, Eq, Sgt] } else { [Ult, Eq, Ugt] };
                let place = order.iter().position(|&it| xs.compare(it, &ys) == Some(true))?;
                Some(f.module.const_signed(ty, place as i64 - 1).into())
            }
            (_, Some(Family::MinMax(predicate))) => {
                let [xs, ys] = ranges(f);
                let (or_equal, unsigned) = match predicate {
                    Sgt => (Sge, Intrinsic::Umax),
                    Slt => (Sle, Intrinsic::Umin),
                    Ugt => (Uge, intrinsic),
                    _ => (Ule, intrinsic),
                };
                let wins = |a: &ConstantRange, b| a.compare(or_equal, b) == Some(true);
                match () {
                    () if wins(&xs, &ys) => Some(x),
                    () if wins(&ys, &xs) => Some(y),
                    () => (unsigned != intrinsic && xs.is_non_negative() && ys.is_non_negative())
                        .then(|| f.before(call).intrinsic(unsigned, &[x, y])),
                }
            }
            (
                _,
                Some(
                    Family::Saturating(op @ (BinaryOp::Add | BinaryOp::Sub))
                    | Family::WithOverflow(op),
                ),
            ) => {
                let [xs, ys] = ranges(f);
                let fits = |signed| xs.overflows(op, signed, &ys) == Some(false);
                let flag = |flag, signed| if fits(signed) { flag } else { Flags::empty() };
                let flags =
                    fits(signed).then(|| flag(Flags::NUW, false) | flag(Flags::NSW, true))?;
                let b = &mut f.before(call);
                let exact =
                    b.insert(InstData { op: Op::Binary(op), flags, ty: b.type_of(x) }, &[x, y]);
                if b.ty(exact) == ty {
                    return Some(exact.into());
                }
                let number = b.ty(exact);
                let fields = [b.module.const_poison(number), b.module.const_zero(Type::I1)];
                let pair = b.module.const_aggregate(ty, &fields);
                let insert = InstData::new(Op::InsertValue(b.module.paths.intern([0].into())), ty);
                Some(b.insert(insert, &[pair.into(), exact.into()]).into())
            }
            _ => None,
        }
    }

    fn mark_non_null(&mut self, f: &mut Editor, call: Inst) -> Option<()> {
        for index in 0..f.module.call(f, call)?.arguments.len() {
            let argument = f.operands(call)[index + 1];
            if argument.as_const().is_none()
                && f.module.types.address_space(f.type_of(argument)).is_some()
                && f.module.argument_attribute(f, call, index, AttrKind::NonNull).is_none()
                && self.info.before(f.view(), argument, call) == ValueFact::NonNull
            {
                change_call(f, call, |module, site| {
                    let attribute = AttrKind::NonNull.into();
                    site.attributes =
                        module.attributes.with_param(site.attributes, index, attribute);
                });
            }
        }
        Some(())
    }
}
