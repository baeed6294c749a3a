//! The user's work: what is run, shared, and kept in the browser's history.

use std::rc::Rc;

use irpad_engine::Request;
use irpad_engine::link::{Tab, View};
use serde::{Deserialize, Serialize};

/// History entries hold these, so a field keeps its name and meaning, and a new one has a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Draft {
    pub source: Rc<str>,
    pub pipeline: String,
    pub llvm_version: Option<u32>,
    pub disable_undef_input: bool,
    /// A second version to compare the source with, in place of running the pipeline.
    #[serde(rename = "later")]
    pub target: Option<Rc<str>>,
    /// What made the target, such as a step of a log.
    pub title: String,
    pub view: View,
}

impl Draft {
    /// A comparison of two versions.
    pub fn of_pair(before: &str, after: &str, title: String) -> Self {
        Self { source: before.into(), target: Some(after.into()), title, ..Self::default() }
    }

    pub fn tab(&self) -> Tab {
        self.view.shown_tab(self.target.is_some())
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
