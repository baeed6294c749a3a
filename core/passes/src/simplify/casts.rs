//! Casts of undef, zero and pointers, and casts that undo each other.

use irpad_ir::CastOp::{self, *};
use irpad_ir::{Editor, Flags, InstData, Op, Value};

use super::patterns::{has_flag, is_undef, is_zero, undef, zero};
use super::{floats, pointers};

pub fn cast(f: &mut Editor, data: InstData, op: CastOp, value: Value) -> Option<Value> {
    let (ty, types) = (data.ty, &f.module.types);
    if is_undef(f, value) {
        // Only a cast that reaches every value of its type may give undef.
        let is_onto = matches!(op, Trunc | Bitcast | FPTrunc | FPToUI | FPToSI | AddrSpaceCast);
        return Some(if is_onto { undef(f, ty) } else { zero(f, ty) });
    }
    let lane = types.scalar(ty);
    let has_zero = types.int_width(lane).is_some()
        || types.float_kind(lane).is_some()
        || types.address_space(lane).is_some();
    if op != AddrSpaceCast && has_zero && is_zero(f, value) {
        return Some(zero(f, ty));
    }
    match op {
        FPTrunc => floats::truncate(f, ty, value),
        FPExt | FPToUI | FPToSI | UIToFP | SIToFP => None,
        PtrToInt | PtrToAddr | IntToPtr | AddrSpaceCast => pointers::cast(f, ty, op, value),
        Bitcast if types.address_space(ty).is_some() && value.as_const().is_some() => {
            pointers::cast(f, ty, op, value)
        }
        ZExt | SExt => {
            let (Op::Cast(Trunc), &[source]) = f.definition(value)? else { return None };
            let lossless = if op == ZExt { Flags::NUW } else { Flags::NSW };
            (f.type_of(source) == ty && has_flag(f, value, lossless)).then_some(source)
        }
        Trunc | Bitcast => f.fold(data.op, ty, &[value]),
    }
}
