//! `loop-rotate`: turns `while (c) body` into `if (c) do body while (c)`.
//!
//! ```llvm
//!   br label %head                              %any = icmp slt i32 0, %n
//! head:                                         br i1 %any, label %body.lr.ph, label %done
//!   %more = icmp slt i32 %i, %n          =>   body:
//!   br i1 %more, label %body, label %done       ...
//! body:                                         %more = icmp slt i32 %next, %n
//!   br label %head                              br i1 %more, label %body, label %exit
//! ```

use irpad_ir::attributes::AttrKind;
use irpad_ir::{BinaryOp, Block, CastOp, Editor, Inst, Module, Op, Position, Use, Value};

use super::copy::{ValueMap, forget_scopes};
use super::cost::{can_copy, is_convergent, size_of_block};
use super::hints::{attach_loop_id, hint, loop_id};
use super::updater::{SsaUpdater, block_of_use};
use super::{
    ExitTest, REMARKS, SimpleLoop, end_of, fold_phis, for_each_loop, has_side_effects,
    merge_into_predecessor, only_predecessor, remark,
};
use crate::simplify::simplify;
use crate::transform::cfg::{jump_instead, move_outgoing, remove_incoming, target_for};
use crate::transform::merge::make_speculative;
use crate::transform::predecessors::{edges_into, split_predecessors, suffixed};
use crate::{Context, Pass, PassOption};

pub const PASS: Pass = Pass {
    summary: "Move a loop's test from its top to its bottom, with a copy as a guard",
    origin: "LLVM. Ours measures a header as for x86-64, whatever the target, and drops the alias \
             scopes of a loop whose header declares one.",
    options: &[
        PassOption {
            name: "no-header-duplication",
            summary: "Copy only headers that make no code",
        },
        REMARKS,
    ],
    examples: &[example!("loop-rotate")],
    ..Pass::new("loop-rotate", run)
};

const MAX_HEADER_SIZE: u64 = 16;

fn run(module: &mut Module, context: &mut Context) {
    for_each_loop(module, &mut |f, it| {
        let id = loop_id(f, end_of(f, it.latch));
        let is_forced = hint(f, end_of(f, it.latch), "llvm.loop.vectorize.enable") == Some(1);
        let is_frugal = context.has_option("no-header-duplication")
            || f.module.function_has(f.function(), AttrKind::MinSize);
        let limit = if is_frugal && !is_forced { 0 } else { MAX_HEADER_SIZE };
        let folded_into = fold_latch(f, it);
        let latch = folded_into.unwrap_or(it.latch);
        let test = it.exit_test(f, it.header).filter(|test| {
            latch != it.header
                && (folded_into.is_some() || !it.is_exiting(f, latch) || frees_a_phi(f, it, test))
                && only_predecessor(f, test.next).is_some()
                && can_copy_header(f, it.header)
        });
        let size = size_of_block(f, it.header);
        match test {
            Some(test) if size <= limit => {
                attach_loop_id(f, end_of(f, latch), None);
                rotate(f, it, test, latch);
                attach_loop_id(f, test.branch, id);
                remark(context, f, test.branch, format_args!("moved this test to the loop's end"));
            }
            _ => attach_loop_id(f, end_of(f, latch), id),
        }
        if let Some(test) = test.filter(|_| size > limit) {
            let why =
                format_args!("not rotated: the header's size is {size}, and the limit {limit}");
            remark(context, f, test.branch, why);
        }
    });
}

fn can_copy_header(f: &Editor, header: Block) -> bool {
    let is_fixed = |inst| is_convergent(f, inst) || matches!(f.op(inst), Op::Alloca { .. });
    can_copy(f, header) && !f.insts(header).any(is_fixed)
}

/// A latch that only steps a variable joins the test above it, which then ends the loop.
fn fold_latch(f: &mut Editor, it: &SimpleLoop) -> Option<Block> {
    let jump = end_of(f, it.latch);
    let above = only_predecessor(f, it.latch).filter(|_| f.operands(jump).len() == 1)?;
    let test = it.exit_test(f, above).filter(|_| f.op(jump) == Op::Br)?;
    if f.addressed_blocks().contains(&it.latch) || !is_cheap_step(f, it) {
        return None;
    }
    let moved: Vec<Inst> = f.insts_with_debug(it.latch).filter(|&inst| inst != jump).collect();
    for inst in moved {
        make_speculative(f, inst);
        f.place(inst, Position::Before(test.branch));
    }
    f.remove(jump);
    f.set_operand(test.branch, if test.exits_if { 2 } else { 1 }, it.header.into());
    move_outgoing(f, it.latch, above);
    f.unplace_block(it.latch);
    Some(above)
}

/// Whether the latch has at most one increment, and otherwise only casts.
fn is_cheap_step(f: &Editor, it: &SimpleLoop) -> bool {
    use BinaryOp::{AShr, Add, And, LShr, Or, Shl, Sub, Xor};
    let (has_several_exits, mut increments) = (it.exiting(f).len() > 1, 0);
    let is_variable = |value: &&Value| value.as_const().is_none();
    f.insts(it.latch).all(|inst| {
        let operands = f.operands(inst);
        match f.op(inst) {
            Op::Br | Op::Cast(CastOp::Trunc | CastOp::ZExt | CastOp::SExt) => return true,
            Op::Binary(Add | Sub | And | Or | Xor | Shl | LShr | AShr) => increments += 1,
            Op::Gep { .. } if !operands[1..].iter().any(|it| is_variable(&it)) => increments += 1,
            _ => return false,
        }
        // Otherwise the old and the new value would both be live at an exit.
        let stays = |&old| !has_several_exits || f.uses(old).all(|used| it.holds(f, used.user));
        increments == 1 && operands.iter().find(is_variable).is_some_and(stays)
    })
}

/// A loop that already ends in a test is still rotated if a phi only serves the header's exit.
fn frees_a_phi(f: &Editor, it: &SimpleLoop, test: &ExitTest) -> bool {
    let is_in_exit = |used: Use| f.block_of(used.user) == Some(test.exit);
    f.phis(it.header).any(|phi| f.uses(phi.into()).all(is_in_exit))
}

fn rotate(f: &mut Editor, it: &SimpleLoop, test: ExitTest, latch: Block) {
    let SimpleLoop { preheader, header, .. } = *it;
    forget_scopes(f, &[header], &it.blocks);
    fold_phis(f, test.next);
    let jump = it.entry(f);
    let first = copy_header(f, it, jump);
    f.remove(jump);
    for phi in f.phis(test.exit).collect::<Vec<_>>() {
        let value = f.incoming_value(phi, header).expect("an entry for each edge");
        f.add_incoming(phi, value, preheader);
    }
    remove_incoming(f, header, preheader);
    for inst in f.insts(header).collect::<Vec<_>>() {
        merge_with_copy(f, it, test.next, inst, first.get(inst.into()));
    }
    let guard = end_of(f, preheader);
    if target_for(f.module, f, guard, f.operands(guard)[0]) == Some(test.next) {
        jump_instead(f, preheader, test.next);
    } else {
        let mut entry = edges_into(f, test.next);
        entry.retain(|&(from, _)| from == preheader);
        split_predecessors(f, test.next, &entry, preheader, ".lr.ph");
        dedicate_exit(f, test.exit, preheader, latch);
    }
    merge_into_predecessor(f, header);
}

/// Runs the header's first iteration before `jump`. What is invariant just moves there.
fn copy_header(f: &mut Editor, it: &SimpleLoop, jump: Inst) -> ValueMap {
    let mut first = ValueMap::default();
    for inst in f.insts_with_debug(it.header).collect::<Vec<_>>() {
        let (op, is_pure) = (f.op(inst), f.module.effects(f, inst).memory().is_empty());
        if op == Op::Phi {
            first.set(inst, it.at_first(f, inst.into()));
        } else if is_pure
            && !op.is_terminator()
            && !op.is_debug()
            && it.has_invariant_operands(f, inst)
        {
            f.place(inst, Position::Before(jump));
        } else {
            let copy = first.copy(f, inst, Position::Before(jump));
            if let Some(value) = simplify(f, copy) {
                first.set(inst, value);
                if !has_side_effects(f, copy) {
                    f.remove(copy);
                }
            }
        }
    }
    first
}

/// Gives each use outside the old header `inst`, its value in the first iteration, or a phi of both.
fn merge_with_copy(f: &mut Editor, it: &SimpleLoop, new_header: Block, inst: Inst, first: Value) {
    let mut updater = SsaUpdater::new(f.ty(inst), f.name(inst.into()));
    updater.define(it.header, inst.into());
    updater.define(it.preheader, first);
    let mut merged = None;
    for used in f.uses(inst.into()).collect::<Vec<_>>() {
        match block_of_use(f, used) {
            block if block == it.header => {}
            block if it.contains(block) => {
                let value = *merged.get_or_insert_with(|| updater.entering(f, new_header));
                f.set_operand(used.user, used.index, value);
            }
            _ => updater.rewrite(f, used),
        }
    }
    // Debug info elsewhere would show the value of the iteration before.
    for mention in f.mentions(inst.into()).collect::<Vec<_>>() {
        let home = f.uses(Value::Wrapper(mention.user)).next().and_then(|it| f.block_of(it.user));
        if home != Some(it.header) {
            let (known, ty) = (merged.filter(|_| home.is_some_and(|b| it.contains(b))), f.ty(inst));
            let value = known.unwrap_or_else(|| f.module.const_poison(ty).into());
            f.set_operand(mention.user, mention.index, value);
        }
    }
}

/// The guard now branches to `exit` too, so each edge from the loop gets a block, and phis in it.
fn dedicate_exit(f: &mut Editor, exit: Block, guard: Block, latch: Block) {
    for edge in edges_into(f, exit) {
        let from = edge.0;
        if from == guard || f.op(edge.1.user) == Op::IndirectBr {
            continue;
        }
        let middle = split_predecessors(f, exit, &[edge], latch, ".crit_edge");
        for phi in f.phis(exit).collect::<Vec<_>>() {
            let index = f.incoming_index(phi, middle).expect("an entry for each edge") - 1;
            let (value, data) = (f.operands(phi)[index], f.data(phi));
            let jump = end_of(f, middle);
            let split = f.before(jump).insert(data, &[value, from.into()]);
            let name = suffixed(f, phi.into(), ".split");
            f.set_name(split.into(), name);
            f.set_operand(phi, index, split.into());
        }
    }
}
