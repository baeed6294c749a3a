//! The built-in functions that read and write memory: atomics, `vload` and `vstore`.

use irpad_ir::callee::opencl::Builtin;
use irpad_ir::{Access, ApInt, FloatKind, RmwOp, Type};
use irpad_semantics::softfloat::Round::NearestTiesToEven;

use super::numbers::rounding;
use crate::Val;
use crate::bytes::{filled, has_members, width};
use crate::host::arguments::misdeclared;
use crate::machine::Machine;
use crate::machine::floats::convert_rounding;
use crate::stop::{Outcome, undefined};
use crate::world::Call;

impl Machine<'_> {
    /// OpenCL's names are in lower case. SPIR-V's are not, and have their operands last.
    pub(super) fn atomic(&mut self, builtin: Builtin, call: &Call) -> Outcome<Option<Val>> {
        let Builtin { name, is_signed, .. } = builtin;
        let prefixes = ["atomic_fetch_", "atomic_", "atom_", "__spirv_Atomic"];
        let operation = prefixes.iter().find_map(|it| name.strip_prefix(it)).unwrap_or(name);
        let operation = operation.trim_end_matches("_explicit");
        let address = &Val::Pointer(call.pointer(0)?);
        let is_spirv = operation.starts_with(char::is_uppercase);
        let (operand, operand_type) = call.argument(match operation {
            "CompareExchange" => 4,
            "compare_exchange_strong" | "compare_exchange_weak" | "cmpxchg" => 2,
            _ if is_spirv => call.arguments.len() - 1,
            _ => 1.min(call.arguments.len() - 1),
        })?;
        let has_operand =
            !matches!(operation, "load" | "Load" | "inc" | "dec" | "IIncrement" | "IDecrement");
        let ty = if has_operand { operand_type } else { call.result_type };
        let is_float = self.module.types.float_kind(ty).is_some();
        if !is_float && self.module.types.int_width(ty).is_none() {
            return misdeclared();
        }
        let access = Access::plain(self.natural_align(ty));
        let op = match (operation, is_float) {
            ("load" | "Load", _) => return self.load(ty, address, access).map(Some),
            ("store" | "init" | "Store", _) => {
                return self.store(ty, operand, address, access).map(|()| Some(Val::void()));
            }
            ("cmpxchg" | "CompareExchange", _) => {
                let expected = call.argument(if is_spirv { 5 } else { 1 })?.0;
                return self.exchange_if(ty, address, expected, operand).map(Some);
            }
            ("compare_exchange_strong" | "compare_exchange_weak", _) => {
                let expected = self.load(ty, &Val::Pointer(call.pointer(1)?), access)?;
                let old = self.exchange_if(ty, address, &expected, operand)?;
                self.store(ty, &old, &call.arguments[1], access)?;
                return Ok(Some(call.giving(self.module, (old == expected).into())));
            }
            ("xchg" | "exchange" | "Exchange", _) => RmwOp::Xchg,
            ("add" | "FAddEXT", true) => RmwOp::FAdd,
            ("sub", true) => RmwOp::FSub,
            ("min" | "FMinEXT", true) => RmwOp::FMin,
            ("max" | "FMaxEXT", true) => RmwOp::FMax,
            (_, true) => return Ok(None),
            ("add" | "inc" | "IAdd" | "IIncrement", _) => RmwOp::Add,
            ("sub" | "dec" | "ISub" | "IDecrement", _) => RmwOp::Sub,
            ("and" | "And", _) => RmwOp::And,
            ("or" | "Or", _) => RmwOp::Or,
            ("xor" | "Xor", _) => RmwOp::Xor,
            ("min", _) if is_signed => RmwOp::Min,
            ("max", _) if is_signed => RmwOp::Max,
            ("SMin", _) => RmwOp::Min,
            ("SMax", _) => RmwOp::Max,
            ("min" | "UMin", _) => RmwOp::UMin,
            ("max" | "UMax", _) => RmwOp::UMax,
            _ => return Ok(None),
        };
        let one = Val::int(width(self.module, ty), 1);
        self.read_modify_write(op, ty, address, if has_operand { operand } else { &one }, access)
            .map(Some)
    }

    /// Gives back the old value.
    fn exchange_if(&mut self, ty: Type, address: &Val, expected: &Val, new: &Val) -> Outcome<Val> {
        let access = Access::plain(self.natural_align(ty));
        let old = self.load(ty, address, access)?;
        if !old.is_defined() || !expected.is_defined() {
            return undefined("it compares poison or undef");
        }
        self.store(ty, if old == *expected { new } else { &old }, address, access)?;
        Ok(old)
    }

    pub(super) fn vector_load(&mut self, name: &str, call: &Call) -> Outcome<Val> {
        let (module, ty) = (self.module, call.result_type);
        let (element, places) = self.lane_places(name, ty, call, 0)?;
        let mut lanes = Vec::new();
        for place in places {
            let lane = self.load(element, &place, Access::plain(self.natural_align(element)))?;
            lanes.push(match name.contains("half") {
                true => self.reformat(&lane, FloatKind::Half, self.float_kind_of(ty)?, name),
                false => lane,
            });
        }
        let mut lanes = lanes.into_iter();
        filled(module, ty, &mut |_| lanes.next().unwrap_or(Val::Poison))
    }

    pub(super) fn vector_store(&mut self, name: &str, call: &Call) -> Outcome<Val> {
        let (value, ty) = call.argument(0)?;
        let (element, places) = self.lane_places(name, ty, call, 1)?;
        for (lane, place) in value.lanes().iter().zip(places) {
            let lane = match name.contains("half") {
                true => self.reformat(lane, self.float_kind_of(ty)?, FloatKind::Half, name),
                false => lane.clone(),
            };
            self.store(element, &lane, &place, Access::plain(self.natural_align(element)))?;
        }
        Ok(Val::void())
    }

    /// The type of the elements in memory, and their addresses. The argument at `index` counts
    /// vectors from the pointer after it.
    fn lane_places(
        &mut self,
        name: &str,
        ty: Type,
        call: &Call,
        index: usize,
    ) -> Outcome<(Type, Vec<Val>)> {
        let types = &self.module.types;
        let element = if name.contains("half") { Type::I16 } else { types.scalar(ty) };
        let count = u64::from(types.lanes(ty).unwrap_or(1));
        let Some(size) = self
            .module
            .store_size(element)
            .filter(|_| count <= 16 && !has_members(self.module, element))
        else {
            return misdeclared();
        };
        let stride = size * if name.contains("a_half") { count.next_power_of_two() } else { count };
        let start = call.pointer(index + 1)?.offset(call.number(index)?.wrapping_mul(stride));
        self.spend(count)?;
        Ok((element, (0..count).map(|lane| Val::Pointer(start.offset(lane * size))).collect()))
    }

    fn reformat(&mut self, lane: &Val, from: FloatKind, to: FloatKind, name: &str) -> Val {
        let converted = |bits: ApInt| {
            Val::Bits(convert_rounding(
                from,
                to,
                &bits,
                rounding(name).unwrap_or(NearestTiesToEven),
            ))
        };
        self.settle(lane).map_or(Val::Poison, converted)
    }
}
