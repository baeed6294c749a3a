use crate::PassOption;

/// The options of a pass that asks alias analysis. `-aa-pipeline` sets them.
pub const OPTIONS: &[PassOption] = &[
    PassOption { name: "basic-aa", summary: "Ask basic-aa (the default)" },
    PassOption { name: "dyck-aa", summary: "Ask dyck-aa; name both to ask both" },
    PassOption { name: "no-aa", summary: "Take all pointers to alias" },
];
