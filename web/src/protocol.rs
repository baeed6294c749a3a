//! The messages between the page and its worker. The page sends a [`Draft`](crate::draft::Draft)
//! once the worker is ready, and no other until that one is done.

use irpad_engine::PassInfo;
use serde::{Deserialize, Serialize};

use crate::outcome::Outcome;

#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// The worker has started, and knows these passes.
    Ready(Vec<PassInfo>),
    Done(Outcome),
    /// The worker's last words.
    Panicked(String),
}
