//! The edits that a reducer tries. Unlike a pass, a cut may change what a module means, and may
//! leave it invalid: whoever makes one verifies the result.

mod control;
mod details;
mod globals;
mod premises;
mod signatures;
mod values;

use irpad_ir::{Const, Editor, GlobalId, Inst, Module, Type, TypeKind};

pub use globals::{GLOBALS, needed_globals};
pub use premises::premises;

/// One kind of edit, which can be made at any number of sites at once.
pub struct Cut {
    /// What it does, such as `dropping instructions`.
    pub name: &'static str,
    pub pairing: Pairing,
    /// Offers each site to the callback, in the module's order, and cuts at those that it takes.
    /// A cut at one site leaves the sites before it what they were.
    pub make: fn(&mut Module, Choose),
}

pub type Choose<'a> = &'a mut dyn FnMut(Site) -> bool;

/// A place where a cut can be made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Site {
    pub global: Option<GlobalId>,
    pub inst: Option<Inst>,
    /// Which operand, attribute or other part of these.
    pub part: (usize, usize),
}

/// How a cut can be used on two versions of some code, without making up a new difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pairing {
    /// It takes away facts that the later version may rightly rely on.
    Never,
    /// In both at once, where they are the same, but not at [`premises`].
    Together,
    /// In either on its own, too.
    Apart,
}

/// Those that take the most away come first.
pub const CUTS: &[Cut] = {
    use Pairing::{Apart, Never, Together};
    &[
        cut("dropping function bodies", Together, globals::bodies),
        cut("dropping debug info", Apart, details::debug_info),
        cut("dropping named metadata", Apart, details::named_metadata),
        cut("dropping initialisers", Together, globals::variable_initialisers),
        cut("dropping initialisers", Never, globals::constant_initialisers),
        cut("dropping unused globals", Together, globals::unused),
        cut("ending paths", Apart, control::dead_ends),
        cut("taking the first way at branches", Together, control::first_ways),
        cut("taking the last way at branches", Together, control::last_ways),
        cut("returning early", Together, control::returns),
        cut("dropping switch cases", Together, control::cases),
        cut("dropping instructions", Never, values::instructions),
        cut("dropping effects", Together, values::effects),
        cut("dropping dead instructions", Apart, values::dead_instructions),
        cut("joining blocks", Apart, control::joins),
        cut("skipping empty blocks", Apart, control::empty_blocks),
        cut("replacing instructions by their first operand", Never, values::first_operands),
        cut("replacing instructions by their last operand", Never, values::last_operands),
        cut("replacing instructions by arguments", Never, signatures::arguments_for_instructions),
        cut("dropping hints", Together, details::hints),
        cut("dropping attachments", Never, details::attachments),
        cut("dropping attributes", Never, details::attributes),
        cut("replacing operands by 0", Never, values::zeros),
        cut("replacing operands by 1", Never, values::ones),
        cut("replacing addresses by arguments", Never, signatures::arguments_for_addresses),
        cut("reusing arguments", Never, values::shared_arguments),
        cut("dropping results", Together, signatures::results),
        cut("returning a value early", Never, signatures::returned_values),
        cut("dropping arguments", Together, signatures::arguments),
        cut("dropping flags", Never, details::flags),
        cut("zeroing initialisers", Never, globals::zero_initialisers),
        cut("resolving aliases", Together, globals::aliases),
        GLOBALS,
        cut("dropping linkage and placement", Together, globals::properties),
        cut("dropping elements of metadata", Never, details::elements),
        cut("dropping the header", Together, details::header),
    ]
};

const fn cut(name: &'static str, pairing: Pairing, make: fn(&mut Module, Choose)) -> Cut {
    Cut { name, pairing, make }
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
fn each_inst(module: &mut Module, mut visit: impl FnMut(&mut Editor, Inst)) {
    for id in module.definitions() {
        let f = &mut module.edit(id);
        for inst in f.all_insts().collect::<Vec<_>>() {
            if f.block_of(inst).is_some() {
                visit(f, inst);
            }
        }
    }
}

/// The plainest value of a type: zero, where it has one.
fn plain(module: &mut Module, ty: Type) -> Const {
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
