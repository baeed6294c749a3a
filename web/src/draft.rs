//! The user's work: what is run, shared, and kept in the browser's history.

use irpad_engine::{PAGE_INPUT_LIMIT, Request, link};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Draft {
    pub source: String,
    pub pipeline: String,
    pub llvm_version: Option<u32>,
}

impl Draft {
    pub fn from_link(url: &str) -> Result<Self, link::Error> {
        let state = link::decode(url, PAGE_INPUT_LIMIT)?;
        Ok(Self {
            source: escape_invalid_bytes(&state.source),
            // A text field would drop the line breaks and run two names together.
            pipeline: state.pipeline.replace(['\r', '\n'], " "),
            llvm_version: state.llvm_version,
        })
    }

    /// The URL fragment that opens this draft.
    pub fn into_link(self) -> String {
        let mut state = link::State::default();
        state.source = self.source.into_bytes();
        state.pipeline = self.pipeline;
        state.fragment = true;
        state.llvm_version = self.llvm_version;
        link::encode(&state)
    }

    pub fn request(&self) -> Request {
        let mut request = Request::default();
        request.pipeline.clone_from(&self.pipeline);
        request.fragment = true;
        request.llvm_version = self.llvm_version;
        request
    }
}

/// Such bytes are valid only in comments and between quotes, where `\XX` means the same.
fn escape_invalid_bytes(bytes: &[u8]) -> String {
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
        let draft =
            Draft { source: "; 😀\n".into(), pipeline: "verify".into(), llvm_version: Some(15) };
        assert_eq!(Draft::from_link(&draft.clone().into_link()), Ok(draft));
    }

    #[test]
    fn only_invalid_bytes_are_escaped() {
        assert_eq!(escape_invalid_bytes(b"c\"\xe9 \xc3\xa9 \xf0\x9f\""), r#"c"\E9 é \F0\9F""#);
    }
}
