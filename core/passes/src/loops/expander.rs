//! LLVM's `SCEVExpander`: computes an invariant expression before a loop.

use irpad_analysis::scalar_evolution::{Expressions, Memo, MinMax, Scev, ScevKind};
use irpad_ir::{
    ApInt, BinaryOp, Block, CastOp, Editor, Flags, Inst, InstData, Intrinsic, Op, Type, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};
use tiny_sort::stable::sort_by_key;

use super::{SimpleLoop, end_of};

/// LLVM's `scev-cheap-expansion-budget`.
const CHEAP: usize = 4;
/// How many instructions are looked through to see what can make a value poison.
const MAX_REUSED: usize = 16;

pub struct Expander<'a> {
    it: &'a SimpleLoop<'a>,
    made: FxHashMap<Scev, Value>,
}

impl<'a> Expander<'a> {
    pub fn new(it: &'a SimpleLoop<'a>) -> Self {
        Self { it, made: FxHashMap::default() }
    }

    /// Whether an invariant can be computed at all, and without a division that may trap.
    pub fn can_expand(&self, f: &Editor, memo: &Memo, scev: Scev) -> bool {
        self.cost(f, memo, scev, &mut FxHashSet::default()).is_some()
    }

    pub fn is_cheap(&self, f: &Editor, memo: &Memo, scev: Scev) -> bool {
        self.cost(f, memo, scev, &mut FxHashSet::default()).is_some_and(|cost| cost <= CHEAP)
    }

    fn cost(
        &self,
        f: &Editor,
        memo: &Memo,
        scev: Scev,
        seen: &mut FxHashSet<Scev>,
    ) -> Option<usize> {
        if !seen.insert(scev)
            || self.made.contains_key(&scev)
            || self.existing(f, memo, scev).is_some()
        {
            return Some(0);
        }
        let all = &memo.expressions;
        let own = match &all[scev] {
            ScevKind::Constant(_) | ScevKind::Cast(CastOp::Trunc | CastOp::PtrToInt, _) => 0,
            ScevKind::Unknown(value) => {
                value.as_inst().is_none_or(|it| f.block_of(it).is_some()).then_some(0)?
            }
            ScevKind::Cast(op, inner) => {
                usize::from(*op != CastOp::ZExt || all.width(*inner) != 32)
            }
            ScevKind::Add(operands, _) | ScevKind::Mul(operands) => operands.len() - 1,
            ScevKind::UDiv(_, divisor) => {
                all.as_int(*divisor).filter(|it| !it.is_zero()).map(|_| 1)?
            }
            ScevKind::MinMax(MinMax::SequentialUMin, _) => 4,
            ScevKind::MinMax(_, operands) => 2 * (operands.len() - 1),
            // That of an outer loop, which needs a phi.
            ScevKind::AddRec(rec) => {
                let outer = &self.it.loops[rec.in_loop];
                let is_affine = all.as_add_rec(rec.step).is_none();
                let has_two_edges = f.predecessors(outer.header()).count() == 2;
                let is_fit = is_affine && has_two_edges && outer.encloses(self.it.natural.id());
                self.it.loops.preheader(f, outer).filter(|_| is_fit).map(|_| 2)?
            }
        };
        all[scev]
            .operands()
            .into_iter()
            .try_fold(own, |sum, it| Some(sum + self.cost(f, memo, it, seen)?))
    }

    /// A value above the loop that computes `scev`, with the instructions whose flags must go for
    /// it to be poison no more often.
    fn existing(&self, f: &Editor, memo: &Memo, scev: Scev) -> Option<(Value, Vec<Inst>)> {
        let value = memo.instance(scev)?;
        let (it, home) = (self.it, f.block_of(value.as_inst()?)?);
        let is_in_scope =
            it.loops.loop_for(home).is_none_or(|outer| outer.encloses(it.natural.id()));
        (is_in_scope && it.tree.dominates(home, it.preheader)).then_some(())?;
        let (leaves, mut pending, mut flagged) =
            (unknowns(&memo.expressions, scev), vec![value], Vec::new());
        while let Some(next) = pending.pop() {
            if leaves.contains(&next)
                || f.as_int(next).is_some()
                || flagged.iter().any(|&it| next == Value::Inst(it))
            {
                continue;
            }
            let inst = next.as_inst().filter(|_| flagged.len() < MAX_REUSED)?;
            let is_arithmetic = match (f.op(inst), f.operands(inst)) {
                (Op::Binary(BinaryOp::Shl | BinaryOp::LShr), &[_, amount]) => {
                    f.shift_amount(amount).is_some()
                }
                (Op::Binary(op), _) => op != BinaryOp::Or && op != BinaryOp::AShr,
                (Op::Cast(op), _) => {
                    matches!(op, CastOp::Trunc | CastOp::ZExt | CastOp::SExt | CastOp::PtrToInt)
                }
                (op, _) => matches!(op, Op::Gep { .. } | Op::Phi | Op::Select | Op::ICmp(_)),
            };
            flagged.push(is_arithmetic.then_some(inst)?);
            pending.extend(f.operands(inst).iter().filter(|operand| operand.as_block().is_none()));
        }
        Some((value, flagged))
    }

    /// `scev` must be invariant, and one that it [can expand](Self::can_expand).
    pub fn expand(&mut self, f: &mut Editor, memo: &Memo, scev: Scev) -> Value {
        self.expand_in(f, memo, scev, self.it.preheader)
    }

    pub fn expand_as(&mut self, f: &mut Editor, memo: &Memo, scev: Scev, ty: Type) -> Value {
        let (value, entry) = (self.expand(f, memo, scev), self.it.entry(f));
        f.before(entry).bitcast(value, ty)
    }

    /// At the end of `block`, which is the loop's preheader or that of one around it.
    fn expand_in(&mut self, f: &mut Editor, memo: &Memo, scev: Scev, block: Block) -> Value {
        let (tree, all) = (self.it.tree, &memo.expressions);
        let is_available = |f: &Editor, value: Value| {
            value
                .as_inst()
                .and_then(|it| f.block_of(it))
                .is_none_or(|home| tree.dominates(home, block))
        };
        if let Some(&made) = self.made.get(&scev).filter(|&&made| is_available(f, made)) {
            return made;
        }
        if let Some((value, flagged)) =
            self.existing(f, memo, scev).filter(|it| is_available(f, it.0))
        {
            flagged.into_iter().for_each(|inst| set_flags(f, inst, Flags::empty()));
            return value;
        }
        let (end, ty) = (end_of(f, block), f.module.types.int(all.width(scev)));
        let mut operand = |f: &mut Editor, operand| self.expand_in(f, memo, operand, block);
        let value = match all[scev].clone() {
            ScevKind::Constant(int) => f.module.const_int(int).into(),
            ScevKind::Unknown(value) => value,
            ScevKind::Cast(op, inner) => {
                let inner = operand(f, inner);
                f.before(end).cast(op, inner, ty)
            }
            ScevKind::Add(terms, _) => self.sum(f, memo, &terms, block),
            ScevKind::Mul(factors) => self.product(f, memo, &factors, block),
            ScevKind::UDiv(dividend, divisor) => {
                let (dividend, by) = (operand(f, dividend), operand(f, divisor));
                match all.as_int(divisor).and_then(exact_log2) {
                    Some(amount) => f.before(end).lshr(dividend, amount),
                    None => f.before(end).binary(BinaryOp::UDiv, dividend, by),
                }
            }
            ScevKind::MinMax(kind, operands) => {
                let mut values: Vec<Value> =
                    operands.iter().rev().map(|&it| operand(f, it)).collect();
                let b = &mut f.before(end);
                if kind == MinMax::SequentialUMin {
                    values[0] = b.freeze(values[0]);
                }
                let intrinsics =
                    [[Intrinsic::Umin, Intrinsic::Smin], [Intrinsic::Umax, Intrinsic::Smax]];
                let intrinsic =
                    intrinsics[usize::from(kind.is_max())][usize::from(kind.is_signed())];
                values[1..].iter().fold(values[0], |x, &y| b.intrinsic(intrinsic, &[x, y]))
            }
            ScevKind::AddRec(rec) => {
                let outer = &self.it.loops[rec.in_loop];
                let (entry, latch) =
                    (self.it.loops.preheader(f, outer).expect("checked"), outer.latches[0]);
                let [start, step] =
                    [rec.start, rec.step].map(|it| self.expand_in(f, memo, it, entry));
                add_variable(f, [entry, outer.header(), latch], start, step, "indvar").into()
            }
        };
        self.made.insert(scev, value);
        value
    }

    /// The constant comes last, and what is negated is subtracted.
    fn sum(&mut self, f: &mut Editor, memo: &Memo, terms: &[Scev], block: Block) -> Value {
        let (all, end) = (&memo.expressions, end_of(f, block));
        let negated = |term: Scev| match &all[term] {
            ScevKind::Mul(factors) => all
                .as_int(factors[0])
                .filter(|it| it.is_negative())
                .map(|it| (it.neg(), &factors[1..])),
            _ => None,
        };
        let (pointers, mut integers): (Vec<Scev>, Vec<Scev>) =
            terms.iter().partition(|&&it| all.is_pointer(it));
        sort_by_key(&mut integers, |&term| (negated(term).is_some(), all.as_int(term).is_some()));
        let mut sum = None;
        for term in integers {
            sum = Some(match (sum, negated(term)) {
                (Some(sum), Some((factor, rest))) => {
                    let rest = self.product(f, memo, rest, block);
                    let term = scale(f, end, rest, factor);
                    f.before(end).sub(sum, term)
                }
                _ => {
                    let term = self.expand_in(f, memo, term, block);
                    sum.map_or(term, |sum| f.before(end).add(sum, term))
                }
            });
        }
        let sum = sum.expect("an integer among the terms");
        pointers.first().map_or(sum, |&base| {
            let base = self.expand_in(f, memo, base, block);
            f.before(end).gep(Type::I8, base, &[sum], Flags::empty())
        })
    }

    fn product(&mut self, f: &mut Editor, memo: &Memo, factors: &[Scev], block: Block) -> Value {
        let (constant, end) = (memo.expressions.as_int(factors[0]), end_of(f, block));
        let rest = factors[usize::from(constant.is_some())..].iter();
        let values: Vec<Value> =
            rest.map(|&factor| self.expand_in(f, memo, factor, block)).collect();
        let product = values[1..].iter().fold(values[0], |a, &b| f.before(end).mul(a, b));
        constant.map_or(product, |constant| scale(f, end, product, constant.clone()))
    }
}

fn exact_log2(int: &ApInt) -> Option<u32> {
    Some(int.trailing_zeros()).filter(|zeros| zeros + int.leading_zeros() + 1 == int.width())
}

fn scale(f: &mut Editor, before: Inst, value: Value, factor: ApInt) -> Value {
    let b = &mut f.before(before);
    match exact_log2(&factor) {
        Some(amount) => b.shl(value, amount),
        None if factor.is_all_ones() => {
            let zero = b.int_like(value, 0);
            b.sub(zero, value)
        }
        None => {
            let factor = b.module.const_int(factor);
            b.mul(value, Value::Const(factor))
        }
    }
}

/// A phi in the header that goes from `start` by `step`, given the preheader, header and latch.
pub fn add_variable(
    f: &mut Editor,
    [entry, header, latch]: [Block; 3],
    start: Value,
    step: Value,
    name: &str,
) -> Inst {
    let (top, ty, end) = (f.start_of(header), f.type_of(start), end_of(f, latch));
    let span = f.block_span(header);
    let phi = f.at(top, span.into()).phi(ty);
    let b = &mut f.before(end);
    let next = match b.module.types.address_space(ty) {
        Some(_) => b.gep(Type::I8, phi.into(), &[step], Flags::empty()),
        None => b.insert(InstData::new(Op::Binary(BinaryOp::Add), ty), &[phi.into(), step]).into(),
    };
    let next = b.bitcast(next, ty);
    f.set_operands(phi, &[start, entry.into(), next, latch.into()]);
    give_name(f, phi.into(), name);
    give_name(f, next, &format!("{name}.next"));
    phi
}

pub fn give_name(f: &mut Editor, value: Value, name: &str) {
    let name = f.module.names.intern(name);
    f.set_name(value, Some(name));
}

/// Those of `flags` that the module's LLVM reads.
pub fn set_flags(f: &mut Editor, inst: Inst, flags: Flags) {
    let data = f.data(inst);
    let flags = flags & Flags::allowed_on(data.op, f.module.dialect().version);
    if flags != data.flags {
        f.set_data(inst, InstData { flags, ..data });
    }
}

/// The values that `scev` is made of.
pub fn unknowns(all: &Expressions, scev: Scev) -> Vec<Value> {
    let (mut found, mut pending) = (Vec::new(), vec![scev]);
    while let Some(next) = pending.pop() {
        match &all[next] {
            ScevKind::Unknown(value) => found.push(*value),
            kind => pending.extend(kind.operands()),
        }
    }
    found
}
