//! Byte offsets to lines and columns.

use std::ops::Range;

use irpad_ir::{self as ir, Span};
use irpad_syntax::without_bom;

use crate::{Diagnostic, Finding, Location, Note, Severity, Subject, is_bitcode};

impl Location {
    /// The location of a range of `text`'s bytes, such as that of IR within a larger document.
    ///
    /// # Panics
    ///
    /// If the range starts past the end of the text.
    pub fn of(text: &[u8], range: Range<usize>) -> Self {
        Locator::new(text).locate(range)
    }
}

/// Locates ranges in one text. A line ends with LF, CR or both.
pub struct Locator<'t> {
    text: &'t [u8],
    /// Made for the first range, since most runs have none.
    line_starts: Vec<usize>,
    /// The last answer. Many findings on one long line then take linear time.
    last: Option<Location>,
}

impl<'t> Locator<'t> {
    pub fn new(text: &'t [u8]) -> Self {
        Self { text, line_starts: Vec::new(), last: None }
    }

    /// The first and last line of a span, unless it is empty, as that of something implied is.
    pub fn lines(&mut self, span: Span) -> Option<[u32; 2]> {
        let last = span.end.checked_sub(1).filter(|&last| span.start <= last)?;
        Some([span.start, last].map(|offset| self.line(offset as usize) as u32))
    }

    pub fn locate(&mut self, Range { start, end }: Range<usize>) -> Location {
        let (text, line) = (self.text, self.line(start));
        let (from, column) = match self.last {
            Some(last) if last.line == line && last.start <= start => (last.start, last.column),
            _ => (self.line_starts[line - 1].min(start), 1),
        };
        let chunks = text[from..start].utf8_chunks();
        let passed: usize =
            chunks.map(|chunk| chunk.valid().chars().count() + chunk.invalid().len()).sum();
        *self.last.insert(Location { start, end, line, column: column + passed })
    }

    fn line(&mut self, offset: usize) -> usize {
        let text = self.text;
        if self.line_starts.is_empty() {
            let breaks = memchr::memchr2_iter(b'\n', b'\r', text);
            let ends = breaks.filter(|&at| !text[at..].starts_with(b"\r\n")).map(|at| at + 1);
            let mark = text.len() - without_bom(text).len();
            self.line_starts = std::iter::once(mark).chain(ends).collect();
        }
        self.line_starts.partition_point(|&line_start| line_start <= offset).max(1)
    }
}

/// The facade's form of a diagnostic about `locator`'s text.
pub fn convert(diagnostic: ir::Diagnostic, subject: Subject, locator: &mut Locator) -> Diagnostic {
    let location = (!is_bitcode(locator.text)).then(|| locator.locate(diagnostic.span.range()));
    let note =
        |(span, message): (Span, _)| Note { message, location: locator.locate(span.range()) };
    Diagnostic {
        severity: match diagnostic.severity {
            ir::Severity::Error => Severity::Error,
            ir::Severity::Warning => Severity::Warning,
            ir::Severity::Remark => Severity::Remark,
        },
        message: diagnostic.message,
        subject,
        location,
        output_location: None,
        notes: diagnostic.notes.into_iter().map(note).collect(),
        help: diagnostic.help,
        step: None,
        remedy: None,
        finding: diagnostic.finding.map(|finding| Finding {
            rule: finding.rule.to_owned(),
            ours: finding.ours,
            removed_by: finding.removed_by.map(str::to_owned),
            introduced_by: None,
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::Locator;

    #[test]
    fn counts_characters_on_lines_of_any_ending() {
        let text = b"\xef\xbb\xbfa\r\nb\r\xc3\xa9\xffc d\ne";
        let mut locator = Locator::new(text);
        let found = b"abcdec".map(|letter| {
            let start = text.iter().position(|&byte| byte == letter).unwrap();
            let location = locator.locate(start..start + 1);
            (location.line, location.column)
        });
        assert_eq!(found, [(1, 1), (2, 1), (3, 3), (3, 5), (4, 1), (3, 3)]);
    }
}
