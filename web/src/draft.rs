//! The user's work: what is run, shared, and kept in the browser's history.

use std::rc::Rc;

use irpad_engine::{PAGE_INPUT_LIMIT, Request, link};
use serde::{Deserialize, Serialize};

use crate::view::View;

/// History entries hold these, so a field keeps its name and meaning, and a new one has a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Draft {
    pub source: Rc<str>,
    pub pipeline: String,
    pub llvm_version: Option<u32>,
    /// A second version to compare the source with, in place of running the pipeline.
    pub later: Option<Rc<str>>,
    pub view: View,
}

impl Draft {
    pub fn from_link(url: &str) -> Result<Self, link::Error> {
        let state = link::decode(url, PAGE_INPUT_LIMIT)?;
        Ok(Self {
            source: escape_invalid_bytes(&state.source).into(),
            // A text field would drop the line breaks and run two names together.
            pipeline: state.pipeline.replace(['\r', '\n'], " "),
            llvm_version: state.llvm_version,
            view: View::first(state.later_source.is_some()),
            later: state.later_source.map(|later| escape_invalid_bytes(&later).into()),
        })
    }

    /// The URL fragment that opens this draft.
    pub fn to_link(&self) -> String {
        let mut state = link::State::default();
        state.source = self.source.as_bytes().into();
        state.pipeline.clone_from(&self.pipeline);
        state.fragment = true;
        state.llvm_version = self.llvm_version;
        state.later_source = self.later.as_ref().map(|later| later.as_bytes().into());
        link::encode(&state)
    }

    pub fn request(&self) -> Request {
        let mut request = Request::default();
        request.pipeline.clone_from(&self.pipeline);
        request.fragment = true;
        request.llvm_version = self.llvm_version;
        request
    }

    /// Whether the two differ at most in how they are looked at.
    pub fn has_the_code_of(&self, other: &Self) -> bool {
        *self == Self { view: self.view.clone(), ..other.clone() }
    }
}

/// Such bytes are valid only in comments and between quotes, where `\XX` means the same.
pub fn escape_invalid_bytes(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|byte| format!("\\{byte:02X}")));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draft_survives_its_link() {
        let draft = Draft {
            source: "; 😀\n".into(),
            pipeline: "verify".into(),
            llvm_version: Some(15),
            later: Some("".into()),
            view: View::first(true),
        };
        assert_eq!(Draft::from_link(&draft.to_link()), Ok(draft));
    }

    #[test]
    fn only_invalid_bytes_are_escaped() {
        assert_eq!(escape_invalid_bytes(b"c\"\xe9 \xc3\xa9 \xf0\x9f\""), r#"c"\E9 é \F0\9F""#);
    }
}
