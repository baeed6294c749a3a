//! What the rows of [`GenIsa`] do. Most come down to a built-in of OpenCL.

use irpad_ir::callee::opencl::Builtin;
use irpad_ir::callee::{GenIsa, Sign};
use irpad_ir::{Align, ApInt, BinaryOp, Flags, Intrinsic, Step, Type};

use super::collectives::{Action, Extent, OPERATIONS, Request, Scope, operand, operation};
use super::numbers::rounding;
use super::range::LOCAL_SPACE;
use super::runtime::SURFACE_SPACE;
use crate::bytes::width;
use crate::host::Host;
use crate::host::arguments::misdeclared;
use crate::machine::floats::{from_f64, fused_rounding};
use crate::machine::{Application, Machine};
use crate::stop::Outcome;
use crate::{Call, Pointer, Reply, Val};

/// By the number that the atomic intrinsics take, each with whether it is signed.
#[rustfmt::skip]
const ATOMICS: [(&str, bool); 20] = [
    ("add", true), ("sub", true), ("inc", true), ("dec", true), ("", true), ("", true),
    ("xchg", true), ("", true), ("and", true), ("or", true), ("xor", true),
    ("min", true), ("max", true), ("max", false), ("min", false),
    ("max", true), ("min", true), ("", true), ("add", true), ("sub", true),
];

impl Host<'_> {
    pub(super) fn gen_isa_call(
        &mut self,
        machine: &mut Machine,
        (row, symbol): (GenIsa, &str),
        call: &Call,
    ) -> Outcome<Option<Reply>> {
        let (module, item) = (machine.module, self.work_item.unwrap_or_default());
        let mut words = symbol.split(['.', '_']);
        let mode = words.clone().find(|it| rounding(it).is_some());
        let mut like = |name: &str, is_signed, call: &Call| {
            self.named_call(machine, Builtin { name, is_mangled: true, is_signed }, call)
        };
        let value = match row {
            GenIsa::Like(name, sign) => return like(name, sign == Sign::Signed, call),
            GenIsa::Convert(sign) => {
                let to = if sign == Sign::Signed { "int" } else { "uint" };
                let name =
                    mode.into_iter().fold(format!("convert_{to}"), |name, mode| name + "_" + mode);
                return like(&name, sign == Sign::Signed, call);
            }
            GenIsa::NamedAtomic => {
                let operation = words.find(|&it| it == "atomic").and(words.next());
                let is_signed = !words.next_back().is_some_and(|ty| ty.starts_with('u'));
                return like(&format!("atomic_{}", operation.unwrap_or_default()), is_signed, call);
            }
            GenIsa::Atomic { has_offset, compares } => {
                let (surface, ty) = (call.pointer(0)?, call.argument(0)?.1);
                let address = match module.types.address_space(ty) {
                    _ if !has_offset => call.pointer(1)?,
                    Some(SURFACE_SPACE..) => surface.offset(call.number(1)?),
                    // In local memory the offset is the address. The pointer may be a variable
                    // that has been lowered to one, and is no longer used.
                    Some(LOCAL_SPACE) if call.number(1)? != surface.address & 0xffff_ffff => {
                        Pointer::new(None, call.number(1)?)
                    }
                    _ => surface,
                };
                let (operation, is_signed) = match compares {
                    true => ("cmpxchg", true),
                    false => ATOMICS.get(call.number(3)? as usize).copied().unwrap_or_default(),
                };
                let operands = (2..3 + usize::from(compares)).map(|index| operand(call, index));
                let arguments = [Ok(Val::Pointer(address))].into_iter().chain(operands);
                let arguments = &arguments.collect::<Outcome<Vec<_>>>()?[..];
                let argument_types = &[ty, call.result_type, call.result_type][..arguments.len()];
                let call = Call { arguments, argument_types, ..*call };
                return like(&format!("atomic_{operation}"), is_signed, &call);
            }
            GenIsa::NamedReduce
            | GenIsa::NamedScan
            | GenIsa::WaveAll
            | GenIsa::WaveClustered
            | GenIsa::WavePrefix => {
                let request = wave_fold(row, words.find_map(operation), call)?;
                return request.map(|it| self.join(machine, it)).transpose();
            }
            GenIsa::WaveInverseBallot => {
                Val::bool(call.number(0)?.unbounded_shr(item.lane() as u32) & 1 == 1)
            }
            GenIsa::LocalId(axis) => call.giving(module, item.local_id[axis] as i64),
            GenIsa::LocalPool => match self.device.local_pool {
                Some(pool) => Val::Pointer(pool),
                None => return Ok(None),
            },
            GenIsa::BufferPtr => {
                // The second argument is the kind of surface, and 1 is a buffer.
                let space = call.number(0)?.saturating_add(SURFACE_SPACE.into());
                let window = machine.windows.iter().find(|it| u64::from(it.space) == space);
                let Some(window) = window.filter(|_| call.number(1) == Ok(1)) else {
                    return Ok(None);
                };
                Val::Pointer(window.start)
            }
            GenIsa::Memcpy => {
                let to = machine.address(call.argument(0)?.0, Align::ONE)?;
                let from = machine.address(call.argument(1)?.0, Align::ONE)?;
                machine.copy(to, from, call.number(2)?, false).map(|()| Val::void())?
            }
            GenIsa::Pair(op) => {
                let (lhs, rhs) = (machine.joined(call, 0)?, machine.joined(call, 2)?);
                let whole = machine.binary(op, Flags::empty(), &lhs, &rhs)?;
                return machine.halves(call, &whole).map(|it| Some(Reply::Return(it)));
            }
            GenIsa::PtrToPair => {
                let pointer = call.argument(0)?.0;
                pointer.objects().for_each(|object| machine.expose(object));
                let address = match pointer {
                    Val::Pointer(pointer) => Val::int(64, pointer.address),
                    _ => Val::Poison,
                };
                return machine.halves(call, &address).map(|it| Some(Reply::Return(it)));
            }
            GenIsa::PairToPtr => match machine.joined(call, 0)? {
                Val::Bits(address) => Val::Pointer(Pointer::new(None, address.low_word())),
                _ => Val::Poison,
            },
            GenIsa::Saturate => {
                let (ty, value) = (call.result_type, operand(call, 0)?);
                let kind = module.types.float_kind(ty).map_or_else(misdeclared, Ok)?;
                let [zero, one] = [0.0, 1.0].map(|it| Val::Bits(from_f64(kind, it)));
                let above = machine.combine(Step::Call(Intrinsic::Maxnum), ty, &value, &zero)?;
                machine.combine(Step::Call(Intrinsic::Minnum), ty, &above, &one)?
            }
            GenIsa::BitReverse => {
                let (result, arguments) = (call.result_type, &[operand(call, 0)?]);
                module.types.int_width(result).map_or_else(misdeclared, Ok)?;
                let (intrinsic, flags) = (Intrinsic::Bitreverse, Flags::empty());
                let reversal = Application { intrinsic, flags, arguments, first: result, result };
                machine.apply(reversal)?.expect("a known intrinsic")
            }
            GenIsa::Rounded(op) => {
                let count = if op.is_some() { 2 } else { 3 };
                machine.require_numbers(call, count, count)?;
                let kind = machine.float_kind_of(call.argument_types[0])?;
                let round = mode.and_then(rounding).expect("a row's name has its rounding");
                let (one, zero) = (from_f64(kind, 1.0), from_f64(kind, -0.0));
                machine.each_lane(call.arguments, &mut |machine, lanes| {
                    let Some(x) = machine.integers(lanes)? else { return Ok(Val::Poison) };
                    let operands = match op {
                        Some(BinaryOp::FAdd) => [&x[0], &one, &x[1]],
                        Some(_) => [&x[0], &x[1], &zero],
                        None => [&x[0], &x[1], &x[2]],
                    };
                    Ok(Val::Bits(machine.noting_nan(kind, fused_rounding(kind, operands, round))))
                })?
            }
        };
        call.checked(module, value).map(|value| Some(Reply::Return(value)))
    }
}

/// `named` is the operation if the function's name has it.
fn wave_fold(row: GenIsa, named: Option<Step>, call: &Call) -> Outcome<Option<Request>> {
    let numbered = || Some(OPERATIONS.get(call.number(1).ok()? as usize)?.1);
    let (step, extent) = match row {
        GenIsa::NamedReduce => (named, Extent::All),
        GenIsa::NamedScan => (named, Extent::Exclusive),
        GenIsa::WaveClustered => (numbered(), Extent::Cluster(call.number(2)?)),
        GenIsa::WavePrefix if call.number(2)? == 0 => (numbered(), Extent::Exclusive),
        GenIsa::WavePrefix => (numbered(), Extent::Inclusive),
        _ => (numbered(), Extent::All),
    };
    let takes_part = row != GenIsa::WavePrefix || call.number(3)? != 0;
    let value = Some(operand(call, 0)?).filter(|_| takes_part);
    Ok(step.map(|step| Request::new(Scope::SubGroup, call, Action::Fold(step, extent, value))))
}

impl Machine<'_> {
    /// The `i64` whose low half is the argument at `index`, and whose high half is the next.
    fn joined(&mut self, call: &Call, index: usize) -> Outcome<Val> {
        if call.argument(index)?.1 != Type::I32 || call.argument(index + 1)?.1 != Type::I32 {
            return misdeclared();
        }
        let halves = self.integers(&call.arguments[index..index + 2])?;
        Ok(halves.map_or(Val::Poison, |it| Val::int(64, it[1].low_word() << 32 | it[0].low_word())))
    }

    fn halves(&mut self, call: &Call, whole: &Val) -> Outcome<Val> {
        if self.module.types.fields(call.result_type) != Some(&[Type::I32; 2]) {
            return misdeclared();
        }
        let (bits, half) = (self.settle(whole), width(self.module, Type::I32));
        let part = |bits: &ApInt, shift| Val::Bits(bits.lshr(shift).resize(half));
        Ok([0, half]
            .into_iter()
            .map(|at| bits.as_ref().map_or(Val::Poison, |it| part(it, at)))
            .collect())
    }
}
