//! Which flags, metadata and attributes survive when an instruction is moved or merged.

use irpad_ir::attributes::{AttrKind, AttrSet, AttrSets, Attribute, Key};
use irpad_ir::metadata::Attachment;
use irpad_ir::{CallSite, Editor, Inst, InstData, Module, TailKind};

/// Metadata whose breach gives only poison, so that it may stay on a speculated instruction.
const SPECULATIVE: [&[u8]; 5] = [b"range", b"nonnull", b"align", b"fpmath", b"annotation"];
/// Metadata that holds of any part of an access, whatever its type.
const OF_ANY_PART: [&[u8]; 6] = [
    b"alias.scope",
    b"noalias",
    b"nontemporal",
    b"invariant.load",
    b"llvm.access.group",
    b"llvm.mem.parallel_loop_access",
];
/// Attributes whose breach is undefined behaviour.
const DEMANDING: [AttrKind; 3] =
    [AttrKind::NoUndef, AttrKind::Dereferenceable, AttrKind::DereferenceableOrNull];
/// Attributes whose breach gives poison.
const POISONING: [AttrKind; 4] =
    [AttrKind::NonNull, AttrKind::Align, AttrKind::Range, AttrKind::NoFpClass];
/// So many source spans are enough for one instruction, and keep chains of merges linear.
const MAX_SPANS: usize = 16;

/// Makes `kept` fit to stand for `dropped` too: it keeps only the flags and metadata of both. The
/// caller replaces `dropped`.
pub fn merge_into(f: &mut Editor, kept: Inst, dropped: Inst) {
    let mut data = InstData { flags: f.flags(kept) & f.flags(dropped), ..f.data(kept) };
    if let (Some(access), Some(other)) = (data.op.access_mut(), f.op(dropped).access()) {
        access.align = access.align.min(other.align);
    }
    f.set_data(kept, data);
    if f.attachments(kept) != f.attachments(dropped) {
        let others = f.module.metadata[f.attachments(dropped)].to_vec();
        retain_attachments(f, kept, |_, attachment| others.contains(&attachment));
    }
    if let Some(other) = f.op(dropped).call_site().map(|site| f.module.call_sites[site].clone()) {
        let others = f.module.attributes[other.attributes].clone();
        change_call(f, kept, |module, site| {
            site.tail.take_if(|tail| *tail == TailKind::Tail && other.tail != Some(*tail));
            filter_attributes(module, site, |module, param, attribute| {
                let set = param.map_or(others.result, |index| others.param(index));
                let is_promise = is_among(attribute, &DEMANDING) || is_among(attribute, &POISONING);
                !is_promise || module.attributes[set].contains(attribute)
            });
        });
    }
    share_spans(f, kept, dropped);
}

/// Records that `kept` now stands for the source of `dropped` too.
pub fn share_spans(f: &mut Editor, kept: Inst, dropped: Inst) {
    for span in f.spans(dropped).take(MAX_SPANS).collect::<Vec<_>>() {
        if f.spans(kept).nth(MAX_SPANS).is_none() && f.spans(kept).all(|known| known != span) {
            f.add_span(kept, span);
        }
    }
}

/// Drops what would be undefined behaviour if `inst` ran where it did not run before.
pub fn make_speculative(f: &mut Editor, inst: Inst) {
    retain_metadata(f, inst, |kind| SPECULATIVE.contains(&kind));
    change_call(f, inst, |module, site| {
        filter_attributes(module, site, |_, _, attribute| !is_among(attribute, &DEMANDING));
    });
}

/// Gives `to`, which accesses a part of what `from` does, the metadata that holds of it.
pub fn copy_access_metadata(f: &mut Editor, from: Inst, to: Inst) {
    let attachments = f.attachments(from);
    f.set_attachments(to, attachments);
    retain_metadata(f, to, |kind| OF_ANY_PART.contains(&kind));
}

/// Keeps the attachments whose kind passes.
pub fn retain_metadata(f: &mut Editor, inst: Inst, keep: impl Fn(&[u8]) -> bool) {
    retain_attachments(f, inst, |module, attachment| keep(&module.names[attachment.kind]));
}

fn retain_attachments(f: &mut Editor, inst: Inst, keep: impl Fn(&Module, Attachment) -> bool) {
    let old = &f.module.metadata[f.attachments(inst)];
    let kept: Vec<Attachment> = old.iter().copied().filter(|&it| keep(f.module, it)).collect();
    if kept.len() < old.len() {
        let new = f.module.metadata.attachments(&kept);
        f.set_attachments(inst, new);
    }
}

/// Edits the details of `inst`, if it is a call.
pub fn change_call(f: &mut Editor, inst: Inst, change: impl FnOnce(&mut Module, &mut CallSite)) {
    let Some(old) = f.op(inst).call_site() else { return };
    let mut site = f.module.call_sites[old].clone();
    change(f.module, &mut site);
    let new = f.module.call_sites.intern(site);
    if new != old {
        let op = f.op(inst).with_call_site(new);
        f.set_op(inst, op);
    }
}

/// `keep` is given a parameter's index, or `None` for the result.
fn filter_attributes(
    module: &mut Module,
    site: &mut CallSite,
    keep: impl Fn(&Module, Option<usize>, &Attribute) -> bool,
) {
    let old = module.attributes[site.attributes].clone();
    let mut filter = |param, set: AttrSet| {
        // On `byval`, an alignment belongs to the calling convention.
        if module.attributes.has(set, AttrKind::ByVal) {
            return set;
        }
        let attributes = module.attributes[set].iter().copied();
        let kept: Vec<Attribute> = attributes.filter(|it| keep(module, param, it)).collect();
        module.attributes.set(&kept)
    };
    let result = filter(None, old.result);
    let params = old.params.iter().enumerate().map(|(i, &set)| filter(Some(i), set)).collect();
    site.attributes = module.attributes.list(AttrSets { function: old.function, result, params });
}

fn is_among(attribute: &Attribute, kinds: &[AttrKind]) -> bool {
    matches!(attribute.key, Key::Known(kind) if kinds.contains(&kind))
}
