//! A state with less in its sources, for sharing. It has no stamp and no selection.

use irpad_ir::{Module, Printer};
use irpad_passes::{Care, parse_pipeline};

use super::{doubt, inputs, reprinted};
use crate::link::State;
use crate::log;

const NAMELESS_DOUBT: &str = "they come from dumps that may not show all that the step relied on";

/// Runs the pass `strip-metadata` on the sources themselves. Fails if a source has an error.
pub fn without_metadata(state: &State) -> Result<State, String> {
    let pipeline = parse_pipeline("strip-metadata").expect("a pass of the table");
    let mut modules = inputs(state)?;
    for module in &mut modules {
        irpad_passes::run(module, &pipeline, Care::EachStep, &|| 0.0);
    }
    Ok(reprinted(state, &modules, doubt(state)))
}

/// What [`anonymized`] gives.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Anonymized {
    /// It has no stamp.
    pub state: State,
    /// A sentence on the string constants and assembly that had to stay, if there are any.
    pub warning: Option<String>,
}

/// Runs the pass `anonymize` on the sources, so that two of them still pair up by name, and takes
/// the old names out of the title and the view too. Fails if a source has an error.
pub fn anonymized(state: &State) -> Result<Anonymized, String> {
    let old = inputs(state)?;
    let mut new = old.clone();
    let warning = irpad_passes::anonymize(&mut new);
    // The log's own words may name a function or a type.
    let doubt = doubt(state).map(|_| log::doubt::comment(NAMELESS_DOUBT));
    let mut state = reprinted(state, &new, doubt);
    // A log's banner names the pass and then the function. Any other title may be a file's name.
    state.title.truncate(state.title.find(" on ").unwrap_or(0));
    let view = &mut state.view;
    for function in [&mut view.filter.function, &mut view.trial.function] {
        let renamed = |name: String| old.iter().zip(&new).find_map(|it| new_name(it, &name));
        *function = function.take().and_then(renamed);
    }
    let naming = view.trial.arguments.iter_mut().filter(|text| text.contains(['@', '%']));
    naming.for_each(String::clear);
    Ok(Anonymized { state, warning })
}

fn new_name((old, new): (&Module, &Module), name: &str) -> Option<String> {
    let mut printer = Printer::new(old);
    let id = old.globals().find(|&id| printer.global_text(id) == name)?;
    Some(Printer::new(new).global_text(id))
}
