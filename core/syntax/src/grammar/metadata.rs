//! Metadata: nodes, attachments, arguments of calls, and debug records.

use irpad_ir::metadata::{Attachment, Metadata, NamedMetadata, Node, NodeId};
use irpad_ir::{ConstKind, Feature, InstData, Op, Origin, RecordKind, Type, Value};
use nom::Parser;
use nom::combinator::cut;

use super::combinators::{List, flag, list, nested, numbered};
use super::constants::typed_constant;
use super::debug_info;
use super::values::operand;
use crate::cursor::{Cursor, Step};
use crate::lexer::Kind;

/// `!0 = ...`
pub fn definition(start: Cursor) -> Step<()> {
    let (i, (number, _)) = (numbered(Kind::MetadataNumber), '=').parse(start)?;
    let (i, (distinct, node)) = (flag("distinct"), node_body).parse(skip_old_type(i))?;
    let node = Node { distinct, span: start.span_to(i), ..node };
    i.state().define_node(number, start.span(), node);
    Ok((i, ()))
}

/// `!name = !{!0, !1}`. A name that comes again adds to its list.
pub fn named(start: Cursor) -> Step<()> {
    let (i, (_, _, _, nodes)) =
        (Kind::MetadataName, '=', '!', list('{', node, '}')).parse(start)?;
    let (name, span) = (start.name(), start.span_to(i));
    let state = &mut *i.state();
    let all = state.module.metadata.named_mut();
    let place = *state.named_metadata.entry(name).or_insert_with(|| {
        all.push(NamedMetadata { name, nodes: Vec::new(), span });
        all.len() - 1
    });
    all[place].nodes.extend(nodes);
    Ok((i, ()))
}

/// `!kind !0`
pub fn attachment(i: Cursor) -> Step<Attachment> {
    if i.kind() != Kind::MetadataName {
        return i.expected("an attachment such as '!dbg !0'");
    }
    cut(node).map(|node| Attachment { kind: i.name(), node }).parse(i.advance())
}

/// An element of a tuple, or the value of a field.
pub fn metadata(i: Cursor) -> Step<Metadata> {
    let i = skip_old_type(i);
    match i.kind() {
        Kind::Punctuation(b'!') if i.advance().kind() == Kind::String => {
            Ok((i.advance().advance(), Metadata::String(i.advance().name())))
        }
        Kind::Punctuation(b'!') | Kind::MetadataNumber | Kind::MetadataName => {
            node.map(Metadata::Node).parse(i)
        }
        _ if i.word() == b"null" => Ok((i.advance(), Metadata::Null)),
        _ => typed_constant.map(Metadata::Const).parse(i),
    }
}

/// A node's number, or a node written in place.
fn node(i: Cursor) -> Step<NodeId> {
    if i.kind() == Kind::MetadataNumber {
        let (rest, number) = numbered(Kind::MetadataNumber).parse(i)?;
        return Ok((rest, i.state().use_node(number, i.span())));
    }
    let (rest, node) = node_body(i)?;
    Ok((rest, i.state().module.metadata.add(node)))
}

fn node_body(start: Cursor) -> Step<Node> {
    match start.kind() {
        Kind::MetadataName => nested(start, debug_info::node),
        Kind::Punctuation(b'!') => nested(start.advance(), tuple),
        _ => start.expected("a metadata node"),
    }
}

/// `{a, b}`
pub fn tuple(start: Cursor) -> Step<Node> {
    let (i, elements) = cut(list('{', metadata, '}')).parse(start)?;
    Ok((i, Node::tuple(elements, start.span_to(i))))
}

/// Until LLVM 3.6, metadata was written with `metadata` as its type.
fn skip_old_type(i: Cursor) -> Cursor {
    if i.word() != b"metadata" {
        return i;
    }
    i.state().evidence.note_before_3_7();
    i.advance()
}

/// What follows `metadata` among a call's arguments.
pub fn argument(start: Cursor) -> Step<Value> {
    let (i, (arg_list, values)): (_, (_, List<Value>)) = match start.kind() {
        Kind::MetadataName if start.text() == b"!DIArgList" => {
            list('(', wrapped, ')').map(|values| (true, values)).parse(start.advance())?
        }
        Kind::Punctuation(b'!') if holds_old_local(start) => {
            list('{', wrapped, '}').map(|values| (false, values)).parse(start.advance())?
        }
        Kind::Punctuation(b'!') | Kind::MetadataNumber | Kind::MetadataName => {
            let (i, metadata) = metadata(start)?;
            let constant = i.state().module.constant(Type::METADATA, ConstKind::Metadata(metadata));
            return Ok((i, constant.into()));
        }
        _ => wrapped.map(|value| (false, List::from_slice(&[value]))).parse(start)?,
    };
    let data = InstData::new(Op::Wrap { arg_list }, Type::METADATA);
    let wrapper = i.state().scope.body.create(data, &values, start.span_to(i).into());
    Ok((i, Value::Wrapper(wrapper)))
}

fn wrapped(i: Cursor) -> Step<Value> {
    if i.word() == b"metadata" { i.expected("a value or a node") } else { nested(i, operand) }
}

/// Until LLVM 3.6 a local value was passed as `metadata !{i32 %x}`.
fn holds_old_local(start: Cursor) -> bool {
    let mut i = start.advance().advance();
    let is_typed = start.state().module.dialect().is_typed();
    while is_typed && !matches!(i.kind(), Kind::End | Kind::Punctuation(b'!' | b',' | b'=' | b'}'))
    {
        if i.kind() == Kind::Local && i.advance().is_at('}') {
            return true;
        }
        i = i.advance();
    }
    false
}

/// `#dbg_value(i32 %x, !0, !DIExpression(), !1)`
pub fn record(start: Cursor, kind: RecordKind) -> Step<()> {
    let (i, mut operands) = list('(', argument, ')').parse(start.advance())?;
    let count = kind.operand_count() + 1;
    let given = operands.len();
    let location = operands.pop().and_then(Value::as_const).and_then(|last| {
        match i.state().module.constants[last].kind {
            ConstKind::Metadata(metadata) => metadata.as_node(),
            _ => None,
        }
    });
    if given != count || location.is_none() {
        let message = format!("{} takes {count} operands, the last a location", kind.keyword());
        return Err(start.error_to(i, message));
    }
    let mut state = i.state();
    let since = if kind == RecordKind::DeclareValue { 22 } else { Feature::DebugRecords.since() };
    state.evidence.needs(since, start.span());
    let origin = Origin { span: start.span_to(i), debug_location: location };
    state.define_inst(None, InstData::new(Op::DebugRecord(kind), Type::VOID), &operands, origin);
    Ok((i, ()))
}
