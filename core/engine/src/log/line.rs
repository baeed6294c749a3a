//! A line of a log as the compiler wrote it, whatever a terminal, a CI or a web page added.

use std::borrow::Cow;

use super::words::find;
use crate::margin::{MAX_MARGIN, without_margin};

/// What stands before the latest banner. It may be other output that lacked its newline, so it is a
/// margin only if the next line has it too.
#[derive(Default)]
pub struct Margin {
    text: Vec<u8>,
    is_confirmed: bool,
}

impl Margin {
    /// Takes the margin from a line with a banner.
    pub fn learn(&mut self, line: &[u8]) {
        let lead = &line[..find(line, "*** IR ").unwrap_or(0)];
        let lead = lead.strip_suffix(b"; ").or(lead.strip_suffix(b"# ")).unwrap_or(lead);
        self.text = if lead.len() <= MAX_MARGIN { lead.to_vec() } else { Vec::new() };
        self.is_confirmed = false;
    }

    pub fn strip<'a>(&mut self, line: &'a [u8]) -> &'a [u8] {
        let rest = without_margin(line, &self.text);
        if !self.is_confirmed && !line.is_empty() {
            self.is_confirmed = true;
            if rest.is_none() {
                self.text.clear();
            }
        }
        rest.unwrap_or(line)
    }
}

/// The line with plain spaces, and without a terminal's colours and the blanks at its end. LLVM
/// prints only ASCII, so no string or name is changed.
pub fn plain(line: &[u8]) -> Cow<'_, [u8]> {
    const ESCAPE: char = '\x1b';
    if line.is_ascii() && memchr::memchr(ESCAPE as u8, line).is_none() {
        return line.trim_ascii_end().into();
    }
    let (mut text, mut is_in_escape) = (Vec::with_capacity(line.len()), false);
    for chunk in line.utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                _ if is_in_escape => is_in_escape = !c.is_ascii_alphabetic(),
                ESCAPE => is_in_escape = true,
                '\u{feff}' | '\u{200b}' | '\u{2060}' => {}
                _ if c.is_whitespace() && !c.is_ascii() => text.push(b' '),
                _ => text.extend(c.encode_utf8(&mut [0; 4]).bytes()),
            }
        }
        text.extend(chunk.invalid());
    }
    text.truncate(text.trim_ascii_end().len());
    text.into()
}
