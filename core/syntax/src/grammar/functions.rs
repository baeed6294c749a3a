//! Function headers and bodies.

use irpad_ir::attributes::{AttrSet, AttrSets};
use irpad_ir::{Diagnostic, Function, GlobalId, GlobalKind, Label, Span, Type};
use nom::Parser;
use nom::combinator::{cond, opt};
use rustc_hash::FxHashSet;

use super::attributes::{calling_convention, function_attributes, value_attributes};
use super::combinators::{List, address_space, after, alignment, repeated, string};
use super::constants::typed_constant;
use super::globals::{comdat, linkage, unnamed_addr};
use super::insts::instruction;
use super::metadata::attachment;
use super::types::{function_type, parameter_type, parameters, result_type};
use super::{recovery, use_lists};
use crate::cursor::{Cursor, Step};
use crate::lexer::Kind;
use crate::state::take_alignment;

struct Parameter {
    ty: Type,
    attributes: AttrSet,
    label: Option<Label>,
    span: Span,
}

/// `define ... { ... }` or `declare ...`
pub fn function(start: Cursor) -> Step<()> {
    let is_definition = start.word() == b"define";
    let (i, (id, parameters)) = header(start, is_definition)?;
    if !is_definition {
        let mut names = FxHashSet::default();
        let is_repeated = |it: &&Parameter| {
            let name = it.label.and_then(Label::name);
            name.is_some_and(|name| !i.state().module.names[name].is_empty() && !names.insert(name))
        };
        if let Some(twice) = parameters.iter().find(is_repeated) {
            i.state().report(Diagnostic::error(twice.span, "another parameter has this name"));
        }
        return Ok((i, ()));
    }
    let (i, _) = '{'.parse(i)?;
    if i.is_at('}') {
        return Err(i.error("a function needs at least one block"));
    }
    i.state().begin_function(id);
    for Parameter { ty, label, span, .. } in parameters {
        i.state().define_param(label, ty, span);
    }
    let rest = body(i);
    i.state().end_function();
    Ok((rest, ()))
}

fn header(start: Cursor, is_definition: bool) -> Step<(GlobalId, List<Parameter>)> {
    let (i, (leading_attachments, mut global, convention, result_attributes)) =
        (repeated(attachment), linkage, calling_convention, |i| value_attributes(i, Type::VOID))
            .parse(start.advance())?;
    let (i, (result, name, (parameters, varargs))) =
        (result_type, Kind::Global, parameters(parameter)).parse(i)?;
    let label = name.label()?;
    let (i, (unnamed_addr, space, (mut attributes, groups))) =
        (unnamed_addr, opt(address_space), function_attributes).parse(i)?;
    let (i, (section, partition, comdat, align, gc)) = (
        after("section", string),
        after("partition", string),
        opt(|i| comdat(i, label)),
        after("align", alignment),
        after("gc", string),
    )
        .parse(i)?;
    let (i, (prefix, prologue, personality, attachments)) = (
        after("prefix", typed_constant),
        after("prologue", typed_constant),
        after("personality", typed_constant),
        cond(is_definition, repeated(attachment)),
    )
        .parse(i)?;

    let types: List<Type> = parameters.iter().map(|parameter| parameter.ty).collect();
    global.value_type = function_type(name, result, &types, varargs)?;
    let mut state = i.state();
    let module = &mut state.module;
    global.span = start.span_to(i);
    global.address_space = space.unwrap_or(module.data_layout().program_space);
    (global.unnamed_addr, global.section, global.partition) = (unnamed_addr, section, partition);
    (global.comdat, global.align) = (comdat, take_alignment(&mut attributes).or(align.flatten()));
    global.attachments = module
        .metadata
        .attachments(&[leading_attachments, attachments.unwrap_or_default()].concat());
    let sets = AttrSets {
        function: module.attributes.set(&attributes),
        result: result_attributes,
        params: parameters.iter().map(|parameter| parameter.attributes).collect(),
    };
    let attributes = module.attributes.list(sets);
    global.kind = GlobalKind::Function(Function {
        convention,
        attributes,
        gc,
        prefix,
        prologue,
        personality,
    });
    state.note_intrinsic(label, global.value_type, name.span());
    let global = state.define_global(label, name.span(), global);
    state.use_groups(global, None, &groups);
    Ok((i, (global, parameters)))
}

fn parameter(start: Cursor) -> Step<Parameter> {
    let (i, ty) = parameter_type(start)?;
    let (i, (attributes, name)) = (|i| value_attributes(i, ty), opt(Kind::Local)).parse(i)?;
    let label = name.map(Cursor::label).transpose()?;
    Ok((i, Parameter { ty, attributes, label, span: start.span_to(i) }))
}

/// Reads blocks up to and including the closing brace, going on after errors.
fn body(mut i: Cursor) -> Cursor {
    // An instruction that could not be read may well have been the terminator.
    let mut last_was_skipped = false;
    while !i.state().has_given_up() {
        if matches!(i.kind(), Kind::Label | Kind::Punctuation(b'}')) && !last_was_skipped {
            expect_terminated(i);
        }
        if i.is_at('}') {
            return i.advance();
        } else if recovery::is_past_function(i) {
            if !last_was_skipped {
                i.state().reject(Diagnostic::error(
                    i.span(),
                    "expected '}' to end the function before this",
                ));
            }
            break;
        }
        let result = match (i.kind(), i.word()) {
            (Kind::Label, _) => label(i),
            (_, b"uselistorder") => use_lists::directive(i),
            _ => instruction(i),
        };
        last_was_skipped = result.is_err();
        i = result.map_or_else(|error| recovery::after_instruction(i, error), |(rest, ())| rest);
    }
    i
}

fn label(i: Cursor) -> Step<()> {
    let label = i.label()?;
    i.state().define_block(Some(label), i.span());
    Ok((i.advance(), ()))
}

fn expect_terminated(i: Cursor) {
    let mut state = i.state();
    if let Some(block) = state.scope.block.take() {
        let body = &state.scope.body;
        let last = body.insts_with_debug(block).last();
        let span = last.map_or(body.block_span(block), |inst| body.origin(inst).span);
        let error = Diagnostic::error(span, "the block ends here without a terminator");
        state.reject(
            error.with_help("end it with an instruction such as 'br', 'ret' or 'unreachable'"),
        );
    }
}
