//! What attributes allow a function or a call to do.

use irpad_ir::attributes::{AttrKind, AttrList, AttrSet, AttrSets, Payload};
use irpad_ir::{GlobalId, Module};

use crate::Call;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Effects: u8 {
        const READ_ARGUMENTS = 1;
        const WRITE_ARGUMENTS = 1 << 1;
        /// Memory that the module cannot reach.
        const READ_HIDDEN = 1 << 2;
        const WRITE_HIDDEN = 1 << 3;
        const READ_OTHER = 1 << 4;
        const WRITE_OTHER = 1 << 5;
        const FREE = 1 << 6;
        const NOT_RETURN = 1 << 7;

        const ARGUMENTS = Self::READ_ARGUMENTS.bits() | Self::WRITE_ARGUMENTS.bits();
        const HIDDEN = Self::READ_HIDDEN.bits() | Self::WRITE_HIDDEN.bits();
        const OTHER = Self::READ_OTHER.bits() | Self::WRITE_OTHER.bits();
        const READ = Self::READ_ARGUMENTS.bits() | Self::READ_HIDDEN.bits() | Self::READ_OTHER.bits();
        const WRITE = Self::READ.bits() << 1;
        const MEMORY = Self::READ.bits() | Self::WRITE.bits();
    }

    /// What may be done with a pointer parameter.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Rights: u8 {
        const READ = 1;
        const WRITE = 1 << 1;
        const FREE = 1 << 2;
        const CAPTURE = 1 << 3;
        /// Its object may be reached through other pointers too.
        const ALIAS = 1 << 4;
    }
}

/// The attributes of a function, or those of a call together with its callee's.
#[derive(Clone, Copy)]
pub struct Claims<'m> {
    module: &'m Module,
    lists: [&'m AttrSets; 2],
}

impl<'m> Claims<'m> {
    pub fn of_function(module: &'m Module, function: GlobalId) -> Self {
        Self::of_site(module, Some(function), AttrList::default())
    }

    pub fn of_site(module: &'m Module, callee: Option<GlobalId>, site: AttrList) -> Self {
        let own = callee.and_then(|id| module.global(id).as_function()).map(|it| it.attributes);
        Self { module, lists: [site, own.unwrap_or_default()].map(|list| &module.attributes[list]) }
    }

    pub fn of_call(module: &'m Module, call: &Call) -> Self {
        let operands = module.body(call.caller).and_then(|body| module.call(body, call.inst));
        let site = operands.map(|operands| operands.site.attributes);
        Self::of_site(module, Some(call.callee), site.unwrap_or_default())
    }

    pub fn has(self, kind: AttrKind) -> bool {
        self.find(kind, |sets| sets.function).is_some()
    }

    pub fn result(self, kind: AttrKind) -> Option<Payload> {
        self.find(kind, |sets| sets.result)
    }

    pub fn param(self, index: usize, kind: AttrKind) -> Option<Payload> {
        self.find(kind, |sets| sets.param(index))
    }

    pub fn param_has(self, index: usize, kind: AttrKind) -> bool {
        self.param(index, kind).is_some()
    }

    /// The parameters that have any attribute are among these.
    pub fn params(self) -> std::ops::Range<usize> {
        0..self.lists[0].params.len().max(self.lists[1].params.len())
    }

    pub fn first_param_with(self, kind: AttrKind) -> Option<usize> {
        self.params().find(|&index| self.param_has(index, kind))
    }

    pub fn effects(self) -> Effects {
        let mut effects = Effects::all();
        let removed_by = [
            (AttrKind::ReadNone, Effects::MEMORY),
            (AttrKind::ReadOnly, Effects::WRITE),
            (AttrKind::WriteOnly, Effects::READ),
            (AttrKind::ArgMemOnly, Effects::HIDDEN | Effects::OTHER),
            (AttrKind::InaccessibleMemOnly, Effects::ARGUMENTS | Effects::OTHER),
            (AttrKind::InaccessibleOrArgMemOnly, Effects::OTHER),
            (AttrKind::NoFree, Effects::FREE),
            (AttrKind::WillReturn, Effects::NOT_RETURN),
        ];
        removed_by.iter().filter(|it| self.has(it.0)).for_each(|it| effects -= it.1);
        for sets in self.lists {
            let memory = self.module.attributes.memory(sets.function);
            let places = [memory.argument(), memory.inaccessible(), memory.other()];
            let bits = places.iter().rev().fold(0, |bits, access| bits << 2 | access.bits());
            effects -= Effects::MEMORY - Effects::from_bits_truncate(bits);
        }
        if effects.intersects(Effects::WRITE) { effects } else { effects - Effects::FREE }
    }

    /// By the parameter's own attributes. A `captures` that allows anything counts as allowing all.
    pub fn rights(self, index: usize) -> Rights {
        let mut rights = Rights::all();
        let removed_by = [
            (AttrKind::ReadNone, Rights::READ | Rights::WRITE | Rights::FREE),
            (AttrKind::ReadOnly, Rights::WRITE | Rights::FREE),
            (AttrKind::WriteOnly, Rights::READ),
            (AttrKind::NoFree, Rights::FREE),
            (AttrKind::NoCapture, Rights::CAPTURE),
            (AttrKind::NoAlias, Rights::ALIAS),
        ];
        removed_by.iter().filter(|it| self.param_has(index, it.0)).for_each(|it| rights -= it.1);
        if self.captures(index).is_some_and(|info| info.anywhere().is_empty()) {
            rights -= Rights::CAPTURE;
        }
        // The callee has only a copy, which it is given by reading.
        let is_copied = self.param_has(index, AttrKind::ByVal);
        if is_copied { Rights::READ | Rights::ALIAS } else { rights }
    }

    /// How many bytes the parameter points to, unless it is null.
    pub fn promised_bytes(self, index: usize) -> u64 {
        use AttrKind::{ByRef, ByVal, Dereferenceable, DereferenceableOrNull, StructRet};
        let size = |kind| match self.param(index, kind)? {
            Payload::Int(bytes) => Some(bytes),
            Payload::Type(held) => self.module.alloc_size(held),
            _ => None,
        };
        let kinds = [Dereferenceable, DereferenceableOrNull, ByVal, ByRef, StructRet];
        kinds.into_iter().filter_map(size).max().unwrap_or(0)
    }

    pub fn captures(self, index: usize) -> Option<irpad_ir::attributes::CaptureInfo> {
        match self.param(index, AttrKind::Captures)? {
            Payload::Captures(info) => Some(info),
            _ => None,
        }
    }

    /// Whether anything is promised of memory, pointers or termination.
    pub fn restrict_anything(self) -> bool {
        !self.effects().is_all() || self.params().any(|index| !self.rights(index).is_all())
    }

    fn find(self, kind: AttrKind, set: impl Fn(&AttrSets) -> AttrSet) -> Option<Payload> {
        self.lists.iter().find_map(|sets| self.module.attributes.get(set(sets), kind))
    }
}
