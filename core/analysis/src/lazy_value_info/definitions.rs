//! What follows from the way that a value is computed, or used as an address.

use irpad_ir::attributes::AttrKind;
use irpad_ir::{ApInt, Block, CastOp, Flags, FunctionView, Inst, Op, Value};
use rustc_hash::FxHashSet;

use super::conditions::from_condition;
use super::fact::{is_null_invalid, range_width};
use super::{LazyValueInfo, MAX_EDGES, ValueFact, is_declared_non_null};
use crate::alias::MemoryLocation;
use crate::pointer::MAX_STEPS;
use crate::{ConstantRange, is_never_undef_or_poison};

impl LazyValueInfo {
    pub(super) fn of_definition(
        &mut self,
        f: FunctionView,
        value: Value,
        block: Block,
    ) -> Option<ValueFact> {
        let Value::Inst(inst) = value else { return Some(ValueFact::declared(f, value)) };
        Some(match (f.op(inst), f.operands(inst)) {
            (Op::Phi, operands) if operands.len() > 2 * MAX_EDGES => ValueFact::Unknown,
            (Op::Phi, _) => self.merge(f, f.incoming(inst), block)?,
            (Op::Select, &[condition, yes, no]) => {
                let mut sides = [self.at(f, yes, inst)?, self.at(f, no, inst)?];
                if is_never_undef_or_poison(f, condition) {
                    let literal = &mut |_| Some(ValueFact::Unknown);
                    let [a, b] = sides;
                    sides = [
                        a.and(from_condition(f, yes, condition, true, literal)?),
                        b.and(from_condition(f, no, condition, false, literal)?),
                    ];
                }
                let [a, b] = sides;
                a.or(b)
            }
            _ => match range_width(f, f.ty(inst)) {
                Some(width) => self.computed(f, inst, width)?.and(ValueFact::declared(f, value)),
                None => {
                    let base = inbounds_base(f, value);
                    let is_inside = is_declared_non_null(f, base) && is_null_invalid(f, base);
                    if is_inside { ValueFact::NonNull } else { ValueFact::declared(f, value) }
                }
            },
        })
    }

    fn computed(&mut self, f: FunctionView, inst: Inst, width: u32) -> Option<ValueFact> {
        let (op, operands) = (f.op(inst), f.operands(inst));
        let mut ranges = |values: &[Value]| {
            let integers =
                values.iter().map_while(|&it| Some((it, range_width(f, f.type_of(it))?)));
            integers
                .map(|(it, width)| Some(self.at(f, it, inst)?.range(width)))
                .collect::<Option<Vec<_>>>()
        };
        let call = |(op, operands)| f.called_intrinsic(op, operands);
        let range = match op {
            Op::Binary(_) | Op::Cast(_) => {
                ConstantRange::of_operation(op, f.flags(inst), &ranges(operands)?, width)
            }
            Op::ExtractValue(path) if *f.module.paths[path] == [0] => {
                let checked = f.definition(operands[0]).and_then(call);
                match checked.and_then(|(it, arguments)| Some((it.checked_operation()?, arguments)))
                {
                    Some((op, arguments)) => {
                        let (op, ranges) = (Op::Binary(op), ranges(arguments)?);
                        ConstantRange::of_operation(op, Flags::empty(), &ranges, width)
                    }
                    None => None,
                }
            }
            _ => match call((op, operands)) {
                Some((intrinsic, arguments)) => {
                    ConstantRange::of_intrinsic(intrinsic, &ranges(arguments)?, width)
                }
                None => None,
            },
        };
        Some(range.map_or(ValueFact::Unknown, ValueFact::from))
    }
}

/// The pointer that is null just if `pointer` is, where no object lies at null.
pub(super) fn inbounds_base(f: FunctionView, mut pointer: Value) -> Value {
    for _ in 0..MAX_STEPS {
        let Value::Inst(inst) = pointer else { break };
        pointer = match f.op(inst) {
            Op::Gep { .. } if f.flags(inst).contains(Flags::INBOUNDS) => f.operands(inst)[0],
            Op::Cast(CastOp::Bitcast) => f.operands(inst)[0],
            _ => break,
        };
    }
    pointer
}

/// The pointers with which, if they were null, no run would get to the end of `block`.
pub(super) fn dereferenced(f: FunctionView, block: Block) -> FxHashSet<Value> {
    let mut found = FxHashSet::default();
    let mut add = |pointer| _ = found.insert(inbounds_base(f, pointer));
    for inst in f.insts(block) {
        if let Some(call) = f.module.memory_intrinsic(f.body, inst) {
            if !call.volatile && f.as_int(call.length).is_some_and(|it: &ApInt| !it.is_zero()) {
                [call.destination].into_iter().chain(call.source).for_each(&mut add);
            }
        } else if let Some(call) = f.module.call(f.body, inst) {
            for (index, &argument) in call.arguments.iter().enumerate() {
                let has = |kind| f.module.argument_attribute(f.body, inst, index, kind).is_some();
                if has(AttrKind::NonNull) && has(AttrKind::NoUndef)
                    || has(AttrKind::Dereferenceable)
                {
                    add(argument);
                }
            }
        } else if let Some(location) = MemoryLocation::of(f, inst)
            && location.size != Some(0)
            && f.op(inst).access().is_some_and(|access| !access.volatile)
        {
            add(location.pointer);
        }
    }
    found
}
