//! Tables that give equal items the same id.

use std::borrow::Borrow;
use std::hash::{BuildHasher, Hash};
use std::ops::Index;
use std::sync::Arc;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::arena::Arena;
use crate::{Id, Type};

/// Gives equal items the same id. Clones share their storage until one of them grows.
#[derive(Clone, Debug)]
pub struct Interner<I, T>(Arc<Interned<I, T>>);

#[derive(Clone, Debug)]
struct Interned<I, T> {
    items: Arena<I, T>,
    digest: fn(&T) -> Option<Digest>,
    by_digest: FxHashMap<Digest, I>,
    /// Those that have no digest.
    others: HashTable<I>,
}

/// All of a simple type or constant in two words, which are quick to hash and to compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Digest(u64, u64);

impl Digest {
    #[inline]
    pub fn new(variant: u32, ty: Option<Type>, number: u64) -> Self {
        let ty = ty.map_or(0, |ty| ty.index() as u64 + 1);
        Self(ty << 32 | u64::from(variant), number)
    }
}

impl<I, T> Default for Interner<I, T> {
    fn default() -> Self {
        Self::with_digest(|_| None)
    }
}

impl<I, T> Interner<I, T> {
    pub(crate) fn with_digest(digest: fn(&T) -> Option<Digest>) -> Self {
        let (items, by_digest, others) = Default::default();
        Self(Arc::new(Interned { items, digest, by_digest, others }))
    }
}

impl<I: Id, T: Clone + Eq + Hash> Interner<I, T> {
    pub fn intern(&mut self, item: T) -> I {
        self.intern_by((self.0.digest)(&item), item)
    }

    /// For a caller that has the digest at hand, which it often can work out as it is compiled.
    #[inline]
    pub(crate) fn intern_by(&mut self, digest: Option<Digest>, item: T) -> I {
        debug_assert_eq!(digest, (self.0.digest)(&item));
        let Some(digest) = digest else { return self.intern_other(item) };
        match self.0.by_digest.get(&digest) {
            Some(&id) => id,
            None => self.insert_by(digest, item),
        }
    }

    /// Copies `item`, which has no digest, only if it is new.
    pub(crate) fn intern_slice<E: Eq + Hash>(&mut self, item: &[E]) -> I
    where
        T: Borrow<[E]> + for<'a> From<&'a [E]>,
    {
        let hash = FxBuildHasher.hash_one(item);
        let found = self.0.others.find(hash, |&id| self[id].borrow() == item).copied();
        found.unwrap_or_else(|| self.insert_other(hash, item.into()))
    }

    /// The id of everything interned so far, oldest first.
    pub fn ids(&self) -> impl Iterator<Item = I> + use<I, T> {
        self.0.items.ids()
    }

    #[inline(never)]
    fn insert_by(&mut self, digest: Digest, item: T) -> I {
        let Interned { items, by_digest, .. } = Arc::make_mut(&mut self.0);
        let id = items.push(item);
        by_digest.insert(digest, id);
        id
    }

    #[inline(never)]
    fn intern_other(&mut self, item: T) -> I {
        let hash = FxBuildHasher.hash_one(&item);
        let found = self.0.others.find(hash, |&id| self[id] == item).copied();
        found.unwrap_or_else(|| self.insert_other(hash, item))
    }

    fn insert_other(&mut self, hash: u64, item: T) -> I {
        let Interned { items, others, .. } = Arc::make_mut(&mut self.0);
        let id = items.push(item);
        others.insert_unique(hash, id, |&id| FxBuildHasher.hash_one(&items[id]));
        id
    }
}

impl<I: Id, T> Index<I> for Interner<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        &self.0.items[id]
    }
}
