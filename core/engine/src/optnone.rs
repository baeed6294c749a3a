//! `clang -O0` marks every function `optnone`, and optimisations then pass over it.

use irpad_ir::attributes::AttrKind;
use irpad_ir::{Diagnostic, GlobalId, Module};
use irpad_passes::{Group, Invocation};
use irpad_syntax::{TokenKind, tokens};

const MAX_NAMES: usize = 6;

/// The text without the attribute `optnone`, and otherwise as it is.
///
/// ```
/// let text = b"attributes #0 = { noinline optnone } ; optnone";
/// assert_eq!(irpad_engine::without_optnone(text), b"attributes #0 = { noinline } ; optnone");
/// ```
pub fn without_optnone(source: &[u8]) -> Vec<u8> {
    let (mut text, mut done) = (Vec::with_capacity(source.len()), 0);
    for (kind, range) in tokens(source) {
        if kind == TokenKind::Word && &source[range.clone()] == b"optnone" {
            let kept = &source[done..range.start];
            text.extend_from_slice(kept.strip_suffix(b" ").unwrap_or(kept));
            done = range.end;
        }
    }
    text.extend_from_slice(&source[done..]);
    text
}

/// Names the functions that the pipeline's optimisations will skip.
pub(crate) fn warning(module: &Module, pipeline: &[Invocation]) -> Option<Diagnostic> {
    let mut steps = pipeline.iter().take_while(|step| step.pass.name != "strip-optnone");
    steps.find(|step| step.pass.group == Group::Optimise)?;
    let is_skipped = |&id: &GlobalId| {
        let list = module.global(id).as_function().map(|function| function.attributes);
        list.is_some_and(|it| {
            module.attributes.has(module.attributes[it].function, AttrKind::OptNone)
        })
    };
    let mut skipped = module.definitions();
    skipped.retain(is_skipped);
    let span = module.global(*skipped.first()?).span;
    let name = |&id: &GlobalId| format!("@{}", String::from_utf8_lossy(module.global_name(id)));
    let mut names = skipped.iter().take(MAX_NAMES).map(name).collect::<Vec<_>>().join(", ");
    if skipped.len() > MAX_NAMES {
        names += &format!(" and {} more", skipped.len() - MAX_NAMES);
    }
    let warning = Diagnostic::warning(span, format!("optimisations skip what is optnone: {names}"));
    Some(warning.with_help("run strip-optnone first, or give clang -Xclang -disable-O0-optnone"))
}
