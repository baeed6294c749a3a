//! A link's [`State`] in the forms that a bug report needs. `docs/reference/export.md` describes them.
//!
//! ```
//! use irpad_engine::export::{self, Tool};
//! use irpad_engine::link::State;
//!
//! let mut state = State::default();
//! state.pipeline = "igc-verify<strict>".into();
//! let line = export::command_line(&state, Tool::Opt);
//! assert_eq!(line, "irpad opt '-passes=igc-verify<strict>' input.ll");
//! ```

mod alive2;
mod command;
mod lit;
mod markdown;
mod rewrite;

use irpad_ir::Module;

use crate::link::State;
use crate::load::load_pair;
use crate::log::doubt;
use crate::run::Run;
use crate::text::{escape_invalid_bytes, without_bom};
use crate::{Diagnostic, Request, Severity};
pub use alive2::alive2_pair;
pub use command::{Tool, command_line};
pub use lit::lit_test;
pub use markdown::markdown_report;
pub use rewrite::{Anonymized, anonymized, anonymized_keeping_strings, without_metadata};

/// The input and the result of each step, or the two sources; else the first error.
fn versions(state: &State, request: &Request) -> Result<Vec<Module>, String> {
    let (modules, diagnostics) = match &state.later_source {
        Some(target) => {
            let (modules, diagnostics) = load_pair(&state.source, target, request);
            (modules.map(Vec::from), diagnostics)
        }
        None => {
            let mut run = Run::new(&state.source, request);
            (run.transform(true, &|| 0.0).map(|modules| modules.history), run.report.diagnostics)
        }
    };
    modules.ok_or_else(|| {
        let message = diagnostics.iter().find(|it| is_error(it)).map(|error| &*error.message);
        format!("the input has an error: {}", message.unwrap_or_default())
    })
}

/// The sources as they are read; else the first error.
fn inputs(state: &State) -> Result<Vec<Module>, String> {
    versions(state, &Request { pipeline: String::new(), ..state.request() })
}

/// The comments with which a log marks a pair whose difference may be no fault. Printing drops them.
fn doubt(state: &State) -> Option<String> {
    reworded_doubt(state, |why| why)
}

fn reworded_doubt(state: &State, reword: fn(String) -> String) -> Option<String> {
    let why = state.sources().find_map(doubt::find).map(|why| doubt::comment(&reword(why)));
    let liberties =
        state.sources().any(doubt::allows_liberties).then(|| doubt::LIBERTIES.to_owned());
    why.into_iter().chain(liberties).reduce(|first, second| first + &second)
}

/// The state with `modules` for its sources, each under `comment`.
fn reprinted(state: &State, modules: &[Module], comment: Option<String>) -> State {
    let comment = comment.unwrap_or_default();
    let print = |module: &Module| (comment.clone() + &module.print()).into_bytes();
    let (source, later_source) = (print(&modules[0]), modules.get(1).map(print));
    let mut state = State { source, later_source, stamp: None, ..state.clone() };
    state.view.selection = None;
    state
}

fn is_error(diagnostic: &Diagnostic) -> bool {
    diagnostic.severity == Severity::Error
}

/// As the command line prints it.
pub(crate) fn headline(diagnostic: &Diagnostic) -> String {
    let severity = match diagnostic.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Remark => "remark",
    };
    let rule = diagnostic.finding.as_ref().map(|finding| format!("[{}]", finding.rule));
    format!("{severity}{}: {}", rule.unwrap_or_default(), diagnostic.message)
}

/// For use inside another text, where a byte order mark is not valid.
fn as_text(source: &[u8]) -> String {
    escape_invalid_bytes(without_bom(source))
}
