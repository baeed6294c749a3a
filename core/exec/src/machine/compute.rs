//! The operations that only compute. Instructions and constant expressions share them.

use irpad_ir::{ApInt, CastOp, Flags, InstData, Op, Type};

use super::Machine;
use crate::bytes::{decode, encode, width};
use crate::stop::Outcome;
use crate::world::Choice;
use crate::{Byte, Pointer, Val};

impl Machine<'_> {
    /// `first` is the type of the first operand.
    #[inline]
    pub fn compute(
        &mut self,
        InstData { op, flags, ty }: InstData,
        first: Type,
        operands: &[Val],
    ) -> Outcome<Val> {
        let types = &self.module.types;
        match (op, operands) {
            (Op::Binary(op), [lhs, rhs]) if !op.is_float() => self
                .lanewise([lhs, rhs], &|machine, [lhs, rhs]| machine.binary(op, flags, lhs, rhs)),
            (Op::ICmp(predicate), [lhs, rhs])
                if (predicate.is_signed() || !flags.is_empty())
                    && types.address_space(types.scalar(first)).is_some() =>
            {
                // The sign of an address is the top bit of its own width.
                let bits = width(self.module, types.scalar(first)).min(64);
                let extended = |value: &Val| match value {
                    Val::Pointer(pointer) => {
                        let address =
                            ApInt::new(bits, pointer.address).resize_signed(64).low_word();
                        Val::Pointer(Pointer { address, ..*pointer })
                    }
                    other => other.clone(),
                };
                self.lanewise([lhs, rhs], &|machine, [lhs, rhs]| {
                    Ok(machine.compare(predicate, flags, &extended(lhs), &extended(rhs)))
                })
            }
            (Op::ICmp(predicate), [lhs, rhs]) => self
                .lanewise([lhs, rhs], &|machine, [lhs, rhs]| {
                    Ok(machine.compare(predicate, flags, lhs, rhs))
                }),
            (Op::Binary(_) | Op::FCmp(_), [lhs, rhs]) => self
                .lanewise([lhs, rhs], &|machine, lanes| {
                    machine.float(op, flags, types.scalar(first), &lanes)
                }),
            (Op::FNeg, [value]) => self.lanewise([value], &|machine, lanes| {
                machine.float(op, flags, types.scalar(first), &lanes)
            }),
            (Op::Cast(CastOp::Bitcast), [value]) => self.bitcast(first, ty, value),
            (Op::Cast(op), [value]) => {
                let (from, to) = (types.scalar(first), types.scalar(ty));
                self.lanewise([value], &|machine, [lane]| machine.cast(op, flags, from, to, lane))
            }
            (Op::Select, [condition, if_true, if_false]) => {
                let chosen = match condition {
                    Val::List(_) => self
                        .lanewise([condition, if_true, if_false], &|machine, [c, t, f]| {
                            Ok(machine.select(c, t, f))
                        })?,
                    _ => self.select(condition, if_true, if_false),
                };
                Ok(self.with_float_flags(flags, ty, chosen))
            }
            (Op::Gep { source }, _) if !types.is_vector(ty) => {
                self.gep(source, flags, ty, operands)
            }
            (Op::Gep { source }, _) => {
                let lanes = operands.iter().map(|operand| operand.lanes().len()).max().unwrap_or(1);
                let lane = |index: usize| {
                    let own: Vec<Val> = operands
                        .iter()
                        .map(|all| all.lanes()[index % all.lanes().len()].clone())
                        .collect();
                    self.gep(source, flags, types.scalar(ty), &own)
                };
                (0..lanes).map(lane).collect()
            }
            (Op::Freeze, [value]) => Ok(self.freeze(ty, value)),
            _ => self.rearrange(op, ty, operands),
        }
    }

    /// Applies `scalar` to scalars, or to each lane of vectors.
    #[inline]
    pub fn lanewise<const N: usize>(
        &mut self,
        operands: [&Val; N],
        scalar: &impl Fn(&mut Self, [&Val; N]) -> Outcome<Val>,
    ) -> Outcome<Val> {
        let Val::List(lanes) = operands[0] else { return scalar(self, operands) };
        self.spend(lanes.len() as u64)?;
        (0..lanes.len()).map(|lane| scalar(self, operands.map(|all| &all.lanes()[lane]))).collect()
    }

    /// The bits of a scalar, with a choice made for any that are undef; `None` for poison.
    #[inline]
    pub fn settle(&mut self, value: &Val) -> Option<ApInt> {
        match value {
            Val::Bits(bits) => Some(bits.clone()),
            Val::Undef(partial) => {
                Some(self.choices.choose(Choice::Undef, &partial.undef).or(&partial.bits))
            }
            _ => None,
        }
    }

    fn select(&mut self, condition: &Val, if_true: &Val, if_false: &Val) -> Val {
        match self.settle(condition) {
            Some(bit) => if bit.is_zero() { if_false } else { if_true }.clone(),
            None => poison_like(if_true),
        }
    }

    fn freeze(&mut self, ty: Type, value: &Val) -> Val {
        let types = &self.module.types;
        let bits = match value {
            Val::List(members) => {
                let member =
                    |(value, index)| self.freeze(types.member(ty, index).unwrap_or(ty), value);
                return members.iter().zip(0..).map(member).collect();
            }
            Val::Poison => {
                self.choices.choose(Choice::Freeze, &ApInt::all_ones(width(self.module, ty)))
            }
            Val::Undef(partial) => {
                self.choices.choose(Choice::Freeze, &partial.undef).or(&partial.bits)
            }
            defined => return defined.clone(),
        };
        match types.address_space(ty) {
            Some(_) => Val::Pointer(Pointer::new(None, bits.low_word())),
            None => Val::Bits(bits),
        }
    }

    /// As if the value were stored as one type and loaded as the other.
    fn bitcast(&mut self, from: Type, to: Type, value: &Val) -> Outcome<Val> {
        let types = &self.module.types;
        if !types.is_vector(from) && !types.is_vector(to) {
            return Ok(value.clone());
        }
        let size = self.module.store_size(from).unwrap_or(0);
        self.spend(size)?;
        let mut bytes = vec![Byte::UNDEF; size as usize];
        encode(self.module, from, value, &mut bytes)?;
        decode(self.module, to, &bytes)
    }

    fn cast(
        &mut self,
        op: CastOp,
        flags: Flags,
        from: Type,
        to: Type,
        value: &Val,
    ) -> Outcome<Val> {
        let width = width(self.module, to);
        Ok(match (op, value) {
            (_, Val::Poison) => Val::Poison,
            (CastOp::Trunc | CastOp::ZExt | CastOp::SExt, _) => {
                self.resize(op, flags, value, width)
            }
            (CastOp::AddrSpaceCast, Val::Pointer(pointer)) => {
                // The target may give it other bits, as AMDGPU does for null.
                if pointer.object.is_none() {
                    self.choices.note(Choice::Address);
                }
                Val::Pointer(self.through_window(*pointer))
            }
            (CastOp::PtrToInt | CastOp::PtrToAddr, Val::Pointer(pointer)) => {
                pointer.object.into_iter().for_each(|object| self.expose(object));
                Val::int(width, pointer.address)
            }
            (CastOp::IntToPtr, Val::Bits(bits)) => {
                Val::Pointer(Pointer::new(None, bits.resize(width).low_word()))
            }
            (
                CastOp::AddrSpaceCast | CastOp::PtrToInt | CastOp::PtrToAddr | CastOp::IntToPtr,
                _,
            ) => self.resize(CastOp::ZExt, Flags::empty(), value, width),
            _ => return self.float_cast(op, flags, from, to, value),
        })
    }

    /// Takes vectors and aggregates apart, and puts them together.
    fn rearrange(&mut self, op: Op, ty: Type, operands: &[Val]) -> Outcome<Val> {
        let lanes = operands[0].lanes();
        self.spend(lanes.len() as u64 / 4)?;
        let mut lane_at =
            |index: &Val| self.settle(index)?.to_u64().filter(|&lane| lane < lanes.len() as u64);
        Ok(match (op, operands) {
            (Op::ExtractElement, [_, index]) => {
                lane_at(index).map_or(Val::Poison, |lane| lanes[lane as usize].clone())
            }
            (Op::InsertElement, [vector, element, index]) => lane_at(index).map_or_else(
                || poison_like(vector),
                |lane| replaced(vector, &[lane as u32], element),
            ),
            (Op::ShuffleVector, [_, second, mask]) => {
                let pick = |index: &Val| match index {
                    Val::Bits(index) => {
                        let index = index.low_word() as usize;
                        lanes
                            .get(index)
                            .unwrap_or_else(|| &second.lanes()[index - lanes.len()])
                            .clone()
                    }
                    _ if self.shuffles_undef => {
                        Val::undef(width(self.module, self.module.types.scalar(ty)))
                    }
                    _ => Val::Poison,
                };
                mask.lanes().iter().map(pick).collect()
            }
            (Op::ExtractValue(path), [whole]) => self.module.paths[path]
                .iter()
                .fold(whole, |whole, &index| &whole.lanes()[index as usize])
                .clone(),
            (Op::InsertValue(path), [whole, member]) => {
                replaced(whole, &self.module.paths[path], member)
            }
            _ => unreachable!("the verifier has checked the operands"),
        })
    }
}

fn replaced(whole: &Val, path: &[u32], member: &Val) -> Val {
    let Some((&place, rest)) = path.split_first() else { return member.clone() };
    let new = |(old, index): (&Val, u32)| {
        if index == place { replaced(old, rest, member) } else { old.clone() }
    };
    whole.lanes().iter().zip(0..).map(new).collect()
}

pub fn poison_like(value: &Val) -> Val {
    if let Val::List(members) = value {
        members.iter().map(poison_like).collect()
    } else {
        Val::Poison
    }
}
