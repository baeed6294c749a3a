//! The grammar's input: a `Copy` cursor over tokens, with the module being built within reach.
//!
//! A [`Kind`], a `char` and a `&str` are each a parser of one token, so that a rule reads as
//! `(operand, "to", ty)`.

use std::borrow::Cow;
use std::cell::{RefCell, RefMut};

use irpad_ir::{Diagnostic, Label, Name, Span};
use nom::error::{ErrorKind, ParseError};
use nom::{Err, IResult, Mode, OutputMode, PResult, Parser};

use crate::lexer::{Kind, Token};
use crate::literal;
use crate::state::State;

pub type Step<'a, T> = IResult<Cursor<'a>, T, Mistake>;
pub type Outcome<T> = Result<T, Err<Mistake>>;

/// Some whole top-level items.
pub struct Batch<'a> {
    pub source: &'a [u8],
    /// Ends with a [`Kind::End`], which is never passed.
    pub tokens: &'a [Token],
    pub state: &'a RefCell<State>,
}

/// Two words, so that it is passed in registers.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    batch: &'a Batch<'a>,
    index: usize,
}

/// Why a rule did not match. It is cheap to make, since most are thrown away by backtracking.
#[derive(Clone, Copy, Debug)]
pub struct Mistake {
    /// The token that the rule got to.
    index: usize,
    /// `None` if the error has been reported already.
    pub expected: Option<Expected>,
}

#[derive(Clone, Copy, Debug)]
pub enum Expected {
    Token(Kind),
    Keyword(&'static str),
    /// A comma or this bracket.
    CommaOr(char),
    Thing(&'static str),
}

impl<'a> Cursor<'a> {
    pub fn new(batch: &'a Batch<'a>) -> Self {
        Self { batch, index: 0 }
    }

    /// No rule may run while this is held.
    #[inline]
    pub fn state(self) -> RefMut<'a, State> {
        self.batch.state.borrow_mut()
    }

    pub fn source(self) -> &'a [u8] {
        self.batch.source
    }

    #[inline]
    pub fn token(self) -> Token {
        self.batch.tokens[self.index]
    }

    #[inline]
    pub fn kind(self) -> Kind {
        self.token().kind
    }

    #[inline]
    pub fn span(self) -> Span {
        self.token().span
    }

    #[inline]
    pub fn text(self) -> &'a [u8] {
        &self.batch.source[self.span().range()]
    }

    /// The text of the next token if that is a word; else empty.
    #[inline]
    pub fn word(self) -> &'a [u8] {
        if self.kind() == Kind::Word { self.text() } else { &[] }
    }

    /// Whether the next token is this word.
    #[inline(always)]
    pub fn is_at_word(self, word: &str) -> bool {
        let Token { kind, span, .. } = self.token();
        kind == Kind::Word && span.range().len() == word.len() && self.text() == word.as_bytes()
    }

    #[inline]
    pub fn is_at(self, punctuation: char) -> bool {
        self.kind() == Kind::Punctuation(punctuation as u8)
    }

    #[inline]
    pub fn advance(self) -> Self {
        Self { index: self.index + usize::from(self.kind() != Kind::End), ..self }
    }

    pub fn advance_by(self, count: usize) -> Self {
        Self { index: (self.index + count).min(self.batch.tokens.len() - 1), ..self }
    }

    /// How many tokens there are from here to `rest`.
    pub fn count_to(self, rest: Self) -> usize {
        rest.index - self.index
    }

    /// The cursor, at or after this one, where a mistake was made.
    pub fn at(self, mistake: Mistake) -> Self {
        Self { index: mistake.index, ..self }
    }

    /// The text from here to just before `rest`.
    #[inline]
    pub fn span_to(self, rest: Self) -> Span {
        let last = rest.index.saturating_sub(1).max(self.index);
        self.span().to(self.batch.tokens[last].span)
    }

    /// The next token's text without its sigil, colon, quotes and escapes.
    #[inline]
    pub fn content(self) -> Cow<'a, [u8]> {
        match self.bare_text() {
            [b'"', quoted @ .., b'"'] => literal::unescape(quoted),
            text if self.kind() == Kind::MetadataName => literal::unescape(text),
            text => Cow::Borrowed(text),
        }
    }

    pub fn name(self) -> Name {
        self.state().module.names.intern(self.content())
    }

    /// The name or number in the next token.
    #[inline(always)]
    pub fn label(self) -> Outcome<Label> {
        match self.token().small_number() {
            Some(number) => Ok(Label::Number(number)),
            None => self.longer_label(),
        }
    }

    fn longer_label(self) -> Outcome<Label> {
        let text = self.bare_text();
        if text.iter().all(u8::is_ascii_digit) {
            let number = literal::unsigned(text).and_then(|number| u32::try_from(number).ok());
            return number.map(Label::Number).ok_or_else(|| self.error("this number is too large"));
        }
        if text[0] == b'"' && self.content().contains(&0) {
            return Err(self.error("a name cannot hold a zero byte"));
        }
        Ok(Label::Name(self.name()))
    }

    #[inline]
    fn bare_text(self) -> &'a [u8] {
        let text = self.text();
        match self.kind() {
            Kind::String | Kind::Word => text,
            Kind::Label => &text[..text.len() - 1],
            _ => &text[1..],
        }
    }

    /// Fails to match here, in a way that an enclosing rule may recover from.
    pub fn expected<T>(self, thing: &'static str) -> Outcome<T> {
        Err(Err::Error(self.mistake(Expected::Thing(thing))))
    }

    pub fn mistake(self, expected: Expected) -> Mistake {
        Mistake { index: self.index, expected: Some(expected) }
    }

    /// Reports an error at the next token, and abandons the instruction or item.
    #[cold]
    pub fn error(self, message: impl Into<String>) -> Err<Mistake> {
        self.fail(Diagnostic::error(self.span(), message))
    }

    /// Reports an error about the text up to `rest`, and abandons the instruction or item.
    #[cold]
    pub fn error_to(self, rest: Self, message: impl Into<String>) -> Err<Mistake> {
        rest.fail(Diagnostic::error(self.span_to(rest), message))
    }

    #[cold]
    pub fn fail(self, error: Diagnostic) -> Err<Mistake> {
        self.state().reject(error);
        Err::Failure(Mistake { index: self.index, expected: None })
    }

    #[inline(always)]
    fn take_if<M: OutputMode>(
        self,
        found: bool,
        expected: Expected,
    ) -> PResult<M, Self, Self, Mistake> {
        if found {
            Ok((self.advance(), M::Output::bind(|| self)))
        } else {
            Err(Err::Error(M::Error::bind(|| self.mistake(expected))))
        }
    }
}

/// Each of the three gives the cursor at the token that it matched.
impl<'a> Parser<Cursor<'a>> for Kind {
    type Output = Cursor<'a>;
    type Error = Mistake;

    #[inline(always)]
    fn process<M: OutputMode>(
        &mut self,
        i: Cursor<'a>,
    ) -> PResult<M, Cursor<'a>, Cursor<'a>, Mistake> {
        i.take_if::<M>(i.kind() == *self, Expected::Token(*self))
    }
}

impl<'a> Parser<Cursor<'a>> for char {
    type Output = Cursor<'a>;
    type Error = Mistake;

    #[inline(always)]
    fn process<M: OutputMode>(
        &mut self,
        i: Cursor<'a>,
    ) -> PResult<M, Cursor<'a>, Cursor<'a>, Mistake> {
        Kind::Punctuation(*self as u8).process::<M>(i)
    }
}

impl<'a> Parser<Cursor<'a>> for &'static str {
    type Output = Cursor<'a>;
    type Error = Mistake;

    #[inline(always)]
    fn process<M: OutputMode>(
        &mut self,
        i: Cursor<'a>,
    ) -> PResult<M, Cursor<'a>, Cursor<'a>, Mistake> {
        i.take_if::<M>(i.is_at_word(self), Expected::Keyword(self))
    }
}

impl ParseError<Cursor<'_>> for Mistake {
    fn from_error_kind(input: Cursor<'_>, _: ErrorKind) -> Self {
        input.mistake(Expected::Thing("something else"))
    }

    fn append(_: Cursor<'_>, _: ErrorKind, other: Self) -> Self {
        other
    }

    /// The alternative that got furthest is the one that the writer meant.
    fn or(self, other: Self) -> Self {
        if other.index > self.index { other } else { self }
    }
}
