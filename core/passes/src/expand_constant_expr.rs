//! `expand-constant-expr`: turns the constant expressions in functions into instructions.
//!
//! ```llvm
//! store i32 1, ptr getelementptr (i8, ptr @g, i64 4)
//! ; becomes
//! %expanded = getelementptr i8, ptr @g, i64 4
//! store i32 1, ptr %expanded
//! ```

use irpad_ir::BinaryOp::{SDiv, SRem, UDiv, URem};
use irpad_ir::{Const, ConstKind, Editor, Inst, Module, Op};
use tiny_sort::stable::sort;

use crate::transform::cfg::split_edge;
use crate::transform::expressions::{Holders, expand_operands, find_holders};
use crate::{Context, Group, Pass};

pub const PASS: Pass = Pass {
    group: Group::Lower,
    summary: "Turn constant expressions into instructions",
    origin: "Beignet. Ours also opens constant vectors and aggregates. \
             Callees, exception pads, bundles, inline assembly and the intrinsics that name a \
             global keep their constants.",
    examples: &[example!("expand-constant-expr")],
    ..Pass::new("expand-constant-expr", run)
};

/// How the names begin of the intrinsics whose arguments a compiler reads rather than computes.
const READ_WHEN_COMPILING: [&str; 15] = [
    "llvm.annotation",
    "llvm.coro.",
    "llvm.eh.",
    "llvm.experimental.gc.",
    "llvm.experimental.patchpoint",
    "llvm.experimental.stackmap",
    "llvm.gcroot",
    "llvm.icall.",
    "llvm.init.trampoline",
    "llvm.instrprof.",
    "llvm.localrecover",
    "llvm.ptr.annotation",
    "llvm.threadlocal.",
    "llvm.var.annotation",
    "llvm.x86.seh.",
];

fn run(module: &mut Module, _: &mut Context) {
    let holders = find_holders(module, |_| true);
    let divisions =
        find_holders(module, |it| matches!(it.op, Op::Binary(UDiv | SDiv | URem | SRem)));
    let name = module.names.intern("expanded");
    for function in module.definitions() {
        let f = &mut module.edit(function);
        let users: Vec<Inst> = f.all_insts().filter(|&inst| holds_any(f, inst, &holders)).collect();
        for inst in users {
            if f.op(inst) == Op::Phi && !split_dividing_edges(f, inst, &divisions) {
                continue;
            }
            let first = f.next_inst();
            let may_vary = |f: &Editor, index| may_vary(f, inst, index);
            expand_operands(f, inst, &holders, &may_vary, |b, ty, parts| b.assemble(ty, parts));
            for made in f.insts_since(first) {
                f.set_name(made.into(), Some(name));
            }
        }
    }
}

fn holds_any(f: &Editor, inst: Inst, holders: &Holders) -> bool {
    f.operands(inst).iter().any(|operand| operand.as_const().is_some_and(|it| holders[it]))
}

/// A division may trap, so one that a phi takes must run on its own edge only. False if an edge
/// can have no block for that.
fn split_dividing_edges(f: &mut Editor, phi: Inst, divisions: &Holders) -> bool {
    let dividing =
        f.incoming(phi).filter(|(value, _)| value.as_const().is_some_and(|it| divisions[it]));
    let mut sources: Vec<_> = dividing.map(|(_, from)| from).collect();
    sort(&mut sources);
    sources.dedup();
    sources.into_iter().all(|from| {
        let only_jumps =
            f.terminator(from).is_some_and(|it| f.op(it) == Op::Br && f.operands(it).len() == 1);
        only_jumps || f.block_of(phi).and_then(|block| split_edge(f, from, block)).is_some()
    })
}

fn may_vary(f: &Editor, inst: Inst, index: usize) -> bool {
    let Some(call) = f.module.call(f, inst) else {
        return !(f.op(inst) == Op::ShuffleVector && index == 2);
    };
    let reads_arguments = |callee: Const| match f.module.constants[callee].kind {
        ConstKind::InlineAsm(_) => true,
        ConstKind::Global(id) => {
            let name = f.module.global_name(id);
            READ_WHEN_COMPILING.iter().any(|start| name.starts_with(start.as_bytes()))
        }
        _ => false,
    };
    (1..=call.arguments.len()).contains(&index)
        && !call.callee.as_const().is_some_and(reads_arguments)
}
