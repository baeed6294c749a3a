//! Modules of one line each, which irpad and LLVM 22 must both refuse or both accept.

use std::fs;

use irpad_engine::{Request, Severity};
use irpad_tests::files_folder;
use irpad_tests::llvm::LLVM_22;

fn judge_each(list: &str, is_valid: bool) {
    let mut request = Request::default();
    request.llvm_version = Some(22);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("module.ll");
    let has_llvm = LLVM_22.optional_command("llvm-as").is_some();
    for module in fs::read_to_string(files_folder().join("verify").join(list)).unwrap().lines() {
        let report = irpad_engine::run(module.as_bytes(), &request, &|| 0.0);
        let error = report.diagnostics.iter().find(|found| found.severity == Severity::Error);
        assert_eq!(error.is_none(), is_valid, "{module}\n{error:?}");
        assert!(error.is_none_or(|error| error.location.is_some()), "{module}");
        if has_llvm {
            fs::write(&path, module).unwrap();
            let said = LLVM_22.command("llvm-as").arg(&path).output().unwrap();
            assert_eq!(said.status.success(), is_valid, "LLVM disagrees on {module}");
        }
    }
}

#[test]
fn what_llvm_refuses_is_refused() {
    judge_each("refused.txt", false);
}

#[test]
fn what_llvm_accepts_is_accepted() {
    judge_each("accepted.txt", true);
}
