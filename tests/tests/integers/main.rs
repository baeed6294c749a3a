//! Property tests of `expand-large-integers` and `promote-integers`: a random operation, width,
//! pipeline, data layout and pointer dialect, run before and after on edge and random operands.
//!
//! `SEED=n` starts from another seed, and `CASES=n` tries more.

mod evaluate;
mod kernels;
mod numbers;

use std::env;

use fastrand::Rng;
use irpad_ir::{Module, Severity};
use irpad_passes::{Care, Step, parse_pipeline, run};
use num_bigint::BigUint;

use evaluate::{Byte, Machine};
use kernels::Kernel;

const OPERANDS_PER_KERNEL: usize = 6;

/// Each pipeline, with the widest integer that it may leave and whether it leaves odd widths.
const PIPELINES: [(&str, u32, bool); 4] = [
    ("expand-large-integers", 64, true),
    ("expand-large-integers<chunk=32>", 32, true),
    ("expand-large-integers,promote-integers", 64, false),
    ("expand-large-integers<chunk=32>,promote-integers", 32, false),
];

#[test]
fn legalised_kernels_compute_the_same() {
    let setting = |name, default| env::var(name).map_or(default, |text| text.parse().unwrap());
    let (first, cases, mut idle) = (setting("SEED", 0), setting("CASES", 1000), 0);
    for seed in first..first + cases {
        let mut rng = Rng::with_seed(seed);
        let width = match rng.u8(..8) {
            0 => rng.u32(2..=16),
            1 | 2 => rng.u32(17..=64),
            3 => 64 * rng.u32(1..=4),
            4 => 8 * rng.u32(5..=32),
            _ => rng.u32(65..=260),
        };
        idle += u64::from(!check(seed, &Kernel::random(&mut rng, width), &mut rng));
    }
    assert!(idle <= 1 + cases / 25, "{idle} kernels never gave a defined result");
}

#[test]
fn the_widest_integers_compute_the_same() {
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let width = [4096, 4095, 1088][seed as usize % 3];
        let operation = ["add", "lshr", "shl", "mul"][seed as usize % 4];
        assert!(check(seed, &Kernel::binary(&mut rng, width, operation), &mut rng));
    }
}

#[test]
fn a_module_of_legal_integers_is_untouched() {
    let mut module = parse("define i32 @f(i32 %x) {\n%y = add i32 %x, 0\nret i32 %y\n}");
    for (pipeline, ..) in PIPELINES {
        assert!(transform(&mut module, pipeline).iter().all(|step| !step.changed), "{pipeline}");
    }
}

/// The file tests hold the cases in which something must be kept.
#[test]
fn a_second_run_changes_no_file_test() {
    let folders = ["expand-large-integers", "promote-integers"];
    let folders = folders.map(|name| irpad_tests::files_folder().join(name));
    for path in folders.iter().flat_map(|folder| irpad_tests::ir_files(folder)) {
        let source = parse(&std::fs::read_to_string(&path).unwrap());
        for pass in [PIPELINES[0].0, PIPELINES[1].0, "promote-integers"] {
            let mut module = source.clone();
            transform(&mut module, pass);
            for mut again in [parse(&module.print()), module] {
                assert!(!transform(&mut again, pass)[0].changed, "{pass} on {}", path.display());
            }
        }
    }
}

/// Says whether any run had a result that was not poison, and so showed something.
fn check(seed: u64, kernel: &Kernel, rng: &mut Rng) -> bool {
    let (pipeline, widest, leaves_odd) = PIPELINES[rng.usize(..PIPELINES.len())];
    let before = parse(&kernel.text);
    let mut after = before.clone();
    let steps = transform(&mut after, pipeline);
    let output = after.print();
    let case = format!("SEED={seed}, {pipeline}\n{}\n{output}", kernel.text);

    let mut diagnostics = steps.iter().flat_map(|step| &step.diagnostics);
    assert!(diagnostics.all(|found| found.severity == Severity::Remark), "a warning: {case}");
    for width in integer_widths(&output) {
        let is_odd = ![1, 8, 16, 32, 64].contains(&width);
        assert!(width <= widest && (leaves_odd || !is_odd), "i{width} is left: {case}");
    }
    let blocks =
        |module: &Module| module.body(module.find_global("f").unwrap()).unwrap().blocks().count();
    assert_eq!(blocks(&before), blocks(&after), "blocks were added: {case}");
    assert!(
        transform(&mut after, pipeline).iter().all(|step| !step.changed),
        "changed twice: {case}"
    );
    if transform(&mut before.clone(), "igc-verify")[0].diagnostics.is_empty() {
        assert_eq!(transform(&mut after, "igc-verify")[0].diagnostics, [], "{case}");
    }

    let mut showed = false;
    for _ in 0..OPERANDS_PER_KERNEL {
        let [a, b] = operands(rng, kernel, before.data_layout().big_endian);
        let buffers = [a, b, vec![Byte::Known(0xAA); kernel.bytes()]];
        let Some(wanted) = Machine::run(&before, &buffers) else { continue };
        let got = Machine::run(&after, &buffers);
        let got = got.unwrap_or_else(|| panic!("undefined behaviour on {buffers:?}: {case}"));
        let refines =
            wanted.iter().zip(&got).all(|(wanted, got)| *wanted == Byte::Poison || wanted == got);
        assert!(refines, "on {buffers:?}\nwanted {wanted:?}\ngot {got:?}\n{case}");
        showed |= wanted[2 * kernel.bytes()..].iter().any(|&byte| byte != Byte::Poison);
    }
    showed
}

/// The bytes of two operands. Lanes favour runs of equal bits, where carries and roundings turn.
fn operands(rng: &mut Rng, kernel: &Kernel, big_endian: bool) -> [Vec<Byte>; 2] {
    let width = kernel.width;
    let lane = |rng: &mut Rng| {
        let ones = |count: u32| numbers::power(count) - 1_u8;
        let edge = |rng: &mut Rng| match rng.u8(..4) {
            0 => width - rng.u32(..2),
            1 => (32 * rng.u32(..=width / 32)).saturating_sub(rng.u32(..2)),
            _ => rng.u32(..=width),
        };
        let noise = BigUint::new((0..width.div_ceil(32)).map(|_| rng.u32(..)).collect());
        let start = if rng.u8(..3) == 0 { noise & ones(edge(rng)) } else { BigUint::ZERO };
        (0..rng.u8(..5)).fold(start, |value, _| value ^ ones(edge(rng)))
    };
    let a: Vec<BigUint> = (0..kernel.lanes).map(|_| lane(rng)).collect();
    let b =
        a.iter().map(|a| if rng.u8(..4) == 0 { a ^ (lane(rng) >> (width / 2)) } else { lane(rng) });
    [b.collect(), a].map(|lanes: Vec<BigUint>| {
        let whole = lanes.iter().fold(BigUint::ZERO, |whole, lane| whole << width | lane);
        let mut bytes = whole.to_bytes_le();
        bytes.resize(kernel.bytes(), 0);
        if big_endian {
            bytes.reverse();
        }
        let is_poison = rng.u8(..25) == 0;
        bytes
            .into_iter()
            .map(|byte| if is_poison { Byte::Poison } else { Byte::Known(byte) })
            .collect()
    })
}

fn integer_widths(text: &str) -> impl Iterator<Item = u32> {
    text.split(|c| " ,()<>[]{}*\n".contains(c))
        .filter_map(|word| word.strip_prefix('i')?.parse().ok())
}

fn parse(text: &str) -> Module {
    let parsed = irpad_syntax::parse(text.as_bytes(), irpad_syntax::Options::default());
    assert!(
        !parsed.diagnostics.iter().any(|found| found.is_error()),
        "{:?}\n{text}",
        parsed.diagnostics
    );
    parsed.module.unwrap()
}

fn transform(module: &mut Module, pipeline: &str) -> Vec<Step> {
    let steps = run(module, &parse_pipeline(pipeline).unwrap(), Care::EachStep, &|| 0.0);
    if let Some(step) = steps.iter().find(|step| step.failed) {
        panic!("{pipeline}: {:?}\n{}", step.diagnostics, module.print());
    }
    steps
}
