//! Finds the directives in a text, and groups them into steps.

use std::ops::Range;
use std::rc::Rc;

use memchr::memchr2;

use crate::options::is_part_of_word;
use crate::pattern::Pattern;
use crate::variables::Variables;
use crate::{Failure, Options};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `CHECK` or `CHECK-COUNT-n`, with the number of matches.
    Plain(u32),
    Next,
    Same,
    Empty,
    Label,
    Not,
    Dag,
}

const SUFFIXES: [(&str, Kind); 6] = [
    ("NEXT", Kind::Next),
    ("SAME", Kind::Same),
    ("EMPTY", Kind::Empty),
    ("LABEL", Kind::Label),
    ("NOT", Kind::Not),
    ("DAG", Kind::Dag),
];

pub struct Directive {
    pub kind: Kind,
    /// As in `CHECK-NEXT`.
    pub name: String,
    /// Of the pattern. One from an option has none.
    pub place: Option<Range<usize>>,
    pub pattern: Pattern,
}

/// A directive that matches in order, with the `-DAG` and `-NOT` lines before it.
pub struct Step {
    pub unordered: Vec<Rc<Directive>>,
    /// The end of the input, if there is none.
    pub ordered: Option<Directive>,
}

pub fn read(text: &[u8], options: &Options, names: &mut Variables) -> Result<Vec<Step>, Failure> {
    let mut implicit = Vec::new();
    for source in &options.implicit_check_not {
        let name = format!("--implicit-check-not='{source}'");
        let pattern = Pattern::parse(source.as_bytes(), Kind::Not, None, options, names)
            .map_err(|message| Failure::new(format!("{name}: {message}"), None))?;
        implicit.push(Rc::new(Directive { kind: Kind::Not, name, place: None, pattern }));
    }
    let (mut steps, mut unordered) = (Vec::new(), implicit.clone());
    let mut unused = options.prefixes();
    for found in scan(text, options) {
        unused.retain(|&prefix| prefix != found.prefix);
        let directive = found.parse(text, options, names)?;
        match directive.kind {
            Kind::Dag | Kind::Not => unordered.push(Rc::new(directive)),
            Kind::Next | Kind::Same | Kind::Empty if steps.is_empty() => {
                let message = format!("{} has no {} line before it", directive.name, found.prefix);
                return Err(Failure::new(message, directive.place));
            }
            _ => {
                let unordered = std::mem::replace(&mut unordered, implicit.clone());
                steps.push(Step { unordered, ordered: Some(directive) });
            }
        }
    }
    let is_excused = options.allow_unused_prefixes && unused.len() < options.prefixes().len()
        || options.check_prefixes.is_empty() && !implicit.is_empty();
    if !unused.is_empty() && !is_excused {
        let message = format!("no check strings found with prefix '{}:'", unused.join(":', '"));
        return Err(Failure::new(message, None));
    }
    steps.push(Step { unordered, ordered: None });
    Ok(steps)
}

pub struct Found<'a> {
    prefix: &'a str,
    line: usize,
    pub start: usize,
    /// Or why the suffix is wrong.
    kind: Result<Kind, &'static str>,
    is_literal: bool,
    /// From the colon to the end of the line.
    pub pattern: Range<usize>,
}

impl Found<'_> {
    fn parse(
        &self,
        text: &[u8],
        options: &Options,
        names: &mut Variables,
    ) -> Result<Directive, Failure> {
        let whole = Some(self.start..self.pattern.end);
        let kind = self.kind.map_err(|message| Failure::new(message, whole))?;
        let name = String::from_utf8_lossy(&text[self.start..self.pattern.start - 1]).into_owned();
        let mut place = self.pattern.clone();
        if !(options.strict_whitespace && options.match_full_lines) {
            let source = &text[place.clone()];
            place.start += source.len() - source.trim_ascii_start().len();
            place.end = place.start + source.trim_ascii().len();
        }
        let source = &text[place.clone()];
        let pattern = match self.is_literal && kind != Kind::Empty && !source.is_empty() {
            true => Ok(Pattern::literal(source)),
            false => Pattern::parse(source, kind, Some(self.line), options, names),
        };
        match pattern {
            Ok(pattern) => Ok(Directive { kind, name, place: Some(place), pattern }),
            Err(message) => Err(Failure::new(format!("{name}: {message}"), Some(place))),
        }
    }
}

/// The first directive of each line, unless a comment's prefix comes before it.
pub fn scan<'a>(text: &'a [u8], options: &'a Options) -> impl Iterator<Item = Found<'a>> {
    let (prefixes, comments) = (options.prefixes(), options.comments());
    let (mut at, mut line) = (0, 1);
    std::iter::from_fn(move || {
        while let Some(rest) = text.get(at..).filter(|rest| !rest.is_empty()) {
            let start = at;
            let word = rest.iter().take_while(|&&byte| is_part_of_word(byte)).count();
            at += word.max(1);
            line += usize::from(rest[0] == b'\n');
            let starts = |prefix: &&&str| word > 0 && rest.starts_with(prefix.as_bytes());
            let all = prefixes.iter().chain(&comments);
            let Some(&prefix) = all.filter(starts).max_by_key(|it| it.len()) else { continue };
            let line_end = || start + memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
            let after = &rest[prefix.len()..];
            if comments.contains(&prefix) {
                at = if after.starts_with(b":") { line_end() } else { at };
            } else if let Some((kind, is_literal, after)) = suffix(after) {
                at = line_end();
                let pattern = (text.len() - after.len()).min(at)..at;
                return Some(Found { prefix, line, start, kind, is_literal, pattern });
            }
        }
        None
    })
}

/// The kind, whether it is `{LITERAL}`, and what follows the colon.
fn suffix(text: &[u8]) -> Option<(Result<Kind, &'static str>, bool, &[u8])> {
    let (&separator, rest) = text.split_first()?;
    let (kind, rest) = match separator {
        b'-' | b'_' => match named_kind(rest)? {
            (Ok(kind), rest) => (kind, rest),
            (error, rest) => return Some((error, false, rest)),
        },
        _ => (Kind::Plain(1), text),
    };
    let (is_literal, rest) = match rest.strip_prefix(b"{") {
        Some(modifier) => {
            let rest = modifier.trim_ascii_start().strip_prefix(b"LITERAL")?;
            (true, rest.trim_ascii_start().strip_prefix(b"}")?)
        }
        None => (false, rest),
    };
    let kind =
        if separator == b'_' { Err("misspelt directive: write '-' for '_'") } else { Ok(kind) };
    Some((kind, is_literal, rest.strip_prefix(b":")?))
}

fn named_kind(text: &[u8]) -> Option<(Result<Kind, &'static str>, &[u8])> {
    if let Some(rest) = text.strip_prefix(b"COUNT-") {
        let (digits, rest) =
            rest.split_at(rest.iter().take_while(|it| it.is_ascii_digit()).count());
        let count = String::from_utf8_lossy(digits).parse::<i32>().ok();
        let count = count.filter(|&count| count > 0 && matches!(rest.first(), Some(b':' | b'{')));
        let kind = count.map(|count| Kind::Plain(count as u32));
        return Some((kind.ok_or("-COUNT- needs a positive number and a colon"), rest));
    }
    let named = |text| {
        let strip =
            |&(name, kind): &(&str, _)| Some((kind, <[u8]>::strip_prefix(text, name.as_bytes())?));
        SUFFIXES.iter().find_map(strip)
    };
    let (kind, rest) = named(text)?;
    match rest.strip_prefix(b"-").and_then(named) {
        Some((second, [b':', ..]))
            if (kind == Kind::Not) != (second == Kind::Not)
                && ![kind, second].contains(&Kind::Label) =>
        {
            Some((Err("-NOT cannot be combined with another suffix"), rest))
        }
        _ => Some((Ok(kind), rest)),
    }
}
