//! The conditions that hold of a value where it is used, as LLVM's `PredicateInfo` finds them.

use irpad_analysis::implied_conditions;
use irpad_ir::{
    Block, Const, DomTree, Editor, Inst, IntPredicate, Intrinsic, Op, Type, Use, Value,
};
use rustc_hash::FxHashMap;

use crate::simplify::{inverse, swapped};

/// How many of the conditions around one use count.
const MAX_NESTING: usize = 12;

/// What a value is compared with.
#[derive(Clone, Copy)]
pub enum Bound {
    Constant(Const),
    Operand(Use),
}

/// `value predicate bound` holds.
#[derive(Clone, Copy)]
pub struct Guard {
    pub predicate: IntPredicate,
    pub bound: Bound,
    outer: Option<usize>,
}

#[derive(Clone, Default)]
pub struct Guards {
    all: Vec<Guard>,
    /// By user and index.
    innermost: FxHashMap<(Inst, usize), usize>,
    /// The uses that a value is a bound for.
    bounded: FxHashMap<Value, Vec<Use>>,
}

type Test = (Value, IntPredicate, Bound);

impl Guards {
    pub fn of(f: &mut Editor) -> Self {
        let mut guards = Self::default();
        let truths = [0, 1].map(|bit| f.module.const_signed(Type::I1, bit));
        let (f, tree) = (&*f, DomTree::of(f));
        let mut in_force: FxHashMap<Value, usize> = FxHashMap::default();
        // What to put back on leaving the block at each depth of the tree.
        let mut shadowed = Vec::new();
        for block in tree.preorder() {
            let depth = tree.depth(block);
            while let Some((_, value, outer)) = shadowed.pop_if(|(from, _, _)| *from >= depth) {
                match outer {
                    Some(guard) => in_force.insert(value, guard),
                    None => in_force.remove(&value),
                };
            }
            let mut enforce =
                |guards: &mut Self, in_force: &mut FxHashMap<_, _>, tests: Vec<Test>| {
                    for (value, predicate, bound) in tests {
                        let outer = in_force.insert(value, guards.all.len());
                        guards.all.push(Guard { predicate, bound, outer });
                        shadowed.push((depth, value, outer));
                    }
                };
            let entry = only_entry(f, &tree, block);
            enforce(
                &mut guards,
                &mut in_force,
                entry.map_or(Vec::new(), |it| on_edge(f, it, truths)),
            );
            for user in f.insts(block).filter(|&inst| f.op(inst) != Op::Phi) {
                for (index, operand) in f.operands(user).iter().enumerate() {
                    guards.attach(f, Use { user, index }, in_force.get(operand).copied());
                }
                if f.ty(user) == Type::VOID
                    && f.module.intrinsic_call(f, user) == Some(Intrinsic::Assume)
                {
                    enforce(
                        &mut guards,
                        &mut in_force,
                        tests_of(f, f.operands(user)[1], true, truths),
                    );
                }
            }
            for Use { user, index } in f.mentions(block.into()) {
                let value = f.operands(user)[index - 1];
                let mut outer = in_force.get(&value).copied();
                let tests =
                    branch_edge(f, block, user).map_or(Vec::new(), |it| on_edge(f, it, truths));
                for (_, predicate, bound) in tests.into_iter().filter(|test| test.0 == value) {
                    guards.all.push(Guard { predicate, bound, outer });
                    outer = Some(guards.all.len() - 1);
                }
                guards.attach(f, Use { user, index: index - 1 }, outer);
            }
        }
        guards
    }

    fn attach(&mut self, f: &Editor, used: Use, guard: Option<usize>) {
        let Some(guard) = guard else { return };
        self.innermost.insert((used.user, used.index), guard);
        for guard in chain(&self.all, Some(guard)) {
            if let Bound::Operand(Use { user, index }) = guard.bound {
                self.bounded.entry(f.operands(user)[index]).or_default().push(used);
            }
        }
    }

    /// From the innermost outwards.
    pub fn around(&self, Use { user, index }: Use) -> impl Iterator<Item = &Guard> {
        chain(&self.all, self.innermost.get(&(user, index)).copied())
    }

    pub fn bounded_by(&self, value: Value) -> &[Use] {
        self.bounded.get(&value).map_or(&[], Vec::as_slice)
    }
}

fn chain(all: &[Guard], first: Option<usize>) -> impl Iterator<Item = &Guard> {
    let guards = std::iter::successors(first.map(|it| &all[it]), |it| Some(&all[it.outer?]));
    guards.take(MAX_NESTING)
}

/// The edge by which every run first enters `block`.
fn only_entry(f: &Editor, tree: &DomTree, block: Block) -> Option<Use> {
    let is_entry = |edge: &Use| f.block_of(edge.user).is_some_and(|it| !tree.dominates(block, it));
    let mut edges = f.uses(block.into()).filter(is_entry);
    edges.next().filter(|_| edges.next().is_none())
}

/// The side of the conditional branch of `from` that leads to `phi`.
fn branch_edge(f: &Editor, from: Block, phi: Inst) -> Option<Use> {
    let (user, to) = (f.terminator(from)?, Value::Block(f.block_of(phi)?));
    let (Op::Br, &[_, yes, no]) = (f.op(user), f.operands(user)) else { return None };
    (yes != no).then_some(Use { user, index: if yes == to { 1 } else { 2 } })
}

fn on_edge(f: &Editor, Use { user, index }: Use, truths: [Const; 2]) -> Vec<Test> {
    match (f.op(user), f.operands(user)) {
        (Op::Br, &[condition, _, _]) => tests_of(f, condition, index == 1, truths),
        (Op::Switch, operands) if index > 1 => {
            let case = operands[index - 1].as_const();
            Vec::from_iter(case.map(|case| (operands[0], IntPredicate::Eq, Bound::Constant(case))))
        }
        _ => Vec::new(),
    }
}

fn tests_of(f: &Editor, condition: Value, holds: bool, truths: [Const; 2]) -> Vec<Test> {
    let mut tests = Vec::new();
    for condition in implied_conditions(f.view(), condition, holds) {
        tests.push((condition, IntPredicate::Eq, Bound::Constant(truths[usize::from(holds)])));
        if let (Value::Inst(user), Some((Op::ICmp(predicate), &[lhs, rhs]))) =
            (condition, f.definition(condition))
        {
            let predicate = if holds { predicate } else { inverse(predicate) };
            let bound = |value: Value, index| {
                value.as_const().map_or(Bound::Operand(Use { user, index }), Bound::Constant)
            };
            tests.extend([
                (lhs, predicate, bound(rhs, 1)),
                (rhs, swapped(predicate), bound(lhs, 0)),
            ]);
        }
    }
    // A value with one use has nothing left to guard.
    tests.retain(|test| f.uses(test.0).nth(1).is_some());
    tests
}
