//! The reducer's delta passes, as in `llvm-reduce`. Unlike a transform, one may change what a
//! module means, and may leave it invalid: whoever runs one verifies the result.

mod control;
mod dependencies;
mod details;
mod globals;
mod signatures;
mod values;

use irpad_ir::{Const, Editor, GlobalId, Inst, Module, Type, TypeKind};

pub use dependencies::dependencies;
pub use globals::{GLOBALS, extract, needed_globals};

/// One kind of edit, which can be made at any number of sites at once.
pub struct DeltaPass {
    /// What it does, such as `dropping instructions`.
    pub name: &'static str,
    pub pairing: Pairing,
    /// Offers each site to the callback, in the module's order, and edits those that it takes.
    /// An edit at one site does not change the sites before it.
    pub run: fn(&mut Module, Choose),
}

pub type Choose<'a> = &'a mut dyn FnMut(Site) -> bool;

/// A place that a delta pass can edit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Site {
    pub global: Option<GlobalId>,
    pub inst: Option<Inst>,
    /// Which operand, attribute or other part of these.
    pub part: (usize, usize),
}

/// How a delta pass can run on a source and its target without creating a new difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pairing {
    /// It takes away facts that the target may rightly rely on.
    Never,
    /// In both at once, where they are the same, but not at [`dependencies`].
    Together,
    /// In either on its own, too.
    Apart,
}

pub const ARGUMENTS: DeltaPass = delta_pass(
    "replacing instructions by arguments",
    Pairing::Together,
    signatures::arguments_for_instructions,
);

pub const RETURNED_VALUES: DeltaPass =
    delta_pass("returning a value early", Pairing::Never, signatures::returned_values);

/// Those that take the most away come first.
pub const DELTA_PASSES: &[DeltaPass] = {
    use Pairing::{Apart, Never, Together};
    &[
        delta_pass("dropping function bodies", Together, globals::bodies),
        delta_pass("dropping debug info", Apart, details::debug_info),
        delta_pass("dropping named metadata", Apart, details::named_metadata),
        delta_pass("dropping initialisers", Together, globals::variable_initialisers),
        delta_pass("dropping initialisers", Never, globals::constant_initialisers),
        delta_pass("dropping unused globals", Together, globals::unused),
        delta_pass("ending paths", Apart, control::dead_ends),
        delta_pass("taking the first way at branches", Together, control::first_ways),
        delta_pass("taking the last way at branches", Together, control::last_ways),
        delta_pass("returning early", Together, control::returns),
        delta_pass("dropping switch cases", Together, control::cases),
        delta_pass("dropping instructions", Never, values::instructions),
        delta_pass("dropping effects", Together, values::effects),
        delta_pass("dropping dead instructions", Apart, values::dead_instructions),
        delta_pass("joining blocks", Apart, control::joins),
        delta_pass("skipping empty blocks", Apart, control::empty_blocks),
        delta_pass("replacing instructions by their first operand", Never, values::first_operands),
        delta_pass("replacing instructions by their last operand", Never, values::last_operands),
        ARGUMENTS,
        delta_pass("dropping hints", Together, details::hints),
        delta_pass("dropping attachments", Never, details::attachments),
        delta_pass("dropping attributes", Never, details::attributes),
        delta_pass("replacing operands by 0", Never, values::zeros),
        delta_pass("replacing operands by 1", Never, values::ones),
        delta_pass("replacing addresses by arguments", Never, signatures::arguments_for_addresses),
        delta_pass("reusing arguments", Never, values::shared_arguments),
        delta_pass("dropping results", Together, signatures::results),
        RETURNED_VALUES,
        delta_pass("dropping arguments", Together, signatures::arguments),
        delta_pass("dropping flags", Never, details::flags),
        delta_pass("zeroing initialisers", Never, globals::zero_initialisers),
        delta_pass("resolving aliases", Together, globals::aliases),
        GLOBALS,
        delta_pass("dropping linkage and placement", Together, globals::properties),
        delta_pass("dropping elements of metadata", Never, details::elements),
        delta_pass("dropping the header", Together, details::header),
    ]
};

const fn delta_pass(
    name: &'static str,
    pairing: Pairing,
    run: fn(&mut Module, Choose),
) -> DeltaPass {
    DeltaPass { name, pairing, run }
}

impl Site {
    fn global(id: GlobalId) -> Self {
        Self { global: Some(id), ..Self::default() }
    }

    fn inst(f: &Editor, inst: Inst) -> Self {
        Self { inst: Some(inst), ..Self::global(f.function()) }
    }

    fn part(self, index: usize) -> Self {
        Self { part: (0, index), ..self }
    }
}

/// Visits the instructions that each function has at the start, as long as they are in it.
pub(crate) fn each_inst(module: &mut Module, mut visit: impl FnMut(&mut Editor, Inst)) {
    for id in module.definitions() {
        let f = &mut module.edit(id);
        for inst in f.all_insts().collect::<Vec<_>>() {
            if f.block_of(inst).is_some() {
                visit(f, inst);
            }
        }
    }
}

/// The simplest value of a type: zero, where it has one.
pub(crate) fn plain(module: &mut Module, ty: Type) -> Const {
    match module.types[ty] {
        TypeKind::Target { .. } | TypeKind::X86Amx | TypeKind::X86Mmx => module.const_poison(ty),
        _ => module.const_zero(ty),
    }
}

/// Removes an instruction. Its users get a plain value, which unlike poison keeps them defined.
fn drop_inst(f: &mut Editor, inst: Inst) {
    if f.is_used(inst.into()) {
        let ty = f.ty(inst);
        let value = plain(f.module, ty);
        f.replace_all(inst.into(), value.into());
    }
    f.remove(inst);
}
