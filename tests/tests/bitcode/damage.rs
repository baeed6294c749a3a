//! Real bitcode, cut off or with bits changed.

use std::fs;
use std::panic::catch_unwind;

use irpad_engine::disassemble;
use irpad_tests::llvm::Llvm;
use irpad_tests::run;
use libtest_mimic::Trial;

use crate::{assemble, samples, trial};

const MUTANTS: u64 = 3000;
const MAGIC_LENGTH: usize = 4;

pub fn trials(llvm: &'static Llvm) -> impl Iterator<Item = Trial> {
    let name = |what| format!("LLVM {}'s bitcode {what}", llvm.release);
    let files = move || samples(llvm).into_iter().map(|it| assemble(llvm, fs::read(it).unwrap()));
    [
        trial(name("says that it is cut off"), move || files().for_each(|it| is_cut_off(&it))),
        trial(name("survives mutation"), move || survives(&files().collect::<Vec<_>>())),
    ]
    .into_iter()
}

fn is_cut_off(bitcode: &[u8]) {
    for length in MAGIC_LENGTH..bitcode.len() {
        let error = disassemble(&bitcode[..length]).unwrap_err();
        assert!(error.starts_with("the bitcode is cut off: "), "at {length}: {error}");
    }
}

/// A mutant is refused, or else is printed as text that irpad reads.
fn survives(files: &[Vec<u8>]) {
    let (mut refused, mut accepted) = (0, 0);
    for seed in 0..MUTANTS {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mutant = mutate(files[rng.usize(..files.len())].clone(), &mut rng);
        let outcome = catch_unwind(|| (disassemble(&mutant), run(&mutant, "")));
        match outcome.unwrap_or_else(|_| panic!("seed {seed}")) {
            (Err(error), report) => {
                assert!(error.contains("bitcode") && report.output.is_none(), "seed {seed}");
                refused += 1;
            }
            (Ok(text), report) if report.output.is_some() => {
                let again = run(&text, "");
                assert!(again.output.is_some(), "seed {seed}: {:?}", again.diagnostics);
                accepted += 1;
            }
            (Ok(_), report) => assert!(!report.diagnostics.is_empty(), "seed {seed}"),
        }
    }
    assert!(refused > MUTANTS / 10 && accepted > MUTANTS / 10, "{refused} and {accepted}");
}

fn mutate(mut file: Vec<u8>, rng: &mut fastrand::Rng) -> Vec<u8> {
    for _ in 0..rng.usize(1..3) {
        let [here, there] = [(); 2].map(|()| rng.usize(MAGIC_LENGTH..file.len() - 8));
        match rng.u8(..8) {
            0 => file[here] = rng.u8(..),
            1 => file[here..][..rng.usize(..8)].fill(if rng.bool() { 0 } else { 0xff }),
            2 => file.copy_within(there..there + 4, here),
            _ => file[here] ^= 1 << rng.u8(..8),
        }
    }
    file
}
