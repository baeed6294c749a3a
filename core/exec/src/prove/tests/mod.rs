//! Pairs of functions with the prover's answer. In `pairs/`, each of `@f.proved`, `@f.suspect` and
//! `@f.unknown`, with any further suffix, is a target version of `@f`.

mod interpreter;
mod mutants;

use irpad_ir::Module;

use super::{Proof, prove};
use crate::value::Val;

const BUDGET: u64 = 10_000_000;

fn parsed(text: &str) -> Module {
    let parsed = irpad_syntax::parse(text.as_bytes(), Default::default());
    assert!(!parsed.diagnostics.iter().any(|it| it.is_error()), "{:#?}", parsed.diagnostics);
    let module = parsed.module.expect("a module");
    let findings = irpad_ir::verify(&module);
    assert!(findings.is_empty(), "{findings:#?}");
    module
}

fn check(text: &str) {
    let (module, mut wrong, mut pairs) = (parsed(text), Vec::new(), 0);
    for after in module.definitions() {
        let name = String::from_utf8_lossy(module.global_name(after));
        let [source, expected, ..] = name.split('.').collect::<Vec<_>>()[..] else { continue };
        let before = module.find_global(source).expect("the source");
        match (expected, prove((&module, before), (&module, after), BUDGET)) {
            ("proved", Proof::Proved) | ("suspect", Proof::Suspect(_)) => {}
            ("unknown", Proof::Unknown(_)) => {}
            (_, proof) => wrong.push(format!("@{name}: {proof:?}")),
        }
        pairs += 1;
    }
    assert!(pairs > 0 && wrong.is_empty(), "{}", wrong.join("\n"));
}

/// The proof for `@f` of two modules.
fn across(before: &str, after: &str, budget: u64) -> Proof {
    let (before, after) = (parsed(before), parsed(after));
    let function = |module: &Module| module.find_global("f").expect("@f");
    prove((&before, function(&before)), (&after, function(&after)), budget)
}

macro_rules! files {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            check(include_str!(concat!("pairs/", stringify!($name), ".ll")));
        }
    )*};
}

files!(
    aliasing,
    big_endian,
    calls,
    choices,
    control,
    events,
    floats,
    ieee,
    integers,
    library,
    loop_passes,
    loops,
    memory,
    products,
    promises,
    rewrites
);

#[test]
fn a_global_must_be_the_same_in_both_modules() {
    let with = |global: &str| {
        format!("@0 = {global}\ndefine i8 @f() {{\n%v = load i8, ptr @0\nret i8 %v\n}}")
    };
    let after = |global| across(&with("constant i8 1"), &with(global), BUDGET);
    assert_eq!(after("constant i8 1, align 4"), Proof::Proved);
    for changed in ["constant i8 2", "global i8 1", "constant i16 1", "weak constant i8 1"] {
        assert!(matches!(after(changed), Proof::Unknown(_)), "{changed}");
    }
}

#[test]
fn a_declaration_may_lose_promises_but_not_gain_them() {
    let with = |attributes: &str| {
        format!("declare void @g() {attributes}\ndefine void @f() {{\ncall void @g()\nret void\n}}")
    };
    for promise in ["nounwind", "nosync", "memory(none)"] {
        assert!(
            matches!(across(&with(""), &with(promise), BUDGET), Proof::Suspect(_)),
            "{promise}"
        );
    }
    assert_eq!(across(&with("nounwind nosync"), &with(""), BUDGET), Proof::Proved);
}

#[test]
fn a_changed_callee_is_seen() {
    let with = |result: u8| {
        format!(
            "define i8 @g() {{\nret i8 {result}\n}}\ndefine i8 @f() {{\n%r = call i8 @g()\nret i8 %r\n}}"
        )
    };
    assert!(matches!(across(&with(1), &with(2), BUDGET), Proof::Suspect(_)));
}

#[test]
fn a_suspect_has_the_arguments_and_memory_that_matter() {
    let before = "define i1 @f(ptr %p, i32 %x) {
        %q = getelementptr i8, ptr %p, i64 2
        %v = load i8, ptr %q
        %a = icmp eq i8 %v, 77
        %b = icmp eq i32 %x, 123456
        %r = and i1 %a, %b
        ret i1 %r
    }";
    let after = "define i1 @f(ptr %p, i32 %x) {\nret i1 false\n}";
    let Proof::Suspect(inputs) = across(before, after, BUDGET) else { panic!("no suspect") };
    let [Val::Pointer(pointer), x] = &inputs.arguments[..] else { panic!("{inputs:?}") };
    let object = &inputs.objects[pointer.object.expect("a provenance").index()];
    assert_eq!(*x, Val::int(32, 123456));
    assert_eq!(object.bytes[(pointer.address + 2 - object.address) as usize], 77.into());
    assert!(object.bytes.len() <= 64);
}

#[test]
fn the_budget_ends_a_hard_proof_but_not_an_unchanged_function() {
    let with = |code: &str| format!("define i64 @f(i64 %a, i64 %b) {{\n{code}\nret i64 %r\n}}");
    let before = with("%r = udiv i64 %a, %b");
    let after = with(
        "%m = urem i64 %a, %b\n%n = sub i64 %a, %m\n%k = udiv i64 %m, %b\n%q = udiv i64 %n, %b\n%r = add i64 %q, %k",
    );
    assert_eq!(
        across(&before, &after, 1_000_000),
        Proof::Unknown(crate::Obstacle::Budget(1_000_000))
    );
    assert_eq!(across(&after, &after, 4_000), Proof::Proved);
}
