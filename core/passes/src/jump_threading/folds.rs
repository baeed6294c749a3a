//! Branches that go the same way whichever edge led to them.

use irpad_analysis::implied_conditions;
use irpad_ir::{Block, Const, ConstKind, Editor, Inst, Op, Use, Value};

use super::known::truth;
use super::{Choice, MAX_EDGES, Threader, only_predecessor};
use crate::simplify::{comparison, fold_operation, implied, is_computation};
use crate::transform::cfg::{jump_instead, target_for};
use crate::transform::dead::is_dead;
use crate::transform::joins::{always_continues, fold_trivial_phis};

/// How many branches above a block are asked whether they imply its condition.
const MAX_BRANCHES: usize = 3;
/// How far up from a branch the other uses of its condition are replaced.
const MAX_DISTANCE: usize = 64;

impl Threader<'_, '_> {
    pub(super) fn fold_constant(&mut self, f: &mut Editor, choice: Choice) -> Option<()> {
        if let Value::Inst(inst) = choice.condition {
            let operands = f.operands(inst).iter().map(|operand| operand.as_const());
            let operands: Vec<Const> =
                is_computation(f.op(inst)).then(|| operands.collect::<Option<_>>())??;
            let constant = fold_operation(f, inst, &operands)?;
            f.replace(inst, constant.into());
            return Some(());
        }
        let target = match is_undefined(f, choice.condition.as_const()?) {
            true => least_shared_target(f, choice.block)?,
            false => target_for(f.module, f, choice.end, choice.condition)?,
        };
        let dropped: Vec<Block> = f.successors(choice.block).filter(|&it| it != target).collect();
        self.jump(f, choice, target);
        dropped.into_iter().for_each(|block| fold_trivial_phis(f, block));
        Some(())
    }

    pub(super) fn fold_comparison(&mut self, f: &mut Editor, choice: Choice) -> Option<()> {
        let compare = unfrozen(f, choice.condition);
        let (predicate, value, bound) = comparison(f, compare)?;
        let (view, bound) = (f.view(), bound.as_const()?);
        // What plain arithmetic in this block decides is left to other passes, as in LLVM.
        let is_computed = matches!(f.definition(value), Some((Op::Binary(_) | Op::Cast(_), _)));
        let on_edges = self.info.compare_on_edges(view, (predicate, value, bound), choice.end);
        let holds = on_edges.or_else(|| {
            let fact = (!is_computed).then(|| self.info.before(view, value, choice.end))?;
            fact.compare(view, predicate, bound)
        })?;
        let (revision, outcome) = (f.module.revision(), truth(f, holds));
        replace_at_end(f, compare.as_inst()?, outcome, choice.block);
        (f.module.revision() != revision).then_some(())
    }

    pub(super) fn fold_implied(&mut self, f: &mut Editor, choice: Choice) -> Option<()> {
        let (Op::Br, &[condition, yes, no]) = (f.op(choice.end), f.operands(choice.end)) else {
            return None;
        };
        let is_only_use = f.uses(condition).nth(1).is_none();
        let (mut block, asked) =
            (choice.block, if is_only_use { unfrozen(f, condition) } else { condition });
        for _ in 0..MAX_BRANCHES {
            let above =
                Choice::of(f, only_predecessor(f, block)?).filter(|it| f.op(it.end) == Op::Br)?;
            let holds = f.operands(above.end)[1] == block.into();
            let known = implied_conditions(f.view(), above.condition, holds);
            if let Some(outcome) = known.into_iter().find_map(|it| implied(f, it, holds, asked)) {
                self.context.explain(
                    f,
                    choice.end,
                    "made this a jump: an earlier branch decides it",
                );
                jump_instead(f, choice.block, if outcome { yes } else { no }.as_block()?);
                return Some(());
            }
            block = above.block;
        }
        None
    }

    pub(super) fn jump(&mut self, f: &mut Editor, choice: Choice, target: Block) {
        self.context.explain(f, choice.end, "made this a jump: it always goes the same way");
        jump_instead(f, choice.block, target);
        if let Some(unused) = choice.condition.as_inst().filter(|&it| is_dead(f, it)) {
            f.remove(unused);
        }
    }
}

pub fn unfrozen(f: &Editor, value: Value) -> Value {
    if let Some((Op::Freeze, &[inner])) = f.definition(value) { inner } else { value }
}

pub fn is_undefined(f: &Editor, constant: Const) -> bool {
    matches!(f.module.constants[constant].kind, ConstKind::Undef | ConstKind::Poison)
}

/// Where to go when any target will do.
pub fn least_shared_target(f: &Editor, block: Block) -> Option<Block> {
    f.successors(block).min_by_key(|&target| f.predecessors(target).take(MAX_EDGES).count())
}

/// Replaces the uses of `inst` that may rely on its being `value` at the end of `block`.
pub fn replace_at_end(f: &mut Editor, inst: Inst, value: Const, block: Block) -> Option<()> {
    let end = f.terminator(block)?;
    let is_bound = |&it: &Inst| it != inst && f.op(it) != Op::Phi && always_continues(f, it);
    let last: Vec<Inst> =
        f.preceding(end).take(MAX_DISTANCE).take_while(is_bound).chain([end]).collect();
    let operands = |user| (0..f.operands(user).len()).map(move |index| Use { user, index });
    let mut uses: Vec<Use> = last.into_iter().flat_map(operands).collect();
    uses.retain(|it| f.operands(it.user)[it.index] == inst.into());
    if f.block_of(inst) == Some(block) {
        uses.extend(f.uses(inst.into()).filter(|it| f.block_of(it.user) != Some(block)));
    }
    uses.into_iter().for_each(|Use { user, index }| f.set_operand(user, index, value.into()));
    if is_dead(f, inst) {
        f.replace(inst, value.into());
    }
    Some(())
}
