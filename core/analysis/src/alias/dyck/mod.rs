//! dyck-aa: one points-to graph for the whole module, whatever the order of its instructions.
//!
//! Each pointer has a [`Cell`]: a class of objects and a byte offset in them. Pointers that flow
//! into one another share a cell, and then so do the pointers that are stored at equal offsets
//! from them. Offsets stand in for field numbers, so that no cast can make two fields one unseen.

mod calls;
mod classes;
mod constraints;

use irpad_ir::{FunctionView, GlobalId, Module, Value};
use rustc_hash::FxHashMap;

use super::{AliasResult, MemoryLocation};
use crate::pointer::underlying_object;
use classes::MAX_BYTES;
pub use classes::{Cell, Classes, Reach};

pub struct Dyck {
    pub classes: Classes,
    /// A constant belongs to no function.
    cells: FxHashMap<(Option<GlobalId>, Value), Cell>,
    globals: FxHashMap<GlobalId, Cell>,
}

impl Dyck {
    pub fn of(module: &Module) -> Self {
        let mut dyck = constraints::solve(module);
        dyck.classes.spread_reach();
        dyck
    }

    /// `None` for a pointer to nothing, and for a value that is newer than the analysis.
    pub fn cell(&self, function: GlobalId, pointer: Value) -> Option<Cell> {
        self.cells.get(&key(Some(function), pointer)).copied()
    }

    pub fn global_cell(&self, id: GlobalId) -> Option<Cell> {
        self.globals.get(&id).copied()
    }

    /// Never more than [`AliasResult::May`]: a class stands for many objects.
    pub fn alias(&self, f: FunctionView, a: MemoryLocation, b: MemoryLocation) -> AliasResult {
        let (Some((a, a_size)), Some((b, b_size))) = (self.place(f, a), self.place(f, b)) else {
            return AliasResult::May;
        };
        let ((a, ours), (b, theirs)) = (self.classes.find(a), self.classes.find(b));
        let may_meet = if ours.reach.max(theirs.reach) == Reach::Unknown {
            ours.reach.min(theirs.reach) != Reach::Private
        } else {
            let overlap = |(one, other)| ours.overlap((a.offset, one), (b.offset, other)).is_some();
            a.class == b.class && a_size.zip(b_size).is_none_or(overlap)
        };
        if may_meet { AliasResult::May } else { AliasResult::No }
    }

    fn place(&self, f: FunctionView, location: MemoryLocation) -> Option<(Cell, Option<i64>)> {
        let size = location.size.filter(|&size| size < MAX_BYTES).map(|size| size as i64);
        match self.cell(f.function(), location.pointer) {
            Some(cell) => Some((cell, size)),
            None => Some((self.cell(f.function(), underlying_object(f, location.pointer))?, None)),
        }
    }
}

fn key(function: Option<GlobalId>, value: Value) -> (Option<GlobalId>, Value) {
    (function.filter(|_| value.as_const().is_none()), value)
}
