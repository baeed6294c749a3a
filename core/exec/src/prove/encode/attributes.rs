//! What each attribute means to the prover. One that is not listed here is an unmodelled promise.

use irpad_ir::Module;
use irpad_ir::attributes::{AttrKind, AttrView, Payload, Position};

use crate::abi::is_abi;
use crate::prove::budget::{Result, unmodelled};
use crate::prove::memory::Origins;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// It changes nothing that can be observed.
    Hint,
    /// It says how a value is passed, so it must not change.
    Abi,
    /// It makes certain values poison or undefined.
    Value,
    /// It rules out a way for a function to end.
    Ending,
    /// It says what a function does not do. Without it, no fewer runs are defined.
    Promise,
    /// It changes the meaning of the code, so neither side may have it.
    Foreign,
}

pub fn role(position: Position, kind: AttrKind) -> Role {
    use AttrKind as A;
    match kind {
        A::Align | A::AlignStack if position == Position::Function => Role::Hint,
        A::AlwaysInline
        | A::Builtin
        | A::Cold
        | A::DisableSanitizers
        | A::FnRetThunkExtern
        | A::Hot
        | A::ImmArg
        | A::InlineHint
        | A::JumpTable
        | A::MinSize
        | A::NoBuiltin
        | A::NoCfCheck
        | A::NoDuplicate
        | A::NoImplicitFloat
        | A::NoInline
        | A::NoMerge
        | A::NonLazyBind
        | A::NoProfile
        | A::NoRedZone
        | A::OptDebug
        | A::OptForFuzzing
        | A::OptNone
        | A::OptSize
        | A::SafeStack
        | A::ShadowCallStack
        | A::SkipProfile
        | A::Ssp
        | A::SspReq
        | A::SspStrong
        | A::UwTable
        | A::VScaleRange => Role::Hint,
        // These two are read where they matter.
        A::Convergent | A::NullPointerIsValid => Role::Hint,
        A::Align
        | A::Dereferenceable
        | A::DereferenceableOrNull
        | A::NoFpClass
        | A::NonNull
        | A::NoUndef
        | A::Range => Role::Value,
        A::MustProgress | A::NoReturn | A::NoUnwind | A::WillReturn => Role::Ending,
        A::InAlloca
        | A::Naked
        | A::Preallocated
        | A::PresplitCoroutine
        | A::ReturnsTwice
        | A::StrictFp
        | A::SwiftAsync
        | A::SwiftError => Role::Foreign,
        _ if is_abi(position, kind) => Role::Abi,
        _ => Role::Promise,
    }
}

pub fn refuse_foreign(attributes: AttrView) -> Result<()> {
    match attributes.all().find(|&(position, kind, _)| role(position, kind) == Role::Foreign) {
        Some((_, kind, _)) => unmodelled(format!("`{}`", kind.keyword())),
        None => Ok(()),
    }
}

/// The promises, in words that do not depend on the module's tables.
pub fn limits(module: &Module, attributes: AttrView) -> Vec<String> {
    let limiting = attributes.all().filter(|it| role(it.0, it.1) == Role::Promise);
    limiting.map(|it| spelled(module, it)).collect()
}

pub fn spelled(
    module: &Module,
    (position, kind, payload): (Position, AttrKind, Payload),
) -> String {
    let payload = match payload {
        Payload::Type(ty) => format!("{:?}", module.alloc_size(ty)),
        Payload::Ranges(list) => format!("{:?}", &module.attributes.ranges[list]),
        other => format!("{other:?}"),
    };
    format!("{position:?} {} {payload}", kind.keyword())
}

/// The parameters whose memory is accessed through nothing else. A `byval` one is a copy.
pub fn noalias_parameters(attributes: AttrView) -> Origins {
    let is_exclusive = |&at: &usize| {
        attributes.param_has(at, AttrKind::NoAlias) || attributes.param_has(at, AttrKind::ByVal)
    };
    attributes.params().filter(is_exclusive).filter_map(Origins::parameter).collect()
}
