//! Attributes, their groups, and calling conventions.

use irpad_ir::attributes::{AttrKind, AttrSet, Attribute, Key, Payload, Places, Shape};
use irpad_ir::{Name, Span, Type};
use nom::Parser;
use nom::branch::alt;
use nom::combinator::{cut, opt};
use nom::sequence::preceded;

use super::attribute_arguments::is_well_formed;
use super::combinators::{List, after, alignment, list, number, numbered, parenthesised, string};
use super::constants::constant;
use super::types::{result_type, ty};
use crate::cursor::{Cursor, Outcome, Step};
use crate::lexer::Kind;

/// The words that may stand in the parentheses of `memory(...)` and the like.
pub const ARGUMENT_WORDS: [(AttrKind, &str); 4] = [
    (
        AttrKind::Memory,
        "none read write readwrite argmem inaccessiblemem errnomem target_mem0 target_mem1",
    ),
    (AttrKind::Captures, "none address address_is_null provenance read_provenance ret"),
    (
        AttrKind::NoFpClass,
        "all nan snan qnan inf ninf pinf norm nnorm pnorm sub nsub psub zero nzero pzero",
    ),
    (AttrKind::UwTable, "sync async"),
];

/// The calling conventions that have names, by the first release that reads them.
pub const CONVENTIONS: [(u32, &str); 8] = [
    (
        14,
        "fastcc coldcc ghccc webkit_jscc anyregcc preserve_mostcc preserve_allcc swiftcc \
          cxx_fast_tlscc tailcc cfguard_checkcc swifttailcc x86_stdcallcc x86_fastcallcc \
          arm_apcscc arm_aapcscc arm_aapcs_vfpcc msp430_intrcc x86_thiscallcc ptx_kernel \
          ptx_device spir_func spir_kernel intel_ocl_bicc x86_64_sysvcc win64cc x86_vectorcallcc \
          hhvmcc hhvm_ccc x86_intrcc avr_intrcc avr_signalcc amdgpu_vs amdgpu_gs amdgpu_ps \
          amdgpu_cs amdgpu_kernel x86_regcallcc amdgpu_hs amdgpu_ls amdgpu_es aarch64_vector_pcs \
          aarch64_sve_vector_pcs amdgpu_gfx",
    ),
    (16, "aarch64_sme_preservemost_from_x0 aarch64_sme_preservemost_from_x2"),
    (17, "amdgpu_cs_chain amdgpu_cs_chain_preserve"),
    (18, "m68k_rtdcc graalcc"),
    (19, "preserve_nonecc riscv_vector_cc aarch64_sme_preservemost_from_x1"),
    (21, "riscv_vls_cc"),
    (22, "amdgpu_gfx_whole_wave"),
    (22, "cheriot_compartmentcallcc cheriot_compartmentcalleecc cheriot_librarycallcc"),
];

/// The `#0`s after a global or a call, each with its place.
pub type Groups = Vec<(u32, Span)>;

/// `attributes #0 = { ... }`
pub fn group(start: Cursor) -> Step<()> {
    let (i, (_, number, _, _)) = ("attributes", numbered(Kind::Group), '=', '{').parse(start)?;
    let mut attributes = Vec::new();
    let i = each_attribute(i, Type::VOID, Places::FUNCTION, &mut |found| attributes.push(found))?;
    if !i.is_at('}') {
        return i.expected("an attribute or '}'");
    }
    i.state().groups.entry(number).or_default().extend(attributes);
    Ok((i.advance(), ()))
}

/// The attributes of a parameter, argument or result of type `ty`.
#[inline]
pub fn value_attributes(i: Cursor, ty: Type) -> Step<AttrSet> {
    if !matches!(i.kind(), Kind::Word | Kind::String) {
        return Ok((i, AttrSet::EMPTY));
    }
    let mut attributes = List::new();
    let i = each_attribute(i, ty, Places::PARAM, &mut |found| attributes.push(found))?;
    Ok((i, i.state().module.attributes.set(&attributes)))
}

/// What follows a function's parameters or a call's arguments: attributes, and groups of them.
pub fn function_attributes(mut i: Cursor) -> Step<(Vec<Attribute>, Groups)> {
    let (mut all, mut groups) = (Vec::new(), Vec::new());
    loop {
        let rest = each_attribute(i, Type::VOID, Places::FUNCTION, &mut |found| all.push(found))?;
        if rest.kind() != Kind::Group {
            return Ok((rest, (all, groups)));
        }
        let (after_group, number) = numbered(Kind::Group).parse(rest)?;
        groups.push((number, rest.span()));
        i = after_group;
    }
}

fn each_attribute<'a>(
    mut i: Cursor<'a>,
    ty: Type,
    place: Places,
    take: &mut dyn FnMut(Attribute),
) -> Outcome<Cursor<'a>> {
    loop {
        let (rest, key, payload) = match i.kind() {
            Kind::String => {
                let (rest, value) = after('=', string).parse(i.advance())?;
                let value = value.filter(|&value| !i.state().module.names[value].is_empty());
                (rest, Key::Text(i.name()), value.map_or(Payload::None, Payload::Text))
            }
            Kind::Word => {
                let Some(kind) = AttrKind::from_keyword(i.word()) else { break };
                note_age(i, kind, place);
                let (rest, payload) = cut(|i| payload(i, kind, ty)).parse(i.advance())?;
                (rest, Key::Known(kind), payload)
            }
            _ => break,
        };
        take(Attribute { key, payload });
        i = rest;
    }
    Ok(i)
}

fn note_age(i: Cursor, kind: AttrKind, place: Places) {
    let evidence = &mut i.state().evidence;
    evidence.needs(kind.since(), i.span());
    evidence.old_spelling |= place == Places::FUNCTION && kind.is_old_memory_effect();
    if kind == AttrKind::UwTable && i.advance().is_at('(') {
        evidence.needs(15, i.span());
    }
}

fn payload(i: Cursor, kind: AttrKind, value_type: Type) -> Step<Payload> {
    match kind.shape() {
        Shape::Flag => Ok((i, Payload::None)),
        Shape::Int if matches!(kind, AttrKind::Align | AttrKind::AlignStack) => {
            let (rest, align) =
                alt((parenthesised(alignment), preceded(opt('='), alignment))).parse(i)?;
            let align = align.ok_or_else(|| i.error("an alignment cannot be zero"))?;
            Ok((rest, Payload::Int(align.bytes())))
        }
        Shape::Int => match parenthesised(number).parse(i)? {
            (rest, 0) => Err(i.error_to(rest, "the number of bytes cannot be zero")),
            (rest, bytes) => Ok((rest, Payload::Int(bytes))),
        },
        Shape::Type => {
            // Until LLVM 12, `byval` and its kin took their type from the pointer.
            let pointee = i.state().module.types.pointee(value_type);
            match pointee {
                Some(pointee) if !i.is_at('(') => Ok((i, Payload::Type(pointee))),
                _ => parenthesised(result_type).map(Payload::Type).parse(i),
            }
        }
        Shape::Range => parenthesised(range).parse(i),
        Shape::Arguments if kind == AttrKind::UwTable && !i.is_at('(') => Ok((i, Payload::None)),
        Shape::Arguments => arguments(i, kind),
    }
}

fn range(start: Cursor) -> Step<Payload> {
    let (i, ty) = ty(start)?;
    let bound = |i: Cursor<'_>| match i.kind() {
        Kind::Int => Ok(()),
        _ => i.expected("an integer"),
    };
    bound(i)?;
    let (i, (low, _)) = (|i| constant(i, ty), ',').parse(i)?;
    bound(i)?;
    let (i, high) = constant(i, ty)?;
    Ok((i, Payload::Range(low, high)))
}

/// What stands in the parentheses of `memory(...)` and the like.
fn arguments(start: Cursor, kind: AttrKind) -> Step<Payload> {
    let numbers = |i| (number::<u32>, after(',', number::<u32>)).parse(i);
    match kind {
        AttrKind::AllocSize | AttrKind::VScaleRange => {
            return parenthesised(numbers).map(|(a, b)| Payload::Pair(a, b)).parse(start);
        }
        AttrKind::Initializes => {
            let range = parenthesised((number::<i64>, preceded(',', number::<i64>)));
            let (i, ranges) = list('(', range, ')').parse(start)?;
            let is_ascending =
                ranges.iter().flat_map(|&(low, high)| [low, high]).is_sorted_by(|a, b| a < b);
            if ranges.is_empty() || !is_ascending {
                return Err(start.error_to(
                    i,
                    "'initializes' needs ranges in ascending order, with gaps between them",
                ));
            }
            return Ok((
                i,
                Payload::Ranges(i.state().module.attributes.ranges.intern(ranges[..].into())),
            ));
        }
        _ => {}
    }
    let (i, text) = words(start, kind)?;
    let is_in_order = is_well_formed(kind, &text);
    let payload = match kind {
        AttrKind::Memory => text.parse().map(Payload::Memory),
        AttrKind::Captures => text.parse().map(Payload::Captures),
        AttrKind::NoFpClass => text.parse().map(Payload::FpClass),
        AttrKind::AllocKind => text.parse().map(Payload::AllocKind),
        _ => Ok(Payload::Word(i.state().module.names.intern(text))),
    };
    let refusal =
        |why| start.error_to(i, format!("this '{}(...)' is not valid: {why}", kind.keyword()));
    let payload = payload.map_err(refusal)?;
    if !is_in_order {
        return Err(start.error_to(i, format!("'{}' cannot take this", kind.keyword())));
    }
    Ok((i, payload))
}

/// The text in parentheses, spaced as LLVM does.
fn words(start: Cursor, kind: AttrKind) -> Step<String> {
    let words = ARGUMENT_WORDS.iter().find(|(owner, _)| *owner == kind).map_or("", |row| row.1);
    let (mut i, _) = '('.parse(start)?;
    let mut text = String::new();
    loop {
        let token = String::from_utf8_lossy(i.text());
        let is_known = || words.split(' ').any(|word| word == token.trim_end_matches(':'));
        let follows_word = text.ends_with(|last: char| last.is_alphanumeric() || last == ':');
        match i.kind() {
            Kind::Punctuation(b',') if !text.is_empty() => text += ", ",
            Kind::Punctuation(b')') if !text.is_empty() => break,
            Kind::Word | Kind::Label if is_known() => {
                text.extend([if follows_word { " " } else { "" }, &token])
            }
            Kind::Punctuation(b':') if follows_word => text += ":",
            Kind::Int if !follows_word && kind == AttrKind::NoFpClass => text += &token,
            Kind::String if kind == AttrKind::AllocKind && text.is_empty() => text += &token,
            _ => return Err(i.error(format!("this cannot stand in '{}(...)'", kind.keyword()))),
        }
        i = i.advance();
    }
    Ok((i.advance(), text))
}

/// The convention as the output will spell it; `None` for C's.
pub fn calling_convention(i: Cursor) -> Step<Option<Name>> {
    let (rest, text) = match i.word() {
        b"ccc" => return Ok((i.advance(), None)),
        b"cc" => cut(number::<u16>).map(|number| format!("cc{number}")).parse(i.advance())?,
        b"x86_64_win64cc" => (i.advance(), "win64cc".to_owned()),
        b"riscv_vls_cc" => {
            let (rest, bits) = opt(parenthesised(number::<u32>)).parse(i.advance())?;
            (rest, format!("riscv_vls_cc({})", bits.unwrap_or(128)))
        }
        word @ [b'c', b'c', b'0'..=b'9', ..] => (i.advance(), word.escape_ascii().to_string()),
        word => {
            let Some(since) = named_convention(word) else { return Ok((i, None)) };
            i.state().evidence.needs(since, i.span());
            return Ok((i.advance(), Some(i.name())));
        }
    };
    Ok((rest, (text != "cc0").then(|| i.state().module.names.intern(text))))
}

fn named_convention(word: &[u8]) -> Option<u32> {
    // Most words here are types or attributes, which this spares the search.
    if !word.ends_with(b"cc") && !word.contains(&b'_') {
        return None;
    }
    let has_word = |names: &str| names.split(' ').any(|name| name.as_bytes() == word);
    CONVENTIONS.iter().find(|(_, names)| has_word(names)).map(|&(since, _)| since)
}
