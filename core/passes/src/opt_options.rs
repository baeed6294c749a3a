//! The options of opt's passes that a pipeline may carry, and that change nothing here.

/// By pass. Each names what ours does anyway, or allows what it has no use for. One that asks for
/// something else is not here, and so is refused.
const INERT: &[(&str, &str)] = &[
    ("gvn", "pre load-pre no-split-backedge-load-pre memdep memoryssa no-memoryssa"),
    ("ipsccp", "no-func-spec"),
    ("instcombine", "verify-fixpoint no-verify-fixpoint max-iterations=N"),
    ("licm", "allowspeculation"),
    ("loop-rotate", "header-duplication no-prepare-for-lto"),
    ("loop-unroll", "O1 O2 no-partial no-runtime no-upperbound peeling no-profile-peeling"),
    ("scalarize", "variable-insert-extract no-load-store"),
    (
        "simplifycfg",
        "speculate-blocks simplify-cond-branch keep-loops no-forward-switch-cond \
         no-switch-range-to-icmp no-switch-to-arithmetic no-switch-to-lookup no-hoist-common-insts \
         no-sink-common-insts no-speculate-unpredictables \
         hoist-loads-stores-with-cond-faulting no-hoist-loads-stores-with-cond-faulting",
    ),
    ("simple-loop-unswitch", "trivial no-nontrivial"),
    ("sroa", "modify-cfg preserve-cfg"),
];

pub fn is_inert(pass: &str, option: &str) -> bool {
    let (key, has_number) = match option.split_once('=') {
        Some((key, number)) if number.parse::<u32>().is_ok() => (key, true),
        Some(_) => return false,
        None => (option, false),
    };
    let mut names = INERT.iter().filter(|row| row.0 == pass).flat_map(|row| row.1.split(' '));
    names.any(|name| name.strip_prefix(key) == Some(if has_number { "=N" } else { "" }))
}
