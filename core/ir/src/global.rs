//! Variables, functions, aliases and ifuncs.

use crate::attributes::{AttrList, AttrSet};
use crate::metadata::Attachments;
use crate::{Align, Const, Name, Span, Type};

id! {
    /// A [`Global`] of a module.
    pub struct GlobalId
}

#[derive(Clone, Debug, PartialEq)]
pub struct Global {
    /// Changed only through the module, which keeps names unique.
    pub(crate) name: Option<Name>,
    /// Its header in the source, without any function body.
    pub span: Span,
    /// What it holds: for a function, the function type.
    pub value_type: Type,
    pub address_space: u32,
    pub linkage: Linkage,
    pub dso_local: bool,
    pub visibility: Visibility,
    pub dll_storage: Option<DllStorage>,
    pub thread_local: Option<ThreadLocal>,
    pub unnamed_addr: Option<UnnamedAddr>,
    pub section: Option<Name>,
    pub partition: Option<Name>,
    pub comdat: Option<Name>,
    pub align: Option<Align>,
    pub attachments: Attachments,
    pub kind: GlobalKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum GlobalKind {
    Variable(Variable),
    Function(Function),
    Alias { aliasee: Const },
    IFunc { resolver: Const },
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variable {
    pub constant: bool,
    pub externally_initialized: bool,
    pub initializer: Option<Const>,
    pub code_model: Option<Name>,
    pub sanitizers: Vec<Sanitizer>,
    pub attributes: AttrSet,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Function {
    /// As it is spelled; `None` for the C convention.
    pub convention: Option<Name>,
    pub attributes: AttrList,
    pub gc: Option<Name>,
    pub prefix: Option<Const>,
    pub prologue: Option<Const>,
    pub personality: Option<Const>,
}

impl Global {
    /// An external global with nothing special about it.
    pub fn new(name: Option<Name>, value_type: Type, kind: GlobalKind, span: Span) -> Self {
        Self {
            name,
            span,
            value_type,
            address_space: 0,
            linkage: Linkage::External,
            dso_local: false,
            visibility: Visibility::Default,
            dll_storage: None,
            thread_local: None,
            unnamed_addr: None,
            section: None,
            partition: None,
            comdat: None,
            align: None,
            attachments: Attachments::NONE,
            kind,
        }
    }

    pub fn name(&self) -> Option<Name> {
        self.name
    }

    pub fn as_function(&self) -> Option<&Function> {
        if let GlobalKind::Function(function) = &self.kind { Some(function) } else { None }
    }

    pub fn as_variable(&self) -> Option<&Variable> {
        if let GlobalKind::Variable(variable) = &self.kind { Some(variable) } else { None }
    }

    /// The constants that it holds: an initialiser, aliasee, personality and so on.
    pub fn constants(&self) -> impl Iterator<Item = Const> + use<> {
        let held = match &self.kind {
            GlobalKind::Variable(variable) => [variable.initializer, None, None],
            GlobalKind::Function(f) => [f.prefix, f.prologue, f.personality],
            GlobalKind::Alias { aliasee: target } | GlobalKind::IFunc { resolver: target } => {
                [Some(*target), None, None]
            }
        };
        held.into_iter().flatten()
    }

    pub fn constants_mut(&mut self) -> impl Iterator<Item = &mut Const> {
        let held = match &mut self.kind {
            GlobalKind::Variable(variable) => [variable.initializer.as_mut(), None, None],
            GlobalKind::Function(f) => {
                [f.prefix.as_mut(), f.prologue.as_mut(), f.personality.as_mut()]
            }
            GlobalKind::Alias { aliasee: target } | GlobalKind::IFunc { resolver: target } => {
                [Some(target), None, None]
            }
        };
        held.into_iter().flatten()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Comdat {
    pub name: Name,
    pub kind: ComdatKind,
}

keywords! {
    pub enum ComdatKind {
        Any = "any", ExactMatch = "exactmatch", Largest = "largest",
        NoDeduplicate = "nodeduplicate", SameSize = "samesize",
    }
}

keywords! {
    pub enum Linkage {
        External = "external", Private = "private", Internal = "internal",
        AvailableExternally = "available_externally",
        LinkOnce = "linkonce", LinkOnceOdr = "linkonce_odr", Weak = "weak", WeakOdr = "weak_odr",
        Common = "common", Appending = "appending", ExternWeak = "extern_weak",
    }
}

impl Linkage {
    /// No other module can refer to it.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Private | Self::Internal)
    }

    /// A definition with it is the one that the program gets.
    pub fn is_strong(self) -> bool {
        self == Self::External || self == Self::Appending || self.is_local()
    }

    /// The linker may take another module's definition, which need not be equivalent.
    pub fn is_interposable(self) -> bool {
        matches!(self, Self::Weak | Self::LinkOnce | Self::Common | Self::ExternWeak)
    }
}

keywords! {
    pub enum Visibility {
        Default = "default", Hidden = "hidden", Protected = "protected",
    }
}

keywords! {
    pub enum DllStorage {
        Import = "dllimport", Export = "dllexport",
    }
}

keywords! {
    pub enum ThreadLocal {
        GeneralDynamic = "generaldynamic", LocalDynamic = "localdynamic",
        InitialExec = "initialexec", LocalExec = "localexec",
    }
}

keywords! {
    pub enum UnnamedAddr {
        Global = "unnamed_addr", Local = "local_unnamed_addr",
    }
}

keywords! {
    pub enum Sanitizer {
        NoAddress = "no_sanitize_address", NoHwAddress = "no_sanitize_hwaddress",
        Memtag = "sanitize_memtag", AddressDynInit = "sanitize_address_dyninit",
    }
}
