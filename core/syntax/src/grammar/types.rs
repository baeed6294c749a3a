//! Types and their definitions.

use irpad_ir::{Feature, FloatKind, MAX_INT_WIDTH, MAX_NESTING, Type, TypeKind, Types};
use nom::Parser;
use nom::combinator::{cut, opt};
use nom::sequence::{preceded, terminated};

use super::combinators::{
    List, Rule, address_space, list, nested, number, parenthesised, repeated, string, too_deep,
};
use crate::cursor::{Cursor, Outcome, Step};
use crate::lexer::Kind;
use crate::literal;
use crate::state::Spelling;

/// `%name = type ...`
pub fn definition(start: Cursor) -> Step<()> {
    let (i, _) = (Kind::Local, '=', "type").parse(start)?;
    let (label, span) = (start.label()?, start.span());
    if i.word() == b"opaque" {
        i.state().define_struct(label, span, None);
        return Ok((i.advance(), ()));
    }
    let (rest, ty) = ty(i)?;
    if matches!(i.state().module.types[ty], TypeKind::Struct { .. }) {
        i.state().define_struct(label, span, Some(ty));
    } else if has_many_parts(&i.state().module.types, ty) {
        let message = "this type is too large to be spelled out wherever its name stands";
        return Err(i.error_to(rest, message));
    } else {
        i.state().define_type_alias(label, span, ty);
    }
    Ok((rest, ()))
}

/// The output spells out an alias, and aliases of aliases could double its size at each step.
fn has_many_parts(types: &Types, ty: Type) -> bool {
    const MAX_PARTS: usize = 4096;
    let mut pending = vec![ty];
    (0..MAX_PARTS).all(|_| pending.pop().map(|part| pending.extend(types.parts(part))).is_some())
}

/// Any type but void.
#[inline(always)]
pub fn ty(i: Cursor) -> Step<Type> {
    match result_type(i)? {
        (_, Type::VOID) => Err(i.error("only the result of a function can be void")),
        found => Ok(found),
    }
}

#[inline(always)]
pub fn result_type(start: Cursor) -> Step<Type> {
    match usual(start) {
        Some(ty) if !is_at_suffix(start.advance()) => Ok((start.advance(), ty)),
        _ => any_type(start),
    }
}

/// A short cut for the one-token types that most of any module is made of.
#[inline(always)]
fn usual(i: Cursor) -> Option<Type> {
    match i.kind() {
        Kind::IntType => match i.token().small_number()? {
            32 => Some(Type::I32),
            64 => Some(Type::I64),
            8 => Some(Type::I8),
            16 => Some(Type::I16),
            1 => Some(Type::I1),
            _ => None,
        },
        _ if i.is_at_word("ptr") => i.state().plain_pointer,
        _ => None,
    }
}

#[inline(always)]
fn is_at_suffix(i: Cursor) -> bool {
    matches!(i.kind(), Kind::Punctuation(b'*' | b'(')) || i.is_at_word("addrspace")
}

#[inline(never)]
fn any_type(start: Cursor) -> Step<Type> {
    let (mut i, mut ty) = base(start)?;
    while is_at_suffix(i) {
        (i, ty) = if i.is_at('(') { nested(i, |i| function(i, ty))? } else { pointer(i, ty)? };
    }
    Ok((i, ty))
}

#[inline]
fn base(i: Cursor) -> Step<Type> {
    let ty = match i.kind() {
        Kind::IntType => integer(i)?,
        Kind::Local => {
            let label = i.label()?;
            i.state().use_type(label, i.span())
        }
        Kind::Punctuation(b'[') => return remembered(i, array),
        Kind::Punctuation(b'<') if !i.advance().is_at('{') => return remembered(i, vector),
        Kind::Punctuation(b'{' | b'<') => return nested(i, structure),
        _ => match i.word() {
            b"ptr" => return opaque_pointer(i),
            b"void" => Type::VOID,
            b"label" => Type::LABEL,
            b"metadata" => Type::METADATA,
            b"token" => Type::TOKEN,
            b"target" => return nested(i, target),
            b"x86_amx" => intern(i, TypeKind::X86Amx)?,
            b"x86_mmx" => {
                i.state().evidence.old_spelling = true;
                intern(i, TypeKind::X86Mmx)?
            }
            word => match FloatKind::from_keyword(word) {
                Some(kind) => i.state().module.types.float(kind),
                None => return i.expected("a type"),
            },
        },
    };
    Ok((i.advance(), ty))
}

#[inline]
fn remembered<'a>(start: Cursor<'a>, rule: fn(Cursor<'a>) -> Step<'a, Type>) -> Step<'a, Type> {
    if let Some(known) = start.state().spellings.find(start.source(), start.span().start) {
        return Ok((start.advance_by(known.token_count), known.ty));
    }
    let (i, ty) = nested(start, rule)?;
    let spelling = Spelling { span: start.span_to(i), token_count: start.count_to(i), ty };
    i.state().spellings.add(i.source(), spelling);
    Ok((i, ty))
}

fn integer(i: Cursor) -> Outcome<Type> {
    match literal::unsigned(&i.text()[1..]).and_then(|width| u32::try_from(width).ok()) {
        Some(width @ 1..=MAX_INT_WIDTH) => Ok(i.state().module.types.int(width)),
        _ => Err(i.error(format!("an integer has from 1 to {MAX_INT_WIDTH} bits"))),
    }
}

fn opaque_pointer(start: Cursor) -> Step<Type> {
    let (i, space) = opt(address_space).parse(start.advance())?;
    if i.is_at('*') {
        return Err(i.error("'ptr' is a pointer already, and takes no '*'"));
    }
    let mut state = i.state();
    state.evidence.opaque_pointer = true;
    state.evidence.needs(Feature::OpaquePointers.since(), start.span());
    let kind = TypeKind::Pointer { space: space.unwrap_or(0), pointee: None };
    let ty = state.module.types.intern(kind);
    if space.is_none() {
        state.plain_pointer = Some(ty);
    }
    Ok((i, ty))
}

fn pointer(start: Cursor, pointee: Type) -> Step<Type> {
    let (i, space) = terminated(opt(address_space), '*').parse(start)?;
    if matches!(pointee, Type::VOID | Type::LABEL | Type::METADATA | Type::TOKEN)
        || is_tile(i, pointee)
    {
        let name = i.state().module.type_text(pointee);
        return Err(start.error(format!("nothing can point to {name}; use 'ptr' or 'i8*'")));
    }
    i.state().evidence.old_spelling = true;
    let pointee = i.state().module.dialect().is_typed().then_some(pointee);
    Ok((i, intern(start, TypeKind::Pointer { space: space.unwrap_or(0), pointee })?))
}

fn array(start: Cursor) -> Step<Type> {
    let (i, (length, _, element, _)) = cut((number, "x", member, ']')).parse(start.advance())?;
    if is_tile(i, element) {
        return Err(start.error_to(i, "an array cannot hold 'x86_amx'"));
    }
    Ok((i, intern(start, TypeKind::Array { element, length })?))
}

fn vector(start: Cursor) -> Step<Type> {
    let (i, (scalable, lanes, _, element, _)) =
        cut((opt(("vscale", "x")), number, "x", ty, '>')).parse(start.advance())?;
    let is_scalar = matches!(
        i.state().module.types[element],
        TypeKind::Int(_) | TypeKind::Float(_) | TypeKind::Pointer { .. } | TypeKind::Target { .. }
    );
    if lanes == 0 || !is_scalar {
        return Err(start.error_to(i, "a vector holds one or more integers, floats or pointers"));
    }
    Ok((i, intern(start, TypeKind::Vector { element, lanes, scalable: scalable.is_some() })?))
}

fn structure(start: Cursor) -> Step<Type> {
    let (i, (fields, packed)) = braces(member).parse(start)?;
    Ok((i, intern(start, TypeKind::Struct { fields: fields[..].into(), packed })?))
}

/// `{ a, b }` or, packed, `<{ a, b }>`.
pub fn braces<'a, T>(field: impl Rule<'a, T>) -> impl Rule<'a, (List<T>, bool)> {
    let mut fields = list('{', field, '}');
    move |i: Cursor<'a>| {
        let packed = i.is_at('<');
        let (i, fields) = fields.parse(if packed { i.advance() } else { i })?;
        let i = if packed { cut('>').parse(i)?.0 } else { i };
        Ok((i, (fields, packed)))
    }
}

fn member(start: Cursor) -> Step<Type> {
    let (i, ty) = ty(start)?;
    if matches!(ty, Type::LABEL | Type::METADATA | Type::TOKEN) || is_function(i, ty) {
        let name = i.state().module.type_text(ty);
        return Err(start.error_to(i, format!("an array or struct cannot hold '{name}'")));
    }
    Ok((i, ty))
}

fn function(start: Cursor, result: Type) -> Step<Type> {
    let (i, (params, varargs)) = parameters(parameter_type).parse(start)?;
    Ok((i, function_type(start, result, &params, varargs)?))
}

/// A list in parentheses that may end with `...`.
pub fn parameters<'a, T>(mut parameter: impl Rule<'a, T>) -> impl Rule<'a, (List<T>, bool)> {
    move |start| {
        let (mut all, mut varargs) = (List::new(), false);
        let parameter_or_ellipsis = |i: Cursor<'a>| {
            varargs = i.kind() == Kind::Ellipsis;
            match varargs {
                true => ')'.parse(i.advance()).map(|_| (i.advance(), ())),
                false => parameter.parse(i).map(|(rest, found)| (rest, all.push(found))),
            }
        };
        let (i, _) = list('(', parameter_or_ellipsis, ')').parse(start)?;
        Ok((i, (all, varargs)))
    }
}

#[inline(always)]
pub fn parameter_type(start: Cursor) -> Step<Type> {
    let (i, ty) = ty(start)?;
    if is_function(i, ty) {
        return Err(start.error_to(i, "a function cannot be a value, but a pointer to it can"));
    }
    Ok((i, ty))
}

pub fn function_type(at: Cursor, result: Type, params: &[Type], varargs: bool) -> Outcome<Type> {
    if matches!(result, Type::LABEL | Type::METADATA) || is_function(at, result) {
        let name = at.state().module.type_text(result);
        return Err(at.error(format!("a function cannot return '{name}'")));
    }
    let ty = at.state().module.types.function(result, params, varargs);
    within_limit(at, ty)
}

fn target(start: Cursor) -> Step<Type> {
    let parts = (string, repeated(preceded(',', result_type)), repeated(preceded(',', number)));
    let (i, (name, types, ints)) = cut(parenthesised(parts)).parse(start.advance())?;
    i.state().evidence.needs(16, start.span());
    Ok((i, intern(start, TypeKind::Target { name, types: types.into(), ints: ints.into() })?))
}

fn is_tile(i: Cursor, ty: Type) -> bool {
    i.state().module.types[ty] == TypeKind::X86Amx
}

#[inline(always)]
fn is_function(i: Cursor, ty: Type) -> bool {
    i.state().module.types.signature(ty).is_some()
}

#[inline(always)]
fn intern(at: Cursor, kind: TypeKind) -> Outcome<Type> {
    let ty = at.state().module.types.intern(kind);
    within_limit(at, ty)
}

/// Stars and aliases deepen a type without any rule recursing, so the limit is checked here too.
#[inline]
fn within_limit(at: Cursor, ty: Type) -> Outcome<Type> {
    if at.state().module.types.nesting(ty) > MAX_NESTING {
        return Err(too_deep(at));
    }
    Ok(ty)
}
