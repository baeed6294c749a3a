//! Small rules that the whole grammar uses.

use irpad_ir::{Align, MAX_NESTING, Name};
use nom::combinator::{cut, opt};
use nom::sequence::{delimited, preceded};
use nom::{Err, Parser};
use smallvec::SmallVec;

use crate::cursor::{Cursor, Expected, Mistake, Step};
use crate::lexer::Kind;
use crate::literal;

pub type List<T> = SmallVec<[T; 6]>;

/// A parser of tokens that gives a `T`.
pub trait Rule<'a, T>: Parser<Cursor<'a>, Output = T, Error = Mistake> {}

impl<'a, T, P: Parser<Cursor<'a>, Output = T, Error = Mistake>> Rule<'a, T> for P {}

/// Items with commas between them, in brackets.
pub fn list<'a, T>(
    mut open: char,
    mut item: impl Rule<'a, T>,
    close: char,
) -> impl Rule<'a, List<T>> {
    move |i| {
        let (mut i, _) = open.parse(i)?;
        let mut items = List::new();
        while !i.is_at(close) {
            if !items.is_empty() {
                let missing = || Err::Failure(i.mistake(Expected::CommaOr(close)));
                i = i.is_at(',').then(|| i.advance()).ok_or_else(missing)?;
            }
            let (rest, found) = cut(|i| item.parse(i)).parse(i)?;
            items.push(found);
            i = rest;
        }
        Ok((i.advance(), items))
    }
}

/// Whether a comma comes next, and not one that leads to an attachment.
#[inline]
pub fn is_at_more(i: Cursor) -> bool {
    i.is_at(',') && i.advance().kind() != Kind::MetadataName
}

/// Any number of `, item`.
pub fn more<'a, T>(mut item: impl Rule<'a, T>) -> impl Rule<'a, List<T>> {
    move |mut i: Cursor<'a>| {
        let mut items = List::new();
        while is_at_more(i) {
            let (rest, found) = item.parse(i.advance())?;
            items.push(found);
            i = rest;
        }
        Ok((i, items))
    }
}

/// `item` for as long as it matches.
pub fn repeated<'a, T>(item: impl Rule<'a, T>) -> impl Rule<'a, Vec<T>> {
    let mut item = opt(item);
    move |mut i| {
        let mut items = Vec::new();
        while let (rest, Some(found)) = item.parse(i)? {
            items.push(found);
            i = rest;
        }
        Ok((i, items))
    }
}

pub fn parenthesised<'a, T>(inner: impl Rule<'a, T>) -> impl Rule<'a, T> {
    delimited('(', inner, ')')
}

/// `rule` if `introducer` comes next, in which case it has to match.
pub fn after<'a, T, I>(
    introducer: impl Rule<'a, I>,
    rule: impl Rule<'a, T>,
) -> impl Rule<'a, Option<T>> {
    opt(preceded(introducer, cut(rule)))
}

/// Whether `word` comes next.
#[inline]
pub fn flag<'a>(word: &'static str) -> impl Rule<'a, bool> {
    move |i: Cursor<'a>| Ok(if i.is_at_word(word) { (i.advance(), true) } else { (i, false) })
}

/// One of the words that `lookup` knows.
pub fn keyword<'a, T>(lookup: fn(&[u8]) -> Option<T>, what: &'static str) -> impl Rule<'a, T> {
    move |i: Cursor<'a>| match lookup(i.word()) {
        Some(found) => Ok((i.advance(), found)),
        None => i.expected(what),
    }
}

/// Runs a rule that may contain itself, within the limit that keeps the stack safe.
#[inline]
pub fn nested<'a, T>(i: Cursor<'a>, rule: impl FnOnce(Cursor<'a>) -> Step<'a, T>) -> Step<'a, T> {
    if i.state().nesting >= MAX_NESTING {
        return Err(too_deep(i));
    }
    i.state().nesting += 1;
    let result = rule(i);
    i.state().nesting -= 1;
    result
}

pub fn too_deep(i: Cursor) -> Err<Mistake> {
    i.error(format!("this nests more than {MAX_NESTING} deep, which is irpad's limit"))
}

pub fn string(i: Cursor) -> Step<Name> {
    Kind::String.map(Cursor::name).parse(i)
}

/// A decimal number that fits `T`.
#[inline]
pub fn number<T: TryFrom<i128>>(i: Cursor) -> Step<T> {
    let (rest, _) = Kind::Int.parse(i)?;
    let value = i.token().small_number().map(i128::from).or_else(|| literal::signed(i.text()));
    let value = value.and_then(|value| T::try_from(value).ok());
    Ok((rest, value.ok_or_else(|| i.error("this number is out of range"))?))
}

/// The number in `!7` or `#7`.
pub fn numbered<'a>(mut kind: Kind) -> impl Rule<'a, u32> {
    move |i: Cursor<'a>| match (kind.parse(i)?.0, i.label()?) {
        (rest, irpad_ir::Label::Number(number)) => Ok((rest, number)),
        _ => i.expected("a number"),
    }
}

/// The number after `align`. Old releases wrote zero for none.
#[inline]
pub fn alignment(i: Cursor) -> Step<Option<Align>> {
    let (rest, bytes) = number::<u64>(i)?;
    match Align::new(bytes) {
        None if bytes > 0 => Err(i.error("an alignment must be a power of two, up to 2^32")),
        align => Ok((rest, align)),
    }
}

/// `addrspace(1)`, or `addrspace("A")` for one that the data layout names.
pub fn address_space(i: Cursor) -> Step<u32> {
    preceded("addrspace", cut(parenthesised(address_space_number))).parse(i)
}

fn address_space_number(i: Cursor) -> Step<u32> {
    if i.kind() != Kind::String {
        let (rest, space) = number::<u32>(i)?;
        let error = || i.error("an address space must be a 24-bit number");
        return if space < 1 << 24 { Ok((rest, space)) } else { Err(error()) };
    }
    let named = i.state().module.data_layout().named_space(&i.content());
    Ok((i.advance(), named.ok_or_else(|| i.error("the data layout names no such address space"))?))
}
