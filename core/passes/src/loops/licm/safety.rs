//! Which instructions of a loop may run in its preheader.

use irpad_analysis::pointer::{fixed_store_size, is_dereferenceable};
use irpad_ir::attributes::AttrKind;
use irpad_ir::{Block, Editor, Inst, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::loops::{SimpleLoop, falls_through};
use crate::simplify::simplify_operation;

pub struct Safety {
    /// What runs whenever the loop is entered.
    sure: FxHashSet<Inst>,
    may_speculate: bool,
}

impl Safety {
    /// Walks the first iteration up to the first place where it may end.
    pub fn of(f: &mut Editor, it: &SimpleLoop, may_speculate: bool) -> Self {
        let mut safety = Self { sure: FxHashSet::default(), may_speculate };
        // The edges from blocks that were passed to those that were not, by target and in all.
        let (mut open, mut open_count) = (FxHashMap::<Block, usize>::default(), 0);
        for &block in &it.blocks {
            open_count -= open.insert(block, 0).unwrap_or(0);
            for inst in f.insts(block) {
                safety.sure.extend((open_count == 0).then_some(inst));
                if !falls_through(f, inst) {
                    return safety;
                }
            }
            let untaken = exit_untaken_at_first(f, it, block);
            for to in f.successors(block).filter(|&to| Some(to) != untaken) {
                let is_passed = open.get(&to) == Some(&0);
                if !it.contains(to) || is_passed && !is_finite_inner_loop(f, it, to) {
                    return safety;
                } else if !is_passed {
                    *open.entry(to).or_default() += 1;
                    open_count += 1;
                }
            }
        }
        safety
    }

    pub fn is_sure_to_run(&self, inst: Inst) -> bool {
        self.sure.contains(&inst)
    }

    pub fn can_run_in_preheader(&self, f: &Editor, inst: Inst) -> bool {
        self.is_sure_to_run(inst)
            || self.may_speculate
                && match (f.op(inst), f.operands(inst)) {
                    (Op::Load(_), &[pointer]) => can_load(f, inst, pointer),
                    _ => f.module.is_speculatable(f, inst),
                }
    }
}

/// Whether what a load or a store accesses through `pointer` can be loaded anywhere.
pub fn can_load(f: &Editor, inst: Inst, pointer: Value) -> bool {
    use AttrKind::{SanitizeAddress, SanitizeHwAddress, SanitizeThread};
    let size = fixed_store_size(f.module, super::memory::accessed_type(f, inst));
    let sanitizers = [SanitizeAddress, SanitizeHwAddress, SanitizeThread];
    size.zip(f.op(inst).access())
        .is_some_and(|(size, access)| is_dereferenceable(f.view(), pointer, size, access.align))
        && !sanitizers.into_iter().any(|kind| f.module.function_has(f.function(), kind))
}

fn is_finite_inner_loop(f: &Editor, it: &SimpleLoop, header: Block) -> bool {
    let inner = it.loops.loop_for(header).filter(|inner| inner.header() == header);
    inner.filter(|_| header != it.header).is_some_and(|inner| {
        // A volatile or atomic access is progress too.
        let is_plain = |inst| f.op(inst).access().is_none_or(super::memory::is_unordered);
        let is_quiet = |inst| is_plain(inst) && f.module.effects(f, inst).inaccessible.is_empty();
        (f.module.function_has(f.function(), AttrKind::MustProgress)
            || f.module.loop_must_progress(f, &inner.latches))
            && it.loops.blocks(inner).flat_map(|block| f.insts(block)).all(is_quiet)
    })
}

fn exit_untaken_at_first(f: &mut Editor, it: &SimpleLoop, block: Block) -> Option<Block> {
    let test = it.exit_test(f, block)?;
    let outcome = match f.definition(test.condition) {
        Some((Op::ICmp(_) | Op::FCmp(_), &[lhs, rhs])) => {
            let operands = [lhs, rhs].map(|operand| it.at_first(f, operand));
            let data = f.data(test.condition.as_inst()?);
            let is_known = operands.iter().all(|&operand| it.is_invariant(f, operand));
            is_known.then(|| simplify_operation(f, data, &operands))??
        }
        _ => test.condition,
    };
    (f.as_int(outcome)?.is_zero() == test.exits_if).then_some(test.exit)
}
