//! The metadata of branches: their weights, and the loop that they close.

use irpad_ir::metadata::{Attachment, Metadata, Node, NodeId};
use irpad_ir::{ApInt, Editor, Inst, Op};

use crate::transform::merge::retain_metadata;

/// A side that is taken less often than this is predicted well, so its code is not speculated.
const RARE: f64 = 0.01;
/// What the greatest weight is raised to where rounding would lose the ratios.
const RESOLUTION: f64 = 1_000_000.0;

fn attached(f: &Editor, inst: Inst, kind: &str) -> Option<NodeId> {
    f.module.metadata.attached(&f.module.names, f.attachments(inst), kind)
}

pub fn attach(f: &mut Editor, inst: Inst, kind: &str, node: NodeId) {
    let kind = f.module.names.intern(kind);
    let mut list = f.module.metadata[f.attachments(inst)].to_vec();
    list.retain(|attachment| attachment.kind != kind);
    list.push(Attachment { kind, node });
    let list = f.module.metadata.attachments(&list);
    f.set_attachments(inst, list);
}

pub fn loop_of(f: &Editor, branch: Inst) -> Option<NodeId> {
    attached(f, branch, "llvm.loop")
}

/// For a branch that takes over the back edge of `old`.
pub fn inherit_loop(f: &mut Editor, branch: Inst, old: Inst) {
    if let Some(node) = loop_of(f, old) {
        attach(f, branch, "llvm.loop", node);
    }
}

/// Drops the metadata that described the old condition of a branch.
pub fn forget(f: &mut Editor, branch: Inst) {
    let chooses = f.operands(branch).len() > 1;
    retain_metadata(f, branch, |kind| kind == b"llvm.loop" || chooses && kind == b"unpredictable");
}

pub fn copy_to_select(f: &mut Editor, branch: Inst, select: Inst) {
    let attachments = f.attachments(branch);
    f.set_attachments(select, attachments);
    retain_metadata(f, select, |kind| kind == b"prof" || kind == b"unpredictable");
}

fn stated_weights(f: &Editor, inst: Inst) -> Option<Vec<f64>> {
    let mut values = f.module.metadata[attached(f, inst, "prof")?].values();
    let Metadata::String(kind) = values.next()? else { return None };
    let weight = |value| match value {
        Metadata::Const(weight) => Some(f.module.as_int(weight)?.low_word() as f64),
        _ => None,
    };
    let weights: Vec<f64> = values.filter_map(weight).collect();
    (&f.module.names[kind] == b"branch_weights" && weights.len() == ways(f, inst))
        .then_some(weights)
}

fn ways(f: &Editor, inst: Inst) -> usize {
    if f.op(inst) == Op::Switch { f.operands(inst).len() / 2 } else { 2 }
}

pub fn has_weights(f: &Editor, inst: Inst) -> bool {
    stated_weights(f, inst).is_some()
}

/// One for each way that a conditional branch, switch or select can go; equal if it states none.
pub fn weights(f: &Editor, inst: Inst) -> Vec<f64> {
    stated_weights(f, inst).unwrap_or_else(|| vec![1.0; ways(f, inst)])
}

/// The weights of `branch`, scaled to add up to `total`.
pub fn divide(f: &Editor, branch: Inst, total: f64) -> Vec<f64> {
    let weights = weights(f, branch);
    let sum = weights.iter().sum::<f64>().max(1.0);
    weights.into_iter().map(|weight| weight * total / sum).collect()
}

pub fn is_rare(f: &Editor, branch: Inst, side: usize) -> bool {
    stated_weights(f, branch).is_some_and(|it| it[side] < RARE * (it[0] + it[1]))
        && !is_unpredictable(f, branch)
}

pub fn is_unpredictable(f: &Editor, branch: Inst) -> bool {
    attached(f, branch, "unpredictable").is_some()
}

pub fn set_weights(f: &mut Editor, branch: Inst, weights: Option<Vec<f64>>) {
    let Some(weights) = weights else { return };
    let greatest = weights.iter().fold(f64::MIN_POSITIVE, |greatest, &it| greatest.max(it));
    let least_allowed = if weights.iter().all(|it| it.fract() == 0.0) { 0.0 } else { RESOLUTION };
    let scaled_to = greatest.clamp(least_allowed, u32::MAX.into());
    let mut values = vec![Metadata::String(f.module.names.intern("branch_weights"))];
    for weight in weights {
        let weight = ApInt::new(32, (weight / greatest * scaled_to).round() as u64);
        values.push(Metadata::Const(f.module.const_int(weight)));
    }
    let node = Node::tuple(values, f.origin(branch).span);
    let node = f.module.metadata.add(node);
    attach(f, branch, "prof", node);
}
