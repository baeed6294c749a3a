//! Builds sums, products, quotients and extremes in a canonical form, so that equal ones cancel.

use irpad_ir::{ApInt, Flags};
use tiny_sort::stable::sort_by_key;

use super::{AddRec, MinMax, ScalarEvolution, Scev, ScevKind};

impl ScalarEvolution<'_> {
    pub fn constant(&mut self, int: ApInt) -> Scev {
        let width = int.width();
        self.memo.expressions.intern(ScevKind::Constant(int), width)
    }

    /// `number` in the width of `other`.
    pub fn number_like(&mut self, other: Scev, number: i64) -> Scev {
        self.constant(ApInt::from_i64(self.width(other), number))
    }

    pub fn add_rec(&mut self, rec: AddRec) -> Scev {
        let width = self.width(rec.start);
        if self.is_zero(rec.step) {
            rec.start
        } else {
            self.memo.expressions.intern(ScevKind::AddRec(rec), width)
        }
    }

    pub fn add(&mut self, a: Scev, b: Scev) -> Scev {
        match (self.is_zero(a), self.is_zero(b)) {
            (true, _) => b,
            (_, true) => a,
            _ => self.sum(vec![a, b]),
        }
    }

    pub fn add_number(&mut self, scev: Scev, number: i64) -> Scev {
        let number = self.number_like(scev, number);
        self.add(scev, number)
    }

    pub fn negate(&mut self, scev: Scev) -> Scev {
        let minus_one = self.number_like(scev, -1);
        self.mul(minus_one, scev)
    }

    /// Two pointers give the difference of their addresses.
    pub fn sub(&mut self, a: Scev, b: Scev) -> Scev {
        let (a, b) = if self.is_pointer(b) { (self.address(a), self.address(b)) } else { (a, b) };
        let negated = self.negate(b);
        self.add(a, negated)
    }

    /// `a - b`, if that is a constant.
    pub fn difference(&mut self, a: Scev, b: Scev) -> Option<ApInt> {
        let difference = (self.width(a) == self.width(b)).then(|| self.sub(a, b))?;
        self.as_int(difference).cloned()
    }

    /// Whether they are equal but for their flags.
    pub fn is_same(&mut self, a: Scev, b: Scev) -> bool {
        a == b || self.difference(a, b).is_some_and(|difference| difference.is_zero())
    }

    pub(super) fn sum(&mut self, mut pending: Vec<Scev>) -> Scev {
        let width = self.width(pending[0]);
        let (mut constant, mut scaled) = (ApInt::zero(width), Vec::<(Scev, ApInt)>::new());
        let mut recs = Vec::new();
        while let Some(term) = pending.pop() {
            match self[term].clone() {
                ScevKind::Constant(int) => constant = constant.add(&int),
                ScevKind::Add(terms, _) => pending.extend(terms),
                ScevKind::AddRec(rec) => recs.push((term, rec)),
                _ => {
                    let (factor, rest) = self.split_factor(term);
                    match scaled.iter_mut().find(|known| known.0 == rest) {
                        Some(known) => known.1 = known.1.add(&factor),
                        None => scaled.push((rest, factor)),
                    }
                }
            }
        }
        let mut terms = Vec::from_iter((!constant.is_zero()).then(|| self.constant(constant)));
        for (rest, factor) in scaled.into_iter().filter(|(_, factor)| !factor.is_zero()) {
            let factor = self.constant(factor);
            terms.push(self.mul(factor, rest));
        }
        if let Some(id) = recs.iter().map(|(_, rec)| rec.in_loop).max() {
            // The innermost recurrence takes in all that is invariant in its loop.
            let (own, outer): (Vec<_>, Vec<_>) =
                recs.into_iter().partition(|it| it.1.in_loop == id);
            terms.extend(outer.iter().map(|it| it.0));
            let mut starts: Vec<Scev> =
                terms.extract_if(.., |it| self.is_invariant(*it, id)).collect();
            let mut merged = own[0].0;
            if starts.len() + own.len() > 1 {
                starts.extend(own.iter().map(|it| it.1.start));
                let (start, step) =
                    (self.sum(starts), self.sum(own.iter().map(|it| it.1.step).collect()));
                let keeps_apart = own.len() == 1 && !own[0].1.flags.is_empty();
                let flags = if keeps_apart { Flags::NUSW } else { Flags::empty() };
                merged = self.add_rec(AddRec { start, step, in_loop: id, flags });
            }
            terms.push(merged);
            if self.as_add_rec(merged).is_none_or(|rec| rec.in_loop != id) {
                return self.sum(terms);
            }
        }
        self.gather(terms, width, 0, |terms| ScevKind::Add(terms, Flags::empty()))
    }

    fn gather(
        &mut self,
        mut all: Vec<Scev>,
        width: u32,
        neutral: u64,
        kind: impl Fn(Vec<Scev>) -> ScevKind,
    ) -> Scev {
        sort_by_key(&mut all, |&operand| (self.as_int(operand).is_none(), operand));
        match all[..] {
            [] => self.constant(ApInt::new(width, neutral)),
            [only] => only,
            _ => self.memo.expressions.intern(kind(all), width),
        }
    }

    /// A term's constant factor, and the rest of it.
    fn split_factor(&mut self, term: Scev) -> (ApInt, Scev) {
        let width = self.width(term);
        if let ScevKind::Mul(factors) = &self[term]
            && let Some(factor) = self.as_int(factors[0]).cloned()
        {
            return (factor, self.gather(factors[1..].to_vec(), width, 1, ScevKind::Mul));
        }
        (ApInt::new(width, 1), term)
    }

    pub fn mul(&mut self, a: Scev, b: Scev) -> Scev {
        let width = self.width(a);
        let (mut constant, mut factors, mut pending) =
            (ApInt::new(width, 1), Vec::new(), vec![a, b]);
        while let Some(factor) = pending.pop() {
            match &self[factor] {
                ScevKind::Constant(int) => constant = constant.mul(int),
                ScevKind::Mul(inner) => pending.extend(inner),
                _ => factors.push(factor),
            }
        }
        if constant.is_zero() {
            factors.clear();
        }
        let scale = (!constant.is_one()).then(|| self.constant(constant));
        if let (Some(scale), &[only]) = (scale, &factors[..])
            && let ScevKind::Add(terms, _) = self[only].clone()
        {
            let terms = terms.into_iter().map(|term| self.mul(scale, term)).collect();
            return self.sum(terms);
        }
        factors.extend(scale);
        let recs =
            factors.iter().enumerate().filter_map(|(at, &it)| Some((at, self.as_add_rec(it)?)));
        if let Some((at, rec)) =
            recs.max_by_key(|(_, rec)| rec.in_loop).filter(|_| factors.len() > 1)
        {
            let mut others = factors.clone();
            others.remove(at);
            if others.iter().all(|&other| self.is_invariant(other, rec.in_loop)) {
                let scale = self.gather(others, width, 1, ScevKind::Mul);
                let (start, step) = (self.mul(scale, rec.start), self.mul(scale, rec.step));
                return self.add_rec(AddRec { start, step, flags: Flags::empty(), ..rec });
            }
        }
        self.gather(factors, width, 1, ScevKind::Mul)
    }

    pub fn udiv(&mut self, dividend: Scev, divisor: Scev) -> Scev {
        let ints = self.as_int(dividend).zip(self.as_int(divisor));
        if let Some((quotient, _)) = ints.and_then(|(a, b)| a.udiv_rem(b)) {
            return self.constant(quotient);
        }
        if self.as_int(divisor).is_some_and(ApInt::is_one) {
            return dividend;
        }
        let width = self.width(dividend);
        self.memo.expressions.intern(ScevKind::UDiv(dividend, divisor), width)
    }

    pub fn min_max(&mut self, mut kind: MinMax, a: Scev, b: Scev) -> Scev {
        let width = self.width(a);
        let (high, low) = if kind.is_max() { (a, b) } else { (b, a) };
        if self.is_plainly_below(low, high, kind.is_signed(), false) {
            return a;
        }
        if kind == MinMax::SequentialUMin {
            if self.as_int(b).is_none() && self.bounds(a, false).0.is_zero() {
                return self.memo.expressions.intern(ScevKind::MinMax(kind, vec![a, b]), width);
            }
            kind = MinMax::UMin;
        }
        if self.is_plainly_below(high, low, kind.is_signed(), false) {
            return b;
        }
        let (mut constant, mut operands, mut pending) = (None::<ApInt>, Vec::new(), vec![a, b]);
        while let Some(operand) = pending.pop() {
            match &self[operand] {
                ScevKind::Constant(int) => {
                    constant =
                        Some(constant.map_or(int.clone(), |other| kind.pick(other, int.clone())));
                }
                ScevKind::MinMax(inner, all) if *inner == kind => pending.extend(all),
                _ if operands.contains(&operand) => {}
                _ => operands.push(operand),
            }
        }
        operands.extend(constant.map(|int| self.constant(int)));
        self.gather(operands, width, 0, |all| ScevKind::MinMax(kind, all))
    }

    /// What `rec` is after `count` backedges. `None` if it is more than quadratic.
    pub fn at_iteration(&mut self, rec: AddRec, count: Scev) -> Option<Scev> {
        let width = self.width(rec.start);
        let iterations = self.resize(count, width, false);
        let growth = self.as_add_rec(rec.step).filter(|step| step.in_loop == rec.in_loop);
        let linear = self.mul(growth.map_or(rec.step, |step| step.start), iterations);
        let sum = self.add(rec.start, linear);
        let Some(growth) = growth else { return Some(sum) };
        self.is_invariant(growth.step, rec.in_loop).then_some(())?;
        // n (n - 1) / 2, with a bit to spare for the halving.
        let n = self.resize(count, width + 1, false);
        let (before, two) = (self.add_number(n, -1), self.number_like(n, 2));
        let product = self.mul(n, before);
        let pairs = self.udiv(product, two);
        let pairs = self.resize(pairs, width, false);
        let quadratic = self.mul(growth.step, pairs);
        Some(self.add(sum, quadratic))
    }

    /// `scev` with what `change` makes of each of its operands. It loses its flags.
    pub(super) fn map_operands(
        &mut self,
        scev: Scev,
        change: &mut dyn FnMut(&mut Self, Scev) -> Option<Scev>,
    ) -> Option<Scev> {
        let kind = self[scev].clone();
        let new: Vec<Scev> =
            kind.operands().into_iter().map(|it| change(self, it)).collect::<Option<_>>()?;
        match kind {
            ScevKind::Constant(_) | ScevKind::Unknown(_) => Some(scev),
            ScevKind::Cast(op, _) => Some(self.cast(op, new[0], self.width(scev))),
            ScevKind::Add(..) => Some(self.sum(new)),
            ScevKind::Mul(_) => new.into_iter().reduce(|a, b| self.mul(a, b)),
            ScevKind::UDiv(..) => Some(self.udiv(new[0], new[1])),
            ScevKind::MinMax(kind, _) => new.into_iter().reduce(|a, b| self.min_max(kind, a, b)),
            ScevKind::AddRec(rec) => Some(self.add_rec(AddRec {
                start: new[0],
                step: new[1],
                flags: Flags::empty(),
                ..rec
            })),
        }
    }
}
