//! What other modules can see of this one, apart from what its functions do.

use irpad_ir::{GlobalId, GlobalKind, IdMap, Linkage, Module, UnnamedAddr};

use super::carry::is_same;
use super::version::Version;
use crate::abi::Abi;
use crate::memory::Storage;
use crate::{Byte, Limits, Machine};

/// Of an initialiser that is spelled in another way, and all that it points to.
const LIMITS: Limits = Limits { steps: 1 << 24, bytes: 1 << 24 };

/// The lists of what runs before and after `main`.
const CONSTRUCTORS: [&str; 2] = ["llvm.global_ctors", "llvm.global_dtors"];

/// No other module relies on this one for the definition.
pub fn is_discardable(module: &Module, id: GlobalId) -> bool {
    use Linkage::{AvailableExternally, LinkOnce, LinkOnceOdr};
    let linkage = module.global(id).linkage;
    linkage.is_local() || matches!(linkage, AvailableExternally | LinkOnce | LinkOnceOdr)
}

/// The name of each thing other than a defined function that has changed, with what of it.
/// `is_changed` says which globals are not described alike.
pub fn changed_globals(
    source: &Version,
    target: &Version,
    is_changed: &IdMap<GlobalId, bool>,
) -> Vec<(String, &'static str)> {
    let (before, after) = (source.module, target.module);
    let change = |id: GlobalId| match source
        .partner(id)
        .filter(|&it| is_defined(after, it) || !is_defined(before, id))
    {
        None => (is_defined(before, id) && !is_discardable(before, id)).then_some("definition"),
        Some(partner) => changed_linkage(before, id, after, partner).or_else(|| {
            // A constant of the module's own is compared where it is read.
            let is_private = before.global(id).linkage.is_local()
                && before.global(id).as_variable().is_none_or(|it| it.constant);
            (is_changed[id] && !is_private && is_defined(before, id))
                .then(|| changed_contents(source, id, target, partner))?
        }),
    };
    let others = before.globals().filter(|&id| before.body(id).is_none());
    let mut all: Vec<_> =
        others.filter_map(|id| Some((source.name(id).to_owned(), change(id)?))).collect();
    let is_added =
        |name: &&str| before.find_global(name).is_none() && after.find_global(name).is_some();
    all.extend(
        CONSTRUCTORS.into_iter().filter(is_added).map(|name| (format!("@{name}"), "definition")),
    );
    let [old, new] = [before, after]
        .map(|it| it.header().assembly.iter().map(|&line| &it.names[line]).collect::<Vec<_>>());
    all.extend((old != new).then(|| ("module asm".to_owned(), "text")));
    all
}

/// What has changed in how other modules link to a global.
pub fn changed_linkage(
    before: &Module,
    id: GlobalId,
    after: &Module,
    partner: GlobalId,
) -> Option<&'static str> {
    let (old, new) = (before.global(id), after.global(partner));
    let is_exported = is_defined(before, id) && !old.linkage.is_local();
    let is_global = |it: Option<UnnamedAddr>| it == Some(UnnamedAddr::Global);
    let is_constant = |it: &irpad_ir::Global| it.as_variable().is_some_and(|it| it.constant);
    let aspects = [
        (old.thread_local.is_some() != new.thread_local.is_some(), "thread_local"),
        (is_exported && old.linkage != new.linkage, "linkage"),
        (
            is_exported && (old.visibility, old.dll_storage) != (new.visibility, new.dll_storage),
            "visibility",
        ),
        (
            is_exported
                && old.section.map(|it| &before.names[it])
                    != new.section.map(|it| &after.names[it]),
            "section",
        ),
        (is_exported && old.address_space != new.address_space, "address space"),
        (
            is_exported && is_global(new.unnamed_addr) && !is_global(old.unnamed_addr),
            "unnamed_addr",
        ),
        (is_exported && is_constant(old) != is_constant(new), "constness"),
        (is_exported && after.known_align(partner) < before.known_align(id), "alignment"),
    ];
    aspects.into_iter().find(|aspect| aspect.0).map(|aspect| aspect.1)
}

/// Whether a caller that knows only the old function can call the new one. An integer pass may
/// change a type, and what extends it.
pub fn keeps_abi(before: &Module, id: GlobalId, after: &Module, partner: GlobalId) -> bool {
    use irpad_ir::attributes::Position;
    let (old, new) = (before.signature(id), after.signature(partner));
    let keeps_type = |position| match position {
        Position::Param(at) => old
            .params
            .get(at)
            .zip(new.params.get(at))
            .is_some_and(|(&a, &b)| is_same((before, a), (after, b))),
        _ => is_same((before, old.result), (after, new.result)),
    };
    let mut both = [Abi::of_function(before, id), Abi::of_function(after, partner)];
    both.iter_mut().for_each(|abi| abi.attributes.retain(|it| keeps_type(it.0)));
    both[0] == both[1]
}

fn is_defined(module: &Module, id: GlobalId) -> bool {
    match &module.global(id).kind {
        GlobalKind::Variable(variable) => variable.initializer.is_some(),
        GlobalKind::Function(_) => module.body(id).is_some(),
        GlobalKind::Alias { .. } | GlobalKind::IFunc { .. } => true,
    }
}

/// A pass may give a variable another type, so it is the bytes that are compared.
fn changed_contents(
    source: &Version,
    id: GlobalId,
    target: &Version,
    partner: GlobalId,
) -> Option<&'static str> {
    if source.module.global(id).as_variable().is_none() {
        let [old, new] = [(source, id), (target, partner)].map(|(it, id)| contents(it, id, source));
        return (old.is_none() || old != new).then_some("aliasee");
    }
    let refines = |(old, new): (&Held, &Held)| {
        let strays = ((old.0.bits ^ new.0.bits) | new.0.undef) & !old.0.undef | new.0.poison;
        old.0.poison != 0 || strays == 0 && (old.1 == new.1 || old.0.undef == 0xff)
    };
    match contents(source, id, source).zip(contents(target, partner, source)) {
        Some((old, new)) if old.len() != new.len() => Some("size"),
        Some((old, new)) if old.iter().zip(&new).all(refines) => None,
        _ => Some("initialiser"),
    }
}

/// A byte, and the source's global that it points into. Such a byte holds the offset into that.
type Held = (Byte, Option<GlobalId>);

/// What a variable holds at the start, or where an alias points. `None` if that is not known.
fn contents(version: &Version, id: GlobalId, source: &Version) -> Option<Vec<Held>> {
    let module = version.module;
    let mut machine = Machine::new(module, LIMITS);
    let start = machine.global(id).ok()?;
    let (size, big_endian) = (
        module.data_layout().pointer_bits(0).div_ceil(8) as usize,
        module.data_layout().big_endian,
    );
    let place = |object, address: u64, length: usize| {
        let object = machine.memory.object(object)?;
        let (Storage::Global(own) | Storage::Function(own) | Storage::Block(own, _)) =
            object.storage
        else {
            return None;
        };
        let global = if std::ptr::eq(version, source) { own } else { version.partner(own)? };
        Some(
            address
                .wrapping_sub(object.address)
                .to_le_bytes()
                .into_iter()
                .take(length)
                .map(move |it| (Byte::from(it), Some(global))),
        )
    };
    if module.global(id).as_variable().is_none() {
        return Some(place(start.object?, start.address, 8)?.collect());
    }
    let mut held = Vec::new();
    for run in machine.memory.object(start.object?)?.bytes.chunk_by(|a, b| a.object == b.object) {
        match run[0].object {
            None => held.extend(run.iter().map(|&byte| (byte, None))),
            Some(object) => {
                for pointer in run.chunks(size.min(8)) {
                    held.extend(place(
                        object,
                        super::compare::number(pointer, big_endian).low_word(),
                        pointer.len(),
                    )?);
                }
            }
        }
    }
    Some(held)
}
