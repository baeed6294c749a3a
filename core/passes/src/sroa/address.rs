//! Addresses within an object, and calls of memory intrinsics on them.

use irpad_ir::attributes::{AttrKind, AttrSet, Attribute, Key, Payload};
use irpad_ir::{Align, ApInt, Builder, CastOp, Flags, Inst, MemoryIntrinsic, Op, Type, Value};

use crate::transform::bytes::call_memory_intrinsic;
use crate::transform::merge::change_call;

/// An address with what is known of its alignment.
#[derive(Clone, Copy)]
pub struct Address(pub Value, pub Align);

impl Address {
    pub fn plus(self, b: &mut Builder, offset: u64) -> Self {
        Self(offset_by(b, self.0, offset), self.1.at_offset(offset))
    }
}

/// The address `offset` bytes on, within the same object.
pub fn offset_by(b: &mut Builder, pointer: Value, offset: u64) -> Value {
    if offset == 0 {
        return pointer;
    }
    let base = b.pointer_as(pointer, Type::I8);
    let ty = b.type_of(base);
    let width = b.module.data_layout().index_bits(b.module.types.address_space(ty).unwrap_or(0));
    let offset = b.module.const_int(ApInt::new(width, offset));
    match base.as_const() {
        Some(base) => {
            let op = Op::Gep { source: Type::I8 };
            b.module.const_expr(op, Flags::INBOUNDS, ty, &[base, offset]).into()
        }
        None => b.gep(Type::I8, base, &[offset.into()], Flags::INBOUNDS),
    }
}

pub fn cast_like(b: &mut Builder, pointer: Value, model: Value) -> Value {
    let (from, to) = (b.type_of(pointer), b.type_of(model));
    let is_same_space = b.module.types.address_space(from) == b.module.types.address_space(to);
    b.cast(if is_same_space { CastOp::Bitcast } else { CastOp::AddrSpaceCast }, pointer, to)
}

/// Calls the intrinsic of `bulk` on other memory, and not as volatile.
pub fn call_like(
    b: &mut Builder,
    bulk: &MemoryIntrinsic,
    to: Address,
    from: Option<Address>,
    length: Value,
) {
    let source = from.map(|from| from.0).or(bulk.fill).expect("a copy or a fill");
    let call = call_memory_intrinsic(b, bulk.intrinsic, to.0, source, length);
    for (index, end) in [to].into_iter().chain(from).enumerate() {
        describe_argument(b, call, index, end.1);
    }
}

/// Leaves an alignment as all that a call claims of one argument.
pub fn describe_argument(b: &mut Builder, call: Inst, index: usize, align: Align) {
    let align =
        Attribute { key: Key::Known(AttrKind::Align), payload: Payload::Int(align.bytes()) };
    change_call(b, call, |module, site| {
        let mut sets = module.attributes[site.attributes].clone();
        sets.params.resize(sets.params.len().max(index + 1), AttrSet::EMPTY);
        sets.params[index] = module.attributes.set(&[align]);
        site.attributes = module.attributes.list(sets);
    });
}
