//! The grammar. Rules dispatch on their first token and build IR as they go, so a rule that has
//! built something is never backtracked over.

mod attribute_arguments;
mod attributes;
mod calls;
mod combinators;
mod constants;
mod debug_info;
mod expressions;
mod functions;
mod globals;
mod insts;
mod memory;
mod metadata;
mod recovery;
mod terminators;
mod types;
mod use_lists;
mod values;

use irpad_ir::{Comdat, ComdatKind, Const, DataLayout, Type};
use nom::Parser;
use nom::branch::alt;
use nom::sequence::preceded;

use crate::cursor::{Cursor, Step};
use crate::lexer::Kind;
use combinators::{keyword, list, string};

/// Reads top-level items to the end of the batch, going on after errors.
pub fn items(mut i: Cursor) {
    while i.kind() != Kind::End && !i.state().has_given_up() {
        i = match item(i) {
            Ok((rest, ())) => rest,
            Err(error) => recovery::after_item(i, error),
        };
    }
}

/// Reads a whole text as a constant of type `ty`, or else as one with its type before it.
pub fn lone_constant(start: Cursor, ty: Option<Type>) -> Option<Const> {
    let read =
        ty.map_or_else(|| constants::typed_constant(start), |ty| constants::constant(start, ty));
    let whole = read.and_then(|(i, constant)| match i.kind() {
        Kind::End => Ok(constant),
        _ => i.expected("the end of the constant"),
    });
    whole.map_err(|error| recovery::report(start, error)).ok()
}

fn item(i: Cursor) -> Step<()> {
    match (i.kind(), i.word()) {
        (Kind::Global, _) => globals::global(i),
        (Kind::Local, _) => types::definition(i),
        (Kind::MetadataNumber, _) => metadata::definition(i),
        (Kind::MetadataName, _) => metadata::named(i),
        (Kind::Comdat, _) => comdat(i),
        (Kind::Summary, _) => summary(i),
        (_, b"define" | b"declare") => functions::function(i),
        (_, b"attributes") => attributes::group(i),
        (_, b"uselistorder" | b"uselistorder_bb") => use_lists::directive(i),
        (_, b"target") => alt((triple, data_layout)).parse(i.advance()),
        (_, b"source_filename") => {
            let (i, name) = preceded('=', string).parse(i.advance())?;
            i.state().module.header_mut().source_filename = Some(name);
            Ok((i, ()))
        }
        (_, b"module") => module_asm(i.advance()),
        // LLVM has ignored this list since 3.3.
        (_, b"deplibs") => ('=', list('[', string, ']')).map(drop).parse(i.advance()),
        _ => i.expected("a function, global, type or metadata"),
    }
}

fn triple(i: Cursor) -> Step<()> {
    let (i, triple) = preceded(("triple", '='), string).parse(i)?;
    i.state().module.header_mut().triple = Some(triple);
    Ok((i, ()))
}

fn data_layout(i: Cursor) -> Step<()> {
    let (i, text) = preceded(("datalayout", '='), Kind::String).parse(i)?;
    let layout = String::from_utf8_lossy(&text.content()).parse::<DataLayout>();
    let layout = layout.map_err(|message| text.error(message))?;
    let mut state = i.state();
    state.evidence.old_spelling |= layout.has_obsolete_items();
    state.module.set_data_layout(layout);
    // `addrspace("A")` may now mean another.
    state.spellings = Default::default();
    Ok((i, ()))
}

fn module_asm(i: Cursor) -> Step<()> {
    let (i, text) = preceded("asm", Kind::String).parse(i)?;
    let (module, text) = (&mut i.state().module, text.content());
    for line in text.strip_suffix(b"\n").unwrap_or(&text).split(|&byte| byte == b'\n') {
        let line = module.names.intern(line);
        module.header_mut().assembly.push(line);
    }
    Ok((i, ()))
}

fn comdat(start: Cursor) -> Step<()> {
    let before_llvm_13 = "noduplicates".map(|_| ComdatKind::NoDeduplicate);
    let kind = alt((keyword(ComdatKind::from_keyword, "a selection kind"), before_llvm_13));
    let (i, kind) = preceded((Kind::Comdat, '=', "comdat"), kind).parse(start)?;
    let name = start.name();
    i.state().define_comdat(Comdat { name, kind }, start.span());
    Ok((i, ()))
}

/// `^0 = kind: (...)` or `^0 = kind: 7`. It means nothing to irpad, and is kept as text.
fn summary(start: Cursor) -> Step<()> {
    let (mut i, _) = (Kind::Summary, '=', Kind::Label).parse(start)?;
    let kind = start.advance().advance();
    let kinds: [&[u8]; 6] =
        [b"gv", b"module", b"typeid", b"typeidCompatibleVTable", b"flags", b"blockcount"];
    if !kinds.contains(&&*kind.content()) {
        return kind.expected("a kind of summary entry");
    }
    let mut open = 0;
    loop {
        open += i32::from(i.is_at('(')) - i32::from(i.is_at(')'));
        if i.kind() == Kind::End || open < 0 {
            return i.expected("the rest of the summary entry");
        }
        i = i.advance();
        if open == 0 {
            break;
        }
    }
    let module = &mut i.state().module;
    let text = String::from_utf8_lossy(&i.source()[start.span_to(i).range()]);
    let text = module.names.intern(text.as_bytes());
    module.header_mut().summaries.push(text);
    Ok((i, ()))
}
