//! What the tests of irpad as a whole share.

pub mod llvm;
pub mod logs;
pub mod states;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use irpad_engine::{Report, Request};

/// A command that runs the `irpad` binary, built from this checkout.
pub fn irpad() -> Command {
    static BINARY: LazyLock<PathBuf> = LazyLock::new(|| {
        // With a test among the targets the features are those of `cargo test --workspace`, so no
        // library is built twice.
        let build = escargot::CargoBuild::new().arg("--workspace").bin("irpad").test("history");
        let build =
            build.args(["--profile", if cfg!(debug_assertions) { "test" } else { "bench" }]);
        build.run().expect("irpad builds").path().to_owned()
    });
    let mut command = Command::new(&*BINARY);
    command.env("NO_COLOR", "1").env_remove("IRPAD_URL");
    command
}

pub fn files_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("files")
}

/// The examples of the pass table.
pub fn examples_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../core/passes/examples")
}

/// Every `.ll` file in a folder and below it, in sorted order.
pub fn ir_files(folder: &Path) -> Vec<PathBuf> {
    files_with_extension(folder, "ll")
}

/// Every such file in a folder and below it, in sorted order.
pub fn files_with_extension(folder: &Path, wanted: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).expect("a folder");
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.expect("an entry").path()).collect();
    paths.sort();
    let below = |path: PathBuf| match path.is_dir() {
        true => files_with_extension(&path, wanted),
        false => Vec::from_iter(path.extension().is_some_and(|e| e == wanted).then_some(path)),
    };
    paths.into_iter().flat_map(below).collect()
}

/// Runs `pipeline` on `source` in this process.
pub fn run(source: impl AsRef<[u8]>, pipeline: &str) -> Report {
    let mut request = Request::default();
    pipeline.clone_into(&mut request.pipeline);
    irpad_engine::run(source.as_ref(), &request, &|| 0.0)
}

/// The output of a run that must give one.
pub fn output(source: impl AsRef<[u8]>, pipeline: &str) -> String {
    let report = run(source, pipeline);
    report.output.unwrap_or_else(|| panic!("no output: {:#?}", &report.diagnostics[..1]))
}

/// Each pass and preset, plain and with each of its options.
pub fn pass_spellings() -> Vec<String> {
    let mut all = Vec::new();
    for pass in [irpad_engine::passes(), irpad_engine::presets()].concat() {
        let options = pass.options.iter().map(|option| option.name.replace("=N", "=64"));
        // The options of `default<O2>` only go to its passes.
        let options = options.filter(|_| !pass.name.contains('<'));
        all.extend(options.map(|option| format!("{}<{option}>", pass.name)));
        all.extend(run("", &pass.name).output.map(|_| pass.name));
    }
    all
}
