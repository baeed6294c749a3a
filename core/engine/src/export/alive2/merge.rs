//! One module from two versions of a function, with what each of them needs.

use irpad_ir::{GlobalId, Label, Module, Name, Printer};
use rustc_hash::{FxHashMap, FxHashSet};

use super::items::{self, Item};

/// What `@tgt` calls in place of a function that both versions define.
#[derive(Clone, Copy, PartialEq)]
pub enum Callees {
    /// The source's version, as `@src` does. Alive2 matches calls by name.
    Shared,
    Own,
}

/// The text is not verified: two globals that have to be one may have different types.
pub fn merged(versions: [(&Module, GlobalId); 2], callees: Callees) -> String {
    let mut source = prepared(versions[0], "src");
    let mut target = prepared(versions[1], "tgt");
    agree_on_addresses(&mut source, &mut target);
    let mut all = items::split(&source.print(), 0);
    separate(&mut target, &source, &all, callees);
    all.extend(items::split(&target.print(), 1));

    let mut header = Module::new(source.dialect());
    header.set_data_layout(source.data_layout().clone());
    let triple = source.header().triple.map(|triple| header.names.intern(&source.names[triple]));
    header.header_mut().triple = triple;
    header.print() + &items::needed_by(&["@src", "@tgt"], &all)
}

/// Everything has a name, and nothing is left that only a linker or a debugger reads.
fn prepared((module, function): (&Module, GlobalId), role: &str) -> Module {
    let (mut printer, mut prepared) = (Printer::new(module), module.clone());
    for id in module.globals() {
        prepared.strip_debug_info(id);
        prepared.global_mut(id).comdat = None;
        let name = module.global_name(id);
        let is_role = name.starts_with(b"src") || name.starts_with(b"tgt");
        let wanted = match name {
            [] => format!("unnamed.{}", &printer.global_text(id)[1..]).into_bytes(),
            _ if is_role => [b"other.", name].concat(),
            _ => continue,
        };
        let wanted = prepared.names.intern(wanted);
        prepared.rename_global(id, Some(wanted));
    }
    let role = prepared.names.intern(role);
    prepared.rename_global(function, Some(role));
    for (_, id) in module.types.named_structs() {
        if let Label::Number(number) = module.types.struct_label(id) {
            let mut name = format!("unnamed.{number}");
            while module.names.find(&name).is_some() {
                name.push('_');
            }
            let name = prepared.names.intern(name);
            prepared.types.reinstate_struct(id, Label::Name(name));
        }
    }
    prepared.metadata.named_mut().clear();
    prepared.metadata.nodes().for_each(|node| prepared.metadata.node_mut(node).number = None);
    prepared.header_mut().summaries.clear();
    prepared
}

/// A pass may raise a variable's alignment, and then rely on that.
fn agree_on_addresses(source: &mut Module, target: &mut Module) {
    for new in target.globals().collect::<Vec<_>>() {
        let Some(old) = source.find_global(target.global_name(new)) else { continue };
        let aligns = [source.global(old).align, target.global(new).align];
        let align = aligns.into_iter().flatten().max_by_key(|align| align.bytes());
        (source.global_mut(old).align, target.global_mut(new).align) = (align, align);
        target.global_mut(new).unnamed_addr = source.global(old).unnamed_addr;
    }
}

/// Renames the target's types and constants that differ from their namesakes, or that use any which do.
fn separate(target: &mut Module, source: &Module, source_items: &[Item], callees: Callees) {
    let mut printer = Printer::new(target);
    let is_constant = |id| target.global(id).as_variable().is_some_and(|it| it.constant);
    let is_own = |id| callees == Callees::Own && target.body(id).is_some();
    let globals = target.globals().filter(|&id| is_constant(id) || is_own(id));
    let globals: Vec<_> = globals.map(|id| (printer.global_text(id), id)).collect();
    let structs = target.types.named_structs().map(|(ty, id)| (target.type_text(ty), id));
    let structs: Vec<_> = structs.collect();

    let names = globals.iter().map(|it| &*it.0).chain(structs.iter().map(|it| &*it.0));
    let candidates: FxHashSet<&str> = names.collect();
    let mut target_items = items::split(&target.print(), 1);
    target_items.retain(|item| candidates.contains(&*item.name));
    let differing = differing(source_items, &target_items);

    for (_, id) in globals.iter().filter(|(name, _)| name != "@tgt" && differing.contains(&**name))
    {
        let old = target.global(*id).name().expect("all are named");
        let name = fresh(target, old, source);
        target.rename_global(*id, Some(name));
    }
    for (_, id) in structs.iter().filter(|(name, _)| differing.contains(&**name)) {
        let old = target.types.struct_label(*id).name().expect("all are named");
        let name = fresh(target, old, source);
        target.types.reinstate_struct(*id, Label::Name(name));
    }
}

fn differing<'a>(source: &[Item], target: &'a [Item]) -> FxHashSet<&'a str> {
    let texts: FxHashMap<_, _> = source.iter().map(|item| (&*item.name, &item.text)).collect();
    let mut users = FxHashMap::<&str, Vec<&str>>::default();
    for item in target {
        item.mentions().for_each(|name| users.entry(name).or_default().push(&item.name));
    }
    let differs = |item: &&Item| texts.get(&*item.name).is_none_or(|&text| *text != item.text);
    let mut pending: Vec<&str> = target.iter().filter(differs).map(|item| &*item.name).collect();
    let mut differing = FxHashSet::default();
    while let Some(name) = pending.pop() {
        pending.extend(users.remove(name).into_iter().flatten());
        differing.insert(name);
    }
    differing.retain(|name| texts.contains_key(name));
    differing
}

/// A name that neither module has ever had.
fn fresh(module: &mut Module, old: Name, other: &Module) -> Name {
    let mut text = module.names[old].to_vec();
    while module.names.find(&text).is_some() || other.names.find(&text).is_some() {
        text.extend(b".tgt");
    }
    module.names.intern(text)
}
