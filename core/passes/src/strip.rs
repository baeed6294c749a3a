//! `strip-debug`, `strip-metadata` and `strip-optnone`: drop what does not bear on what a program means.
//!
//! ```llvm
//! %x = load i32, ptr %p, !dbg !7, !range !8, !igc.hint !9
//! %x = load i32, ptr %p, !range !8, !igc.hint !9            ; strip-debug
//! %x = load i32, ptr %p, !range !8                          ; strip-metadata
//! ```

use irpad_ir::attributes::{AttrKind, Key};
use irpad_ir::metadata::{Attachment, Metadata, NamedMetadata, Node, NodeId, NodeKind};
use irpad_ir::{GlobalKind, Module};

use crate::{Context, Group, Pass};

pub const DEBUG: Pass = Pass {
    group: Group::Prepare,
    summary: "Remove debug info",
    origin: "LLVM's -strip-debug. Ours removes the declarations of llvm.dbg.* too.",
    examples: &[example!("strip-debug")],
    ..Pass::new("strip-debug", debug)
};

pub const METADATA: Pass = Pass {
    group: Group::Prepare,
    summary: "Remove all metadata that carries no semantics",
    origin: "irpad.",
    examples: &[example!("strip-metadata")],
    ..Pass::new("strip-metadata", metadata)
};

pub const OPTNONE: Pass = Pass {
    group: Group::Prepare,
    summary: "Remove optnone, which clang -O0 gives each function and optimisations heed",
    origin: "irpad. In opt it is forceattrs with -force-remove-attribute=optnone.",
    examples: &[example!("strip-optnone")],
    ..Pass::new("strip-optnone", optnone)
};

/// Attachments that affect the semantics of a value, an access or a symbol.
const MEANINGFUL_KINDS: &str = "range nonnull noundef nofpclass align dereferenceable \
    dereferenceable_or_null nofree captures invariant.load invariant.group tbaa tbaa.struct \
    alias.scope noalias noalias.addrspace mmra fpmath callees llvm.loop llvm.access.group \
    llvm.mem.parallel_loop_access absolute_symbol associated exclude type kcfi_type \
    vcall_visibility reqd_work_group_size intel_reqd_sub_group_size";

/// Lists that the linker acts on, or that say which functions are kernels.
const MEANINGFUL_LISTS: &str = "llvm.module.flags llvm.linker.options llvm.dependent-libraries \
    llvm.errno.tbaa nvvm.annotations";

const DEBUG_FLAGS: [&[u8]; 3] = [b"Debug Info Version", b"Dwarf Version", b"CodeView"];

fn debug(module: &mut Module, _: &mut Context) {
    let all: Vec<_> = module.globals().collect();
    all.iter().for_each(|&id| module.strip_debug_info(id));
    for id in all {
        if module.global_name(id).starts_with(b"llvm.dbg.") && module.intrinsic(id).is_some() {
            module.remove_global(id);
        }
    }
    retain_lists(module, |name| !name.starts_with(b"llvm.dbg.") && name != b"llvm.gcov");
    cut_links_to_debug_nodes(module);
}

fn metadata(module: &mut Module, context: &mut Context) {
    debug(module, context);
    retain_attachments(module, |module, found| {
        is_among(MEANINGFUL_KINDS, &module.names[found.kind])
    });
    retain_lists(module, |name| is_among(MEANINGFUL_LISTS, name));
    retain_listed(module, |module, flag| !is_debug_flag(module, flag));
}

fn optnone(module: &mut Module, _: &mut Context) {
    let mut marked: Vec<_> = module.globals().collect();
    marked.retain(|&id| module.function_has(id, AttrKind::OptNone));
    for id in marked {
        let Some(function) = module.global(id).as_function() else { continue };
        let mut sets = module.attributes[function.attributes].clone();
        let mut kept = module.attributes[sets.function].to_vec();
        kept.retain(|attribute| attribute.key != Key::Known(AttrKind::OptNone));
        sets.function = module.attributes.set(&kept);
        let list = module.attributes.list(sets);
        if let GlobalKind::Function(function) = &mut module.global_mut(id).kind {
            function.attributes = list;
        }
    }
}

/// Other metadata may lead to debug info too. A loop's node, which names itself first, may say
/// where the loop starts and ends; in any other tuple the elements keep their places.
fn cut_links_to_debug_nodes(module: &mut Module) {
    for id in module.metadata.nodes() {
        let leads_there =
            |value: Metadata| value.as_node().is_some_and(|n| is_debug_node(module, n));
        let node = &module.metadata[id];
        if node.kind == NodeKind::Tuple && node.values().any(leads_there) {
            let is_loop = node.values().next() == Some(Metadata::Node(id));
            let kept = node.values().filter(|&value| !(is_loop && leads_there(value)));
            let kept = kept.map(|value| if leads_there(value) { Metadata::Null } else { value });
            module.metadata.node_mut(id).fields = Node::tuple(kept, node.span).fields;
        }
    }
    let keep = |module: &Module, found: Attachment| {
        let is_bare_loop = &module.names[found.kind] == b"llvm.loop"
            && module.metadata[found.node].fields.len() == 1;
        !is_bare_loop && !is_debug_node(module, found.node)
    };
    retain_attachments(module, keep);
    retain_listed(module, |module, node| !is_debug_node(module, node));
}

fn is_debug_node(module: &Module, node: NodeId) -> bool {
    module.metadata[node].kind != NodeKind::Tuple
}

fn is_debug_flag(module: &Module, flag: NodeId) -> bool {
    let key = module.metadata[flag].values().nth(1);
    matches!(key, Some(Metadata::String(key)) if DEBUG_FLAGS.contains(&&module.names[key]))
}

fn retain_attachments(module: &mut Module, keep: impl Fn(&Module, Attachment) -> bool) {
    for id in module.globals().collect::<Vec<_>>() {
        module.retain_global_attachments(id, &keep);
        if module.body(id).is_some() {
            module.edit(id).retain_attachments(&keep);
        }
    }
}

/// A list that loses all of its nodes goes too.
fn retain_listed(module: &mut Module, keep: impl Fn(&Module, NodeId) -> bool) {
    let mut lists = module.metadata.named().to_vec();
    lists.retain_mut(|list| {
        let was_empty = list.nodes.is_empty();
        list.nodes.retain(|&node| keep(module, node));
        was_empty || !list.nodes.is_empty()
    });
    set_lists(module, lists);
}

fn retain_lists(module: &mut Module, keep: impl Fn(&[u8]) -> bool) {
    let kept = module.metadata.named().iter().filter(|list| keep(&module.names[list.name]));
    set_lists(module, kept.cloned().collect());
}

fn set_lists(module: &mut Module, lists: Vec<NamedMetadata>) {
    if lists != module.metadata.named() {
        *module.metadata.named_mut() = lists;
    }
}

fn is_among(words: &str, word: &[u8]) -> bool {
    words.split(' ').any(|listed| listed.as_bytes() == word)
}
