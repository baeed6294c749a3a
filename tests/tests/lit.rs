//! Exported tests, judged by lit and FileCheck.

use std::fs;
use std::path::Path;

use irpad_engine::export::lit_test;
use irpad_engine::{passes, presets};
use irpad_tests::irpad;
use irpad_tests::llvm::LLVM_22;
use irpad_tests::states::{AFTER, BEFORE, pair, piped};
use libtest_mimic::{Arguments, Failed, Trial};

const AWKWARD: &str = r#"; RUN: false
; CHECK: not there
@a = constant [8 x i8] c"{{x}}[[y"
@b = constant [21 x i8] c"RUN: false CHECKS: no"
@c = constant [16 x i8] c"XFAIL: *  COM: %"

define i8 @"{{f}}"(i8 %x) {
CHECK:
  %"[[dead]]" = add i8 %x, 1
  br label %RUN
RUN:
  ret i8 %x
}
"#;

fn main() {
    let test = Trial::test("lit passes each test and fails one whose input is changed", run_lit);
    let test = LLVM_22.needed_by(&["lit", "FileCheck"], test);
    libtest_mimic::run(&Arguments::from_args(), vec![test]).exit();
}

fn run_lit() -> Result<(), Failed> {
    let mut lit = LLVM_22.command("lit");
    let fence = "define void @f() {\n  fence seq_cst\n  ret void\n}\n";
    let roles = BEFORE.replace("@f", "@src") + &AFTER.replace("@f", "@tgt");
    let mut fragment = piped("define void @f() #0 {\n  call void @g()\n  ret void\n}", "dce");
    fragment.fragment = true;
    let mut states = vec![
        piped(AWKWARD, "dce,~gvn"),
        piped(fence, "igc-verify<strict>"),
        piped(b"; RUN: false \xff\ndefine [[ CHECK: {{", "dce"),
        piped("", ""),
        piped(roles, ""),
        pair(BEFORE, AFTER),
        pair(&format!("; irpad-doubt: a guess\n{BEFORE}"), AFTER),
        pair(AWKWARD, AWKWARD),
        fragment,
    ];
    let examples = [passes(), presets()].concat().into_iter().flat_map(|pass| pass.examples);
    states.extend(examples.map(|example| piped(example.source, &example.pipeline)));

    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    for (index, state) in states.iter().enumerate() {
        write(&format!("{index}.ll"), &lit_test(state).unwrap());
    }
    let changed = lit_test(&states[0]).unwrap().replace("\n  ret i8 %x", "\n  ret i8 0");
    write("changed.ll", &format!("; XFAIL: *\n{changed}"));
    let [ours, theirs] =
        [&irpad(), &lit].map(|tool| Path::new(tool.get_program()).parent().unwrap().to_owned());
    let configuration = format!(
        "import lit.formats\nconfig.name = 'export'\nconfig.suffixes = ['.ll']\n\
         config.test_format = lit.formats.ShTest()\n\
         config.environment['PATH'] = ':'.join([{ours:?}, {theirs:?}])\n"
    );
    write("lit.cfg", &configuration);
    let output = lit.args(["-sv", "-j1"]).arg(folder.path()).output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{said}{}", String::from_utf8_lossy(&output.stderr));
    assert!(said.contains(&format!("Total Discovered Tests: {}", states.len() + 1)), "{said}");
    Ok(())
}
