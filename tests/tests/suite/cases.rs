//! Small pairs that once got a wrong verdict. The first line of `NAME.ll` lists the verdicts that
//! are right for it against `NAME.after`, or else for its `@src` and `@tgt`.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use irpad_engine::{CHECK_BUDGET, CheckReport, Request, Verdict, check, check_against};
use irpad_tests::ir_files;

fn pair(text: &str) -> CheckReport {
    check(text.as_bytes(), &Request::default(), CHECK_BUDGET)
}

#[test]
fn each_case_gets_a_verdict_that_it_lists() {
    let paths = ir_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("cases"));
    let mut faults = Vec::new();
    for path in &paths {
        let text = fs::read_to_string(path).unwrap();
        let report = match fs::read(path.with_extension("after")) {
            Ok(after) => check_against(text.as_bytes(), &after, &Request::default(), CHECK_BUDGET),
            Err(_) => pair(&text),
        };
        let (verdict, listed) = (report.verdict.unwrap().to_string(), text.lines().next().unwrap());
        if !listed.strip_prefix("; expect: ").unwrap().split(' ').any(|it| it == verdict) {
            faults.push(format!("{}: {verdict}", path.display()));
        }
    }
    assert!(paths.len() > 40 && faults.is_empty(), "{faults:#?}");
}

#[test]
fn one_wrong_function_is_found_among_300() {
    let module = |body: &dyn Fn(usize) -> &'static str| {
        (0..300).fold(String::new(), |mut text, at| {
            writeln!(text, "define i32 @f{at}(i32 noundef %x) {{\n{}\nret i32 %r\n}}", body(at))
                .unwrap();
            text
        })
    };
    let rare = "%c = icmp eq i32 %x, 48879\n%d = add i32 %x, %x\n%r = select i1 %c, i32 0, i32 %d";
    let before = module(&|_| "%r = mul i32 %x, 2");
    let after = module(&|at| if at == 211 { rare } else { "%r = shl i32 %x, 1" });
    let report =
        check_against(before.as_bytes(), after.as_bytes(), &Request::default(), CHECK_BUDGET);
    let unproved =
        report.steps[0].functions.iter().filter(|it| it.verdict != Some(Verdict::Proved));
    assert_eq!(
        unproved.map(|it| (&*it.name, it.verdict)).collect::<Vec<_>>(),
        [("@f211", Some(Verdict::Differs))]
    );
}

#[test]
fn a_proof_without_undef_arguments_says_so() {
    let text = "define i8 @src(i8 %x) {\n%r = shl i8 %x, 1\nret i8 %r\n}\n\
        define i8 @tgt(i8 %x) {\n%r = add i8 %x, %x\nret i8 %r\n}";
    assert_eq!(pair(text).verdict, Some(Verdict::Differs));
    let mut request = Request::default();
    request.disable_undef_input = true;
    let function = &check(text.as_bytes(), &request, CHECK_BUDGET).steps[0].functions[0];
    assert_eq!(function.verdict, Some(Verdict::Proved));
    assert_eq!(function.note.as_deref(), Some("the proof leaves out undef arguments"));
    let function = &pair(&text.replace("(i8 %x)", "(i8 noundef %x)")).steps[0].functions[0];
    assert_eq!((function.verdict, &function.note), (Some(Verdict::Proved), &None));
}

#[test]
fn a_change_that_no_test_ran_is_named() {
    let function = |name, added| {
        format!(
            "define x86_fp80 @{name}(x86_fp80 %x, i64 noundef %k) {{\n%square = mul i64 %k, %k\n\
            %is_it = icmp eq i64 %square, 15241578750190521\nbr i1 %is_it, label %rare, label %done\n\
            rare:\n%r = fadd x86_fp80 %x, {added}\nret x86_fp80 %r\ndone:\nret x86_fp80 %x\n}}\n"
        )
    };
    let report = pair(&(function("src", "%x") + &function("tgt", "0xK00000000000000000000")));
    let function = &report.steps[0].functions[0];
    assert_eq!(
        (function.verdict, function.reason_kind.as_deref()),
        (Some(Verdict::Unknown), Some("not-run"))
    );
    assert!(function.reason.as_ref().unwrap().ends_with("in %rare"), "{function:?}");
}
