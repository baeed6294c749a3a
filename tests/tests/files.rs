//! Runs the `; RUN: irpad ...` lines of each `files/**/NAME.ll` and of the pass table's examples,
//! and compares what they print with `NAME.out`. The file is passed where `%s` stands, or last.
//! `BLESS=1` rewrites the `.out` files, but adds a `differs` only for a file that is marked so.
//!
//! A line that runs transforms with `opt` goes through `irpad check` too, and its verdict is recorded.
//! Where LLVM is installed, it must also accept every module that is printed.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Output, Stdio};
use std::{env, fs};

use irpad_engine::PassInfo;
use irpad_tests::llvm::{LLVM_14, LLVM_22};
use irpad_tests::{examples_folder, files_folder, ir_files, irpad};
use libtest_mimic::{Arguments, Failed, Trial};
use similar::TextDiff;

/// A file that is meant to get `differs` has a line that starts so, and gives the reason.
const DIFFERS_MARK: &str = "; DIFFERS:";
/// Small, to keep the tests quick.
const CHECK_BUDGET: &str = "--budget=2000000";
/// The flags of `opt` that `check` does not take.
const OPT_ONLY: [&str; 7] = [
    "S",
    "verify-each",
    "print-changed",
    "time-passes",
    "disable-output",
    "typed-pointers",
    "opaque-pointers",
];

fn main() {
    let named = |folder: PathBuf, prefix: &'static str| {
        ir_files(&folder).into_iter().map(move |path| {
            (format!("{prefix}{}", path.strip_prefix(&folder).unwrap().display()), path)
        })
    };
    let files = named(files_folder(), "").chain(named(examples_folder(), "examples/"));
    let trials = files.flat_map(|(name, path)| {
        let copy = path.clone();
        let accepted = Trial::test(&name, move || llvm_accepts(&copy)).with_kind("llvm");
        let accepted = LLVM_14.needed_by(&["llvm-as"], LLVM_22.needed_by(&["llvm-as"], accepted));
        [Trial::test(name, move || matches_expectation(&path)), accepted]
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

fn matches_expectation(path: &Path) -> Result<(), Failed> {
    let transcripts = runs(path).into_iter().map(|(command, output)| {
        let [stdout, stderr] =
            [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        let status = output.status.code().expect("irpad exits by itself");
        assert!(!stderr.contains("panicked"), "{stderr}");
        let verdict = verdict_line(path, &command).unwrap_or_default();
        format!("$ irpad {command}\n{stdout}{stderr}[exit {status}]\n{verdict}")
    });
    let actual = transcripts.collect::<Vec<_>>().join("\n");
    let expected_path = path.with_extension("out");
    let expected = fs::read_to_string(&expected_path).unwrap_or_default();
    if env::var_os("BLESS").is_some() {
        refuse_new_difference(path, &expected, &actual)?;
        return Ok(fs::write(expected_path, actual)?);
    }
    if actual == expected {
        return Ok(());
    }
    Err(TextDiff::from_lines(&expected, &actual).unified_diff().header("expected", "actual").into())
}

/// Blessing would otherwise record a miscompile, or a false alarm of the checker, as right.
fn refuse_new_difference(path: &Path, expected: &str, actual: &str) -> Result<(), Failed> {
    let differences = |transcript: &str| {
        transcript.matches(": differs").count() + transcript.matches(": \"differs\"").count()
    };
    let source = fs::read(path)?;
    let is_marked = String::from_utf8_lossy(&source).lines().any(|it| it.starts_with(DIFFERS_MARK));
    if is_marked || differences(actual) <= differences(expected) {
        return Ok(());
    }
    let advice = format!("if that is right, add a line '{DIFFERS_MARK} REASON' to the file");
    Err(format!("not blessed, since there is a new 'differs'; {advice}\n\n{actual}").into())
}

/// What the checker says of the passes of an `opt` command, unless they only verify.
fn verdict_line(path: &Path, command: &str) -> Option<String> {
    let mut arguments = words(command.strip_prefix("opt ")?);
    arguments.retain(|word| !OPT_ONLY.contains(&word.trim_start_matches('-')));
    let is_transform = |pass: &PassInfo| {
        !matches!(pass.group.as_str(), "Verify" | "Analyse")
            && pass.aliases.iter().chain([&pass.name]).any(|name| {
                arguments.iter().any(|word| word.starts_with('-') && word.contains(name))
            })
    };
    irpad_engine::passes().iter().chain(&irpad_engine::presets()).any(is_transform).then_some(())?;
    let output = irpad()
        .args(["check", CHECK_BUDGET])
        .args(arguments)
        .current_dir(path.parent()?)
        .output()
        .unwrap();
    let [stdout, stderr] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(!stderr.contains("panicked"), "{stderr}");
    Some(format!("[{}]\n", stdout.lines().last().unwrap_or("no verdict")))
}

fn llvm_accepts(path: &Path) -> Result<(), Failed> {
    for (_, Output { stdout, .. }) in runs(path).into_iter().filter(|run| run.0.starts_with("opt"))
    {
        let module =
            irpad_syntax::parse(&stdout, Default::default()).module.ok_or("unreadable output")?;
        let release = if module.dialect().version == 14 { &LLVM_14 } else { &LLVM_22 };
        let mut llvm = release
            .command("llvm-as")
            .arg("-disable-output")
            .stdin(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        llvm.stdin.take().unwrap().write_all(&stdout)?;
        let verdict = llvm.wait_with_output()?;
        if !verdict.status.success() {
            return Err(String::from_utf8_lossy(&verdict.stderr).into());
        }
    }
    Ok(())
}

fn runs(path: &Path) -> Vec<(String, Output)> {
    let name = path.file_name().unwrap().to_str().unwrap();
    let source = String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
    let run = |line: &str| {
        let command =
            if line.contains("%s") { line.replace("%s", name) } else { format!("{line} {name}") };
        let arguments = words(&command);
        let folder = path.parent().unwrap();
        let output = match command.contains("dot-cfg") {
            true => run_keeping_graphs(&arguments, path),
            false => irpad().args(arguments).current_dir(folder).output().unwrap(),
        };
        (command, output)
    };
    let runs: Vec<_> =
        source.lines().filter_map(|line| line.strip_prefix("; RUN: irpad ")).map(run).collect();
    assert!(!runs.is_empty(), "the file has no '; RUN: irpad' line");
    runs
}

/// Runs in a scratch folder, and adds the graphs that it wrote there to its standard error.
fn run_keeping_graphs(arguments: &[String], input: &Path) -> Output {
    let scratch = tempfile::tempdir().unwrap();
    fs::copy(input, scratch.path().join(input.file_name().unwrap())).unwrap();
    let mut output = irpad().args(arguments).current_dir(&scratch).output().unwrap();
    let mut files: Vec<_> = fs::read_dir(&scratch).unwrap().map(|it| it.unwrap().path()).collect();
    files.sort();
    for graph in files.iter().filter(|file| file.extension().is_some_and(|it| it == "dot")) {
        output.stderr.extend(fs::read(graph).unwrap());
    }
    output
}

/// Splits at spaces, other than between single quotes.
fn words(command: &str) -> Vec<String> {
    let mut is_quoted = false;
    let is_break = |character| {
        is_quoted ^= character == '\'';
        character == ' ' && !is_quoted
    };
    command
        .split(is_break)
        .filter(|word| !word.is_empty())
        .map(|word| word.replace('\'', ""))
        .collect()
}
