//! `simple-loop-unswitch`: an invariant test that leaves the loop is made once, before it.
//!
//! ```llvm
//!   br label %loop                              br i1 %skip, label %exit, label %entry.split
//! loop:                                   =>  loop:
//!   br i1 %skip, label %exit, label %body       br label %body
//! ```

use irpad_analysis::{is_never_undef_or_poison, logical_operation};
use irpad_ir::{BinaryOp, Block, Editor, Inst, InstData, Module, Op, Position, Type, Value};

use super::{REMARKS, SimpleLoop, end_of, for_each_loop, has_side_effects, remark};
use crate::transform::cfg::{fold_terminator, jump_instead, remove_incoming, target_for};
use crate::transform::merge::retain_metadata;
use crate::transform::predecessors::{edges_into, pad_of, split_predecessors};
use crate::{Context, Pass};

pub const PASS: Pass = Pass {
    summary: "Move invariant tests that leave a loop in front of it",
    origin: "LLVM. Ours does the trivial unswitching of `-O2`, which copies no loop. Of a switch \
             it takes the cases, not the default.",
    options: &[REMARKS],
    examples: &[example!("simple-loop-unswitch")],
    ..Pass::new("simple-loop-unswitch", run)
};

/// How many `and`s or `or`s are searched for invariant operands.
const MAX_CONDITIONS: usize = 16;

/// Follows the loop from its header, as long as it has had no effect and no choice.
fn run(module: &mut Module, context: &mut Context) {
    for_each_loop(module, &mut |f, it| {
        let (mut block, mut unswitcher) = (it.header, Unswitcher { it, preheader: it.preheader });
        for _ in 0..it.blocks.len() {
            let end = end_of(f, block);
            if f.insts(block).any(|inst| has_side_effects(f, inst)) {
                return;
            }
            if unswitcher.branch(f, block).or_else(|| unswitcher.switch(f, block)).is_some() {
                remark(
                    context,
                    f,
                    end,
                    format_args!("moved the invariant test in front of the loop"),
                );
            }
            let next = match (f.op(end), f.operands(end)) {
                (Op::Br, &[only]) => only.as_block(),
                (_, operands) => {
                    operands.first().and_then(|&value| target_for(f.module, f, end, value))
                }
            };
            match next.filter(|&next| it.contains(next) && next != it.header) {
                Some(next) => block = next,
                None => return,
            }
        }
    });
}

struct Unswitcher<'a> {
    it: &'a SimpleLoop<'a>,
    preheader: Block,
}

impl Unswitcher<'_> {
    /// Whether `to` is an exit that needs nothing from the loop when it is reached from `from`.
    fn is_bare_exit(&self, f: &Editor, from: Block, to: Block) -> bool {
        let is_invariant =
            |phi| f.incoming_value(phi, from).is_some_and(|it| self.it.is_invariant(f, it));
        !self.it.contains(to) && pad_of(f, to).is_none() && f.phis(to).all(is_invariant)
    }

    /// Makes a new preheader, and gives the old one's jump to it. That is to get an edge to each
    /// of `exits`, which stands for one from `from`.
    fn open_preheader(&mut self, f: &mut Editor, from: Block, exits: &[Block]) -> Inst {
        let (old, mut entry) = (self.preheader, edges_into(f, self.it.header));
        entry.retain(|edge| edge.0 == old);
        self.preheader = split_predecessors(f, self.it.header, &entry, old, ".split");
        for phi in exits.iter().flat_map(|&exit| f.phis(exit)).collect::<Vec<_>>() {
            let value = f.incoming_value(phi, from).expect("an entry for each edge");
            f.add_incoming(phi, value, old);
        }
        end_of(f, old)
    }

    fn branch(&mut self, f: &mut Editor, block: Block) -> Option<()> {
        let test =
            self.it.exit_test(f, block).filter(|test| self.is_bare_exit(f, block, test.exit))?;
        let parts = self.deciding_invariants(f, test.condition, test.exits_if);
        let is_whole = *parts.first()? == test.condition;
        let jump = self.open_preheader(f, block, &[test.exit]);
        let b = &mut f.before(jump);
        // A `select` may have hidden the poison of a part.
        let mut defined = |part| {
            if is_whole || is_never_undef_or_poison(b.view(), part) { part } else { b.freeze(part) }
        };
        let frozen: Vec<Value> = parts.iter().map(|&part| defined(part)).collect();
        let op = if test.exits_if { BinaryOp::Or } else { BinaryOp::And };
        let condition = frozen[1..].iter().fold(frozen[0], |all, &part| b.binary(op, all, part));
        let [yes, no] =
            if test.exits_if { [test.exit, self.preheader] } else { [self.preheader, test.exit] };
        f.set_operands(jump, &[condition, yes.into(), no.into()]);
        if is_whole {
            jump_instead(f, block, test.next);
        }
        let stays = f.module.const_signed(Type::I1, (!test.exits_if).into());
        for used in parts.iter().flat_map(|&part| f.uses(part)).collect::<Vec<_>>() {
            if self.it.holds(f, used.user) {
                f.set_operand(used.user, used.index, stays.into());
            }
        }
        Some(())
    }

    /// The invariants that make `condition` be `outcome` if any one of them is.
    fn deciding_invariants(&self, f: &Editor, condition: Value, outcome: bool) -> Vec<Value> {
        let (mut found, mut pending) = (Vec::new(), vec![condition]);
        for _ in 0..MAX_CONDITIONS {
            let Some(part) = pending.pop() else { break };
            match logical_operation(f.view(), part) {
                _ if self.it.is_invariant(f, part) => {
                    found.extend(part.as_const().is_none().then_some(part))
                }
                Some((is_and, a, b)) if is_and != outcome => pending.extend([b, a]),
                _ => {}
            }
        }
        found
    }

    fn switch(&mut self, f: &mut Editor, block: Block) -> Option<()> {
        let end = end_of(f, block);
        let (Op::Switch, &[value, default, ref cases @ ..]) = f.definition(end.into())? else {
            return None;
        };
        let leaves =
            |case: &&[Value]| case[1].as_block().is_some_and(|to| self.is_bare_exit(f, block, to));
        let (moved, kept): (Vec<&[Value]>, Vec<&[Value]>) = cases.chunks_exact(2).partition(leaves);
        let (moved, kept) = (moved.concat(), kept.concat());
        (!moved.is_empty() && value.as_const().is_none() && self.it.is_invariant(f, value))
            .then_some(())?;
        let exits: Vec<Block> = moved.iter().filter_map(|operand| operand.as_block()).collect();
        let jump = self.open_preheader(f, block, &exits);
        let (operands, origin) =
            ([&[value, self.preheader.into()], &moved[..]].concat(), f.origin(end));
        f.at(Position::Before(jump), origin)
            .insert(InstData::new(Op::Switch, Type::VOID), &operands);
        f.remove(jump);
        exits.into_iter().for_each(|exit| remove_incoming(f, exit, block));
        f.set_operands(end, &[&[value, default], &kept[..]].concat());
        retain_metadata(f, end, |kind| kind != b"prof");
        fold_terminator(f, block);
        Some(())
    }
}
