//! LLVM's target-independent intrinsics, as data.
//!
//! Any other `llvm.*` name is an ordinary declaration to irpad, as an unknown one is to LLVM.

macro_rules! intrinsics {
    ($($variant:ident = $name:literal, $since:literal, $form:literal
        $(, $($property:ident)+)? $(=> $family:expr)?;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Intrinsic {
            $($variant,)*
        }

        pub const ROWS: &[super::Row] = &[$(
            super::Row {
                intrinsic: Intrinsic::$variant,
                name: $name,
                since: $since,
                form: $form,
                properties: Properties::empty()$($(.union(Properties::$property))+)?,
                family: [$(Some($family),)? None][0],
            },
        )*];
    };
}

mod calls;
mod declare;
mod form;
mod history;
mod overloads;
mod properties;
mod summaries;
mod table;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

pub use calls::{LifetimeMarker, MemoryIntrinsic};
pub use properties::{Family, Step};
pub use table::Intrinsic;

use crate::attributes::AttrKind;
use crate::{Dialect, GlobalId, Module, Signature, Type, Types};
use form::Form;
use history::{ANCIENT, OLD_FORMS};
use properties::Properties;
use table::ROWS;

pub struct Row {
    intrinsic: Intrinsic,
    name: &'static str,
    since: u32,
    form: &'static str,
    properties: Properties,
    family: Option<Family>,
}

/// What the name of a global stands for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NamedIntrinsic {
    pub intrinsic: Intrinsic,
    /// A function type that it is known to accept.
    pub accepted: Option<Type>,
}

impl Intrinsic {
    /// The intrinsic that a function's name starts with. As in LLVM, the longest match wins, and
    /// only an overloaded intrinsic may have more after it, which need not be the right mangling.
    pub fn from_name(name: &[u8]) -> Option<Self> {
        let name = name.strip_prefix(b"llvm.")?;
        let dots = name.iter().enumerate().filter(|&(_, &byte)| byte == b'.').map(|(end, _)| end);
        let row = dots.chain([name.len()]).rev().find_map(|end| {
            let place = ROWS.binary_search_by_key(&&name[..end], |row| row.name.as_bytes()).ok()?;
            Some(&ROWS[place])
        })?;
        (row.name.len() == name.len() || row.form.contains("any")).then_some(row.intrinsic)
    }

    /// Every intrinsic, in the order of their names.
    pub fn all() -> impl Iterator<Item = Self> {
        ROWS.iter().map(|row| row.intrinsic)
    }

    /// Without `llvm.` and mangling.
    pub fn name(self) -> &'static str {
        ROWS[self as usize].name
    }

    /// The first LLVM release that knows it, counting from 14.
    pub fn since(self) -> u32 {
        ROWS[self as usize].since
    }

    /// Whether a function of this type is the intrinsic, and not just named like it.
    pub(crate) fn accepts(self, types: &Types, ty: Type) -> bool {
        let signature = types.signature(ty);
        signature.is_some_and(|it| self.fits(types, it) && self.unmet_need(types, it).is_none())
    }

    /// Whether this signature has the form that some release gives it.
    pub(crate) fn fits(self, types: &Types, signature: &Signature) -> bool {
        self.forms().iter().any(|(_, form)| form.overloads(types, signature).is_some())
    }

    /// The first release, counting from 14, that reads a declaration of this function type.
    pub fn first_release(self, types: &Types, ty: Type) -> Option<u32> {
        let signature = types.signature(ty)?;
        let forms = self.forms();
        let place =
            forms.iter().position(|(_, form)| form.overloads(types, signature).is_some())?;
        Some(forms[..place].last().map_or(0, |(until, _)| until + 1).max(self.since()))
    }

    /// What to [`declare`](Module::declare_intrinsic) it with to get this function type, if that
    /// release has it so.
    pub fn overloads(self, types: &Types, ty: Type, version: u32) -> Option<Vec<Type>> {
        self.form_in(version).overloads(types, types.signature(ty)?)
    }

    /// Whether every form with `params` parameters needs a literal number at `index`.
    pub(crate) fn is_immediate(self, params: usize, index: usize) -> bool {
        let mut forms = self.forms().iter().filter(|(_, form)| form.params.len() == params);
        forms.all(|(_, form)| {
            form.params.get(index).is_some_and(|it| it.attributes.contains(&AttrKind::ImmArg))
        })
    }

    /// Its function attributes, as the newest release has them.
    pub(crate) fn attributes(self) -> &'static [AttrKind] {
        &self.form_in(u32::MAX).attributes
    }

    /// The attributes at `index` of the newest form that has `params` parameters.
    pub(crate) fn param_attributes(self, params: usize, index: usize) -> &'static [AttrKind] {
        let mut forms = self.forms().iter().rev();
        let form = forms.find(|(until, form)| *until != ANCIENT && form.params.len() == params);
        // The oldest forms list none, and have their pointers where the newest has them.
        let form = form.map_or_else(|| self.form_in(u32::MAX), |(_, form)| form);
        form.params.get(index).map_or(&[], |param| &param.attributes)
    }

    /// Its signature for a message, such as `T (T, i1), with T an integer type`.
    pub(crate) fn signature_text(self, dialect: Dialect) -> String {
        self.form_in(dialect.version).describe(dialect.is_typed())
    }

    fn form_in(self, version: u32) -> &'static Form {
        let mut forms = self.forms().iter();
        &forms.find(|(until, _)| version <= *until).expect("the newest form has no end").1
    }

    /// Oldest first, each with the last release that declares it so.
    fn forms(self) -> &'static [(u32, Form)] {
        static FORMS: [OnceLock<Vec<(u32, Form)>>; ROWS.len()] =
            [const { OnceLock::new() }; ROWS.len()];
        FORMS[self as usize].get_or_init(|| {
            let old = OLD_FORMS.iter().filter(|row| row.0 == self).map(|row| (row.1, row.2));
            let all = old.chain([(u32::MAX, ROWS[self as usize].form)]);
            all.map(|(until, text)| (until, Form::parse(text))).collect()
        })
    }
}

impl Module {
    /// The intrinsic that a function is, by its name and its signature, which may be that of an
    /// older release. A release that predates an intrinsic lets its name have any signature.
    pub fn intrinsic(&self, id: GlobalId) -> Option<Intrinsic> {
        let NamedIntrinsic { intrinsic, accepted } = self.named_intrinsic(id)?;
        let ty = self.global(id).value_type;
        (accepted == Some(ty) || intrinsic.accepts(&self.types, ty)).then_some(intrinsic)
    }
}
