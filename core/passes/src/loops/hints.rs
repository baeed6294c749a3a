//! A loop's `!llvm.loop` metadata, which hangs on the branch of its latch.

use irpad_ir::metadata::{Attachment, Metadata, NodeId};
use irpad_ir::{Editor, Inst};

const KIND: &str = "llvm.loop";

pub fn loop_id(f: &Editor, branch: Inst) -> Option<NodeId> {
    f.module.metadata.attached(&f.module.names, f.attachments(branch), KIND)
}

/// Replaces or removes the branch's.
pub fn attach_loop_id(f: &mut Editor, branch: Inst, id: Option<NodeId>) {
    if loop_id(f, branch) != id {
        let kind = f.module.names.intern(KIND);
        let mut list = f.module.metadata[f.attachments(branch)].to_vec();
        list.retain(|attachment| attachment.kind != kind);
        list.extend(id.map(|node| Attachment { kind, node }));
        let list = f.module.metadata.attachments(&list);
        f.set_attachments(branch, list);
    }
}

/// The number that goes with a property such as `llvm.loop.unroll.count`, or 1 if it has none.
pub fn hint(f: &Editor, branch: Inst, name: &str) -> Option<u64> {
    let graph = &f.module.metadata;
    graph[loop_id(f, branch)?].values().filter_map(Metadata::as_node).find_map(|property| {
        let mut values = graph[property].values();
        let Metadata::String(key) = values.next()? else { return None };
        match values.next() {
            _ if &f.module.names[key] != name.as_bytes() => None,
            Some(Metadata::Const(number)) => f.module.as_int(number)?.to_u64(),
            _ => Some(1),
        }
    })
}
