//! Which of the changed instructions a counterexample comes from.
//!
//! Cutting what two versions share can make a right change look wrong, as when an `nsw` loses the
//! range that it relied on. That change then computes something that it did not before.

use std::collections::BTreeSet;

use irpad_exec::{Reruns, Traced};
use irpad_ir::{GlobalId, Inst, Module, Type};
use rustc_hash::FxHashSet;

use super::matching::Matching;

/// The changed instructions that compute a value which the other side never has, or the one
/// instruction that has changed. Each is there by its words without operands, such as `add nsw i32`.
pub fn suspects(modules: &[Module], reruns: &Reruns) -> BTreeSet<String> {
    let matching = Matching::of(modules);
    let side = usize::from(!matching.changed[1].is_empty());
    let (module, changed) = (&modules[side.min(modules.len() - 1)], &matching.changed[side]);
    let traces = [&reruns.source.trace, &reruns.target.trace];
    let known: FxHashSet<&str> = traces[1 - side].iter().map(|it| it.value.as_str()).collect();
    let novel = traces[side].iter().filter(|it| !known.contains(it.value.as_str()));
    let novel: FxHashSet<_> =
        novel.map(|&Traced { function, inst, .. }| (function, inst)).collect();
    let is_alone = matching.changed.iter().all(|changed| changed.len() <= 1);
    let is_suspect = |&place @ (function, inst): &(GlobalId, Inst)| {
        let f = module.view(function);
        (is_alone || novel.contains(&place)) && (f.is_used(inst.into()) || f.ty(inst) == Type::VOID)
    };
    changed.iter().filter(|(place, _)| is_suspect(place)).map(|(_, text)| operation(text)).collect()
}

fn operation(line: &str) -> String {
    let words = line.split_once(" = ").map_or(line, |it| it.1).split_whitespace();
    let is_operand = |word: &str| word.starts_with(['%', '@']) || word.ends_with(',');
    words.take_while(|word| !is_operand(word)).collect::<Vec<_>>().join(" ")
}
