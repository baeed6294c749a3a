//! Words, numbers, names and strings. These avoid `fmt`, which would dominate the profile.

use super::Printer;
use super::memory::Number;
use crate::{Align, Id, Name};

impl Printer<'_> {
    #[inline(always)]
    pub(super) fn push(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    #[inline(always)]
    pub(super) fn push_if(&mut self, condition: bool, text: &str) {
        if condition {
            self.push(text);
        }
    }

    /// A keyword and a space.
    pub(super) fn word(&mut self, word: &str) {
        self.push(word);
        self.push(" ");
    }

    pub(super) fn number(&mut self, number: impl itoa::Integer) {
        self.push(itoa::Buffer::new().format(number));
    }

    /// A number that is likely to come again.
    pub(super) fn small_number(&mut self, number: u64) {
        match number {
            0..10 => self.out.push(b'0' + number as u8),
            10..0x1_0000 => self.once(
                |memory| &mut memory.numbers[Number::from_index(number as usize)],
                |printer| printer.number(number),
            ),
            _ => self.number(number),
        }
    }

    /// The items with commas between them.
    #[inline(always)]
    pub(super) fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut print: impl FnMut(&mut Self, T),
    ) {
        for (index, item) in items.into_iter().enumerate() {
            self.push_if(index > 0, ", ");
            print(self, item);
        }
    }

    /// Text that the parser has already put in its printed form.
    pub(super) fn verbatim(&mut self, text: Name) {
        self.out.extend_from_slice(&self.module.names[text]);
    }

    pub(super) fn string(&mut self, text: Name) {
        self.quoted(&self.module.names[text]);
    }

    /// `before` and the string, if there is one.
    pub(super) fn optional_string(&mut self, before: &str, text: Option<Name>) {
        if let Some(text) = text {
            self.push(before);
            self.string(text);
        }
    }

    pub(super) fn quoted(&mut self, bytes: &[u8]) {
        self.push("\"");
        for &byte in bytes {
            match byte {
                b'\\' => self.push("\\\\"),
                b' '..=b'~' if byte != b'"' => self.out.push(byte),
                _ => self.escape(byte),
            }
        }
        self.push("\"");
    }

    pub(super) fn escape(&mut self, byte: u8) {
        self.push("\\");
        self.hex(byte.into(), 2);
    }

    pub(super) fn hex(&mut self, value: u64, digits: u32) {
        let digit = |place| b"0123456789ABCDEF"[(value >> (4 * place) & 15) as usize];
        self.out.extend((0..digits).rev().map(digit));
    }

    /// A name without its sigil, quoted if it has to be.
    pub(super) fn identifier(&mut self, name: Name) {
        let spell = |printer: &mut Self| printer.identifier_text(&printer.module.names[name]);
        self.once(|memory| &mut memory.names[name], spell);
    }

    #[inline(never)]
    pub(super) fn identifier_text(&mut self, name: &[u8]) {
        let plain = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_');
        if name.first().is_some_and(|first| !first.is_ascii_digit()) && name.iter().all(plain) {
            self.out.extend_from_slice(name);
        } else {
            self.quoted(name);
        }
    }

    pub(super) fn align(&mut self, align: Align) {
        self.push(", align ");
        self.small_number(align.bytes());
    }

    pub(super) fn address_space(&mut self, space: u32) {
        self.push("addrspace(");
        self.number(space);
        self.push(")");
    }
}
