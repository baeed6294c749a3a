//! The reducer, through the engine and through the command line.

use std::ops::ControlFlow;

use irpad_engine::reduce::{Condition, Event, Reduction, Refusal, Task, reduce, reduce_with};
use irpad_engine::{CHECK_BUDGET, Request, Severity, Verdict, check, check_against};
use irpad_tests::{examples_folder, files_folder, ir_files, run};

const PROGRAM: &str = r#"
source_filename = "program.c"
target triple = "x86_64-pc-linux-gnu"
%unused = type { i32, i8 }
@table = internal global [2 x i32] [i32 1, i32 2], align 16
declare void @report(i32 noundef) nounwind

define internal i32 @helper(ptr noundef %p, i32 %n) noinline {
entry:
  %small = icmp slt i32 %n, 4
  br i1 %small, label %exit, label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = atomicrmw add ptr %p, i32 %i seq_cst, !hint !0
  %next = add nsw i32 %i, %old
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %result = phi i32 [ %n, %entry ], [ %next, %loop ]
  ret i32 %result
}

define i32 @main(i32 %count) {
  %result = call i32 @helper(ptr @table, i32 %count)
  call void @report(i32 %result)
  ret i32 0
}

!list = !{!0}
!0 = !{!"note"}
"#;

/// Moving `%slot` out of the loop changes the result.
const HOISTING: &str = "
define i1 @f(ptr %out, i32 %n) {
entry:
  %twice = shl i32 %n, 1
  store i32 %twice, ptr %out
  br label %loop
loop:
  %last = phi ptr [ null, %entry ], [ %slot, %loop ]
  %slot = alloca i8
  %is_first = icmp eq ptr %last, null
  br i1 %is_first, label %loop, label %exit
exit:
  %same = icmp eq ptr %last, %slot
  ret i1 %same
}
";

/// The division becomes a shift, which is wrong. The load becomes the stored value, which is right,
/// but would look wrong if the store were cut from both.
fn version(name: &str, is_target: bool) -> String {
    let (load, half) = match is_target {
        false => ("%y = load i8, ptr %p", "sdiv i8 %y, 2"),
        true => ("%y = or i8 %x, 0", "ashr i8 %y, 1"),
    };
    format!(
        "define i8 @{name}(ptr %p, i8 %x, ptr noalias %log) {{
           store i8 7, ptr %log
           store i8 %x, ptr %p
           {load}
           %half = {half}
           ret i8 %half
         }}\n"
    )
}

fn task(pipeline: &str, condition: Condition) -> Task {
    let mut task = Task::default();
    (task.request.pipeline, task.condition) = (pipeline.to_owned(), condition);
    task
}

fn diagnostic(pipeline: &str, text: &str) -> Task {
    task(pipeline, Condition::Diagnostic(text.to_owned()))
}

fn reduced(source: &str, target: Option<&str>, task: &Task) -> Result<Reduction, Refusal> {
    reduce(
        source.as_bytes(),
        target.map(str::as_bytes),
        task,
        &mut |_, _| ControlFlow::Continue(()),
    )
}

#[test]
fn a_diagnostic_keeps_one_instruction_and_one_pass() {
    let best = reduced(PROGRAM, None, &diagnostic("dce,igc-verify,sroa", "atomicrmw")).unwrap();
    let expected = "define i32 @helper() {\nentry:\n  \
        %old = atomicrmw add ptr null, i32 0 seq_cst, align 4\n  ret i32 0\n}\n";
    assert_eq!((best.source.as_str(), best.pipeline.as_str()), (expected, "igc-verify"));
    assert_eq!((best.original_size.instructions, best.size.instructions), (12, 2));

    let mut task = diagnostic("dce,igc-verify", "atomicrmw");
    task.keep_pipeline = true;
    assert_eq!(reduced(PROGRAM, None, &task).unwrap().pipeline, "dce,igc-verify");
}

#[test]
fn a_pipeline_that_differs_is_cut_to_its_guilty_step() {
    let task = task("dce,instcombine,igc-move-static-allocas,dce", Condition::Differs);
    let best = reduced(&[PROGRAM, HOISTING].concat(), None, &task).unwrap();
    assert_eq!((best.pipeline.as_str(), best.size.instructions), ("igc-move-static-allocas", 7));
    let mut request = Request::default();
    request.pipeline = best.pipeline;
    let report = check(best.source.as_bytes(), &request, CHECK_BUDGET);
    assert_eq!(report.verdict, Some(Verdict::Differs));
}

#[test]
fn two_versions_keep_the_fault_that_they_had() {
    let task = task("", Condition::Differs);
    let [before, after] =
        [false, true].map(|is_target| PROGRAM.to_owned() + &version("f", is_target));
    let apart = reduced(&before, Some(&after), &task).unwrap();
    let one = [PROGRAM, &version("src", false), &version("tgt", true)].concat();
    let together = reduced(&one, None, &task).unwrap().source;
    for text in [apart.source + &apart.later_source.unwrap(), together] {
        let count = |part| text.matches(part).count();
        let kept = ["define", "sdiv i8 %y, 2", "ashr i8 %y, 1", "store i8 %x, ptr %p"].map(count);
        assert_eq!((kept, count("%log"), count("@")), ([2, 1, 1, 2], 0, 2), "{text}");
    }
}

#[test]
fn a_liberty_that_a_pair_allows_is_no_difference() {
    const ALLOW: &str = "; irpad-allow: the liberties that LLVM knowingly takes\n";
    let outcome = |heading: &str, task: &Task| {
        let [source, target] = ["shl i8 %x, 1", "add i8 %x, %x"]
            .map(|it| format!("{heading}define i8 @f(i8 %x) {{\n  %y = {it}\n  ret i8 %y\n}}"));
        let report =
            check_against(source.as_bytes(), target.as_bytes(), &task.request, task.budget);
        (report.verdict == Some(Verdict::Differs), reduced(&source, Some(&target), task).is_ok())
    };
    let mut task = Task::default();
    assert_eq!(outcome("", &task), (true, true));
    assert_eq!(outcome(ALLOW, &task), (false, false));
    assert_eq!(outcome(&format!("\u{feff}{ALLOW}"), &task), (false, false));
    task.request.disable_undef_input = true;
    assert_eq!(outcome("", &task), (false, false));
}

#[test]
fn a_doubt_about_a_pair_stays_with_it() {
    let doubted = |is_target| "; irpad-doubt: guessed\n".to_owned() + &version("f", is_target);
    let best = reduced(&doubted(false), Some(&doubted(true)), &Task::default()).unwrap();
    let (before, after) = (best.source.as_bytes(), best.later_source.as_ref().unwrap().as_bytes());
    let report = check_against(before, after, &Request::default(), CHECK_BUDGET);
    assert_eq!(report.verdict, Some(Verdict::Unknown));
    assert!(report.steps[0].functions[0].counterexample.is_some());
}

#[test]
fn an_input_without_the_problem_is_refused() {
    let refusal = |source, task| reduced(source, None, &task).unwrap_err();
    for (task, why) in [
        (diagnostic("igc-verify", "fence"), "no diagnostic says 'fence'"),
        (task("dce", Condition::Differs), "no step of the pipeline differs"),
        (Task::default(), "there are no passes to check, and no @src and @tgt"),
    ] {
        assert_eq!(refusal(PROGRAM, task), Refusal::NotShown(why.to_owned()));
    }
    let invalid = refusal("define i8 @f() {\n  ret i8 %x\n}", diagnostic("", "%x"));
    assert!(matches!(invalid, Refusal::Invalid(errors) if errors[0].message.contains("%x")));

    let has_comment = &mut |text: &[u8]| text.starts_with(b";");
    let watcher = &mut |_, _: &Reduction| ControlFlow::Continue(());
    let outcome = reduce_with(b"; comment\n", &Request::default(), has_comment, watcher);
    assert_eq!(outcome, Err(Refusal::OnlyAsWritten));
}

#[test]
fn a_watcher_sees_each_best_and_can_stop_at_one() {
    let mut bests = Vec::new();
    let task = diagnostic("igc-verify", "atomicrmw");
    let last = reduce(PROGRAM.as_bytes(), None, &task, &mut |event, best| {
        assert!(bests.len() < 3, "it was stopped");
        bests.extend((event == Event::Improved).then(|| best.clone()));
        if bests.len() < 3 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    assert_eq!(bests[0].size, bests[0].original_size);
    assert!(bests.is_sorted_by(|earlier, later| earlier.size > later.size));
    assert_eq!(last.unwrap(), bests[2]);
}

/// The test holds of a rare word, so that cuts are tried all around it.
#[test]
fn every_candidate_is_valid() {
    const WORDS: [&str; 12] = [
        "blockaddress",
        "catchpad",
        "landingpad",
        "callbr",
        "musttail",
        "#dbg_",
        "llvm.dbg.",
        " alias ",
        "comdat",
        "byval",
        "switch ",
        " phi ",
    ];
    let is_valid =
        |text: &[u8]| run(text, "").diagnostics.iter().all(|it| it.severity != Severity::Error);
    let paths = [ir_files(&files_folder()), ir_files(&examples_folder())].concat();
    let texts: Vec<String> =
        paths.iter().filter_map(|path| run(std::fs::read(path).unwrap(), "").output).collect();
    for word in WORDS {
        let holders: Vec<_> = texts.iter().filter(|text| text.contains(word)).take(6).collect();
        assert!(!holders.is_empty(), "no file has {word}");
        for text in holders {
            let test = &mut |candidate: &[u8]| {
                let candidate = str::from_utf8(candidate).unwrap();
                assert!(is_valid(candidate.as_bytes()), "{candidate}");
                candidate.contains(word)
            };
            let watcher = &mut |_, _: &Reduction| ControlFlow::Continue(());
            let best = reduce_with(text.as_bytes(), &Request::default(), test, watcher).unwrap();
            assert!(best.source.contains(word) && best.size.instructions <= 8, "{}", best.source);
        }
    }
}

#[cfg(unix)]
mod command_line {
    use std::fs;

    use irpad_tests::irpad;
    use tempfile::TempDir;

    use super::{PROGRAM, version};

    /// Holds `in.ll` and these files.
    fn folder(files: &[(&str, &str)]) -> TempDir {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in [("in.ll", PROGRAM)].iter().chain(files) {
            fs::write(folder.path().join(name), text).unwrap();
        }
        folder
    }

    /// The status, standard output and standard error.
    fn run(folder: &TempDir, arguments: &[&str]) -> (i32, String, String) {
        let output = irpad().args(arguments).current_dir(folder).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        (output.status.code().unwrap(), out, err)
    }

    #[test]
    fn a_program_gets_its_arguments_as_they_are() {
        let folder = folder(&[("my test", "[ \"$1\" = 'a; $b' ] && grep -q @report \"$2\"")]);
        let test = ["--test", "sh", "--test-arg", "my test", "--test-arg", "a; $b"];
        let (status, out, _) = run(&folder, &[&["reduce", "in.ll"], &test[..]].concat());
        assert_eq!((status, out.as_str()), (0, "declare void @report()\n"));
    }

    #[test]
    fn a_trimmed_pipeline_is_named_in_the_result() {
        let folder = folder(&[]);
        let arguments =
            ["reduce", "in.ll", "-dce", "-igc-verify", "-error", "atomic", "-o", "out.ll"];
        let (status, out, err) = run(&folder, &arguments);
        assert_eq!((status, out.as_str()), (0, ""));
        assert!(err.contains("instructions 12 -> 2") && err.contains("now 'igc-verify'"), "{err}");
        let result = fs::read_to_string(folder.path().join("out.ll")).unwrap();
        assert_eq!(irpad_tests::run(result, "").offered_pipeline.as_deref(), Some("igc-verify"));
    }

    #[test]
    fn two_files_or_a_log_give_two_files() {
        let [before, after] = [false, true].map(|is_target| version("f", is_target));
        let printed = [&before, &after].map(|text| irpad_tests::output(text, ""));
        let log = format!(
            "*** IR Dump Before GVNPass on f ***\n{}*** IR Dump After GVNPass on f ***\n{}",
            printed[0], printed[1]
        );
        let folder = folder(&[("a.ll", &before), ("b.ll", &after), ("log", &log)]);
        // The log does not show the data layout, and its doubt stays with the pair.
        for (inputs, verdict) in [(&["a.ll", "b.ll"][..], "differs"), (&["log"], "unknown")] {
            let arguments = [&["reduce", "--differs", "-o", "c.ll", "-o", "d.ll"], inputs].concat();
            let (status, _, err) = run(&folder, &arguments);
            assert!(status == 0 && err.contains("instructions 10 -> 8"), "{err}");
            let (_, out, _) = run(&folder, &["check", "c.ll", "d.ll"]);
            assert!(
                out.ends_with(&format!("after:  returns i8 -1\nverdict: {verdict}\n")),
                "{out}"
            );
        }
    }

    /// The program interrupts irpad on the first candidate without `@main`, and then hangs.
    #[test]
    fn an_interrupt_keeps_the_best_so_far() {
        let script = "grep -q atomicrmw \"$1\" || exit 1\ngrep -q @main \"$1\" && exit\n\
            kill -INT $PPID\nexec sleep 600";
        let folder = folder(&[("test", script)]);
        let (status, out, err) = run(&folder, &["reduce", "in.ll", "--test=sh", "--test-arg=test"]);
        assert!(status == 130 && err.contains("interrupted"), "{status}: {err}");
        assert!(out.contains("atomicrmw") && out.contains("declare i32 @main"), "{out}");
    }

    #[test]
    fn what_cannot_be_reduced_is_said_at_once() {
        let folder = folder(&[("bad.ll", "define")]);
        let cases: [(&[&str], i32, &str); 8] = [
            (&["in.ll", "--test", "false"], 1, "the test fails on it (exit status: 1)"),
            (&["in.ll", "--test", "./nothing"], 1, "cannot run ./nothing"),
            (&["in.ll", "--error", "nothing"], 1, "no diagnostic says 'nothing'"),
            (&["bad.ll", "--error", "expected"], 1, "only valid IR can be reduced"),
            (&["in.ll"], 2, "required"),
            (&["in.ll", "--differs", "--error", "x"], 2, "cannot be used with"),
            (&["in.ll", "-dce", "--test", "true"], 2, "give no passes"),
            (&["in.ll", "in.ll", "--differs", "-o", "out.ll"], 2, "twice for two versions"),
        ];
        for (arguments, expected, message) in cases {
            let (status, out, err) = run(&folder, &[&["reduce"], arguments].concat());
            assert!(status == expected && out.is_empty() && err.contains(message), "{err}");
        }
    }
}

#[test]
fn a_tile_does_not_become_a_constant() {
    let source = include_str!("../../files/verify/tiles.ll");
    let best = reduced(source, None, &diagnostic("igc-verify", "tilestored64")).unwrap().source;
    assert!(best.contains("x86_amx %") && !best.contains("x86_amx poison"), "{best}");
}

/// The instructions of a reduced pair, each side's without its indentation.
fn reduced_pair(before: &str, after: &str) -> ([Vec<String>; 2], Reduction) {
    let best = reduced(before, Some(after), &task("", Condition::Differs)).unwrap();
    let sides = [&best.source, best.later_source.as_ref().unwrap()].map(|text| {
        text.lines().filter_map(|it| it.strip_prefix("  ")).map(String::from).collect()
    });
    (sides, best)
}

#[test]
fn what_both_sides_share_is_cut() {
    for (name, faults) in [("chain", ["ashr", "lshr"]), ("unoptimised", ["4242", "4243"])] {
        let [before, after] = ["before", "after"].map(|side| {
            let path = format!("{}/inputs/{name}.{side}.ll", env!("CARGO_MANIFEST_DIR"));
            std::fs::read_to_string(path).unwrap()
        });
        let (sides, _) = reduced_pair(&before, &after);
        assert!(sides.iter().all(|side| side.len() <= 4), "{sides:?}");
        assert!(faults.iter().all(|fault| sides.concat().concat().contains(fault)), "{sides:?}");
    }
}

#[test]
fn a_right_change_does_not_take_the_place_of_the_wrong_one() {
    // The `nuw` needs the mask before it, and the `sext` is right because of the mask after it.
    let version = |add, extension, shift| {
        format!(
            "define i32 @f(i8 noundef %x, i32 noundef %y, ptr %p) {{
               %low = and i8 %x, 7
               %sum = {add} i8 %low, 1
               store i8 %sum, ptr %p
               %wide = {extension} i8 %x to i32
               %plain = xor i32 %wide, 5
               %byte = and i32 %plain, 255
               %mixed = xor i32 %y, 77
               %half = {shift} i32 %mixed, 1
               %all = add i32 %half, %byte
               ret i32 %all
             }}"
        )
    };
    let (sides, _) =
        reduced_pair(&version("add", "zext", "ashr"), &version("add nuw", "sext", "lshr"));
    let target = sides[1].join("\n");
    assert!(
        target.contains("lshr") && !target.contains("nuw") && !target.contains("sext"),
        "{target}"
    );
}

#[test]
fn a_chain_of_blocks_takes_few_candidates() {
    let chain = |count: usize| {
        let blocks = (0..count).map(|n| format!("b{n}:\n  br label %b{}\n", n + 1));
        format!(
            "define void @f() {{\n{}b{count}:\n  fence seq_cst\n  ret void\n}}",
            blocks.collect::<String>()
        )
    };
    let [few, many] = [200, 2000]
        .map(|count| reduced(&chain(count), None, &diagnostic("igc-verify", "fence")).unwrap());
    assert_eq!(many.size.instructions, 2);
    assert!(many.candidates < 2 * few.candidates, "{} and {}", few.candidates, many.candidates);
}
