//! A draft as a link's state, and back.

use irpad_engine::link::{Selection, Stamp, State, View};
use irpad_engine::text::escape_invalid_bytes;

use crate::draft::Draft;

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
        let selection = state.view.selection;
        let draft = Draft {
            source: escape_invalid_bytes(&state.source).into(),
            // A text field would drop the line breaks and run two names together.
            pipeline: state.pipeline.replace(['\r', '\n'], " "),
            llvm_version: state.llvm_version,
            disable_undef_input: state.disable_undef_input,
            target: state.later_source.map(|target| escape_invalid_bytes(&target).into()),
            title: state.title,
            view: View { selection: None, ..state.view },
            ..Draft::default()
        };
        Self { draft, selection, stamp: state.stamp }
    }
}

impl Shared {
    pub fn into_state(self) -> State {
        let Draft {
            source, pipeline, llvm_version, disable_undef_input, target, title, view, ..
        } = self.draft;
        let mut state = State::default();
        state.source = source.as_bytes().into();
        state.fragment = true;
        state.llvm_version = llvm_version;
        state.disable_undef_input = disable_undef_input;
        state.stamp = self.stamp;
        let usual = View::default().shown_tab(target.is_some());
        let tab = view.tab.filter(|&tab| tab != usual);
        state.view = View { tab, selection: self.selection, ..view };
        // A link holds nothing that is not on the screen.
        match target {
            Some(target) => {
                (state.later_source, state.title) = (Some(target.as_bytes().into()), title)
            }
            None => state.pipeline = pipeline,
        }
        state
    }
}

#[cfg(test)]
mod tests {
    use irpad_engine::link::{Editor, Place, Tab, Trial, decode, encode};

    use super::*;

    #[test]
    fn a_draft_survives_its_link() {
        let trial = Trial {
            function: Some("@f".into()),
            arguments: vec![String::new(), "2".into()],
            global_size: "4".into(),
            local_size: "2".into(),
            input: "@g = [01] at 0x10".into(),
            width: Some(17),
        };
        let view = View {
            place: Place::Step(3),
            tab: Some(Tab::Run),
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
