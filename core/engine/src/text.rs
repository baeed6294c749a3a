//! Files as text. IR need not be UTF-8, so the rest of the engine takes bytes.

use std::io::Read;
use std::ops::Range;

use encoding_rs_io::DecodeReaderBytesBuilder;
pub use irpad_syntax::without_bom;
use irpad_syntax::{TokenKind, tokens};

/// A file's bytes as the engine takes them. UTF-16 with a byte-order mark, which PowerShell's `>`
/// writes, becomes UTF-8, and anything else stays as it is. Locations are in what this gives.
pub fn decode(file: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).build(file)
}

/// Spells each byte that is not UTF-8 as `\XX`.
///
/// Such bytes are valid only in comments and between quotes, where that means the same.
pub fn escape_invalid_bytes(source: &[u8]) -> String {
    let mut text = String::with_capacity(source.len());
    for chunk in source.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|byte| format!("\\{byte:02X}")));
    }
    text
}

/// Where each name of a value, type, comdat, node or attribute group is, with its sigil.
pub(crate) fn name_ranges(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    use TokenKind::{Comdat, Global, Group, Local, MetadataName, MetadataNumber};
    tokens(text).filter_map(|(kind, range)| {
        matches!(kind, Local | Global | Comdat | MetadataName | MetadataNumber | Group)
            .then_some(range)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decoded(file: &[u8]) -> Vec<u8> {
        let mut text = Vec::new();
        decode(file).read_to_end(&mut text).unwrap();
        text
    }

    #[test]
    fn only_utf_16_is_decoded() {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let file: Vec<u8> = "\u{feff}; é😀".encode_utf16().flat_map(order).collect();
            assert_eq!(decoded(&file), "; é😀".as_bytes());
        }
        for file in [&b"; \xe9"[..], b"\xef\xbb\xbf; \xe9", b";", b""] {
            assert_eq!(decoded(file), file);
        }
    }

    #[test]
    fn only_invalid_bytes_are_escaped() {
        assert_eq!(escape_invalid_bytes(b"c\"\xe9 \xc3\xa9 \xf0\x9f\""), r#"c"\E9 é \F0\9F""#);
    }

    #[test]
    fn strings_and_comments_hold_no_names() {
        let text = r#"%1 = call i8 @"a b"(ptr @s) #0 "k"="@no", !dbg !7 ; %no"#;
        let names: Vec<_> = name_ranges(text.as_bytes()).map(|range| &text[range]).collect();
        assert_eq!(names, ["%1", "@\"a b\"", "@s", "#0", "!dbg", "!7"]);
    }
}
