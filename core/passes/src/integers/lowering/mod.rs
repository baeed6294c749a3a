//! The types, constants and attributes that replace those with a rewritten integer in them.
//!
//! In memory and in aggregates an integer becomes its storage: legal integers with the same bytes,
//! the same size and, wherever the data layout has such a type, the same alignment.

mod attributes;
mod constants;
mod storage;
mod types;

use irpad_ir::{Const, GlobalId, IdMap, Module, Remap, Type, TypeKind, Types};
use rustc_hash::{FxHashMap, FxHashSet};

pub use constants::is_plain;

use super::target::Target;

pub struct Lowering {
    pub target: Target,
    /// The types that are spelled with a rewritten integer, if only behind a typed pointer.
    affected: IdMap<Type, bool>,
    holding: IdMap<Type, bool>,
    holding_given_up: IdMap<Type, bool>,

    types: IdMap<Type, Option<Type>>,
    /// Named structs and their successors, which have yet to get their bodies.
    bodiless: Vec<(Type, Type)>,
    realigned: IdMap<Type, Option<bool>>,
    /// Where each field went, for the structs that got fields of padding.
    field_numbers: FxHashMap<Type, Vec<u32>>,
    constants: FxHashMap<Const, Const>,
    affected_constants: IdMap<Const, Option<bool>>,

    /// The globals that keep their type.
    pub kept_globals: FxHashSet<GlobalId>,
    /// Types that stay in the module as they are.
    pub kept_types: Vec<Type>,
}

impl Lowering {
    pub fn new(module: &Module, target: Target) -> Self {
        let types = &module.types;
        let is_rewritten = |ty| target.rewrites(types, ty);
        Self {
            target,
            affected: containing(types, Through::Pointers, is_rewritten),
            holding: containing(types, Through::Members, is_rewritten),
            holding_given_up: containing(types, Through::Members, |ty| {
                target.gives_up_on(types, ty)
            }),
            types: IdMap::default(),
            bodiless: Vec::new(),
            realigned: IdMap::default(),
            field_numbers: FxHashMap::default(),
            constants: FxHashMap::default(),
            affected_constants: IdMap::default(),
            kept_globals: FxHashSet::default(),
            kept_types: Vec::new(),
        }
    }

    /// Whether `ty` is replaced by another.
    pub fn affects(&self, ty: Type) -> bool {
        self.affected[ty]
    }

    /// Whether a value of type `ty`, or a signature's parameter or result, is or has as a member
    /// an integer that is rewritten.
    pub fn holds_rewritten(&self, ty: Type) -> bool {
        self.holding[ty]
    }

    /// The same for an integer that is beyond the pass's limits.
    pub fn holds_given_up(&self, ty: Type) -> bool {
        self.holding_given_up[ty]
    }
}

impl Remap for Lowering {
    fn ty(&mut self, module: &mut Module, ty: Type) -> Type {
        self.lower_type(module, ty)
    }

    fn constant(&mut self, module: &mut Module, constant: Const) -> Const {
        self.lower_literal(module, constant)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Through {
    Members,
    Pointers,
}

/// The types that are wanted or lead to one that is. Named structs can form cycles.
fn containing(types: &Types, through: Through, wanted: impl Fn(Type) -> bool) -> IdMap<Type, bool> {
    let mut wholes = IdMap::<Type, Vec<Type>>::default();
    for ty in types.all() {
        let is_closed = match types[ty] {
            TypeKind::Pointer { .. } => through == Through::Members,
            TypeKind::Vector { element, .. } => types.int_width(element).is_some(),
            TypeKind::Target { .. } => true,
            _ => false,
        };
        for part in types.parts(types.resolve(ty)).filter(|_| !is_closed) {
            wholes[part].push(ty);
        }
    }
    let mut found = IdMap::default();
    let mut pending: Vec<Type> = types.all().filter(|&ty| wanted(ty)).collect();
    while let Some(ty) = pending.pop() {
        if !std::mem::replace(&mut found[ty], true) {
            pending.extend(&wholes[ty]);
        }
    }
    found
}
