//! What a pass is, and what it is given.

use irpad_ir::{Diagnostic, Module};

/// One row of the pass table.
#[derive(Debug)]
#[non_exhaustive]
pub struct Pass {
    pub name: &'static str,
    pub summary: &'static str,
    /// Where the pass comes from, and how ours differs.
    pub origin: &'static str,
    pub options: &'static [PassOption],
    /// Set if the pass changes behaviour on purpose.
    pub departure: Option<Departure>,
    pub run: fn(&mut Module, &mut Context),
}

impl Pass {
    /// A pass of one's own, for the driver to run. It has no options and no description.
    pub const fn new(name: &'static str, run: fn(&mut Module, &mut Context)) -> Self {
        Self { name, summary: "", origin: "", options: &[], departure: None, run }
    }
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

/// A word that may stand between a pass's angle brackets, such as `strict` or `chunk=32`.
#[derive(Debug)]
#[non_exhaustive]
pub struct PassOption {
    pub name: &'static str,
    pub summary: &'static str,
}

/// The options of one run of a pass, and what it has to say.
pub struct Context<'a> {
    options: &'a [&'static str],
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(options: &'a [&'static str]) -> Self {
        Self { options, diagnostics: Vec::new() }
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
}
