//! What each attribute means to the prover. One that is not listed here is an unmodelled promise.

use irpad_ir::attributes::{AttrKind, AttrList, AttrSet, Attribute, Key, Payload};
use irpad_ir::{GlobalId, Module, Type};

use crate::prove::budget::{Result, unmodelled};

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    Function,
    Result,
    Parameter(usize),
}

/// The attributes of a function, of a call, or of both together.
#[derive(Clone, Copy)]
pub struct Attributed<'m> {
    module: &'m Module,
    lists: [AttrList; 2],
}

/// What may be done to a kind of memory.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Access {
    pub reads: bool,
    pub writes: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Effects {
    pub argument: Access,
    pub inaccessible: Access,
    pub other: Access,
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
        A::AlignStack
        | A::ByRef
        | A::ByVal
        | A::InReg
        | A::Nest
        | A::NoExt
        | A::SignExt
        | A::StructRet
        | A::SwiftSelf
        | A::ZeroExt => Role::Abi,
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
        _ => Role::Promise,
    }
}

pub fn null_is_valid(module: &Module, function: GlobalId) -> bool {
    let attributes = Attributed::new(module, Some(function), None);
    attributes.has(AttrKind::NullPointerIsValid)
        || attributes.texts().any(|text| text == ("null-pointer-is-valid".into(), "true".into()))
}

/// How a function takes its arguments and gives its result, apart from their types.
pub fn abi_of(module: &Module, function: GlobalId) -> Vec<String> {
    let signature = module.signature(function);
    let convention = module.global(function).as_function().and_then(|it| it.convention);
    let mut abi =
        Attributed::new(module, Some(function), None).abi(signature.result, &signature.params);
    abi.extend(convention.map(|name| module.names.lossy(name).into()));
    abi
}

impl<'m> Attributed<'m> {
    pub fn new(module: &'m Module, function: Option<GlobalId>, site: Option<AttrList>) -> Self {
        let own = function.and_then(|id| module.global(id).as_function()).map(|it| it.attributes);
        Self { module, lists: [own, site].map(Option::unwrap_or_default) }
    }

    pub fn at(self, position: Position) -> impl Iterator<Item = (AttrKind, Payload)> + 'm {
        self.sets(position).flat_map(move |set| &self.module.attributes[set]).filter_map(known)
    }

    /// Those of a function with `count` parameters, wherever they stand.
    pub fn all(self, count: usize) -> impl Iterator<Item = (Position, AttrKind, Payload)> + 'm {
        let positions = [Position::Function, Position::Result].into_iter();
        let at =
            move |position| self.at(position).map(move |(kind, payload)| (position, kind, payload));
        positions.chain((0..count).map(Position::Parameter)).flat_map(at)
    }

    pub fn has(self, kind: AttrKind) -> bool {
        self.at(Position::Function).any(|found| found.0 == kind)
    }

    pub fn refuse_foreign(self, count: usize) -> Result<()> {
        match self.all(count).find(|&(position, kind, _)| role(position, kind) == Role::Foreign) {
            Some((_, kind, _)) => unmodelled(format!("`{}`", kind.keyword())),
            None => Ok(()),
        }
    }

    /// Extension means nothing to an integer that is wider than a register.
    pub fn abi(self, result: Type, parameters: &[Type]) -> Vec<String> {
        let is_wide = |position| {
            let ty =
                if let Position::Parameter(index) = position { parameters[index] } else { result };
            self.module.types.int_width(ty).is_some_and(|width| width > 32)
        };
        let is_extension =
            |kind| matches!(kind, AttrKind::ZeroExt | AttrKind::SignExt | AttrKind::NoExt);
        self.spelled(parameters.len(), |position, kind| {
            role(position, kind) == Role::Abi && !(is_extension(kind) && is_wide(position))
        })
    }

    pub fn promises(self, count: usize) -> Vec<String> {
        self.spelled(count, |position, kind| role(position, kind) == Role::Promise)
    }

    /// `None` if it names a kind of memory that is not told apart here.
    pub fn effects(self) -> Option<Effects> {
        let sets = self.sets(Position::Function).map(|set| self.module.attributes.memory(set));
        let all = sets.reduce(|a, b| a & b)?;
        let access = |it: irpad_ir::ModRef| Access { reads: it.reads(), writes: it.writes() };
        let [argument, inaccessible, other] =
            [all.argument(), all.inaccessible(), all.other()].map(access);
        Some(Effects { argument, inaccessible, other })
    }

    /// What a callee may do through one of its parameters.
    pub fn access_through(self, index: usize) -> Access {
        let limit = |(kind, _)| match kind {
            AttrKind::ReadNone => Access::default(),
            AttrKind::ReadOnly => Access::READ,
            AttrKind::WriteOnly => Access::WRITE,
            _ => Access::ANY,
        };
        let start = self.effects().unwrap_or(Effects::ANY).argument;
        let access = self.at(Position::Parameter(index)).map(limit).fold(start, Access::and);
        // The caller makes the copy, whatever the callee promises.
        let is_copied = self.at(Position::Parameter(index)).any(|it| it.0 == AttrKind::ByVal);
        Access { reads: access.reads || is_copied, ..access }
    }

    pub fn may_capture(self, index: usize) -> bool {
        !self.at(Position::Parameter(index)).any(|found| match found {
            (_, Payload::Captures(info)) => info.anywhere().is_empty(),
            (kind, _) => kind == AttrKind::NoCapture,
        })
    }

    /// Sorted, and in words that do not depend on the module's tables.
    fn spelled(self, count: usize, wanted: impl Fn(Position, AttrKind) -> bool) -> Vec<String> {
        let spell = |(position, kind, payload): (Position, AttrKind, Payload)| {
            let payload = match payload {
                Payload::Int(number) => number.to_string(),
                Payload::Type(ty) => format!("{:?}", self.module.alloc_size(ty)),
                Payload::Ranges(list) => format!("{:?}", &self.module.attributes.ranges[list]),
                Payload::None | Payload::Range(..) => String::new(),
                other => format!("{other:?}"),
            };
            format!("{position:?} {} {payload}", kind.keyword())
        };
        let mut all: Vec<String> =
            self.all(count).filter(|it| wanted(it.0, it.1)).map(spell).collect();
        all.sort();
        all.dedup();
        all
    }

    fn sets(self, position: Position) -> impl Iterator<Item = AttrSet> + 'm {
        self.lists.into_iter().map(move |list| match (position, &self.module.attributes[list]) {
            (Position::Function, sets) => sets.function,
            (Position::Result, sets) => sets.result,
            (Position::Parameter(index), sets) => sets.param(index),
        })
    }

    fn texts(self) -> impl Iterator<Item = (String, String)> + 'm {
        let text = move |name| self.module.names.lossy(name).into_owned();
        let all = self.sets(Position::Function).flat_map(move |set| &self.module.attributes[set]);
        all.filter_map(move |attribute| match (attribute.key, attribute.payload) {
            (Key::Text(key), Payload::Text(value)) => Some((text(key), text(value))),
            (Key::Text(key), _) => Some((text(key), String::new())),
            _ => None,
        })
    }
}

fn known(attribute: &Attribute) -> Option<(AttrKind, Payload)> {
    if let Key::Known(kind) = attribute.key { Some((kind, attribute.payload)) } else { None }
}

impl Access {
    pub const ANY: Self = Self { reads: true, writes: true };
    pub const READ: Self = Self { reads: true, writes: false };
    pub const WRITE: Self = Self { reads: false, writes: true };

    pub fn and(self, other: Self) -> Self {
        Self { reads: self.reads && other.reads, writes: self.writes && other.writes }
    }

    pub fn or(self, other: Self) -> Self {
        Self { reads: self.reads || other.reads, writes: self.writes || other.writes }
    }

    pub fn allows(self, other: Self) -> bool {
        self.or(other) == self
    }
}

impl Effects {
    pub const ANY: Self = Self::all(Access::ANY);

    const fn all(access: Access) -> Self {
        Self { argument: access, inaccessible: access, other: access }
    }

    /// Of memory that the caller can see.
    pub fn accessible(self) -> Access {
        self.argument.or(self.other)
    }

    pub fn anywhere(self) -> Access {
        self.accessible().or(self.inaccessible)
    }
}
