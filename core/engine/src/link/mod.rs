//! Share links: the playground's state in a URL fragment. `docs/internals/links.md` specifies the format.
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
mod deflate;
mod envelope;
mod fields;
mod stamp;
#[cfg(test)]
mod tests;
mod view;

use std::fmt;

use miniz_oxide::inflate::TINFLStatus;

use crate::Request;
use crate::text::without_bom;
use deflate::DICTIONARY;
pub use stamp::Stamp;
pub use view::{Editor, Place, Selection, Tab, Trial, View};

/// Where `./dev serve` listens.
pub const LOCAL_URL: &str = "http://localhost:8642/";

/// What the name of a saved file ends in. The file holds a link and a line break.
pub const FILE_EXTENSION: &str = "irpad";

const MAX_PAGE_URL_LENGTH: usize = 2048;

/// What the other fields may add, so that a source of exactly the limit still opens.
const ROOM_BESIDE_SOURCE: usize = 64 * 1024;

/// The release of the engine.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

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
    /// See [`Request::disable_undef_input`](crate::Request::disable_undef_input).
    pub disable_undef_input: bool,
    /// A target to compare the source with, in place of running the pipeline.
    pub later_source: Option<Vec<u8>>,
    /// What made the target, such as a step of another compiler's log.
    pub title: String,
    /// What the author saw. [`Stamp::of`] makes one.
    pub stamp: Option<Stamp>,
    /// How the author was looking at it.
    pub view: View,
}

impl State {
    /// How to read the sources, and the pipeline unless there are two of them.
    pub fn request(&self) -> Request {
        let pipeline = if self.later_source.is_some() { "" } else { &self.pipeline };
        Request {
            pipeline: pipeline.replace(['\r', '\n'], " "),
            fragment: self.fragment,
            llvm_version: self.llvm_version,
            disable_undef_input: self.disable_undef_input,
            ..Request::default()
        }
    }

    /// The source, then the target if there is one.
    pub fn sources(&self) -> impl Iterator<Item = &[u8]> {
        [&self.source].into_iter().chain(&self.later_source).map(Vec::as_slice)
    }
}

/// Returns the URL fragment for `state`, without the `#`.
pub fn encode(state: &State) -> String {
    envelope::seal(deflate::compress(DICTIONARY, &fields::write(state)))
}

/// Reads a whole URL, a saved file, or a fragment with or without its `#`.
///
/// Sources of more than `source_limit` bytes in all are refused, and inflation stops soon after
/// that many.
pub fn decode(link: &str, source_limit: usize) -> Result<State, Error> {
    let too_large = Error::TooLarge { limit: source_limit };
    let link = &link[link.len() - without_bom(link.as_bytes()).len()..];
    let fragment = link.split_once('#').map_or(link, |(_, fragment)| fragment);
    let (version, deflated) = envelope::open(fragment)?;
    let dictionary = if version == 1 { &[] } else { DICTIONARY };
    let inflation_limit = source_limit.saturating_add(ROOM_BESIDE_SOURCE);
    let inflated = match deflate::expand(dictionary, &deflated, inflation_limit) {
        Ok(inflated) => inflated,
        Err(TINFLStatus::HasMoreOutput) => return Err(too_large),
        Err(_) => return Err(Error::Damaged),
    };
    let state = fields::read(&inflated).ok_or(Error::Damaged)?;
    let size: usize = state.sources().map(<[u8]>::len).sum();
    if size > source_limit { Err(too_large) } else { Ok(state) }
}

/// Whether a file starts with a link, as a saved one does and no IR can. Only its start is read,
/// so [`decode`] may still refuse it.
pub fn is_saved(bytes: &[u8]) -> bool {
    let start =
        String::from_utf8_lossy(without_bom(&bytes[..bytes.len().min(MAX_PAGE_URL_LENGTH)]));
    let word = start.split_whitespace().next().unwrap_or_default();
    let (page, fragment) = word.split_once('#').unwrap_or(("", word));
    let is_url = |(scheme, _): (&str, _)| scheme.bytes().all(|byte| byte.is_ascii_alphabetic());
    (page.is_empty() || page.split_once("://").is_some_and(is_url))
        && envelope::starts_as_link(fragment)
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
            Self::NotALink => {
                f.write_str("this is not an irpad link, which has `#v1-` or `#v2-` in it")
            }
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
