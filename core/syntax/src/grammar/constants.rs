//! Constants other than expressions. Each is read for a type that is already known.

use irpad_ir::{ApInt, Const, ConstKind, Feature, MAX_SPELLED_LANES, Type, TypeKind};
use nom::Parser;
use nom::combinator::cut;

use super::combinators::{list, nested, parenthesised};
use super::expressions::expression;
use super::types::{braces, parameter_type};
use crate::cursor::{Cursor, Outcome, Step};
use crate::lexer::Kind;
use crate::literal;

#[inline]
pub fn typed_constant(i: Cursor) -> Step<Const> {
    let (i, ty) = parameter_type(i)?;
    constant(i, ty)
}

#[inline(always)]
pub fn constant(i: Cursor, ty: Type) -> Step<Const> {
    match i.kind() {
        Kind::Int => Ok((i.advance(), integer(i, ty)?)),
        Kind::Float => Ok((i.advance(), float(i, ty)?)),
        Kind::Global => Ok((i.advance(), global(i, ty)?)),
        _ => other_constant(i, ty),
    }
}

#[inline(never)]
fn other_constant(i: Cursor, ty: Type) -> Step<Const> {
    let (rest, found) = match (i.kind(), i.word()) {
        (_, [b'u' | b's', b'0', b'x', ..]) => (i.advance(), integer(i, ty)?),
        (Kind::Local, _) => {
            return Err(i.error("only a constant can stand here, not a local value"));
        }
        (Kind::Punctuation(b'[' | b'{' | b'<'), _) => nested(i, |i| aggregate(i, ty))?,
        (_, word @ (b"true" | b"false")) => {
            (i.advance(), i.state().module.const_int(ApInt::new(1, (word == b"true").into())))
        }
        (_, b"null" | b"none" | b"zeroinitializer" | b"undef" | b"poison") => {
            (i.advance(), placeholder(i, ty)?)
        }
        (_, b"c") => {
            let (rest, text) = Kind::String.parse(i.advance())?;
            (rest, i.state().module.const_bytes(&text.content()))
        }
        (_, b"splat") => nested(i, |i| splat(i, ty))?,
        (_, b"blockaddress") => block_address(i, ty)?,
        (_, b"dso_local_equivalent" | b"no_cfi") => function_reference(i, ty)?,
        (_, b"ptrauth") => nested(i, signed_pointer)?,
        _ => nested(i, |i| expression(i, Some(ty)))?,
    };
    Ok((rest, i.state().with_type(i.span_to(rest), found, ty)))
}

#[cold]
fn misfit<T>(i: Cursor, what: &str, ty: Type) -> Outcome<T> {
    let name = i.state().module.type_text(ty);
    Err(i.error(format!("{what} cannot have type '{name}'")))
}

#[inline(never)]
fn integer(i: Cursor, ty: Type) -> Outcome<Const> {
    let Some(width) = i.state().module.types.int_width(ty) else {
        if i.state().module.types.float_kind(ty).is_some() {
            return Err(i.error("a floating-point constant needs a decimal point"));
        }
        return misfit(i, "an integer", ty);
    };
    let value = match i.token().small_number() {
        Some(small) => ApInt::new(width, small.into()),
        None => {
            literal::integer(i.text(), width).ok_or_else(|| i.error("this is not an integer"))?
        }
    };
    Ok(i.state().module.constant(ty, ConstKind::Int(value)))
}

#[inline(never)]
fn float(i: Cursor, ty: Type) -> Outcome<Const> {
    let Some(kind) = i.state().module.types.float_kind(ty) else {
        let is_hex = i.text().starts_with(b"0x");
        let what = if is_hex { "a hexadecimal float ('u0x' starts an integer)" } else { "a float" };
        return misfit(i, what, ty);
    };
    let bits = literal::float(i.text(), kind).map_err(|message| i.error(message))?;
    Ok(i.state().module.constant(ty, ConstKind::Float(bits)))
}

fn global(i: Cursor, ty: Type) -> Outcome<Const> {
    if i.state().module.types.address_space(ty).is_none() {
        return misfit(i, "a global stands for its address, so it", ty);
    }
    let label = i.label()?;
    Ok(i.state().use_global(label, ty, i.span()))
}

fn placeholder(i: Cursor, ty: Type) -> Outcome<Const> {
    let fits = match i.word() {
        b"null" => i.state().module.types.address_space(ty).is_some(),
        b"none" => ty == Type::TOKEN,
        _ => !matches!(ty, Type::LABEL | Type::METADATA),
    };
    if !fits {
        return misfit(i, &format!("'{}'", i.word().escape_ascii()), ty);
    }
    let mut state = i.state();
    // Recent releases refuse any constant of an opaque struct.
    let types = &state.module.types;
    let is_opaque = types.is_aggregate(ty) && types.member_count(ty).is_none();
    state.evidence.old_spelling |= is_opaque && !state.is_undefined_struct(ty);
    Ok(match i.word() {
        b"undef" => state.module.constant(ty, ConstKind::Undef),
        b"poison" => state.module.const_poison(ty),
        _ => state.module.const_zero(ty),
    })
}

fn aggregate(start: Cursor, ty: Type) -> Step<Const> {
    let member = |i| typed_constant(i).map(|(rest, found)| (rest, (i.span_to(rest), found)));
    let is_vector = start.is_at('<') && !starts_packed_struct(start, ty);
    let (i, (members, packed)) = match start.is_at('[') {
        true => list('[', member, ']').map(|members| (members, false)).parse(start)?,
        false if is_vector => {
            list('<', member, '>').map(|members| (members, false)).parse(start)?
        }
        false => braces(member).parse(start)?,
    };
    if !start.is_at('[') && !is_vector {
        i.state().guess_struct_from_constant(ty, members.iter().map(|member| member.1), packed);
    }
    let (fits, count) = {
        let types = &i.state().module.types;
        let fits = match types[types.resolve(ty)] {
            TypeKind::Array { .. } => start.is_at('['),
            TypeKind::Vector { scalable, .. } => is_vector && !scalable,
            TypeKind::Struct { packed: own, .. } => {
                !start.is_at('[') && !is_vector && packed == own
            }
            _ => false,
        };
        (fits, types.member_count(ty).unwrap_or(0))
    };
    if !fits {
        return misfit(start, "a constant in these brackets", ty);
    } else if count != members.len() as u64 {
        let name = i.state().module.type_text(ty);
        let message = format!("'{name}' has {count} members, but {} are given", members.len());
        return Err(start.error_to(i, message));
    }
    let state = &mut *i.state();
    let checked = members.iter().zip(0..).map(|(&(span, found), index)| {
        let wanted = state.module.types.member(ty, index).unwrap_or(ty);
        state.with_type(span, found, wanted)
    });
    let members: Vec<Const> = checked.collect();
    // Releases disagree on what `[]` is, so it has to stay as it is written.
    if members.is_empty() && start.is_at('[') {
        return Ok((i, state.module.constant(ty, ConstKind::Aggregate(Box::default()))));
    }
    Ok((i, state.module.const_aggregate(ty, &members)))
}

/// A vector may start with `<{` too, if it holds pointers to structs.
fn starts_packed_struct(i: Cursor, ty: Type) -> bool {
    i.advance().is_at('{') && !i.state().module.types.is_vector(ty)
}

fn splat(start: Cursor, ty: Type) -> Step<Const> {
    let (i, element) = cut(parenthesised(typed_constant)).parse(start.advance())?;
    if !i.state().module.types.is_vector(ty) {
        return misfit(start, "a splat", ty);
    }
    let is_spelled_out = i.state().options.llvm_version.is_some_and(|v| v < Feature::Splat.since());
    if is_spelled_out
        && i.state().module.types.lanes(ty).is_none_or(|lanes| lanes > MAX_SPELLED_LANES)
    {
        return Err(
            start.error("that LLVM release has no splat, and this one cannot be spelled out")
        );
    }
    let wanted = i.state().module.types.scalar(ty);
    let mut state = i.state();
    let element = state.with_type(start.span_to(i), element, wanted);
    state.evidence.needs(Feature::Splat.since(), start.span());
    Ok((i, state.module.const_splat(ty, element)))
}

fn block_address(start: Cursor, ty: Type) -> Step<Const> {
    let (i, (function, _, block)) =
        cut(parenthesised((Kind::Global, ',', Kind::Local))).parse(start.advance())?;
    if i.state().module.types.address_space(ty).is_none() {
        return misfit(start, "the address of a block", ty);
    }
    let (function, block) = ((function.label()?, function.span()), (block.label()?, block.span()));
    let mut state = i.state();
    let kind = state.block_address(function, block);
    Ok((i, state.module.constant(ty, kind)))
}

fn function_reference(start: Cursor, ty: Type) -> Step<Const> {
    let (i, name) = cut(Kind::Global).parse(start.advance())?;
    let wrap =
        if start.word() == b"no_cfi" { ConstKind::NoCfi } else { ConstKind::DsoLocalEquivalent };
    let kind = wrap(global(name, ty)?);
    Ok((i, i.state().module.constant(ty, kind)))
}

fn signed_pointer(start: Cursor) -> Step<Const> {
    let (i, operands) = cut(list('(', typed_constant, ')')).parse(start.advance())?;
    if !(2..=5).contains(&operands.len()) {
        return Err(
            start.error_to(i, "ptrauth takes a pointer, a key and up to three more operands")
        );
    }
    let mut state = i.state();
    state.evidence.needs(19, start.span());
    let ty = state.module.constants[operands[0]].ty;
    Ok((i, state.module.constant(ty, ConstKind::PtrAuth(operands[..].into()))))
}
