//! A hash-consed circuit. Words that are computed alike come out as the same wires, however the
//! terms cut them up, and then the solver has nothing to do.

use std::ops::Not;

use rustc_hash::FxHashMap;

use crate::prove::budget::Budget;

const NEW_GATE_STEPS: u64 = 3;

/// The output of a gate, or its negation.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Wire(u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Gate {
    False,
    Input,
    And(Wire, Wire),
    Xor(Wire, Wire),
    Select(Wire, Wire, Wire),
    Majority(Wire, Wire, Wire),
}

pub struct Circuit<'b> {
    pub budget: &'b Budget,
    gates: Vec<Gate>,
    wires: FxHashMap<Gate, Wire>,
}

impl Wire {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub fn gate(self) -> usize {
        (self.0 >> 1) as usize
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn negated_if(self, negate: bool) -> Self {
        Self(self.0 ^ u32::from(negate))
    }

    fn plain(self) -> Self {
        Self(self.0 & !1)
    }
}

impl Not for Wire {
    type Output = Self;

    fn not(self) -> Self {
        self.negated_if(true)
    }
}

impl Gate {
    pub fn inputs(self) -> impl Iterator<Item = Wire> {
        let (wires, count) = match self {
            Self::False | Self::Input => ([Wire::FALSE; 3], 0),
            Self::And(a, b) | Self::Xor(a, b) => ([a, b, b], 2),
            Self::Select(a, b, c) | Self::Majority(a, b, c) => ([a, b, c], 3),
        };
        wires.into_iter().take(count)
    }
}

impl<'b> Circuit<'b> {
    pub fn new(budget: &'b Budget) -> Self {
        Self { budget, gates: vec![Gate::False], wires: FxHashMap::default() }
    }

    pub fn gates(&self) -> &[Gate] {
        &self.gates
    }

    pub fn input(&mut self) -> Wire {
        self.push(Gate::Input)
    }

    pub fn and(&mut self, a: Wire, b: Wire) -> Wire {
        match (a.min(b), a.max(b)) {
            (Wire::FALSE, _) => Wire::FALSE,
            (Wire::TRUE, b) => b,
            (a, b) if a == b => a,
            (a, b) if a == !b => Wire::FALSE,
            (a, b) => self.intern(Gate::And(a, b)),
        }
    }

    pub fn or(&mut self, a: Wire, b: Wire) -> Wire {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Wire, b: Wire) -> Wire {
        let plain = match (a.min(b).plain(), a.max(b).plain()) {
            (Wire::FALSE, b) => b,
            (a, b) if a == b => Wire::FALSE,
            (a, b) => self.intern(Gate::Xor(a, b)),
        };
        plain.negated_if(a.is_negated() != b.is_negated())
    }

    pub fn select(&mut self, condition: Wire, if_true: Wire, if_false: Wire) -> Wire {
        let (x, y) = if condition.is_negated() { (if_false, if_true) } else { (if_true, if_false) };
        let condition = condition.plain();
        match (x, y) {
            _ if condition == Wire::FALSE || x == y => y,
            (Wire::FALSE, _) => self.and(!condition, y),
            (Wire::TRUE, _) => self.or(condition, y),
            (_, Wire::FALSE) => self.and(condition, x),
            (_, Wire::TRUE) => self.or(!condition, x),
            _ if x == !y => self.xor(condition, y),
            _ => {
                let negate = x.is_negated();
                let gate = Gate::Select(condition, x.plain(), y.negated_if(negate));
                self.intern(gate).negated_if(negate)
            }
        }
    }

    pub fn majority(&mut self, a: Wire, b: Wire, c: Wire) -> Wire {
        let mut sorted = [a, b, c];
        sorted.sort_unstable();
        match sorted {
            [Wire::FALSE, b, c] => self.and(b, c),
            [Wire::TRUE, b, c] => self.or(b, c),
            [a, b, c] if a == b || b == c => b,
            [a, b, c] if a == !b => c,
            [a, b, c] if b == !c => a,
            [a, ..] => {
                let negate = a.is_negated();
                let [a, b, c] = sorted.map(|wire| wire.negated_if(negate));
                self.intern(Gate::Majority(a, b, c)).negated_if(negate)
            }
        }
    }

    fn intern(&mut self, gate: Gate) -> Wire {
        if let Some(&wire) = self.wires.get(&gate) {
            return wire;
        }
        let wire = self.push(gate);
        self.wires.insert(gate, wire);
        wire
    }

    fn push(&mut self, gate: Gate) -> Wire {
        self.budget.spend(NEW_GATE_STEPS);
        self.gates.push(gate);
        Wire(2 * (self.gates.len() as u32 - 1))
    }
}
