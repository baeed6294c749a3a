//! Debug values. A variable that held an expanded integer is described chunk by chunk.

use irpad_ir::{Inst, InstData, Intrinsic, Op, RecordKind, Type, Use, Value};

use super::Rewriter;
use crate::integers::arithmetic::Int;
use crate::transform::fragments::{self, Described};

impl Rewriter<'_> {
    pub(super) fn rewrite_debug_values(&mut self) {
        for wrapper in self.math.b.inst_ids() {
            let b = &self.math.b;
            let (Op::Wrap { .. }, Some(Use { user, .. })) =
                (b.op(wrapper), b.uses(Value::Wrapper(wrapper)).next())
            else {
                continue;
            };
            self.math.b.move_before(user);
            for index in 0..self.math.b.operands(wrapper).len() {
                let old = self.math.b.operands(wrapper)[index];
                let Some(new) = self.describe(user, old) else { break };
                if new != old {
                    self.math.b.set_operand(wrapper, index, new);
                }
            }
        }
    }

    /// What `user` should mention instead of `value`; nothing if `user` itself was replaced.
    fn describe(&mut self, user: Inst, value: Value) -> Option<Value> {
        if value.as_inst().is_some_and(|inst| self.kept.result(inst)) {
            return Some(value);
        }
        if !self.is_rewritten(value) {
            return Some(self.lowered(value));
        }
        let (x, is_scalar) =
            (self.int(value), !self.math.b.module.types.is_vector(self.source_type(value)));
        if is_scalar && x.chunks.len() == 1 {
            return Some(x.low());
        }
        if is_scalar && self.split_into_fragments(user, &x).is_some() {
            return None;
        }
        let ty = self.math.b.type_of(x.low());
        Some(self.math.b.module.const_poison(ty).into())
    }

    /// Only a plain value can be split: one without arithmetic, in a variable of a known size.
    fn split_into_fragments(&mut self, user: Inst, x: &Int) -> Option<()> {
        let (b, chunk) = (&mut self.math.b, self.math.target.chunk);
        let (data, mut operands, origin) =
            (b.data(user), b.operands(user).to_vec(), b.origin(user));
        let callee = b.module.direct_callee(b, user).and_then(|callee| b.module.intrinsic(callee));
        if data.op != Op::DebugRecord(RecordKind::Value) && callee != Some(Intrinsic::DbgValue) {
            return None;
        }
        let [.., value @ Value::Wrapper(_), variable, expression] = &operands[..] else {
            return None;
        };
        let place = operands.iter().position(|operand| operand == value)?;
        let described = Described::of(b.module, *variable, *expression)?;
        let size = described.size.filter(|_| described.operations.is_empty())?;
        let start = described.fragment.map_or(0, |fragment| fragment.start);
        let big_endian = b.module.data_layout().big_endian;
        if size < x.width.into() || big_endian && size != x.width.into() {
            return None;
        }
        for (&value, offset) in x.chunks.iter().zip((0..).step_by(chunk as usize)) {
            let bits = chunk.min(x.width - offset);
            let offset =
                start + u64::from(if big_endian { x.width - offset - bits } else { offset });
            let wrapper = InstData::new(Op::Wrap { arg_list: false }, Type::METADATA);
            operands[place] = Value::Wrapper(b.create(wrapper, &[value], origin));
            let fragment = Some(offset..offset + u64::from(bits));
            operands[place + 2] = fragments::expression(b.module, &[], fragment, origin.span);
            b.insert(data, &operands);
        }
        b.remove(user);
        Some(())
    }
}
