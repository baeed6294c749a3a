//! How a command fails.

use crate::render;

/// Why a command did not succeed.
pub enum Failure {
    /// The input was rejected, or a verifier failed. The diagnostics have been shown.
    Rejected,
    /// The pipeline is wrong. The diagnostics have been shown.
    BadPipeline,
    Message(String),
    /// All has been said, and this is the exit status.
    Status(u8),
}

pub fn misuse(message: &str) -> Failure {
    render::error(message);
    Failure::Status(2)
}
