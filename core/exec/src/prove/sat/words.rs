//! Circuits for the operators of terms. A word is its wires, lowest first.

use super::gates::{Circuit, Wire};
use crate::prove::budget::Result;
use crate::prove::term::Operator;

impl Circuit<'_> {
    pub fn operate(&mut self, operator: Operator, x: &[Wire], y: &[Wire]) -> Result<Vec<Wire>> {
        let pairs = x.iter().zip(y);
        Ok(match operator {
            Operator::And => pairs.map(|(&a, &b)| self.and(a, b)).collect(),
            Operator::Xor => pairs.map(|(&a, &b)| self.xor(a, b)).collect(),
            Operator::Add => self.add(x, y, Wire::FALSE).0,
            Operator::Sub => self.subtract(x, y).0,
            Operator::Mul => self.multiply(x, y)?,
            Operator::UDiv => self.divide(x, y)?.0,
            Operator::URem => self.divide(x, y)?.1,
            Operator::Shl => {
                let reversed: Vec<Wire> = x.iter().rev().copied().collect();
                self.shift_down(reversed, y, Wire::FALSE).into_iter().rev().collect()
            }
            Operator::LShr => self.shift_down(x.to_vec(), y, Wire::FALSE),
            Operator::AShr => self.shift_down(x.to_vec(), y, x[x.len() - 1]),
            Operator::Equal => vec![self.equal(x, y)],
            Operator::Below => {
                vec![pairs.fold(Wire::FALSE, |below, (&a, &b)| self.majority(!a, b, below))]
            }
        })
    }

    pub fn select_word(&mut self, condition: Wire, x: &[Wire], y: &[Wire]) -> Vec<Wire> {
        x.iter().zip(y).map(|(&a, &b)| self.select(condition, a, b)).collect()
    }

    pub fn equal(&mut self, x: &[Wire], y: &[Wire]) -> Wire {
        x.iter().zip(y).fold(Wire::TRUE, |equal, (&a, &b)| {
            let differs = self.xor(a, b);
            self.and(equal, !differs)
        })
    }

    /// The sum, and the carry out of it.
    fn add(&mut self, x: &[Wire], y: &[Wire], mut carry: Wire) -> (Vec<Wire>, Wire) {
        let sum = x.iter().zip(y).map(|(&a, &b)| {
            let half = self.xor(a, b);
            let bit = self.xor(half, carry);
            carry = self.majority(a, b, carry);
            bit
        });
        (sum.collect(), carry)
    }

    /// The difference, and whether `x` is at least `y`.
    fn subtract(&mut self, x: &[Wire], y: &[Wire]) -> (Vec<Wire>, Wire) {
        let inverted: Vec<Wire> = y.iter().map(|&wire| !wire).collect();
        self.add(x, &inverted, Wire::TRUE)
    }

    fn multiply(&mut self, x: &[Wire], y: &[Wire]) -> Result<Vec<Wire>> {
        // One order for both ways to write it, with a row for each bit of a constant.
        let rank = |word: &[Wire]| word.iter().all(|&wire| wire <= Wire::TRUE);
        let (x, y) = if (rank(x), x) <= (rank(y), y) { (x, y) } else { (y, x) };
        let mut product = vec![Wire::FALSE; x.len()];
        for (place, &bit) in y.iter().enumerate().filter(|&(_, &bit)| bit != Wire::FALSE) {
            self.budget.charge(x.len() as u64 / 2)?;
            let row: Vec<Wire> = x[..x.len() - place].iter().map(|&a| self.and(a, bit)).collect();
            let (sum, _) = self.add(&product[place..], &row, Wire::FALSE);
            product[place..].copy_from_slice(&sum);
        }
        Ok(product)
    }

    /// Long division. After `n` steps the remainder has only `n` bits.
    fn divide(&mut self, x: &[Wire], y: &[Wire]) -> Result<(Vec<Wire>, Vec<Wire>)> {
        let mut is_longer = vec![Wire::FALSE; y.len() + 1];
        for place in (0..y.len()).rev() {
            is_longer[place] = self.or(is_longer[place + 1], y[place]);
        }
        let (mut quotient, mut remainder) = (x.to_vec(), Vec::new());
        for place in (0..x.len()).rev() {
            self.budget.charge(x.len() as u64 / 2)?;
            remainder.insert(0, x[place]);
            let (difference, is_enough) = self.subtract(&remainder, &y[..remainder.len()]);
            quotient[place] = self.and(is_enough, !is_longer[remainder.len()]);
            remainder = self.select_word(quotient[place], &difference, &remainder);
        }
        Ok((quotient, remainder))
    }

    /// The short distances come first, as they do when a shift is done chunk by chunk.
    fn shift_down(&mut self, mut word: Vec<Wire>, amount: &[Wire], fill: Wire) -> Vec<Wire> {
        for (stage, &moves) in amount.iter().enumerate() {
            for place in 0..word.len() {
                let moved = word.get(place + (1 << stage)).copied().unwrap_or(fill);
                word[place] = self.select(moves, moved, word[place]);
            }
        }
        word
    }
}
