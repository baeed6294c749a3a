//! What the page and its workers share. All but `serve` needs no browser, and is tested natively.

pub mod chore;
mod constants;
pub mod draft;
pub mod link;
pub mod log;
pub mod outcome;
pub mod pipeline;
mod positions;
pub mod protocol;
#[cfg(feature = "browser")]
pub mod serve;
pub mod snippets;
pub mod trial;
pub mod view;
pub mod workbench;
