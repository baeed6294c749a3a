//! Argument lists, inline copies and masked pointers.

use irpad_analysis::pointer::{decompose, object_size};
use irpad_ir::Intrinsic::{Memcpy, MemcpyInline, Memset};
use irpad_ir::{Access, Align, CastOp, Flags, Module, Type, Value};

use super::call::IntrinsicCall;

/// What a `va_list` is.
#[derive(Clone, Copy)]
pub enum ListForm {
    Pointer,
    /// As on x86-64, unless the program has made no room for them.
    ThreeWords,
    FourWords,
}

/// `None` for a target whose form is not known. A 64-bit module without a triple counts as x86-64.
pub fn list_form(module: &Module) -> Option<ListForm> {
    let triple = module.header().triple.map(|name| module.names.lossy(name)).unwrap_or_default();
    let is = |prefixes: &str| prefixes.split(' ').any(|prefix| triple.starts_with(prefix));
    let has = |words: &str| words.split(' ').any(|word| triple.contains(word));
    let is_64_bit = module.data_layout().pointer_bits(0) == 64;
    Some(match () {
        _ if triple.is_empty() && is_64_bit => ListForm::ThreeWords,
        _ if triple.is_empty() || has("windows win32 mingw cygwin uefi") => ListForm::Pointer,
        _ if is("x86_64 amd64") && is_64_bit => ListForm::ThreeWords,
        _ if is("aarch64 arm64") && has("apple") => ListForm::Pointer,
        _ if is("aarch64 arm64 s390x") => is_64_bit.then_some(ListForm::FourWords)?,
        _ if is(
            "i386 i486 i586 i686 arm thumb riscv wasm mips sparc loongarch powerpc64 ppc64",
        ) || is("le32 spir nvptx amdgcn") =>
        {
            ListForm::Pointer
        }
        _ => return None,
    })
}

pub fn va_copy(call: &mut IntrinsicCall) {
    let (to, from) = (call.arguments[0], call.arguments[1]);
    let pointer = call.module.pointer_to(Type::I8, 0);
    let is_small = |list| {
        object_size(call.view(), decompose(call.view(), list).0).is_some_and(|bytes| bytes < 24)
    };
    let (word, count) = match list_form(call.module) {
        Some(ListForm::FourWords) => (Type::I64, 4),
        Some(ListForm::ThreeWords) if !is_small(to) && !is_small(from) => (Type::I64, 3),
        _ => (pointer, 1),
    };
    let [to, from] = [(to, "vacopy.cast.dst"), (from, "vacopy.cast.src")].map(|(list, name)| {
        let cast = call.pointer_as(list, word);
        call.math.label(cast, name)
    });
    // The intrinsic promises no alignment.
    let access = Access::plain(Align::ONE);
    let address = |call: &mut IntrinsicCall, list, index| {
        let offset = call.int(Type::I64, index);
        if index == 0 { list } else { call.gep(word, list, &[offset], Flags::empty()) }
    };
    // All is read first, since the lists may overlap.
    let read = |index| {
        let source = address(call, from, index);
        let value = call.load(word, source, access).into();
        call.math.label(value, "vacopy.read")
    };
    for (index, value) in (0..).zip((0..count).map(read).collect::<Vec<_>>()) {
        let destination = address(call, to, index);
        call.store(value, destination, access);
    }
}

/// Gen has no library for the plain forms to call, so they are inline too.
pub fn not_inline(call: &mut IntrinsicCall) {
    let (inst, span, arguments) = (call.inst, call.span(), call.arguments.clone());
    let [destination, source, length] = [0, 1, 2].map(|index| call.type_of(arguments[index]));
    let callee = match call.intrinsic {
        MemcpyInline => call.module.declare_intrinsic(Memcpy, &[destination, source, length], span),
        _ => call.module.declare_intrinsic(Memset, &[destination, length], span),
    };
    let (data, attachments) = (call.data(inst), call.attachments(inst));
    let callee = call.module.const_global(callee).into();
    let plain = call.insert(data, &[&[callee], &arguments[..]].concat());
    call.set_attachments(plain, attachments);
}

/// Whether the mask of `llvm.ptrmask` covers just the bits that a `getelementptr` can change.
pub fn is_whole_mask(module: &Module, params: &[Type]) -> bool {
    let (types, layout) = (&module.types, module.data_layout());
    types.address_space(types.scalar(params[0])).is_some_and(|space| {
        layout.is_integral(space)
            && types.int_width(types.scalar(params[1])) == Some(layout.index_bits(space))
    })
}

/// Steps back by the bits that are cleared, so that the pointer keeps its provenance.
pub fn masked_pointer(call: &mut IntrinsicCall) -> Value {
    let (pointer, mask, ty) = (call.frozen(0), call.arguments[1], call.result);
    let integer = call.type_of(mask);
    let address = call.cast(CastOp::PtrToInt, pointer, integer);
    let masked = call.and(address, mask);
    let offset = call.sub(masked, address);
    let moved = call.gep(Type::I8, pointer, &[offset], Flags::empty());
    call.bitcast(moved, ty)
}
