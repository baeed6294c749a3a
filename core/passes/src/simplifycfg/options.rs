//! Which rules a pipeline has asked for.

use crate::{Context, PassOption};

const fn option(name: &'static str, summary: &'static str) -> PassOption {
    PassOption { name, summary }
}

pub const OPTIONS: &[PassOption] = &[
    option("bonus-inst-threshold=N", "Speculate N instructions to merge two branches (default 1)"),
    option("forward-switch-cond", "Use the tested value in a phi, in place of its case"),
    option("switch-range-to-icmp", "Make a comparison of a switch over one range"),
    option("switch-to-arithmetic", "Compute the constants that a switch chooses, if they allow it"),
    option("switch-to-lookup", "The same, or else read them from a table"),
    option("hoist-common-insts", "Move what every successor starts with above the branch"),
    option("sink-common-insts", "Move what every predecessor ends with below the join"),
    option("speculate-unpredictables", "Speculate more under a branch that is `!unpredictable`"),
    option("no-keep-loops", "Remove empty preheaders and latches too"),
    option("no-speculate-blocks", "Run no instruction where it did not run before"),
    option("no-simplify-cond-branch", "Leave conditional branches, unless they are constant"),
];

#[derive(Clone, Copy)]
pub(super) struct Options {
    pub bonus_instructions: usize,
    pub forwards_switch_condition: bool,
    pub compares_ranges: bool,
    pub computes_results: bool,
    pub builds_tables: bool,
    pub hoists: bool,
    pub sinks: bool,
    pub favours_unpredictables: bool,
    pub keeps_loops: bool,
    pub speculates: bool,
    pub simplifies_branches: bool,
}

impl Options {
    pub fn of(context: &Context) -> Self {
        let has = |name| context.has_option(name);
        Self {
            bonus_instructions: context.number("bonus-inst-threshold").unwrap_or(1) as usize,
            forwards_switch_condition: has("forward-switch-cond"),
            compares_ranges: has("switch-range-to-icmp"),
            computes_results: has("switch-to-arithmetic") || has("switch-to-lookup"),
            builds_tables: has("switch-to-lookup"),
            hoists: has("hoist-common-insts"),
            sinks: has("sink-common-insts"),
            favours_unpredictables: has("speculate-unpredictables"),
            keeps_loops: !has("no-keep-loops"),
            speculates: !has("no-speculate-blocks"),
            simplifies_branches: !has("no-simplify-cond-branch"),
        }
    }
}
