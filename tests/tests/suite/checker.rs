//! The verdicts that the checker must reach: on the examples, and on the integer passes.

use std::fs;
use std::path::Path;

use irpad_engine::{CHECK_BUDGET, CheckReport, Request, Verdict, check};
use irpad_tests::ir_files;

fn checked(source: &str, pipeline: &str, budget: u64) -> CheckReport {
    let mut request = Request::default();
    pipeline.clone_into(&mut request.pipeline);
    check(source.as_bytes(), &request, budget)
}

fn expansion(width: u32, operation: &str, budget: u64) -> Option<Verdict> {
    let result = if operation.starts_with("icmp") { "i1" } else { "iN" };
    let source = format!(
        "define {result} @f(iN %a, iN %b, i1 %c) {{\n %r = {operation}\n ret {result} %r\n}}"
    );
    checked(&source.replace("iN", &format!("i{width}")), "expand-large-integers", budget).verdict
}

#[test]
fn each_example_differs() {
    let paths = ir_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../www/examples/check"));
    assert_eq!(paths.len(), 4);
    for path in paths {
        let report = checked(&fs::read_to_string(&path).unwrap(), "", CHECK_BUDGET);
        assert_eq!(report.verdict, Some(Verdict::Differs), "{}: {report:#?}", path.display());
    }
}

#[test]
fn simple_expansions_are_proved() {
    let binary = [
        "add", "sub", "and", "or", "xor", "shl", "lshr", "ashr", "icmp eq", "icmp ne", "icmp ult",
        "icmp sge",
    ];
    let others = ["select i1 %c, iN %a, iN %b", "shl iN %a, 0", "lshr iN %a, 64", "ashr iN %a, 67"];
    let operations =
        binary.map(|op| format!("{op} iN %a, %b")).into_iter().chain(others.map(String::from));
    for operation in operations {
        for width in [128, 256] {
            assert_eq!(
                expansion(width, &operation, CHECK_BUDGET),
                Some(Verdict::Proved),
                "{operation} at i{width}"
            );
        }
    }
}

#[test]
fn multiplication_and_division_are_at_least_tested() {
    for op in ["mul", "udiv", "sdiv", "urem", "srem"] {
        for width in [128, 256] {
            let verdict = expansion(width, &format!("{op} iN %a, %b"), CHECK_BUDGET / 20);
            assert!(verdict >= Some(Verdict::Tested), "{op} at i{width}: {verdict:?}");
        }
    }
}

#[test]
fn no_budget_is_too_small_for_an_honest_verdict() {
    let source = "define i64 @src(i64 %x) {\n %m = mul i64 %x, %x\n %c = icmp eq i64 %m, 152399025\n \
        %r = zext i1 %c to i64\n ret i64 %r\n}\ndefine i64 @tgt(i64 %x) {\n ret i64 0\n}";
    for budget in [0, 1, 100, 10_000] {
        let verdict = checked(source, "", budget).verdict;
        assert!(verdict.is_some_and(|verdict| verdict < Verdict::Proved), "{budget}: {verdict:?}");
    }
}

/// Each later call is compared with every earlier one, and all but one of those comparisons fail.
#[test]
fn many_pure_calls_with_wide_arguments_stay_within_the_budget() {
    let source = "declare i32 @pure(<512 x i32>, i32) memory(none) nounwind willreturn
        define i32 @f(<512 x i32> %v) {
        entry:
          br label %loop
        loop:
          %i = phi i32 [ 0, %entry ], [ %next, %loop ]
          %r = call i32 @pure(<512 x i32> %v, i32 %i)
          %next = add i32 %i, 1
          %unused = add i32 %i, 2
          %more = icmp ult i32 %next, 70
          br i1 %more, label %loop, label %end
        end:
          ret i32 %r
        }";
    assert_eq!(checked(source, "dce", 20_000).verdict, Some(Verdict::Unknown));
    assert!(checked(source, "dce", 4_000_000).verdict >= Some(Verdict::Tested));
}
