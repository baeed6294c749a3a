//! What a caller asks for.

use serde::{Deserialize, Serialize};

/// How to read a source and what to do with it. Start from [`Request::default`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Request {
    /// Passes with their options, as in `a,b<x;y>`; or opt's flags, or a whole opt command.
    pub pipeline: String,
    /// Fill in the declarations that a function copied out of a dump left behind.
    pub fragment: bool,
    /// The LLVM release that must read the output, in place of the one that the source implies.
    pub llvm_version: Option<u32>,
    /// The pointers that the output should have, as far as the source allows.
    pub pointers: Option<Pointers>,
    /// Verify after every step, not only the last.
    pub verify_each: bool,
    /// In a check, take every argument to be a value or poison, and never undef.
    pub disable_undef_input: bool,
    /// What `iN` stands for in a [timeline](crate::timeline). By default 8, if the code is then valid.
    pub width: Option<u32>,
    /// Which modules to print.
    pub print: Print,
}

/// How pointer types are spelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Pointers {
    /// `i32 addrspace(1)*`
    Typed,
    /// `ptr addrspace(1)`
    Opaque,
}

/// Which modules the report holds as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Print {
    /// [`Report::output`](crate::Report::output). On by default.
    pub result: bool,
    /// [`Report::input`](crate::Report::input), and [`Step::output`](crate::Step::output) for each
    /// step that changed something.
    pub changes: bool,
}

impl Default for Print {
    fn default() -> Self {
        Self { result: true, changes: false }
    }
}
