//! Seeded properties of reading and printing, on the project's own files and on mutations of them.

use std::fs;
use std::panic::catch_unwind;

use irpad_engine::{Request, Severity};
use irpad_tests::{files_folder, ir_files, output, pass_spellings, run};

const MUTANTS: u64 = 4000;

fn sources() -> Vec<Vec<u8>> {
    ir_files(&files_folder()).iter().map(|path| fs::read(path).unwrap()).collect()
}

/// Words stay whole for the most part, so that many mutants get past the parser.
fn mutate(rng: &mut fastrand::Rng, sources: &[Vec<u8>]) -> Vec<u8> {
    let separators: &[u8] = if rng.bool() { b"\n" } else { b" \n,()" };
    let pieces = |source: &[u8]| {
        source.split_inclusive(|byte| separators.contains(byte)).map(<[u8]>::to_vec).collect()
    };
    let mut mutant: Vec<Vec<u8>> = pieces(&sources[rng.usize(..sources.len())]);
    let donor: Vec<Vec<u8>> = pieces(&sources[rng.usize(..sources.len())]);
    for _ in 0..rng.usize(1..4) {
        let (here, there) = (rng.usize(..mutant.len()), rng.usize(..mutant.len()));
        match rng.u8(..6) {
            0 => mutant[here].clear(),
            1 => mutant.swap(here, there),
            2 => mutant[here] = mutant[there].clone(),
            3 => mutant[here] = donor[rng.usize(..donor.len())].clone(),
            4 => mutant[here].insert(0, rng.u8(..)),
            _ => mutant.truncate(here + 1),
        }
    }
    mutant.concat()
}

#[test]
fn printing_then_reading_is_the_identity() {
    let printed: Vec<String> =
        sources().iter().filter_map(|source| run(source, "").output).collect();
    assert!(printed.len() > 10);
    for text in printed {
        assert_eq!(output(&text, ""), text);
    }
}

#[test]
fn a_mutant_is_refused_with_a_position_or_survives_any_pass() {
    let (sources, passes) = (sources(), pass_spellings());
    let mut accepted = 0;
    for seed in 0..MUTANTS {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mutant = mutate(&mut rng, &sources);
        let mut request = Request::default();
        request.fragment = rng.bool();
        request.pipeline.clone_from(&passes[rng.usize(..passes.len())]);
        let context = format!("seed {seed}, {request:?}:\n{}", String::from_utf8_lossy(&mutant));

        let report =
            catch_unwind(|| irpad_engine::run(&mutant, &request, &|| 0.0)).expect(&context);
        assert!(
            report.steps.iter().all(|step| !step.failed),
            "{context}\n{:?}",
            report.diagnostics
        );
        if let Some(printed) = report.output {
            accepted += 1;
            assert_eq!(run(&printed, "").output.as_ref(), Some(&printed), "{context}");
        } else {
            let error = report.diagnostics.iter().find(|found| found.severity == Severity::Error);
            assert!(
                error.and_then(|error| error.location).is_some_and(|at| at.end <= mutant.len()),
                "{context}"
            );
        }
    }
    assert!(accepted > MUTANTS / 50, "only {accepted} mutants were valid");
}
