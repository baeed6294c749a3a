//! What a pass is, and what it is given.

use irpad_ir::attributes::AttrKind;
use irpad_ir::{Diagnostic, GlobalId, Module, Span};

use crate::instcombine::LastRun;
use crate::{Graph, Listing};

/// One row of the pass table.
#[derive(Debug)]
#[non_exhaustive]
pub struct Pass {
    pub name: &'static str,
    /// Other names that a pipeline may use.
    pub aliases: &'static [&'static str],
    pub group: Group,
    pub summary: &'static str,
    /// Where the pass comes from, and how ours differs.
    pub origin: &'static str,
    pub options: &'static [PassOption],
    /// It means nothing without one of its options.
    pub needs_option: bool,
    /// IR files that are also tests. Each has a `; RUN:` line, then a comment on what to look at.
    pub examples: &'static [&'static str],
    /// Set if the pass changes behaviour on purpose.
    pub departure: Option<Departure>,
    /// It goes by the callers and callees of a function, which the checker takes alone.
    pub is_interprocedural: bool,
    /// False for most passes without the feature `all-passes`. Running one is then an error.
    pub is_linked: bool,
    pub run: fn(&mut Module, &mut Context),
}

impl Pass {
    /// A pass of one's own, for the driver to run. It has no options and no description.
    pub const fn new(name: &'static str, run: fn(&mut Module, &mut Context)) -> Self {
        Self {
            name,
            aliases: &[],
            group: Group::Optimise,
            summary: "",
            origin: "",
            options: &[],
            needs_option: false,
            examples: &[],
            departure: None,
            is_interprocedural: false,
            is_linked: true,
            run,
        }
    }

    /// Keeps the description, and the code only with the feature `all-passes`.
    pub(crate) const fn optional(self) -> Self {
        fn refuse(_: &mut Module, context: &mut Context) {
            context.report(Diagnostic::error(Span::default(), "this build lacks the pass"));
        }
        if cfg!(feature = "all-passes") {
            self
        } else {
            Self { is_linked: false, run: refuse, ..self }
        }
    }
}

/// What a pass is for. Lists of passes are divided by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Group {
    Verify,
    Optimise,
    Lower,
    Analyse,
    Prepare,
}

/// A name for a pipeline, whose passes run as steps of their own.
#[derive(Debug)]
#[non_exhaustive]
pub struct Preset {
    pub name: &'static str,
    pub summary: &'static str,
    pub steps: &'static str,
    /// Handed on to each step that takes them.
    pub options: &'static [PassOption],
    /// As [`Pass::examples`].
    pub examples: &'static [&'static str],
}

/// How a pass's result is meant to differ from its input. The checker allows for it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Departure {
    /// Follows the words "the pass".
    pub why: &'static str,
    /// The function, if all that the pass does is to add calls of it. Otherwise the checker gives
    /// no verdict on what the pass touches.
    pub added_calls: Option<&'static str>,
}

/// A word that may stand between a pass's angle brackets, such as `strict` or `chunk=32`. A name
/// that ends in `=N` takes any number in place of the `N`.
#[derive(Debug)]
#[non_exhaustive]
pub struct PassOption {
    pub name: &'static str,
    pub summary: &'static str,
}

/// The options of one run of a pass, and what it has to say.
pub struct Context<'a> {
    options: &'a [&'static str],
    pub(crate) callee: Option<GlobalId>,
    pub(crate) last_combined: LastRun,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) listings: Vec<Listing>,
    pub(crate) graphs: Vec<Graph>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(options: &'a [&'static str]) -> Self {
        Self {
            options,
            callee: None,
            last_combined: LastRun::default(),
            diagnostics: Vec::new(),
            listings: Vec::new(),
            graphs: Vec::new(),
        }
    }

    pub(crate) fn options(&self) -> &'a [&'static str] {
        self.options
    }

    /// The number in the last option `name=N`.
    pub(crate) fn number(&self, name: &str) -> Option<u32> {
        let number = |option: &&str| option.strip_prefix(name)?.strip_prefix('=')?.parse().ok();
        self.options.iter().rev().find_map(number)
    }

    pub fn has_option(&self, name: &str) -> bool {
        self.options.contains(&name)
    }

    pub fn has_no_options(&self) -> bool {
        self.options.is_empty()
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// [`optimisable`], for a pass that `inline` may run on one callee.
    pub(crate) fn functions(&self, module: &Module) -> Vec<GlobalId> {
        self.callee.map_or_else(|| optimisable(module), |callee| vec![callee])
    }

    pub(crate) fn list(&mut self, listing: Listing) {
        self.listings.push(listing);
    }

    pub(crate) fn draw(&mut self, graph: Graph) {
        self.graphs.push(graph);
    }
}

/// The functions that an optimisation may change: those with a body and without `optnone`.
pub(crate) fn optimisable(module: &Module) -> Vec<GlobalId> {
    let mut functions = module.definitions();
    functions.retain(|&function| !module.function_has(function, AttrKind::OptNone));
    functions
}
