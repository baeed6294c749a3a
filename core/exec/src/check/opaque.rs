//! A second try at a function whose runs are too long: its unchanged callees become unknown
//! functions. What holds whatever they do holds for what they do, but a difference shows nothing.

use irpad_ir::{GlobalId, IdMap, Module};

use super::pair::Pair;
use super::verdict::{FunctionCheck, Verdict};
use super::version::Version;
use super::{Options, search};
use crate::Obstacle;

/// Both modules without the bodies of the functions that are the same in both, if there are any.
pub fn without_untouched(
    [source, target]: [&Version; 2],
    touched: &IdMap<GlobalId, bool>,
) -> Option<[Module; 2]> {
    let [mut before, mut after] = [source, target].map(|version| version.module.clone());
    let mut has_any = false;
    for (id, body) in source.module.bodies() {
        if let Some(partner) = source.partner(id)
            && !touched[id]
            && body.addressed_blocks().is_empty()
        {
            before.remove_body(id);
            after.remove_body(partner);
            has_any = true;
        }
    }
    has_any.then_some([before, after])
}

/// `None` unless the function passes.
pub fn check(name: &str, pair: &Pair, options: Options) -> Option<FunctionCheck> {
    let outcome = search::check(pair, Options { budget: options.budget / 2, ..options });
    let verdict = match outcome.verdict {
        Verdict::Tested { inputs, .. } => {
            Verdict::Tested { inputs, obstacle: Obstacle::OpaqueCallees }
        }
        proved @ Verdict::Proved(_) => proved,
        _ => return None,
    };
    Some(FunctionCheck {
        leaves_out_undef: outcome.leaves_out_undef,
        ..FunctionCheck::new(name, verdict)
    })
}
