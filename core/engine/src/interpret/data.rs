//! What [`interpret`](crate::interpret) takes and gives.

use serde::{Deserialize, Serialize};

use crate::{Diagnostic, Location, Severity};

/// Which function to run, and on what. Start from [`Launch::default`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Launch {
    /// By default `main`, else the only kernel, else the only function.
    pub function: Option<String>,
    /// An IR constant for each parameter; for a pointer, the buffer's contents with their type.
    /// For C's `main`, the words of `argv` after the first.
    pub arguments: Vec<String>,
    /// A kernel's work-items in up to three dimensions. By default, one group.
    pub global_size: Vec<u32>,
    /// The work-items of each group. By default, those that the kernel requires, or else all.
    pub local_size: Vec<u32>,
    /// Fill in [`Execution::trace`].
    pub trace: bool,
    /// The most steps. An instruction is one, and more if it handles many bytes or lanes.
    pub budget: u64,
    /// The most bytes that the program's objects, frames and output may take. irpad needs about
    /// eight times as many.
    pub memory: u64,
}

impl Default for Launch {
    fn default() -> Self {
        Self {
            function: None,
            arguments: Vec::new(),
            global_size: Vec::new(),
            local_size: Vec::new(),
            trace: false,
            budget: 2_000_000_000,
            memory: 64 << 20,
        }
    }
}

/// What a run did.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Execution {
    /// Why it stopped.
    pub ending: Ending,
    /// Those of reading and of the passes, and then why the run stopped, with the calls that led
    /// there as notes.
    pub diagnostics: Vec<Diagnostic>,
    /// What the program wrote to standard output.
    pub stdout: Vec<u8>,
    /// What the program wrote to standard error.
    pub stderr: Vec<u8>,
    /// What the function returned, as an IR constant with its type.
    pub result: Option<String>,
    /// The buffers after the function returned, other than a kernel's local ones.
    pub buffers: Vec<Buffer>,
    /// Each value that was computed, in order. A warning says if it was cut short.
    pub trace: Vec<Traced>,
    /// The trace ends before the run does.
    #[serde(default)]
    pub is_trace_cut: bool,
    /// How much of the budget was used.
    pub steps: u64,
}

impl Execution {
    /// The error that says why it stopped early, if it did.
    pub fn stop(&self) -> Option<&Diagnostic> {
        self.diagnostics.iter().rfind(|it| it.severity == Severity::Error)
    }

    /// How it ended, such as `returns i32 3`.
    pub fn outcome(&self) -> String {
        match (self.stop(), self.ending, &self.result) {
            (Some(stop), ..) => stop.message.clone(),
            (_, Ending::Exited(status), _) => format!("exits with status {status}"),
            (.., Some(result)) => format!("returns {result}"),
            _ => "returns".to_owned(),
        }
    }
}

/// How a run ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Ending {
    /// Nothing ran: the source or the pipeline is invalid, or a pass failed.
    #[default]
    Rejected,
    /// Nothing ran: the launch does not suit the module.
    BadLaunch,
    /// The function returned.
    Returned,
    /// `main` returned this status, or `exit` was called with it.
    Exited(i32),
    /// The program called `abort`, or trapped.
    Aborted,
    /// The program did something undefined. A diagnostic says what, and where.
    UndefinedBehaviour,
    /// The program needs something that the interpreter lacks, such as an external function.
    Unsupported,
    /// [`Launch::budget`] ran out.
    OutOfSteps,
    /// The program needed more than [`Launch::memory`].
    OutOfMemory,
    /// In a [`Replay`], an exception of an unknown function left the function.
    Unwound,
    /// In a [`Replay`], an unknown function did not return.
    Halted,
    /// In a [`Replay`], the target got to a call that the source does not make.
    Diverged,
    /// In a [`Replay`], the run came back to a state that it had been in.
    Endless,
}

/// What each side does on a counterexample, as the checker ran it.
///
/// Objects have the names that the counterexample gives them, such as `%mem1`, and buffers are in
/// its notation for bytes. They are those that an argument points into or that either side writes,
/// as the run left them. Nothing is printed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Replay {
    /// The source's run.
    pub before: Execution,
    /// The target's run. Of two texts, its locations are in the second.
    pub after: Execution,
    /// With its `@`.
    pub before_function: String,
    /// The target's function, with its `@`.
    pub after_function: String,
    /// For [`Launch::arguments`], if a launch of each function with them shows the difference too.
    pub arguments: Option<Vec<String>>,
    /// All of the input, for [`Timeline::replay`](crate::timeline::Timeline::replay).
    #[serde(default)]
    pub input: String,
}

/// What a pointer argument points at.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Buffer {
    /// The parameter, as in `%out`.
    pub name: String,
    /// An IR constant with its type, except in a [`Replay`].
    pub contents: String,
}

/// One value of one instruction.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Traced {
    /// The instruction in the source, or the one that a pass made it from.
    pub location: Location,
    /// As in `%sum`.
    pub name: String,
    /// An IR constant with its type.
    pub value: String,
    /// In a kernel, the global id.
    pub work_item: Option<[u64; 3]>,
}
