//! An expression of one associative operation, as the list of its leaves.

use std::cmp::Reverse;

use irpad_analysis::known_bits;
use irpad_ir::BinaryOp::{self, Add, And, FAdd, FMul, Mul, Or, Xor};
use irpad_ir::{Builder, Editor, Flags, Inst, InstData, Op, Type, Value};
use rustc_hash::FxHashMap;
use tiny_sort::stable::sort_by_key;

use super::rank::{Ranks, negated};
use crate::simplify::simplify_operation;
use crate::transform::dead::remove_if_dead;

pub struct Tree {
    pub op: BinaryOp,
    pub ty: Type,
    /// Highest rank first, once sorted. The last two are combined first.
    pub leaves: Vec<Value>,
    /// The flags that hold however the leaves are grouped.
    pub flags: Flags,
    /// The old instructions by their operands, to be kept where they still fit.
    nodes: FxHashMap<(Value, Value), Inst>,
    /// What was made for leaves, and may not be needed in the end.
    pub spare: Vec<Value>,
}

pub fn only_user(f: &Editor, inst: Inst) -> Option<Inst> {
    let mut uses = f.uses(inst.into());
    uses.next().filter(|_| uses.next().is_none()).map(|found| found.user)
}

/// Conditions are left in the order that short-circuit evaluation gave them.
pub fn is_associative(f: &Editor, inst: Inst) -> bool {
    match f.op(inst) {
        Op::Binary(Add | Mul | And | Or | Xor) => f.module.types.scalar(f.ty(inst)) != Type::I1,
        Op::Binary(FAdd | FMul) => f.flags(inst).contains(Flags::REASSOC | Flags::NSZ),
        _ => false,
    }
}

/// The operands of `value`, if it is an `op` that only one instruction sees.
pub fn inner_node(f: &Editor, value: Value, op: BinaryOp) -> Option<(Value, Value)> {
    let inst = value.as_inst().filter(|&inst| f.op(inst) == Op::Binary(op))?;
    only_user(f, inst).filter(|_| !op.is_float() || is_associative(f, inst))?;
    Some((f.operands(inst)[0], f.operands(inst)[1]))
}

/// Also hands on the name, and removes what dies.
pub fn replace(f: &mut Editor, old: Inst, new: Value) {
    if new.as_inst().is_some() && !f.is_used(new) && f.name(new).is_none() {
        let name = f.name(old.into());
        f.set_name(new, name);
    }
    f.replace_all(old.into(), new);
    remove_if_dead(f, old.into());
}

impl Tree {
    /// `None` for an inner node, whose turn comes with its root.
    pub fn rooted_at(f: &mut Editor, root: Inst) -> Option<Self> {
        let Op::Binary(op) = f.op(root) else { return None };
        let is_inner = only_user(f, root).is_some_and(|user| {
            f.op(user) == f.op(root) && is_associative(f, user)
                || op == Add
                    && f.op(user) == Op::Binary(BinaryOp::Sub)
                    && negated(f, user.into()).is_none()
        });
        (is_associative(f, root) && !is_inner).then(|| Self::of(f, op, root))
    }

    pub fn of(f: &mut Editor, op: BinaryOp, root: Inst) -> Self {
        let mut tree = Self::of_leaves(op, f.ty(root), Vec::new());
        tree.flags = Flags::all();
        let mut pending = vec![root];
        while let Some(node) = pending.pop() {
            let (x, y) = (f.operands(node)[0], f.operands(node)[1]);
            tree.flags &= f.flags(node);
            tree.nodes.insert((x, y), node);
            for mut operand in [x, y] {
                while let Some(inner) = negated(f, operand)
                    .filter(|_| op == Mul && inner_node(f, operand, BinaryOp::Sub).is_some())
                {
                    tree.leaves.push(f.module.const_signed(tree.ty, -1).into());
                    (operand, tree.flags) = (inner, Flags::empty());
                }
                match inner_node(f, operand, op) {
                    Some(_) => pending.extend(operand.as_inst()),
                    None => tree.leaves.push(operand),
                }
            }
        }
        let has_no_sign = |&leaf: &Value| known_bits(f.view(), leaf).is_non_negative();
        let keeps_nsw = || tree.flags.contains(Flags::NUW) || tree.leaves.iter().all(has_no_sign);
        tree.flags &= match op {
            Add if tree.flags.contains(Flags::NSW) && keeps_nsw() => Flags::NUW | Flags::NSW,
            Add => Flags::NUW,
            // A new partial result may be infinite, or not a number, where no old one was.
            _ => Flags::DISJOINT | (Flags::FAST - Flags::NNAN - Flags::NINF),
        };
        tree
    }

    pub fn of_leaves(op: BinaryOp, ty: Type, leaves: Vec<Value>) -> Self {
        Self {
            op,
            ty,
            leaves,
            flags: Flags::empty(),
            nodes: FxHashMap::default(),
            spare: Vec::new(),
        }
    }

    /// Leaves of one rank stay in the order of their ids, so that sorting again changes nothing.
    pub fn sort(&mut self, f: &Editor, ranks: &mut Ranks) {
        let mut ranked: Vec<_> = self.leaves.iter().map(|&it| (ranks.get(f, it), it)).collect();
        sort_by_key(&mut ranked, |&(rank, leaf)| (Reverse(rank), leaf.as_inst()));
        self.leaves = ranked.into_iter().map(|(_, leaf)| leaf).collect();
    }

    /// Combines the constants, which are last, and drops a neutral one.
    pub fn fold_constants(&mut self, f: &mut Editor) {
        let data = InstData::new(Op::Binary(self.op), self.ty);
        while let &[.., x, y @ Value::Const(_)] = &self.leaves[..]
            && let Some(folded) = simplify_operation(f, data, &[x, y])
            && (folded == x || folded.as_const().is_some())
        {
            self.leaves.pop();
            *self.leaves.last_mut().expect("two leaves") = folded;
            if folded != y && folded != x {
                self.flags &= Flags::FAST | Flags::NUW;
            }
        }
    }

    pub fn build(&self, b: &mut Builder) -> Value {
        let mut leaves = self.leaves.iter().rev().copied();
        let last = leaves.next().expect("a leaf");
        let Some(second) = leaves.next() else { return last };
        let first = self.join(b, second, last);
        leaves.fold(first, |so_far, leaf| self.join(b, so_far, leaf))
    }

    fn join(&self, b: &mut Builder, x: Value, y: Value) -> Value {
        if let Some(&node) = self.nodes.get(&(x, y)) {
            return node.into();
        }
        if let Some(&node) = self.nodes.get(&(y, x)) {
            b.set_operands(node, &[x, y]);
            return node.into();
        }
        b.insert(InstData { op: Op::Binary(self.op), flags: self.flags, ty: self.ty }, &[x, y])
            .into()
    }
}
