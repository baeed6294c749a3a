//! Why a run ends before its function returns.

use irpad_ir::{GlobalId, Inst};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// Undefined behaviour, and why it is that.
    Undefined(String),
    /// The program called `exit`.
    Exit(i32),
    /// The program called `abort`, or trapped.
    Abort,
    /// The exception at this address left the outermost function.
    Unwind(u64),
    /// Something that the interpreter does not do, such as a call of an unknown function.
    Unsupported(String),
    OutOfSteps,
    OutOfMemory,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stop {
    pub reason: Reason,
    /// The instruction that was running, and then the calls that led to it.
    pub stack: Vec<(GlobalId, Inst)>,
}

/// For what goes wrong while no function is running.
impl From<Box<Reason>> for Stop {
    fn from(reason: Box<Reason>) -> Self {
        Self { reason: *reason, stack: Vec::new() }
    }
}

/// Boxed, so that the results of the hot paths stay small.
pub type Outcome<T> = Result<T, Box<Reason>>;

#[cold]
pub fn undefined<T>(why: impl Into<String>) -> Outcome<T> {
    Err(Box::new(Reason::Undefined(why.into())))
}

#[cold]
pub fn unsupported<T>(what: impl Into<String>) -> Outcome<T> {
    Err(Box::new(Reason::Unsupported(what.into())))
}
