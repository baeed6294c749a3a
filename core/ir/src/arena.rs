//! Tables indexed by typed ids.

use std::hash::Hash;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Index, IndexMut};

/// A dense index into one kind of table.
pub trait Id: Copy + Eq + Hash {
    fn from_index(index: usize) -> Self;
    fn index(self) -> usize;
}

/// A vector whose copies have a quarter to spare. A copy is made to be edited, and a full one would
/// move, and take twice the memory, at its first new item.
#[derive(Debug)]
pub(crate) struct Roomy<T>(Vec<T>);

impl<T> Default for Roomy<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Clone> Clone for Roomy<T> {
    fn clone(&self) -> Self {
        let mut items = Vec::with_capacity(self.len() + self.len() / 4);
        items.extend_from_slice(self);
        Self(items)
    }
}

impl<T> Deref for Roomy<T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<T> DerefMut for Roomy<T> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}

/// A vector that hands out an id for each item pushed.
#[derive(Clone, Debug)]
pub(crate) struct Arena<I, T> {
    items: Roomy<T>,
    id: PhantomData<I>,
}

impl<I, T> Default for Arena<I, T> {
    fn default() -> Self {
        Self { items: Roomy::default(), id: PhantomData }
    }
}

impl<I: Id, T> Arena<I, T> {
    pub fn push(&mut self, item: T) -> I {
        self.items.push(item);
        I::from_index(self.items.len() - 1)
    }

    #[inline]
    pub fn get(&self, id: I) -> Option<&T> {
        self.items.get(id.index())
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = I> + use<I, T> {
        (0..self.len()).map(I::from_index)
    }

    pub fn clear(&mut self) {
        self.items.clear();
    }
}

impl<I: Id, T> Index<I> for Arena<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        &self.items[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for Arena<I, T> {
    #[inline]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.items[id.index()]
    }
}

/// A side table in which every id starts out with the default value.
#[derive(Clone, Debug)]
pub struct IdMap<I, T> {
    items: Vec<T>,
    default: T,
    id: PhantomData<I>,
}

impl<I, T: Default> Default for IdMap<I, T> {
    fn default() -> Self {
        Self { items: Vec::new(), default: T::default(), id: PhantomData }
    }
}

impl<I, T: Clone + Default> IdMap<I, T> {
    pub(crate) fn with_room_for(ids: usize) -> Self {
        Self { items: vec![T::default(); ids], ..Self::default() }
    }
}

impl<I, T> IdMap<I, T> {
    /// Gives every id the default value again, keeping the memory.
    pub fn clear(&mut self) {
        self.items.clear();
    }
}

impl<I: Id, T> Index<I> for IdMap<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        self.items.get(id.index()).unwrap_or(&self.default)
    }
}

impl<I: Id, T: Clone> IndexMut<I> for IdMap<I, T> {
    #[inline]
    fn index_mut(&mut self, id: I) -> &mut T {
        if id.index() >= self.items.len() {
            self.grow(id.index());
        }
        &mut self.items[id.index()]
    }
}

impl<I, T: Clone> IdMap<I, T> {
    /// By more than is asked, since ids tend to come one after another.
    #[cold]
    fn grow(&mut self, index: usize) {
        self.items.resize(index + index / 2 + 32, self.default.clone());
    }
}
