//! The grammar's input: a `Copy` cursor over tokens, with the module being built within reach.
//!
//! A [`Kind`], a `char` and a `&str` are each a parser of one token, so that a rule reads as
//! `(operand, "to", ty)`.

use std::borrow::Cow;
use std::cell::{RefCell, RefMut};
use std::iter::{Copied, Enumerate};
use std::slice::Iter;

use irpad_ir::{Diagnostic, Label, Name, Span};
use nom::error::{ErrorKind, ParseError};
use nom::{Err, IResult, Mode, Needed, OutputMode, PResult, Parser};

use crate::lexer::{Kind, Token};
use crate::literal;
use crate::state::State;

pub type Step<'a, T> = IResult<Cursor<'a>, T, Mistake>;
pub type Outcome<T> = Result<T, Err<Mistake>>;

pub struct Reader<'s> {
    pub source: &'s [u8],
    pub state: RefCell<State>,
}

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    /// Ends with a [`Kind::End`], which is never passed.
    tokens: &'a [Token],
    reader: &'a Reader<'a>,
}

/// Why a rule did not match. It is cheap to make, since most are thrown away by backtracking.
#[derive(Clone, Copy, Debug)]
pub struct Mistake {
    /// How many tokens of the batch were left, which tells how far the rule got.
    pub remaining: usize,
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
    pub fn new(tokens: &'a [Token], reader: &'a Reader<'a>) -> Self {
        Self { tokens, reader }
    }

    /// No rule may run while this is held.
    #[inline]
    pub fn state(self) -> RefMut<'a, State> {
        self.reader.state.borrow_mut()
    }

    pub fn source(self) -> &'a [u8] {
        self.reader.source
    }

    #[inline]
    pub fn token(self) -> Token {
        self.tokens[0]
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
        &self.reader.source[self.span().range()]
    }

    /// The text of the next token if that is a word; else empty.
    #[inline]
    pub fn word(self) -> &'a [u8] {
        if self.kind() == Kind::Word { self.text() } else { &[] }
    }

    #[inline]
    pub fn is_at(self, punctuation: char) -> bool {
        self.kind() == Kind::Punctuation(punctuation as u8)
    }

    #[inline]
    pub fn advance(self) -> Self {
        Self { tokens: &self.tokens[usize::from(self.tokens.len() > 1)..], ..self }
    }

    /// The cursor, at or after this one, where a mistake was made.
    pub fn at(self, mistake: Mistake) -> Self {
        Self { tokens: &self.tokens[self.tokens.len() - mistake.remaining..], ..self }
    }

    /// The text from here to just before `rest`.
    pub fn span_to(self, rest: Self) -> Span {
        let passed = self.tokens.len() - rest.tokens.len();
        self.span().to(self.tokens[passed.saturating_sub(1)].span)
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
    #[inline]
    pub fn label(self) -> Outcome<Label> {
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
        Mistake { remaining: self.tokens.len(), expected: Some(expected) }
    }

    /// Reports an error at the next token, and abandons the instruction or item.
    pub fn error(self, message: impl Into<String>) -> Err<Mistake> {
        self.fail(Diagnostic::error(self.span(), message))
    }

    /// Reports an error about the text up to `rest`, and abandons the instruction or item.
    pub fn error_to(self, rest: Self, message: impl Into<String>) -> Err<Mistake> {
        rest.fail(Diagnostic::error(self.span_to(rest), message))
    }

    pub fn fail(self, error: Diagnostic) -> Err<Mistake> {
        self.state().reject(error);
        Err::Failure(Mistake { remaining: self.tokens.len(), expected: None })
    }

    #[inline]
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

    #[inline]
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

    #[inline]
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

    #[inline]
    fn process<M: OutputMode>(
        &mut self,
        i: Cursor<'a>,
    ) -> PResult<M, Cursor<'a>, Cursor<'a>, Mistake> {
        i.take_if::<M>(i.word() == self.as_bytes(), Expected::Keyword(self))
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
        if other.remaining < self.remaining { other } else { self }
    }
}

impl<'a> nom::Input for Cursor<'a> {
    type Item = Token;
    type Iter = Copied<Iter<'a, Token>>;
    type IterIndices = Enumerate<Self::Iter>;

    fn input_len(&self) -> usize {
        self.tokens.len()
    }

    fn take(&self, count: usize) -> Self {
        Self { tokens: &self.tokens[..count], ..*self }
    }

    fn take_from(&self, count: usize) -> Self {
        Self { tokens: &self.tokens[count..], ..*self }
    }

    fn take_split(&self, count: usize) -> (Self, Self) {
        (self.take_from(count), self.take(count))
    }

    fn position<P: Fn(Token) -> bool>(&self, predicate: P) -> Option<usize> {
        self.iter_elements().position(predicate)
    }

    fn iter_elements(&self) -> Self::Iter {
        self.tokens.iter().copied()
    }

    fn iter_indices(&self) -> Self::IterIndices {
        self.iter_elements().enumerate()
    }

    fn slice_index(&self, count: usize) -> Result<usize, Needed> {
        if count <= self.tokens.len() {
            Ok(count)
        } else {
            Err(Needed::new(count - self.tokens.len()))
        }
    }
}
