//! The middle layer: raw deflate, whose matches may reach back into a dictionary.

use miniz_oxide::deflate::core::{
    CompressorOxide, TDEFLFlush, compress_to_output, create_comp_flags_from_zip_params,
};
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};

/// That of format 2, and frozen with it. The commonest words are last, where a match
/// costs least.
pub const DICTIONARY: &[u8] = include_bytes!("dictionary.txt");

const LEVEL: i32 = 9;

pub fn compress(dictionary: &[u8], bytes: &[u8]) -> Vec<u8> {
    let mut compressor = CompressorOxide::new(create_comp_flags_from_zip_params(LEVEL, 0, 0));
    // This flush ends on a whole byte and keeps the window, so what follows can stand alone.
    compress_to_output(&mut compressor, dictionary, TDEFLFlush::Sync, |_| true);
    let mut deflated = Vec::new();
    compress_to_output(&mut compressor, bytes, TDEFLFlush::Finish, |part| {
        deflated.extend_from_slice(part);
        true
    });
    deflated
}

/// Stops with [`TINFLStatus::HasMoreOutput`] at `limit` bytes.
pub fn expand(dictionary: &[u8], deflated: &[u8], limit: usize) -> Result<Vec<u8>, TINFLStatus> {
    let length = dictionary.len() as u16;
    let stored_block = [&[0][..], &length.to_le_bytes(), &(!length).to_le_bytes(), dictionary];
    let stream = [&stored_block.concat(), deflated].concat();
    let mut bytes = decompress_to_vec_with_limit(&stream, limit.saturating_add(dictionary.len()))
        .map_err(|error| error.status)?;
    bytes.drain(..dictionary.len());
    Ok(bytes)
}
