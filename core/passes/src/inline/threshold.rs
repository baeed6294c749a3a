//! What a call may cost to be inlined, by its place and by the attributes of the two functions.

use irpad_ir::attributes::AttrKind;
use irpad_ir::{Block, Editor, GlobalId, IdMap, Inst, Op, reverse_post_order};

use crate::simplifycfg::profile;

const HINTED: i64 = 325;
const OPT_SIZE: i64 = 50;
const MIN_SIZE: i64 = 5;
const COLD: i64 = 45;
/// An edge that is taken less often than this is cold.
const COLD_SHARE: f64 = 0.02;

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Usual,
    Cold,
    BeforeUnreachable,
}

#[derive(Clone, Copy)]
pub struct Threshold {
    pub base: i64,
    /// Straight code and vector code may cost more.
    pub has_bonuses: bool,
    /// The callee goes with this call, so the module hardly grows.
    pub is_last_call: bool,
}

impl Threshold {
    pub fn of(f: &Editor, callee: GlobalId, place: Place, usual: u32, is_last_call: bool) -> Self {
        let caller_has = |kind| f.module.function_has(f.function(), kind);
        let is_small = caller_has(AttrKind::MinSize);
        let mut base = i64::from(usual);
        if is_small {
            base = base.min(MIN_SIZE);
        } else if f.module.function_has(callee, AttrKind::InlineHint) {
            base = base.max(HINTED);
        } else if caller_has(AttrKind::OptSize) {
            base = base.min(OPT_SIZE);
        }
        let without_bonuses = |base| Self { base, has_bonuses: false, is_last_call: false };
        match place {
            Place::BeforeUnreachable => without_bonuses(0),
            Place::Usual if !f.module.function_has(callee, AttrKind::Cold) => {
                Self { base, has_bonuses: !is_small, is_last_call }
            }
            _ => without_bonuses(base.min(COLD)),
        }
    }
}

/// Tells the place of each call of a function, until that changes.
pub struct Places {
    is_warm: IdMap<Block, bool>,
}

impl Places {
    pub fn of(f: &Editor) -> Self {
        let (order, mut can_end) = (reverse_post_order(f), IdMap::<Block, bool>::default());
        let mut is_later = IdMap::<Block, bool>::default();
        for &block in order.iter().rev() {
            let goes_on = |next| !is_later[next] || can_end[next];
            can_end[block] = f.terminator(block).is_some_and(|it| f.op(it) == Op::Ret)
                || f.successors(block).any(goes_on);
            is_later[block] = true;
        }
        let mut is_warm = IdMap::<Block, bool>::default();
        is_warm[f.entry()] = true;
        for block in order {
            let Some(end) = f.terminator(block).filter(|_| is_warm[block]) else { continue };
            let shares = match f.op(end) {
                Op::Invoke(_) => vec![1.0, 0.0],
                _ if profile::has_weights(f, end) => profile::divide(f, end, 1.0),
                _ => Vec::new(),
            };
            for (way, next) in f.successors(block).enumerate() {
                let is_rare = shares.get(way).is_some_and(|&share| share < COLD_SHARE);
                is_warm[next] |= !is_rare && (can_end[next] || !can_end[block]);
            }
        }
        Self { is_warm }
    }

    pub fn of_call(&self, f: &Editor, call: Inst) -> Place {
        let home = f.block_of(call).expect("a placed call");
        let is_invoke = matches!(f.op(call), Op::Invoke(_));
        let next = f.successors(home).next().filter(|_| is_invoke).unwrap_or(home);
        if f.terminator(next).is_some_and(|it| f.op(it) == Op::Unreachable) {
            Place::BeforeUnreachable
        } else if self.is_warm[home] {
            Place::Usual
        } else {
            Place::Cold
        }
    }
}
