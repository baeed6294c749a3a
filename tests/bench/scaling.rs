//! Times each pass on large inputs of several shapes, and on ones a tenth of their size. It fails
//! if any pass looks quadratic. Arguments choose the passes.

use std::process::ExitCode;

use cpu_time::ThreadTime;
use irpad_ir::Module;
use irpad_passes::{Care, PASSES, parse_pipeline};

/// Ten times the input may take so many times as long. Quadratic work takes a hundred.
const MOST_GROWTH: f64 = 30.0;
/// Shorter times say more of the machine than of the pass.
const LEAST_MILLISECONDS: f64 = 20.0;

/// A heading, and the module with this many tenths of the full size.
type Shape = (&'static str, fn(usize) -> String);

const SHAPES: [Shape; 5] = [
    ("100,000 instructions", long_block),
    ("10,000 blocks", diamonds),
    ("3,000 nested loops", nested_loops),
    ("10,000 cases", large_switch),
    ("10,000 functions", many_functions),
];

fn main() -> ExitCode {
    let chosen: Vec<String> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let modules = SHAPES.map(|(_, make)| [1, 10].map(|tenths| read(&make(tenths))));
    println!("| pass | {} |\n|---{}|", SHAPES.map(|it| it.0).join(" | "), "|---".repeat(5));
    let mut status = ExitCode::SUCCESS;
    for pipeline in pipelines().filter(|it| chosen.is_empty() || chosen.contains(it)) {
        let cells = modules.iter().map(|sizes| {
            let [small, large] = sizes.each_ref().map(|module| milliseconds(module, &pipeline));
            if large < LEAST_MILLISECONDS {
                return format!("{large:.0}");
            }
            if large / small > MOST_GROWTH {
                status = ExitCode::FAILURE;
            }
            format!("{large:.0} ({:.0}x)", large / small)
        });
        println!("| `{pipeline}` | {} |", cells.collect::<Vec<_>>().join(" | "));
    }
    status
}

fn pipelines() -> impl Iterator<Item = String> {
    let plain = PASSES.iter().filter(|pass| !pass.needs_option).map(|pass| pass.name);
    let others = [
        "gvn<dyck-aa>",
        "scalarize<illegal>",
        "clean-intrinsics<gen>",
        "print<domtree>",
        "print<loops>",
    ];
    plain.chain(others).map(str::to_owned)
}

fn read(text: &str) -> Module {
    let parsed = irpad_syntax::parse(text.as_bytes(), Default::default());
    let module = parsed.module.unwrap_or_else(|| panic!("{:?}", parsed.diagnostics[0]));
    assert_eq!(irpad_ir::verify(&module).first(), None);
    module
}

/// The least processor time of three runs. On a busy machine only the longer ones would have to
/// wait, so the clock on the wall would show false growth.
fn milliseconds(module: &Module, pipeline: &str) -> f64 {
    let (pipeline, start) = (parse_pipeline(pipeline).expect("a pass"), ThreadTime::now());
    let clock = || start.elapsed().as_secs_f64() * 1000.0;
    let run = |_| {
        let steps = irpad_passes::run(&mut module.clone(), &pipeline, Care::AtTheEnd, &clock);
        assert!(!steps[0].failed, "{:?}", steps[0].diagnostics.last());
        steps[0].milliseconds
    };
    (0..3).map(run).fold(f64::INFINITY, f64::min)
}

/// `text` once for each number from 1, with that for `N` and the one before it for `M`.
fn repeat(count: usize, text: &str) -> String {
    let copy = |n: usize| text.replace('N', &n.to_string()).replace('M', &(n - 1).to_string());
    (1..=count).map(copy).collect()
}

fn kernel(body: &str) -> String {
    format!(
        "target triple = \"spir64\"
         @table = global [8 x i32] zeroinitializer
         define internal i32 @helper(i32 %x) {{
           %small = icmp ult i32 %x, 9
           br i1 %small, label %yes, label %no
           yes: ret i32 1
           no: ret i32 %x
         }}
         define spir_kernel void @kernel(ptr %p, i32 %x0, <4 x i32> %v0, i128 %w0) {{
         b0:
           {body}
         }}"
    )
}

fn long_block(tenths: usize) -> String {
    let count = 500 * tenths;
    let unit = "
        %slotN = alloca { i32, i32 }
        store i32 %xM, ptr %slotN
        %atN = getelementptr i32, ptr %p, i64 N
        %inN = load i32, ptr %atN
        %backN = load i32, ptr %slotN
        %sumN = add i32 %backN, %inN
        %sameN = add i32 %inN, %backN
        %deadN = mul i32 %sameN, 1
        %countN = call i32 @llvm.ctpop.i32(i32 %sameN)
        %xN = call i32 @helper(i32 %countN)
        store i32 %sumN, ptr %atN
        store i32 %xN, ptr getelementptr (i32, ptr @table, i64 1)
        %laneN = insertelement <4 x i32> %vM, i32 %xN, i32 1
        %vN = xor <4 x i32> %laneN, %vM
        %oddN = trunc i32 %xN to i24
        %wideN = zext i24 %oddN to i128
        %wN = add i128 %wM, %wideN
        %constantN = shl i32 N, 2
        %farN = getelementptr i8, ptr %p, i32 %constantN
        store i8 0, ptr %farN";
    let end = format!("store <4 x i32> %v{count}, ptr %p\n store i128 %w{count}, ptr @table");
    kernel(&format!("{}\n{end}\nret void", repeat(count, unit)))
}

fn diamonds(tenths: usize) -> String {
    let count = 333 * tenths;
    let unit = "
        %testN = icmp ult i32 %xM, N
        br i1 %testN, label %leftN, label %rightN
        leftN:
        store i32 %xM, ptr %slotN
        store i32 N, ptr %shared
        br label %bN
        rightN:
        %inN = load i32, ptr %p
        br label %bN
        bN:
        %pickN = phi i32 [ %xM, %leftN ], [ %inN, %rightN ]
        %backN = load i32, ptr %slotN
        %latestN = load i32, ptr %shared
        %sumN = add i32 %backN, %latestN
        %xN = xor i32 %pickN, %sumN";
    let (slots, code) = (repeat(count, "%slotN = alloca i32\n"), repeat(count, unit));
    kernel(&format!("%shared = alloca i32\n{slots}{code}\nstore i32 %x{count}, ptr %p\nret void"))
}

fn nested_loops(tenths: usize) -> String {
    let count = 300 * tenths;
    let unit = "
        br label %bN
        latchN:
        %oldN = load i32, ptr %total
        %newN = add i32 %oldN, %iN
        store i32 %newN, ptr %total
        store i32 %newN, ptr %p
        %nextN = add i32 %iN, 1
        %moreN = icmp ult i32 %nextN, %x0
        br i1 %moreN, label %bN, label %latchM
        bN:
        %iN = phi i32 [ 0, %bM ], [ %nextN, %latchN ]";
    let code = repeat(count, unit);
    kernel(&format!("%total = alloca i32\n{code}\nbr label %latch{count}\nlatch0: ret void"))
}

fn large_switch(tenths: usize) -> String {
    let count = 1000 * tenths;
    let cases = repeat(count, "i32 N, label %caseN\n");
    let arms = repeat(count, "caseN: store i32 N, ptr %slot\n br label %join\n");
    let values = repeat(count, ", [ M, %caseN ]");
    kernel(&format!(
        "%slot = alloca i32
         switch i32 %x0, label %join [ {cases} ]
         {arms}
         join:
         %chosen = phi i32 [ 0, %b0 ] {values}
         %stored = load i32, ptr %slot
         %sum = add i32 %chosen, %stored
         store i32 %sum, ptr %p
         ret void"
    ))
}

fn many_functions(tenths: usize) -> String {
    let unit = "
        @globalN = global i32 N
        define i32 @fN(i32 %x) {
          %slot = alloca i32
          store i32 %x, ptr %slot
          %back = load i32, ptr %slot
          %inner = call i32 @fM(i32 %back)
          store i32 %inner, ptr @globalN
          ret i32 %inner
        }";
    format!("declare i32 @f0(i32)\n{}", repeat(1000 * tenths, unit))
}
