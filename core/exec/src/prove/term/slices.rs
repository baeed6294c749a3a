//! Taking bits apart and putting them together. What is taken apart and put together again, as by
//! a store and a load, comes back as the same term.

use super::{Node, Operator, Term, Terms};

impl<'t> Terms {
    /// The concatenation of one or more parts, lowest first.
    pub fn join(&'t self, parts: impl IntoIterator<Item = Term<'t>>) -> Term<'t> {
        let mut pieces: Vec<Term> = Vec::new();
        for piece in parts.into_iter().flat_map(Term::pieces) {
            if let Some(last) = pieces.last_mut()
                && let Some(fused) = last.fused_below(piece)
            {
                *last = fused;
            } else {
                pieces.push(piece);
            }
        }
        let concat = |low: Term<'t>, high: Term<'t>| {
            self.intern(Node::Concat(high, low), high.width() + low.width())
        };
        pieces.into_iter().reduce(concat).expect("a term has at least one bit")
    }
}

impl Term<'_> {
    pub fn extract(self, offset: u32, width: u32) -> Self {
        debug_assert!(width > 0 && offset + width <= self.width());
        if width == self.width() {
            return self;
        }
        let mut start = 0;
        self.terms.join(self.pieces().into_iter().filter_map(|piece| {
            let (from, to) = (offset.max(start), (offset + width).min(start + piece.width()));
            let part = (from < to).then(|| piece.extract_from_piece(from - start, to - from));
            start += piece.width();
            part
        }))
    }

    pub fn bit(self, index: u32) -> Self {
        self.extract(index, 1)
    }

    pub fn sign(self) -> Self {
        self.bit(self.width() - 1)
    }

    /// Truncates or zero-extends.
    pub fn resize(self, width: u32) -> Self {
        match width.checked_sub(self.width()) {
            None | Some(0) => self.truncated(width),
            Some(added) => self.terms.join([self, self.terms.int(added, 0)]),
        }
    }

    /// Truncates or sign-extends.
    pub fn resize_signed(self, width: u32) -> Self {
        match width.checked_sub(self.width()) {
            None | Some(0) => self.truncated(width),
            Some(added) => self.terms.join([self, self.sign().spread(added)]),
        }
    }

    /// An added constant stays outside, where a sum of the result can see it.
    fn truncated(self, width: u32) -> Self {
        match self.node() {
            Node::Binary(Operator::Add, x, y) if y.is_constant() && width < self.width() => {
                x.extract(0, width) + y.extract(0, width)
            }
            _ => self.extract(0, width),
        }
    }

    /// A condition in each of `width` bits.
    pub fn spread(self, width: u32) -> Self {
        self.select(self.terms.ones(width), self.terms.int(width, 0))
    }

    /// The condition that it is a [`spread`](Self::spread) of.
    pub fn as_spread(self) -> Option<Self> {
        match self.node() {
            Node::Select(condition, x, y) if x.is_always() && y.is_never() => Some(condition),
            Node::Select(condition, x, y) if x.is_never() && y.is_always() => Some(!condition),
            _ => (self.is_always() || self.is_never()).then(|| self.bit(0)),
        }
    }

    /// The same groups of `unit` bits in the opposite order.
    pub fn reversed(self, unit: u32) -> Self {
        let offsets = (0..self.width() / unit).rev().map(|index| index * unit);
        self.terms.join(offsets.map(|offset| self.extract(offset, unit)))
    }

    /// The constants that a small tree of selections may give.
    pub fn constant_cases(self) -> Vec<Self> {
        const MAX_NODES: usize = 32;
        let (mut cases, mut pending) = (Vec::new(), vec![self]);
        for _ in 0..MAX_NODES {
            let Some(term) = pending.pop() else { break };
            match term.node() {
                Node::Select(_, x, y) => pending.extend([x, y]),
                Node::Constant(_) if !cases.contains(&term) => cases.push(term),
                _ => {}
            }
        }
        cases
    }

    /// Itself and some of the terms that it is made of, nearest first.
    pub fn nearest_parts(self) -> Vec<Self> {
        const MAX_PARTS: usize = 64;
        let (mut parts, mut next) = (vec![self], 0);
        while let Some(part) = parts.get(next).filter(|_| parts.len() < MAX_PARTS) {
            parts.extend(part.node().operands());
            next += 1;
        }
        parts
    }

    /// What it is a concatenation of, lowest first.
    pub(super) fn pieces(self) -> Vec<Self> {
        let (mut pieces, mut rest) = (Vec::new(), self);
        while let Node::Concat(high, low) = rest.node() {
            pieces.push(high);
            rest = low;
        }
        pieces.push(rest);
        pieces.reverse();
        self.terms.budget.spend(pieces.len() as u64 / 4);
        pieces
    }

    fn extract_from_piece(self, offset: u32, width: u32) -> Self {
        match self.node() {
            _ if width == self.width() => self,
            Node::Constant(value) => self.terms.constant(value.extract(offset, width)),
            Node::Extract(whole, start) => whole.extract_from_piece(start + offset, width),
            Node::Select(condition, x, y) if x.is_constant() && y.is_constant() => {
                condition.select(x.extract(offset, width), y.extract(offset, width))
            }
            _ => self.terms.intern(Node::Extract(self, offset), width),
        }
    }

    /// One piece that is `high` above this one.
    fn fused_below(self, high: Self) -> Option<Self> {
        let width = self.width() + high.width();
        match (self.node(), high.node()) {
            (Node::Constant(low), Node::Constant(high)) => {
                let fused = high.resize(width).shl(low.width()).or(&low.resize(width));
                Some(self.terms.constant(fused))
            }
            (Node::Select(..), Node::Select(..))
                if self.as_spread().is_some() && self.as_spread() == high.as_spread() =>
            {
                self.as_spread().map(|condition| condition.spread(width))
            }
            (Node::Extract(whole, start), Node::Extract(other, next))
                if whole == other && start + self.width() == next =>
            {
                Some(whole.extract_from_piece(start, width))
            }
            _ => None,
        }
    }
}
