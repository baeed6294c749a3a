//! Attributes of functions, calls, parameters and results: each a key and a payload.

mod table;

use std::ops::Index;
use std::sync::Arc;

pub use table::{AttrKind, Places, Shape};

use crate::arena::Arena;
use crate::{Const, Id, Interner, Name, Type};

id! {
    /// The attributes of one function, parameter or result, in the order they were written.
    pub struct AttrSet
}

id! {
    /// All the attributes of a function or a call.
    pub struct AttrList
}

impl AttrSet {
    pub const EMPTY: Self = Self::at(0);
}

impl Default for AttrSet {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Default for AttrList {
    fn default() -> Self {
        Self::at(0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Attribute {
    pub key: Key,
    pub payload: Payload,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    Known(AttrKind),
    /// `"key"` or `"key"="value"`
    Text(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Payload {
    None,
    Int(u64),
    Type(Type),
    /// The half-open bounds of a `range`.
    Range(Const, Const),
    /// The value of a text attribute.
    Text(Name),
    /// What stands in the parentheses of `memory(...)` and the like, spaced as LLVM does.
    Arguments(Name),
}

impl AttrKind {
    /// On a function, one of the attributes that `memory(...)` replaced.
    pub fn is_old_memory_effect(self) -> bool {
        use AttrKind::{ArgMemOnly, InaccessibleMemOnly, InaccessibleOrArgMemOnly};
        matches!(self, Self::ReadNone | Self::ReadOnly | Self::WriteOnly)
            || matches!(self, ArgMemOnly | InaccessibleMemOnly | InaccessibleOrArgMemOnly)
    }

    /// The arguments of the `memory(...)` that says what these flags say.
    pub fn memory_effects(kinds: &[Self]) -> Option<String> {
        let access = kinds.iter().find_map(|kind| match kind {
            Self::ReadNone => Some("none"),
            Self::ReadOnly => Some("read"),
            Self::WriteOnly => Some("write"),
            _ => None,
        });
        let limited = kinds.iter().find_map(|kind| {
            let access = access.unwrap_or("readwrite");
            match kind {
                Self::ArgMemOnly => Some(format!("argmem: {access}")),
                Self::InaccessibleMemOnly => Some(format!("inaccessiblemem: {access}")),
                Self::InaccessibleOrArgMemOnly => {
                    Some(format!("argmem: {access}, inaccessiblemem: {access}"))
                }
                _ => None,
            }
        });
        limited.or(access.map(String::from))
    }
}

impl From<AttrKind> for Attribute {
    fn from(kind: AttrKind) -> Self {
        Self { key: Key::Known(kind), payload: Payload::None }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct AttrSets {
    pub function: AttrSet,
    pub result: AttrSet,
    /// May be shorter than the parameter list.
    pub params: Vec<AttrSet>,
}

impl AttrSets {
    pub fn param(&self, index: usize) -> AttrSet {
        self.params.get(index).copied().unwrap_or_default()
    }
}

/// The interned attribute sets and lists of a module.
#[derive(Clone, Debug)]
pub struct Attributes {
    sets: Interner<AttrSet, Box<[Attribute]>>,
    /// For each set, a bit for each kind in it.
    kinds: Arc<Arena<AttrSet, u128>>,
    lists: Interner<AttrList, AttrSets>,
}

const _: () = assert!(AttrKind::ALL.len() <= u128::BITS as usize);

impl Default for Attributes {
    fn default() -> Self {
        let (sets, kinds, lists) = Default::default();
        let mut attributes = Self { sets, kinds, lists };
        attributes.intern(&[]);
        attributes.lists.intern(AttrSets::default());
        attributes
    }
}

impl Attributes {
    /// Of attributes with one key, the last is kept.
    pub fn set(&mut self, attributes: &[Attribute]) -> AttrSet {
        if attributes.is_empty() {
            return AttrSet::EMPTY;
        }
        let repeats = |(index, it): (usize, &Attribute)| {
            attributes[..index].iter().any(|earlier| earlier.key == it.key)
        };
        if attributes.len() <= 16 && !attributes.iter().enumerate().any(repeats) {
            return self.intern(attributes);
        }
        let mut seen = rustc_hash::FxHashSet::default();
        let mut unique: Vec<_> =
            attributes.iter().rev().filter(|it| seen.insert(it.key)).copied().collect();
        unique.reverse();
        self.intern(&unique)
    }

    pub fn list(&mut self, mut sets: AttrSets) -> AttrList {
        while sets.params.pop_if(|set| *set == AttrSet::EMPTY).is_some() {}
        self.lists.intern(sets)
    }

    /// `list` with one more attribute on a parameter.
    pub fn with_param(&mut self, list: AttrList, index: usize, attribute: Attribute) -> AttrList {
        let mut sets = self[list].clone();
        sets.params.resize(sets.params.len().max(index + 1), AttrSet::EMPTY);
        sets.params[index] = self.set(&[&self[sets.params[index]], &[attribute]].concat());
        self.list(sets)
    }

    #[inline]
    pub fn get(&self, set: AttrSet, kind: AttrKind) -> Option<Payload> {
        let all = self.has(set, kind).then(|| &self[set])?;
        all.iter().find(|found| found.key == Key::Known(kind)).map(|found| found.payload)
    }

    #[inline]
    pub fn has(&self, set: AttrSet, kind: AttrKind) -> bool {
        self.kinds[set] >> kind as u32 & 1 == 1
    }

    fn intern(&mut self, attributes: &[Attribute]) -> AttrSet {
        let set = self.sets.intern_slice(attributes);
        if set.index() == self.kinds.len() {
            let bit =
                |it: &Attribute| if let Key::Known(kind) = it.key { 1 << kind as u32 } else { 0 };
            Arc::make_mut(&mut self.kinds).push(attributes.iter().map(bit).sum());
        }
        set
    }
}

impl Index<AttrSet> for Attributes {
    type Output = [Attribute];

    fn index(&self, set: AttrSet) -> &[Attribute] {
        &self.sets[set]
    }
}

impl Index<AttrList> for Attributes {
    type Output = AttrSets;

    fn index(&self, list: AttrList) -> &AttrSets {
        &self.lists[list]
    }
}
