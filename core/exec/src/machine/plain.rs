//! A short cut for what most programs mostly do: integers of up to 64 bits and pointers, all
//! defined, and kept in machine words.
//!
//! It only ever agrees with the general path or declines. Whatever is poison, undefined or unusual
//! is left to that.

use irpad_ir::{BinaryOp, Block, CastOp, Flags, Id, InstData, IntPredicate, Op, Type, Value};

use super::{Frame, Machine};
use crate::stop::Outcome;
use crate::{Pointer, Val};

/// The bits are zero beyond the width.
#[derive(Clone, Copy)]
pub(super) struct Word {
    width: u32,
    bits: u64,
}

#[derive(Clone, Copy)]
pub(super) enum Plain {
    Word(Word),
    Pointer(Pointer),
}

impl Machine<'_> {
    /// Runs the frame up to the first instruction that needs the general path.
    pub(super) fn run_plain(&mut self, frame: &mut Frame, phis: &mut Vec<Plain>) -> Outcome<()> {
        let body = frame.body;
        while self.steps_left > 0 {
            let inst = frame.inst;
            let (data, operands) = (body.data(inst), body.operands(inst));
            match (data.op, operands) {
                (Op::Br, _) if self.plain_branch(frame, operands, phis).is_some() => continue,
                (Op::Store(access), &[value, address]) => {
                    let (Some(plain), Some(address)) =
                        (self.plain(frame, value), self.plain(frame, address))
                    else {
                        break;
                    };
                    (self.steps_left, self.running) =
                        (self.steps_left - 1, Some((frame.function, inst)));
                    self.store(
                        self.module.type_of(body, value),
                        &plain.into(),
                        &address.into(),
                        access,
                    )?;
                }
                (Op::Load(access), &[address]) => {
                    let Some(address) = self.plain(frame, address) else { break };
                    (self.steps_left, self.running) =
                        (self.steps_left - 1, Some((frame.function, inst)));
                    let value = self.load(data.ty, &address.into(), access)?;
                    frame.values[inst.index()] = self.with_metadata(body, inst, value)?;
                }
                _ => {
                    let Some(result) = self.plain_result(frame, data, operands) else { break };
                    self.steps_left -= 1;
                    frame.values[inst.index()] = result.into();
                }
            }
            frame.inst = body.following(inst).next().expect("a terminator");
        }
        Ok(())
    }

    /// A constant has a value only once the general path has needed it.
    #[inline(always)]
    fn plain(&self, frame: &Frame, operand: Value) -> Option<Plain> {
        let value = match operand {
            Value::Inst(inst) => &frame.values[inst.index()],
            Value::Param(index) => &frame.arguments[index as usize],
            Value::Const(constant) => self.constants[constant].as_ref()?,
            _ => return None,
        };
        match value {
            Val::Bits(bits) if bits.width() <= 64 => {
                Some(Plain::Word(Word { width: bits.width(), bits: bits.low_word() }))
            }
            Val::Pointer(pointer) => Some(Plain::Pointer(*pointer)),
            _ => None,
        }
    }

    #[inline(always)]
    fn word(&self, frame: &Frame, operand: Value) -> Option<Word> {
        if let Plain::Word(word) = self.plain(frame, operand)? { Some(word) } else { None }
    }

    #[inline(always)]
    fn plain_result(
        &self,
        frame: &Frame,
        InstData { op, flags, ty }: InstData,
        operands: &[Value],
    ) -> Option<Plain> {
        let word = |operand| self.word(frame, operand);
        match (op, operands) {
            (Op::Binary(op), &[lhs, rhs]) => {
                binary(op, flags, word(lhs)?, word(rhs)?).map(Plain::Word)
            }
            (Op::ICmp(predicate), &[lhs, rhs]) if flags.is_empty() => Some(Plain::Word(Word {
                width: 1,
                bits: compare(predicate, word(lhs)?, word(rhs)?).into(),
            })),
            (Op::Cast(op), &[value]) => {
                cast(op, flags, word(value)?, self.module.types.int_width(ty)?).map(Plain::Word)
            }
            (Op::Select, &[condition, if_true, if_false]) if flags.is_empty() => {
                self.plain(frame, if word(condition)?.bits == 0 { if_false } else { if_true })
            }
            (Op::Gep { source }, _) => {
                self.plain_gep(frame, source, flags, ty, operands).map(Plain::Pointer)
            }
            _ => None,
        }
    }

    /// No flag is broken by small steps that stay inside an object, but `nuw` by one downward.
    fn plain_gep(
        &self,
        frame: &Frame,
        source: Type,
        flags: Flags,
        ty: Type,
        operands: &[Value],
    ) -> Option<Pointer> {
        let module = self.module;
        let Plain::Pointer(mut pointer) = self.plain(frame, operands[0])? else { return None };
        let object = self.memory.object(pointer.object?).filter(|it| it.spans(pointer.address))?;
        if module.data_layout().index_bits(module.types.address_space(ty)?) != 64 {
            return None;
        }
        let mut reached = None;
        for &index in &operands[1..] {
            let index = self.word(frame, index)?.signed();
            let member =
                reached.map_or(Some(source), |outer| module.types.member(outer, index as u64))?;
            let offset = match reached.and_then(|outer| module.struct_layout(outer)) {
                Some(layout) => layout.offsets[index as usize] as i64,
                None if reached.is_some_and(|outer| module.types.is_vector(outer)) => return None,
                None => index.checked_mul(module.alloc_size(member)?.try_into().ok()?)?,
            };
            (pointer, reached) = (pointer.offset(offset as u64), Some(member));
            if !object.spans(pointer.address)
                || index < 0 && flags.contains(Flags::NUW)
                || module.types.is_vector(member)
            {
                return None;
            }
        }
        Some(pointer)
    }

    /// Changes nothing if it declines.
    #[inline(always)]
    fn plain_branch(
        &mut self,
        frame: &mut Frame,
        operands: &[Value],
        values: &mut Vec<Plain>,
    ) -> Option<()> {
        let body = frame.body;
        let target: Block = match *operands {
            [condition, if_true, if_false] => {
                if self.word(frame, condition)?.bits == 0 {
                    if_false
                } else {
                    if_true
                }
            }
            _ => operands[0],
        }
        .as_block()?;
        let mut steps = 1;
        values.clear();
        for phi in body.phis(target) {
            let entries = body.operands(phi);
            let place =
                entries.chunks_exact(2).position(|entry| entry[1] == Value::Block(frame.block))?;
            steps += 1 + place as u64 / 16;
            values.push(
                self.plain(frame, entries[2 * place]).filter(|_| body.flags(phi).is_empty())?,
            );
        }
        self.steps_left = self.steps_left.checked_sub(steps)?;
        let mut insts = body.insts(target);
        for (&value, phi) in values.iter().zip(&mut insts) {
            frame.values[phi.index()] = value.into();
        }
        (frame.block, frame.inst) = (target, insts.next().expect("a terminator"));
        Some(())
    }
}

impl Word {
    #[inline(always)]
    fn new(width: u32, bits: u64) -> Self {
        Self { width, bits: bits & (u64::MAX >> (64 - width)) }
    }

    #[inline(always)]
    fn signed(self) -> i64 {
        (self.bits << (64 - self.width)) as i64 >> (64 - self.width)
    }
}

impl From<Plain> for Val {
    #[inline(always)]
    fn from(plain: Plain) -> Self {
        match plain {
            Plain::Word(Word { width, bits }) => Self::int(width.min(64), bits),
            Plain::Pointer(pointer) => Self::Pointer(pointer),
        }
    }
}

#[inline(always)]
fn binary(op: BinaryOp, flags: Flags, lhs: Word, rhs: Word) -> Option<Word> {
    let (a, b) = (lhs.bits, rhs.bits);
    let amount = || (b < lhs.width.into()).then_some(b as u32);
    let signed_divisor = || Some(rhs.signed()).filter(|&divisor| divisor != -1);
    let bits = match op {
        BinaryOp::Add => a.wrapping_add(b),
        BinaryOp::Sub => a.wrapping_sub(b),
        BinaryOp::Mul => a.wrapping_mul(b),
        BinaryOp::UDiv => a.checked_div(b)?,
        BinaryOp::URem => a.checked_rem(b)?,
        BinaryOp::SDiv => lhs.signed().checked_div(signed_divisor()?)? as u64,
        BinaryOp::SRem => lhs.signed().checked_rem(signed_divisor()?)? as u64,
        BinaryOp::Shl => a << amount()?,
        BinaryOp::LShr => a >> amount()?,
        BinaryOp::AShr => (lhs.signed() >> amount()?) as u64,
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        _ => return None,
    };
    let result = Word::new(lhs.width, bits);
    if flags.is_empty() {
        return Some(result);
    }
    let (x, y) = (lhs.signed(), rhs.signed());
    let (unsigned, signed) = match op {
        BinaryOp::Add => (a.checked_add(b), x.checked_add(y)),
        BinaryOp::Sub => (a.checked_sub(b), x.checked_sub(y)),
        BinaryOp::Mul => (a.checked_mul(b), x.checked_mul(y)),
        BinaryOp::Shl if b < 63 => (a.checked_mul(1 << b), x.checked_mul(1 << b)),
        BinaryOp::Or if a & b == 0 => return Some(result),
        _ => return None,
    };
    keeping_wrap_flags(flags, result, unsigned, signed)
}

#[inline(always)]
fn cast(op: CastOp, flags: Flags, value: Word, width: u32) -> Option<Word> {
    let bits = match op {
        _ if width > 64 || flags.contains(Flags::NNEG) && value.signed() < 0 => return None,
        CastOp::Trunc | CastOp::ZExt => value.bits,
        CastOp::SExt => value.signed() as u64,
        _ => return None,
    };
    keeping_wrap_flags(flags, Word::new(width, bits), Some(value.bits), Some(value.signed()))
}

/// `result`, if it is the exact one in each sense that the flags ask for.
#[inline(always)]
fn keeping_wrap_flags(
    flags: Flags,
    result: Word,
    unsigned: Option<u64>,
    signed: Option<i64>,
) -> Option<Word> {
    let wraps = flags.contains(Flags::NUW) && unsigned != Some(result.bits)
        || flags.contains(Flags::NSW) && signed != Some(result.signed());
    (!wraps).then_some(result)
}

#[inline(always)]
fn compare(predicate: IntPredicate, lhs: Word, rhs: Word) -> bool {
    match predicate {
        IntPredicate::Eq => lhs.bits == rhs.bits,
        IntPredicate::Ne => lhs.bits != rhs.bits,
        IntPredicate::Ugt => lhs.bits > rhs.bits,
        IntPredicate::Uge => lhs.bits >= rhs.bits,
        IntPredicate::Ult => lhs.bits < rhs.bits,
        IntPredicate::Ule => lhs.bits <= rhs.bits,
        IntPredicate::Sgt => lhs.signed() > rhs.signed(),
        IntPredicate::Sge => lhs.signed() >= rhs.signed(),
        IntPredicate::Slt => lhs.signed() < rhs.signed(),
        IntPredicate::Sle => lhs.signed() <= rhs.signed(),
    }
}

#[cfg(test)]
mod tests {
    use irpad_ir::BinaryOp::*;
    use irpad_ir::IntPredicate::*;
    use irpad_ir::{Dialect, Module};

    use super::*;
    use crate::machine::Limits;

    #[test]
    fn agrees_with_the_general_path() {
        let module = Module::new(Dialect::NEWEST);
        let mut machine = Machine::new(&module, Limits { steps: 0, bytes: 0 });
        let val = |word| Val::from(Plain::Word(word));
        let flag_sets =
            [Flags::empty(), Flags::NUW, Flags::NSW, Flags::EXACT, Flags::DISJOINT, Flags::NNEG];
        let mut taken = 0;
        for width in [1, 2, 4, 32, 63, 64] {
            let near = |edge: u64| {
                (0..8).map(move |step| Word::new(width, edge.wrapping_add(step).wrapping_sub(4)))
            };
            let words: Vec<_> =
                [0, 62, 1 << (width / 2), 1 << (width - 1)].into_iter().flat_map(near).collect();
            for (&a, &b) in words.iter().flat_map(|a| words.iter().map(move |b| (a, b))) {
                for predicate in [Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle] {
                    let general = machine.compare(predicate, Flags::empty(), &val(a), &val(b));
                    assert_eq!(general, Val::bool(compare(predicate, a, b)));
                }
                for op in [Add, Sub, Mul, UDiv, URem, SDiv, SRem, Shl, LShr, AShr, And, Or, Xor] {
                    for flags in
                        flag_sets.map(|flags| flags & Flags::allowed_on(Op::Binary(op), 22))
                    {
                        let Some(result) = binary(op, flags, a, b) else { continue };
                        assert_eq!(machine.binary(op, flags, &val(a), &val(b)), Ok(val(result)));
                        taken += 1;
                    }
                }
            }
            for (op, to) in
                [(CastOp::Trunc, width.div_ceil(2)), (CastOp::ZExt, 64), (CastOp::SExt, 64)]
            {
                for flags in flag_sets.map(|flags| flags & Flags::allowed_on(Op::Cast(op), 22)) {
                    for &word in &words {
                        let general = machine.resize(op, flags, &val(word), to);
                        assert_eq!(general, cast(op, flags, word, to).map_or(Val::Poison, val));
                    }
                }
            }
        }
        assert!(taken > 100_000);
    }
}
