//! Variables, aliases and ifuncs, and the words that functions share with them.

use irpad_ir::{
    Const, DllStorage, Global, GlobalKind, Label, Linkage, Name, Sanitizer, Span, ThreadLocal,
    Type, UnnamedAddr, Variable, Visibility,
};
use nom::Parser;
use nom::branch::alt;
use nom::combinator::{cond, cut, opt};
use nom::sequence::preceded;

use super::attributes::function_attributes;
use super::combinators::{
    List, address_space, after, alignment, flag, keyword, parenthesised, string,
};
use super::constants::{constant, typed_constant};
use super::expressions::expression;
use super::metadata::attachment;
use super::types::{parameter_type, ty};
use super::values::type_of;
use crate::cursor::{Cursor, Step};
use crate::lexer::Kind;

/// `@name = ...`
pub fn global(start: Cursor) -> Step<()> {
    let (i, _) = (Kind::Global, '=').parse(start)?;
    let label = start.label()?;
    // `dllimport` was a linkage until LLVM 3.5.
    let is_declaration = matches!(i.word(), b"external" | b"extern_weak" | b"dllimport");
    let (i, mut global) = linkage(i)?;
    let (i, (thread_local, unnamed_addr)) = (thread_local, unnamed_addr).parse(i)?;
    (global.thread_local, global.unnamed_addr) = (thread_local, unnamed_addr);
    let (i, ()) = match i.word() {
        b"alias" | b"ifunc" => indirect_symbol(i, &mut global)?,
        _ => variable(i, &mut global, is_declaration)?,
    };
    let (i, ()) = properties(i, &mut global, label)?;
    let (i, found) = cond(global.as_variable().is_some(), function_attributes).parse(i)?;
    let (attributes, groups) = found.unwrap_or_default();

    global.span = start.span_to(i);
    let mut state = i.state();
    if let GlobalKind::Variable(variable) = &mut global.kind {
        variable.attributes = state.module.attributes.set(&attributes);
    }
    let global = state.define_global(label, start.span(), global);
    state.use_groups(global, None, &groups);
    Ok((i, ()))
}

/// The words that every global starts with, in a global that is otherwise blank.
pub fn linkage(start: Cursor) -> Step<Global> {
    let (i, (linkage, preemption, visibility, dll_storage)) = (
        opt(keyword(linkage_keyword, "a linkage")),
        opt(alt(("dso_local", "dso_preemptable"))),
        opt(keyword(Visibility::from_keyword, "a visibility")),
        opt(keyword(DllStorage::from_keyword, "'dllimport'")),
    )
        .parse(start)?;
    let mut global =
        Global::new(None, Type::VOID, GlobalKind::Variable(Variable::default()), Span::default());
    global.linkage = linkage.unwrap_or(Linkage::External);
    global.dso_local = preemption.is_some_and(|word| word.word() == b"dso_local");
    global.visibility = visibility.unwrap_or(Visibility::Default);
    global.dll_storage = dll_storage;
    Ok((i, global))
}

fn linkage_keyword(word: &[u8]) -> Option<Linkage> {
    match word {
        // These went in LLVM 3.4 and 3.5.
        b"linker_private" | b"linker_private_weak" => Some(Linkage::Private),
        b"linkonce_odr_auto_hide" | b"linker_private_weak_def_auto" => Some(Linkage::LinkOnceOdr),
        _ => Linkage::from_keyword(word),
    }
}

pub fn unnamed_addr(i: Cursor) -> Step<Option<UnnamedAddr>> {
    opt(keyword(UnnamedAddr::from_keyword, "'unnamed_addr'")).parse(i)
}

fn thread_local(i: Cursor) -> Step<Option<ThreadLocal>> {
    let model = after('(', (keyword(ThreadLocal::from_keyword, "a thread-local model"), ')'));
    let model = model.map(|model| model.map_or(ThreadLocal::GeneralDynamic, |(model, _)| model));
    after("thread_local", model).parse(i)
}

/// `comdat($name)`, or just `comdat` for the one that is named like the global.
pub fn comdat(start: Cursor, owner: Label) -> Step<Name> {
    let (i, _) = Parser::parse(&mut "comdat", start)?;
    // Until LLVM 3.6 the name had no parentheses.
    let is_bare = i.kind() == Kind::Comdat && !i.advance().is_at('=');
    let (i, given) = match is_bare {
        true => (i.advance(), Some(i)),
        false => cond(i.is_at('('), cut(parenthesised(Kind::Comdat))).parse(i)?,
    };
    let name = given.map(Cursor::name).or(owner.name());
    let name = name.ok_or_else(|| start.error("a global without a name must name its comdat"))?;
    i.state().use_comdat(name, start.span_to(i));
    Ok((i, name))
}

fn variable<'a>(i: Cursor<'a>, global: &mut Global, is_declaration: bool) -> Step<'a, ()> {
    // Until LLVM 3.5, `unnamed_addr` came after the address space.
    let (i, (space, late_unnamed_addr, externally_initialized)) =
        (opt(address_space), unnamed_addr, flag("externally_initialized")).parse(i)?;
    if !matches!(i.word(), b"global" | b"constant") {
        return i.expected("'global' or 'constant'");
    }
    let is_constant = i.word() == b"constant";
    let (rest, ty) = parameter_type(i.advance())?;
    if matches!(ty, Type::LABEL | Type::METADATA | Type::TOKEN) {
        return Err(i.advance().error("a variable cannot have this type"));
    }
    let starts_next_item = rest.kind() == Kind::End || rest.advance().is_at('=');
    let has_initializer = !is_declaration;
    if has_initializer && starts_next_item {
        return rest.expected("an initialiser, or 'external' before 'global'");
    }
    let (i, initializer) = cond(has_initializer, |i| constant(i, ty)).parse(rest)?;
    global.value_type = ty;
    global.address_space = space.unwrap_or(0);
    global.unnamed_addr = global.unnamed_addr.or(late_unnamed_addr);
    let variable = Variable {
        constant: is_constant,
        externally_initialized,
        initializer,
        ..Variable::default()
    };
    global.kind = GlobalKind::Variable(variable);
    Ok((i, ()))
}

fn indirect_symbol<'a>(start: Cursor<'a>, global: &mut Global) -> Step<'a, ()> {
    // Until LLVM 3.6 the linkage came after `alias`, and until 3.8 there was no value type.
    let (i, late_linkage) = opt(keyword(linkage_keyword, "a linkage")).parse(start.advance())?;
    let (i, (value_type, target)) = (opt((ty, ',').map(|(ty, _)| ty)), aliasee).parse(i)?;
    let target_type = type_of(i, target.into());
    let (space, pointee) = {
        let types = &i.state().module.types;
        (types.address_space(target_type), types.pointee(target_type))
    };
    let (Some(space), Some(value_type)) = (space, value_type.or(pointee)) else {
        return Err(start.error_to(i, "this needs a type, a comma and a pointer constant"));
    };
    global.linkage = late_linkage.unwrap_or(global.linkage);
    (global.value_type, global.address_space) = (value_type, space);
    global.kind = match start.word() {
        b"alias" => GlobalKind::Alias { aliasee: target },
        _ => GlobalKind::IFunc { resolver: target },
    };
    Ok((i, ()))
}

fn aliasee(i: Cursor) -> Step<Const> {
    match i.word() {
        b"bitcast" | b"getelementptr" | b"addrspacecast" | b"inttoptr" => expression(i, None),
        _ => typed_constant(i),
    }
}

/// `, section "name"` and the like, in any order.
fn properties<'a>(mut i: Cursor<'a>, global: &mut Global, label: Label) -> Step<'a, ()> {
    let mut attachments = List::new();
    while i.is_at(',') {
        let at = i.advance();
        let sanitizer = Sanitizer::from_keyword(at.word());
        match (at.word(), &mut global.kind) {
            (b"partition", _) => {
                (i, global.partition) = preceded("partition", string).map(Some).parse(at)?
            }
            (_, GlobalKind::Variable(_) | GlobalKind::IFunc { .. })
                if at.kind() == Kind::MetadataName =>
            {
                let found;
                (i, found) = attachment(at)?;
                attachments.push(found);
            }
            (b"section", GlobalKind::Variable(_)) => {
                (i, global.section) = string.map(Some).parse(at.advance())?
            }
            (b"align", GlobalKind::Variable(_)) => (i, global.align) = alignment(at.advance())?,
            (b"comdat", GlobalKind::Variable(_)) => {
                (i, global.comdat) = (|i| comdat(i, label)).map(Some).parse(at)?
            }
            (b"code_model", GlobalKind::Variable(variable)) => {
                at.state().evidence.needs(18, at.span());
                let models: [&[u8]; 5] = [b"tiny", b"small", b"kernel", b"medium", b"large"];
                if at.advance().kind() == Kind::String
                    && !models.contains(&&*at.advance().content())
                {
                    return at.advance().expected("tiny, small, kernel, medium or large");
                }
                (i, variable.code_model) = string.map(Some).parse(at.advance())?;
            }
            (_, GlobalKind::Variable(variable)) if sanitizer.is_some() => {
                at.state().evidence.needs(15, at.span());
                variable.sanitizers.extend(sanitizer);
                i = at.advance();
            }
            _ => return at.expected("'section', 'align', 'comdat' or an attachment"),
        }
    }
    global.attachments = i.state().module.metadata.attachments(&attachments);
    Ok((i, ()))
}
