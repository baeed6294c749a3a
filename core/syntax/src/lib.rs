//! Reads LLVM IR text, from LLVM 3 to 22, into irpad's model.
//!
//! The lexer makes tokens, and the nom grammar builds IR from them directly. Reading resolves
//! names and checks what it takes to give each value a type; the rest is up to the verifier.
//!
//! ```
//! use irpad_syntax::{Options, parse};
//!
//! let parsed = parse(b"declare void @f(i8*)", Options::default());
//! let module = parsed.module.unwrap();
//! assert!(parsed.diagnostics.is_empty() && irpad_ir::verify(&module).is_empty());
//! assert_eq!(module.print(), "declare void @f(i8*)\n");
//! ```
//!
//! A module is fit for passes only if neither [`parse`] nor [`irpad_ir::verify()`] reports an error.

mod constant;
mod cursor;
mod fence;
mod foreign;
mod grammar;
mod lexer;
mod literal;
mod state;

use std::cell::RefCell;

use irpad_ir::{Diagnostic, Module, Pointers, Span};

pub use constant::parse_constant;
use cursor::{Batch, Cursor};
pub use fence::blocks as fenced_blocks;
use lexer::Lexer;
pub use lexer::{Kind as TokenKind, tokens, without_bom};
use state::{Evidence, State};

#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Fill in what the text refers to but does not define.
    pub fragment: bool,
    /// Even then, refuse a global that is evidently a misspelling of one which the text has.
    pub refuses_misspellings: bool,
    /// The LLVM release that must read the output, in place of the oldest that fits the text.
    pub llvm_version: Option<u32>,
    /// The pointers that the output should have, as far as the text allows.
    pub pointers: Option<Pointers>,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Parsed {
    /// Also there, with poison for the values in question, after errors that leave the structure
    /// whole. It is then fit for the verifier and nothing else.
    pub module: Option<Module>,
    pub diagnostics: Vec<Diagnostic>,
    /// The first use of each value or block that its function lacks, and the type that it has there.
    pub undefined_locals: Vec<(Span, String)>,
}

impl Parsed {
    fn error_count(&self) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count()
    }
}

/// Reads a module. `source` is shorter than 4 GB, and need not be UTF-8.
pub fn parse(source: &[u8], options: Options) -> Parsed {
    let refusal =
        |error| Parsed { module: None, diagnostics: vec![error], undefined_locals: Vec::new() };
    if let Some(error) = foreign::binary(source) {
        return refusal(error);
    }
    let whole = read_either_age(source, 0, options);
    if whole.module.is_some() {
        return whole;
    }
    let mut blocks = fence::blocks(source).into_iter();
    let Some(block) = blocks.next() else {
        return foreign::language(source).map_or(whole, refusal);
    };
    let mut parsed = read_either_age(&source[..block.end], block.start, options);
    if let Some(error) = foreign::language(&source[block]).filter(|_| parsed.module.is_none()) {
        return refusal(error);
    }
    parsed.diagnostics.extend(blocks.next().map(|other| {
        let span = Span { start: other.start as u32, end: other.start as u32 };
        Diagnostic::warning(span, "only one fenced block is read, and this is another")
    }));
    parsed
}

/// A call can mean one thing before LLVM 3.7 and another since; the reading that works is taken.
fn read_either_age(source: &[u8], start: usize, options: Options) -> Parsed {
    let (modern, evidence) = read(source, start, options, Evidence::default());
    if evidence.has_ambiguous_calls && (evidence.before_3_7 || !modern.diagnostics.is_empty()) {
        let (old, _) =
            read(source, start, options, Evidence { calls_name_pointers: true, ..evidence });
        if old.error_count() <= modern.error_count() {
            return old;
        }
    }
    modern
}

/// Starts again when the text turns out to be in the other pointer dialect. Evidence only ever
/// grows, so that happens at most twice, and as a rule within the first lines.
fn read(
    source: &[u8],
    start: usize,
    options: Options,
    mut evidence: Evidence,
) -> (Parsed, Evidence) {
    loop {
        let (state, mut is_other_dialect) = (RefCell::new(State::new(options, evidence)), false);
        Lexer::new(source, start).for_each_batch(&mut |tokens| {
            grammar::items(Cursor::new(&Batch { source, tokens, state: &state }));
            let state = state.borrow();
            evidence = state.evidence;
            is_other_dialect =
                evidence.dialect(options).pointers != state.module.dialect().pointers;
            !is_other_dialect && !state.has_given_up()
        });
        if !is_other_dialect {
            return (state.into_inner().finish(), evidence);
        }
    }
}
