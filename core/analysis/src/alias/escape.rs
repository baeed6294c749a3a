//! Which of a function's own objects nothing else can name.

use std::cell::RefCell;

use irpad_ir::attributes::AttrKind;
use irpad_ir::{CastOp, FunctionView, GlobalId, Intrinsic, Op, Use, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::pointer::value_attribute;

/// Many objects can share the uses behind a phi or a select, so each looks at only so many.
const MAX_SHARED_USES: u32 = 512;

#[derive(Default)]
pub struct Escapes {
    known: RefCell<FxHashMap<(GlobalId, Value), bool>>,
}

impl Escapes {
    pub fn may_escape(&self, f: FunctionView, object: Value) -> bool {
        if !is_local_object(f, object) {
            return true;
        }
        let mut known = self.known.borrow_mut();
        *known.entry((f.function(), object)).or_insert_with(|| is_captured(f, object))
    }
}

/// An object that, when the function starts, no other pointer may be used to reach.
pub fn is_local_object(f: FunctionView, object: Value) -> bool {
    let has = |kind| value_attribute(f, object, kind).is_some();
    match object {
        Value::Inst(inst) => matches!(f.op(inst), Op::Alloca { .. }) || has(AttrKind::NoAlias),
        Value::Param(_) => has(AttrKind::NoAlias) || has(AttrKind::ByVal),
        _ => false,
    }
}

/// The operations through which an address can flow without escaping.
pub fn passes_address_on(op: Op) -> bool {
    matches!(
        op,
        Op::Gep { .. } | Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast) | Op::Phi | Op::Select
    )
}

fn is_captured(f: FunctionView, object: Value) -> bool {
    let mut pending = vec![(object, false)];
    let mut merges = FxHashSet::default();
    let mut shared_uses = 0;
    while let Some((pointer, is_shared)) = pending.pop() {
        for used in f.uses(pointer) {
            shared_uses += u32::from(is_shared);
            let op = f.op(used.user);
            if shared_uses > MAX_SHARED_USES {
                return true;
            } else if matches!(op, Op::Phi | Op::Select) {
                pending.extend(merges.insert(used.user).then_some((used.user.into(), true)));
            } else if passes_address_on(op) {
                pending.push((used.user.into(), is_shared));
            } else if captures(f, used) {
                return true;
            }
        }
    }
    false
}

/// Comparing an address gives nobody the right to access it.
pub fn captures(f: FunctionView, Use { user, index }: Use) -> bool {
    match f.op(user) {
        Op::Load(_) | Op::ICmp(_) | Op::Cast(CastOp::PtrToAddr) => false,
        Op::Store(_) => index == 0,
        Op::AtomicRmw(..) | Op::CmpXchg { .. } => index != 0,
        _ => match (f.module.call(f.body, user), index.checked_sub(1)) {
            (Some(call), Some(place)) if place < call.arguments.len() => {
                f.module.captures_argument(f.body, user, place)
                    && f.module.intrinsic_call(f.body, user) != Some(Intrinsic::Objectsize)
            }
            _ => f.module.intrinsic_call(f.body, user) != Some(Intrinsic::Assume),
        },
    }
}
