//! `uselistorder` directives. They mean nothing to a program, so they are checked and, as LLVM's
//! printer does by default, left out.

use irpad_ir::{Label, Value};
use nom::Parser;
use nom::sequence::preceded;
use tiny_sort::stable::sort;

use super::combinators::{list, number};
use super::values::operand;
use crate::cursor::{Cursor, Step};
use crate::lexer::Kind;

pub fn directive(start: Cursor) -> Step<()> {
    let (i, uses) = match start.word() {
        b"uselistorder" => operand(start.advance()).map(|(i, value)| (i, use_count(i, value)))?,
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
    if let Some(uses) = uses.filter(|&uses| uses != order.len()) {
        let message = format!("this orders {} uses, but the value has {uses}", order.len());
        return Err(start.error_to(rest, message));
    }
    let is_last = rest.is_at('}') || rest.word() == b"uselistorder";
    if !is_last && rest.state().scope.function.is_some() {
        return rest.expected("'}', since 'uselistorder' comes after the last block");
    }
    Ok((rest, ()))
}

/// How many uses LLVM has seen so far. `None` where that depends on how it folds constants.
fn use_count(i: Cursor, value: Value) -> Option<usize> {
    let mut state = i.state();
    match value {
        Value::Const(constant) => state.global_use_count(constant),
        Value::Block(_) if state.has_block_addresses() => None,
        Value::Wrapper(_) => None,
        _ => Some(state.scope.body.uses(value).count()),
    }
}

fn block_of_function(i: Cursor) -> Step<Option<usize>> {
    let (i, (function, _, block)) = (Kind::Global, ',', Kind::Local).parse(i)?;
    let (function_label, block_label) = (function.label()?, block.label()?);
    let found = {
        let state = i.state();
        let body = state.defined_global(function_label).and_then(|id| state.module.body(id));
        let has_label = |name| Label::Name(name) == block_label;
        body.and_then(|body| {
            let block = body.blocks().find(|&b| body.name(b.into()).is_some_and(has_label))?;
            Some((!state.has_block_addresses()).then(|| body.uses(block.into()).count()))
        })
    };
    if let Some(uses) = found {
        Ok((i, uses))
    } else {
        Err(function.error_to(i, "this must be a named block of a function defined above"))
    }
}
