//! The user's work: what is run, shared, and kept in the browser's history.

use std::rc::Rc;

use irpad_engine::Request;
use serde::{Deserialize, Serialize};

use crate::view::View;

/// History entries hold these, so a field keeps its name and meaning, and a new one has a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Draft {
    pub source: Rc<str>,
    pub pipeline: String,
    pub llvm_version: Option<u32>,
    pub disable_undef_input: bool,
    /// A second version to compare the source with, in place of running the pipeline.
    pub later: Option<Rc<str>>,
    /// What made the later version, such as a step of a log.
    pub title: String,
    pub view: View,
}

impl Draft {
    /// A comparison of two versions.
    pub fn of_pair(before: &str, after: &str, title: String) -> Self {
        let (later, view) = (Some(after.into()), View::first(true));
        Self { source: before.into(), later, title, view, ..Self::default() }
    }

    pub fn request(&self) -> Request {
        let mut request = Request::default();
        request.pipeline.clone_from(&self.pipeline);
        request.fragment = true;
        request.llvm_version = self.llvm_version;
        request.disable_undef_input = self.disable_undef_input;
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
    fn only_invalid_bytes_are_escaped() {
        assert_eq!(escape_invalid_bytes(b"c\"\xe9 \xc3\xa9 \xf0\x9f\""), r#"c"\E9 é \F0\9F""#);
    }
}
