//! What the files that the user opens are, and their text.

use irpad_engine::log::{SNIFF_LENGTH, is_log};
use irpad_engine::text::escape_invalid_bytes;
use irpad_engine::{PAGE_INPUT_LIMIT, bitcode_release, disassemble, is_bitcode};

use crate::log::{Files, start_of};
use crate::protocol::Opened;

pub fn open(files: &dyn Files) -> Result<Opened, String> {
    let names = files.names();
    if names.len() > 2 || names.len() == 1 && is_log(&start_of(files, 0, SNIFF_LENGTH)?) {
        return Ok(Opened::Log);
    }
    let (mut texts, mut release) = (Vec::new(), None);
    for (index, name) in names.iter().enumerate() {
        let bytes = start_of(files, index, PAGE_INPUT_LIMIT + 1)?;
        texts.push(text_of(&bytes).map_err(|why| format!("{name} {why}"))?);
        release = release.max(bitcode_release(&bytes));
    }
    Ok(Opened::Texts(texts, release))
}

/// The error follows the file's name.
pub fn text_of(bytes: &[u8]) -> Result<String, String> {
    let too_large = format!("is larger than {} MB", PAGE_INPUT_LIMIT >> 20);
    let text = match is_bitcode(bytes) {
        _ if bytes.len() > PAGE_INPUT_LIMIT => return Err(too_large),
        true => disassemble(bytes).map_err(|why| format!("cannot be read: {why}"))?,
        false => escape_invalid_bytes(bytes),
    };
    if text.len() > PAGE_INPUT_LIMIT { Err(too_large + " as text") } else { Ok(text) }
}
