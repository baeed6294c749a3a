//! Moves casts into the expressions that they cannot change the meaning of.

use irpad_ir::{BinaryOp, CastOp, Flags};

use super::{AddRec, ScalarEvolution, Scev, ScevKind};

/// The flag of an `add` that survives an extension of this kind.
pub(super) fn no_wrap_flag(signed: bool) -> Flags {
    if signed { Flags::NSW } else { Flags::NUW }
}

impl ScalarEvolution<'_> {
    /// Truncates or extends an integer.
    pub fn resize(&mut self, scev: Scev, width: u32, signed: bool) -> Scev {
        if let Some(int) = self.as_int(scev) {
            return self.constant(if signed {
                int.resize_signed(width)
            } else {
                int.resize(width)
            });
        }
        if width <= self.width(scev) {
            return if width == self.width(scev) { scev } else { self.truncate(scev, width) };
        }
        if let Some(&known) = self.memo.extensions.get(&(scev, signed, width)) {
            return known;
        }
        let extended =
            self.deeper(|it| it.extend_operands(scev, width, signed)).unwrap_or_else(|| {
                let op = if signed { CastOp::SExt } else { CastOp::ZExt };
                self.memo.expressions.intern(ScevKind::Cast(op, scev), width)
            });
        self.memo.extensions.insert((scev, signed, width), extended);
        extended
    }

    /// A pointer as an integer, or an integer itself.
    pub fn address(&mut self, scev: Scev) -> Scev {
        let width = self.width(scev);
        match self[scev].clone() {
            _ if !self.is_pointer(scev) => scev,
            ScevKind::AddRec(rec) => {
                let start = self.address(rec.start);
                self.add_rec(AddRec { start, ..rec })
            }
            ScevKind::Add(terms, _) => {
                let terms = terms.into_iter().map(|term| self.address(term)).collect();
                self.sum(terms)
            }
            _ => self.memo.expressions.intern(ScevKind::Cast(CastOp::PtrToInt, scev), width),
        }
    }

    pub(super) fn cast(&mut self, op: CastOp, scev: Scev, width: u32) -> Scev {
        let int = self.address(scev);
        self.resize(int, width, op == CastOp::SExt)
    }

    fn truncate(&mut self, scev: Scev, width: u32) -> Scev {
        let kind = self[scev].clone();
        let mut new_casts = 0;
        let mut narrow = |it: &mut Self, operand| {
            let result = it.resize(operand, width, false);
            new_casts += u32::from(it[result] == ScevKind::Cast(CastOp::Trunc, operand));
            (new_casts < 2 || matches!(kind, ScevKind::AddRec(_))).then_some(result)
        };
        let folded = match kind {
            ScevKind::Cast(op, inner) if op != CastOp::PtrToInt => {
                Some(self.cast(op, inner, width))
            }
            ScevKind::Add(..) | ScevKind::Mul(_) | ScevKind::AddRec(_) => {
                self.map_operands(scev, &mut narrow)
            }
            _ => None,
        };
        folded.unwrap_or_else(|| {
            self.memo.expressions.intern(ScevKind::Cast(CastOp::Trunc, scev), width)
        })
    }

    fn extend_operands(&mut self, scev: Scev, width: u32, signed: bool) -> Option<Scev> {
        let mut extend = |it: &mut Self, operand| Some(it.resize(operand, width, signed));
        match self[scev].clone() {
            ScevKind::Cast(CastOp::ZExt, inner) => Some(self.resize(inner, width, false)),
            ScevKind::Cast(CastOp::SExt, inner) if signed => extend(self, inner),
            ScevKind::Cast(CastOp::Trunc, inner) if self.fits(inner, self.width(scev), signed) => {
                extend(self, inner)
            }
            ScevKind::AddRec(rec) if self.is_invariant(rec.step, rec.in_loop) => {
                let is_exact = self.never_wraps(scev, signed);
                // Counting down wraps as an unsigned addition, but is exact if it stays above zero.
                let stays_positive = |it: &mut Self| {
                    it.is_non_negative(scev) && it.never_wraps(scev, true)
                        || it.reach(rec, false).is_some()
                };
                (is_exact || !signed && stays_positive(self)).then_some(())?;
                let start = extend(self, rec.start)?;
                let step = self.resize(rec.step, width, signed || !is_exact);
                let flags = if is_exact { Flags::NSW | no_wrap_flag(signed) } else { Flags::NSW };
                Some(self.add_rec(AddRec { start, step, flags, ..rec }))
            }
            ScevKind::Add(terms, flags)
                if flags.contains(no_wrap_flag(signed))
                    || self.cannot_overflow(BinaryOp::Add, &terms, signed) =>
            {
                self.map_operands(scev, &mut extend)
            }
            ScevKind::Mul(factors) if self.cannot_overflow(BinaryOp::Mul, &factors, signed) => {
                self.map_operands(scev, &mut extend)
            }
            ScevKind::UDiv(..) if !signed => self.map_operands(scev, &mut extend),
            _ if signed && self.is_non_negative(scev) => Some(self.resize(scev, width, false)),
            ScevKind::MinMax(kind, _) if kind.is_signed() == signed => {
                self.map_operands(scev, &mut extend)
            }
            _ => None,
        }
    }
}
