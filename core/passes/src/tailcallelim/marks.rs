//! Marks as `tail` the calls that cannot touch the caller's frame.

use irpad_ir::attributes::AttrKind;
use irpad_ir::{Block, CastOp, Editor, IdMap, Inst, Intrinsic, Op, TailKind, Use, Value};

use crate::transform::merge::change_call;

pub(super) fn mark_tail_calls(f: &mut Editor) {
    if f.all_insts().any(|inst| f.module.call_has(f, inst, AttrKind::ReturnsTwice)) {
        return;
    }
    let frame = Frame::of(f);
    let mut is_after_escape = IdMap::<Block, bool>::default();
    let mut pending: Vec<Block> = frame.escaping_blocks.clone();
    while let Some(block) = pending.pop() {
        let is_new = |&next: &Block| !std::mem::replace(&mut is_after_escape[next], true);
        pending.extend(f.successors(block).filter(is_new));
    }
    let mut calls = Vec::new();
    for block in f.blocks() {
        let mut has_escaped = is_after_escape[block];
        for inst in f.insts(block) {
            has_escaped |= frame.escapes_at[inst];
            let is_clear = || !has_escaped && !frame.is_given_to[inst];
            if may_be_marked(f, inst) && (is_clear() || sees_only_the_outside(f, inst)) {
                calls.push(inst);
            }
        }
    }
    for call in calls {
        change_call(f, call, |_, site| site.tail = Some(TailKind::Tail));
    }
}

fn may_be_marked(f: &Editor, inst: Inst) -> bool {
    let Op::Call(site) = f.op(inst) else { return false };
    let site = &f.module.call_sites[site];
    site.tail.is_none()
        && site.bundles.is_empty()
        && f.module.intrinsic_call(f, inst) != Some(Intrinsic::Stackrestore)
}

/// A call that touches no memory, with arguments that were there before the frame.
fn sees_only_the_outside(f: &Editor, call: Inst) -> bool {
    let is_outside = |&value: &Value| value.as_inst().is_none() && !is_by_value(f, value);
    f.module.effects(f, call).memory().is_empty() && f.operands(call)[1..].iter().all(is_outside)
}

pub(super) fn is_by_value(f: &Editor, value: Value) -> bool {
    let attributes = f.module.attributes_of(f.function());
    let kinds = [AttrKind::ByVal, AttrKind::InAlloca, AttrKind::Preallocated];
    matches!(value, Value::Param(n) if kinds.iter().any(|&it| attributes.param_has(n as usize, it)))
}

/// Where the addresses of allocas and of `byval` parameters go.
#[derive(Default)]
struct Frame {
    is_given_to: IdMap<Inst, bool>,
    escapes_at: IdMap<Inst, bool>,
    escaping_blocks: Vec<Block>,
}

impl Frame {
    fn of(f: &Editor) -> Self {
        let allocas = f.all_insts().filter(|&it| matches!(f.op(it), Op::Alloca { .. }));
        let copies = f.params().filter(|&it| is_by_value(f, it));
        let mut pending: Vec<Value> = allocas.map(Value::Inst).chain(copies).collect();
        let (mut frame, mut is_derived) = (Self::default(), IdMap::<Inst, bool>::default());
        while let Some(address) = pending.pop() {
            for Use { user, index } in f.uses(address) {
                let (escapes, derives) = match f.op(user) {
                    Op::Load(_) => (false, false),
                    Op::Store(_) => (index == 0, false),
                    Op::Gep { .. } | Op::Phi | Op::Select => (false, true),
                    Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast) => (false, true),
                    Op::Call(_) | Op::Invoke(_) if index > 0 => {
                        let by_value =
                            f.module.argument_attribute(f, user, index - 1, AttrKind::ByVal);
                        frame.is_given_to[user] |= by_value.is_none();
                        let captures = f.module.captures_argument(f, user, index - 1);
                        (captures && f.module.effects(f, user).writes(), captures)
                    }
                    _ => (true, true),
                };
                if escapes {
                    frame.escapes_at[user] = true;
                    frame.escaping_blocks.extend(f.block_of(user));
                }
                if derives && !std::mem::replace(&mut is_derived[user], true) {
                    pending.push(user.into());
                }
            }
        }
        frame.escaping_blocks.dedup();
        frame
    }
}
