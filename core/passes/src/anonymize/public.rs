//! The words that are nobody's secret, and that tools give a meaning to. In each list, a word that
//! ends in `*` stands for all that start so.

const SYMBOLS: &str = "main src tgt llvm.* __gen_ocl_* __spirv_* __builtin_* __cxa_* _Unwind_* \
    __gxx_personality_* __gcc_personality_* __CxxFrameHandler* __C_specific_handler \
    _except_handler3 _except_handler4 ProcessCLRException __gnat_eh_personality \
    __objc_personality_v0 rust_eh_personality __kmpc_* __rust_alloc __rust_alloc_zeroed \
    __rust_dealloc __rust_realloc __nv_* __ocml_* __ockl_* __dso_handle __assert_fail \
    __errno_location __stack_chk_fail __stack_chk_guard stdin stdout stderr __stdoutp __stderrp \
    _Znwm _Znam _Znwj _Znaj _ZnwmRKSt9nothrow_t _ZnamRKSt9nothrow_t _ZnwmSt11align_val_t \
    _ZnamSt11align_val_t _ZdlPv _ZdaPv _ZdlPvm _ZdaPvm _ZdlPvj _ZdaPvj _ZdlPvSt11align_val_t \
    _ZdaPvSt11align_val_t _ZdlPvmSt11align_val_t _ZdaPvmSt11align_val_t";
/// Each may also be `__NAME_chk` or `NAME_unlocked`.
const LIBRARY: &str = "_Exit _exit abort abs aligned_alloc atexit atof atoi atol atoll bcmp bcopy \
    bzero calloc exit fclose fflush ffs ffsl ffsll fgetc fgets fls flsl flsll fopen fprintf fputc \
    fputs fread free fscanf fwrite getc getchar getenv htonl htons isascii isdigit labs llabs \
    longjmp malloc memalign memccpy memchr memcmp memcpy memmove mempcpy memrchr memset \
    memset_pattern16 ntohl ntohs perror posix_memalign printf putc putchar puts qsort read realloc \
    reallocarray reallocf scanf setjmp _setjmp snprintf sprintf sscanf stpcpy stpncpy strcasecmp \
    strcat strchr strcmp strcpy strcspn strdup strlcat strlcpy strlen strncasecmp strncat strncmp \
    strncpy strndup strnlen strpbrk strrchr strspn strstr strtod strtof strtol strtold strtoll \
    strtoul strtoull toascii valloc vfprintf vprintf vsnprintf vsprintf wcslen write";
/// Each may also end in `f` or `l`.
const MATHS: &str = "acos acosh asin asinh atan atan2 atanh cabs cbrt ceil copysign cos cosh erf \
    erfc exp exp10 exp2 expm1 fabs fdim floor fma fmax fmin fmod frexp hypot ilogb ldexp lgamma \
    llrint llround log log10 log1p log2 logb lrint lround modf nan nearbyint nextafter nexttoward \
    pow remainder remquo rint round roundeven scalbln scalbn sin sincos sinh sqrt tan tanh tgamma \
    trunc";
/// The name of an OpenCL built-in is made of these and of the words above, with `_` between them.
const BUILTIN_WORDS: &str = "abs acospi add all and any array asinpi async atanpi atom atomic \
    ballot barrier bitselect block broadcast channel char clamp clear clz cmpxchg common compare \
    convert copy cospi cross ctz data dec degrees depth diff dim distance divide dot double down \
    enqueued event events exchange exclusive explicit fast fence fetch flag float fract get global \
    group groups hadd half height hi id image imagef imageh imagei imageui inc inclusive init int \
    intel isequal isfinite isgreater isgreaterequal isinf isless islessequal islessgreater isnan \
    isnormal isnotequal isordered isunordered item length linear load local long mad max maxmag mem \
    min minmag mix mul native normalize num offset or order pipe popcount pown powr prefetch printf \
    radians read recip reduce rhadd rootn rotate rsqrt rte rtn rtp rtz sat scan select set short \
    shuffle sign signbit sinpi size smoothstep step store strided strong sub tanpi test type uchar \
    uint ulong up upsample ushort vload vloada vstore vstorea wait weak width work write xchg xor";
/// The types and qualifiers that a built-in's mangled name may spell.
const BUILTIN_TYPES: &str = "AS CLglobal CLlocal CLconstant CLprivate CLgeneric _Atomic ocl_* \
    __spirv_* __spv memory_order memory_scope ndrange_t";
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
    let of_other_floats = name.strip_suffix(b"f").or(name.strip_suffix(b"l"));
    has(SYMBOLS, name)
        || has(LIBRARY, fortified.or(name.strip_suffix(b"_unlocked")).unwrap_or(name))
        || has(MATHS, name)
        || of_other_floats.is_some_and(|name| has(MATHS, name))
}

/// Of OpenCL or SPIR-V, plain or mangled. An overload for somebody's own type is not one.
pub fn is_builtin(symbol: &[u8]) -> bool {
    let is_word = |word| has(MATHS, word) || has(BUILTIN_WORDS, without_number(word));
    let is_made_of_words = |name| <[u8]>::split(name, |&byte| byte == b'_').all(is_word);
    let Some((name, mut parameters)) = symbol.strip_prefix(b"_Z").and_then(counted) else {
        return is_made_of_words(symbol);
    };
    while let Some((&first, rest)) = parameters.split_first() {
        parameters = match (first, counted(parameters)) {
            (_, Some((ty, rest))) if has(BUILTIN_TYPES, without_number(ty)) => rest,
            (b'0'..=b'9', _) => return false,
            // A vector's length and a reference to an earlier type are no lengths of names.
            (b'v' | b'S', _) if rest[digits(rest)..].starts_with(b"_") => &rest[digits(rest)..],
            _ => rest,
        };
    }
    name.starts_with(b"__spirv_") || is_made_of_words(name)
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
        || matches!(text, b"malloc" | b"_Znwm" | b"_Znam")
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

/// Splits a name with its length before it from what follows.
fn counted(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let (length, rest) = text.split_at(digits(text));
    rest.split_at_checked(str::from_utf8(length).ok()?.parse().ok()?)
}

#[cfg(test)]
mod tests {
    use super::is_builtin;

    #[test]
    fn a_built_in_spells_none_of_the_users_words() {
        let builtins = "get_global_id _Z3maxDv4_jS_ _Z10atomic_minPU3AS1Vjj _Z5atan2Dv16_fS0_ \
            _Z16atomic_fetch_maxPU3AS4VU7_Atomicmm12memory_order _Z17__spirv_ocl_u_maxii \
            _Z20convert_int4_sat_rteDv4_f _Z11read_imagef14ocl_image2d_roDv2_i";
        let others = "get_licence _Z3max6Secret _Z3maxPv6Secret _ZN4acme3maxEii _Z99max _Z _";
        for (names, expected) in [(builtins, true), (others, false)] {
            names.split(' ').for_each(|it| assert_eq!(is_builtin(it.as_bytes()), expected, "{it}"));
        }
    }
}
