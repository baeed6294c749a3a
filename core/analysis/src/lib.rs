//! Questions about a function. Nothing here changes one.

mod loop_info;

pub use loop_info::{Loop, LoopInfo};
