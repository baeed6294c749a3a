//! How a pipeline chooses the alias analyses of a pass.

use irpad_analysis::alias::AliasAnalysis;
use irpad_analysis::alias::dyck::Dyck;
use irpad_ir::Module;

use crate::{Context, PassOption};

/// The options of a pass that asks alias analysis. `-aa-pipeline` sets them.
pub const OPTIONS: &[PassOption] = &[
    PassOption {
        name: "basic-aa",
        summary: "Ask basic-aa. Where any is named, only those are asked",
    },
    PassOption { name: "tbaa", summary: "Go by `!tbaa`" },
    PassOption { name: "scoped-noalias-aa", summary: "Go by `!alias.scope` and `!noalias`" },
    PassOption { name: "dyck-aa", summary: "Ask dyck-aa, which is not asked by default" },
    PassOption { name: "no-aa", summary: "Take all pointers to alias" },
];

/// A pass's `own` options, and then [`OPTIONS`]. `N` counts both.
pub const fn after<const N: usize>(own: &[PassOption]) -> [PassOption; N] {
    let (mut all, mut index) = ([const { PassOption { name: "", summary: "" } }; N], 0);
    while index < own.len() + OPTIONS.len() {
        let option = if index < own.len() { &own[index] } else { &OPTIONS[index - own.len()] };
        all[index] = PassOption { name: option.name, summary: option.summary };
        index += 1;
    }
    assert!(index == N);
    all
}

impl Context<'_> {
    /// The analyses that the options of the running pass name, or else all but `dyck-aa`.
    pub fn alias_analysis(&self, module: &Module) -> AliasAnalysis {
        let is_default = !OPTIONS.iter().any(|option| self.has_option(option.name));
        let asks = |name| is_default || self.has_option(name);
        AliasAnalysis::new(asks("basic-aa"), self.has_option("dyck-aa").then(|| Dyck::of(module)))
            .with_metadata(asks("tbaa"), asks("scoped-noalias-aa"))
    }
}
