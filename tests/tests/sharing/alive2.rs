use std::fs;

use irpad_engine::export::alive2_pair;
use irpad_engine::link::{Place, State};
use irpad_engine::{CHECK_BUDGET, Request, Verdict, check};
use irpad_tests::llvm::LLVM_22;

use crate::{BEFORE, pair, piped, stdout};

/// The pair, which LLVM must read and the checker must judge so.
fn exported(state: &State, verdict: Verdict) -> String {
    let text = alive2_pair(state).unwrap();
    let report = check(text.as_bytes(), &Request::default(), CHECK_BUDGET);
    assert_eq!(report.verdict, Some(verdict), "{text}");
    assert!(!text.contains("whole modules"), "{text}");
    if let Some(mut assembler) = LLVM_22.optional_command("llvm-as") {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, &text).unwrap();
        stdout(&assembler.arg("-disable-output").arg(file.path()).output().unwrap());
    }
    text
}

#[test]
fn types_constants_attributes_and_metadata_may_clash() {
    let version = |fields: &str, index: u8, table: &str, attribute: &str, most: u8| {
        format!(
            "%0 = type {{ {fields} }}\n%T = type {{ %0 }}\n\
             @0 = private unnamed_addr constant %T {{ %0 {{ {table} }} }}\n@src = global i8 0\n\
             define i8 @f() #0 {{\n  %p = getelementptr %T, ptr @0, i32 0, i32 0, i32 {index}\n\
             %a = load i8, ptr %p\n  %b = load i8, ptr @src, !range !0\n\
             %c = add i8 %a, %b\n  ret i8 %c\n}}\n\
             define void @unrelated() {{\n  ret void\n}}\n\
             attributes #0 = {{ {attribute} \"a\"=\"#0 !0\" }}\n!0 = !{{i8 0, i8 {most}}}\n"
        )
    };
    let before = version("i8, i8", 1, "i8 1, i8 2", "nounwind", 10);
    let after = |table, most| pair(&before, &version("i8", 0, table, "cold", most));
    let text = exported(&after("i8 2", 20), Verdict::Proved);
    assert!(text.contains("{ cold \"a\"=\"#0 !0\" }") && !text.contains("unrelated"), "{text}");
    exported(&after("i8 3", 20), Verdict::Differs);
    exported(&after("i8 2", 5), Verdict::Differs);
}

#[test]
fn a_callee_is_shared_unless_that_hides_the_difference() {
    let version = |step: &str| {
        format!(
            "define i8 @f(i8 %x) {{\n  %y = call i8 @g(i8 %x)\n  ret i8 %y\n}}\n\
             define internal i8 @g(i8 %x) {{\n  %y = {step}\n  ret i8 %y\n}}\n"
        )
    };
    let export = |step, verdict| {
        let mut state = pair(&version("add i8 %x, 1"), &version(step));
        state.view.filter.function = Some("@f".into());
        exported(&state, verdict)
    };
    assert!(!export("sub i8 %x, -1", Verdict::Proved).contains("@g.tgt"));
    assert!(export("sub i8 %x, 1", Verdict::Differs).contains("@g.tgt"));
}

#[test]
fn the_versions_are_those_of_the_selected_step() {
    let source =
        "define i8 @f(i8 %x) {\n  %dead = xor i8 %x, 3\n  %y = mul i8 %x, 4\n  ret i8 %y\n}";
    let mut state = piped(source, "~gvn,dce,instcombine");
    state.view.place = Place::Step(2);
    let text = exported(&state, Verdict::Proved);
    assert!(
        text.contains("mul i8") && text.contains("shl i8") && !text.contains("%dead"),
        "{text}"
    );
    assert_eq!(alive2_pair(&piped(BEFORE, "dce")).unwrap_err(), "no function changes");
}
