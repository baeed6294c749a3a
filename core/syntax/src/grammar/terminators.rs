//! Instructions that end a block, and the pads that exceptions arrive at.

use irpad_ir::{GlobalKind, Op, Type, TypeKind, Value};
use nom::Parser;
use nom::branch::alt;
use nom::combinator::cut;
use nom::sequence::{preceded, separated_pair};

use super::combinators::{after, flag, list};
use super::constants::typed_constant;
use super::insts::Draft;
use super::types::{parameter_type, result_type};
use super::values::{operand, target, type_of, value};
use crate::cursor::{Cursor, Step};

fn terminator<const N: usize>(op: Op, operands: [Value; N]) -> Draft {
    Draft::new(op, Type::VOID, operands)
}

fn with_more(op: Op, ty: Type, first: Value, rest: impl IntoIterator<Item = Value>) -> Draft {
    Draft::with_list(op, ty, std::iter::once(first).chain(rest).collect())
}

pub fn ret(i: Cursor) -> Step<Draft> {
    match result_type(i)? {
        (i, Type::VOID) => Ok((i, terminator(Op::Ret, []))),
        _ => operand.map(|result| terminator(Op::Ret, [result])).parse(i),
    }
}

pub fn branch(i: Cursor) -> Step<Draft> {
    if i.word() == b"label" {
        return target.map(|target| terminator(Op::Br, [target])).parse(i);
    }
    let (i, (condition, _, if_true, _, if_false)) = (operand, ',', target, ',', target).parse(i)?;
    Ok((i, terminator(Op::Br, [condition, if_true, if_false])))
}

pub fn switch(i: Cursor) -> Step<Draft> {
    let (mut i, (value, _, default, _)) = (operand, ',', target, '[').parse(i)?;
    let mut draft = terminator(Op::Switch, [value, default]);
    while !i.is_at(']') {
        let (rest, (case, target)) = separated_pair(typed_constant, ',', target).parse(i)?;
        draft.operands.extend([case.into(), target]);
        i = rest;
    }
    Ok((i.advance(), draft))
}

pub fn indirect_branch(i: Cursor) -> Step<Draft> {
    let (i, (address, targets)) = separated_pair(operand, ',', list('[', target, ']')).parse(i)?;
    Ok((i, with_more(Op::IndirectBr, Type::VOID, address, targets)))
}

pub fn landing_pad(i: Cursor) -> Step<Draft> {
    let (mut i, (ty, personality, cleanup)) =
        (parameter_type, after("personality", typed_constant), flag("cleanup")).parse(i)?;
    let mut draft = Draft::new(Op::LandingPad { cleanup }, ty, []);
    while let word @ (b"catch" | b"filter") = i.word() {
        let (rest, clause) = typed_constant(i.advance())?;
        let clause_type = type_of(i, clause.into());
        let is_array = matches!(i.state().module.types[clause_type], TypeKind::Array { .. });
        if is_array != (word == b"filter") {
            return Err(i.error_to(rest, "a filter takes an array, and a catch anything else"));
        }
        draft.operands.push(clause.into());
        i = rest;
    }

    // Until LLVM 3.7 each pad named the personality, not the function.
    let mut state = i.state();
    if let (Some(_), Some(function)) = (personality, state.scope.function) {
        state.evidence.note_before_3_7();
        if let GlobalKind::Function(function) = &mut state.module.global_mut(function).kind {
            function.personality = personality;
        }
    }
    Ok((i, draft))
}

pub fn catch_switch(start: Cursor) -> Step<Draft> {
    let (i, (_, parent, handlers, unwind)) =
        ("within", token, list('[', target, ']'), unwind).parse(start)?;
    if handlers.is_empty() {
        return Err(start.error_to(i, "a catchswitch needs a handler"));
    }
    let op = Op::CatchSwitch { unwinds_to_caller: unwind.is_none() };
    Ok((i, with_more(op, Type::TOKEN, parent, handlers.into_iter().chain(unwind))))
}

pub fn pad(i: Cursor, op: Op) -> Step<Draft> {
    let (i, (_, parent, arguments)) = ("within", token, list('[', operand, ']')).parse(i)?;
    Ok((i, with_more(op, Type::TOKEN, parent, arguments)))
}

pub fn catch_return(i: Cursor) -> Step<Draft> {
    let (i, (_, pad, _, target)) = ("from", token, "to", target).parse(i)?;
    Ok((i, terminator(Op::CatchRet, [pad, target])))
}

pub fn cleanup_return(i: Cursor) -> Step<Draft> {
    let (i, (_, pad, unwind)) = ("from", token, unwind).parse(i)?;
    Ok((i, with_more(Op::CleanupRet, Type::VOID, pad, unwind)))
}

fn token(i: Cursor) -> Step<Value> {
    value(i, Type::TOKEN)
}

/// `unwind label %block`, or `None` for `unwind to caller`.
fn unwind(i: Cursor) -> Step<Option<Value>> {
    preceded("unwind", cut(alt((target.map(Some), ("to", "caller").map(|_| None))))).parse(i)
}
