//! What the whole module does with one global.

use irpad_ir::{CastOp, GlobalId, Inst, Module, Op, Ordering, Use};
use rustc_hash::FxHashSet;

use crate::transform::globals::GlobalUses;

/// Many globals can share the uses behind a phi or a select, so each looks at only so many.
const MAX_SHARED_USES: usize = 512;

/// Every access of a global whose address goes nowhere else. Each comes with its function.
#[derive(Default)]
pub(super) struct Status {
    pub reads: Vec<(GlobalId, Inst)>,
    pub writes: Vec<(GlobalId, Inst)>,
    pub is_compared: bool,
    /// A phi or a select mixes its address with others, so an access may be of another object.
    pub is_mixed: bool,
    pub is_atomic: bool,
}

impl Status {
    /// `None` if the address escapes, or an access is volatile.
    pub fn of(module: &Module, uses: &GlobalUses, id: GlobalId) -> Option<Self> {
        if uses.is_held[id] {
            return None;
        }
        let (mut status, mut pending) = (Self::default(), uses.operands[id].clone());
        let (mut seen, mut fuel) = (FxHashSet::default(), MAX_SHARED_USES);
        while let Some((function, Use { user, index })) = pending.pop() {
            let (f, site) = (module.view(function), (function, user));
            match f.op(user) {
                Op::Load(access) | Op::Store(access) if !access.volatile => {
                    status.is_atomic |= access.ordering.is_some_and(|it| it != Ordering::Unordered);
                    match (f.op(user), index) {
                        (Op::Load(_), _) => status.reads.push(site),
                        (_, 1) => status.writes.push(site),
                        _ => return None,
                    }
                }
                op @ (Op::Gep { .. }
                | Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast)
                | Op::Phi
                | Op::Select) => {
                    status.is_mixed |= matches!(op, Op::Phi | Op::Select);
                    if seen.insert(site) {
                        for used in f.uses(user.into()) {
                            fuel = fuel.checked_sub(status.is_mixed.into())?;
                            pending.push((function, used));
                        }
                    }
                }
                Op::ICmp(_) => status.is_compared = true,
                Op::Call(_) | Op::Invoke(_) if index == 0 => status.reads.push(site),
                _ => match (module.memory_intrinsic(&f, user).filter(|it| !it.volatile)?, index) {
                    (_, 1) => status.writes.push(site),
                    _ => status.reads.push(site),
                },
            }
        }
        Some(status)
    }
}
