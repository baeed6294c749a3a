//! irpad's passes, the one table that lists them and the one driver that runs them.
//!
//! A pass takes a valid module and leaves a valid one. What it does not understand it leaves
//! alone, with a warning where the user would otherwise be surprised.

mod driver;
mod igc_verify;
mod inject_printf;
mod integers;
mod move_static_allocas;
mod opaque_pointers;
mod pass;
mod pipeline;
mod strip;
mod table;

pub use driver::{Care, Step, run};
pub use pass::{Context, Departure, Pass, PassOption};
pub use pipeline::{Invocation, parse_pipeline};
pub use table::PASSES;
