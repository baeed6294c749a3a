//! How much work is left.

use std::cell::Cell;
use std::rc::Rc;

use crate::Obstacle;

pub type Result<T> = std::result::Result<T, Obstacle>;

pub fn unmodelled<T>(what: impl std::fmt::Display) -> Result<T> {
    Err(Obstacle::NotModelled(what.to_string()))
}

/// A step takes about as long as one propagation in the SAT solver. Whatever allocates is charged
/// at least one step for every ten bytes or so, which is how the budget bounds memory. What a clone
/// spends is gone from the original too.
#[derive(Clone)]
pub struct Budget {
    limit: Cell<u64>,
    spent: Rc<Cell<u64>>,
}

impl Budget {
    pub fn new(limit: u64) -> Self {
        Self { limit: limit.into(), spent: Rc::default() }
    }

    pub fn spend(&self, steps: u64) {
        self.spent.set(self.spent.get().saturating_add(steps));
    }

    pub fn left(&self) -> u64 {
        self.limit.get().saturating_sub(self.spent.get())
    }

    /// Does some work on no more than these steps.
    pub fn within<T>(&self, steps: u64, work: impl FnOnce() -> T) -> T {
        let limit = self.limit.replace(self.limit.get() - self.left().saturating_sub(steps));
        let outcome = work();
        self.limit.set(limit);
        outcome
    }

    /// Gives up all but this share of the whole.
    pub fn keep_one_in(&self, parts: u64) {
        self.spend(self.left().saturating_sub(self.limit.get() / parts));
    }

    pub fn check(&self) -> Result<()> {
        match self.left() {
            0 => Err(Obstacle::Budget(self.limit.get())),
            _ => Ok(()),
        }
    }

    pub fn charge(&self, steps: u64) -> Result<()> {
        self.spend(steps);
        self.check()
    }
}
