//! Everything that is done through a pointer, at constant offsets from it.

use std::ops::Range;

use irpad_analysis::pointer::{
    fixed_alloc_size, fixed_store_size, is_scalable, underlying_object, walk_gep,
};
use irpad_ir::{CastOp, Editor, Inst, Op, Type, Use, Value};
use tiny_sort::stable::sort_by_key;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Load(Type),
    Store(Type),
    Fill {
        is_zero: bool,
    },
    CopyIn {
        from_constant: bool,
    },
    CopyOut,
    /// An access that must stay as it is, in memory.
    Pinned,
}

pub struct Slice {
    pub bytes: Range<u64>,
    pub action: Action,
    pub by: Use,
}

#[derive(Default)]
pub struct Uses {
    pub size: u64,
    pub slices: Vec<Slice>,
    /// The selects and phis that the pointer goes into.
    pub forks: Vec<Inst>,
    pub lifetime_markers: Vec<Inst>,
    /// Whether a lifetime marker is for less than the whole object.
    pub has_partial_marker: bool,
    /// The casts and `getelementptr`s on the way, each after its base.
    pub addresses: Vec<Inst>,
}

impl Uses {
    pub fn of_alloca(f: &Editor, alloca: Inst) -> Option<Self> {
        let Op::Alloca { allocated, inalloca: false, swifterror: false, .. } = f.op(alloca) else {
            return None;
        };
        let count = f.as_int(f.operands(alloca)[0])?.to_u64()?;
        let size = fixed_alloc_size(f.module, allocated)?;
        // Sizes in bits must not overflow either.
        Self::of(f, alloca, size.checked_mul(count).filter(|&size| size < 1 << 60)?)
    }

    /// `None` if the pointer escapes, gets a variable offset or is used beyond `size` bytes.
    pub fn of(f: &Editor, root: Inst, size: u64) -> Option<Self> {
        let mut uses = Self { size, ..Self::default() };
        let mut pointers = vec![(root, 0_i64)];
        while let Some((pointer, offset)) = pointers.pop() {
            for by in f.uses(pointer.into()) {
                let step = match f.op(by.user) {
                    // Only unreachable code leads back.
                    _ if by.user == root => return None,
                    Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast) => 0,
                    Op::Gep { source } if !is_scalable(f.module, source) => {
                        walk_gep(f.view(), by.user.into(), &mut |_, _| None)?.1
                    }
                    Op::Select | Op::Phi => {
                        uses.forks.push(by.user);
                        continue;
                    }
                    _ => {
                        uses.add(f, by, u64::try_from(offset).ok()?)?;
                        continue;
                    }
                };
                f.module.types.address_space(f.ty(by.user))?;
                uses.addresses.push(by.user);
                pointers.push((by.user, offset.checked_add(step)?));
            }
        }
        sort_by_key(&mut uses.slices, |slice| (slice.by.user, slice.by.index));
        uses.pin_inner_copies();
        Some(uses)
    }

    fn add(&mut self, f: &Editor, by: Use, start: u64) -> Option<()> {
        let typed = |ty, volatile, action: fn(Type) -> Action| {
            let size = fixed_store_size(f.module, ty)?;
            Some((size, if volatile { Action::Pinned } else { action(ty) }))
        };
        let (size, action) = match (f.op(by.user), by.index) {
            (Op::Load(access), _) => typed(f.ty(by.user), access.volatile, Action::Load)?,
            (Op::Store(access), 1) => {
                typed(f.type_of(f.operands(by.user)[0]), access.volatile, Action::Store)?
            }
            (Op::Call(_), 1 | 2) => match f.module.lifetime_marker(f, by.user) {
                Some(marker) => {
                    self.has_partial_marker |=
                        start > 0 || marker.size.is_some_and(|size| size < self.size);
                    self.lifetime_markers.push(by.user);
                    return Some(());
                }
                None => bulk_access(f, by, self.size.checked_sub(start)?)?,
            },
            _ => return None,
        };
        let end = start.checked_add(size).filter(|&end| end <= self.size)?;
        if action == Action::Pinned && size == 0 {
            return None;
        }
        self.slices.push(Slice { bytes: start..end, action, by });
        Some(())
    }

    /// A copy within the object would have to be split at the partitions of both its ends.
    fn pin_inner_copies(&mut self) {
        for both in self.slices.chunk_by_mut(|a, b| a.by.user == b.by.user) {
            if both.len() > 1 && !both[0].bytes.is_empty() {
                both.iter_mut().for_each(|slice| slice.action = Action::Pinned);
            }
        }
    }
}

/// The size and the kind of a `memset` or a copy, which has `room` bytes before the object ends.
fn bulk_access(f: &Editor, by: Use, room: u64) -> Option<(u64, Action)> {
    let bulk = f.module.memory_intrinsic(f, by.user)?;
    let Some(length) = f.as_int(bulk.length) else { return Some((room, Action::Pinned)) };
    let action = match bulk.source {
        _ if bulk.volatile => Action::Pinned,
        None => {
            let fill = bulk.fill.and_then(Value::as_const);
            Action::Fill { is_zero: fill.is_some_and(|fill| f.module.is_zero(fill)) }
        }
        Some(source) if by.index == 1 => Action::CopyIn { from_constant: is_constant(f, source) },
        Some(_) => Action::CopyOut,
    };
    Some((length.to_u64()?, action))
}

fn is_constant(f: &Editor, pointer: Value) -> bool {
    let global =
        underlying_object(f.view(), pointer).as_const().and_then(|it| f.module.as_global(it));
    let variable = global.and_then(|global| f.module.global(global).as_variable());
    variable.is_some_and(|variable| variable.constant && variable.initializer.is_some())
}
