//! Replacing variables in terms, and so evaluating them.

use irpad_ir::ApInt;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Function, Node, Operator, Term};
use crate::prove::budget::Result;

/// Replaces some terms by others, and simplifies what is made of them.
pub struct Substitution<'t>(FxHashMap<Term<'t>, Term<'t>>);

/// A value for each variable and each function. What it does not list is zero.
#[derive(Default)]
pub struct Model<'t> {
    values: FxHashMap<Term<'t>, Term<'t>>,
    results: FxHashMap<(Function, Term<'t>), Term<'t>>,
    arguments: FxHashMap<Function, Vec<Term<'t>>>,
}

impl<'t> Substitution<'t> {
    pub fn new(pairs: impl IntoIterator<Item = (Term<'t>, Term<'t>)>) -> Self {
        Self(pairs.into_iter().collect())
    }

    pub fn apply(&mut self, term: Term<'t>) -> Result<Term<'t>> {
        let step =
            |term: Term<'t>, node| if node == term.node() { term } else { term.rebuilt(node) };
        rewrite(term, &mut self.0, step)
    }
}

impl<'t> Model<'t> {
    pub fn assign(&mut self, variable: Term<'t>, value: Term<'t>) {
        self.values.insert(variable, value);
    }

    pub fn define(&mut self, function: Function, argument: Term<'t>, result: Term<'t>) {
        if self.results.insert((function, argument), result).is_none() {
            self.arguments.entry(function).or_default().push(argument);
        }
    }

    /// The value of a term, as a constant term.
    pub fn evaluate(&mut self, term: Term<'t>) -> Result<Term<'t>> {
        let Self { values, results, .. } = self;
        rewrite(term, values, |term, node| match node {
            Node::Variable(_) => term.like(0),
            Node::Apply(function, argument) => {
                results.get(&(function, argument)).copied().unwrap_or_else(|| term.like(0))
            }
            _ => term.rebuilt(node),
        })
    }

    pub fn value(&mut self, term: Term<'t>) -> Result<ApInt> {
        Ok(self.evaluate(term)?.as_constant().expect("operations on constants fold"))
    }

    /// What is left of a term when all but the `free` variables have their values.
    pub fn specialise(&self, term: Term<'t>, free: &FxHashSet<Term<'t>>) -> Result<Term<'t>> {
        rewrite(term, &mut FxHashMap::default(), |term, node| match node {
            Node::Variable(_) if free.contains(&term) => term,
            Node::Variable(_) => self.values.get(&term).copied().unwrap_or_else(|| term.like(0)),
            Node::Apply(function, argument) => {
                let listed = self.arguments.get(&function).into_iter().flatten();
                listed.fold(term.like(0), |otherwise, &listed| {
                    argument.equals(listed).select(self.results[&(function, listed)], otherwise)
                })
            }
            _ => term.rebuilt(node),
        })
    }
}

/// Rewrites from the leaves up. `step` gets each term, and its node with the operands rewritten.
fn rewrite<'t>(
    root: Term<'t>,
    done: &mut FxHashMap<Term<'t>, Term<'t>>,
    step: impl Fn(Term<'t>, Node<Term<'t>>) -> Term<'t>,
) -> Result<Term<'t>> {
    let mut pending = vec![root];
    while let Some(&term) = pending.last() {
        root.terms.budget.charge(2)?;
        if done.contains_key(&term) {
            pending.pop();
            continue;
        }
        let (node, waiting) = (term.node(), pending.len());
        pending.extend(node.operands().filter(|operand| !done.contains_key(operand)));
        if pending.len() == waiting {
            let rewritten = step(term, node.map(|operand| done[&operand]));
            done.insert(term, rewritten);
        }
    }
    Ok(done[&root])
}

impl Term<'_> {
    /// The same operation on other operands.
    pub fn rebuilt(self, node: Node<Self>) -> Self {
        match node {
            Node::Constant(_) | Node::Variable(_) | Node::Apply(..) => {
                self.terms.intern(node, self.width())
            }
            Node::Ieee(operation, argument) => self.terms.ieee_node(operation, argument),
            Node::Not(x) => !x,
            Node::Select(condition, x, y) => condition.select(x, y),
            Node::Extract(x, offset) => x.extract(offset, self.width()),
            Node::Concat(high, low) => self.terms.join([low, high]),
            Node::Binary(operator, x, y) => match operator {
                Operator::And => x & y,
                Operator::Xor => x ^ y,
                Operator::Add => x + y,
                Operator::Sub => x - y,
                Operator::Mul => x * y,
                Operator::UDiv => x.udiv(y),
                Operator::URem => x.urem(y),
                Operator::Shl | Operator::LShr | Operator::AShr => x.shift(operator, y),
                Operator::Equal => x.equals(y),
                Operator::Below => x.below(y),
            },
        }
    }
}
