//! Delta passes for attributes, flags, metadata and the module's header.

use irpad_ir::attributes::{AttrKind, AttrList, Key};
use irpad_ir::metadata::{Attachments, NodeKind};
use irpad_ir::{Access, DataLayout, Flags, GlobalKind, Header, InstData, Module, Op};

use super::{Choose, Site, each_inst};
use crate::transform::merge::change_call;

/// The items whose sites are not chosen, if any is. `group` tells several lists of a site apart.
fn thinned<T: Clone>(items: &[T], site: Site, group: usize, choose: Choose) -> Option<Vec<T>> {
    let is_kept = |(index, _): &(usize, &T)| !choose(Site { part: (group, *index), ..site });
    let kept: Vec<T> = items.iter().enumerate().filter(is_kept).map(|it| it.1.clone()).collect();
    (kept.len() < items.len()).then_some(kept)
}

pub fn debug_info(module: &mut Module, choose: Choose) {
    for id in module.globals().collect::<Vec<_>>() {
        let attachments = module.global(id).attachments;
        let has_any = module.metadata.attached(&module.names, attachments, "dbg").is_some();
        if (has_any || module.body(id).is_some()) && choose(Site::global(id)) {
            module.strip_debug_info(id);
        }
    }
}

/// The nodes of the lists. A list goes with its last node.
pub fn named_metadata(module: &mut Module, choose: Choose) {
    let mut lists = module.metadata.named().to_vec();
    let mut group = 0;
    lists.retain_mut(|list| {
        group += 1;
        if list.nodes.is_empty() {
            return !choose(Site { part: (group, 0), ..Site::default() });
        }
        if let Some(kept) = thinned(&list.nodes, Site::default(), group, choose) {
            list.nodes = kept;
        }
        !list.nodes.is_empty()
    });
    if lists != module.metadata.named() {
        *module.metadata.named_mut() = lists;
    }
}

/// The elements of tuples.
pub fn elements(module: &mut Module, choose: Choose) {
    for (group, id) in module.metadata.nodes().enumerate() {
        let node = &module.metadata[id];
        if node.kind == NodeKind::Tuple
            && let Some(kept) = thinned(&node.fields, Site::default(), group, choose)
        {
            module.metadata.node_mut(id).fields = kept.into();
        }
    }
}

pub fn attachments(module: &mut Module, choose: Choose) {
    let mut thin = |module: &mut Module, list: Attachments, site| {
        let kept = thinned(&module.metadata[list], site, 0, choose)?;
        Some(module.metadata.attachments(&kept))
    };
    for id in module.globals().collect::<Vec<_>>() {
        if let Some(kept) = thin(module, module.global(id).attachments, Site::global(id)) {
            module.global_mut(id).attachments = kept;
        }
    }
    each_inst(module, |f, inst| {
        let (list, site) = (f.attachments(inst), Site::inst(f, inst));
        if let Some(kept) = thin(f.module, list, site) {
            f.set_attachments(inst, kept);
        }
    });
}

pub fn attributes(module: &mut Module, choose: Choose) {
    attributes_of_kinds(module, choose, |_| true);
}

/// The attributes that are only hints.
pub fn hints(module: &mut Module, choose: Choose) {
    attributes_of_kinds(module, choose, |key| {
        use AttrKind::{NoInline, OptNone, UwTable};
        matches!(key, Key::Text(_) | Key::Known(NoInline | OptNone | UwTable))
    });
}

fn attributes_of_kinds(module: &mut Module, choose: Choose, fits: fn(Key) -> bool) {
    let mut thin = |module: &mut Module, list: AttrList, site| {
        let mut sets = module.attributes[list].clone();
        let all = [&mut sets.function, &mut sets.result].into_iter().chain(&mut sets.params);
        for (group, set) in all.enumerate() {
            let old = &module.attributes[*set];
            let choose = &mut |site: Site| fits(old[site.part.1].key) && choose(site);
            if let Some(kept) = thinned(old, site, group, choose) {
                *set = module.attributes.set(&kept);
            }
        }
        module.attributes.list(sets)
    };
    for id in module.globals().collect::<Vec<_>>() {
        let Some(old) = module.global(id).as_function().map(|it| it.attributes) else { continue };
        let new = thin(module, old, Site::global(id));
        if new != old
            && let GlobalKind::Function(function) = &mut module.global_mut(id).kind
        {
            function.attributes = new;
        }
    }
    each_inst(module, |f, inst| {
        let place = Site::inst(f, inst);
        change_call(f, inst, |module, site| site.attributes = thin(module, site.attributes, place));
    });
}

/// Flags, `volatile` and `atomic`, and a call's `tail`, convention and bundles.
pub fn flags(module: &mut Module, choose: Choose) {
    each_inst(module, |f, inst| {
        let (old, place) = (f.data(inst), Site::inst(f, inst));
        let mut takes = |is_there: bool, part| is_there && choose(place.part(part));
        let mut op = old.op;
        if let Op::Load(access) | Op::Store(access) = &mut op
            && takes(*access != Access::plain(access.align), 0)
        {
            *access = Access::plain(access.align);
        }
        let flags = if takes(!old.flags.is_empty(), 1) { Flags::empty() } else { old.flags };
        if (op, flags) != (old.op, old.flags) {
            f.set_data(inst, InstData { op, flags, ..old });
        }
        let Some(call) = f.module.call(f, inst) else { return };
        let drops_tail = takes(call.site.tail.is_some(), 2);
        let drops_convention = takes(call.site.convention.is_some(), 3);
        let drops_bundles = takes(!call.site.bundles.is_empty(), 4);
        if drops_bundles {
            let operands = [&[call.callee], call.arguments, call.targets].concat();
            f.set_operands(inst, &operands);
        }
        change_call(f, inst, |_, site| {
            site.tail.take_if(|_| drops_tail);
            site.convention.take_if(|_| drops_convention);
            if drops_bundles {
                site.bundles = Box::default();
            }
        });
    });
}

pub fn header(module: &mut Module, choose: Choose) {
    let site = Site::default();
    if !module.data_layout().text().is_empty() && choose(site.part(0)) {
        module.set_data_layout(DataLayout::default());
    }
    let Header { source_filename, triple, assembly, comdats, summaries } = module.header().clone();
    if source_filename.is_some() && choose(site.part(1)) {
        module.header_mut().source_filename = None;
    }
    if triple.is_some() && choose(site.part(2)) {
        module.header_mut().triple = None;
    }
    if !summaries.is_empty() && choose(site.part(3)) {
        module.header_mut().summaries.clear();
    }
    if let Some(kept) = thinned(&assembly, site, 1, choose) {
        module.header_mut().assembly = kept;
    }
    if let Some(kept) = thinned(&comdats, site, 2, choose) {
        module.header_mut().comdats = kept;
    }
}
