//! What a branch, a switch or an `llvm.assume` tells the code behind it.

use irpad_ir::attributes::AttrKind;
use irpad_ir::{
    BinaryOp, Block, CastOp, ConstKind, DomTree, Editor, Flags, FloatKind, FloatPredicate, IdMap,
    Inst, IntPredicate, Intrinsic, Op, Type, Use, Value,
};
use rustc_hash::FxHashMap;
use tiny_sort::stable::{sort, sort_by_key};

use super::leaders::Leaders;

/// The most equalities to draw from one condition, and to follow from one value.
const MAX_STEPS: usize = 32;

pub struct Equalities<'a> {
    dominators: &'a DomTree,
    /// What replaces a value in the blocks that an edge or an assumption dominates.
    better: FxHashMap<Value, (Value, Block)>,
    /// The same for pointers that are equal, but may have the right to different objects.
    same_address: FxHashMap<Value, (Value, Block)>,
    /// A condition and its value on the only way into a block.
    on_entry: IdMap<Block, Option<(Value, Value)>>,
}

impl<'a> Equalities<'a> {
    pub fn new(dominators: &'a DomTree) -> Self {
        Self {
            dominators,
            better: FxHashMap::default(),
            same_address: FxHashMap::default(),
            on_entry: IdMap::default(),
        }
    }

    pub fn enter(&mut self, f: &mut Editor, block: Block, leaders: &Leaders) {
        if let Some(equal) = self.on_entry[block] {
            self.learn(f, equal, block, leaders);
        }
    }

    /// The operands of a phi are not used in its block: they wait for [`Self::leave`].
    pub fn rewrite_operands(&self, f: &mut Editor, user: Inst, block: Block) {
        if matches!(f.op(user), Op::ICmp(_) | Op::Cast(CastOp::PtrToAddr | CastOp::PtrToInt)) {
            for index in 0..f.operands(user).len() {
                if let Some(&(other, scope)) = self.same_address.get(&f.operands(user)[index])
                    && self.dominators.dominates(scope, block)
                {
                    f.set_operand(user, index, other);
                }
            }
        }
        if !self.better.is_empty() && f.op(user) != Op::Phi {
            for index in 0..f.operands(user).len() {
                let best = self.best(f.operands(user)[index], block);
                change_operand(f, Use { user, index }, best);
            }
        }
    }

    /// Learns from `inst` if it is an assumption. What precedes it has been visited already.
    pub fn assume(&mut self, f: &mut Editor, inst: Inst, block: Block, leaders: &Leaders) {
        if f.ty(inst) == Type::VOID
            && f.module.intrinsic_call(f, inst) == Some(Intrinsic::Assume)
            && let Some(&condition) = f.operands(inst).get(1)
        {
            let equal = (condition, boolean(f, true));
            self.learn(f, equal, block, leaders);
        }
    }

    /// Hands what is known at the end of `block` to its successors and their phis.
    pub fn leave(&mut self, f: &mut Editor, block: Block) {
        let outcomes = outcomes(f, block);
        for &(target, equal) in &outcomes {
            let is_no_way_in = |from| from == block || self.dominators.dominates(target, from);
            if self.dominators.immediate_dominator(target) == Some(block)
                && f.predecessors(target).all(is_no_way_in)
            {
                self.on_entry[target] = Some(equal);
            }
        }
        for Use { user, index } in f.mentions(block.into()).collect::<Vec<_>>() {
            let known = self.best(f.operands(user)[index - 1], block);
            let edge = outcomes.binary_search_by_key(&f.block_of(user), |it| Some(it.0));
            let best = match edge.map(|place| outcomes[place].1) {
                Ok((condition, outcome)) if condition == known => outcome,
                _ => known,
            };
            change_operand(f, Use { user, index: index - 1 }, best);
        }
    }

    /// The value of a condition in `block`, if it is known.
    pub fn truth(&self, f: &Editor, condition: Value, block: Block) -> Option<bool> {
        f.as_int(self.best(condition, block)).map(|truth| !truth.is_zero())
    }

    fn best(&self, mut value: Value, block: Block) -> Value {
        for _ in 0..MAX_STEPS {
            match self.better.get(&value) {
                Some(&(better, scope)) if self.dominators.dominates(scope, block) => value = better,
                _ => break,
            }
        }
        value
    }

    fn learn(&mut self, f: &mut Editor, equal: (Value, Value), block: Block, leaders: &Leaders) {
        let mut pending = vec![equal];
        for _ in 0..MAX_STEPS {
            let Some((a, b)) = pending.pop() else { break };
            let mut pair = [self.best(a, block), self.best(b, block)];
            // Constants are best, then parameters, then what was made first.
            sort_by_key(&mut pair, |&it| (it.as_const().is_none(), it.as_inst().is_some(), it));
            let [better, worse] = pair;
            if better == worse || worse.as_const().is_some() {
                continue;
            }
            if !can_replace(f, worse, better) {
                let is_pointer = f.module.types.address_space(f.type_of(worse)).is_some();
                if is_pointer && better.as_const().is_none() {
                    self.same_address.insert(worse, (better, block));
                }
                continue;
            }
            self.better.insert(worse, (better, block));
            if let (Value::Inst(condition), Type::I1) = (worse, f.type_of(worse))
                && let Some(holds) = self.truth(f, better, block)
            {
                add_consequences(f, condition, holds, &mut pending);
                if let Some(opposite) = leaders.opposite(f, condition, block) {
                    pending.push((opposite.into(), boolean(f, !holds)));
                }
            }
        }
    }
}

pub fn boolean(f: &mut Editor, truth: bool) -> Value {
    f.module.const_signed(Type::I1, truth.into()).into()
}

fn change_operand(f: &mut Editor, Use { user, index }: Use, value: Value) {
    if f.operands(user)[index] != value {
        f.set_operand(user, index, value);
    }
}

/// For each successor that one edge leads to, in sorted order, the condition and its value there.
fn outcomes(f: &mut Editor, block: Block) -> Vec<(Block, (Value, Value))> {
    let (yes, no) = (boolean(f, true), boolean(f, false));
    let Some(terminator) = f.terminator(block) else { return Vec::new() };
    let (condition, mut edges) = match (f.op(terminator), f.operands(terminator)) {
        (Op::Br, &[condition, a, b]) => (condition, vec![(a, Some(yes)), (b, Some(no))]),
        (Op::Switch, &[value, default, ref cases @ ..]) => {
            let cases = cases.chunks_exact(2).map(|case| (case[1], Some(case[0])));
            (value, cases.chain([(default, None)]).collect())
        }
        _ => return Vec::new(),
    };
    sort(&mut edges);
    let lone = edges.chunk_by(|a, b| a.0 == b.0).filter(|edges| edges.len() == 1).flatten();
    lone.filter_map(|&(target, outcome)| Some((target.as_block()?, (condition, outcome?))))
        .collect()
}

/// Adds the pairs that compare equal when `condition` is `holds`.
fn add_consequences(f: &mut Editor, condition: Inst, holds: bool, equal: &mut Vec<(Value, Value)>) {
    let (same, other) = (boolean(f, holds), boolean(f, !holds));
    match (f.op(condition), holds, f.operands(condition)) {
        (Op::Binary(BinaryOp::And), true, &[a, b]) | (Op::Binary(BinaryOp::Or), false, &[a, b]) => {
            equal.extend([(a, same), (b, same)]);
        }
        (Op::Select, true, &[a, b, rest]) | (Op::Select, false, &[a, rest, b]) if rest == other => {
            equal.extend([(a, same), (b, same)]);
        }
        (Op::Binary(BinaryOp::Xor), _, &[a, b]) => {
            let negation = f.as_int(b).filter(|bit| bit.is_one());
            equal.extend(negation.map(|_| (a, other)));
        }
        (Op::Cast(CastOp::Trunc), _, &[wide]) if f.flags(condition).contains(Flags::NUW) => {
            let number = f.module.const_signed(f.type_of(wide), holds.into());
            equal.push((wide, number.into()));
        }
        (Op::ICmp(IntPredicate::Eq) | Op::FCmp(FloatPredicate::Oeq), true, &[a, b])
        | (Op::ICmp(IntPredicate::Ne) | Op::FCmp(FloatPredicate::Une), false, &[a, b]) => {
            equal.push((a, b));
        }
        _ => {}
    }
}

/// Whether comparing equal makes `better` as good as `worse`.
fn can_replace(f: &Editor, worse: Value, better: Value) -> bool {
    let (types, ty) = (&f.module.types, f.type_of(worse));
    let constant = better.as_const().map(|constant| &f.module.constants[constant].kind);
    match constant {
        Some(ConstKind::Undef | ConstKind::Poison) => false,
        // Equal pointers may have the right to different objects. Null has the right to none, and
        // what equals it needs none, unless an object can lie there.
        Some(ConstKind::Zero) => {
            types.address_space(ty) == Some(0)
                && !matches!(f.definition(worse), Some((Op::Alloca { .. }, _)))
                && !f.module.function_has(f.function(), AttrKind::NullPointerIsValid)
        }
        // The two zeros are equal, denormals may be equal to them, and two formats can spell one
        // number in several ways.
        Some(ConstKind::Float(bits)) => types.float_kind(ty).is_some_and(|kind| {
            let exponent = bits.shl(1).lshr(kind.fraction_bits() + 1);
            !exponent.is_zero() && !matches!(kind, FloatKind::X86Fp80 | FloatKind::PpcFp128)
        }),
        _ => types.int_width(ty).is_some(),
    }
}
