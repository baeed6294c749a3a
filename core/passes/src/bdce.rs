//! `bdce`: removes what computes only bits that nothing looks at.
//!
//! ```llvm
//! %high = shl i32 %x, 8              %both = or i32 0, %y
//! %both = or i32 %high, %y     =>    %low = trunc i32 %both to i8
//! %low = trunc i32 %both to i8
//! ```

use irpad_analysis::DemandedBits;
use irpad_ir::{BinaryOp, CastOp, Editor, Flags, IdMap, Inst, InstData, Module, Op, Use, Value};

use crate::transform::dead::remove_keeping_debug_info;
use crate::{Context, Group, Pass, optimisable, remarks};

pub const PASS: Pass = Pass {
    group: Group::Optimise,
    summary: "Remove instructions and operands whose bits do not matter",
    origin: "LLVM. Ours follows bits through shifts by constants only, and up to 1,024 bits.",
    options: &[remarks::OPTION],
    examples: &[example!("bdce")],
    ..Pass::new("bdce", run)
};

enum Change {
    Remove,
    ZeroExtend,
    /// A mask that touches no demanded bit.
    Bypass,
    ZeroOperand(usize),
}

fn run(module: &mut Module, context: &mut Context) {
    for function in optimisable(module) {
        let f = &mut module.edit(function);
        let demanded = DemandedBits::of(f.view());
        // All are found first, since each edit spoils the known bits of what follows it.
        let mut changes = Vec::new();
        f.all_insts().for_each(|inst| find_changes(f, &demanded, inst, &mut changes));
        let altered = changes.iter().filter(|it| !matches!(it.1, Change::Remove)).map(|it| it.0);
        drop_flags_from(f, &demanded, altered.collect());
        for (inst, change) in changes {
            apply(f, inst, change, context);
        }
    }
}

fn find_changes(
    f: &Editor,
    demanded: &DemandedBits,
    inst: Inst,
    changes: &mut Vec<(Inst, Change)>,
) {
    if demanded.is_dead(inst) {
        return changes.push((inst, Change::Remove));
    }
    let Some(bits) = demanded.bits(f.view(), inst) else { return };
    let operands = f.operands(inst);
    let is_dead = |&index: &usize| {
        operands[index].as_const().is_none()
            && operands[index].as_block().is_none()
            && demanded.is_use_dead(f.view(), Use { user: inst, index })
    };
    changes.extend((0..operands.len()).filter(is_dead).map(|it| (inst, Change::ZeroOperand(it))));
    match (f.op(inst), operands) {
        (Op::Cast(CastOp::SExt), &[x])
            if bits.width() - bits.leading_zeros() <= f.lane_width(x) =>
        {
            changes.push((inst, Change::ZeroExtend));
        }
        (Op::Binary(op @ (BinaryOp::And | BinaryOp::Or | BinaryOp::Xor)), &[_, mask]) => {
            let touched =
                f.int_or_splat(mask).map(|it| if op == BinaryOp::And { it.not() } else { it });
            if touched.is_some_and(|touched| touched.and(bits).is_zero()) {
                changes.push((inst, Change::Bypass));
            }
        }
        _ => {}
    }
}

/// The flags of these, and of the users that pass their other bits on, spoke of the old bits.
fn drop_flags_from(f: &mut Editor, demanded: &DemandedBits, mut pending: Vec<Inst>) {
    let mut is_seen = IdMap::<Inst, bool>::default();
    while let Some(inst) = pending.pop() {
        let Some(bits) = demanded.bits(f.view(), inst) else { continue };
        if std::mem::replace(&mut is_seen[inst], true) {
            continue;
        }
        if !bits.is_all_ones() {
            pending.extend(f.uses(inst.into()).map(|found| found.user));
        }
        if !f.flags(inst).is_empty() {
            let data = InstData { flags: Flags::empty(), ..f.data(inst) };
            f.set_data(inst, data);
        }
    }
}

fn apply(f: &mut Editor, inst: Inst, change: Change, context: &mut Context) {
    match change {
        Change::Remove => {
            context.explain(f, inst, "removed: none of its bits is demanded");
            remove_keeping_debug_info(f, inst);
        }
        Change::ZeroExtend => {
            context.explain(f, inst, "made a zext: no copy of the sign is demanded");
            f.set_op(inst, Op::Cast(CastOp::ZExt));
        }
        Change::Bypass => {
            context.explain(f, inst, "removed: its constant changes no demanded bit");
            let operand = Some(f.operands(inst)[0]).filter(|&operand| operand != inst.into());
            operand.into_iter().for_each(|operand| f.replace(inst, operand));
        }
        Change::ZeroOperand(index) => {
            let ty = f.type_of(f.operands(inst)[index]);
            let zero = Value::Const(f.module.const_zero(ty));
            f.set_operand(inst, index, zero);
        }
    }
}
