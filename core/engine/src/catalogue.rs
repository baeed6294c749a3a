//! The pass table as plain data.

use irpad_passes::PASSES;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PassInfo {
    pub name: String,
    pub summary: String,
    /// Where the pass comes from, and how ours differs.
    pub origin: String,
    pub options: Vec<PassOption>,
}

/// A word that may stand between a pass's angle brackets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PassOption {
    pub name: String,
    pub summary: String,
}

/// Every pass that a pipeline can name.
pub fn passes() -> Vec<PassInfo> {
    let option = |option: &irpad_passes::PassOption| PassOption {
        name: option.name.to_owned(),
        summary: option.summary.to_owned(),
    };
    let info = |pass: &irpad_passes::Pass| PassInfo {
        name: pass.name.to_owned(),
        summary: pass.summary.to_owned(),
        origin: pass.origin.to_owned(),
        options: pass.options.iter().map(option).collect(),
    };
    PASSES.iter().map(info).collect()
}
