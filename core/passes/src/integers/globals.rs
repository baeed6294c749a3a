//! What lies outside function bodies: variables, signatures, aliases and metadata.

use irpad_ir::metadata::{Metadata, NodeId};
use irpad_ir::{Const, Diagnostic, GlobalId, GlobalKind, Module, Printer};
use rustc_hash::FxHashSet;

use super::function::beyond_limits;
use super::lowering::Lowering;
use super::target::{Goal, lane_width};
use crate::Context;
use crate::transform::uses::used_globals;

pub fn is_intrinsic(module: &Module, id: GlobalId) -> bool {
    module.global(id).as_function().is_some() && module.global_name(id).starts_with(b"llvm.")
}

pub fn rewrite(module: &mut Module, lowering: &mut Lowering, context: &mut Context) {
    let (ids, source) = (module.globals().collect::<Vec<_>>(), module.clone());
    // Types first: a constant that names a global depends on whether that keeps its type.
    for &id in &ids {
        if is_intrinsic(module, id) || has_computed_value(module, lowering, id) {
            lowering.kept_globals.insert(id);
        } else {
            retype(module, lowering, id);
        }
    }
    for &id in &ids {
        let mut global = module.global(id).clone();
        for constant in global.constants_mut() {
            *constant = if lowering.kept_globals.contains(&id) {
                lowering.restored(module, *constant)
            } else {
                lowering.lower_constant(module, *constant)
            };
        }
        if global != *module.global(id) {
            *module.global_mut(id) = global;
        }
    }
    let mut printer = Printer::new(&source);
    for id in ids.into_iter().filter(|&id| !is_intrinsic(&source, id)) {
        report(&source, module, lowering, id, || printer.global_text(id), context);
    }
}

/// Whether a variable or alias is a constant expression that no legal one can stand for.
fn has_computed_value(module: &mut Module, lowering: &mut Lowering, id: GlobalId) -> bool {
    module.global(id).as_function().is_none()
        && module.global(id).constants().any(|constant| {
            let folded = lowering.folded(module, constant);
            !lowering.is_literal(module, folded)
        })
}

fn retype(module: &mut Module, lowering: &mut Lowering, id: GlobalId) {
    let mut global = module.global(id).clone();
    let old = global.value_type;
    global.value_type = lowering.lower_type(module, old);
    match &mut global.kind {
        GlobalKind::Function(function) => {
            let old = module.signature(id).clone();
            function.attributes =
                lowering.lower_attributes(module, function.attributes, old.result, &old.params);
        }
        // Without `align` the type decides, and only a definition is sure to get what it prefers.
        GlobalKind::Variable(variable) if global.align.is_none() => {
            let align = match variable.initializer {
                Some(_) => Module::preferred_align,
                None => Module::abi_align,
            };
            global.align =
                align(module, old).filter(|&old| Some(old) != align(module, global.value_type));
        }
        _ => {}
    }
    if global != *module.global(id) {
        *module.global_mut(id) = global;
    }
}

fn report(
    source: &Module,
    module: &Module,
    lowering: &Lowering,
    id: GlobalId,
    mut name: impl FnMut() -> String,
    context: &mut Context,
) {
    let (old, new, span) =
        (source.global(id).value_type, module.global(id).value_type, module.global(id).span);
    let kept =
        |name, why: &str| Diagnostic::warning(span, format!("{name} is not legalised: {why}"));
    if lowering.kept_globals.contains(&id) {
        context.report(kept(name(), "no legal constant can stand for its expression"));
    } else if lowering.holds_given_up(old) {
        context.report(kept(name(), &beyond_limits()));
    }
    if old != new && module.global(id).as_function().is_some() {
        let message = format!("{} now has the type {}", name(), module.type_text(new));
        context.report(if module.body(id).is_none() && lowering.holds_rewritten(old) {
            Diagnostic::warning(span, message)
                .with_help("its definition must be legalised in the same way")
        } else {
            Diagnostic::remark(span, message)
        });
    }
}

pub fn rewrite_metadata(module: &mut Module, lowering: &mut Lowering) {
    let ranges = ranges_in_use(module);
    for node in module.metadata.nodes().filter(|node| !ranges.contains(node)) {
        for index in 0..module.metadata[node].fields.len() {
            if let Metadata::Const(old) = module.metadata[node].fields[index].value
                && let new = for_metadata(module, lowering, old)
                && new != old
            {
                module.metadata.node_mut(node).fields[index].value = Metadata::Const(new);
            }
        }
    }
}

/// The bounds of a `!range` have the type of its instruction, which may have been kept.
fn ranges_in_use(module: &Module) -> FxHashSet<NodeId> {
    let lists = module.bodies().flat_map(|(_, body)| body.all_insts().map(|i| body.attachments(i)));
    lists.filter_map(|list| module.metadata.attached(&module.names, list, "range")).collect()
}

/// A number stays a number if it can. Much metadata must have an `i64`, whatever the chunk.
fn for_metadata(module: &mut Module, lowering: &mut Lowering, constant: Const) -> Const {
    let (target, ty) = (lowering.target, module.constants[constant].ty);
    let is_rewritten = target.rewrites(&module.types, ty);
    match module.as_int(constant).filter(|_| is_rewritten) {
        _ if is_rewritten && target.goal == Goal::Expand && lane_width(&module.types, ty) <= 64 => {
            constant
        }
        Some(int) if int.to_i64().is_some() => {
            module.const_int(int.resize_signed(target.container(int.width().min(64))))
        }
        _ => lowering.lower_constant(module, constant),
    }
}

/// Drops the intrinsics whose calls were all expanded, and what the pass declared in vain.
pub fn drop_unused_functions(
    module: &mut Module,
    lowering: &mut Lowering,
    last_old: Option<GlobalId>,
) {
    let is_kept = |id: GlobalId| {
        lowering.kept_globals.contains(&id) && lowering.affects(module.global(id).value_type)
    };
    let candidates: Vec<GlobalId> =
        module.globals().filter(|&id| Some(id) > last_old || is_kept(id)).collect();
    if candidates.is_empty() {
        return;
    }
    let used = used_globals(module);
    for id in candidates {
        if used[id] || module.global(id).as_function().is_none() {
            lowering.kept_types.push(module.global(id).value_type);
        } else {
            module.remove_global(id);
        }
    }
}
