//! Runs the `RUN:` lines of a lit test, with no shell and no files, and rewrites its checks.
//!
//! ```
//! use irpad_engine::lit::{self, Outcome};
//!
//! let test = b"; RUN: opt -S -passes=instcombine %s | FileCheck %s
//! define i8 @f(i8 %x) {
//! ; CHECK: ret i8 0
//!   %y = add i8 %x, 0
//!   ret i8 %y
//! }";
//! let Outcome::Failed(failure) = &lit::run(test).lines[0].outcome else { panic!() };
//! assert_eq!(failure.line, Some(3));
//! assert_eq!(lit::run(&lit::update(test).unwrap()).lines[0].outcome, Outcome::Passed);
//! ```

mod checks;
mod script;
mod tools;
mod update;

pub use irpad_filecheck as filecheck;
use serde::{Deserialize, Serialize};
pub use update::update;

use crate::run_line::run_lines;
use script::Script;

/// What became of a test.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TestReport {
    /// Each `RUN:` line, in order. Unlike lit, irpad goes on after one that fails.
    pub lines: Vec<RunLine>,
    /// The test says `XFAIL: *`. The outcomes do not allow for that.
    pub is_expected_to_fail: bool,
}

/// One `RUN:` line, with those that continue it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RunLine {
    /// Where it starts, from 1.
    pub line: usize,
    /// What follows `RUN:`.
    pub command: String,
    /// What became of it.
    pub outcome: Outcome,
}

/// What became of a `RUN:` line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Outcome {
    /// Every command succeeded.
    Passed,
    /// A command failed.
    Failed(Failure),
    /// It cannot be run without LLVM or a shell, for this reason.
    Unsupported(String),
}

/// Why a command failed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Failure {
    /// What is the matter, without the position.
    pub message: String,
    /// The line of the test, from 1, with the first directive that fails or with invalid IR.
    pub line: Option<usize>,
    /// What FileCheck was given. It is empty if another command failed.
    pub output: String,
    /// The line of `output`, from 1, that is nearest to what the directive wanted or forbade.
    pub output_line: Option<usize>,
}

/// Runs each line that consists of `opt`, `igc_opt`, `irpad opt`, `llvm-as`, `llvm-dis`,
/// `FileCheck` and `not`. The only files are `%s`, `%t...` and `/dev/null`.
pub fn run(test: &[u8]) -> TestReport {
    let mut script = Script::new(test);
    let run =
        |(line, command): (usize, String)| RunLine { line, outcome: script.run(&command), command };
    let is_expected_to_fail = memchr::memmem::find_iter(test, b"XFAIL:")
        .any(|at| test[at + "XFAIL:".len()..].trim_ascii_start().starts_with(b"*"));
    TestReport { lines: run_lines(test).into_iter().map(run).collect(), is_expected_to_fail }
}
