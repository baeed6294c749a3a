//! Attributes of functions, calls, parameters and results: each a key and a payload.

mod memory;
mod table;
mod view;
mod words;

use std::ops::Index;
use std::sync::Arc;

pub use memory::{Location, MemoryEffects, ModRef};
pub use table::{AttrKind, Places, Shape};
pub use view::{AttrView, Position};
pub use words::{AllocKind, CaptureComponents, CaptureInfo, FpClass};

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

id! {
    /// An entry of [`Attributes::ranges`].
    pub struct RangeList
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
    Memory(MemoryEffects),
    Captures(CaptureInfo),
    FpClass(FpClass),
    AllocKind(AllocKind),
    /// The numbers of `allocsize` or `vscale_range`.
    Pair(u32, Option<u32>),
    /// The half-open ranges of `initializes`.
    Ranges(RangeList),
    /// The kind of a `uwtable`.
    Word(Name),
}

impl AttrKind {
    /// On a function, one of the attributes that `memory(...)` replaced.
    pub fn is_old_memory_effect(self) -> bool {
        use AttrKind::{ArgMemOnly, InaccessibleMemOnly, InaccessibleOrArgMemOnly};
        matches!(self, Self::ReadNone | Self::ReadOnly | Self::WriteOnly)
            || matches!(self, ArgMemOnly | InaccessibleMemOnly | InaccessibleOrArgMemOnly)
    }
}

impl From<AttrKind> for Attribute {
    fn from(kind: AttrKind) -> Self {
        Self { key: Key::Known(kind), payload: Payload::None }
    }
}

impl From<MemoryEffects> for Attribute {
    fn from(effects: MemoryEffects) -> Self {
        Self { key: Key::Known(AttrKind::Memory), payload: Payload::Memory(effects) }
    }
}

impl From<CaptureInfo> for Attribute {
    fn from(info: CaptureInfo) -> Self {
        Self { key: Key::Known(AttrKind::Captures), payload: Payload::Captures(info) }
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
    /// For each set, a bit for each kind in it, and what it allows a function to do to memory.
    summaries: Arc<Arena<AttrSet, (u128, MemoryEffects)>>,
    lists: Interner<AttrList, AttrSets>,
    pub ranges: Interner<RangeList, Box<[(i64, i64)]>>,
}

const _: () = assert!(AttrKind::ALL.len() <= u128::BITS as usize);

impl Default for Attributes {
    fn default() -> Self {
        let (sets, summaries, lists, ranges) = Default::default();
        let mut attributes = Self { sets, summaries, lists, ranges };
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
        self.summaries[set].0 >> kind as u32 & 1 == 1
    }

    /// What a set of function attributes allows, by `memory(...)` or by its older spellings.
    pub fn memory(&self, set: AttrSet) -> MemoryEffects {
        self.summaries[set].1
    }

    fn intern(&mut self, attributes: &[Attribute]) -> AttrSet {
        let set = self.sets.intern_slice(attributes);
        if set.index() == self.summaries.len() {
            let (mut kinds, mut memory) = (0, MemoryEffects::UNKNOWN);
            for attribute in attributes {
                let Key::Known(kind) = attribute.key else { continue };
                kinds |= 1 << kind as u32;
                memory = match attribute.payload {
                    Payload::Memory(effects) => memory & effects,
                    _ => memory & MemoryEffects::allowed_by(kind),
                };
            }
            Arc::make_mut(&mut self.summaries).push((kinds, memory));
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
