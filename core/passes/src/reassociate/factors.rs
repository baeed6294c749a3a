//! Shortens a list of integer leaves: by what cancels, what repeats, and common factors.

use irpad_ir::BinaryOp::{Add, And, Mul, Or, Xor};
use irpad_ir::{Builder, Editor, Flags, Op, Value};

use super::rank::{Ranks, negated};
use super::tree::{Tree, inner_node};
use crate::DenseMap;
use crate::simplify::complemented;

/// How many common factors are taken out of one sum at a time.
const MAX_FACTORS: usize = 8;

fn counted(leaves: impl IntoIterator<Item = Value>) -> DenseMap<Value, i64> {
    let mut counts = DenseMap::default();
    leaves.into_iter().for_each(|leaf| *counts.entry(leaf).or_default() += 1);
    counts
}

impl Tree {
    pub fn simplify(&mut self, b: &mut Builder, ranks: &mut Ranks) {
        self.fold_constants(b);
        let before = self.leaves.clone();
        match self.op {
            And | Or | Xor => self.simplify_logic(b),
            Add => {
                self.cancel_terms(b);
                _ = (0..MAX_FACTORS).try_for_each(|_| self.take_out_factor(b, ranks));
            }
            Mul => self.square_factors(b),
            _ => {}
        }
        if self.leaves != before {
            self.flags = Flags::empty();
            if self.leaves.is_empty() {
                self.leaves.push(b.int(self.ty, 0));
            }
            self.sort(b, ranks);
            self.fold_constants(b);
        }
        // A negation that comes last can become the subtraction of the sum around it.
        let irpad_ir::Position::Before(root) = b.position else { return };
        let feeds_sum =
            super::tree::only_user(b, root).is_some_and(|it| b.op(it) == Op::Binary(Add));
        let is_negated = self
            .leaves
            .last()
            .and_then(|&it| b.int_or_splat(it))
            .is_some_and(|it| it.is_all_ones());
        if self.op == Mul && feeds_sum && is_negated && self.leaves.len() > 2 {
            self.leaves.rotate_right(1);
        }
    }

    fn simplify_logic(&mut self, b: &mut Builder) {
        let counts = counted(self.leaves.iter().copied());
        let has_both =
            |&leaf: &Value| complemented(b, leaf).is_some_and(|it| counts.contains_key(&it));
        self.leaves = if self.op != Xor && counts.keys().any(has_both) {
            vec![b.int(self.ty, if self.op == And { 0 } else { -1 })]
        } else {
            counts.into_iter().filter(|it| self.op != Xor || it.1 % 2 == 1).map(|it| it.0).collect()
        };
    }

    /// `x + -x` is 0, `x + ~x` is -1, and `x + x` is `x * 2`.
    fn cancel_terms(&mut self, b: &mut Builder) {
        let mut counts = counted(self.leaves.iter().copied());
        let mut complements = 0;
        for index in 0..counts.len() {
            let (&leaf, &count) = counts.get_index(index).expect("an entry");
            let Some(other) =
                negated(b, leaf).or(complemented(b, leaf)).and_then(|it| counts.get_mut(&it))
            else {
                continue;
            };
            let pairs = count.min(*other);
            *other -= pairs;
            counts[index] -= pairs;
            complements += if negated(b, leaf).is_none() { pairs } else { 0 };
        }
        self.leaves.clear();
        for (leaf, count) in counts.into_iter().filter(|it| it.1 > 0) {
            let times = b.int(self.ty, count);
            let term = if count == 1 { leaf } else { b.binary(Mul, leaf, times) };
            self.leaves.push(term);
            self.spare.extend((count > 1).then_some(term));
        }
        if complements > 0 {
            self.leaves.push(b.int(self.ty, -complements));
        }
    }

    /// `a * b + a * c` is `a * (b + c)`, for the factor that most terms have.
    fn take_out_factor(&mut self, b: &mut Builder, ranks: &mut Ranks) -> Option<()> {
        let products: Vec<Option<Tree>> =
            self.leaves.iter().map(|&leaf| product(b, leaf)).collect();
        let mut factors = Vec::new();
        for product in products.iter().flatten() {
            for factor in counted(product.leaves.iter().copied()).into_keys() {
                factors.push(factor);
                factors.extend(magnitude(b, factor).filter(|it| !product.leaves.contains(it)));
            }
        }
        let is_worthwhile = |&(factor, count): &(Value, i64)| {
            count > 1 && !b.int_or_splat(factor).is_some_and(|it| it.is_one())
        };
        let (factor, _) =
            counted(factors).into_iter().rev().filter(is_worthwhile).max_by_key(|it| it.1)?;
        let mut inner = Self::of_leaves(Add, self.ty, Vec::new());
        for (leaf, product) in std::mem::take(&mut self.leaves).into_iter().zip(products) {
            match product.and_then(|product| product.without(b, ranks, factor)) {
                Some(rest) => inner.leaves.push(rest),
                None => self.leaves.push(leaf),
            }
        }
        self.spare.extend(&inner.leaves);
        inner.sort(b, ranks);
        inner.fold_constants(b);
        let sum = inner.build(b);
        let term = b.binary(Mul, sum, factor);
        self.leaves.push(term);
        self.spare.push(term);
        Some(())
    }

    /// This product divided by `factor`, if it has that or its negation.
    fn without(mut self, b: &mut Builder, ranks: &mut Ranks, factor: Value) -> Option<Value> {
        let exact = self.leaves.iter().position(|&leaf| leaf == factor);
        let place = exact
            .or_else(|| self.leaves.iter().position(|&it| magnitude(b, it) == Some(factor)))?;
        self.leaves.remove(place);
        self.flags = Flags::empty();
        self.sort(b, ranks);
        let (rest, zero) = (self.build(b), b.int(self.ty, 0));
        Some(if exact.is_some() { rest } else { b.binary(irpad_ir::BinaryOp::Sub, zero, rest) })
    }

    /// `x * x * y * y` is `t * t` with `t = x * y`. That pays from four factors on.
    fn square_factors(&mut self, b: &mut Builder) {
        let counts = counted(self.leaves.iter().copied());
        if counts.values().map(|count| count / 2).sum::<i64>() < 2 {
            return;
        }
        let repeated = |times: fn(i64) -> i64| {
            counts.iter().flat_map(move |(&leaf, &count)| (0..times(count)).map(move |_| leaf))
        };
        let mut half = Self::of_leaves(Mul, self.ty, repeated(|count| count / 2).collect());
        half.square_factors(b);
        let half = half.build(b);
        let square = b.binary(Mul, half, half);
        self.leaves = repeated(|count| count % 2).chain([square]).collect();
        self.spare.push(square);
    }
}

/// A product that only the sum uses, or that was just made for it.
fn product(f: &mut Editor, leaf: Value) -> Option<Tree> {
    let inst = leaf.as_inst().filter(|&inst| f.op(inst) == Op::Binary(Mul))?;
    (!f.is_used(leaf) || inner_node(f, leaf, Mul).is_some()).then(|| Tree::of(f, Mul, inst))
}

/// Of a negative constant.
fn magnitude(f: &mut Editor, value: Value) -> Option<Value> {
    let int = f.int_or_splat(value).filter(|it| it.is_negative() && !it.neg().is_negative())?;
    Some(f.module.const_shaped(f.type_of(value), int.neg()).into())
}
