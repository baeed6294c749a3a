//! The attributes of a function, or those of a call together with its callee's.

use super::{
    AllocKind, AttrKind, AttrList, AttrSet, AttrSets, CaptureInfo, Key, MemoryEffects, ModRef,
    Payload,
};
use crate::{GlobalId, Module};

/// Where an attribute stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Position {
    Function,
    Result,
    Param(usize),
}

#[derive(Clone, Copy)]
pub struct AttrView<'m> {
    module: &'m Module,
    lists: [&'m AttrSets; 2],
}

impl Module {
    pub fn attributes_of(&self, function: GlobalId) -> AttrView<'_> {
        self.attributes_of_call(Some(function), AttrList::default())
    }

    /// Whether a function itself, not a parameter, has the attribute.
    pub fn function_has(&self, function: GlobalId, kind: AttrKind) -> bool {
        let list = self.global(function).as_function().map(|function| function.attributes);
        list.is_some_and(|list| self.attributes.has(self.attributes[list].function, kind))
    }

    pub fn attributes_of_call(&self, callee: Option<GlobalId>, site: AttrList) -> AttrView<'_> {
        let own = callee.and_then(|id| self.global(id).as_function()).map(|it| it.attributes);
        AttrView {
            module: self,
            lists: [site, own.unwrap_or_default()].map(|it| &self.attributes[it]),
        }
    }
}

impl<'m> AttrView<'m> {
    pub fn get(self, position: Position, kind: AttrKind) -> Option<Payload> {
        self.sets(position).into_iter().find_map(|set| self.module.attributes.get(set, kind))
    }

    /// A function attribute.
    pub fn has(self, kind: AttrKind) -> bool {
        self.get(Position::Function, kind).is_some()
    }

    pub fn result_has(self, kind: AttrKind) -> bool {
        self.get(Position::Result, kind).is_some()
    }

    pub fn param_has(self, index: usize, kind: AttrKind) -> bool {
        self.get(Position::Param(index), kind).is_some()
    }

    /// The parameters that have any attribute are among these.
    pub fn params(self) -> std::ops::Range<usize> {
        0..self.lists[0].params.len().max(self.lists[1].params.len())
    }

    pub fn param_with(self, kind: AttrKind) -> Option<usize> {
        self.params().find(|&index| self.param_has(index, kind))
    }

    /// Those with a keyword.
    pub fn at(self, position: Position) -> impl Iterator<Item = (AttrKind, Payload)> + 'm {
        let all = self.sets(position).into_iter().flat_map(move |set| &self.module.attributes[set]);
        all.filter_map(
            |it| if let Key::Known(kind) = it.key { Some((kind, it.payload)) } else { None },
        )
    }

    /// Those with a keyword, wherever they stand.
    pub fn all(self) -> impl Iterator<Item = (Position, AttrKind, Payload)> + 'm {
        let positions = [Position::Function, Position::Result].into_iter();
        positions.chain(self.params().map(Position::Param)).flat_map(move |position| {
            self.at(position).map(move |(kind, payload)| (position, kind, payload))
        })
    }

    /// The function's `"key"="value"` attributes.
    pub fn texts(self) -> impl Iterator<Item = (&'m [u8], &'m [u8])> {
        let (attributes, names) = (&self.module.attributes, &self.module.names);
        let all = self.sets(Position::Function).into_iter().flat_map(|set| &attributes[set]);
        all.filter_map(|attribute| match (attribute.key, attribute.payload) {
            (Key::Text(key), Payload::Text(value)) => Some((&names[key], &names[value])),
            (Key::Text(key), _) => Some((&names[key], &[][..])),
            _ => None,
        })
    }

    pub fn memory(self) -> MemoryEffects {
        let [site, own] =
            self.sets(Position::Function).map(|set| self.module.attributes.memory(set));
        site & own
    }

    /// Whether it may run for ever or end the program. A function that must make progress and
    /// cannot write has no way to but to return.
    pub fn may_not_return(self) -> bool {
        !self.has(AttrKind::WillReturn)
            && (!self.has(AttrKind::MustProgress) || self.memory().anywhere().writes())
    }

    pub fn may_free(self) -> bool {
        !self.has(AttrKind::NoFree) && self.memory().anywhere().writes()
    }

    pub fn null_is_valid(self) -> bool {
        self.has(AttrKind::NullPointerIsValid)
            || self.texts().any(|text| matches!(text, (b"null-pointer-is-valid", b"true")))
    }

    /// What may be done to the caller's memory through a pointer parameter.
    pub fn access(self, index: usize) -> ModRef {
        // The callee has only a copy, which it is given by reading.
        if self.param_has(index, AttrKind::ByVal) {
            return ModRef::READ;
        }
        let limits = self.at(Position::Param(index)).map(|(kind, _)| ModRef::allowed_by(kind));
        limits.fold(self.memory().argument(), ModRef::intersection)
    }

    pub fn captures(self, index: usize) -> CaptureInfo {
        self.at(Position::Param(index)).fold(CaptureInfo::ALL, |most, attribute| match attribute {
            (AttrKind::NoCapture | AttrKind::ByVal, _) => CaptureInfo::NONE,
            (_, Payload::Captures(info)) => most.intersection(info),
            _ => most,
        })
    }

    /// The ranges of bytes that are written through a parameter before they are read.
    pub fn initializes(self, index: usize) -> &'m [(i64, i64)] {
        match self.get(Position::Param(index), AttrKind::Initializes) {
            Some(Payload::Ranges(ranges)) => &self.module.attributes.ranges[ranges],
            _ => &[],
        }
    }

    /// How many bytes a pointer surely points to; with `or_null`, unless it is null.
    pub fn dereferenceable_bytes(self, position: Position, or_null: bool) -> u64 {
        let bytes = |(kind, payload)| self.module.dereferenceable_by(kind, payload, or_null);
        self.at(position).filter_map(bytes).max().unwrap_or(0)
    }

    /// Whether a call is defined that passes undef for a parameter.
    pub fn may_be_undef(self, index: usize) -> bool {
        !self.param_has(index, AttrKind::NoUndef)
            && self.dereferenceable_bytes(Position::Param(index), true) == 0
    }

    pub fn alloc_kind(self) -> AllocKind {
        match self.get(Position::Function, AttrKind::AllocKind) {
            Some(Payload::AllocKind(kind)) => kind,
            _ => AllocKind::empty(),
        }
    }

    /// The parameters whose product is the size of what is allocated.
    pub fn alloc_size(self) -> Option<Vec<usize>> {
        match self.get(Position::Function, AttrKind::AllocSize)? {
            Payload::Pair(size, count) => {
                Some([size].into_iter().chain(count).map(|it| it as usize).collect())
            }
            _ => None,
        }
    }

    fn sets(self, position: Position) -> [AttrSet; 2] {
        self.lists.map(|sets| match position {
            Position::Function => sets.function,
            Position::Result => sets.result,
            Position::Param(index) => sets.param(index),
        })
    }
}

impl Module {
    /// How many bytes one attribute says that a pointer points to; with `or_null`, unless it is null.
    pub fn dereferenceable_by(
        &self,
        kind: AttrKind,
        payload: Payload,
        or_null: bool,
    ) -> Option<u64> {
        use AttrKind::{ByRef, ByVal, InAlloca, Preallocated, StructRet};
        match (kind, payload) {
            (AttrKind::Dereferenceable, Payload::Int(bytes)) => Some(bytes),
            (AttrKind::DereferenceableOrNull, Payload::Int(bytes)) if or_null => Some(bytes),
            (ByRef | ByVal | InAlloca | Preallocated | StructRet, Payload::Type(held)) => {
                self.store_size(held).filter(|&bytes| bytes > 0)
            }
            _ => None,
        }
    }
}
