//! Turns a mistake into a message, and finds the place to read on from.

use irpad_ir::attributes::AttrKind;
use irpad_ir::{
    BinaryOp, CastOp, Diagnostic, Flags, FloatKind, FloatPredicate, IntPredicate, Label, Linkage,
    Ordering, RmwOp, Span, UnnamedAddr, Visibility, closest_match,
};
use nom::Err;

use super::attributes::CONVENTIONS;
use crate::cursor::{Cursor, Expected, Mistake};
use crate::lexer::{Kind, starts_item};

/// The opcodes that no keyword enum lists.
const OPCODES: &str = "ret br switch indirectbr invoke callbr resume unreachable catchswitch \
    catchret cleanupret fneg icmp fcmp select phi freeze extractelement insertelement \
    shufflevector extractvalue insertvalue alloca load store getelementptr fence cmpxchg atomicrmw \
    va_arg call tail musttail notail landingpad catchpad cleanuppad";

const OTHER_KEYWORDS: &str = "define declare attributes target triple datalayout source_filename \
    type opaque global constant alias dso_local section comdat personality void ptr label metadata \
    token addrspace volatile atomic null undef poison zeroinitializer true false distinct to unwind";

pub fn after_item(start: Cursor, error: Err<Mistake>) -> Cursor {
    let failed = report(start, error);
    // The name of a function is the first global in its header.
    let mut name = start;
    while matches!(start.word(), b"define" | b"declare")
        && !matches!(name.kind(), Kind::Global | Kind::End)
        && !name.advance().token().starts_line
    {
        name = name.advance();
    }
    if matches!(name.kind(), Kind::Global | Kind::MetadataNumber | Kind::Local)
        && let Ok(label) = name.label()
    {
        match (name.kind(), label) {
            (Kind::Global, _) => start.state().excuse_global(label, name.span()),
            (Kind::MetadataNumber, Label::Number(n)) => start.state().excuse_node(n, name.span()),
            _ => start.state().excuse_type(label, name.span()),
        }
    }
    skip(start, failed, |i| {
        let defines_type = i.advance().is_at('=') && i.advance().advance().word() == b"type";
        is_past_function(i) || defines_type || matches!(i.word(), b"source_filename")
    })
}

pub fn after_instruction(start: Cursor, error: Err<Mistake>) -> Cursor {
    let failed = report(start, error);
    start.state().scope.damaged = true;
    if start.kind() == Kind::Local
        && let Ok(label) = start.label()
    {
        start.state().excuse_local(label, start.span());
    }
    skip(start, failed, |i| {
        let starts_instruction = match i.kind() {
            Kind::Label | Kind::Punctuation(b'}') => true,
            Kind::Local => i.advance().is_at('='),
            _ => {
                i.word().starts_with(b"#dbg_") || opcodes().any(|word| word.as_bytes() == i.word())
            }
        };
        is_past_function(i) || starts_instruction
    })
}

/// Whether a top-level item or the end of the text comes next.
#[inline]
pub fn is_past_function(i: Cursor) -> bool {
    i.kind() == Kind::End || starts_item(i.source(), i.token(), || i.advance().token())
}

/// The first line after `start`, from `failed` on, that begins as `resumes` wants.
fn skip<'a>(start: Cursor<'a>, failed: Cursor<'a>, resumes: impl Fn(Cursor) -> bool) -> Cursor<'a> {
    let mut i = if failed.span() == start.span() { start.advance() } else { failed };
    let closes_line = |i: Cursor| i.is_at('}') && is_past_function(i.advance());
    while i.kind() != Kind::End && !((i.token().starts_line || closes_line(i)) && resumes(i)) {
        i = i.advance();
    }
    i
}

/// Reports the mistake, unless that has been done, and gives the place where it was made.
pub fn report(start: Cursor, error: Err<Mistake>) -> Cursor {
    let (Err::Error(mistake) | Err::Failure(mistake)) = error else { return start };
    let at = start.at(mistake);
    if let Some(expected) = mistake.expected {
        let error = describe(start, at, expected);
        start.state().reject(error);
    }
    at
}

fn describe(start: Cursor, at: Cursor, expected: Expected) -> Diagnostic {
    let opening = Span { start: at.span().start, end: at.span().start + 1 };
    if at.kind() == Kind::Unclosed {
        let what = if at.text().starts_with(b"/*") { "comment" } else { "string" };
        return Diagnostic::error(opening, format!("this {what} is never closed"));
    }
    let expected = match expected {
        Expected::Token(kind) => describe_kind(kind),
        Expected::Keyword(word) => format!("'{word}'"),
        Expected::CommaOr(bracket) => format!("',' or '{bracket}'"),
        Expected::Thing(thing) => thing.to_owned(),
    };
    // What is missing at the end of a line is no fault of the next one.
    if at.span() != start.span() && (at.token().starts_line || at.kind() == Kind::End) {
        let end = start.span_to(at).end;
        return Diagnostic::error(Span { start: end, end }, format!("expected {expected} here"));
    }
    let text = String::from_utf8_lossy(at.text());
    let shown: String = text.chars().take(40).flat_map(char::escape_debug).collect();
    let shown = shown.replace("\\\"", "\"");
    let error = Diagnostic::error(at.span(), format!("expected {expected}, found '{shown}'"));
    match at.kind() {
        Kind::Word if !keywords().any(|word| word == text) => {
            error.with_suggestion(closest_match(&text, keywords()))
        }
        Kind::Invalid if text.starts_with(['“', '”']) => {
            error.with_help("strings take straight quotes")
        }
        Kind::Invalid if !text.is_ascii() => {
            error.with_help("such characters can stand only in quotes")
        }
        _ => error,
    }
}

fn describe_kind(kind: Kind) -> String {
    let text = match kind {
        Kind::Punctuation(byte) => return format!("'{}'", char::from(byte)),
        Kind::Int => "an integer",
        Kind::String => "a string",
        Kind::Label => "a field's name and a colon",
        Kind::Local => "a name that starts with '%'",
        Kind::Global => "a name that starts with '@'",
        Kind::Comdat => "a name that starts with '$'",
        Kind::Group => "a group's number, such as '#0'",
        _ => "something else",
    };
    text.to_owned()
}

fn opcodes() -> impl Iterator<Item = &'static str> {
    let binary = BinaryOp::ALL.iter().map(|op| op.keyword());
    OPCODES.split(' ').chain(binary).chain(CastOp::ALL.iter().map(|op| op.keyword()))
}

fn keywords() -> impl Iterator<Item = &'static str> {
    macro_rules! words_of {
        ($($list:ident),*) => {
            std::iter::empty()$(.chain($list::ALL.iter().map(|word| word.keyword())))*
        };
    }
    words_of!(AttrKind, FloatKind, IntPredicate, FloatPredicate, Ordering, RmwOp)
        .chain(words_of!(Linkage, Visibility, UnnamedAddr))
        .chain(Flags::KEYWORDS.map(|(word, _)| word))
        .chain(CONVENTIONS.iter().flat_map(|(_, names)| names.split(' ')))
        .chain(OTHER_KEYWORDS.split(' '))
        .chain(opcodes())
}
