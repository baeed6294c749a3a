//! Searches the text of dumps, which is not parsed until a step is checked.

use crate::text::name_ranges;

pub fn find(text: &[u8], part: &str) -> Option<usize> {
    memchr::memmem::find(text, part.as_bytes())
}

pub fn contains(text: &[u8], part: &str) -> bool {
    find(text, part).is_some()
}

pub fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| matches!(byte, b'\n' | b'\r')).filter(|line| !line.is_empty())
}

pub fn names(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    name_ranges(text).map(|range| &text[range])
}

pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'$' | b'.' | b'_' | b'\\')
}

pub fn is_numbered(name: &[u8]) -> bool {
    name[1..].iter().all(u8::is_ascii_digit)
}

/// Whether this is an attribute group or a metadata node, whose number holds for one dump only.
pub fn is_slot(name: &[u8]) -> bool {
    matches!(name[0], b'#' | b'!') && is_numbered(name)
}

/// The text between the slots, each piece with the slot that follows it.
pub fn split_at_slots(text: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let slots = name_ranges(text).filter(|range| is_slot(&text[range.clone()]));
    let mut done = 0;
    slots
        .chain(std::iter::once(text.len()..text.len()))
        .map(move |slot| (&text[std::mem::replace(&mut done, slot.end)..slot.start], &text[slot]))
}

pub fn same_but_for_slots(a: &[u8], b: &[u8]) -> bool {
    split_at_slots(a).map(|it| it.0).eq(split_at_slots(b).map(|it| it.0))
}

/// A function's name as IR spells it, from the bare name in a banner.
pub fn global_name(bare: &str) -> Vec<u8> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_');
    if bare.bytes().all(is_plain) && !bare.starts_with(|it: char| it.is_ascii_digit()) {
        return format!("@{bare}").into_bytes();
    }
    let spell = |byte: u8| match byte {
        b'\\' => "\\\\".to_owned(),
        b' '..=b'~' if byte != b'"' => char::from(byte).to_string(),
        _ => format!("\\{byte:02X}"),
    };
    format!("@\"{}\"", bare.bytes().map(spell).collect::<String>()).into_bytes()
}

/// The `define` or `declare` line of an item, or else its only line.
pub fn head(item: &[u8]) -> &[u8] {
    lines(item).find(|line| !line.starts_with(b";")).unwrap_or_default()
}

pub fn is_definition(item: &[u8]) -> bool {
    head(item).starts_with(b"define ")
}

/// The name that an item defines. A line such as the data layout has none.
pub fn defined_name(item: &[u8]) -> Option<&[u8]> {
    let head = head(item);
    let is_function = head.starts_with(b"de");
    names(head).find(|name| !is_function || name[0] == b'@')
}

pub fn has_word(text: &[u8], wanted: &[&str]) -> bool {
    words(text).any(|word| wanted.iter().any(|it| it.as_bytes() == word))
}

/// The keywords of a text, along with much else.
pub fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| !is_name_byte(byte) && !matches!(byte, b'%' | b'@' | b'!'))
}
