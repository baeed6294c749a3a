//! The instructions that came first with each expression.

use irpad_analysis::memory::MemoryDependence;
use irpad_ir::{Block, DomTree, Editor, Inst, Op, Value};

use crate::DenseMap;
use crate::expression::Expression;

/// The expression of `inst`, with the memory that it reads.
pub fn expression(f: &Editor, inst: Inst, memory: &mut MemoryDependence) -> Option<Expression> {
    if let (Op::ExtractValue(path), &[pair]) = (f.op(inst), f.operands(inst))
        && *f.module.paths[path] == [0]
        && let Some((op, operands)) = f.definition(pair)
        && let Some((intrinsic, arguments)) = f.view().called_intrinsic(op, operands)
        && let Some(op) = intrinsic.checked_operation()
    {
        return Some(Expression::new(Op::Binary(op), f.ty(inst), arguments));
    }
    let mut expression = Expression::of(f, inst)?;
    expression.memory =
        f.module.effects(f, inst).reads().then(|| memory.state_read_by(f.view(), inst));
    Some(expression)
}

/// For each expression, the last instruction that was visited and was equal to none before it.
pub struct Leaders<'a> {
    dominators: &'a DomTree,
    table: DenseMap<Expression, Inst>,
}

impl<'a> Leaders<'a> {
    pub fn new(dominators: &'a DomTree) -> Self {
        Self { dominators, table: DenseMap::default() }
    }

    /// The equal instruction that dominates `inst`. Without one, `inst` becomes the leader.
    pub fn find_or_add(&mut self, f: &Editor, expression: Expression, inst: Inst) -> Option<Inst> {
        let leader = self.table.entry(expression).or_insert(inst);
        let block = f.block_of(inst)?;
        if !f.block_of(*leader).is_some_and(|home| self.dominators.dominates(home, block)) {
            *leader = inst;
        }
        Some(*leader).filter(|&leader| leader != inst)
    }

    /// The comparison that is true just when `inst` is false, if `block` has it at hand.
    pub fn opposite(&self, f: &Editor, inst: Inst, block: Block) -> Option<Inst> {
        self.find(f, &Expression::opposite(f, inst)?, block)
    }

    /// What `inst` would give with other operands, if `block` has it at hand and it is never
    /// poison where `inst` is not.
    pub fn like(&self, f: &Editor, inst: Inst, operands: &[Value], block: Block) -> Option<Inst> {
        self.find(f, &Expression::with_operands(f, inst, operands), block)
            .filter(|&found| f.flags(inst).contains(f.flags(found)))
    }

    fn find(&self, f: &Editor, expression: &Expression, block: Block) -> Option<Inst> {
        let leader = *self.table.get(expression)?;
        self.dominators.dominates(f.block_of(leader)?, block).then_some(leader)
    }
}
