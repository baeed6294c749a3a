//! Share links: the playground's state in a URL fragment. `docs/links.md` specifies the format.
//!
//! ```
//! use irpad_engine::link::{self, State};
//!
//! let mut state = State::default();
//! state.source = b"declare void @f()".to_vec();
//! state.pipeline = "igc-verify".into();
//! let url = format!("{}#{}", link::LOCAL_URL, link::encode(&state));
//! assert_eq!(link::decode(&url, 1 << 20), Ok(state));
//! ```

mod base62;
mod envelope;
mod fields;
#[cfg(test)]
mod tests;

use std::fmt;

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};

/// Where `./dev serve` listens.
pub const LOCAL_URL: &str = "http://localhost:8642/";

const COMPRESSION_LEVEL: u8 = 9;

/// What the other fields may add, so that a source of exactly the limit still opens.
const ROOM_BESIDE_SOURCE: usize = 64 * 1024;

/// What a link holds. Start from [`State::default`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct State {
    /// The IR, which is not always UTF-8.
    pub source: Vec<u8>,
    /// See [`Request::pipeline`](crate::Request::pipeline).
    pub pipeline: String,
    /// See [`Request::fragment`](crate::Request::fragment).
    pub fragment: bool,
    /// See [`Request::llvm_version`](crate::Request::llvm_version).
    pub llvm_version: Option<u32>,
    /// A second version to compare the source with, in place of running the pipeline.
    pub later_source: Option<Vec<u8>>,
}

/// Returns the URL fragment for `state`, without the `#`.
pub fn encode(state: &State) -> String {
    envelope::seal(compress_to_vec(&fields::write(state), COMPRESSION_LEVEL))
}

/// Reads a whole URL, or a fragment with or without its `#`.
///
/// A source of more than `source_limit` bytes is refused, and inflation stops soon after that many.
pub fn decode(link: &str, source_limit: usize) -> Result<State, Error> {
    let too_large = Error::TooLarge { limit: source_limit };
    let fragment = link.split_once('#').map_or(link, |(_, fragment)| fragment);
    let deflated = envelope::open(fragment)?;
    let inflation_limit = source_limit.saturating_add(ROOM_BESIDE_SOURCE);
    let inflated = match decompress_to_vec_with_limit(&deflated, inflation_limit) {
        Ok(inflated) => inflated,
        Err(error) if error.status == TINFLStatus::HasMoreOutput => return Err(too_large),
        Err(_) => return Err(Error::Damaged),
    };
    let state = fields::read(&inflated).ok_or(Error::Damaged)?;
    if state.source.len() > source_limit { Err(too_large) } else { Ok(state) }
}

/// Why a link does not open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// There is no fragment, or it is not irpad's.
    NotALink,
    /// A later release made the link, in a format that this one does not know.
    NewerFormat {
        /// The link's format version.
        version: u32,
    },
    /// The link is shorter than it says it is.
    Truncated,
    /// The link's characters are not those that were written.
    Damaged,
    /// The link holds more than the caller accepts.
    TooLarge {
        /// The caller's limit, in bytes.
        limit: usize,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MEGABYTE: usize = 1 << 20;
        match *self {
            Self::NotALink => f.write_str("this is not an irpad link, which has `#v1-` in it"),
            Self::NewerFormat { version } => {
                write!(f, "the link is in format {version}, which needs a newer release of irpad")
            }
            Self::Truncated => f.write_str("the link was cut off: its end is missing"),
            Self::Damaged => {
                f.write_str("the link is damaged: some of its characters were changed")
            }
            Self::TooLarge { limit } if limit >= MEGABYTE && limit.is_multiple_of(MEGABYTE) => {
                write!(f, "the link holds more than the limit of {} MB", limit / MEGABYTE)
            }
            Self::TooLarge { limit } => {
                write!(f, "the link holds more than the limit of {limit} bytes")
            }
        }
    }
}

impl std::error::Error for Error {}
