//! Other compilers' logs: which steps are read from them, and that only a real fault is blamed.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use irpad_engine::log::{Checked, Log, Outcome, Reader, is_log};
use irpad_engine::{INPUT_LIMIT, Request, Verdict, check_against};
use irpad_tests::irpad;
use irpad_tests::logs::{BUDGET, examined, read};

const HALF: &str = "define i8 @f(i8 %x) {\n  %y = sdiv i8 %x, 2\n  ret i8 %y\n}\n";
const WRONG_HALF: &str = "define i8 @f(i8 %x) {\n  %y = ashr i8 %x, 1\n  ret i8 %y\n}\n";

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("logs").join(name)
}

fn planted() -> String {
    fs::read_to_string(path("planted.log")).unwrap()
}

fn dump(banner: &str, code: &str) -> String {
    format!("*** IR Dump {banner} ***\n{code}")
}

fn module(code: &str) -> String {
    format!("; ModuleID = 'm'\ntarget datalayout = \"e\"\n{code}")
}

/// The banners by which the log of `-print-after-all` shows that it names every pass.
fn all_passes() -> String {
    ["Annotation2MetadataPass", "ForceFunctionAttrsPass"]
        .map(|pass| dump(&format!("After {pass} on [module]"), &module("")))
        .concat()
}

/// The last lines of `irpad check`.
fn conclusion(text: &str) -> Vec<String> {
    let log = read(text);
    let summary = log.summary();
    let changed = (0..summary.steps.len()).filter(|&index| summary.steps[index].changed);
    let examine = |at| log.examine(at, BUDGET).unwrap().checked(at);
    let outcomes: Vec<_> = changed.map(examine).collect();
    let conclusion = summary.conclude(&outcomes);
    conclusion.notes.iter().chain([&conclusion.headline]).map(|it| summary.spell(it)).collect()
}

fn blamed(log: &Log) -> Vec<String> {
    let steps = examined(log).into_iter();
    steps.filter(|(_, found)| found.check.verdict == Verdict::Differs).map(|it| it.0).collect()
}

/// Why the only change in a log is no more than suspect.
fn doubt(text: &str) -> String {
    let [(_, found)] = &examined(&read(text))[..] else { panic!("not one change in {text}") };
    assert!(found.is_suspect && found.check.verdict == Verdict::Unknown, "{text}\n{found:#?}");
    found.check.functions[0].reason.clone().unwrap()
}

fn verdict_of_last(text: &str) -> Verdict {
    examined(&read(text)).pop().unwrap().1.check.verdict
}

#[test]
fn the_planted_step_is_blamed() {
    let log = read(planted());
    assert_eq!(blamed(&log), ["InstCombinePass @brighten"]);
    assert_eq!(log.examine(8, BUDGET).unwrap().instructions, Some([4, 3]));
    assert!(!log.pair(8).unwrap().before.contains("@average"));
    assert_eq!(log.pair(log.summary().steps.len()), None);
}

#[test]
fn chunks_colours_and_other_output_change_nothing() {
    let (text, clean) = (planted(), read(planted()));
    let noisy = text
        .replace(
            "*** IR Dump After",
            "a.c:1:1: \x1b[1mwarning:\x1b[0m %x = 1\n50%*** IR Dump After",
        )
        .replace("define", "\x1b[32mdefine\x1b[0m")
        .replace('\n', "\r\n");
    assert!(is_log(noisy.as_bytes()));
    for size in [1, 7, 4096] {
        let mut reader = Reader::new(INPUT_LIMIT);
        noisy.as_bytes().chunks(size).for_each(|chunk| reader.feed(chunk));
        let log = reader.finish();
        assert_eq!((log.summary(), log.pair(8)), (clean.summary(), clean.pair(8)));
    }
}

#[test]
fn a_module_is_no_log() {
    let banner = "*** IR Dump After A on f ***";
    assert!(!is_log(dump("After A on f", HALF).as_bytes()));
    assert!(!is_log(format!("; CHECK: {banner}\n; CHECK: {banner}\n{HALF}").as_bytes()));
    assert!(!is_log(format!("@s = constant [28 x i8] c\"{banner}\"\n").repeat(2).as_bytes()));
}

#[test]
fn a_log_that_is_cut_anywhere_keeps_its_earlier_steps() {
    let (text, whole) = (planted(), read(planted()));
    for end in 0..text.len() {
        let log = read(&text[..end]);
        assert!(whole.summary().steps.starts_with(&log.summary().steps), "cut at {end}");
    }
    let cut = &text[..text.find("%spec.select = call").unwrap()];
    let summary = read(cut).summary().clone();
    assert_eq!((summary.steps.len(), summary.skipped.unreadable), (8, 1));
    assert_eq!(summary.cut_off.unwrap(), "the log is cut off in the dump of InstCombinePass");
    let crash = "\nStack dump:\n2.\tRunning pass \"gvn\" on function \"f\"\n #0 0x7f\n";
    assert_eq!(
        read(format!("{cut}{crash}")).summary().cut_off.as_deref(),
        Some("the compiler crashed while running pass \"gvn\" on function \"f\"")
    );
    assert_eq!(whole.summary().cut_off, None);
}

#[test]
fn the_limit_applies_to_each_dump() {
    let large = HALF.replace("  ret", &("  fence seq_cst\n".repeat(20) + "  ret"));
    let dumps = [("A", HALF), ("B", &large), ("C", WRONG_HALF), ("D", HALF)];
    let mut reader = Reader::new(200);
    reader.feed(all_passes().as_bytes());
    for (pass, code) in dumps {
        reader.feed(dump(&format!("After {pass} on f"), code).as_bytes());
    }
    let log = reader.finish();
    let step = log.summary().steps.iter().find(|step| step.pass == "C").unwrap();
    assert_eq!((log.summary().skipped.too_large, step.hidden_passes), (1, 1));
    assert_eq!(blamed(&log), ["D @f"]);
}

#[test]
fn each_style_of_banner_blames_the_same_pass() {
    let styles = [
        ["; *** IR Dump After A on f ***", "; *** IR Dump After B on f ***"],
        ["*** IR Dump Before B on f ***", "*** IR Dump Before C on f ***"],
        ["*** IR Dump Before B on f ***", "*** IR Dump After B on f ***"],
        ["*** IR Dump After A ***", "*** IR Dump After B ***"],
    ];
    for [first, second] in styles {
        let log = format!("{}{first}\n{HALF}{second}\n{WRONG_HALF}", all_passes());
        assert_eq!(blamed(&read(log)), ["B @f"]);
    }
    let scoped =
        |pass, code| format!("*** IR Dump After {pass} *** (function: f)\n{}", module(code));
    let dumps = [
        scoped("Module Verifier", HALF),
        scoped("Annotation2Metadata", HALF),
        scoped("B b (b)", WRONG_HALF),
    ];
    assert_eq!(blamed(&read(dumps.concat())), ["B b (b) @f"]);
}

#[test]
fn a_pass_is_not_blamed_for_what_may_be_the_work_of_another() {
    let (start, end) = (dump("At Start", &module(HALF)), dump("After B on f", WRONG_HALF));
    let hidden = [
        dump("After LICMPass on loop %l in function f", "\n; Preheader:\nl:\n  br label %l\n"),
        dump("After A on f filtered out", ""),
        "*** IR Pass A invalidated ***\n".to_owned(),
    ];
    for between in hidden {
        let why = doubt(&format!("{start}{between}{end}"));
        assert!(why.contains("another pass ran") && why.ends_with("-print-module-scope"), "{why}");
    }

    let others = dump("After LICMPass on loop %l in function g", "\n; Loop:\n")
        + "# *** IR Dump After Sink (sink) ***:\n# Machine code for function g: IsSSA\n";
    let log = read(format!("{start}{others}{end}"));
    assert_eq!((log.summary().skipped.loops, log.summary().skipped.machine), (1, 1));
    assert_eq!(blamed(&log), ["B @f"]);
}

#[test]
fn a_log_of_chosen_passes_blames_none_but_between_its_own_two_dumps() {
    let styles = [
        ("After A on f", "After B on f"),
        ("After B on f", "After B on f"),
        ("Before B on f", "Before C on f"),
        ("After ForceFunctionAttrsPass on f", "After B on f"),
    ];
    for (first, second) in styles {
        for scope in [str::to_owned, module] {
            let why = doubt(&(dump(first, &scope(HALF)) + &dump(second, &scope(WRONG_HALF))));
            assert!(why.contains("does not show that no other pass ran"), "{why}");
        }
    }
    let bracketed = |before, after| dump("Before B on f", before) + &dump("After B on f", after);
    assert_eq!(blamed(&read(bracketed(HALF, WRONG_HALF))), ["B @f"]);

    // An unnamed pass may have found out since that the callee does nothing.
    let caller = |call: &str| format!("define void @f() {{\n{call}  ret void\n}}\n");
    let (calling, empty) = (caller("  call void @g()\n"), caller(""));
    let context = dump("After A on [module]", &module(&format!("declare void @g()\n{calling}")));
    assert!(doubt(&(context + &bracketed(&calling, &empty))).contains("no other pass ran"));
}

#[test]
fn reading_stops_where_a_second_writer_shows() {
    let start = |id: &str, code: &str| dump("At Start", &module(code).replace("'m'", id));
    let renamed = HALF.replace("%y", "%z");
    let first = start("'a'", HALF) + &dump("After A on f", &renamed);
    let (wrong, other) = (dump("After B on f", WRONG_HALF), HALF.replace("@f", "@g"));
    let banner = "*** IR Dump At Start ***\n";
    let second = start("'b'", &other) + &dump("After C on g", &other.replace("%y", "%z"));
    let tangles = [
        wrong.replace("ashr", &format!("ashr{banner}")),
        wrong.replace("  ret", &format!("{banner}  ret")),
        wrong.replace("define i8", &format!("define i8{banner}")),
        wrong.replace("After B", &format!("After {banner}B")),
        format!("{second}{wrong}"),
        second.clone() + &dump("After B on f", &module(WRONG_HALF).replace("'m'", "'a'")),
    ];
    for tangle in tangles {
        let lines = conclusion(&format!("{first}{tangle}{wrong}"));
        assert!(lines[0].starts_with("several threads wrote"), "{tangle}{lines:?}");
        assert!(lines[0].ends_with(", after step 1, A on @f"), "{tangle}{lines:?}");
        assert_eq!(lines[1..], ["unknown"]);
    }
    // One compiler after another is no tangle.
    let log = format!("{first}{second}{}{wrong}", start("'a'", HALF));
    assert_eq!(conclusion(&log), ["differs, first at step 3, B on @f"]);
}

#[test]
fn the_conclusion_points_at_whatever_keeps_a_log_from_passing() {
    let renamed = HALF.replace("%y", "%z");
    let start = dump("At Start", &module(HALF)) + &dump("After A on f", &renamed);
    let ending = |dumps: &[(&str, &str)]| {
        let dumps = dumps.iter().map(|(banner, code)| dump(&format!("After {banner}"), code));
        conclusion(&(start.clone() + &dumps.collect::<String>()))
    };
    assert_eq!(ending(&[]), ["proved"]);
    let invalid = HALF.replace("i8 %x, 2", "i8 %y, 2");
    assert_eq!(ending(&[("B on f", &invalid)]), ["unknown, first invalid IR at step 2, B on @f"]);
    assert_eq!(
        ending(&[("B on f", "-  a diff\n"), ("C on f", HALF)]),
        ["the dump of B was not read, after step 1, A on @f", "unknown"]
    );
    assert_eq!(
        ending(&[("B on f", &HALF[..30])]),
        ["the log is cut off in the dump of B, after step 1, A on @f", "unknown"]
    );
    let doubted = [("B on (f)", WRONG_HALF), ("C on (f)", HALF), ("D on f", WRONG_HALF)];
    assert_eq!(ending(&doubted[..1]), ["unknown, first in doubt at step 2, B on @f"]);
    let guilty = ending(&doubted);
    assert_eq!(guilty, ["differs, first at step 4, D on @f"]);

    let outcomes = [(0, Outcome::Tested), (2, Outcome::Unknown), (3, Outcome::Unknown)]
        .map(|(index, outcome)| Checked { index, outcome, takes_liberty: false });
    let headline = read(planted()).summary().conclude(&outcomes).headline;
    assert_eq!((headline.text.as_str(), headline.index), ("unknown, first at", Some(2)));
}

#[test]
fn a_liberty_is_labelled_and_takes_nothing_from_a_fault() {
    let function = |code: &str| HALF.replace("sdiv i8 %x, 2", code);
    let start = dump("At Start", &module(&function("shl i8 %x, 1")));
    let liberty = start + &dump("After A on f", &function("add i8 %x, %x"));
    let check = |log: &str, flags: &[&str]| {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, log).unwrap();
        let output = irpad().arg("check").arg(file.path()).args(flags).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
    };
    let note = "note: LLVM takes a known liberty at step 1, A on @f\n";
    let (status, text) = check(&liberty, &[]);
    assert!(status == 0 && text.contains(note) && text.contains("%x = i8 undef"), "{text}");
    let (status, text) = check(&liberty, &["--disable-undef-input"]);
    assert!(status == 0 && !text.contains("liberty"), "{text}");
    let (status, text) = check(&(liberty + &dump("After B on f", &function("add i8 %x, 1"))), &[]);
    assert!(status == 1 && text.contains(note), "{text}");
    assert!(text.ends_with("verdict: differs, first at step 2, B on @f\n"), "{text}");
}

#[test]
fn a_doubted_difference_keeps_its_counterexample_on_the_command_line() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, dump("After A on f", HALF) + &dump("After B on f", WRONG_HALF)).unwrap();
    let forms = [(None, "after:  returns i8 -1"), (Some("--json"), r#""after": "returns i8 -1""#)];
    for (flag, example) in forms {
        let output = irpad().arg("check").arg(file.path()).args(flag).output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        assert!(output.status.code() == Some(3) && text.contains(example), "{text}");
    }
}

#[test]
fn an_interprocedural_step_is_never_blamed() {
    let start = dump("At Start", &module(HALF));
    for end in
        [dump("After A on (f)", WRONG_HALF), dump("After A on [module]", &module(WRONG_HALF))]
    {
        assert!(doubt(&format!("{start}{end}")).contains("interprocedural"));
    }
}

#[test]
fn specialising_an_internal_function_is_not_even_suspect() {
    let [before, after] =
        [HALF, WRONG_HALF].map(|it| module(&it.replace("define", "define internal")));
    let log = read(dump("At Start", &before) + &dump("After IPSCCPPass on [module]", &after));
    let found = log.examine(0, BUDGET).unwrap();
    assert_eq!((found.check.verdict, found.is_suspect), (Verdict::Unknown, false));
}

#[test]
fn context_comes_from_the_latest_module_and_a_guess_is_a_doubt() {
    let f = |body: &str| format!("define i8 @f(ptr %p) {{\n  {body}\n  ret i8 %v\n}}\n");
    let log = |context: &str, before: &str, after: &str| {
        let start = module(&format!("{context}\n{}", f("%v = add i8 0, 0")));
        let steps = dump("Before A on f", &f(before)) + &dump("After A on f", &f(after));
        dump("At Start", &start) + &steps
    };
    let (table, load, seven) = ("@t = constant i8 7", "%v = load i8, ptr @t", "%v = add i8 7, 0");
    assert_eq!(verdict_of_last(&log(table, load, seven)), Verdict::Proved);
    assert_eq!(verdict_of_last(&log("@t = constant i8 8", load, seven)), Verdict::Differs);
    assert!(doubt(&log("", "%v = call i8 @undeclared()", seven)).contains("types and globals"));
    // The `!0` and `#0` of a later dump are not those of the module.
    let ranged = "%v = load i8, ptr %p, !range !0";
    assert!(doubt(&log("!0 = !{i8 1, i8 2}", ranged, seven)).contains("!range"));
    let callee = "declare i8 @g()\nattributes #0 = { cold }";
    assert!(
        doubt(&log(callee, "%w = call i8 @g() #0\n  %v = add i8 7, 0", seven)).contains("call")
    );
    let [loose, strict] = [1, 4].map(|align| format!("%v = load i8, ptr @v, align {align}"));
    assert!(doubt(&log("@v = global i8 0, align 1", &loose, &strict)).contains("alignment"));
}

#[test]
fn a_callee_has_the_attributes_of_its_latest_dump() {
    let callee = |comment: &str, group: &str| {
        format!(
            "{comment}define void @g(){group} {{\n  %a = alloca i8\n  store i8 0, ptr %a\n  ret void\n}}\n"
        )
    };
    let caller = |call: &str| format!("define void @f() {{\n{call}  ret void\n}}\n");
    let start = dump("At Start", &module(&(callee("", "") + &caller("  call void @g()\n"))));
    let pure = callee("; Function Attrs: nounwind willreturn memory(none)\n", " #3");
    let (inferred, end) = (dump("After A on (g)", &pure), dump("After B on f", &caller("")));
    assert!(verdict_of_last(&format!("{start}{inferred}{end}")) >= Verdict::Tested);
    assert_eq!(verdict_of_last(&format!("{start}{end}")), Verdict::Differs);
}

#[test]
fn what_globals_aa_knows_is_no_difference() {
    let code = |leak: &str, result: &str| {
        module(&format!(
            "@v = internal global i8 0\n{leak}\ndefine void @g(ptr %p) {{\n  store i8 2, ptr %p\n  \
            ret void\n}}\ndefine i8 @f(ptr %p) {{\n  store i8 1, ptr @v\n  call void @g(ptr %p)\n  \
            %r = load i8, ptr @v\n  ret i8 {result}\n}}\n"
        ))
    };
    let log = dump("At Start", &code("", "%r")) + &dump("After GVNPass on f", &code("", "1"));
    assert_eq!(verdict_of_last(&log), Verdict::Proved);
    let [before, after] = ["%r", "1"].map(|result| code("@leak = global ptr @v", result));
    let leaked = check_against(before.as_bytes(), after.as_bytes(), &Request::default(), BUDGET);
    assert_eq!(leaked.verdict, Some(Verdict::Differs));
}

#[test]
fn a_callee_that_takes_too_long_is_tested_as_an_unknown_function() {
    let code = |operation: &str| {
        "define void @g() {\nentry:\n  br label %l\nl:\n  %i = phi i32 [0, %entry], [%j, %l]\n  \
        %j = add i32 %i, 1\n  %c = icmp eq i32 %j, 0\n  br i1 %c, label %x, label %l\nx:\n  ret void\n}\n\
        define i8 @f(i8 %x) {\n  call void @g()\n  %y = OP\n  ret i8 %y\n}\n"
            .replace("OP", operation)
    };
    let verdict = |after| {
        let (before, after) = (code("mul i8 %x, 2"), code(after));
        check_against(before.as_bytes(), after.as_bytes(), &Request::default(), BUDGET).verdict
    };
    assert!(verdict("shl i8 %x, 1") >= Some(Verdict::Tested));
    assert_eq!(verdict("shl i8 %x, 2"), Some(Verdict::Unknown));
}

#[test]
fn findings_are_counted_for_the_step_that_brings_them() {
    let fenced = HALF.replace("  ret", "  fence seq_cst\n  ret");
    let dumps = [("A", HALF), ("B", &fenced), ("C", &fenced.replace("%y", "%z"))];
    let log = read(dumps.map(|(pass, code)| dump(&format!("After {pass} on f"), code)).concat());
    assert_eq!(examined(&log).iter().map(|it| it.1.new_findings).collect::<Vec<_>>(), [1, 0]);
}

#[test]
fn files_are_ordered_by_number_and_by_stage() {
    let ordered = |names: &[&'static str]| -> Vec<&str> {
        Reader::order(names).into_iter().map(|index| names[index]).collect()
    };
    assert_eq!(ordered(&["10-b.ll", "x.txt", "9-c.ll"]), ["9-c.ll", "10-b.ll"]);
    assert_eq!(ordered(&["after.ll", "before.ll"]), ["before.ll", "after.ll"]);
    let stages =
        ["k_beforeUnification.ll", "k_afterUnification.ll", "k_optimized.ll", "k_codegen.ll"];
    assert_eq!(ordered(&[stages[1], stages[3], "k.visa.ll", stages[0], stages[2]]), stages);
}

#[test]
fn the_command_line_takes_a_log_a_series_or_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    let last_line = |command: &mut Command| {
        let output = command.current_dir(&folder).output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        (output.status.code().unwrap(), text.lines().last().unwrap_or_default().to_owned())
    };
    let check = |arguments: &[&str]| last_line(irpad().arg("check").args(arguments));
    let utf16 = [0xfeff].into_iter().chain(planted().encode_utf16().collect::<Vec<_>>());
    fs::write(folder.path().join("log"), utf16.flat_map(u16::to_le_bytes).collect::<Vec<_>>())
        .unwrap();
    let guilty = "verdict: differs, first at step 9, InstCombinePass on @brighten";
    assert_eq!(check(&["log", "--extract", "pair"]), (1, guilty.to_owned()));
    assert_eq!(check(&["pair/before.ll", "pair/after.ll"]).0, 1);
    assert_eq!(check(&["log", "--step", "8"]), (0, "verdict: proved".to_owned()));
    assert_eq!(check(&["log", "--step", "99"]).0, 2);

    for (name, code) in [("k_1_in.ll", HALF), ("k_2_a.ll", HALF), ("k_10_b.ll", WRONG_HALF)] {
        fs::write(folder.path().join(name), code).unwrap();
    }
    let guilty = (1, "verdict: differs, first at step 2, 10_b".to_owned());
    assert_eq!(check(&["."]), guilty);
    assert_eq!(check(&["k_1_in.ll", "k_2_a.ll", "k_10_b.ll"]), guilty);
}

#[test]
fn igc_dumps_are_read_as_they_are() {
    let steps = |dumps: &[(&str, &str)]| {
        let names: Vec<_> =
            dumps.iter().map(|it| format!("OCL_asm0123456789abcdef_{}.ll", it.0)).collect();
        let mut reader = Reader::new(irpad_engine::INPUT_LIMIT);
        for at in Reader::order(&names.iter().map(String::as_str).collect::<Vec<_>>()) {
            reader.add_file(&names[at], dumps[at].1.as_bytes());
        }
        let steps = reader.finish().summary().steps.clone();
        steps.into_iter().map(|it| format!("{} {}", it.pass, it.changed)).collect::<Vec<_>>()
    };
    let [old, new] = [HALF, WRONG_HALF].map(|code| format!("target triple = \"spir64\"\n{code}"));
    let stages =
        ["codegen", "AfterMSAA16bitPayload", "novel", "beforeUnification", "afterUnification"];
    assert_eq!(
        steps(&stages.map(|name| (name, &*old))),
        ["afterUnification false", "AfterMSAA16bitPayload false", "codegen false"]
    );
    let (same, blocks) =
        (format!("{HALF}Printing <null> Function\n"), "; Loop:\nbody:\n  br label %body\n");
    let passes = [
        ("0000_A", &*old),
        ("0001_Inline", &same),
        ("0002_Rotate", blocks),
        ("0003_B", &new),
        ("codegen", &new),
    ];
    assert_eq!(steps(&passes), ["0001_Inline false", "0002_Rotate + 0003_B true"]);
}

#[test]
fn data_layouts_matter_only_where_the_code_depends_on_them() {
    let verdict = |layouts: [&str; 2], body: &str| {
        let [before, after] = layouts.map(|layout| {
            format!(
                "target datalayout = \"{layout}\"\ndefine ptr @f(ptr %p) {{\n{body}\nret ptr %q\n}}"
            )
        });
        let request = irpad_engine::Request::default();
        irpad_engine::check_against(before.as_bytes(), after.as_bytes(), &request, 100_000)
            .verdict
            .unwrap()
    };
    let (load, field) =
        ("%q = load ptr, ptr %p, align 8", "%q = getelementptr {i8, i64}, ptr %p, i32 0, i32 1");
    assert_eq!(verdict(["e", "e-n8:16:32-p7:32:32"], field), Verdict::Proved);
    assert_eq!(verdict(["i64:32", "i64:64"], load), Verdict::Proved);
    assert_eq!(verdict(["i64:32", "i64:64"], field), Verdict::Unknown);
    assert_eq!(verdict(["e", "E"], load), Verdict::Unknown);
    assert_eq!(verdict(["e", "p:32:32"], load), Verdict::Unknown);
}
