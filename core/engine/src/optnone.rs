//! `clang -O0` marks every function `optnone`, and optimisations then pass over it.

use irpad_ir::attributes::AttrKind;
use irpad_ir::{Diagnostic, GlobalId, Module};
use irpad_passes::{Group, Invocation};

const MAX_NAMES: usize = 6;

/// Names the functions that the pipeline's optimisations will skip.
pub(crate) fn warning(module: &Module, pipeline: &[Invocation]) -> Option<Diagnostic> {
    let mut steps = pipeline.iter().take_while(|step| step.pass.name != "strip-optnone");
    steps.find(|step| step.pass.group == Group::Optimise)?;
    let mut skipped = module.definitions();
    skipped.retain(|&id| module.function_has(id, AttrKind::OptNone));
    let span = module.global(*skipped.first()?).span;
    let name = |&id: &GlobalId| format!("@{}", String::from_utf8_lossy(module.global_name(id)));
    let mut names = skipped.iter().take(MAX_NAMES).map(name).collect::<Vec<_>>().join(", ");
    if skipped.len() > MAX_NAMES {
        names += &format!(" and {} more", skipped.len() - MAX_NAMES);
    }
    let warning = Diagnostic::warning(span, format!("optimisations skip what is optnone: {names}"));
    Some(warning.with_help("run strip-optnone first, or give clang -Xclang -disable-O0-optnone"))
}
