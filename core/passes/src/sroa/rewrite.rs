//! Gives each partition an alloca, and makes each access of the old one access those.

use std::ops::Range;

use irpad_ir::{Builder, CastOp, Editor, Inst, Type, Value};

use super::Round;
use super::convert::reinterpret;
use super::new_alloca::NewAlloca;
use super::partitions::{Partition, int_of, intersection, overlapping};
use super::uses::{Action, Slice, Uses};
use crate::transform::ssa::debug::Declaration;

pub fn split(
    f: &mut Editor,
    alloca: Inst,
    uses: &Uses,
    partitions: &[Partition],
    round: &mut Round,
) {
    let b = &mut f.before(alloca);
    let homes: Vec<Option<NewAlloca>> =
        partitions.iter().map(|partition| NewAlloca::new(b, alloca, partition)).collect();
    for declaration in Declaration::all_of(b, alloca) {
        for NewAlloca { partition, alloca, .. } in homes.iter().flatten() {
            declaration.declare_part(
                b,
                *alloca,
                8 * partition.bytes.start..8 * partition.bytes.end,
            );
        }
        b.remove(declaration.inst);
    }
    let homes_of = |slice: &Slice| homes[overlapping(partitions, &slice.bytes)].iter().flatten();
    for slices in uses.slices.chunk_by(|a, b| a.by.user == b.by.user) {
        let (slice, user) = (&slices[0], slices[0].by.user);
        b.move_before(user);
        match slice.action {
            Action::Load(ty) => {
                let value = load(b, homes_of(slice), &slice.bytes, ty);
                b.replace_all(user.into(), value);
            }
            Action::Store(_) => store(b, homes_of(slice), &slice.bytes, b.operands(user)[0]),
            Action::Pinned => {
                let homes =
                    slices.iter().flat_map(|slice| homes_of(slice).map(move |it| (slice, it)));
                homes.for_each(|(slice, home)| home.redirect(b, slice));
                continue;
            }
            _ => {
                let Some(bulk) = b.module.memory_intrinsic(b, user) else { continue };
                homes_of(slice).for_each(|home| home.transfer(b, slice, &bulk));
                round.touched.extend(bulk.source.into_iter().chain([bulk.destination]));
            }
        }
        b.remove(user);
    }
    let (values, memory): (Vec<_>, Vec<_>) = homes.iter().flatten().partition(|it| it.is_value());
    for &marker in &uses.lifetime_markers {
        if !uses.has_partial_marker {
            memory.iter().for_each(|home| home.copy_marker(b, marker));
        }
        b.remove(marker);
    }
    uses.addresses.iter().rev().chain([&alloca]).for_each(|&address| b.remove(address));
    round.promotable.extend(values.iter().map(|home| home.alloca));
}

/// Reads `bytes` as a `ty`, from one partition or as an integer from several.
fn load<'h>(
    b: &mut Builder,
    homes: impl Iterator<Item = &'h NewAlloca<'h>>,
    bytes: &Range<u64>,
    ty: Type,
) -> Value {
    let mut whole = None;
    for home in homes {
        let piece = intersection(&home.partition.bytes, bytes);
        if piece == *bytes {
            return home.read(b, &piece, ty);
        }
        let (narrow, wide) = (int_of(b.module, &piece), int_of(b.module, bytes));
        let part = home.read(b, &piece, narrow);
        let part = b.cast(CastOp::ZExt, part, wide);
        let part = b.shl(part, shift(b, &piece, bytes));
        whole = Some(whole.map_or(part, |rest| b.or(rest, part)));
    }
    match whole {
        Some(whole) => reinterpret(b, whole, ty),
        None => b.module.const_zero(ty).into(),
    }
}

fn store<'h>(
    b: &mut Builder,
    homes: impl Iterator<Item = &'h NewAlloca<'h>>,
    bytes: &Range<u64>,
    value: Value,
) {
    let mut whole = None;
    for home in homes {
        let piece = intersection(&home.partition.bytes, bytes);
        if piece == *bytes {
            return home.write(b, &piece, value);
        }
        let (narrow, wide) = (int_of(b.module, &piece), int_of(b.module, bytes));
        let whole = *whole.get_or_insert_with(|| reinterpret(b, value, wide));
        let part = b.lshr(whole, shift(b, &piece, bytes));
        let part = b.cast(CastOp::Trunc, part, narrow);
        home.write(b, &piece, part);
    }
}

/// The lowest bit of `piece` in an integer that is stored at `whole`.
fn shift(b: &Builder, piece: &Range<u64>, whole: &Range<u64>) -> u64 {
    let big_endian = b.module.data_layout().big_endian;
    8 * if big_endian { whole.end - piece.end } else { piece.start - whole.start }
}
