//! Logs that LLVM's own tools write.

use std::fs;
use std::path::Path;

use irpad_engine::Verdict;
use irpad_engine::log::is_log;
use irpad_tests::llvm::{LLVM_14, LLVM_22, Llvm};
use irpad_tests::logs::{examined, read};
use libtest_mimic::{Arguments, Trial};

fn main() {
    let mut trials = Vec::new();
    for llvm in [&*LLVM_14, &*LLVM_22] {
        for flag in ["-print-changed", "-print-after-all", "-print-before-all"] {
            for scope in ["-print-module-scope=false", "-print-module-scope"] {
                let name = format!("opt-{} {flag} {scope} raises no alarm", llvm.release);
                let test = Trial::test(name, move || {
                    raises_no_alarm(llvm, &[flag, scope]);
                    Ok(())
                });
                trials.push(llvm.needed_by(&["opt"], test));
            }
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn raises_no_alarm(llvm: &Llvm, flags: &[&str]) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("logs/pixels.ll");
    let source = fs::read_to_string(path).unwrap().replace("ptr", "i8*");
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, source.replace("i8* %sum", "i16* %sum")).unwrap();
    let mut opt = llvm.command("opt");
    opt.args(["-passes=default<O2>", "-disable-output"]).args(flags).arg(file.path());
    let output = opt.output().unwrap();
    assert!(output.status.success() && is_log(&output.stderr));
    let log = read(&output.stderr);
    let steps = examined(&log);
    assert!(steps.len() >= 8 && log.summary().cut_off.is_none());
    for (step, found) in steps {
        assert!(found.check.verdict >= Verdict::Tested, "{step}: {found:#?}");
    }
}
