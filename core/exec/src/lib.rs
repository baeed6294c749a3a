//! Runs LLVM IR, and checks that one function refines another.
//!
//! This crate never sees the passes, so the checker shares no reasoning with what it checks.

mod bytes;
mod carrier;
mod check;
mod host;
mod machine;
mod memory;
mod prove;
mod show;
mod stop;
mod value;
mod world;

pub use check::{
    Counterexample, Descent, FunctionCheck, Method, Rerun, RerunEnding, Reruns, Verdict,
    check_modules, check_modules_with_reruns, check_pairs, check_pairs_with_reruns,
};
pub use host::{Argument, Entry, Execution, Range, Traced, execute};
pub use machine::Limits;
pub use prove::{Proof, prove};
pub use stop::{Reason, Stop};

use check::{InputObject, Inputs};
use machine::{Machine, Progress, Thread};
use show::show;
use value::{Byte, ObjectId, Pointer, Val};
use world::{Call, Choice, Reply, World};
