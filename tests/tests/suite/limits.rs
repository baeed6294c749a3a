//! Large inputs work and deep ones are refused. Anything quadratic would take minutes here, and
//! anything that recursed on the input's size would overflow a test thread's stack.

use std::fmt::Write;

use irpad_tests::{output, run};

const COUNT: usize = 100_000;
const PIPELINE: &str = "igc-move-static-allocas,igc-verify,strip-debug,opaque-pointers";

fn lines(line: impl Fn(usize) -> String) -> String {
    (0..COUNT).fold(String::new(), |mut text, index| {
        writeln!(text, "{}", line(index)).unwrap();
        text
    })
}

#[test]
fn a_long_chain_of_blocks() {
    let chain = lines(|i| format!("b{i}:\n%a{i} = alloca i8\nbr label %b{}", i + 1));
    let source = format!("define void @f() {{\nbr label %b0\n{chain}b{COUNT}:\nbr label %b0\n}}");
    assert_eq!(output(source, PIPELINE).matches("; preds").count(), COUNT + 1);
}

#[test]
fn a_large_switch_into_a_phi() {
    let (cases, entries) =
        (lines(|i| format!("i32 {i}, label %end")), lines(|_| ", [1, %0]".into()));
    let source = format!(
        "define i8 @f(i32 %x) {{ switch i32 %x, label %end [{cases}]\n\
         end: %r = phi i8 [1, %0]{entries} ret i8 %r }}"
    );
    assert_eq!(output(source, PIPELINE).matches("label %end").count(), COUNT + 1);
}

#[test]
fn a_long_chain_of_metadata() {
    let source = format!(
        "!start = !{{!0}}\n{}!{COUNT} = !{{}}",
        lines(|i| format!("!{i} = !{{!{}}}", i + 1))
    );
    assert_eq!(output(source, PIPELINE).matches(" = !{").count(), COUNT + 2);
}

#[test]
fn huge_types_cost_no_more_than_their_text() {
    let source = "@bytes = global [4000000000 x i8] zeroinitializer\n\
                  @lanes = global <4000000000 x i8> splat (i8 1)\n\
                  @wide = global i8388608 -1\n";
    assert_eq!(output(source, PIPELINE), source);
}

#[test]
fn a_long_number() {
    let source = format!("@wide = global i8388608 {}\n", "7".repeat(COUNT));
    assert_eq!(output(&source, ""), source);
}

#[test]
fn nesting_works_up_to_the_limit_and_is_refused_beyond() {
    let nest = |open: &str, core: &str, close: &str, depth: usize| {
        open.repeat(depth) + core + &close.repeat(depth)
    };
    let shapes: [&dyn Fn(usize) -> String; 6] = [
        &|depth| format!("@g = external global {}", nest("[1 x ", "i8", "]", depth)),
        &|depth| format!("@g = external global {}", nest("", "i8", "*", depth)),
        &|depth| format!("declare void @f({})", nest("void (", "", ")*", depth / 2 - 1)),
        &|depth| format!("@g = global i8 {}", nest("add (i8 1, i8 ", "1", ")", depth)),
        &|depth| format!("!named = !{{!0}}\n!0 = {}", nest("!{", "", "}", depth)),
        &|depth| {
            let chain: String =
                (1..depth).map(|i| format!("%s{i} = type {{ %s{} }}\n", i - 1)).collect();
            format!("%s0 = type {{ i8 }}\n{chain}@g = global %s{} zeroinitializer", depth - 1)
        },
    ];
    for shape in shapes {
        let printed = output(shape(256), PIPELINE);
        assert_eq!(output(&printed, ""), printed);
        for depth in [260, COUNT] {
            assert!(run(shape(depth), "").diagnostics[0].message.contains("256 deep"));
        }
    }
}

#[test]
fn aliases_cannot_spell_a_type_of_exponential_size() {
    let doubling: String =
        (1..60).map(|i| format!("%t{i} = type [1 x {{ %t{0}, %t{0} }}]\n", i - 1)).collect();
    let report = run(format!("%t0 = type i8\n{doubling}@g = external global %t59"), "");
    assert!(report.diagnostics[0].message.contains("too large"));
}

#[test]
fn reading_stops_after_many_errors() {
    let diagnostics = run(lines(|i| format!("@g{i} = oops")), "").diagnostics;
    assert_eq!(diagnostics.last().unwrap().message, "reading stopped after 100 errors");
}
