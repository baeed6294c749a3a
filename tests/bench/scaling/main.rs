//! Runs each pass on large inputs of several shapes, and on ones a tenth of their size. It fails if
//! time or memory grows much faster than the input. Arguments choose the passes.

mod shapes;

use std::process::ExitCode;

use cpu_time::ThreadTime;
use irpad_ir::Module;
use irpad_passes::{Care, Invocation, PASSES, parse_pipeline};
use mimalloc::MiMalloc;
use peakmem_alloc::{PeakMemAlloc, PeakMemAllocTrait};
use shapes::SHAPES;

/// The command line's allocator, with a count of its bytes.
#[global_allocator]
static HEAP: PeakMemAlloc<MiMalloc> = PeakMemAlloc::new(MiMalloc);

/// Ten times the input may take so many times the time and the memory.
const MAX_GROWTH: f64 = 13.0;
/// Shorter times say more of the machine than of the pass.
const LEAST_MILLISECONDS: f64 = 2.0;
const RUNS: usize = 5;

fn main() -> ExitCode {
    let chosen: Vec<String> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let texts = SHAPES.map(|(_, make)| [1, 10].map(make));
    println!("| pass | {} |\n|---{}|", SHAPES.map(|it| it.0).join(" | "), "|---".repeat(5));
    let mut status = ExitCode::SUCCESS;
    for name in pipelines().filter(|it| chosen.is_empty() || chosen.contains(it)) {
        let pipeline = parse_pipeline(&name).expect("a pass");
        let cells = texts.iter().map(|[small, large]| {
            let (milliseconds, time) = growth_of_time(small, large, &pipeline);
            let memory = peak_bytes(large, &pipeline) / peak_bytes(small, &pipeline);
            let time = Some(time).filter(|_| milliseconds >= LEAST_MILLISECONDS);
            if time.unwrap_or(0.0).max(memory) > MAX_GROWTH {
                status = ExitCode::FAILURE;
            }
            format!("{milliseconds:.0} ({}, {})", growth_text(time), growth_text(Some(memory)))
        });
        println!("| `{name}` | {} |", cells.collect::<Vec<_>>().join(" | "));
    }
    status
}

fn growth_text(growth: Option<f64>) -> String {
    match growth {
        Some(growth @ ..=MAX_GROWTH) => format!("{growth:.0}x"),
        Some(growth) => format!("**{growth:.1}x**"),
        None => "-".to_owned(),
    }
}

fn pipelines() -> impl Iterator<Item = String> {
    let plain = PASSES.iter().filter(|pass| !pass.needs_option).map(|pass| pass.name);
    let others = [
        "gvn<dyck-aa>",
        "early-cse<memssa>",
        "scalarize<illegal>",
        "clean-intrinsics<gen>",
        "print<domtree>",
        "print<loops>",
        "print<scalar-evolution>",
    ];
    plain.chain(others).map(str::to_owned)
}

fn read(text: &str) -> Module {
    let parsed = irpad_syntax::parse(text.as_bytes(), Default::default());
    parsed.module.unwrap_or_else(|| panic!("{:?}", parsed.diagnostics[0]))
}

/// The least time for the large input, and how many times that for the small one it is. Ten small
/// ones are read and then run, so that neither size finds its module still in the cache.
fn growth_of_time(small: &str, large: &str, pipeline: &[Invocation]) -> (f64, f64) {
    let (mut ten_small, mut one_large) = (f64::INFINITY, f64::INFINITY);
    for _ in 0..RUNS {
        let times = [small; 10].map(read).map(|mut module| milliseconds(&mut module, pipeline));
        ten_small = ten_small.min(times.iter().sum());
        one_large = one_large.min(milliseconds(&mut read(large), pipeline));
    }
    (one_large, 10.0 * one_large / ten_small)
}

/// Processor time, since on a busy machine only the longer runs would have to wait.
fn milliseconds(module: &mut Module, pipeline: &[Invocation]) -> f64 {
    let start = ThreadTime::now();
    let clock = || start.elapsed().as_secs_f64() * 1000.0;
    let steps = irpad_passes::run(module, pipeline, Care::AtTheEnd, &clock);
    assert!(!steps[0].failed, "{:?}", steps[0].diagnostics.last());
    steps[0].milliseconds
}

/// The most that is allocated at once, in reading, running the pass and verifying its result.
fn peak_bytes(text: &str, pipeline: &[Invocation]) -> f64 {
    HEAP.reset_peak_memory();
    milliseconds(&mut read(text), pipeline);
    HEAP.get_peak_memory() as f64
}
