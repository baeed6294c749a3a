//! Calls of the C library.

use std::cmp::Ordering;

use irpad_analysis::pointer::{decompose, index_bits, object_size};
use irpad_ir::callee::LibFunc::{self, *};
use irpad_ir::{
    Access, Align, ConstKind, Global, GlobalKind, Linkage, TailKind, UnnamedAddr, Variable,
};

use super::*;
use crate::transform::bytes::call_memory_intrinsic;

rules! { c;
    LIBRARY {
        library_as_intrinsic: (external) => {as_intrinsic(c)?};
        library_on_integer: (external) => {on_integer(c)?};
        library_length: (external) => {length(c)?};
        library_search: (external) => {search(c)?};
        library_comparison: (external) => {comparison(c)?};
        library_string_copy: (external) => {string_copy(c)?};
        library_square: (external) => {square(c)?};
        library_print: (external) => {print(c)?};
        library_free_null: (external) if matches!(called(c)?, (Free, &[x]) if c.is_null(x))
            => {c.erase(c.root)};
    }
}

/// The function that the root calls, and its arguments.
fn called<'c>(c: &'c Site) -> Option<(LibFunc, &'c [Value])> {
    let (function, call) = (c.called_function()?, c.module.call(c, c.root)?);
    let callee = c.module.global(c.module.as_global(call.callee.as_const()?)?);
    let is_plain = call.site.bundles.is_empty()
        && call.site.convention.is_none()
        && call.site.signature == callee.value_type
        && matches!(call.site.tail, None | Some(TailKind::Tail));
    // A pointer that is returned must have the type of those that are made from the first argument.
    let is_string = |&first: &Value| {
        c.has_root_type(first)
            && c.module.types.pointee(c.ty(c.root)).is_none_or(|it| it == Type::I8)
    };
    require(
        is_plain && (!c.is_pointer(c.root.into()) || call.arguments.first().is_some_and(is_string)),
    )?;
    Some((function, call.arguments))
}

/// The bytes from `pointer` to the end of the constant array that it points into.
fn bytes<'c>(c: &'c Site, pointer: Value) -> Option<&'c [u8]> {
    let (base, offset) = decompose(c.view(), pointer);
    let variable = c.module.global(c.module.as_global(base.as_const()?)?).as_variable()?;
    require(variable.constant && !variable.externally_initialized)?;
    let (size, offset) = (object_size(c.view(), base)?, usize::try_from(offset).ok()?);
    match &c.module.constants[variable.initializer?].kind {
        ConstKind::Bytes(bytes) => bytes.get(offset..),
        ConstKind::Zero => ((offset as u64) < size).then_some(&[0]),
        _ => None,
    }
}

/// Without its terminating zero.
fn text<'c>(c: &'c Site, pointer: Value) -> Option<&'c [u8]> {
    let bytes = bytes(c, pointer)?;
    Some(&bytes[..bytes.iter().position(|&byte| byte == 0)?])
}

fn count(c: &Site, value: Value) -> Option<usize> {
    c.constant(value)?.bits.try_into().ok()
}

/// `number` as a `size_t`.
fn size(c: &mut Site, pointer: Value, number: usize) -> Value {
    let bits = index_bits(c.view(), pointer).unwrap_or(64);
    let ty = c.module.types.int(bits);
    c.int(ty, number as i64)
}

fn advanced(c: &mut Site, pointer: Value, offset: usize) -> Value {
    let offset = size(c, pointer, offset);
    c.gep(Type::I8, pointer, &[offset], Flags::INBOUNDS)
}

fn first_byte(c: &mut Site, pointer: Value) -> Value {
    let byte = c.load(Type::I8, pointer, Access::plain(Align::ONE));
    result!(c, (ZEXT byte))
}

/// Those that never set `errno` are their intrinsics, which other rules and passes know.
fn as_intrinsic(c: &mut Site) -> Option<Value> {
    let (function, arguments) = called(c)?;
    let (intrinsic, arguments) = (function.intrinsic()?, arguments.to_vec());
    match (function, &arguments[..]) {
        (Memcpy | Memmove | Memset, &[to, from, length]) => {
            let from = if function == Memset { c.resize(from, 8) } else { from };
            call_memory_intrinsic(c, intrinsic, to, from, length);
            Some(to)
        }
        _ if function.exact_intrinsic().is_some() => {
            require(!c.module.call_has(c, c.root, irpad_ir::attributes::AttrKind::StrictFp))?;
            Some(c.intrinsic(intrinsic, &arguments))
        }
        _ => None,
    }
}

fn on_integer(c: &mut Site) -> Option<Value> {
    let (function, &[x]) = called(c)? else { return None };
    Some(match function {
        Abs | Labs | Llabs => result!(c, (call {Intrinsic::Abs} x {c.int(Type::I1, 1)})),
        Isdigit => result!(c, (ZEXT (ULT (ADD x [-i32::from(b'0')]) [10]))),
        Isascii => result!(c, (ZEXT (ULT x [128]))),
        Toascii => result!(c, (AND x [127])),
        _ => return None,
    })
}

fn is_only_tested_for_zero(c: &Site) -> bool {
    c.uses(c.root.into()).all(|found| {
        matches!(c.op(found.user), EQ | NE)
            && c.constant(c.operands(found.user)[1]).is_some_and(|it| it == 0)
    })
}

fn length(c: &mut Site) -> Option<Value> {
    let (ty, length) = (
        c.ty(c.root),
        match called(c)? {
            (Strlen, &[string]) => match text(c, string) {
                Some(text) => text.len(),
                None => return is_only_tested_for_zero(c).then(|| first_byte(c, string)),
            },
            (Strnlen, &[string, most]) => text(c, string)?.len().min(count(c, most)?),
            _ => return None,
        },
    );
    Some(c.int(ty, length as i64))
}

fn search(c: &mut Site) -> Option<Value> {
    let (function, &[string, wanted, ref rest @ ..]) = called(c)? else { return None };
    let searched = match (function, rest) {
        (Strchr | Strrchr, _) => bytes(c, string)?.get(..=text(c, string)?.len())?,
        (Memchr, &[length]) => bytes(c, string)?.get(..count(c, length)?)?,
        _ => return None,
    };
    let (wanted, mut each) = (c.constant(wanted)?.bits as u8, searched.iter());
    let found = if function == Strrchr {
        each.rposition(|&it| it == wanted)
    } else {
        each.position(|&it| it == wanted)
    };
    Some(match found {
        Some(offset) => advanced(c, string, offset),
        None => c.null_like(c.root.into()),
    })
}

fn comparison(c: &mut Site) -> Option<Value> {
    let (function @ (Strcmp | Strncmp | Memcmp | Bcmp), &[x, y, ref rest @ ..]) = called(c)? else {
        return None;
    };
    let most = rest.first().map_or(Some(usize::MAX), |&length| count(c, length));
    let is_text = matches!(function, Strcmp | Strncmp);
    let compared = |pointer| match is_text {
        true => text(c, pointer).zip(most).map(|(text, most)| &text[..most.min(text.len())]),
        false => bytes(c, pointer)?.get(..most?),
    };
    let order = match (compared(x), compared(y)) {
        _ if x == y || most == Some(0) => Ordering::Equal,
        (Some(a), Some(b)) => a.cmp(b),
        (Some([]), _) | (_, Some([])) => return Some(first_difference(c, x, y)),
        _ if most == Some(1) => return Some(first_difference(c, x, y)),
        _ => return None,
    };
    let ty = c.ty(c.root);
    Some(c.int(ty, order as i64))
}

fn first_difference(c: &mut Site, x: Value, y: Value) -> Value {
    result!(c, (SUB {first_byte(c, x)} {first_byte(c, y)}))
}

fn string_copy(c: &mut Site) -> Option<Value> {
    let (function @ (Strcpy | Stpcpy | Sprintf), &[to, from]) = called(c)? else { return None };
    let length = text(c, from).filter(|text| function != Sprintf || !text.contains(&b'%'))?.len();
    let (with_zero, ty) = (size(c, to, length + 1), c.ty(c.root));
    call_memory_intrinsic(c, Intrinsic::Memcpy, to, from, with_zero);
    Some(match function {
        Strcpy => to,
        Stpcpy => advanced(c, to, length),
        _ => c.int(ty, length as i64),
    })
}

/// Only where `errno` is not set, since the square may overflow.
fn square(c: &mut Site) -> Option<Value> {
    let (Pow, &[x, exponent]) = called(c)? else { return None };
    require(c.is_float(exponent, 2.0) && !c.module.effects(c, c.root).writes())?;
    Some(result!(c, (FMUL.{c.root_flags()} x x)))
}

/// A `printf` whose count is not used, and that formats nothing, is a `puts` or a `putchar`.
fn print(c: &mut Site) -> Option<Inst> {
    let (Printf, &[format, ref rest @ ..]) = called(c)? else { return None };
    require(!c.is_used(c.root.into()) && !c.module.dialect().is_typed())?;
    let (text, int, pointer) = (text(c, format)?.to_vec(), c.ty(c.root), c.type_of(format));
    require(c.module.types.address_space(pointer) == Some(0))?;
    let (callee, argument) = match (&text[..], rest) {
        ([], _) => return Some(c.erase(c.root)),
        (b"%c", &[x]) if c.has_root_type(x) => (declared(c, Putchar, int)?, x),
        (b"%s\n", &[x]) if c.same_type(x, format) => (declared(c, Puts, pointer)?, x),
        _ if text.contains(&b'%') => return None,
        (&[byte], _) => (declared(c, Putchar, int)?, c.int(int, byte.into())),
        ([line @ .., b'\n'], _) => (declared(c, Puts, pointer)?, new_string(c, line)),
        _ => return None,
    };
    c.call(callee, &[argument]);
    Some(c.erase(c.root))
}

/// A function with one parameter and the root's result, unless its name is taken or forbidden.
fn declared(c: &mut Site, function: LibFunc, param: Type) -> Option<irpad_ir::GlobalId> {
    let name = function.name().as_bytes();
    let forbids = |(key, _): (&[u8], _)| key.strip_prefix(b"no-builtin-") == Some(name);
    require(!c.module.attributes_of(c.function()).texts().any(forbids))?;
    let (result, span) = (c.ty(c.root), c.span());
    let ty = c.module.types.function(result, &[param], false);
    match c.module.find_global(name) {
        Some(id) => {
            (c.module.lib_func(id).is_some() && c.module.global(id).value_type == ty).then_some(id)
        }
        None => Some(c.module.declare_function(name, ty, span)),
    }
}

fn new_string(c: &mut Site, text: &[u8]) -> Value {
    let bytes = c.module.const_bytes(&[text, &[0]].concat());
    let variable = Variable { constant: true, initializer: Some(bytes), ..Variable::default() };
    let name = c.module.names.intern("str");
    let mut global = Global::new(
        Some(name),
        c.module.constants[bytes].ty,
        GlobalKind::Variable(variable),
        c.span(),
    );
    (global.linkage, global.align, global.unnamed_addr) =
        (Linkage::Private, Some(Align::ONE), Some(UnnamedAddr::Global));
    let id = c.module.add_global(global);
    c.module.const_global(id).into()
}
