//! The messages between the page and a worker. The page sends a [`Job`] once the worker is ready,
//! and no other until that one is done.

use irpad_engine::{CheckReport, PassInfo};
use serde::{Deserialize, Serialize};

use crate::draft::Draft;
use crate::outcome::Outcome;

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub task: Task,
    pub draft: Draft,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Task {
    Run,
    Check,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// The worker has started, and knows these passes.
    Ready(Vec<PassInfo>),
    Done(Answer),
    /// The worker's last words.
    Panicked(String),
}

#[derive(Serialize, Deserialize)]
pub enum Answer {
    Ran(Outcome),
    Checked(CheckReport),
}
