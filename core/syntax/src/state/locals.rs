//! What each label of a function stands for. Names and numbers are dense, so they index tables,
//! and those need no clearing: a place counts only if the entry there has the same label.

use irpad_ir::{IdMap, Label, Name, Span, Value};
use rustc_hash::FxHashMap;

/// Numbers may skip ahead, and a table that reached any of them could be huge.
const DENSE_NUMBERS: u32 = 1 << 20;

#[derive(Clone, Copy)]
pub struct Local {
    pub label: Label,
    /// `None` if its definition had an error.
    pub value: Option<Value>,
    /// The definition, or until then the first use.
    pub span: Span,
    pub defined: bool,
}

#[derive(Default)]
pub struct Locals {
    /// In the order that they were first seen.
    entries: Vec<Local>,
    by_name: IdMap<Name, u32>,
    by_number: Vec<u32>,
    by_large_number: FxHashMap<u32, u32>,
}

impl Locals {
    pub fn clear(&mut self) {
        self.entries.clear();
    }

    pub fn all(&self) -> &[Local] {
        &self.entries
    }

    #[inline(always)]
    pub fn get(&self, label: Label) -> Option<&Local> {
        self.place(label).map(|place| &self.entries[place])
    }

    /// Gives the entry that it replaces.
    #[inline(always)]
    pub fn insert(&mut self, local: Local) -> Option<Local> {
        if let Some(place) = self.place(local.label) {
            return Some(std::mem::replace(&mut self.entries[place], local));
        }
        let place = self.entries.len() as u32;
        self.entries.push(local);
        match local.label {
            Label::Name(name) => self.by_name[name] = place,
            Label::Number(number @ ..DENSE_NUMBERS) => {
                if self.by_number.len() <= number as usize {
                    self.by_number.resize(2 * number as usize + 1, 0);
                }
                self.by_number[number as usize] = place;
            }
            Label::Number(number) => drop(self.by_large_number.insert(number, place)),
        }
        None
    }

    #[inline(always)]
    fn place(&self, label: Label) -> Option<usize> {
        let place = match label {
            Label::Name(name) => self.by_name[name],
            Label::Number(number @ ..DENSE_NUMBERS) => *self.by_number.get(number as usize)?,
            Label::Number(number) => *self.by_large_number.get(&number)?,
        };
        (self.entries.get(place as usize)?.label == label).then_some(place as usize)
    }
}
