//! Folds the store of a number into an earlier, wider one.

use irpad_analysis::alias::AliasAnalysis;
use irpad_ir::known_bits::low_bits;
use irpad_ir::{ApInt, Diagnostic, Editor, Inst, Op};

use super::accesses::{Accesses, Extent};
use super::{remark, remove_write};
use crate::transform::merge::merge_into;

/// How many accesses after the wide store are looked at.
const MAX_DISTANCE: usize = 16;

pub fn merge_stores(
    f: &mut Editor,
    accesses: &Accesses,
    aliases: &AliasAnalysis,
    remarks: &mut Vec<Diagnostic>,
) {
    for number in 0..accesses.count() {
        let Some((wide, mut bits)) =
            stored_number(f, accesses, number).filter(|it| it.1.width() > 8)
        else {
            continue;
        };
        let store = accesses[number].inst;
        let later = std::iter::successors(accesses.next(number), |&it| accesses.next(it));
        for other in later.take(MAX_DISTANCE) {
            let inst = accesses[other].inst;
            if f.block_of(inst).is_none() {
                continue;
            }
            let part = stored_number(f, accesses, other)
                .and_then(|(narrow, part)| Some((shift(f, &wide, &narrow)?, part)));
            if let Some((shift, part)) = part {
                let mask = low_bits(bits.width(), part.width()).shl(shift);
                bits = bits.and(&mask.not()).or(&part.resize(bits.width()).shl(shift));
                let message = "merged this store into a wider one".to_owned();
                remarks
                    .push(remark(f, inst, message).with_note(f.origin(store).span, "written here"));
                absorb(f, store, inst, bits.clone());
            } else if accesses[other].may_leave
                || !aliases.mod_ref(f.view(), inst, wide.location).is_empty()
            {
                break;
            }
        }
    }
}

/// What a plain store of a literal writes, if that fills whole bytes.
fn stored_number(f: &Editor, accesses: &Accesses, number: usize) -> Option<(Extent, ApInt)> {
    let access = &accesses[number];
    let (Op::Store(_), &[value, _]) = (f.op(access.inst), f.operands(access.inst)) else {
        return None;
    };
    Some((access.write?, f.as_int(value).filter(|it| it.width().is_multiple_of(8))?.clone()))
}

/// How many bits of `wide` lie below `narrow`, if that is a part of it.
fn shift(f: &Editor, wide: &Extent, narrow: &Extent) -> Option<u32> {
    let before = u64::try_from(narrow.offset.checked_sub(wide.offset)?).ok()?;
    let after = wide.location.size?.checked_sub(before.checked_add(narrow.location.size?)?)?;
    let below = if f.module.data_layout().big_endian { after } else { before };
    (wide.base == narrow.base).then_some(8 * below as u32)
}

fn absorb(f: &mut Editor, wide: Inst, narrow: Inst, bits: ApInt) {
    let (value, op) = (f.module.const_int(bits), f.op(wide));
    f.set_operand(wide, 0, value.into());
    merge_into(f, wide, narrow);
    // The address has not changed, and nor has its alignment.
    f.set_op(wide, op);
    remove_write(f, narrow);
}
