//! A hash table that follows a walk down the dominator tree.

use std::hash::Hash;

use crate::DenseMap;

pub struct ScopedTable<K, V> {
    /// A key stays when its value goes, and so keeps its index.
    values: DenseMap<K, Option<V>>,
    log: Vec<Insertion<V>>,
}

struct Insertion<V> {
    index: usize,
    depth: u32,
    shadowed: Option<V>,
}

impl<K, V> Default for ScopedTable<K, V> {
    fn default() -> Self {
        Self { values: DenseMap::default(), log: Vec::new() }
    }
}

impl<K: Eq + Hash, V: Copy> ScopedTable<K, V> {
    pub fn get(&self, key: &K) -> Option<V> {
        *self.values.get(key)?
    }

    /// Holds in the block at this depth of the tree, and below it.
    pub fn insert(&mut self, key: K, value: V, depth: u32) {
        let (index, shadowed) = self.values.insert_full(key, Some(value));
        self.log.push(Insertion { index, depth, shadowed: shadowed.flatten() });
    }

    /// Forgets what does not hold in the next block, which is at this depth.
    pub fn enter(&mut self, depth: u32) {
        while let Some(insertion) = self.log.pop_if(|it| it.depth >= depth) {
            self.values[insertion.index] = insertion.shadowed;
        }
    }
}
