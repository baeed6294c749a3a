//! Reads `<irpad-demo>` elements. A blank line ends a block of HTML in Markdown but not an element,
//! so each is read from the file itself, up to its closing tag.

use std::ops::Range;

use super::attributes::{self, Syntax};
use super::demo::Demo;
use super::excerpt::{Excerpt, unescape};
use super::mistake::Mistake;

const OPENING: &str = "<irpad-demo";
const CLOSING: &str = "</irpad-demo>";
/// What stands between these is no markup.
const RAW_TEXT: [(&str, &str); 4] =
    [("<!--", "-->"), ("<script", "</script>"), ("<textarea", "</textarea>"), ("<xmp", "</xmp>")];

pub struct Scanner<'a> {
    file: &'a str,
    position: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(file: &'a str) -> Self {
        Self { file, position: 0 }
    }

    /// Whether an element or a comment that was read reaches beyond this offset.
    pub fn has_passed(&self, offset: usize) -> bool {
        offset < self.position
    }

    /// The next element that starts in a range of HTML, which is within so many block quotes.
    pub fn next_demo(&mut self, html: Range<usize>, depth: usize) -> Option<Result<Demo, Mistake>> {
        loop {
            let from = self.position.max(html.start);
            let start = from + self.file.get(from..html.end)?.find('<')?;
            let rest = &self.file[start..];
            self.position = start + 1;
            if starts_with_tag(rest, OPENING) {
                let body = &rest[OPENING.len()..];
                let Some(length) = body.find(CLOSING) else {
                    let message = format!("this element has no {CLOSING}");
                    return Some(Err(Mistake::new(message, start..start + OPENING.len())));
                };
                let inside = start + OPENING.len()..start + OPENING.len() + length;
                self.position = inside.end;
                return Some(demo(&unquote(self.file, inside, depth)));
            }
            if let Some((_, end)) = RAW_TEXT.iter().find(|(opening, _)| rest.starts_with(opening)) {
                self.position = start + rest.find(end).unwrap_or(1);
            }
        }
    }
}

fn starts_with_tag(text: &str, opening: &str) -> bool {
    let rest = text.strip_prefix(opening);
    rest.is_some_and(|rest| rest.starts_with(|c: char| c == '>' || c.is_whitespace()))
}

/// A range of the file, without the marks of its block quotes.
fn unquote(file: &str, range: Range<usize>, depth: usize) -> Excerpt {
    let (mut excerpt, mut end) = (Excerpt::default(), range.start);
    for (index, mut line) in file[range].split_inclusive('\n').enumerate() {
        end += line.len();
        for _ in 0..if index == 0 { 0 } else { depth } {
            line = line.trim_start_matches([' ', '\t']).strip_prefix('>').unwrap_or(line);
        }
        excerpt.push(line, end - line.len()..end);
    }
    excerpt
}

/// `element` is all between the element's name and its closing tag.
fn demo(element: &Excerpt) -> Result<Demo, Mistake> {
    let unclosed = || Mistake::new("this tag is never closed", element.origin(0..0));
    let end = end_of_tag(&element.text).ok_or_else(unclosed)?;
    let attributes = attributes::parse(&element.slice(0..end), Syntax::Element)?;
    let source = text_content(&element.slice(end + 1..element.text.len()))?;
    let blank = source.text.len() - source.text.trim_start().len();
    Ok(Demo { attributes, source: source.slice(blank..source.text.len()) })
}

/// The offset of the first `>` that is not in quotes.
fn end_of_tag(text: &str) -> Option<usize> {
    let mut quote = None;
    text.bytes().position(|byte| {
        match quote {
            None if byte == b'"' || byte == b'\'' => quote = Some(byte),
            Some(open) if byte == open => quote = None,
            _ => {}
        }
        byte == b'>' && quote.is_none()
    })
}

fn text_content(html: &Excerpt) -> Result<Excerpt, Mistake> {
    let (text, mut content, mut position) = (&html.text, Excerpt::default(), 0);
    loop {
        // To a browser `<4 x i32>` is text, but `<i32 1, i32 2>` is a tag.
        let is_tag = |at: &usize| {
            text[at + 1..].starts_with(|c: char| c.is_ascii_alphabetic() || matches!(c, '/' | '!'))
        };
        let tag = text[position..].match_indices('<').map(|(at, _)| position + at).find(is_tag);
        let plain = unescape(&html.slice(position..tag.unwrap_or(text.len())));
        content.copy(&plain, 0..plain.text.len());
        let Some(start) = tag else { return Ok(content) };

        let rest = &text[start..];
        let mistake = |message| Mistake::new(message, html.origin(start..start + 1));
        let wrappers = ["<pre", "</pre", "<code", "</code", "<xmp", "</xmp"];
        let length = end_of_tag(rest)
            .filter(|_| wrappers.iter().any(|wrapper| starts_with_tag(rest, wrapper)))
            .ok_or_else(|| mistake("a browser reads this as a tag; write &lt; or use <xmp>"))?;
        position = start + length + 1;
        if starts_with_tag(rest, "<xmp") {
            let length = text[position..].find("</xmp>");
            let end = position + length.ok_or_else(|| mistake("this element has no </xmp>"))?;
            content.copy(html, position..end);
            position = end;
        }
    }
}
