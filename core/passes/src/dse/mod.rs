//! `dse`: removes writes that nothing can read, or that change nothing.
//!
//! ```llvm
//!   store i32 1, ptr %p
//!   %old = load i32, ptr %q    =>    store i32 2, ptr %p
//!   store i32 %old, ptr %q
//!   store i32 2, ptr %p
//! ```

mod accesses;
mod liveness;
mod merge;
mod shorten;
mod unchanged;

use irpad_analysis::alias::AliasAnalysis;
use irpad_ir::{Diagnostic, DomTree, Editor, Inst, Module, Severity};
use tiny_sort::stable::sort_by_key;

use crate::transform::dead::remove_if_dead;
use crate::{Context, Group, Pass};
use accesses::{Access, Accesses};
use liveness::{Killer, Liveness};

pub const PASS: Pass = Pass {
    group: Group::Optimise,
    summary: "Remove writes that are overwritten, never read or change nothing",
    origin: "LLVM. Ours says in a remark why each write went, and lets different writes cover \
             one on different paths.",
    options: &crate::alias_options::after::<6>(&[crate::PassOption {
        name: "no-remarks",
        summary: "Do not say why each write went",
    }]),
    examples: &[example!("dse")],
    ..Pass::new("dse", run)
};

/// An object whose address only dead stores held is private in the next round.
const MAX_ROUNDS: usize = 5;

fn run(module: &mut Module, context: &mut Context) {
    let (mut functions, mut remarks) = (context.functions(module), Vec::new());
    for _ in 0..MAX_ROUNDS {
        if functions.is_empty() {
            break;
        }
        let aliases = context.alias_analysis(module);
        functions.retain(|&function| {
            let (f, before) = (&mut module.edit(function), remarks.len());
            let dominators = DomTree::of(f);
            remove_unread(f, &dominators, &aliases, &mut remarks);
            unchanged::remove(f, &dominators, &aliases, &mut remarks);
            remarks.len() > before
        });
    }
    if context.has_option("no-remarks") {
        return;
    }
    sort_by_key(&mut remarks, |remark| remark.span);
    remarks.into_iter().for_each(|remark| context.report(remark));
}

/// Goes backwards, so that a copy that is dead no longer keeps what it reads alive.
fn remove_unread(
    f: &mut Editor,
    dominators: &DomTree,
    aliases: &AliasAnalysis,
    remarks: &mut Vec<Diagnostic>,
) {
    let mut accesses = Accesses::of(f);
    let mut liveness = Liveness::new(dominators, aliases);
    for number in (0..accesses.count()).rev() {
        let Access { inst, write: Some(write), is_optional: true, .. } = accesses[number] else {
            continue;
        };
        let Some(live_bytes) = liveness.live_bytes(f, &accesses, number, write) else { continue };
        let (what, is_dead) = match live_bytes.needed {
            None => (format!("removed this {}", noun(f, inst)), true),
            Some(needed) => {
                let Some((old, new)) = shorten::to_cover(f, inst, needed) else { continue };
                accesses.refresh(f, number);
                (format!("shortened this {} from {old} bytes to {new}", noun(f, inst)), false)
            }
        };
        remarks.push(explain(f, inst, what, live_bytes.killer));
        if is_dead {
            accesses.unlink(f, number);
            remove_write(f, inst);
        }
    }
    merge::merge_stores(f, &accesses, aliases, remarks);
}

fn explain(f: &Editor, write: Inst, what: String, killer: Option<Killer>) -> Diagnostic {
    let (why, by, note) = match killer {
        Some(Killer::Write(by)) => ("are overwritten before any read", by, "overwritten here"),
        Some(Killer::End(by)) => ("are never read", by, "the object's life ends here"),
        None => return remark(f, write, format!("{what}: the bytes are never read")),
    };
    remark(f, write, format!("{what}: the bytes {why}")).with_note(f.origin(by).span, note)
}

fn remark(f: &Editor, write: Inst, message: String) -> Diagnostic {
    Diagnostic::about(Severity::Remark, f.function(), f, write, message)
}

fn noun(f: &Editor, write: Inst) -> &'static str {
    f.module.intrinsic_call(f, write).map_or(f.op(write).keyword(), |intrinsic| intrinsic.name())
}

fn remove_write(f: &mut Editor, write: Inst) {
    let operands = f.operands(write).to_vec();
    f.remove(write);
    for operand in operands {
        remove_if_dead(f, operand);
    }
}
