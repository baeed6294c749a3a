//! The words of printed lines, and which line defines each name.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::ops::Range;

use irpad_syntax::tokens;
use rustc_hash::FxHashMap;

use super::align::align;
use crate::timeline::printed::Printed;

pub struct Text<'a> {
    printed: &'a Printed,
    words: Vec<Word<'a>>,
    /// Each line's part of `words`.
    lines: Vec<Range<usize>>,
}

#[derive(Clone, Copy)]
struct Word<'a> {
    text: &'a str,
    /// In its line.
    start: usize,
    /// For a local name, or a numbered node or attribute group: its line, and which of that line's
    /// definitions it is.
    definition: Option<(usize, usize)>,
}

impl<'a> Text<'a> {
    pub fn of(printed: &'a Printed) -> Self {
        let mut text = Self { printed, words: Vec::new(), lines: Vec::new() };
        let (mut definitions, mut scopes, mut function) = (FxHashMap::default(), Vec::new(), 0);
        for index in 0..printed.lines.len() {
            let (line, first) = (printed.text(index), text.words.len());
            function += usize::from(line.starts_with("define "));
            text.words.extend(split(line));
            text.lines.push(first..text.words.len());
            scopes.resize(text.words.len(), function);
            for (nth, word) in defined_by(&text.words[first..]).enumerate() {
                definitions.insert(word.name(function), (index, nth));
            }
        }
        for (word, function) in text.words.iter_mut().zip(scopes).filter(|it| it.0.is_name()) {
            word.definition = definitions.get(&word.name(function)).copied();
        }
        text
    }

    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    /// What pairs lines: being the same thing, looking the same, having the same name, and doing
    /// the same kind of thing.
    pub fn keys(&self, is_related: bool) -> Vec<[u64; 4]> {
        let stems = |line| self.line(line).iter().fold(0, |sum, word| hash((sum, word.stem())));
        let looks: Vec<u64> = (0..self.lines.len()).map(stems).collect();
        let keys = |(line, &look): (usize, &u64)| {
            let words = self.line(line);
            let operands = words.iter().filter_map(|word| word.definition);
            let identity = match self.printed.lines[line].entity {
                Some(entity) if is_related => hash(entity),
                _ => operands.fold(look, |sum, (line, nth)| hash((sum, looks[line], nth))),
            };
            let name = words.iter().find(|word| {
                word.text.starts_with('@') || word.start <= 2 && word.is_name() && !word.is_number()
            });
            let kind = words.iter().find(|word| !word.is_name() && word.text != "=");
            [identity, look, name.map_or(look, |it| hash(it.text)), hash(kind.map(|it| it.text))]
        };
        looks.iter().enumerate().map(keys).collect()
    }

    fn line(&self, line: usize) -> &[Word<'a>] {
        &self.words[self.lines[line].clone()]
    }
}

/// The parts of each of two paired lines that the other lacks. `partners` pairs all lines.
pub fn differences(
    texts: &[Text; 2],
    lines: [usize; 2],
    partners: &[Vec<Option<usize>>; 2],
) -> [Vec<Range<usize>>; 2] {
    let [old, new] = [0, 1].map(|side| texts[side].line(lines[side]));
    let is_same = |old: &Word, new: &Word| match (old.definition, new.definition) {
        _ if !old.is_number() && !new.is_number() && old.text == new.text => true,
        _ if old.stem() != new.stem() => false,
        (Some((old_line, old_nth)), Some((new_line, new_nth))) => {
            match (partners[0][old_line], partners[1][new_line]) {
                (None, None) => old.text == new.text,
                (partner, _) => partner == Some(new_line) && old_nth == new_nth,
            }
        }
        // An entry block without a label, or a node that is not shown.
        (None, None) => old.is_number() && new.is_number(),
        _ => false,
    };
    if old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_same(old, new)) {
        return Default::default();
    }
    let stems = |words: &[Word]| words.iter().map(|it| [hash(it.stem())]).collect::<Vec<_>>();
    let mut pairs = align(&stems(old), &stems(new));
    pairs.retain(|&[a, b]| is_same(&old[a], &new[b]));
    [0, 1].map(|side| {
        let (words, mut next, mut marks) = ([old, new][side], 0, Vec::new());
        for kept in pairs.iter().map(|pair| pair[side]).chain([words.len()]) {
            if next < kept {
                marks.push(words[next].start..words[kept - 1].start + words[kept - 1].text.len());
            }
            next = kept + 1;
        }
        marks
    })
}

impl<'a> Word<'a> {
    /// A local value or a label, or the number of a node or an attribute group.
    fn is_name(&self) -> bool {
        self.is_label() || self.text.starts_with('%') || self.is_number()
    }

    fn is_label(&self) -> bool {
        self.start == 0 && self.text.ends_with(':')
    }

    fn is_number(&self) -> bool {
        let digits = self.text.strip_prefix(['%', '!', '#']);
        let digits = digits.or_else(|| self.text.strip_suffix(':').filter(|_| self.start == 0));
        digits.is_some_and(|it| !it.is_empty() && it.bytes().all(|byte| byte.is_ascii_digit()))
    }

    /// What it is looked up by. Only locals belong to a function.
    fn name(&self, function: usize) -> (usize, &'a str) {
        match self.text.strip_prefix('%').or(self.text.strip_suffix(':')) {
            Some(local) => (function + 1, local),
            None => (0, self.text),
        }
    }

    /// Without the number that the printer gives to the nameless and to namesakes.
    fn stem(&self) -> &'a str {
        match self.is_name() {
            true => self.text.trim_end_matches(|it: char| it.is_ascii_digit() || it == ':'),
            false => self.text,
        }
    }
}

fn defined_by<'w, 'a>(words: &'w [Word<'a>]) -> impl Iterator<Item = &'w Word<'a>> {
    let is_header = words.first().is_some_and(|word| word.text == "define");
    let text = |index: usize| words.get(index).map_or("", |word| word.text);
    let is_defined = move |&(index, word): &(usize, &Word)| match is_header {
        // A parameter's name follows its type or an attribute. A named type follows neither.
        true => {
            word.text.starts_with('%')
                && matches!(text(index + 1), "," | ")")
                && !matches!(text(index - 1), "," | "(")
        }
        false => {
            word.is_label() || word.is_name() && text(index + 1) == "=" && text(index + 2) != "type"
        }
    };
    words.iter().enumerate().filter(is_defined).map(|(_, word)| word)
}

/// Without the comment, which only repeats what other lines say.
fn split(line: &str) -> impl Iterator<Item = Word<'_>> {
    let word =
        |range: Range<usize>| Word { start: range.start, text: &line[range], definition: None };
    tokens(line.as_bytes()).map(move |(_, range)| word(range))
}

/// Of 64 bits on any target, so that lines are as good as never paired by chance.
fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}
