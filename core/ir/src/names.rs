//! Interned byte strings: names, string attributes and metadata strings. They need not be UTF-8.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::ops::Index;
use std::sync::Arc;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::Id;

id! {
    /// An entry of [`Names`].
    pub struct Name
}

/// What follows a sigil: `%name` or `%7`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Label {
    Name(Name),
    Number(u32),
}

impl Label {
    pub fn name(self) -> Option<Name> {
        match self {
            Self::Name(name) => Some(name),
            Self::Number(_) => None,
        }
    }
}

/// Every string of a module, end to end in one buffer.
#[derive(Clone, Debug, Default)]
pub struct Names(Arc<Pool>);

#[derive(Clone, Debug, Default)]
struct Pool {
    bytes: Vec<u8>,
    ranges: Vec<(u32, u32)>,
    names: HashTable<Name>,
}

impl Names {
    pub fn intern(&mut self, text: impl AsRef<[u8]>) -> Name {
        let text = text.as_ref();
        let hash = FxBuildHasher.hash_one(text);
        self.find_hashed(text, hash).unwrap_or_else(|| self.insert(text, hash))
    }

    /// The name with this text, if anything in the module ever had it.
    pub fn find(&self, text: impl AsRef<[u8]>) -> Option<Name> {
        self.find_hashed(text.as_ref(), FxBuildHasher.hash_one(text.as_ref()))
    }

    pub fn with_suffix(&mut self, name: Name, suffix: &str) -> Name {
        self.intern([&self[name], suffix.as_bytes()].concat())
    }

    /// The text for a message, with invalid bytes replaced.
    pub fn lossy(&self, name: Name) -> Cow<'_, str> {
        String::from_utf8_lossy(&self[name])
    }

    #[inline]
    fn find_hashed(&self, text: &[u8], hash: u64) -> Option<Name> {
        self.0.names.find(hash, |&name| &self[name] == text).copied()
    }

    fn insert(&mut self, text: &[u8], hash: u64) -> Name {
        let Pool { bytes, ranges, names } = Arc::make_mut(&mut self.0);
        let name = Name::from_index(ranges.len());
        ranges.push((bytes.len() as u32, (bytes.len() + text.len()) as u32));
        bytes.extend_from_slice(text);
        names.insert_unique(hash, name, |name| {
            let (start, end) = ranges[name.index()];
            FxBuildHasher.hash_one(&bytes[start as usize..end as usize])
        });
        name
    }
}

impl Index<Name> for Names {
    type Output = [u8];

    #[inline]
    fn index(&self, name: Name) -> &[u8] {
        let (start, end) = self.0.ranges[name.index()];
        &self.0.bytes[start as usize..end as usize]
    }
}
