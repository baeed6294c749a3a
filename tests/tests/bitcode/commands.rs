//! Each command, given bitcode.

use std::fs;

use irpad_engine::{Pointers, Request};
use irpad_tests::irpad;
use irpad_tests::llvm::{LLVM_14, LLVM_22};
use libtest_mimic::Trial;
use tempfile::TempDir;

use crate::{assemble, piped, trial};

const GOOD: &str =
    "define i8 @f(i8 %x) {\n  %y = add i8 %x, 0\n  %z = udiv i8 9, %y\n  ret i8 %z\n}\n";
const WRONG: &str = "define i8 @f(i8 %x) {\n  ret i8 %x\n}\n";
const INVALID: &str = "define i8 @f() {\n  %x = add i8 %y, 1\n  %y = add i8 1, 1\n  ret i8 %x\n}\n";

pub fn trials() -> impl Iterator<Item = Trial> {
    [
        trial("every command takes bitcode", every_command),
        trial("diagnostics show lines of the text", diagnostics),
        LLVM_14.needed_by(&["llvm-as"], trial("a request can name another dialect", dialects)),
    ]
    .into_iter()
}

fn folder(files: &[(&str, Vec<u8>)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    folder
}

/// Checks the exit status, and that each of `parts` is printed.
fn prints(folder: &TempDir, line: &str, status: i32, parts: &[&str]) -> String {
    let run = irpad().current_dir(folder).args(line.split(' ')).output().unwrap();
    let printed = String::from_utf8([run.stdout, run.stderr].concat()).unwrap();
    let has_all = parts.iter().all(|part| printed.contains(part));
    assert!(run.status.code() == Some(status) && has_all, "{line}: {}\n{printed}", run.status);
    printed
}

fn every_command() {
    let here = &folder(&[("1.bc", assemble(&LLVM_22, GOOD)), ("2.bc", assemble(&LLVM_22, WRONG))]);
    prints(here, "opt 1.bc -passes=instcombine", 0, &["%z = udiv i8 9, %x"]);
    prints(here, "run 1.bc --trace -- 3", 0, &["1.bc:5:3: %z = i8 3"]);
    prints(here, "check 1.bc -passes=instcombine", 0, &["proved"]);
    prints(here, "check 1.bc 2.bc", 1, &["differs"]);
    prints(here, "check .", 1, &["1. 2", "differs"]);
    prints(here, "reduce 1.bc 2.bc --differs", 0, &["define i8 @"]);
    let link = prints(here, "link 1.bc", 0, &[]);
    prints(here, &format!("open {}", link.trim()), 0, &[GOOD]);
}

fn diagnostics() {
    let invalid = piped(LLVM_22.command("llvm-as").arg("-disable-verify"), INVALID.as_bytes());
    let report = irpad_tests::run(&invalid, "");
    assert!(report.output.is_none() && report.diagnostics[0].location.is_none());
    let here = &folder(&[("short.bc", invalid[..100].to_vec()), ("invalid.bc", invalid)]);
    for command in ["opt", "check -passes=dce"] {
        prints(here, &format!("{command} invalid.bc"), 1, &["invalid.bc:4:3", "%x = add i8 %y, 1"]);
        prints(here, &format!("{command} short.bc"), 1, &["short.bc: the bitcode is cut off"]);
    }
}

fn dialects() {
    let read = |bitcode: &[u8], change: fn(&mut Request)| {
        let mut request = Request::default();
        change(&mut request);
        irpad_engine::run(bitcode, &request, &|| 0.0).output.unwrap()
    };
    let typed = assemble(&LLVM_14, "declare i8* @f()");
    assert!(read(&typed, |_| ()).contains("declare i8* @f()"));
    assert!(read(&typed, |it| it.pointers = Some(Pointers::Opaque)).contains("declare ptr @f()"));
    let splat = assemble(&LLVM_22, "@g = global <2 x i8> splat (i8 1)");
    assert!(read(&splat, |_| ()).contains("splat (i8 1)"));
    assert!(read(&splat, |it| it.llvm_version = Some(16)).contains("<i8 1, i8 1>"));
}
