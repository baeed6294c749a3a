//! Regroups `(variant op a) op b`, so that the invariant `a op b` can be hoisted.

use irpad_analysis::{constant_range, known_bits, logical_operation};
use irpad_ir::{
    ApInt, BinaryOp, Editor, Flags, Inst, InstData, IntPredicate, Intrinsic, Op, Position, Value,
};

use crate::loops::SimpleLoop;
use crate::simplify::{inverse, swapped};
use crate::transform::dead::remove_if_dead;
use crate::transform::merge::retain_metadata;

/// Changes `inst` in place.
pub fn run(f: &mut Editor, it: &SimpleLoop, inst: Inst) -> bool {
    let old = match f.op(inst) {
        Op::Binary(_) | Op::Select | Op::Gep { .. } | Op::ICmp(_) => f.operands(inst).to_vec(),
        _ => return false,
    };
    let mut site = Site { f, it, inst };
    let done = site
        .min_max()
        .or_else(|| site.address())
        .or_else(|| site.comparison())
        .or_else(|| site.binary());
    if done.is_some() {
        old.into_iter().for_each(|operand| _ = remove_if_dead(f, operand));
    }
    done.is_some()
}

struct Site<'a, 'm> {
    f: &'a mut Editor<'m>,
    it: &'a SimpleLoop<'a>,
    inst: Inst,
}

impl Site<'_, '_> {
    /// The variant and the invariant one of two operands, and whether that swaps them.
    fn split(&self, operands: &[Value]) -> Option<(Value, Value, bool)> {
        let &[a, b] = operands else { return None };
        match [a, b].map(|value| self.it.is_invariant(self.f, value)) {
            [false, true] => Some((a, b, false)),
            [true, false] => Some((b, a, true)),
            _ => None,
        }
    }

    fn with_few_uses(&self, value: Value, most: usize) -> Option<Inst> {
        value.as_inst().filter(|_| self.f.uses(value).nth(most).is_none())
    }

    fn hoisted(&mut self, data: InstData, operands: &[Value], name: &str) -> Value {
        let (entry, span) = (self.it.entry(self.f), self.f.origin(self.inst).span);
        self.f.fold(data.op, data.ty, operands).filter(|it| it.as_const().is_some()).unwrap_or_else(
            || {
                let made = self.f.at(Position::Before(entry), span.into()).insert(data, operands);
                let name = self.f.module.names.intern(name);
                self.f.set_name(made.into(), Some(name));
                made.into()
            },
        )
    }

    fn rewrite(&mut self, data: InstData, operands: &[Value]) -> Option<()> {
        self.f.set_data(self.inst, data);
        self.f.set_operands(self.inst, operands);
        Some(())
    }

    fn variant_comparison(&self, inst: Inst) -> Option<(IntPredicate, Value, Value)> {
        let Op::ICmp(predicate) = self.f.op(inst) else { return None };
        let (variant, bound, is_swapped) = self.split(self.f.operands(inst))?;
        Some((if is_swapped { swapped(predicate) } else { predicate }, variant, bound))
    }

    /// `x < a && x < b` is `x < min(a, b)`.
    fn min_max(&mut self) -> Option<()> {
        use IntPredicate::{Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};

        let (is_and, first, second) = logical_operation(self.f.view(), self.inst.into())?;
        let (predicate, x, a) = self.variant_comparison(self.with_few_uses(first, 1)?)?;
        let (other, y, mut b) = self.variant_comparison(self.with_few_uses(second, 1)?)?;
        let ty = self.f.type_of(x);
        self.f.module.types.int_width(ty).filter(|_| predicate == other && x == y)?;
        let intrinsic = match if is_and { predicate } else { inverse(predicate) } {
            Slt | Sle => Intrinsic::Smin,
            Ult | Ule => Intrinsic::Umin,
            Sgt | Sge => Intrinsic::Smax,
            Ugt | Uge => Intrinsic::Umax,
            _ => return None,
        };
        // A select hid the second bound's poison.
        if self.f.op(self.inst) == Op::Select {
            b = self.hoisted(InstData::new(Op::Freeze, ty), &[b], "bound.fr");
        }
        let (entry, span) = (self.it.entry(self.f), self.f.origin(self.inst).span);
        let bound = self.f.at(Position::Before(entry), span.into()).intrinsic(intrinsic, &[a, b]);
        retain_metadata(self.f, self.inst, |_| false);
        self.rewrite(InstData::new(Op::ICmp(predicate), self.f.ty(self.inst)), &[x, bound])
    }

    /// `(p + variant) + invariant` is `(p + invariant) + variant`. Constant offsets are free.
    fn address(&mut self) -> Option<()> {
        let (f, it) = (&*self.f, self.it);
        let (Op::Gep { .. }, [base, outer @ ..]) = f.definition(self.inst.into())? else {
            return None;
        };
        let first = self.with_few_uses(*base, 1).filter(|&first| it.holds(f, first))?;
        let (Op::Gep { .. }, [pointer, inner @ ..]) = f.definition(*base)? else { return None };
        let are_invariant =
            |values: &[Value]| values.iter().all(|&value| it.is_invariant(f, value));
        if !are_invariant(outer)
            || !it.is_invariant(f, *pointer)
            || are_invariant(inner)
            || outer.iter().all(|index| index.as_const().is_some())
            || f.module.dialect().is_typed()
            || f.module.types.is_vector(f.ty(self.inst))
        {
            return None;
        }
        let goes_up =
            inner.iter().chain(outer).all(|&it| known_bits(f.view(), it).is_non_negative());
        let common = f.flags(first) & f.flags(self.inst);
        let flags = if goes_up && common.contains(Flags::INBOUNDS) {
            common - Flags::NUW
        } else {
            Flags::empty()
        };
        let (invariant, mut variant) = ([&[*pointer], outer].concat(), f.operands(first).to_vec());
        variant[0] =
            self.hoisted(InstData { flags, ..f.data(self.inst) }, &invariant, "invariant.gep");
        self.rewrite(InstData { flags, ..self.f.data(first) }, &variant)
    }

    /// `x + a < b` is `x < b - a`, if neither side can overflow.
    fn comparison(&mut self) -> Option<()> {
        use BinaryOp::{Add, Sub};
        let (predicate, sum, bound) = self.variant_comparison(self.inst)?;
        let (sum, signed) = (self.with_few_uses(sum, 1)?, predicate.is_signed());
        let flags = if signed { Flags::NSW } else { Flags::NUW };
        let (x, offset, is_swapped) = self.split(self.f.operands(sum))?;
        let (op, lhs, rhs, predicate) = match (self.f.op(sum), is_swapped) {
            _ if !self.f.flags(sum).contains(flags) => return None,
            (Op::Binary(Add), _) => (Sub, bound, offset, predicate),
            (Op::Binary(Sub), false) => (Add, bound, offset, predicate),
            (Op::Binary(Sub), true) => (Sub, offset, bound, swapped(predicate)),
            _ => return None,
        };
        let [(least, greatest), (low, high)] =
            [lhs, rhs].map(|it| constant_range(self.f.view(), it).bounds(signed));
        let ends = if op == Add {
            [(least, low), (greatest, high)]
        } else {
            [(least, high), (greatest, low)]
        };
        let fits = ends.iter().all(|(a, b)| {
            let widen = |int: &ApInt| {
                if signed {
                    int.resize_signed(int.width() + 1)
                } else {
                    int.resize(int.width() + 1)
                }
            };
            let exact = if op == Add { widen(a).add(&widen(b)) } else { widen(a).sub(&widen(b)) };
            widen(&exact.resize(a.width())) == exact
        });
        fits.then_some(())?;
        let data = InstData { op: Op::Binary(op), flags, ty: self.f.ty(sum) };
        let bound = self.hoisted(data, &[lhs, rhs], "invariant.op");
        self.rewrite(InstData::new(Op::ICmp(predicate), self.f.ty(self.inst)), &[x, bound])
    }

    fn binary(&mut self) -> Option<()> {
        use BinaryOp::{Add, And, Mul, Or, Xor};
        let op @ Op::Binary(Add | Mul | And | Or | Xor) = self.f.op(self.inst) else { return None };
        let (inner, b, _) = self.split(self.f.operands(self.inst))?;
        let inner = self.with_few_uses(inner, 2).filter(|&inner| self.f.op(inner) == op)?;
        let (x, a, _) = self.split(self.f.operands(inner))?;
        let common = self.f.flags(inner) & self.f.flags(self.inst);
        let flags = match op {
            Op::Binary(Add) if common.contains(Flags::NUW) => common,
            _ => common & Flags::DISJOINT,
        };
        let data = InstData { flags, ..self.f.data(self.inst) };
        let invariant = self.hoisted(data, &[a, b], "invariant.op");
        self.rewrite(data, &[x, invariant])
    }
}
