//! The user's work: what is run, shared, and kept in the browser.

use std::rc::Rc;

use irpad_engine::Request;
use irpad_engine::link::{Tab, View};
use serde::{Deserialize, Serialize};

/// Browsers have stored these, so a field keeps its name and meaning, and a new one has a default.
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
    /// The user wrote the title, so an edit of the code does not outdate it.
    pub has_own_title: bool,
    /// The target that comes back when two versions are compared again.
    pub hidden_target: Option<Rc<str>>,
    /// The files that the source and the target were opened from.
    pub file_names: Vec<String>,
    /// The log that is open beside it.
    pub log: Option<LogStep>,
    /// It is an example or a log's step as that was opened, and not the user's work.
    pub is_given: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LogStep {
    /// The log's key in the browser's store.
    pub key: String,
    pub step: usize,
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
        request.width = self.view.trial.width;
        request
    }

    /// What it is listed as.
    pub fn label(&self) -> String {
        let header = self.source.lines().find(|line| line.trim_start().starts_with("define"));
        let function = header.and_then(|line| line[line.find('@')?..].split('(').next());
        let name = match (self.title.as_str(), self.file_names.as_slice()) {
            ("", []) => function.unwrap_or("No function").to_owned(),
            ("", names) => names.join(" and "),
            (title, _) => title.to_owned(),
        };
        match (&self.target, self.pipeline.trim()) {
            (Some(_), _) => format!("{name}, compared"),
            (None, "") => name,
            (None, pipeline) => format!("{name} with {pipeline}"),
        }
    }

    /// Whether the two have the same results, however those are looked at.
    pub fn has_the_code_of(&self, other: &Self) -> bool {
        (&self.source, &self.target, self.request())
            == (&other.source, &other.target, other.request())
    }
}
