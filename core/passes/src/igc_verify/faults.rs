//! What is wrong with a type, by the rules.

use irpad_ir::target::intel_gen::{FLOAT_BITS, INTEGER_BITS, LANES};
use irpad_ir::{Const, FloatKind, IdMap, Module, Type, TypeKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Float(FloatKind),
    Lanes(u32),
    Other(Type),
    /// Only `strict` minds this one.
    Integer(u32),
}

impl Fault {
    pub fn rule(self) -> &'static str {
        match self {
            Self::Float(_) => "float-size",
            Self::Lanes(_) => "lane-count",
            Self::Other(_) => "type",
            Self::Integer(_) => "integer-width",
        }
    }

    pub fn explain(self, module: &Module) -> String {
        match self {
            Self::Float(kind) => format!("floats have 16, 32 or 64 bits, not {}", kind.bits()),
            Self::Lanes(lanes) => format!("vectors have 1 to 16, 32, 64 or 128 lanes, not {lanes}"),
            Self::Other(ty) => format!("Gen has no '{}'", module.type_text(ty)),
            Self::Integer(bits) => format!("integers have 1, 8, 16, 32 or 64 bits, not {bits}"),
        }
    }
}

/// The faults of each type and constant, worked out once. Of each rule, the first is kept.
pub struct Faults<'m> {
    module: &'m Module,
    types: IdMap<Type, Option<Vec<Fault>>>,
    constants: IdMap<Const, Option<Vec<Fault>>>,
}

impl<'m> Faults<'m> {
    pub fn new(module: &'m Module) -> Self {
        Self { module, types: IdMap::default(), constants: IdMap::default() }
    }

    pub fn of_type(&mut self, ty: Type) -> Vec<Fault> {
        if let Some(known) = &self.types[ty] {
            return known.clone();
        }
        let types = &self.module.types;
        let own = match types[types.resolve(ty)] {
            // What a pointer points at is not looked at.
            TypeKind::Pointer { .. } => return Vec::new(),
            TypeKind::Int(bits) if !INTEGER_BITS.contains(&bits) => Some(Fault::Integer(bits)),
            TypeKind::Float(kind) if !FLOAT_BITS.contains(&kind.bits()) => Some(Fault::Float(kind)),
            TypeKind::Vector { scalable: true, .. } | TypeKind::Target { .. } => {
                Some(Fault::Other(ty))
            }
            TypeKind::Token | TypeKind::X86Amx | TypeKind::X86Mmx => Some(Fault::Other(ty)),
            TypeKind::Vector { lanes, .. } if !LANES.contains(&lanes) => Some(Fault::Lanes(lanes)),
            _ => None,
        };
        let inner = types.parts(types.resolve(ty)).flat_map(|part| self.of_type(part));
        let faults = first_of_each_rule(own.into_iter().chain(inner));
        self.types[ty].insert(faults).clone()
    }

    /// The faults of the types inside a constant, such as those of an expression's operands.
    pub fn inside(&mut self, constant: Const) -> Vec<Fault> {
        if let Some(known) = &self.constants[constant] {
            return known.clone();
        }
        let constants = &self.module.constants;
        let operands = constants[constant].kind.operands().iter();
        let all =
            operands.flat_map(|&inner| [self.of_type(constants[inner].ty), self.inside(inner)]);
        let faults = first_of_each_rule(all.flatten());
        self.constants[constant].insert(faults).clone()
    }
}

fn first_of_each_rule(all: impl Iterator<Item = Fault>) -> Vec<Fault> {
    let mut faults: Vec<Fault> = Vec::new();
    for fault in all {
        if faults.iter().all(|earlier| earlier.rule() != fault.rule()) {
            faults.push(fault);
        }
    }
    faults
}
