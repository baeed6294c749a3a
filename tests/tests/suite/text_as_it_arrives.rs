//! Text that has been through editors, web pages and chat windows, and things that are not IR.

use irpad_tests::{output, run};

const CLEAN: &str = "; a comment\n@s = constant [1 x i8] c\"\\E9\"\n\n\
    define i32 @f(i32 %x) {\nentry:\n  %y = add i32 %x, 1 ; another\n  ret i32 %y\n}\n";

#[test]
fn gives_the_same_result_as_the_clean_file() {
    let latin_1 = CLEAN.replace("\\E9", "é").replace("comment", "ÿ").replace("  ", "\u{a0}");
    let variants = [
        CLEAN.replace('\n', "\r\n").into_bytes(),
        CLEAN.replace('\n', "\r").into_bytes(),
        format!("\u{feff}{CLEAN}").into_bytes(),
        CLEAN.replace(' ', "\t").into_bytes(),
        CLEAN.replace(' ', "\u{a0}").into_bytes(),
        CLEAN.replace("  ", "\u{200b}\u{2003}").into_bytes(),
        CLEAN.trim_end().into(),
        CLEAN.replace("add", "\x1b[1;32madd\x1b[0m").into_bytes(),
        format!("*** IR Dump After Promote Memory to Register ***\n{CLEAN}").into_bytes(),
        latin_1.chars().map(|letter| letter as u8).collect(),
        format!("```llvm\n{CLEAN}```\n").into_bytes(),
        format!("\u{feff}```\r\n{CLEAN}```").into_bytes(),
        format!("It's \"this\n\n  ~~~~ ll\n{CLEAN}  ~~~~\nAny idea?").into_bytes(),
        format!("```c\nint f();\n```\n```llvm\n{CLEAN}```").into_bytes(),
        format!("```{}```", CLEAN.split_once('\n').unwrap().1.trim_end()).into_bytes(),
        format!("```llvm\n{CLEAN}").into_bytes(),
        format!("{CLEAN}```\n").into_bytes(),
    ];
    for variant in variants {
        assert_eq!(output(&variant, ""), output(CLEAN, ""), "{}", variant.escape_ascii());
    }
}

#[test]
fn positions_count_from_the_start_of_the_text() {
    let report = run("Look:\r\n```\r\n\u{a0}\u{a0}@g = global i8 nul\r\n```", "");
    let location = report.diagnostics[0].location.unwrap();
    assert_eq!((report.diagnostics.len(), location.line, location.column), (1, 3, 18));
}

#[test]
fn other_formats_are_named_with_the_way_to_ir() {
    let cases: [(&[u8], &str, &str); 6] = [
        ("BC\u{fffd}\u{fffd}5".as_bytes(), "bitcode", "llvm-dis"),
        (b"\x03\x02\x23\x07\0\0\x01\0", "SPIR-V", "llvm-spirv -r"),
        (b"; SPIR-V\n   OpCapability Kernel\n", "SPIR-V", "spirv-as"),
        (b"--- |\n  define void @f() { ret void }\n...\n---\nname: f\n", "MIR", "--- |"),
        (b"#include <stdio.h>\nint main() { return 0; }\n", "C, C++", "-emit-llvm"),
        (b"kernel void k(global int *p) { *p = 1; }", "OpenCL", "spir64"),
    ];
    for (source, format, remedy) in cases {
        let [only] = &run(source, "").diagnostics[..] else { panic!("{format}: not one message") };
        assert!(
            only.message.contains(format) && only.help.as_ref().unwrap().contains(remedy),
            "{only:?}"
        );
    }
}

#[test]
fn a_run_line_offers_its_pipeline() {
    let source = format!("; RUN: igc_opt --igc-verify -S < %s | FileCheck %s\n{CLEAN}");
    assert_eq!(run(source, "").offered_pipeline.as_deref(), Some("igc-verify"));
}
