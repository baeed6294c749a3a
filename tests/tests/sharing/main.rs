//! Links on the command line, anonymity and exports, judged by sh and llvm-as.

mod alive2;
mod anonymous;

use std::fs;
use std::process::{Command, Output};

use irpad_engine::export::{self, Tool};
use irpad_engine::link::{self, Stamp};
use irpad_engine::{CHECK_BUDGET, Launch, check_against};
use irpad_tests::irpad;
use irpad_tests::states::{AFTER, BEFORE, pair, piped};

fn stdout(output: &Output) -> &str {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    str::from_utf8(&output.stdout).unwrap()
}

#[test]
fn a_saved_comparison_opens_in_every_form() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &[&str]| irpad().current_dir(&folder).args(arguments).output().unwrap();
    fs::write(folder.path().join("a.ll"), BEFORE).unwrap();
    fs::write(folder.path().join("b.ll"), AFTER).unwrap();
    fs::write(folder.path().join("saved"), stdout(&run(&["link", "a.ll", "b.ll"]))).unwrap();
    let open = |form| run(&["open", "saved", "--as", form]);
    assert_eq!((stdout(&open("source")), stdout(&open("after"))), (BEFORE, AFTER));
    assert_eq!(open("after").stderr, b"");
    assert_eq!(stdout(&open("command")), "irpad check before.ll after.ll\n");
    assert!(stdout(&open("report")).starts_with("**Verdict:** differs"));
    assert!(stdout(&open("alive2")).contains("define i8 @tgt("));
    assert!(stdout(&open("lit")).contains("CHECK: verdict: differs"));
    assert_eq!(run(&["link", "a.ll", "b.ll", "-passes=dce"]).status.code(), Some(2));
}

#[test]
fn opening_warns_of_a_result_that_the_author_did_not_see() {
    let mut state = piped(BEFORE, "dce");
    state.stamp = Some(Stamp { version: "0.0.9".into(), ..Stamp::of(&piped(AFTER, "dce")) });
    let opened = irpad().args(["open", &link::encode(&state)]).output().unwrap();
    assert_eq!(stdout(&opened), BEFORE);
    let said = String::from_utf8_lossy(&opened.stderr);
    assert!(said.contains("warning: the result differs") && said.contains("0.0.9"), "{said}");
}

#[test]
fn a_report_has_the_step_the_counterexample_both_versions_and_the_link() {
    let mut state = pair(&format!("; ````\n{BEFORE}"), AFTER);
    state.title = "Pass<`x`> on f".into();
    let check = check_against(&state.source, AFTER.as_bytes(), &state.request(), CHECK_BUDGET);
    let report = export::markdown_report(&state, "http://a/#v2", &check.diagnostics, &check.steps);
    let expected = format!(
        "**Step:** ``Pass<`x`> on f``\n\n**Verdict:** differs\n\nCounterexample for `@f`:\n\n\
         ```text\n%x = i8 1\nbefore: returns i8 2\nafter:  returns i8 1\n```\n\n\
         ### Before\n\n`````llvm\n; ````\n{BEFORE}`````\n\n### After\n\n```llvm\n{AFTER}```\n\n\
         ### To reproduce\n\n```sh\nirpad check before.ll after.ll\n```\n\n\
         [Open in irpad](<http://a/#v2>) (made with irpad {})\n",
        link::VERSION
    );
    assert_eq!(report, expected);
}

#[cfg(unix)]
#[test]
fn a_shell_reads_back_the_words_of_a_command_line() {
    let mut launch = Launch::default();
    launch.function = Some("@\"it's\"".into());
    launch.global_size = vec![8, 4];
    let arguments = ["<i8 1, i8 -2>", "", "$HOME `x` \\ * ! #", "~", "=a", "{a,b}", "é\n'"];
    launch.arguments = arguments.map(String::from).into();
    let line = export::command_line(&piped("", "inline<a;b>,\n~dce"), Tool::Run(&launch));
    let script = format!("irpad() {{ printf '%s|' \"$@\"; }}; {line}");
    let output = Command::new("sh").args(["-c", &script]).output().unwrap();
    let options = "run|-passes=inline<a;b>, ~dce|input.ll|--fn=@\"it's\"|--global-size=8,4|--";
    assert_eq!(stdout(&output), format!("{options}|{}|", arguments.join("|")));
}

#[test]
fn there_is_no_lit_test_of_a_pipeline_that_does_not_exist() {
    assert!(export::lit_test(&piped(BEFORE, "nothing")).unwrap_err().contains("'nothing'"));
}
