//! What reading, verifying, printing and passes remember, to save time, must never show in a result.

use irpad_engine::{Request, run_for_writing};
use irpad_ir::{Module, verify};
use irpad_passes::{Care, parse_pipeline};
use irpad_tests::{examples_folder, files_folder, ir_files, output, run};

fn first_error(source: &str) -> (usize, String) {
    let error = run(source.as_bytes(), "").diagnostics.remove(0);
    (error.location.unwrap().line, error.message)
}

fn many_functions() -> String {
    let function =
        |n| format!("define i32 @f{n}(i32 %x) {{\n  %1 = add i32 %x, {n}\n  ret i32 %1\n}}\n");
    (0..10_000).map(function).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_module_that_is_written_in_pieces_is_whole() {
    let source = format!("@g = global i8 1\n\n{}\n!n = !{{!0}}\n\n!0 = !{{}}\n", many_functions());
    let (report, module) = run_for_writing(source.as_bytes(), &Request::default(), &|| 0.0);
    assert_eq!((report.diagnostics, report.output), (Vec::new(), None));
    assert!(module.unwrap().to_string() == source);
}

#[test]
fn an_error_keeps_its_place_after_many_batches_of_tokens() {
    let source = many_functions().replace("%x, 9000\n", "%y, 9000\n");
    assert_eq!(first_error(&source), (45_002, "the value '%y' is not defined".into()));
}

#[test]
fn types_that_start_alike_stay_apart() {
    let types = ["[10 x i16]", "[10 x i1]", "[10 x i128]", "[10 x i1]", "<16 x i1>", "<16 x i16>"];
    let declare = |(n, ty)| format!("@g{n} = external global {ty}\n");
    let source: String = types.iter().enumerate().map(declare).collect();
    assert_eq!(output(&source, ""), source);
}

#[test]
fn a_type_is_read_afresh_after_a_data_layout() {
    let declare = |name| format!("@{name} = external global [2 x ptr addrspace(\"A\")]\n");
    let source = format!("{}target datalayout = \"A5\"\n{}", declare("a"), declare("b"));
    assert!(output(&source, "").contains("@b = external global [2 x ptr addrspace(5)]"));
}

#[test]
fn a_label_of_one_function_is_unknown_in_the_next() {
    for label in ["%1", "%x", "%2000000", "%4000000000"] {
        let first = format!("define i8 @f() {{\n  {label} = add i8 1, 1\n  ret i8 {label}\n}}\n");
        assert!(output(&first, "").contains("add i8 1, 1"));
        let both = format!("{first}define i8 @g() {{\n  ret i8 {label}\n}}");
        assert_eq!(first_error(&both), (6, format!("the value '{label}' is not defined")));
    }
}

#[test]
fn the_order_of_one_function_says_nothing_of_the_next() {
    let source = "define void @f() {
        %a = add i8 1, 1
        %b = add i8 %a, 1
        ret void
    }
    define void @g() {
        %a = add i8 %b, 1
        %b = add i8 1, 1
        ret void
    }";
    assert_eq!(first_error(source), (7, "%b is used before it is defined".into()));
}

#[test]
fn the_result_of_an_invoke_in_the_entry_block_is_not_everywhere() {
    let source = "declare i8 @g()
    define i8 @f() personality ptr @g {
        %x = invoke i8 @g() to label %normal unwind label %pad
    normal:
        ret i8 %x
    pad:
        landingpad i8 cleanup
        ret i8 %x
    }";
    let (line, message) = first_error(source);
    assert!(line == 8 && message.starts_with("%x does not dominate"), "{message}");
}

#[test]
fn numbers_keep_their_value_on_both_sides_of_nine_digits() {
    let numbers = ["999999999", "1000000000", "4294967295", "4294967296", "-999999999"];
    let define = |(n, number)| format!("@g{n} = global i64 {number}\n");
    let source: String = numbers.iter().enumerate().map(define).collect();
    assert_eq!(output(&source, ""), source);
}

fn read(source: &str) -> Module {
    irpad_syntax::parse(source.as_bytes(), Default::default()).module.unwrap()
}

fn said_by_the_verify_pass(module: &mut Module) -> Vec<String> {
    let pipeline = parse_pipeline("verify").unwrap();
    let step = irpad_passes::run(module, &pipeline, Care::AtTheEnd, &|| 0.0).remove(0);
    step.diagnostics.into_iter().map(|diagnostic| diagnostic.message).collect()
}

#[test]
fn faults_are_found_in_both_halves_of_a_large_module() {
    let bad_location = "!0 = !DILocation(line: 1, scope: !1)\n!1 = !{}\n";
    let source = (many_functions() + bad_location)
        .replace("add i32 %x, 10\n", "add i32 %1, 10\n")
        .replace("add i32 %x, 9000\n", "add i32 %1, 9000\n")
        .replace("add i32 %x, 9500\n", "add i32 %x, 9500, !dbg !0\n");
    let said = run(source.as_bytes(), "").diagnostics;
    let lines: Vec<usize> = said.iter().map(|it| it.location.as_ref().unwrap().line).collect();
    assert_eq!(lines, [52, 45_002, 50_000]);
}

#[test]
fn a_module_counts_as_verified_only_until_it_changes() {
    let mut module = read("define void @f() {\n  ret void\n}");
    assert!(!module.is_verified());
    assert!(verify(&module).is_empty() && module.is_verified());
    let snapshot = module.clone();
    let mut f = module.edit(module.find_global("f").unwrap());
    f.remove(f.terminator(f.entry()).unwrap());
    assert!(snapshot.is_verified() && !module.is_verified());
    assert_eq!(said_by_the_verify_pass(&mut module), ["block %0 does not end in a terminator"]);
}

#[test]
fn debug_info_is_checked_wherever_it_stands_and_as_often_as_is_asked() {
    let mut module = read("define void @f() {\n  ret void, !dbg !0\n}\n!0 = !{}");
    for _ in 0..2 {
        assert_eq!(said_by_the_verify_pass(&mut module), ["!dbg must be a !DILocation"]);
    }
}

#[test]
fn a_later_instcombine_sees_a_change_that_is_several_operands_away() {
    let source = "define i32 @f(ptr %p, i8 %b, i32 %n) {
          %wide = zext i8 %b to i32
          store i32 %wide, ptr %p
          br label %next
        next:
          br label %last
        last:
          %loaded = load i32, ptr %p
          %1 = lshr i32 %loaded, %n
          %2 = udiv i32 %1, %n
          %3 = urem i32 %2, %n
          %high = and i32 %3, 256
          ret i32 %high
        }";
    assert!(output(source, "instcombine,instcombine").contains("ret i32 %high"));
    assert!(output(source, "instcombine,instcombine,gvn,instcombine").contains("ret i32 0"));
}

#[test]
fn a_pipeline_gives_what_its_passes_give_one_by_one() {
    let pipeline = parse_pipeline("default<O2>").unwrap();
    for path in [examples_folder(), files_folder()].iter().flat_map(|it| ir_files(it)) {
        let parsed = irpad_syntax::parse(&std::fs::read(&path).unwrap(), Default::default());
        let Some(mut whole) = parsed.module.filter(|it| verify(it).is_empty()) else { continue };
        let mut stepped = whole.clone();
        irpad_passes::run(&mut whole, &pipeline, Care::AtTheEnd, &|| 0.0);
        for step in pipeline.chunks(1) {
            irpad_passes::run(&mut stepped, step, Care::AtTheEnd, &|| 0.0);
        }
        assert!(whole.to_string() == stepped.to_string(), "{}", path.display());
    }
}
