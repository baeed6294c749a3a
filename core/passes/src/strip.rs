//! `strip-debug` and `strip-metadata`: drop what does not bear on what a program means.
//!
//! ```llvm
//! %x = load i32, ptr %p, !dbg !7, !range !8, !igc.hint !9
//! %x = load i32, ptr %p, !range !8, !igc.hint !9            ; strip-debug
//! %x = load i32, ptr %p, !range !8                          ; strip-metadata
//! ```

use irpad_ir::Module;
use irpad_ir::metadata::{Attachment, Metadata, NamedMetadata, NodeId, NodeKind};

use crate::Context;

/// Attachments that promise something of a value, an access or a symbol.
const MEANINGFUL_KINDS: &str = "range nonnull noundef nofpclass align dereferenceable \
    dereferenceable_or_null nofree captures invariant.load invariant.group tbaa tbaa.struct \
    alias.scope noalias noalias.addrspace mmra fpmath callees llvm.loop llvm.access.group \
    llvm.mem.parallel_loop_access absolute_symbol associated exclude type kcfi_type \
    vcall_visibility reqd_work_group_size intel_reqd_sub_group_size";

/// Lists that the linker acts on, or that say which functions are kernels.
const MEANINGFUL_LISTS: &str = "llvm.module.flags llvm.linker.options llvm.dependent-libraries \
    llvm.errno.tbaa nvvm.annotations";

const DEBUG_FLAGS: [&[u8]; 3] = [b"Debug Info Version", b"Dwarf Version", b"CodeView"];

pub fn debug(module: &mut Module, _: &mut Context) {
    let all: Vec<_> = module.globals().collect();
    all.iter().for_each(|&id| module.strip_debug_info(id));
    for id in all {
        if module.global_name(id).starts_with(b"llvm.dbg.") && module.intrinsic(id).is_some() {
            module.remove_global(id);
        }
    }
    retain_lists(module, |name| !name.starts_with(b"llvm.dbg.") && name != b"llvm.gcov");
    strip_loop_locations(module);
}

pub fn metadata(module: &mut Module, context: &mut Context) {
    debug(module, context);
    let is_meaningful =
        |module: &Module, found: Attachment| is_among(MEANINGFUL_KINDS, &module.names[found.kind]);
    for id in module.globals().collect::<Vec<_>>() {
        module.retain_global_attachments(id, is_meaningful);
        if module.body(id).is_some() {
            module.edit(id).retain_attachments(is_meaningful);
        }
    }
    retain_lists(module, |name| is_among(MEANINGFUL_LISTS, name));

    let mut lists = module.metadata.named().to_vec();
    for list in &mut lists {
        list.nodes.retain(|&flag| !is_debug_flag(module, flag));
    }
    lists.retain(|list| !list.nodes.is_empty());
    set_lists(module, lists);
}

/// A loop's node names itself first, and then may say where the loop starts and ends.
fn strip_loop_locations(module: &mut Module) {
    for id in module.metadata.nodes() {
        let graph = &module.metadata;
        let is_location =
            |value: Metadata| value.as_node().is_some_and(|n| graph[n].kind == NodeKind::Location);
        if graph[id].values().next() == Some(Metadata::Node(id))
            && graph[id].values().any(is_location)
        {
            let kept = graph[id]
                .fields
                .iter()
                .copied()
                .filter(|field| !is_location(field.value))
                .collect();
            module.metadata.node_mut(id).fields = kept;
        }
    }
    for function in module.definitions() {
        module.edit(function).retain_attachments(|module, found| {
            &module.names[found.kind] != b"llvm.loop"
                || module.metadata[found.node].fields.len() > 1
        });
    }
}

fn is_debug_flag(module: &Module, flag: NodeId) -> bool {
    let key = module.metadata[flag].values().nth(1);
    matches!(key, Some(Metadata::String(key)) if DEBUG_FLAGS.contains(&&module.names[key]))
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
