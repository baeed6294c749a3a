//! Runs LLVM IR, and checks that one function refines another.
//!
//! This crate never sees the passes, so the checker shares no reasoning with what it checks.

mod check;
mod value;

pub use check::{InputObject, Inputs};
pub use value::{Byte, ObjectId, Partial, Pointer, Val};
