//! Debug-info nodes such as `!DILocation(line: 1, scope: !0)`, read by their schema.

use irpad_ir::metadata::schema::{FieldSpec, FieldType};
use irpad_ir::metadata::{Field, Metadata, Node, NodeKind, dwarf};
use irpad_ir::upgrade::{FIRST_OLD_KEY, OLD_FIELDS};
use irpad_ir::{Diagnostic, closest_match};
use nom::Parser;
use nom::combinator::cut;

use super::combinators::{list, nested, number};
use super::metadata::{metadata, tuple};
use crate::cursor::{Cursor, Outcome, Step};
use crate::lexer::Kind;

pub fn node(start: Cursor) -> Step<Node> {
    let kind = kind(start)?;
    let (i, fields) = match kind {
        NodeKind::Expression => cut(list('(', element, ')')).parse(start.advance())?,
        _ => cut(list('(', |i| field(i, kind), ')')).parse(start.advance())?,
    };
    let fields: Box<[Field]> = fields.into_iter().collect();
    for (spec, key) in kind.fields().iter().zip(0..) {
        let message = match fields.iter().filter(|field| field.key == key).count() {
            0 if spec.required => format!("a {} needs the field '{}'", kind.keyword(), spec.name),
            2.. => format!("the field '{}' is given twice", spec.name),
            _ => continue,
        };
        return Err(start.error_to(i, message));
    }
    Ok((i, Node { kind, distinct: false, number: None, span: start.span_to(i), fields }))
}

fn kind(i: Cursor) -> Outcome<NodeKind> {
    let since = |kind| match kind {
        NodeKind::AssignId => 16,
        NodeKind::SubrangeType | NodeKind::FixedPointType => 21,
        _ => 14,
    };
    let name = &i.text()[1..];
    let llvm_3_6 = (name == b"MDLocation").then_some(NodeKind::Location);
    if let Some(kind) = NodeKind::from_keyword(name).or(llvm_3_6).filter(|&k| k != NodeKind::Tuple)
    {
        i.state().evidence.needs(since(kind), i.span());
        return Ok(kind);
    }
    let name = String::from_utf8_lossy(name);
    let suggestion = closest_match(&name, NodeKind::ALL.iter().map(|kind| kind.keyword()));
    let error =
        Diagnostic::error(i.span(), format!("'{name}' is not a kind of node that can stand here"));
    Err(i.fail(error.with_suggestion(suggestion)))
}

/// An operation or a number in a `DIExpression`.
fn element(i: Cursor) -> Step<Field> {
    let rest = match i.word() {
        word if dwarf::is_name(word, &["DW_OP_", "DW_ATE_"]) => i.advance(),
        [b'D', b'W', ..] => return Err(i.error("LLVM knows no such operation or encoding")),
        _ => number::<u64>(i)?.0,
    };
    Ok((rest, Field { key: 0, value: literal(i, i.text()) }))
}

/// `name: value`
fn field(start: Cursor, kind: NodeKind) -> Step<Field> {
    let (i, _) = Kind::Label.parse(start)?;
    let written = start.content();
    // It was renamed in LLVM 7.
    let name = if *written == *b"variables" { b"retainedNodes" } else { &*written };
    if let Some((spec, key)) =
        kind.fields().iter().zip(0..).find(|(spec, _)| spec.name.as_bytes() == name)
    {
        i.state().evidence.needs(spec.since, start.span());
        return field_value(i, spec).map(|(rest, value)| (rest, Field { key, value }));
    }
    let is_this = |old: &(NodeKind, &str)| old.0 == kind && old.1.as_bytes() == name;
    if let Some((_, key)) = OLD_FIELDS.iter().zip(FIRST_OLD_KEY..).find(|(old, _)| is_this(old)) {
        let is_one_token =
            i.kind() != Kind::MetadataNumber && (i.advance().is_at(',') || i.advance().is_at(')'));
        let (rest, value) = if is_one_token { (i.advance(), Metadata::Null) } else { metadata(i)? };
        return Ok((rest, Field { key, value }));
    }
    let written = String::from_utf8_lossy(&written);
    let error =
        Diagnostic::error(start.span(), format!("a {} has no field '{written}'", kind.keyword()));
    Err(i
        .fail(error.with_suggestion(closest_match(&written, kind.fields().iter().map(|f| f.name)))))
}

fn field_value<'a>(i: Cursor<'a>, spec: &FieldSpec) -> Step<'a, Metadata> {
    let name = spec.name;
    let int = |min: i64, max: u64| match number::<i128>(i)? {
        (_, value) if (min.into()..=max.into()).contains(&value) => {
            Ok((i.advance(), literal(i, i.text())))
        }
        _ => Err(i.error(format!("'{name}' must be from {min} to {max}"))),
    };
    let one_token = || Ok((i.advance(), literal(i, i.text())));
    if spec.not_empty && matches!(i.text(), b"null" | b"\"\"") {
        return Err(i.error(format!("'{name}' cannot be empty")));
    }
    match (spec.ty, i.kind()) {
        (FieldType::Int { min, max }, _) | (FieldType::IntOrNode { min, max }, Kind::Int) => {
            int(min, max)
        }
        (FieldType::Node | FieldType::IntOrNode { .. }, _) => metadata(i),
        (FieldType::Text, _) => {
            Kind::String.map(|text: Cursor| Metadata::String(text.name())).parse(i)
        }
        (FieldType::Bool, _) if matches!(i.word(), b"true" | b"false") => one_token(),
        (FieldType::Bool, _) => i.expected("'true' or 'false'"),
        (FieldType::AnyInt, _) => Kind::Int.parse(i).and_then(|_| one_token()),
        (FieldType::Keyword { max, .. }, Kind::Int) if name != "checksumkind" => int(0, max),
        (FieldType::Keyword { prefixes, .. }, _) => match dwarf::is_name(i.word(), prefixes) {
            true => one_token(),
            false => Err(i.error(format!("'{name}' takes a known {}...", prefixes.join("..., ")))),
        },
        (FieldType::Flags { prefix }, _) => flags(i, prefix),
        (FieldType::Operands, _) => {
            let (rest, node) = nested(i, tuple)?;
            Ok((rest, Metadata::Node(i.state().module.metadata.add(node))))
        }
    }
}

fn flags<'a>(mut i: Cursor<'a>, prefix: &str) -> Step<'a, Metadata> {
    let mut text = Vec::new();
    loop {
        if i.kind() == Kind::Int {
            number::<u32>(i)?;
        } else if !dwarf::is_name(i.word(), &[prefix]) {
            return Err(i.error(format!("a flag is a number or a known {prefix}...")));
        }
        text.extend_from_slice(i.text());
        if !i.advance().is_at('|') {
            return Ok((i.advance(), literal(i, &text)));
        }
        text.extend_from_slice(b" | ");
        i = i.advance().advance();
    }
}

fn literal(i: Cursor, text: &[u8]) -> Metadata {
    Metadata::Literal(i.state().module.names.intern(text))
}
