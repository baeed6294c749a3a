//! A fold that is written for every width: in `@src` and `@tgt`, `iN` is a type and `N` a number.

use std::ops::{Range, RangeInclusive};
use std::sync::OnceLock;

use irpad_syntax::{TokenKind, tokens};
use memchr::memmem;

use crate::load::load;
use crate::locate::Locator;
use crate::{Report, Request, Subject};

pub const WIDTHS: RangeInclusive<u32> = 1..=64;
/// It has one digit, so that the text keeps its columns.
const USUAL_WIDTH: u32 = 8;

pub struct Template {
    text: Vec<u8>,
    /// Each `N`, `N-1` or the like, with what it adds to the width.
    holes: Vec<(Range<usize>, i64)>,
    valid_widths: OnceLock<Vec<u32>>,
}

/// A template at one width.
pub struct Instance {
    pub text: Vec<u8>,
    /// Where each hole ends here, and where in the template.
    ends: Vec<[usize; 2]>,
}

impl Template {
    /// `None` unless the source has `@src` and the type `iN`.
    pub fn of(source: &[u8]) -> Option<Self> {
        memmem::find(source, b"@src").and(memmem::find(source, b"iN"))?;
        let (mut holes, mut has_type) = (Vec::new(), false);
        for (kind, Range { start, end }) in tokens(source) {
            let word = &source[start..end];
            if kind == TokenKind::Word && word == b"iN" {
                has_type = true;
                holes.push((start + 1..end, 0));
            } else if kind == TokenKind::Global && word.starts_with(b"@llvm.") {
                let is_type = |&at: &usize| word.get(at + 2).is_none_or(|&next| next == b'.');
                let types = memmem::find_iter(word, b"iN").filter(is_type);
                holes.extend(types.map(|at| (start + at + 1..start + at + 2, 0)));
            } else if matches!(kind, TokenKind::Word | TokenKind::Invalid) {
                holes.extend(
                    number(&source[start..]).map(|(length, add)| (start..start + length, add)),
                );
            }
        }
        has_type.then(|| Self { text: source.to_vec(), holes, valid_widths: OnceLock::new() })
    }

    pub fn at(&self, width: u32) -> Instance {
        let (mut text, mut ends, mut position) = (Vec::new(), Vec::new(), 0);
        for (range, addend) in &self.holes {
            text.extend(&self.text[position..range.start]);
            text.extend((i64::from(width) + addend).to_string().bytes());
            position = range.end;
            ends.push([text.len(), position]);
        }
        text.extend(&self.text[position..]);
        Instance { text, ends }
    }

    pub fn valid_widths(&self, request: &Request) -> &[u32] {
        self.valid_widths.get_or_init(|| WIDTHS.filter(|&it| self.is_valid(it, request)).collect())
    }

    pub fn width_to_show(&self, request: &Request) -> u32 {
        let wanted = request.width.filter(|it| WIDTHS.contains(it));
        let mut widths = wanted.into_iter().chain([USUAL_WIDTH]).chain(WIDTHS);
        widths.find(|&width| self.is_valid(width, request)).unwrap_or(USUAL_WIDTH)
    }

    fn is_valid(&self, width: u32, request: &Request) -> bool {
        load(&self.at(width).text, request).0.is_some()
    }
}

impl Instance {
    /// Makes the diagnostics about this text point into the template's.
    pub fn relocate(&self, report: &mut Report, template: &[u8]) {
        let original = |offset: usize| {
            let last = self.ends[..self.ends.partition_point(|end| end[0] <= offset)].last();
            last.map_or(offset, |[here, there]| there + (offset - here)).min(template.len())
        };
        let mut locator = Locator::new(template);
        for diagnostic in report.diagnostics.iter_mut().filter(|it| it.subject == Subject::Source) {
            let notes = diagnostic.notes.iter_mut().map(|note| &mut note.location);
            for location in diagnostic.location.iter_mut().chain(notes) {
                *location = locator.locate(original(location.start)..original(location.end));
            }
        }
    }
}

/// The length of the `N`, `N-1` or `N+1` that the text starts with, and what it adds.
fn number(text: &[u8]) -> Option<(usize, i64)> {
    let rest = text.strip_prefix(b"N")?;
    let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+-_.$".contains(byte);
    let addend = str::from_utf8(&rest[..rest.iter().take_while(is_part).count()]).ok()?;
    let value = match addend {
        "" => 0,
        _ => addend.parse::<i16>().ok().filter(|_| addend.starts_with(['+', '-']))?,
    };
    Some((1 + addend.len(), value.into()))
}
