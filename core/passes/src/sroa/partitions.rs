//! Decides where to split an alloca, and how to hold each partition.

use std::ops::Range;

use irpad_ir::{Module, Type, TypeKind};
use num_integer::gcd;
use tiny_sort::stable::sort;

use super::shape::{leaves, part_at};
use super::uses::{Action, Slice, Uses};

/// The most lanes in a vector that no access has as its type.
const MAX_LANES: u64 = 128;
/// The most bytes in a value that is converted, filled or copied.
const MAX_BYTES: u64 = 1024;
/// The most values that a run of bytes which is only copied is turned into.
const MAX_COPIED_VALUES: usize = 8;
/// How many pieces each access may become on average, beyond a number that is always allowed.
const MAX_PIECES_EACH: usize = 32;
const FREE_PIECES: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    /// Never written, or never read.
    Nothing,
    /// A scalar, or a vector of which whole lanes are accessed.
    Value(Type),
    Memory(Type),
}

pub struct Partition {
    pub bytes: Range<u64>,
    pub storage: Storage,
}

/// The numbers of the partitions that overlap `bytes`.
pub fn overlapping(partitions: &[Partition], bytes: &Range<u64>) -> Range<usize> {
    let first = partitions.partition_point(|partition| partition.bytes.end <= bytes.start);
    let end = partitions.partition_point(|partition| partition.bytes.start < bytes.end);
    if bytes.is_empty() { first..first } else { first..end }
}

pub fn intersection(a: &Range<u64>, b: &Range<u64>) -> Range<u64> {
    a.start.max(b.start)..a.end.min(b.end)
}

/// `None` if the code would grow too much.
pub fn plan(
    module: &mut Module,
    ty: Type,
    uses: &Uses,
    typed_copies: bool,
) -> Option<Vec<Partition>> {
    let boundaries = boundaries(module, &uses.slices);
    let blank = |pair: &[u64]| Partition { bytes: pair[0]..pair[1], storage: Storage::Nothing };
    let blanks: Vec<Partition> = boundaries.windows(2).map(blank).collect();
    let mut demands = vec![Demand::default(); blanks.len()];
    let mut room = FREE_PIECES + MAX_PIECES_EACH * uses.slices.len();
    for slice in &uses.slices {
        for number in overlapping(&blanks, &slice.bytes) {
            room = room.checked_sub(1)?;
            demands[number].add(module, slice, &blanks[number].bytes, typed_copies);
        }
    }
    let mut partitions = Vec::new();
    for (Partition { bytes, .. }, demand) in blanks.into_iter().zip(demands) {
        if demand.types.is_empty() && !demand.is_pinned {
            if !(demand.is_read && demand.is_written) {
                partitions.push(Partition { bytes, storage: Storage::Nothing });
                continue;
            }
            if let Some(fields) = fields(module, ty, &bytes) {
                for (bytes, field) in fields {
                    let storage = demand.with(module, field).storage(module, ty, &bytes);
                    partitions.push(Partition { bytes, storage });
                }
                continue;
            }
        }
        partitions.push(Partition { storage: demand.storage(module, ty, &bytes), bytes });
    }
    Some(partitions)
}

/// Where accesses begin and end, except within those that cannot be made of integers.
fn boundaries(module: &Module, slices: &[Slice]) -> Vec<u64> {
    let mut events = Vec::with_capacity(2 * slices.len());
    for Slice { bytes, action, .. } in slices.iter().filter(|slice| !slice.bytes.is_empty()) {
        let is_indivisible = match *action {
            Action::Load(ty) | Action::Store(ty) => !is_number(module, ty),
            action => action == Action::Pinned,
        };
        events.push((bytes.start, if is_indivisible { bytes.end } else { bytes.start }));
        events.push((bytes.end, bytes.end));
    }
    sort(&mut events);
    let (mut boundaries, mut reach) = (Vec::new(), 0);
    for (at, until) in events {
        if at >= reach && boundaries.last() != Some(&at) {
            boundaries.push(at);
        }
        reach = reach.max(until);
    }
    boundaries
}

fn is_number(module: &Module, ty: Type) -> bool {
    matches!(module.types[ty], TypeKind::Int(_) | TypeKind::Float(_))
        && module.store_size(ty).is_some_and(|size| size <= MAX_BYTES)
}

/// Divides bytes that are only copied as the alloca's type does, with integers for the rest.
fn fields(module: &mut Module, ty: Type, bytes: &Range<u64>) -> Option<Vec<(Range<u64>, Type)>> {
    // A buffer of bytes may carry pointers, which keep their provenance only in memory.
    let is_buffer =
        module.types.fields(ty).is_none() && module.types.member(ty, 0) == Some(Type::I8);
    if is_buffer && 8 * (bytes.end - bytes.start) >= module.data_layout().pointer_bits(0).into() {
        return None;
    }
    let mut declared = leaves(module, ty, bytes.clone(), 8 * MAX_COPIED_VALUES)?;
    declared.retain(|leaf| leaf.ty != Type::I8 && intersection(&leaf.bytes, bytes) == leaf.bytes);
    let (mut fields, mut at) = (Vec::new(), bytes.start);
    while at < bytes.end && fields.len() < MAX_COPIED_VALUES {
        let (end, field) = match declared.iter().find(|leaf| leaf.bytes.start >= at) {
            Some(leaf) if leaf.bytes.start == at => (leaf.bytes.end, leaf.ty),
            next => {
                let room = next.map_or(bytes.end, |leaf| leaf.bytes.start) - at;
                let size = 1 << room.ilog2().min(at.trailing_zeros()).min(3);
                (at + u64::from(size), module.types.int(8 * size))
            }
        };
        fields.push((at..end, field));
        at = end;
    }
    (at == bytes.end).then_some(fields)
}

/// What the accesses of one partition ask of it.
///
/// A scalar or a lane is poison as a whole. So the lanes of a partition must be no coarser than
/// those of all that is written, or else than those of all that is read, or poison would spread.
#[derive(Clone, Default)]
struct Demand {
    /// Those of its loads and stores.
    types: Vec<Type>,
    /// The greatest common divisors of: the offsets at which accesses begin and end,
    bounds: u64,
    /// the sizes of the lanes that are written,
    written_lanes: u64,
    /// and of those that are read.
    read_lanes: u64,
    is_read: bool,
    is_written: bool,
    is_pinned: bool,
    has_bulk_access: bool,
    has_nonzero_fill: bool,
}

impl Demand {
    fn add(
        &mut self,
        module: &mut Module,
        slice: &Slice,
        partition: &Range<u64>,
        typed_copies: bool,
    ) {
        let piece = intersection(&slice.bytes, partition);
        self.bounds =
            gcd(gcd(self.bounds, piece.start - partition.start), partition.end - piece.end);
        let lane = match slice.action {
            Action::Load(ty) | Action::Store(ty) => {
                let ty = if piece == slice.bytes { ty } else { int_of(module, &piece) };
                if self.types.last() != Some(&ty) {
                    self.types.push(ty);
                }
                module.store_size(module.types.scalar(ty)).unwrap_or(1)
            }
            Action::CopyIn { from_constant: false } | Action::CopyOut if !typed_copies => 1,
            _ => 0,
        };
        if matches!(slice.action, Action::Load(_) | Action::CopyOut) {
            (self.is_read, self.read_lanes) = (true, gcd(self.read_lanes, lane));
        } else {
            (self.is_written, self.written_lanes) = (true, gcd(self.written_lanes, lane));
        }
        self.is_pinned |= slice.action == Action::Pinned;
        self.has_bulk_access |= !matches!(slice.action, Action::Load(_) | Action::Store(_));
        self.has_nonzero_fill |= slice.action == Action::Fill { is_zero: false };
    }

    /// For a field that is only copied. Its bits beyond a whole byte count too.
    fn with(&self, module: &mut Module, field: Type) -> Self {
        let size = module.store_size(field).unwrap_or(0);
        let is_odd_int = module.types.int_width(field).is_some_and(|width| width % 8 != 0);
        let ty = if is_odd_int { int_of(module, &(0..size)) } else { field };
        Self { types: vec![ty], ..self.clone() }
    }

    fn storage(&self, module: &mut Module, allocated: Type, bytes: &Range<u64>) -> Storage {
        let size = bytes.end - bytes.start;
        if let Some(ty) = self.value_type(module, size) {
            return Storage::Value(ty);
        }
        let ty = part_at(module, allocated, bytes);
        Storage::Memory(ty.unwrap_or_else(|| module.types.array(Type::I8, size)))
    }

    fn value_type(&self, module: &mut Module, size: u64) -> Option<Type> {
        let first = *self.types.first().filter(|_| !self.is_pinned)?;
        if self.bounds == 0 && !self.has_bulk_access && self.types.iter().all(|&ty| ty == first) {
            return Some(first);
        }
        if size > MAX_BYTES || !self.types.iter().all(|&ty| is_convertible(module, ty)) {
            return None;
        }
        let lane = self.lane_type(module, size)?;
        match size / module.store_size(lane)? {
            1 => Some(lane),
            lanes => (lanes <= MAX_LANES).then(|| module.types.vector(lane, lanes as u32)),
        }
    }

    fn lane_type(&self, module: &mut Module, size: u64) -> Option<Type> {
        let bounds = gcd(self.bounds, size);
        let coarsest = [gcd(bounds, self.written_lanes), gcd(bounds, self.read_lanes)];
        let fits = |&lane: &Type| {
            let bits = module.bit_size(lane).unwrap_or(1);
            bits.is_multiple_of(8) && coarsest.iter().any(|bytes| bytes.is_multiple_of(bits / 8))
        };
        let types = &module.types;
        let lanes = || self.types.iter().map(|&ty| types.scalar(ty));
        // A pointer keeps its provenance only if it is held as one.
        if let Some(pointer) = lanes().find(|&lane| types.address_space(lane).is_some()) {
            let space = types.address_space(pointer)?;
            let meets_integers = module.data_layout().is_integral(space);
            let is_kin = |lane| types.address_space(lane).map_or(meets_integers, |it| it == space);
            let can_hold = lanes().all(is_kin) && (meets_integers || !self.has_nonzero_fill);
            return Some(pointer).filter(|pointer| can_hold && fits(pointer));
        }
        let of_vectors = self.types.iter().filter(|&&ty| types.is_vector(ty));
        let used = of_vectors.map(|&ty| types.scalar(ty)).chain(lanes()).find(fits);
        Some(used.unwrap_or_else(|| int_of(module, &(0..coarsest[0].max(coarsest[1])))))
    }
}

/// Whether casts can say what its bytes are.
fn is_convertible(module: &Module, ty: Type) -> bool {
    let lane = module.types.scalar(ty);
    let has_whole_bytes = module.bit_size(lane).is_some_and(|bits| bits % 8 == 0);
    (is_number(module, lane) || module.types.address_space(lane).is_some())
        && (has_whole_bytes || is_number(module, ty))
}

pub fn int_of(module: &mut Module, bytes: &Range<u64>) -> Type {
    module.types.int(8 * (bytes.end - bytes.start) as u32)
}
