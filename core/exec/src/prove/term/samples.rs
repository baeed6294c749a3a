//! The values of terms on a few made-up inputs: small numbers, and pointers that stay in bounds and
//! apart. They suggest which terms are equal, at a small part of the solver's cost, and prove nothing.

use std::array::from_fn;
use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Node, Operator, Term};
use crate::prove::budget::Result;

/// A set of trials, one in each bit.
type Trials = u16;

/// A term that is wider than this has a hash instead of its value.
type Sample = [u128; Trials::BITS as usize];

const SAMPLE_STEPS: u64 = 16;

#[derive(Default)]
pub struct Samples<'t>(FxHashMap<Term<'t>, Sample>);

impl<'t> Samples<'t> {
    pub const COUNT: u32 = Trials::BITS;

    fn where_equal(&mut self, x: Term<'t>, y: Term<'t>) -> Result<Trials> {
        self.work_out([x, y])?;
        let pairs = self.0[&x].iter().zip(&self.0[&y]).rev();
        Ok(pairs.fold(0, |trials, (x, y)| trials << 1 | Trials::from(x == y)))
    }

    /// In how many trials two terms agree, if they do in all that count. Where none counts, they
    /// must agree in a fair share.
    pub fn likeness(&mut self, x: Term<'t>, y: Term<'t>, counts: Term<'t>) -> Result<Option<u32>> {
        let agreed = self.where_equal(x, y)?;
        let is_alike = agreed != 0
            && match self.where_equal(counts, counts.like(1))? {
                0 => agreed.count_ones() >= Trials::BITS / 4,
                counting => counting & !agreed == 0,
            };
        Ok(is_alike.then_some(agreed.count_ones()))
    }

    fn work_out<const N: usize>(&mut self, terms: [Term<'t>; N]) -> Result<()> {
        let mut pending = terms.to_vec();
        while let Some(&term) = pending.last() {
            term.terms.budget.charge(1)?;
            if self.0.contains_key(&term) {
                pending.pop();
            } else if let Some(operand) = self.missing_operand(term) {
                pending.push(operand);
            } else {
                term.terms.budget.spend(SAMPLE_STEPS);
                let sample = self.sample(term).map(|value| value & mask(term.width()));
                self.0.insert(term, sample);
            }
        }
        Ok(())
    }

    /// An arm that no trial takes is not needed.
    fn missing_operand(&self, term: Term<'t>) -> Option<Term<'t>> {
        let is_missing = |it: &Term<'t>| !self.0.contains_key(it);
        match term.node() {
            _ if term.is_detail() => None,
            Node::Select(condition, x, y) if !is_missing(&condition) => {
                let taken = self.0[&condition].map(|it| if it == 1 { x } else { y });
                taken.into_iter().find(is_missing)
            }
            node => node.operands().find(is_missing),
        }
    }

    fn sample(&self, term: Term<'t>) -> Sample {
        let (of, node) = (|it: Term<'t>| &self.0[&it], term.node());
        match node {
            _ if term.is_detail() => from_fn(|_| 0),
            Node::Constant(value) => {
                let high = if value.width() > 64 { value.lshr(64).low_word() } else { 0 };
                from_fn(|_| u128::from(high) << 64 | u128::from(value.low_word()))
            }
            Node::Variable(number) => from_fn(|at| small((number, at))),
            // No callee halts or unwinds.
            Node::Apply(..) if term.width() == 1 => from_fn(|_| 0),
            Node::Apply(function, x) => from_fn(|at| small((function, of(x)[at], at))),
            Node::Select(condition, x, y) => {
                from_fn(|at| of(if of(condition)[at] == 1 { x } else { y })[at])
            }
            Node::Not(x) => of(x).map(|it| !it),
            Node::Extract(x, offset) if x.width() <= u128::BITS => of(x).map(|it| it >> offset),
            Node::Concat(high, low) if term.width() <= u128::BITS => {
                from_fn(|at| of(high)[at] << low.width() | of(low)[at])
            }
            Node::Binary(operator, x, y) if x.width() <= u128::BITS => {
                from_fn(|at| operate(operator, of(x)[at], of(y)[at], x.width()))
            }
            _ => from_fn(|at| hash(node.clone().map(|it| of(it)[at])).into()),
        }
    }
}

fn operate(operator: Operator, x: u128, y: u128, width: u32) -> u128 {
    let unused = u128::BITS - width;
    match operator {
        Operator::And => x & y,
        Operator::Xor => x ^ y,
        Operator::Add => x.wrapping_add(y),
        Operator::Sub => x.wrapping_sub(y),
        Operator::Mul => x.wrapping_mul(y),
        Operator::UDiv => x.checked_div(y).unwrap_or(u128::MAX),
        Operator::URem => x.checked_rem(y).unwrap_or(x),
        Operator::Shl => x << y,
        Operator::LShr => x >> y,
        Operator::AShr => ((x << unused) as i128 >> unused >> y) as u128,
        Operator::Equal => (x == y).into(),
        Operator::Below => (x < y).into(),
    }
}

fn mask(width: u32) -> u128 {
    u128::MAX >> u128::BITS.saturating_sub(width)
}

fn hash(key: impl Hash) -> u64 {
    FxBuildHasher.hash_one(key)
}

fn small(key: impl Hash) -> u128 {
    let hash = hash(key);
    ((hash ^ hash >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 60).into()
}
