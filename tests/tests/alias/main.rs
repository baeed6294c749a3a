//! The answers of the alias analyses, held against the addresses that programs really access.
//! `IRPAD_SEEDS=N` runs more programs.

mod programs;

use std::collections::HashMap;

use irpad_exec::{Entry, Limits, execute};
use irpad_ir::Module;
use irpad_passes::{Care, Step, parse_pipeline};
use programs::{PROBE, Program};

const LIMITS: Limits = Limits { steps: 1_000_000, bytes: 1 << 24 };

/// Two sites, the earlier first, and what an analysis says of them.
struct Claim {
    sites: [usize; 2],
    answer: String,
}

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("IRPAD_SEEDS").map_or(200, |count| count.parse().expect("a number"))
}

fn parse(text: &str) -> Module {
    let parsed = irpad_syntax::parse(text.as_bytes(), Default::default());
    let module = parsed.module.unwrap_or_else(|| panic!("{:?}\n{text}", parsed.diagnostics));
    assert!(irpad_ir::verify(&module).iter().all(|found| !found.is_error()), "{text}");
    module
}

fn apply(module: &mut Module, pipeline: &str) -> Vec<Step> {
    let steps =
        irpad_passes::run(module, &parse_pipeline(pipeline).unwrap(), Care::AtTheEnd, &|| 0.0);
    assert!(steps.iter().all(|step| !step.failed), "{pipeline}: {}", module.print());
    steps
}

fn printed(module: &Module) -> String {
    let main = module.find_global("main").unwrap();
    let run = execute(module, main, &Entry::Function(Vec::new()), LIMITS, false);
    assert!(run.stop.is_none(), "{:?}\n{}", run.stop, module.print());
    String::from_utf8(run.stdout).unwrap()
}

/// Each access in the order of the run: its site and its address.
fn accesses(program: &Program) -> Vec<(usize, u64)> {
    let output = printed(&parse(&program.text.replace(PROBE, "")));
    let probes = output.lines().filter_map(|line| line.split_once(' '));
    probes.map(|(site, address)| (site.parse().unwrap(), address.parse().unwrap())).collect()
}

fn claims(program: &Program, analysis: &str) -> Vec<Claim> {
    let mut first_sites = HashMap::new();
    for (index, site) in program.sites.iter().enumerate() {
        let plural = if site.size == 1 { "" } else { "s" };
        let location = format!("{} ({} byte{plural})", site.pointer, site.size);
        first_sites.entry((site.function.to_owned(), location)).or_insert(index);
    }
    let mut claims = Vec::new();
    for listing in &apply(&mut parse(&program.text), &format!("print<{analysis}>"))[0].listings {
        let Some((_, function)) = listing.title.split_once(" for ") else { continue };
        let site = |location: &str| first_sites.get(&(function.into(), location.into())).copied();
        let mut answer = "";
        for line in &listing.lines {
            if let Some((heading, _)) = line.text.split_once(" alias: ") {
                answer = heading;
            } else if let Some((a, b)) = line.text.split_once(" and ")
                && let Some((a, b)) = site(a).zip(site(b))
            {
                claims.push(Claim { sites: [a.min(b), a.max(b)], answer: answer.into() });
            }
        }
    }
    claims
}

/// Checks each claim against the addresses that `earlier` picks from those of its first site so
/// far. Gives how often each answer was put to the test.
fn check(analysis: &str, earlier: fn(&[u64]) -> &[u64]) -> HashMap<String, usize> {
    let mut tested = HashMap::new();
    for seed in seeds() {
        let program = Program::new(seed);
        let mut partners = vec![Vec::new(); program.sites.len()];
        let claims = claims(&program, analysis);
        claims.iter().for_each(|claim| partners[claim.sites[1]].push(claim));
        let mut seen = vec![Vec::new(); program.sites.len()];
        for (site, address) in accesses(&program) {
            seen[site].push(address);
            for claim in &partners[site] {
                let [a, b] = claim.sites.map(|site| &program.sites[site]);
                for &first in earlier(&seen[claim.sites[0]]) {
                    for &second in earlier(&seen[site]) {
                        let overlap = first < second + b.size && second < first + a.size;
                        let holds = match claim.answer.as_str() {
                            "no" => !overlap,
                            "partial" => overlap,
                            "must" => (first, a.size) == (second, b.size),
                            _ => true,
                        };
                        assert!(
                            holds,
                            "seed {seed}: {analysis} says {} alias of {} ({}) at {first} and {} \
                             ({}) at {second} in {}\n{}",
                            claim.answer,
                            a.pointer,
                            a.size,
                            b.pointer,
                            b.size,
                            a.function,
                            program.text
                        );
                    }
                }
                *tested.entry(claim.answer.clone()).or_default() += 1;
            }
        }
    }
    println!("{analysis}: {tested:?}");
    tested
}

#[test]
fn basic_aa_holds_within_each_iteration() {
    let tested = check("basic-aa", |addresses| &addresses[addresses.len() - 1..]);
    assert!(tested["no"] > tested["may"] / 4 && tested["must"] > 0 && tested["partial"] > 0);
}

#[test]
fn dyck_aa_holds_over_the_whole_run() {
    let tested = check("dyck-aa", |addresses| addresses);
    assert!(tested["no"] > tested["may"] / 8);
}

/// The passes also ask about calls, and about accesses in different iterations.
#[test]
fn passes_that_trust_the_analyses_keep_the_output() {
    let mut changed = 0;
    for seed in seeds() {
        let text = Program::new(seed).text;
        let original = parse(&text);
        let expected = printed(&original);
        for analyses in ["basic-aa", "dyck-aa", "basic-aa;dyck-aa"] {
            let mut module = original.clone();
            let steps = apply(&mut module, &format!("gvn<{analyses}>,dse<{analyses}>"));
            changed += u64::from(steps.iter().all(|step| step.changed));
            assert_eq!(printed(&module), expected, "seed {seed}, {analyses}:\n{text}");
        }
    }
    assert!(changed > seeds().end);
}
