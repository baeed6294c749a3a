//! What makes two instructions give the same value.

use irpad_analysis::memory::MemoryState;
use irpad_analysis::pointer::walk_gep;
use irpad_ir::attributes::AttrKind;
use irpad_ir::{
    ApInt, BinaryOp, Block, Editor, FloatPredicate, Inst, Intrinsic, Op, TailKind, Type, Value,
};
use tiny_sort::stable::{sort, sort_by_key};

use crate::simplify::{inverse, swapped};

const INLINE_OPERANDS: usize = 4;

/// An instruction without its flags, with operands that commute in a fixed order.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Expression {
    op: Op,
    ty: Type,
    operands: [Option<Value>; INLINE_OPERANDS],
    further_operands: Box<[Value]>,
    /// The offset of an address, or the stride of its one variable index.
    bytes: i64,
    /// What a call reads, if its user has filled that in.
    pub memory: Option<MemoryState>,
    /// Set if it means something else in another block.
    block: Option<Block>,
}

impl Expression {
    /// `None` unless a second instruction like `inst` would be redundant. A call may read memory.
    pub fn of(f: &Editor, inst: Inst) -> Option<Self> {
        let (op, ty) = (f.op(inst), f.ty(inst));
        match op {
            Op::Call(_) if is_unique_call(f, inst) => None,
            Op::Phi => {
                let mut incoming: Vec<(Value, Block)> = f.incoming(inst).collect();
                sort_by_key(&mut incoming, |&(_, from)| from);
                let operands: Vec<Value> =
                    incoming.iter().flat_map(|&(value, from)| [value, from.into()]).collect();
                Some(Self { block: f.block_of(inst), ..Self::new(op, ty, &operands) })
            }
            // A division cannot trap if an equal one has already run.
            _ if matches!(op, Op::Call(_) | Op::Binary(_)) || f.module.is_speculatable(f, inst) => {
                Some(Self::with_operands(f, inst, f.operands(inst)))
            }
            _ => None,
        }
    }

    /// What `inst`, which has an expression and is no phi, would be with other operands.
    pub fn with_operands(f: &Editor, inst: Inst, operands: &[Value]) -> Self {
        if let Some(address) = Self::of_address(f, inst, operands) {
            return address;
        }
        let mut expression = Self::new(f.op(inst), f.ty(inst), operands);
        if matches!(f.op(inst), Op::Call(_)) {
            if f.module.intrinsic_call(f, inst).is_some_and(Intrinsic::is_commutative) {
                sort(&mut expression.operands[1..3]);
            }
            // Its result may depend on which threads get to it.
            let is_convergent = f.module.call_has(f, inst, AttrKind::Convergent);
            expression.block = f.block_of(inst).filter(|_| is_convergent);
        }
        expression
    }

    /// One form for the ways to write an offset, where no step on the way leads further out.
    fn of_address(f: &Editor, gep: Inst, operands: &[Value]) -> Option<Self> {
        let mut variable = None;
        let mut note = |index, stride| variable.replace((index, stride)).is_none().then_some(());
        let (_, offset) = matches!(f.op(gep), Op::Gep { .. })
            .then(|| walk_gep(f.view(), gep.into(), &mut note))??;
        let own = f.operands(gep);
        if own.len() > 2 && own.iter().any(|&it| f.as_int(it).is_some_and(ApInt::is_negative)) {
            return None;
        }
        let (op, ty) = (Op::Gep { source: Type::VOID }, f.ty(gep));
        let Some((index, stride)) = variable else {
            return Some(Self { bytes: offset, ..Self::new(op, ty, &operands[..1]) });
        };
        let index = operands[own.iter().position(|&it| it == index).filter(|_| offset == 0)?];
        Some(match f.as_int(index) {
            Some(int) => Self {
                bytes: int.to_i64()?.checked_mul(stride)?,
                ..Self::new(op, ty, &operands[..1])
            },
            None => Self { bytes: stride, ..Self::new(op, ty, &[operands[0], index]) },
        })
    }

    /// The comparison that is true just when `inst` is false.
    pub fn opposite(f: &Editor, inst: Inst) -> Option<Self> {
        let op = match f.op(inst) {
            Op::ICmp(predicate) => Op::ICmp(inverse(predicate)),
            Op::FCmp(predicate) => with_outcomes(predicate, |set| set ^ 0b1111),
            _ => return None,
        };
        Some(Self::new(op, f.ty(inst), f.operands(inst)))
    }

    pub fn new(mut op: Op, ty: Type, all: &[Value]) -> Self {
        let mut operands = std::array::from_fn(|index| all.get(index).copied());
        if let Some(swapped) = with_swapped_operands(op).filter(|_| all[0] > all[1]) {
            operands.swap(0, 1);
            op = swapped;
        }
        let further_operands = all.get(INLINE_OPERANDS..).unwrap_or_default().into();
        Self { op, ty, operands, further_operands, bytes: 0, memory: None, block: None }
    }
}

fn is_unique_call(f: &Editor, inst: Inst) -> bool {
    let site = f.module.call(f, inst).expect("a call").site;
    f.module.effects(f, inst).writes()
        || matches!(f.ty(inst), Type::TOKEN | Type::VOID)
        || site.tail == Some(TailKind::MustTail)
        || !site.bundles.is_empty()
        // A coroutine may resume in another thread, where even a pure call can differ.
        || f.module.function_has(f.function(), AttrKind::PresplitCoroutine)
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
