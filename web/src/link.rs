//! A draft as a link's state, and back.

use irpad_engine::link::{self, Selection, Stamp, State};

use crate::draft::{Draft, escape_invalid_bytes};
use crate::trial::Trial;
use crate::view::{Place, Tab, View};

const TABS: [(Tab, link::Tab); 4] = [
    (Tab::Code, link::Tab::Code),
    (Tab::Diff, link::Tab::Diff),
    (Tab::Graph, link::Tab::Graph),
    (Tab::Run, link::Tab::Run),
];

/// A draft, with what only a link holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shared {
    pub draft: Draft,
    pub selection: Option<Selection>,
    pub stamp: Option<Stamp>,
}

impl From<Draft> for Shared {
    fn from(draft: Draft) -> Self {
        Self { draft, ..Self::default() }
    }
}

impl From<State> for Shared {
    fn from(state: State) -> Self {
        let link::Trial { function, arguments, global_size, local_size, .. } = state.view.trial;
        let tab = TABS.iter().find(|tab| Some(tab.1) == state.view.tab).map(|tab| tab.0);
        let view = View {
            place: match state.view.place {
                link::Place::Input => Place::Input,
                link::Place::Step(index) => Place::Step(index),
                link::Place::Result => Place::Result,
            },
            tab: tab.unwrap_or(View::first(state.later_source.is_some()).tab),
            filter: state.view.filter,
            is_side_by_side: state.view.is_side_by_side,
            shows_points_to: state.view.shows_points_to,
            shows_findings: state.view.shows_findings,
            trial: Trial { function, arguments, global_size, local_size },
        };
        let draft = Draft {
            source: escape_invalid_bytes(&state.source).into(),
            // A text field would drop the line breaks and run two names together.
            pipeline: state.pipeline.replace(['\r', '\n'], " "),
            llvm_version: state.llvm_version,
            disable_undef_input: state.disable_undef_input,
            later: state.later_source.map(|later| escape_invalid_bytes(&later).into()),
            title: state.title,
            view,
        };
        Self { draft, selection: state.view.selection, stamp: state.stamp }
    }
}

impl Shared {
    pub fn into_state(self) -> State {
        let Draft { source, pipeline, llvm_version, disable_undef_input, later, title, view } =
            self.draft;
        let mut state = State::default();
        state.source = source.as_bytes().into();
        state.fragment = true;
        state.llvm_version = llvm_version;
        state.disable_undef_input = disable_undef_input;
        state.stamp = self.stamp;
        state.view.place = match view.place {
            Place::Input => link::Place::Input,
            Place::Step(index) => link::Place::Step(index),
            Place::Result => link::Place::Result,
        };
        let is_usual = view.tab == View::first(later.is_some()).tab;
        state.view.tab = TABS.iter().find(|tab| tab.0 == view.tab && !is_usual).map(|tab| tab.1);
        state.view.filter = view.filter;
        state.view.is_side_by_side = view.is_side_by_side;
        state.view.shows_points_to = view.shows_points_to;
        state.view.shows_findings = view.shows_findings;
        state.view.selection = self.selection;
        let trial = &mut state.view.trial;
        (trial.function, trial.arguments) = (view.trial.function, view.trial.arguments);
        (trial.global_size, trial.local_size) = (view.trial.global_size, view.trial.local_size);
        // A link holds nothing that is not on the screen.
        match later {
            Some(later) => {
                (state.later_source, state.title) = (Some(later.as_bytes().into()), title)
            }
            None => state.pipeline = pipeline,
        }
        state
    }
}

#[cfg(test)]
mod tests {
    use irpad_engine::link::{Editor, decode, encode};

    use super::*;

    #[test]
    fn a_draft_survives_its_link() {
        let trial = Trial {
            function: Some("@f".into()),
            arguments: vec![String::new(), "2".into()],
            global_size: "4".into(),
            local_size: "2".into(),
        };
        let view = View {
            place: Place::Step(3),
            tab: Tab::Run,
            is_side_by_side: true,
            trial,
            ..View::default()
        };
        let pipeline = "verify".into();
        let alone = Draft {
            source: "; 😀\n".into(),
            pipeline,
            llvm_version: Some(15),
            disable_undef_input: true,
            view,
            ..Draft::default()
        };
        for draft in [alone, Draft::of_pair("; a", "", "a step".into())] {
            let selection = Some(Selection { editor: Editor::Output, first: 2, last: 5 });
            let shared =
                Shared { draft, selection, stamp: Some(Stamp { version: "1".into(), hash: 7 }) };
            let link = encode(&shared.clone().into_state());
            assert_eq!(decode(&link, 100).map(Shared::from), Ok(shared));
        }
    }
}
