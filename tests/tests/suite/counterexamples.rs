//! A counterexample as the Run form holds it, and folds that are written for every width.

use irpad_engine::export::{Tool, command_line};
use irpad_engine::link::{State, Trial};
use irpad_engine::timeline::Timeline;
use irpad_engine::{CHECK_BUDGET, Request, Verdict, check};
use irpad_tests::{files_folder, irpad};

const BUDGET: u64 = 2_000_000;

const WORLD: &str = "
@g = global i32 0
declare i32 @ask(ptr)
define i32 @src(ptr %p, ptr %q) {
  %limit = load i32, ptr @g
  %answer = call i32 @ask(ptr %p)
  %sum = add i32 %limit, %answer
  ret i32 %sum
}
define i32 @tgt(ptr %p, ptr %q) {
  %limit = load i32, ptr @g
  %answer = call i32 @ask(ptr %p)
  %is_500 = icmp eq i32 %limit, 500
  %is_7 = icmp eq i32 %answer, 7
  %both = and i1 %is_500, %is_7
  %sum = add i32 %limit, %answer
  %r = select i1 %both, i32 0, i32 %sum
  ret i32 %r
}";

fn timeline(source: &str) -> Option<Timeline> {
    Timeline::of_pipeline(source.as_bytes(), &Request::default(), &|| 0.0).1
}

fn first_trial(timeline: &Timeline) -> Trial {
    let check = timeline.checks(CHECK_BUDGET).find(|it| it.verdict == Verdict::Differs).unwrap();
    Trial::of(check.functions[0].counterexample.as_ref().unwrap(), check.width).unwrap()
}

#[test]
fn every_counterexample_of_the_file_tests_runs_again_from_its_text() {
    let mut count = 0;
    for file in std::fs::read_dir(files_folder().join("check")).unwrap() {
        let source = std::fs::read_to_string(file.unwrap().path()).unwrap();
        let is_pair = source.starts_with("; RUN") && source.contains("@tgt");
        let Some(timeline) = is_pair.then(|| timeline(&source)).flatten() else { continue };
        for function in timeline.checks(BUDGET).flat_map(|step| step.functions) {
            let Some(first) = function.counterexample.and_then(|it| it.replay) else { continue };
            let names = [&*first.before_function, &first.after_function];
            let again = timeline.replay([0, 0], names, &first.input, 2 * BUDGET).unwrap();
            for (first, again) in [(first.before, again.before), (first.after, again.after)] {
                assert_eq!((first.outcome(), first.buffers), (again.outcome(), again.buffers));
            }
            count += 1;
        }
    }
    assert!(count > 20, "only {count} counterexamples");
}

#[test]
fn the_exported_command_has_globals_and_calls() {
    let mut state = State::default();
    state.source = WORLD.into();
    state.view.trial = first_trial(&timeline(WORLD).unwrap());
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("input.ll"), WORLD).unwrap();
    let program = irpad().get_program().to_str().unwrap().to_owned();
    let line = command_line(&state, Tool::Replay(None)).replacen("irpad", &program, 1);
    let output =
        std::process::Command::new("sh").args(["-c", &line]).current_dir(&folder).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(
        text.contains("before: returns i32 507") && text.contains("after:  returns i32 0"),
        "{line}\n{text}"
    );
}

#[test]
fn an_edited_input_gets_an_error_and_no_panic() {
    let timeline = timeline(WORLD).unwrap();
    let replay = |input: &str| timeline.replay([0, 0], ["@src", "@tgt"], input, BUDGET);
    let cases = [
        ("%p = null", "no line for %q"),
        ("%p = i32 1", "line 1 of the input: expected a value of type 'ptr'"),
        ("%p = &%nothing", "there is no object %nothing"),
        ("@g = [00] at 0x10", "@g has 4 bytes, not 1"),
        ("%a = [00*99999999] at 0x10", "more than 4 MB"),
        ("%p = null\n%q = null\n%a = [00*8] at 16\n%b = [00] at 20", "%b overlaps"),
    ];
    for (input, error) in cases {
        assert!(replay(input).is_err_and(|why| why.contains(error)), "{input}");
    }
    let whole = "%p = &%a+1\n%q = null\n%a = [&%a 01/02/04 undef*7] at 0x40 read-only\n@g = [f4 01 00 00] at 16\n\
                 call 1 writes [07 of %a] at argument 1+2\ncall 1 returns i32 7\ntarget chooses i8 1\nseed 3";
    assert_eq!(replay(whole).unwrap().before.result.as_deref(), Some("i32 507"));
    let words = ["0", "-1", "<", "é", "%new1", "i1", "[", "poison", "0xffffffffffffffff", ""];
    for (at, word) in
        whole.split([' ', '\n']).map(|it| (it.as_ptr() as usize - whole.as_ptr() as usize, it))
    {
        for other in words {
            let _ = replay(&[&whole[..at], other, &whole[at + word.len()..]].concat());
        }
    }
}

#[test]
fn both_sides_take_the_arguments_of_the_source() {
    let mut request = Request::default();
    request.pipeline = "expand-large-integers,promote-integers".into();
    let source = b"define i24 @f(i128 %x) {\n  %y = trunc i128 %x to i24\n  ret i24 %y\n}";
    let timeline = Timeline::of_pipeline(source, &request, &|| 0.0).1.unwrap();
    let trial = Trial { arguments: vec!["-3".into()], ..Trial::default() };
    let lines = timeline.try_out([0, 2], &trial, BUDGET).unwrap().lines();
    assert_eq!(lines, ["before: returns i24 -3", "after:  returns i24 -3"]);
}

fn fold(source: &str, target: &str) -> String {
    let function =
        |name, body| format!("define iN @{name}(iN noundef %x) {{\n{body}\n  ret iN %r\n}}\n");
    function("src", source) + &function("tgt", target)
}

fn widths(source: &str, verdict: Verdict) -> Vec<u32> {
    let report = check(source.as_bytes(), &Request::default(), BUDGET);
    report.steps.iter().filter(|it| it.verdict == verdict).filter_map(|it| it.width).collect()
}

#[test]
fn a_fold_is_checked_at_every_width() {
    let sign = fold("  %s = ashr iN %x, N-1\n  %r = and iN %s, 1", "  %r = lshr iN %x, N-1");
    assert_eq!(widths(&sign, Verdict::Proved), Vec::from_iter(1..=64));

    let count = fold("  %r = call iN @llvm.ctpop.iN(iN -1)", "  %r = and iN N, 31");
    let wrong = widths(&count, Verdict::Differs);
    assert_eq!(wrong, Vec::from_iter(32..=64));
    let lines = check(count.as_bytes(), &Request::default(), BUDGET).lines();
    assert_eq!(lines[..2], ["i1 to i31: proved", "i32 to i64: differs"]);
    assert_eq!(first_trial(&timeline(&count).unwrap()).width, Some(32));
}

#[test]
fn a_width_at_which_the_code_is_invalid_is_left_out() {
    let narrow = "  %t = trunc iN %x to i16\n  %r = zext i16 %t to iN";
    assert_eq!(
        widths(&fold(narrow, "  %r = and iN %x, 65535"), Verdict::Proved),
        Vec::from_iter(17..=64)
    );

    let source = fold("  %r = add iN N+100, %y", "  %r = add iN %x, 0");
    let report = check(source.as_bytes(), &Request::default(), BUDGET);
    let at = report.diagnostics[0].location.unwrap();
    assert_eq!((report.verdict, &source[at.start..at.end]), (None, "%y"));
}
