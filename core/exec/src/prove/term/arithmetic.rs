//! Sums, products, quotients and shifts.
//!
//! A sum keeps the structure that it was first written with, which is what the SAT solver works
//! best on, but is identified by its linear form: `(a + b) + c` and `a + (c + b)` are one term.
//! Products are multiplied out in that form, so `(a + b) * c` and `c * b + a * c` are one too.

use std::ops::{Add, Mul, Neg, Sub};

use irpad_ir::ApInt;
use rustc_hash::FxHashMap;

use super::{Id, Node, Operator, Term};

/// A longer sum is taken as it is.
const MAX_ADDENDS: usize = 8;
const MAX_FACTORS: usize = 8;

#[derive(Default)]
pub struct Sums {
    forms: FxHashMap<Id, Linear>,
    terms: FxHashMap<Linear, Id>,
    /// The factors of each product in order, and the first product that had them.
    factors: FxHashMap<Id, Vec<Id>>,
    products: FxHashMap<Vec<Id>, Id>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Linear {
    /// Terms in order, each with a factor that is not zero.
    addends: Vec<(Id, ApInt)>,
    constant: ApInt,
}

#[derive(PartialEq, Eq, Hash)]
pub struct Addends(Vec<(Id, ApInt)>);

impl Linear {
    fn times(mut self, factor: &ApInt) -> Self {
        self.addends.retain_mut(|(_, own)| {
            *own = own.mul(factor);
            !own.is_zero()
        });
        Self { constant: self.constant.mul(factor), ..self }
    }

    fn plus(mut self, other: Self) -> Self {
        for (id, factor) in other.addends {
            match self.addends.binary_search_by_key(&id, |addend| addend.0) {
                Ok(place) => self.addends[place].1 = self.addends[place].1.add(&factor),
                Err(place) => self.addends.insert(place, (id, factor)),
            }
        }
        self.addends.retain(|(_, factor)| !factor.is_zero());
        Self { constant: self.constant.add(&other.constant), ..self }
    }
}

impl Add for Term<'_> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let (x, y) = self.ordered(other);
        x.combine(Operator::Add, y, y.linear())
    }
}

impl Sub for Term<'_> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.combine(Operator::Sub, other, other.negated_linear())
    }
}

impl Neg for Term<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.like(0) - self
    }
}

impl Mul for Term<'_> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let (x, y) = self.ordered(other);
        let Some(factor) = y.as_constant() else {
            let product = || x.operator(Operator::Mul, y, x.width());
            return x
                .multiplied_out(y)
                .map_or_else(product, |form| x.with_form(form, |_| product()));
        };
        x.with_form(x.linear().times(&factor), |_| x.scaled(&factor))
    }
}

impl Term<'_> {
    pub fn plus(self, constant: u64) -> Self {
        self + self.like(constant)
    }

    pub fn udiv(self, divisor: Self) -> Self {
        match (self.as_constant(), divisor.as_constant()) {
            (Some(x), Some(y)) => {
                self.terms.constant(x.udiv_rem(&y).map_or(y.not(), |(quotient, _)| quotient))
            }
            (_, Some(y)) if is_power_of_two(&y) => {
                self.shift_by(Operator::LShr, y.trailing_zeros())
            }
            _ => self.operator(Operator::UDiv, divisor, self.width()),
        }
    }

    pub fn urem(self, divisor: Self) -> Self {
        match (self.as_constant(), divisor.as_constant()) {
            (Some(x), Some(y)) => {
                x.udiv_rem(&y).map_or(self, |(_, rest)| self.terms.constant(rest))
            }
            (_, Some(y)) if is_power_of_two(&y) => self & (divisor - self.like(1)),
            _ => self.operator(Operator::URem, divisor, self.width()),
        }
    }

    pub fn sdiv(self, divisor: Self) -> Self {
        self.magnitude().udiv(divisor.magnitude()).negated_if(self.sign() ^ divisor.sign())
    }

    pub fn srem(self, divisor: Self) -> Self {
        self.magnitude().urem(divisor.magnitude()).negated_if(self.sign())
    }

    pub fn magnitude(self) -> Self {
        self.negated_if(self.sign())
    }

    fn negated_if(self, condition: Self) -> Self {
        condition.select(-self, self)
    }

    /// `Shl`, `LShr` or `AShr`. Only as many bits of `amount` count as the last position needs.
    pub fn shift(self, operator: Operator, amount: Self) -> Self {
        let counted = self.width().next_power_of_two().trailing_zeros();
        if counted == 0 {
            return self;
        }
        let amount = amount.resize(counted);
        match amount.as_u64() {
            Some(amount) => self.shift_by(operator, amount as u32),
            None => self.operator(operator, amount, self.width()),
        }
    }

    /// `self - other`, if that is a constant.
    pub fn distance_from(self, other: Self) -> Option<ApInt> {
        let (x, y) = (self.linear(), other.linear());
        (x.addends == y.addends).then(|| x.constant.sub(&y.constant))
    }

    /// Two sums with the same difference, if these have addends in common that can be left out.
    pub(super) fn without_common_addends(self, other: Self) -> Option<[Self; 2]> {
        let (mut x, mut y) = (self.linear(), other.linear());
        let common: Vec<_> =
            x.addends.iter().filter(|it| y.addends.contains(it)).cloned().collect();
        for form in [&mut x, &mut y] {
            form.addends.retain(|it| !common.contains(it));
        }
        (!common.is_empty())
            .then(|| [x, y].map(|form| self.with_form(form, |it| self.spelled_out(it))))
    }

    /// For a sum of several terms, a key that it shares with all that are a constant away.
    pub fn addends(self) -> Option<Addends> {
        let sums = self.terms.sums.borrow();
        let form = sums.forms.get(&self.id).filter(|form| form.addends.len() > 1)?;
        Some(Addends(form.addends.clone()))
    }

    /// Its values if `condition` holds and if not, where it is a sum with a selection on that.
    pub fn split_on(self, condition: Self) -> Option<[Self; 2]> {
        self.linear().addends.into_iter().find_map(|(id, factor)| {
            let addend = self.terms.term(id);
            let Node::Select(own, x, y) = addend.node() else { return None };
            let with = |arm: Self| self + (arm - addend) * self.terms.constant(factor.clone());
            (own == condition).then(|| [x, y].map(with))
        })
    }

    /// A term and a constant whose product it is.
    pub(super) fn as_multiple(self) -> Option<(Self, Self)> {
        let form = self.linear();
        let [(id, factor)] = &form.addends[..] else { return None };
        (form.constant.is_zero() && !factor.is_one())
            .then(|| (self.terms.term(*id), self.terms.constant(factor.clone())))
    }

    fn multiplied_out(self, other: Self) -> Option<Linear> {
        let (x, y, zero) = (self.linear(), other.linear(), ApInt::zero(self.width()));
        if x.addends.len() * y.addends.len() > MAX_ADDENDS {
            return None;
        }
        let variable_part = Linear { constant: zero.clone(), ..y.clone() };
        let mut sum = x.clone().times(&y.constant).plus(variable_part.times(&x.constant));
        for (a, a_factor) in &x.addends {
            for (b, b_factor) in &y.addends {
                let addend = (self.monomial(*a, *b)?, a_factor.mul(b_factor));
                sum = sum.plus(Linear { addends: vec![addend], constant: zero.clone() });
            }
        }
        Some(sum)
    }

    /// The product of two addends, which is one term however its factors are grouped.
    fn monomial(self, a: Id, b: Id) -> Option<Id> {
        let Sums { factors, products, .. } = &mut *self.terms.sums.borrow_mut();
        let mut all =
            [a, b].map(|id| factors.get(&id).cloned().unwrap_or_else(|| vec![id])).concat();
        if all.len() > MAX_FACTORS {
            return None;
        }
        all.sort_unstable();
        Some(*products.entry(all).or_insert_with_key(|all| {
            let [a, b] = [a.min(b), a.max(b)].map(|id| self.terms.term(id));
            let product = a.operator(Operator::Mul, b, self.width()).id;
            factors.insert(product, all.clone());
            product
        }))
    }

    fn shift_by(self, operator: Operator, amount: u32) -> Self {
        let width = self.width();
        match operator {
            Operator::AShr => {
                let amount = amount.min(width - 1);
                self.extract(amount, width - amount).resize_signed(width)
            }
            _ if amount >= width => self.like(0),
            Operator::LShr => self.extract(amount, width - amount).resize(width),
            _ => self * self.terms.constant(ApInt::new(width, 1).shl(amount)),
        }
    }

    fn scaled(self, factor: &ApInt) -> Self {
        let (width, zeros) = (self.width(), factor.trailing_zeros());
        if factor.is_one() {
            self
        } else if is_power_of_two(factor) {
            self.terms.join([self.terms.int(zeros, 0), self.extract(0, width - zeros)])
        } else if factor.leading_zeros() == 0 && factor.neg().leading_zeros() > width / 2 {
            // Each one in the factor costs an adder.
            self.like(0).operator(Operator::Sub, self.scaled(&factor.neg()), width)
        } else {
            self.operator(Operator::Mul, self.terms.constant(factor.clone()), width)
        }
    }

    fn combine(self, operator: Operator, other: Self, added: Linear) -> Self {
        let own = self.linear();
        let apart = own.addends.len() + added.addends.len();
        self.with_form(own.plus(added), |form| {
            if form.addends.len() == apart {
                self.operator(operator, other, self.width())
            } else {
                self.spelled_out(form)
            }
        })
    }

    /// A term for a form in which something has cancelled or merged.
    fn spelled_out(self, form: &Linear) -> Self {
        let width = self.width();
        form.addends.iter().fold(self.terms.constant(form.constant.clone()), |sum, (id, factor)| {
            let addend = self.terms.term(*id);
            if factor.is_negative() {
                sum.operator(Operator::Sub, addend.scaled(&factor.neg()), width)
            } else if sum.is_never() {
                addend.scaled(factor)
            } else {
                sum.operator(Operator::Add, addend.scaled(factor), width)
            }
        })
    }

    /// The term that has this form. `build` makes it if there is none yet.
    fn with_form(self, form: Linear, build: impl FnOnce(&Linear) -> Self) -> Self {
        match &form.addends[..] {
            [] => return self.terms.constant(form.constant),
            [(id, factor)] if factor.is_one() && form.constant.is_zero() => {
                return self.terms.term(*id);
            }
            _ => {}
        }
        if let Some(&id) = self.terms.sums.borrow().terms.get(&form) {
            return self.terms.term(id);
        }
        let term = build(&form);
        if form.addends.len() <= MAX_ADDENDS {
            self.terms
                .budget
                .spend(12 + form.addends.len() as u64 * u64::from(8 + self.width() / 32));
            let mut sums = self.terms.sums.borrow_mut();
            sums.terms.insert(form.clone(), term.id);
            sums.forms.entry(term.id).or_insert(form);
        }
        term
    }

    fn linear(self) -> Linear {
        let width = self.width();
        self.terms.budget.spend(u64::from(1 + width / 64));
        if let Some(constant) = self.as_constant() {
            return Linear { addends: Vec::new(), constant };
        }
        self.terms.sums.borrow().forms.get(&self.id).cloned().unwrap_or_else(|| Linear {
            addends: vec![(self.id, ApInt::new(width, 1))],
            constant: ApInt::zero(width),
        })
    }

    fn negated_linear(self) -> Linear {
        self.linear().times(&ApInt::all_ones(self.width()))
    }
}

fn is_power_of_two(value: &ApInt) -> bool {
    !value.is_zero() && value.leading_zeros() + value.trailing_zeros() + 1 == value.width()
}
