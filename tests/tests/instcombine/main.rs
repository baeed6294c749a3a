//! Holds each rule of `instcombine` to the prover.
//!
//! A rule's cases are random instances of its pattern, and the functions in `files/instcombine`
//! whose names start with its own. `IRPAD_INSTANCES` asks for more instances of each pattern.

mod instances;

use std::collections::BTreeSet;
use std::fs;

use irpad_exec::{Descent, Proof, Verdict, check_modules, prove};
use irpad_ir::Module;
use irpad_tests::{files_folder, ir_files, run};

const BUDGET: u64 = 2_000_000;
/// An instance that takes longer makes way for another.
const INSTANCE_BUDGET: u64 = 100_000;
/// How many instances of a pattern may be tried for each that the rule applies to.
const TRIES: usize = 50;

/// The rules whose proofs are beyond the budget. The interpreter tests them.
const ONLY_TESTED: [&str; 2] = ["fmul_by_minus_one", "fpext_twice"];
/// Fast-math lets this one round differently, so only its expected output holds it.
const INEXACT: &str = "log2_of_half";

/// The prover knows neither the C library nor where objects lie. The checker must find no difference,
/// and `files/instcombine/library-runs.ll` runs a program before and after these.
fn is_beyond_the_prover(rule: &str) -> bool {
    rule.starts_with("library_")
        || ["allocation_never_read", "alloca_only_compared"].contains(&rule)
}

struct Outcome {
    source: String,
    output: String,
    /// Each rule that was applied, with the line of the source that it was applied to.
    applied: Vec<(String, usize)>,
}

fn parsed(text: &str) -> Module {
    irpad_syntax::parse(text.as_bytes(), Default::default()).module.expect("a module")
}

fn combine(source: &str) -> Outcome {
    let report = run(source, "instcombine<remarks>");
    let applied = report.diagnostics.iter().map(|found| {
        let rule = found.message.strip_prefix("applied ");
        let rule = rule.unwrap_or_else(|| panic!("{}\n{source}", found.message));
        (rule.to_owned(), found.location.as_ref().map_or(0, |location| location.line))
    });
    let applied = applied.collect();
    let output = report.output.expect("an output");
    Outcome { source: source.to_owned(), output, applied }
}

impl Outcome {
    fn proof(&self, function: &str, budget: u64) -> Proof {
        let find = |module: &Module| module.find_global(function).expect("the function");
        let (before, after) = (parsed(&self.source), parsed(&self.output));
        prove((&before, find(&before)), (&after, find(&after)), budget)
    }
}

/// The name and the pattern of each rule.
fn rules() -> Vec<(String, String)> {
    let report = run("", "instcombine<rules>");
    let lines = report.steps[0].listings[0].lines.iter();
    let split = |text: &str| text.split_once(": ").map(|(a, b)| (a.to_owned(), b.to_owned()));
    lines.map(|line| split(&line.text).expect("a name and a pattern")).collect()
}

/// The rules that a function in a file is named after, is changed by, and is right with.
fn rules_with_written_cases(faults: &mut Vec<String>) -> BTreeSet<String> {
    let mut covered = BTreeSet::new();
    for path in ir_files(&files_folder().join("instcombine/rules")) {
        let source = fs::read_to_string(path).expect("a file");
        let outcome = combine(&source);
        let lines: Vec<&str> = source.lines().collect();
        for (rule, line) in &outcome.applied {
            let head = lines[..*line].iter().rfind(|line| line.starts_with("define"));
            let function = head.and_then(|head| head.split(['@', '(']).nth(1)).expect("a name");
            if function.split('.').next() != Some(rule) {
                continue;
            }
            if ONLY_TESTED.contains(&rule.as_str()) || is_beyond_the_prover(rule) {
                let (before, after) = (parsed(&source), parsed(&outcome.output));
                let verdicts = check_modules(&before, &after, Descent::Step, INSTANCE_BUDGET);
                let check = verdicts.iter().find(|check| check.name[1..] == *function);
                let verdict = &check.expect("a verdict").verdict;
                let is_excused =
                    is_beyond_the_prover(rule) && !matches!(verdict, Verdict::Differs(_));
                if !matches!(verdict, Verdict::Tested { .. }) && !is_excused {
                    faults.push(format!("{function}: {verdict:?}"));
                }
            } else if *rule != INEXACT && outcome.proof(function, BUDGET) != Proof::Proved {
                faults.push(format!("{function}: {:?}", outcome.proof(function, BUDGET)));
            }
            covered.insert(rule.clone());
        }
    }
    covered
}

/// How many instances of `pattern` the rule applies to and is proved on.
fn proved_instances(rule: &str, pattern: &str, wanted: usize, faults: &mut Vec<String>) -> usize {
    let (mut random, mut proved) = (fastrand::Rng::with_seed(wanted as u64), 0);
    let attempts = if pattern == "_" { 0 } else { 20 * TRIES * wanted };
    let sources = (0..attempts).filter_map(|_| instances::of(pattern, &mut random));
    for source in sources.take(TRIES * wanted) {
        let outcome = combine(&source);
        if !outcome.applied.iter().any(|(applied, _)| applied == rule) {
            continue;
        }
        match outcome.proof("f", INSTANCE_BUDGET) {
            Proof::Proved => proved += 1,
            Proof::Unknown(_) => {}
            _ => {
                faults.push(format!("{:?}\n{source}\n{}", outcome.applied, outcome.output));
                break;
            }
        }
        if proved == wanted {
            break;
        }
    }
    proved
}

#[test]
fn every_rule_is_applied_and_proved() {
    let wanted = std::env::var("IRPAD_INSTANCES").map_or(8, |n| n.parse().expect("a number"));
    let mut faults = Vec::new();
    let written = rules_with_written_cases(&mut faults);
    for (rule, pattern) in rules() {
        let proved = proved_instances(&rule, &pattern, wanted, &mut faults);
        if proved == 0 && !written.contains(&rule) {
            faults.push(format!("{rule} has no case"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
