//! Does the later code refine the earlier?

mod inputs;

pub use inputs::{InputObject, Inputs};
