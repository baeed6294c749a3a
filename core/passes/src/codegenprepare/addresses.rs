//! Repeats address arithmetic in the block of each access, where a back end can fold it into the
//! addressing mode `base + index * scale + offset`.

use irpad_analysis::pointer::walk_gep;
use irpad_ir::{CastOp, ConstKind, Editor, IdMap, Inst, Op, Position, Value};
use rustc_hash::FxHashMap;

use crate::transform::dead::remove_if_dead;

const SCALES: [i64; 4] = [1, 2, 4, 8];
/// The most instructions that are repeated for one address.
const MAX_STEPS: usize = 6;

pub fn sink(f: &mut Editor) {
    let insts: Vec<Inst> = f.all_insts().collect();
    let is_needed = needed_in_registers(f, &insts);
    let (mut sunk, mut originals) = (FxHashMap::default(), Vec::new());
    for access in insts {
        for index in 0..f.operands(access).len() {
            let Value::Inst(address) = f.operands(access)[index] else { continue };
            if !is_memory_operand(f, access, index) {
                continue;
            }
            let local = *sunk.entry((f.block_of(access), address)).or_insert_with(|| {
                let steps = foldable_steps(f, address, &is_needed);
                let is_local = steps.iter().all(|&step| f.block_of(step) == f.block_of(access));
                if is_local {
                    return address;
                }
                originals.push(address);
                repeat_before(f, &steps, access)
            });
            if local != address {
                f.set_operand(access, index, local.into());
            }
        }
    }
    for address in originals {
        remove_if_dead(f, address.into());
    }
}

fn is_step(f: &Editor, inst: Inst) -> bool {
    matches!(f.op(inst), Op::Gep { .. } | Op::Cast(CastOp::Bitcast))
        && f.module.types.address_space(f.ty(inst)).is_some()
}

/// The steps that are more than addresses of accesses. They stay live anyway, so repeating one
/// would only keep its operands live as well.
fn needed_in_registers(f: &Editor, insts: &[Inst]) -> IdMap<Inst, bool> {
    let mut is_needed = IdMap::<Inst, bool>::default();
    let as_step = |value: Value| value.as_inst().filter(|&inst| is_step(f, inst));
    for &user in insts.iter().filter(|&&user| !is_step(f, user)) {
        for (index, &operand) in f.operands(user).iter().enumerate() {
            let mut next = as_step(operand).filter(|_| !is_memory_operand(f, user, index));
            while let Some(step) = next.filter(|&step| !is_needed[step]) {
                is_needed[step] = true;
                next = as_step(f.operands(step)[0]);
            }
        }
    }
    is_needed
}

fn is_memory_operand(f: &Editor, inst: Inst, index: usize) -> bool {
    match f.op(inst) {
        Op::Load(_) | Op::CmpXchg { .. } | Op::AtomicRmw(..) => index == 0,
        Op::Store(_) => index == 1,
        Op::Call(_) => {
            let callee = f.operands(inst)[0].as_const().map(|it| &f.module.constants[it].kind);
            let Some(ConstKind::InlineAsm(asm)) = callee else { return false };
            let constraints = f.module.names.lossy(asm.constraints);
            let is_passed = |it: &&str| it.contains('*') || !it.starts_with(['=', '~', '!']);
            let mut passed = constraints.split(',').filter(is_passed);
            index > 0 && passed.nth(index - 1).is_some_and(|constraint| constraint.contains('*'))
        }
        _ => false,
    }
}

/// The instructions behind `address` that fit in one addressing mode, last first.
fn foldable_steps(f: &Editor, address: Inst, is_needed: &IdMap<Inst, bool>) -> Vec<Inst> {
    let (mut offset, mut has_index) = (0_i32, false);
    let mut fits = |step: Inst| {
        if let Op::Gep { .. } = f.op(step) {
            let (_, constant) = walk_gep(f.view(), step.into(), &mut |_, scale| {
                (SCALES.contains(&scale) && !std::mem::replace(&mut has_index, true)).then_some(())
            })?;
            offset = offset.checked_add(constant.try_into().ok()?)?;
        }
        Some(())
    };
    let chain = std::iter::successors(Some(address), |&step| f.operands(step).first()?.as_inst());
    let foldable = |&step: &Inst| is_step(f, step) && !is_needed[step] && fits(step).is_some();
    chain.take(MAX_STEPS).take_while(foldable).collect()
}

/// Gives the copy of the first of `steps`.
fn repeat_before(f: &mut Editor, steps: &[Inst], access: Inst) -> Inst {
    let name = f.module.names.intern("sunkaddr");
    let mut previous = None;
    for &step in steps.iter().rev() {
        let (data, origin, mut operands) =
            (f.data(step), f.origin(step), f.operands(step).to_vec());
        operands[0] = previous.map_or(operands[0], Value::Inst);
        let copy = f.at(Position::Before(access), origin).insert(data, &operands);
        f.set_name(copy.into(), Some(name));
        previous = Some(copy);
    }
    previous.expect("a step in another block")
}
