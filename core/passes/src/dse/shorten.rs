//! Cuts the ends off a `memset`, `memcpy` or `memmove`.

use std::ops::Range;

use irpad_analysis::pointer::index_bits;
use irpad_ir::attributes::{AttrKind, Key};
use irpad_ir::{Editor, Flags, Inst, Type, Value};

use crate::transform::merge::{change_call, retain_metadata};

/// The places of the arguments among a call's operands.
const DESTINATION: usize = 1;
const SOURCE: usize = 2;
const LENGTH: usize = 3;

/// Makes `write` as short as it can be while it has the `needed` bytes and stays as well aligned.
/// Gives the old length and the new, if they differ.
pub fn to_cover(f: &mut Editor, write: Inst, needed: Range<u64>) -> Option<(u64, u64)> {
    let call = f.module.memory_intrinsic(f, write)?;
    let size = f.as_int(call.length)?.to_u64()?;
    let align = call.destination_align;
    let end = if needed.end.is_power_of_two() { needed.end } else { align.round_up(needed.end) };
    let step = align.max(call.source_align).bytes();
    let (start, end) = (needed.start / step * step, end.min(size));
    if end - start == size {
        return None;
    }
    if start > 0 {
        advance(f, write, DESTINATION, start);
        if call.source.is_some() {
            advance(f, write, SOURCE, start);
        }
    }
    let ty = f.type_of(call.length);
    let length = f.module.const_signed(ty, (end - start) as i64);
    f.set_operand(write, LENGTH, length.into());
    retain_metadata(f, write, |kind| kind != b"tbaa.struct");
    Some((size, end - start))
}

fn advance(f: &mut Editor, write: Inst, operand: usize, bytes: u64) {
    let pointer = f.operands(write)[operand];
    let (ty, bits) = (f.type_of(pointer), index_bits(f.view(), pointer).unwrap_or(64));
    let b = &mut f.before(write);
    let index_type = b.module.types.int(bits);
    let offset: Value = b.int(index_type, bytes as i64);
    let moved = b.gep(Type::I8, pointer, &[offset], Flags::INBOUNDS);
    let moved = b.bitcast(moved, ty);
    f.set_operand(write, operand, moved);
    change_call(f, write, |module, site| {
        let mut sets = module.attributes[site.attributes].clone();
        let Some(set) = sets.params.get_mut(operand - 1) else { return };
        let extents = [AttrKind::Dereferenceable, AttrKind::DereferenceableOrNull].map(Key::Known);
        let mut kept = module.attributes[*set].to_vec();
        kept.retain(|attribute| !extents.contains(&attribute.key));
        *set = module.attributes.set(&kept);
        site.attributes = module.attributes.list(sets);
    });
}
