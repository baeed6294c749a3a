//! What a caller asks for.

use serde::{Deserialize, Serialize};

/// How to read a source and what to do with it. Start from [`Request::default`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Request {
    /// Passes with their options, as in `a,b<x;y>`.
    pub pipeline: String,
    /// Fill in the declarations that a function copied out of a dump left behind.
    pub fragment: bool,
    /// The LLVM release that must read the output, in place of the one that the source implies.
    pub llvm_version: Option<u32>,
}
