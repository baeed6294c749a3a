//! Masked loads and stores become one access for each lane, behind a branch on its bit.

use irpad_ir::Intrinsic::{MaskedGather, MaskedLoad, MaskedScatter, MaskedStore};
use irpad_ir::attributes::{AttrKind, Payload};
use irpad_ir::{Access, Align, Flags, Module, Position, Type, Value};

use super::call::IntrinsicCall;
use super::choice::Lowering;
use crate::transform::merge::copy_access_metadata;

/// The lanes of `vector` must lie as the elements of an array do.
pub fn lowering(module: &Module, vector: Type) -> Option<Lowering> {
    let lane = module.types.scalar(vector);
    (module.bit_size(lane)? == 8 * module.alloc_size(lane)?).then_some(Lowering::Branching(lower))
}

struct Masked {
    /// One pointer, or one for each lane.
    pointers: Value,
    align: Align,
    /// What is stored, or what has been loaded over the defaults so far.
    vector: Value,
    is_store: bool,
}

fn lower(call: &mut IntrinsicCall) -> Option<Value> {
    let (is_store, last) = (call.result == Type::VOID, call.arguments.len() - 1);
    let (pointer_at, mask_at, vector_at) =
        if is_store { (1, last, 0) } else { (0, last - 1, last) };
    let mut access = Masked {
        pointers: call.arguments[pointer_at],
        align: alignment(call, pointer_at),
        vector: call.arguments[vector_at],
        is_store,
    };
    let mask = call.frozen(mask_at);
    let bits = call.members(mask);
    let places = places(call, &bits);
    let lanes = (0..).zip(bits.iter().zip(places));
    if bits.iter().all(|&bit| call.as_int(bit).is_some()) {
        for (lane, (&bit, place)) in lanes {
            if call.as_int(bit).is_some_and(|bit| bit.is_one()) {
                access.vector = access.lane(call, lane, place);
            }
        }
        return (!is_store).then_some(access.vector);
    }
    let (mut test, tail) = call.open_block("masked.end");
    for (lane, (&bit, place)) in lanes {
        let active = call.block_after(test, "masked.lane");
        let is_last = lane as usize + 1 == bits.len();
        let next = if is_last { tail } else { call.block_after(active, "masked.next") };
        call.branch(bit, active, next);
        call.position = Position::End(active);
        let updated = access.lane(call, lane, place);
        call.jump(next);
        call.position = call.start_of(next);
        if !is_store {
            let ty = call.result;
            let phi = call.phi(ty);
            call.add_incoming(phi, access.vector, test);
            call.add_incoming(phi, updated, active);
            access.vector = phi.into();
        }
        test = next;
    }
    (!is_store).then_some(access.vector)
}

/// Before LLVM 22 it was an argument, after the pointer.
fn alignment(call: &IntrinsicCall, pointer_at: usize) -> Align {
    let bytes = match call.module.argument_attribute(call, call.inst, pointer_at, AttrKind::Align) {
        _ if call.arguments.len() == 4 => call.immediate(pointer_at + 1),
        Some(Payload::Int(bytes)) => bytes,
        _ => 1,
    };
    Align::new(bytes).unwrap_or(Align::ONE)
}

/// The index in memory of each lane. Expanding and compressing count only the active ones.
fn places(call: &mut IntrinsicCall, bits: &[Value]) -> Vec<Value> {
    let mut next = call.int(Type::I32, 0);
    let place = |&bit: &Value| {
        let step = match call.intrinsic {
            MaskedGather | MaskedLoad | MaskedScatter | MaskedStore => call.int(Type::I32, 1),
            _ => call.resize(bit, 32),
        };
        let following = call.add(next, step);
        std::mem::replace(&mut next, following)
    };
    bits.iter().map(place).collect()
}

impl Masked {
    /// Makes one access, and gives the vector after it.
    fn lane(&self, call: &mut IntrinsicCall, lane: u32, place: Value) -> Value {
        let (original, ty) = (call.inst, call.module.types.scalar(call.type_of(self.vector)));
        let (address, align) = if let MaskedGather | MaskedScatter = call.intrinsic {
            (call.member(self.pointers, lane), self.align)
        } else {
            let size = call.module.alloc_size(ty).unwrap_or(1);
            let offset = call.as_int(place).map_or(size, |place| place.low_word() * size);
            (call.gep(ty, self.pointers, &[place], Flags::empty()), self.align.at_offset(offset))
        };
        if self.is_store {
            let value = call.member(self.vector, lane);
            let store = call.store(value, address, Access::plain(align));
            copy_access_metadata(call, original, store);
            return self.vector;
        }
        let load = call.load(ty, address, Access::plain(align));
        copy_access_metadata(call, original, load);
        let index = call.int(Type::I32, lane.into());
        call.insert_element(self.vector, load.into(), index)
    }
}
