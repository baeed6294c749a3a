//! How a pipeline chooses the alias analyses of a pass.

use irpad_analysis::alias::AliasAnalysis;
use irpad_analysis::alias::dyck::Dyck;
use irpad_ir::Module;

use crate::{Context, PassOption};

/// The options of a pass that asks alias analysis. `-aa-pipeline` sets them.
pub const OPTIONS: &[PassOption] = &[
    PassOption { name: "basic-aa", summary: "Ask basic-aa (the default)" },
    PassOption { name: "dyck-aa", summary: "Ask dyck-aa; name both to ask both" },
    PassOption { name: "no-aa", summary: "Take all pointers to alias" },
];

impl Context<'_> {
    /// The analyses that the options of the running pass name: `basic-aa`, `dyck-aa` or `no-aa`.
    pub fn alias_analysis(&self, module: &Module) -> AliasAnalysis {
        let asks_dyck = self.has_option("dyck-aa");
        let asks_basic = self.has_option("basic-aa") || !(asks_dyck || self.has_option("no-aa"));
        AliasAnalysis::new(asks_basic, asks_dyck.then(|| Dyck::of(module)))
    }
}
