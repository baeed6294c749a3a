//! `uselistorder` directives. They mean nothing to a program, so they are checked and, as LLVM's
//! printer does by default, left out.

use irpad_ir::Label;
use nom::Parser;
use nom::sequence::preceded;
use tiny_sort::stable::sort;

use super::combinators::{list, number};
use super::values::operand;
use crate::cursor::{Cursor, Step};
use crate::lexer::Kind;

pub fn directive(start: Cursor) -> Step<()> {
    let (i, ()) = match start.word() {
        b"uselistorder" => operand.map(drop).parse(start.advance())?,
        _ => block_of_function(start.advance())?,
    };
    let (rest, mut order) = preceded(',', list('{', number::<usize>, '}')).parse(i)?;
    let changes_order = !order.is_sorted();
    sort(&mut order);
    if !changes_order || !order.iter().copied().eq(0..order.len()) {
        return Err(i
            .advance()
            .error_to(rest, "these must be the numbers from 0 up, in another order"));
    }
    Ok((rest, ()))
}

fn block_of_function(i: Cursor) -> Step<()> {
    let (i, (function, _, block)) = (Kind::Global, ',', Kind::Local).parse(i)?;
    let (function_label, block_label) = (function.label()?, block.label()?);
    let exists = {
        let state = i.state();
        let body = state.defined_global(function_label).and_then(|id| state.module.body(id));
        let has_label = |name| Label::Name(name) == block_label;
        body.is_some_and(|body| body.blocks().any(|b| body.name(b.into()).is_some_and(has_label)))
    };
    if exists {
        Ok((i, ()))
    } else {
        Err(function.error_to(i, "this must be a named block of a function defined above"))
    }
}
