//! Bitcode as input. LLVM makes the files as the tests run, and judges what irpad reads in them.

mod commands;
mod crafted;
mod damage;

use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use irpad_engine::disassemble;
use irpad_tests::llvm::{LLVM_14, LLVM_22, Llvm};
use irpad_tests::{ir_files, output};
use libtest_mimic::{Arguments, Trial};

const TOOLS: &[&str] = &["llvm-as", "llvm-dis"];

fn main() {
    let mut trials = crafted::trials();
    for llvm in [&*LLVM_14, &*LLVM_22] {
        for path in samples(llvm) {
            let name =
                format!("LLVM {} agrees on {}", llvm.release, path.file_name().unwrap().display());
            let test = move || agrees(llvm, &assemble(llvm, fs::read(path).unwrap()));
            trials.push(llvm.needed_by(TOOLS, trial(name, test)));
        }
        trials.extend(damage::trials(llvm).map(|test| llvm.needed_by(TOOLS, test)));
    }
    for (file, flags) in [
        ("catch.cpp", "-O2 -g"),
        ("library.c", "-O0 -g -fdebug-macro"),
        ("builtins.cl", "-O2 -target spir64 -cl-std=CL2.0"),
    ] {
        let test = trial(format!("LLVM agrees on clang {flags} {file}"), move || {
            let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("programs").join(file);
            agrees(
                &LLVM_22,
                &compile(&flags.split(' ').chain(path.to_str()).collect::<Vec<_>>(), ""),
            )
        });
        trials.push(LLVM_22.needed_by(&["clang", "llvm-as", "llvm-dis"], test));
    }
    trials.push(
        LLVM_22.needed_by(&["clang", "llvm-as", "llvm-dis"], trial("Apple's wrapper", wrapped)),
    );
    trials.extend(commands::trials().map(|test| LLVM_22.needed_by(TOOLS, test)));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn trial(name: impl Into<String>, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, || {
        test();
        Ok(())
    })
}

/// Between them they have every kind of record that this release writes for IR.
fn samples(llvm: &Llvm) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("bitcode");
    ir_files(&folder.join(llvm.release.to_string()))
}

fn agrees(llvm: &Llvm, bitcode: &[u8]) {
    let as_llvm_reads = |text: &[u8]| {
        let text = piped(&mut llvm.command("llvm-dis"), &assemble(llvm, text));
        let lines = str::from_utf8(&text).unwrap().lines();
        let code = lines.map(|line| line.split("; preds").next().unwrap().to_owned());
        code.filter(|line| !line.starts_with("source_filename")).collect::<Vec<_>>()
    };
    let ours = output(bitcode, "");
    assert_eq!(disassemble(bitcode).as_ref(), Ok(&ours));
    let wanted = as_llvm_reads(&piped(&mut llvm.command("llvm-dis"), bitcode));
    for text in [&ours, &output(&ours, "")] {
        let got = as_llvm_reads(text.as_bytes());
        wanted.iter().zip(&got).for_each(|(wanted, got)| assert_eq!(got, wanted));
        assert_eq!(got.len(), wanted.len());
    }
}

fn wrapped() {
    let bitcode =
        compile(&["-g", "-target", "arm64-apple-macos", "-xc", "-"], "int f(void) { return 1; }");
    assert_eq!(bitcode[..4], 0x0b17c0de_u32.to_le_bytes());
    agrees(&LLVM_22, &bitcode);
    let error = disassemble(&bitcode[..bitcode.len() / 2]).unwrap_err();
    assert_eq!(error, "the bitcode is cut off: it is shorter than its wrapper says");
}

fn assemble(llvm: &Llvm, text: impl AsRef<[u8]>) -> Vec<u8> {
    piped(&mut llvm.command("llvm-as"), text.as_ref())
}

fn compile(arguments: &[&str], input: &str) -> Vec<u8> {
    let mut clang = LLVM_22.command("clang");
    piped(clang.args(["-c", "-emit-llvm", "-w", "-o", "-"]).args(arguments), input.as_bytes())
}

/// A warning fails too, since LLVM only warns of debug info that it drops.
fn piped(command: &mut Command, input: &[u8]) -> Vec<u8> {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input).and_then(|()| file.rewind()).unwrap();
    let Output { status, stdout, stderr } = command.stdin(file).output().unwrap();
    assert!(status.success() && stderr.is_empty(), "{}", String::from_utf8_lossy(&stderr));
    stdout
}
