//! Chooses the edges that get a copy of a block.

use irpad_ir::{Block, Const, Editor, Op, Value};

use super::copy::{MAX_COST, can_leave, cost};
use super::folds::{is_undefined, least_shared_target, replace_at_end, unfrozen};
use super::{
    Choice, MAX_EDGES, Threader, distinct_predecessors, jump_target, only_predecessor, phi_in,
};
use crate::simplify::fold_operation;
use crate::transform::cfg::target_for;

/// A predecessor that decides the branch.
struct Route {
    from: Block,
    value: Const,
    /// `None` if any will do.
    target: Option<Block>,
}

impl Threader<'_, '_> {
    pub(super) fn thread(&mut self, f: &mut Editor, choice: Choice) -> Option<()> {
        let Choice { block, end, condition } = choice;
        let sources = distinct_predecessors(f, block).filter(|_| !self.is_header[block])?;
        if sources.len() > 2 && f.successors(block).nth(4 * MAX_EDGES).is_some() {
            return None;
        }
        let route = |&from: &Block| {
            let value = self.constant_on(f, condition, (from, block))?;
            let target = target_for(f.module, f, end, value.into());
            (target.is_some() || is_undefined(f, value)).then_some(Route { from, value, target })
        };
        let mut routes: Vec<Route> = sources.iter().filter_map(route).collect();
        let Some(&Route { value, target, .. }) = routes.first() else {
            return self.thread_through_two(f, choice);
        };
        if routes.len() == sources.len() && routes.iter().all(|it| it.target == target) {
            self.jump(f, choice, target.or_else(|| least_shared_target(f, block))?);
            if let Some(inst) = condition.as_inst().filter(|&it| f.block_of(it).is_some())
                && target.is_some()
                && routes.iter().all(|it| it.value == value)
            {
                replace_at_end(f, inst, value, block);
            }
            return Some(());
        }
        routes.retain(|it| can_leave(f, it.from) && it.target.is_none_or(|to| !self.is_header[to]));
        let votes = |target| routes.iter().filter(|it| it.target == Some(target)).count();
        let popular =
            f.successors(block).rev().max_by_key(|&it| votes(it)).filter(|&it| votes(it) > 0);
        let sources: Vec<Block> =
            routes.iter().filter(|it| it.target == popular).map(|it| it.from).collect();
        let target = popular.or_else(|| least_shared_target(f, block))?;
        if sources.is_empty() || self.is_header[target] || target == block {
            return None;
        }
        if cost(f, block)? > MAX_COST {
            self.context.explain(f, end, "did not thread this: its block costs too much to copy");
            return None;
        }
        self.copy_for(f, block, &sources, Some(target))?;
        self.context.explain(f, end, "threaded the edges that decide this branch");
        Some(())
    }

    /// The edge that decides a branch may lead into the block above it. Both are then copied.
    fn thread_through_two(&mut self, f: &mut Editor, choice: Choice) -> Option<()> {
        let (Choice { block, end, condition }, above) =
            (choice, only_predecessor(f, choice.block)?);
        let is_branch = |block| Choice::of(f, block).is_some_and(|it| f.op(it.end) == Op::Br);
        if !is_branch(block) || !is_branch(above) || self.is_header[above] {
            return None;
        }
        let sources = distinct_predecessors(f, above).filter(|all| all.len() > 1)?;
        if cost(f, block)? + cost(f, above)? > MAX_COST {
            return None;
        }
        let mut by_outcome = [Vec::new(), Vec::new()];
        for from in sources {
            if can_leave(f, from)
                && let Some(value) = self.through_two(f, condition, [from, above, block])
                && let Some(bit) = f.module.as_int(value)
            {
                by_outcome[usize::from(bit.is_one())].push((from, value));
            }
        }
        let (from, value) = by_outcome.iter().find(|routes| routes.len() == 1)?[0];
        let target = target_for(f.module, f, end, value.into())?;
        if self.is_header[target] || target == block {
            return None;
        }
        let copy = self.copy_for(f, above, &[from], None)?;
        self.copy_for(f, block, &[copy], Some(target));
        self.context.explain(
            f,
            end,
            "threaded an edge through the block above this branch, and past it",
        );
        Some(())
    }

    /// A value of the last of three blocks, or a comparison there, on the path through them.
    fn through_two(&mut self, f: &mut Editor, value: Value, path: [Block; 3]) -> Option<Const> {
        let [from, above, block] = path;
        let mut operand = |f: &mut Editor, value: Value| {
            let home = value.as_inst().and_then(|inst| f.block_of(inst));
            let is_known =
                phi_in(f, value, above).is_some() || home != Some(above) && home != Some(block);
            is_known
                .then(|| self.constant_on(f, value, (from, above)))?
                .filter(|&it| !is_undefined(f, it))
        };
        match (value, f.definition(value)) {
            (Value::Inst(inst), Some((Op::ICmp(_), &[lhs, rhs])))
                if f.block_of(inst) == Some(block) =>
            {
                let operands = [operand(f, lhs)?, operand(f, rhs)?];
                fold_operation(f, inst, &operands)
            }
            _ => operand(f, value),
        }
    }

    /// A predecessor that only jumps to a branch on a phi may as well branch on its own value.
    pub(super) fn copy_branch_on_phi(&mut self, f: &mut Editor, choice: Choice) -> Option<()> {
        let Choice { block, end, condition } = choice;
        let phi = phi_in(f, unfrozen(f, condition), block).filter(|_| f.op(end) == Op::Br)?;
        if self.is_header[block]
            || distinct_predecessors(f, block)?.len() < 2
            || cost(f, block)? > MAX_COST
        {
            return None;
        }
        let from = f.incoming(phi).map(|it| it.1).find(|&from| jump_target(f, from).is_some())?;
        let copy = self.copy_for(f, block, &[from], None)?;
        self.merge(f, copy);
        self.context.explain(f, end, "copied this branch into a predecessor");
        Some(())
    }
}
