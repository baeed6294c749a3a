//! `cleanup-eh-selectors`: puts the catch-all value into the `llvm.eh.selector` calls of LLVM 2.
//!
//! ```llvm
//! @llvm.eh.catch.all.value = linkonce constant ptr null
//! call i32 (...) @llvm.eh.selector(ptr %e, ptr @p, ptr @llvm.eh.catch.all.value)  ; ptr null
//! call i32 (...) @llvm.eh.selector(ptr %e, ptr @p, i32 0)                         ; ptr null
//! ```
//!
//! The second, a cleanup, changes only if it may rethrow into a handler of the same function: the
//! unwinder would not stop for a cleanup alone, and so never get to that handler.

use irpad_ir::{Block, Diagnostic, DomTree, Editor, IdMap, Inst, Module, Op, Value};

use crate::transform::merge::change_call;
use crate::{Context, Group, Pass};

pub const PASS: Pass = Pass {
    group: Group::Lower,
    summary: "Put the catch-all value into calls of llvm.eh.selector",
    origin: "LLVM's DwarfEHPrepare of 2010. Ours does not add the value to a selector that ends \
             in it already.",
    examples: &[example!("cleanup-eh-selectors")],
    ..Pass::new("cleanup-eh-selectors", run)
};

const CATCH_ALL: &str = "llvm.eh.catch.all.value";
const RETHROW: &[u8] = b"_Unwind_Resume_or_Rethrow";
/// The exception and the personality come before the clauses.
const FIRST_CLAUSE: usize = 2;

fn run(module: &mut Module, context: &mut Context) {
    let Some(id) = module.find_global(CATCH_ALL) else { return };
    let global = module.global(id);
    let Some(value) = global.as_variable().and_then(|variable| variable.initializer) else {
        let message = format!("'@{CATCH_ALL}' has no initialiser, so the selectors stay");
        return context.report(Diagnostic::warning(global.span, message));
    };
    let marker = module.const_global(id).into();
    for function in module.definitions() {
        clean(&mut module.edit(function), marker, value.into());
    }
}

fn clean(f: &mut Editor, marker: Value, catch_all: Value) {
    let selectors: Vec<Inst> = f.all_insts().filter(|&inst| is_selector(f, inst)).collect();
    if selectors.is_empty() {
        return;
    }
    let rethrows = |&inst: &Inst| matches!(f.op(inst), Op::Invoke(_)) && calls(f, inst, RETHROW);
    let rethrows: Vec<Inst> = f.all_insts().filter(rethrows).collect();
    let (leads_to_rethrow, is_rethrown) = (dominators_of(f, &rethrows), rethrown(f, &rethrows));
    for selector in selectors {
        let Some(call) = f.module.call(f, selector) else { continue };
        let count = call.arguments.len();
        let (exception, last) = (call.arguments[0], call.arguments[FIRST_CLAUSE..].last().copied());
        let may_rethrow = f.block_of(selector).is_some_and(|block| leads_to_rethrow[block])
            || exception.as_inst().is_some_and(|inst| is_rethrown[inst]);
        if last == Some(marker) {
            end_clauses(f, selector, count - 1, catch_all);
        } else if may_rethrow && last != Some(catch_all) {
            let is_cleanup = last.is_some_and(|last| f.as_int(last).is_some());
            end_clauses(f, selector, count - usize::from(is_cleanup), catch_all);
            let name = f.module.names.intern("eh.sel.catch.all");
            f.set_name(selector.into(), Some(name));
        }
    }
}

fn calls(f: &Editor, inst: Inst, name: &[u8]) -> bool {
    f.module.direct_callee(f, inst).is_some_and(|callee| f.module.global_name(callee) == name)
}

/// A call of the form `i32 (exception, personality, ...)`.
fn is_selector(f: &Editor, inst: Inst) -> bool {
    let Op::Call(site) = f.op(inst) else { return false };
    let signature = f.module.types.signature(f.module.call_sites[site].signature);
    calls(f, inst, b"llvm.eh.selector")
        && f.module.types.int_width(f.ty(inst)).is_some()
        && signature.is_some_and(|it| it.varargs && it.params.len() == FIRST_CLAUSE)
}

/// Keeps the first `kept` arguments, and adds `catch_all`.
fn end_clauses(f: &mut Editor, selector: Inst, kept: usize, catch_all: Value) {
    let Some(call) = f.module.call(f, selector) else { return };
    let operands =
        [&[call.callee], &call.arguments[..kept], &[catch_all], call.bundle_inputs].concat();
    f.set_operands(selector, &operands);
    change_call(f, selector, |module, site| {
        let mut sets = module.attributes[site.attributes].clone();
        sets.params.truncate(kept);
        (site.attributes, site.argument_count) = (module.attributes.list(sets), kept as u32 + 1);
    });
}

/// The blocks that dominate any of `insts`.
fn dominators_of(f: &Editor, insts: &[Inst]) -> IdMap<Block, bool> {
    let (tree, mut dominates) = (DomTree::of(f), IdMap::<Block, bool>::default());
    for &inst in insts {
        let mut next = f.block_of(inst);
        while let Some(block) = next.filter(|&block| !dominates[block]) {
            dominates[block] = true;
            next = tree.immediate_dominator(block);
        }
    }
    dominates
}

/// The results of `llvm.eh.exception` that get to one of `rethrows`, and all copies of those.
fn rethrown(f: &Editor, rethrows: &[Inst]) -> IdMap<Inst, bool> {
    let is_copy = |inst| matches!(f.op(inst), Op::Cast(_) | Op::Phi);
    let operands = |inst| f.operands(inst).iter().filter_map(|operand| operand.as_inst());

    let mut pending: Vec<Inst> = rethrows.iter().flat_map(|&inst| operands(inst)).collect();
    let (mut is_seen, mut exceptions) = (IdMap::<Inst, bool>::default(), Vec::new());
    while let Some(inst) = pending.pop() {
        if std::mem::replace(&mut is_seen[inst], true) {
            continue;
        } else if is_copy(inst) {
            pending.extend(operands(inst));
        } else if calls(f, inst, b"llvm.eh.exception") {
            exceptions.push(inst);
        }
    }
    let mut is_rethrown = IdMap::<Inst, bool>::default();
    while let Some(inst) = exceptions.pop() {
        if !std::mem::replace(&mut is_rethrown[inst], true) {
            exceptions.extend(f.uses(inst.into()).map(|it| it.user).filter(|&user| is_copy(user)));
        }
    }
    is_rethrown
}
