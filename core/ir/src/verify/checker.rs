//! What all rules share: how they fail, how they name things, and what they remember.

use std::cell::{Cell, RefCell};
use std::hash::Hash;
use std::ops::Deref;

use rustc_hash::FxHashSet;
use tiny_sort::stable::sort_by_key;

use super::attachments::AttachmentUse;
use super::sizes::Sizes;
use crate::attributes::AttrList;
use crate::metadata::NodeId;
use crate::{
    Body, CallSiteId, Diagnostic, GlobalId, IdMap, Inst, Intrinsic, Module, Op, Printer, Severity,
    Span, Type, Types, Value,
};

/// Ends the rule with a fault. The message is built only then.
macro_rules! refuse {
    ($($message:tt)+) => {
        return Err($crate::verify::checker::Fault::new(format!($($message)+)))
    };
}

macro_rules! require {
    ($condition:expr, $($message:tt)+) => {{
        let holds: bool = $condition;
        if !holds {
            refuse!($($message)+);
        }
    }};
}

pub type Verdict<T = ()> = Result<T, Box<Fault>>;

/// A broken rule, before it is given its place.
pub struct Fault {
    message: String,
    note: Option<(Span, String)>,
}

impl Fault {
    #[cold]
    pub fn new(message: String) -> Box<Self> {
        Box::new(Self { message, note: None })
    }

    fn complete(self, diagnostic: impl FnOnce(String) -> Diagnostic) -> Diagnostic {
        let mut diagnostic = diagnostic(self.message);
        diagnostic.notes.extend(self.note.filter(|note| note.0 != diagnostic.span));
        diagnostic
    }
}

pub trait WithNote {
    /// Adds a second place to a fault that has none.
    fn with_note(self, span: Span, note: &str) -> Self;
}

impl<T> WithNote for Verdict<T> {
    fn with_note(mut self, span: Span, note: &str) -> Self {
        if let Err(fault) = &mut self {
            fault.note.get_or_insert_with(|| (span, note.into()));
        }
        self
    }
}

/// The things that a rule has passed, so that what is shared is checked once.
pub struct Passed<K>(RefCell<FxHashSet<K>>);

impl<K> Default for Passed<K> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<K: Eq + Hash> Passed<K> {
    pub fn once(&self, key: K, rule: impl FnOnce() -> Verdict) -> Verdict {
        if !self.0.borrow().contains(&key) {
            rule()?;
            self.0.borrow_mut().insert(key);
        }
        Ok(())
    }
}

#[derive(Default)]
pub struct AlreadyPassed {
    /// For each constant, whether its parts have passed.
    pub compounds: Vec<Cell<bool>>,
    /// For each constant, whether it has passed as a value.
    pub values: Vec<Cell<bool>>,
    pub signatures: Passed<(AttrList, Type)>,
    pub call_sites: Passed<(CallSiteId, bool)>,
    pub intrinsics: Passed<GlobalId>,
    pub attachments: Passed<AttachmentUse>,
    pub type_nodes: Passed<NodeId>,
}

/// Where the walks over metadata start.
#[derive(Default)]
pub struct Roots {
    pub kept: Vec<NodeId>,
    /// What goes when LLVM drops the module's debug info.
    pub debug: Vec<NodeId>,
    /// The functions whose instructions have debug info.
    pub bodies: Vec<GlobalId>,
}

/// What the name of a function makes it.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Callee {
    #[default]
    Ordinary,
    /// Some other `llvm.*`: a target's, or one that not every release in question knows.
    Reserved,
    Known(Intrinsic),
}

pub struct Checker<'m> {
    pub module: &'m Module,
    pub types: &'m Types,
    pub sizes: Sizes,
    pub callees: IdMap<GlobalId, Callee>,
    pub passed: AlreadyPassed,
    pub roots: RefCell<Roots>,
    printer: RefCell<Option<Printer<'m>>>,
    diagnostics: RefCell<Vec<Diagnostic>>,
}

impl<'m> Checker<'m> {
    pub fn new(module: &'m Module) -> Self {
        let mut callees = IdMap::default();
        for id in module.globals().filter(|&id| module.global(id).as_function().is_some()) {
            callees[id] = match module.named_intrinsic(id).map(|named| named.intrinsic) {
                Some(known) if known.since() <= module.dialect().version => Callee::Known(known),
                _ if module.global_name(id).starts_with(b"llvm.") => Callee::Reserved,
                _ => Callee::Ordinary,
            };
        }
        let values: Vec<_> = module.constants.ids().map(|_| Cell::new(false)).collect();
        Self {
            module,
            types: &module.types,
            sizes: Sizes::of(module),
            callees,
            passed: AlreadyPassed { compounds: values.clone(), values, ..AlreadyPassed::default() },
            roots: RefCell::default(),
            printer: RefCell::default(),
            diagnostics: RefCell::default(),
        }
    }

    pub fn into_findings(self) -> (Vec<Diagnostic>, Roots) {
        (self.diagnostics.into_inner(), self.roots.into_inner())
    }

    pub fn add_findings(&self, (diagnostics, found): (Vec<Diagnostic>, Roots)) {
        self.diagnostics.borrow_mut().extend(diagnostics);
        let roots = &mut *self.roots.borrow_mut();
        roots.kept.extend(found.kept);
        roots.debug.extend(found.debug);
        roots.bodies.extend(found.bodies);
    }

    pub fn finish(self) -> Vec<Diagnostic> {
        let mut diagnostics = self.diagnostics.into_inner();
        sort_by_key(&mut diagnostics, |diagnostic| diagnostic.span.start);
        diagnostics.dedup();
        diagnostics
    }

    /// Whether no release before `version` can have written the module.
    pub fn is_at_least(&self, version: u32) -> bool {
        self.module.dialect().version >= version
    }

    /// Whether `version` or a later release can have written the module.
    pub fn may_be(&self, version: u32) -> bool {
        self.module.dialect().newest >= version
    }

    pub fn report_at(&self, span: Span, verdict: Verdict) {
        self.record(verdict, |message| Diagnostic::error(span, message));
    }

    pub fn record(&self, verdict: Verdict, diagnostic: impl FnOnce(String) -> Diagnostic) {
        if let Err(fault) = verdict {
            self.diagnostics.borrow_mut().push(fault.complete(diagnostic));
        }
    }

    pub fn type_text(&self, ty: Type) -> String {
        shortened(self.module.type_text(ty))
    }

    pub fn global_text(&self, id: GlobalId) -> String {
        self.print(|printer| printer.global_text(id))
    }

    fn print(&self, text: impl FnOnce(&mut Printer<'m>) -> String) -> String {
        shortened(text(self.printer.borrow_mut().get_or_insert_with(|| Printer::new(self.module))))
    }
}

fn shortened(mut ascii: String) -> String {
    const LONGEST: usize = 120;
    if ascii.len() > LONGEST {
        ascii.replace_range(LONGEST.., "...");
    }
    ascii
}

/// `1 argument`, `2 arguments`
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A [`Checker`] inside one function.
pub struct BodyChecker<'a, 'm> {
    checker: &'a Checker<'m>,
    pub function: GlobalId,
    pub body: &'m Body,
    /// The first `landingpad` or `resume`, whose type all others must share.
    pub first_exception: Cell<Option<(Inst, Type)>>,
    pub first_escape: Cell<Option<Inst>>,
}

impl<'m> Deref for BodyChecker<'_, 'm> {
    type Target = Checker<'m>;

    fn deref(&self) -> &Checker<'m> {
        self.checker
    }
}

impl<'a, 'm> BodyChecker<'a, 'm> {
    pub fn new(checker: &'a Checker<'m>, function: GlobalId, body: &'m Body) -> Self {
        let (first_exception, first_escape) = Default::default();
        Self { checker, function, body, first_exception, first_escape }
    }

    #[inline]
    pub fn report(&self, inst: Inst, verdict: Verdict) {
        if verdict.is_err() {
            self.report_fault(inst, verdict);
        }
    }

    #[cold]
    fn report_fault(&self, inst: Inst, verdict: Verdict) {
        self.record(verdict, |message| {
            Diagnostic::about(Severity::Error, self.function, self.body, inst, message)
        });
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        self.module.type_of(self.body, value)
    }

    /// What the instruction that gives `value` does.
    pub fn op_of(&self, value: Value) -> Option<Op> {
        value.as_inst().map(|inst| self.body.op(inst))
    }

    pub fn span(&self, inst: Inst) -> Span {
        self.body.origin(inst).span
    }

    pub fn text(&self, value: impl Into<Value>) -> String {
        self.print(|printer| printer.value_text(self.function, value.into()))
    }
}
