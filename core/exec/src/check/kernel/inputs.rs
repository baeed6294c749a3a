//! The sizes and the arguments of launches.

use irpad_ir::attributes::{AttrKind, Position};
use irpad_ir::{ApInt, CastOp, FloatKind, Op, Type, Value};

use super::{explicit_params, is_from_igc};
use crate::bytes::{encode, filled, width};
use crate::check::pair::{Pair, Side};
use crate::check::random::{Numbers, Random};
use crate::host::{Given, LOCAL_SPACE, SUB_GROUP_SIZE, Schedule};
use crate::machine::floats::{class_mask, float_class, from_f64};
use crate::stop::{Outcome, unsupported};
use crate::{Byte, Pointer, Range, Val};

/// The local size and the number of groups of one launch after another. With one work-item there
/// is no race, whatever the kernel expects of its sizes.
const SHAPES: [([u32; 3], [u32; 3]); 7] = [
    ([8, 1, 1], [2, 1, 1]),
    ([32, 1, 1], [1, 1, 1]),
    ([1, 1, 1], [1, 1, 1]),
    ([16, 1, 1], [3, 1, 1]),
    ([4, 2, 1], [2, 2, 1]),
    ([4, 1, 1], [1, 1, 1]),
    ([2, 2, 2], [1, 2, 2]),
];
/// It has more sub-groups than a sub-group has lanes, for which work-group functions have other code.
const LARGE_GROUP: u32 = SUB_GROUP_SIZE * (SUB_GROUP_SIZE + 1);
const FIRST_BYTES: u64 = 5 << 8;
const MAX_BYTES: u64 = 1 << 17;

#[derive(Clone)]
pub struct Input {
    pub schedule: Schedule,
    pub arguments: Vec<Given>,
    /// Its floats are small multiples of 1/8, on which most arithmetic is exact in any order.
    pub is_tame: bool,
}

pub struct Inputs<'a> {
    pair: &'a Pair<'a>,
    /// For each parameter that is a buffer, the type of its elements and how many bytes it has.
    pub buffers: Vec<Option<(Type, u64)>>,
    constants: Vec<ApInt>,
}

impl<'a> Inputs<'a> {
    pub fn new(pair: &'a Pair<'a>) -> Self {
        let (side, module) = (&pair.source, pair.source.module);
        let buffer = |(index, &ty): (usize, &Type)| {
            module.types.address_space(ty)?;
            let by_value = match side.attributes.get(Position::Param(index), AttrKind::ByVal) {
                Some(irpad_ir::attributes::Payload::Type(held)) => Some(held),
                _ => None,
            };
            let element = by_value.unwrap_or_else(|| element_type(side, index));
            Some((element, if by_value.is_some() { 1 } else { FIRST_BYTES }))
        };
        let buffers = explicit_params(side).iter().enumerate().map(buffer).collect();
        let constants = [&side.summary.constants[..], &pair.target.summary.constants].concat();
        Self { pair, buffers, constants }
    }

    /// Makes a buffer reach this offset in later launches, if it is a likely one.
    pub fn grow(&mut self, index: usize, offset: u64) {
        if let Some((_, size)) = self.buffers[index].as_mut().filter(|_| offset < MAX_BYTES) {
            *size = (4 * *size).max(2 * offset).min(MAX_BYTES);
        }
    }

    pub fn nth(&self, number: u64, is_large: bool) -> Outcome<Input> {
        let (module, schedule) = (self.pair.source.module, self.schedule(number, is_large));
        let mut numbers = [number % 4 != 3, number % 3 == 1].map(|is_modest| {
            let random = Random::from_words([number, is_modest.into()]);
            Numbers::new(random, &self.constants, is_modest)
        });
        let (is_tame, is_igc) = (number % 5 < 3, is_from_igc(self.pair));
        let mut arguments = Vec::new();
        for (&ty, buffer) in explicit_params(&self.pair.source).iter().zip(&self.buffers) {
            let numbers = &mut numbers[usize::from(buffer.is_some())];
            let mut scalar = |ty| match module.types.float_kind(ty) {
                _ if module.types.address_space(ty).is_some() => Val::Pointer(Pointer::NULL),
                Some(kind) if is_tame => Val::Bits(tame(kind, &mut numbers.random)),
                // Gen may flush subnormals, and IGC does not keep the sign of a zero.
                Some(kind) => Val::Bits(match numbers.scalar(module, ty) {
                    bits if is_igc && float_class(kind, &bits) & class_mask("zero sub") != 0 => {
                        tame(kind, &mut numbers.random)
                    }
                    bits => bits,
                }),
                // A scalar is often a bound on the ids.
                None if buffer.is_none() && numbers.random.one_in(4) => {
                    Val::int(width(module, ty), schedule.range.global_size[0].into())
                }
                None => Val::Bits(numbers.scalar(module, ty)),
            };
            let Some((element, size)) = *buffer else {
                arguments.push(Given::Value(filled(module, ty, &mut scalar)?));
                continue;
            };
            let Some(stride @ 1..=MAX_BYTES) = module.alloc_size(element) else {
                return unsupported(format!("a buffer of '{}'", module.type_text(element)));
            };
            let mut bytes = vec![Byte::UNDEF; size.next_multiple_of(stride) as usize];
            if module.types.address_space(ty) != Some(LOCAL_SPACE) {
                let stored = module.store_size(element).unwrap_or(0) as usize;
                for place in bytes.chunks_mut(stride as usize) {
                    let value = filled(module, element, &mut scalar)?;
                    encode(module, element, &value, &mut place[..stored])?;
                }
            }
            arguments.push(Given::Buffer(bytes));
        }
        Ok(Input { schedule, arguments, is_tame })
    }

    fn schedule(&self, number: u64, is_large: bool) -> Schedule {
        let sides = [&self.pair.source, &self.pair.target];
        let required = sides.iter().find_map(|it| it.module.required_local_size(it.function));
        let lanes = sides.iter().find_map(|it| it.module.required_sub_group_size(it.function));
        let (local_size, groups) = match is_large {
            true => ([LARGE_GROUP, 1, 1], [1; 3]),
            false => SHAPES[number as usize % SHAPES.len()],
        };
        let local_size = required.unwrap_or(local_size);
        let global_size = [0, 1, 2].map(|axis| local_size[axis].saturating_mul(groups[axis]));
        let dimensions = 1 + global_size.iter().rposition(|&it| it > 1).unwrap_or(0) as u32;
        Schedule {
            range: Range { dimensions, global_size, local_size },
            sub_group_size: lanes.unwrap_or(SUB_GROUP_SIZE),
            is_reversed: false,
        }
    }
}

fn tame(kind: FloatKind, random: &mut Random) -> ApInt {
    let eighths = 1 + random.below(64);
    from_f64(kind, eighths as f64 / if random.one_in(3) { -8.0 } else { 8.0 })
}

/// The pointee, or else the type of the first access that is found. Of a vector, its lanes'.
fn element_type(side: &Side, index: usize) -> Type {
    let (module, body) = (side.module, side.module.body(side.function).expect("a defined kernel"));
    let accessed = || {
        let mut pointers = vec![Value::Param(index as u32)];
        for inst in body.all_insts() {
            match (body.op(inst), body.operands(inst)) {
                (Op::Load(_), [address]) if pointers.contains(address) => {
                    return Some(body.ty(inst));
                }
                (Op::Store(_), [value, address]) if pointers.contains(address) => {
                    return Some(module.type_of(body, *value));
                }
                (Op::Gep { .. } | Op::Cast(CastOp::AddrSpaceCast), [base, ..])
                    if pointers.contains(base) =>
                {
                    pointers.push(inst.into())
                }
                _ => {}
            }
        }
        None
    };
    let element = module.types.pointee(side.params()[index]).or_else(accessed);
    module.types.scalar(element.unwrap_or(Type::I32))
}
