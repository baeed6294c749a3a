//! The inner layer: tag, length and value for each field that is not at its default.

use super::State;

// A tag keeps its meaning for ever. New fields take new tags, which older releases skip.
const SOURCE: u64 = 1;
const PIPELINE: u64 = 2;
const FRAGMENT: u64 = 3;
const LLVM_VERSION: u64 = 4;
const LATER_SOURCE: u64 = 5;

pub fn write(state: &State) -> Vec<u8> {
    let State { source, pipeline, fragment, llvm_version, later_source } = state;
    let mut bytes = Vec::new();
    if !source.is_empty() {
        write_field(&mut bytes, SOURCE, source);
    }
    if !pipeline.is_empty() {
        write_field(&mut bytes, PIPELINE, pipeline.as_bytes());
    }
    if *fragment {
        write_field(&mut bytes, FRAGMENT, &[]);
    }
    if let Some(version) = llvm_version {
        write_field(&mut bytes, LLVM_VERSION, version.to_string().as_bytes());
    }
    if let Some(later) = later_source {
        write_field(&mut bytes, LATER_SOURCE, later);
    }
    bytes
}

/// Returns `None` if a field is malformed.
pub fn read(mut bytes: &[u8]) -> Option<State> {
    let mut state = State::default();
    while !bytes.is_empty() {
        let tag = read_leb128(&mut bytes)?;
        let length = usize::try_from(read_leb128(&mut bytes)?).ok()?;
        let value = bytes.split_off(..length)?;
        match tag {
            SOURCE => state.source = value.to_vec(),
            PIPELINE => state.pipeline = str::from_utf8(value).ok()?.to_owned(),
            FRAGMENT => state.fragment = true,
            LLVM_VERSION => state.llvm_version = Some(str::from_utf8(value).ok()?.parse().ok()?),
            LATER_SOURCE => state.later_source = Some(value.to_vec()),
            _ => {}
        }
    }
    Some(state)
}

fn write_field(bytes: &mut Vec<u8>, tag: u64, value: &[u8]) {
    write_leb128(bytes, tag);
    write_leb128(bytes, value.len() as u64);
    bytes.extend_from_slice(value);
}

fn write_leb128(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

fn read_leb128(bytes: &mut &[u8]) -> Option<u64> {
    let mut number = 0;
    for shift in (0..63).step_by(7) {
        let byte = *bytes.split_off_first()?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}
