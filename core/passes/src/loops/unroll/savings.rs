//! A larger loop is still unrolled if enough of each copy would fold away.

use irpad_ir::{Editor, Inst, Op, Value};
use rustc_hash::FxHashSet;

use crate::loops::copy::ValueMap;
use crate::loops::deletion::fold_with;
use crate::loops::{SimpleLoop, end_of, has_side_effects};
use crate::transform::cfg::target_for;
use crate::transform::code_size::size;

/// The most that the threshold is multiplied by.
pub const MAX_BOOST: u64 = 4;
const MAX_SIMULATED: u64 = 10;

/// The threshold grows by the ratio of what the loop runs to what its copies would.
pub fn pay_off(f: &mut Editor, it: &SimpleLoop, count: u64, threshold: u64) -> bool {
    if count > MAX_SIMULATED || !it.natural.is_innermost() {
        return false;
    }
    let phis: Vec<Inst> = f.phis(it.header).collect();
    let (mut rolled, mut unrolled, mut known, mut from) = (0, 0, ValueMap::default(), it.preheader);
    for _ in 0..count {
        let entering =
            |&phi: &Inst| Some((phi, known.get(f.incoming_value(phi, from)?).as_const()?));
        let constants: Vec<_> = phis.iter().filter_map(entering).collect();
        (known, from) = (ValueMap::default(), it.latch);
        constants.into_iter().for_each(|(phi, constant)| known.set(phi, constant));
        let (mut live, mut kept) = (FxHashSet::from_iter([it.header]), Vec::new());
        for &block in &it.blocks {
            if !live.contains(&block) {
                continue;
            }
            let end = end_of(f, block);
            for inst in f.insts(block).collect::<Vec<_>>() {
                rolled += size(f.view(), inst);
                if matches!(f.op(inst), Op::Call(_) | Op::Invoke(_))
                    && f.module.intrinsic_call(f, inst).is_none()
                {
                    return false;
                }
                match fold_with(f, &known, inst) {
                    Some(value) => known.set(inst, value),
                    None => kept.extend((inst != end).then_some(inst)),
                }
            }
            let only = f
                .operands(end)
                .first()
                .and_then(|&value| target_for(f.module, f, end, known.get(value)));
            live.extend(f.successors(block).filter(|&to| only.is_none_or(|only| only == to)));
            kept.extend(only.is_none().then_some(end));
        }
        unrolled += live_size(f, it, &kept);
        if unrolled > threshold * MAX_BOOST {
            return false;
        }
    }
    unrolled == 0 || unrolled * 100 < threshold * (100 * rolled / unrolled).min(100 * MAX_BOOST)
}

/// Of those in `kept` that an effect, a branch or a phi depends on.
fn live_size(f: &Editor, it: &SimpleLoop, kept: &[Inst]) -> u64 {
    let (mut needed, mut total) = (FxHashSet::<Value>::default(), 0);
    for &inst in kept.iter().rev() {
        let is_carried = || {
            f.uses(inst.into()).any(|used| f.op(used.user) == Op::Phi || !it.holds(f, used.user))
        };
        if needed.contains(&inst.into())
            || f.op(inst).is_terminator()
            || has_side_effects(f, inst)
            || is_carried()
        {
            needed.extend(f.operands(inst));
            total += size(f.view(), inst);
        }
    }
    total
}
