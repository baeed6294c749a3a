//! Runs the `; RUN: irpad ...` lines of each `files/**/NAME.ll`, and compares what they print with
//! `NAME.out`. The file is passed where `%s` stands, or last. `BLESS=1` rewrites the `.out` files.

use std::path::Path;
use std::{env, fs};

use irpad_tests::{files_folder, ir_files, irpad};
use libtest_mimic::{Arguments, Failed, Trial};
use similar::TextDiff;

fn main() {
    let trials = ir_files(&files_folder()).into_iter().map(|path| {
        let name = path.strip_prefix(files_folder()).unwrap().display().to_string();
        Trial::test(name, move || check(&path))
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

fn check(path: &Path) -> Result<(), Failed> {
    let source = String::from_utf8_lossy(&fs::read(path)?).into_owned();
    let commands = source.lines().filter_map(|line| line.strip_prefix("; RUN: irpad "));
    let actual = commands.map(|command| transcript(path, command)).collect::<Vec<_>>().join("\n");
    if actual.is_empty() {
        return Err("the file has no '; RUN: irpad' line".into());
    }
    let expected_path = path.with_extension("out");
    if env::var_os("BLESS").is_some() {
        return Ok(fs::write(expected_path, actual)?);
    }
    let expected = fs::read_to_string(expected_path).unwrap_or_default();
    if actual == expected {
        return Ok(());
    }
    Err(TextDiff::from_lines(&expected, &actual).unified_diff().header("expected", "actual").into())
}

fn transcript(path: &Path, command: &str) -> String {
    let name = path.file_name().unwrap().to_str().unwrap();
    let command = if command.contains("%s") {
        command.replace("%s", name)
    } else {
        format!("{command} {name}")
    };
    let arguments = command.split_whitespace().map(|argument| argument.replace('\'', ""));
    let output = irpad().args(arguments).current_dir(path.parent().unwrap()).output().unwrap();
    let [stdout, stderr] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    let status = output.status.code().expect("irpad exits by itself");
    assert!(!stderr.contains("panicked"), "{stderr}");
    format!("$ irpad {command}\n{stdout}{stderr}[exit {status}]\n")
}
