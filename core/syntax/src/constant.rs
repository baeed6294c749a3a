//! Reads one constant into a module that is already there.

use std::cell::RefCell;

use irpad_ir::{Const, Diagnostic, Module, Type};

use crate::cursor::{Batch, Cursor};
use crate::grammar;
use crate::lexer::{BATCH, Lexer};
use crate::state::State;

/// Reads a constant of type `ty`, or else one with its type before it. It may name the module's
/// globals and structs. As with a whole module, the rest of the checking is up to the verifier.
pub fn parse_constant(
    module: &mut Module,
    text: &[u8],
    ty: Option<Type>,
) -> Result<Const, Box<Diagnostic>> {
    let state = RefCell::new(State::within(module.clone()));
    let mut tokens = Vec::new();
    Lexer::new(text, 0).next_batch(&mut tokens, BATCH);
    let batch = Batch { source: text, tokens: &tokens, state: &state };
    let constant = grammar::lone_constant(Cursor::new(&batch), ty);
    *module = state.into_inner().leave()?;
    Ok(constant.expect("a mistake is reported"))
}
