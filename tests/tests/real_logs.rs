//! Logs that LLVM's own tools write.

use std::fs;
use std::path::Path;

use irpad_engine::Verdict;
use irpad_engine::log::{Log, is_log};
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
    for (flag, is_complete) in [
        ("-print-changed", true),
        ("-print-after-all", true),
        ("-print-before-all", true),
        ("-print-after=sroa,instcombine", false),
        ("-print-before=sroa,instcombine", false),
        ("-print-changed=quiet", false),
    ] {
        let test = Trial::test(format!("{flag} is known for what it leaves out"), move || {
            let log = log_of(&LLVM_22, &[flag, "-print-module-scope"]);
            let mut pairs = (0..).map_while(|step| log.pair(step));
            assert_eq!(pairs.any(|it| it.before.contains("no other pass ran")), !is_complete);
            Ok(())
        });
        trials.push(LLVM_22.needed_by(&["opt"], test));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn log_of(llvm: &Llvm, flags: &[&str]) -> Log {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("logs/pixels.ll");
    let source = fs::read_to_string(path).unwrap().replace("ptr", "i8*");
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, source.replace("i8* %sum", "i16* %sum")).unwrap();
    let mut opt = llvm.command("opt");
    opt.args(["-passes=default<O2>", "-disable-output"]).args(flags).arg(file.path());
    let output = opt.output().unwrap();
    assert!(output.status.success() && is_log(&output.stderr));
    read(&output.stderr)
}

fn raises_no_alarm(llvm: &Llvm, flags: &[&str]) {
    let log = log_of(llvm, flags);
    let steps = examined(&log);
    assert!(steps.len() >= 8 && log.summary().cut_off.is_none());
    for (step, found) in steps {
        assert!(found.check.verdict >= Verdict::Tested, "{step}: {found:#?}");
    }
}
