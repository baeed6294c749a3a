//! Which types are split, and into how many parts.

use irpad_ir::target::intel_gen::LANES;
use irpad_ir::{Editor, IdMap, Inst, Module, Op, Type, TypeKind};

/// The most parts that one value is split into.
pub const MAX_PARTS: u64 = 4096;

pub struct Shapes {
    pub only_illegal: bool,
    holds: IdMap<Type, Option<bool>>,
    part_counts: IdMap<Type, Option<u64>>,
}

impl Shapes {
    pub fn new(only_illegal: bool) -> Self {
        Self { only_illegal, holds: IdMap::default(), part_counts: IdMap::default() }
    }

    /// Whether `ty` is, or is spelled with, a vector that this run is after.
    pub fn holds(&mut self, module: &Module, ty: Type) -> bool {
        if let Some(known) = self.holds[ty] {
            return known;
        }
        let types = &module.types;
        let resolved = types.resolve(ty);
        let holds = match types[resolved] {
            TypeKind::Vector { lanes, scalable, .. } => {
                !(scalable || self.only_illegal && LANES.contains(&lanes))
            }
            TypeKind::Pointer { .. } | TypeKind::Target { .. } => false,
            _ => types.parts(resolved).any(|part| self.holds(module, part)),
        };
        *self.holds[ty].insert(holds)
    }

    /// Whether a value of this type is taken apart: a vector into lanes, an aggregate into the
    /// parts of its members.
    pub fn splits(&mut self, module: &Module, ty: Type) -> bool {
        self.holds(module, ty) && module.store_size(ty) > Some(0)
    }

    /// One for a type that is not split.
    pub fn part_count(&mut self, module: &Module, ty: Type) -> u64 {
        if !self.splits(module, ty) {
            return 1;
        }
        if let Some(known) = self.part_counts[ty] {
            return known;
        }
        let count = match module.types[module.types.resolve(ty)] {
            TypeKind::Vector { lanes, .. } => lanes.into(),
            TypeKind::Array { element, length } => {
                self.part_count(module, element).saturating_mul(length)
            }
            _ => {
                let fields = module.types.fields(ty).unwrap_or_default().iter();
                fields.map(|&field| self.part_count(module, field)).fold(0, u64::saturating_add)
            }
        };
        *self.part_counts[ty].insert(count)
    }

    /// Where the parts of the member at `path` start among those of the whole.
    pub fn first_part(&mut self, module: &Module, mut ty: Type, path: &[u32]) -> usize {
        let mut first = 0;
        for &index in path {
            let member = module.types.member(ty, index.into()).expect("a path to a member");
            if !self.splits(module, ty) {
                break;
            }
            first += match module.types.fields(ty) {
                Some(fields) => {
                    fields[..index as usize].iter().map(|&it| self.part_count(module, it)).sum()
                }
                None => u64::from(index) * self.part_count(module, member),
            };
            ty = member;
        }
        first as usize
    }

    pub fn involves(&mut self, f: &Editor, inst: Inst) -> bool {
        value_types(f, inst).any(|ty| self.splits(f.module, ty))
    }

    pub fn is_too_long(&mut self, f: &Editor, inst: Inst) -> bool {
        value_types(f, inst).any(|ty| self.part_count(f.module, ty) > MAX_PARTS)
    }

    /// Unlike [`involves`](Self::involves), this covers the types that are allocated or indexed.
    pub fn is_illegal(&mut self, f: &Editor, inst: Inst) -> bool {
        let memory = match f.op(inst) {
            Op::Alloca { allocated: ty, .. } | Op::Gep { source: ty } => Some(ty),
            _ => None,
        };
        value_types(f, inst).chain(memory).any(|ty| self.holds(f.module, ty))
    }
}

fn value_types(f: &Editor, inst: Inst) -> impl Iterator<Item = Type> {
    f.operands(inst).iter().map(|&operand| f.type_of(operand)).chain([f.ty(inst)])
}
