//! No code may trust a function's name: each name that irpad knows is declared with seeded random
//! signatures, and goes through every pass, the checker and the interpreter.

use std::panic::catch_unwind;

use fastrand::Rng;
use irpad_engine::{Launch, Request, Verdict, check_against, interpret};
use irpad_ir::{Intrinsic, Module, Span, Type};
use irpad_passes::{Care, Invocation, parse_pipeline};
use irpad_tests::{pass_spellings, run};

/// For each name. `IRPAD_SIGNATURES=N` asks for a longer search.
const SIGNATURES: u64 = 6;
const CHECK_BUDGET: u64 = 20_000;

/// Each type with a constant of it. `P` stands for a pointer.
const TYPES: [(&str, &str); 18] = [
    ("i1", "true"),
    ("i8", "3"),
    ("i32", "1"),
    ("i32", "-7"),
    ("i64", "2"),
    ("i129", "5"),
    ("half", "1.0"),
    ("float", "0.5"),
    ("double", "-2.0"),
    ("P", "getelementptr ([64 x i8], G @bytes, i32 0, i32 0)"),
    ("P", "null"),
    ("<2 x i1>", "<i1 true, i1 false>"),
    ("<2 x i32>", "<i32 1, i32 9>"),
    ("<4 x i32>", "<i32 1, i32 2, i32 3, i32 4>"),
    ("<4 x float>", "zeroinitializer"),
    ("<2 x P>", "zeroinitializer"),
    ("<vscale x 2 x i64>", "zeroinitializer"),
    ("{ i32, i1 }", "{ i32 1, i1 true }"),
];

/// Intrinsics that irpad knows by name alone, and functions of the C and C++ libraries.
const LIBRARY: &str = "llvm.flt.rounds llvm.eh.selector llvm.eh.exception llvm.atomic.load.add \
    llvm.experimental.vector.reduce.add llvm.gla.any llvm.gla.all llvm.gla.not llvm.gla.fDot3 \
    llvm.dbg.addr malloc calloc realloc aligned_alloc free strdup _Znwm _ZdlPv _ZdlPvm memcpy \
    memmove memset memcmp memchr strlen strnlen strcpy strncpy strcat strcmp strncmp strchr \
    __memcpy_chk __memmove_chk __memset_chk __strcpy_chk __strncpy_chk __stpcpy_chk printf fprintf \
    sprintf snprintf vprintf puts putchar fputs fputc fwrite exit abort atexit __cxa_atexit abs \
    atoi sqrt sqrtf pow fmod fma ldexp frexp modf lround get_global_id barrier \
    __gen_ocl_printf_stub __gen_ocl_puts_stub";

/// OpenCL's functions, which have mangled names.
const OPENCL: &str = "get_local_id get_work_dim printf min max clamp abs abs_diff add_sat hadd clz \
    popcount rotate mul_hi mad24 mad_sat upsample select bitselect any all isnan isequal signbit \
    dot cross length distance normalize mix step smoothstep sign fma mad pown rootn ldexp frexp \
    fract modf sincos remquo ilogb nan shuffle shuffle2 vload2 vload4 vstore4 vload_half \
    vstore_half vloada_half4 convert_int convert_int4_sat convert_float4_rtz atomic_add atomic_inc \
    atomic_xchg atomic_cmpxchg atomic_fetch_max atomic_load atomic_store async_work_group_copy";

/// Spells the pointers of `text` in one dialect.
fn with_pointers(text: &str, typed: bool) -> String {
    let (pointer, array) = if typed { ("i8*", "[64 x i8]*") } else { ("ptr", "ptr") };
    text.replace('P', pointer).replace('G', array)
}

fn random_type(rng: &mut Rng, typed: bool) -> String {
    with_pointers(TYPES[rng.usize(..TYPES.len())].0, typed)
}

/// The result and then the parameters.
fn random_signature(rng: &mut Rng, typed: bool) -> Vec<String> {
    // Real signatures repeat their types.
    let pool = [(); 3].map(|()| random_type(rng, typed));
    let mut types: Vec<_> = (0..rng.usize(1..6)).map(|_| pool[rng.usize(..3)].clone()).collect();
    if rng.u8(..4) == 0 {
        types[0] = "void".into();
    }
    types
}

/// The intrinsic's own form at random overloads, which fit it if a few tries find such.
fn near_signature(rng: &mut Rng, intrinsic: Intrinsic, typed: bool) -> Vec<String> {
    let list = with_pointers(&TYPES.map(|(ty, _)| ty).join(", "), typed);
    let parsed = irpad_syntax::parse(format!("declare void @f({list})").as_bytes(), <_>::default());
    let mut module: Module = parsed.module.unwrap();
    let pool = module.signature(module.find_global("f").unwrap()).params.to_vec();
    let mut tries = 0..30;
    let id = loop {
        let overloads: [Type; 3] = [(); 3].map(|()| pool[rng.usize(..pool.len())]);
        let id = module.declare_intrinsic(intrinsic, &overloads, Span::default());
        if module.intrinsic(id).is_some() || tries.next().is_none() {
            break id;
        }
    };
    let signature = module.signature(id);
    [&signature.result]
        .into_iter()
        .chain(&signature.params)
        .map(|&ty| module.type_text(ty))
        .collect()
}

/// A module whose `@f` calls `name` on constants and arguments, and whose `@main` calls `@f`.
fn caller(rng: &mut Rng, name: &str, types: &[String], typed: bool) -> String {
    let (result, params) = types.split_first().unwrap();
    let (mut own, mut passed, mut arguments) = (Vec::new(), Vec::new(), Vec::new());
    for (index, ty) in params.iter().enumerate() {
        let fitting = TYPES.iter().filter(|row| with_pointers(row.0, typed) == *ty);
        let constant = match rng.choice(fitting.collect::<Vec<_>>()) {
            _ if ty == "metadata" => "!\"fpexcept.ignore\"".into(),
            Some(row) if rng.u8(..8) > 0 => with_pointers(row.1, typed),
            _ => "undef".into(),
        };
        if rng.u8(..3) > 0 || ty == "metadata" || ty == "token" {
            arguments.push(format!("{ty} {constant}"));
        } else {
            own.push(format!("{ty} %a{index}"));
            passed.push(format!("{ty} {constant}"));
            arguments.push(format!("{ty} %a{index}"));
        }
    }
    let [params, own, passed, arguments] =
        [params, &own, &passed, &arguments].map(|it| it.join(", "));
    let (named, returned, value) = match &**result {
        "void" | "token" => ("", "void", ""),
        _ => ("%r = ", &**result, "%r"),
    };
    let pointer = with_pointers("P", typed);
    format!(
        "@bytes = global [64 x i8] zeroinitializer
@pointer = global {pointer} null
declare {result} @{name}({params})
define {returned} @f({own}) {{
  %dead = add i32 1, 1
  {named}call {result} @{name}({arguments})
  ret {returned} {value}
}}
define i32 @main() {{
  call {returned} @f({passed})
  ret i32 0
}}
"
    )
}

/// Whether the module is valid. Panics if anything goes wrong with it.
fn exercise(source: &str, passes: &[Vec<Invocation>]) -> bool {
    if run(source, "").output.is_none() {
        return false;
    }
    let module = irpad_syntax::parse(source.as_bytes(), <_>::default()).module.unwrap();
    for pass in passes {
        let steps = irpad_passes::run(&mut module.clone(), pass, Care::AtTheEnd, &|| 0.0);
        assert!(steps.iter().all(|step| !step.failed), "{steps:?}");
    }
    let (request, target) = (Request::default(), source.replace("add i32 1, 1", "add i32 1, 2"));
    let checked = check_against(source.as_bytes(), target.as_bytes(), &request, CHECK_BUDGET);
    assert!(checked.verdict > Some(Verdict::Differs), "{checked:?}");
    let mut launch = Launch::default();
    launch.budget = CHECK_BUDGET;
    interpret(source.as_bytes(), &request, &launch);
    true
}

fn try_names(names: impl Iterator<Item = (String, Option<Intrinsic>)>) {
    let count = std::env::var("IRPAD_SIGNATURES").map_or(SIGNATURES, |it| it.parse().unwrap());
    let passes: Vec<_> = pass_spellings().iter().map(|it| parse_pipeline(it).unwrap()).collect();
    let (mut failures, mut tried, mut valid) = (Vec::new(), 0, 0);
    for (index, (name, intrinsic)) in (0..).zip(names) {
        for round in 0..count {
            let (rng, typed) = (&mut Rng::with_seed(index << 32 | round), round % 2 == 0);
            let types = match intrinsic.filter(|_| round % 3 > 0) {
                Some(intrinsic) => near_signature(rng, intrinsic, typed),
                None => random_signature(rng, typed),
            };
            let source = caller(rng, &name, &types, typed);
            tried += 1;
            match catch_unwind(|| exercise(&source, &passes)) {
                Ok(is_valid) => valid += usize::from(is_valid),
                Err(_) => failures.push(source),
            }
        }
    }
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
    assert!(valid > tried / 3, "only {valid} of {tried} modules were valid");
}

#[test]
fn an_intrinsic_may_have_any_signature() {
    try_names(Intrinsic::all().map(|it| (format!("llvm.{}", it.name()), Some(it))));
}

#[test]
fn a_library_function_may_have_any_signature() {
    let mangled = OPENCL.split(' ').map(|name| format!("_Z{}{name}i", name.len()));
    try_names(LIBRARY.split(' ').map(String::from).chain(mangled).map(|name| (name, None)));
}
