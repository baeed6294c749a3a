//! The text of a log, with each distinct piece kept once.

use std::ops::{Index, Range};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::words::defined_name;

/// An item of a module (a function, or a line outside of one), a name, or a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Text(u32);

#[derive(Default)]
pub struct Store {
    texts: Vec<Arc<[u8]>>,
    known: FxHashMap<Arc<[u8]>, Text>,
    /// The functions that were dumped on their own, in the log's order.
    pub loose: Vec<Text>,
}

/// The code at one moment: the latest whole module, and the functions that were dumped since.
#[derive(Clone, Default)]
pub struct Version {
    pub module: Option<Arc<[Text]>>,
    /// Of [`Store::loose`].
    pub loose: Range<usize>,
}

impl Version {
    pub fn is_whole(&self) -> bool {
        self.module.is_some() && self.loose.is_empty()
    }

    pub fn items(&self) -> &[Text] {
        self.module.as_deref().unwrap_or_default()
    }
}

impl Store {
    pub fn keep(&mut self, text: &[u8]) -> Text {
        if let Some(&known) = self.known.get(text) {
            return known;
        }
        let (id, text) = (Text(self.texts.len() as u32), Arc::<[u8]>::from(text));
        self.texts.push(text.clone());
        self.known.insert(text, id);
        id
    }

    pub fn keep_name_of(&mut self, item: Text) -> Option<Text> {
        let text = self.texts[item.0 as usize].clone();
        defined_name(&text).map(|name| self.keep(name))
    }

    pub fn lossy(&self, text: Text) -> String {
        String::from_utf8_lossy(&self[text]).into_owned()
    }

    /// A mark to [`forget_since`](Self::forget_since).
    pub fn mark(&self) -> usize {
        self.texts.len()
    }

    pub fn forget_since(&mut self, mark: usize) {
        for text in self.texts.drain(mark..) {
            self.known.remove(&text);
        }
    }
}

impl Index<Text> for Store {
    type Output = [u8];

    fn index(&self, text: Text) -> &[u8] {
        &self.texts[text.0 as usize]
    }
}
