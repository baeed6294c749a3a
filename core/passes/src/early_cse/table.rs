//! A hash table that follows a walk down the dominator tree.

use std::hash::Hash;

use rustc_hash::FxHashMap;

pub struct ScopedTable<K, V> {
    /// The place in `entries` of what each key has now.
    newest: FxHashMap<K, usize>,
    entries: Vec<Entry<K, V>>,
}

struct Entry<K, V> {
    key: K,
    value: V,
    depth: u32,
    shadowed: Option<usize>,
}

impl<K, V> Default for ScopedTable<K, V> {
    fn default() -> Self {
        Self { newest: FxHashMap::default(), entries: Vec::new() }
    }
}

impl<K: Clone + Eq + Hash, V: Copy> ScopedTable<K, V> {
    pub fn get(&self, key: &K) -> Option<V> {
        self.newest.get(key).map(|&place| self.entries[place].value)
    }

    /// Holds in the block at this depth of the tree, and below it.
    pub fn insert(&mut self, key: K, value: V, depth: u32) {
        let shadowed = self.newest.insert(key.clone(), self.entries.len());
        self.entries.push(Entry { key, value, depth, shadowed });
    }

    /// Forgets what does not hold in the next block, which is at this depth.
    pub fn enter(&mut self, depth: u32) {
        while let Some(entry) = self.entries.pop_if(|entry| entry.depth >= depth) {
            match entry.shadowed {
                Some(place) => self.newest.insert(entry.key, place),
                None => self.newest.remove(&entry.key),
            };
        }
    }
}
