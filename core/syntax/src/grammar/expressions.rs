//! Constant expressions, and the parts of their syntax that instructions share.

use irpad_ir::{
    BinaryOp, CastOp, Const, ConstExpr, ConstKind, Dialect, Flags, FloatPredicate, InRange,
    IndexPath, IntPredicate, Op, Type, Value,
};
use nom::Parser;
use nom::combinator::{cut, opt};
use nom::sequence::{preceded, separated_pair};

use super::combinators::{List, after, flag, keyword, more, number, parenthesised};
use super::constants::typed_constant;
use super::types::ty;
use crate::cursor::{Cursor, Outcome, Step};
use crate::lexer::Kind;

/// `written` is the type that stands before it, if any does.
pub fn expression(start: Cursor, written: Option<Type>) -> Step<Const> {
    let (i, Some((op, flags))) = opcode(start)? else { return start.expected("a value") };
    let (i, (op, in_range, operands, cast_to)) = cut(|i| arguments(i, op)).parse(i)?;
    if operand_count(op).is_some_and(|count| count != operands.len()) {
        return Err(start.error_to(i, format!("{} has the wrong number of operands", op.keyword())));
    }
    let values: List<Value> = operands.iter().map(|&operand| operand.into()).collect();
    let ty = cast_to.map_or_else(|| result_type(start, i, op, &values), Ok)?;
    let mut state = i.state();
    let ty = written.filter(|_| state.pending_type == Some(ty)).unwrap_or(ty);
    state.evidence.old_spelling |= !op.is_constant_expression_in(Dialect::NEWEST.version);
    let expr = ConstExpr { op, flags, operands: operands[..].into(), in_range };
    Ok((i, state.module.constant(ty, ConstKind::Expr(Box::new(expr)))))
}

type Arguments = (Op, Option<InRange>, List<Const>, Option<Type>);

fn arguments(start: Cursor, op: Op) -> Step<Arguments> {
    let offsets = parenthesised(separated_pair(number, ',', number));
    let (i, offsets) = after("inrange", offsets).parse(start)?;
    let mut in_range = offsets.map(|(low, high)| InRange::Offsets(low, high));
    if in_range.is_some() {
        i.state().evidence.needs(19, start.span());
    }
    let (i, _) = '('.parse(i)?;
    let (mut i, mut op) = match op {
        Op::Gep { .. } => leading_type(i).map(|(i, source)| (i, Op::Gep { source }))?,
        _ => (i, op),
    };
    let mut operands = List::new();
    while operands.is_empty() || i.is_at(',') && i.advance().kind() != Kind::Int {
        let (rest, (_, marked, operand)) = (opt(','), flag("inrange"), typed_constant).parse(i)?;
        in_range = in_range.or(marked.then_some(InRange::Operand(operands.len() as u32)));
        operands.push(operand);
        i = rest;
    }
    let mut cast_to = None;
    match &mut op {
        Op::Cast(_) => (i, cast_to) = preceded("to", ty).map(Some).parse(i)?,
        Op::ExtractValue(path) | Op::InsertValue(path) => (i, *path) = index_path(i)?,
        _ => {}
    }
    Ok((')'.parse(i)?.0, (op, in_range, operands, cast_to)))
}

/// The opcode, flags and predicate of an operation that only computes. What the rest of its text
/// gives, a source type or an index path, is a placeholder.
pub fn opcode(start: Cursor) -> Step<Option<(Op, Flags)>> {
    let word = start.word();
    let no_path = || start.state().module.paths.intern(Box::default());
    let op = match word {
        b"getelementptr" => Op::Gep { source: Type::VOID },
        b"icmp" => Op::ICmp(IntPredicate::Eq),
        b"fcmp" => Op::FCmp(FloatPredicate::False),
        b"select" => Op::Select,
        b"fneg" => Op::FNeg,
        b"extractelement" => Op::ExtractElement,
        b"insertelement" => Op::InsertElement,
        b"shufflevector" => Op::ShuffleVector,
        b"extractvalue" => Op::ExtractValue(no_path()),
        b"insertvalue" => Op::InsertValue(no_path()),
        _ => match BinaryOp::from_keyword(word) {
            Some(op) => Op::Binary(op),
            None => match CastOp::from_keyword(word) {
                Some(op) => Op::Cast(op),
                None => return Ok((start, None)),
            },
        },
    };
    if let Op::Cast(CastOp::PtrToAddr) = op {
        start.state().evidence.needs(22, start.span());
    }
    let (i, flags) = flags(start.advance(), op)?;
    let (i, op) = match op {
        Op::ICmp(_) => cut(keyword(IntPredicate::from_keyword, "a predicate such as 'eq'"))
            .map(Op::ICmp)
            .parse(i)?,
        Op::FCmp(_) => cut(keyword(FloatPredicate::from_keyword, "a predicate such as 'oeq'"))
            .map(Op::FCmp)
            .parse(i)?,
        _ => (i, op),
    };
    Ok((i, Some((op, flags))))
}

#[inline]
pub fn flags(mut i: Cursor, op: Op) -> Step<Flags> {
    let mut flags = Flags::empty();
    while i.kind() == Kind::Word
        && let Some(flag) = Flags::from_keyword(i.word())
    {
        let mut versions = Dialect::OLDEST_VERSION..=Dialect::NEWEST.version;
        let Some(version) = versions.find(|&v| Flags::allowed_on(op, v).contains(flag)) else {
            return Err(i.error(format!(
                "{} cannot be '{}'",
                op.keyword(),
                i.word().escape_ascii()
            )));
        };
        i.state().evidence.needs(version, i.span());
        flags |= flag;
        i = i.advance();
    }
    Ok((i, flags))
}

/// The type that a `getelementptr` or `load` starts with, and its comma. Until LLVM 3.7 there was
/// only the pointer operand, which this then leaves unread.
#[inline]
pub fn leading_type(start: Cursor) -> Step<Type> {
    let (i, first) = ty(start)?;
    if i.is_at(',') {
        return Ok((i.advance(), first));
    }
    let mut state = i.state();
    match state.module.types.pointee(state.module.types.scalar(first)) {
        Some(pointee) => {
            state.evidence.note_before_3_7();
            Ok((start, pointee))
        }
        None => ','.map(|_| first).parse(i),
    }
}

/// `, 0, 1`
pub fn index_path(start: Cursor) -> Step<IndexPath> {
    let (i, (_, first, rest)) = (',', number::<u32>, more(number)).parse(start)?;
    Ok((i, i.state().module.paths.intern(std::iter::once(first).chain(rest).collect())))
}

/// How many operands an operation that only computes takes, if that is fixed.
pub fn operand_count(op: Op) -> Option<usize> {
    match op {
        Op::Gep { .. } => None,
        Op::FNeg | Op::Cast(_) | Op::ExtractValue(_) => Some(1),
        Op::Select | Op::InsertElement | Op::ShuffleVector => Some(3),
        _ => Some(2),
    }
}

/// The type that an operation other than a cast gives. Its text is from `start` to `end`.
pub fn result_type(start: Cursor, end: Cursor, op: Op, operands: &[Value]) -> Outcome<Type> {
    let mut guard = start.state();
    let state = &mut *guard;
    let type_of = |value| state.module.type_of(&state.scope.body, value);
    let mut typed = List::new();
    operands.iter().for_each(|&value| typed.push((type_of(value), value.as_const())));
    let first = typed[0].0;
    if let Some(ty) =
        state.module.result_type(op, &typed).or_else(|| state.guessed_result(op, first))
    {
        return Ok(ty);
    }
    let (types, text) = (&state.module.types, |ty| state.module.type_text(ty));
    let message = match op {
        Op::ShuffleVector => "shufflevector takes two vectors and a vector of indices".to_owned(),
        Op::Gep { .. } if types.address_space(types.scalar(first)).is_none() => {
            format!("getelementptr needs a pointer, not '{}'", text(first))
        }
        Op::Gep { source: ty } if state.is_undefined_struct(ty) => {
            format!("the type '{}' has to be defined before this", text(ty))
        }
        Op::Gep { source } => format!("these indices lead to no part of '{}'", text(source)),
        _ => format!("these indices lead to no member of '{}'", text(first)),
    };
    drop(guard);
    Err(start.error_to(end, message))
}
