//! What passes can ask about a function. Nothing here changes one.

pub mod alias;
pub mod known_bits;
pub mod loops;
pub mod memory;
pub mod pointer;
pub mod range;
