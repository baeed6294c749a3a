//! The facade of irpad: a plain-data request in, a plain-data report out.

pub mod link;
mod report;
mod request;

pub use report::{Diagnostic, Finding, Location, Note, Report, Severity, Step, Subject};
pub use request::Request;
