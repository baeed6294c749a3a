//! Bit-vector terms. They are simplified as they are made and hash-consed, so `==` on two terms
//! says that they are the same formula. A condition is a term of one bit.

mod arithmetic;
mod ieee;
mod lemmas;
mod logic;
mod rewrite;
mod samples;
mod slices;
mod softfloat;
#[cfg(test)]
mod tests;
mod word;

use std::cell::RefCell;
use std::hash::{Hash, Hasher};

use irpad_ir::ApInt;
use irpad_semantics::Ieee;
use rustc_hash::{FxHashMap, FxHashSet};

pub use arithmetic::Addends;
pub use lemmas::lemmas;
pub use rewrite::{Model, Substitution};
pub use samples::Samples;
pub use softfloat::circuit;

use super::budget::Budget;
use arithmetic::Sums;

const NEW_TERM_STEPS: u64 = 12;

pub struct Terms {
    pub budget: Budget,
    store: RefCell<Store>,
    sums: RefCell<Sums>,
}

#[derive(Default)]
struct Store {
    nodes: Vec<Node<Id>>,
    indices: FxHashMap<(Node<Id>, u32), u32>,
    functions: FxHashMap<(String, u32, u32), Function>,
    /// What each float would be without the choice of a NaN.
    numbers: FxHashMap<Id, Id>,
    /// An operation and operands that gave each float, before signs were taken out.
    arithmetic: FxHashMap<Id, (Ieee, Vec<Id>)>,
    details: FxHashSet<Id>,
}

#[derive(Clone, Copy)]
pub struct Term<'t> {
    pub terms: &'t Terms,
    id: Id,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Id {
    index: u32,
    width: u32,
}

/// A function of which nothing is known, except that equal arguments give equal results.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Function(u32);

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Node<T> {
    Constant(ApInt),
    Variable(u32),
    Apply(Function, T),
    /// With the operands side by side.
    Ieee(Ieee, T),
    Not(T),
    Binary(Operator, T, T),
    Select(T, T, T),
    /// The bits from this offset up.
    Extract(T, u32),
    /// The high part, which is never a `Concat`, and the low part.
    Concat(T, T),
}

/// All are total. A quotient by zero is all ones, a remainder by zero is the dividend, and a
/// shift's amount has just enough bits to count the positions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operator {
    And,
    Xor,
    Add,
    Sub,
    Mul,
    UDiv,
    URem,
    Shl,
    LShr,
    AShr,
    Equal,
    Below,
}

impl<'t> Terms {
    pub fn new(budget: Budget) -> Self {
        Self { budget, store: RefCell::default(), sums: RefCell::default() }
    }

    pub fn constant(&'t self, value: ApInt) -> Term<'t> {
        let width = value.width();
        self.budget.spend(u64::from(width / 32));
        self.intern(Node::Constant(value), width)
    }

    pub fn int(&'t self, width: u32, value: u64) -> Term<'t> {
        self.constant(ApInt::new(width, value))
    }

    pub fn ones(&'t self, width: u32) -> Term<'t> {
        self.constant(ApInt::all_ones(width))
    }

    pub fn bool(&'t self, value: bool) -> Term<'t> {
        self.int(1, value.into())
    }

    pub fn variable(&'t self, width: u32) -> Term<'t> {
        let unused = self.store.borrow().nodes.len() as u32;
        self.intern(Node::Variable(unused), width)
    }

    /// An uninterpreted function of one or more arguments. Its name and widths identify it.
    pub fn apply(&'t self, name: &str, arguments: &[Term<'t>], width: u32) -> Term<'t> {
        let argument = self.join(arguments.iter().copied());
        self.budget.spend(2 + name.len() as u64 / 8);
        let function = {
            let functions = &mut self.store.borrow_mut().functions;
            let unused = Function(functions.len() as u32);
            *functions.entry((name.to_owned(), argument.width(), width)).or_insert(unused)
        };
        self.intern(Node::Apply(function, argument), width)
    }

    pub fn all(&'t self, conditions: impl IntoIterator<Item = Term<'t>>) -> Term<'t> {
        conditions.into_iter().fold(self.bool(true), |all, condition| all & condition)
    }

    pub fn any(&'t self, conditions: impl IntoIterator<Item = Term<'t>>) -> Term<'t> {
        conditions.into_iter().fold(self.bool(false), |any, condition| any | condition)
    }

    fn intern(&'t self, node: Node<Term<'t>>, width: u32) -> Term<'t> {
        self.budget.spend(1);
        let Store { nodes, indices, .. } = &mut *self.store.borrow_mut();
        let index =
            *indices.entry((node.map(|term| term.id), width)).or_insert_with_key(|(node, _)| {
                self.budget.spend(NEW_TERM_STEPS);
                nodes.push(node.clone());
                nodes.len() as u32 - 1
            });
        self.term(Id { index, width })
    }

    fn term(&'t self, id: Id) -> Term<'t> {
        Term { terms: self, id }
    }
}

impl<'t> Term<'t> {
    pub fn width(self) -> u32 {
        self.id.width
    }

    pub fn node(self) -> Node<Self> {
        self.terms.store.borrow().nodes[self.id.index as usize]
            .clone()
            .map(|id| self.terms.term(id))
    }

    pub fn as_constant(self) -> Option<ApInt> {
        if let Node::Constant(value) = self.node() { Some(value) } else { None }
    }

    pub fn as_u64(self) -> Option<u64> {
        self.as_constant()?.to_u64()
    }

    /// Whether it is the constant zero, which for a condition is false.
    pub fn is_never(self) -> bool {
        self.as_constant().is_some_and(|value| value.is_zero())
    }

    /// Whether it is the constant of all ones, which for a condition is true.
    pub fn is_always(self) -> bool {
        self.as_constant().is_some_and(|value| value.is_all_ones())
    }

    /// Marks arithmetic that is about bounds or overlap, and not the program's own. It is costly,
    /// and mostly the same in both functions, so a rough solver takes it for unknown bits.
    pub fn as_detail(self) -> Self {
        let inner = if let Node::Not(inner) = self.node() { inner } else { self };
        if !inner.is_constant() {
            self.terms.store.borrow_mut().details.insert(inner.id);
        }
        self
    }

    pub fn is_detail(self) -> bool {
        self.terms.store.borrow().details.contains(&self.id)
    }

    /// A constant of the same width.
    pub fn like(self, value: u64) -> Self {
        self.terms.int(self.width(), value)
    }

    fn operator(self, operator: Operator, other: Self, width: u32) -> Self {
        self.terms.intern(Node::Binary(operator, self, other), width)
    }

    /// The operands of a commutative operation in their one order: a constant comes last.
    pub fn ordered(self, other: Self) -> (Self, Self) {
        let rank = |term: Self| (term.as_constant().is_some(), term.id);
        if rank(self) <= rank(other) { (self, other) } else { (other, self) }
    }
}

impl<T: Copy> Node<T> {
    pub fn map<U>(self, change: impl Fn(T) -> U) -> Node<U> {
        match self {
            Self::Constant(value) => Node::Constant(value),
            Self::Variable(number) => Node::Variable(number),
            Self::Apply(function, x) => Node::Apply(function, change(x)),
            Self::Ieee(operation, x) => Node::Ieee(operation, change(x)),
            Self::Not(x) => Node::Not(change(x)),
            Self::Binary(operator, x, y) => Node::Binary(operator, change(x), change(y)),
            Self::Select(condition, x, y) => Node::Select(change(condition), change(x), change(y)),
            Self::Extract(x, offset) => Node::Extract(change(x), offset),
            Self::Concat(high, low) => Node::Concat(change(high), change(low)),
        }
    }

    pub fn operands(&self) -> impl Iterator<Item = T> + use<T> {
        let operands = match *self {
            Self::Constant(_) | Self::Variable(_) => [None; 3],
            Self::Apply(_, x) | Self::Ieee(_, x) | Self::Not(x) | Self::Extract(x, _) => {
                [Some(x), None, None]
            }
            Self::Binary(_, x, y) | Self::Concat(x, y) => [Some(x), Some(y), None],
            Self::Select(condition, x, y) => [Some(condition), Some(x), Some(y)],
        };
        operands.into_iter().flatten()
    }
}

impl PartialEq for Term<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Term<'_> {}

impl Hash for Term<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.index.hash(state);
    }
}
