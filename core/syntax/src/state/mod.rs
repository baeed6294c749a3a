//! What the grammar builds, and what it remembers until the end of a function or of the text.

mod evidence;
mod finish;
mod implied;
mod locals;
mod scope;
mod spellings;
mod symbols;
mod use_counts;
mod within;

use irpad_ir::attributes::Attribute;
use irpad_ir::metadata::NodeId;
use irpad_ir::{Const, Diagnostic, GlobalId, Inst, Label, Module, Name, Span, Type};
use rustc_hash::FxHashMap;

pub use evidence::Evidence;
pub use finish::take_alignment;
use scope::Scope;
pub use spellings::Spelling;
use spellings::Spellings;
use symbols::{AddressedLabels, Symbols};
use use_counts::UseCounts;

use crate::Options;

/// Past this many, the text is most likely not IR at all.
const MAX_ERRORS: usize = 100;

pub struct State {
    pub options: Options,
    pub module: Module,
    pub evidence: Evidence,
    /// The function being read.
    pub scope: Scope,
    /// How many types, constants and metadata nodes are open.
    pub nesting: u32,
    pub groups: FxHashMap<u32, Vec<Attribute>>,
    /// Groups are defined at the end of a module, so they are applied last.
    group_uses: Vec<GroupUse>,
    /// Instructions that were given no alignment. Theirs depends on types that may come later.
    pub unaligned: Vec<(GlobalId, Inst)>,
    pub named_metadata: FxHashMap<Name, usize>,
    /// In a fragment, the type of results that only their first use can tell.
    pub pending_type: Option<Type>,
    /// `ptr`, once it has been seen.
    pub plain_pointer: Option<Type>,
    pub spellings: Spellings,
    /// The number of the next global without a name.
    next_global: u32,
    globals: Symbols<Label, (GlobalId, Type)>,
    types: Symbols<Label, Type>,
    nodes: Symbols<u32, NodeId>,
    comdats: Symbols<Name, ()>,
    addressed: FxHashMap<GlobalId, AddressedLabels>,
    use_counts: UseCounts,
    diagnostics: Vec<Diagnostic>,
    undefined_locals: Vec<(Span, String)>,
    errors: usize,
    /// Something was left out, so the module is not even fit to verify.
    incomplete: bool,
}

/// A `#0` after a global or a call.
struct GroupUse {
    global: GlobalId,
    call: Option<Inst>,
    number: u32,
    span: Span,
}

impl State {
    pub fn new(options: Options, evidence: Evidence) -> Self {
        Self {
            options,
            module: Module::new(evidence.dialect(options)),
            evidence,
            scope: Scope::default(),
            nesting: 0,
            groups: FxHashMap::default(),
            group_uses: Vec::new(),
            unaligned: Vec::new(),
            named_metadata: FxHashMap::default(),
            pending_type: None,
            plain_pointer: None,
            spellings: Spellings::default(),
            next_global: 0,
            globals: Symbols::default(),
            types: Symbols::default(),
            nodes: Symbols::default(),
            comdats: Symbols::default(),
            addressed: FxHashMap::default(),
            use_counts: UseCounts::default(),
            diagnostics: Vec::new(),
            undefined_locals: Vec::new(),
            errors: 0,
            incomplete: false,
        }
    }

    /// Reports a warning, or an error that leaves the module whole.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        if !self.has_given_up() {
            self.errors += usize::from(diagnostic.is_error());
            self.diagnostics.push(diagnostic);
        }
    }

    /// Reports an error that leaves something out of the module.
    pub fn reject(&mut self, error: Diagnostic) {
        self.incomplete = true;
        self.report(error);
    }

    /// Notes the `#0`s after a global, or after a call in it.
    #[inline]
    pub fn use_groups(&mut self, global: GlobalId, call: Option<Inst>, groups: &[(u32, Span)]) {
        for &(number, span) in groups {
            self.group_uses.push(GroupUse { global, call, number, span });
        }
    }

    pub fn has_given_up(&self) -> bool {
        self.errors >= MAX_ERRORS
    }

    /// A name as a message shows it, such as `%x`.
    pub fn spell(&self, sigil: char, label: Label) -> String {
        match label {
            Label::Name(name) => format!("{sigil}{}", self.module.names.lossy(name)),
            Label::Number(number) => format!("{sigil}{number}"),
        }
    }

    /// `found` if it has type `ty`; else an error, and poison.
    #[inline]
    pub fn with_type(&mut self, span: Span, found: Const, ty: Type) -> Const {
        let own = self.module.constants[found].ty;
        if own == ty { found } else { self.reject_type(span, own, ty) }
    }

    #[cold]
    fn reject_type(&mut self, span: Span, own: Type, ty: Type) -> Const {
        let [own, wanted] = [own, ty].map(|ty| self.module.type_text(ty));
        let message = format!("this constant has type '{own}', but is used as '{wanted}'");
        self.report(Diagnostic::error(span, message));
        self.module.const_poison(ty)
    }

    /// "'%x' has type 'a', but is used as 'b'", with a note at where it got its type.
    fn type_mismatch(&self, name: &str, known: (Type, Span), wanted: (Type, Span)) -> Diagnostic {
        let [known_type, wanted_type] = [known.0, wanted.0].map(|ty| self.module.type_text(ty));
        let message = format!("'{name}' has type '{known_type}', but is used as '{wanted_type}'");
        Diagnostic::error(wanted.1, message)
            .with_note(known.1, format!("it is '{known_type}' here"))
    }
}

fn redefinition(name: &str, span: Span, earlier: Span) -> Diagnostic {
    Diagnostic::error(span, format!("'{name}' is defined twice")).with_note(earlier, "first here")
}

/// Numbers may skip ahead, but never go back.
fn next_number(name: &str, number: u32, next: &mut u32, span: Span) -> Option<Diagnostic> {
    let expected = *next;
    *next = expected.max(number.saturating_add(1));
    (number < expected).then(|| {
        Diagnostic::error(span, format!("'{name}' is out of order: the next number is {expected}"))
            .with_help("whatever has no name takes a number too, such as a block without a label")
    })
}
