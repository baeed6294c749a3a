//! A loop's `!llvm.loop` metadata, which hangs on the branch of its latch.

use irpad_ir::metadata::{Attachment, Metadata, Node, NodeId};
use irpad_ir::{Editor, Inst, Type};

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

/// Gives the loop a new id, with this property in place of any of that name.
pub fn set_hint(f: &mut Editor, branch: Inst, name: &str, number: Option<u64>) {
    let (key, span) = (Metadata::String(f.module.names.intern(name)), f.origin(branch).span);
    let number = number.map(|it| Metadata::Const(f.module.const_signed(Type::I32, it as i64)));
    let (old, graph) = (loop_id(f, branch), &mut f.module.metadata);
    let is_other =
        |value: &Metadata| value.as_node().is_none_or(|it| graph[it].values().next() != Some(key));
    let mut values = vec![Metadata::Null];
    values.extend(old.into_iter().flat_map(|old| graph[old].values().skip(1)).filter(is_other));
    values.push(Metadata::Node(graph.add(Node::tuple([key].into_iter().chain(number), span))));
    let id = graph.add(Node { distinct: true, ..Node::tuple(values, span) });
    graph.node_mut(id).fields[0].value = Metadata::Node(id);
    attach_loop_id(f, branch, Some(id));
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
