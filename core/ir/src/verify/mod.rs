//! Decides whether a module is valid LLVM IR, and says where and why it is not.
//!
//! # Invariants
//!
//! The parser has resolved names and checked literals. What a module must further satisfy is
//! listed here, after the file that checks it.
//!
//! Of a function body:
//! - `structure`: each block ends in its only terminator; each instruction has the operands that
//!   its `Op` lists; none of them is void or has been removed. The rules below rely on this.
//! - `operations`, `memory`: operand and result types fit the operation, and so do its flags,
//!   pointees and atomic orderings.
//! - `control`: `ret` gives what the function returns; switch cases differ; nothing branches to
//!   the entry block; phis lead their block and have one entry for each edge into it.
//! - `dominance`: in reachable code, each definition dominates its uses.
//! - `calls`, `bundles`, `inline_asm`: arguments fit the signature or the constraints; operand bundles are
//!   well formed; a `musttail` call can be made as a jump.
//! - `intrinsics`, `immediates`, `gc`: a known intrinsic is called with its signature and with
//!   arguments that it allows.
//! - `exceptions`: pads lead their block, are reached only by unwinding, and nest properly.
//! - `attachments`, `tbaa`: attachments that carry meaning fit their instruction.
//!
//! Of the rest:
//! - `constants`: expressions obey the rules of instructions, and name only globals and blocks
//!   that exist, with the types that those have.
//! - `attributes`: each stands where it may, on a type that it fits, beside none that it excludes.
//! - `globals`, `functions`, `aliases`: linkage, visibility and storage agree; initialisers,
//!   signatures and aliasees have legal types; aliases lead to definitions.
//! - `metadata`: module flags and other named metadata have their shape.
//! - `debug_nodes`, `debug_scopes`: fields hold the right kind of node, and locations lie in
//!   their own function. LLVM drops debug info that breaks these rules, so they are warnings.
//!
//! # What it promises
//!
//! A rule is enforced only if every release that may have written the module enforces it. Each
//! group of rules stops at its first fault, so that one mistake gives one message. Time is linear,
//! and the only recursion is over constants, whose depth is limited.

#[macro_use]
mod checker;

mod aliases;
mod attachments;
mod attributes;
mod bundles;
mod calls;
mod constants;
mod control;
mod debug_nodes;
mod debug_scopes;
mod dominance;
mod exceptions;
mod functions;
mod gc;
mod globals;
mod immediates;
mod inline_asm;
mod intrinsics;
mod memory;
mod metadata;
mod operations;
mod sizes;
mod structure;
mod tbaa;
#[cfg(test)]
mod tests;

use std::panic::resume_unwind;
use std::thread;

use crate::metadata::Attachments;
use crate::{Block, Body, Diagnostic, GlobalId, Id, IdMap, Inst, Module, Op};
use checker::{BodyChecker, Checker, Verdict};
use control::Edges;
use structure::BodyFacts;

/// Natively, a second thread checks half of the bodies of a module that has this many instructions.
const MIN_INSTS_FOR_THREAD: usize = 20_000;

/// Every error and warning, in source order.
pub fn verify(module: &Module) -> Vec<Diagnostic> {
    let checker = Checker::new(module);
    let bodies: Vec<_> = module.bodies().collect();
    let check_globals_and = |bodies| {
        module.globals().for_each(|id| checker.check_global(id));
        checker.check_alias_cycles();
        checker.check_bodies(bodies);
    };
    match halves(&bodies) {
        None => check_globals_and(&bodies),
        Some((first, second)) => thread::scope(|scope| {
            let helper = scope.spawn(|| {
                let checker = Checker::new(module);
                checker.check_bodies(second);
                checker.into_findings()
            });
            check_globals_and(first);
            checker.add_findings(helper.join().unwrap_or_else(|panic| resume_unwind(panic)));
        }),
    }
    checker.check_metadata();
    checker.check_debug_scopes();
    let diagnostics = checker.finish();
    if diagnostics.is_empty() {
        module.note_verified();
    }
    diagnostics
}

type Bodies<'m> = [(GlobalId, &'m Body)];

fn halves<'a, 'm>(bodies: &'a Bodies<'m>) -> Option<(&'a Bodies<'m>, &'a Bodies<'m>)> {
    let size = |(_, body): &(_, &Body)| body.next_inst().index();
    let (total, mut so_far) = (bodies.iter().map(size).sum::<usize>(), 0);
    if cfg!(target_family = "wasm") || total < MIN_INSTS_FOR_THREAD {
        return None;
    }
    let middle = bodies.iter().position(|body| {
        so_far += size(body);
        so_far > total / 2
    });
    Some(bodies.split_at(middle?))
}

impl<'m> Checker<'m> {
    fn check_bodies(&self, bodies: &Bodies<'m>) {
        let (mut facts, mut edges) = Default::default();
        for &(function, body) in bodies {
            BodyChecker::new(self, function, body).check_body(&mut facts, &mut edges);
            if facts.has_debug_info {
                self.roots.borrow_mut().bodies.push(function);
            }
        }
    }
}

impl BodyChecker<'_, '_> {
    /// A browser swaps in its optimised code only at a call.
    #[inline(never)]
    fn check_body(&self, facts: &mut BodyFacts, edges: &mut IdMap<Block, Edges>) {
        if !self.check_structure(facts) {
            return;
        }
        self.body.all_insts_with_debug().for_each(|inst| self.check_inst(inst));
        self.check_swifterror_params();
        self.check_entry();
        if facts.has_phis {
            self.check_phis(edges);
        }
        self.check_dominance(facts);
        if facts.has_unwinding {
            self.check_unwinding();
        }
    }

    fn check_inst(&self, inst: Inst) {
        if self.body.op(inst).is_debug() {
            return self.note_debug_operands(inst);
        }
        self.report(inst, self.operands(inst).and_then(|()| self.instruction(inst)));
        if self.body.attachments(inst) != Attachments::NONE {
            self.check_attachments(inst, self.body.attachments(inst));
        }
    }

    fn instruction(&self, inst: Inst) -> Verdict {
        let operation = self.operation(inst);
        self.flags(&operation)?;
        match operation.op {
            Op::Ret | Op::Br | Op::Switch | Op::IndirectBr | Op::Phi => self.control(&operation),
            Op::Call(_) | Op::Invoke(_) | Op::CallBr(_) => self.call(inst),
            Op::Alloca { .. }
            | Op::Load(_)
            | Op::Store(_)
            | Op::Fence { .. }
            | Op::CmpXchg { .. }
            | Op::AtomicRmw(..) => self.memory(inst, &operation),
            Op::Resume | Op::CatchRet | Op::CleanupRet => self.exception_handling(inst),
            op if op.is_exception_pad() => self.exception_handling(inst),
            _ => self.computation(&operation),
        }
    }
}
