//! Decides whether a condition can hold: terms become gates, and gates become clauses.
//!
//! The result of an uninterpreted function starts as free bits. Two applications are tied together
//! only once a model gives them equal arguments and different results. Costly operations are
//! [`deferred`] in the same way.

mod clauses;
mod deferred;
mod gates;
mod lazy;
mod words;

use irpad_ir::ApInt;
use rustc_hash::FxHashMap;

use super::budget::Result;
use super::term::{Addends, Model, Node, Operator, Term, Terms};
use clauses::Clauses;
use deferred::{Deferred, is_deferred};
use gates::{Circuit, Wire};
pub use lazy::LazySolver;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precision {
    /// Takes what is read, called or [a detail](Term::as_detail) for free bits. So only the lack of
    /// a model is to be believed.
    Rough,
    Exact,
}

pub struct Solver<'t> {
    terms: &'t Terms,
    precision: Precision,
    circuit: Circuit<'t>,
    clauses: Clauses,
    words: FxHashMap<Term<'t>, Vec<Wire>>,
    variables: Vec<Term<'t>>,
    /// The first sum that had these addends.
    sums: FxHashMap<Addends, Term<'t>>,
    /// Of uninterpreted functions and of floating-point operations.
    applications: Vec<Term<'t>>,
    deferred: Vec<Deferred<'t>>,
    deferred_words: FxHashMap<Node<Vec<Wire>>, Vec<Wire>>,
    is_in_lemma: bool,
    required: Vec<Term<'t>>,
}

impl<'t> Solver<'t> {
    pub fn new(terms: &'t Terms, precision: Precision) -> Self {
        Self {
            terms,
            precision,
            circuit: Circuit::new(&terms.budget),
            clauses: Clauses::new(),
            words: FxHashMap::default(),
            variables: Vec::new(),
            sums: FxHashMap::default(),
            applications: Vec::new(),
            deferred: Vec::new(),
            deferred_words: FxHashMap::default(),
            is_in_lemma: false,
            required: Vec::new(),
        }
    }

    pub fn require(&mut self, condition: Term<'t>) -> Result<()> {
        self.required.push(condition);
        self.assert(condition)
    }

    /// A model of all that is required, and of `assumed`.
    pub fn solve(&mut self, assumed: Term<'t>) -> Result<Option<Model<'t>>> {
        let wire = self.blast(assumed)?;
        while self.clauses.solve(&self.circuit, wire)? {
            let values = self.clauses.values(&self.circuit);
            if self.tie_applications(&values)? || self.tie_arithmetic(&values)? {
                continue;
            }
            let (wrong, mut model) = (self.wrong_results(&values)?, self.model(&values));
            // The inputs may do even so, since a model works the true results out.
            let all = self.terms.all(self.required.iter().copied()) & assumed;
            if wrong.is_empty() || model.evaluate(all)?.is_always() {
                return Ok(Some(model));
            }
            self.refine(&wrong)?;
        }
        Ok(None)
    }

    fn assert(&mut self, condition: Term<'t>) -> Result<()> {
        let wire = self.blast(condition)?;
        self.clauses.require(&self.circuit, wire)
    }

    /// Whether any function had two results for one argument.
    fn tie_applications(&mut self, values: &[bool]) -> Result<bool> {
        let mut first_with = FxHashMap::default();
        let mut tied = false;
        let argument = |term: Term<'t>| term.node().operands().next().expect("an application");
        for &this in &self.applications {
            self.terms.budget.charge(u64::from(2 + argument(this).width() / 16))?;
            let bits = |term| read(&self.words[&term], values);
            let first = *first_with.entry(this.node().map(bits)).or_insert(this);
            if bits(first) != bits(this) {
                let mut equal = |x, y| self.circuit.equal(&self.words[&x], &self.words[&y]);
                let (arguments, results) =
                    (equal(argument(first), argument(this)), equal(first, this));
                let congruent = self.circuit.or(!arguments, results);
                self.clauses.require(&self.circuit, congruent)?;
                tied = true;
            }
        }
        Ok(tied)
    }

    fn model(&self, values: &[bool]) -> Model<'t> {
        let mut model = Model::default();
        for &variable in &self.variables {
            model.assign(variable, self.value(variable, values));
        }
        for &result in &self.applications {
            if let Node::Apply(function, argument) = result.node() {
                model.define(function, self.value(argument, values), self.value(result, values));
            }
        }
        model
    }

    /// What the wires of a term carry, as a constant term.
    fn value(&self, term: Term<'t>, values: &[bool]) -> Term<'t> {
        let bits = read(&self.words[&term], values);
        self.terms.join(bits.chunks(64).map(|bits| {
            let word = bits.iter().rev().fold(0, |word, &bit| word << 1 | u64::from(bit));
            self.terms.constant(ApInt::new(bits.len() as u32, word))
        }))
    }

    fn blast(&mut self, condition: Term<'t>) -> Result<Wire> {
        let mut pending = vec![condition];
        while let Some(&term) = pending.last() {
            if self.words.contains_key(&term) {
                pending.pop();
                continue;
            }
            if self.precision == Precision::Rough
                && (term.is_detail() || matches!(term.node(), Node::Apply(..)))
            {
                let word = self.free_word(term);
                self.words.insert(term, word);
                continue;
            }
            let waiting = pending.len();
            pending.extend(term.node().operands().filter(|it| !self.words.contains_key(it)));
            if pending.len() == waiting {
                self.terms.budget.charge(u64::from(6 + term.width() / 2))?;
                let word = self.word(term)?;
                self.words.insert(term, word);
                self.tie_to_neighbour(term)?;
            }
        }
        Ok(self.words[&condition][0])
    }

    /// Two sums that are a constant apart may be grouped differently, as addresses often are. The
    /// solver is told of the distance, which it would take long to find.
    fn tie_to_neighbour(&mut self, sum: Term<'t>) -> Result<()> {
        let Some(addends) = sum.addends() else { return Ok(()) };
        let first = *self.sums.entry(addends).or_insert(sum);
        let Some(distance) = sum.distance_from(first).filter(|_| first != sum) else {
            return Ok(());
        };
        let distance = self.word(self.terms.constant(distance))?;
        let moved = self.circuit.operate(Operator::Add, &self.words[&first], &distance)?;
        let is_there = self.circuit.equal(&moved, &self.words[&sum]);
        self.clauses.require(&self.circuit, is_there)
    }

    fn free_word(&mut self, term: Term<'t>) -> Vec<Wire> {
        self.variables.push(term);
        (0..term.width()).map(|_| self.circuit.input()).collect()
    }

    /// The wires of a term whose operands have theirs.
    fn word(&mut self, term: Term<'t>) -> Result<Vec<Wire>> {
        if matches!(term.node(), Node::Apply(..) | Node::Ieee(..)) {
            self.applications.push(term);
        }
        if is_deferred(term) {
            return Ok(self.defer(term));
        }
        let Self { circuit, words, .. } = self;
        let bits = 0..term.width();
        Ok(match term.node() {
            Node::Constant(value) => {
                let word = |start| value.extract(start, 64.min(value.width() - start)).low_word();
                let words: Vec<u64> = bits.clone().step_by(64).map(word).collect();
                let is_set = |bit: u32| words[bit as usize / 64] >> (bit % 64) & 1 == 1;
                bits.map(|bit| Wire::FALSE.negated_if(is_set(bit))).collect()
            }
            Node::Variable(_) => self.free_word(term),
            Node::Apply(..) | Node::Ieee(..) => bits.map(|_| circuit.input()).collect(),
            Node::Not(x) => words[&x].iter().map(|&wire| !wire).collect(),
            Node::Binary(operator, x, y) => circuit.operate(operator, &words[&x], &words[&y])?,
            Node::Select(condition, x, y) => {
                circuit.select_word(words[&condition][0], &words[&x], &words[&y])
            }
            Node::Extract(x, offset) => words[&x][offset as usize..][..bits.len()].to_vec(),
            Node::Concat(high, low) => [&words[&low][..], &words[&high]].concat(),
        })
    }
}

fn read(word: &[Wire], values: &[bool]) -> Vec<bool> {
    word.iter().map(|wire| values[wire.gate()] != wire.is_negated()).collect()
}
