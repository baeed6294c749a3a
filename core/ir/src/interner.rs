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
    ids: HashTable<I>,
    by_digest: FxHashMap<Digest, I>,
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
        let (items, ids, by_digest) = Default::default();
        Self(Arc::new(Interned { items, ids, by_digest }))
    }
}

impl<I: Id, T: Clone + Eq + Hash> Interner<I, T> {
    pub fn intern(&mut self, item: T) -> I {
        let hash = FxBuildHasher.hash_one(&item);
        let found = self.0.ids.find(hash, |&id| self[id] == item).copied();
        found.unwrap_or_else(|| self.insert(hash, item))
    }

    /// Copies `item` only if it is new.
    pub(crate) fn intern_slice<E: Eq + Hash>(&mut self, item: &[E]) -> I
    where
        T: Borrow<[E]> + for<'a> From<&'a [E]>,
    {
        let hash = FxBuildHasher.hash_one(item);
        let found = self.0.ids.find(hash, |&id| self[id].borrow() == item).copied();
        found.unwrap_or_else(|| self.insert(hash, item.into()))
    }

    /// The same as [`intern`](Self::intern), and sooner done for an item that has a digest.
    #[inline]
    pub(crate) fn intern_by(&mut self, digest: Option<Digest>, item: T) -> I {
        match digest.and_then(|digest| self.0.by_digest.get(&digest)) {
            Some(&id) => id,
            None => self.intern_and_remember(digest, item),
        }
    }

    /// The id of everything interned so far, oldest first.
    pub fn ids(&self) -> impl Iterator<Item = I> + use<I, T> {
        self.0.items.ids()
    }

    #[inline(never)]
    fn intern_and_remember(&mut self, digest: Option<Digest>, item: T) -> I {
        let id = self.intern(item);
        if let Some(digest) = digest {
            Arc::make_mut(&mut self.0).by_digest.insert(digest, id);
        }
        id
    }

    fn insert(&mut self, hash: u64, item: T) -> I {
        let Interned { items, ids, .. } = Arc::make_mut(&mut self.0);
        let id = items.push(item);
        ids.insert_unique(hash, id, |&id| FxBuildHasher.hash_one(&items[id]));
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
