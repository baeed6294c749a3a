//! A state that can be shown to anybody.

use irpad_ir::{Module, Printer};

use crate::Request;
use crate::link::State;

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
    let request = Request { pipeline: String::new(), ..state.request() };
    let old = super::versions(state, &request)?;
    let mut new = old.clone();
    let warning = irpad_passes::anonymize(&mut new);

    let mut state = state.clone();
    (state.source, state.stamp) = (new[0].print().into(), None);
    state.later_source = new.get(1).map(|later| later.print().into());
    // A log's banner names the pass and then the function. Any other title may be a file's name.
    state.title.truncate(state.title.find(" on ").unwrap_or(0));
    let view = &mut state.view;
    for function in [&mut view.filter.function, &mut view.trial.function] {
        let renamed = |name: String| old.iter().zip(&new).find_map(|it| new_name(it, &name));
        *function = function.take().and_then(renamed);
    }
    let naming = view.trial.arguments.iter_mut().filter(|text| text.contains(['@', '%']));
    naming.for_each(String::clear);
    view.selection = None;
    Ok(Anonymized { state, warning })
}

fn new_name((old, new): (&Module, &Module), name: &str) -> Option<String> {
    let mut printer = Printer::new(old);
    let id = old.globals().find(|&id| printer.global_text(id) == name)?;
    Some(Printer::new(new).global_text(id))
}
