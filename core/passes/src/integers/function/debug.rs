//! Debug values. A variable that held an expanded integer is described chunk by chunk.

use irpad_ir::metadata::{Metadata, Node, NodeId, NodeKind};
use irpad_ir::{ConstKind, Inst, InstData, Intrinsic, Module, Op, RecordKind, Type, Use, Value};

use super::Rewriter;
use crate::integers::arithmetic::Int;

const FRAGMENT: &str = "DW_OP_LLVM_fragment";

/// How many typedefs and qualifiers to look through for a size. Metadata can form cycles.
const TYPE_DEPTH: usize = 32;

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
        let (start, size) =
            described_bits(b.module, node(b.module, *variable)?, node(b.module, *expression)?)?;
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
            let words = [FRAGMENT.to_owned(), offset.to_string(), bits.to_string()];
            let words = words.map(|word| Metadata::Literal(b.module.names.intern(word)));
            let fragment = Node { kind: NodeKind::Expression, ..Node::tuple(words, origin.span) };
            let fragment = ConstKind::Metadata(Metadata::Node(b.module.metadata.add(fragment)));
            operands[place + 2] = b.module.constant(Type::METADATA, fragment).into();
            b.insert(data, &operands);
        }
        b.remove(user);
        Some(())
    }
}

fn node(module: &Module, operand: Value) -> Option<NodeId> {
    match module.constants[operand.as_const()?].kind {
        ConstKind::Metadata(metadata) => metadata.as_node(),
        _ => None,
    }
}

/// The first bit and the size of the part of `variable` that an expression without operations
/// describes.
fn described_bits(module: &Module, variable: NodeId, expression: NodeId) -> Option<(u64, u64)> {
    let text = |value| match value {
        Metadata::Literal(name) => Some(module.names.lossy(name)),
        _ => None,
    };
    let number = |value| text(value)?.parse().ok();
    match module.metadata[expression].values().collect::<Vec<_>>()[..] {
        [] => {
            let base = |&ty: &NodeId| module.metadata[ty].field("baseType").as_node();
            let types =
                std::iter::successors(module.metadata[variable].field("type").as_node(), base);
            Some((
                0,
                types.take(TYPE_DEPTH).find_map(|ty| number(module.metadata[ty].field("size")))?,
            ))
        }
        [op, start, size] if text(op)? == FRAGMENT => Some((number(start)?, number(size)?)),
        _ => None,
    }
}
