//! The facade of irpad: a plain-data request in, a plain-data report out.

mod catalogue;
mod check;
mod exhibit;
pub mod export;
mod flags;
mod interpret;
pub mod link;
mod locate;
pub mod log;
pub mod reduce;
mod report;
mod request;
mod run;
mod run_line;
pub mod timeline;

pub use catalogue::{
    Example, PassInfo, PassOption, PipelineItem, glossary, passes, pipeline_items, presets,
};
pub use check::{
    CHECK_BUDGET, CheckReport, Counterexample, FunctionCheck, StepCheck, Verdict, check,
    check_against,
};
pub use exhibit::{Edge, Graph, Line, Listing, Node};
pub use flags::{VALUED_PASS_FLAGS, pipeline_of_flags};
pub use interpret::{Buffer, Ending, Execution, Launch, Replay, Traced, interpret};
pub use report::{Diagnostic, Finding, Location, Note, Report, Severity, Step, Subject};
pub use request::{Pointers, Print, Request};
pub use run::run;

/// The most bytes of source that [`run`] reads.
pub const INPUT_LIMIT: usize = 256 << 20;
/// The most that a page should give it, since a browser tab has less memory.
pub const PAGE_INPUT_LIMIT: usize = 32 << 20;
/// The LLVM releases that [`Request::llvm_version`] can name.
pub const LLVM_VERSIONS: std::ops::RangeInclusive<u32> =
    irpad_ir::Dialect::OLDEST_VERSION..=irpad_ir::Dialect::NEWEST.version;
