//! What makes two instructions give the same value, and the table of those that came first.

use irpad_analysis::memory::{MemoryDependence, MemoryState};
use irpad_ir::attributes::AttrKind;
use irpad_ir::{
    BinaryOp, Block, DomTree, Editor, FloatPredicate, Inst, Intrinsic, Op, TailKind, Type, Value,
};
use tiny_sort::stable::{sort, sort_by_key};

use crate::DenseMap;
use crate::simplify::{inverse, swapped};

const INLINE_OPERANDS: usize = 4;

/// An instruction without its flags, with operands that commute in a fixed order.
#[derive(PartialEq, Eq, Hash)]
pub struct Expression {
    op: Op,
    ty: Type,
    operands: [Option<Value>; INLINE_OPERANDS],
    further_operands: Box<[Value]>,
    /// What a call reads.
    memory: Option<MemoryState>,
    /// Set if it means something else in another block.
    block: Option<Block>,
}

impl Expression {
    /// `None` unless a second instruction like `inst` would be redundant.
    pub fn of(f: &Editor, inst: Inst, memory: &mut MemoryDependence) -> Option<Self> {
        let (op, ty) = (f.op(inst), f.ty(inst));
        match op {
            Op::Call(_) => Self::of_call(f, inst, memory),
            Op::Phi => {
                let mut incoming: Vec<(Value, Block)> = f.incoming(inst).collect();
                sort_by_key(&mut incoming, |&(_, from)| from);
                let operands: Vec<Value> =
                    incoming.iter().flat_map(|&(value, from)| [value, from.into()]).collect();
                Some(Self { block: f.block_of(inst), ..Self::new(op, ty, &operands) })
            }
            // A division cannot trap if an equal one has already run.
            _ if matches!(op, Op::Binary(_)) || f.module.is_speculatable(f, inst) => {
                Some(Self::new(op, ty, f.operands(inst)))
            }
            _ => None,
        }
    }

    fn of_call(f: &Editor, inst: Inst, memory: &mut MemoryDependence) -> Option<Self> {
        let (call, effects) = (f.module.call(f, inst)?, f.module.effects(f, inst));
        let is_unique = effects.writes()
            || f.ty(inst) == Type::TOKEN
            || call.site.tail == Some(TailKind::MustTail)
            || !call.site.bundles.is_empty()
            // A coroutine may resume in another thread, where even a pure call can differ.
            || crate::has_attribute(f.module, f.function(), AttrKind::PresplitCoroutine);
        if is_unique {
            return None;
        }
        let mut expression = Self::new(f.op(inst), f.ty(inst), f.operands(inst));
        if f.module.intrinsic_call(f, inst).is_some_and(Intrinsic::is_commutative) {
            sort(&mut expression.operands[1..3]);
        }
        expression.memory = effects.reads().then(|| memory.state_read_by(f.view(), inst));
        // Its result may depend on which threads get to it.
        let is_convergent = f.module.call_has(f, inst, AttrKind::Convergent);
        expression.block = f.block_of(inst).filter(|_| is_convergent);
        Some(expression)
    }

    fn new(mut op: Op, ty: Type, all: &[Value]) -> Self {
        let mut operands = std::array::from_fn(|index| all.get(index).copied());
        if let Some(swapped) = with_swapped_operands(op).filter(|_| all[0] > all[1]) {
            operands.swap(0, 1);
            op = swapped;
        }
        let further_operands = all.get(INLINE_OPERANDS..).unwrap_or_default().into();
        Self { op, ty, operands, further_operands, memory: None, block: None }
    }
}

fn with_swapped_operands(op: Op) -> Option<Op> {
    use BinaryOp::{Add, And, FAdd, FMul, Mul, Or, Xor};
    match op {
        Op::Binary(Add | Mul | And | Or | Xor | FAdd | FMul) => Some(op),
        Op::ICmp(predicate) => Some(Op::ICmp(swapped(predicate))),
        Op::FCmp(predicate) => Some(with_outcomes(predicate, |set| {
            set & 0b1001 | (set & 0b10) << 1 | (set & 0b100) >> 1
        })),
        _ => None,
    }
}

/// A predicate's number is the set of outcomes that it holds for: from the lowest bit up, equal,
/// greater, less and unordered.
fn with_outcomes(predicate: FloatPredicate, change: fn(usize) -> usize) -> Op {
    Op::FCmp(FloatPredicate::ALL[change(predicate as usize)])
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
        if !self.dominators.dominates(f.block_of(*leader)?, f.block_of(inst)?) {
            *leader = inst;
        }
        Some(*leader).filter(|&leader| leader != inst)
    }

    /// The comparison that is true just when `inst` is false, if `block` has it at hand.
    pub fn opposite(&self, f: &Editor, inst: Inst, block: Block) -> Option<Inst> {
        let op = match f.op(inst) {
            Op::ICmp(predicate) => Op::ICmp(inverse(predicate)),
            Op::FCmp(predicate) => with_outcomes(predicate, |set| set ^ 0b1111),
            _ => return None,
        };
        self.find(f, &Expression::new(op, f.ty(inst), f.operands(inst)), block)
    }

    /// What `inst` would give with other operands, if `block` has it at hand and it is never
    /// poison where `inst` is not.
    pub fn like(&self, f: &Editor, inst: Inst, operands: &[Value], block: Block) -> Option<Inst> {
        self.find(f, &Expression::new(f.op(inst), f.ty(inst), operands), block)
            .filter(|&found| f.flags(inst).contains(f.flags(found)))
    }

    fn find(&self, f: &Editor, expression: &Expression, block: Block) -> Option<Inst> {
        let leader = *self.table.get(expression)?;
        self.dominators.dominates(f.block_of(leader)?, block).then_some(leader)
    }
}
