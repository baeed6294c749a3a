//! The names of functions, variables and comdats.

use irpad_ir::callee::opencl::Builtin;
use irpad_ir::{GlobalId, Module, Name, TypeKind};
use rustc_hash::FxHashSet;

use super::{Pseudonyms, assembly, public};

/// What is decided for all versions at once.
#[derive(Default)]
pub struct GlobalNames {
    kept: FxHashSet<Vec<u8>>,
    pseudonyms: Pseudonyms,
}

impl GlobalNames {
    pub fn of(modules: &[Module], keeps_assembly: bool) -> Self {
        let (mut names, mut pairs) = (Self::default(), Pseudonyms::default());
        for module in modules {
            let is_gap = |byte: &u8| !byte.is_ascii_alphanumeric() && !b"_.".contains(byte);
            let kept = assembly(module).filter(|_| keeps_assembly);
            names.kept.extend(kept.flat_map(|it| it.split(is_gap)).map(<[u8]>::to_vec));
            for id in module.globals() {
                let (name, is_defined) = (module.global_name(id), module.body(id).is_some());
                let is_declaration = !is_defined && module.global(id).as_function().is_some();
                if public::is_symbol(name) || is_declaration && Builtin::recognise(name).is_some() {
                    names.kept.insert(name.to_vec());
                } else if let Some(suffix) = name.strip_prefix(b"src").filter(|_| is_defined)
                    && let target = [b"tgt", suffix].concat()
                    && module.find_global(&target).is_some()
                {
                    let (suffix, given) = (pairs.of(suffix, ""), &mut names.pseudonyms.given);
                    given.insert(name.to_vec(), format!("src{suffix}"));
                    given.insert(target, format!("tgt{suffix}"));
                }
            }
        }
        names
    }

    /// The module's types must still have their old names.
    pub fn rename(&mut self, module: &mut Module, types: &mut Pseudonyms) {
        let mut changes = Vec::new();
        for id in module.globals().collect::<Vec<_>>() {
            let Some(old) = module.global(id).name() else { continue };
            let new = match module.global(id).as_function() {
                Some(_) if module.names[old].starts_with(b"llvm.") => {
                    let name = intrinsic_name(module, id, types);
                    module.names.intern(name)
                }
                Some(_) => self.name(module, old, "f"),
                None => self.name(module, old, "g"),
            };
            changes.extend((new != old).then_some((id, new)));
        }
        // One global's new name may be another's old one.
        changes.iter().for_each(|&(id, _)| module.rename_global(id, None));
        changes.iter().for_each(|&(id, new)| module.rename_global(id, Some(new)));
        self.rename_comdats(module);
    }

    fn rename_comdats(&mut self, module: &mut Module) {
        for index in 0..module.header().comdats.len() {
            let old = module.header().comdats[index].name;
            let new = self.name(module, old, "c");
            if new != old {
                module.header_mut().comdats[index].name = new;
            }
        }
        for id in module.globals().collect::<Vec<_>>() {
            let old = module.global(id).comdat;
            let new = old.map(|old| self.name(module, old, "c"));
            if new != old {
                module.global_mut(id).comdat = new;
            }
        }
    }

    fn name(&mut self, module: &mut Module, old: Name, prefix: &'static str) -> Name {
        if self.kept.contains(&module.names[old]) {
            return old;
        }
        // Assembly may have words such as `f1`.
        while !self.pseudonyms.given.contains_key(&module.names[old])
            && let count = self.pseudonyms.counts.entry(prefix).or_default()
            && self.kept.contains(format!("{prefix}{}", *count + 1).as_bytes())
        {
            *count += 1;
        }
        self.pseudonyms.name(&mut module.names, old, prefix)
    }
}

/// An overloaded intrinsic spells its types in its name: LLVM puts `s_` before a struct's name,
/// and IGC only the address space of a pointer to it.
fn intrinsic_name(module: &Module, id: GlobalId, types: &mut Pseudonyms) -> Vec<u8> {
    let (mut pending, mut seen) = (vec![module.global(id).value_type], FxHashSet::default());
    let mut structs = Vec::new();
    while let Some(ty) = pending.pop() {
        if let TypeKind::Named(id) = module.types[ty] {
            structs.extend(module.types.struct_label(id).name().map(|name| &module.names[name]));
        }
        pending.extend(module.types.parts(ty).filter(|&part| seen.insert(part)));
    }
    structs.retain(|name| !name.is_empty() && !public::is_type(name));

    let (mut rest, mut name) = (module.global_name(id), Vec::new());
    while let Some((&byte, after)) = rest.split_first() {
        let is_at_type = name.ends_with(b"s_") || name.last().is_some_and(u8::is_ascii_digit);
        let spelled = structs.iter().filter(|&&old| is_at_type && rest.starts_with(old));
        if let Some(old) = spelled.max_by_key(|old| old.len()) {
            name.extend(types.of(old, "t").bytes());
            rest = &rest[old.len()..];
        } else {
            name.push(byte);
            rest = after;
        }
    }
    name
}
