//! The names that tools give a meaning to, and that say nothing about a program. In each list, a
//! word that ends in `*` stands for all that start so.

use irpad_ir::callee::LibFunc;

const SYMBOLS: &str = "main src tgt llvm.* __gen_ocl_* __spirv_* __builtin_* __cxa_* _Unwind_* \
    __gxx_personality_* __gcc_personality_* __CxxFrameHandler* __C_specific_handler \
    _except_handler3 _except_handler4 ProcessCLRException __gnat_eh_personality \
    __objc_personality_v0 rust_eh_personality __kmpc_* __rust_alloc __rust_alloc_zeroed \
    __rust_dealloc __rust_realloc __nv_* __ocml_* __ockl_* __dso_handle \
    __errno_location __stack_chk_fail __stack_chk_guard stdin stdout stderr __stdoutp __stderrp";
const TYPES: &str = "opencl.* spirv.*";

const METADATA_NAMES: &str = "llvm.* opencl.* spirv.* nvvm.* igc.functions IGCMetadata \
    kernel_arg_* reqd_work_group_size work_group_size_hint vec_type_hint intel_reqd_sub_group_size \
    absolute_symbol alias.scope align annotation associated callback callees callsite captures dbg \
    dereferenceable dereferenceable_or_null DIAssignID exclude fpmath func_sanitize heapallocsite \
    invariant.group invariant.load irr_loop kcfi_type make.implicit memprof mmra noalias \
    noalias.addrspace nofpclass nofree nonnull nontemporal nosanitize noundef pcsections prof range \
    section_prefix srcloc tbaa tbaa.struct type unpredictable vcall_visibility";
const STRINGS: &str = "llvm.loop.* round.* fpexcept.* oeq ogt oge olt ole one ord uno ueq ugt uge \
    ult ule une true false branch_weights expected unknown function_entry_count \
    synthetic_function_entry_count VP loop_header_weight address address_is_null provenance \
    read_provenance wchar_size CodeView uwtable frame-pointer alloc-family kernel none read_only \
    write_only read_write const restrict volatile sp esp rsp function_type";
const PHRASES: [&str; 11] = [
    "",
    "Debug Info Version",
    "Dwarf Version",
    "PIC Level",
    "PIE Level",
    "Simple C/C++ TBAA",
    "Simple C++ TBAA",
    "omnipotent char",
    "any pointer",
    "vtable pointer",
    "long long",
];
const SCALARS: &str = "void bool char uchar short ushort int uint long ulong half float double";
/// These keep their values too.
const ATTRIBUTES: &str = "target-cpu target-features tune-cpu frame-pointer denormal-fp-math* \
    approx-func-fp-math no-infs-fp-math no-nans-fp-math no-signed-zeros-fp-math unsafe-fp-math \
    no-trapping-math less-precise-fpmad use-soft-float correctly-rounded-divide-sqrt-fp-math \
    disable-tail-calls no-jump-tables no-builtins no-builtin-* null-pointer-is-valid \
    min-legal-vector-width prefer-vector-width stack-protector-buffer-size stack-probe-size \
    no-frame-pointer-elim* uniform-work-group-size function-inline-* call-inline-cost thunk \
    split-stack stackrealign amdgpu-* aarch64_* visaStackCall referenced-indirectly";
const SECTION_WORDS: &str = "text data rodata bss tdata tbss rel ro init fini init_array \
    fini_array preinit_array ctors dtors startup hot unlikely llvm metadata CRT XCU __TEXT __DATA \
    __text __data __const __cstring __mod_init_func __StaticInit regular pure_instructions \
    cstring_literals literal_pointers no_dead_strip";

pub fn is_symbol(name: &[u8]) -> bool {
    let fortified = name.strip_prefix(b"__").and_then(|name| name.strip_suffix(b"_chk"));
    let plain = fortified.or(name.strip_suffix(b"_unlocked")).unwrap_or(name);
    has(SYMBOLS, name) || LibFunc::from_name(plain).is_some()
}

pub fn is_type(name: &[u8]) -> bool {
    has(TYPES, name)
}

/// Of an attachment or a named list.
pub fn is_metadata_name(name: &[u8]) -> bool {
    has(METADATA_NAMES, name)
}

/// In metadata, or as the key or value of an attribute that is not known.
pub fn is_string(text: &[u8]) -> bool {
    let scalar = without_number(text.strip_suffix(b"*").unwrap_or(text));
    PHRASES.iter().any(|phrase| phrase.as_bytes() == text)
        || has(STRINGS, text)
        || has(SCALARS, scalar)
        || LibFunc::from_name(text).is_some_and(|family| family.allocation().is_some())
}

pub fn is_attribute(key: &[u8]) -> bool {
    has(ATTRIBUTES, key)
}

/// A number is a priority.
pub fn is_section_word(word: &[u8]) -> bool {
    digits(word) == word.len() || has(SECTION_WORDS, word)
}

fn has(list: &str, word: &[u8]) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|listed| match listed {
        [start @ .., b'*'] => word.starts_with(start),
        _ => word == listed,
    })
}

fn digits(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

/// A number of lanes or bits, that is.
fn without_number(word: &[u8]) -> &[u8] {
    let count = word.iter().rev().take(2).take_while(|byte| byte.is_ascii_digit()).count();
    &word[..word.len() - count]
}
