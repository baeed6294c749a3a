//! `lit::run`, `lit::update` and `irpad test`.

use std::fs;

use irpad_engine::lit::{self, Outcome};
use irpad_tests::llvm::LLVM_22;
use irpad_tests::{examples_folder, ir_files, irpad};

const FUNCTION: &str =
    "define i8 @f(i8 %x) {\n  %y = add i8 %x, 0\n  %z = mul i8 %y, %y\n  ret i8 %z\n}\n";

fn outcomes(test: &str) -> Vec<String> {
    let show = |line: lit::RunLine| match line.outcome {
        Outcome::Passed => "passed".to_owned(),
        Outcome::Failed(failure) => format!("failed: {}", failure.message),
        Outcome::Unsupported(reason) => reason,
    };
    lit::run(test.as_bytes()).lines.into_iter().map(show).collect()
}

fn updated(test: &str) -> Result<String, String> {
    lit::update(test.as_bytes()).map(|bytes| String::from_utf8(bytes).unwrap())
}

#[test]
fn runs_what_needs_no_llvm_and_names_the_rest() {
    let cases = [
        ("opt -S -passes=instcombine < %s | FileCheck %s", "passed"),
        ("llvm-as < %s | opt -instcombine -f | llvm-dis | FileCheck %s", "passed"),
        (
            "igc_opt --platformdg2 -S -instcombine %s -o %t && FileCheck %s --input-file=%t",
            "passed",
        ),
        ("llvm-as %s -o %t.bc && llvm-dis %t.bc && not FileCheck %s < %t.ll", "passed"),
        ("opt -disable-output -p instcombine -print-after-all %s 2>&1 | FileCheck %s", "passed"),
        ("opt -S %s | FileCheck %s", "failed: CHECK: expected string not found in input"),
        ("not opt -S %s > /dev/null", "failed: opt succeeded, and 'not' wants it to fail"),
        ("not opt -passes=asan %s", "irpad lacks LLVM's pass 'asan'"),
        ("not opt -mcpu=x %s", "'-mcpu' is no pass, and no option that irpad has"),
        ("opt -S %s | FileCheck %s && llc %s", "irpad does not run 'llc'"),
        ("opt %s | FileCheck %s", "FileCheck is given bitcode, which irpad does not write"),
        ("opt -S %s || opt %s", "'||' needs a shell"),
        ("opt -S %S/other.ll", "it reads %S/other.ll, and irpad has only the test itself"),
        ("opt -S %s > %s", "it writes %s, which is not a temporary file"),
        ("opt -S %t", "no line that irpad can run writes %t"),
    ];
    for (line, expected) in cases {
        let test = format!("; RUN: {line}\n; CHECK: mul i8 %x, %x\n{FUNCTION}");
        assert_eq!(outcomes(&test), [expected], "{line}");
    }
}

#[test]
fn a_file_that_an_unsupported_line_touches_is_not_trusted() {
    let test = format!("; RUN: opt -S %s > %t\n; RUN: sed -i s/a/b/ %t\n; RUN: opt %t\n{FUNCTION}");
    assert_eq!(outcomes(&test)[2], "no line that irpad can run writes %t");
}

#[test]
fn a_failure_has_its_directive_and_the_nearest_output() {
    let test =
        format!("\n; RUN: opt -S %s \\\n; RUN: | FileCheck %s\n; CHECK: mul i8 %x, %y\n{FUNCTION}");
    let line = lit::run(test.as_bytes()).lines.remove(0);
    assert_eq!((line.line, line.command.as_str()), (2, "opt -S %s | FileCheck %s"));
    let Outcome::Failed(failure) = line.outcome else { panic!("it passed") };
    assert_eq!(failure.line, Some(4));
    let nearest = failure.output.lines().nth(failure.output_line.unwrap() - 1);
    assert_eq!(nearest, Some("  %z = mul i8 %y, %y"));
}

#[test]
fn an_update_shares_what_the_runs_agree_on() {
    let head = "; RUN: opt -S -p instcombine %s | FileCheck %s --check-prefixes=BOTH,A\n\
                ; RUN: opt -S %s | FileCheck %s --check-prefixes=BOTH,B\n";
    let test =
        format!("{head}; BOTH: stale\n{FUNCTION}define void @g() {{\n  ret void ; A: stale\n}}\n");
    let expected = "\
define i8 @f(i8 %x) {
; A-LABEL: define i8 @f(
; A-SAME: i8 [[X:%.*]]) {
; A-NEXT:    [[Z:%.*]] = mul i8 [[X]], [[X]]
; A-NEXT:    ret i8 [[Z]]
;
; B-LABEL: define i8 @f(
; B-SAME: i8 [[X:%.*]]) {
; B-NEXT:    [[Y:%.*]] = add i8 [[X]], 0
; B-NEXT:    [[Z:%.*]] = mul i8 [[Y]], [[Y]]
; B-NEXT:    ret i8 [[Z]]
;
  %y = add i8 %x, 0
  %z = mul i8 %y, %y
  ret i8 %z
}
define void @g() {
; BOTH-LABEL: define void @g(
; BOTH-SAME: ) {
; BOTH-NEXT:    ret void
;
  ret void
}
";
    let once = updated(&test).unwrap();
    assert_eq!(once, format!("{head}{expected}"));
    assert_eq!(updated(&once).unwrap(), once);
}

#[test]
fn an_update_keeps_the_checks_of_a_line_that_it_cannot_run() {
    let test = |prefix| {
        format!(
            "; RUN: opt -S %s | FileCheck %s\n; RUN: llc %s | FileCheck %s{prefix}\n; ASM: imul\n{FUNCTION}"
        )
    };
    assert!(updated(&test(" --check-prefix=ASM")).unwrap().contains("; ASM: imul\n"));
    let refusal =
        "another line shares the checks, and line 2 is unsupported: irpad does not run 'llc'";
    assert_eq!(updated(&test("")).unwrap_err(), refusal);
}

#[test]
fn updated_examples_pass_under_llvm_s_filecheck() {
    let folder = tempfile::tempdir().unwrap();
    let [test_file, output_file] = ["test.ll", "output.ll"].map(|name| folder.path().join(name));
    for path in ir_files(&examples_folder()) {
        let source = fs::read_to_string(&path).unwrap();
        let source = source.split_once('\n').unwrap().1;
        // The verifier's example is invalid.
        if irpad_tests::run(source, "").output.is_none() {
            continue;
        }
        for options in ["", "--match-full-lines --strict-whitespace"] {
            let run = "opt -S -passes=sroa,simplifycfg %s | FileCheck %s";
            let test = updated(&format!("; RUN: {run} {options}\n{source}")).unwrap();
            assert_eq!(outcomes(&test), ["passed"], "{test}");
            let Some(mut filecheck) = LLVM_22.optional_command("FileCheck") else { continue };
            fs::write(&test_file, &test).unwrap();
            fs::write(&output_file, irpad_tests::output(&test, "sroa,simplifycfg")).unwrap();
            filecheck.arg(&test_file).arg("--input-file").arg(&output_file);
            assert!(
                filecheck.args(options.split_whitespace()).status().unwrap().success(),
                "{test}"
            );
        }
    }
}

#[test]
fn the_command_s_status_is_that_of_the_worst_line() {
    let folder = tempfile::tempdir().unwrap();
    let status = |head: &str, options: &[&str]| {
        fs::write(folder.path().join("a.ll"), format!("{head}\n{FUNCTION}")).unwrap();
        let output =
            irpad().current_dir(folder.path()).args(["test", "a.ll"]).args(options).output();
        output.unwrap().status.code().unwrap()
    };
    let failing = "; RUN: opt -S %s | FileCheck %s\n; CHECK: sub";
    assert_eq!(status("; RUN: opt %s", &[]), 0);
    assert_eq!(status("; RUN: opt %s\n; RUN: llc %s", &[]), 3);
    assert_eq!(status("", &[]), 1);
    assert_eq!(status("; RUN: opt %s\n; XFAIL: *", &[]), 1);
    assert_eq!(status(&format!("{failing}\n; XFAIL: *"), &[]), 0);
    assert_eq!(status(failing, &[]), 1);
    assert_eq!(status(failing, &["--update"]), 0);
    assert!(fs::read_to_string(folder.path().join("a.ll")).unwrap().contains("CHECK-LABEL"));
}
