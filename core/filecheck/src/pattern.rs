//! What follows a directive's colon: text, `{{regex}}`, `[[VARIABLE]]` and `[[#numbers]]`.

use std::borrow::Cow;
use std::ops::Range;

use memchr::memmem;
use regex_syntax::hir::Hir;

use crate::directive::Kind;
use crate::numeric::{Block, Expression, Format};
use crate::search::{Piece, Search};
use crate::variables::{Variables, check_name, undefined};
use crate::{Options, ere};

/// LLVM's back-references are `\1` to `\9`.
const MAX_BACK_REFERENCE: usize = 9;
const MAX_PARTS: usize = 1000;

#[derive(Default)]
pub struct Pattern {
    parts: Vec<Part>,
    captures: Vec<Capture>,
    /// How many groups it has as one regular expression.
    groups: usize,
}

enum Part {
    Text(Vec<u8>),
    Regex(Hir),
    String(String),
    Number(Format, Expression),
    /// What an earlier part matched.
    SameAs(usize),
}

struct Capture {
    name: String,
    part: usize,
    group: usize,
    /// That of a numeric variable.
    format: Option<Format>,
}

impl Pattern {
    pub fn literal(text: &[u8]) -> Self {
        Self { parts: vec![Part::Text(text.to_vec())], ..Self::default() }
    }

    pub fn parse(
        mut text: &[u8],
        kind: Kind,
        line: Option<usize>,
        options: &Options,
        names: &mut Variables,
    ) -> Result<Self, String> {
        let mut pattern = Self::default();
        match (kind == Kind::Empty, text.is_empty()) {
            (true, true) => return pattern.add_regex(b"\n$", options).map(|()| pattern),
            (true, false) => return Err("it takes no pattern".to_owned()),
            (false, true) => return Err("the pattern is empty".to_owned()),
            (false, false) => {}
        }
        let is_whole_line = options.match_full_lines && kind != Kind::Not;
        let margins = if options.strict_whitespace { ["^", "$"] } else { ["^ *", " *$"] };
        if is_whole_line {
            pattern.add_regex(margins[0].as_bytes(), options)?;
        }
        while !text.is_empty() {
            if pattern.parts.len() > MAX_PARTS {
                return Err(format!("it has more than {MAX_PARTS} parts, which is irpad's limit"));
            }
            text = pattern.add_part(text, line, options, names)?;
        }
        if is_whole_line {
            pattern.add_regex(margins[1].as_bytes(), options)?;
        }
        let is_use = |part: &Part| matches!(part, Part::String(_) | Part::Number(..));
        let defines = pattern.captures.iter().any(|capture| capture.format.is_none());
        if kind == Kind::Label && (defines || pattern.parts.iter().any(is_use)) {
            return Err("a label cannot define or use a variable".to_owned());
        }
        Ok(pattern)
    }

    /// Gives what follows the part.
    fn add_part<'a>(
        &mut self,
        text: &'a [u8],
        line: Option<usize>,
        options: &Options,
        names: &mut Variables,
    ) -> Result<&'a [u8], String> {
        if let Some(rest) = text.strip_prefix(b"{{") {
            let end = memmem::find(rest, b"}}").ok_or("a '{{' has no '}}'")?;
            self.groups += usize::from(rest[..end].contains(&b'|'));
            self.add_regex(&rest[..end], options)?;
            return Ok(&rest[end + 2..]);
        }
        if let Some(rest) = text.strip_prefix(b"[[").filter(|rest| !rest.starts_with(b"[")) {
            let end = end_of_block(rest).ok_or("a '[[' has no ']]'")?;
            match &rest[..end] {
                [b'#', block @ ..] | block @ [b'@', ..] => {
                    let block = Block::parse(&String::from_utf8_lossy(block), line, names)?;
                    self.add_number(block, options)?;
                }
                block => self.add_string(block, options, names)?,
            }
            return Ok(&rest[end + 2..]);
        }
        let next = text[1..].windows(2).position(|pair| pair == b"{{" || pair == b"[[");
        let (fixed, rest) = text.split_at(next.map_or(text.len(), |next| next + 1));
        self.parts.push(Part::Text(fixed.to_vec()));
        Ok(rest)
    }

    fn add_regex(&mut self, text: &[u8], options: &Options) -> Result<(), String> {
        let (hir, groups) = ere::parse(text, options.ignore_case)?;
        self.groups += groups;
        self.parts.push(Part::Regex(hir));
        Ok(())
    }

    fn add_string(
        &mut self,
        block: &[u8],
        options: &Options,
        names: &mut Variables,
    ) -> Result<(), String> {
        let mut halves = block.splitn(2, |&byte| byte == b':');
        let name = String::from_utf8_lossy(halves.next().unwrap_or_default()).into_owned();
        if let Some(regex) = halves.next() {
            names.declare_string(&name)?;
            self.capture_next(name, None);
            return self.add_regex(if regex.is_empty() { b"()" } else { regex }, options);
        }
        check_name(&name)?;
        self.parts.push(
            match self.captures.iter().rfind(|it| it.name == name && it.format.is_none()) {
                Some(capture) if capture.group > MAX_BACK_REFERENCE => {
                    return Err(format!("'{name}' is not among the first nine groups of its line"));
                }
                Some(capture) => Part::SameAs(capture.part),
                None => Part::String(name),
            },
        );
        Ok(())
    }

    fn add_number(&mut self, block: Block, options: &Options) -> Result<(), String> {
        let is_used = |it: &&Capture| block.expression.as_ref().is_some_and(|e| e.uses(&it.name));
        if let Some(capture) = self.captures.iter().find(is_used) {
            return Err(format!("'{}' is used in the directive that defines it", capture.name));
        }
        if let Some(name) = block.defines {
            self.capture_next(name, Some(block.format));
        }
        match block.expression {
            Some(expression) => self.parts.push(Part::Number(block.format, expression)),
            None => self.add_regex(block.format.wildcard().as_bytes(), options)?,
        }
        Ok(())
    }

    fn capture_next(&mut self, name: String, format: Option<Format>) {
        self.groups += 1;
        self.captures.push(Capture { name, part: self.parts.len(), group: self.groups, format });
    }

    /// The first match in `input`, whose captures it gives to `variables`.
    pub fn find(
        &self,
        input: &[u8],
        variables: &mut Variables,
        ignore_case: bool,
    ) -> Result<Option<Range<usize>>, String> {
        let pieces = self.parts.iter().map(|part| part.piece(variables));
        let pieces = pieces.collect::<Result<Vec<_>, _>>()?;
        let search = Search { pieces: &pieces, input, ignore_case };
        if self.captures.is_empty() {
            return search.whole();
        }
        let Some(bounds) = search.by_piece()? else { return Ok(None) };
        for Capture { name, part, format, .. } in &self.captures {
            let text = &input[bounds[*part]..bounds[part + 1]];
            match format {
                Some(format) => drop(variables.numbers.insert(name.clone(), format.read(text)?)),
                None => drop(variables.strings.insert(name.clone(), text.to_vec())),
            }
        }
        Ok(Some(bounds[0]..bounds[pieces.len()]))
    }

    /// The text that every match has, for finding a line that looks like it.
    pub fn example(&self, variables: &Variables) -> String {
        self.parts.iter().filter_map(|part| part.text(variables)).collect()
    }

    pub fn substitutions(&self, variables: &Variables) -> Vec<String> {
        let describe = |part: &Part| match part {
            Part::String(name) | Part::Number(_, Expression { text: name, .. }) => {
                Some(format!("{name} is \"{}\"", part.text(variables)?))
            }
            _ => None,
        };
        self.parts.iter().filter_map(describe).collect()
    }
}

impl Part {
    fn piece(&self, variables: &Variables) -> Result<Piece<'_>, String> {
        Ok(match self {
            Self::Text(text) => Piece::Text(Cow::Borrowed(text)),
            Self::Regex(hir) => Piece::Regex(hir),
            Self::SameAs(part) => Piece::SameAs(*part),
            Self::String(name) => {
                let value = variables.strings.get(name).ok_or_else(|| undefined(name))?;
                Piece::Text(value.clone().into())
            }
            Self::Number(format, expression) => {
                Piece::Text(format.write(expression.evaluate(variables)?)?.into_bytes().into())
            }
        })
    }

    fn text(&self, variables: &Variables) -> Option<String> {
        match self.piece(variables) {
            Ok(Piece::Text(text)) => Some(String::from_utf8_lossy(&text).into_owned()),
            _ => None,
        }
    }
}

/// The `]]` that is not part of a bracket expression.
fn end_of_block(text: &[u8]) -> Option<usize> {
    let (mut at, mut depth) = (0, 0usize);
    loop {
        match text.get(at..)? {
            [] => return None,
            [b']', b']', ..] if depth == 0 => return Some(at),
            [b']', ..] => depth = depth.checked_sub(1)?,
            [b'[', ..] => depth += 1,
            [b'\\', ..] => at += 1,
            _ => {}
        }
        at += 1;
    }
}
