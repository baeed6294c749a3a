//! Delta passes for whole functions and variables.

use irpad_ir::metadata::Attachments;
use irpad_ir::{
    Const, ConstKind, Function, Global, GlobalId, GlobalKind, IdMap, Linkage, Module, Remap, Type,
    Variable,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Choose, DeltaPass, Pairing, Site, delta_pass, plain};
use crate::transform::uses::{constants_of, used_globals, visit_globals};

/// Removes globals, used or not.
pub const GLOBALS: DeltaPass = delta_pass("dropping globals", Pairing::Never, any);

/// `roots`, and all that they name, directly or not.
pub fn needed_globals(module: &Module, roots: &[GlobalId]) -> Vec<GlobalId> {
    let (mut needed, mut seen) = (roots.to_vec(), IdMap::default());
    let mut is_needed: FxHashSet<GlobalId> = roots.iter().copied().collect();
    let mut next = 0;
    while let Some(&id) = needed.get(next) {
        let mut need = |found| needed.extend(is_needed.insert(found).then_some(found));
        visit_globals(module, constants_of(module, id).collect(), &mut seen, &mut need);
        next += 1;
    }
    needed
}

/// The module with one function's body and the variables that it needs, as `llvm-extract` leaves it.
pub fn extract(mut module: Module, function: GlobalId) -> Module {
    aliases(&mut module, &mut |_| true);
    let resolvers: Vec<GlobalId> = (module.globals())
        .filter(|&id| {
            module.global(id).as_function().is_none() && module.global(id).as_variable().is_none()
        })
        .flat_map(|ifunc| needed_globals(&module, &[ifunc]))
        .collect();
    bodies(&mut module, &mut |site| {
        site.global.is_some_and(|id| id != function && !resolvers.contains(&id))
    });
    let needed = FxHashSet::from_iter(needed_globals(&module, &[function]));
    any(&mut module, &mut |site| site.global.is_some_and(|id| !needed.contains(&id)));
    module
}

fn chosen(module: &Module, choose: Choose, fits: impl Fn(GlobalId) -> bool) -> Vec<GlobalId> {
    module.globals().filter(|&id| fits(id) && choose(Site::global(id))).collect()
}

fn any(module: &mut Module, choose: Choose) {
    let (mut replacements, ids) = (Replacements::default(), chosen(module, choose, |_| true));
    let is_chosen: FxHashSet<GlobalId> = ids.iter().copied().collect();
    // An alias of null is invalid.
    let is_orphan = |id: &GlobalId| {
        matches!(module.global(*id).kind, GlobalKind::Alias { .. })
            && !is_chosen.contains(id)
            && aims_at(module, *id, &is_chosen)
    };
    let orphans: Vec<GlobalId> = module.globals().filter(is_orphan).collect();
    for id in ids.into_iter().chain(orphans) {
        let address = module.const_global(id);
        let null = plain(module, module.constants[address].ty);
        replacements.constants.insert(address, null);
        module.remove_global(id);
    }
    replacements.replace_all(module);
}

fn aims_at(module: &Module, alias: GlobalId, targets: &FxHashSet<GlobalId>) -> bool {
    let mut aliasee: Vec<Const> = module.global(alias).constants().collect();
    while let Some(constant) = aliasee.pop() {
        if module.as_global(constant).is_some_and(|id| targets.contains(&id)) {
            return true;
        }
        aliasee.extend(module.constants[constant].kind.operands().first());
    }
    false
}

pub fn unused(module: &mut Module, choose: Choose) {
    let is_used = used_globals(module);
    for id in chosen(module, choose, |id| !is_used[id]) {
        module.remove_global(id);
    }
}

pub fn aliases(module: &mut Module, choose: Choose) {
    let mut replacements = Replacements::default();
    for id in module.globals().collect::<Vec<_>>() {
        if let GlobalKind::Alias { aliasee } = module.global(id).kind
            && choose(Site::global(id))
        {
            replacements.constants.insert(module.const_global(id), aliasee);
            module.remove_global(id);
        }
    }
    replacements.replace_all(module);
}

/// Leaves declarations, which come after all other globals.
pub fn bodies(module: &mut Module, choose: Choose) {
    let mut replacements = Replacements::default();
    for id in chosen(module, choose, |id| module.body(id).is_some()) {
        let (mut global, address) = (module.global(id).clone(), module.const_global(id));
        global.attachments = Attachments::NONE;
        if let GlobalKind::Function(function) = &mut global.kind {
            (function.prefix, function.prologue, function.personality) = (None, None, None);
        }
        (global.linkage, global.comdat) = (Linkage::External, None);
        module.remove_global(id);
        let declaration = module.add_global(global);
        replacements.constants.insert(address, module.const_global(declaration));
    }
    replacements.replace_all(module);
}

pub fn variable_initialisers(module: &mut Module, choose: Choose) {
    initialisers(module, choose, false);
}

pub fn constant_initialisers(module: &mut Module, choose: Choose) {
    initialisers(module, choose, true);
}

fn initialisers(module: &mut Module, choose: Choose, of_constants: bool) {
    let fits = |it: &Variable| it.initializer.is_some() && it.constant == of_constants;
    for id in chosen(module, choose, |id| module.global(id).as_variable().is_some_and(fits)) {
        let global = module.global_mut(id);
        (global.linkage, global.comdat) = (Linkage::External, None);
        if let GlobalKind::Variable(variable) = &mut global.kind {
            variable.initializer = None;
        }
    }
}

pub fn zero_initialisers(module: &mut Module, choose: Choose) {
    let initialiser = |id| module.global(id).as_variable()?.initializer;
    let has_bits = |id| initialiser(id).is_some_and(|value| !module.is_zero(value));
    for id in chosen(module, choose, has_bits) {
        let zero = plain(module, module.global(id).value_type);
        module.global_mut(id).constants_mut().for_each(|constant| *constant = zero);
    }
}

/// Each puts a group of properties back to those of a new global.
const RESETS: [fn(&mut Global, Global); 7] = [
    |it, new| (it.linkage, it.visibility) = (new.linkage, new.visibility),
    |it, new| (it.dso_local, it.unnamed_addr) = (new.dso_local, new.unnamed_addr),
    |it, new| (it.dll_storage, it.thread_local) = (new.dll_storage, new.thread_local),
    |it, _| (it.section, it.partition, it.comdat) = (None, None, None),
    |it, _| it.align = None,
    |it, _| match &mut it.kind {
        GlobalKind::Function(old) => {
            let Function { convention, attributes, .. } = *old;
            *old = Function { convention, attributes, ..Function::default() };
        }
        GlobalKind::Variable(old) => {
            let Variable { constant, initializer, .. } = *old;
            *old = Variable { constant, initializer, ..Variable::default() };
        }
        _ => {}
    },
    |it, _| {
        if let GlobalKind::Function(function) = &mut it.kind {
            function.convention = None;
        }
    },
];

pub fn properties(module: &mut Module, choose: Choose) {
    for id in module.globals().collect::<Vec<_>>() {
        for (index, reset) in RESETS.iter().enumerate() {
            let old = module.global(id);
            let (mut new, kind) = (old.clone(), GlobalKind::Variable(Variable::default()));
            reset(&mut new, Global::new(None, old.value_type, kind, old.span));
            if new != *old && choose(Site::global(id).part(index)) {
                *module.global_mut(id) = new;
            }
        }
    }
}

/// What takes the place of the addresses of removed globals, and of the constants that hold them.
#[derive(Default)]
struct Replacements {
    constants: FxHashMap<Const, Const>,
}

impl Replacements {
    fn replace_all(mut self, module: &mut Module) {
        if !self.constants.is_empty() {
            self.apply(module);
        }
    }
}

impl Remap for Replacements {
    fn ty(&mut self, _: &mut Module, ty: Type) -> Type {
        ty
    }

    fn constant(&mut self, module: &mut Module, constant: Const) -> Const {
        if let Some(&heir) = self.constants.get(&constant) {
            return heir;
        }
        let heir = match module.constants[constant].kind {
            ConstKind::BlockAddress { function, .. } if !module.has_global(function) => {
                plain(module, module.constants[constant].ty)
            }
            _ => self.rebuild(module, constant),
        };
        self.constants.insert(constant, heir);
        heir
    }
}
