//! `early-cse`: one walk down the dominator tree that removes what is plainly redundant.
//!
//! ```llvm
//!   %a = add i32 %x, %y             %a = add i32 %x, %y
//!   store i32 0, ptr %p             store i32 %a, ptr %p
//!   %b = add i32 %y, %x      =>     ret i32 %a
//!   store i32 %b, ptr %p
//!   %c = load i32, ptr %p
//!   ret i32 %c
//! ```

mod memory;
mod table;

use irpad_analysis::implied_conditions;
use irpad_analysis::memory::MemoryDependence;
use irpad_ir::{
    BinaryOp, Block, DomTree, Editor, IdMap, Inst, Intrinsic, Module, Op, Type, Use, Value,
};

use crate::expression::Expression;
use crate::simplify::{Reach, simplify_in_context};
use crate::transform::dead::is_trivially_dead;
use crate::transform::joins::always_continues;
use crate::transform::merge::merge_into;
use crate::{Context, Group, Pass, PassOption, alias_options, remarks};
use memory::Memory;
use table::ScopedTable;

pub const PASS: Pass = Pass {
    group: Group::Optimise,
    summary: "Remove what is dead, simplifies or repeats an instruction that dominates it",
    origin: "LLVM. Ours does not look into masked loads and stores, or at `llvm.invariant.start`.",
    options: &alias_options::after::<7>(&[
        PassOption { name: "memssa", summary: "Look past writes that do not alias" },
        remarks::OPTION,
    ]),
    examples: &[example!("early-cse")],
    ..Pass::new("early-cse", run)
};

fn run(module: &mut Module, context: &mut Context) {
    let aliases = context.has_option("memssa").then(|| context.alias_analysis(module));
    for function in context.functions(module) {
        let f = &mut module.edit(function);
        let tree = DomTree::of(f);
        let dependence = aliases.as_ref().map(|it| MemoryDependence::new(f.view(), &tree, it));
        let mut walk = Walk {
            context,
            tree: &tree,
            depth: 0,
            values: ScopedTable::default(),
            conditions: ScopedTable::default(),
            memory: Memory::new(dependence),
        };
        let (mut generations, mut insts) = (IdMap::<Block, u32>::default(), Vec::new());
        for block in tree.preorder() {
            let edge = only_edge_into(f, block);
            walk.depth = tree.depth(block);
            walk.values.enter(walk.depth);
            walk.conditions.enter(walk.depth);
            let above = edge.and(tree.immediate_dominator(block)).map(|it| generations[it]);
            walk.memory.enter(walk.depth, above);
            if let Some(Use { user, index }) = edge
                && let (Op::Br, &[condition, _, _]) = (f.op(user), f.operands(user))
            {
                for condition in implied_conditions(f.view(), condition, index == 1) {
                    walk.learn(f, condition, index == 1);
                }
            }
            insts.extend(f.insts(block));
            insts.drain(..).for_each(|inst| walk.visit(f, inst));
            for Use { user, index } in f.mentions(block.into()).collect::<Vec<_>>() {
                walk.apply_conditions(f, user, index - 1);
            }
            generations[block] = walk.memory.generation;
        }
    }
}

fn only_edge_into(f: &Editor, block: Block) -> Option<Use> {
    let mut edges = f.uses(block.into());
    edges.next().filter(|_| edges.next().is_none())
}

struct Walk<'a, 'c> {
    context: &'a mut Context<'c>,
    tree: &'a DomTree,
    depth: u32,
    values: ScopedTable<Expression, Inst>,
    /// What the branches on the way here have decided.
    conditions: ScopedTable<Value, Value>,
    memory: Memory<'a>,
}

impl Walk<'_, '_> {
    fn learn(&mut self, f: &mut Editor, condition: Value, holds: bool) {
        if condition.as_inst().is_some_and(|it| f.op(it) != Op::Phi && is_pure(f, it)) {
            let truth = f.module.const_signed(Type::I1, holds.into());
            self.conditions.insert(condition, truth.into(), self.depth);
        }
    }

    fn apply_conditions(&self, f: &mut Editor, user: Inst, index: usize) {
        let operand = f.operands(user)[index];
        if operand.as_inst().is_some_and(|it| f.ty(it) == Type::I1)
            && let Some(truth) = self.conditions.get(&operand)
        {
            f.set_operand(user, index, truth);
        }
    }

    fn visit(&mut self, f: &mut Editor, inst: Inst) {
        if is_trivially_dead(f, inst) {
            self.context.explain(f, inst, "removed this: it is unused");
            return f.remove(inst);
        }
        if f.op(inst) != Op::Phi {
            (0..f.operands(inst).len()).for_each(|index| self.apply_conditions(f, inst, index));
        }
        match f.module.intrinsic_call(f, inst) {
            Some(Intrinsic::Assume) => return self.learn(f, f.operands(inst)[1], true),
            Some(Intrinsic::NoaliasScopeDecl | Intrinsic::Sideeffect | Intrinsic::Pseudoprobe) => {
                return;
            }
            _ => {}
        }
        if !always_continues(f, inst) {
            self.memory.last_store = None;
        }
        if let Some(value) = simplify_in_context(f, inst, self.tree, Reach::Predecessor) {
            self.context.explain(f, inst, "replaced this: it simplifies");
            f.replace(inst, value);
        } else if !is_pure(f, inst) {
            self.memory.visit(f, inst, self.context);
        } else if let Some(expression) = expression(f, inst) {
            let Some(earlier) = self.values.get(&expression) else {
                return self.values.insert(expression, inst, self.depth);
            };
            self.context.explain(f, inst, "replaced this: it was computed before");
            merge_into(f, earlier, inst);
            f.replace(inst, self.conditions.get(&earlier.into()).unwrap_or(earlier.into()));
        }
    }
}

fn is_pure(f: &Editor, inst: Inst) -> bool {
    f.module.effects(f, inst).memory().is_empty()
}

/// With one form for a `select` on a negation.
fn expression(f: &Editor, inst: Inst) -> Option<Expression> {
    let ty = f.ty(inst);
    match (f.op(inst), f.operands(inst)) {
        (Op::Phi, _) => return None,
        (Op::Select, &[condition, yes, no]) => {
            if let Some((Op::Binary(BinaryOp::Xor), &[inner, ones])) = f.definition(condition)
                && f.int_or_splat(ones).is_some_and(|it| it.is_all_ones())
            {
                return Some(Expression::new(Op::Select, ty, &[inner, no, yes]));
            }
        }
        _ => {}
    }
    Expression::of(f, inst)
}
