//! What people paste gives the result of its clean form, with a note and positions in the paste.

use std::fs;
use std::path::Path;

use irpad_engine::log::Reader;
use irpad_engine::{CHECK_BUDGET, INPUT_LIMIT, Remedy, Report, Request, Severity, Verdict, check};
use irpad_tests::{logs, output, run};

const CLEAN: &str = "\
define i8 @f(i8 %x) {
  br label %1

1:
  %y = add i8 %x, 1
  ret i8 %y
}
";

fn as_fragment(source: &str, pipeline: &str) -> Report {
    let mut request = Request::default();
    (request.fragment, request.pipeline) = (true, pipeline.to_owned());
    irpad_engine::run(source.as_bytes(), &request, &|| 0.0)
}

fn with_margin(text: &str, margin: impl Fn(usize) -> String) -> String {
    text.lines().zip(8..).map(|(line, n)| format!("{}\n", (margin(n) + line).trim_end())).collect()
}

fn margins(text: &str) -> [String; 5] {
    [
        with_margin(text, |_| "> ".into()),
        with_margin(text, |_| "> > ".into()),
        with_margin(text, |n| format!("{n:6}\t")),
        with_margin(text, |n| format!("{n}: ")),
        with_margin(text, |n| format!("2026-01-05T10:00:{n:02}.123Z ")),
    ]
}

#[test]
fn surroundings_are_left_out() {
    let others = [
        format!("On Monday you wrote:\n{}\nIs this right?", with_margin(CLEAN, |_| "> ".into())),
        format!("$ opt -S a.ll\n{CLEAN}$ "),
        format!("me@host:~/src$ cat a.ll\n{CLEAN}[me@host src]#"),
        format!("julia> @code_llvm f(9)\n{CLEAN}\njulia>"),
        format!("Look:\n```console\nhost src % cat a.ll\n{CLEAN}```\nThanks"),
        format!("\u{feff}1\n2\n3\n{CLEAN}").replace('\n', "\r\n"),
    ];
    for paste in margins(CLEAN).into_iter().chain(others) {
        let report = run(&paste, "");
        assert_eq!(report.output, Some(output(CLEAN, "")), "{paste}\n{:?}", report.diagnostics);
        assert_eq!(report.diagnostics.len(), 1, "{paste}");
        assert_eq!(report.diagnostics[0].severity, Severity::Warning);
    }
}

#[test]
fn positions_point_into_the_paste() {
    let places = |paste: &str, pipeline| {
        let errors = as_fragment(paste, pipeline).diagnostics.into_iter();
        let errors =
            errors.filter(|it| it.severity == Severity::Error).filter_map(|it| it.location);
        errors.map(|it| (it.line, paste[it.start..it.end].to_owned())).collect::<Vec<_>>()
    };
    let quoted = "> define void @f(int)(i8 %x) {\n>   call void @g(int)(i8 %z)\n>   ret void\n> }";
    assert_eq!(places(quoted, ""), [(2, "%z".to_owned())]);
    let loose = "1: %a = add i8 %x, 1\n2: fence seq_cst\n";
    assert_eq!(places(loose, "igc-verify"), [(2, "fence seq_cst".to_owned())]);
}

#[test]
fn demangled_names_are_quoted() {
    let names = [
        "triple(int)",
        "ns::S::size() const",
        "int max<int, std::pair<int, int> >(int (*)(int), char const*)",
        "(anonymous namespace)::S::operator()(int) &&",
        "operator<<(S&, int)",
        "operator new(unsigned long)",
        "example::square::h0123",
    ];
    for name in names {
        let module = |name: &str, table: &str| {
            format!(
                "${name} = comdat any\n@{table} = constant ptr @{name}\n\
                 define i32 @{name}(i32 %n) comdat {{\n  %r = call i32 @{name}(i32 %n), !a !{{}}\n  ret i32 %r\n}}"
            )
        };
        let clean = module(&format!("\"{name}\""), "\"vtable for S\"");
        assert_eq!(run(module(name, "vtable for S"), "").output, Some(output(clean, "")), "{name}");
    }
}

#[test]
fn loose_instructions_become_a_function() {
    let cases = [
        (
            "%5 = add i8 %3, %y\n%c = icmp eq i8 %5, 0",
            "define i1 @paste(i8 %free.3, i8 %y) {\npaste:\n%5 = add i8 %free.3, %y\n\
             %c = icmp eq i8 %5, 0\nret i1 %c\n}",
        ),
        (
            "```llvm\ndeclare i8 @g(ptr)\n%r = call i8 @g(ptr %p)\nret i8 %r\n}\n```",
            "declare i8 @g(ptr)\ndefine i8 @paste(ptr %p) {\npaste:\n%r = call i8 @g(ptr %p)\nret i8 %r\n}",
        ),
        (
            "loop:\n%i = phi i1 [ %a, %entry ], [ false, %loop ]\nbr i1 %i, label %loop, label %exit",
            "define void @paste(i1 %a) {\nentry: br label %loop\n\
             loop:\n%i = phi i1 [ %a, %entry ], [ false, %loop ]\nbr i1 %i, label %loop, label %exit\n\
             exit: call void @paste.exit(i32 0)\nret void\n}\ndeclare void @paste.exit(i32)",
        ),
        (
            "%r = phi i8 [ 1, %a ], [ 2, %7 ]\nret i8 %r",
            "define i8 @paste(i32 %paste.from) {\n\
             paste.entry: switch i32 %paste.from, label %a [i32 1, label %free.7]\n\
             a: br label %paste\nfree.7: br label %paste\n\
             paste:\n%r = phi i8 [ 1, %a ], [ 2, %free.7 ]\nret i8 %r\n}",
        ),
    ];
    for (paste, clean) in cases {
        let report = as_fragment(paste, "");
        assert_eq!(report.output, Some(output(clean, "")), "{:?}", report.diagnostics);
        let refused = run(paste, "");
        assert_eq!(refused.output, None);
        assert_eq!(refused.diagnostics[0].message, "these instructions have no 'define'");
    }
}

#[test]
fn the_sides_of_an_arrow_are_checked() {
    let function =
        |op| format!("declare void @g()\ndefine i8 @f(i8 %n) {{\n%r = {op}\nret i8 %r\n}}\n");
    let printed = |op| {
        format!(
            "define i8 @f(i8 %#0) {{\n#1:\n  br label %b\n%b:\n  %#2 = {op}\n  ret i8 %#2\n}}\n"
        )
    };
    let printout = |ops: [&'static str; 2]| {
        let [source, target] = ops.map(printed);
        format!(
            "\n----------\n{source}=>\n{target}Transformation doesn't verify!\n\nExample:\ni8 %#0 = #x01 (1)\n"
        )
    };
    let cases = [
        ([function("sdiv i8 %n, 2"), function("ashr i8 %n, 1")].join("=>\n"), Verdict::Differs),
        ([function("udiv i8 %n, 2"), function("lshr i8 %n, 1")].join("=>\n"), Verdict::Proved),
        (printout(["mul i8 %#0, 2", "shl i8 %#0, 1"]), Verdict::Proved),
        (
            printout(["or i8 %#0, 0"; 2]) + &printout(["or i8 %#0, 1", "add i8 %#0, 1"]),
            Verdict::Differs,
        ),
        (
            "%a = and i8 %x, %y\n%r = or i8 %a, %x\n=>\n%r = add i8 %x, 0".to_owned(),
            Verdict::Proved,
        ),
        ("%r = sub i8 %x, %y\n=>\n%r = sub i8 %y, %x".to_owned(), Verdict::Differs),
    ];
    for (paste, expected) in cases {
        let report = check(paste.as_bytes(), &Request::default(), CHECK_BUDGET);
        assert_eq!(report.verdict, Some(expected), "{paste}\n{report:#?}");
    }
}

#[test]
fn a_misspelt_global_is_no_fragment() {
    let module = |head: &str, own: &str, callee: &str| {
        format!("{head}\ndefine void @{own}() {{\n  call void @{callee}()\n  ret void\n}}")
    };
    for misspelt in [module("declare void @helper()", "f", "helpr"), module("", "helper", "hepler")]
    {
        let report = as_fragment(&misspelt, "");
        assert_eq!(report.output, None);
        assert_eq!(report.diagnostics[0].help.as_deref(), Some("did you mean '@helper'?"));
    }
    let fragments = [
        module("", "sinf", "sin"),
        module("declare void @step1()", "f", "step2"),
        module("declare void @_Z1gi()", "f", "_Z1gf"),
        module("declare void @helper() #0", "f", "helpr"),
    ];
    for fragment in fragments {
        assert!(as_fragment(&fragment, "").output.is_some(), "{fragment}");
    }
}

#[test]
fn functions_that_optnone_hides_are_named() {
    let source = "define void @f() noinline optnone {\n  %unused = add i8 1, 1\n  ret void\n}";
    let warning = run(source, "dce").diagnostics.remove(0);
    assert_eq!(warning.message, "optimisations skip what is optnone: @f");
    assert_eq!(warning.remedy, Some(Remedy::DropOptnone));
    assert_eq!(run(source, "verify").diagnostics, []);
    let stripped = run(source, "strip-optnone,dce");
    assert_eq!(stripped.diagnostics, []);
    assert!(!stripped.output.unwrap().contains("unused"));
}

#[test]
fn a_target_in_the_pipeline_replaces_the_module_s() {
    let source =
        "target triple = \"x\"\ndefine void @f(ptr %p) {\n  store i64 0, ptr %p\n  ret void\n}";
    let inferred = output(source, "-mtriple=riscv32");
    assert!(inferred.contains("triple = \"riscv32\"") && inferred.contains("-p:32:32-"));
    assert!(inferred.contains("align 8") && output(source, "").contains("align 4"));
    assert!(output(source, "opt -mtriple=riscv32 -data-layout=i64:128").contains("align 16"));
    assert!(run(source, "-mtriple=avr").diagnostics[0].message.contains("data layout of 'avr'"));
}

fn planted_log() -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("logs/planted.log")).unwrap()
}

fn assert_is_planted_log(log: &irpad_engine::log::Log) {
    let clean = logs::read(planted_log());
    assert_eq!(log.summary(), clean.summary());
    (0..clean.summary().steps.len()).for_each(|step| assert_eq!(log.pair(step), clean.pair(step)));
}

#[test]
fn a_log_may_have_a_margin_or_other_spaces() {
    let clean = planted_log();
    let others = [
        with_margin(&clean, |_| "    ".into()),
        clean.replace(' ', "\u{a0}"),
        clean.replace('\n', "\r"),
        clean.replace('\n', "\r\n"),
    ];
    for text in margins(&clean).into_iter().chain(others) {
        assert!(irpad_engine::log::is_log(text.as_bytes()));
        assert_is_planted_log(&logs::read(text.trim_end()));
    }
}

#[test]
fn the_files_of_a_dump_directory_are_one_log() {
    let (text, mut reader) = (planted_log(), Reader::new(INPUT_LIMIT));
    for (index, dump) in text.split("*** IR Dump ").enumerate().skip(1) {
        let name = format!("{index}-0123-module-Pass-after.ll");
        reader.add_file(&name, format!("*** IR Dump {dump}").as_bytes());
    }
    assert_is_planted_log(&reader.finish());
}

#[test]
fn a_loop_pass_may_show_its_function() {
    let banner =
        |when| format!("; *** IR Dump {when} LICMPass on loop %1 in function f ***\n (loop: %1)\n");
    let log = logs::read(banner("Before") + CLEAN + &banner("After") + &CLEAN.replace("add", "or"));
    assert_eq!(logs::examined(&log)[0].1.check.verdict, Verdict::Differs);
}
