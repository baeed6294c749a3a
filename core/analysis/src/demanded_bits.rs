//! Which bits of each integer can reach an effect.

use irpad_ir::attributes::AttrList;
use irpad_ir::known_bits::{MAX_ANALYSED_WIDTH, high_bits, low_bits};
use irpad_ir::{
    ApInt, BinaryOp, CastOp, Flags, FunctionView, IdMap, Inst, Intrinsic, Op, Use, Value,
};

use crate::known_bits;

/// A bit that is not demanded may have any value, once the flags of what uses it are dropped.
pub struct DemandedBits {
    /// `None` for an instruction that no effect depends on. Of a result that is no integer, or too
    /// wide a one, a single bit stands for all.
    demanded: IdMap<Inst, Option<ApInt>>,
}

impl DemandedBits {
    pub fn of(f: FunctionView) -> Self {
        let mut demanded = IdMap::<Inst, Option<ApInt>>::default();
        let mut is_pending = IdMap::<Inst, bool>::default();
        let mut pending: Vec<Inst> = f.all_insts().filter(|&inst| has_effect(f, inst)).collect();
        for &inst in &pending {
            demanded[inst] = Some(ApInt::all_ones(tracked_width(f, inst.into()).unwrap_or(1)));
            is_pending[inst] = true;
        }
        while let Some(user) = pending.pop() {
            is_pending[user] = false;
            let result = demanded[user].clone().expect("a live instruction");
            for (index, operand) in f.operands(user).iter().enumerate() {
                let Value::Inst(inst) = *operand else { continue };
                let wanted = of_operand(f, Use { user, index }, &result);
                let all = demanded[inst].as_ref().map_or(wanted.clone(), |old| old.or(&wanted));
                if demanded[inst].as_ref() != Some(&all) {
                    demanded[inst] = Some(all);
                    pending
                        .extend((!std::mem::replace(&mut is_pending[inst], true)).then_some(inst));
                }
            }
        }
        Self { demanded }
    }

    /// Whether no bit of it matters.
    pub fn is_dead(&self, inst: Inst) -> bool {
        self.demanded[inst].as_ref().is_none_or(ApInt::is_zero)
    }

    /// Of an integer that some effect depends on.
    pub fn bits(&self, f: FunctionView, inst: Inst) -> Option<&ApInt> {
        tracked_width(f, inst.into()).and(self.demanded[inst].as_ref())
    }

    /// Whether the user gives the same demanded bits whatever this operand is.
    pub fn is_use_dead(&self, f: FunctionView, found: Use) -> bool {
        self.demanded[found.user].as_ref().is_some_and(|it| of_operand(f, found, it).is_zero())
    }
}

fn has_effect(f: FunctionView, inst: Inst) -> bool {
    !f.module.effects(f.body, inst).is_removable()
}

fn tracked_width(f: FunctionView, value: Value) -> Option<u32> {
    let types = &f.module.types;
    types.int_width(types.scalar(f.type_of(value))).filter(|&width| width <= MAX_ANALYSED_WIDTH)
}

/// The bits of an operand that the `result` bits of its user depend on.
fn of_operand(f: FunctionView, found: Use, result: &ApInt) -> ApInt {
    let Some(width) = tracked_width(f, f.operands(found.user)[found.index]) else {
        return ApInt::all_ones(1);
    };
    match tracked_width(f, found.user.into()) {
        Some(_) if result.is_zero() => ApInt::zero(width),
        Some(_) => narrowed(f, found, result, width).unwrap_or_else(|| ApInt::all_ones(width)),
        None => ApInt::all_ones(width),
    }
}

fn narrowed(
    f: FunctionView,
    Use { user, index }: Use,
    result: &ApInt,
    width: u32,
) -> Option<ApInt> {
    use BinaryOp::{AShr, Add, And, LShr, Mul, Or, Shl, Sub, Xor};
    let (operands, flags) = (f.operands(user), f.flags(user));
    let with_sign_if = |bits: ApInt, holds: bool| bits.or(&high_bits(width, holds.into()));
    Some(match f.op(user) {
        Op::Binary(Add | Sub | Mul) => low_bits(width, width - result.leading_zeros()),
        Op::Binary(Shl) if index == 0 => {
            let amount = f.shift_amount(operands[1])?;
            let checked = match () {
                () if flags.contains(Flags::NSW) => amount + 1,
                () if flags.contains(Flags::NUW) => amount,
                () => 0,
            };
            result.lshr(amount).or(&high_bits(width, checked))
        }
        Op::Binary(op @ (LShr | AShr)) if index == 0 => {
            let amount = f.shift_amount(operands[1])?;
            let checked = low_bits(width, if flags.contains(Flags::EXACT) { amount } else { 0 });
            with_sign_if(
                result.shl(amount).or(&checked),
                op == AShr && result.leading_zeros() < amount,
            )
        }
        Op::Binary(op @ (And | Or)) => {
            let deciding = |index: usize| {
                let known = known_bits(f, operands[index]);
                if op == And { known.zeros } else { known.ones }
            };
            // Where both operands decide a bit, the second is kept.
            let ignored =
                if index == 0 { deciding(1) } else { deciding(0).and(&deciding(1).not()) };
            result.and(&ignored.not())
        }
        Op::Binary(Xor) | Op::Phi => result.clone(),
        Op::Select if index > 0 => result.clone(),
        Op::Cast(CastOp::Trunc | CastOp::ZExt) => result.resize(width),
        Op::Cast(CastOp::SExt) => {
            with_sign_if(result.resize(width), result.width() - result.leading_zeros() > width)
        }
        op => match f.called_intrinsic(op, operands)? {
            _ if f.module.call_sites[op.call_site()?].attributes != AttrList::default() => {
                return None;
            }
            (Intrinsic::Bswap, _) => {
                let mut bytes = result.to_le_bytes();
                bytes.reverse();
                ApInt::from_le_bytes(width, &bytes)
            }
            (Intrinsic::Fshl, &[_, _, amount]) if index < 3 => {
                let amount = f.shift_amount(amount).filter(|&amount| amount > 0)?;
                if index == 1 { result.lshr(amount) } else { result.shl(width - amount) }
            }
            _ => return None,
        },
    })
}
