//! The messages between the page and a worker. The page sends a [`Job`], even before the worker is
//! ready, and no other until that one is done.
//!
//! `D` is a [`Display`] in the worker. The page hands it on to the editors without reading it.

use irpad_engine::link::Trial;
use irpad_engine::lit::TestReport;
use irpad_engine::reduce::{Condition, Reduction};
use irpad_engine::timeline::{Sheet, Types};
use irpad_engine::{Graph, PassInfo, StepCheck};
use serde::{Deserialize, Serialize};

use crate::account::Account;
use crate::chore::{Chore, Product};
use crate::draft::Draft;
use crate::log::{Insight, Question};
use crate::outcome::Outcome;

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub task: Task,
    pub draft: Draft,
}

#[derive(Serialize, Deserialize)]
pub enum Task {
    /// Run the pipeline if the code has changed, and make what the view needs.
    Show,
    /// Check a few steps from `first` on. A browser takes seconds to end a busy worker, so a long
    /// check is made of short jobs.
    Check {
        budget: u64,
        first: usize,
    },
    /// Run the view's trial on the versions before and after the selected place.
    Run,
    /// Give the selected version as it is shown, or as a valid module.
    Print {
        is_module: bool,
    },
    Chore(Chore),
    Reduce(Condition),
    /// Run the `RUN:` lines of the source.
    Test,
    /// Find out what the files that come with the job are.
    Open,
    /// Ask about the files that come with the job. A worker reads only those of its first.
    Log(Question),
}

#[derive(Serialize, Deserialize)]
pub enum Reply<D> {
    Ready(Catalogue),
    /// More replies follow.
    Progress(Box<Progress>),
    Done(Answer<D>),
    /// The viewer cannot show this draft. The whole engine can.
    Declined(Box<Draft>),
    /// The worker's last words.
    Panicked(String),
}

#[derive(Serialize, Deserialize)]
pub enum Progress {
    /// The verdict on the next step, and for each function the form that runs its counterexample.
    Checked(StepCheck, Vec<Option<Trial>>),
    /// The best so far.
    Reduced(Reduction),
    /// So many per cent of a log.
    Read(u32),
}

/// What only the worker knows, since only it links the compiler.
#[derive(Default, Serialize, Deserialize)]
pub struct Catalogue {
    /// The presets, then the passes.
    pub passes: Vec<PassInfo>,
    /// A line for each intrinsic: its name, a tab and what it does. Hundreds of strings would take
    /// longer to pass than the first result does.
    pub glossary: String,
}

#[derive(Serialize, Deserialize)]
pub enum Answer<D> {
    /// There is no display if the draft was rejected.
    Shown(Box<Outcome>, Option<D>),
    Checked {
        is_last: bool,
    },
    /// Before and after, unless those are the same code.
    Ran(Vec<Account>),
    Made(Result<Product, String>),
    Reduced(Result<Box<Reduction>, String>),
    Looked(Result<Insight, String>),
    Tested(TestReport),
    Opened(Result<Opened, String>),
}

#[derive(Serialize, Deserialize)]
pub enum Opened {
    /// A log, or a series of modules.
    Log,
    /// One or two, and the release that wrote them if they were bitcode.
    Texts(Vec<String>, Option<u32>),
}

/// `Display` of `web/ts/desk.ts`.
#[derive(Debug, Serialize)]
pub struct Display {
    pub picture: Picture,
    /// For each input.
    pub types: Vec<Types>,
}

#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Picture {
    Code {
        sheet: Box<Sheet>,
    },
    Columns {
        sheets: Box<[Sheet; 2]>,
    },
    /// Two whole versions, for the runs of a step that does not start from the input.
    Pair {
        sheets: Box<[Sheet; 2]>,
    },
    /// `lines` has each node's line in the code, if the nodes are blocks. `source` is the input
    /// that their locations are in.
    Graph {
        graph: Graph,
        lines: Vec<u32>,
        source: usize,
    },
    Note {
        text: String,
    },
}
