//! A printed module as a list of definitions that refer to each other by name.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::text::name_ranges;

/// A type, a global, an attribute group or a metadata node.
pub struct Item {
    /// As the text has it, such as `@f` or `!3`.
    pub name: String,
    pub text: String,
}

impl Item {
    /// The names in its text, its own among them. A local value may pass for a type.
    pub fn mentions(&self) -> impl Iterator<Item = &str> {
        name_ranges(self.text.as_bytes()).map(|range| &self.text[range])
    }
}

/// The number *n* of a group or node becomes 2*n* + `side`, so that two modules' never meet.
pub fn split(printed: &str, side: u64) -> Vec<Item> {
    let (mut items, mut is_in_body) = (Vec::<Item>::new(), false);
    for line in printed.lines() {
        let text = renumbered(line, side) + "\n";
        if let Some(function) = items.last_mut().filter(|_| is_in_body) {
            function.text += &text;
            is_in_body = line != "}";
            continue;
        }
        is_in_body = line.starts_with("define ");
        let is_function = is_in_body || line.starts_with("declare ");
        let name = name_ranges(text.as_bytes())
            .map(|at| &text[at])
            .find(|it| !is_function || it.starts_with('@'));
        if let Some(name) = name.map(str::to_owned) {
            items.push(Item { name, text });
        }
    }
    items
}

/// The text of the roots and of all that they need. Of two items with one name, the first counts.
pub fn needed_by(roots: &[&str], items: &[Item]) -> String {
    let mut by_name = FxHashMap::default();
    for (index, item) in items.iter().enumerate() {
        by_name.entry(item.name.as_str()).or_insert(index);
    }
    let (mut pending, mut needed) = (roots.to_vec(), FxHashSet::default());
    while let Some(name) = pending.pop() {
        if let Some(&index) = by_name.get(name).filter(|&&index| needed.insert(index)) {
            pending.extend(items[index].mentions());
        }
    }
    let mut needed: Vec<_> = needed.into_iter().collect();
    // A type has to be defined before its size is needed.
    needed.sort_by_key(|&index| (!items[index].name.starts_with('%'), index));
    needed.into_iter().map(|index| items[index].text.as_str()).collect()
}

fn renumbered(line: &str, side: u64) -> String {
    let (mut text, mut done) = (String::new(), 0);
    for Range { start, end } in
        name_ranges(line.as_bytes()).filter(|at| line[at.start..].starts_with(['#', '!']))
    {
        if let Ok(number) = line[start + 1..end].parse::<u64>() {
            text += &format!("{}{}", &line[done..=start], 2 * number + side);
            done = end;
        }
    }
    text + &line[done..]
}
