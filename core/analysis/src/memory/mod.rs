//! What memory holds at a point of a function, and what walks over its accesses have in common.

mod clobbers;
mod contents;
mod escapes;
mod ssa;

use irpad_ir::{Block, DomTree, FunctionView, Inst, Op, Value};

pub use contents::{Contents, Held, Join, MemoryDependence, Source};
pub use ssa::{MemorySsa, MemoryState};

/// How far into the arithmetic of an address to look.
const ADDRESS_DEPTH: u32 = 5;

/// The steps that the walks over one function may take. Each walk adds a share and may use what
/// earlier ones left, so a few can go far while all together stay linear.
pub struct Fuel {
    saved: u32,
    granted: u32,
}

impl Default for Fuel {
    fn default() -> Self {
        Self { saved: 50_000, granted: 0 }
    }
}

impl Fuel {
    const SHARE: u32 = 64;
    const MAX_WALK: u32 = 2000;

    pub fn start_walk(&mut self) {
        let all = self.saved.saturating_add(self.granted + Self::SHARE);
        self.granted = all.min(Self::MAX_WALK);
        self.saved = all - self.granted;
    }

    /// `None` once the walk must give up.
    pub fn step(&mut self) -> Option<()> {
        self.granted = self.granted.checked_sub(1)?;
        Some(())
    }
}

/// Whether all that `value` is computed from is settled before `block` is entered. If not, a walk
/// that passes the top of `block` may meet the same name with the value of another iteration, of
/// which alias analysis says nothing.
pub fn is_fixed_before(f: FunctionView, dominators: &DomTree, value: Value, block: Block) -> bool {
    is_fixed_within(f, dominators, value, block, ADDRESS_DEPTH)
}

fn is_fixed_within(
    f: FunctionView,
    tree: &DomTree,
    value: Value,
    block: Block,
    depth: u32,
) -> bool {
    let Value::Inst(inst) = value else { return true };
    let is_fixed = |&operand: &Value| is_fixed_within(f, tree, operand, block, depth - 1);
    f.block_of(inst).is_some_and(|home| home != block && tree.dominates(home, block))
        || depth > 0 && is_arithmetic(f.op(inst)) && f.operands(inst).iter().all(is_fixed)
}

/// An instruction of `block` that `value` is computed from, and that has no name before the block.
fn source_within(f: FunctionView, value: Value, block: Block, depth: u32) -> Option<Inst> {
    let inst = value.as_inst().filter(|&it| f.block_of(it) == Some(block))?;
    match f.op(inst) {
        Op::Phi => None,
        op if is_arithmetic(op) && depth > 0 => {
            f.operands(inst).iter().find_map(|&it| source_within(f, it, block, depth - 1))
        }
        _ => Some(inst),
    }
}

fn is_arithmetic(op: Op) -> bool {
    match op {
        Op::Binary(op) => !op.is_float(),
        _ => matches!(op, Op::Gep { .. } | Op::Cast(_)),
    }
}

/// Whether `op` is a load or a store that is neither volatile nor atomic.
pub fn is_plain_access(op: Op) -> bool {
    matches!(op, Op::Load(it) | Op::Store(it) if !it.volatile && it.ordering.is_none())
}
