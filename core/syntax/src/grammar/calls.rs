//! `call`, `invoke` and `callbr`.

use irpad_ir::attributes::{AttrSet, AttrSets};
use irpad_ir::upgrade::name_asm_pointees;
use irpad_ir::{
    Bundle, CallSite, CallSiteId, Const, ConstKind, Diagnostic, Id, InlineAsm, Op, Span, TailKind,
    Type, Value,
};
use nom::Parser;
use nom::combinator::{cond, cut, opt};
use nom::sequence::preceded;

use super::attributes::{calling_convention, function_attributes, value_attributes};
use super::combinators::{List, address_space, flag, keyword, list, string};
use super::expressions::{expression, flags};
use super::insts::Draft;
use super::types::{function_type, parameter_type, parameters, result_type};
use super::values::{operand, target, value};
use crate::cursor::{Cursor, Outcome, Step};
use crate::lexer::Kind;

/// A callee comes before the arguments that give it its type.
enum Callee<'a> {
    /// One token, to be read again.
    Simple(Cursor<'a>),
    Expression(Span, Const),
    Asm(InlineAsm),
}

struct Argument {
    /// Its first token.
    start: Span,
    ty: Type,
    attributes: AttrSet,
    value: Value,
}

pub fn call(start: Cursor) -> Step<Draft> {
    let (i, (tail, _)) = (opt(keyword(TailKind::from_keyword, "'tail'")), "call").parse(start)?;
    let (i, flags) = flags(i, Op::Call(CallSiteId::from_index(0)))?;
    let (i, draft) = call_site(i, tail, Op::Call)?;
    Ok((i, draft.with_flags(flags)))
}

pub fn invoke(i: Cursor) -> Step<Draft> {
    let (i, mut draft) = call_site(i, None, Op::Invoke)?;
    let (i, (_, normal, _, unwind)) = ("to", target, "unwind", target).parse(i)?;
    draft.operands.extend([normal, unwind]);
    Ok((i, draft))
}

pub fn call_branch(i: Cursor) -> Step<Draft> {
    let (i, mut draft) = call_site(i, None, Op::CallBr)?;
    let (i, (_, normal, indirect)) = ("to", target, list('[', target, ']')).parse(i)?;
    draft.operands.extend([normal].into_iter().chain(indirect));
    Ok((i, draft))
}

fn call_site(start: Cursor, tail: Option<TailKind>, op: fn(CallSiteId) -> Op) -> Step<Draft> {
    let (i, (convention, result_attributes, space)) =
        (calling_convention, |i| value_attributes(i, Type::VOID), opt(address_space))
            .parse(start)?;
    let (i, (written, callee, (arguments, forwards), (attributes, groups))) =
        (result_type, callee, parameters(argument), function_attributes).parse(i)?;
    let (i, bundles) = cond(i.is_at('['), list('[', bundle, ']').map(List::into_vec)).parse(i)?;
    if forwards && tail != Some(TailKind::MustTail) {
        return Err(start.error_to(i, "only a musttail call can pass '...' on"));
    }
    if tail == Some(TailKind::MustTail) {
        let state = i.state();
        let has_varargs = state.scope.function.is_some_and(|id| state.module.signature(id).varargs);
        drop(state);
        if forwards != has_varargs {
            let message = "a musttail call ends with '...' exactly if its caller's parameters do";
            return Err(start.error_to(i, message));
        }
    }

    let signature = signature(start, written, &arguments)?;
    let is_debug = matches!(callee, Callee::Simple(name) if name.text().starts_with(b"@llvm.dbg."));
    let asm = if let Callee::Asm(asm) = &callee { Some(asm.clone()) } else { None };
    let callee = resolve(start, callee, signature, space)?;
    let bundles = bundles.unwrap_or_default();
    let module = &mut i.state().module;
    let params = arguments.iter().map(|argument| argument.attributes).collect();
    let sets = AttrSets {
        function: module.attributes.set(&attributes),
        result: result_attributes,
        params,
    };
    let mut attributes = module.attributes.list(sets);
    if let Some(asm) = asm {
        let types: List<Type> = arguments.iter().map(|argument| argument.ty).collect();
        attributes = name_asm_pointees(module, &asm, &types, attributes);
    }
    let site = module.call_sites.intern(CallSite {
        signature,
        argument_count: arguments.len() as u32,
        convention,
        tail,
        attributes,
        bundles: bundles.iter().map(|(bundle, _)| *bundle).collect(),
    });
    let result = module.types.signature(signature).map_or(written, |signature| signature.result);
    let mut operands = List::from_slice(&[callee]);
    operands.extend(arguments.iter().map(|argument| argument.value));
    bundles.iter().for_each(|(_, inputs)| operands.extend_from_slice(inputs));
    let op = match op(site) {
        Op::Call(site) if is_debug && result == Type::VOID => Op::DebugCall(site),
        op => op,
    };
    Ok((i, Draft { groups, ..Draft::with_list(op, result, operands) }))
}

fn callee(i: Cursor) -> Step<Callee> {
    match (i.kind(), i.word()) {
        (Kind::Global | Kind::Local, _)
        | (_, b"null" | b"undef" | b"poison" | b"zeroinitializer") => {
            Ok((i.advance(), Callee::Simple(i)))
        }
        (_, b"dso_local_equivalent" | b"no_cfi") => Ok((i.advance().advance(), Callee::Simple(i))),
        (_, b"blockaddress" | b"ptrauth") => {
            Ok((after_parentheses(i.advance()), Callee::Simple(i)))
        }
        (_, b"asm") => cut(inline_asm).map(Callee::Asm).parse(i.advance()),
        _ => {
            let (rest, found) = expression(i, None)?;
            Ok((rest, Callee::Expression(i.span_to(rest), found)))
        }
    }
}

fn after_parentheses(mut i: Cursor) -> Cursor {
    let mut open = 0;
    loop {
        open += i32::from(i.is_at('(')) - i32::from(i.is_at(')'));
        i = i.advance();
        if open <= 0 || i.kind() == Kind::End {
            return i;
        }
    }
}

fn inline_asm(i: Cursor) -> Step<InlineAsm> {
    let (i, (side_effect, align_stack, intel_dialect, unwind)) =
        (flag("sideeffect"), flag("alignstack"), flag("inteldialect"), flag("unwind")).parse(i)?;
    let (i, (text, constraints)) = (string, preceded(',', string)).parse(i)?;
    Ok((i, InlineAsm { text, constraints, side_effect, align_stack, intel_dialect, unwind }))
}

fn argument(start: Cursor) -> Step<Argument> {
    let (i, ty) = parameter_type(start)?;
    let (i, (attributes, value)) = (|i| value_attributes(i, ty), |i| value(i, ty)).parse(i)?;
    Ok((i, Argument { start: start.span(), ty, attributes, value }))
}

fn bundle(i: Cursor) -> Step<(Bundle, List<Value>)> {
    let (i, (tag, inputs)) = (string, list('(', operand, ')')).parse(i)?;
    Ok((i, (Bundle { tag, input_count: inputs.len() as u32 }, inputs)))
}

/// The function type of a call, of which `written` is either all or just the result.
fn signature(start: Cursor, mut written: Type, arguments: &[Argument]) -> Outcome<Type> {
    let mut state = start.state();
    let types = &state.module.types;
    if let Some(pointee) = types.pointee(written).filter(|&ty| types.signature(ty).is_some()) {
        state.evidence.has_ambiguous_calls = true;
        if state.evidence.calls_name_pointers {
            written = pointee;
        }
    }
    let Some(signature) = state.module.types.signature(written).cloned() else {
        drop(state);
        let params: List<Type> = arguments.iter().map(|argument| argument.ty).collect();
        return function_type(start, written, &params, false);
    };
    let (given, wanted) = (arguments.len(), signature.params.len());
    if given < wanted || given > wanted && !signature.varargs {
        let name = state.module.type_text(written);
        let message = format!("'{name}' takes {wanted} arguments, but the call passes {given}");
        state.reject(Diagnostic::error(start.span(), message));
    }
    for (argument, &param) in arguments.iter().zip(&signature.params).filter(|(a, p)| a.ty != **p) {
        let [given, wanted] = [argument.ty, param].map(|ty| state.module.type_text(ty));
        let message = format!("this argument is '{given}', but the parameter is '{wanted}'");
        state.reject(Diagnostic::error(argument.start, message));
    }
    Ok(written)
}

fn resolve(start: Cursor, callee: Callee, signature: Type, space: Option<u32>) -> Outcome<Value> {
    let ty = {
        let module = &mut start.state().module;
        module.pointer_to(signature, space.unwrap_or(module.data_layout().program_space))
    };
    Ok(match callee {
        Callee::Simple(at) => value(at, ty)?.1,
        Callee::Expression(span, found) => start.state().with_type(span, found, ty).into(),
        Callee::Asm(asm) => {
            let module = &mut start.state().module;
            let ty = module.pointer_to(signature, 0);
            module.constant(ty, ConstKind::InlineAsm(Box::new(asm))).into()
        }
    })
}
