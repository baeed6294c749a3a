//! `irpad filecheck` gives the expected status and first failing line, and so does LLVM's FileCheck.

use std::fs;
use std::process::Command;

use irpad_tests::irpad;
use irpad_tests::llvm::LLVM_22;

#[derive(Debug, PartialEq, Clone, Copy)]
enum Outcome {
    Holds,
    FailsAt(usize),
    Refused,
}
use Outcome::{FailsAt, Holds, Refused};

fn outcome(mut command: Command, options: &str, checks: &str, input: &str) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("checks"), checks).unwrap();
    fs::write(folder.path().join("input"), input).unwrap();
    command.current_dir(folder.path()).args(["checks", "-input-file", "input"]);
    let output = command.args(options.split_whitespace()).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    let line = said.split("checks:").nth(1).and_then(|it| it.split(':').next()?.parse().ok());
    match output.status.code() {
        Some(0) => Holds,
        Some(1) => FailsAt(line.unwrap_or(0)),
        Some(2) => Refused,
        _ => panic!("{said}"),
    }
}

/// Each case has options, checks and an input, in which `~` ends a line.
fn check(cases: &[(&str, &str, &str, Outcome)]) {
    for &(options, checks, input, expected) in cases {
        let (checks, input) = (checks.replace('~', "\n") + "\n", input.replace('~', "\n"));
        let mut ours = irpad();
        ours.arg("filecheck");
        for command in std::iter::once(ours).chain(LLVM_22.optional_command("FileCheck")) {
            let case = format!("{:?} {options}\n{checks}\n{input}", command.get_program());
            assert_eq!(outcome(command, options, &checks, &input), expected, "{case}");
        }
    }
}

#[test]
fn directives() {
    check(&[
        ("", "CHECK: a~CHECK-NEXT: b  c~CHECK-SAME: d", "a\r~b\tc d", Holds),
        ("", "CHECK: a~CHECK-NEXT: b", "a~~b", FailsAt(2)),
        ("", "CHECK: a~CHECK-NEXT: b", "a b~b", FailsAt(2)),
        ("", "CHECK: a~CHECK-SAME: b", "a~b", FailsAt(2)),
        ("", "CHECK: a~CHECK-EMPTY:~CHECK-EMPTY:~CHECK-NEXT: b", "a~~~b", Holds),
        ("", "CHECK: a~CHECK-EMPTY:", "a~ ~~", FailsAt(2)),
        ("", "CHECK: a~CHECK-NOT: x~CHECK: b", "x a b x", Holds),
        ("", "CHECK: a~CHECK-NOT: x", "a b x", FailsAt(2)),
        ("", "CHECK-COUNT-2: a~CHECK-NOT: a", "a a", Holds),
        ("", "CHECK-COUNT-3: a", "a a", FailsAt(1)),
        ("", "CHECK-DAG: b~CHECK-DAG: a~CHECK: c", "a b c", Holds),
        ("", "CHECK-DAG: a~CHECK-DAG: a", "a", FailsAt(2)),
        ("-allow-deprecated-dag-overlap", "CHECK-DAG: a~CHECK-DAG: a", "a", Holds),
        ("", "CHECK-DAG: a~CHECK-NOT: x~CHECK-DAG: b", "a x b", FailsAt(2)),
        ("", "CHECK-DAG: a~CHECK-NOT: x~CHECK-DAG: b", "b a", FailsAt(3)),
        ("", "CHECK-LABEL: f~CHECK: x~CHECK-LABEL: g", "f g x", FailsAt(2)),
        ("", "CHECK-LABEL: f~CHECK: x~CHECK-LABEL: g", "f", FailsAt(3)),
        ("", "CHECK{LITERAL}: [[a]] {{b}}", "[[a]] {{b}}", Holds),
        ("", "COM: CHECK: x~RUN: CHECK: x~XCHECK: x~CHECK-X: x~CHECK: a", "a", Holds),
    ]);
}

#[test]
fn regexes_match_as_posix_says() {
    check(&[
        ("", "CHECK: [[X:a|ab]]~CHECK-NEXT: [[X]]!", "ab~ab!", Holds),
        ("", "CHECK: {{a|ab}}~CHECK-SAME: b", "ab", FailsAt(2)),
        ("", "CHECK: [[X:a|ab]][[Y:bc|c]]~CHECK: <[[X]],[[Y]]>", "abc <ab,c>", Holds),
        ("", "CHECK: [[X:%.*]] = add [[X]], 1", "%a = add %b, 1~%c = add %c, 1", Holds),
        ("", "CHECK: [[X:[a-z]+]]-[[X]].", "xab-ab.", Holds),
        ("", "CHECK: [[X:[a-z]+]]-[[X]].", "ab-abc.", FailsAt(1)),
        ("", r"CHECK: {{^[]\]+\d[[:digit:]]{2}x$}}", r"]\d12x", Holds),
        ("", "CHECK: a{{.*}}b", "a~b", FailsAt(1)),
        ("", "CHECK: a{{[^x]}}b", "a~b", FailsAt(1)),
        ("", "CHECK: a{{[[:space:]]}}b", "a~b", Holds),
        ("", "CHECK: a~CHECK-SAME: {{^}}b", "ab", Holds),
        ("", "CHECK: [[[X:r.]]]~CHECK: [[X]]", "[r1] r1", Holds),
        ("", "CHECK: a~CHECK-NOT: [[UNDEFINED]]", "a", FailsAt(2)),
    ]);
}

#[test]
fn numbers() {
    check(&[
        ("", "CHECK: r[[#R:]]~CHECK: r[[#R+1]] [[#mul(R, 2) - (1 - 2)]]", "r5 r6 11", Holds),
        ("", "CHECK: r[[#R:]]~CHECK: r[[#R+1]]", "r5 r7", FailsAt(2)),
        ("", "CHECK: [[#%#.4X,A:]]~CHECK: [[#A+1]] [[#%d,-0x2]]", "0x00FF 0x0100 -2", Holds),
        ("", "CHECK: [[#%.3u,]]", "12", FailsAt(1)),
        ("", "~CHECK: [[@LINE-1]] [[#@LINE]] [[#N: == max(3, 4)]]", "1 2 4", Holds),
        ("", "CHECK: [[#0-1]]", "-1", FailsAt(1)),
        ("-D#%x,N=255 -DS=a", "CHECK: [[#N]] [[S]]", "ff a", Holds),
        ("", "CHECK: [[#N:]] [[#N]]", "1 1", Refused),
    ]);
}

#[test]
fn options() {
    let scoped = "CHECK: [[X:.]][[$Y:.]]~CHECK-LABEL: f~CHECK: [[$Y]]~CHECK: [[X]]";
    check(&[
        ("--check-prefixes=A,A-B", "A: a~A-B-NEXT: b~CHECK: x", "a~b", Holds),
        ("--check-prefixes=A,B", "A: a", "a", Refused),
        ("--check-prefixes=A,B --allow-unused-prefixes", "A: a", "a", Holds),
        ("--comment-prefixes=NOTE", "NOTE: CHECK: x~COM: CHECK: y", "x", FailsAt(2)),
        ("--implicit-check-not=x", "CHECK: a~CHECK: x", "a x", Holds),
        ("--implicit-check-not x", "CHECK: a", "a x", FailsAt(0)),
        ("--match-full-lines", "CHECK: a b", "  a  b ", Holds),
        ("--match-full-lines", "CHECK: a", "a b", FailsAt(1)),
        ("--match-full-lines --strict-whitespace", "CHECK: a", "a", FailsAt(1)),
        ("--strict-whitespace", "CHECK: a b", "a  b", FailsAt(1)),
        ("--ignore-case", "CHECK: a{{[b]}}", "AB", Holds),
        ("", scoped, "ab f b a", Holds),
        ("--enable-var-scope", scoped, "ab f b a", FailsAt(4)),
        ("", "CHECK-NOT: a", "", Refused),
        ("--allow-empty", "CHECK-NOT: a", "", Holds),
    ]);
}

#[test]
fn wrong_checks_are_refused() {
    let checks = [
        "nothing",
        "CHECK:",
        "CHECK-NEXT: a",
        "CHECK_NEXT: a",
        "CHECK-DAG-NOT: a",
        "CHECK-COUNT-0: a",
        "CHECK: a~CHECK-EMPTY: a",
        "CHECK: {{a",
        "CHECK: {{(a}}",
        "CHECK: {{a**}}",
        "CHECK: [[1]]",
        "CHECK: [[#1*2]]",
        "CHECK-LABEL: [[X:a]]",
    ];
    check(&checks.map(|checks| ("", checks, "a", Refused)));
}

#[test]
fn a_long_line_takes_linear_time() {
    let (line, mut command) = ("a".repeat(300_000), irpad());
    command.arg("filecheck");
    assert_eq!(outcome(command, "", "CHECK: [[X:.*]]{{.*}}b", &line), FailsAt(1));
}
