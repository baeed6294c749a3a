//! The expression for each value.

use irpad_ir::{ApInt, BinaryOp, CastOp, Family, Flags, Inst, IntPredicate, Op, Value};

use super::{AddRec, MinMax, ScalarEvolution, Scev, ScevKind};
use crate::Loop;
use crate::pointer::gep_offsets;
use crate::predicates::swapped;

/// A value whose expression would be larger is unknown. That also bounds how deeply any nests.
const MAX_SIZE: u32 = 48;
const MAX_WIDTH: u32 = 256;
/// How many instructions may lie between a phi and its next value.
const MAX_INCREMENTS: u32 = 5;

impl ScalarEvolution<'_> {
    /// `None` for anything but an integer, or a pointer that is no more than an address.
    pub fn of(&mut self, value: Value) -> Option<Scev> {
        if let Some(&known) = self.memo.values.get(&value) {
            return Some(known);
        }
        let (ty, module) = (self.f.type_of(value), self.f.module);
        let (layout, space) = (module.data_layout(), module.types.address_space(ty));
        let is_plain =
            |&it: &u32| layout.is_integral(it) && layout.index_bits(it) == layout.pointer_bits(it);
        let width =
            module.types.int_width(ty).or(space.filter(is_plain).map(|it| layout.index_bits(it)));
        let width = width.filter(|&width| width <= MAX_WIDTH)?;
        if let Some(int) = self.f.as_int(value) {
            return Some(self.constant(int.clone()));
        }
        let unknown =
            self.memo.expressions.intern_as(ScevKind::Unknown(value), width, space.is_some());
        let is_reachable =
            |&inst: &Inst| self.f.block_of(inst).is_some_and(|it| self.tree.is_reachable(it));
        let Some(inst) = value.as_inst().filter(is_reachable) else { return Some(unknown) };
        if self.f.op(inst) == Op::Phi {
            self.memo.values.insert(value, unknown);
        }
        let found = self.deeper(|it| it.of_inst(inst, width));
        let scev = found.filter(|&found| self.size(found) <= MAX_SIZE).unwrap_or(unknown);
        self.memo.values.insert(value, scev);
        self.memo.instances.entry(scev).or_insert(value);
        Some(scev)
    }

    fn of_inst(&mut self, inst: Inst, width: u32) -> Option<Scev> {
        use CastOp::{Bitcast, PtrToInt, SExt, Trunc, ZExt};
        let f = self.f;
        match (f.op(inst), f.body.operands(inst)) {
            (Op::Phi, _) => self.of_phi(inst),
            (Op::Cast(Bitcast), &[source]) => self.of(source),
            (Op::Cast(op @ (Trunc | ZExt | SExt | PtrToInt)), &[source]) => {
                let source = self.of(source)?;
                let plain = self.cast(op, source, width);
                let is_stuck = self[plain] == ScevKind::Cast(ZExt, source);
                let by_sign = (is_stuck && f.flags(inst).contains(Flags::NNEG))
                    .then(|| self.cast(SExt, source, width));
                by_sign.filter(|&it| self.as_add_rec(it).is_some()).or(Some(plain))
            }
            (Op::Binary(op), &[lhs, rhs]) => {
                let (a, b) = (self.of(lhs)?, self.of(rhs)?);
                let result = self.of_binary(op, f.flags(inst), a, b)?;
                Some(self.with_flags_of(inst, result, [a, b]))
            }
            (Op::Gep { .. }, &[base, ..]) => {
                let (pointer, offset) = (self.of(base)?, self.gep_offset(inst, width)?);
                let result = self.add(pointer, offset);
                Some(self.with_flags_of(inst, result, [pointer, offset]))
            }
            (Op::Select, &[condition, yes, no]) => self.of_select(condition, yes, no),
            (op, operands) => {
                let (intrinsic, &[a, b]) = f.called_intrinsic(op, operands)? else { return None };
                let Some(Family::MinMax(predicate)) = intrinsic.family() else { return None };
                self.extreme(predicate, a, b)
            }
        }
    }

    fn of_binary(&mut self, op: BinaryOp, flags: Flags, a: Scev, b: Scev) -> Option<Scev> {
        let (width, int) = (self.width(a), self.as_int(b).cloned());
        let amount = int.as_ref().and_then(ApInt::to_u64).filter(|&it| it < width.into());
        let power = amount.map(|amount| self.constant(ApInt::new(width, 1).shl(amount as u32)));
        Some(match op {
            BinaryOp::Add => self.add(a, b),
            BinaryOp::Or if flags.contains(Flags::DISJOINT) => self.add(a, b),
            BinaryOp::Sub => self.sub(a, b),
            BinaryOp::Mul => self.mul(a, b),
            BinaryOp::Shl => self.mul(a, power?),
            BinaryOp::UDiv => self.udiv(a, b),
            BinaryOp::LShr => self.udiv(a, power?),
            BinaryOp::Xor if int.as_ref()?.is_all_ones() => self.sub(b, a),
            BinaryOp::And => self.masked(a, &int?)?,
            BinaryOp::URem => {
                let quotient = self.udiv(a, b);
                let whole = self.mul(quotient, b);
                self.sub(a, whole)
            }
            _ => return None,
        })
    }

    /// `scev & mask`, for one run of bits.
    fn masked(&mut self, scev: Scev, mask: &ApInt) -> Option<Scev> {
        let (width, low) = (mask.width(), mask.trailing_zeros());
        let length = width.checked_sub(mask.leading_zeros() + low).filter(|&length| length > 0)?;
        mask.extract(low, length).is_all_ones().then_some(())?;
        let unit = self.constant(ApInt::new(width, 1).shl(low));
        let shifted = self.udiv(scev, unit);
        let field = self.resize(shifted, length, false);
        let field = self.resize(field, width, false);
        Some(self.mul(field, unit))
    }

    fn gep_offset(&mut self, gep: Inst, width: u32) -> Option<Scev> {
        let offsets = gep_offsets(self.f, gep.into())?;
        let mut sum = self.constant(ApInt::from_i64(width, offsets.constant));
        for (index, stride) in offsets.scaled {
            let index = self.of(index)?;
            let (index, stride) = (self.resize(index, width, true), self.number_like(sum, stride));
            let term = self.mul(index, stride);
            sum = self.add(sum, term);
        }
        Some(sum)
    }

    /// The ways in which `inst`, which adds `step`, is poison if it wraps.
    fn wrap_flags(&mut self, inst: Inst, step: Scev) -> Flags {
        let flags = self.f.flags(inst);
        match self.f.op(inst) {
            Op::Binary(BinaryOp::Add) => flags,
            Op::Binary(BinaryOp::Or) => Flags::NUW | Flags::NSW,
            Op::Gep { .. } if !flags.intersects(Flags::INBOUNDS | Flags::NUSW) => flags,
            Op::Gep { .. } if self.is_non_negative(step) => Flags::NUW,
            Op::Gep { .. } => {
                flags & Flags::NUW
                    | if flags.contains(Flags::INBOUNDS) { Flags::NUSW } else { Flags::empty() }
            }
            _ => Flags::empty(),
        }
    }

    /// Keeps the flags of `x + constant`, and of the increment of a phi.
    fn with_flags_of(&mut self, inst: Inst, result: Scev, [a, b]: [Scev; 2]) -> Scev {
        let flags = self.wrap_flags(inst, b);
        match self[result].clone() {
            ScevKind::Add(terms, _) if terms == [b, a] && self.as_int(b).is_some() => {
                let (width, flags) = (self.width(result), flags & (Flags::NUW | Flags::NSW));
                self.memo.expressions.intern(ScevKind::Add(terms, flags), width)
            }
            // Each step of the sum is one of `a`, or that of this instruction.
            ScevKind::AddRec(rec) if rec.step == b => match self.as_add_rec(a) {
                Some(before) if before.step == b && before.in_loop == rec.in_loop => {
                    self.add_rec(AddRec { flags: rec.flags | flags & before.flags, ..rec })
                }
                _ => result,
            },
            _ => result,
        }
    }

    fn of_select(&mut self, condition: Value, yes: Value, no: Value) -> Option<Scev> {
        match self.f.definition(condition)? {
            (Op::ICmp(predicate), &[a, b]) if (a, b) == (yes, no) => self.extreme(predicate, a, b),
            (Op::ICmp(predicate), &[a, b]) if (a, b) == (no, yes) => {
                self.extreme(swapped(predicate), b, a)
            }
            _ => None,
        }
    }

    /// `a` if `a predicate b`, else `b`.
    fn extreme(&mut self, predicate: IntPredicate, a: Value, b: Value) -> Option<Scev> {
        use IntPredicate::{Eq, Ne, Sge, Sgt, Uge, Ugt};
        let (a, b) = (self.of(a)?, self.of(b)?);
        let kind = MinMax::new(matches!(predicate, Sge | Sgt | Uge | Ugt), predicate.is_signed());
        (!matches!(predicate, Eq | Ne) && !self.is_pointer(a)).then(|| self.min_max(kind, a, b))
    }

    fn of_phi(&mut self, phi: Inst) -> Option<Scev> {
        let (f, loops) = (self.f, self.loops);
        let block = f.block_of(phi)?;
        if let Some(headed) = loops.loop_for(block).filter(|it| it.header() == block) {
            return self.of_header_phi(phi, headed);
        }
        let (value, from) = f.incoming(phi).next()?;
        let only = f.incoming(phi).all(|other| other.0 == value).then(|| self.of(value))??;
        // A recurrence means nothing outside its loop.
        let left = loops.loops_around(from).take_while(|it| !loops.contains(it, block)).last();
        left.is_none_or(|left| self.is_invariant(only, left.id())).then_some(only)
    }

    fn of_header_phi(&mut self, phi: Inst, headed: &Loop) -> Option<Scev> {
        let (f, in_loop) = (self.f, headed.id());
        let only = |inside: bool| {
            let mut values =
                f.incoming(phi).filter(|it| self.loops.contains(headed, it.1) == inside);
            values.next().map(|it| it.0).filter(|&first| values.all(|other| other.0 == first))
        };
        let (first, next) = (only(false)?, only(true)?);
        let start = self.of(first)?;
        if let Some((step, flags)) = self.increment(phi, next, self.width(start), MAX_INCREMENTS) {
            let is_affine = self.is_invariant(step, in_loop);
            let flags = if is_affine { flags } else { Flags::empty() };
            return (is_affine || self.as_add_rec(step).is_some_and(|it| it.in_loop == in_loop))
                .then(|| self.add_rec(AddRec { start, step, in_loop, flags }));
        }
        // The phi may trail a recurrence by one iteration.
        let ahead = self.of(next)?;
        let rec = self.affine(ahead, in_loop)?;
        let second = self.add(start, rec.step);
        let has_same_base = !self.is_pointer(start) || second == rec.start;
        (has_same_base && self.is_same(second, rec.start))
            .then(|| self.add_rec(AddRec { start, flags: Flags::empty(), ..rec }))
    }

    /// `value - phi`, if `value` adds to it. One addition alone has flags.
    fn increment(
        &mut self,
        phi: Inst,
        value: Value,
        width: u32,
        fuel: u32,
    ) -> Option<(Scev, Flags)> {
        if value == phi.into() {
            return Some((self.constant(ApInt::zero(width)), Flags::empty()));
        }
        let (f, inst, fuel) = (self.f, value.as_inst()?, fuel.checked_sub(1)?);
        let (op, is_disjoint) = (f.op(inst), f.flags(inst).contains(Flags::DISJOINT));
        let mut below =
            |operand| self.increment(phi, operand, width, fuel).map(|it| (operand, it.0));
        let ((base, earlier), step) = match (op, f.body.operands(inst)) {
            (Op::Binary(binary), &[a, b]) if binary == BinaryOp::Add || is_disjoint => {
                let found = below(a).or_else(|| below(b))?;
                (found, self.of(if found.0 == a { b } else { a })?)
            }
            (Op::Binary(BinaryOp::Sub), &[a, b]) => {
                (below(a)?, self.of(b).map(|it| self.negate(it))?)
            }
            (Op::Gep { .. }, &[base, ..]) => (below(base)?, self.gep_offset(inst, width)?),
            _ => return None,
        };
        let flags = if base == phi.into() { self.wrap_flags(inst, step) } else { Flags::empty() };
        Some((self.add(earlier, step), flags))
    }
}
