//! The facade of irpad: a plain-data request in, a plain-data report out.
//!
//! irpad reads, verifies, transforms, runs and checks LLVM IR without LLVM. Nothing here does I/O or
//! reads a clock, and what is wrong with an input comes back as [`Diagnostic`]s.
//!
//! ```
//! use irpad_engine::{CHECK_BUDGET, Request, Verdict};
//!
//! let source = b"define i8 @f(i8 %x) {\n  %y = add i8 %x, 0\n  ret i8 %y\n}";
//! let mut request = Request::default();
//! request.pipeline = "instcombine".into();
//!
//! let report = irpad_engine::run(source, &request, &|| 0.0);
//! assert!(report.output.unwrap().contains("ret i8 %x"));
//!
//! let checked = irpad_engine::check(source, &request, CHECK_BUDGET);
//! assert_eq!(checked.verdict, Some(Verdict::Proved));
//! ```
//!
//! | to | use |
//! |---|---|
//! | read, verify, run passes and print | [`run()`], or for a large result [`run_for_writing`] |
//! | take a file that may be UTF-16 | [`text::decode`] |
//! | take a file that may be bitcode | [`is_bitcode`], and `disassemble` with the feature `bitcode` |
//! | list the passes | [`passes`], [`presets`] |
//! | run a function or a kernel | [`interpret()`] |
//! | check that a target refines its source | [`check()`], [`check_against`] |
//! | look at each step's result, diff or graph | [`timeline`] |
//! | read another compiler's dumps | [`log`] |
//! | run a lit test, or update its checks | [`lit`] |
//! | shrink an input | [`mod@reduce`] |
//! | share it | [`link`], [`export`] |
//!
//! # A pass of your own
//!
//! The facade never hands out the model. To work on that, use the crates below it: [`irpad_syntax`]
//! reads text, [`irpad_ir`] is the model, [`irpad_passes`] has the driver and [`irpad_exec`] the
//! checker.
//!
#![doc = concat!("```\n", include_str!("../examples/new_pass.rs"), "```")]
#![warn(missing_docs)]

mod bitcode;
mod catalogue;
mod check;
mod check_lines;
mod checksum;
mod counterparts;
mod dumps;
mod exhibit;
pub mod export;
mod flags;
mod interpret;
pub mod link;
pub mod lit;
mod load;
mod locate;
pub mod log;
mod margin;
mod opt_command;
mod optnone;
mod paste;
pub mod reduce;
mod report;
mod request;
mod run;
mod run_line;
mod shell;
mod target;
pub mod text;
pub mod timeline;
mod widths;

pub use bitcode::is_bitcode;
#[cfg(feature = "bitcode")]
pub use bitcode::{bitcode_release, disassemble};
pub use catalogue::{
    Example, Membership, PassInfo, PassOption, PipelineItem, glossary, lacks_a_pass_of, passes,
    pipeline_items, presets,
};
pub use check::{
    CHECK_BUDGET, CheckReport, Counterexample, FunctionCheck, StepCheck, Verdict, check,
    check_against,
};
pub use dumps::Dumps;
pub use exhibit::{Edge, Graph, Line, Listing, Node};
pub use flags::{VALUED_PASS_FLAGS, pipeline_of_flags};
pub use interpret::{Buffer, Ending, Execution, Launch, Replay, Traced, interpret};
pub use irpad_exec::functions_checked;
pub use opt_command::edit_pipeline;
pub use report::{Diagnostic, Finding, Location, Note, Remedy, Report, Severity, Step, Subject};
pub use request::{Pointers, Print, Request};
pub use run::{run, run_for_writing};

/// The most bytes of source that [`run`] reads.
pub const INPUT_LIMIT: usize = 256 << 20;
/// The most that a page should give it, since a browser tab has less memory.
pub const PAGE_INPUT_LIMIT: usize = 32 << 20;
/// The LLVM releases that [`Request::llvm_version`] can name.
pub const LLVM_VERSIONS: std::ops::RangeInclusive<u32> =
    irpad_ir::Dialect::OLDEST_VERSION..=irpad_ir::Dialect::NEWEST.version;
