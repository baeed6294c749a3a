//! Modules that are large in one way each.

/// A heading, and the module with this many tenths of the full size.
pub type Shape = (&'static str, fn(usize) -> String);

pub const SHAPES: [Shape; 5] = [
    ("100,000 instructions", long_block),
    ("10,000 blocks", diamonds),
    ("3,000 nested loops", nested_loops),
    ("10,000 cases", large_switch),
    ("10,000 functions", many_functions),
];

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
