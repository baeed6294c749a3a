//! Stores of one byte value, side by side, become a `memset`.

use std::ops::Range;

use irpad_analysis::memory::is_plain_access;
use irpad_analysis::pointer::fixed_store_size;
use irpad_ir::{Align, Const, ConstKind, Editor, Inst, Intrinsic, Module, Op, Type, Value};
use tiny_sort::stable::sort_by_key;

use super::{Optimiser, build_transfer};
use crate::transform::merge::share_spans;
use crate::transform::registers::widest_register;

/// A store or a `memset` that puts one byte everywhere.
struct Fill {
    inst: Inst,
    byte: Value,
    pointer: Value,
    size: i64,
    align: Align,
}

impl Fill {
    fn of(f: &mut Editor, inst: Inst) -> Option<Self> {
        if let (op @ Op::Store(access), &[value, pointer]) = (f.op(inst), f.operands(inst)) {
            let size =
                fixed_store_size(f.module, f.type_of(value)).filter(|_| is_plain_access(op))?;
            let is_streamed =
                f.module.metadata.attached(&f.module.names, f.attachments(inst), "nontemporal");
            let byte = byte_of(f, value).filter(|_| is_streamed.is_none())?;
            return Some(Self {
                inst,
                byte,
                pointer,
                size: size.try_into().ok()?,
                align: access.align,
            });
        }
        let set = f
            .module
            .memory_intrinsic(f, inst)
            .filter(|it| it.intrinsic == Intrinsic::Memset && !it.volatile)?;
        let size = f.as_int(set.length)?.to_u64()?.try_into().ok()?;
        Some(Self {
            inst,
            byte: set.fill?,
            pointer: set.destination,
            size,
            align: set.destination_align,
        })
    }
}

/// The `i8` that each byte of `value` equals.
pub(super) fn byte_of(f: &mut Editor, value: Value) -> Option<Value> {
    if f.type_of(value) == Type::I8 {
        return Some(value);
    }
    let byte = constant_byte(f.module, value.as_const()?)?;
    Some(f.module.const_signed(Type::I8, (byte as i8).into()).into())
}

fn constant_byte(module: &Module, constant: Const) -> Option<u8> {
    let uniform =
        |bytes: &[u8]| bytes.first().copied().filter(|first| bytes.iter().all(|it| it == first));
    let (ty, types) = (module.constants[constant].ty, &module.types);
    match &module.constants[constant].kind {
        ConstKind::Zero if matches!(types[ty], irpad_ir::TypeKind::Target { .. }) => None,
        ConstKind::Zero => {
            let space = types.address_space(types.scalar(ty));
            space.is_none_or(|it| module.data_layout().is_integral(it)).then_some(0)
        }
        ConstKind::Int(bits) | ConstKind::Float(bits) if bits.width() % 8 == 0 => {
            uniform(&bits.to_le_bytes()[..bits.width() as usize / 8])
        }
        ConstKind::Bytes(bytes) => uniform(bytes),
        kind @ (ConstKind::Aggregate(_) | ConstKind::Splat(_)) => {
            let bytes = kind.operands().iter().map(|&member| constant_byte(module, member));
            uniform(&bytes.collect::<Option<Vec<u8>>>()?)
        }
        _ => None,
    }
}

impl Optimiser<'_, '_> {
    /// Merges the fills that follow `first` with nothing else between that touches memory.
    pub(super) fn merge_fills(&mut self, first: Inst) -> Option<()> {
        let start = Fill::of(&mut self.f, first).filter(|_| !self.is_scanned[first])?;
        let (byte, base) = (start.byte, start.pointer);
        let (mut fills, mut end) = (vec![(0..start.size, start)], first);
        self.fuel.start_walk();
        loop {
            end = self.f.following(end).next()?;
            let effects = self.f.module.effects(&self.f, end);
            if self.f.op(end).is_terminator()
                || effects.may_unwind()
                || effects.may_not_return()
                || self.fuel.step().is_none()
            {
                break;
            } else if (effects.arguments | effects.other).is_empty() {
                continue;
            }
            let Some(fill) = Fill::of(&mut self.f, end).filter(|it| it.byte == byte) else { break };
            let offset = self.distance(base, fill.pointer);
            let Some(range) = offset.and_then(|it| Some(it..it.checked_add(fill.size)?)) else {
                break;
            };
            self.is_scanned[end] = true;
            fills.push((range, fill));
        }
        sort_by_key(&mut fills, |(range, _)| range.start);
        let mut runs: Vec<(Range<i64>, Vec<Fill>)> = Vec::new();
        for (range, fill) in fills {
            match runs.last_mut().filter(|(run, _)| range.start <= run.end) {
                Some((run, members)) => {
                    run.end = run.end.max(range.end);
                    members.push(fill);
                }
                None => runs.push((range, vec![fill])),
            }
        }
        runs.retain(|(run, members)| self.is_worth_a_memset(run.end.abs_diff(run.start), members));
        for (run, members) in &runs {
            let Fill { inst, pointer, align, .. } = members[0];
            self.context.explain(
                &self.f,
                inst,
                &format!("{} writes become one memset", members.len()),
            );
            let origin = self.f.origin(inst);
            let mut b = self.f.at(irpad_ir::Position::Before(end), origin);
            let length = b.int(Type::I64, run.end.wrapping_sub(run.start));
            let set = build_transfer(
                &mut b,
                Intrinsic::Memset,
                (pointer, align),
                (byte, Align::ONE),
                length,
            );
            for member in members {
                share_spans(&mut self.f, set, member.inst);
                self.f.remove(member.inst);
            }
        }
        (!runs.is_empty()).then_some(())
    }

    /// It is if a back end could then use fewer stores.
    fn is_worth_a_memset(&self, bytes: u64, members: &[Fill]) -> bool {
        let word = u64::from(widest_register(self.f.module) / 8).max(1);
        let has_memset = members.iter().any(|it| matches!(self.f.op(it.inst), Op::Call(_)));
        match members.len() as u64 {
            1 => false,
            count => {
                count >= 4
                    || bytes >= 16
                    || has_memset
                    || count > 2 && count > bytes / word + bytes % word
            }
        }
    }

    /// A store of a struct or an array of one byte value.
    pub(super) fn fill_aggregate(&mut self, store: Inst) -> Option<()> {
        let ty = self.f.type_of(self.f.operands(store)[0]);
        let fill = Fill::of(&mut self.f, store).filter(|_| self.f.module.types.is_aggregate(ty))?;
        self.context.explain(&self.f, store, "this store becomes a memset");
        let mut b = self.f.before(store);
        let length = b.int(Type::I64, fill.size);
        build_transfer(
            &mut b,
            Intrinsic::Memset,
            (fill.pointer, fill.align),
            (fill.byte, Align::ONE),
            length,
        );
        self.f.remove(store);
        Some(())
    }
}
