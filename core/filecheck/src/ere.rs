//! POSIX extended regular expressions, as LLVM reads them, in the regex crates' syntax tree.
//!
//! Those crates' own syntax differs in escapes, brackets and braces, and their parser is large.

use regex_syntax::hir::{Class, ClassBytes, ClassBytesRange, Hir, Look, Repetition};

const MAX_DEPTH: usize = 40;
/// POSIX's `RE_DUP_MAX`.
const MAX_REPETITIONS: u32 = 255;

/// The expression, and how many groups it has.
pub fn parse(text: &[u8], ignore_case: bool) -> Result<(Hir, usize), String> {
    let mut parser = Parser { rest: text, ignore_case, groups: 0 };
    match parser.alternatives(0) {
        Ok(hir) if parser.rest.is_empty() => Ok((hir, parser.groups)),
        Ok(_) => Err("invalid regex: a ')' has no '('".to_owned()),
        Err(reason) => Err(format!("invalid regex: {reason}")),
    }
}

pub fn literal(text: &[u8], ignore_case: bool) -> Hir {
    let either_case = |&byte: &u8| class([(byte, byte)], true, false);
    if ignore_case {
        Hir::concat(text.iter().map(either_case).collect())
    } else {
        Hir::literal(text)
    }
}

/// Any text at all.
pub fn anything() -> Hir {
    repeat(class([(0, 255)], false, false), 0, None)
}

fn repeat(hir: Hir, min: u32, max: Option<u32>) -> Hir {
    Hir::repetition(Repetition { min, max, greedy: true, sub: Box::new(hir) })
}

/// A negated class does not match a line's end.
fn class(ranges: impl IntoIterator<Item = (u8, u8)>, ignore_case: bool, is_negated: bool) -> Hir {
    let mut class = ClassBytes::new(ranges.into_iter().map(|(a, b)| ClassBytesRange::new(a, b)));
    if ignore_case {
        class.case_fold_simple();
    }
    if is_negated {
        class.push(ClassBytesRange::new(b'\n', b'\n'));
        class.negate();
    }
    Hir::class(Class::Bytes(class))
}

type Parsed<T> = Result<T, &'static str>;

struct Parser<'a> {
    rest: &'a [u8],
    ignore_case: bool,
    groups: usize,
}

impl Parser<'_> {
    fn alternatives(&mut self, depth: usize) -> Parsed<Hir> {
        let mut alternatives = Vec::new();
        while alternatives.is_empty() || self.eat(b"|") {
            let mut sequence = Vec::new();
            while !matches!(self.rest, [] | [b'|' | b')', ..]) {
                let atom = self.atom(depth)?;
                sequence.push(self.repeated(atom)?);
            }
            if sequence.is_empty() {
                return Err("it is empty, or has an empty alternative");
            }
            alternatives.push(Hir::concat(sequence));
        }
        Ok(Hir::alternation(alternatives))
    }

    fn atom(&mut self, depth: usize) -> Parsed<Hir> {
        if matches!(self.rest, [b'*' | b'+' | b'?', ..] | [b'{', b'0'..=b'9', ..]) {
            return Err("a repetition has nothing to repeat");
        }
        Ok(match self.next("it ends too soon")? {
            b'(' if depth == MAX_DEPTH => return Err("its groups are nested too deeply"),
            b'(' => {
                self.groups += 1;
                let is_empty = self.rest.starts_with(b")");
                let inner = if is_empty { Hir::empty() } else { self.alternatives(depth + 1)? };
                self.eat(b")").then_some(inner).ok_or("a '(' is never closed")?
            }
            b'^' => Hir::look(Look::StartLF),
            b'$' => Hir::look(Look::EndLF),
            b'.' => class([], false, true),
            b'[' => self.bracket()?,
            b'\\' => match self.next("it ends with a backslash")? {
                b'1'..=b'9' => return Err("irpad has no \\N; use [[NAME:...]] and [[NAME]]"),
                byte => literal(&[byte], self.ignore_case),
            },
            byte => literal(&[byte], self.ignore_case),
        })
    }

    fn repeated(&mut self, atom: Hir) -> Parsed<Hir> {
        let (min, max) = match self.rest {
            [b'*', ..] => (0, None),
            [b'+', ..] => (1, None),
            [b'?', ..] => (0, Some(1)),
            [b'{', b'0'..=b'9', ..] => {
                self.eat(b"{");
                let min = self.count().unwrap_or(0);
                let max = if self.eat(b",") { self.count() } else { Some(min) };
                let is_valid = (min..=MAX_REPETITIONS).contains(&max.unwrap_or(min));
                if !is_valid || !self.rest.starts_with(b"}") {
                    return Err("expected {MIN,MAX}, with counts up to 255");
                }
                (min, max)
            }
            _ => return Ok(atom),
        };
        self.rest = &self.rest[1..];
        Ok(repeat(atom, min, max))
    }

    fn count(&mut self) -> Option<u32> {
        let mut count = None;
        while let [digit @ b'0'..=b'9', rest @ ..] = self.rest {
            count = Some(count.unwrap_or(0u32).min(MAX_REPETITIONS) * 10 + u32::from(digit - b'0'));
            self.rest = rest;
        }
        count
    }

    /// A backslash means itself here, and so does a `]` that comes first.
    fn bracket(&mut self) -> Parsed<Hir> {
        const UNCLOSED: &str = "a '[' is never closed";
        let is_negated = self.eat(b"^");
        let mut ranges = Vec::new();
        while ranges.is_empty() || !self.eat(b"]") {
            if self.eat(b"[:") {
                ranges.extend(self.named_class()?.chunks(2).map(|pair| (pair[0], pair[1])));
                continue;
            }
            let first = self.next(UNCLOSED)?;
            let is_range = !self.rest.starts_with(b"-]") && self.eat(b"-");
            let last = if is_range { self.next(UNCLOSED)? } else { first };
            if last < first {
                return Err("a range ends before it starts");
            }
            ranges.push((first, last));
        }
        Ok(class(ranges, self.ignore_case, is_negated))
    }

    /// The first and last byte of each range.
    fn named_class(&mut self) -> Parsed<&'static [u8]> {
        const CLASSES: [(&str, &str); 12] = [
            ("alnum:]", "09AZaz"),
            ("alpha:]", "AZaz"),
            ("blank:]", "\t\t  "),
            ("cntrl:]", "\0\x1f\x7f\x7f"),
            ("digit:]", "09"),
            ("graph:]", "!~"),
            ("lower:]", "az"),
            ("print:]", " ~"),
            ("punct:]", "!/:@[`{~"),
            ("space:]", "\t\r  "),
            ("upper:]", "AZ"),
            ("xdigit:]", "09AFaf"),
        ];
        let class = CLASSES.iter().find(|(name, _)| self.eat(name.as_bytes()));
        class.map(|(_, ranges)| ranges.as_bytes()).ok_or("unknown character class")
    }

    fn next(&mut self, or_else: &'static str) -> Parsed<u8> {
        self.rest.split_off_first().copied().ok_or(or_else)
    }

    fn eat(&mut self, text: &[u8]) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }
}
