//! The operands of instructions.

use irpad_ir::{Type, Value};
use nom::Parser;
use nom::sequence::preceded;

use super::constants::constant;
use super::metadata::argument;
use super::types::parameter_type;
use crate::cursor::{Cursor, Outcome, Step};
use crate::lexer::Kind;

/// A type and a value of it.
pub fn operand(i: Cursor) -> Step<Value> {
    let (i, ty) = parameter_type(i)?;
    value(i, ty)
}

#[inline(always)]
pub fn value(i: Cursor, ty: Type) -> Step<Value> {
    if ty == Type::METADATA {
        return argument(i);
    }
    if i.kind() == Kind::Local && i.state().scope.function.is_some() {
        return Ok((i.advance(), local(i, ty)?));
    }
    constant(i, ty).map(|(rest, found)| (rest, found.into()))
}

#[inline]
fn local(i: Cursor, ty: Type) -> Outcome<Value> {
    let label = i.label()?;
    Ok(i.state().use_local(label, ty, i.span()))
}

/// `label %block`
pub fn target(i: Cursor) -> Step<Value> {
    preceded("label", block).parse(i)
}

pub fn block(i: Cursor) -> Step<Value> {
    if i.kind() == Kind::Local { value(i, Type::LABEL) } else { i.expected("a block") }
}

#[inline]
pub fn type_of(i: Cursor, value: Value) -> Type {
    let state = i.state();
    state.module.type_of(&state.scope.body, value)
}
