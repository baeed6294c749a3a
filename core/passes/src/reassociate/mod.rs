//! `reassociate`: orders the operands of sums, products and logic by rank, so that constants and
//! values from further up are combined first.
//!
//! ```llvm
//! %a = add i32 %x, 5
//! %b = add i32 %y, %a        =>    %a = add i32 %x, 12
//! %c = add i32 %b, 7               %c = add i32 %a, %y
//! ```

mod canonical;
mod factors;
mod rank;
mod tree;

use irpad_ir::{Editor, Id, Inst, Module, Op, reverse_post_order};

use crate::transform::dead::{is_trivially_dead, remove_if_dead, remove_keeping_debug_info};
use crate::{Context, Group, Pass, optimisable, remarks};
use rank::Ranks;
use tree::Tree;

pub const PASS: Pass = Pass {
    group: Group::Optimise,
    summary: "Regroup sums, products and logic so that constants and invariants meet",
    origin: "LLVM. Ours does not move a pair of operands first because other expressions have it \
        too, and does not take apart the masks in an xor. Of floats it only regroups, and folds \
        constants, where reassoc and nsz allow.",
    options: &[remarks::OPTION],
    examples: &[example!("reassociate")],
    ..Pass::new("reassociate", run)
};

/// How often a function is gone through, since one rewrite may join two trees.
const MAX_ROUNDS: usize = 4;

fn run(module: &mut Module, context: &mut Context) {
    for function in optimisable(module) {
        let f = &mut module.edit(function);
        let order = reverse_post_order(f);
        // Forms are chosen once for each instruction, from how it was used at first.
        let mut first_unseen = Inst::from_index(0);
        for _ in 0..MAX_ROUNDS {
            let (first_new, mut ranks) = (f.next_inst(), Ranks::of(f, &order));
            let insts: Vec<Inst> = order.iter().flat_map(|&block| f.insts(block)).collect();
            for inst in insts {
                if inst >= first_unseen && is_trivially_dead(f, inst) {
                    remove_with_ranked(f, &ranks, inst);
                } else if f.is_used(inst.into()) && matches!(f.op(inst), Op::Binary(_)) {
                    let is_new = inst >= first_unseen;
                    let inst = if is_new { canonical::form(f, &mut ranks, inst) } else { inst };
                    regroup(f, &mut ranks, inst, context);
                }
            }
            if f.next_inst() == first_new {
                break;
            }
            first_unseen = first_new;
        }
    }
}

/// As in LLVM, the operands that die with `inst` go too only if they have been given a rank.
fn remove_with_ranked(f: &mut Editor, ranks: &Ranks, inst: Inst) {
    let mut pending = vec![inst];
    while let Some(inst) = pending.pop() {
        if is_trivially_dead(f, inst) {
            let ranked = f.operands(inst).iter().filter(|&&it| ranks.at_hand(it).is_some());
            pending.extend(ranked.filter_map(|operand| operand.as_inst()));
            remove_keeping_debug_info(f, inst);
        }
    }
}

fn regroup(f: &mut Editor, ranks: &mut Ranks, inst: Inst, context: &mut Context) {
    let Some(mut tree) = Tree::rooted_at(f, inst) else { return };
    let b = &mut f.before(inst);
    tree.sort(b, ranks);
    tree.simplify(b, ranks);
    let result = tree.build(b);
    if result != inst.into() {
        context.explain(b, inst, "regrouped");
        tree::replace(b, inst, result);
        // What was made on the way may have cancelled.
        tree.spare.into_iter().for_each(|value| _ = remove_if_dead(b, value));
    }
}
