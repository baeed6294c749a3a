//! Where the scalars and vectors of a type lie.

use std::ops::Range;

use irpad_ir::{Module, Type};

/// A scalar or a vector within an aggregate.
pub struct Leaf {
    pub ty: Type,
    pub bytes: Range<u64>,
    pub path: Vec<u32>,
}

/// The leaves of `ty` that overlap `bytes`, in order; `None` if they are more than `most`.
pub fn leaves(module: &Module, ty: Type, bytes: Range<u64>, most: usize) -> Option<Vec<Leaf>> {
    let mut found = Vec::new();
    let mut open = vec![Leaf { ty, bytes: 0..module.store_size(ty)?, path: Vec::new() }];
    while let Some(part) = open.pop() {
        if !module.types.is_aggregate(part.ty) {
            found.push(part);
            continue;
        }
        let start = part.bytes.start;
        let first = member_at(module, part.ty, bytes.start.saturating_sub(start))?;
        let last = member_at(module, part.ty, bytes.end.saturating_sub(start + 1))?;
        for index in (first..(last + 1).min(module.types.member_count(part.ty)?)).rev() {
            let (ty, offset) = member(module, part.ty, index)?;
            let own = start + offset..start + offset + module.store_size(ty)?;
            if own.start.max(bytes.start) < own.end.min(bytes.end) {
                let path = [&part.path[..], &[u32::try_from(index).ok()?]].concat();
                open.push(Leaf { ty, bytes: own, path });
            }
            if found.len() + open.len() > most {
                return None;
            }
        }
    }
    Some(found)
}

/// The outermost part of `ty` that is exactly these bytes.
pub fn part_at(module: &Module, mut ty: Type, bytes: &Range<u64>) -> Option<Type> {
    let (mut start, size) = (bytes.start, bytes.end - bytes.start);
    while start > 0 || ![module.store_size(ty), module.alloc_size(ty)].contains(&Some(size)) {
        let (inner, offset) = member(module, ty, member_at(module, ty, start)?)?;
        (ty, start) = (inner, start - offset);
    }
    Some(ty)
}

/// The last member of an aggregate that starts at `offset` or before it.
fn member_at(module: &Module, ty: Type, offset: u64) -> Option<u64> {
    if let Some(layout) = module.struct_layout(ty) {
        return Some(layout.offsets.partition_point(|&it| it <= offset).saturating_sub(1) as u64);
    }
    let element = module.types.member(ty, 0).filter(|_| module.types.is_aggregate(ty))?;
    Some(offset.checked_div(module.alloc_size(element)?).unwrap_or(0))
}

/// The type and the offset of a member.
fn member(module: &Module, ty: Type, index: u64) -> Option<(Type, u64)> {
    let member = module.types.member(ty, index)?;
    match module.struct_layout(ty) {
        Some(layout) => Some((member, layout.offsets[index as usize])),
        None => Some((member, module.alloc_size(member)?.checked_mul(index)?)),
    }
}
