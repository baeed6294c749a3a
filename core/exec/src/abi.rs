//! How a function takes its arguments and gives its result, apart from their types.

use irpad_ir::attributes::{AttrKind, AttrView, Payload, Position};
use irpad_ir::{CallSite, GlobalId, Module, Name, Type};

/// In words that do not depend on a module's tables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Abi {
    convention: Option<Vec<u8>>,
    /// Each with its number, or the size of its type.
    pub attributes: Vec<(Position, AttrKind, u64)>,
}

pub fn is_abi(position: Position, kind: AttrKind) -> bool {
    use AttrKind::*;
    position != Position::Function
        && matches!(
            kind,
            AlignStack
                | ByRef
                | ByVal
                | InAlloca
                | InReg
                | Nest
                | NoExt
                | Preallocated
                | SignExt
                | StructRet
                | SwiftAsync
                | SwiftError
                | SwiftSelf
                | ZeroExt
        )
}

impl Abi {
    pub fn of_function(module: &Module, function: GlobalId) -> Self {
        let convention = module.global(function).as_function().and_then(|it| it.convention);
        let (signature, attributes) = (module.signature(function), module.attributes_of(function));
        Self::new(module, convention, attributes, signature.result, &signature.params)
    }

    pub fn of_call(
        module: &Module,
        site: &CallSite,
        attributes: AttrView,
        result: Type,
        arguments: &[Type],
    ) -> Self {
        Self::new(module, site.convention, attributes, result, arguments)
    }

    /// Extension means nothing to an integer that is wider than a register.
    fn new(
        module: &Module,
        convention: Option<Name>,
        view: AttrView,
        result: Type,
        params: &[Type],
    ) -> Self {
        let counts = |&(position, kind, _): &(Position, AttrKind, Payload)| {
            let ty = if let Position::Param(index) = position {
                params.get(index)
            } else {
                Some(&result)
            };
            let is_narrow =
                ty.and_then(|&ty| module.types.int_width(ty)).is_some_and(|width| width <= 32);
            is_abi(position, kind)
                && (is_narrow
                    || !matches!(kind, AttrKind::ZeroExt | AttrKind::SignExt | AttrKind::NoExt))
        };
        let number = |payload| match payload {
            Payload::Int(number) => number,
            Payload::Type(ty) => module.alloc_size(ty).unwrap_or(0),
            _ => 0,
        };
        let mut attributes: Vec<_> =
            view.all().filter(counts).map(|it| (it.0, it.1, number(it.2))).collect();
        attributes.sort_unstable();
        attributes.dedup();
        Self { convention: convention.map(|name| module.names[name].to_vec()), attributes }
    }
}
