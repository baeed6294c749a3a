//! What the page and its worker do without a browser, so that it can be tested natively.

pub mod chore;
mod constants;
pub mod draft;
pub mod link;
pub mod log;
pub mod outcome;
pub mod pipeline;
mod positions;
pub mod protocol;
pub mod snippets;
pub mod trial;
pub mod view;
pub mod workbench;
