//! What the page and its workers share. What needs no browser is tested natively.

pub mod account;
pub mod chore;
mod constants;
pub mod draft;
mod excerpt;
pub mod link;
pub mod log;
#[cfg(feature = "whole-engine")]
pub mod opening;
pub mod outcome;
pub mod package;
pub mod pipeline;
mod positions;
pub mod protocol;
#[cfg(feature = "browser")]
pub mod serve;
pub mod snippets;
pub mod workbench;
