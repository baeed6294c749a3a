//! LLVM's FileCheck as a library: holds an input to the `CHECK` lines of another text.
//!
//! ```
//! use irpad_filecheck::{Options, check};
//!
//! let checks = b"CHECK: mov [[REG:r[0-9]+]]\nCHECK-NEXT: ret [[REG]]";
//! assert!(check(checks, b"mov r1\nret r1", &Options::default()).unwrap().is_empty());
//!
//! let failures = check(checks, b"mov r1\nret r2", &Options::default()).unwrap();
//! assert_eq!(&b"mov r1\nret r2"[failures[0].input.clone().unwrap().0], b"ret r2");
//! ```
#![warn(missing_docs)]

mod canonical;
mod directive;
mod ere;
mod numeric;
mod options;
mod pattern;
mod search;
mod variables;
mod verify;

use std::ops::Range;

use canonical::Canonical;
pub use options::{Arguments, Options};
use variables::Variables;

/// A directive that does not hold, or that cannot be read. Ranges are of bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure {
    /// What is the matter, without the position.
    pub message: String,
    /// The place in the text of the checks, unless an option is at fault.
    pub check: Option<Range<usize>>,
    /// The place in the input that explains it best, and what that place is.
    pub input: Option<(Range<usize>, &'static str)>,
    /// The value of each variable that the directive uses.
    pub notes: Vec<String>,
}

impl Failure {
    fn new(message: impl Into<String>, check: Option<Range<usize>>) -> Self {
        Self { message: message.into(), check, input: None, notes: Vec::new() }
    }
}

/// The directives that `input` fails: the first of each `CHECK-LABEL` block. It is an error, for
/// which FileCheck exits with 2, if the checks or the options cannot be read or the input is empty.
pub fn check(checks: &[u8], input: &[u8], options: &Options) -> Result<Vec<Failure>, Failure> {
    let is_empty = input.is_empty();
    let [checks, input] = [checks, input].map(|it| Canonical::new(it, options.strict_whitespace));
    let restore = |failure: Failure| Failure {
        check: failure.check.map(|range| checks.original(range)),
        input: failure.input.map(|(range, what)| (input.original(range), what)),
        ..failure
    };
    let mut variables = Variables::default();
    options.validate().map_err(|message| Failure::new(message, None))?;
    for definition in &options.definitions {
        let wrong = |message| Failure::new(format!("-D{definition}: {message}"), None);
        variables.define(definition).map_err(wrong)?;
    }
    let steps = directive::read(&checks.text, options, &mut variables).map_err(restore)?;
    if is_empty && !options.allow_empty {
        return Err(Failure::new("the input is empty, and --allow-empty is not given", None));
    }
    Ok(verify::verify(&steps, &input.text, options, variables).into_iter().map(restore).collect())
}

/// Where each directive with one of the options' prefixes is, from its prefix to its line's end.
pub fn directives(checks: &[u8], options: &Options) -> Vec<Range<usize>> {
    directive::scan(checks, options).map(|found| found.start..found.pattern.end).collect()
}
