//! Types as the prover sees them: flat, and the same whichever module they are from.

use irpad_ir::{FloatKind, Module, Type, TypeKind};

use super::budget::{Result, unmodelled};

const MAX_WIDTH: u32 = 4096;
const MAX_BITS: u64 = 1 << 17;
/// Counts every member at every depth.
const MAX_MEMBERS: u32 = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Int,
    Float(FloatKind),
    Pointer { space: u32 },
}

/// A scalar or a whole vector, which memory holds as one string of bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    pub offset: u32,
    pub kind: Kind,
    pub width: u32,
    pub lanes: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Shape {
    pub cells: Vec<Cell>,
    /// The bytes that a store writes, padding included.
    pub size: u32,
}

impl Cell {
    pub fn bits(self) -> u32 {
        self.width * self.lanes
    }

    pub fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }
}

impl Shape {
    pub fn of(module: &Module, ty: Type) -> Result<Self> {
        if ty == Type::VOID {
            return Ok(Self::default());
        }
        let Some(size) = module.store_size(ty) else {
            return unmodelled("metadata, tokens or opaque types as values");
        };
        if size > MAX_BITS / 8 {
            return unmodelled(format!("values of more than {} bytes", MAX_BITS / 8));
        }
        let types = &module.types;
        let (mut cells, mut pending, mut members) = (Vec::new(), vec![(ty, 0)], 0_u64);
        while let Some((ty, offset)) = pending.pop() {
            members = members.saturating_add(types.member_count(ty).unwrap_or(0));
            if members > MAX_MEMBERS.into() {
                return unmodelled(format!("values of more than {MAX_MEMBERS} members"));
            }
            match types[types.resolve(ty)] {
                TypeKind::Array { element, length } => {
                    let stride = module.alloc_size(element).expect("a part of a sized type");
                    pending.extend((0..length).rev().map(|at| (element, offset + at * stride)));
                }
                TypeKind::Struct { ref fields, .. } => {
                    let layout = module.struct_layout(ty).expect("a part of a sized type");
                    let placed = fields.iter().zip(&layout.offsets).rev();
                    pending.extend(placed.map(|(&field, at)| (field, offset + at)));
                }
                TypeKind::Vector { scalable: true, .. } => return unmodelled("scalable vectors"),
                _ => {
                    let (kind, width) = scalar(module, types.scalar(ty))?;
                    let lanes = types.lanes(ty).unwrap_or(1);
                    cells.push(Cell { offset: offset as u32, kind, width, lanes });
                }
            }
        }
        Ok(Self { cells, size: size as u32 })
    }

    /// For each lane, the cell that it is in.
    pub fn lanes(&self) -> impl Iterator<Item = Cell> {
        self.cells.iter().flat_map(|&cell| std::iter::repeat_n(cell, cell.lanes as usize))
    }

    pub fn lane_count(&self) -> usize {
        self.cells.iter().map(|cell| cell.lanes as usize).sum()
    }

    pub fn has_padding(&self) -> bool {
        self.cells.iter().map(|cell| cell.bytes()).sum::<u32>() != self.size
    }
}

pub fn pointer_width(module: &Module, space: u32) -> Result<u32> {
    let layout = module.data_layout();
    match layout.pointer_bits(space) {
        bits if bits != layout.index_bits(space) => unmodelled("pointers wider than their index"),
        bits if bits > 64 || bits % 8 != 0 => unmodelled(format!("pointers of {bits} bits")),
        bits => Ok(bits),
    }
}

fn scalar(module: &Module, ty: Type) -> Result<(Kind, u32)> {
    match module.types[ty] {
        TypeKind::Int(width) if width <= MAX_WIDTH => Ok((Kind::Int, width)),
        TypeKind::Int(_) => unmodelled(format!("integers of more than {MAX_WIDTH} bits")),
        TypeKind::Float(kind) => Ok((Kind::Float(kind), kind.bits())),
        TypeKind::Pointer { space, .. } => {
            Ok((Kind::Pointer { space }, pointer_width(module, space)?))
        }
        _ => unmodelled("target-specific types"),
    }
}
