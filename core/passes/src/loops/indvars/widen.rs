//! Counts in the type that a variable is extended to, so that the extensions go.

use irpad_ir::{BinaryOp, CastOp, Flags, Inst, InstData, Op, Position, Type, Use, Value};
use rustc_hash::FxHashSet;

use super::Indvars;
use crate::loops::expander::{give_name, set_flags};
use crate::loops::{end_of, only_predecessor};

/// Further arithmetic stays narrow.
const MAX_WIDENED: usize = 256;

#[derive(Clone, Copy)]
pub struct Extension {
    pub width: u32,
    pub signed: bool,
}

/// A narrow value, and a wide one that is its extension unless it is poison.
#[derive(Clone, Copy)]
struct Pair {
    narrow: Inst,
    wide: Inst,
    signed: bool,
    /// So either extension gives the wide value.
    is_non_negative: bool,
}

impl Pair {
    fn is_extended(self, signed: bool) -> bool {
        self.signed == signed || self.is_non_negative
    }
}

impl Indvars<'_, '_, '_> {
    pub(super) fn widen(
        &mut self,
        phi: Inst,
        Extension { width, signed }: Extension,
    ) -> Option<Inst> {
        self.f.module.types.int_width(self.f.ty(phi)).filter(|&narrow| narrow < width)?;
        let (id, mut evolution) = (self.id, self.evolution());
        let narrow = evolution.of(phi.into())?;
        let extended = evolution.resize(narrow, width, signed);
        let rec = evolution.affine(extended, id)?;
        self.expander.can_expand(self.f, &self.memo, rec.step).then_some(())?;
        self.remark(phi, format_args!("widened this variable to i{width}"));

        let (ty, first) = (self.f.module.types.int(width), self.it.at_first(self.f, phi.into()));
        let start = self.extend(first, signed, ty, self.it.entry(self.f));
        let (top, origin) = (self.f.start_of(self.it.header), self.f.origin(phi));
        let wide = self.f.at(top, origin).phi(ty);
        give_name(self.f, wide.into(), "indvars.iv");
        let pairs = self.plan(phi, wide, signed, ty);
        let next = match pairs
            .iter()
            .find(|it| self.next_value(phi) == it.narrow.into() && it.is_extended(signed))
        {
            Some(pair) => pair.wide,
            None => {
                let (step, end) = (
                    self.expander.expand(self.f, &self.memo, rec.step),
                    end_of(self.f, self.it.latch),
                );
                self.f
                    .before(end)
                    .insert(InstData::new(Op::Binary(BinaryOp::Add), ty), &[wide.into(), step])
            }
        };
        give_name(self.f, next.into(), "indvars.iv.next");
        self.f.set_operands(
            wide,
            &[start, self.it.preheader.into(), next.into(), self.it.latch.into()],
        );
        let widened: FxHashSet<Inst> = pairs.iter().map(|pair| pair.narrow).collect();
        for &pair in &pairs {
            for used in self.f.uses(pair.narrow.into()).collect::<Vec<_>>() {
                let is_current =
                    self.f.operands(used.user).get(used.index) == Some(&pair.narrow.into());
                if is_current && !widened.contains(&used.user) {
                    self.rewrite_use(pair, used, &pairs);
                }
            }
            self.unused.push(pair.narrow.into());
        }
        self.unused.push(self.next_value(phi));
        // That leaves the narrow variable no cycle to live in.
        self.f.set_operands(phi, &[first, self.it.preheader.into(), first, self.it.latch.into()]);
        Some(wide)
    }

    /// Makes a wide copy of all the arithmetic on `phi` that is a recurrence itself.
    fn plan(&mut self, phi: Inst, wide: Inst, signed: bool, ty: Type) -> Vec<Pair> {
        let (mut pairs, mut next) = (vec![self.pair(phi, wide, signed)], 0);
        while let Some(&pair) = pairs.get(next) {
            for used in self.f.uses(pair.narrow.into()).collect::<Vec<_>>() {
                if pairs.len() < MAX_WIDENED && pairs.iter().all(|it| it.narrow != used.user) {
                    let widened = self.widen_arithmetic(pair, used, ty);
                    pairs.extend(widened);
                }
            }
            next += 1;
        }
        pairs
    }

    fn pair(&mut self, narrow: Inst, wide: Inst, signed: bool) -> Pair {
        let mut evolution = self.evolution();
        let is_non_negative =
            evolution.of(narrow.into()).is_some_and(|it| evolution.is_non_negative(it));
        Pair { narrow, wide, signed, is_non_negative }
    }

    fn widen_arithmetic(&mut self, pair: Pair, Use { user, index }: Use, ty: Type) -> Option<Pair> {
        use BinaryOp::{Add, Mul, Or, Shl, Sub};
        let (Op::Binary(op @ (Add | Sub | Mul | Shl | Or)), &[a, b]) =
            self.f.definition(user.into())?
        else {
            return None;
        };
        let other = if index == 0 { b } else { a };
        (self.it.holds(self.f, user) && self.it.is_invariant(self.f, other)).then_some(())?;
        self.affine(user.into())?;
        let flags = if op == Or { Flags::NUW | Flags::NSW } else { self.f.flags(user) };
        let flag = |signed| if signed { Flags::NSW } else { Flags::NUW };
        let mut kinds = [pair.signed, !pair.signed].into_iter();
        let by_flags =
            kinds.find(|&signed| pair.is_extended(signed) && flags.contains(flag(signed)));
        let other_is_signed = by_flags
            .or_else(|| self.extension_of_offset(pair, user, other).filter(|_| op == Add))?;
        let (signed, flags) = by_flags.map_or((pair.signed, Flags::empty()), |it| (it, flag(it)));
        let mut operands = [self.extend(other, other_is_signed, ty, user); 2];
        operands[index] = pair.wide.into();
        let data = InstData { op: Op::Binary(if op == Or { Add } else { op }), flags, ty };
        let wide = self.f.before(user).insert(data, &operands);
        self.unused.push(wide.into());
        Some(self.pair(user, wide, signed))
    }

    /// Whether `offset` is to be sign-extended, if a wide sum is then the extension of `sum`.
    fn extension_of_offset(&mut self, pair: Pair, sum: Inst, offset: Value) -> Option<bool> {
        let (width, mut evolution) = (self.f.lane_width(pair.wide.into()), self.evolution());
        let mut extended =
            |value, signed| evolution.of(value).map(|it| evolution.resize(it, width, signed));
        let (sum, base) =
            (extended(sum.into(), pair.signed)?, extended(pair.narrow.into(), pair.signed)?);
        let offsets = [(true, extended(offset, true)?), (false, extended(offset, false)?)];
        let gap = evolution.sub(sum, base);
        offsets.into_iter().find(|it| evolution.is_same(gap, it.1)).map(|it| it.0)
    }

    /// Before `user`, or before the loop if it can be.
    fn extend(&mut self, value: Value, signed: bool, ty: Type, user: Inst) -> Value {
        let before = if self.it.is_invariant(self.f, value) { self.it.entry(self.f) } else { user };
        self.f.before(before).cast(if signed { CastOp::SExt } else { CastOp::ZExt }, value, ty)
    }

    fn rewrite_use(&mut self, pair: Pair, used: Use, pairs: &[Pair]) {
        let (user, wide, ty) = (used.user, Value::Inst(pair.wide), self.f.ty(pair.wide));
        let is_same_sign = self.f.flags(user).intersects(Flags::SAMESIGN | Flags::NNEG);
        match self.f.op(user) {
            Op::Cast(op @ (CastOp::SExt | CastOp::ZExt))
                if pair.is_extended(op == CastOp::SExt) || is_same_sign =>
            {
                let (width, b) = (self.f.lane_width(user.into()), &mut self.f.before(user));
                let value =
                    if pair.signed { b.resize_signed(wide, width) } else { b.resize(wide, width) };
                self.replace(user, value);
            }
            Op::ICmp(predicate) if pair.is_extended(predicate.is_signed()) || is_same_sign => {
                let signed = if is_same_sign { pair.signed } else { predicate.is_signed() };
                let other = self.f.operands(user)[1 - used.index];
                let known =
                    pairs.iter().find(|it| other == it.narrow.into() && it.is_extended(signed));
                let mut operands = [known
                    .map_or_else(|| self.extend(other, signed, ty, user), |it| it.wide.into());
                    2];
                operands[used.index] = wide;
                self.f.set_operands(user, &operands);
            }
            Op::Phi
                if !self.it.holds(self.f, user) && self.widen_exit_phi(pair, user).is_some() => {}
            op => {
                let block = self.f.block_of(pair.narrow).filter(|_| op == Op::Phi);
                let before = block.map_or(user, |block| end_of(self.f, block));
                let narrow = self.truncate(pair, wide, Position::Before(before));
                let operands = self.f.operands(user).iter();
                let operands: Vec<Value> = operands
                    .map(|&it| if it == pair.narrow.into() { narrow } else { it })
                    .collect();
                self.f.set_operands(user, &operands);
            }
        }
    }

    /// An LCSSA phi passes on the wide value, which is truncated after the loop.
    fn widen_exit_phi(&mut self, pair: Pair, phi: Inst) -> Option<()> {
        let exit = self.f.block_of(phi)?;
        let from = only_predecessor(self.f, exit)?;
        (!matches!(self.f.op(end_of(self.f, exit)), Op::CatchSwitch { .. })).then_some(())?;
        let data = InstData::new(Op::Phi, self.f.ty(pair.wide));
        let wide = self.f.before(phi).insert(data, &[pair.wide.into(), from.into()]);
        let narrow = self.truncate(pair, wide.into(), self.f.after_phis(exit));
        self.f.replace(phi, narrow);
        Some(())
    }

    fn truncate(&mut self, pair: Pair, wide: Value, position: Position) -> Value {
        let (data, origin) = (
            InstData::new(Op::Cast(CastOp::Trunc), self.f.ty(pair.narrow)),
            self.f.origin(pair.narrow),
        );
        let narrow = self.f.at(position, origin).insert(data, &[wide]);
        let flags = [(Flags::NSW, true), (Flags::NUW, false)]
            .into_iter()
            .filter(|it| pair.is_extended(it.1));
        set_flags(self.f, narrow, flags.map(|it| it.0).collect());
        narrow.into()
    }
}
