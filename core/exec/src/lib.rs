//! Runs LLVM IR, and checks that one function refines another.
//!
//! This crate never sees the passes, so the checker shares no reasoning with what it checks.
//!
//! [`execute`] interprets a function, and [`check_modules`] gives a [`Verdict`] on each function of
//! two versions. Both take valid modules, and stop when their budget of steps runs out.
//!
//! ```
//! use irpad_exec::{Descent, Verdict, check_modules};
//!
//! let [before, after] = ["sdiv i8 %x, 2", "ashr i8 %x, 1"].map(|operation| {
//!     let text = format!("define i8 @f(i8 %x) {{\n  %y = {operation}\n  ret i8 %y\n}}");
//!     irpad_syntax::parse(text.as_bytes(), Default::default()).module.unwrap()
//! });
//! let checks = check_modules(&before, &after, Descent::Unrelated, 100_000);
//! assert!(matches!(checks[0].verdict, Verdict::Differs(_)));
//! ```

mod abi;
mod bytes;
mod carrier;
mod check;
mod host;
mod machine;
mod memory;
mod obstacle;
mod prove;
mod show;
mod stop;
mod value;
mod world;

pub use check::{
    Counterexample, Descent, FunctionCheck, KernelLaunch, Liberty, Method, Options, Rerun,
    RerunEnding, Reruns, Verdict, carried_argument, carried_result, check_modules, check_pairs,
    functions_checked, rerun_on,
};
pub use host::{Argument, Entry, Execution, Range, Traced, execute};
pub use machine::Limits;
pub use obstacle::Obstacle;
pub use prove::{Proof, prove};
pub use stop::{Reason, Stop};

use check::{InputObject, Inputs};
use machine::{Machine, Progress, Thread};
use show::show;
use value::{Basis, Byte, ObjectId, Pointer, Val};
use world::{Call, Callee, Choice, Reply, World};
