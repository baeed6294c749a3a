//! IR as a string.

/// Bytes that are not UTF-8 are valid only in comments and between quotes, where `\XX` means the
/// same.
pub fn escape_invalid_bytes(source: &[u8]) -> String {
    let mut text = String::with_capacity(source.len());
    for chunk in source.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|byte| format!("\\{byte:02X}")));
    }
    text
}
