//! Which types have a size, worked out once for all of them.

use crate::{IdMap, Module, Type, TypeKind};

pub struct Sizes(IdMap<Type, Option<Size>>);

/// An aggregate has the greatest among its members.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Size {
    Fixed,
    Scalable,
    Unknown,
}

impl Sizes {
    pub fn of(module: &Module) -> Self {
        let types = &module.types;
        let mut sizes = IdMap::<Type, Option<Size>>::default();
        let mut stack: Vec<(Type, bool)> = types.all().map(|ty| (ty, false)).collect();
        while let Some((ty, members_done)) = stack.pop() {
            let members = match &types[ty] {
                TypeKind::Array { element, .. } => Some(std::slice::from_ref(element)),
                _ => types.fields(ty),
            };
            if members_done {
                let of_members = members.into_iter().flatten().filter_map(|&member| sizes[member]);
                sizes[ty] = of_members.max().or(Some(Size::Fixed));
            } else if sizes[ty].is_none() {
                sizes[ty] = Some(size_of_leaf(module, ty));
                if let Some(members) = members {
                    stack.push((ty, true));
                    stack.extend(members.iter().map(|&member| (member, false)));
                }
            }
        }
        Self(sizes)
    }

    pub fn is_sized(&self, ty: Type) -> bool {
        self.0[ty] != Some(Size::Unknown)
    }

    /// Whether it is or holds a scalable vector.
    pub fn is_scalable(&self, ty: Type) -> bool {
        self.0[ty] == Some(Size::Scalable)
    }
}

/// The families of target types that LLVM gives a layout.
const LAID_OUT: [&str; 6] = ["aarch64.", "amdgcn.", "dx.", "llvm.", "riscv.", "spirv."];

fn size_of_leaf(module: &Module, ty: Type) -> Size {
    let is_laid_out =
        |name| LAID_OUT.iter().any(|it| module.names[name].starts_with(it.as_bytes()));
    match module.types[ty] {
        TypeKind::Target { name, .. } if !is_laid_out(name) => Size::Unknown,
        TypeKind::Vector { scalable: true, .. } => Size::Scalable,
        TypeKind::Int(_)
        | TypeKind::Float(_)
        | TypeKind::Pointer { .. }
        | TypeKind::Vector { .. }
        | TypeKind::X86Amx
        | TypeKind::X86Mmx
        | TypeKind::Target { .. } => Size::Fixed,
        _ => Size::Unknown,
    }
}
